//! A square image that strokes are painted on.

use glam::{Vec2, Vec3, Vec4};

use crate::Texture;

pub(super) const SIDE: u32 = 512;

/// A clear square. Positions run from 0 to 1, with Y up, and a twig starts at the bottom center.
pub(super) struct Canvas(pub(super) Vec<Vec4>);

impl Canvas {
    pub(super) fn new() -> Self {
        Self(vec![Vec4::ZERO; (SIDE * SIDE) as usize])
    }

    /// Paints along a line. From the share of the way along and the signed distance from the line,
    /// `brush` gives the half width there and the color.
    pub(super) fn stroke(
        &mut self,
        [from, to]: [Vec2; 2],
        widest: f32,
        brush: impl Fn(f32, f32) -> (f32, Vec3),
    ) {
        let (side, (way, length)) = (SIDE as f32, (to - from).normalize_and_length());
        // The rim stays clear, so that the texture does not bleed around its edges.
        let [low, high] =
            [from.min(to) - widest, from.max(to) + widest + 2.0 / side].map(|corner| {
                (corner * side).clamp(Vec2::splat(2.0), Vec2::splat(side - 2.0)).as_uvec2()
            });
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let offset = (Vec2::new(x as f32, y as f32) + 0.5) / side - from;
            let (along, across) = (offset.dot(way) / length, way.perp_dot(offset));
            if (0.0..=1.0).contains(&along) && across.abs() < widest + 1.0 / side {
                let (half_width, color) = brush(along, across);
                let alpha = ((half_width - across.abs()) * side + 0.5).clamp(0.0, 1.0);
                let pixel = &mut self.0[((SIDE - 1 - y) * SIDE + x) as usize];
                *pixel = pixel.lerp(color.extend(1.0), alpha);
            }
        }
    }

    /// A tapering line.
    pub(super) fn line(&mut self, ends: [Vec2; 2], [start, end]: [f32; 2], color: Vec3) {
        self.stroke(ends, start.max(end), |along, _| (start + (end - start) * along, color));
    }

    /// What is clear takes the mean color, so that filtering gives no dark fringe.
    pub(super) fn finish(self) -> Texture {
        let sum: Vec4 = self.0.iter().sum();
        let color = |pixel: Vec4| if pixel.w > 0.01 { pixel / pixel.w } else { sum / sum.w };
        let values = self.0.iter().map(|&pixel| color(pixel).with_w(pixel.w));
        Texture::from_values([SIDE; 2], false, values)
    }
}
