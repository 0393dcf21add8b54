// Gives materials wind in `WebGLRenderer`, by adding to their GLSL.

import { type Material, MeshDepthMaterial, MeshDistanceMaterial } from 'three';

import { OWN_ROWS, SHARED_ROWS } from './constants.js';
import { copyOf, type MakeSwaying, type Request } from './swaying.js';

const MAIN = /void\s+main\s*\(\s*(void)?\s*\)\s*\{/;

const DECLARATIONS = `
uniform highp uvec4 swardOwn[${String(OWN_ROWS)}];
uniform highp uvec4 swardShared[${String(SHARED_ROWS)}];
highp uvec4 sward_own_row(uint row) { return swardOwn[row]; }
highp uvec4 sward_shared_row(uint row) { return swardShared[row]; }
#define atan2 atan
`;
const VARYINGS = 'varying vec3 vSwardColor, vSwardAcross;\n';
const INSTANCE = 'attribute vec4 swardRowA, swardRowB, swardRowC, swardTint;\n';
const WEIGHTS = 'attribute vec4 swardBranch1, swardBranch2;\nattribute vec3 swardRest;\n';

/** Its variables hide the attributes of the same names, so the rest of any shader needs no change. */
function opening(isImpostor: boolean, inShadow: string): string {
  const start = `sward_standing(swardRowA, swardRowB, swardRowC, modelMatrix[3].xyz),
    vec3(swardRowA.w, swardRowB.w, swardRowC.w), swardTint, position`;
  const viewer = `projectionMatrix[3].w == 1.0 ? vec4(transpose(viewMatrix)[2].xyz, 0.0)
    : vec4(-viewMatrix[3].xyz * mat3(viewMatrix), 1.0)`;
  const call = isImpostor
    ? `sward_impostor(${start}, ${viewer}, ${inShadow});\nvec2 uv = sward.uv`
    : `sward_vertex(${start}, normal, sward_weights(swardBranch1, swardBranch2, swardRest), ${inShadow})`;
  return `
    SwardVertex sward = ${call};
    vec3 position = sward.position;
    vec3 normal = sward.normal;
    vSwardColor = sward.color;
    vSwardAcross = normalMatrix * sward.across;`;
}

function lit(source: string, { hasBentNormals, impostor }: Request): string {
  const after = (chunk: string, code: string) => (source = source.replace(`#include <${chunk}>`, `$&\n${code}`));
  after('color_fragment', 'diffuseColor.rgb *= vSwardColor;');
  if (impostor) {
    after(
      'normal_fragment_maps',
      `vec4 swardTexel = texture2D(swardNormals, vMapUv);
      vec3 swardX = normalize(vSwardAcross), swardY = normalize(vNormal);
      normal = normalize(mat3(swardX, swardY, cross(swardX, swardY)) * (2.0 * swardTexel.xyz - 0.999));
      diffuseColor.rgb *= ${impostor.isShaded ? '0.45 + 0.55 * swardTexel.a' : '1.0'};`,
    );
  } else if (hasBentNormals) {
    after(
      'normal_fragment_begin',
      '#if defined(DOUBLE_SIDED) && !defined(FLAT_SHADED)\nnormal *= faceDirection;\n#endif',
    );
  }
  return source.replace(MAIN, `${VARYINGS}${impostor ? 'uniform sampler2D swardNormals;' : ''}\n$&`);
}

export function forWebGL(library: string, sharedRows: Uint32Array): MakeSwaying {
  function patched(material: Material, request: Request, inShadow: boolean): Material {
    const { ownRows, impostor, hasBentNormals } = request;
    const [compile, key] = [material.onBeforeCompile.bind(material), material.customProgramCacheKey()];
    material.onBeforeCompile = (shader, renderer) => {
      compile(shader, renderer);
      shader.uniforms.swardOwn = { value: ownRows };
      shader.uniforms.swardShared = { value: sharedRows };
      shader.uniforms.swardNormals = { value: impostor?.normals };
      const before = DECLARATIONS + library + VARYINGS + INSTANCE + (impostor ? '' : WEIGHTS);
      const start = opening(Boolean(impostor), inShadow ? '1.0' : '0.0');
      shader.vertexShader = shader.vertexShader.replace(MAIN, (main) => before + main + start);
      if (!inShadow) shader.fragmentShader = lit(shader.fragmentShader, request);
    };
    const own = `${key} sward ${String([impostor?.isShaded, hasBentNormals && !inShadow])}`;
    material.customProgramCacheKey = () => own;
    return material;
  }
  return (request) => ({
    material: patched(copyOf(request.base), request, false),
    depth: patched(new MeshDepthMaterial(), request, true),
    distance: patched(new MeshDistanceMaterial(), request, true),
  });
}
