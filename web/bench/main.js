// The benchmarks of the manual's performance page. `cargo xtask web --bench` runs them.

import { closeBrowser, folderOf, host, sward, visit } from '../tests/harness.js';
import { hills, NATIVE_TEXT, SIDE } from './job.js';

const page = await visit(`${(await host()).url}/tests/webgl.html`);
page.on('console', (message) => console.log(message.text()));
const run = (name) => page.evaluate(async (name) => (await import('/bench/jobs.js'))[name](), name);

await run('filling');
await run('onAMesh');

const folder = folderOf({ 'world.toml': NATIVE_TEXT, 'hills.r32': hills() });
const bake = (...more) =>
  sward(['bake', `${folder}/world.toml`, `--region=0,0,${SIDE},${SIDE}`, '--threads=1', ...more], 'release');
const native = Array.from({ length: 5 }, () => bake()).sort((a, b) => a.scatter_seconds - b.scatter_seconds)[0];
const wasm = await run('scatter');
if (wasm.digest !== native.digest) throw new Error('they grow different plants');
const [own, peer] = [wasm.milliseconds, 1000 * native.scatter_seconds];
console.log(
  `Scatter: wasm ${own.toFixed(1)} ms, native with ${native.simd} ${peer.toFixed(1)} ms: ${(own / peer).toFixed(1)} times as long`,
);

await run('frames');
const tools = await page.context().newCDPSession(page);
const everything = {
  samplingInterval: 1,
  includeObjectsCollectedByMajorGC: true,
  includeObjectsCollectedByMinorGC: true,
};
await tools.send('HeapProfiler.startSampling', everything);
const frames = await run('stillFrames');
const { head } = (await tools.send('HeapProfiler.stopSampling')).profile;
const bytesIn = ({ selfSize, callFrame, children }, isOurs) => {
  isOurs ||= callFrame.url.includes('/sward/');
  if (isOurs && selfSize > frames) console.log(`  ${callFrame.functionName}: ${(selfSize / frames).toFixed(1)} bytes`);
  return children.reduce((sum, child) => sum + bytesIn(child, isOurs), isOurs ? selfSize : 0);
};
console.log(`Garbage when still: ${(bytesIn(head, false) / frames).toFixed(1)} bytes a frame`);
await closeBrowser();
