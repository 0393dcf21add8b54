import type { Engine } from './engine.js';
import { refusal } from './errors.js';
import type { RawWorld } from './generated/full.js';

/** A world's memory in the WebAssembly, which its viewers, its wind and its forests share. */
export class Handle {
  #raw: RawWorld | undefined;
  #lastKey = 0;
  #lastTime = NaN;

  constructor(
    readonly engine: Engine,
    raw: RawWorld,
  ) {
    this.#raw = raw;
  }

  get raw(): RawWorld {
    if (!this.#raw) throw refusal('the world has been disposed');
    return this.#raw;
  }

  get isDisposed(): boolean {
    return !this.#raw;
  }

  /** For a viewer, a bender or a source. */
  newKey(): number {
    return ++this.#lastKey;
  }

  /** The seconds since the last call, up to one. Its forests share this clock. */
  elapsed(): number {
    const last = this.#lastTime;
    this.#lastTime = performance.now();
    return Math.min((this.#lastTime - last) / 1000, 1) || 0;
  }

  dispose(): void {
    this.#raw?.free();
    this.#raw = undefined;
  }
}
