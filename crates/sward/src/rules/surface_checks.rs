//! Checks the surfaces, and the keys of a layer that depend on whether it grows on one.

use super::keys::{ANGLE, ANY_SLANT};
use super::{FollowOverrides, Layer, MeshSurface, Rules};
use crate::base::Check;
use crate::limits;
use crate::math::Box3;

/// The names under which a layer on a surface reads the four channels of its vertex colors.
pub(crate) const VERTEX_MASKS: [&str; 4] =
    ["vertex_red", "vertex_green", "vertex_blue", "vertex_alpha"];

impl Rules {
    /// Whether a surface has this name, or a layer expects surfaces of this name.
    pub(crate) fn has_surfaces_named(&self, name: &str) -> bool {
        self.layers.iter().any(|layer| layer.grows_on(name))
            || self.surfaces.iter().any(|surface| surface.name == name)
    }

    /// Whether a name in `avoid` means surfaces. A layer, a row or a group of that name comes first.
    pub(crate) fn means_surfaces(&self, name: &str) -> bool {
        self.layer_named(name).is_none()
            && !self.has_outlines(name)
            && self.has_surfaces_named(name)
    }
}

/// Checks a surface, and that the ids of the layers on it reach that far.
pub(crate) fn check_surface(surface: &MeshSurface, layers: &[Layer], check: &mut Check) {
    if surface.check(check)
        && let Some(bounds) = surface.bounds()
    {
        check_reach(&surface.name, &bounds, layers, check);
    }
}

pub(crate) fn check_reach(name: &str, bounds: &Box3, layers: &[Layer], check: &mut Check) {
    let far = bounds.min.iter().chain(&bounds.max).fold(0.0, |far, side| side.abs().max(far));
    let reach = |layer: &Layer| limits::SURFACE_CELLS * layer.spacing;
    let is_short =
        |layer: &&Layer| layer.grows_on(name) && layer.spacing > 0.0 && reach(layer) < far;
    let limit = match layers.iter().find(is_short) {
        _ if far > limits::COORDINATE => format!("the limit is {} m", limits::COORDINATE),
        None => return,
        Some(layer) => format!(
            "the ids of layer {:?} reach only {:.0} m; raise its `spacing`, or add the surface \
             nearer to zero and then move it",
            layer.name,
            reach(layer)
        ),
    };
    check.error("position", format!("it extends {far:.0} m from zero, but {limit}"));
}

pub(super) fn check_surfaces(rules: &Rules, check: &mut Check) {
    for (index, surface) in rules.surfaces.iter().enumerate() {
        // Naming the subject takes longer than the checks, and there may be a million surfaces.
        if Check::run(|quiet| check_surface(surface, &rules.layers, quiet)).is_err() {
            check.about(format!("surfaces[{index}]"), format!("surface {:?}", surface.name));
            check_surface(surface, &rules.layers, check);
        }
    }
}

pub(super) fn check_keys_for_place(layer: &Layer, rules: &Rules, check: &mut Check) {
    match layer.on.is_empty() {
        true => check_ground_layer(layer, rules, check),
        false => check_surface_layer(layer, rules, check),
    }
}

fn check_ground_layer(layer: &Layer, rules: &Rules, check: &mut Check) {
    let is_overhang = |degrees: &f64| ANGLE[1] < *degrees && *degrees <= ANY_SLANT[1];
    let tilt = Some(layer.max_tilt).filter(|&degrees| degrees != ANY_SLANT[1]);
    for (key, degrees) in [("slope", layer.slope.map(|[_, most]| most)), ("max_tilt", tilt)] {
        if let Some(degrees) = degrees.filter(is_overhang) {
            let cause = format!("`{key}` has {degrees}, but must be from 0 to 90 on the ground");
            check.error(key, format!("{cause}; only a layer with `on` can go up to 180"));
        }
    }
    for (list, at, entry) in layer.neighbors().take(2 * limits::NEIGHBORS) {
        let (name, meters, most) = (&entry.layer, entry.distance, limits::SURFACE_DISTANCE);
        let (field, cause) = if let Some(other) = rules.layer_named(name) {
            let Some(surface) = other.on.first() else { continue };
            let advice = format!("to keep out from under its surfaces, avoid {surface:?}");
            (
                "layer",
                format!("`{list}` cannot name {name:?}, which is not on the ground; {advice}"),
            )
        } else if !rules.means_surfaces(name) {
            continue;
        } else if list == "near" {
            ("layer", format!("`near` cannot name the surface {name:?}; only `avoid` can"))
        } else if meters > most {
            ("distance", format!("`distance` is {meters}, but from a surface the limit is {most}"))
        } else {
            continue;
        };
        check.error(format!("{list}[{at}].{field}"), cause);
    }
}

fn check_surface_layer(layer: &Layer, rules: &Rules, check: &mut Check) {
    const LAND: &str = "it reads the ground around a place";
    const WATER: &str = "surfaces know no water; use `altitude`";
    for (key, is_set, why) in [
        ("aspect", layer.aspect.is_some(), "it reads the ground's slope; use a mask"),
        ("slope.radius", layer.slope_radius != 0.0, LAND),
        ("relief", layer.relief.is_some(), LAND),
        ("cliff_foot", layer.cliff_foot.is_some(), LAND),
        ("depth", layer.depth.is_some(), WATER),
        ("from_water", layer.from_water.is_some(), WATER),
        ("floats", layer.floats, WATER),
        ("zone", !layer.zone.is_any(), "zones are rooms on the ground; use a keep-out or a mask"),
        ("near", !layer.near.is_empty(), "it measures along the ground; use `clumps` or a mask"),
        ("follow", layer.follow != FollowOverrides::default(), "its plants follow their surface"),
    ] {
        if is_set {
            check.error(key, format!("`{key}` cannot apply to a layer with `on`: {why}"));
        }
    }
    for (at, entry) in layer.avoid.iter().enumerate().take(limits::NEIGHBORS) {
        let name = &entry.layer;
        let is_other = match rules.layer_named(name) {
            Some(other) => other.key() != layer.key(),
            None => rules.has_outlines(name) || rules.has_surfaces_named(name),
        };
        if is_other {
            let cause = format!("a layer with `on` can only avoid itself, and not {name:?}");
            check.error(format!("avoid[{at}].layer"), cause);
        }
    }
}
