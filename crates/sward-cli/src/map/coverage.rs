//! How much of each pixel one layer's instances cover.
//!
//! Shares are summed as integers, so the picture is the same whichever thread comes first.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::DVec2;
use sward::{Batch, Instance, Mesh, Solid, Transform};

use super::patch::Patch;
use super::view::View;

/// A fully covered pixel.
pub(super) const FULL: f32 = (1 << 20) as f32;

/// Marks a pixel of a large plant's cross, which is painted last so that no taller layer covers it.
pub(super) const ON_TOP: u32 = 1 << 31;

/// A dot with a radius of less than this many pixels is drawn as a [`speck`].
const SPECK: f64 = 0.7;

/// The farthest that a rectangle reaches from its center, in pixels.
const MOST_HALF_SIDE: f64 = 256.0;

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
        let dots = instances.iter().map(|&instance| {
            let radius = radius_at_scale_1 * f64::from(batch.scale(instance));
            (batch.position(instance), radius.clamp(smallest, largest))
        });
        let are_specks = largest < SPECK && !self.is_hidden;
        match are_specks.then(|| self.patch_under(batch)).flatten() {
            Some(mut patch) => {
                for (position, radius) in dots {
                    let (pixel, shares) = speck(self.center_of(position), radius);
                    patch.add(pixel, shares.map(|row| row.map(counts)));
                }
                patch.for_each(|pixel, sum| _ = self.add_counts(pixel, sum));
            }
            None => dots.for_each(|(position, radius)| self.mark(position, radius)),
        }
    }

    /// Private counters for the pixels that a batch's specks touch, if there are few enough of them
    /// to pay. Adding to a shared counter is many times slower than adding to a private one.
    fn patch_under(&self, batch: &Batch<'_>) -> Option<Patch> {
        // A chunk has 32 by 32 cells, and on a hex grid its odd columns are shifted by half a cell.
        let (spacing, jitter) = (batch.layer().spacing, batch.layer().jitter[1]);
        let [low, high] = [-jitter, 32.0 + jitter]
            .map(|cells| self.center_of(batch.origin().map(|meters| meters + cells * spacing)));
        Patch::around(low, high, 4 * batch.instances().len())
    }

    /// What is long, such as a fence, or has a box for its collider, such as a house, is a rectangle.
    pub(crate) fn add_placed(&self, mesh: &Mesh, transforms: &[Transform]) {
        let [width, depth] = [0, 2].map(|axis| mesh.bounds[1][axis] - mesh.bounds[0][axis]);
        let is_long = width.max(depth) > 3.0 * width.min(depth);
        if !self.is_hidden && (is_long || matches!(mesh.collider, Some(Solid::Box { .. }))) {
            // The pieces of a fence keep their length, so that they add up to a line.
            let least = |own: f64, other: f64| if is_long && own > other { 0.0 } else { 0.75 };
            let least = [least(width, depth), least(depth, width)];
            return transforms.iter().for_each(|one| self.rectangle(mesh.bounds, one, least));
        }
        for Transform { position, scale: [x, _, z], .. } in transforms {
            let radius = self.radius_of(mesh) * f64::from(x.abs() + z.abs()) / 2.0;
            self.mark(*position, radius.clamp(1.5, 64.0));
        }
    }

    /// Draws a box from above. `least` is the least half size along its X and its Z, in pixels.
    fn rectangle(&self, [low, high]: [[f64; 3]; 2], transform: &Transform, least: [f64; 2]) {
        let matrix = transform.matrix(transform.position);
        let [across, along] =
            [0, 2].map(|axis| DVec2::new(matrix[axis][0].into(), matrix[axis][2].into()));
        let middle = across * low[0].midpoint(high[0]) + along * low[2].midpoint(high[2]);
        let center =
            DVec2::from(self.center_of(transform.position)) + middle / self.view.meters_per_pixel;
        let meters =
            DVec2::new(across.length() * (high[0] - low[0]), along.length() * (high[2] - low[2]));
        let half = (0.5 * meters / self.view.meters_per_pixel)
            .max(least.into())
            .min(DVec2::splat(MOST_HALF_SIDE));
        let way = along.normalize_or(DVec2::Y);
        let reach = way.perp().abs() * (half.x + 0.5) + way.abs() * (half.y + 0.5);
        let last = DVec2::from(self.view.size.map(|side| side as f64));
        let [from, to] =
            [(center - reach).ceil().max(DVec2::ZERO), (center + reach).floor().min(last)];
        for y in from.y as i64..=to.y as i64 {
            for x in from.x as i64..=to.x as i64 {
                let offset = DVec2::new(x as f64, y as f64) - center;
                let at = DVec2::new(offset.perp_dot(way), offset.dot(way));
                let overlap = (at + 0.5).min(half) - (at - 0.5).max(-half);
                self.cover(x, y, overlap.max(DVec2::ZERO).element_product());
            }
        }
    }

    /// In pixels.
    fn radius_of(&self, Mesh { bounds: [min, max], .. }: &Mesh) -> f64 {
        0.2 * (max[0] - min[0] + max[2] - min[2]) / self.view.meters_per_pixel
    }

    /// A world position in pixels, measured from the center of the first one.
    #[inline]
    fn center_of(&self, [x, _, z]: [f64; 3]) -> [f64; 2] {
        let ([left, top], per_meter) = (self.view.corners[0], 1.0 / self.view.meters_per_pixel);
        [(x - left) * per_meter - 0.5, (z - top) * per_meter - 0.5]
    }

    #[inline]
    fn mark(&self, position: [f64; 3], radius: f64) {
        let center = self.center_of(position);
        // What is hidden is a cross, or where that would be too small a dot of half the size.
        let is_cross = self.is_hidden && radius >= 3.0;
        let radius = if self.is_hidden && !is_cross { 0.6 * radius } else { radius };
        if radius >= SPECK {
            return self.disc(center, radius, is_cross);
        }
        let ([x, y], shares) = speck(center, radius);
        for (y, [left, right]) in (y..).zip(shares) {
            self.cover(x, y, left);
            self.cover(x + 1, y, right);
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
        (share > 0.0).then(|| self.add_counts([x, y], counts(share)))?
    }

    /// Returns the pixel, if it is on the map.
    fn add_counts(&self, [x, y]: [i64; 2], counts: u32) -> Option<&AtomicU32> {
        let [width, height] = self.view.size;
        let is_inside = (x as usize) < width && (y as usize) < height;
        let pixel = self.pixels.get(is_inside.then(|| y as usize * width + x as usize)?)?;
        // Placed instances can pile up without end, and the sum must not wrap. Anything above
        // `FULL` is painted alike.
        if pixel.load(Ordering::Relaxed) & !ON_TOP < 1 << 30 {
            pixel.fetch_add(counts.min(1 << 22), Ordering::Relaxed);
        }
        Some(pixel)
    }
}

/// Converts a share of a pixel to the integer that is summed.
#[inline]
fn counts(share: f64) -> u32 {
    (share * f64::from(FULL) + 0.5) as u32
}

/// Spreads a small dot's area over the four nearest pixels, and returns the first of them and their
/// shares, row by row. Giving it all to one would set the cells beating against the pixels, in a
/// pattern that the world does not have.
#[inline]
fn speck(center: [f64; 2], radius: f64) -> ([i64; 2], [[f64; 2]; 2]) {
    let area = std::f64::consts::PI * radius * radius;
    let [x, y] = center.map(|at| (at + 4.0) as i64 - 4);
    let (u, v) = (center[0] - x as f64, center[1] - y as f64);
    ([x, y], [1.0 - v, v].map(|row_share| [area * row_share * (1.0 - u), area * row_share * u]))
}
