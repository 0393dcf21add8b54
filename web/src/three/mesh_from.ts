// Turns a three.js object into a mesh of the rules.

import {
  Box3,
  type BufferGeometry,
  type Color,
  FrontSide,
  type Material,
  type Matrix3,
  type Matrix4,
  type Mesh,
  type Object3D,
  type Texture,
  Vector2,
} from 'three';

import type { MeshRules } from '../generated/rules.js';
import type { FileData } from '../types.js';
import { floatsIn, Glb } from './glb.js';
import { BLEND_CUTOFF, isBlendedLeaf } from './swaying.js';
import { childrenOf, copiesOf, groupsOf, merge, prepare } from './visible.js';

/** The longest side of a texture from which leaves are told from bark, and impostors are drawn. */
const LARGEST_STAND_IN = 256;
/** Without `wind`, a mesh gets the profile that fits its height in meters. */
const PROFILES: [number, string][] = [
  [1.2, 'grass'],
  [3.5, 'bush'],
  [Infinity, 'broadleaf'],
];

/** One of the host's materials. The file has a plain stand-in for it. */
export interface HostLook {
  material: Material;
  /** What has been done to its UVs in the file. */
  uvMatrix: Matrix3 | undefined;
  /** Whether the stand-in has its colors and its gaps. */
  canBePictured: boolean;
}

export const hostLooks = new WeakMap<FileData, HostLook[]>();

type Painted = Material &
  Partial<Record<'map' | 'alphaMap', Texture | null>> & { color?: Color; normalScale?: Vector2 };

/** A small copy as a PNG, unless it is compressed or there is no canvas. */
async function pngOf(texture: Texture): Promise<Uint8Array | undefined> {
  if (typeof OffscreenCanvas === 'undefined' || 'isCompressedTexture' in texture) return undefined;
  const { data, width, height } = (texture.image ?? {}) as { data?: unknown; width?: number; height?: number };
  if (!width || !height) return undefined;
  const isPixels = data instanceof Uint8Array && data.length === 4 * width * height;
  if (data && !isPixels) return undefined;
  const image = isPixels ? new ImageData(new Uint8ClampedArray(data), width, height) : (texture.image as ImageBitmap);
  const factor = Math.min(LARGEST_STAND_IN / Math.max(width, height), 1);
  const [resizeWidth = 1, resizeHeight = 1] = [width, height].map((side) => Math.ceil(side * factor));
  const imageOrientation = texture.flipY && !(image instanceof ImageBitmap) ? 'flipY' : 'from-image';
  const small = await createImageBitmap(image, { resizeWidth, resizeHeight, resizeQuality: 'high', imageOrientation });
  const canvas = new OffscreenCanvas(resizeWidth, resizeHeight);
  canvas.getContext('2d')?.drawImage(small, 0, 0);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}

class Writer {
  readonly glb = new Glb();
  readonly looks: HostLook[] = [];
  readonly #numbers = new Map<Material, number>();

  async #texture(texture: Texture | null | undefined): Promise<{ index: number; texCoord: number } | undefined> {
    const png = texture && (await pngOf(texture));
    if (!png) return undefined;
    const source = this.glb.add('images', { bufferView: this.glb.view(png), mimeType: 'image/png' });
    return { index: this.glb.add('textures', { source }), texCoord: texture.channel };
  }

  async #material(own: Painted, hasTangents: boolean): Promise<number> {
    const known = this.#numbers.get(own);
    if (known !== undefined) return known;
    const baseColorTexture = await this.#texture(own.map);
    // The reader keeps a second set of UVs only if some texture reads it.
    const second = Object.values(own).find((value) => (value as Texture | null)?.channel === 1) as Texture | undefined;
    const alphaCutoff = own.alphaTest || (isBlendedLeaf(own) ? BLEND_CUTOFF : undefined);
    const number = this.glb.add('materials', {
      // The rest of the name still tells bark from leaves.
      name: `${String(this.looks.length)} ${own.name}`,
      pbrMetallicRoughness: {
        baseColorFactor: [...(own.color ?? [1, 1, 1]), 1].map((part) => Math.min(part, 1)),
        baseColorTexture,
        metallicFactor: 0,
      },
      occlusionTexture: await this.#texture(second),
      doubleSided: own.side !== FrontSide,
      ...(alphaCutoff && { alphaMode: 'MASK', alphaCutoff }),
    });
    let material = own;
    // The tangents are left out. Those that three.js then derives point the other way.
    if (hasTangents && own.normalScale) {
      material = own.clone();
      material.normalScale?.multiply(new Vector2(1, -1));
    }
    if (own.map?.matrixAutoUpdate) own.map.updateMatrix();
    const canBePictured = Boolean(own.color) && !own.alphaMap && Boolean(own.map) === Boolean(baseColorTexture);
    const uvMatrix = own.map?.channel === 0 && own.map.matrix.determinant() !== 0 ? own.map.matrix : undefined;
    this.looks.push({ material, uvMatrix, canBePictured });
    this.#numbers.set(own, number);
    return number;
  }

  #attributes(geometry: BufferGeometry, material: number): Record<string, number> {
    const all: Record<string, number> = {};
    const look = this.looks[material];
    const names = { POSITION: 'position', NORMAL: 'normal', TEXCOORD_0: 'uv', TEXCOORD_1: 'uv1', COLOR_0: 'color' };
    for (const [key, name] of Object.entries(names)) {
      if (!geometry.hasAttribute(name) || (name === 'color' && !look?.material.vertexColors)) continue;
      const size = name.startsWith('uv') ? 2 : 3;
      const [floats, uv] = [floatsIn(geometry.getAttribute(name), size), new Vector2()];
      for (let at = 0; name === 'uv' && look?.uvMatrix && at < floats.length; at += 2) {
        uv.fromArray(floats, at).applyMatrix3(look.uvMatrix).toArray(floats, at);
      }
      all[key] = this.glb.accessor(floats, size);
    }
    return all;
  }

  async #mesh(object: Object3D): Promise<number | undefined> {
    const [{ geometry }, primitives] = [object as Mesh, [] as object[]];
    for (const { material, indices } of groupsOf(object)) {
      const number = await this.#material(material, geometry.hasAttribute('tangent'));
      primitives.push({
        attributes: this.#attributes(geometry, number),
        indices: this.glb.accessor(indices, 1),
        material: number,
      });
    }
    return primitives.length > 0 ? this.glb.add('meshes', { primitives }) : undefined;
  }

  async node(object: Object3D, matrix: Matrix4): Promise<number> {
    const [mesh, copies] = [await this.#mesh(object), copiesOf(object)];
    const children = (copies ?? []).map((copy) => this.glb.node(object, copy, { mesh, children: [] }));
    for (const child of childrenOf(object)) {
      if (child.matrixAutoUpdate) child.updateMatrix();
      children.push(await this.node(child, child.matrix));
    }
    return this.glb.node(object, matrix, { mesh: copies ? undefined : mesh, children });
  }
}

/** Writes an object and all that is under it as a `.glb`, with a matrix in place of its own. */
export async function fileOf(object: Object3D, matrix: Matrix4): Promise<FileData> {
  const writer = new Writer();
  const root = await writer.node(object, matrix);
  const file = { name: 'object.glb', bytes: writer.glb.bytes(root) };
  hostLooks.set(file, writer.looks);
  return file;
}

export interface MeshOptions extends Omit<MeshRules, 'file' | 'plant' | 'size' | 'materials'> {
  /** Turn it off for a rock. */
  sways?: boolean;
}

/**
 * Makes an entry for the rules' `meshes` from an object, such as `gltf.scene` or one of its children. It keeps
 * its rotation, its scale and its materials. Sward finds its trunk, and makes its wind data, its levels of
 * detail and its impostor.
 */
export async function meshFrom(object: Object3D, { sways = true, ...keys }: MeshOptions = {}): Promise<MeshRules> {
  prepare(object);
  const { min, max } = new Box3().setFromArray(merge(object).positions);
  const file = await fileOf(object, object.matrixWorld.clone().setPosition(0, 0, 0));
  const height = keys.height ?? (max.y - min.y) * (keys.scale ?? 1);
  const wind = sways ? PROFILES.find(([most]) => height < most)?.[1] : undefined;
  // A quantizer moves the vertices, and keeps the way back in the mesh's position, which is left out here.
  const vertices = (object as Partial<Mesh>).geometry?.attributes.position?.array;
  const pivot = vertices && !(vertices instanceof Float32Array) ? 'bottom-center' : undefined;
  return { wind, pivot, ...keys, file };
}
