import { refusal } from './errors.js';
import type { Handle } from './handle.js';
import type { Layers, Vector } from './types.js';

export interface ViewerOptions {
  /** A factor on the distance to which each layer grows. The default is 1. */
  radiusScale?: number;
  /** The meters within which plants with `collision` get colliders. The default is 0, for none. */
  colliderRange?: number;
  /** The layers that it grows. The default is `'all'`. A server needs only `'colliding'`. */
  layers?: Layers;
}

/** A camera or a player. Plants grow around it, and queries work there. */
export class Viewer {
  readonly #handle: Handle;
  #key: number | undefined;

  /** @internal */
  constructor(handle: Handle, position: Vector, options: ViewerOptions) {
    this.#handle = handle;
    this.#key = handle.newKey();
    this.set(position, options);
  }

  /** Moves it. This makes no garbage, so call it in every frame. */
  move(x: number, y: number, z: number): void {
    this.#handle.raw.move_viewer(this.#key ?? 0, x, y, z);
  }

  /** Moves it, and replaces all its options. */
  set(position: Vector, { radiusScale = 1, colliderRange = 0, layers = 'all' }: ViewerOptions): void {
    if (this.#key === undefined) throw refusal('the viewer has been removed');
    this.#handle.raw.set_viewer(this.#key, position, radiusScale, colliderRange, layers);
  }

  remove(): void {
    if (!this.#handle.isDisposed) this.#handle.raw.remove_viewer(this.#key ?? 0);
    this.#key = undefined;
  }
}
