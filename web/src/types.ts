// The plain values that a world takes and returns. Units are meters, degrees and seconds, and Y is up.

/** A place on the ground's plane: `[x, z]`. */
export type Point = readonly [number, number];
/** `[x, y, z]`. */
export type Vector = readonly [number, number, number];
/** `[x, y, z, w]`, as three.js's `Quaternion.toArray` gives it. */
export type Rotation = readonly [number, number, number, number];
/** `[x0, z0, x1, z1]`. */
export type Rect = readonly [number, number, number, number];

/** Every layer, those with `collision`, or some by name. Placed groups and rows count as layers. */
export type Layers = 'all' | 'colliding' | readonly string[];

/** The contents of a file. */
export type Bytes = ArrayBuffer | ArrayBufferView;

/** Files by their paths. A text is taken as UTF-8. */
export type Files = Readonly<Record<string, Bytes | string>> | ReadonlyMap<string, Bytes | string>;

/** A file in memory. Rules take one wherever a world file has a path. Its name's ending tells its format. */
export interface FileData {
  readonly name: string;
  readonly bytes: Bytes;
}

/** Ground from an array. A `NaN` is a hole. */
export interface Heights {
  /** In meters, row after row. Rows advance along +Z, and columns along +X. */
  heights: ArrayLike<number>;
  /** The samples in a row. By default the array is square. */
  columns?: number;
  /** The meters between samples, as one number or as `[x, z]`. The default is 1. */
  spacing?: number | Point;
  /** Where the first sample is. The default is `[0, 0]`. */
  origin?: Point;
  /** How a quad is split. The default, `triangles-flipped`, is how a `PlaneGeometry` splits its own. */
  surface?: 'triangles' | 'triangles-flipped' | 'triangles-alternating' | 'bilinear';
}

/** Names one plant. It is the same on every machine, and in every run. */
export interface InstanceId {
  /** Its layer's key, or the name of its placed group or its row. */
  readonly layer: string;
  /** JSON has no `bigint`, so send it as a string. */
  readonly id: bigint;
}

/** One plant. */
export interface Instance extends InstanceId {
  readonly mesh: string;
  readonly position: Vector;
  readonly rotation: Rotation;
  readonly scale: Vector;
  /** A random number from 0 up to 1 that never changes. */
  readonly variation: number;
}

/** A shape for queries and physics. */
export type Solid =
  | { readonly kind: 'capsule'; readonly ends: readonly [Vector, Vector]; readonly radius: number }
  | { readonly kind: 'box'; readonly center: Vector; readonly halfSize: Vector; readonly rotation: Rotation };

/** A plant that a query has found. */
export interface Found extends Instance {
  /** From the query's point to its solid, or along the ray. */
  readonly distance: number;
  readonly solid: Solid;
}

/** A plant near a viewer that needs a body in your physics. */
export interface Collider extends InstanceId {
  /** Keep your bodies in a `Map` by this. */
  readonly key: bigint;
  readonly solid: Solid;
}

/** Why a layer does or does not grow at a place. */
export interface Explanation {
  readonly layer: string;
  readonly grows: boolean;
  /** A sentence for people, which starts with the layer's name. */
  readonly text: string;
}

/** The grid of the ground's samples. An endless plain has no `size` and no `extent`. */
export interface GroundInfo {
  readonly spacing: Point;
  readonly origin: Point;
  readonly size: Point | undefined;
  readonly extent: Rect | undefined;
}

export interface Stats {
  /** The scattered plants that are in memory. */
  readonly instances: number;
  readonly chunks: number;
  /** The chunks that a viewer needs, and that have not grown yet. */
  readonly pendingChunks: number;
  readonly residentBytes: number;
  readonly tickMilliseconds: number;
}

/** One error or warning. */
export interface Problem {
  readonly message: string;
  readonly isWarning: boolean;
  readonly file?: string;
  /** The line and the column count from 1. */
  readonly line?: number;
  readonly column?: number;
  /** The key that it is about, such as `layers[0]`, if it is not in a file. */
  readonly key?: string;
}

/** What Sward throws when it refuses something. The world is then as it was before the call. */
export interface SwardError extends Error {
  readonly name: 'SwardError';
  readonly problems: readonly Problem[];
}

/** What a world tells its listeners after a tick. */
export interface WorldEvents {
  /** A plant has come within a viewer's `colliderRange`. Make its body. */
  colliderEntered: Collider;
  /** It has a new position or shape. */
  colliderMoved: Collider;
  /** Remove its body. */
  colliderLeft: { readonly key: bigint };
  /** A plant has vanished, for a reason such as `hole`, `cleared` or `removed`. */
  hidden: { readonly instance: Instance; readonly reason: string };
  restored: { readonly instance: Instance; readonly reason: string };
  /** Some of the ground's samples have changed. Read them with `heights(first, size)`. */
  ground: { readonly first: Point; readonly size: Point };
}
