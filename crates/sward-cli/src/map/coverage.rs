//! How much of each pixel one layer's instances cover.
//!
//! Shares are summed as integers, so the picture is the same whichever thread comes first.

use std::sync::atomic::{AtomicU32, Ordering};

use sward::{Batch, Instance, Mesh, Transform};

use super::view::View;

/// A fully covered pixel.
pub(super) const FULL: f32 = (1 << 20) as f32;

/// Marks a pixel of a large plant's cross, which is painted last so that no taller layer covers it.
pub(super) const ON_TOP: u32 = 1 << 31;

pub(crate) struct Coverage<'a> {
    pub(super) view: View,
    pub(super) pixels: &'a [AtomicU32],
    pub(super) is_hidden: bool,
}

impl Coverage<'_> {
    /// Draws each instance about as wide as its mesh.
    pub(crate) fn add(&self, batch: &Batch<'_>, instances: &[Instance]) {
        let radius_at_scale_1 = self.radius_of(batch.mesh());
        // A dot stays within its cell, so that the layers below show, and a rare small one is
        // drawn large enough to see.
        let spacing = batch.layer().spacing / self.view.meters_per_pixel;
        let (smallest, largest) = ((0.36 * spacing).min(2.0), 0.5 * spacing);
        for &instance in instances {
            let radius = radius_at_scale_1 * f64::from(batch.scale(instance));
            self.mark(batch.position(instance), radius.clamp(smallest, largest));
        }
    }

    pub(crate) fn add_placed(&self, mesh: &Mesh, transforms: &[Transform]) {
        for Transform { position, scale: [x, _, z], .. } in transforms {
            let radius = self.radius_of(mesh) * f64::from(x.abs() + z.abs()) / 2.0;
            self.mark(*position, radius.clamp(1.5, 64.0));
        }
    }

    /// In pixels.
    fn radius_of(&self, Mesh { bounds: [min, max], .. }: &Mesh) -> f64 {
        0.2 * (max[0] - min[0] + max[2] - min[2]) / self.view.meters_per_pixel
    }

    #[inline]
    fn mark(&self, [x, _, z]: [f64; 3], radius: f64) {
        let ([left, top], per_meter) = (self.view.corners[0], 1.0 / self.view.meters_per_pixel);
        let center = [(x - left) * per_meter - 0.5, (z - top) * per_meter - 0.5];
        // What is hidden is a cross, or where that would be too small a dot of half the size.
        let is_cross = self.is_hidden && radius >= 3.0;
        let radius = if self.is_hidden && !is_cross { 0.6 * radius } else { radius };
        if radius < 0.7 { self.speck(center, radius) } else { self.disc(center, radius, is_cross) }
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

    fn disc(&self, center: [f64; 2], radius: f64, is_cross: bool) {
        // Hidden grass must not cross out the trees that stand above it.
        let is_on_top = is_cross && radius * self.view.meters_per_pixel > 0.4;
        let span = |axis: usize| {
            let last = (center[axis] + radius + 1.0).min(self.view.size[axis] as f64);
            (center[axis] - radius).max(0.0) as i64..=last as i64
        };
        for y in span(1) {
            for x in span(0) {
                let (dx, dy) = (x as f64 - center[0], y as f64 - center[1]);
                let share = (radius + 0.5 - (dx * dx + dy * dy).sqrt()).min(1.0);
                let on_stroke = 1.2 + 0.15 * radius - (dx.abs() - dy.abs()).abs();
                let pixel = self.cover(x, y, if is_cross { share.min(on_stroke) } else { share });
                if let Some(pixel) = pixel.filter(|_| is_on_top) {
                    pixel.fetch_or(ON_TOP, Ordering::Relaxed);
                }
            }
        }
    }

    /// Returns the pixel, if it has covered any of one.
    fn cover(&self, x: i64, y: i64, share: f64) -> Option<&AtomicU32> {
        let [width, height] = self.view.size;
        let is_inside = share > 0.0 && (x as usize) < width && (y as usize) < height;
        let pixel = self.pixels.get(is_inside.then(|| y as usize * width + x as usize)?)?;
        // Placed instances can pile up without end, and the sum must not wrap.
        if pixel.load(Ordering::Relaxed) & !ON_TOP < 1 << 30 {
            pixel.fetch_add((share * f64::from(FULL) + 0.5) as u32, Ordering::Relaxed);
        }
        Some(pixel)
    }
}
