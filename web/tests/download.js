// Grows the starter world with the package from its tarball. `cargo xtask dist` checks the digest.

import { readFileSync } from 'node:fs';

import { World } from 'sward';

const files = { 'heightmap.png': readFileSync('valley/heightmap.png') };
const world = await World.fromText(readFileSync('valley/world.toml', 'utf8'), { files });
console.log(world.digest([0, 0, 256, 256]));
