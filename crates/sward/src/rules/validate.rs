//! Validates a rule set. Each key's own limits are declared with the key. The checks here are those
//! that compare several keys, and those of fields that are not keys.

use std::collections::BTreeSet;

use super::keys::KeyStruct;
use super::layer::check_choices;
use super::neighbors::{
    check_chains, check_group_distances, check_neighbor_groups, check_own_distance,
};
use super::row_checks::check_rows;
use super::surface_checks::{VERTEX_MASKS, check_keys_for_place, check_surfaces};
use super::{
    Biome, Layer, Mesh, MeshesByName, Path, Rules, ZoneKind, about_layer, about_mesh,
    check_path_exists, check_zone,
};
use crate::base::check::Check;
use crate::{Error, NameKind, limits};

impl Rules {
    /// Checks the rules. The error lists every value that Sward would refuse.
    pub fn validate(&self) -> Result<(), Error> {
        let mut check = Check::default();
        check_rules(self, &mut check);
        check.finish()
    }
}

pub(crate) fn check_rules(rules: &Rules, check: &mut Check) {
    if rules.generator != 1 {
        let number = rules.generator;
        check.error("generator", format!("`generator` is {number}, but this Sward has only 1"));
    }
    let within_limits = check.count("meshes", rules.meshes.len(), limits::MESHES)
        & check.count("layers", rules.layers.len(), limits::LAYERS)
        & check.count("zones", rules.zones.len(), limits::ZONES)
        & check.count("keep_out", rules.keep_outs.len(), limits::ZONES)
        & check.count("water", rules.waters.len(), limits::WATERS)
        & check.count("rows", rules.rows.len(), limits::ROWS)
        & check.count("neighbor_groups", rules.neighbor_groups.len(), limits::NEIGHBOR_GROUPS)
        & check.count("surfaces", rules.surfaces.len(), limits::SURFACES)
        & check.count("paths", rules.paths.len(), limits::PATHS)
        & check.count("masks", rules.masks.len(), limits::MASKS);
    rules.check_keys("", check);
    check_biome(&rules.biome, check);
    rules.follow.check_keys("", check.about("follow", "follow"));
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
    (0..rules.layers.len()).for_each(|index| check_layer(index, rules, &meshes, check));
    if check.problems.is_empty() {
        check_chains(rules, check);
    }
    for (index, mask) in rules.masks.iter().enumerate() {
        mask.check(check.about(format!("masks[{index}]"), format!("mask {:?}", mask.name)));
        if rules.masks[..index].iter().any(|other| other.name == mask.name) {
            check.error("name", "an earlier mask has the same name");
        }
    }
    let find_path = &|name: &str| rules.paths.get(name);
    for (index, keep_out) in rules.keep_outs.iter().enumerate() {
        keep_out
            .check(check.about(format!("keep_out[{index}]"), format!("keep-out {}", index + 1)));
        check_path_exists(keep_out.area.path_name(), find_path, check);
    }
    for (name, path) in &rules.paths {
        check_named_path(name, path, check);
    }
    for (index, water) in rules.waters.iter().enumerate() {
        water.check(about_water(check, index));
        water.check_with_paths(find_path, check);
    }
    check_rows(rules, &meshes, check);
    check_surfaces(rules, check);
    check_neighbor_groups(rules, &meshes, check);
    for (index, zone) in rules.zones.iter().enumerate() {
        check_zone(zone, check.about(format!("zones[{index}]"), format!("zone {}", index + 1)));
    }
}

pub(crate) fn about_water(check: &mut Check, index: usize) -> &mut Check {
    check.about(format!("water[{index}]"), format!("water {}", index + 1))
}

pub(crate) fn check_named_path(name: &str, path: &Path, check: &mut Check) {
    check.about(format!("paths.{name}"), format!("path {name:?}")).name("name", name);
    path.check("points", check);
}

pub(crate) fn check_biome(biome: &Biome, check: &mut Check) {
    biome.check_keys("", check.about("biome", "biome"));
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
    mesh.check_keys("", check);
    if let Some(foot) = mesh.foot() {
        check.numbers("foot.radius", &[foot.radius], [0.0, mesh.reach() * 2.0]);
        check.numbers("foot.depth", &[foot.depth], [-limits::MESH_REACH, limits::MESH_REACH]);
        let [low, high] = mesh.bounds;
        if (0..3).any(|axis| !(low[axis] - 1.0..=high[axis] + 1.0).contains(&foot.center[axis])) {
            check.error("foot.center", "its foot lies outside its box");
        }
    }
    mesh.collider.iter().for_each(|solid| solid.check(check));
    if let Some(profile) = &mesh.wind {
        profile.check("wind.", check);
    }
}

/// Checks a layer, and that no earlier layer has its name or its key.
fn check_layer(index: usize, rules: &Rules, meshes: &MeshesByName<'_>, check: &mut Check) {
    let (layer, mut earlier) = (&rules.layers[index], rules.layers[..index].iter());
    let exists = |kind, name: &str| match kind {
        NameKind::Mesh => meshes.get(name).is_some(),
        NameKind::Mask => {
            rules.mask(name).is_some() || (!layer.on.is_empty() && VERTEX_MASKS.contains(&name))
        }
        NameKind::Layer => {
            rules.layer_named(name).is_some()
                || rules.has_outlines(name)
                || rules.has_surfaces_named(name)
        }
        NameKind::Path => rules.paths.contains_key(name),
        NameKind::Surface => rules.has_surfaces_named(name),
    };
    layer.check_keys_and_names("", &exists, about_layer(check, index, layer));
    match earlier.find(|other| other.name == layer.name || other.key() == layer.key()) {
        Some(twin) if twin.name == layer.name => check.error("name", "another layer has this name"),
        Some(twin) => {
            check.error("key", format!("layer {:?} has the same key, {:?}", twin.name, twin.key()));
        }
        None => {}
    }
    check_view_distance(layer, check);
    check_zone_filter(layer, check);
    check_keys_for_place(layer, rules, check);
    check_choices(&layer.meshes, check);
    check_own_distance(layer, rules, check);
    check_group_distances(layer, rules, check);

    let ([low, high], [least, greatest]) = (layer.scale, limits::SCALE);
    let scale_is_valid = least <= low && low <= high && high <= greatest;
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

fn check_view_distance(layer: &Layer, check: &mut Check) {
    let (cells, most) = (layer.viewer_radius(), limits::RADIUS);
    if layer.view_distance.is_some() && cells > most && layer.has_valid_keys() {
        let cause =
            format!("`view_distance` is a radius of {cells} cells, but the limit is {most}");
        check.error("view_distance", format!("{cause}; lower it, or raise `spacing`"));
    }
}

fn check_zone_filter(layer: &Layer, check: &mut Check) {
    let filter = &layer.zone;
    for (key, band, kind, kind_name) in [
        ("zone.from_center", filter.from_center, ZoneKind::Room, "rooms"),
        ("zone.from_edge", filter.from_edge, ZoneKind::Corridor, "corridors"),
    ] {
        if band.is_some() && !filter.admits(kind) {
            check.error(key, format!("`{key}` measures {kind_name}, which `zone.kind` rules out"));
        }
    }
}
