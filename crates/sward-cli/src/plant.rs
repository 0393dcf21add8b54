//! `sward plant`.

use std::io::Write;

use serde_json::json;

use crate::args::PlantArgs;
use crate::outcome::{Failure, Report, grouped};
use crate::output;

pub(crate) fn run(args: &PlantArgs) -> Result<Report, Failure> {
    let (name, species) = args.name;
    let (model, mesh) = (species.model(args.seed), species.mesh(name));
    let level = &model.variants[usize::from(args.variant)][usize::from(args.level)];
    let bytes = sward_io::model_to_glb(name, level, &model.materials, mesh.wind.as_deref());
    output::file::write(&args.output, &[], |file| file.write_all(&bytes))?;
    let (triangles, vertices) = (level.triangle_count(), level.vertices.len());
    let json = json!({ "ok": true, "triangles": triangles, "vertices": vertices, "problems": [] });
    let (path, triangles) = (args.output.display(), grouped(triangles as u64));
    Ok(Report { text: format!("Wrote {path}, with {triangles} triangles.\n"), json })
}
