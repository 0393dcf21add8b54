// The triangles of one material at one level of detail, which many parts draw.

import {
  BufferAttribute,
  BufferGeometry,
  InstancedBufferGeometry,
  InterleavedBuffer,
  InterleavedBufferAttribute,
} from 'three';

import type { LevelData } from './data.js';

/** The attributes of a vertex, each with its number of floats. */
const VERTEX = { position: 3, normal: 3, uv: 2, uv1: 2, color: 3, swardBranch1: 4, swardBranch2: 4, swardRest: 3 };

export type Attributes = Record<string, BufferAttribute | InterleavedBufferAttribute>;

export function attributesOf(floats: Float32Array, layout: Record<string, number>): Attributes {
  const stride = Object.values(layout).reduce((sum, size) => sum + size);
  const buffer = new InterleavedBuffer(floats, stride);
  const attributes: Attributes = {};
  let offset = 0;
  for (const [name, size] of Object.entries(layout)) {
    attributes[name] = new InterleavedBufferAttribute(buffer, size, offset);
    offset += size;
  }
  return attributes;
}

export class Shape {
  /** With no instances, for a raycast or a single mesh. */
  readonly geometry = new BufferGeometry();
  /**
   * three.js frees a buffer on the GPU only through a geometry that it has drawn, and then frees all of
   * that geometry's. So one that has been drawn is kept whole, for the day when the shape goes.
   */
  #keeper: BufferGeometry | undefined;

  constructor(
    readonly material: number,
    attributes: Attributes,
    indices: Uint32Array | Uint16Array,
  ) {
    Object.assign(this.geometry.attributes, attributes);
    this.geometry.setIndex(new BufferAttribute(indices, 1));
  }

  static ofLevel({ vertices, parts }: LevelData): Shape[] {
    const attributes = attributesOf(vertices, VERTEX);
    return parts.map((part) => new Shape(part.material, attributes, part.indices));
  }

  /** The shader turns it to the camera. */
  static ofImpostor(material: number): Shape {
    const corners = [-1, 1].flatMap((y) => [-1, 1].flatMap((x) => [x, y, 0, 0, 1, 0, 0, 0]));
    const attributes = attributesOf(new Float32Array(corners), { position: 3, normal: 3, uv: 2 });
    return new Shape(material, attributes, new Uint16Array([0, 1, 2, 2, 1, 3]));
  }

  /** Makes a geometry that shares its triangles. Give it back with `release`. */
  instanced(instances: Attributes): InstancedBufferGeometry {
    const geometry = new InstancedBufferGeometry();
    Object.assign(geometry.attributes, this.geometry.attributes, instances);
    return geometry.setIndex(this.geometry.index);
  }

  release(geometry: BufferGeometry, hasBeenDrawn: boolean): void {
    if (hasBeenDrawn && !this.#keeper) {
      this.#keeper = geometry;
      return;
    }
    const all = Object.entries(geometry.attributes);
    geometry.attributes = Object.fromEntries(all.filter(([name]) => !this.geometry.hasAttribute(name)));
    geometry.setIndex(null).dispose();
  }

  dispose(): void {
    this.#keeper?.dispose();
    this.geometry.dispose();
  }
}
