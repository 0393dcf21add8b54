//! Shows a mask on the ground.

use std::f64::consts::PI;

use eframe::egui::{Color32, Mesh};
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::view::overlays::Drape;

const SPOKES: u32 = 180;
/// From one ring to the next, as a share of its distance from the eye.
const RING_STEP: f64 = 0.018;
const SIGHT: f64 = 2500.0;

/// Red where a layer is painted out, green where it is painted in, and clear in between.
pub(super) fn paint_color(value: f32) -> Color32 {
    let [red, green, blue] = if value < 0.5 { [255, 40, 30] } else { [30, 255, 140] };
    Color32::from_rgba_unmultiplied(red, green, blue, ((2.0 * value - 1.0).abs() * 90.0) as u8)
}

/// From dark blue at 0 to yellow at 1.
pub(super) fn mask_color(value: f32) -> Color32 {
    let [red, green, blue] =
        [value, 0.1 + 0.8 * value, 0.6 - 0.5 * value].map(|share| (share * 255.0) as u8);
    Color32::from_rgba_unmultiplied(red, green, blue, 110)
}

/// The compass angle of the view's middle, and how far to each side the picture's corners lie.
fn fan(drape: &Drape<'_>) -> [f64; 2] {
    let (camera, rect) = (drape.camera, drape.camera.rect);
    let ahead = camera.ray(rect.center()).xz().normalize_or(DVec2::X);
    let sides = [rect.left_top(), rect.left_bottom()]
        .map(|corner| ahead.angle_to(camera.ray(corner).xz()).abs());
    let widest = sides[0].max(sides[1]);
    [ahead.to_angle(), if widest < PI / 2.0 { widest * 1.02 } else { PI }]
}

/// Lays a web over the ground that the camera sees. Its spokes run away from the camera, so that each
/// can tell where a hill hides the ground behind it.
pub(super) fn shade(drape: &Drape<'_>, mask: &str, color: fn(f32) -> Color32) {
    let (eye, ground, [middle, half]) = (drape.camera.position(), drape.world.ground(), fan(drape));
    let above =
        ground.sample(eye.xz().into()).map_or(20.0, |below| eye.y - f64::from(below.height));
    let next =
        |&radius: &f64| (radius < SIGHT).then(|| radius + RING_STEP * radius.hypot(above).max(3.0));
    let rings = Vec::from_iter(std::iter::successors(Some(0.01), next));

    // For each knot, whether the camera sees it.
    let (mut mesh, mut knots) = (Mesh::default(), Vec::new());
    for spoke in 0..=SPOKES {
        let way =
            DVec2::from_angle(middle + half * (2.0 * f64::from(spoke) / f64::from(SPOKES) - 1.0));
        let mut horizon = f64::NEG_INFINITY;
        for &radius in &rings {
            let at = eye.xz() + way * radius;
            let height = ground.sample(at.into()).map(|below| f64::from(below.height));
            let rise = height.map_or(f64::NEG_INFINITY, |height| (height - eye.y) / radius);
            horizon = horizon.max(rise);
            let place =
                height.and_then(|height| drape.camera.project(DVec3::new(at.x, height, at.y)));
            let value = place
                .filter(|_| rise >= horizon - 0.002)
                .and_then(|_| drape.world.mask_at(mask, at.into()).ok());
            mesh.colored_vertex(
                place.unwrap_or_default(),
                value.map_or(Color32::TRANSPARENT, color),
            );
            knots.push(value.is_some());
        }
    }
    let count = rings.len() as u32;
    for at in (0..SPOKES * count).filter(|at| at % count + 1 < count) {
        let quad = [at, at + 1, at + count, at + count + 1];
        let has_color = quad.iter().any(|&corner| mesh.vertices[corner as usize].color.a() > 0);
        if has_color && quad.iter().all(|&corner| knots[corner as usize]) {
            mesh.indices.extend([at, at + 1, at + count, at + 1, at + count + 1, at + count]);
        }
    }
    drape.painter.add(mesh);
}
