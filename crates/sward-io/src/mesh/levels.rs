//! The coarser levels of detail that a file has of a mesh, by their names or by `MSFT_lod`.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::affine::Affine;
use super::document::Document;
use super::names::{BILLBOARD, Detail};
use super::scene::{Scene, Shown, measure};
use super::selection::{Roles, Selection};

/// The key in the `extras` of a node that is an impostor of Sward's own, and so no level of the artist's.
pub(super) const IMPOSTOR: &str = "sward_impostor";
/// The key in the `extras` of a node with `MSFT_lod`.
pub(super) const COVERAGES: &str = "MSFT_screencoverage";
/// The pixels of the screen that those are taken to be shares of.
pub(super) const SCREEN: f32 = 1920.0 * 1080.0;
/// Past this many pairs of a part and a possible level of it, the file is a level and no plant.
const MOST_PAIRS: usize = 10_000_000;

/// How far above a mesh the node with its `MSFT_lod` may be.
const DEEPEST: usize = 32;

/// The entries with meshes that stand in for one entry, by their level.
type StandIns = BTreeMap<u32, Vec<usize>>;

#[derive(Default)]
pub(super) struct Levels {
    /// From the second finest on, where the file has them.
    pub(super) coarser: Vec<Vec<Shown>>,
    /// What `MSFT_lod` gives for each level from the finest, or nothing.
    pub(super) least_pixels: Vec<f32>,
}

/// The entry at or above one that has `MSFT_lod`, and its levels.
fn by_extension(scene: &Scene<'_>, at: usize) -> Option<(usize, StandIns)> {
    let owner = scene.upward(at).take(DEEPEST).find(|&at| !scene.entries[at].levels.is_empty())?;
    let is_own = |&&top: &&usize| scene.extras(top).get(IMPOSTOR).is_none();
    let levels = scene.entries[owner].levels.iter().filter(is_own);
    Some((owner, (1..).zip(levels.map(|&top| scene.meshes_under(top).collect())).collect()))
}

/// Of the `candidates`, those whose names make them coarser levels of an entry. Where a file has
/// several things of one name, each gets the levels that are nearest to it.
fn by_name(roles: &Roles<'_>, at: usize, candidates: &[usize]) -> StandIns {
    let (entries, own) = (&roles.scene.entries, roles.levels(&[at]));
    let mut nearest = BTreeMap::<u32, ((bool, f64), Vec<usize>)>::new();
    for &other in candidates {
        let Some((owner, Detail { stem, level })) = roles.detail(other) else { continue };
        let rank = |(&named, own): (&usize, &Detail)| {
            let is_beside = entries[named].parent == entries[owner].parent;
            let is_same = if stem.is_empty() {
                is_beside
                    && (own.stem.is_empty() || *level == BILLBOARD)
                    && roles.detail(at).is_some()
            } else {
                *stem == own.stem
            };
            let meters = DVec3::from(entries[named].origin).distance(entries[owner].origin.into());
            (is_same && *level > own.level).then_some((!is_beside, meters))
        };
        let Some(rank) = own.iter().filter_map(rank).next() else { continue };
        let known = nearest.entry(*level).or_insert((rank, Vec::new()));
        if rank < known.0 {
            *known = (rank, Vec::new());
        }
        known.1.extend((rank == known.0).then_some(other));
    }
    nearest.into_iter().map(|(level, (_, all))| (level, all)).collect()
}

impl Levels {
    pub(super) fn of(selection: &Selection<'_>) -> Self {
        let (scene, taken) = (selection.scene, Vec::from_iter(selection.taken()));
        let (roles, mut least_pixels) = (Roles::of(scene), Vec::new());
        let is_candidate = |&at: &usize| {
            scene.entries[at].node.mesh.is_some()
                && roles.detail(at).is_some()
                && !roles.is_helper(at)
        };
        let mut candidates = Vec::from_iter(scene.own.clone().filter(is_candidate));
        candidates.retain(|at| taken.binary_search(at).is_err());
        if taken.len() * candidates.len() > MOST_PAIRS {
            candidates.clear();
        }
        let stand_ins = Vec::from_iter(taken.iter().map(|&at| match by_extension(scene, at) {
            Some((owner, levels)) => {
                let shares = scene.extras(owner)[COVERAGES].as_array().into_iter().flatten();
                let radius = |share: f64| (share as f32 * SCREEN / std::f32::consts::PI).sqrt();
                least_pixels = shares.filter_map(|share| share.as_f64().map(radius)).collect();
                levels
            }
            None if candidates.is_empty() => StandIns::new(),
            None => by_name(&roles, at, &candidates),
        }));

        // A part that lacks a level keeps its finer one. A billboard shows the whole plant.
        let numbers = BTreeSet::from_iter(stand_ins.iter().flat_map(BTreeMap::keys).copied());
        let level = |number: u32| {
            let first = if number == BILLBOARD { BILLBOARD } else { 0 };
            let parts = taken.iter().zip(&stand_ins).flat_map(|(&at, levels)| {
                let finer = levels.range(first..=number).next_back().map(|(_, all)| all.clone());
                finer.unwrap_or(Vec::from_iter((first == 0).then_some(at)))
            });
            let parts = BTreeSet::from_iter(parts).into_iter();
            Vec::from_iter(parts.filter_map(|at| scene.entries[at].shown()))
        };
        let coarser = numbers.into_iter().take(64).map(level).filter(|all| !all.is_empty());
        Self { coarser: coarser.collect(), least_pixels }
    }
}

/// Artists often lay levels out side by side. This moves one that is clear of the finest level's box
/// back onto the pivot: by its own origin if that fits, and otherwise by the middle of its box.
pub(super) fn align(
    document: &Document,
    level: &mut [Shown],
    [low, high]: [[f64; 3]; 2],
    finest: &Shown,
) -> Result<(), String> {
    let middle = |corners: [[f64; 3]; 2]| DVec3::from(corners[0]).midpoint(corners[1].into()).xz();
    let (off, width) = (
        middle(measure(document, level)?) - middle([low, high]),
        DVec2::new(high[0] - low[0], high[2] - low[2]).max_element(),
    );
    let by_origin = DVec3::from(level[0].transform.shift()) - DVec3::from(finest.transform.shift());
    let shift = match off.length() > 0.4 * width {
        false => return Ok(()),
        true if off.distance(by_origin.xz()) < 0.25 * width => by_origin,
        true => DVec3::new(off.x, 0.0, off.y),
    };
    let back = Affine::scaled_about(shift.into(), 1.0);
    level.iter_mut().for_each(|one| one.transform = back.after(&one.transform));
    Ok(())
}
