// Writes a glTF file in memory, so that Sward's reader can take an object as it takes any model.

import { type BufferAttribute, type InterleavedBufferAttribute, type Matrix4, type Object3D } from 'three';

const [FLOAT, UNSIGNED_INT] = [5126, 5125];

/** Reads any attribute as plain floats, whether it is quantized or interleaved. */
export function floatsIn(attribute: BufferAttribute | InterleavedBufferAttribute, size: number): Float32Array {
  const floats = new Float32Array(size * attribute.count);
  return floats.map((_, at) => attribute.getComponent(Math.floor(at / size), at % size));
}

export class Glb {
  readonly #lists: Record<string, object[]> = {};
  readonly #pieces: Uint8Array[] = [];
  #length = 0;

  /** Adds an entry to one of the file's lists, and returns its index. */
  add(list: string, entry: object): number {
    return (this.#lists[list] ??= []).push(entry) - 1;
  }

  view({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const view = this.add('bufferViews', { buffer: 0, byteOffset: this.#length, byteLength });
    const padding = new Uint8Array(-byteLength & 3);
    this.#pieces.push(new Uint8Array(buffer, byteOffset, byteLength), padding);
    this.#length += byteLength + padding.length;
    return view;
  }

  accessor(numbers: Float32Array | Uint32Array, size: number): number {
    const axes = Array.from({ length: size }, (_, axis) => Array.from(numbers).filter((_, at) => at % size === axis));
    return this.add('accessors', {
      bufferView: this.view(numbers),
      componentType: numbers instanceof Float32Array ? FLOAT : UNSIGNED_INT,
      count: numbers.length / size,
      type: size === 1 ? 'SCALAR' : `VEC${String(size)}`,
      min: axes.map((all) => all.reduce((a, b) => Math.min(a, b), Infinity)),
      max: axes.map((all) => all.reduce((a, b) => Math.max(a, b), -Infinity)),
    });
  }

  node(object: Object3D, matrix: Matrix4, rest: { mesh?: number; children: number[] }): number {
    // `GLTFLoader` changes some characters of a name, and keeps the original.
    const name: unknown = object.userData.name ?? object.name;
    const children = rest.children.length > 0 ? rest.children : undefined;
    return this.add('nodes', { name: String(name), matrix: matrix.toArray(), mesh: rest.mesh, children });
  }

  bytes(root: number): Uint8Array {
    const json = { asset: { version: '2.0' }, scene: 0, scenes: [{ nodes: [root] }], ...this.#lists };
    const text = new TextEncoder().encode(JSON.stringify({ ...json, buffers: [{ byteLength: this.#length }] }));
    const padded = (text.length + 3) & ~3;
    const bytes = new Uint8Array(28 + padded + this.#length).fill(0x20, 20, 20 + padded);
    const words = new Uint32Array(bytes.buffer);
    words.set([0x46546c67, 2, bytes.length, padded, 0x4e4f534a]);
    bytes.set(text, 20);
    words.set([this.#length, 0x004e4942], 5 + padded / 4);
    let at = 28 + padded;
    for (const piece of this.#pieces) {
      bytes.set(piece, at);
      at += piece.length;
    }
    return bytes;
  }
}
