// The rows of four words that the shader reads. `three.wgsl` says what is in each.

import { Matrix4, type Vector3 } from 'three';

import type { RawWind } from '../generated/full.js';
import type { Handle } from '../handle.js';

export const SHARED_ROWS = 17 + 4 * 32;
export const OWN_ROWS = 19;
/** The words of a mesh's wind, with which its own rows start. */
const WIND_WORDS = 60;
/** The shader's origin is at a multiple of this many meters. */
const ORIGIN_STEP = 16;

/** The rows of one layer's mesh. */
export class OwnRows {
  readonly words = new Uint32Array(4 * OWN_ROWS);
  readonly #floats = new Float32Array(this.words.buffer);

  /** `place` is where the WebAssembly has its wind. */
  constructor(readonly place: number) {}

  set(row: number, floats: readonly number[]): void {
    this.#floats.set(floats, 4 * row);
  }
}

/** The rows that all of a forest's materials share. */
export class Constants {
  readonly words = new Uint32Array(4 * SHARED_ROWS);
  /** Those in here get their wind in each frame. */
  readonly own: OwnRows[] = [];
  readonly #floats = new Float32Array(this.words.buffer);
  readonly #handle: Handle;
  readonly #wind: RawWind;
  readonly #matrix = new Matrix4();
  #memory = new Uint32Array(0);

  constructor(handle: Handle) {
    this.#handle = handle;
    this.#wind = new handle.engine.calls.RawWind();
  }

  addRows(mesh: string): OwnRows {
    const rows = new OwnRows(this.#wind.place_of(mesh));
    this.own.push(rows);
    return rows;
  }

  removeRows(rows: OwnRows): void {
    this.own.splice(this.own.indexOf(rows), 1);
  }

  /** `eye` is in the world's space, and `fromScene` converts to that. This makes no garbage. */
  update(eye: Vector3, focalLength: number, fromScene: Matrix4): void {
    const x = (ORIGIN_STEP * Math.round(eye.x / ORIGIN_STEP)) | 0;
    const y = (ORIGIN_STEP * Math.round(eye.y / ORIGIN_STEP)) | 0;
    const z = (ORIGIN_STEP * Math.round(eye.z / ORIGIN_STEP)) | 0;
    const start = this.#wind.blow(this.#handle.raw, x, y, z);
    // When the memory grows, every view of it becomes empty.
    if (this.#memory.length === 0) this.#memory = new Uint32Array(this.#handle.engine.memory.buffer);
    this.#copy(start, this.words, this.words.length);
    for (const rows of this.own) this.#copy(start + rows.place, rows.words, WIND_WORDS);

    const floats = this.#floats;
    floats[48] = eye.x - x;
    floats[49] = eye.y - y;
    floats[50] = eye.z - z;
    floats[51] = Math.min(focalLength, 1e9);
    const { elements } = this.#matrix.makeTranslation(-x, -y, -z).multiply(fromScene).transpose();
    for (let index = 0; index < 12; index++) floats[52 + index] = elements[index] as number;
  }

  #copy(start: number, to: Uint32Array, count: number): void {
    for (let index = 0; index < count; index++) to[index] = this.#memory[start + index] as number;
  }

  dispose(): void {
    this.#wind.free();
  }
}
