//! Pictures of a plant from all around, to stand in for it far away.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4};

use crate::{Material, Model, Texture, Vertex};

/// Pixels along the side of one picture.
const TILE: u32 = 128;

/// A grid of orthographic pictures: a column for each direction around, and a row for each height.
///
/// Column `c` is seen from the direction `(sin a, 0, cos a)` with `a = c / COLUMNS` of a turn, and
/// row `r` from `r × ROW_DEGREES` above the level. Each is centered on the model's
/// [sphere](Model::sphere). With `[across, up]` as [`half_size`](Self::half_size), one from the
/// angle `e` reaches `across` to each side, and `up × cos e + across × sin e` up and down.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impostor {
    /// The color, and in alpha what is there.
    pub color: Texture,
    /// Not sRGB: the normal in the mesh's axes, from 0 for −1 to 1, and in alpha the openness.
    pub normal: Texture,
    /// Of the upright cylinder around the model, with a margin.
    pub half_size: [f32; 2],
    /// The mean over what shows.
    pub translucency: f32,
}

#[derive(Clone, Copy)]
struct Fragment {
    depth: f32,
    color: Vec3,
    normal: Vec3,
    openness: f32,
    translucency: f32,
}

impl Impostor {
    /// The directions around.
    pub const COLUMNS: u32 = 8;
    /// The heights.
    pub const ROWS: u32 = 4;
    /// The angle between those.
    pub const ROW_DEGREES: f32 = 26.0;
}

/// Visits the pixels in a triangle, each with the shares of the corners.
fn rasterize([a, b, c]: [Vec2; 3], mut visit: impl FnMut(u32, u32, Vec3)) {
    let area = (b - a).perp_dot(c - a);
    let [low, high] = [a.min(b).min(c), a.max(b).max(c)]
        .map(|corner| (corner + 0.5).as_uvec2().min([TILE; 2].into()));
    for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
        let at = Vec2::new(x as f32, y as f32) + 0.5;
        let facing = |from: Vec2, to: Vec2| (from - at).perp_dot(to - at);
        let shares = Vec3::new(facing(b, c), facing(c, a), facing(a, b)) / area;
        if shares.cmpge(Vec3::ZERO).all() {
            visit(x, y, shares);
        }
    }
}

impl Model {
    /// An impostor of each variant, drawn on the CPU.
    pub fn impostors(&self) -> Vec<Impostor> {
        let center = Vec3::from(self.sphere().0);
        let reach = |vertex: &Vertex| {
            Vec2::new((vertex.at() - center).with_y(0.0).length(), (vertex.at() - center).y.abs())
        };
        let half = 1.04 * self.vertices().map(reach).fold(Vec2::splat(1e-6), Vec2::max);
        let small = |texture: &Texture, cutoff| {
            texture.mips(cutoff).into_iter().find(|mip| mip.size().iter().all(|&side| side <= 64))
        };
        let texture_of = |material: &Material| small(material.texture.as_ref()?, material.cutoff);
        let textures = Vec::from_iter(self.materials.iter().map(texture_of));
        let size = [Impostor::COLUMNS * TILE, Impostor::ROWS * TILE];
        let draw = |level: &crate::Level| {
            let mut fragments: Vec<Option<Fragment>> = vec![None; (size[0] * size[1]) as usize];
            for view in 0..Impostor::ROWS * Impostor::COLUMNS {
                let (column, row) = (view % Impostor::COLUMNS, view / Impostor::COLUMNS);
                let around = column as f32 * TAU / Impostor::COLUMNS as f32;
                let above = (row as f32 * Impostor::ROW_DEGREES).to_radians();
                let right = Vec3::new(around.cos(), 0.0, -around.sin());
                let toward = right.cross(Vec3::Y) * above.cos() + Vec3::Y * above.sin();
                let down = right.cross(toward) / (half.y * above.cos() + half.x * above.sin());
                let project = |offset: Vec3| {
                    let in_view = Vec2::new(offset.dot(right) / half.x, offset.dot(down));
                    (in_view + 1.0) * 0.5 * TILE as f32
                };
                for (index, corners) in level.triangles() {
                    let (corners, material) =
                        (corners.map(|at| &level.vertices[at]), &self.materials[index]);
                    let on_screen = corners.map(|vertex| project(vertex.at() - center));
                    rasterize(on_screen, |x, y, shares| {
                        let mix = |part: fn(&Vertex) -> Vec3| {
                            (0..3).map(|at| part(corners[at]) * shares[at]).sum::<Vec3>()
                        };
                        let depth = mix(Vertex::at).dot(toward);
                        let pixel = ((row * TILE + y) * size[0] + column * TILE + x) as usize;
                        if fragments[pixel].is_some_and(|nearer| nearer.depth >= depth) {
                            return;
                        }
                        let [u, v, openness] =
                            mix(|at| Vec3::new(at.uv[0], at.uv[1], at.openness)).into();
                        if let (color, true) = material.at(textures[index].as_ref(), [u, v]) {
                            let color = color * mix(|vertex| vertex.color.into());
                            let normal = mix(|vertex| vertex.normal.into());
                            let translucency = material.translucency;
                            fragments[pixel] =
                                Some(Fragment { depth, color, normal, openness, translucency });
                        }
                    });
                }
            }
            developed(&fragments, size, half.into())
        };
        self.variants.iter().map(|levels| draw(&levels[0])).collect()
    }
}

/// What is clear takes the means, so that filtering gives no fringe.
fn developed(fragments: &[Option<Fragment>], size: [u32; 2], half_size: [f32; 2]) -> Impostor {
    let count = fragments.iter().flatten().count().max(1) as f32;
    let mean =
        |part: fn(&Fragment) -> Vec4| fragments.iter().flatten().map(part).sum::<Vec4>() / count;
    let texture = |is_data: bool, part: fn(&Fragment) -> Vec4| {
        let clear = mean(part) * Vec4::new(1.0, 1.0, 1.0, f32::from(is_data));
        let values = fragments.iter().map(|fragment| fragment.as_ref().map_or(clear, part));
        Texture::from_values(size, is_data, values)
    };
    Impostor {
        color: texture(false, |fragment| fragment.color.extend(1.0)),
        normal: texture(true, |fragment| {
            (0.5 + 0.5 * fragment.normal.normalize_or_zero()).extend(fragment.openness)
        }),
        half_size,
        translucency: mean(|fragment| Vec4::splat(fragment.translucency)).x,
    }
}
