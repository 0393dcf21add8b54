import * as THREE from 'three';
import { World } from 'sward';
import { Forest, groundFrom } from 'sward/three';

import { camera, renderer, scene, terrain } from './scene.js';

const world = await World.create({
  ground: await groundFrom(terrain),
  wind: { strength: 0.4 },
  meshes: { oak: { plant: 'oak' }, grass: { plant: 'grass' } },
  layers: [
    { name: 'trees', meshes: [{ mesh: 'oak' }], spacing: 16, scale: [0.6, 1], collision: true },
    { name: 'grass', meshes: [{ mesh: 'grass' }], spacing: 0.7, scale: [0.7, 1.2], view_distance: 50, fade: [30, 50] },
  ],
});
const forest = await Forest.create(world, renderer);
scene.add(forest);
renderer.setAnimationLoop(() => {
  forest.update(camera);
  renderer.render(scene, camera);
});

// A click fells the plant under the pointer.
const raycaster = new THREE.Raycaster();
addEventListener('click', ({ clientX, clientY }) => {
  raycaster.setFromCamera(new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight), camera);
  const plant = forest.instanceOf(raycaster.intersectObjects(scene.children)[0]);
  if (plant) world.fell(plant);
});
