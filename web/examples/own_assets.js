// Worlds with files of one's own.

import { World } from 'sward';
import { Forest, meshFrom, trianglesOf } from 'sward/three';
import { Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** @type {(renderer: import('sward/three').Renderer, rock: import('three').Mesh) => Promise<Forest>} */
export async function growOwn(renderer, rock) {
  const gltf = await new GLTFLoader().loadAsync('tree.glb');
  const hills = { name: 'hills.png', bytes: await (await fetch('hills.png')).arrayBuffer() };
  const world = await World.create({
    ground: { heightmap: hills, spacing: 2, height: [0, 60] },
    wind: {},
    meshes: { tree: await meshFrom(gltf.scene, { wind: 'conifer', height: 12 }), moss: { plant: 'moss' } },
    surfaces: [{ name: 'rocks' }],
    layers: [
      { name: 'trees', meshes: [{ mesh: 'tree' }], spacing: 12, slope: [0, 30], view_distance: 600 },
      { name: 'moss', meshes: [{ mesh: 'moss' }], spacing: 0.4, on: ['rocks'], view_distance: 60 },
    ],
  });
  world.addSurface({ name: 'rocks', ...trianglesOf(rock) });
  return Forest.create(world, renderer, { terrain: true });
}

/** @type {(world: World, terrain: import('three').Mesh) => void} The terrain is a `PlaneGeometry`. */
export function followDigs(world, terrain) {
  const [points, point] = [terrain.geometry.getAttribute('position'), new Vector3()];
  const [columns] = world.ground.size ?? [0];
  world.on('ground', ({ first, size }) => {
    world.heights(first, size).forEach((height, at) => {
      const index = (first[1] + Math.floor(at / size[0])) * columns + first[0] + (at % size[0]);
      terrain.worldToLocal(terrain.localToWorld(point.fromBufferAttribute(points, index)).setY(height));
      points.setXYZ(index, point.x, point.y, point.z);
    });
    points.needsUpdate = true;
    terrain.geometry.computeVertexNormals();
    terrain.geometry.computeBoundingSphere();
  });
}
