// Draws the ground, its water, and the surfaces that come from files.

import {
  BufferAttribute,
  Color,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  type Material,
  Mesh,
  MeshLambertMaterial,
  MeshPhongMaterial,
  type Object3D,
  RepeatWrapping,
  type Vector3,
} from 'three';

import type { RawGround } from '../generated/full.js';
import type { Handle } from '../handle.js';
import type { SurfaceData, TileData } from './data.js';
import { Paints } from './materials.js';
import { attributesOf, Shape } from './shapes.js';

const [SHALLOWS, DEEPS] = [new Color(0x6f9a8c), new Color(0x2c5670)];

/** Specks, which repeat every 8 m. */
function grain(): DataTexture {
  const texture = new DataTexture(new Uint8Array(4 * 128 * 128), 128, 128);
  for (let index = 0, word = 1; index < 128 * 128; index++) {
    word = Math.imul(word, 0x2c9277b5) + 0xac564b05;
    texture.image.data?.fill(190 + (word >>> 26), 4 * index, 4 * index + 4);
  }
  texture.wrapS = texture.wrapT = RepeatWrapping;
  [texture.magFilter, texture.minFilter] = [LinearFilter, LinearMipmapLinearFilter];
  texture.repeat.setScalar(1 / 8);
  texture.generateMipmaps = texture.needsUpdate = true;
  return texture;
}

/** Water is clear at its shore, and darker where it is deep. */
function waterShape({ vertices, indices }: NonNullable<TileData['water']>): Shape {
  const [count, color] = [vertices.length / 4, new Color()];
  const [colors, normals] = [new Float32Array(4 * count), new Float32Array(3 * count)];
  for (let index = 0; index < count; index++) {
    const depth = Math.max(vertices[4 * index + 3] ?? 0, 0);
    color.lerpColors(SHALLOWS, DEEPS, 1 - Math.exp(-depth / 2)).toArray(colors, 4 * index);
    colors[4 * index + 3] = 0.95 * (1 - Math.exp(-2 * depth));
    normals[3 * index + 1] = 1;
  }
  const own = { color: new BufferAttribute(colors, 4), normal: new BufferAttribute(normals, 3) };
  return new Shape(0, { ...attributesOf(vertices, { position: 3, depth: 1 }), ...own }, indices);
}

export interface TerrainOptions {
  drawsGround: boolean;
  drawsWater: boolean;
  hasBackdrop: boolean;
}

export class Terrain {
  readonly #ground = new MeshLambertMaterial({ name: 'ground', vertexColors: true, map: grain() });
  readonly #water = new MeshPhongMaterial({
    name: 'water',
    vertexColors: true,
    transparent: true,
    depthWrite: false,
    shininess: 200,
    specular: 0x666666,
  });
  readonly #paints = new Paints();
  /** The meshes of each tile by its key. Those of the surfaces have the key 0. */
  readonly #tiles = new Map<number, Mesh[]>();
  readonly #raw: RawGround;

  constructor(
    readonly handle: Handle,
    readonly parent: Object3D,
    readonly options: TerrainOptions,
  ) {
    const surfaces =
      options.drawsGround && handle.engine.readsFiles ? (handle.raw.surface_models() as SurfaceData[]) : [];
    this.#tiles.set(
      0,
      surfaces.flatMap((surface) => this.#addSurface(surface)),
    );
    this.#raw = new handle.engine.calls.RawGround(handle.raw, options.hasBackdrop);
  }

  get isSettled(): boolean {
    return this.#raw.is_settled();
  }

  #add(name: string, shape: Shape, material: Material | undefined): Mesh {
    const mesh = new Mesh(shape.geometry, material);
    [mesh.name, mesh.layers] = [name, this.parent.layers];
    [mesh.receiveShadow, mesh.castShadow] = [true, name !== 'water'];
    this.parent.add(mesh);
    return mesh;
  }

  #addSurface({ materials, level, poses }: SurfaceData): Mesh[] {
    const paints = materials.map((own) => this.#paints.material(own, false));
    return Shape.ofLevel(level).flatMap((shape) =>
      poses.map(({ position, rotation, scale }) => {
        const mesh = this.#add('surface', shape, paints[shape.material]);
        mesh.position.fromArray(position);
        mesh.quaternion.fromArray(rotation);
        mesh.scale.fromArray(scale);
        return mesh;
      }),
    );
  }

  #addTile({ corner, vertices, indices, water }: TileData): Mesh[] {
    const meshes = [];
    if (this.options.drawsGround && indices.length > 0) {
      const attributes = attributesOf(vertices, { position: 3, normal: 3, uv: 2, color: 3 });
      meshes.push(this.#add('ground', new Shape(0, attributes, indices), this.#ground));
    }
    if (this.options.drawsWater && water) meshes.push(this.#add('water', waterShape(water), this.#water));
    for (const mesh of meshes) {
      mesh.position.fromArray(corner);
      mesh.updateWorldMatrix(false, false);
      mesh.matrixAutoUpdate = false;
    }
    return meshes;
  }

  #remove(key: number): void {
    for (const mesh of this.#tiles.get(key) ?? []) {
      mesh.removeFromParent().dispose();
      mesh.geometry.dispose();
    }
    this.#tiles.delete(key);
  }

  /** Works for about some microseconds, or to the end for a negative number. */
  update(eye: Vector3, microseconds: number): void {
    const changes = this.#raw.update(this.handle.raw, eye.x | 0, eye.y | 0, eye.z | 0, microseconds) as
      { removed: number[]; added: [number, TileData][] } | undefined;
    if (!changes) return;
    for (const key of changes.removed) this.#remove(key);
    for (const [key, tile] of changes.added) this.#tiles.set(key, this.#addTile(tile));
  }

  dispose(): void {
    for (const key of this.#tiles.keys()) this.#remove(key);
    for (const one of [this.#ground.map, this.#ground, this.#water, this.#paints]) one?.dispose();
    this.#raw.free();
  }
}
