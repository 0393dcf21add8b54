//! `sward check`.

use std::path::Path;

use serde_json::json;
use sward_io::WorldFile;

use crate::extent::describe;
use crate::outcome::{self, Failure, Report, counted};

pub(crate) fn run(path: &Path) -> Result<Report, Failure> {
    let file = WorldFile::load(path)?;
    let WorldFile { rules, ground, placed, .. } = &file;
    let warnings = &match file.check_models() {
        Ok(more) => [file.warnings.clone(), more].concat(),
        Err(mut error) => {
            error.diagnostics.splice(..0, file.warnings.iter().cloned());
            return Err(error.into());
        }
    };
    outcome::show(warnings);
    let digest = format!("{:016x}", file.inputs_digest()?);
    let land = describe(ground);
    let mut counts = vec![
        counted(rules.layers.len() as u64, "layer", "layers"),
        counted(rules.meshes.len() as u64, "mesh", "meshes"),
        counted(rules.zones.len() as u64, "zone", "zones"),
        counted(placed.len() as u64, "placed group", "placed groups"),
        counted(warnings.len() as u64, "warning", "warnings"),
    ];
    if !rules.rows.is_empty() {
        counts.insert(4, counted(rules.rows.len() as u64, "row", "rows"));
    }
    let surfaces = rules.surfaces.iter().filter(|it| !it.triangles.indices().is_empty()).count();
    if !rules.surfaces.is_empty() {
        counts.insert(2, counted(surfaces as u64, "surface", "surfaces"));
    }
    let (path, counts) = (path.display(), counts.join(", "));
    let text =
        format!("{path} is valid: {counts}\nThe ground is {land}.\nInputs digest: {digest}\n");
    let json = json!({
        "ok": true,
        "problems": outcome::to_json(warnings),
        "inputs_digest": digest,
        "ground": { "extent": ground.extent(), "heights": ground.height_range() },
    });
    Ok(Report { text, json })
}
