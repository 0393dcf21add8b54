//! Checks how layers depend on each other, and on placed groups and rows, through `avoid` and `near`.

use std::collections::BTreeSet;

use super::keys::KeyStruct;
use super::{CHUNK, FollowMode, Layer, MeshesByName, Neighbor, Rules, about_layer};
use crate::base::check::Check;
use crate::{NameKind, limits};

impl Layer {
    /// Returns the distance that the layer's instances keep from each other, if it avoids itself.
    pub(crate) fn own_distance(&self, rules: &Rules) -> Option<f64> {
        let is_own = |entry: &&Neighbor| {
            rules.layer_named(&entry.layer).is_some_and(|other| other.key() == self.key())
        };
        self.avoid
            .iter()
            .filter(is_own)
            .map(|entry| entry.distance)
            .reduce(f64::max)
            .filter(|&meters| meters > 0.0)
    }

    /// Lists each entry of `avoid` and `near`, with the list's name and the entry's index in it.
    pub(crate) fn neighbors(&self) -> impl Iterator<Item = (&'static str, usize, &Neighbor)> {
        let lists = [("avoid", &self.avoid), ("near", &self.near)].into_iter();
        lists.flat_map(|(key, list)| {
            list.iter().enumerate().map(move |(at, entry)| (key, at, entry))
        })
    }
}

/// Checks the entries in which a layer names itself.
pub(super) fn check_own_distance(layer: &Layer, rules: &Rules, check: &mut Check) {
    if layer.avoid.len().max(layer.near.len()) > limits::NEIGHBORS {
        return;
    }
    for (list, at, entry) in layer.neighbors() {
        if rules.layer_named(&entry.layer).is_none_or(|other| other.key() != layer.key()) {
            continue;
        }
        let key = |field: &str| format!("{list}[{at}].{field}");
        let (cells, most) =
            (entry.distance / layer.spacing + 2.0 * layer.jitter[1], limits::OWN_DISTANCE);
        if list == "near" {
            check.error(key("layer"), "it cannot grow near itself; use `clumps`");
        } else if layer.on.is_empty() && regrows(layer, rules) {
            check.error(key("layer"), "a layer that regrows cannot avoid itself");
        } else if cells > most && entry.has_valid_keys() {
            let cause =
                format!("its distance from itself and twice its jitter come to over {most} cells");
            let advice = "a `spacing` of 0.8 times the distance is enough";
            check.error(key("distance"), format!("{cause}; {advice}"));
        }
    }
}

/// Checks the entries in which a layer names a placed group or a row.
pub(super) fn check_group_distances(layer: &Layer, rules: &Rules, check: &mut Check) {
    for (list, at, entry) in layer.neighbors().take(2 * limits::NEIGHBORS) {
        let (meters, most) = (entry.distance, limits::GROUP_DISTANCE);
        if meters > most && entry.has_valid_keys() && rules.has_outlines(&entry.layer) {
            let cause =
                format!("`distance` is {meters}, but from a group or a row the limit is {most}");
            check.error(format!("{list}[{at}].distance"), cause);
        }
    }
}

impl Rules {
    /// Whether a row or a neighbor group has this name.
    pub(crate) fn has_outlines(&self, name: &str) -> bool {
        self.row(name).is_some() || self.neighbor_group(name).is_some()
    }
}

pub(super) fn check_neighbor_groups(rules: &Rules, meshes: &MeshesByName<'_>, check: &mut Check) {
    let mut names = BTreeSet::from_iter(rules.rows.iter().map(|row| &*row.name));
    for (index, group) in rules.neighbor_groups.iter().enumerate() {
        let name = group.name();
        check.about(format!("neighbor_groups[{index}]"), format!("neighbor group {name:?}"));
        check.name("name", name);
        if !names.insert(name) || rules.layer_named(name).is_some() {
            check.error("name", "a layer, a row or another group has this name");
        }
        if meshes.get(group.mesh()).is_none() {
            check.unknown_name("mesh", NameKind::Mesh, group.mesh());
        }
    }
}

/// Whether any of a layer's meshes is scattered again on edited ground.
pub(crate) fn regrows(layer: &Layer, rules: &Rules) -> bool {
    let mut meshes = layer.meshes.iter().filter_map(|choice| rules.mesh(&choice.mesh));
    meshes.any(|mesh| rules.follow.for_layer(layer, mesh).mode == FollowMode::Regrow)
}

/// The cost of growing one chunk of a layer: how many chunks of all layers must be grown for it, and
/// the length of the longest chain of layers that it depends on.
#[derive(Clone, Copy)]
struct Work {
    chunks: f64,
    depth: usize,
}

/// Follows `avoid` and `near` from layer to layer, in rules that are otherwise valid.
struct Chains<'a> {
    rules: &'a Rules,
    known: Vec<Option<Work>>,
    path: Vec<usize>,
}

impl Chains<'_> {
    /// Computes a layer's cost. It returns `None` after reporting a cycle or a cost past the limits.
    fn work(&mut self, index: usize, check: &mut Check) -> Option<Work> {
        if let Some(work) = self.known[index] {
            return Some(work);
        }
        let (layers, layer) = (&self.rules.layers, &self.rules.layers[index]);
        let mut work = Work { chunks: 1.0, depth: 0 };
        self.path.push(index);
        for (list, at, entry) in layer.neighbors() {
            let Some(other) = self.rules.index_called(&entry.layer).filter(|&it| it != index)
            else {
                continue;
            };
            let fault = |cause: String, check: &mut Check| {
                about_layer(check, index, layer).error(format!("{list}[{at}]"), cause);
                None
            };
            if let Some(start) = self.path.iter().position(|&earlier| earlier == other) {
                let names: Vec<_> = self.path[start..]
                    .iter()
                    .chain([&other])
                    .map(|&i| format!("{:?}", layers[i].name))
                    .collect();
                return fault(
                    format!(
                        "`avoid` and `near` make a cycle, {}; one layer must come first",
                        names.join(" to ")
                    ),
                    check,
                );
            }
            let theirs = self.work(other, check)?;
            let side = |layer: &Layer| f64::from(CHUNK) * layer.spacing;
            let across = (side(layer) + 2.0 * entry.distance) / side(&layers[other]) + 1.0;
            work = Work {
                chunks: work.chunks + across * across * theirs.chunks,
                depth: work.depth.max(theirs.depth + 1),
            };
            if work.depth > limits::NEIGHBOR_DEPTH {
                return fault(
                    format!("`{list}` starts a chain of over {} layers", limits::NEIGHBOR_DEPTH),
                    check,
                );
            } else if work.chunks > limits::NEIGHBOR_CHUNKS {
                let (chunks, most) = (work.chunks, limits::NEIGHBOR_CHUNKS);
                let advice = "let the denser layer avoid the sparser one, or shorten the distance";
                return fault(
                    format!(
                        "each of its chunks needs {chunks:.0} of other layers, but the limit is {most}; {advice}"
                    ),
                    check,
                );
            }
        }
        self.path.pop();
        self.known[index] = Some(work);
        Some(work)
    }
}

pub(super) fn check_chains(rules: &Rules, check: &mut Check) {
    let mut chains = Chains { rules, known: vec![None; rules.layers.len()], path: Vec::new() };
    for index in 0..rules.layers.len() {
        if chains.work(index, check).is_none() {
            // Mark the whole chain as done, so that one mistake gives one error.
            chains
                .path
                .drain(..)
                .for_each(|at| chains.known[at] = Some(Work { chunks: 0.0, depth: 0 }));
        }
    }
}
