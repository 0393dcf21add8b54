// What each test of `sward/three` does in the browser. Each returns what it has measured.

import { meshFrom, trianglesOf } from 'sward/three';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

import { growOwn } from '../examples/own_assets.js';
import { difference, mean, meanColor, renderer, Studio } from './studio.js';

export { pictures } from './studio.js';

const pole = (material) => new THREE.Mesh(new THREE.CylinderGeometry(0.3, 0.3, 16, 6, 16).translate(0, 8, 0), material);
const triangles = () => renderer.info.render.triangles;

function gale(world, direction = [1, 0]) {
  world.wind.setStrength(1);
  world.wind.setDirection(direction);
  world.tick(world.seconds + 30);
}

export function backend() {
  return renderer.isWebGLRenderer ? 'webgl' : renderer.backend.isWebGPUBackend ? 'webgpu' : 'fallback';
}

/** An oak with bark and leaves that are textures, a normal map and a transform. */
async function loadTree() {
  const { scene } = await new GLTFLoader().loadAsync('tree.glb');
  const bumps = new THREE.DataTexture(new Uint8Array([200, 128, 230, 255, 60, 190, 230, 255]), 2, 1);
  Object.assign(bumps, { wrapS: THREE.RepeatWrapping, needsUpdate: true });
  scene.traverse(({ material }) => {
    if (material && !material.alphaTest) material.map.repeat.set(2, 3);
    if (material && !material.alphaTest) material.normalMap = bumps;
  });
  return scene;
}

export async function keptLook() {
  const [tree, studio] = [await loadTree(), new Studio()];
  studio.scene.add(tree);
  const plain = await studio.shoot('plain mesh');
  tree.removeFromParent();
  await studio.one(await meshFrom(tree, { pivot: 'file' }));
  studio.forest.lodBias = 100;
  const own = await studio.shoot('own mesh');
  const fine = triangles();
  studio.forest.lodBias = 0.05;
  const far = await studio.shoot('own impostor');
  const coarse = triangles();
  studio.dispose();
  return {
    pixels: plain.length,
    difference: difference(plain, own),
    fine,
    coarse,
    farShare: far.length / own.length,
    colors: [own, far].map(meanColor),
  };
}

export async function sway() {
  const studio = await new Studio().one(
    await meshFrom(pole(new THREE.MeshBasicMaterial({ color: 'red' })), { wind: 'bush' }),
  );
  const floor = new THREE.Mesh(
    new THREE.PlaneGeometry(50, 40, 25, 20).rotateX(-Math.PI / 2),
    new THREE.MeshLambertMaterial(),
  );
  [floor.receiveShadow, studio.sun.castShadow] = [true, true];
  studio.sun.position.set(40, 50, 20);
  studio.scene.add(floor);
  studio.look([0, 22, 36], [0, 6, -3]);
  studio.forest.lodBias = 100;
  const measure = async (name) => {
    const all = await studio.shoot(name);
    const red = all.filter(({ color }) => color[1] < 30);
    const top = red.filter(({ y }) => y <= red[0].y + 1);
    const lit = Math.max(...all.map(({ color }) => color[1]));
    const shadow = all.filter(({ color }) => color[1] >= 30 && color[1] < 0.8 * lit);
    const tip = studio.world.wind.swayedPoint(studio.world.nearest([0, 1, 0], 5), [0, 16, 0]);
    return {
      drawn: mean(top, ({ x }) => x),
      expected: studio.pixelOf(tip)[0],
      shadow: mean(shadow, ({ x }) => x),
      shadowPixels: shadow.length,
    };
  };
  const still = await measure('still');
  gale(studio.world);
  const blown = await measure('gale');
  studio.world.setLayer('one', { shadow: { cast: false } });
  const shadowless = await measure();
  studio.dispose();
  return { still, blown, shadowless };
}

export async function levels() {
  const studio = await new Studio().one({ plant: 'oak' });
  const all = [];
  for (const bias of [100, 2.6, 1.2, 0.05]) {
    studio.forest.lodBias = bias;
    const pixels = await studio.shoot(`level ${all.length}`);
    all.push({ pixels: pixels.length, color: meanColor(pixels), triangles: triangles() });
  }
  studio.dispose();
  return all;
}

export async function fadeAndTint() {
  const studio = await new Studio().one(await meshFrom(pole(new THREE.MeshBasicMaterial())), {
    tint: { colors: ['#ff8000'] },
  });
  const height = (pixels) => pixels.at(-1).y - pixels[0].y;
  const whole = await studio.shoot('tint');
  const meters = studio.camera.position.length();
  studio.world.setLayer('one', { fade: [meters - 10, meters + 10] });
  const half = await studio.shoot('fade');
  studio.forest.range = 0.5;
  const gone = await studio.shoot();
  studio.dispose();
  return { color: meanColor(whole), share: height(half) / height(whole), gone: gone.length };
}

export async function turningSurface() {
  const layer = { on: ['raft'], spacing: 5, radius: 20, rotate: true };
  const studio = await new Studio().one({ plant: 'oak' }, layer, { surfaces: [{ name: 'raft' }] });
  const deck = new THREE.Mesh(new THREE.PlaneGeometry(8, 8).rotateX(-Math.PI / 2));
  const [raft, colors] = [studio.world.addSurface({ name: 'raft', ...trianglesOf(deck) }), []];
  for (let step = 0; step < 4; step++) {
    raft.move([0, 0, 0], deck.rotateY(1e-4).quaternion.toArray());
    colors.push(meanColor(await studio.shoot('raft')));
  }
  studio.dispose();
  return colors;
}

export async function picking() {
  const layers = [
    { name: 'trees', meshes: [{ mesh: 'pine' }], spacing: 14, scale: [1, 1], view_distance: 150, collision: true },
  ];
  const studio = await new Studio().show(
    { wind: { strength: 0.5 }, meshes: { pine: { plant: 'pine' } }, layers },
    { terrain: true },
  );
  const { forest, world, camera } = studio;
  studio.forest.lodBias = 0.3;
  const before = await studio.shoot('forest');
  const tree = world.nearest([0, 1, 20], 20);
  const [x, , z] = tree.position;
  const cast = () =>
    new THREE.Raycaster(
      new THREE.Vector3(x - 3, 1, z).add(forest.position),
      new THREE.Vector3(1, 0, 0),
      0,
      4,
    ).intersectObject(studio.scene);
  const hit = forest.instanceOf(cast()[0]);
  for (const own of [forest, camera]) own.position.add(new THREE.Vector3(-5000, 30, 7000));
  const shifted = difference(before, await studio.shoot());
  const hitAfterShift = forest.instanceOf(cast()[0]);
  world.fell(hit);
  const felled = difference(before, await studio.shoot());
  const hitsAfterFelling = cast().length;
  world.dig([0, 20], 12, -6);
  const dug = difference(before, await studio.shoot('dug'));
  studio.dispose();
  return {
    isHit: [hit, hitAfterShift].every((own) => own.id === tree.id && own.layer === 'trees'),
    shifted,
    felled,
    hitsAfterFelling,
    dug,
  };
}

/** It runs far from the center of the world, where 32-bit positions would be half a meter apart. */
export async function walkAndDispose() {
  const counts = () => [
    renderer.info.memory.geometries,
    renderer.info.memory.textures,
    renderer.info.memory.attributes ?? 0,
  ];
  await new Studio().shoot();
  const before = counts();
  const layers = [{ name: 'bushes', meshes: [{ mesh: 'bush' }], spacing: 4, view_distance: 120, fade: [100, 120] }];
  const rules = { wind: { strength: 0 }, meshes: { bush: { plant: 'bush' } }, layers };
  const pictures = [];
  for (const steps of [12, 0]) {
    const studio = await new Studio().show(rules, { terrain: true });
    studio.forest.position.x = -5e6;
    for (let step = steps; step >= 0; step--) {
      studio.look([0, 6, 25 * step], [0, 2, 25 * step - 20]);
      studio.forest.update(studio.camera, 0);
      await new Promise(requestAnimationFrame);
      renderer.render(studio.scene, studio.camera);
    }
    pictures.push(await studio.shoot(`after ${steps} steps`));
    studio.dispose();
  }
  return { before, after: counts(), difference: difference(...pictures) };
}

export async function lostContext() {
  const studio = await new Studio().one({ plant: 'birch' });
  const before = await studio.shoot();
  const [gl, canvas] = [renderer.getContext().getExtension('WEBGL_lose_context'), renderer.domElement];
  const after = (name, action) =>
    new Promise((done) => (canvas.addEventListener(name, () => setTimeout(done), { once: true }), action()));
  await after('webglcontextlost', () => gl.loseContext());
  studio.forest.update(studio.camera, 0);
  await after('webglcontextrestored', () => gl.restoreContext());
  studio.scene.background = new THREE.Color(0x0000ff);
  const restored = await studio.shoot('restored');
  studio.dispose();
  return { pixels: before.length, difference: difference(before, restored) };
}

export async function ownAssets() {
  const [studio, rock] = [
    new Studio(),
    new THREE.Mesh(new THREE.SphereGeometry(5), new THREE.MeshLambertMaterial({ color: 'gray' })),
  ];
  rock.position.set(120, 60, 120);
  studio.forest = await growOwn(renderer, rock);
  studio.scene.add(studio.forest, rock);
  studio.look([120, 70, 145], [120, 55, 100]);
  await studio.shoot('own assets');
  const names = [...new Set(studio.forest.children.map((own) => own.name))].sort();
  studio.dispose();
  return names;
}
