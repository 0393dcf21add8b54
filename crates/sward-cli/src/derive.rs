//! `sward derive`.

use std::fs::File;
use std::io::BufReader;

use serde_json::json;
use sward_io::{DerivedMask, FlowDef, SunDef, WorldFile, WorldGround};

use crate::args::{DeriveArgs, MaskArgs};
use crate::outcome::{self, Failure, Report, grouped, to_json};
use crate::output::{Progress, file};

/// The shares of the ground whose values are reported.
const SHARES: [f64; 3] = [0.1, 0.5, 0.9];

pub(crate) fn run(args: &DeriveArgs) -> Result<Report, Failure> {
    let (DeriveArgs::Flow { mask, .. } | DeriveArgs::Sun { mask, .. }) = args;
    let MaskArgs { world, output: path, threads } = mask;
    let (ground, warnings, inputs) = match world.as_ref().map(WorldGround::load).transpose()? {
        Some(WorldGround { ground, warnings, files, .. }) => (ground, warnings, files),
        None => (WorldFile::built_in().ground, Vec::new(), Vec::new()),
    };
    outcome::show(&warnings);
    let mut output = file::open(path, &inputs)?;

    let derived = Progress::during("Deriving", 1, |_| match *args {
        DeriveArgs::Flow { white, .. } => {
            let mut def = FlowDef::default();
            def.white = white;
            DerivedMask::flow(&ground, &def)
        }
        DeriveArgs::Sun { latitude, day, .. } => {
            let mut def = SunDef::default();
            (def.latitude, def.day, def.threads) = (latitude, day, threads.count());
            DerivedMask::sun(&ground, &def)
        }
    });
    let name = world.as_ref().map_or(String::new(), |path| format!("{}: ", path.display()));
    let derived = derived.map_err(|error| Failure::Other(format!("{name}{error}")))?;
    derived.write_png(&mut output).map_err(|error| Failure::writing(path, error))?;
    // Any other image may be somebody's painting, which the world names as a mask or a texture.
    let is_ours = File::open(path).is_ok_and(|old| DerivedMask::is_signed(BufReader::new(old)));
    let earlier = if is_ours { None } else { file::keep_earlier(path, &[])? };
    file::commit(path, output)?;

    let ([columns, rows], white) = (derived.size(), derived.white());
    let meaning = match args {
        DeriveArgs::Flow { .. } if white >= 100.0 => {
            format!("White is where {} m² or more drain.", grouped(white.round() as u64))
        }
        DeriveArgs::Flow { .. } => format!("White is where {} m² or more drain.", white as f32),
        DeriveArgs::Sun { .. } => format!("White is {white:.2} hours of full sun a day."),
    };
    let [low, middle, high] = SHARES.map(|share| derived.quantile(share));
    let text = format!(
        "Wrote {}, with {columns} by {rows} texels. {meaning}\n\
         A tenth of the ground is below {low:.3}, half is below {middle:.3}, and a tenth is above {high:.3}.\n{}",
        path.display(),
        file::remark_on(earlier.as_deref()),
    );
    let json = json!({
        "ok": true,
        "width": columns,
        "height": rows,
        "white": white,
        "values": { "p10": low, "p50": middle, "p90": high },
        "earlier": earlier.as_ref().map(|path| path.to_string_lossy()),
        "problems": to_json(&warnings),
    });
    Ok(Report { text, json })
}
