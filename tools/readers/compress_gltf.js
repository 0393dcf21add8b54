// Writes a GLB as a real encoder does: INPUT OUTPUT draco [sequential], or INPUT OUTPUT gltfpack [FLAGS].
import { readFileSync, writeFileSync } from "node:fs";
import { NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS, KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { pack } from "gltfpack";

const [input, output, encoder, ...flags] = process.argv.slice(2);
if (encoder === "draco") {
  const io = new NodeIO()
    .registerExtensions(ALL_EXTENSIONS)
    .registerDependencies({ "draco3d.encoder": await draco.createEncoderModule() });
  const document = await io.read(input);
  const { EDGEBREAKER, SEQUENTIAL } = KHRDracoMeshCompression.EncoderMethod;
  const method = flags.includes("sequential") ? SEQUENTIAL : EDGEBREAKER;
  document.createExtension(KHRDracoMeshCompression).setRequired(true).setEncoderOptions({ method });
  await io.write(output, document);
} else {
  await pack(["-i", input, "-o", output, ...flags], { read: (path) => readFileSync(path), write: writeFileSync });
}
