// Loads the WebAssembly. There are two builds of it: a small one, and one that also reads files.

import type * as Full from './generated/full.js';

/** A loaded build. The small one lacks what reads files or edits a level. */
export interface Engine {
  readonly calls: typeof Full;
  readonly memory: WebAssembly.Memory;
  readonly readsFiles: boolean;
}

/** What Node has in place of `fetch` for a file. A bundler would trip over an import of it. */
interface NodeGlobals {
  process: { getBuiltinModule(name: 'fs/promises'): { readFile(url: URL): Promise<BufferSource> } };
}

async function download(url: URL): Promise<Response | BufferSource> {
  if (url.protocol === 'file:' && 'process' in globalThis) {
    return (globalThis as unknown as NodeGlobals).process.getBuiltinModule('fs/promises').readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) {
    throw new Error(`Sward cannot load ${url.href}: the server answered ${String(response.status)}`);
  }
  return response;
}

async function start(readsFiles: boolean): Promise<Engine> {
  const [calls, bytes] = await Promise.all(
    readsFiles
      ? [import('./generated/full.js'), download(new URL('./generated/full_bg.wasm', import.meta.url))]
      : [
          import('./generated/small.js') as Promise<unknown> as Promise<typeof Full>,
          download(new URL('./generated/small_bg.wasm', import.meta.url)),
        ],
  );
  const { memory } = await calls.default({ module_or_path: bytes });
  return { calls, memory, readsFiles };
}

const started = new Map<boolean, Promise<Engine>>();

/** Returns a build that is loaded already if that will do. One that has failed to load is tried again. */
export function loadEngine(readsFiles: boolean): Promise<Engine> {
  let engine = started.get(true) ?? started.get(readsFiles);
  if (!engine) {
    engine = start(readsFiles);
    started.set(readsFiles, engine);
    engine.catch(() => started.delete(readsFiles));
  }
  return engine;
}
