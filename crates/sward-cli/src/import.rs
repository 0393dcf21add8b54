//! `sward import`.

use std::io::Write;

use serde_json::json;
use sward_io::{Imported, UnrealDef};

use crate::args::ImportArgs;
use crate::outcome::{self, Failure, Report, counted};
use crate::output;

pub(crate) fn run(args: ImportArgs) -> Result<Report, Failure> {
    let ImportArgs::Unreal { tables, row, meshes, tile_size, normal, output } = args;
    let mut def = UnrealDef::default();
    (def.row, def.meshes, def.tile_size, def.normal) = (row, meshes, tile_size, normal);
    let Imported { text, world, .. } = sward_io::import_unreal(&tables, &def, &output)?;
    outcome::show(&world.warnings);
    // An imported world is meant to be edited.
    let mut file = output::file::open(&output, &world.files)?;
    file.write_all(text.as_bytes()).map_err(|error| Failure::writing(&output, error))?;
    let kept = output::file::keep_earlier(&output, text.as_bytes())?;
    output::file::commit(&output, file)?;
    let remark = output::file::remark_on(kept.as_deref());
    let (layers, meshes) = (world.rules.layers.len() as u64, world.rules.meshes.len() as u64);
    let counts =
        format!("{} and {}", counted(layers, "layer", "layers"), counted(meshes, "mesh", "meshes"));
    Ok(Report {
        text: format!(
            "Wrote {}, with {counts}. Its ground is flat until you set [ground].\n{remark}",
            output.display()
        ),
        json: json!({
            "ok": true,
            "world": output.to_string_lossy(),
            "earlier": kept.as_ref().map(|path| path.to_string_lossy()),
            "layers": layers,
            "meshes": meshes,
            "problems": outcome::to_json(&world.warnings),
        }),
    })
}
