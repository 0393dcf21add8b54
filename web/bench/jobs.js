// The benchmarks' parts that run in the browser. Nothing is rendered: the GPU's work is not what they measure.

import { World } from 'sward';
import { Forest } from 'sward/three';
import * as THREE from 'three';

import { hills, LAYER, RULES, SIDE } from './job.js';
import { plainLoop, sampled } from './peers.js';

const renderer = new THREE.WebGLRenderer();
renderer.setSize(1920, 1080);
const camera = new THREE.PerspectiveCamera(60, 16 / 9, 0.3, 5000);
const heights = hills();
const ground = { heights, surface: 'triangles' };

/** Each job is timed from its second function on. They take turns, and the fastest run of each counts. */
async function race(title, jobs) {
  const best = jobs.map(() => ({ time: Infinity }));
  for (let round = 0; round < 7; round++) {
    for (const [index, prepare] of jobs.entries()) {
      const [job, finish] = await prepare();
      window.gc();
      const start = performance.now();
      const count = job();
      best[index] = { time: Math.min(best[index].time, performance.now() - start), count };
      finish?.();
    }
  }
  const [own, peer] = best.map(({ time, count }) => `${time.toFixed(0)} ms for ${count}`);
  if (Math.abs(best[0].count / best[1].count - 1) > 0.03)
    throw new Error(`they do different jobs: ${own}, and ${peer}`);
  console.log(`${title}: Sward ${own}, the peer ${peer}: ${(best[1].time / best[0].time).toFixed(2)} times as fast`);
}

/** From a world with nothing grown, to every instance in an attribute. */
async function growing(rules, before) {
  const world = await World.create(rules);
  const forest = await Forest.create(world, renderer);
  // No part may be too small to see, or it would not be filled.
  forest.lodBias = 40;
  const job = () => (before?.(world), forest.settle(camera), forest.stats.instances);
  return [job, () => (forest.dispose(), world.dispose())];
}

export function filling() {
  camera.position.set(SIDE / 2, 150, SIDE / 2);
  const rules = { ...RULES, ground, layers: [{ ...LAYER, view_distance: 0.72 * SIDE }] };
  return race('Filling', [() => growing(rules), () => [() => plainLoop(heights)]]);
}

export async function onAMesh() {
  const ball = new THREE.SphereGeometry(100, 448, 224);
  const surface = { name: 'ball', positions: ball.attributes.position.array, indices: ball.index.array };
  const layer = {
    name: 'plants',
    meshes: [{ mesh: 'a' }],
    on: ['ball'],
    spacing: 0.38,
    view_distance: 300,
    align: true,
  };
  const own = () =>
    growing({ ...RULES, surfaces: [{ name: 'ball' }], layers: [layer] }, (world) => world.addSurface(surface));
  camera.position.set(0, 0, 130);
  const [job, finish] = await own();
  const count = job();
  finish();
  return race('On a mesh', [own, () => [() => sampled(new THREE.Mesh(ball), count)]]);
}

/** A digest is what `sward bake` does too: it grows and hashes each plant. */
export async function scatter() {
  const world = await World.create({ ...RULES, ground, layers: [LAYER] });
  const runs = Array.from({ length: 7 }, () => {
    const start = performance.now();
    return { digest: world.digest([0, 0, SIDE, SIDE]), milliseconds: performance.now() - start };
  });
  return runs.sort((a, b) => a.milliseconds - b.milliseconds)[0];
}

let forest;

export async function frames() {
  const meshes = { a: { plant: 'grass' }, b: { plant: 'bush' }, c: { plant: 'flowers' } };
  const layers = [{ ...LAYER, spacing: 0.9, view_distance: 345 }];
  const world = await World.create({ ...RULES, meshes, ground, wind: {}, layers });
  forest = await Forest.create(world, renderer);
  camera.position.set(400, world.heightAt(400, 700) + 2, 700);
  forest.settle(camera);
  for (const speed of [30, 0]) {
    const times = [];
    let [fewest, mostPending] = [Infinity, 0];
    for (let frame = 0; frame < 1200; frame++) {
      await new Promise(requestAnimationFrame);
      camera.position.x += speed / 60;
      camera.position.y = world.heightAt(camera.position.x, camera.position.z) + 2;
      const start = performance.now();
      forest.update(camera, world.seconds + 1 / 60);
      times.push(performance.now() - start);
      [fewest, mostPending] = [
        Math.min(fewest, world.stats.instances),
        Math.max(mostPending, world.stats.pendingChunks),
      ];
    }
    times.sort((a, b) => a - b);
    const [median, p99, longest] = [600, 1188, 1199].map((rank) => times[rank].toFixed(1));
    console.log(
      `At ${speed} m/s: median ${median} ms, p99 ${p99} ms, longest ${longest} ms. At least ${fewest} resident, and at most ${mostPending} chunks pending`,
    );
  }
  // The engine's optimizing compiler has been at it by then, as in a game that has run for some minutes.
  for (let round = 0; round < 30; round++) stillFrames();
}

let seconds = 100;

export function stillFrames() {
  for (let frame = 0; frame < 1000; frame++) forest.update(camera, (seconds += 1 / 64));
  return 1000;
}
