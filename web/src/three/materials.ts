// three.js's materials for Sward's own: those of built-in plants, and of files that Sward has read.

import {
  ClampToEdgeWrapping,
  DataTexture,
  DoubleSide,
  FrontSide,
  LinearFilter,
  LinearMipmapLinearFilter,
  type Material,
  MeshLambertMaterial,
  MeshStandardMaterial,
  MirroredRepeatWrapping,
  NearestFilter,
  RepeatWrapping,
  SRGBColorSpace,
  type Texture,
} from 'three';

import type { ImpostorData, MapData, MaterialData, TextureData } from './data.js';

const WRAPS = { clamp: ClampToEdgeWrapping, mirror: MirroredRepeatWrapping, repeat: RepeatWrapping };

/** Makes materials and textures, and frees them all together. */
export class Paints {
  readonly #made: { dispose(): void }[] = [];

  texture({ mips, wrap, isSharp }: TextureData, isColor: boolean): Texture {
    const texture = new DataTexture(mips[0]?.data, mips[0]?.width, mips[0]?.height);
    texture.mipmaps = mips;
    [texture.wrapS, texture.wrapT] = [WRAPS[wrap[0]], WRAPS[wrap[1]]];
    texture.magFilter = isSharp ? NearestFilter : LinearFilter;
    texture.minFilter = LinearMipmapLinearFilter;
    if (isColor) texture.colorSpace = SRGBColorSpace;
    texture.needsUpdate = true;
    this.#made.push(texture);
    return texture;
  }

  #map(data: MapData | undefined): Texture | null {
    return data ? Object.assign(this.texture(data.texture, false), { channel: Number(data.usesSecondUv) }) : null;
  }

  /** A matte material is cheaper, and no built-in plant shines. */
  material(data: MaterialData, isMatte: boolean): Material {
    const material = isMatte ? new MeshLambertMaterial() : new MeshStandardMaterial();
    material.name = data.name;
    material.color.fromArray(data.color);
    material.map = data.texture ? this.texture(data.texture, true) : null;
    material.alphaTest = data.cutoff;
    material.vertexColors = true;
    material.side = data.isDoubleSided ? DoubleSide : FrontSide;
    material.normalMap = this.#map(data.normalMap);
    // A glTF's normal map has its green upward, and its V downward.
    material.normalScale.set(1, -1).multiplyScalar(data.normalMap?.strength ?? 1);
    material.aoMap = this.#map(data.occlusionMap);
    material.aoMapIntensity = data.occlusionMap?.strength ?? 1;
    if (material instanceof MeshStandardMaterial) {
      [material.roughness, material.metalness] = [data.roughness, data.metallic];
      material.roughnessMap = material.metalnessMap = this.#map(data.roughnessMap);
    }
    this.#made.push(material);
    return material;
  }

  impostor({ color, roughness, metallic }: ImpostorData, isMatte: boolean): Material {
    const material = isMatte ? new MeshLambertMaterial() : new MeshStandardMaterial({ roughness, metalness: metallic });
    material.setValues({ name: 'impostor', map: this.texture(color, true), alphaTest: 0.5, side: DoubleSide });
    this.#made.push(material);
    return material;
  }

  dispose(): void {
    for (const one of this.#made.splice(0)) one.dispose();
  }
}
