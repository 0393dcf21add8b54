//! The copies that `EXT_mesh_gpu_instancing` makes of a node's mesh.

use std::collections::BTreeSet;

use serde_json::Value;

use super::affine::Affine;
use super::document::Document;
use super::extensions::INSTANCING;
use super::scene::Shown;
use super::{accessor, syntax};

/// The most copies that instancing may make in one file.
const MOST_COPIES: usize = 20_000_000;
const ATTRIBUTES: [&str; 3] = ["TRANSLATION", "ROTATION", "SCALE"];

pub(super) fn is_instanced(document: &Document, shown: &Shown) -> bool {
    !document.node_extension(shown.node, INSTANCING).is_null()
}

/// How many copies a node makes, as its accessors claim. Without instancing, that is one.
pub(super) fn count(document: &Document, shown: &Shown) -> Result<usize, String> {
    if !is_instanced(document, shown) {
        return Ok(1);
    }
    let named = &document.node_extension(shown.node, INSTANCING)["attributes"];
    let length = |index: &Value| {
        let index = syntax::index::<gltf::json::Accessor>(index);
        Ok(document.get(index.ok_or("an accessor's number is not one")?, "accessor")?.count.0)
    };
    let counts = ATTRIBUTES.iter().filter_map(|name| named.get(name)).map(length);
    let counts = counts.collect::<Result<BTreeSet<_>, String>>()?;
    match counts.first() {
        Some(&count) if counts.len() == 1 && count <= MOST_COPIES as u64 => Ok(count as usize),
        _ => Err(format!(
            "node {} needs as many translations, rotations and scales, and at most {MOST_COPIES}",
            shown.node
        )),
    }
}

/// Refuses too many before any is made.
pub(super) fn check_count(document: &Document, shown: &[Shown]) -> Result<(), String> {
    let add = |sum: usize, one| Ok::<_, String>(sum.saturating_add(count(document, one)?));
    match shown.iter().try_fold(0, add)? > MOST_COPIES {
        true => Err(format!("makes more copies than the limit of {MOST_COPIES}")),
        false => Ok(()),
    }
}

/// Where a node's instancing puts its mesh. Without any, that is where the node is.
pub(super) fn copies_of(document: &Document, shown: Shown) -> Result<Vec<Shown>, String> {
    fn part<const N: usize>(
        document: &Document,
        index: &Value,
    ) -> Result<Option<Vec<[f64; N]>>, String> {
        syntax::index(index).map(|index| accessor::read(document, index)).transpose()
    }
    if !is_instanced(document, &shown) {
        return Ok(vec![shown]);
    }
    let count = count(document, &shown)?;
    let named = &document.node_extension(shown.node, INSTANCING)["attributes"];
    let [shifts, turns, scales] = ATTRIBUTES.map(|name| &named[name]);
    let (shifts, turns, scales) =
        (part(document, shifts)?, part(document, turns)?, part(document, scales)?);
    let copy = |at: usize| {
        let shift = shifts.as_ref().map_or([0.0; 3], |all| all[at]);
        let turn = turns.as_ref().map_or([0.0, 0.0, 0.0, 1.0], |all| all[at]);
        let own = Affine::of_parts(shift, turn, scales.as_ref().map_or([1.0; 3], |all| all[at]));
        Shown { transform: shown.transform.after(&own), ..shown }
    };
    Ok((0..count).map(copy).collect())
}

pub(super) fn copies(document: &Document, shown: &[Shown]) -> Result<Vec<Shown>, String> {
    check_count(document, shown)?;
    shown.iter().try_fold(Vec::new(), |mut all, &one| {
        all.extend(copies_of(document, one)?);
        Ok(all)
    })
}
