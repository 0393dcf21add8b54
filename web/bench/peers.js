// The same jobs as a careful programmer would write them for three.js.

import * as THREE from 'three';
import { MeshSurfaceSampler } from 'three/addons/math/MeshSurfaceSampler.js';

import { LAYER, SIDE } from './job.js';

const UP = new THREE.Vector3(0, 1, 0);
const [position, normal, size] = [new THREE.Vector3(), new THREE.Vector3(), new THREE.Vector3()];
const [tilt, yaw, matrix] = [new THREE.Quaternion(), new THREE.Quaternion(), new THREE.Matrix4()];
const [box, material] = [new THREE.BoxGeometry(), new THREE.MeshLambertMaterial()];

function mix(word) {
  word = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  word = Math.imul(word ^ (word >>> 15), 0x735a2d97);
  return word ^ (word >>> 15);
}
const draw = (cell, purpose) => (mix((cell + Math.imul(purpose, 0x9e3779b9)) | 0) >>> 8) / 16777216;
const cellAt = (x, z) => (Math.imul(x, 0x6e624eb7) + Math.imul(z, 0x7383ed49)) | 0;

function noise(x, z) {
  const column = Math.floor(x);
  const row = Math.floor(z);
  const u = (x - column) ** 2 * (3 - 2 * (x - column));
  const v = (z - row) ** 2 * (3 - 2 * (z - row));
  const near = draw(cellAt(column, row), 9) * (1 - u) + draw(cellAt(column + 1, row), 9) * u;
  const far = draw(cellAt(column, row + 1), 9) * (1 - u) + draw(cellAt(column + 1, row + 1), 9) * u;
  return near + (far - near) * v;
}

/** It stands one instance at `position`, along `normal`. */
function pose(mesh, turn, scale) {
  tilt.setFromUnitVectors(UP, normal).multiply(yaw.setFromAxisAngle(UP, 2 * Math.PI * turn));
  mesh.setMatrixAt(mesh.count++, matrix.compose(position, tilt, size.setScalar(0.5 + 1.5 * scale)));
}

function emptyMesh(capacity) {
  // Asked for its instances at once, it would first write an identity into each.
  const mesh = new THREE.InstancedMesh(box, material, 0);
  mesh.instanceMatrix = new THREE.InstancedBufferAttribute(new Float32Array(16 * capacity), 16);
  return mesh;
}

/** It does the cheap tests first, visits rows in memory order, and allocates nothing for an instance. */
export function plainLoop(heights) {
  const { spacing } = LAYER;
  const pitch = (spacing * Math.sqrt(3)) / 2;
  const [columns, rows, stride] = [Math.floor(SIDE / pitch), Math.floor(SIDE / spacing), SIDE + 1];
  const meshes = [0.51, 0.31, 0.21].map((share) => emptyMesh(Math.ceil(share * columns * rows)));
  const [steepest, mostLean] = [LAYER.slope[1], LAYER.max_tilt].map((degrees) => Math.tan((degrees * Math.PI) / 180));
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const cell = mix(cellAt(column, row));
      const angle = 2 * Math.PI * draw(cell, 1);
      const off = 0.4 * spacing * draw(cell, 2);
      const x = column * pitch + off * Math.cos(angle);
      const z = spacing * (row + (column & 1) / 2) + off * Math.sin(angle);
      if (x < 0 || z < 0 || x >= SIDE || z >= SIDE) continue;
      const u = x - (x | 0);
      const v = z - (z | 0);
      const first = (z | 0) * stride + (x | 0);
      const low = heights[first];
      const high = heights[first + stride + 1];
      const alongX = u >= v ? heights[first + 1] - low : high - heights[first + stride];
      const alongZ = high - low - alongX;
      const y = low + alongX * u + alongZ * v;
      const squared = alongX * alongX + alongZ * alongZ;
      if (squared > steepest * steepest || y < 45 || y > 160) continue;
      if (2 * noise(x / 120, z / 120) + noise(x / 60 + 17, z / 60) < 0.68) continue;
      const lean = squared > mostLean * mostLean ? mostLean / Math.sqrt(squared) : 1;
      const choice = draw(cell, 3);
      normal.set(-alongX * lean, 1, -alongZ * lean).normalize();
      position.set(x, y, z);
      pose(meshes[Number(choice > 0.5) + Number(choice > 0.8)], draw(cell, 4), draw(cell, 5));
    }
  }
  return meshes.reduce((sum, mesh) => sum + mesh.count, 0);
}

export function sampled(surface, count) {
  const [sampler, mesh] = [new MeshSurfaceSampler(surface).build(), emptyMesh(count)];
  for (let index = 0; index < count; index++) {
    sampler.sample(position, normal);
    pose(mesh, Math.random(), Math.random());
  }
  return mesh.count;
}
