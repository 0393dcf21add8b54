// The entry point `sward`: a world with no renderer.

export { isSwardError } from './errors.js';
export type * from './generated/rules.js';
export type { Surface, SurfaceOptions } from './surface.js';
export type * from './types.js';
export type { Viewer, ViewerOptions } from './viewer.js';
export type { Bender, Wind, WindSource, WindSourceOptions } from './wind.js';
export { type LayerChanges, type TextOptions, World, type WorldOptions } from './world.js';
