import type { Handle } from './handle.js';
import type { InstanceId, Point, Vector } from './types.js';

/** A local wind: a jet, the downwash of a rotor, or a whirlwind. */
export interface WindSourceOptions {
  kind: 'fan' | 'downdraft' | 'vortex';
  position: Vector;
  /** Where a fan blows to. */
  direction?: Vector;
  /** The meters that it reaches: ahead of a fan, under a rotor, or above a vortex's base. */
  reach: number;
  radius: number;
  /** In meters a second. */
  speed: number;
}

export interface WindSource {
  set(options: WindSourceOptions): void;
  remove(): void;
}

/** A player's feet, or a wheel. It presses grass aside, and leaves a trail. */
export interface Bender {
  move(x: number, y: number, z: number): void;
  remove(): void;
}

/** A world's wind. Its calls throw if the rules have no `wind`. */
export class Wind {
  readonly #handle: Handle;

  /** @internal */
  constructor(handle: Handle) {
    this.#handle = handle;
  }

  /** Whether the rules have a `wind`. */
  get exists(): boolean {
    return this.#handle.raw.has_wind();
  }

  /** From 0 for calm to 1 for a storm. Plants take a few seconds to follow. */
  setStrength(strength: number): void {
    this.#handle.raw.set_wind_strength(strength);
  }

  /** The `[x, z]` that it blows to. */
  setDirection(direction: Point): void {
    this.#handle.raw.set_wind_direction(direction);
  }

  /** Throws plants outward with a wind of about `speed` meters a second, and lets them swing back. */
  blast(position: Vector, radius: number, speed: number): void {
    this.#handle.raw.blast(position, radius, speed);
  }

  addBender([x, y, z]: Vector, radius: number): Bender {
    const [handle, key] = [this.#handle, this.#handle.newKey()];
    const bender: Bender = {
      move(x, y, z) {
        handle.raw.set_bender(key, x, y, z, radius);
      },
      remove() {
        handle.raw.remove_bender(key);
      },
    };
    bender.move(x, y, z);
    return bender;
  }

  addSource(options: WindSourceOptions): WindSource {
    const [handle, key] = [this.#handle, this.#handle.newKey()];
    const source: WindSource = {
      set({ kind, position, direction, reach, radius, speed }) {
        handle.raw.set_source(key, kind, position, direction, [reach, radius, speed]);
      },
      remove() {
        handle.raw.remove_source(key);
      },
    };
    source.set(options);
    return source;
  }

  /** The air's velocity at a place, in meters a second, for your particles and cloth. */
  velocityAt(position: Vector): Vector {
    return this.#handle.raw.wind_at(position) as Vector;
  }

  /** Where a point of a plant's mesh is now, as the trunk carries it. */
  swayedPoint({ layer, id }: InstanceId, point: Vector): Vector {
    return this.#handle.raw.swayed_point(layer, id, point) as Vector;
  }
}
