// Random calls, some of whose arguments are spoiled. `SWARD_FUZZ_SECONDS` runs further seeds for that long.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { isSwardError, World } from 'sward';
import { Level } from 'sward/edit';

const AREA = [-20, -20, 20, 20];
const TEXT = `format = 1
ground = { heightmap = "a.r32", spacing = 2, origin = [-32, -32] }
wind.strength = 0.3
masks.trail.value = 1
surfaces = [{ name = "rock" }]
meshes.post = { size = [0.3, 2, 0.3], wind = "conifer" }
layers = [
  { name = "posts", meshes = [{ mesh = "post" }], spacing = 3, radius = 20, mask = "trail", collision = true },
  { name = "moss", meshes = [{ mesh = "post" }], spacing = 2, radius = 20, on = ["rock"] },
]
`;
const FILES = { 'a.r32': Float32Array.from({ length: 33 * 33 }, (_, at) => 3 * Math.sin(at / 7)) };
const ODD_NUMBERS = [NaN, Infinity, -Infinity, 0, -1, 0.5, 1e-300, 2 ** 31, -(2 ** 31), 2 ** 32 - 1, 1e300];
const ODD_VALUES = [undefined, null, true, '', 'posts', '\0\ud800', 7n, -1n, [], [1], ['posts'], {}, new Uint8Array(3)];

function randomOf(seed) {
  const share = () => ((seed = (Math.imul(seed, 1664525) + 1013904223) | 0) >>> 0) / 2 ** 32;
  const pick = (all) => all[Math.floor(share() * all.length)];
  /** Replaces one value somewhere inside another. */
  const spoil = (value) => {
    const keys = value && typeof value === 'object' && !ArrayBuffer.isView(value) ? Object.keys(value) : [];
    if (keys.length === 0 || share() < 0.15) return pick(share() < 0.7 ? ODD_NUMBERS : ODD_VALUES);
    const key = pick(keys);
    return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: spoil(value[key]) });
  };
  return { share, pick, spoil };
}

/** Each is an object, the name of a method, and arguments that are right for it. */
function callsOf({ share, pick }, world, level, kept) {
  const [x, z, size] = [40 * share() - 20, 40 * share() - 20, 1 + 6 * share()];
  const [at, position, rect] = [
    [x, z],
    [x, 1, z],
    [x, z, x + size, z + size],
  ];
  const rock = { name: 'rock', positions: [0, 0, 0, 0, 1, 9, 9, 0, 0], indices: [0, 1, 2], position, scale: [1, 1, 1] };
  const source = { kind: 'fan', position, direction: [1, 0, 0], reach: size, radius: 2, speed: 9 };
  const viewer = { radiusScale: 1, colliderRange: size, layers: ['posts'] };
  const stroke = { from: at, to: [x + 2, z], radius: size, strength: 1, falloff: 0.5 };
  const [key, value] = pick([
    ['density', share()],
    ['scale', [1, size]],
    ['slope', [0, 9 * size]],
    ['avoid', [{ layer: 'posts', distance: 3 }]],
    ['tint', { colors: ['#102030', '#ffffff'] }],
  ]);
  const of = (owner, calls) => Object.entries(owner ? calls : {}).map(([name, args]) => [owner, name, args]);
  return [
    of(world, { addViewer: [position, viewer], tick: [world.seconds + 0.1], settle: [], setQuality: [share()] }),
    of(world, { layer: ['posts'], setLayer: ['posts', { [key]: value }], addSurface: [rock], explain: [position] }),
    of(world, { heightAt: at, heights: [at.map(Math.round), [3, 3]], writeHeights: [[4, 4], 2, [1, 2, 3, 4]] }),
    of(world, { dig: [at, size, 1], flatten: [at, size, 1], smooth: [at, size], cutHole: [at, 2], fillHole: [at, 9] }),
    of(world, { fell: [kept.instance], bringBack: [kept.instance], find: [kept.instance], digest: [rect] }),
    of(world, { fellInCircle: [at, size, 'all'], bringBackInCircle: [at, 9, ['posts']], load: [kept.save] }),
    of(world, { plant: ['post', at, { yaw: 9, scale: 1 }], paintMask: ['trail', at, size, share()] }),
    of(world, { nearest: [position, size], inSphere: [position, size], inBox: [position, [x + 3, 5, z + 3]] }),
    of(world, {
      castRay: [position, [1, 0, 0], size],
      castRayAtGround: [position, [1, -1, 0]],
      applyDelta: [kept.save],
    }),
    of(world.wind, { setStrength: [share()], setDirection: [at], blast: [position, size, 9], velocityAt: [position] }),
    of(world.wind, { addBender: [position, 1], addSource: [source], swayedPoint: [kept.instance, position] }),
    of(kept.addViewer, { move: position, set: [position, viewer], remove: [] }),
    of(kept.addSurface, { set: [rock], move: [position, [0, 0, 0, 1]], remove: [] }),
    of(kept.addBender, { move: position, remove: [] }),
    of(kept.addSource, { set: [source], remove: [] }),
    of(level, { setLayerKey: ['posts', key, value], setWindKey: ['strength', share()], setText: [TEXT], save: [] }),
    of(level, { sculpt: [pick(['raise', 'smooth', 2]), stroke, 0.1], paint: ['posts', pick(['in', 'out']), stroke] }),
    of(level, { deleteInstance: [kept.instance], beginStroke: [], endStroke: [], undo: [], redo: [] }),
    of(level, { boundGround: [rect], toGlb: [rect], addFile: ['b.csv', kept.save] }),
  ].flat();
}

/** A panic is a `RuntimeError`. JavaScript and wasm-bindgen have their own errors for values of the wrong type. */
const isRefusal = (error) =>
  isSwardError(error) ||
  [TypeError, RangeError, SyntaxError].includes(error.constructor) ||
  /^expected a \w+ argument/.test(error.message);

async function play(seed, counts) {
  const random = randomOf(seed);
  const level = seed % 2 ? await Level.open({ ...FILES, 'world.toml': TEXT }) : undefined;
  const world = level?.world ?? (await World.fromText(TEXT, { files: FILES, makesDeltas: true, logsWarnings: false }));
  world.addViewer([0, 0, 0]);
  world.settle();
  const kept = { instance: world.nearest([0, 0, 0], 20), save: world.save() };
  for (let step = 0; step < 200; step++) {
    const [owner, name, right] = random.pick(callsOf(random, world, level, kept));
    const spoiled = Math.floor(2 * random.share() * right.length);
    const args = right.map((own, index) => (index === spoiled ? random.spoil(own) : own));
    const before = world.save();
    try {
      kept[name] = owner[name](...args) ?? kept[name];
      kept.save = before;
      counts.accepted++;
    } catch (error) {
      const call = { seed, step, name, args, error };
      assert.deepEqual(isRefusal(error) || call, true);
      assert.deepEqual(Buffer.compare(world.save(), before) === 0 || call, true);
      counts.refused++;
    }
  }
  const digest = world.digest(AREA);
  world.load(world.save());
  world.settle();
  assert.equal(world.digest(AREA), digest, `seed ${seed}`);
  (level ?? world).dispose();
}

test('no call panics, and one that is refused changes nothing', async (context) => {
  const [counts, end] = [{ accepted: 0, refused: 0 }, Date.now() + 1000 * (process.env.SWARD_FUZZ_SECONDS ?? 0)];
  for (let seed = 0; seed < 20 || Date.now() < end; seed++) await play(seed, counts);
  context.diagnostic(JSON.stringify(counts));
  assert(counts.accepted > counts.refused && counts.refused > 500);
});
