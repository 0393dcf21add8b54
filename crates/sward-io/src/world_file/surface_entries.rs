//! The entries of `[[surfaces]]`, and the surfaces that they stand for.

use std::path::PathBuf;

use sward::{Ground, MeshSurface, Placed, Problem, Rules, Triangles};

#[derive(Clone, Debug)]
pub(crate) struct SurfaceEntry {
    /// For a placed group, it is not yet at an instance.
    pub(super) surface: MeshSurface,
    pub(super) source: SurfaceSource,
}

#[derive(Clone, Debug)]
pub(super) enum SurfaceSource {
    /// The entry only declares a name.
    Game,
    /// A glTF file, and its `node`.
    File(PathBuf, Option<String>),
    /// The name of a placed group.
    Placed(String),
}

impl SurfaceEntry {
    /// There is always at least one, so that the name is known.
    fn surfaces(&self, groups: &[Placed], rules: &Rules, ground: &Ground) -> Vec<MeshSurface> {
        let MeshSurface { name, triangles, center, .. } = &self.surface;
        let SurfaceSource::Placed(group) = &self.source else { return vec![self.surface.clone()] };
        // Whatever is wrong with the group is reported for it.
        let group = groups.iter().find(|known| known.name == *group);
        let all = group.and_then(|group| group.surfaces(name, triangles, rules, ground).ok());
        let mut all = all.unwrap_or_default();
        all.iter_mut().for_each(|surface| surface.center = *center);
        all.extend(all.is_empty().then(|| MeshSurface::new(name, Triangles::default())));
        all
    }
}

/// Gives the rules the surfaces of some entries. Returns where those of each entry end.
pub(super) fn set_surfaces(
    rules: &mut Rules,
    entries: &[SurfaceEntry],
    groups: &[Placed],
    ground: &Ground,
) -> Vec<usize> {
    let mut all = Vec::new();
    let add = |entry: &SurfaceEntry| {
        all.extend(entry.surfaces(groups, rules, ground));
        all.len()
    };
    let ends = entries.iter().map(add).collect();
    rules.surfaces = all;
    ends
}

/// Makes the problems of surfaces point to their entries, and keeps one for each key of an entry.
pub(super) fn point_to_entries(problems: &mut Vec<Problem>, ends: &[usize]) {
    let mut seen = std::collections::BTreeSet::new();
    problems.retain_mut(|Problem { path, .. }| {
        let parts = path.strip_prefix("surfaces[").and_then(|rest| rest.split_once(']'));
        let Some((Ok(index), key)) = parts.map(|(index, key)| (index.parse::<usize>(), key)) else {
            return true;
        };
        *path = format!("surfaces[{}]{key}", ends.partition_point(|&end| end <= index));
        seen.insert(path.clone())
    });
}
