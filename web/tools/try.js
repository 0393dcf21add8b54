// @ts-check
// Installs the tarball into a fresh project, as a user would, and runs the tests, the benchmarks or the
// screenshots there. Further arguments go to `node`.

import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

import { at, run } from './run.js';

const [job = 'test', ...rest] = process.argv.slice(2);
const fresh = at('target/web/fresh');
/** @type {{ version: string, devDependencies: Record<string, string> }} */
const own = JSON.parse(readFileSync(at('web/package.json'), 'utf8'));
const names = ['three', '@types/three', 'typescript', 'vite', 'fflate', 'playwright-core'];
const dependencies = Object.fromEntries(names.map((name) => [name, own.devDependencies[name]]));

rmSync(fresh, { recursive: true, force: true });
mkdirSync(fresh, { recursive: true });
writeFileSync(`${fresh}/package.json`, JSON.stringify({ private: true, type: 'module', dependencies }));
const tarball = `../../dist/sward-${own.version}.tgz`;
run(
  fresh,
  'npm',
  'install',
  '--prefer-offline',
  '--no-audit',
  '--no-fund',
  '--ignore-scripts',
  '--loglevel=error',
  tarball,
);
for (const name of ['bench', 'examples', 'playground', 'tests', 'tsconfig.json']) {
  cpSync(at(`web/${name}`), `${fresh}/${name}`, { recursive: true });
}
process.env.SWARD_CHECKOUT = at('');
const tests = readdirSync(`${fresh}/tests`).filter((name) => name.endsWith('.test.js'));
if (job === 'test') for (const name of tests) run(fresh, 'node', '--test-reporter=spec', ...rest, `tests/${name}`);
else if (job !== 'install') run(fresh, 'node', job === 'bench' ? 'bench/main.js' : 'tests/pictures.js');
