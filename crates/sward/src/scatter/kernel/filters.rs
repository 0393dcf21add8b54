//! The filter stages: test the biome, the zones, the altitude and the slope at each cell's jittered
//! position.

use super::{Candidates, ChunkPart, Columns, REJECTED, ROOM, tilt};
use crate::ground::GroundReader;
use crate::math::{
    Block, Floats, GROUP, GridCoord, Lanes, Probes, Rect, STRIP, StepsToGrid, Window, load_each,
    store_each,
};
use crate::scatter::biome::between;
use crate::scatter::{ChunkKey, Noise, Packed, Plan, ZoneIndex, tilt_bits};

/// How much of a chunk passes the biome filter. `in_window` says whether the noise's nodes are
/// cached in the window.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BiomeCoverage {
    AllPass,
    NonePass,
    Mixed { in_window: bool },
}

/// Whether no height from `lowest` to `highest` passes the altitude filter. This is also true if
/// the range is reversed, which means that there is no ground.
pub(super) fn altitude_rules_out(plan: &Plan, [lowest, highest]: [f32; 2]) -> bool {
    // Rounding can take an interpolated height this far past its corners.
    const SLACK: f32 = 0.02;
    lowest > highest || highest + SLACK < plan.altitude[0] || lowest - SLACK > plan.altitude[1]
}

/// Fills `window` with a noise's nodes under `pivots`, and returns their least and greatest value.
/// Returns `None` if they do not fit, or if evaluating four corners for each of `cells` cells is
/// cheaper.
#[inline(always)]
pub(super) fn cache_noise<L: Lanes>(
    lanes: L,
    noise: &Noise,
    pivots: &Rect,
    cells: usize,
    window: &mut Window,
) -> Option<[f32; 2]> {
    let block = Block::under(pivots, &noise.axes, 0);
    if block.area() > 4 * cells || !Window::can_hold(&block) {
        return None;
    }
    Some(noise.fill(lanes, block, window))
}

/// Reads a noise under a strip of pivots. It uses the window if [`cache_noise`] has filled one.
pub(super) struct NoiseStrip<'a> {
    pub(super) noise: &'a Noise,
    pub(super) onto: [StepsToGrid; 2],
    pub(super) window: Option<&'a Window>,
}

impl NoiseStrip<'_> {
    /// Prepares the strip that begins at `start`, and returns how many pivots it has.
    #[inline(always)]
    pub(super) fn fetch<L: Lanes>(
        &self,
        lanes: L,
        columns: &Columns,
        start: usize,
        probes: &mut Probes,
    ) -> usize {
        let count = STRIP.min(columns.len - start);
        for at in (0..count).step_by(L::WIDTH) {
            probes.set(at, places(columns.get(lanes, start + at), &self.onto));
        }
        if let Some(window) = self.window {
            window.fetch(lanes, probes, count);
        }
        count
    }

    #[inline(always)]
    pub(super) fn get<L: Lanes>(&self, lanes: L, probes: &Probes, at: usize) -> Floats<L> {
        let places = probes.places(lanes, at);
        let corners = match self.window {
            Some(_) => probes.corners(lanes, at),
            None => self.noise.corners(places),
        };
        between(corners, places)
    }
}

#[inline(always)]
pub(super) fn biome_coverage<L: Lanes>(
    lanes: L,
    plan: &Plan,
    part: &ChunkPart,
    window: &mut Window,
) -> BiomeCoverage {
    const SLACK: f32 = 1e-5;
    let Some((noise, [low, high])) = &plan.biome else { return BiomeCoverage::AllPass };
    let Some([least, greatest]) =
        cache_noise(lanes, noise, &part.pivots, part.cell_count(), window)
    else {
        return BiomeCoverage::Mixed { in_window: false };
    };
    let (least, greatest) = (least - SLACK, greatest + SLACK);
    if greatest < *low || least > *high {
        BiomeCoverage::NonePass
    } else if *low <= least && greatest <= *high {
        BiomeCoverage::AllPass
    } else {
        BiomeCoverage::Mixed { in_window: true }
    }
}

#[inline(always)]
pub(super) fn places<L: Lanes>(packed: Packed<L>, onto: &[StepsToGrid; 2]) -> [GridCoord<L>; 2] {
    let [x, z] = packed.steps();
    let (x, z) = (x.locate(&onto[0]), z.locate(&onto[1]));
    [GridCoord::new(x.0, x.1), GridCoord::new(z.0, z.1)]
}

#[inline(always)]
pub(super) fn biome<L: Lanes>(
    lanes: L,
    plan: &Plan,
    key: ChunkKey,
    candidates: &mut Candidates,
    window: Option<&Window>,
    probes: &mut Probes,
) {
    let Some((noise, band)) = &plan.biome else { return };
    let (strip, mut len) =
        (NoiseStrip { noise, onto: plan.lattice.onto(key, &noise.axes), window }, 0);
    for start in (0..candidates.columns.len).step_by(STRIP) {
        for at in (0..strip.fetch(lanes, &candidates.columns, start, probes)).step_by(L::WIDTH) {
            let passes = strip.get(lanes, probes, at).within(*band);
            len += candidates.keep_passing(lanes, start + at, len, passes);
        }
    }
    candidates.end_at(lanes, len);
}

#[inline(always)]
pub(super) fn zones<L: Lanes>(
    lanes: L,
    plan: &Plan,
    part: &ChunkPart,
    candidates: &mut Candidates,
    zones: &ZoneIndex,
) {
    let zones = zones.near(&plan.layer.zone, &part.pivots);
    let mut len = 0;
    for start in (0..candidates.columns.len).step_by(GROUP) {
        let count = GROUP.min(candidates.columns.len - start);
        let (points, rect) = candidates.columns.points(lanes, &plan.lattice, part.key, start);
        let admitted = zones.admit(lanes, &plan.layer.zone, &points, &rect);
        for at in (0..count).step_by(L::WIDTH) {
            let passes = lanes.ints(&admitted, at).equals(1);
            len += candidates.keep_passing(lanes, start + at, len, passes);
        }
    }
    candidates.end_at(lanes, len);
}

/// Reads the ground under each pivot. It rejects cells by holes, altitude and slope, and stores the
/// height and the tilt.
#[inline(always)]
pub(super) fn ground<L: Lanes>(
    lanes: L,
    plan: &Plan,
    onto: &[StepsToGrid; 2],
    Candidates { choice, columns }: &mut Candidates,
    reader: &mut GroundReader<'_>,
    mut steepnesses: Option<&mut [f32; ROOM]>,
) {
    let per_meter = [onto[0].axis.per_meter as f32, onto[1].axis.per_meter as f32];
    let mut gradients = [[0.0; STRIP]; 2];
    for start in (0..columns.len).step_by(STRIP) {
        let count = STRIP.min(columns.len - start);
        for at in (0..count).step_by(L::WIDTH) {
            reader.set(at, places(columns.get(lanes, start + at), onto));
        }
        reader.fetch(lanes, count);
        for in_strip in (0..count).step_by(L::WIDTH) {
            let (surface, at) = (reader.get(lanes, in_strip), start + in_strip);
            let gradient = [surface.rise[0] * per_meter[0], surface.rise[1] * per_meter[1]];
            let steepness = gradient[0] * gradient[0] + gradient[1] * gradient[1];
            let fit = surface.present
                & surface.height.within(plan.altitude)
                & steepness.within(plan.steepness);
            fit.pick_ints(lanes.ints(choice, at), lanes.int(REJECTED)).store(choice, at);
            surface.height.store(&mut columns.height, at);
            store_each(gradient, &mut gradients, in_strip);
            if let Some(steepnesses) = &mut steepnesses {
                steepness.store(*steepnesses, at);
            }
        }
        let Some(limit) = plan.tilt_limit else { continue };
        for at in (0..count).step_by(L::WIDTH) {
            let gradient = load_each(lanes, &gradients, at);
            let word = lanes.ints(&columns.cell_tilt, start + at)
                | tilt_bits(tilt::to_normal(gradient, limit));
            word.store(&mut columns.cell_tilt, start + at);
        }
    }
}
