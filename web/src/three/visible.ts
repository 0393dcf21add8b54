// What three.js draws of an object from up close.

import { type InstancedMesh, type LOD, type Material, Matrix4, type Mesh, type Object3D, Vector3 } from 'three';

import { refusal } from '../errors.js';

/** Brings the matrices of an object up to date, and refuses anything else, such as a whole `gltf`. */
export function prepare(object: Object3D): void {
  if (!(object as Partial<Object3D> | undefined)?.isObject3D)
    throw refusal('it needs an Object3D, such as `gltf.scene`');
  object.updateWorldMatrix(true, true);
}

/** An `LOD` counts as its finest level, whichever one it shows now. */
export function childrenOf(object: Object3D): Object3D[] {
  const levels = 'isLOD' in object ? (object as LOD).levels.map((level) => level.object) : [];
  return object.children.filter((own) => (levels.includes(own) ? own === levels[0] : own.visible));
}

/** The matrix of each copy of an `InstancedMesh`. */
export function copiesOf(object: Object3D): Matrix4[] | undefined {
  if (!('isInstancedMesh' in object)) return undefined;
  const mesh = object as InstancedMesh;
  return Array.from({ length: mesh.count }, (_, index) => mesh.getMatrixAt(index, new Matrix4()));
}

/** The triangles that each of its own materials draws. */
export function groupsOf(object: Object3D): { material: Material; indices: Uint32Array }[] {
  if ('isBatchedMesh' in object)
    throw refusal(`"${object.name}" is a BatchedMesh; pass the meshes that it was made of`);
  const { geometry, material: materials } = object as Mesh;
  if (!('isMesh' in object) || !geometry.hasAttribute('position')) return [];
  const corners = Uint32Array.from(geometry.index?.array ?? Array(geometry.getAttribute('position').count).keys());
  const groups = Array.isArray(materials) ? geometry.groups : [{ start: 0, count: Infinity, materialIndex: 0 }];
  const range = geometry.drawRange;
  return groups.flatMap(({ start, count, materialIndex = 0 }) => {
    const material = [materials].flat()[materialIndex];
    const own = corners.slice(Math.max(start, range.start), Math.min(start + count, range.start + range.count));
    const indices = own.slice(0, own.length - (own.length % 3));
    return material?.visible && indices.length > 0 ? [{ material, indices }] : [];
  });
}

export interface Triangles {
  positions: number[];
  indices: number[];
  colors: number[];
}

/** All its triangles, after `place` has moved them from the scene's space. It has no `colors` if all are white. */
export function merge(top: Object3D, place = new Matrix4()): Triangles {
  const { positions, indices, colors }: Triangles = { positions: [], indices: [], colors: [] };
  const point = new Vector3();
  const add = ({ geometry }: Mesh, corners: Uint32Array, matrix: Matrix4) => {
    const vertices = geometry.getAttribute('position');
    const numbers = new Int32Array(vertices.count).fill(-1);
    const paint = geometry.hasAttribute('color') ? geometry.getAttribute('color') : undefined;
    for (const corner of matrix.determinant() < 0 ? corners.toReversed() : corners) {
      const known = numbers[corner] ?? -1;
      indices.push(known < 0 ? (numbers[corner] = positions.length / 3) : known);
      if (known >= 0) continue;
      point.fromBufferAttribute(vertices, corner).applyMatrix4(matrix).toArray(positions, positions.length);
      for (let part = 0; part < 4; part++)
        colors.push(paint && part < paint.itemSize ? paint.getComponent(corner, part) : 1);
    }
  };
  const visit = (object: Object3D) => {
    for (const group of groupsOf(object)) {
      for (const copy of copiesOf(object) ?? [new Matrix4()]) {
        add(object as Mesh, group.indices, place.clone().multiply(object.matrixWorld).multiply(copy));
      }
    }
    childrenOf(object).forEach(visit);
  };
  visit(top);
  if (indices.length === 0) throw refusal(`the object "${top.name}" has no visible mesh`);
  return { positions, indices, colors: colors.some((part) => part !== 1) ? colors : [] };
}
