//! Pictures of a plant from all around, to stand in for it far away.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4};

use crate::{Level, Map, Material, Model, Texture, Vertex};

/// Pixels along the side of one picture.
const TILE: u32 = 128;

/// A grid of orthographic pictures: a column for each direction around, and a row for each height.
///
/// Column `c` is seen from the direction `(sin a, 0, cos a)` with `a = c / COLUMNS` of a turn, and
/// row `r` from `r × ROW_DEGREES` above the level. Each is centered on the model's
/// [`center`](Self::center). With `[across, up]` as [`half_size`](Self::half_size), one from the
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
    /// Likewise.
    pub roughness: f32,
    /// Likewise.
    pub metallic: f32,
    /// The point of the mesh that is in the middle of each picture.
    pub center: [f32; 3],
}

#[derive(Clone, Copy)]
struct Fragment {
    color: Vec3,
    normal: Vec3,
    openness: f32,
    /// Its translucency, its roughness, and how metallic it is.
    finish: Vec3,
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
    for y in low.y..high.y {
        for x in low.x..high.x {
            let at = Vec2::new(x as f32, y as f32) + 0.5;
            let facing = |from: Vec2, to: Vec2| (from - at).perp_dot(to - at);
            let shares = Vec3::new(facing(b, c), facing(c, a), facing(a, b)) * (1.0 / area);
            if shares.cmpge(Vec3::ZERO).all() {
                visit(x, y, shares);
            }
        }
    }
}

/// A material, as an impostor's pictures sample it.
struct Paint<'a> {
    material: &'a Material,
    mips: Vec<Texture>,
    roughness: Option<Texture>,
    occlusion: Option<Texture>,
    has_face_normals: bool,
}

impl<'a> Paint<'a> {
    fn new(material: &'a Material, has_face_normals: bool) -> Self {
        let mips = material.texture.as_deref().map(|own| own.clone().into_mips(material.cutoff));
        let numbers = |map: &Option<Map>| Some((*map.as_ref()?.texture).clone().of_numbers());
        let [roughness, occlusion] =
            [&material.roughness_map, &material.occlusion_map].map(numbers);
        Self { material, mips: mips.unwrap_or_default(), roughness, occlusion, has_face_normals }
    }

    /// The mip whose pixels are about as large as the picture's, on a triangle.
    fn mip(&self, corners: [&Vertex; 3], on_screen: [Vec2; 3]) -> Option<&Texture> {
        let area = |[a, b, c]: [Vec2; 3]| (b - a).perp_dot(c - a).abs();
        let share = area(corners.map(|vertex| vertex.uv.into())) / area(on_screen);
        // At under 16 pixels, the leaves of a card would be one blot.
        let fits = |mip: &&Texture| {
            let count = mip.pixels().len() as f32;
            count * share <= 4.0 || count <= 256.0
        };
        self.mips.iter().find(fits)
    }

    fn fragment(&self, vertex: Vertex, mip: Option<&Texture>) -> Fragment {
        let (material, (color, _)) = (self.material, self.material.at(mip, vertex.uv));
        let read = |map: &Option<Map>, texture: &Option<Texture>| {
            let (map, texture) = map.as_ref().zip(texture.as_ref())?;
            let uv = if map.uses_second_uv { vertex.second_uv } else { vertex.uv };
            Some(Vec4::ONE.lerp(texture.nearest(uv), map.strength))
        };
        let factors = read(&material.roughness_map, &self.roughness).unwrap_or(Vec4::ONE);
        let open = read(&material.occlusion_map, &self.occlusion).map_or(1.0, |texel| texel.x);
        Fragment {
            color: color * Vec3::from(vertex.color),
            normal: vertex.normal.into(),
            openness: vertex.openness * open,
            finish: Vec3::new(
                material.translucency,
                material.roughness * factors.y,
                material.metallic * factors.z,
            ),
        }
    }
}

/// The nearest point that a pixel has been covered by. Only that one is shaded.
#[derive(Clone, Copy)]
struct Hit<'a> {
    corners: [&'a Vertex; 3],
    shares: Vec3,
    paint: &'a Paint<'a>,
    mip: Option<&'a Texture>,
    is_turned: bool,
}

#[inline]
fn mix<const N: usize>([a, b, c]: [[f32; N]; 3], shares: Vec3) -> [f32; N] {
    std::array::from_fn(|at| shares.dot(Vec3::new(a[at], b[at], c[at])))
}

fn between(corners: [&Vertex; 3], shares: Vec3) -> Vertex {
    Vertex {
        normal: mix(corners.map(|corner| corner.normal), shares),
        uv: mix(corners.map(|corner| corner.uv), shares),
        second_uv: mix(corners.map(|corner| corner.second_uv), shares),
        color: mix(corners.map(|corner| corner.color), shares),
        openness: shares.dot(corners.map(|corner| corner.openness).into()),
        ..*corners[0]
    }
}

/// What all the pictures of a model share.
struct Studio<'a> {
    paints: Vec<Paint<'a>>,
    center: Vec3,
    half_size: Vec2,
}

const SIZE: [u32; 2] = [Impostor::COLUMNS * TILE, Impostor::ROWS * TILE];

impl Studio<'_> {
    fn draw(&self, level: &Level, [column, row]: [u32; 2], fragments: &mut [Option<Fragment>]) {
        let (around, half) = (column as f32 * TAU / Impostor::COLUMNS as f32, self.half_size);
        let above = (row as f32 * Impostor::ROW_DEGREES).to_radians();
        let right = Vec3::new(around.cos(), 0.0, -around.sin());
        let toward = right.cross(Vec3::Y) * above.cos() + Vec3::Y * above.sin();
        let down = right.cross(toward) / (half.y * above.cos() + half.x * above.sin());
        let project = |offset: Vec3| {
            (Vec2::new(offset.dot(right) / half.x, offset.dot(down)) + 1.0) * 0.5 * TILE as f32
        };
        let area = (TILE * TILE) as usize;
        let (mut nearest, mut hits) = (vec![f32::NEG_INFINITY; area], vec![None; area]);
        for (index, corners) in level.triangles() {
            let (corners, paint) = (corners.map(|at| &level.vertices[at]), &self.paints[index]);
            let points @ [a, b, c] = corners.map(|vertex| vertex.at() - self.center);
            let face = (b - a).cross(c - a);
            if face.dot(toward) < 0.0 && !paint.material.is_double_sided {
                continue;
            }
            let is_turned = paint.has_face_normals
                && face.dot(toward) * face.dot(corners[0].normal.into()) < 0.0;
            let (on_screen, depths) = (points.map(project), points.map(|at| at.dot(toward)));
            let (mip, uvs) = (paint.mip(corners, on_screen), corners.map(|corner| corner.uv));
            rasterize(on_screen, |x, y, shares| {
                let (pixel, depth) = ((y * TILE + x) as usize, shares.dot(depths.into()));
                if nearest[pixel] < depth && paint.material.at(mip, mix(uvs, shares)).1 {
                    nearest[pixel] = depth;
                    hits[pixel] = Some(Hit { corners, shares, paint, mip, is_turned });
                }
            });
        }
        for (hit, at) in hits.into_iter().zip(0..) {
            let Some(Hit { corners, shares, paint, mip, is_turned }) = hit else { continue };
            let mut fragment = paint.fragment(between(corners, shares), mip);
            fragment.normal *= if is_turned { -1.0 } else { 1.0 };
            let [x, y] = [column * TILE + at % TILE, row * TILE + at / TILE];
            fragments[(y * SIZE[0] + x) as usize] = Some(fragment);
        }
    }

    fn impostor(&self, level: &Level) -> Impostor {
        let mut fragments = vec![None; (SIZE[0] * SIZE[1]) as usize];
        for view in 0..Impostor::ROWS * Impostor::COLUMNS {
            self.draw(level, [view % Impostor::COLUMNS, view / Impostor::COLUMNS], &mut fragments);
        }
        let count = fragments.iter().flatten().count().max(1) as f32;
        let mean = |part: fn(&Fragment) -> Vec4| {
            fragments.iter().flatten().map(part).sum::<Vec4>() / count
        };
        // What is clear takes the means, so that filtering gives no fringe.
        let texture = |is_data: bool, part: fn(&Fragment) -> Vec4| {
            let clear = mean(part) * Vec4::new(1.0, 1.0, 1.0, f32::from(is_data));
            let values = fragments.iter().map(|fragment| fragment.as_ref().map_or(clear, part));
            Texture::from_values(SIZE, is_data, values)
        };
        let [translucency, roughness, metallic, _] = mean(|own| own.finish.extend(0.0)).into();
        Impostor {
            color: texture(false, |fragment| fragment.color.extend(1.0)),
            normal: texture(true, |fragment| {
                (0.5 + 0.5 * fragment.normal.normalize_or_zero()).extend(fragment.openness)
            }),
            half_size: self.half_size.into(),
            translucency,
            roughness,
            metallic,
            center: self.center.into(),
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
        let paints = self.materials.iter().zip(self.has_face_normals());
        let studio = Studio {
            paints: paints.map(|(material, is_flat)| Paint::new(material, is_flat)).collect(),
            half_size: 1.04 * self.vertices().map(reach).fold(Vec2::splat(1e-6), Vec2::max),
            center,
        };
        self.variants.iter().map(|levels| studio.impostor(&levels[0])).collect()
    }
}
