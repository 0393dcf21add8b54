//! The instances of one part, sorted so that runs of them can be culled and drawn.

use std::ops::Range;

use bevy::math::bounding::{Aabb3d, BoundingVolume};
use bevy::prelude::*;
use sward_plants::drawing::Packed;

/// A clump is drawn or culled whole, so it holds about this many triangles.
const CLUMP_TRIANGLES: usize = 8192;

/// What is needed of an instance to sort it.
pub(super) struct Pivot {
    pub(super) position: Vec3A,
    pub(super) scale: f32,
    pub(super) variation: f32,
}

/// Neighbors, and the slots that they have.
pub(super) struct Clump {
    /// Around their pivots.
    pub(super) bounds: Aabb3d,
    /// The greatest.
    pub(super) scale: f32,
    pub(super) slots: Range<u32>,
}

pub(super) struct Stand {
    pub(super) whole: Clump,
    /// Each with the variant that it shows.
    pub(super) clumps: Vec<(u32, Clump)>,
}

/// A place along a curve that keeps neighbors together.
fn morton([x, z]: [u32; 2]) -> u32 {
    let spread = |bits: u32| {
        [(4, 0x0f0f), (2, 0x3333), (1, 0x5555)]
            .iter()
            .fold(bits, |bits, (by, mask)| (bits | bits << by) & mask)
    };
    spread(x) | spread(z) << 1
}

impl Clump {
    fn new<'a>(pivots: impl Iterator<Item = &'a Pivot>, first: u32) -> Option<Self> {
        let alone = |pivot: &Pivot| Self {
            bounds: Aabb3d::new(pivot.position, Vec3A::ZERO),
            scale: pivot.scale,
            slots: first..first + 1,
        };
        pivots.map(alone).reduce(|all, next| Self {
            bounds: all.bounds.merge(&next.bounds),
            scale: all.scale.max(next.scale),
            slots: first..all.slots.end + 1,
        })
    }
}

impl Stand {
    /// With the instance for each slot. `None` if there is none.
    pub(super) fn new(pivots: &[Pivot], model: &Packed) -> Option<(Self, Vec<u32>)> {
        let whole = Clump::new(pivots.iter(), 0)?;
        let Aabb3d { min, max } = whole.bounds;
        let per_meter = 255.0 / (max - min).xz().max_element().max(1e-3);
        let key = |(index, pivot): (u32, &Pivot)| {
            // As the shader picks an impostor's.
            let variant = (256.0 * pivot.variation) as u32 % model.variants;
            let place = morton(
                ((pivot.position - min).xz() * per_meter).as_uvec2().min(UVec2::splat(255)).into(),
            );
            (variant << 16 | place, index)
        };
        let mut keys: Vec<_> = (0..).zip(pivots).map(key).collect();
        keys.sort_unstable();

        let size = (3 * CLUMP_TRIANGLES / model.levels[0].len().max(1)).clamp(1, 256);
        let (mut clumps, mut first) = (Vec::new(), 0);
        for run in
            keys.chunk_by(|a, b| a.0 >> 16 == b.0 >> 16).flat_map(|variant| variant.chunks(size))
        {
            clumps.push((
                run[0].0 >> 16,
                Clump::new(run.iter().map(|&(_, index)| &pivots[index as usize]), first)?,
            ));
            first += run.len() as u32;
        }
        Some((Self { whole, clumps }, keys.into_iter().map(|(_, index)| index).collect()))
    }
}
