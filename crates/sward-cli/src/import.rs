//! `sward import`.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;
use sward_io::{Imported, UnrealDef};

use crate::args::ImportArgs;
use crate::outcome::{self, Failure, Report, counted};
use crate::output;

/// An imported world is meant to be edited, so one that differs is copied to a free name first.
fn keep_earlier(path: &Path, text: &str, inputs: &[PathBuf]) -> Result<Option<PathBuf>, Failure> {
    let earlier =
        Some(path).filter(|path| path.is_file() && !inputs.iter().any(|input| input == path));
    let earlier =
        earlier.map(std::fs::read).transpose().map_err(|error| Failure::writing(path, error))?;
    let Some(earlier) = earlier.filter(|bytes| !bytes.is_empty() && bytes != text.as_bytes())
    else {
        return Ok(None);
    };
    let mut names = (1..).map(|number| path.with_added_extension(format!("old{number}")));
    let free = names.find(|name| name.symlink_metadata().is_err()).expect("the names never end");
    output::file::write(&free, &[], |file| file.write_all(&earlier)).map(|()| Some(free))
}

pub(crate) fn run(args: ImportArgs) -> Result<Report, Failure> {
    let ImportArgs::Unreal { tables, row, meshes, tile_size, normal, output } = args;
    let mut def = UnrealDef::default();
    (def.row, def.meshes, def.tile_size, def.normal) = (row, meshes, tile_size, normal);
    let Imported { text, world, .. } = sward_io::import_unreal(&tables, &def, &output)?;
    outcome::show(&world.warnings);
    let kept = keep_earlier(&output, &text, &world.files)?;
    let remark = kept
        .as_ref()
        .map_or(String::new(), |path| format!("The earlier one is now {}.\n", path.display()));
    output::file::write(&output, &world.files, |file| file.write_all(text.as_bytes()))?;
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
