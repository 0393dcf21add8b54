//! Starts a world from a heightmap alone, with guesses for what the file does not say.

use std::path::Path;
use std::sync::Arc;

use sward::{Ground, limits};

use super::fitted::fitted_world;
use crate::files::storage::{Files, Storage};
use crate::heightmap::survey::Survey;
use crate::{Diagnostic, Error, HeightRange, Heightmap, HeightmapDef};

/// Where a file does not say, its land rises by this share of its longer side.
const USUAL_RELIEF: f64 = 0.12;

/// A world that is green on a heightmap.
pub struct Guessed {
    /// The world file's text.
    pub text: String,
    /// The ground that it has.
    pub ground: Ground,
    /// What was guessed, which the text also says.
    pub notes: Vec<String>,
    /// About the heightmap.
    pub warnings: Vec<Diagnostic>,
}

/// Rounds to two digits.
pub fn to_two_digits(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

/// Fills in what neither the file nor `def` says, and tells what it chose.
fn complete(def: &mut HeightmapDef, heightmap: &mut Heightmap) -> Result<Vec<String>, Error> {
    let (survey, mut chosen) = (Survey::of(heightmap)?, Vec::new());
    let (side, [low, high]) =
        (f64::from(heightmap.size().into_iter().fold(1, u32::max)), survey.usual_range());
    let is_share = heightmap.integer_range().is_none() && low > -0.5 && high < 2.0;
    let values = heightmap.integer_range().or(is_share.then_some([0.0, 1.0]));
    let span = values.filter(|_| !heightmap.has_height_unit());
    let spacing = match heightmap.spacing() {
        Ok(spacing) => spacing,
        // A survey's spacing is a fact, and only its unit is in doubt.
        Err(error) if heightmap.is_on_a_map() => return Err(error),
        Err(_) => {
            let [bottom, top] = def.height.map_or([0.0, 1.0], HeightRange::ends);
            let [first, last] =
                heightmap.integer_range().filter(|_| def.height.is_some()).unwrap_or([0.0, 1.0]);
            let relief = (high - low) * (top - bottom) / (last - first)
                * def.height_scale.unwrap_or(1.0).abs();
            let meters = if span.is_some() {
                2.0
            } else {
                to_two_digits(relief / (USUAL_RELIEF * side)).clamp(1.0, 100.0)
            };
            chosen.push(format!("The file does not say how far apart its samples are, so `spacing = {meters}` was chosen."));
            *def.spacing.insert([meters; 2])
        }
    };
    if let Some([first, last]) = span {
        let relief = (USUAL_RELIEF * side * spacing[0].max(spacing[1])).min(2000.0);
        let top = to_two_digits(relief * (last - first) / (high - low).max(1e-3 * (last - first)))
            .min(limits::HEIGHT / 2.0);
        def.height = Some(HeightRange::Meters([0.0, top]));
        chosen.push(format!(
            "The file does not say what its values stand for, so `height = [0, {top}]` was chosen."
        ));
    }
    if def.resample.is_none() && spacing.iter().any(|&meters| meters > limits::SPACING[1]) {
        def.resample = Some([limits::SPACING[1]; 2]);
        let note =
            "Its samples are farther apart than the ground's may be, so `resample` was chosen.";
        chosen.push(note.to_owned());
    }
    Ok(chosen)
}

impl Guessed {
    /// Makes the world file at `world` for a heightmap, which is on disk unless there are `files`.
    pub fn new(
        world: &Path,
        heightmap: &Path,
        mut def: HeightmapDef,
        files: Option<Arc<dyn Files>>,
    ) -> Result<Self, Error> {
        let storage = files.map_or(Storage::Disk, Storage::Host);
        let open = |def| Heightmap::open_in(&storage, heightmap, def);
        let mut unchanged = open(HeightmapDef { resample: None, ..def.clone() })?;
        let notes = complete(&mut def, &mut unchanged)?;
        let mut opened = open(def.clone())?;
        let ground = opened.ground()?;
        let remarks = String::from_iter(notes.iter().map(|note| format!("# {note}\n")));
        let text = fitted_world(world, heightmap, &def, &ground)?;
        let text = text.replacen("[ground]\n", &format!("{remarks}[ground]\n"), 1);
        Ok(Self { text, ground, notes, warnings: opened.warnings().to_vec() })
    }
}
