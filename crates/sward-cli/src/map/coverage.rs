//! How much of each pixel one layer's instances cover.
//!
//! Shares are summed as integers, so the picture is the same whichever thread comes first.

use std::sync::atomic::{AtomicU32, Ordering};

use sward::Batch;

use super::view::View;

/// A fully covered pixel.
pub(super) const FULL: f32 = (1 << 20) as f32;

pub(crate) struct Coverage<'a> {
    pub(super) view: View,
    pub(super) pixels: &'a [AtomicU32],
}

impl Coverage<'_> {
    /// Draws each instance as a dot about as wide as its mesh.
    pub(crate) fn add(&self, batch: &Batch<'_>) {
        let per_meter = 1.0 / self.view.meters_per_pixel;
        let [min, max] = batch.mesh().bounds;
        let radius_at_scale_1 = 0.2 * (max[0] - min[0] + max[2] - min[2]) * per_meter;
        // A dot stays within its cell, so that the layers below show, and a rare small one is
        // drawn large enough to see.
        let spacing = batch.layer().spacing * per_meter;
        let (smallest, largest) = ((0.36 * spacing).min(2.0), 0.5 * spacing);
        for &instance in batch.instances() {
            let [x, _, z] = batch.position(instance);
            let [left, top] = self.view.corners[0];
            let center = [(x - left) * per_meter - 0.5, (z - top) * per_meter - 0.5];
            let radius =
                (radius_at_scale_1 * f64::from(batch.scale(instance))).clamp(smallest, largest);
            if radius < 0.7 { self.speck(center, radius) } else { self.disc(center, radius) }
        }
    }

    /// Spreads a dot's area over the four nearest pixels. Giving it all to one would set the cells
    /// beating against the pixels, in a pattern that the world does not have.
    fn speck(&self, center: [f64; 2], radius: f64) {
        let area = std::f64::consts::PI * radius * radius;
        let [x, y] = center.map(|at| (at + 4.0) as i64 - 4);
        let (u, v) = (center[0] - x as f64, center[1] - y as f64);
        for (down, row_share) in [(0, 1.0 - v), (1, v)] {
            self.cover(x, y + down, area * row_share * (1.0 - u));
            self.cover(x + 1, y + down, area * row_share * u);
        }
    }

    fn disc(&self, center: [f64; 2], radius: f64) {
        let span = |axis: usize| {
            let last = (center[axis] + radius + 1.0).min(self.view.size[axis] as f64);
            (center[axis] - radius).max(0.0) as i64..=last as i64
        };
        for y in span(1) {
            for x in span(0) {
                let (dx, dy) = (x as f64 - center[0], y as f64 - center[1]);
                self.cover(x, y, (radius + 0.5 - (dx * dx + dy * dy).sqrt()).min(1.0));
            }
        }
    }

    fn cover(&self, x: i64, y: i64, share: f64) {
        let [width, height] = self.view.size;
        if share > 0.0 && (x as usize) < width && (y as usize) < height {
            let amount = (share * f64::from(FULL) + 0.5) as u32;
            self.pixels[y as usize * width + x as usize].fetch_add(amount, Ordering::Relaxed);
        }
    }
}
