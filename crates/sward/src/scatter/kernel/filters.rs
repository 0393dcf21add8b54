//! The filter stages: test the biome, the zones, the altitude and the slope at each cell's jittered
//! position.

use super::{Candidates, ChunkPart, Columns, ROOM, tilt};
use crate::ground::{GroundReader, HEIGHT_ROUNDING};
use crate::math::{
    Block, GROUP, GridCoord, Lanes, Probes, Rect, STRIP, StepsToGrid, Window, four_times,
    load_each, store_each, strip_vectors, twice, vectorized,
};
use crate::scatter::biome::between;
use crate::scatter::{ChunkKey, Noise, Packed, Plan, ZoneIndex, degrees_past, tilt_bits};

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
    let [low, high] = plan.altitude;
    lowest > highest || highest + HEIGHT_ROUNDING < low || lowest - HEIGHT_ROUNDING > high
}

/// Fills `window` with a noise's nodes under `pivots`, and returns their least and greatest value.
/// Returns `None` if they do not fit, or if evaluating four corners for each of `cells` cells is
/// cheaper.
#[inline(never)]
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
    Some(vectorized!(lanes, noise.fill(lanes, block, window)))
}

/// Interpolates the samples in a window under each pivot, and stores the results in `values`.
#[inline(never)]
pub(super) fn read_window<L: Lanes>(
    lanes: L,
    window: &Window,
    onto: [StepsToGrid; 2],
    columns: &Columns,
    values: &mut [f32; ROOM],
    probes: &mut Probes,
) {
    vectorized!(lanes, {
        let (lanes, window) = (twice(lanes), window.view());
        for (start, count) in columns.strips() {
            for at in strip_vectors(lanes, count) {
                window.aim(probes, at, places(columns.get(lanes, start + at), &onto));
            }
            for at in strip_vectors(lanes, count) {
                let value = between(window.corners(lanes, probes, at), probes.places(lanes, at));
                value.store(values, start + at);
            }
        }
    })
}

/// Stores a noise's value under each pivot in `values`. Pass the window if [`cache_noise`] has
/// filled one.
#[inline(never)]
pub(super) fn read_noise<L: Lanes>(
    lanes: L,
    noise: &Noise,
    window: Option<&Window>,
    onto: [StepsToGrid; 2],
    columns: &Columns,
    values: &mut [f32; ROOM],
    probes: &mut Probes,
) {
    if let Some(window) = window {
        return read_window(lanes, window, onto, columns, values, probes);
    }
    vectorized!(lanes, {
        for at in columns.vectors(lanes) {
            let places = places(columns.get(lanes, at), &onto);
            between(noise.corners(places), places).store(values, at);
        }
    })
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
    let (x, z) = (packed.x_yaw.locate(&onto[0]), packed.z_scale.locate(&onto[1]));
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
    let (onto, mut values) = (plan.lattice.onto(key, &noise.axes), [0.0; ROOM]);
    read_noise(lanes, noise, window, onto, &candidates.columns, &mut values, probes);
    let band = *band;
    for at in candidates.columns.vectors(lanes) {
        candidates.reject_unless(lanes, at, lanes.floats(&values, at).within(band));
    }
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
    for start in (0..candidates.columns.len).step_by(GROUP) {
        let count = GROUP.min(candidates.columns.len - start);
        let (points, rect) = candidates.columns.points(lanes, &plan.lattice, part.key, start);
        let admitted = zones.admit(lanes, &plan.layer.zone, &points, &rect);
        for at in (0..count).step_by(L::WIDTH) {
            candidates.reject_unless(lanes, start + at, lanes.ints(&admitted, at).equals(1));
        }
    }
}

/// What the ground filter measures for the shaping stage, in the order of the list of candidates.
#[repr(C, align(64))]
pub(super) struct Slopes {
    /// The squared length of the ground's gradient.
    pub(super) steepness: [f32; ROOM],
    /// The measure of the layer's `aspect`, if that is read at the pivot.
    pub(super) aspect: [f32; ROOM],
}

/// Reads the ground under each pivot. It rejects cells by holes, altitude and slope, and stores the
/// height and the tilt.
#[inline(always)]
pub(super) fn ground<L: Lanes>(
    lanes: L,
    plan: &Plan,
    onto: &[StepsToGrid; 2],
    candidates: &mut Candidates,
    reader: &mut GroundReader<'_>,
    mut measured: Option<&mut Slopes>,
) {
    let (onto, altitudes, slopes) =
        (*onto, plan.altitude, [plan.steepness[0], plan.steepness[1].min(plan.below_cliffs)]);
    let per_meter = onto.map(|along| along.axis.per_meter as f32);
    let (unrolled, lanes) = (four_times(lanes), twice(lanes));
    let mut gradients = [[0.0; STRIP]; 2];
    for (start, count) in candidates.columns.strips() {
        let columns = &candidates.columns;
        reader.fetch_all(
            lanes,
            count,
            #[inline(always)]
            |at| places(columns.get(lanes, start + at), &onto),
        );
        reader.for_each(
            lanes,
            count,
            #[inline(always)]
            |in_strip, surface| {
                let at = start + in_strip;
                let gradient = [surface.rise[0] * per_meter[0], surface.rise[1] * per_meter[1]];
                let steepness = gradient[0] * gradient[0] + gradient[1] * gradient[1];
                let fits =
                    surface.present & surface.height.within(altitudes) & steepness.within(slopes);
                candidates.reject_unless(lanes, at, fits);
                surface.height.store(&mut candidates.columns.height, at);
                store_each(gradient, &mut gradients, in_strip);
                if let Some(measured) = &mut measured {
                    steepness.store(&mut measured.steepness, at);
                }
            },
        );
        if let Some((from, measured)) = plan.aspect_from.zip(measured.as_deref_mut()) {
            for at in strip_vectors(lanes, count) {
                degrees_past(from, load_each(lanes, &gradients, at))
                    .store(&mut measured.aspect, start + at);
            }
        }
        let Some(limit) = plan.tilt_limit else { continue };
        let words = &mut candidates.columns.cell_tilt;
        for at in strip_vectors(unrolled, count) {
            let tilt = tilt::to_normal(load_each(unrolled, &gradients, at), limit);
            (unrolled.ints(words, start + at) | tilt_bits(tilt)).store(words, start + at);
        }
    }
}
