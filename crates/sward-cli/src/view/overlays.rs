//! Lines and marks over the picture. Nothing hides them.

use eframe::egui::{Color32, Mesh, Painter, Pos2, Stroke, Vec2};
use glam::{DVec2, Vec3Swizzles};
use sward::{Area, Layer, Pattern, Rules, World, ZoneShape};

use super::camera::Camera;

const CHUNK: f64 = 32.0;
/// The most crosses that are drawn, and the farthest that any line is.
const MOST_HIDDEN: usize = 6000;
const SIGHT: f64 = 1500.0;

#[derive(Default)]
pub(super) struct Overlays {
    pub(super) cells: bool,
    pub(super) chunks: bool,
    pub(super) zones: bool,
    pub(super) biome: bool,
    pub(super) hidden: bool,
}

pub(super) struct Drape<'a> {
    pub(super) painter: &'a Painter,
    pub(super) camera: &'a Camera,
    pub(super) world: &'a World,
}

/// The meters between a layer's columns, and between its rows.
fn pitch(layer: &Layer) -> DVec2 {
    DVec2::new(if layer.pattern == Pattern::Hex { 0.75f64.sqrt() } else { 1.0 }, 1.0)
        * layer.spacing
}

fn corners([x0, z0, x1, z1]: [f64; 4]) -> Vec<[f64; 2]> {
    vec![[x0, z0], [x1, z0], [x1, z1], [x0, z1]]
}

fn polygon(center: DVec2, radius: f64, sides: u32) -> Vec<[f64; 2]> {
    let angles =
        (0..sides).map(|index| f64::from(index) * std::f64::consts::TAU / f64::from(sides));
    angles.map(|angle| (center + DVec2::from_angle(angle) * radius).into()).collect()
}

fn square(reach: i32) -> impl Iterator<Item = DVec2> {
    (-reach..=reach)
        .flat_map(move |z| (-reach..=reach).map(move |x| DVec2::new(x.into(), z.into())))
}

impl Drape<'_> {
    fn on_screen(&self, at: DVec2) -> Option<Pos2> {
        self.camera.project_ground(self.world.ground(), at.into())
    }

    /// It follows the ground between the points.
    pub(super) fn line(&self, points: &[[f64; 2]], is_closed: bool, color: Color32) {
        let eye = self.camera.position();
        let next_points = points.iter().skip(1).chain(points.first().filter(|_| is_closed));
        for (from, to) in points.iter().zip(next_points) {
            let (from, to) = (DVec2::from(*from), DVec2::from(*to));
            let gap = eye.xz().clamp(from.min(to), from.max(to)).distance(eye.xz());
            let pieces = if gap > SIGHT {
                0.0
            } else {
                (from.distance(to) / (1.0 + gap / 20.0)).ceil().clamp(1.0, 200.0)
            };
            let ends: Vec<_> = (0..=pieces as u32)
                .map(|piece| self.on_screen(from.lerp(to, f64::from(piece) / pieces.max(1.0))))
                .collect();
            for pair in ends.windows(2).filter_map(|pair| Some([pair[0]?, pair[1]?])) {
                self.painter.line_segment(pair, Stroke::new(1.3, color));
            }
        }
    }

    pub(super) fn circle(&self, center: DVec2, radius: f64, color: Color32) {
        self.line(&polygon(center, radius, 48), true, color);
    }

    fn cells(&self, layer: &Layer, focus: DVec2) {
        let (pitch, is_hex) = (pitch(layer), layer.pattern == Pattern::Hex);
        for offset in square(9).filter(|offset| offset.length() < 9.5) {
            let cell = (focus / pitch).round() + offset;
            let center =
                (cell + DVec2::Y * if is_hex { cell.x.rem_euclid(2.0) / 2.0 } else { 0.0 }) * pitch;
            let [low, high] = [center - pitch / 2.0, center + pitch / 2.0];
            let outline = if is_hex {
                polygon(center, layer.spacing / 3f64.sqrt(), 6)
            } else {
                corners([low.x, low.y, high.x, high.y])
            };
            self.line(&outline, true, Color32::from_white_alpha(110));
        }
    }

    /// Those that are resident and have grown anything.
    fn chunks(&self, layer: &Layer) {
        let own = self.world.batches().filter(|(_, batch)| batch.layer().key() == layer.key());
        for chunk in own.map(|(_, batch)| batch.chunk()).collect::<std::collections::BTreeSet<_>>()
        {
            let [low, high] = [0.0, CHUNK].map(|cells| {
                (DVec2::from(chunk.map(f64::from)) * CHUNK + cells - 0.5) * pitch(layer)
            });
            let outline = corners([low.x, low.y, high.x, high.y]);
            self.line(&outline, true, Color32::from_rgb(255, 220, 60));
        }
    }

    /// The two edges of a strip.
    pub(super) fn sides(&self, points: &[[f64; 2]], width: f64, color: Color32) {
        for [from, to] in points.windows(2).map(|pair| [pair[0], pair[1]].map(DVec2::from)) {
            let side = (to - from).normalize_or_zero().perp() * width / 2.0;
            [side, -side].into_iter().for_each(|side| {
                self.line(&[(from + side).into(), (to + side).into()], false, color)
            });
        }
    }

    /// With round ends.
    fn path(&self, points: &[[f64; 2]], width: f64, color: Color32) {
        self.sides(points, width, color);
        points
            .iter()
            .for_each(|&point| self.line(&polygon(point.into(), width / 2.0, 12), true, color));
    }

    fn zones(&self, rules: &Rules) {
        let (blue, orange) = (Color32::from_rgb(80, 200, 255), Color32::from_rgb(255, 130, 50));
        for (_, zone) in self.world.zones() {
            match &zone.shape {
                ZoneShape::Rect(rect) => self.line(&corners(*rect), true, blue),
                ZoneShape::Polygon(points) => self.line(points, true, blue),
                ZoneShape::Path(points, width) => self.path(points, *width, blue),
                _ => {}
            }
        }
        for (_, keep_out) in self.world.keep_outs() {
            match &keep_out.area {
                Area::Circle(center, radius) => self.circle((*center).into(), *radius, orange),
                Area::Rect(rect) => self.line(&corners(*rect), true, orange),
                Area::Polygon(points) => self.line(points, true, orange),
                Area::Path(points, width) => self.path(points, *width, orange),
                Area::Along(name, width) => {
                    rules
                        .paths
                        .get(name)
                        .into_iter()
                        .for_each(|path| self.sides(&path.line(), *width, orange));
                }
                _ => {}
            }
        }
    }

    /// From blue at 0 to red at 1.
    fn biome(&self, rules: &Rules) {
        const REACH: i32 = 36;
        let (step, side, mut mesh) =
            (rules.biome.size / 20.0, 2 * REACH as u32 + 1, Mesh::default());
        let mut points = Vec::new();
        for offset in square(REACH) {
            let at = ((self.camera.position().xz() / step).round() + offset) * step;
            let (value, place) = (rules.biome_at(at.into()).unwrap_or(0.0), self.on_screen(at));
            let [red, green, blue] = [value, 1.0 - (2.0 * value - 1.0).abs(), 1.0 - value]
                .map(|share| (share * 255.0) as u8);
            let color = Color32::from_rgba_unmultiplied(red, green, blue, 100);
            mesh.colored_vertex(place.unwrap_or_default(), color);
            points.push(place);
        }
        for at in (0..side * (side - 1)).filter(|at| at % side + 1 < side) {
            let quad = [at, at + 1, at + side, at + side + 1];
            if quad.iter().all(|&corner| points[corner as usize].is_some()) {
                mesh.indices.extend([at, at + 1, at + side, at + 1, at + side + 1, at + side]);
            }
        }
        self.painter.add(mesh);
    }

    fn hidden(&self) {
        let scattered = self.world.batches().flat_map(|(_, batch)| {
            batch.hidden().iter().map(move |&instance| batch.position(instance))
        });
        let placed = self.world.placed_groups().flat_map(|(_, group)| group.hidden());
        let positions = placed.map(|transform| transform.position).chain(scattered);
        let projected = positions.filter_map(|at| self.camera.project(at.into()));
        let seen: Vec<_> = projected.filter(|&at| self.camera.rect.contains(at)).collect();
        for &at in seen.iter().step_by(seen.len().div_ceil(MOST_HIDDEN).max(1)) {
            for arm in [Vec2::new(2.5, 2.5), Vec2::new(2.5, -2.5)] {
                self.painter.line_segment([at - arm, at + arm], Stroke::new(1.2, Color32::RED));
            }
        }
    }

    /// Cells and chunks are those of one layer on the ground, and cells lie around `focus`.
    pub(super) fn draw(
        &self,
        overlays: &Overlays,
        rules: &Rules,
        layer: Option<&Layer>,
        focus: DVec2,
    ) {
        if overlays.biome {
            self.biome(rules);
        }
        let layer = layer.filter(|layer| layer.on.is_empty());
        layer.filter(|_| overlays.cells).into_iter().for_each(|layer| self.cells(layer, focus));
        layer.filter(|_| overlays.chunks).into_iter().for_each(|layer| self.chunks(layer));
        if overlays.zones {
            self.zones(rules);
        }
        if overlays.hidden {
            self.hidden();
        }
    }
}
