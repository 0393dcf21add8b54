//! Decompresses a glTF file's geometry once, so that the rest of the reader sees plain accessors.
//!
//! Where a file has an uncompressed copy too, that is read instead: it is exact, and needs no decoder.

mod draco;
#[cfg(feature = "meshopt")]
mod meshopt;

use gltf::json::Root;
use serde_json::Value;

use super::buffers::Buffers;
use super::extensions::MESHOPT;

pub(super) fn decompress(
    root: &mut Root,
    json: &Value,
    buffers: &mut Buffers,
) -> Result<(), String> {
    for (index, view) in root.buffer_views.iter_mut().enumerate() {
        let extensions = &json["bufferViews"][index]["extensions"];
        let found = MESHOPT.iter().find_map(|&name| Some((name, extensions.get(name)?)));
        let Some((name, packed)) = found.filter(|_| buffers.view(view).is_none()) else { continue };
        let bytes = decode_view(packed, buffers)
            .map_err(|cause| format!("buffer view {index} is compressed by {name}, but {cause}"))?;
        let whole = buffers.push(bytes)?;
        (view.buffer, view.byte_offset) = (whole.buffer, None);
    }
    draco::decompress(root, json, buffers)
}

#[cfg(feature = "meshopt")]
use self::meshopt::decode_view;

#[cfg(not(feature = "meshopt"))]
fn decode_view(_: &Value, _: &Buffers) -> Result<Vec<u8>, String> {
    Err("this build of Sward lacks the feature `meshopt` of `sward-io`; build with it, or export the file without that compression".to_owned())
}
