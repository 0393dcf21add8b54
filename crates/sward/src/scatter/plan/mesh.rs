//! The constants for one mesh of a layer.

use crate::base::Hash;
use crate::follow::rule::RuleLimits;
use crate::ground::Side;
use crate::math::{flush_to_f32, sin_degrees};
use crate::scatter::TILT_UNITS;
use crate::scatter::stance::{ground_points_of, octagon_around, sunk_height};
use crate::{FollowMode, FollowRule, Layer, Mesh};

pub(crate) struct MeshPlan {
    pub(crate) mesh: Mesh,
    pub(crate) center: [f32; 3],
    pub(crate) half_size: [f32; 3],
    /// How far the pivot is above the height that the grounding stages find, at scale 1.
    pub(crate) lift: f32,
    /// The X and Z of the mesh's ground points. It is empty if the mesh stands on its pivot.
    pub(crate) ground_points: Vec<[f32; 2]>,
    /// The corners of an octagon around the mesh's foot, if it has one.
    pub(crate) foot_rim: Option<[[f32; 3]; 8]>,
    /// A hash of the layer's key and the mesh's name, for digests.
    pub(crate) identity: Hash,
    pub(crate) follow: RuleLimits,
    /// Whether the mesh aligns to edited ground in the same way as its layer aligns to the authored
    /// ground.
    pub(crate) follows_as_grown: bool,
    /// The follow rule's `max_tilt`, as the largest length of a tilt's X and Z in tilt units.
    pub(crate) follow_tilt: f32,
    /// The farthest that the mesh's solid extends from its pivot horizontally.
    pub(crate) solid_reach: f64,
    /// The farthest that a side of the mesh's box is from its pivot horizontally, at scale 1.
    pub(crate) crown: f64,
}

/// Rounding moves a tilt by up to half the diagonal of a tilt unit. Limits are reduced by this
/// much, so that rounding never takes a tilt past them.
pub(in crate::scatter) const TILT_ROUNDING: f64 = 0.71;

pub(super) fn tilt_units(degrees: f64) -> f64 {
    sin_degrees(degrees / 2.0) * f64::from(TILT_UNITS)
}

impl MeshPlan {
    pub(super) fn new(layer: &Layer, mesh: &Mesh, rule: &FollowRule) -> Self {
        let [min, max] = mesh.bounds;
        let center = [0, 1, 2].map(|axis| 0.5 * (min[axis] + max[axis]));
        let tilts = [
            (layer.align, layer.tilt_on_the_ground()),
            (true, layer.lean),
            (rule.align, 2.0 * rule.max_tilt),
        ];
        let tilt: f64 =
            tilts.map(|(tilts, degrees)| if tilts { degrees } else { 0.0 }).iter().sum();
        let [across, up] = mesh.solid().reach();
        let tilted = across + up * sin_degrees((1.1 * tilt).min(90.0));
        let (points, sunk) = (ground_points_of(mesh), sunk_height(mesh));
        let tilts_alike = rule.align == layer.align && rule.max_tilt == layer.tilt_on_the_ground();
        Self {
            mesh: mesh.clone(),
            center: center.map(flush_to_f32),
            half_size: [0, 1, 2].map(|axis| flush_to_f32(0.5 * (max[axis] - min[axis]))),
            lift: flush_to_f32(-mesh.foot().map_or(sunk, |foot| foot.depth)),
            ground_points: points.map(|point| point.map(flush_to_f32)).collect(),
            foot_rim: mesh.foot().map(octagon_around),
            identity: Hash::new().text(layer.key()).text(&mesh.name),
            follow: RuleLimits::of(rule),
            follow_tilt: flush_to_f32(tilt_units(rule.max_tilt)),
            crown: [min[0], min[2], max[0], max[2]]
                .iter()
                .fold(0.0, |far, side| side.abs().max(far)),
            follows_as_grown: tilts_alike && layer.lean == 0.0,
            solid_reach: 1.001 * layer.scale[1] * tilted.min((across * across + up * up).sqrt()),
        }
    }

    /// How many points of the ground an instance reads in addition to its pivot.
    pub(in crate::scatter) fn points_read(&self) -> usize {
        self.ground_points.len() + self.foot_rim.map_or(0, |rim| rim.len() + 1)
    }

    pub(crate) fn regrows(&self) -> bool {
        self.follow.mode == FollowMode::Regrow
    }

    /// The ground that decides where the mesh grows. `is_edited` says whether the chunk may have
    /// edits.
    pub(in crate::scatter) fn grows_on(&self, is_edited: bool) -> Side {
        if is_edited && self.regrows() { Side::Current } else { Side::Authored }
    }
}
