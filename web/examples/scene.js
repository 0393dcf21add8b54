// An ordinary three.js scene with hills, which knows nothing of Sward.

import * as THREE from 'three';

export const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.setSize(innerWidth, innerHeight);
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);

export const camera = new THREE.PerspectiveCamera(55, innerWidth / innerHeight, 0.3, 1000);
camera.position.set(0, 7, 6);
camera.lookAt(30, 8, -60);

const hills = new THREE.PlaneGeometry(400, 400, 100, 100).rotateX(-Math.PI / 2);
const points = hills.getAttribute('position');
for (let index = 0; index < points.count; index++) {
  points.setY(index, 5 * Math.sin(points.getX(index) / 30) + 4 * Math.cos(points.getZ(index) / 22));
}
hills.computeVertexNormals();
export const terrain = new THREE.Mesh(hills, new THREE.MeshLambertMaterial({ color: 0x55692f }));
terrain.receiveShadow = true;

const sun = new THREE.DirectionalLight(0xfff2dd, 3);
sun.position.set(80, 90, 50);
sun.castShadow = true;
Object.assign(sun.shadow.camera, { left: -90, right: 90, bottom: -90, top: 90 });

export const scene = new THREE.Scene().add(terrain, sun, new THREE.HemisphereLight(0xd0e4ff, 0x809060, 2));
scene.background = new THREE.Color(0xa9c9e8);
