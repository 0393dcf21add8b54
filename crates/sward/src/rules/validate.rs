//! The values that rules may not have.

use std::collections::BTreeSet;

use super::habitat::{check_chains, check_habitat};
use super::{Biome, Layer, Mesh, Rules, Zone, ZoneKind, ZoneShape};
use crate::base::check::Check;
use crate::limits;
use crate::math::outline::Outline;
use crate::rules::MeshesByName;

const SHARE: [f64; 2] = [0.0, 1.0];
const ANGLE: [f64; 2] = [0.0, 90.0];
const DISTANCE: [f64; 2] = [0.0, limits::COORDINATE];

pub(crate) fn check_rules(rules: &Rules, check: &mut Check) {
    if rules.generator != 1 {
        let number = rules.generator;
        check.error("generator", format!("`generator` is {number}, but this Sward has only 1"));
    }
    let within_limits = check.count("meshes", rules.meshes.len(), limits::MESHES)
        & check.count("layers", rules.layers.len(), limits::LAYERS)
        & check.count("zones", rules.zones.len(), limits::ZONES)
        & check.count("keep_out", rules.keep_outs.len(), limits::ZONES)
        & check.count("masks", rules.masks.len(), limits::MASKS);
    check.numbers("quality", &[rules.quality], SHARE);
    check_biome(&rules.biome, check);
    rules.follow.check("", check.about("follow", "follow"));
    if !within_limits {
        return;
    }

    let mut names = BTreeSet::new();
    for (index, mesh) in rules.meshes.iter().enumerate() {
        check_mesh(mesh, about_mesh(check, index, mesh));
        if !names.insert(&mesh.name) {
            check.error("name", "an earlier mesh has the same name");
        }
    }

    let meshes = MeshesByName::new(&rules.meshes);
    for (index, layer) in rules.layers.iter().enumerate() {
        check_layer(index, layer, &rules.layers[..index], &meshes, check);
        check_habitat(layer, rules, check);
    }
    if check.problems.is_empty() {
        check_chains(rules, check);
    }
    for (index, mask) in rules.masks.iter().enumerate() {
        mask.check(check.about(format!("masks[{index}]"), format!("mask {:?}", mask.name)));
        if rules.masks[..index].iter().any(|other| other.name == mask.name) {
            check.error("name", "an earlier mask has the same name");
        }
    }
    for (index, keep_out) in rules.keep_outs.iter().enumerate() {
        keep_out
            .check(check.about(format!("keep_out[{index}]"), format!("keep-out {}", index + 1)));
    }
    for (index, zone) in rules.zones.iter().enumerate() {
        check_zone(zone, check.about(format!("zones[{index}]"), format!("zone {}", index + 1)));
    }
}

pub(crate) fn about_mesh<'a>(check: &'a mut Check, index: usize, mesh: &Mesh) -> &'a mut Check {
    check.about(format!("meshes[{index}]"), format!("mesh {:?}", mesh.name))
}

pub(crate) fn about_layer<'a>(check: &'a mut Check, index: usize, layer: &Layer) -> &'a mut Check {
    check.about(format!("layers[{index}]"), format!("layer {:?}", layer.name))
}

pub(crate) fn check_biome(biome: &Biome, check: &mut Check) {
    check.about("biome", "biome");
    check.numbers("size", &[biome.size], limits::BIOME_SIZE);
    check.numbers("octaves", &[biome.octaves.into()], [1.0, limits::BIOME_OCTAVES.into()]);
}

fn check_mesh(mesh: &Mesh, check: &mut Check) {
    check.name("name", &mesh.name);
    let [min, max] = mesh.bounds;
    let (sides, most) = (mesh.bounds.as_flattened(), limits::MESH_REACH);
    if !sides.iter().all(|side| side.abs() <= most) {
        check.error("bounds", format!("its box must be finite, and within {most} m of its pivot"));
    } else if (0..3).any(|axis| min[axis] > max[axis]) {
        check.error("bounds", "its box has a negative size");
    }
    if ![1, 4, 8].contains(&mesh.ground_points) {
        let count = mesh.ground_points;
        check.error("ground_points", format!("`ground_points` is {count}, but must be 1, 4 or 8"));
    }
    check.numbers("sink", &[mesh.sink], [-1.0, 1.0]);
    if let Some(foot) = mesh.foot() {
        check.numbers("foot.radius", &[foot.radius], [0.0, mesh.reach() * 2.0]);
        check.numbers("foot.depth", &[foot.depth], [-limits::MESH_REACH, limits::MESH_REACH]);
        let [low, high] = mesh.bounds;
        if (0..3).any(|axis| !(low[axis] - 1.0..=high[axis] + 1.0).contains(&foot.center[axis])) {
            check.error("foot.center", "its foot lies outside its box");
        }
    }
    mesh.follow.check("follow.", check);
    mesh.collider.iter().for_each(|solid| solid.check(check));
    if let Some(profile) = &mesh.wind {
        profile.check("wind.", check);
    }
}

/// Checks a layer, and that it shares no name or key with `others`.
fn check_layer<'a>(
    index: usize,
    layer: &Layer,
    others: impl IntoIterator<Item = &'a Layer>,
    meshes: &MeshesByName<'_>,
    check: &mut Check,
) {
    about_layer(check, index, layer).name("name", &layer.name);
    if let Some(key) = &layer.key {
        check.name("key", key);
    }
    match others.into_iter().find(|other| other.name == layer.name || other.key() == layer.key()) {
        Some(twin) if twin.name == layer.name => check.error("name", "another layer has this name"),
        Some(twin) => {
            check.error("key", format!("layer {:?} has the same key, {:?}", twin.name, twin.key()));
        }
        None => {}
    }
    check.numbers("spacing", &[layer.spacing], limits::SPACING);
    check.numbers("radius", &[layer.radius.into()], [0.0, limits::RADIUS.into()]);
    check.numbers("density", &[layer.density], SHARE);
    check.range("jitter", Some(layer.jitter), [0.0, limits::JITTER]);
    let scale_is_valid = check.range("scale", Some(layer.scale), limits::SCALE);
    check.numbers("max_tilt", &[layer.max_tilt], ANGLE);
    check.range("slope", layer.slope, ANGLE);
    check.range("altitude", layer.altitude, [f64::NEG_INFINITY, f64::INFINITY]);
    check.range("biome", layer.biome, SHARE);
    check.range("fade", layer.fade.map(|fade| [fade.start, fade.end]), DISTANCE);
    check.numbers("shadow.distance", layer.shadow.distance.as_slice(), DISTANCE);
    layer.follow.check("follow.", check);
    check_zone_filter(layer, check);
    check_choices(layer, meshes, check);

    let placed = layer.meshes.iter().filter_map(|choice| meshes.get(&choice.mesh));
    let most = limits::MESH_REACH;
    let mut too_large = placed.filter(|m| m.reach() <= most && m.reach() * layer.scale[1] > most);
    if scale_is_valid && let Some(Mesh { name, .. }) = too_large.next() {
        check.error(
            "scale",
            format!("`scale` takes mesh {name:?} more than {most} m from its pivot"),
        );
    }
}

fn check_zone_filter(layer: &Layer, check: &mut Check) {
    let filter = &layer.zone;
    for tag in &filter.tags {
        check.name("zone.tags", tag);
    }
    for (key, band, kind, kind_name) in [
        ("zone.from_center", filter.from_center, ZoneKind::Room, "rooms"),
        ("zone.from_edge", filter.from_edge, ZoneKind::Corridor, "corridors"),
    ] {
        check.range(key, band, SHARE);
        if band.is_some() && !filter.admits(kind) {
            check.error(key, format!("`{key}` measures {kind_name}, which `zone.kind` rules out"));
        }
    }
}

fn check_choices(layer: &Layer, meshes: &MeshesByName<'_>, check: &mut Check) {
    if layer.meshes.is_empty() {
        check.error("meshes", "`meshes` must list at least one mesh");
    }
    if !check.count("meshes", layer.meshes.len(), limits::MESHES_IN_LAYER) {
        return;
    }
    let by_weight = layer.meshes.iter().any(|choice| choice.weight.is_some());
    for (index, choice) in layer.meshes.iter().enumerate() {
        let entry = format!("meshes[{index}]");
        if meshes.get(&choice.mesh).is_none() {
            check.error(&format!("{entry}.mesh"), format!("no mesh is named {:?}", choice.mesh));
        }
        check.range(&format!("{entry}.range"), choice.range, [0.0, 2.0]);
        check.numbers(&format!("{entry}.weight"), choice.weight.as_slice(), [0.0, 1e12]);
        if by_weight && (choice.weight.is_none() || choice.range.is_some()) {
            check.error(&entry, "where one mesh has a `weight`, each needs one, and no `range`");
        }
    }
}

pub(crate) fn check_zone(zone: &Zone, check: &mut Check) {
    for tag in &zone.tags {
        check.name("tags", tag);
    }
    match &zone.shape {
        ZoneShape::Rect(rect) => check_rect(rect, check),
        ZoneShape::Polygon(points) => check_polygon(points, check),
        ZoneShape::Path(points, width) => check_path(points, *width, check),
    }
}

fn check_points(key: &str, points: &[[f64; 2]], fewest: usize, check: &mut Check) -> bool {
    if points.len() < fewest {
        check.error(key, format!("`{key}` needs at least {fewest} points"));
        return false;
    }
    check.count(key, points.len(), limits::ZONE_POINTS)
        && check.coordinates(key, points.as_flattened())
}

pub(crate) fn check_rect(rect @ [x0, z0, x1, z1]: &[f64; 4], check: &mut Check) {
    if check.coordinates("rect", rect) && (x0 >= x1 || z0 >= z1) {
        check.error("rect", "`rect` is [x0, z0, x1, z1], and needs x0 < x1 and z0 < z1");
    }
}

pub(crate) fn check_polygon(points: &[[f64; 2]], check: &mut Check) {
    if check_points("polygon", points, 3, check)
        && let Some(fault) = Outline::polygon(points).fault()
    {
        check.error("polygon", format!("`polygon` {fault}"));
    }
}

pub(crate) fn check_path(points: &[[f64; 2]], width: f64, check: &mut Check) {
    check_points("path", points, 2, check);
    check.numbers("width", &[width], [0.001, limits::COORDINATE]);
}
