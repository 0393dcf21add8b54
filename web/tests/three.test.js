// `sward/three` in Chromium, with each renderer. It leaves its pictures in the project's `out` folder.

import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { build, createServer } from 'vite';

import { CHECKOUT, closeBrowser, host, IN_BROWSER, near, sward, visit } from './harness.js';

const { url, served } = await host();
mkdirSync('out', { recursive: true });
sward(['plant', 'oak', '--level', '0', '-o', 'tests/tree.glb']);
copyFileSync(join(CHECKOUT, 'crates/bevy_sward/assets/hills.png'), 'tests/hills.png');
after(closeBrowser);

function nearColors(found, expected, slack) {
  found.forEach((part, index) => near(part, expected[index], slack, `of the color ${found}, a part`));
}

for (const [backend, address] of Object.entries({
  webgl: 'webgl.html',
  webgpu: 'webgpu.html',
  fallback: 'webgpu.html?fallback',
})) {
  describe(backend, IN_BROWSER, () => {
    let page;
    async function play(scene) {
      page ??= await visit(`${url}/tests/${address}`);
      const [result, pictures] = await page.evaluate(async (name) => {
        const scenes = await import('./scenes.js');
        return [await scenes[name](), scenes.pictures];
      }, scene);
      for (const [name, data] of Object.entries(pictures)) {
        writeFileSync(`out/${backend} ${name}.png`, Buffer.from(data.split(',')[1], 'base64'));
      }
      assert.deepEqual(page.faults.splice(0), []);
      return result;
    }
    after(() => page?.context().close());

    test('it is the renderer that was asked for', async () => assert.equal(await play('backend'), backend));

    test('a plant sways as the CPU says, and its shadow with it', async () => {
      const { still, blown, shadowless } = await play('sway');
      for (const { drawn, expected } of [still, blown]) near(drawn, expected, 1.5, "the tip's column");
      assert(blown.drawn > still.drawn + 10, 'it leans');
      assert(still.shadowPixels > 40 && blown.shadow > still.shadow + 3, JSON.stringify([still, blown]));
      assert.equal(shadowless.shadowPixels, 0);
    });

    test('each level and the impostor cover and look about the same, with ever fewer triangles', async () => {
      const all = await play('levels');
      assert(all[0].pixels > 2000 && all[0].color[1] > 1.1 * all[0].color[2], 'it is a green tree');
      for (const [index, { pixels, color, triangles }] of all.entries()) {
        near(pixels / all[0].pixels, 1, 0.25, `the cover of level ${index}`);
        nearColors(color, all[0].color, 16);
        assert(index === 0 || triangles < all[index - 1].triangles, JSON.stringify(all));
      }
    });
    // The fallback runs the same nodes, so the two tests above are enough for its GLSL.
    if (backend === 'fallback') return;

    test('what `GLTFLoader` gave keeps its look, and gets an impostor', async () => {
      const { pixels, difference, fine, coarse, farShare, colors } = await play('keptLook');
      assert(pixels > 2000 && difference < 0.02, `${difference} of ${pixels} pixels differ`);
      assert(coarse < 10 && fine > 1000, `${coarse} and ${fine} triangles`);
      near(farShare, 1, 0.25, "the impostor's cover");
      nearColors(colors[1], colors[0], 20);
    });

    test("a plant has its layer's tint, and shrinks over its fade", async () => {
      const { color, share, gone } = await play('fadeAndTint');
      nearColors(color, [255, 128, 0], 2);
      near(share, 0.5, 0.03, 'its height');
      assert.equal(gone, 0);
    });

    test('leaves keep their shade on a surface that turns', async () => {
      const colors = await play('turningSurface');
      assert(colors[0][1] > 1.1 * colors[0][2], 'it is a green tree');
      for (const color of colors) nearColors(color, colors[0], 0.5);
    });

    test('a ray finds its plant, a shift of the origin changes nothing, and felling and digging show', async () => {
      const { isHit, shifted, felled, hitsAfterFelling, dug } = await play('picking');
      assert(isHit && hitsAfterFelling === 0);
      assert(shifted < 0.01 && felled > 0.02 && dug > 0.2, String([shifted, felled, dug]));
    });

    test('a walk ends in the picture that a fresh start has, and `dispose` frees every buffer', async () => {
      const { before, after, difference } = await play('walkAndDispose');
      assert.deepEqual(after, before);
      assert(difference < 0.05, `${difference} of the pixels differ`);
    });
    if (backend === 'webgpu') return;

    test("the guide's world with a model, a heightmap and a surface is drawn", async () => {
      assert.deepEqual(await play('ownAssets'), ['ground', 'moss', 'trees']);
    });

    test('a lost context recovers', async () => {
      assert.deepEqual(Object.values(await play('lostContext')).map(Boolean), [true, false]);
    });
  });
}

describe("the README's forest", IN_BROWSER, () => {
  /** Returns the share of the picture's top third that is no sky. */
  async function look(address, name) {
    const page = await visit(address, { viewport: { width: 320, height: 180 } });
    const covered = () =>
      new Promise((done) =>
        requestAnimationFrame(() => {
          const context = new OffscreenCanvas(320, 180).getContext('2d');
          const canvas = document.querySelector('canvas');
          if (canvas) context.drawImage(canvas, 0, 0);
          const { data } = context.getImageData(0, 0, 320, 60);
          done(data.filter((_, at) => at % 4 === 3 && data[at] > 0 && data[at - 2] > data[at - 1]).length / (320 * 60));
        }),
      );
    for (let frames = 0; (await page.evaluate(covered)) < 0.1; frames++) assert(frames < 5000, 'no trees show');
    // The screenshot would wait behind the next frames.
    await page.evaluate(() => (window.requestAnimationFrame = () => 0));
    await page.screenshot({ path: `out/${name}.png` });
    assert.deepEqual(page.faults, []);
    await page.context().close();
  }

  test('grows from a plain script on a static host', () => look(`${url}/examples/plain.html`, 'plain script'));

  test("grows from Vite's server", async () => {
    const server = await (
      await createServer({ root: 'examples', logLevel: 'error', server: { host: '127.0.0.1', port: 0 } })
    ).listen();
    await look(server.resolvedUrls.local[0], 'vite').finally(() => server.close());
  });

  test("grows from Vite's build, which downloads only the small build", async () => {
    const output = {
      codeSplitting: { groups: [{ name: 'three', test: /node_modules.three.build.three\.(core|module)/ }] },
    };
    await build({ root: 'examples', base: './', logLevel: 'error', build: { rolldownOptions: { output } } });
    served.length = 0;
    await look(`${url}/examples/dist/`, 'vite build');
    const ours = served.filter((path) => !/\/three-[^/]*\.js$/.test(path));
    const bytes = ours.reduce((sum, path) => sum + gzipSync(readFileSync(path), { level: 9 }).length, 0);
    console.log(`The download is ${Math.round(bytes / 1000)} KB, gzipped: ${ours.join(', ')}`);
    assert(ours.some((path) => path.includes('small_bg')) && !ours.some((path) => /full|nodes/.test(path)));
    assert(bytes < 1_600_000, 'it has grown since the manual gave its size');
  });
});
