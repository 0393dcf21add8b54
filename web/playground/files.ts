// Files that are dropped on the page, and files that it offers to download.

import { strToU8, unzipSync, zipSync } from 'fflate';
import { World } from 'sward';
import { textForHeightmap } from 'sward/edit';
import type { Vector3 } from 'three';

import { make, say } from './dom.js';
import { type FileMap, WORLD_FILE } from './presets.js';
import type { Project } from './project.js';
import type { Work } from './storage.js';

const MOST_MEGABYTES = 256;
/** The meters to each side of the camera that a `.glb` covers. */
const SCENE_REACH = 60;
/** What may come with a heightmap, and is none itself. */
const SIDECAR = /\.(prj|tfw|pgw|pngw|wld|tab|xml|hdr|msk)$/i;

function checkSize(bytes: number): void {
  if (bytes > MOST_MEGABYTES * 1e6)
    throw new Error(`That is more than the playground's limit of ${String(MOST_MEGABYTES)} MB.`);
}

export async function readFiles(list: readonly File[]): Promise<FileMap> {
  let bytes = list.reduce((sum, file) => sum + file.size, 0);
  checkSize(bytes);
  const files: FileMap = new Map();
  for (const file of list) {
    const contents = new Uint8Array(await file.arrayBuffer());
    const filter = ({ originalSize }: { originalSize: number }) => {
      checkSize((bytes += originalSize));
      return true;
    };
    const all = /\.zip$/i.test(file.name) ? unzipSync(contents, { filter }) : { [file.name]: contents };
    for (const [name, own] of Object.entries(all)) {
      if (!name.endsWith('/') && !name.startsWith('__MACOSX/')) files.set(name, own);
    }
  }
  return files;
}

/** Adds a layer of a glTF plant to a world. */
async function addPlant(project: Project, files: FileMap, path: string): Promise<void> {
  // It is tried alone first, so that a bad file leaves nothing behind.
  (
    await World.create({ ground: { flat: 0 }, meshes: { plant: { file: path } } }, { files, logsWarnings: false })
  ).dispose();
  const { level, world } = project;
  const stem =
    path
      .replace(/^.*\/|\.[^.]*$/g, '')
      .replace(/[^\p{L}\p{N}]+/gu, '_')
      .slice(0, 40) || 'plant';
  let name = stem;
  for (let count = 2; level.text.includes(name); count++) name = `${stem}_${String(count)}`;
  for (const [own, bytes] of files) project.edit('addFile', `${name}/${own.replaceAll('../', '')}`, bytes);
  const on = world.layerNames.map((own) => world.layer(own).on ?? [])[0] ?? [];
  const lines = [
    `[meshes."${name}"]`,
    `file = ${JSON.stringify(`${name}/${path}`)}`,
    'wind = "broadleaf" # Or "grass", "bush" or "conifer". Without it, it stands still.',
    '',
    '[[layers]]',
    `name = "${name}"`,
    ...(on.length > 0 ? [`on = ${JSON.stringify(on)}`] : []),
    `meshes = [{ mesh = "${name}" }]`,
    'spacing = 12\ndensity = 0.5\nscale = [0.8, 1.2]\nslope = [0, 35]\nview_distance = 400\nfade = [350, 400]\ncollision = true',
  ];
  project.edit('setText', `${level.text}\n${lines.join('\n')}\n`);
  say(`The layer ${name} now grows ${path}. If its size is wrong, give its mesh a \`height\` in the text.`);
}

/** Adds a plant to the open world, or returns a new world of a heightmap or a world file. */
export async function takeFiles(files: FileMap, project: Project | undefined): Promise<Work | undefined> {
  const names = [...files.keys()];
  const worlds = names.filter((name) => /\.toml$/i.test(name));
  const world = worlds.find((name) => name.endsWith(WORLD_FILE)) ?? worlds[0];
  const model = names.find((name) => /\.(glb|gltf)$/i.test(name));
  const [heightmap = names[0] ?? ''] = names.filter((name) => !SIDECAR.test(name));
  if (world) {
    const folder = world.replace(/[^/]*$/, '');
    const inside = [...files].filter(([name]) => name.startsWith(folder));
    files = new Map(inside.map(([name, bytes]) => [name === world ? WORLD_FILE : name.slice(folder.length), bytes]));
  } else if (model && project) {
    await addPlant(project, files, model);
    return undefined;
  } else {
    files.set(WORLD_FILE, strToU8(await textForHeightmap(files, heightmap)));
  }
  return { version: 1, id: `file ${String(Date.now())}`, title: world ?? heightmap, preset: '', files, edits: [] };
}

function offer(name: string, bytes: Uint8Array): void {
  const href = URL.createObjectURL(new Blob([bytes as BlobPart]));
  make('a', { href, download: name }).click();
  setTimeout(URL.revokeObjectURL.bind(URL, href), 60_000);
}

export function downloadWorld(project: Project): void {
  offer('sward-world.zip', zipSync(Object.fromEntries(project.files()), { level: 1 }));
}

export function downloadScene({ level, world }: Project, { x, z }: Vector3): void {
  const [middleX = 0, middleZ = 0] = [x, z].map(Math.round);
  const terrain = world.heightAt(x, z) !== undefined;
  const reach = terrain ? SCENE_REACH : 4 * SCENE_REACH;
  offer(
    'sward-scene.glb',
    level.toGlb([middleX - reach, middleZ - reach, middleX + reach, middleZ + reach], { terrain }),
  );
}
