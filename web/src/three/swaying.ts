// What the two renderers' ways to give a material wind have in common.

import type { Material, Texture } from 'three';

/** One material of one layer's mesh. */
export interface Request {
  base: Material;
  ownRows: Uint32Array;
  hasBentNormals: boolean;
  /** If it is an impostor: its normals, and whether their alpha darkens the inside of a crown. */
  impostor?: { normals: Texture; isShaded: boolean };
}

/** A copy of a material that sways, with those that draw its shadows if the renderer needs any. */
export interface Swaying {
  material: Material;
  depth?: Material;
  distance?: Material;
}

export type MakeSwaying = (request: Request) => Swaying;

/** Blended leaves would need sorting, so they are cut out at this alpha. */
export const BLEND_CUTOFF = 0.4;

/** Whether a material has gaps that are blended. One that is merely faint stays transparent. */
export function isBlendedLeaf(material: Material): boolean {
  const { map, alphaMap } = material as { map?: Texture | null; alphaMap?: Texture | null };
  return material.transparent && material.opacity === 1 && Boolean(map ?? alphaMap);
}

/** Clones a material with what `clone` leaves out. */
export function copyOf(base: Material): Material {
  const copy = base.clone();
  for (const [key, value] of Object.entries(base)) {
    // Its hooks, its nodes, and the uniforms of a shader, which its owner may go on changing.
    const isShared = typeof value === 'function' || key.endsWith('Node') || key === 'uniforms';
    if (isShared) Object.assign(copy, { [key]: key === 'uniforms' ? { ...(value as object) } : (value as unknown) });
  }
  if (isBlendedLeaf(base)) {
    copy.setValues({ transparent: false, depthWrite: true, alphaTest: base.alphaTest || BLEND_CUTOFF });
  }
  return copy;
}
