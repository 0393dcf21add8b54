//! The collider that a file's collision meshes describe.
//!
//! A collider can decide what grows beside a placed group, so this uses only arithmetic that is the
//! same on every machine.

use glam::{DVec3, Vec3Swizzles};
use sward::Solid;

use super::document::Document;
use super::names::Words;
use super::primitive::drawn_positions;
use super::scene::{Shown, each_primitive, measure, rounded};
use super::selection::Selection;

/// The collision meshes in a selection, or beside it and named after it, as in `UCX_Oak_01`.
pub(super) fn collision_meshes(selection: &Selection<'_>) -> Vec<Shown> {
    let scene = selection.scene;
    let words = |at: usize| Words::of(scene.name(scene.entries[at].index));
    let is_inside = |at: &usize| {
        selection.parts.binary_search_by(|part| {
            if part.contains(at) { std::cmp::Ordering::Equal } else { part.start.cmp(at) }
        })
    };
    let tops =
        Vec::from_iter(selection.tops().take(64).map(|top| Words::of(scene.name(top.index))));
    let is_own = |&at: &usize| {
        // What hangs on a collision mesh is drawn, but not what is in a folder of them.
        let folders =
            scene.upward(at).skip(1).take_while(|&up| scene.entries[up].node.mesh.is_none());
        let named = [at].into_iter().chain(folders.take(8)).map(words).find(Words::is_collision);
        !selection.is_taken[at]
            && named.is_some_and(|name| {
                is_inside(&at).is_ok() || tops.iter().any(|top| name.collides_for(top))
            })
    };
    let with_meshes = scene.own.clone().filter(|&at| scene.entries[at].node.mesh.is_some());
    with_meshes.filter(is_own).filter_map(|at| scene.entries[at].shown()).collect()
}

/// One solid around those of some meshes that reach down to the lowest of them: a trunk without its
/// boughs, or all of a house's walls. It is a capsule if they are round and upright, or else a box.
pub(super) fn solid_around(document: &Document, meshes: &[Shown]) -> Option<Solid> {
    let boxed = |one: &Shown| Some((*one, measure(document, &[*one]).ok()?));
    let all = Vec::from_iter(meshes.iter().take(1024).filter_map(boxed));
    let bottom = all.iter().map(|(_, [low, _])| low[1]).reduce(f64::min)?;
    let top = all.iter().map(|(_, [_, high])| high[1]).fold(bottom, f64::max);
    let grounded = all.iter().filter(|(_, [low, _])| low[1] <= bottom + 0.05 * (top - bottom));
    let grounded = Vec::from_iter(grounded.map(|(one, _)| *one));
    let corners = rounded(measure(document, &grounded).ok()?);

    let [low, high] = corners.map(DVec3::from);
    let (middle, size, mut farthest) = (low.midpoint(high), high - low, 0.0f64);
    each_primitive(document, &grounded, drawn_positions, |positions, shown| {
        let points = positions.iter().map(|&at| DVec3::from(shown.transform.point(at)));
        farthest = points.map(|at| at.xz().distance(middle.xz())).fold(farthest, f64::max);
        Ok(())
    })
    .ok()?;
    // A square's corners are at 1.41 times half its side.
    let is_round = farthest <= 0.65 * size.x.min(size.z) && size.y >= size.x.max(size.z);
    if !is_round {
        return (size.min_element() > 0.0).then(|| Solid::between(corners));
    }
    let radius = 0.25 * (size.x + size.z);
    let ends = [low.y, (high.y - radius).max(low.y)].map(|y| [middle.x, y, middle.z]);
    Some(Solid::Capsule { ends, radius })
}
