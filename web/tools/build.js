// @ts-check
// Makes the package's tarball and the playground's site, once `cargo xtask web` has built the WebAssembly.

import { cpSync, mkdirSync, rmSync } from 'node:fs';

import { build } from 'vite';

import { at, run } from './run.js';

await import('./types.js');
rmSync(at('web/dist'), { recursive: true, force: true });
run(at('web'), 'node', 'node_modules/typescript/bin/tsc');
cpSync(at('web/src/generated'), at('web/dist/generated'), {
  recursive: true,
  filter: (path) => !/(rules|wasm\.d)\.ts$/.test(path),
});
mkdirSync(at('target/dist'), { recursive: true });
run(at('web'), 'npm', 'pack', '--loglevel=error', '--pack-destination', '../target/dist');
await build({ root: at('web/playground'), build: { outDir: at('target/dist/playground'), emptyOutDir: true } });
