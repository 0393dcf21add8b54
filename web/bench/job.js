// The job that Sward and its peers all do. It is the test scene of the native benchmarks: a hex grid with
// jitter, a biome of two octaves, slope and altitude filters, three meshes, yaw, scale and alignment.

export const SIDE = 1480;
export const LAYER = {
  name: 'plants',
  meshes: [
    { mesh: 'a', weight: 5 },
    { mesh: 'b', weight: 3 },
    { mesh: 'c', weight: 2 },
  ],
  spacing: 1.5,
  jitter: [0, 0.4],
  scale: [0.5, 2],
  slope: [0, 35],
  altitude: [45, 160],
  biome: [0.05, 1],
  align: true,
  max_tilt: 25,
};
export const RULES = {
  seed: 7,
  biome: { size: 120, octaves: 2 },
  meshes: { a: { size: [1, 2, 1] }, b: { size: [1.5, 1, 0.8] }, c: { size: [0.6, 0.5, 0.6] } },
};

/** Square ground with samples a meter apart. */
export function hills(side = SIDE + 1) {
  return Float32Array.from({ length: side * side }, (_, at) => {
    const [x, z] = [at % side, Math.floor(at / side)];
    return (
      Math.round(256 * (100 + 32 * Math.sin(x / 90) + 26 * Math.cos(z / 70) + 1.5 * Math.sin(x / 9 + z / 13))) / 256
    );
  });
}

const toml = (value) => JSON.stringify(value).replaceAll('":', '"=');
export const NATIVE_TEXT = Object.entries({
  format: 1,
  ...RULES,
  ground: { heightmap: 'hills.r32', spacing: 1 },
  layers: [LAYER],
})
  .map(([key, value]) => `${key} = ${toml(value)}`)
  .join('\n');
