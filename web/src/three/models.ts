// A mesh's shapes and materials, and each layer's copies of those that sway.

import { type Material, Sphere, Vector2, Vector3 } from 'three';

import type { RawLods } from '../generated/full.js';
import type { World } from '../world.js';
import type { Constants, OwnRows } from './constants.js';
import type { LevelData, ModelData } from './data.js';
import { type HostLook, hostLooks } from './mesh_from.js';
import { Paints } from './materials.js';
import { Shape } from './shapes.js';
import type { MakeSwaying, Request, Swaying } from './swaying.js';

/** Where a vertex has its UV, and how many floats it has. */
const [UV, VERTEX_FLOATS] = [6, 24];

/** The host's materials transform their UVs themselves, which Sward's reader has done already. */
function restoreUvs({ vertices, parts }: LevelData, looks: (HostLook | undefined)[]): void {
  const [uv, seen] = [new Vector2(), new Set<number>()];
  for (const { material, indices } of parts) {
    const matrix = looks[material]?.uvMatrix?.clone().invert();
    for (const index of matrix ? indices : []) {
      const at = VERTEX_FLOATS * index + UV;
      if (matrix && !seen.has(index)) uv.fromArray(vertices, at).applyMatrix3(matrix).toArray(vertices, at);
      seen.add(index);
    }
  }
}

export class Model {
  /** By variant and level. An impostor is the level after the last. */
  readonly shapes: Shape[][][];
  readonly bases: Omit<Request, 'ownRows'>[];
  readonly sphere: Sphere;
  readonly lods: RawLods;
  /** The last level that is a mesh. */
  readonly coarsest: number;
  /** The last three of its own rows. */
  readonly rows: number[];
  readonly #paints = new Paints();

  constructor(
    world: World,
    readonly name: string,
    readonly stamp: string,
    mayHaveImpostors: boolean,
  ) {
    const file = world.meshFiles.get(name);
    const hosts = file && hostLooks.get(file);
    const hasImpostors = mayHaveImpostors && (hosts?.every((look) => look.canBePictured) ?? true);
    const data = world.handle.raw.model(name, hasImpostors, Boolean(hosts)) as ModelData;
    const { impostors, isBuiltIn, variants } = data;
    // The materials of `meshFrom` have their numbers in their names.
    const looks = data.materials.map((own) => hosts?.[parseInt(own.name)]);
    this.bases = data.materials.map((own, index) => ({
      base: looks[index]?.material ?? this.#paints.material(own, isBuiltIn),
      hasBentNormals: !hosts && own.hasBentNormals,
    }));
    if (hosts) for (const level of variants.flat()) restoreUvs(level, looks);
    this.shapes = variants.map((levels) => levels.map((level) => Shape.ofLevel(level)));
    this.coarsest = (variants[0]?.length ?? 1) - 1;
    if (impostors) {
      const quad = Shape.ofImpostor(this.bases.length);
      for (const levels of this.shapes) levels.push([quad]);
      const impostor = { normals: this.#paints.texture(impostors.normal, false), isShaded: !hosts };
      this.bases.push({ base: this.#paints.impostor(impostors, isBuiltIn), hasBentNormals: false, impostor });
    }
    this.sphere = new Sphere(new Vector3(...data.center), data.radius);
    this.lods = data.lods;
    const variety = isBuiltIn && data.materials.some((own) => own.translucency > 0) ? 1 : 0;
    this.rows = [
      ...[0, 1, 2].map((level) => data.leastPixels[level] ?? 0),
      data.radius,
      ...(impostors?.center ?? [0, 0, 0]),
      variants.length,
      ...(impostors?.halfSize ?? [0, 0]),
      variety,
    ];
  }

  shapesOf(variant: number, level: number): Shape[] {
    const levels = this.shapes[variant % this.shapes.length] ?? [];
    return levels[Math.min(level, levels.length - 1)] ?? [];
  }

  dispose(): void {
    for (const shape of this.shapes.flat(2)) shape.dispose();
    this.#paints.dispose();
    this.lods.free();
  }
}

/** What the forest's styles are made with. */
export interface Workshop {
  constants: Constants;
  makeSwaying: MakeSwaying;
  onMaterial?: (material: Material, of: { layer: string; mesh: string }) => void;
}

/** One layer's mesh. It has its own copies of the materials, since those hold its fade. */
export class Style {
  readonly #rows: OwnRows;
  readonly #swaying = new Map<number, Swaying>();
  readonly #workshop: Workshop;
  /** Where its fade starts and ends, where its shadows end, and whether it grows on surfaces. */
  readonly ends = new Float64Array(4);

  constructor(
    readonly layer: string,
    readonly model: Model,
    workshop: Workshop,
  ) {
    this.#workshop = workshop;
    this.#rows = workshop.constants.addRows(model.name);
    this.#rows.set(16, model.rows);
  }

  /** Passes its `ends` to the shader, with their distances multiplied by a factor. */
  scaleEnds(factor: number): void {
    this.#rows.set(
      15,
      Array.from(this.ends, (end, index) => (index < 3 ? end * factor : end)),
    );
  }

  swaying(material: number): Swaying {
    let swaying = this.#swaying.get(material);
    if (!swaying) {
      const base = this.model.bases[material] as Request;
      swaying = this.#workshop.makeSwaying({ ...base, ownRows: this.#rows.words });
      this.#swaying.set(material, swaying);
      this.#workshop.onMaterial?.(swaying.material, { layer: this.layer, mesh: this.model.name });
    }
    return swaying;
  }

  dispose(): void {
    this.#workshop.constants.removeRows(this.#rows);
    for (const { material, depth, distance } of this.#swaying.values()) {
      for (const one of [material, depth, distance]) one?.dispose();
    }
  }
}
