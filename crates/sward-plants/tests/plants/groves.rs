//! Derived wind data for several trees in one mesh, and for wood.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::Vec3;
use sward::WindProfile;
use sward_plants::{Level, Material, Model, Part, Species, Texture, Vertex};

const BARK: usize = 0;
const LEAVES: usize = 1;

struct Tree {
    foot: Vec3,
    /// From its foot to its top.
    trunk: Vec3,
    vertices: Range<usize>,
}

struct Grove {
    level: Level,
    trees: Vec<Tree>,
}

impl Grove {
    fn new() -> Self {
        let parts = vec![Part::new(BARK, Vec::new()), Part::new(LEAVES, Vec::new())];
        Self { level: Level::new(Vec::new(), parts), trees: Vec::new() }
    }

    /// Bark has the left half of a texture, and leaves the right.
    fn quad(&mut self, material: usize, corners: [Vec3; 4]) {
        let first = self.level.vertices.len() as u32;
        self.level.vertices.extend(corners.map(|at| {
            let mut vertex = Vertex::new(at.into(), [0.0, 1.0, 0.0]);
            vertex.uv = [0.25 + 0.5 * material as f32, 0.5];
            vertex
        }));
        self.level.parts[material].indices.extend([0, 1, 2, 0, 2, 3].map(|at| first + at));
    }

    fn tube(&mut self, from: Vec3, to: Vec3, radius: f32) {
        let (across, along) = (to - from).normalize().any_orthonormal_pair();
        let rim = |side: usize| {
            let (sin, cos) = ((side % 6) as f32 * TAU / 6.0).sin_cos();
            (across * cos + along * sin) * radius
        };
        for [a, b] in (0..6).map(|side| [rim(side), rim(side + 1)]) {
            self.quad(BARK, [from + a, from + b, to + b, to + a]);
        }
    }

    /// A trunk with five loose branches, each with a loose twig and a leaf at its end.
    fn tree(&mut self, foot: Vec3, trunk: Vec3) {
        let (first, height) = (self.level.vertices.len(), trunk.y);
        self.tube(foot, foot + trunk, 0.03 * height);
        for branch in 0..5 {
            let (sin, cos) = (2.4 * branch as f32).sin_cos();
            let start = foot + trunk * (0.4 + 0.1 * branch as f32);
            let out = Vec3::new(cos, 0.2, sin) * 0.1 * height;
            let (end, side) = (start + 2.5 * out, 0.3 * out.cross(Vec3::Y));
            self.tube(start, end, 0.008 * height);
            self.tube(start + out, start + 1.5 * out + side, 0.003 * height);
            self.quad(
                LEAVES,
                [end, end + 0.3 * out + side, end + 0.6 * out, end + 0.3 * out - side],
            );
        }
        self.trees.push(Tree { foot, trunk, vertices: first..self.level.vertices.len() });
    }

    fn assert_each_sways_by_itself(&self, materials: Vec<Material>) {
        let mut model = Model::new(materials, self.level.clone());
        model.derive_wind(&WindProfile::broadleaf());
        let all = &model.variants[0][0].vertices;
        for Tree { foot, trunk, vertices } in &self.trees {
            let own = &all[vertices.clone()];
            for Vertex { position, uv, wind, .. } in own {
                let at = Vec3::from(*position);
                let offset = at - *foot - *trunk * (at.y - foot.y) / trunk.y;
                let way = Vec3::from_slice(&wind.branch1).with_y(0.0).normalize_or_zero();
                assert!(
                    offset.length() > 0.035 * trunk.y || wind.branch1[3] < 0.01,
                    "{foot}: {at} {wind:?}"
                );
                assert!(
                    offset.length() < 0.2 * trunk.y || way.dot(offset.normalize()) > 0.9,
                    "{foot}: {at} {wind:?}"
                );
                assert!(
                    uv[0] > 0.5 || (wind.ripple, wind.branch2[3]) == (0.0, 0.0),
                    "{foot}: {at}"
                );
            }
            assert!(own.iter().filter(|vertex| vertex.wind.ripple > 0.5).count() >= 5, "{foot}");
        }
    }
}

fn bark_and_leaves() -> Vec<Material> {
    let mut materials = vec![Material::default(); 2];
    materials[LEAVES].translucency = 0.8;
    materials
}

#[test]
fn trees_of_any_number_size_lean_and_footing_each_sway_from_their_own_trunk() {
    let mut grove = Grove::new();
    for (foot, trunk) in [
        ([0.0, 0.0, 0.0], [0.0, 10.0, 0.0]),
        ([6.0, 0.0, 1.0], [0.0, 8.0, 0.0]),
        ([-5.0, 0.0, 4.0], [0.0, 3.0, 0.0]),
        ([0.0, 0.0, -8.0], [2.0, 9.0, -1.0]),
        ([14.0, 2.0, 0.0], [0.0, 8.0, 0.0]),
        ([0.5, 0.0, 4.0], [0.0, 10.0, 0.0]),
    ] {
        grove.tree(foot.into(), trunk.into());
        grove.assert_each_sways_by_itself(bark_and_leaves());
    }
}

#[test]
fn trees_that_are_joined_by_their_ground_are_still_told_apart() {
    let mut grove = Grove::new();
    [-4.0, 4.0].into_iter().for_each(|x| grove.tree(Vec3::X * x, Vec3::Y * 8.0));
    let [a, b] = [0, 1]
        .map(|tree| Vec3::from(grove.level.vertices[grove.trees[tree].vertices.start].position));
    grove.quad(BARK, [a, b, b + 5.0 * Vec3::Z, a + 5.0 * Vec3::Z]);
    grove.assert_each_sways_by_itself(bark_and_leaves());
}

#[test]
fn bark_in_the_leaves_own_cut_out_texture_does_not_flutter() {
    let mut grove = Grove::new();
    [0.0, 7.0].into_iter().for_each(|x| grove.tree(Vec3::X * x, Vec3::Y * 8.0));
    let mut atlas = bark_and_leaves().remove(LEAVES);
    let pixels = vec![[90, 60, 30, 255], [90, 60, 30, 255], [0; 4], [30, 120, 30, 255]];
    (atlas.texture, atlas.cutoff) = (Some(Texture::new([4, 1], pixels).unwrap().into()), 0.5);
    grove.assert_each_sways_by_itself(vec![atlas; 2]);
}

#[test]
fn no_built_in_plants_wood_or_stone_flutters_by_derived_wind() {
    for species in
        [Species::Pine, Species::Spruce, Species::Oak, Species::Birch, Species::Bush, Species::Rock]
    {
        let mut model = crate::stripped(species);
        model.derive_wind(&WindProfile::broadleaf());
        let level = &model.variants[0][0];
        for part in &level.parts {
            let flutters =
                part.indices.iter().any(|&at| level.vertices[at as usize].wind.ripple > 0.0);
            assert_eq!(flutters, model.materials[part.material].translucency > 0.0, "{species:?}");
        }
    }
}

#[test]
fn an_impostor_shows_a_texture_as_its_wrap_has_it() {
    use sward_plants::Wrap;
    // From left to right the card runs over its texture twice, whose left half is solid.
    for (wrap, wanted) in [
        (Wrap::Repeat, [255, 0, 255, 0]),
        (Wrap::Clamp, [255, 0, 0, 0]),
        (Wrap::Mirror, [255, 0, 0, 255]),
    ] {
        let (mut card, mut material) = (Grove::new(), Material::default());
        card.quad(BARK, [Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, Vec3::Y]);
        card.level.vertices.iter_mut().for_each(|vertex| vertex.uv[0] = 2.0 * vertex.position[0]);
        let texture =
            Texture::new([2, 1], vec![[255; 4], [0; 4]]).unwrap().with_wrap([wrap, Wrap::Repeat]);
        (material.texture, material.cutoff) = (Some(texture.into()), 0.5);
        let pictures = Model::new(vec![material; 2], card.level).impostors().remove(0).color;
        let row = &pictures.pixels()[64 * pictures.size()[0] as usize..];
        assert_eq!([16, 48, 80, 112].map(|column| row[column][3]), wanted, "{wrap:?}");
    }
}
