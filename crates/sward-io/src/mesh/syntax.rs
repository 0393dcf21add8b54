//! A glTF file's container and its JSON.

use gltf::json::Root;
use serde_json::{Value, json};

/// The JSON and the binary chunk of a GLB, or all of a text file.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes), None));
    }
    // By hand, since the `gltf` crate panics on a length shorter than the header.
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize, kind: &[u8]| {
        let rest = bytes.get(at + 4..)?.strip_prefix(kind)?;
        rest.get(..word(at)?)
    };
    if word(4) != Some(2) {
        return Err("is not a version 2 GLB".to_owned());
    }
    let whole = word(8).is_some_and(|length| length <= bytes.len());
    let json =
        chunk(12, b"JSON").filter(|_| whole).ok_or("is a GLB that is cut short or damaged")?;
    Ok((json, chunk(20 + json.len(), b"BIN\0")))
}

/// The JSON in the `gltf` crate's types, and as it is written.
pub(super) fn parse(text: &[u8]) -> Result<(Root, Value), String> {
    let not_gltf = |error| format!("is not glTF: {error}");
    let mut json: Value = serde_json::from_slice(text).map_err(not_gltf)?;
    restore_integers(&mut json);
    let root = Root::from_slice(text).or_else(|_| {
        mend(&mut json);
        serde::Deserialize::deserialize(&json)
    });
    Ok((root.map_err(not_gltf)?, json))
}

/// glTF lets an integer be written as `8.0` or as `8e0`. Numbers in `extras` are the user's own.
fn restore_integers(value: &mut Value) {
    /// Every integer below this is exact in an `f64`.
    const EXACT: f64 = (1u64 << 53) as f64;
    match value {
        Value::Array(items) => items.iter_mut().for_each(restore_integers),
        Value::Object(keys) => keys
            .iter_mut()
            .filter(|(key, _)| *key != "extras")
            .for_each(|(_, inner)| restore_integers(inner)),
        _ if value.is_f64() => {
            let is_whole = |number: &f64| {
                number.is_sign_positive() && *number < EXACT && number.fract() == 0.0
            };
            if let Some(whole) = value.as_f64().filter(is_whole) {
                *value = (whole as u64).into();
            }
        }
        _ => {}
    }
}

/// Changes what is valid glTF, but is refused by the crate.
fn mend(json: &mut Value) {
    let Some(root) = json.as_object_mut() else { return };
    // Sward reads none of these. A channel of an animation, for one, need not name a node.
    for key in ["animations", "cameras", "extensions"] {
        root.remove(key);
    }
    let scenes = root.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
    for scene in scenes.filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
}

/// The number by which an extension names an item of one of the file's lists.
pub(super) fn index<T>(value: &Value) -> Option<gltf::json::Index<T>> {
    Some(gltf::json::Index::new(value.as_u64()?.try_into().ok()?))
}
