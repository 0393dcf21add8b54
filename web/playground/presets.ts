// The worlds that the playground comes with.

import type { FileData } from 'sward';
import { valleyFiles } from 'sward/edit';
import { meshFrom } from 'sward/three';
import { BufferAttribute, Color, IcosahedronGeometry, Mesh, MeshStandardMaterial, Vector3 } from 'three';
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';

import dungeon from './presets/dungeon.toml?raw';
import lake from './presets/lake.toml?raw';
import planet from './presets/planet.toml?raw';

export type FileMap = Map<string, Uint8Array>;
export const WORLD_FILE = 'world.toml';
export const PRESETS = new Map([
  ['valley', 'The valley'],
  ['lake', 'A lake shore'],
  ['dungeon', 'A dungeon'],
  ['planet', 'A planet'],
]);

/** A ball with hills, which are bare on top. */
async function planetFile(): Promise<Uint8Array> {
  const ball = mergeVertices(new IcosahedronGeometry(1, 24).deleteAttribute('normal').deleteAttribute('uv'));
  const [points, point] = [ball.getAttribute('position'), new Vector3()];
  const colors = new BufferAttribute(new Float32Array(3 * points.count), 3);
  for (let index = 0; index < points.count; index++) {
    const { x, y, z } = point.fromBufferAttribute(points, index);
    const rise = 4 * Math.sin(3.1 * x + 1) * Math.sin(2.7 * y + 2) + 2.4 * Math.sin(5 * z + 3 * x) * Math.cos(4 * y);
    // Browsers differ in the last bits of a sine, and a link must grow the same plants in each.
    point
      .multiplyScalar(256 * (40 + rise))
      .round()
      .divideScalar(256);
    points.setXYZ(index, point.x, point.y, point.z);
    const { r, g, b } = new Color(0x4f6a2c).lerp(new Color(0x8a857c), Math.min(Math.max(rise - 3, 0), 1));
    colors.setXYZ(index, r, g, b);
  }
  ball.setAttribute('color', colors).computeVertexNormals();
  const { file } = await meshFrom(new Mesh(ball, new MeshStandardMaterial({ vertexColors: true })));
  return (file as FileData).bytes as Uint8Array;
}

export async function filesOf(preset: string): Promise<FileMap> {
  const withText = (text: string, ...others: [string, Uint8Array][]): FileMap =>
    new Map([[WORLD_FILE, new TextEncoder().encode(text)], ...others]);
  if (preset === 'dungeon') return withText(dungeon);
  if (preset === 'planet') return withText(planet, ['planet.glb', await planetFile()]);
  if (!['valley', 'lake'].includes(preset)) return new Map();
  const valley = await valleyFiles();
  return preset === 'lake' ? withText(lake, ...[...valley].filter(([name]) => name === 'heightmap.png')) : valley;
}
