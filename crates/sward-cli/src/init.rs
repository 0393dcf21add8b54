//! `sward init`.

use std::io::Write;
use std::path::Path;

use serde_json::json;

use crate::outcome::{Failure, Report};
use crate::output;

pub(crate) fn run(dir: &Path) -> Result<Report, Failure> {
    let files = sward_io::starter_files();
    let paths: Vec<_> = files.iter().map(|(name, _)| dir.join(name)).collect();
    if let Some(taken) = paths.iter().rev().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Failure::writing(taken, "it exists, and `init` replaces nothing"));
    }
    std::fs::create_dir_all(dir).map_err(|error| Failure::writing(dir, error))?;
    for (path, (_, contents)) in paths.iter().zip(&files) {
        output::file::write(path, &[], |file| file.write_all(contents))?;
    }

    let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    let world = names.last().map_or("", |name| name);
    let quoted = if world.contains(' ') { format!("\"{world}\"") } else { world.to_owned() };
    let next = format!("sward bake {quoted} --region 0,0,2048,2048 -o map.png");
    Ok(Report {
        text: format!("Wrote {}. To see it:\n\n    {next}\n", names.join(", ")),
        json: json!({ "ok": true, "world": world, "files": names }),
    })
}
