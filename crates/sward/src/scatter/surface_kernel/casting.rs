//! Finds where the rays of a chunk meet the triangles of some surfaces. All of this is part of
//! generator 1, and must never change.
//!
//! Each triangle is rasterized along each axis, which is much faster than tracing each ray through an
//! index. The test is watertight (Woop, Benthin and Wald, 2013): a ray on an edge meets both triangles.
//! Of all the hits with one id, only the outermost is kept, which also takes care of doubled faces.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use super::rays::{Rays, rays_between};
use crate::math::solid::{along, cross, dot};
use crate::math::{Affine, Box3, Lanes, MAX_WIDTH, flush_to_f32, nearest_whole, vectorized};
use crate::scatter::plan::SurfacePlan;
use crate::scatter::surfaces::lattice::{
    CHUNK_STEPS, CubeKey, LocalId, PIECE_BITS, PIECES, SpaceLattice,
};
use crate::scatter::surfaces::posed::PosedSurface;
use crate::scatter::{CELL_STEPS, CHUNK, CHUNK_CELLS, LayerSeed};

/// Rays that meet a triangle at a flatter angle than this are ignored. They would add less than 1%.
const LEAST_FACING: f64 = 1.0 / 16.0;

/// The crossings are sorted into hits once there are this many. One more triangle must still fit.
const BATCH: usize = 1024;
const ROOM: usize = BATCH + 3 * CHUNK_CELLS + MAX_WIDTH;

const NONE: u32 = u32::MAX;
const SIDES: usize = 6;

/// Where a ray meets a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Hit {
    pub(crate) local: LocalId,
    /// From the chunk's corner.
    pub(crate) steps: [i32; 3],
    pub(crate) facet: Facet,
}

/// A triangle that has been hit.
#[derive(Clone, Copy)]
pub(crate) struct Facet {
    pub(crate) normal: [f32; 3],
    /// Its surface's index in the list that was passed.
    pub(crate) surface: u32,
    /// Its number in the index of that surface's triangles.
    pub(crate) triangle: u32,
}

/// A hit, in the list that its ray has for its side. The list is sorted by piece.
struct Listed {
    local: LocalId,
    depth: i32,
    facet: Facet,
    next: u32,
}

/// What one call of [`Caster::cast`] is about.
#[derive(Clone, Copy)]
pub(super) struct Casting<'a> {
    pub(super) plan: &'a SurfacePlan,
    pub(super) seed: LayerSeed,
    pub(super) key: CubeKey,
    pub(super) surfaces: &'a [Arc<PosedSurface>],
    /// The hits are right inside this box. Outside it, some may be missing or wrong.
    pub(super) window: Box3,
}

/// The lowest and the highest steps of a box in a chunk, clamped to well outside it.
#[derive(Clone, Copy)]
struct StepBox([[i32; 3]; 2]);

impl StepBox {
    #[inline(always)]
    fn around(Box3 { min, max }: Box3) -> Self {
        let steps = |at: f64| (at as i32).clamp(-1 << 20, 1 << 20);
        Self([min.map(|at| steps(at) - 2), max.map(|at| steps(at) + 2)])
    }

    /// Its corners as they are seen along an axis.
    #[inline(always)]
    fn across(&self, axis: usize) -> [[i32; 2]; 2] {
        self.0.map(|corner| [corner[(axis + 1) % 3], corner[(axis + 2) % 3]])
    }

    #[inline(always)]
    fn intersection(&self, other: &Self) -> Option<Self> {
        let low = [0, 1, 2].map(|axis| self.0[0][axis].max(other.0[0][axis]));
        let high = [0, 1, 2].map(|axis| self.0[1][axis].min(other.0[1][axis]));
        ((low[0] <= high[0]) & (low[1] <= high[1]) & (low[2] <= high[2]))
            .then_some(Self([low, high]))
    }
}

/// A triangle as it is seen along one axis, in steps.
struct Projected {
    side: i32,
    /// The corners' U and V, counterclockwise.
    corners: [[f32; 2]; 3],
    facing: f32,
    /// A point in the chunk, and the depth of the triangle's plane there, as a whole number and the rest.
    anchor: [f32; 2],
    depth: (i32, f32),
    /// How the depth changes along U and V.
    gradient: [f32; 2],
}

/// One thread's working memory for finding hits.
pub(super) struct Caster {
    rays: [Rays; 3],
    runs: Vec<Range<usize>>,
    /// For each new crossing, its local id with the index of its facet above that, and its depth.
    crossings: [[i32; ROOM]; 2],
    crossing_count: usize,
    facets: Vec<Facet>,
    listed: Vec<Listed>,
    /// For each side of each ray, the start of its list. It only counts if its bit in `used` is set.
    firsts: [u32; SIDES * CHUNK_CELLS],
    used: [u64; SIDES * CHUNK_CELLS / 64],
}

impl Caster {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self {
            rays: [Rays::new(), Rays::new(), Rays::new()],
            runs: Vec::new(),
            crossings: [[0; ROOM]; 2],
            crossing_count: 0,
            facets: Vec::new(),
            listed: Vec::new(),
            firsts: [NONE; _],
            used: [0; _],
        })
    }

    /// Replaces `hits` with those of a chunk, sorted by their local ids.
    pub(super) fn cast<L: Lanes>(&mut self, lanes: L, casting: Casting<'_>, hits: &mut Vec<Hit>) {
        let Casting { plan, seed, key, surfaces, window } = casting;
        hits.clear();
        // A rival for the same id can be half a cell away.
        let window =
            window.padded(0.51 * plan.lattice.cell()).intersection(&plan.lattice.hits_in([key; 2]));
        let is_touched = |window: &Box3| surfaces.iter().any(|it| it.rest.may_touch(window));
        let Some(window) = window.filter(is_touched) else { return };

        let (step, corner) = (plan.lattice.step, SpaceLattice::first_steps(key));
        let in_steps = |point: [f64; 3]| along(point.map(|at| at / step), corner, -1.0);
        let steps = StepBox::around(Box3 { min: in_steps(window.min), max: in_steps(window.max) });
        for (axis, rays) in self.rays.iter_mut().enumerate() {
            let [_, rows] = rays_between(steps.across(axis), plan.jitter_steps);
            vectorized!(lanes, rays.fill(lanes, (plan, seed), (key, axis), rows));
        }
        (self.used, self.crossing_count) = ([0; _], 0);
        self.listed.clear();
        for (number, surface) in (0..).zip(surfaces) {
            if surface.rest.bounds.touches(&window) {
                let to_steps = surface.rest.to_world.in_units(step, corner);
                self.find_runs(surface, &to_steps, steps, plan.jitter_steps);
                vectorized!(lanes, self.cross_runs(lanes, casting, number, &to_steps, steps));
            }
        }
        self.list_crossings(surfaces);
        self.collect(hits);
    }

    /// Lists the runs of a surface's triangles that may be hit.
    fn find_runs(
        &mut self,
        surface: &PosedSurface,
        to_steps: &Affine,
        window: StepBox,
        jitter: i32,
    ) {
        let Self { runs, rays, .. } = self;
        runs.clear();
        let may_be_hit = |node: &Box3| {
            let Some(node) = StepBox::around(to_steps.apply_to_box(node)).intersection(&window)
            else {
                return false;
            };
            // Where the triangles are much smaller than the cells, most are between the rays.
            let is_small = (0..3).all(|axis| node.0[1][axis] - node.0[0][axis] < CELL_STEPS / 2);
            !is_small || (0..3).any(|axis| rays[axis].any_between(node.across(axis), jitter))
        };
        surface.rest.def.triangles.index().search(may_be_hit, |run| {
            runs.push(run);
            ControlFlow::Continue(())
        });
    }

    #[inline(always)]
    fn cross_runs<L: Lanes>(
        &mut self,
        lanes: L,
        Casting { plan, surfaces, .. }: Casting<'_>,
        surface: u32,
        to_steps: &Affine,
        window: StepBox,
    ) {
        let mesh = &surfaces[surface as usize].rest.def.triangles;
        let (vertices, triangles, mirrors) =
            (mesh.vertices(), &mesh.index().triangles, to_steps.mirrors());
        let runs = std::mem::take(&mut self.runs);
        for run in &runs {
            for triangle in run.clone() {
                let [a, b, c] = triangles[triangle];
                let mut corners = [[0.0; 3]; 3];
                for (corner, index) in
                    corners.iter_mut().zip(if mirrors { [a, c, b] } else { [a, b, c] })
                {
                    let [x, y, z] = vertices[index as usize];
                    *corner = to_steps.apply([x.into(), y.into(), z.into()]);
                }
                let before = self.crossing_count;
                let normal = self.cross_triangle(lanes, corners, window, plan.jitter_steps);
                if self.crossing_count > before {
                    let normal = normal.map(flush_to_f32);
                    self.facets.push(Facet { normal, surface, triangle: triangle as u32 });
                }
                if self.crossing_count >= BATCH {
                    self.list_crossings(surfaces);
                }
            }
        }
        self.runs = runs;
    }

    /// Adds the crossings of one triangle. If there are any, the result is its normal.
    #[inline(always)]
    fn cross_triangle<L: Lanes>(
        &mut self,
        lanes: L,
        corners @ [a, b, c]: [[f64; 3]; 3],
        window: StepBox,
        jitter_steps: i32,
    ) -> [f64; 3] {
        let (mut bounds, mut rounded) = (Box3::point(a), [[0.0; 3]; 3]);
        for (corner, rounded) in corners.iter().zip(&mut rounded) {
            for axis in 0..3 {
                bounds.min[axis] = crate::math::lesser(bounds.min[axis], corner[axis]);
                bounds.max[axis] = crate::math::greater(bounds.max[axis], corner[axis]);
                // With nothing finer than this, no product is subnormal.
                rounded[axis] = nearest_whole(16.0 * corner[axis]) as f32 / 16.0;
            }
        }
        let own = StepBox::around(bounds);
        let Some(inside) = own.intersection(&window) else { return [0.0; 3] };
        let normal = cross(along(b, a, -1.0), along(c, a, -1.0));
        let squared = dot(normal, normal);
        if squared < 1e-12 {
            return [0.0; 3];
        }
        let normal = along([0.0; 3], normal, 1.0 / squared.sqrt());

        for (axis, u, v) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            if normal[axis].abs() < LEAST_FACING {
                continue;
            }
            let faces_back = normal[axis] < 0.0;
            let [a_at, b_at, c_at] = rounded;
            let (b_at, c_at) = if faces_back { (c_at, b_at) } else { (b_at, c_at) };
            // The anchor must not depend on the window, or on the order of the corners.
            let anchor = [own.0[0][u].clamp(0, CHUNK_STEPS), own.0[0][v].clamp(0, CHUNK_STEPS)];
            let per_facing = -1.0 / normal[axis];
            let gradient = [normal[u] * per_facing, normal[v] * per_facing];
            let depth = a[axis]
                + gradient[0] * (f64::from(anchor[0]) - a[u])
                + gradient[1] * (f64::from(anchor[1]) - a[v]);
            let whole = nearest_whole(depth);
            let projected = Projected {
                side: 2 * axis as i32 + i32::from(faces_back),
                corners: [[a_at[u], a_at[v]], [b_at[u], b_at[v]], [c_at[u], c_at[v]]],
                facing: normal[axis].abs() as f32,
                anchor: [anchor[0] as f32, anchor[1] as f32],
                depth: ((whole as i32).clamp(-1 << 28, 1 << 28), flush_to_f32(depth - whole)),
                gradient: [flush_to_f32(gradient[0]), flush_to_f32(gradient[1])],
            };
            self.rasterize(
                lanes,
                axis,
                &projected,
                rays_between(inside.across(axis), jitter_steps),
            );
        }
        normal
    }

    #[inline(always)]
    fn rasterize<L: Lanes>(
        &mut self,
        lanes: L,
        axis: usize,
        &Projected { side, corners: [a, b, c], facing, anchor, depth, gradient }: &Projected,
        [columns, rows]: [Range<i32>; 2],
    ) {
        let (rays, [words, depths]) = (&self.rays[axis], &mut self.crossings);
        let (zero, mut count) = (lanes.float(0.0), self.crossing_count);
        let tag = (self.facets.len() as i32) << LocalId::BITS | side << 16;
        for row in rows {
            let (mut first, end) = (CHUNK * row + columns.start, CHUNK * row + columns.end);
            while first < end {
                let at = first as usize % CHUNK_CELLS;
                first += L::WIDTH as i32;
                let (u, v) = (lanes.floats(&rays.places[0], at), lanes.floats(&rays.places[1], at));
                let (au, av, bu, bv, cu, cv) =
                    (u - a[0], v - a[1], u - b[0], v - b[1], u - c[0], v - c[1]);
                let (ab, bc, ca) = (au * bv - av * bu, bu * cv - bv * cu, cu * av - cv * au);
                let is_inside = zero.at_most(ab.min(bc).min(ca)) & zero.less(ab + bc + ca);

                let rise = (u - anchor[0]) * gradient[0] + (v - anchor[1]) * gradient[1] + depth.1;
                let depth = rise.round() + depth.0;
                let piece = (depth - lanes.ints(&rays.starts, at)) >> PIECE_BITS;
                let number = lanes.counting(at);
                let is_kept = is_inside
                    & lanes.floats(&rays.thresholds, at).less(lanes.float(facing))
                    & (piece & -PIECES).equals(0)
                    & number.less(lanes.int(end));
                ((number << 6) | piece | tag).store_kept(is_kept, words, count);
                depth.store_kept(is_kept, depths, count);
                count += is_kept.count();
            }
        }
        self.crossing_count = count;
    }

    /// Moves the new crossings into the lists of their rays, and keeps the better of two with one id.
    #[inline(never)]
    fn list_crossings(&mut self, surfaces: &[Arc<PosedSurface>]) {
        let Self {
            crossings: [words, depths], crossing_count, facets, listed, firsts, used, ..
        } = self;
        for (&word, &depth) in words[..std::mem::take(crossing_count)].iter().zip(&*depths) {
            let local = LocalId(word as u32 % (1 << LocalId::BITS));
            let (list, number) = (local.0 as usize >> 6, listed.len() as u32);
            let mut new =
                Listed { local, depth, facet: facets[word as usize >> LocalId::BITS], next: NONE };
            if used[list / 64] >> (list % 64) & 1 == 0 {
                used[list / 64] |= 1 << (list % 64);
                firsts[list] = number;
                listed.push(new);
                continue;
            }
            let (mut before, mut at) = (NONE, firsts[list]);
            while let Some(earlier) = listed.get(at as usize).filter(|it| it.local.0 < local.0) {
                (before, at) = (at, earlier.next);
            }
            if let Some(old) = listed.get_mut(at as usize).filter(|it| it.local.0 == local.0) {
                if new.beats(old, surfaces) {
                    *old = Listed { next: old.next, ..new };
                }
                continue;
            }
            new.next = at;
            *listed.get_mut(before as usize).map_or(&mut firsts[list], |it| &mut it.next) = number;
            listed.push(new);
        }
        facets.clear();
    }

    fn collect(&self, hits: &mut Vec<Hit>) {
        hits.reserve(self.listed.len());
        for (first_list, &bits) in (0..).step_by(64).zip(&self.used) {
            let (axis, mut bits) = (first_list / (2 * CHUNK_CELLS), bits);
            let [along_u, along_v] = &self.rays[axis].places;
            while bits != 0 {
                let list = first_list + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let [u, v] = [along_u, along_v].map(|places| places[list % CHUNK_CELLS] as i32);
                let mut at = self.firsts[list];
                while let Some(&Listed { local, depth, facet, next }) = self.listed.get(at as usize)
                {
                    let steps = [[depth, u, v], [v, depth, u], [u, v, depth]][axis];
                    hits.push(Hit { local, steps, facet });
                    at = next;
                }
            }
        }
    }
}

impl Listed {
    /// The outermost hit wins. A tie must not depend on the order of the triangles or the surfaces.
    fn beats(&self, other: &Self, surfaces: &[Arc<PosedSurface>]) -> bool {
        let outward = if self.local.side().is_multiple_of(2) { 1 } else { -1 };
        let rest = |hit: &Self| &surfaces[hit.facet.surface as usize].rest;
        let rank =
            |hit: &Self| (outward * hit.depth, hit.facet.normal.map(f32::to_bits), rest(hit).rank);
        let shape = |hit: &Self| rest(hit).def.triangles.hash();
        let is_other = self.facet.surface != other.facet.surface;
        rank(self) > rank(other)
            || rank(self) == rank(other) && is_other && shape(self) > shape(other)
    }
}
