import type { RawSurface } from './generated/full.js';
import type { Handle } from './handle.js';
import { floatsOf } from './inputs.js';
import type { Rotation, Vector } from './types.js';

/** A mesh of any shape that layers grow on. */
export interface SurfaceOptions {
  /** The name by which layers choose it in their `on`. The rules' `surfaces` must list it. */
  name: string;
  /** Three numbers for each vertex. */
  positions: ArrayLike<number>;
  /** Three for each triangle, counterclockwise from the front. By default the vertices are in order. */
  indices?: ArrayLike<number>;
  /** Four numbers from 0 to 1 for each vertex, which layers can read as masks. */
  colors?: ArrayLike<number>;
  position?: Vector;
  rotation?: Rotation;
  scale?: Vector;
  /** For a planet, the place that up points away from. */
  center?: Vector;
}

function withRaw<T>(handle: Handle, options: SurfaceOptions, use: (raw: RawSurface) => T): T {
  const { name, positions, indices, colors = [], position = [0, 0, 0], rotation = [0, 0, 0, 1] } = options;
  const corners = indices ? Uint32Array.from(indices) : new Uint32Array(positions.length / 3).map((_, index) => index);
  const raw = new handle.engine.calls.RawSurface(name, floatsOf(positions), corners, floatsOf(colors));
  try {
    raw.place(position, rotation, options.scale ?? [1, 1, 1], options.center);
    return use(raw);
  } finally {
    raw.free();
  }
}

/** A surface that has been added to a world. */
export class Surface {
  readonly #handle: Handle;
  readonly #id: bigint;

  /** @internal */
  constructor(handle: Handle, options: SurfaceOptions) {
    this.#handle = handle;
    this.#id = withRaw(handle, options, (raw) => handle.raw.add_surface(raw));
  }

  /** Gives it another shape, as when a voxel block is meshed again. Plants stay where the shape does. */
  set(options: SurfaceOptions): void {
    withRaw(this.#handle, options, (raw) => {
      this.#handle.raw.set_surface(this.#id, raw);
    });
  }

  /** Gives it another `position` and `rotation`. Its plants move with it. */
  move(position: Vector, rotation: Rotation = [0, 0, 0, 1]): void {
    this.#handle.raw.move_surface(this.#id, position, rotation);
  }

  remove(): void {
    this.#handle.raw.remove_surface(this.#id);
  }
}
