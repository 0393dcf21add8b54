// Each job of the playground, in Chromium.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, test } from 'node:test';
import { deflateRawSync } from 'node:zlib';

import { unzipSync, zipSync } from 'fflate';

import { bake, CHECKOUT, closeBrowser, closePages, folderOf, IN_BROWSER, sward } from './harness.js';
import { ADDRESS, close, download, drop, grown, open, PHONE, pointAt, use } from './playground_page.js';

const AREA = [-60, -60, 60, 60];
/** It is quick to draw in software. Its camera looks down at the one tree that is at the origin. */
const SMALL = `format = 1
ground.flat = 0
wind.strength = 0.2
view = { camera = [0, 30, 30], look_at = [0, 3, 0] }

[meshes]
post = { size = [2, 6, 2] }

[[layers]]
name = "posts"
meshes = [{ mesh = "post" }]
spacing = 6
radius = 12
jitter = [0, 0]
scale = [1, 1]
collision = true
`;
afterEach(closePages);
after(closeBrowser);

/** The end of a link, made here by the documented format. */
function linkTo(text) {
  return `?quality=lowest#rules=1.${deflateRawSync(JSON.stringify({ preset: '', text })).toString('base64url')}`;
}

const openSmall = (options) => open(linkTo(SMALL), options);
const text = (page) => page.inputValue('#source');
const said = (page) => page.textContent('#said');

async function baked(page) {
  const files = unzipSync(readFileSync(await download(page, /the world/)));
  return bake(folderOf(files), AREA);
}

async function cameraOf(page) {
  await page.evaluate(() => dispatchEvent(new Event('pagehide')));
  return page.evaluate(() => JSON.parse(sessionStorage.getItem('sward-playground-camera')));
}

test(
  'it opens on the valley, shows its progress, lowers its quality, and has its other presets',
  IN_BROWSER,
  async () => {
    const page = await open('?quality=lowest', { viewport: { width: 480, height: 200 } });
    assert.equal(await page.inputValue('#worlds'), 'valley');
    assert.match(await page.textContent('#counts'), /^[\d,]{6,} plants · \d+ draw calls · tick [\d.]+ ms/);
    for (const world of ['lake', 'planet', 'dungeon']) {
      await page.selectOption('#worlds', world);
      await page.waitForFunction(
        () => !document.querySelector('#loading').hidden && document.querySelector('#progress').value > 0,
      );
      assert((await grown(page)) > 2000, world);
      assert.equal(await page.locator('#problems li, #message:not([hidden])').count(), 0, world);
    }
    // Each frame of this device takes 0.3 s more.
    await page.evaluate(() => {
      document.querySelector('#quality').value = 'auto';
      const stall = () => {
        for (const end = performance.now() + 300; performance.now() < end;);
        requestAnimationFrame(stall);
      };
      stall();
    });
    for (const quality of ['high', 'low']) await page.locator('#counts', { hasText: `${quality} quality` }).waitFor();
    await close(page);
  },
);

test('each tool is one undo step, a reload loses none, and the command opens the download', IN_BROWSER, async () => {
  const page = await openSmall();
  const all = await grown(page);
  await use(page, 'Fell');
  assert.equal(await grown(page), all - 1);
  await use(page, 'Why?', 0.5, 0.56);
  assert.match(await said(page), /^posts: /);
  await use(page, 'Paint out', 0.25);
  const fewer = await grown(page);
  assert(fewer < all - 3);
  const digests = [(await baked(page)).digest];
  for (const tool of ['Raise', 'Blast']) {
    await use(page, tool, 0.75);
    digests.push((await baked(page)).digest);
  }
  assert.equal(new Set(digests).size, 3);

  await page.reload();
  assert.equal(await grown(page), fewer);
  assert.equal((await baked(page)).digest, digests[2]);
  await page.getByRole('button', { name: 'Undo' }).click();
  assert.equal((await baked(page)).digest, digests[1]);
  for (let step = 0; step < 3; step++) await page.keyboard.press('Control+z');
  assert.equal(await grown(page), all);
  assert(await page.getByRole('button', { name: 'Undo' }).isDisabled());
  for (let step = 0; step < 4; step++) await page.getByRole('button', { name: 'Redo' }).click();
  assert.equal((await baked(page)).digest, digests[2]);

  const scene = readFileSync(await download(page, /the scene/));
  const { nodes, accessors } = JSON.parse(scene.subarray(20, 20 + scene.readUInt32LE(12)));
  const places = nodes.map(
    (node) => accessors[node.extensions?.EXT_mesh_gpu_instancing?.attributes.TRANSLATION]?.count ?? 0,
  );
  const files = unzipSync(readFileSync(await download(page, /the world/)));
  assert.equal(
    places.reduce((sum, count) => sum + count),
    bake(folderOf(files), [-60, -30, 60, 90]).instances,
  );
  await close(page);
});

test('the panels and the text follow each other, by keyboard, and an error is at its line', IN_BROWSER, async () => {
  const page = await openSmall();
  const all = await grown(page);
  await page.focus('#layer');
  for (const key of ['Tab', 'Tab', 'PageDown', 'PageDown']) await page.keyboard.press(key);
  assert.match(await text(page), /density = 0.8\n/);
  assert((await grown(page)) < 0.9 * all);
  await page.getByRole('tab', { name: 'Wind' }).press('Enter');
  await page.getByRole('slider', { name: 'strength', exact: true }).press('End');
  assert.match(await text(page), /wind.strength = 1/);
  await page.getByRole('tab', { name: 'Layers' }).press('Space');
  const spacing = page.getByRole('textbox', { name: 'spacing', exact: true });
  await spacing.fill('0.001');
  await spacing.press('Enter');
  assert.match(await said(page), /spacing/);
  assert.equal(await spacing.inputValue(), '6');

  await page.fill('#source', SMALL.replace('spacing = 6', 'spacing = 7'));
  await page.waitForFunction((box) => box.value === '7', await spacing.elementHandle());
  const broken = SMALL.replace('radius', 'radios');
  await page.fill('#source', broken);
  await page.getByRole('button', { name: /^Line 13: .*radios/ }).click();
  assert.equal(await page.evaluate(() => document.querySelector('#source').selectionStart), broken.indexOf('radios'));
  await page.reload();
  assert((await grown(page)) > 0, 'the last good world stays');
  assert.deepEqual(
    [await text(page), await page.textContent('#gutter .error'), await spacing.inputValue()],
    [broken, '13', '7'],
  );
  await use(page, 'Fell');
  assert.match(await said(page), /First mend the error/);
  await page.fill('#source', SMALL.replace('radius = 12', 'radius = 4000'));
  await page.getByRole('button', { name: /50 million cells/ }).waitFor();
  await page.getByRole('button', { name: 'Discard what I have typed' }).click();
  assert.equal(await text(page), SMALL.replace('spacing = 6', 'spacing = 7'));
  await close(page);
});

test('it takes a heightmap and a plant, and a bad file changes nothing', IN_BROWSER, async () => {
  const [page, folder] = [await openSmall(), folderOf()];
  const [all, name] = [await grown(page), '<img src=x onerror="document.title=1">'];
  for (const bad of [`${name}.png`, 'tree.glb', 'world.toml', 'world.zip']) {
    assert.equal(await drop(page, { [bad]: 'not what it says' }), all);
    assert.match(await said(page), /could not be opened/);
    assert(bad.endsWith('zip') || (await said(page)).includes(bad));
    assert.equal(await text(page), SMALL);
  }
  assert(
    (await drop(page, {
      'a.zip': zipSync({ 'a/world.toml': Buffer.from(SMALL.replace('radius = 12', 'radius = 40')) }),
    })) > all,
  );
  await drop(page, { 'small.toml': SMALL });
  sward(['plant', 'fern', '--level', '0', '-o', join(folder, 'fern.glb')]);
  assert((await drop(page, { [`${name}.glb`]: readFileSync(join(folder, 'fern.glb')) })) > all);
  assert((await baked(page)).layers.some((layer) => layer.name.includes('img_src') && layer.instances > 10));
  await drop(page, { [`${name}.png`]: readFileSync(join(CHECKOUT, 'crates/bevy_sward/assets/hills.png')) });
  assert.equal(await page.textContent('#worlds option:checked'), `${name}.png`);
  assert((await baked(page)).instances > 100);
  assert.deepEqual([await page.title(), await page.locator('img').count()], ['Sward playground', 1]);
  await close(page);
});

test('a link has the rules, and a bad one leaves the last good world', IN_BROWSER, async () => {
  const page = await openSmall();
  await page.fill('#source', SMALL.replace('"posts"', '"<b>posts</b>"'));
  await use(page, 'Fell');
  const [all, { digest }] = [await grown(page), await baked(page)];
  await page.getByRole('button', { name: 'Copy a link' }).click();
  await page.locator('#link').waitFor();
  const link = await page.inputValue('#link');
  await close(page);
  const other = await open(link.replace(ADDRESS, '?quality=lowest'));
  assert.equal((await baked(other)).digest, digest);
  assert.equal(await other.textContent('#layer'), '<b>posts</b>');
  await other.goto('about:blank');
  await other.goto(link.replace('#', '?quality=lowest#').slice(0, -9));
  assert.equal(await grown(other), all);
  assert.match(await said(other), /link is damaged/);
  await close(other);
});

test('a drop or a link that is just past its limit is refused, and the world stays', IN_BROWSER, async () => {
  const page = await openSmall();
  const all = await grown(page);
  assert.equal(await drop(page, { 'a.zip': zipSync({ 'a.r16': new Uint8Array(256e6 + 1) }, { level: 1 }) }), all);
  assert.match(await said(page), /limit of 256 MB/);

  const long = `${SMALL}# ${'long'.repeat(2 ** 18)}\n`;
  await drop(page, { 'long.toml': long });
  await page.getByRole('tab', { name: 'Files' }).click();
  await page.getByRole('button', { name: 'Copy a link' }).click();
  await page.locator('#said', { hasText: 'too long for a link' }).waitFor();
  await page.goto('about:blank');
  await page.goto(ADDRESS + linkTo(long));
  assert.equal(await grown(page), all);
  assert.match(await said(page), /link is damaged/);
  await close(page);
});

test('a second tab works on a copy', IN_BROWSER, async () => {
  const page = await openSmall();
  const [all, second] = [await grown(page), await page.context().newPage()];
  await second.goto(`${ADDRESS}?quality=lowest`);
  assert.equal(await grown(second), all);
  assert.match(await second.textContent('#worlds option:checked'), /^A link.*\(copy\)$/);
  await close(page);
});

test('keys fly and walk', IN_BROWSER, async () => {
  const page = await openSmall();
  await page.focus('#view');
  await page.keyboard.down('w');
  while ((await cameraOf(page)).position[2] > 27);
  await page.keyboard.up('w');
  const [, height] = (await cameraOf(page)).position;
  assert(height < 28 && height > 2, 'it flies where it looks');
  await page.selectOption('#mode', 'walk');
  await grown(page);
  assert.equal((await cameraOf(page)).position[1], 1.7);
  await close(page);
});

test("it works by touch at a phone's size", IN_BROWSER, async () => {
  const page = await openSmall(PHONE);
  const [all, fingers] = [await grown(page), await page.context().newCDPSession(page)];
  const touch = (type, ...touchPoints) => fingers.send('Input.dispatchTouchEvent', { type, touchPoints });
  const middle = await pointAt(page, 0.5, 0.5);
  await page.getByRole('radio', { name: 'Fell' }).tap();
  await page.touchscreen.tap(middle.x, middle.y);
  assert.equal(await grown(page), all - 1);

  await page.getByRole('radio', { name: 'Look' }).tap();
  const before = await cameraOf(page);
  await touch('touchStart', middle);
  await touch('touchMove', { x: middle.x + 80, y: middle.y });
  await touch('touchEnd');
  await grown(page);
  assert((await cameraOf(page)).turn[1] < before.turn[1] - 0.1, 'a drag turns it');
  const { x, y, width } = await page.locator('#stick').boundingBox();
  await touch('touchStart', { x: x + width / 2, y: y + 5 });
  while ((await cameraOf(page)).position[2] > 28);
  await touch('touchEnd');

  await page.getByRole('button', { name: 'Rules' }).tap();
  await page.getByRole('tab', { name: 'Text' }).tap();
  assert(await page.locator('#source').isVisible());
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await close(page);
});
