// Takes the manual's screenshots of the playground. `cargo xtask web --pictures` runs it.

import { join } from 'node:path';

import { CHECKOUT, closeBrowser } from './harness.js';
import { close, open, PHONE } from './playground_page.js';

for (const [name, rest, options] of [
  ['playground', '?quality=high', { viewport: { width: 1360, height: 760 } }],
  ['phone', '?quality=medium&world=lake', PHONE],
]) {
  const page = await open(rest, options);
  // A software renderer takes seconds for each frame, and the screenshot would wait behind the next ones.
  await page.evaluate(() => (window.requestAnimationFrame = () => 0));
  // Its frame rate says nothing about a GPU's.
  await page.evaluate(() => (document.getElementById('counts').hidden = true));
  await page.screenshot({ path: join(CHECKOUT, `docs/pictures/web/${name}.jpg`), quality: 85, timeout: 0 });
  await close(page);
}
await closeBrowser();
