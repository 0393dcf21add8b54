// A small scene in the browser, whose pixels the tests count.

import { World } from 'sward';
import { Forest } from 'sward/three';
import * as THREE from 'three';

export const SIDE = 160;
const SKY = [0, 0, 255];

export const renderer = THREE.WebGLRenderer
  ? new THREE.WebGLRenderer()
  : await new THREE.WebGPURenderer({ forceWebGL: location.search === '?fallback' }).init();
renderer.setSize(SIDE, SIDE);
renderer.shadowMap.enabled = true;

/** Pictures by their names, for people to look at. */
export const pictures = {};

export class Studio {
  scene = new THREE.Scene();
  camera = new THREE.PerspectiveCamera(40, 1, 0.5, 2000);
  sun = new THREE.DirectionalLight(0xffffff, 2.5);

  constructor() {
    this.scene.background = new THREE.Color(0x0000ff);
    this.sun.position.set(20, 40, 30);
    Object.assign(this.sun.shadow.camera, { left: -25, right: 25, bottom: -25, top: 25 });
    this.scene.add(this.sun, new THREE.AmbientLight(0xffffff, 1));
    this.look([0, 8, 34], [0, 8, 0]);
  }

  look(from, to) {
    this.camera.position.fromArray(from);
    this.camera.lookAt(...to);
  }

  async show(rules, options) {
    this.world = await World.create({ ground: { flat: 0 }, ...rules });
    this.scene.add((this.forest = await Forest.create(this.world, renderer, options)));
    return this;
  }

  /** One instance at the origin, in still air. */
  one(mesh, layer = {}, rules = {}) {
    const only = {
      name: 'one',
      meshes: [{ mesh: 'own' }],
      pattern: 'square',
      spacing: 5000,
      radius: 1,
      jitter: [0, 0],
    };
    const layers = [{ ...only, scale: [1, 1], rotate: false, collision: true, ...layer }];
    const ground = { heights: new Float32Array(9), spacing: 100, origin: [-100, -100] };
    return this.show({ ground, wind: { strength: 0 }, meshes: { own: { sink: 0, ...mesh } }, layers, ...rules });
  }

  /** Returns each pixel that is not the sky, as its column, its row and its color. */
  async shoot(name) {
    // `WebGPURenderer` draws a shadow map only once in each of the page's frames.
    await new Promise(requestAnimationFrame);
    this.forest?.settle(this.camera);
    renderer.render(this.scene, this.camera);
    const canvas = Object.assign(document.createElement('canvas'), { width: SIDE, height: SIDE });
    const context = canvas.getContext('2d');
    context.drawImage(renderer.domElement, 0, 0);
    if (name) pictures[name] = canvas.toDataURL();
    const { data } = context.getImageData(0, 0, SIDE, SIDE);
    const all = Array.from({ length: SIDE * SIDE }, (_, at) => ({
      x: at % SIDE,
      y: Math.floor(at / SIDE),
      color: [...data.subarray(4 * at, 4 * at + 3)],
    }));
    return all.filter(({ color }) => color.some((part, index) => part !== SKY[index]));
  }

  /** The pixel at which a point of the scene is. */
  pixelOf(point) {
    const { x, y } = new THREE.Vector3(...point).project(this.camera);
    return [(SIDE * (1 + x)) / 2 - 0.5, (SIDE * (1 - y)) / 2 - 0.5];
  }

  dispose() {
    this.forest?.dispose();
    this.world?.dispose();
    this.sun.dispose();
  }
}

export const mean = (pixels, part) => pixels.reduce((sum, pixel) => sum + part(pixel), 0) / pixels.length;
export const meanColor = (pixels) => [0, 1, 2].map((index) => mean(pixels, ({ color }) => color[index]));

/** The share of pixels that only one of two pictures has, or that they color differently. */
export function difference(a, b) {
  const known = new Map(a.map((pixel) => [pixel.y * SIDE + pixel.x, pixel.color]));
  const same = b.filter(({ x, y, color }) =>
    known.get(y * SIDE + x)?.every((part, index) => Math.abs(part - color[index]) <= 12),
  );
  return 1 - same.length / Math.max(a.length, b.length);
}
