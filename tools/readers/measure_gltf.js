// Prints where three.js draws the corners of a GLB's triangles, with skins, morph targets and
// instancing applied, and with Google's and meshoptimizer's own decoders: their box, and their means.
import { readFileSync } from "node:fs";
import { NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { Box3, Matrix4, Texture, Vector3 } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const DRACO = "KHR_draco_mesh_compression";

// The Draco loader of three.js needs a browser's workers.
async function withoutDraco(bytes) {
  const io = new NodeIO()
    .registerExtensions(ALL_EXTENSIONS)
    .registerDependencies({ "draco3d.decoder": await draco.createDecoderModule() });
  const document = await io.readBinary(bytes);
  document.disposeExtension(DRACO);
  return io.writeBinary(document);
}

async function measure(path) {
  const file = readFileSync(path);
  const bytes = new Uint8Array(file.includes(DRACO) ? await withoutDraco(new Uint8Array(file)) : file);
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  loader.register(() => ({ name: "blank", loadTexture: async () => new Texture() }));
  const { scene } = await loader.parseAsync(bytes.buffer, "");
  scene.updateMatrixWorld(true);

  const [box, sum, colors, point] = [new Box3(), new Vector3(), new Vector3(), new Vector3()];
  let corners = 0;
  scene.traverse((node) => {
    if (!node.isMesh) return;
    const { index, attributes } = node.geometry;
    for (let copy = 0; copy < (node.isInstancedMesh ? node.count : 1); copy++) {
      const matrix = new Matrix4();
      if (node.isInstancedMesh) node.getMatrixAt(copy, matrix);
      matrix.premultiply(node.matrixWorld);
      for (let at = 0; at < (index ?? attributes.position).count; at++, corners++) {
        const vertex = index ? index.getX(at) : at;
        box.expandByPoint(node.getVertexPosition(vertex, point).applyMatrix4(matrix));
        sum.add(point);
        if (attributes.color) point.fromBufferAttribute(attributes.color, vertex).clampScalar(0, 1);
        colors.add(attributes.color ? point : point.setScalar(1));
      }
    }
  });
  const [mean, color] = [sum, colors].map((total) => total.divideScalar(corners).toArray());
  return { triangles: corners / 3, box: [box.min.toArray(), box.max.toArray()], mean, color };
}

console.log(JSON.stringify(await measure(process.argv[2])));
