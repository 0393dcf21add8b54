//! Words for a value that is outside a rule's range, above all for the rules that read the land.

use super::{Band, FieldSpec, Measure, Recipe, WaterMap};
use crate::math::{Lanes, Scalar};

/// Says that a value is outside a range. If the rounded value would look inside, it gets more
/// decimals.
pub(super) fn outside(
    what: &str,
    value: f64,
    decimals: usize,
    unit: &str,
    range: Option<[f64; 2]>,
) -> String {
    let [low, high] = range.unwrap_or_default();
    let looks_outside =
        |text: &String| text.parse().is_ok_and(|shown: f64| !(low..=high).contains(&shown));
    let text = (decimals..8).map(|decimals| format!("{value:.decimals$}")).find(looks_outside);
    format!("{what} {}{unit} is outside {low} to {high}", text.unwrap_or(value.to_string()))
}

/// Says why a band drops a cell at which it has measured `value`. `keeps` says what its soft edge keeps.
pub(super) fn outside_band(
    recipe: &Recipe,
    pivot: [f64; 2],
    band: &Band,
    value: f32,
    keeps: &str,
) -> String {
    let (layer, is_inside) = (&recipe.plan.layer, band.contains(Scalar.float(value)).any());
    let (key, measured) = (band.key(), f64::from(value));
    let ranged =
        |what: &str, value: f64, unit: &str, range: Option<[f64; 2]>| match (is_inside, range) {
            (true, Some([low, high])) => format!(
                "{what} {value:.1}{unit} is in the soft edge of {low} to {high}, which {keeps}"
            ),
            _ => outside(what, value, 1, unit, range),
        };
    match band.measure {
        Measure::Depth if value <= 0.0 => {
            format!(
                "it is on dry ground, but its {} needs water",
                if layer.depth.is_some() { key } else { "from_water" }
            )
        }
        Measure::Depth if layer.depth.is_some() => ranged(key, measured, " m", layer.depth),
        Measure::Depth => {
            let map = WaterMap(recipe.overlays.water.clone());
            let name =
                map.water_at(pivot).map(|(_, water)| &water.name).filter(|name| !name.is_empty());
            let name = name.map(|name| format!(" in {name:?}")).unwrap_or_default();
            format!("it is under {value:.2} m of water{name}, and the layer has no depth")
        }
        Measure::Aspect { .. } if value < 0.0 => {
            "aspect needs a slope, but the ground is level".to_owned()
        }
        Measure::Aspect { from, .. } => {
            let (compass, [start, end]) =
                ((from + value) % 360.0, layer.aspect.unwrap_or_default());
            let place = if is_inside { "in the soft edge of" } else { "outside" };
            let effect = if is_inside { format!(", which {keeps}") } else { String::new() };
            format!("aspect {compass:.1}° is {place} {start} to {end}{effect}")
        }
        Measure::Slope { radius } | Measure::Field(FieldSpec::Gradient { radius, .. }) => {
            ranged(&format!("slope over {radius} m of"), measured, "°", layer.slope)
        }
        Measure::Field(FieldSpec::Relief { .. }) => {
            ranged(key, measured, " m", layer.relief.map(|it| it.range))
        }
        Measure::Field(FieldSpec::Shore { reach }) if !is_inside && measured.abs() > reach => {
            let [low, high] = layer.from_water.unwrap_or_default();
            let place = if value < 0.0 { "out in the water" } else { "from any shore" };
            format!("from_water needs {low} to {high}, but it is over {reach} m {place}")
        }
        Measure::Field(FieldSpec::Shore { .. }) => ranged(key, measured, " m", layer.from_water),
        Measure::Field(FieldSpec::Cliffs { reach, .. }) if is_inside => {
            ranged(key, measured, " m", Some([0.0, reach]))
        }
        Measure::Field(FieldSpec::Cliffs { reach, .. }) => {
            let slope = layer.cliff_foot.map_or(0.0, |foot| foot.slope);
            format!(
                "cliff_foot needs higher ground of {slope}° within {reach} m, and there is none"
            )
        }
    }
}
