// Passes files and heights to the WebAssembly.

import type { Engine } from './engine.js';
import { refusal } from './errors.js';
import type { RawInputs } from './generated/full.js';
import type { Bytes, Files, Heights } from './types.js';

export function bytesOf(contents: Bytes | string): Uint8Array {
  if (typeof contents === 'string') return new TextEncoder().encode(contents);
  if (ArrayBuffer.isView(contents)) {
    return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
  }
  if (contents instanceof ArrayBuffer) return new Uint8Array(contents);
  throw refusal('bytes must be an ArrayBuffer or a typed array; await a Response or a Blob first');
}

export function entriesOf(files: Files): [string, Bytes | string][] {
  return files instanceof Map
    ? [...(files as ReadonlyMap<string, Bytes>)]
    : Object.entries(files as Record<string, Bytes>);
}

export function floatsOf(numbers: ArrayLike<number>): Float32Array {
  return numbers instanceof Float32Array ? numbers : Float32Array.from(numbers);
}

function setGround(inputs: RawInputs, ground: Heights): void {
  const { heights, spacing = 1, origin = [0, 0], surface = 'triangles-flipped' } = ground;
  const columns = ground.columns ?? Math.sqrt(heights.length);
  if (!Number.isInteger(columns) && ground.columns === undefined) {
    throw refusal(`${String(heights.length)} heights make no square, so the ground needs \`columns\``);
  }
  const both = typeof spacing === 'number' ? [spacing, spacing] : spacing;
  inputs.set_ground(floatsOf(heights), columns, both, origin, surface);
}

/** Lends them to a function, and frees the copies afterwards. */
export function withInputs<T>(
  engine: Engine,
  { files = {}, ground }: { files?: Files; ground?: Heights },
  use: (inputs: RawInputs) => T,
): T {
  const inputs = new engine.calls.RawInputs();
  try {
    for (const [path, contents] of entriesOf(files)) inputs.add_file(path, bytesOf(contents));
    if (ground) setGround(inputs, ground);
    return use(inputs);
  } finally {
    inputs.free();
  }
}
