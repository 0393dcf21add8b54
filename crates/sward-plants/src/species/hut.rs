//! A half-timbered house on a stone plinth. Its ridge runs along Z, and its door faces +Z.

use glam::{Vec2, Vec3};

use super::carpentry::{Finish, block, face, panel};
use crate::Texture;
use crate::painting::surfaces;
use crate::random::{Random, ramp};
use crate::sketch::Sketch;
use crate::texture::hex;

/// How far the eaves reach along X, the top of the chimney, and how far the roof reaches along Z.
pub(super) const CORNER: [f64; 3] = [3.0, 6.0, 4.0];
/// How far the plinth reaches below the pivot.
pub(super) const DEPTH: f64 = 1.5;
/// The lowest and the highest corner of the plinth and the walls, up to the ridge.
pub(super) const SOLID: [[f64; 3]; 2] = [[-2.625, -DEPTH, -3.625], [2.625, 5.5, 3.625]];

/// How far the walls are from the pivot, along X and Z.
const WALLS: Vec2 = Vec2::new(2.55, 3.55);
const FLOOR: f32 = 0.45;
const EAVES: f32 = 2.7;
const RIDGE: f32 = 5.4;
const ROOF_THICKNESS: f32 = 0.16;
const WALL_TOP: f32 = RIDGE - ROOF_THICKNESS - (RIDGE - EAVES) * WALLS.x / CORNER[0] as f32;

const STONE: Finish = Finish { material: 0, color: Vec3::ONE, repeat: 2.0 };
const TIMBER: Finish = Finish { material: 1, color: Vec3::new(0.3, 0.21, 0.15), repeat: 1.2 };
const GLASS: Finish = Finish { material: 2, color: Vec3::new(0.018, 0.028, 0.04), repeat: 9.0 };

/// The colors of each variant's plaster, roof, and door and shutters.
const COLORS: [[u32; 3]; 3] = [
    [0xf4ead2, 0xc0704e, 0x86ac8c],
    [0xf0d29c, 0x8a8a8e, 0xd08468],
    [0xf6f3ea, 0x9a7454, 0x84a4cc],
];

/// In the order of the finishes' materials.
pub(super) fn textures(random: &mut Random) -> [Texture; 4] {
    [surfaces::masonry, surfaces::timber, surfaces::plaster, surfaces::shingles]
        .map(|paint| paint(random.bits() as u32))
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// The beams stand out from the walls.
    Near,
    /// The beams are flat.
    Middle,
    /// There are no beams.
    Far,
}

/// Builds on one wall. Positions are meters to the right of its middle, and above the pivot.
struct Wall<'a> {
    sketch: &'a mut Sketch,
    detail: Detail,
    out: Vec3,
    paint: Finish,
}

impl Wall<'_> {
    fn half_width(&self) -> f32 {
        if self.out.x == 0.0 { WALLS.x } else { WALLS.y }
    }

    fn at(&self, [right, y]: [f32; 2]) -> Vec3 {
        self.out * Vec3::new(WALLS.x, 0.0, WALLS.y) + Vec3::Y.cross(self.out) * right + Vec3::Y * y
    }

    /// Adds a board along a line, which stands `proud` meters out from the wall.
    fn board(&mut self, finish: Finish, ends: [[f32; 2]; 2], width: f32, proud: f32) {
        let [from, to] = ends.map(|end| self.at(end));
        let (middle, up) = (from.midpoint(to), (to - from) / 2.0);
        let (right, front) = (up.cross(self.out).normalize() * width / 2.0, self.out * proud / 2.0);
        match self.detail {
            Detail::Near => block(self.sketch, finish, middle + front, [right, up, front]),
            _ => panel(self.sketch, finish, middle + 2.0 * front, [right, up]),
        }
    }

    /// Beams that cross each stand out by another amount, so that their faces do not flicker.
    fn beam(&mut self, ends: [[f32; 2]; 2], width: f32, proud: f32) {
        if self.detail != Detail::Far {
            self.board(TIMBER, ends, width, proud);
        }
    }

    fn frame(&mut self, posts: &[f32]) {
        let (end, low, high) = (self.half_width(), FLOOR + 0.09, WALL_TOP - 0.11);
        for y in [low, high] {
            self.beam([[-end - 0.05, y], [end + 0.05, y]], 0.18, 0.06);
        }
        for side in [-1.0, 1.0] {
            let corner = side * (end - 0.07);
            self.beam([[corner, low], [corner, high]], 0.23, 0.045);
            self.beam([[side * (end - 0.85), low], [corner, high - 0.5]], 0.13, 0.03);
            for post in posts {
                self.beam([[side * post, low], [side * post, high]], 0.15, 0.045);
            }
        }
    }

    fn window(&mut self, [x, y]: [f32; 2], half: f32) {
        let upright = |x: f32| [[x, y - half], [x, y + half]];
        let across = |y: f32, more: f32| [[x - half - more, y], [x + half + more, y]];
        self.board(GLASS, upright(x), 2.0 * half, 0.015);
        if self.detail == Detail::Far {
            return;
        }
        self.beam(across(y - half, 0.1), 0.09, 0.11);
        self.beam(across(y + half, 0.1), 0.09, 0.08);
        let bars = Finish { color: Vec3::ONE, ..TIMBER };
        self.board(bars, upright(x), 0.05, 0.04);
        self.board(bars, across(y, 0.0), 0.04, 0.03);
        for side in [-1.0, 1.0] {
            self.board(self.paint, upright(x + side * 1.45 * half), 0.9 * half, 0.07);
        }
    }

    fn door(&mut self) {
        let top = FLOOR + 1.95;
        if self.detail != Detail::Near {
            return self.board(self.paint, [[0.0, FLOOR], [0.0, top]], 1.05, 0.085);
        }
        for (plank, shade) in [0.9, 1.0, 0.8, 0.95, 0.85].into_iter().enumerate() {
            let x = 0.21 * (plank as f32 - 2.0);
            self.board(self.paint.shaded(shade), [[x, FLOOR], [x, top]], 0.198, 0.085);
        }
        self.board(GLASS, [[0.0, FLOOR], [0.0, top]], 1.05, 0.07);
        for y in [FLOOR + 0.4, top - 0.4] {
            self.board(GLASS, [[-0.52, y], [0.2, y]], 0.05, 0.095);
        }
        self.board(GLASS, [[0.38, FLOOR + 0.9], [0.38, FLOOR + 1.06]], 0.04, 0.13);
        self.beam([[-0.72, top + 0.07], [0.72, top + 0.07]], 0.14, 0.12);
    }

    fn build(&mut self, plaster: Finish) {
        let (end, peak) = (self.half_width(), RIDGE - ROOF_THICKNESS);
        let corners = [[-end, FLOOR], [end, FLOOR], [-end, WALL_TOP], [end, WALL_TOP], [0.0, peak]];
        let corners = corners.map(|corner| self.at(corner));
        face(self.sketch, plaster, &corners[..4]);
        if self.out.x != 0.0 {
            self.frame(&[0.45, 2.45]);
            return [-1.45, 1.45].into_iter().for_each(|x| self.window([x, 1.8], 0.42));
        }
        face(self.sketch, plaster, &corners[2..]);
        self.beam([[-1.0, 4.2], [1.0, 4.2]], 0.15, 0.06);
        self.beam([[0.0, 4.2], [0.0, peak - 0.1]], 0.15, 0.045);
        for x in [-0.95, 0.95] {
            self.beam([[x, WALL_TOP - 0.1], [x, 4.2]], 0.15, 0.045);
        }
        self.window([0.0, 3.6], 0.3);
        if self.out.z > 0.0 {
            self.frame(&[0.61, 1.6]);
            self.door();
        } else {
            self.frame(&[1.0]);
            self.window([0.0, 1.8], 0.42);
        }
    }
}

/// One slope of the roof. `side` is 1 for the one toward +X, and -1 for the other.
fn roof(sketch: &mut Sketch, tiles: Finish, side: f32, detail: Detail) {
    let eave = Vec3::new(side * CORNER[0] as f32, EAVES, 0.0);
    let (ridge, right) = (Vec3::Y * RIDGE, Vec3::Z * -side * CORNER[2] as f32);
    let top @ [a, b, c, d] = [eave - right, eave + right, ridge - right, ridge + right];
    face(sketch, tiles, &top);
    if detail == Detail::Far {
        return;
    }
    let under = |corner: Vec3| corner - Vec3::Y * ROOF_THICKNESS;
    face(sketch, TIMBER, &[b, a, d, c].map(under));
    for (left, right) in [(c, a), (a, b), (b, d)] {
        face(sketch, TIMBER, &[under(left), left, under(right), right]);
    }
    let (cap, lift) = (ridge.lerp(eave, 0.06), Vec3::Y * 0.05);
    let corners = [cap - right, cap + right, ridge - right + lift, ridge + right + lift];
    face(sketch, tiles.shaded(0.7), &corners.map(|corner| corner + lift));
}

/// Adds an upright box from its center and its half size.
fn stones(sketch: &mut Sketch, finish: Finish, center: Vec3, half: Vec3) {
    block(sketch, finish, center, Vec3::AXES.map(|axis| axis * half));
}

pub(super) fn sketches(variant: usize, random: &mut Random) -> Vec<Sketch> {
    let [plaster, tiles, paint] = COLORS[variant % 3].map(hex);
    let (plaster, tiles) = (
        Finish { material: 2, color: plaster, repeat: 3.0 },
        Finish { material: 3, color: tiles, repeat: 3.0 },
    );
    let chimney = Vec3::new([0.9, -0.9][variant % 2], 0.0, random.between(-2.4, -0.8));
    let sketch = |least_pixels: f32, detail: Detail| {
        let mut whole = Sketch::new(least_pixels);
        let sketch = &mut whole;
        // A footing stands on the bottom of the box, and reaches up to `top`.
        let mut footing = |z: f32, [x, top, half_z]: [f32; 3]| {
            let half = Vec3::new(x, (top + DEPTH as f32) / 2.0, half_z);
            stones(sketch, STONE, Vec3::new(0.0, top - half.y, z), half);
        };
        footing(0.0, [SOLID[1][0] as f32, FLOOR, SOLID[1][2] as f32]);
        if detail != Detail::Far {
            footing(3.8, [0.75, FLOOR / 2.0, 0.2]);
        }
        // From afar the plaster is darker by the beams that are left out.
        let plaster = plaster.shaded(if detail == Detail::Far { 0.72 } else { 1.0 });
        for out in [Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z] {
            Wall { sketch, detail, out, paint: Finish { color: paint, ..TIMBER } }.build(plaster);
        }
        // The eaves and the ground hide some of the sky from the walls.
        for point in &mut sketch.points {
            let y = point.at.y;
            point.openness = 0.6 + 0.3 * ramp(-0.5, 0.6, y) - 0.25 * ramp(1.5, WALL_TOP, y);
        }
        [1.0, -1.0].into_iter().for_each(|side| roof(sketch, tiles, side, detail));
        let top = CORNER[1] as f32;
        stones(sketch, STONE, chimney.with_y(top - 1.0), Vec3::new(0.3, 0.9, 0.36));
        if detail != Detail::Far {
            stones(
                sketch,
                STONE.shaded(0.6),
                chimney.with_y(top - 0.1),
                Vec3::new(0.36, 0.06, 0.42),
            );
            stones(sketch, GLASS, chimney.with_y(top - 0.02), Vec3::new(0.2, 0.02, 0.26));
        }
        whole
    };
    vec![sketch(110.0, Detail::Near), sketch(14.0, Detail::Middle), sketch(0.0, Detail::Far)]
}
