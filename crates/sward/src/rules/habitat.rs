//! What makes a layer look grown and not sprinkled, and how it stands to other layers.

use super::layer::CHUNK;
use super::validate::about_layer;
use super::{Layer, Rules};
use crate::base::check::Check;
use crate::{FollowMode, limits};

/// Another layer, or the same, and a horizontal distance between pivots.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbor {
    /// The layer's name or key.
    pub layer: String,
    /// In meters.
    pub distance: f64,
}

impl Neighbor {
    /// A layer and a distance.
    pub fn new(layer: impl Into<String>, distance: f64) -> Self {
        Self { layer: layer.into(), distance }
    }
}

/// How far inside each end of a range the density takes to rise from nothing to full. An end that
/// nothing can pass, such as a slope of 0, stays full. Each is 0 by default, for a hard edge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Soft {
    /// In degrees.
    pub slope: f64,
    /// In meters.
    pub altitude: f64,
    /// As a share of the biome.
    pub biome: f64,
}

/// Patches of a layer's own, with soft edges and nothing between them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clumps {
    /// About the meters across one, if they cover half the land.
    pub size: f64,
    /// The share of the land that they cover. Lowering it only takes instances away.
    pub cover: f64,
}

impl Clumps {
    /// A size and a cover.
    pub fn new(size: f64, cover: f64) -> Self {
        Self { size, cover }
    }
}

impl Layer {
    /// The distance that it keeps from itself, if any.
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

    /// Each entry of `avoid` and `near`, with its key and its place in that list.
    fn neighbors(&self) -> impl Iterator<Item = (&'static str, usize, &Neighbor)> {
        let lists = [("avoid", &self.avoid), ("near", &self.near)].into_iter();
        lists.flat_map(|(key, list)| {
            list.iter().enumerate().map(move |(at, entry)| (key, at, entry))
        })
    }
}

pub(super) fn check_habitat(layer: &Layer, rules: &Rules, check: &mut Check) {
    check.numbers("soft.slope", &[layer.soft.slope], [0.0, 90.0]);
    check.numbers("soft.altitude", &[layer.soft.altitude], [0.0, 2.0 * limits::HEIGHT]);
    check.numbers("soft.biome", &[layer.soft.biome], [0.0, 1.0]);
    check.numbers("edge_scale", &[layer.edge_scale], [0.01, 1.0]);
    check.numbers("lean", &[layer.lean], [0.0, 90.0]);
    if let Some(Clumps { size, cover }) = layer.clumps {
        check.numbers("clumps.size", &[size], limits::BIOME_SIZE);
        check.numbers("clumps.cover", &[cover], [0.0, 1.0]);
    }
    if let Some(name) = layer.mask.as_ref().filter(|name| rules.mask(name).is_none()) {
        check.error("mask", format!("no mask is named {name:?}"));
    }
    let within_limits = check.count("avoid", layer.avoid.len(), limits::NEIGHBORS)
        & check.count("near", layer.near.len(), limits::NEIGHBORS);
    for (list, at, Neighbor { layer: name, distance }) in
        layer.neighbors().filter(|_| within_limits)
    {
        let key = |field: &str| format!("{list}[{at}].{field}");
        let is_valid = check.numbers(&key("distance"), &[*distance], [0.0, limits::SPACING[1]]);
        match rules.layer_named(name) {
            None => check.error(&key("layer"), format!("no layer is named {name:?}")),
            Some(other) if other.key() != layer.key() => {}
            Some(_) if list == "near" => {
                check.error(&key("layer"), "it cannot grow near itself; use `clumps`")
            }
            Some(_) if regrows(layer, rules) => {
                check.error(&key("layer"), "a layer that regrows cannot avoid itself")
            }
            Some(_)
                if is_valid
                    && distance / layer.spacing + 2.0 * layer.jitter[1] > limits::OWN_DISTANCE =>
            {
                let most = limits::OWN_DISTANCE;
                let cause = format!(
                    "its distance from itself and twice its jitter come to over {most} cells"
                );
                check.error(
                    &key("distance"),
                    format!("{cause}; a `spacing` of 0.8 times the distance is enough"),
                );
            }
            Some(_) => {}
        }
    }
}

fn regrows(layer: &Layer, rules: &Rules) -> bool {
    let mut meshes = layer.meshes.iter().filter_map(|choice| rules.mesh(&choice.mesh));
    meshes.any(|mesh| rules.follow.for_layer(layer, mesh).mode == FollowMode::Regrow)
}

/// What growing one chunk of a layer takes.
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
    /// `None` once a fault has been reported.
    fn work(&mut self, index: usize, check: &mut Check) -> Option<Work> {
        if let Some(work) = self.known[index] {
            return Some(work);
        }
        let (layers, layer) = (&self.rules.layers, &self.rules.layers[index]);
        let mut work = Work { chunks: 1.0, depth: 0 };
        self.path.push(index);
        for (list, at, entry) in layer.neighbors() {
            let other = self.rules.index_called(&entry.layer)?;
            if other == index {
                continue;
            }
            let fault = |cause: String, check: &mut Check| {
                about_layer(check, index, layer).error(&format!("{list}[{at}]"), cause);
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
            // One fault makes one error.
            chains
                .path
                .drain(..)
                .for_each(|at| chains.known[at] = Some(Work { chunks: 0.0, depth: 0 }));
        }
    }
}
