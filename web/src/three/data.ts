// What the WebAssembly gives for drawing. `crates/sward-web/src/drawing` makes it.

import type { RawLods } from '../generated/full.js';
import type { Point, Rotation, Vector } from '../types.js';

export interface TextureData {
  mips: { data: Uint8Array; width: number; height: number }[];
  wrap: ['clamp' | 'mirror' | 'repeat', 'clamp' | 'mirror' | 'repeat'];
  isSharp: boolean;
}

export interface MapData {
  texture: TextureData;
  strength: number;
  usesSecondUv: boolean;
}

export interface MaterialData {
  name: string;
  color: Vector;
  roughness: number;
  metallic: number;
  cutoff: number;
  translucency: number;
  isDoubleSided: boolean;
  /** Whether its normals are those of the crown, and so the same on both sides of a leaf. */
  hasBentNormals: boolean;
  texture?: TextureData;
  normalMap?: MapData;
  roughnessMap?: MapData;
  occlusionMap?: MapData;
}

export interface LevelData {
  vertices: Float32Array;
  parts: { material: number; indices: Uint32Array }[];
}

export interface ImpostorData {
  color: TextureData;
  normal: TextureData;
  center: Vector;
  halfSize: Point;
  translucency: number;
  roughness: number;
  metallic: number;
}

export interface ModelData {
  isBuiltIn: boolean;
  materials: MaterialData[];
  variants: LevelData[][];
  impostors?: ImpostorData;
  lods: RawLods;
  leastPixels: number[];
  /** Of the sphere around it. */
  center: Vector;
  radius: number;
}

export interface SurfaceData {
  materials: MaterialData[];
  level: LevelData;
  poses: { position: Vector; rotation: Rotation; scale: Vector }[];
}

export interface TileData {
  corner: Vector;
  vertices: Float32Array;
  indices: Uint16Array;
  water?: { vertices: Float32Array; indices: Uint32Array };
}
