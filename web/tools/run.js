// @ts-check

import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** @type {(path: string) => string} A path in the checkout. */
export const at = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** @type {(folder: string, program: 'node' | 'npm', ...args: string[]) => void} */
export function run(folder, program, ...args) {
  // On Windows, npm is a script.
  const shell = program === 'npm' && process.platform === 'win32';
  execFileSync(program, args, { cwd: folder, stdio: 'inherit', shell });
}
