//! Materials, against the formulas in the appendix of the glTF specification.

use std::f32::consts::PI;

use glam::{DMat4, Mat4, Vec3};
use sward_plants::{Filter, Level, Map, Material, Part, Texture, Vertex};
use sward_render::Light;

use super::hosting::*;
use super::*;

/// It is 2 m square, stands on the pivot, and faces +Z. Its second UV is the first one mirrored.
pub(crate) fn card(material: Material) -> Model {
    let corners = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].map(|uv @ [u, v]| {
        let mut vertex = Vertex::new([2.0 * u - 1.0, 2.0 - 2.0 * v, 0.0], [0.0, 0.0, 1.0]);
        (vertex.uv, vertex.second_uv) = (uv, [1.0 - u, v]);
        vertex
    });
    Model::new(
        vec![material],
        Level::new(corners.into(), vec![Part::new(0, vec![0, 1, 2, 0, 2, 3])]),
    )
}

fn row(pixels: impl Into<Vec<[u8; 4]>>) -> Texture {
    let pixels = pixels.into();
    Texture::new([pixels.len() as u32, 1], pixels).unwrap()
}

/// One card, seen with no perspective.
struct Bench {
    host: Host,
    eye: Vec3,
    /// Half of the meters that the picture shows.
    reach: f32,
    scale: [f32; 3],
}

impl Bench {
    fn new() -> Option<Self> {
        Some(Self { host: Host::new()?, eye: Vec3::Z, reach: 1.0, scale: [1.0; 3] })
    }

    fn shoot(&mut self, material: &Material, light: Light) -> Shot {
        let (mut world, mut one) = (
            world_of(vec![Mesh::from_size("card", [2.0; 3])], Vec::new(), flat(), 0.0),
            Transform::new(0, [0.0; 3]),
        );
        one.scale = self.scale;
        world.add_placed(Placed::new("one", "card", vec![one])).unwrap();
        self.host.renderer.forget_world();
        self.host.renderer.set_model("card", &card(material.clone())).unwrap();
        let (view, reach) = (
            DMat4::look_at_rh(DVec3::Y + 3.0 * self.eye.as_dvec3(), DVec3::Y, DVec3::Y),
            self.reach,
        );
        let lens = Mat4::orthographic_rh(-reach, reach, -reach, reach, 8.0, 0.0);
        self.host.shoot(&mut world, &view_of(view, lens, light))
    }
}

/// The color that a sun of π lux gives. As in three.js, the diffuse part loses nothing to the highlight.
fn by_the_formula(material: &Material, normal: Vec3, eye: Vec3, sun: Vec3) -> Vec3 {
    let (half, color, alpha) =
        ((eye + sun).normalize(), Vec3::from(material.color), material.roughness.powi(2));
    let spread =
        alpha.powi(2) / (PI * (normal.dot(half).powi(2) * (alpha.powi(2) - 1.0) + 1.0).powi(2));
    let root = |cos: f32| (alpha.powi(2) + (1.0 - alpha.powi(2)) * cos * cos).sqrt();
    let [to_eye, to_sun] = [eye, sun].map(|way| normal.dot(way));
    let visible = 0.5 / (to_eye * root(to_sun) + to_sun * root(to_eye));
    let head_on = Vec3::splat(0.04).lerp(color, material.metallic);
    let fresnel = head_on + (1.0 - head_on) * (1.0 - eye.dot(half)).powi(5);
    (color * (1.0 - material.metallic) + fresnel * PI * spread * visible) * to_sun
}

fn assert_near(found: Vec3, wanted: Vec3) {
    assert!(
        found.abs_diff_eq(wanted, 0.004 + 0.03 * wanted.max_element()),
        "{found} is not {wanted}"
    );
}

#[test]
fn a_plain_material_is_lit_as_gltf_says() {
    let (Some(mut bench), random) = (Bench::new(), &mut sward_scenes::Random(4)) else { return };
    for _ in 0..12 {
        let mut material = Material::default();
        material.color = [(); 3].map(|()| random.between(0.0, 1.0) as f32);
        (material.roughness, material.metallic) =
            (random.between(0.3, 1.0) as f32, random.pick(&[0.0, 0.0, 0.4, 1.0]));
        let [eye, way] = [(); 2].map(|()| {
            DVec3::new(random.between(-1.5, 1.5), random.between(-1.0, 1.0), 1.0).normalize()
        });
        bench.eye = eye.as_vec3();
        let found = bench.shoot(&material, sun(way.into())).middle();
        assert_near(found, by_the_formula(&material, Vec3::Z, bench.eye, way.as_vec3()));
    }
}

#[test]
fn maps_bend_the_normal_on_both_sides_and_scale_the_roughness_and_the_skys_light() {
    let Some(mut bench) = Bench::new() else { return };
    let (mut material, way) = (Material::default(), Vec3::new(0.6, 0.3, 0.7).normalize());
    // To the right by 0.6, and toward the texture's top by 0.2.
    material.normal_map = Some(Map::new(row([[204, 153, 226, 255]])));
    material.roughness_map = Some(Map::new(row([[0, 153, 255, 255]])));
    let (mut plain, normal) = (Material::default(), Vec3::new(0.6, 0.2, 0.773));
    plain.roughness *= 0.6;
    for side in [1.0, -1.0] {
        bench.eye = Vec3::Z * side;
        let found = bench.shoot(&material, sun((way * side).as_dvec3().into())).middle();
        assert_near(found, by_the_formula(&plain, normal.normalize(), Vec3::Z, way));
    }

    let (mut material, mut light) = (Material::default(), sun([0.0, 0.0, 1.0]));
    (light.sun, light.sky, light.ground, material.color) = ([0.0; 3], [1.0; 3], [1.0; 3], [0.1; 3]);
    let mut map = Map::new(row([[0; 4], [255; 4]]).with_filter(Filter::Nearest));
    (map.strength, map.uses_second_uv, bench.eye) = (0.5, true, Vec3::Z);
    material.occlusion_map = Some(map);
    let shot = bench.shoot(&material, light);
    let [left, right] = [20, 44].map(|x| shot.colors[(32 * SIDE + x) as usize][1]);
    // Half of the sky is hidden, and what hides it passes on some light.
    assert!((left - 0.1).abs() < 0.002 && (0.05..0.07).contains(&right), "{left} {right}");
}

#[test]
fn a_single_sided_card_shows_only_its_front_also_when_it_is_mirrored() {
    let Some(mut bench) = Bench::new() else { return };
    let mut material = Material::default();
    for (is_double_sided, side, scale, is_seen) in [
        (true, -1.0, [1.0; 3], true),
        (false, 1.0, [1.0; 3], true),
        (false, -1.0, [1.0; 3], false),
        (false, 1.0, [-1.0, 1.0, 1.0], true),
        (false, 1.0, [1.0, 1.0, -1.0], false),
    ] {
        (material.is_double_sided, bench.eye, bench.scale) =
            (is_double_sided, Vec3::Z * side, scale);
        let brightness = bench.shoot(&material, sun([0.0, 0.0, side.into()])).middle().y;
        assert!(if is_seen { brightness > 0.95 } else { brightness == 0.0 }, "{side} {scale:?}");
    }
}

#[test]
fn a_texture_keeps_its_own_size_its_filter_and_its_cutoff() {
    let Some(mut bench) = Bench::new() else { return };
    let (mut material, light) = (Material::default(), sun([0.0, 0.0, 1.0]));
    let greens = |shot: Shot| {
        Vec::from_iter(
            shot.colors[(32 * SIDE) as usize..][..SIDE as usize].iter().map(|own| own[1]),
        )
    };
    let stripes = row(Vec::from_iter((0..4096).map(|x| [255 * (x % 2) as u8; 4])));
    bench.reach = 4.0 * 2.0 / 4096.0;
    let [smooth, sharp] = [Filter::Linear, Filter::Nearest].map(|filter| {
        material.texture = Some(stripes.clone().with_filter(filter).into());
        let greens = greens(bench.shoot(&material, light));
        assert!(greens.iter().any(|&green| green < 0.1) && greens.iter().any(|&green| green > 0.9));
        greens.iter().filter(|green| (0.1..0.9).contains(*green)).count()
    });
    assert!(smooth > 32 && sharp == 0, "{smooth} {sharp}");

    material.texture = Some(row(Vec::from_iter((0..64).map(|x| [255, 255, 255, 4 * x]))).into());
    (bench.reach, material.cutoff) = (1.0, 0.75);
    assert_eq!(bench.shoot(&material, light).covered().len(), 16 * SIDE as usize);
}

#[test]
fn leaves_keep_their_color_in_the_sun() {
    let (mut leaves, wanted) = (Species::Oak.model(0), [0x61, 0x6f, 0x3b]);
    let mut material = Material::default();
    let shape = leaves.materials[1].texture.clone().unwrap();
    let pixels = shape.pixels().iter().map(|pixel| [wanted[0], wanted[1], wanted[2], pixel[3]]);
    material.texture = Some(Texture::new(shape.size(), pixels.collect()).unwrap().into());
    (material.cutoff, material.translucency) = (0.5, 0.8);
    leaves.materials[1] = material;
    leaves
        .variants
        .iter_mut()
        .flatten()
        .flat_map(|level| &mut level.vertices)
        .for_each(|vertex| vertex.color = [1.0; 3]);

    let Some(mut studio) = Studio::new([160; 2], &[("oak", &leaves)]) else { return };
    let mut world = world_of(vec![Species::Oak.mesh("oak")], vec![lone("oak")], flat(), 0.0);
    let mut view = View::new([0.0, 9.0, 22.0], [0.0, 8.0, 0.0]);
    view.sun = [30.0, 45.0];
    let mut shoot = |model: &Model| {
        studio.screen.renderer.set_model("oak", model).unwrap();
        studio.first(&mut world, view).around([0.0, 8.5, 0.0], 16)
    };
    let green = shoot(&leaves);
    // Black leaves show which pixels have some of the sky in them.
    (leaves.materials[1].color, leaves.materials[1].metallic) = ([0.0; 3], 1.0);
    let covered = green.into_iter().zip(shoot(&leaves)).filter(|(_, black)| black[2] < 70);
    let mut crown = Vec::from_iter(covered.map(|(pixel, _)| pixel).filter(|it| it[1] > it[2]));
    assert!(crown.len() > 500, "{}", crown.len());
    crown.sort_by_key(|pixel| pixel[1]);
    // Even the brightest are a clear green, and the crown is about as bright as its texture.
    let [usual, bright] = [50, 98].map(|percent| crown[crown.len() * percent / 100].map(f64::from));
    assert!((80.0..150.0).contains(&usual[1]), "{usual:?}");
    assert!(
        bright[1] < 190.0 && bright[2] < 0.62 * bright[1] && bright[0] < 0.97 * bright[1],
        "{bright:?}"
    );
}
