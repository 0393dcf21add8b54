//! The heights that are drawn: the ground's, and the backdrop's around it.

use glam::DVec2;
use sward::Ground;

use super::Backdrop;

/// A snapshot of a ground, with the land that is drawn around it. Places are in samples.
#[derive(Clone)]
pub struct Land {
    pub ground: Ground,
    pub backdrop: Option<Backdrop>,
}

/// Only a curved surface is asked between its samples. On a hole's rim there still is a height.
fn height(ground: &Ground, at: DVec2) -> f32 {
    let (first, part) = (at.floor(), (at - at.floor()).as_vec2());
    let size = part.ceil().as_uvec2() + 1;
    let Ok(heights) = ground.heights(first.as_ivec2().into(), size.into()) else { return f32::NAN };
    let along = |row: &[f32]| row[0] + (row[row.len() - 1] - row[0]) * part.x;
    let [near, far] = [0, heights.len() - size.x as usize]
        .map(|start| along(&heights[start..][..size.x as usize]));
    near + (far - near) * part.y
}

impl From<Ground> for Land {
    fn from(ground: Ground) -> Self {
        Self { ground, backdrop: None }
    }
}

impl Land {
    /// The ground's last sample, unless it is endless.
    pub(super) fn last_sample(&self) -> Option<DVec2> {
        self.ground.size().map(|size| DVec2::from(size.map(f64::from)) - 1.0)
    }

    /// The nearest place that has land.
    pub(super) fn clamp(&self, at: DVec2) -> DVec2 {
        let last = self.last_sample().filter(|_| self.backdrop.is_none());
        last.map_or(at, |last| at.clamp(DVec2::ZERO, last))
    }

    /// The heights along a row of places that are `step` apart.
    pub(super) fn heights_along(&self, row: &[DVec2], step: f64) -> Vec<f32> {
        // One read of all the samples between is quicker than many small ones, unless most are skipped.
        let (first, count) = (row[0], row[row.len() - 1].x - row[0].x + 1.0);
        let read = || self.ground.heights(first.as_ivec2().into(), [count as u32, 1]).ok();
        let all = (1.0..=32.0).contains(&step).then(read).flatten().unwrap_or_default();
        let known = |at: DVec2| all.get((at.x - first.x) as usize).filter(|own| !own.is_nan());
        row.iter()
            .map(|&at| known(at).copied().unwrap_or_else(|| self.height_among(at, step)))
            .collect()
    }

    /// A hole that is small beside the step is closed, or it would take four quads with it.
    fn height_among(&self, at: DVec2, step: f64) -> f32 {
        if let Some(beyond) = self.backdrop.as_ref().and_then(|all| all.height(at)) {
            return beyond;
        }
        let own = height(&self.ground, at);
        let is_open = |way: DVec2| height(&self.ground, at + way * step / 2.0).is_nan();
        let ways = [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y];
        let is_small_hole = own.is_nan() && step > 1.0 && !ways.into_iter().any(is_open);
        if is_small_hole { height(&self.ground.unedited(), at) } else { own }
    }
}
