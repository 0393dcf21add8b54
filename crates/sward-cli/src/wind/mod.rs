//! `sward wind`: traces the top of a stem.

mod plot;
mod row;
mod spectrum;

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use serde_json::json;
use sward::{Mesh, Rules, Transform, Wind, WindProfile, WindWeights};
use sward_io::WorldFile;

use crate::args::{Format, Output, WindArgs};
use crate::outcome::{self, Failure, Report, counted};
use crate::output::file;
use row::{Row, range};
use spectrum::Spectrum;

const STEM: &str = "stem";
const STEM_HEIGHT: f32 = 10.0;

fn profile(world: &WorldFile, name: &str) -> Result<Arc<WindProfile>, Failure> {
    let of_mesh = || world.rules.mesh(name)?.wind.as_ref();
    world.wind_profiles.get(name).or_else(of_mesh).cloned().ok_or_else(|| {
        let known: Vec<_> = world.wind_profiles.keys().map(|name| format!("{name:?}")).collect();
        let known = known.join(", ");
        let cause = match world.rules.mesh(name) {
            Some(_) => format!("the mesh {name:?} has no `wind`, so it stands still"),
            None => format!("no wind profile, and no mesh that has one, is named {name:?}"),
        };
        Failure::Other(format!("{cause}; the profiles are {known}"))
    })
}

fn trace(world: &WorldFile, args: &WindArgs) -> Result<Vec<Row>, Failure> {
    let mut def = world.wind.clone().unwrap_or_default();
    if let Some(strength) = args.strength {
        (def.strength, def.changes, def.preroll) = (strength, Vec::new(), true);
    }
    let mut stem = Mesh::from_size(STEM, [0.0, STEM_HEIGHT.into(), 0.0]);
    (stem.wind, stem.sink) = (Some(profile(world, &args.profile)?), 0.0);
    let mut rules = Rules::new(args.seed.unwrap_or(world.rules.seed));
    rules.meshes.push(stem);
    let mut wind = Wind::new(&rules, &def)?;

    let row = |index: u32| {
        let time = args.from + f64::from(index) / args.fps;
        wind.advance(time);
        let sway = wind.frame().sway(STEM, &Transform::new(0, [0.0; 3]))?;
        let tip = sway.vertex([0.0, STEM_HEIGHT, 0.0], [0.0; 3], &WindWeights::default(), 2.0);
        let [x, _, z] = tip.displacement;
        let strength = wind.frame().state(STEM).map_or(0.0, |state| state.strength);
        // Adding zero turns -0 into 0.
        Ok(Row { time, strength, tip: [x + 0.0, z + 0.0] })
    };
    (0..args.rows() as u32).map(row).collect()
}

fn write_csv(rows: &[Row], file: &mut impl Write) -> io::Result<()> {
    let mut file = BufWriter::new(file);
    writeln!(file, "time,strength,tip_x,tip_z")?;
    for Row { time, strength, tip: [x, z] } in rows {
        writeln!(file, "{time},{strength},{x},{z}")?;
    }
    file.flush()
}

pub(crate) fn run(args: &WindArgs) -> Result<Report, Failure> {
    let world = args.world.as_deref().map_or_else(|| Ok(WorldFile::built_in()), WorldFile::load)?;
    outcome::show(&world.warnings);
    let rows = trace(&world, args)?;
    let spectrum = Spectrum::of(&rows, args.fps);
    let (name, sway_hz) = (&args.profile, spectrum.peak());
    if let Some(Output { path, format }) = &args.output {
        file::write(path, &world.files, |file| match format {
            Format::Csv => write_csv(&rows, file),
            _ => plot::draw(name, &rows, &spectrum).write_png(file),
        })?;
    }

    let strength = range(rows.iter().map(|row| row.strength.into()));
    let [_, farthest] = range(rows.iter().map(|row| row.tip[0].hypot(row.tip[1]).into()));
    let mut text = format!(
        "{name}: {}, with a strength from {:.2} to {:.2}.\nThe top of a 10 m stem moves up to {farthest:.2} m{}.\n",
        counted(rows.len() as u64, "row", "rows"),
        strength[0],
        strength[1],
        sway_hz.map_or(String::new(), |hertz| format!(", and sways at {hertz:.2} Hz")),
    );
    if world.wind.is_none() {
        text += "The world has no [wind] section, so this is the default wind.\n";
    }
    if let Some(output) = &args.output {
        text += &format!("Wrote {}\n", output.path.display());
    }
    let json = json!({
        "ok": true,
        "problems": outcome::to_json(&world.warnings),
        "rows": rows.len(),
        "strength": strength,
        "tip_max": farthest,
        "sway_hz": sway_hz,
    });
    Ok(Report { text, json })
}
