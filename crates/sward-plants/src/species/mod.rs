//! The built-in plants.

mod carpentry;
mod fence;
mod habits;
mod herbs;
mod hut;
mod kinds;
mod lathe;
mod lily;
mod rock;
mod skeleton;
mod tree;
mod undergrowth;

use glam::DVec3;
pub use kinds::Species;
use sward::{Foot, Mesh, Solid, WindProfile};

use crate::painting::{foliage, surfaces};
use crate::random::Random;
use crate::sketch::fitted;
use crate::{Map, Material, Model, Texture};

const VARIANTS: usize = 3;

fn leaf(texture: Option<Texture>, translucency: f32) -> Material {
    let (cutoff, texture) = (if texture.is_some() { 0.5 } else { 0.0 }, texture.map(Into::into));
    Material { texture, cutoff, translucency, roughness: 0.75, ..Material::default() }
}

/// Its texture's dark parts are its cracks.
fn solid(texture: Option<Texture>) -> Material {
    let normal_map = texture.as_ref().map(|texture| Map::new(texture.embossed(14.0)));
    let texture = texture.map(Into::into);
    Material { texture, normal_map, is_double_sided: false, ..Material::default() }
}

/// A mesh whose pivot is at the ground, and which reaches `depth` meters into it.
fn founded(name: impl Into<String>, corner @ [x, top, z]: [f64; 3], depth: f64) -> Mesh {
    let mut mesh = Mesh::from_bounds(name, [[-x, -depth, -z], corner]);
    mesh.sink = depth / (top + depth);
    mesh
}

impl Species {
    /// What the rules need of it. Its box, sink, foot, ground points and collider never change, so
    /// that better looks move no instance.
    pub fn mesh(self, name: impl Into<String>) -> Mesh {
        let (size, sink, trunk, wind): (_, _, _, Option<fn() -> WindProfile>) = match self {
            Self::Pine => ([8.0, 18.0, 8.0], 0.02, Some([0.28, 18.0]), Some(WindProfile::conifer)),
            Self::Oak => ([14.0, 13.0, 14.0], 0.03, Some([0.5, 8.0]), Some(WindProfile::broadleaf)),
            Self::Bush => ([2.4, 1.7, 2.4], 0.06, None, Some(WindProfile::bush)),
            Self::Grass => ([1.0, 0.6, 1.0], 0.05, None, Some(WindProfile::grass)),
            Self::Rock => ([2.4, 1.5, 2.0], 0.25, None, None),
            Self::Spruce => ([8.0, 20.0, 8.0], 0.02, Some([0.3, 20.0]), Some(WindProfile::conifer)),
            Self::Birch => {
                ([7.0, 14.0, 7.0], 0.02, Some([0.18, 12.0]), Some(WindProfile::broadleaf))
            }
            Self::Fern => ([1.7, 0.8, 1.7], 0.04, None, Some(WindProfile::bush)),
            Self::Flowers => ([0.7, 0.65, 0.7], 0.04, None, Some(WindProfile::grass)),
            Self::Reeds => ([1.3, 2.2, 1.3], 0.04, None, Some(WindProfile::bush)),
            Self::Lily => ([1.4, 0.14, 1.4], 0.0, None, None),
            Self::Willow => {
                ([13.0, 11.0, 13.0], 0.03, Some([0.45, 6.0]), Some(WindProfile::broadleaf))
            }
            Self::DeadTree => {
                ([6.0, 11.0, 6.0], 0.02, Some([0.3, 9.0]), Some(WindProfile::conifer))
            }
            Self::Log => ([1.0, 0.8, 4.6], 0.1, None, None),
            Self::Mushrooms => ([0.45, 0.22, 0.45], 0.05, None, None),
            Self::Moss => ([1.0, 0.13, 1.0], 0.1, None, None),
            Self::Ivy => ([1.4, 0.18, 1.4], 0.0, None, None),
            Self::Fence => return founded(name, fence::CORNER, fence::DEPTH),
            Self::Hut => {
                let mut mesh = founded(name, hut::CORNER, hut::DEPTH);
                mesh.collider = Some(Solid::between(hut::SOLID));
                return mesh;
            }
        };
        let mut mesh = Mesh::from_size(name, size);
        (mesh.sink, mesh.wind) = (sink, wind.map(|profile| profile().into()));
        mesh.collider = trunk.map(|[radius, height]| Solid::trunk(radius, height));
        mesh.ground_points = if matches!(self, Self::Rock | Self::Log) { 4 } else { 1 };
        mesh.set_foot(self.foot_radius().map(|radius| Foot::new([0.0; 3], radius)));
        mesh
    }

    /// About how far a tree's roots reach at the ground. The foot's depth covers the odd wider one.
    fn foot_radius(self) -> Option<f64> {
        match self {
            Self::Pine => Some(0.55),
            Self::Oak => Some(1.05),
            Self::Spruce => Some(0.6),
            Self::Birch => Some(0.35),
            Self::Willow => Some(1.0),
            Self::DeadTree => Some(0.65),
            _ => None,
        }
    }

    fn materials(self, random: &mut Random) -> Vec<Material> {
        let mut painted = |paint: fn(u32) -> Texture| solid(Some(paint(random.bits() as u32)));
        match self {
            Self::Grass | Self::Reeds => vec![leaf(None, 0.42)],
            Self::Lily => {
                vec![
                    Material { roughness: 0.45, ..leaf(Some(foliage::pad()), 0.1) },
                    leaf(None, 0.3),
                ]
            }
            Self::Fence => vec![painted(surfaces::timber)],
            Self::Hut => hut::textures(random).map(|texture| solid(Some(texture))).into(),
            Self::Rock => vec![painted(surfaces::stone)],
            Self::Fern => vec![leaf(Some(foliage::frond(random)), 0.9)],
            Self::Flowers => vec![leaf(None, 0.42), leaf(Some(foliage::blossom()), 0.3)],
            Self::DeadTree => vec![painted(surfaces::weathered)],
            Self::Log => vec![painted(surfaces::weathered), painted(surfaces::timber)],
            Self::Mushrooms => {
                vec![Material { roughness: 0.55, ..painted(surfaces::plaster) }, solid(None)]
            }
            Self::Moss => vec![Material { roughness: 1.0, ..painted(surfaces::moss) }],
            Self::Ivy => {
                vec![Material { roughness: 0.55, ..leaf(Some(foliage::ivy(random)), 0.3) }]
            }
            _ => {
                let (bark, twig, translucency) = habits::textures(self, random);
                vec![solid(Some(bark)), leaf(Some(twig), translucency)]
            }
        }
    }

    /// Generates its variants, each with three levels of detail, within its [mesh](Self::mesh)'s box.
    pub fn model(self, seed: u64) -> Model {
        let (mesh, random) = (self.mesh(""), &mut Random(Random(seed).bits() ^ self as u64));
        let bounds = mesh.bounds.map(|corner| DVec3::from(corner).as_vec3());
        let (habit, profile) = (habits::of(self), mesh.wind.unwrap_or_default());
        let materials = self.materials(random);
        let variant = |index| match (self, &habit) {
            (_, Some(habit)) => tree::sketches(habit, bounds[1].y, random),
            (Self::Rock, _) => rock::sketches(random),
            (Self::Fern, _) => herbs::fern(random),
            (Self::Flowers, _) => herbs::flowers(index, random),
            (Self::Reeds, _) => herbs::reeds(index, random),
            (Self::Lily, _) => lily::sketches(index, random),
            (Self::Fence, _) => fence::sketches(index, random),
            (Self::Hut, _) => hut::sketches(index, random),
            (Self::Log, _) => undergrowth::log(random),
            (Self::Mushrooms, _) => undergrowth::mushrooms(index, random),
            (Self::Moss, _) => undergrowth::moss(index, random),
            (Self::Ivy, _) => undergrowth::ivy(random),
            _ => herbs::grass(index, random),
        };
        let variants =
            (0..VARIANTS).map(variant).map(|sketches| fitted(sketches, bounds, &profile));
        Model { materials, variants: variants.collect() }
    }
}
