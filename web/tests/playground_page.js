// Drives the playground, built from the installed package.

import assert from 'node:assert/strict';

import { build } from 'vite';

import { host, visit } from './harness.js';

await build({ root: 'playground' });
export const ADDRESS = `${(await host()).url}/playground/dist/`;

/** Waits until a world is open, and all of it has grown. */
export async function grown(page) {
  await page.waitForFunction(() => document.querySelector('#loading').hidden);
  await page.evaluate(() => (document.querySelector('#counts').textContent = ''));
  await page.waitForFunction(() => /\d plants ·/.test(document.querySelector('#counts').textContent));
  return Number((await page.textContent('#counts')).split(' ')[0].replaceAll(',', ''));
}

export async function open(rest, options) {
  const page = await visit(ADDRESS + rest, { viewport: { width: 900, height: 420 }, ...options });
  await grown(page);
  return page;
}

/** The point at some shares of the picture's width and height. */
export async function pointAt(page, across, down) {
  const { x, y, width, height } = await page.locator('#view').boundingBox();
  return { x: x + across * width, y: y + down * height };
}

export async function use(page, tool, across = 0.5, down = 0.5) {
  await page.getByRole('radio', { name: tool, exact: true }).check();
  const { x, y } = await pointAt(page, across, down);
  await page.mouse.click(x, y);
}

/** Drops files, each given as its name and its bytes. */
export async function drop(page, files) {
  const all = Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString('base64')]);
  await page.evaluate((all) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of all) dataTransfer.items.add(new File([Uint8Array.fromBase64(text)], name));
    document
      .querySelector('#view')
      .dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  }, all);
  await page.waitForTimeout(10);
  return grown(page);
}

export async function download(page, name) {
  await page.getByRole('tab', { name: 'Files' }).click();
  const [file] = await Promise.all([page.waitForEvent('download'), page.getByRole('button', { name }).click()]);
  return file.path();
}

export async function close(page) {
  assert.deepEqual(page.faults, []);
  await page.context().close();
}

export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };
