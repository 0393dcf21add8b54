//! `sward init`.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;
use sward::Ground;
use sward_io::{Diagnostic, Guessed, to_two_digits};

use crate::args::{HeightmapArgs, InitArgs};
use crate::outcome::{self, Failure, Report};
use crate::output;

/// Past this many meters between samples, ground is plainly faceted at eye level.
const COARSE: f64 = 12.0;
/// The suggested map reaches this many meters from the middle, and no further than the ground.
const MAP_REACH: f64 = 1024.0;

/// What is written, and what there is to say of it.
struct Starter {
    files: Vec<(&'static str, Vec<u8>)>,
    notes: Vec<String>,
    warnings: Vec<Diagnostic>,
    /// For a bake that shows something.
    region: [f64; 4],
}

/// The point nearest the middle that has ground.
fn footing(ground: &Ground) -> [f64; 2] {
    let (middle, extent) = (crate::extent::middle_of(ground), ground.extent().unwrap_or_default());
    let step = |axis: usize, steps: i32| {
        (middle[axis] + (extent[axis + 2] - extent[axis]) * f64::from(steps) / 64.0).round()
    };
    let all = (-31..32).flat_map(|x: i32| (-31..32).map(move |z: i32| (x * x + z * z, [x, z])));
    let grounded = all.filter(|&(_, [x, z])| ground.sample([step(0, x), step(1, z)]).is_some());
    grounded.min().map_or(middle, |(_, [x, z])| [step(0, x), step(1, z)])
}

/// An edit script with a mound and a pit beside a point, each wide enough for the ground's samples.
fn digging([x, z]: [f64; 2], ground: &Ground) -> String {
    let [one, other] = ground.def().spacing;
    let radius = to_two_digits((2.0 * one.max(other)).max(30.0).min(1000.0 * one.min(other)));
    let mut script = format!(
        "# An edit script: what a player does, one action a step.\n#\n\
         #   sward replay world.toml dig.toml -o dug.png\n\n\
         [[steps]]\nviewer = [{x}, {z}]\n[[steps]]\nsettle = true\n"
    );
    for (x, by) in [(x - radius, 8), (x + radius, -8)] {
        script +=
            &format!("[[steps]]\nraise = {{ at = [{x}, {z}], radius = {radius}, by = {by} }}\n");
    }
    script
}

fn fitted(args: &InitArgs, path: &Path) -> Result<Starter, sward_io::Error> {
    let mut def = args.reading.def();
    def.resample = args.resample;
    let Guessed { text, ground, mut notes, warnings } =
        Guessed::new(&args.dir.join("world.toml"), path, def, None)?;
    if let Some(meters) = ground.def().spacing.into_iter().find(|&meters| meters > COARSE) {
        notes.push(format!("Its samples are {meters:.0} m apart. For smooth ground, take a part with `crop`, and set `resample`."));
    }
    let (middle @ [x, z], [x0, z0, x1, z1]) =
        (footing(&ground), ground.extent().unwrap_or_default());
    let region = [
        x0.max(x - MAP_REACH).floor(),
        z0.max(z - MAP_REACH).floor(),
        x1.min(x + MAP_REACH).ceil(),
        z1.min(z + MAP_REACH).ceil(),
    ];
    let files = vec![
        ("dig.toml", digging(middle, &ground).into()),
        ("world.schema.json", sward_io::world_schema().into()),
        ("world.toml", text.into()),
    ];
    Ok(Starter { files, notes, warnings, region })
}

pub(crate) fn run(args: &InitArgs) -> Result<Report, Failure> {
    let Starter { files, notes, warnings, region } = match &args.heightmap {
        Some(path) => fitted(args, path).map_err(|mut error| {
            error.diagnostics.iter_mut().for_each(HeightmapArgs::reword);
            error
        })?,
        None => Starter {
            files: sward_io::starter_files(),
            notes: Vec::new(),
            warnings: Vec::new(),
            region: [0.0, 0.0, 2048.0, 2048.0],
        },
    };
    let paths: Vec<PathBuf> = files.iter().map(|(name, _)| args.dir.join(name)).collect();
    // Several worlds may share one schema.
    let is_taken = |(path, (name, contents)): &(&PathBuf, &(&str, Vec<u8>))| {
        path.symlink_metadata().is_ok()
            && !(name.ends_with(".json") && std::fs::read(path).is_ok_and(|old| old == *contents))
    };
    if let Some((taken, _)) = paths.iter().zip(&files).rfind(is_taken) {
        return Err(Failure::writing(taken, "it exists, and `init` replaces nothing"));
    }
    outcome::show(&warnings);
    let made =
        sward_io::check_windows_output(&args.dir).and_then(|()| std::fs::create_dir_all(&args.dir));
    made.map_err(|error| Failure::writing(&args.dir, error))?;
    for (path, (_, contents)) in paths.iter().zip(&files) {
        output::file::write(path, &[], |file| file.write_all(contents))?;
    }

    let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    let world = names.last().map_or("", |name| name);
    let is_special = |letter: char| !letter.is_alphanumeric() && !"/\\._-:".contains(letter);
    let quoted = match world {
        // To `cmd`, a single quote is a letter.
        _ if cfg!(unix) && world.contains(['"', '$', '`', '!']) => {
            format!("'{}'", world.replace('\'', r"'\''"))
        }
        _ if world.contains(is_special) => format!("\"{world}\""),
        _ => world.to_owned(),
    };
    let said = String::from_iter(notes.iter().map(|note| format!("{note}\n")));
    let region = region.map(|side| side.to_string()).join(",");
    let mut commands = format!("    sward bake {quoted} --region {region} -o map.png\n");
    if cfg!(feature = "graphics") {
        commands += &format!("    sward render {quoted} -o picture.png\n");
    }
    Ok(Report {
        text: format!("{said}Wrote {}. To see it:\n\n{commands}", names.join(", ")),
        json: json!({ "ok": true, "world": world, "files": names, "notes": notes, "problems": outcome::to_json(&warnings) }),
    })
}
