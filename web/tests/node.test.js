// The package in Node, against the `sward` command.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Worker } from 'node:worker_threads';

import { isSwardError, World } from 'sward';
import { Level, textForHeightmap, textWithOnly, valleyFiles } from 'sward/edit';
import { groundFrom, meshFrom, poseOf, trianglesOf } from 'sward/three';
import * as THREE from 'three';

import { followDigs } from '../examples/own_assets.js';
import { bake, CHECKOUT, filesIn, folderOf, near, sward } from './harness.js';

const AREA = [-40, -40, 40, 40];
const TEXT = `format = 1
seed = 7
ground.flat = 0
wind.strength = 0.3
masks.trail.value = 1
meshes.pine.plant = "pine"
layers = [{ name = "pines", meshes = [{ mesh = "pine" }], spacing = 5, mask = "trail", collision = true }]
`;
const POSTS = {
  meshes: { post: { size: [0.1, 2, 0.1], sink: 0 } },
  layers: [{ name: 'posts', meshes: [{ mesh: 'post' }], spacing: 2 }],
};
const hills = (side) =>
  Float32Array.from({ length: side * side }, (_, at) => 6 * Math.sin((at % side) / 4) + 4 * Math.cos(at / side / 3));
const stroke = (x, radius = 10) => ({ from: [x, 0], to: [x + 5, 0], radius });

async function settled(world, options) {
  (world = await world).addViewer([0, 0, 0], options);
  world.settle();
  return world;
}

// This comes first, since the build that reads files takes the small one's place once it is loaded.
test('the small build gives the digests of the command, from a text, from rules and from heights', async () => {
  const world = await World.fromText(TEXT);
  assert(!world.handle.engine.readsFiles);
  const { digest } = bake(folderOf({ 'world.toml': TEXT }), AREA);
  assert.equal(world.digest(AREA), digest);
  assert.equal((await World.fromText(`\ufeff${TEXT.replaceAll('\n', '\r\n')}`)).digest(AREA), digest);
  const layers = [
    { name: 'pines', meshes: [{ mesh: 'pine' }], spacing: 5, altitude: [-Infinity, Infinity], key: undefined },
  ];
  assert.equal(
    (await World.create({ seed: 7n, ground: { flat: 0 }, meshes: { pine: { plant: 'pine' } }, layers })).digest(AREA),
    digest,
  );

  const text = TEXT.replace('ground.flat = 0', 'ground = { heightmap = "a.r32", spacing = 2, origin = [-32, -32] }');
  const ground = { heights: hills(33), spacing: 2, origin: [-32, -32], surface: 'triangles' };
  const baked = bake(folderOf({ 'world.toml': text, 'a.r32': ground.heights }), AREA);
  assert(baked.instances > 100);
  assert.equal((await World.fromText(text, { ground })).digest(AREA), baked.digest);
  await assert.rejects(World.fromText(text), /world.toml:3:.*not among the files given/);
});

test('worlds with heightmaps, models, surfaces and tables give the digests of the command', async () => {
  const valley = folderOf();
  sward(['init', valley]);
  for (const [folder, rect] of [
    [valley, [850, 1250, 1100, 1400]],
    [join(CHECKOUT, 'examples/cave'), AREA],
  ]) {
    const files = filesIn(folder);
    const world = await World.fromText(files.get('world.toml').toString(), { files });
    assert.equal(world.digest(rect), bake(folder, rect).digest);
    world.setQuality(0.5);
    assert.equal(world.digest(rect), bake(folder, rect, '--quality=0.5').digest);
    assert.equal(world.digest(rect, { atFullQuality: true }), bake(folder, rect).digest);
  }
  assert.deepEqual(Buffer.from((await valleyFiles()).get('heightmap.png')), filesIn(valley).get('heightmap.png'));
});

test('it runs in a worker', async () => {
  const code = `import('sward').then(async ({ World }) => require('node:worker_threads').parentPort.postMessage(
    (await World.fromText(${JSON.stringify(TEXT)})).digest([${AREA}])))`;
  assert.deepEqual(await once(new Worker(code, { eval: true }), 'message'), [
    (await World.fromText(TEXT)).digest(AREA),
  ]);
});

test('saves pass to the command and back', async () => {
  const [world, folder] = [await settled(World.fromText(TEXT)), folderOf({ 'world.toml': TEXT })];
  const before = world.digest(AREA);
  world.fell(world.nearest([0, 0, 0], 10));
  world.dig([10, 10], 6, 2);
  world.cutHole([-20, 0], 5);
  world.paintMask('trail', [0, 25], 8, 0);
  const planted = world.plant('pine', [1, -1], { yaw: 90, scale: 2 });
  assert.deepEqual([planted.layer, planted.scale], ['planted-pine', [2, 2, 2]]);
  const save = join(folderOf({ save: world.save() }), 'save');
  assert.notEqual(world.digest(AREA), before);
  assert.equal(bake(folder, AREA, '--load', save, '--save', join(folder, 'again')).digest, world.digest(AREA));
  const other = await World.fromText(TEXT);
  assert.deepEqual(other.load(readFileSync(join(folder, 'again'))), []);
  assert.equal(other.digest(AREA), world.digest(AREA));
});

test("the guide's server keeps its client in step", () => {
  assert.match(execFileSync('node', ['examples/server.js']).toString(), /^true\n[1-9]\d trunks are solid/);
});

test('queries agree with a plain search, and events with what has changed', async () => {
  const world = await settled(World.fromText(TEXT), { colliderRange: 12 });
  const all = world.inBox([-40, -50, -40], [40, 50, 40]);
  const gap = ({ position: [x, , z], solid }) => Math.hypot(x - 3, z - 4) - solid.radius;
  const ids = (plants) => plants.map((own) => own.id).sort();
  assert.deepEqual(ids(world.inSphere([3, 1, 4], 15)), ids(all.filter((own) => gap(own) <= 15)));
  const [tree] = all.sort((a, b) => gap(a) - gap(b));
  const [x, , z] = tree.position;
  assert.equal(world.nearest([3, 1, 4], 20).id, tree.id);
  near(world.castRay([x - 1.5, 1, z], [1, 0, 0], 5).distance, 1.5 - tree.solid.radius, 1e-3);
  world.castRayAtGround([0, 10, 0], [1, -2, 0]).forEach((part, axis) => near(part, [5, 0, 0][axis], 1e-4));
  assert.throws(() => world.inSphere([9000, 0, 0], 5), isSwardError);

  const heard = [];
  for (const name of ['hidden', 'restored', 'colliderLeft', 'ground'])
    world.on(name, (event) => heard.push([name, event]));
  const { key } = world.colliders.find((own) => own.id === tree.id);
  world.cutHole([x, z], 2);
  world.settle();
  assert.equal(world.find(tree), undefined);
  assert(heard.some(([name, event]) => name === 'hidden' && event.instance.id === tree.id && event.reason === 'hole'));
  assert(heard.some(([name, event]) => name === 'colliderLeft' && event.key === key));
  assert(heard.some(([name, { first, size }]) => name === 'ground' && world.heights(first, size).includes(NaN)));
  world.fillHole([x, z], 2);
  world.settle();
  assert.deepEqual(world.find(tree).position, tree.position);
  assert(heard.some(([name, event]) => name === 'restored' && event.instance.id === tree.id));
  world.setLayer('pines', { altitude: [5, 9] });
  assert.match(world.explain([0, 0, 0])[0].text, /altitude 0.0 m is outside 5 to 9/);
  world.setLayer('pines', { ...world.layer('pines'), altitude: null });
  assert(world.explain([0, 0, 0])[0].grows);
});

test('the wind follows its orders', async () => {
  const world = await settled(World.fromText(TEXT));
  const tree = world.nearest([0, 0, 0], 10);
  const lean = () => world.wind.swayedPoint(tree, [0, 15, 0]).map((part, axis) => part - tree.position[axis]);
  world.wind.setStrength(1);
  world.wind.setDirection([0, -1]);
  world.tick(40);
  assert(lean()[2] < -0.3 && world.wind.velocityAt([0, 5, 0])[2] < -5);
  world.wind.setStrength(0);
  const fan = world.wind.addSource({
    kind: 'fan',
    position: [0, 1, 0],
    direction: [1, 0, 0],
    reach: 20,
    radius: 4,
    speed: 15,
  });
  world.tick(80);
  assert(world.wind.velocityAt([3, 1, 0])[0] > 5);
  fan.remove();
  world.tick(90);
  near(world.wind.velocityAt([3, 1, 0])[0], 0, 0.01);
});

test('the wind takes orders in a first frame whose time is below zero', async () => {
  const level = await Level.open({ 'world.toml': TEXT });
  level.world.tick(-0.001);
  level.setWindKey('direction', [0, 1]);
  level.world.wind.setStrength(0);
  level.world.tick(600);
  near(Math.hypot(...level.world.wind.velocityAt([0, 0, 0])), 0, 1e-6);
});

test("plants stand on three.js's own triangles, before and after a dig, whether or not those form a grid", async () => {
  const grid = new THREE.PlaneGeometry(60, 60, 20, 20).rotateX(-Math.PI / 2);
  hills(21).forEach((height, at) => grid.attributes.position.setY(at, height));
  const askew = new THREE.Mesh(grid.clone().scale(1, 0.2, 1).rotateY(0.4));
  for (const [terrain, slack] of [
    [new THREE.Mesh(grid), 1e-3],
    [askew, 0.03],
  ]) {
    const world = await settled(World.create({ ...POSTS, ground: await groundFrom(terrain) }));
    if (terrain !== askew) followDigs(world, terrain);
    if (terrain !== askew) world.dig([3, 3], 9, 1);
    world.settle();
    const posts = world.inBox([-15, -50, -15], [15, 50, 15], 'all');
    assert(posts.length > 150);
    for (const {
      position: [x, y, z],
    } of posts) {
      const ray = new THREE.Raycaster(new THREE.Vector3(x, 99, z), new THREE.Vector3(0, -1, 0));
      near(y, ray.intersectObject(terrain)[0].point.y, slack, 'a height');
    }
  }
});

test('plants grow on a surface, and move with it', async () => {
  const layers = [{ ...POSTS.layers[0], on: ['ball'] }];
  const world = await settled(World.create({ ...POSTS, layers, surfaces: [{ name: 'ball' }] }));
  const ball = world.addSurface({
    name: 'ball',
    center: [0, 0, 0],
    ...trianglesOf(new THREE.Mesh(new THREE.SphereGeometry(10, 64, 32))),
  });
  ball.move([5, 0, 0]);
  world.settle();
  const posts = world.inSphere([5, 0, 0], 20, 'all');
  near(posts.length, (4 * Math.PI * 100) / (4 * Math.sqrt(0.75)), 60, 'the count');
  for (const {
    position: [x, y, z],
  } of posts)
    near(Math.hypot(x - 5, y, z), 10, 0.05);
  ball.remove();
  world.settle();
  assert.equal(world.stats.instances, 0);
});

test("a surface has its mesh's vertex colors, position and rotation", async () => {
  const layers = [{ ...POSTS.layers[0], on: ['deck'], mask: 'vertex_green' }];
  const world = await settled(World.create({ ...POSTS, layers, surfaces: [{ name: 'deck' }] }));
  const deck = new THREE.Group();
  for (const x of [-10, 10]) {
    const half = new THREE.PlaneGeometry(20, 20).translate(x, 0, 0);
    const colors = new Uint8Array(12).fill(x > 0 ? 255 : 0);
    deck.add(new THREE.Mesh(half.setAttribute('color', new THREE.BufferAttribute(colors, 3, true))));
  }
  deck.rotateX(-Math.PI / 2).scale.set(1, -1, 1);
  new THREE.Group().add(deck).position.set(20, 3, 0);
  const surface = world.addSurface({ name: 'deck', ...trianglesOf(deck) });
  for (const expected of [30, 37]) {
    world.settle();
    const posts = world.inSphere([30, 3, 0], 25, 'all');
    near(posts.length, 400 / (4 * Math.sqrt(0.75)), 20, 'the count');
    assert(posts.every(({ position: [x, y] }) => Math.abs(x - expected) < 10.01 && Math.abs(y - 3) < 0.01));
    deck.position.x += 7;
    surface.move(...poseOf(deck));
  }
});

test('a ground, a surface and a plant are what three.js draws from up close', async () => {
  const tile = () => new THREE.PlaneGeometry(10, 10, 2, 2).rotateX(-Math.PI / 2);
  const at = (x, y = 0) => new THREE.Mesh(tile().translate(x, y, 0));
  const copies = new THREE.InstancedMesh(tile(), undefined, 2);
  [10, 30].forEach((x, index) => copies.setMatrixAt(index, new THREE.Matrix4().setPosition(x, 0, 0)));
  const [hidden, unseen, half] = [at(9000), at(70), at(50)];
  [hidden.visible, unseen.material.visible] = [false, false];
  half.geometry.setDrawRange(0, 12);
  const levels = new THREE.LOD().addLevel(at(20), 0).addLevel(at(20, 9), 50);
  const all = new THREE.Group().add(copies, hidden, unseen, half, levels);
  const isDrawn = ({ position: [x, y, z] }) => Math.abs(y) < 0.01 && (x < 35.3 || (x > 44.7 && x < 55.3 && z < 0.3));

  const onGround = await settled(World.create({ ...POSTS, ground: await groundFrom(all) }));
  const layers = [{ ...POSTS.layers[0], on: ['all'] }];
  const onSurface = await settled(World.create({ ...POSTS, layers, surfaces: [{ name: 'all' }] }));
  onSurface.addSurface({ name: 'all', ...trianglesOf(all) });
  onSurface.settle();
  for (const world of [onGround, onSurface]) {
    const posts = world.inBox([-9, -20, -9], [60, 20, 9], 'all');
    near(posts.length, 350 / (4 * Math.sqrt(0.75)), 18, 'the count');
    assert(posts.every((post) => post.position[0] > 4.7 && isDrawn(post)));
  }
  assert.equal((await meshFrom(all)).wind, 'grass');
  assert.throws(() => trianglesOf(new THREE.BatchedMesh(1, 9, 9)), /BatchedMesh/);

  const box = new THREE.BoxGeometry(2, 8, 2);
  box.setAttribute('position', new THREE.BufferAttribute(Int8Array.from(box.attributes.position.array), 3));
  const meshes = { post: await meshFrom(new THREE.Mesh(box), { sink: 0 }) };
  const quantized = await settled(World.create({ ...POSTS, meshes, ground: { flat: 0 } }));
  near(quantized.nearest([0, 0, 0], 9, 'all').position[1], 0, 0.01, 'the pivot of a quantized mesh');
});

test('a row that is laid out is not restored', async () => {
  const path = [
    [0, 0],
    [9, 0],
  ];
  const rows = [{ name: 'fence', meshes: [{ mesh: 'post' }], path }];
  const world = await World.create({ ...POSTS, ground: { flat: 0 }, rows });
  const reasons = [];
  world.on('restored', ({ reason }) => reasons.push(reason));
  const post = (await settled(world)).nearest([0, 0, 0], 5, ['fence']);
  world.fell(post);
  world.bringBack(post);
  world.settle();
  assert.deepEqual(reasons, ['fit']);
});

test('an error names its cause, and leaves the world as it was', async () => {
  await assert.rejects(World.fromText(TEXT.replace('spacing', 'spacng')), (error) => {
    assert.deepEqual([error.name, error.problems[0].line], ['SwardError', 7]);
    return /spacng.*spacing/.test(error.message);
  });
  const create = (more) => World.create({ ...POSTS, ground: { flat: 0 }, ...more });
  await assert.rejects(
    create({ layers: [POSTS.layers[0], { ...POSTS.layers[0], name: 'b', density: 7 }] }),
    /^SwardError: layers\[1\]: .*density/,
  );
  await assert.rejects(
    create({ meshes: { post: meshFrom(new THREE.Mesh(new THREE.BoxGeometry())) } }),
    /meshes.post.*await/,
  );
  await assert.rejects(create({ ground: { heights: [1, 2, 3] } }), /columns/);
  await assert.rejects(
    create({ ground: { heightmap: { name: 'a.png', bytes: new Uint8Array(9) }, spacing: 1 } }),
    /a\.png/,
  );

  const world = await settled(World.fromText(TEXT));
  const [digest, loop] = [world.digest(AREA), {}];
  loop.clumps = loop;
  for (const [call, cause] of [
    [() => world.dig([0, NaN], 3, 1), /NaN/],
    [() => world.dig([0, 0, 0], 3, 1), /`at` must be an array of 2/],
    [() => world.dig(new THREE.Vector2(), 3), /NaN/],
    [() => world.fell({ layer: 'oaks', id: 1n }), /oaks/],
    [() => world.fell({ layer: 5, id: 1n }), /string/],
    [() => world.fell({ layer: 'pines', id: 1 }), /bigint/],
    [() => world.load(new Uint8Array(40)), /save/],
    [() => world.setLayer('pines', { density: 'high' }), /`density` must be a number/],
    [() => world.setLayer('pines', loop), /no key can have/],
    [() => world.heights([0, 0], [-1, 1]), /size/],
    [() => world.heights([0, 0], [30000, 30000]), /samples/],
    [() => trianglesOf({ scene: {} }), /gltf.scene/],
    [() => world.tick(NaN), /seconds/],
    [() => world.takeDelta(), /deltas/i],
    [() => world.on('click', () => {}), /no event "click"/],
  ]) {
    assert.throws(call, (error) => error instanceof Error && cause.test(error.message), String(call));
  }
  assert.equal(world.digest(AREA), digest);
});

test('what it has returned outlasts a growth of its memory, and `dispose` frees that', async () => {
  const first = await World.create({ ...POSTS, ground: { heights: hills(9) } });
  const [heights, { memory }] = [first.heights([0, 0], [9, 9]), first.handle.engine];
  memory.grow(1);
  assert.deepEqual(heights, hills(9));
  const sizes = [];
  for (let round = 0; round < 24; round++) {
    const world = await settled(World.create({ ...POSTS, ground: { flat: 0 } }), { radiusScale: 14 });
    assert(world.stats.residentBytes > 10e6);
    world.dispose();
    assert.throws(() => world.stats, /disposed/);
    sizes.push(memory.buffer.byteLength);
  }
  assert.equal(sizes.at(-1), sizes[2]);
});

test("a level's edits can be undone, and its files grow what it shows", async () => {
  const level = await Level.open({ 'world.toml': TEXT });
  const bodies = new Set();
  level.world.on('colliderEntered', ({ key }) => bodies.add(key));
  level.world.on('colliderLeft', ({ key }) => bodies.delete(key));
  const world = await settled(level.world, { colliderRange: 15 });
  const digests = [world.digest(AREA)];
  for (const edit of [
    () => level.deleteInstance(world.nearest([0, 0, 0], 10)),
    () => level.paint('pines', 'out', stroke(-20)),
    () => level.setLayerKey('pines', 'clumps', { size: 20, cover: 0.7 }),
    () => level.setText(level.text.replace('seed = 7', 'seed = 8')),
    () => (
      level.beginStroke(),
      level.boundGround([-64, -64, 64, 64]),
      level.sculpt('raise', stroke(10), 1),
      level.endStroke()
    ),
  ]) {
    edit();
    assert.notEqual(world.digest(AREA), digests.at(-1));
    digests.push(world.digest(AREA));
  }
  assert.throws(
    () => level.setText(level.text.replace('seed = 8', 'seed = true')),
    (error) => error.problems[0].line === 2,
  );
  for (const digest of digests.slice(0, -1).reverse()) assert.equal((level.undo(), world.digest(AREA)), digest);
  for (const digest of digests.slice(1)) assert.equal((level.redo(), world.digest(AREA)), digest);
  level.setText(level.text.replace('plant = "pine"', 'plant = "oak"'));
  assert(world.heightAt(12, 0) > 1 && !level.canUndo, 'another mesh keeps the sculpting');
  world.settle();
  assert.equal(world.inSphere([-18, 1, 0], 3).length, 0, 'and the paint');
  assert.deepEqual(bodies, new Set(world.colliders.map(({ key }) => key)));
  assert.equal(bake(folderOf(level.save()), AREA).digest, world.digest(AREA));
  const shared = await World.fromText(await textWithOnly(level.text, [], TEXT));
  assert.deepEqual([shared.heightAt(12, 0), shared.layer('pines').clumps.size], [0, 20]);
  level.dispose();
  assert.throws(() => level.text, /disposed/);
});

test('a heightmap gets the world that `sward init` writes', async () => {
  const path = join(CHECKOUT, 'crates/bevy_sward/assets/hills.png');
  const folder = folderOf({ 'hills.png': readFileSync(path) });
  sward(['init', folder, '--heightmap', join(folder, 'hills.png')]);
  assert.equal(
    await textForHeightmap({ 'hills.png': readFileSync(path) }, 'hills.png'),
    readFileSync(join(folder, 'world.toml'), 'utf8'),
  );
});

test("the examples pass TypeScript's strict check, against the installed package", () => {
  const { status, stdout } = spawnSync('node', ['node_modules/typescript/bin/tsc', '-p', 'examples']);
  assert.deepEqual([status, stdout.toString()], [0, '']);
});
