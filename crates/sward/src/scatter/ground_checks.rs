//! The errors in rules that show only with a ground.

use super::{Band, field_slack, has_its_ground, shared_paths};
use crate::base::Check;
use crate::rules::about_layer;
use crate::rules::validate::{about_water, check_rules};
use crate::{Error, Ground, Layer, Rules, limits};

impl Rules {
    /// Checks the rules, and that they can be used with a ground.
    pub(crate) fn validate_on(&self, ground: &Ground) -> Result<(), Error> {
        Check::run(|check| {
            check_rules(self, check);
            check_with_ground(self, ground, check);
        })
    }
}

/// Adds the errors that depend on the ground, unless `check` has found others.
pub(super) fn check_with_ground(rules: &Rules, ground: &Ground, check: &mut Check) {
    if !check.problems.is_empty() {
        return;
    }
    for (index, layer) in rules.layers.iter().enumerate() {
        if let Some((key, cause)) = too_far(layer, ground) {
            about_layer(check, index, layer).error(key, cause);
        }
    }
    let paths = shared_paths(rules);
    for (index, water) in rules.waters.iter().enumerate() {
        if !has_its_ground(water, &paths, ground) {
            let cause = "a river without `levels` needs all the ground under it to be loaded";
            let advice =
                "for streamed ground, give it `levels`, which `Rules::fill_rivers` computes";
            about_water(check, index).error("levels", format!("{cause}; {advice}"));
        }
    }
}

/// Finds a rule that reads the ground from farther away than the limits allow, and says why.
fn too_far(layer: &Layer, ground: &Ground) -> Option<(&'static str, String)> {
    let ([across, along], samples) = (ground.def().spacing, limits::REACH_SAMPLES);
    let finest = across.min(along);
    // On a grid that is much coarser along one axis, even a short reach is many fine samples.
    let allowed = finest * f64::from(samples + 4) - field_slack(ground);
    let most = allowed.clamp(0.0, limits::REACH);
    Band::of_the_land(layer, false).find_map(|band| {
        let (key, meters) =
            (band.key(), band.reach().filter(|&meters| meters > most + 1e-6 || allowed < 0.0)?);
        let limit = format!("the limit is {most:.0} m, or {samples} ground samples");
        let advice =
            if key == "from_water" { "; write `inf` for an end with no limit" } else { "" };
        Some((key, format!("`{key}` reads the ground up to {meters} m away, but {limit}{advice}")))
    })
}
