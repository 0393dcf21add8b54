//! Warnings about rules that are valid, but are probably mistakes.

use super::ground_checks::check_with_ground;
use super::warnings_land::{warn_of_land_rules, warn_of_waters};
use super::warnings_surfaces::warn_of_missing_surfaces;
use super::{NoFooting, RowPlan, draw_spans, first_uncovered};
use crate::base::Check;
use crate::math::Rect;
use crate::rules::validate::check_rules;
use crate::rules::{MeshesByName, about_layer, about_mesh, about_row};
use crate::{Ground, Layer, MeshChoice, Problem, Rules, ZoneKind, limits};

/// No plant extends this many meters from its pivot. A mesh that does was probably made in
/// centimeters.
const SUSPECT_REACH: f64 = 500.0;

impl Rules {
    /// Lists every error in the rules, and also warnings, such as for a layer that can never grow.
    /// Some of both are only found if you pass the ground.
    pub fn problems(&self, ground: Option<&Ground>) -> Vec<Problem> {
        let mut check = Check::default();
        check_rules(self, &mut check);
        let is_valid = check.problems.is_empty();
        ground.inspect(|ground| check_with_ground(self, ground, &mut check));
        warn(self, ground, &mut check);
        if is_valid {
            warn_of_waters(self, ground, &mut check);
            warn_of_rows(self, ground, &mut check);
        }
        check.problems
    }
}

/// Adds warnings for the meshes and layers in which `check` has found no error.
fn warn(rules: &Rules, ground: Option<&Ground>, check: &mut Check) {
    if rules.layers.len() > limits::LAYERS || rules.meshes.len() > limits::MESHES {
        return;
    }
    let faulty: std::collections::BTreeSet<_> =
        check.problems.iter().filter_map(|p| Some(p.path.split_once('.')?.0.to_owned())).collect();
    let heights = ground.map(Ground::height_range);
    let needs_ground = rules.surfaces.is_empty()
        && (rules.layers.is_empty() || rules.layers.iter().any(|layer| layer.on.is_empty()));
    if heights == Some(None) && needs_ground {
        check.about("ground", "ground").warn("heights", "it is all holes, so nothing can grow");
    }
    for (index, mesh) in rules.meshes.iter().enumerate() {
        let reach = mesh.reach();
        if reach > SUSPECT_REACH && !faulty.contains(&format!("meshes[{index}]")) {
            let advice = "if it was not made in meters, give its layers a small `scale`";
            let cause = format!("its box reaches {reach:.0} m from its pivot; {advice}");
            about_mesh(check, index, mesh).warn("bounds", cause);
        }
    }
    for (index, layer) in rules.layers.iter().enumerate() {
        if layer.enabled && !faulty.contains(&format!("layers[{index}]")) {
            about_layer(check, index, layer);
            warn_of_barren_filters(layer, heights.flatten().filter(|_| layer.on.is_empty()), check);
            warn_of_missing_surfaces(layer, rules, check);
            warn_of_missing_zones(layer, rules, check);
            warn_of_unchosen_meshes(&layer.meshes, check);
            warn_of_idle_settings(layer, rules, check);
            warn_of_idle_habitat(layer, rules, check);
            warn_of_land_rules(layer, rules, ground, check);
        }
    }
}

fn warn_of_barren_filters(layer: &Layer, heights: Option<[f32; 2]>, check: &mut Check) {
    let mut barren = |key, cause: &str| check.warn(key, format!("can never grow: {cause}"));
    if layer.density == 0.0 {
        barren("density", "`density` is 0");
    }
    if layer.biome_band().is_some_and(|[low, high]| low == high) {
        barren("biome", "its `biome` band has no width");
    }
    if layer.on.is_empty() && layer.slope.is_some_and(|[low, _]| low == 90.0) {
        barren("slope", "no ground has a `slope` of 90");
    }
    let Some([lowest, highest]) = heights else { return };
    if layer.altitude.is_some_and(|[low, high]| low as f32 > highest || (high as f32) < lowest) {
        let ground = format!("the ground, which runs from {lowest} to {highest} m");
        barren("altitude", &format!("its `altitude` misses {ground}"));
    }
    if lowest == highest && layer.slope.is_some_and(|[low, _]| low > 0.0 && low < 90.0) {
        barren("slope", "it needs a `slope`, and the ground is level");
    }
}

fn warn_of_missing_zones(layer: &Layer, rules: &Rules, check: &mut Check) {
    let filter = &layer.zone;
    let in_walls = filter.admits(ZoneKind::Wall);
    let mut fitting = rules.zones.iter().filter(|zone| filter.fits(&zone.tags));
    let has_a_place = (in_walls && filter.tags.is_empty())
        || fitting.any(|z| filter.admits(z.kind()) || (in_walls && z.kind() == ZoneKind::Room));
    if !has_a_place {
        let mut cause = "can never grow until there is a zone with a fitting kind".to_owned();
        if !filter.tags.is_empty() {
            cause += &format!(" and a tag among {:?}", filter.tags);
        }
        check.warn("zone", cause);
    }
}

fn warn_of_unchosen_meshes(meshes: &[MeshChoice], check: &mut Check) {
    let spans = draw_spans(meshes);
    if spans.iter().all(|[start, end]| start >= end) {
        return check.warn("meshes", "can never grow: no draw from 0 to 1 chooses a mesh");
    }
    for (index, &[start, end]) in spans.iter().enumerate() {
        if first_uncovered(&spans[..index], start) >= end {
            let cause = if start >= end {
                "its share of the draws from 0 to 1 is empty"
            } else {
                "earlier entries take all its draws; give each a `range` or a `weight`"
            };
            let name = &meshes[index].mesh;
            check.warn(&format!("meshes[{index}]"), format!("{name:?} is never chosen: {cause}"));
        }
    }
}

fn warn_of_idle_settings(layer: &Layer, rules: &Rules, check: &mut Check) {
    let mut meshes = layer.meshes.iter().filter_map(|choice| rules.mesh(&choice.mesh));
    let follows_aligned = |mesh| rules.follow.for_layer(layer, mesh).align;
    if !layer.align && layer.max_tilt < 90.0 && !meshes.any(follows_aligned) {
        check.warn("max_tilt", "`max_tilt` does nothing without `align = true`");
    }
    let reach = f64::from(layer.radius_in_cells()) * layer.spacing;
    if let Some(fade) = layer.fade.filter(|fade| fade.start > reach) {
        let start = fade.start;
        let key = if layer.view_distance.is_some() { "view_distance" } else { "radius" };
        let cause = format!("`fade` starts at {start} m, but `{key}` reaches only {reach:.1} m");
        check.warn("fade", format!("{cause}, so instances pop in"));
    }
}

fn warn_of_idle_habitat(layer: &Layer, rules: &Rules, check: &mut Check) {
    let Layer { soft, slope, altitude, .. } = layer;
    for (key, width, is_set) in [
        ("slope", soft.slope, slope.is_some()),
        ("altitude", soft.altitude, altitude.is_some()),
        ("biome", soft.biome, layer.biome_band().is_some()),
        ("aspect", soft.aspect, layer.aspect.is_some()),
        ("depth", soft.depth, layer.depth.is_some()),
        ("from_water", soft.from_water, layer.from_water.is_some()),
        ("relief", soft.relief, layer.relief.is_some()),
        ("cliff_foot", soft.cliff_foot, layer.cliff_foot.is_some()),
    ] {
        if width > 0.0 && !is_set {
            check
                .warn(&format!("soft.{key}"), format!("`soft.{key}` does nothing without `{key}`"));
        }
    }
    if layer.thins && layer.collision {
        let cause = "`thins` does nothing with `collision`, which every player must have alike";
        check.warn("thins", cause);
    }
    if layer.clumps.is_some_and(|clumps| clumps.cover == 0.0) {
        check.warn("clumps.cover", "can never grow: its clumps cover nothing");
    }
    let is_off = |name: &str| rules.layer_named(name).is_some_and(|other| !other.enabled);
    if !layer.near.is_empty() && layer.near.iter().all(|near| is_off(&near.layer)) {
        check.warn("near", "can never grow: every layer that it grows `near` is disabled");
    }
}

/// The rules must be valid.
fn warn_of_rows(rules: &Rules, ground: Option<&Ground>, check: &mut Check) {
    let meshes = MeshesByName::new(&rules.meshes);
    for (index, row) in rules.rows.iter().enumerate() {
        warn_of_unchosen_meshes(&row.meshes, about_row(check, index, row));
        let plan = RowPlan::new(rules, &meshes, row);
        if row.density == 0.0 {
            check.warn("density", "it is empty, since `density` is 0");
        } else if plan.tracks_unlike(None).next().is_none() {
            check.warn("path", "it is empty, since its path has no length");
        }
        if (1..row.offset.len()).any(|line| row.offset[..line].contains(&row.offset[line])) {
            check.warn("offset", "`offset` has a number twice, so two lines are in the same place");
        }
        let Some(ground) = ground else { continue };
        let (mut all, mut adrift) = (0, 0);
        for spot in plan.spots_near(Rect::WORLD) {
            all += 1;
            adrift += u64::from(plan.stand(&spot, ground) == Err(NoFooting::NoGround));
        }
        if adrift > 0 {
            let cause = "have no ground under them, and are left out";
            check.warn("path", format!("{adrift} of its {all} instances {cause}"));
        }
    }
}
