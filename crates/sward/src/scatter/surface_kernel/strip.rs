//! Up to 64 hits, with one array for each of their values, so that the stages can use SIMD.

use std::sync::Arc;

use super::casting::Hit;
use crate::math::solid::{along, dot};
use crate::math::{Floats, GROUP, Lanes, flush_to_f32, vectors};
use crate::scatter::plan::SurfacePlan;
use crate::scatter::surfaces::lattice::{CubeKey, SpaceLattice, id_halves};
use crate::scatter::surfaces::posed::PosedSurface;
use crate::scatter::{CellSeed, Overlays, Plan};

/// The choice of a hit that grows nothing.
pub(super) const REJECTED: i32 = -1;

/// The chunk whose hits are being turned into instances.
#[derive(Clone, Copy)]
pub(super) struct CubeInputs<'a> {
    pub(super) plan: &'a Plan,
    pub(super) on: &'a SurfacePlan,
    pub(super) overlays: &'a Overlays,
    pub(super) key: CubeKey,
    pub(super) surfaces: &'a [Arc<PosedSurface>],
    pub(super) has_planets: bool,
    pub(super) meets_keep_outs: bool,
}

impl CubeInputs<'_> {
    /// A hit's world position, with its surface at rest.
    #[inline(always)]
    pub(super) fn position(&self, hit: &Hit) -> [f64; 3] {
        self.on.lattice.meters(self.key, hit.steps)
    }
}

#[repr(C, align(64))]
pub(super) struct Strip {
    pub(super) locals: [i32; GROUP],
    pub(super) steps: [[i32; GROUP]; 3],
    pub(super) normals: [[f32; GROUP]; 3],
    pub(super) ups: [[f32; GROUP]; 3],
    pub(super) altitudes: [f32; GROUP],
    seeds: [[i32; GROUP]; 2],
    /// The index of each hit's mesh in the plan, or [`REJECTED`].
    pub(super) choices: [i32; GROUP],
    /// What was measured last.
    pub(super) values: [f32; GROUP],
    /// The product of the fractions that the filters keep.
    pub(super) habitats: [f32; GROUP],
    pub(super) len: usize,
}

#[inline(always)]
pub(super) fn vector_at<L: Lanes>(
    lanes: L,
    parts: &[[f32; GROUP]; 3],
    at: usize,
) -> [Floats<L>; 3] {
    [lanes.floats(&parts[0], at), lanes.floats(&parts[1], at), lanes.floats(&parts[2], at)]
}

#[inline(always)]
pub(super) fn dot_of<L: Lanes>(a: [Floats<L>; 3], b: [Floats<L>; 3]) -> Floats<L> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Splits a unit vector into its length along another, the rest of it, and the length of that.
#[inline(always)]
pub(super) fn split<L: Lanes>(
    vector: [Floats<L>; 3],
    axis: [Floats<L>; 3],
) -> (Floats<L>, [Floats<L>; 3], Floats<L>) {
    let cos = dot_of(vector, axis);
    let rest = [vector[0] - axis[0] * cos, vector[1] - axis[1] * cos, vector[2] - axis[2] * cos];
    // The addition hides whether a tiny square was flushed to zero.
    (cos, rest, (dot_of(rest, rest) + 1e-20).sqrt())
}

impl Strip {
    pub(super) fn new() -> Self {
        let (ints, floats) = ([0; GROUP], [0.0; GROUP]);
        Self {
            locals: ints,
            steps: [ints; 3],
            normals: [floats, [1.0; GROUP], floats],
            ups: [floats; 3],
            altitudes: floats,
            seeds: [ints; 2],
            choices: ints,
            values: floats,
            habitats: floats,
            len: 0,
        }
    }

    #[inline(always)]
    pub(super) fn vectors<L: Lanes>(&self) -> impl Iterator<Item = usize> + use<L> {
        vectors::<L, GROUP>(self.len)
    }

    #[inline(always)]
    pub(super) fn seed<L: Lanes>(&self, lanes: L, at: usize) -> CellSeed<L> {
        CellSeed([lanes.ints(&self.seeds[0], at), lanes.ints(&self.seeds[1], at)])
    }

    #[inline(always)]
    pub(super) fn load<L: Lanes>(&mut self, lanes: L, inputs: CubeInputs<'_>, hits: &[Hit]) {
        self.len = hits.len();
        for (hit, at) in hits.iter().zip(0..GROUP) {
            self.locals[at] = hit.local.0 as i32;
            for axis in 0..3 {
                (self.steps[axis][at], self.normals[axis][at]) =
                    (hit.steps[axis], hit.facet.normal[axis]);
            }
        }
        let (floor, step) = (SpaceLattice::first_steps(inputs.key)[1], inputs.on.lattice.step);
        for (altitude, &steps) in self.altitudes.iter_mut().zip(&self.steps[1]) {
            *altitude = ((floor + f64::from(steps)) * step) as f32;
        }
        (self.ups, self.habitats) = ([[0.0; GROUP], [1.0; GROUP], [0.0; GROUP]], [1.0; GROUP]);
        if inputs.has_planets {
            self.point_outward(inputs, hits);
        }
        let seed = inputs.plan.seed;
        for at in self.vectors::<L>() {
            let id = id_halves(inputs.key, lanes.ints(&self.locals, at));
            let CellSeed([first, second]) = seed.finish(seed.begin(id));
            first.store(&mut self.seeds[0], at);
            second.store(&mut self.seeds[1], at);
        }
    }

    /// Gives the hits on planets their own up and altitude.
    fn point_outward(&mut self, inputs: CubeInputs<'_>, hits: &[Hit]) {
        for (at, hit) in hits.iter().enumerate() {
            let Some(center) = inputs.surfaces[hit.facet.surface as usize].rest.def.center else {
                continue;
            };
            let outward = along(inputs.position(hit), center, -1.0);
            let meters = dot(outward, outward).sqrt();
            self.altitudes[at] = flush_to_f32(meters);
            if meters > 1e-6 {
                (0..3).for_each(|axis| self.ups[axis][at] = flush_to_f32(outward[axis] / meters));
            }
        }
    }
}
