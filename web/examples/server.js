// A server and a client in one Node program. `node server.js` runs it.

import { World } from 'sward';

const text = `
format = 1
seed = 7
ground.flat = 0
wind.strength = 0.3
meshes.pine.plant = "pine"
layers = [{ name = "pines", meshes = [{ mesh = "pine" }], spacing = 6, collision = true }]
`;
const server = await World.fromText(text, { makesDeltas: true });
const player = server.addViewer([0, 0, 0], { layers: 'colliding', colliderRange: 20 });

const bodies = new Map(); // Stands in for your physics.
server.on('colliderEntered', ({ key, solid }) => bodies.set(key, solid));
server.on('colliderMoved', ({ key, solid }) => bodies.set(key, solid));
server.on('colliderLeft', ({ key }) => bodies.delete(key));
server.settle();

// A player who joins gets a save.
const client = await World.fromText(text);
client.load(server.save());

player.move(4, 0, 2);
const tree = server.nearest([4, 1, 2], 10);
if (tree) server.fell(tree);
server.dig([20, 5], 4, 1.5); // A radius of 4 m, and 1.5 m deep.
server.plant('pine', [-3, 8], { scale: 0.5 });
server.wind.setStrength(0.8);

// In each frame:
server.tick(server.seconds + 1 / 60);
const delta = server.takeDelta();
if (delta) client.applyDelta(delta);

console.log(server.digest([-50, -50, 50, 50]) === client.digest([-50, -50, 50, 50]));
console.log(`${bodies.size} trunks are solid.`);
