// The entry point `sward/three`: a world's plants in a three.js scene.

export { Forest, type ForestOptions, type ForestStats, type Renderer } from './forest.js';
export { groundFrom, poseOf, trianglesOf } from './ground_from.js';
export { meshFrom, type MeshOptions } from './mesh_from.js';
