// Prints what Khronos's validator and three.js find in a GLB, as JSON.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";
import { Box3, Color, Matrix4, Texture } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const bytes = new Uint8Array(readFileSync(process.argv[2]));
const { issues } = await validator.validateBytes(bytes, { maxIssues: 1000 });
const complaints = issues.messages.filter((issue) => issue.severity < 2).map((issue) => issue.code);

// Node decodes no images. The validator has checked them. By its name, this replaces the reader of WebP too.
const blankTextures = () => ({ name: "EXT_texture_webp", loadTexture: async () => new Texture() });
const { scene, parser } = await new GLTFLoader().register(blankTextures).parseAsync(bytes.buffer, "");
scene.updateMatrixWorld(true);

const instances = [];
scene.traverse((node) => {
  const { name } = node.userData;
  const meshes = node.isMesh ? [node] : node.children.filter((child) => !child.userData.name);
  if (name === undefined || meshes.length === 0) return;
  const box = new Box3();
  for (const { geometry } of meshes) {
    box.union(new Box3().setFromBufferAttribute(geometry.attributes.position));
  }
  const [first] = meshes;
  for (let index = 0; index < (first.isInstancedMesh ? first.count : 1); index++) {
    const matrix = new Matrix4();
    if (first.isInstancedMesh) first.getMatrixAt(index, matrix);
    const { elements } = matrix.premultiply(first.matrixWorld);
    const tint = first.instanceColor?.array.slice(3 * index, 3 * index + 3);
    instances.push({
      name,
      id: node.userData.sward_id,
      matrix: elements,
      box: [box.min.toArray(), box.max.toArray()],
      tint: node.userData.sward_tint ?? (tint && `#${new Color(...tint).getHexString()}`),
      sways: first.geometry.attributes._sward_branch1?.array.some((part) => part !== 0) ?? false,
    });
  }
});
console.log(JSON.stringify({ complaints, instances, materials: parser.json.materials ?? [] }));
