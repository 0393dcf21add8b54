// Gives materials wind in `WebGPURenderer`, by adding nodes. It is loaded only for that renderer.

import type { Texture } from 'three';
import { CodeNode, Node, type NodeBuilder, type NodeMaterial, TSL } from 'three/webgpu';

import { OWN_ROWS, SHARED_ROWS } from './constants.js';
import { copyOf, type MakeSwaying } from './swaying.js';

const { attribute, buffer, Fn, texture, vec3, vec4 } = TSL;

/** Calls the shader library. The columns of its result have the position, the normal, `across` and the color. */
class Call extends Node {
  constructor(
    readonly library: (isWgsl: boolean) => string,
    readonly spell: (inputs: string[]) => string,
    /** The first two are the buffers of rows. */
    readonly inputs: Node[],
  ) {
    super('mat4');
  }

  override generate(builder: NodeBuilder): string {
    const [own = '', shared = '', ...rest] = this.inputs.map((input) => input.build(builder) as string);
    const isWgsl = 'isWebGPUBackend' in builder.renderer.backend;
    const columns = (vec4: string) =>
      ['position, a.uv.x', 'normal, a.uv.y', 'across, 0.0', 'color, 1.0'].map((own) => `${vec4}(a.${own})`).join();
    const source = isWgsl
      ? `fn sward_own_row(row: u32) -> vec4u { return ${own}[row]; }
         fn sward_shared_row(row: u32) -> vec4u { return ${shared}[row]; }
         ${this.library(true)}
         fn sward_columns(a: SwardVertex) -> mat4x4f { return mat4x4f(${columns('vec4f')}); }`
      : `uvec4 sward_own_row(uint row) { return ${own}[row]; }
         uvec4 sward_shared_row(uint row) { return ${shared}[row]; }
         #define atan2 atan
         ${this.library(false)}
         mat4 sward_columns(SwardVertex a) { return mat4(${columns('vec4')}); }`;
    new CodeNode(source).build(builder, 'void');
    return `sward_columns(${this.spell(rest)})`;
  }
}

/** The camera that draws, as `sward_impostor` takes it. */
function viewer(): Node {
  const isFlat = TSL.cameraProjectionMatrix.mul(vec4(0, 0, 0, 1)).w;
  const back = TSL.cameraViewMatrix.transpose().mul(vec4(0, 0, 1, 0)).xyz;
  return TSL.mix(vec4(TSL.cameraPosition, 1), vec4(back, 0), isFlat);
}

export function forNodes(library: (isWgsl: boolean) => string, sharedRows: Uint32Array): MakeSwaying {
  const shared = buffer(sharedRows, 'uvec4', SHARED_ROWS);
  const color = TSL.varyingProperty('vec3', 'vSwardColor');
  const across = TSL.varyingProperty('vec3', 'vSwardAcross');
  const uv = TSL.varyingProperty('vec2', 'vSwardUv');

  function moved(own: Node, isImpostor: boolean, inShadow: boolean): Node {
    const four = (name: string) => attribute<'vec4'>(name, 'vec4');
    const [a, b, c] = [four('swardRowA'), four('swardRowB'), four('swardRowC')];
    const start = [a, b, c, TSL.modelPosition, vec3(a.w, b.w, c.w), four('swardTint'), TSL.positionGeometry];
    const weights = () => [four('swardBranch1'), four('swardBranch2'), attribute('swardRest', 'vec3')];
    const spell = (all: string[]) => {
      const first = `sward_standing(${all.slice(0, 4).join()}), ${all.slice(4, 8).join()}`;
      const last = inShadow ? '1.0' : '0.0';
      return isImpostor
        ? `sward_impostor(${first}, ${last})`
        : `sward_vertex(${first}, sward_weights(${all.slice(8).join()}), ${last})`;
    };
    return Fn(() => {
      const inputs = [own, shared, ...start, ...(isImpostor ? [viewer()] : [TSL.normalGeometry, ...weights()])];
      const columns = (new Call(library, spell, inputs) as Node as Node<'mat4'>).toVar();
      const column = (index: number) => columns.mul(vec4(...([0, 1, 2, 3].map((at) => Number(at === index)) as [])));
      TSL.normalLocal.assign(column(1).xyz);
      color.assign(column(3).xyz);
      if (isImpostor) {
        across.assign(TSL.modelViewMatrix.mul(column(2)).xyz);
        uv.assign(TSL.vec2(column(0).w, column(1).w));
      }
      return column(0).xyz;
    })();
  }

  return ({ base, ownRows, hasBentNormals, impostor }) => {
    // A material that has no nodes of its own takes them too.
    const material = copyOf(base) as NodeMaterial & { map: Texture | null };
    const own = buffer(ownRows, 'uvec4', OWN_ROWS);
    material.positionNode = moved(own, Boolean(impostor), false);
    material.castShadowPositionNode = moved(own, Boolean(impostor), true);
    if (impostor && material.map) {
      const texel = texture(impostor.normals, uv);
      const shade = impostor.isShaded ? texel.a.mul(0.55).add(0.45) : 1;
      const [x, y, facing] = [across.normalize(), TSL.normalViewGeometry, texel.xyz.mul(2).sub(0.999)];
      material.colorNode = texture(material.map, uv).mul(vec4(color.mul(shade), 1));
      material.normalNode = x.mul(facing.x).add(y.mul(facing.y)).add(x.cross(y).mul(facing.z)).normalize();
      material.map = null;
    } else {
      // It has an alpha too, if the material has a map.
      const given = (material.colorNode ?? TSL.materialColor) as Node<'vec4'>;
      material.colorNode = vec4(given).mul(vec4(color, 1));
      if (hasBentNormals) material.normalNode = TSL.normalViewGeometry;
    }
    return { material };
  };
}
