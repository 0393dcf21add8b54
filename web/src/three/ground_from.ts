// Turns three.js meshes into ground, or into a surface.

import { Box3, Matrix4, type Mesh, type Object3D, Quaternion, Vector3 } from 'three';

import type { GroundRules } from '../generated/rules.js';
import type { SurfaceOptions } from '../surface.js';
import type { Heights } from '../types.js';
import { fileOf, prepare } from './mesh_from.js';

/** A mesh whose vertices are on no grid is sampled this finely, in meters, with up to this many samples along a side. */
const [FINEST, MOST_SAMPLES] = [0.25, 2048];

type Triangles = Pick<SurfaceOptions, 'positions' | 'indices' | 'colors'>;

/** The triangles of all visible meshes under an object, after `place` has moved them from the scene's space. */
function merge(object: Object3D, place = new Matrix4()): Triangles {
  const [positions, indices, colors] = [[] as number[], [] as number[], [] as number[]];
  const point = new Vector3();
  object.traverseVisible((own) => {
    if (!('isMesh' in own)) return;
    const [{ geometry, matrixWorld }, first] = [own as Mesh, positions.length / 3];
    const [vertices, matrix] = [geometry.getAttribute('position'), place.clone().multiply(matrixWorld)];
    const paint = geometry.hasAttribute('color') ? geometry.getAttribute('color') : undefined;
    for (let index = 0; index < vertices.count; index++) {
      point.fromBufferAttribute(vertices, index).applyMatrix4(matrix).toArray(positions, positions.length);
      for (let part = 0; part < 4; part++)
        colors.push(paint && part < paint.itemSize ? paint.getComponent(index, part) : 1);
    }
    const corners = Array.from(geometry.index?.array ?? Array(vertices.count).keys());
    for (const corner of matrix.determinant() < 0 ? corners.reverse() : corners) indices.push(first + corner);
  });
  return { positions, indices, colors: colors.some((part) => part !== 1) ? colors : [] };
}

/**
 * The triangles and the vertex colors of all visible meshes under an object, with that object's position and rotation
 * in the scene. Pass them to `addSurface`.
 */
export function trianglesOf(object: Object3D): Triangles & Required<Pick<SurfaceOptions, 'position' | 'rotation'>> {
  prepare(object);
  const [at, turn] = [object.getWorldPosition(new Vector3()), object.getWorldQuaternion(new Quaternion()).normalize()];
  const place = new Matrix4().compose(at, turn, new Vector3(1, 1, 1)).invert();
  return { ...merge(object, place), position: at.toArray(), rotation: [turn.x, turn.y, turn.z, turn.w] };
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
function gridOf({ positions, indices = [] }: Triangles): Heights | undefined {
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
  const grid = gridOf(merge(object));
  if (grid) return grid;
  const size = new Box3().setFromObject(object).getSize(new Vector3());
  const spacing = Math.max(FINEST, size.x / MOST_SAMPLES, size.z / MOST_SAMPLES);
  return { mesh: await fileOf(object, object.matrixWorld), spacing };
}
