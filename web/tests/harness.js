// What the tests share: the `sward` command, a static host and a browser.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, dirname, extname, join, resolve } from 'node:path';

import { chromium } from 'playwright-core';

export const CHECKOUT = process.env.SWARD_CHECKOUT;
const TYPES = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};
const BROWSER =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);
/** It draws in software, and asks nothing of the network. */
const FLAGS = [
  ...[
    '--use-angle=swiftshader',
    '--enable-unsafe-swiftshader',
    '--enable-unsafe-webgpu',
    '--use-webgpu-adapter=swiftshader',
    '--use-vulkan=swiftshader',
    '--enable-features=Vulkan',
  ],
  ...['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
  '--js-flags=--expose-gc',
];

/** The options of a test that needs the browser. */
export const IN_BROWSER = {
  skip: !BROWSER && 'SKIPPED: it needs Chromium, on the path or in CHROMIUM',
  timeout: 400_000,
};
assert(BROWSER || !process.env.CI, 'CI needs Chromium');

export function sward(args, profile = 'debug') {
  const printed = execFileSync(join(CHECKOUT, `target/${profile}/sward`), [...args, '--json'], { stdio: 'pipe' });
  return JSON.parse(printed);
}

/** What `sward bake` says of a world in a folder. */
export function bake(folder, rect, ...more) {
  return sward(['bake', join(folder, 'world.toml'), `--region=${rect}`, ...more]);
}

/** Writes files into a new folder. */
export function folderOf(files = []) {
  mkdirSync('out', { recursive: true });
  const folder = resolve(mkdtempSync('out/world-'));
  for (const [name, contents] of files[Symbol.iterator] ? files : Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

export function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return new Map(names.map((name) => [name, readFileSync(join(folder, name))]));
}

/** Serves the project's files with no header but their type. */
export async function host() {
  const served = [];
  const server = createServer((request, response) => {
    const path = join('.', new URL(request.url, 'http://localhost').pathname.replace(/\/$/, '/index.html'));
    if (!existsSync(path)) return response.writeHead(404).end();
    served.push(path);
    response
      .writeHead(200, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' })
      .end(readFileSync(path));
  });
  await new Promise((done) => server.listen(0, '127.0.0.1', done).unref());
  return { url: `http://127.0.0.1:${server.address().port}`, served };
}

let browser;

/** Opens a page. Its `faults` are its errors, its warnings, and all that it has asked of another host. */
export async function visit(url, options = {}) {
  browser ??= await chromium.launch({ executablePath: BROWSER, args: FLAGS });
  const context = await browser.newContext({ viewport: { width: 480, height: 270 }, ...options });
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(120_000);
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (message) => {
    const isTheDrivers =
      /GL Driver Message|WebGPU is experimental|Context (Lost|Restored)|CONTEXT_LOST|belong to this context/.test(
        message.text(),
      );
    if (['error', 'warning'].includes(message.type()) && !isTheDrivers) faults.push(message.text());
  });
  await context.route(
    (asked) => asked.origin !== new URL(url).origin,
    (route) => (faults.push(`it has asked for ${route.request().url()}`), route.abort()),
  );
  await page.goto(url);
  return Object.assign(page, { faults });
}

/** A page that a failed test has left open would go on drawing. */
export async function closePages() {
  await Promise.all(browser?.contexts().map((context) => context.close()) ?? []);
}

export async function closeBrowser() {
  await browser?.close();
}

export function near(found, expected, slack, what = 'the value') {
  assert(Math.abs(found - expected) <= slack, `${what} is ${found}, and not within ${slack} of ${expected}`);
}
