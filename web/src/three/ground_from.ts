// Turns three.js meshes into ground, or into a surface.

import { Box3, Matrix4, type Object3D, Quaternion, Vector3 } from 'three';

import type { GroundRules } from '../generated/rules.js';
import type { SurfaceOptions } from '../surface.js';
import type { Heights, Rotation, Vector } from '../types.js';
import { fileOf } from './mesh_from.js';
import { merge, prepare, type Triangles } from './visible.js';

/** A mesh whose vertices are on no grid is sampled this finely, in meters, with up to this many samples along a side. */
const [FINEST, MOST_SAMPLES] = [0.25, 2048];

/** An object's position and rotation in the scene. Pass them to a surface's `move`. */
export function poseOf(object: Object3D): [Vector, Rotation] {
  const { x, y, z, w } = object.getWorldQuaternion(new Quaternion()).normalize();
  return [object.getWorldPosition(new Vector3()).toArray(), [x, y, z, w]];
}

/** The triangles and the vertex colors of all visible meshes under an object, with its pose. Pass them to `addSurface`. */
export function trianglesOf(
  object: Object3D,
): Required<Pick<SurfaceOptions, 'positions' | 'indices' | 'colors' | 'position' | 'rotation'>> {
  prepare(object);
  const [position, rotation] = poseOf(object);
  const pose = new Matrix4().makeRotationFromQuaternion(new Quaternion(...rotation)).setPosition(...position);
  return { ...merge(object, pose.invert()), position, rotation };
}

/** The first and the last of some evenly spaced values, and how many there are. */
function evenSteps(values: Float64Array): { first: number; step: number; count: number } | undefined {
  const sorted = values.toSorted();
  const [first = 0, last = 0] = [sorted[0], sorted.at(-1)];
  const distinct = sorted.filter((value, at) => !(value - (sorted[at - 1] ?? -Infinity) < 2e-5 * (last - first)));
  const step = (last - first) / (distinct.length - 1);
  const isEven = step > 0 && distinct.every((value, at) => Math.abs(value - first - at * step) < 0.01 * step);
  return isEven ? { first, step, count: distinct.length } : undefined;
}

/** Its heights, if it has a vertex at each point of a grid and splits every quad in one of Sward's ways. */
function gridOf({ positions, indices }: Triangles): Heights | undefined {
  const along = (axis: number) => new Float64Array(positions.length / 3).map((_, at) => positions[3 * at + axis] ?? 0);
  const [xs, ys, zs] = [along(0), along(1), along(2)];
  const [x, z] = [evenSteps(xs), evenSteps(zs)];
  if (!x || !z || indices.length !== 6 * (x.count - 1) * (z.count - 1)) return undefined;
  const columns = xs.map((own) => Math.round((own - x.first) / x.step));
  const rows = zs.map((own) => Math.round((own - z.first) / z.step));
  const heights = new Float32Array(x.count * z.count).fill(NaN);
  ys.forEach((y, at) => (heights[(rows[at] ?? 0) * x.count + (columns[at] ?? 0)] = y));

  const fitting = new Set(['triangles', 'triangles-flipped', 'triangles-alternating'] as const);
  for (let at = 0; at < indices.length; at++) {
    const [from = 0, to = 0] = [indices[at], indices[at % 3 === 2 ? at - 2 : at + 1]];
    const [x0 = 0, x1 = 0, z0 = 0, z1 = 0] = [columns[from], columns[to], rows[from], rows[to]];
    if (x0 === x1 || z0 === z1) continue;
    const [isFlipped, isOdd] = [(x1 - x0) * (z1 - z0) < 0, (Math.min(x0, x1) + Math.min(z0, z1)) % 2 === 1];
    fitting.delete(isFlipped ? 'triangles' : 'triangles-flipped');
    if (isFlipped !== isOdd) fitting.delete('triangles-alternating');
  }
  const [surface] = fitting;
  return surface && { heights, columns: x.count, spacing: [x.step, z.step], origin: [x.first, z.first], surface };
}

/**
 * Makes the rules' `ground` from your terrain, as it is seen from above and where it is in the scene. Plants
 * stand exactly on a mesh whose vertices form a grid, such as a `PlaneGeometry`. Any other is sampled.
 */
export async function groundFrom(object: Object3D): Promise<Heights | GroundRules> {
  prepare(object);
  const triangles = merge(object);
  const grid = gridOf(triangles);
  if (grid) return grid;
  const size = new Box3().setFromArray(triangles.positions).getSize(new Vector3());
  const spacing = Math.max(FINEST, size.x / MOST_SAMPLES, size.z / MOST_SAMPLES);
  return { mesh: await fileOf(object, object.matrixWorld), spacing };
}
