//! Validates the rows of a rule set.

use std::collections::BTreeSet;

use super::keys::KeyStruct;
use super::layer::check_choices;
use super::path::{FindPath, check_path_exists, length};
use super::{Face, FollowMode, Mesh, MeshesByName, Path, Row, Rules, about_row};
use crate::base::check::Check;
use crate::{NameKind, limits};

pub(super) fn check_rows(rules: &Rules, meshes: &MeshesByName<'_>, check: &mut Check) {
    let (mut names, mut total) = (BTreeSet::new(), 0.0);
    for (index, row) in rules.rows.iter().enumerate() {
        about_row(check, index, row);
        if !names.insert(&row.name) {
            check.error("name", "another row has this name");
        }
        total += check_row(row, rules, meshes, &|name| rules.paths.get(name), check);
        check_row_total(total, check);
    }
}

/// Checks a row, and returns about how many instances it has. That is 0 once there is any problem.
pub(crate) fn check_row<'a>(
    row: &'a Row,
    rules: &Rules,
    meshes: &MeshesByName<'_>,
    find_path: FindPath<'a, '_>,
    check: &mut Check,
) -> f64 {
    let known_problems = check.problems.len();
    if rules.layer_named(&row.name).is_some() {
        check.error("name", "a layer has this name or key");
    }
    check_keys(row, rules, meshes, check);
    check_path_exists(row.route.name(), find_path, check);
    let own = Vec::from_iter(row.meshes.iter().filter_map(|choice| meshes.get(&choice.mesh)));
    if check.problems.len() == known_problems {
        check_meshes(row, &own, rules, check);
    }
    let path = row.route.path(find_path).filter(|_| check.problems.is_empty());
    path.map_or(0.0, |path| size(row, path, row.spacing_with(own)))
}

/// Checks the number of instances in all the rows up to the current one.
pub(crate) fn check_row_total(total: f64, check: &mut Check) {
    let most = limits::ROW_INSTANCES as f64;
    if total > most && check.problems.is_empty() {
        let cause = format!("the rows come to about {total:.1e} instances");
        check.error("spacing", format!("{cause}, but the limit is {most:e}"));
    }
}

fn check_keys(row: &Row, rules: &Rules, meshes: &MeshesByName<'_>, check: &mut Check) {
    let exists = |kind, name: &str| match kind {
        NameKind::Mesh => meshes.get(name).is_some(),
        _ => rules.mask(name).is_some(),
    };
    row.check_keys_and_names("", &exists, check);
    check_choices(&row.meshes, check);
    row.route.check(check);
    if row.offset.is_empty() {
        check.error("offset", "`offset` must list at least one line");
    }
    if row.stretch && row.face == Face::Random {
        check.error("face", "with `stretch`, each piece must `face` \"along\" to meet the next");
    }
}

/// Checks that the meshes fit a row whose keys are valid.
fn check_meshes(row: &Row, meshes: &[&Mesh], rules: &Rules, check: &mut Check) {
    let ([least, greatest], most) = (limits::SPACING, limits::MESH_REACH);
    let first = |is_wrong: &dyn Fn(&Mesh) -> bool| meshes.iter().find(|mesh| is_wrong(mesh));
    let spacing = row.spacing_with(meshes.iter().copied());
    if let Some(Mesh { name, .. }) = first(&|mesh| row.stretch && mesh.length() < least) {
        check.error("stretch", format!("mesh {name:?} has no length along Z to `stretch`"));
    } else if !(least..=greatest).contains(&spacing) {
        check.error("spacing", format!("it needs a `spacing`, as its meshes are {spacing} m long"));
    }
    if let Some(Mesh { name, .. }) =
        first(&|mesh| mesh.reach() <= most && mesh.reach() * row.scale[1] > most)
    {
        let cause = format!("`scale` takes mesh {name:?} more than {most} m from its pivot");
        check.error("scale", cause);
    }
    let rule = |mesh: &Mesh| rules.follow.for_mesh(&row.follow, mesh);
    if let Some(mesh) = first(&|mesh| rule(mesh).mode == FollowMode::Regrow) {
        rule(mesh).check_not_regrow(check);
    }
}

/// About how many instances a row has. Each corner of a line counts as one, since it takes memory too.
fn size(row: &Row, path: &Path, spacing: f64) -> f64 {
    let (line, mut meters, mut turning) = (path.line(), 0.0, 0.0);
    let mut last_way = None;
    for &ends @ [from, to] in line.array_windows() {
        let step = length(ends);
        let way = [0, 1].map(|axis| (to[axis] - from[axis]) / step.max(1e-6));
        turning += last_way.replace(way).map_or(0.0, |last| length([last, way]));
        meters += step;
    }
    // A stretched line is longer than its path where it goes around the outside of a corner.
    let detour = |offset: f64| if row.stretch { 2.0 * turning * offset.abs() } else { 0.0 };
    row.offset.iter().map(|&offset| (meters + detour(offset)) / spacing + line.len() as f64).sum()
}
