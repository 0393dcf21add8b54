//! The reader of glTF, for each use of it.

use crate::files::{parts, with_keys};

/// Two levels of detail, a collision mesh, a material with a texture, and a sparse morph target.
const TREE: &str = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0,1,2,3]}],
"nodes":[{"name":"Oak_LOD0","mesh":0,"scale":[2,3,2]},{"name":"Oak_LOD1","mesh":1,"rotation":[0,0.6,0,0.8],"extensions":{"MSFT_lod":{"ids":[4]}}},
{"name":"UCX_Oak","mesh":1},{"name":"Elm","mesh":1,"translation":[9,0,0],"children":[5]},{"mesh":1},{"mesh":1,"matrix":[1,0,0,0,0,1,0,0,0,0,-1,0,0,2,0,1]}],
"meshes":[{"weights":[0.5],"primitives":[{"attributes":{"POSITION":0,"NORMAL":0,"COLOR_0":0,"TEXCOORD_0":2},"indices":1,"material":0,"targets":[{"POSITION":3}]}]},
{"primitives":[{"attributes":{"POSITION":0},"mode":5}]}],
"materials":[{"name":"leaf","alphaMode":"MASK","alphaCutoff":0.4,"doubleSided":true,"normalTexture":{"index":0,"scale":2},"occlusionTexture":{"index":0},
"pbrMetallicRoughness":{"baseColorFactor":[1,1,0.5,1],"roughnessFactor":0.7,"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":{"scale":[2,2],"rotation":1}}}}}],
"textures":[{"source":0,"sampler":0}],"samplers":[{"wrapS":33071,"magFilter":9728}],"images":[{"uri":"a.png"}],
"accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3","min":[0,0,0],"max":[4,4,4]},{"bufferView":1,"componentType":5121,"count":6,"type":"SCALAR"},
{"bufferView":0,"componentType":5126,"count":4,"type":"VEC2"},
{"componentType":5126,"count":4,"type":"VEC3","min":[0,0,0],"max":[4,4,4],"sparse":{"count":2,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":0}}}],
"bufferViews":[{"buffer":0,"byteLength":48},{"buffer":0,"byteOffset":48,"byteLength":6}],"buffers":[{"uri":"a.bin","byteLength":54}]}"#;

pub(crate) fn read(bytes: &[u8]) -> bool {
    let [keys, text, buffer] = parts(bytes);
    with_keys(
        "",
        keys,
        &[("a.gltf", text), ("a.bin", buffer), ("a.png", &crate::images::picture())],
    )
}

pub(crate) fn samples() -> Vec<Vec<u8>> {
    let corners: [f32; 12] = [0.0, 0.0, 0.0, 0.0, 1.0, 4.0, 4.0, 0.0, 0.0, 4.0, 3.0, 4.0];
    let buffer =
        Vec::from_iter(corners.into_iter().flat_map(f32::to_le_bytes).chain([0, 1, 2, 2, 1, 3]));
    let uses = [
        "ground.flat = 0\nmeshes.a = { file = 'a.gltf', node = 'Oak*', height = 6, wind = 'bush' }",
        "ground.flat = 0\nmeshes.a = { file = 'a.gltf', variants = ['Oak*', 'Elm'], pivot = 'bottom-center', materials.leaf = { color = '#616f3b', texture = 'a.png' } }",
        "ground = { mesh = 'a.gltf', spacing = 1 }",
        "ground.flat = 0\nplaced = [{ name = 'a', mesh = 'tuft', file = 'a.gltf', node = 'Oak*' }]\nsurfaces = [{ name = 's', file = 'a.gltf' }]",
    ];
    uses.map(|keys| [keys.as_bytes(), TREE.as_bytes(), &buffer].join(&0x0c)).into()
}
