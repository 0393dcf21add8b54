//! What should grow where: plain data, built in code or read from a world file.

mod area;
mod follow;
mod habitat;
mod layer;
mod mask;
mod mesh;
pub(crate) mod validate;
mod wind;
mod zone;

pub use area::{Area, KeepOut};
pub use follow::{FollowMode, FollowOverrides, FollowRule};
pub use habitat::{Clumps, Neighbor, Soft};
pub(crate) use layer::CHUNK;
pub use layer::{Fade, Layer, MeshChoice, Pattern, Release, Shadow};
pub use mask::Mask;
pub(crate) use mask::{FULL, check_texels, texel_of};
pub(crate) use mesh::MeshesByName;
pub use mesh::{Foot, Mesh};
pub(crate) use validate::check_zone;
pub use wind::{Curve, Gusts, Response, WindLevel, WindProfile, WindRipple};
pub use zone::{Zone, ZoneFilter, ZoneKind, ZoneShape};

use crate::Error;
use crate::base::check::Check;

/// A complete rule set. With the ground, it decides every instance.
///
/// ```
/// use sward::{Layer, Mesh, Rules};
///
/// let mut forest = Layer::new("forest", "pine");
/// forest.spacing = 6.0;
/// forest.slope = Some([0.0, 35.0]);
///
/// let mut rules = Rules::new(7);
/// rules.meshes.push(Mesh::from_size("pine", [4.0, 12.0, 4.0]));
/// rules.layers.push(forest);
/// assert!(rules.validate().is_ok());
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rules {
    /// Seeds every random draw.
    pub seed: u64,
    /// The version of what a seed grows. There is one so far: 1, the default.
    pub generator: u32,
    /// The noise that layers share.
    pub biome: Biome,
    /// What layers may place. Their order never matters.
    pub meshes: Vec<Mesh>,
    /// Their order never matters.
    pub layers: Vec<Layer>,
    /// Rooms and corridors. Their order never matters.
    pub zones: Vec<Zone>,
    /// Where layers do not grow. Their order never matters.
    pub keep_outs: Vec<KeepOut>,
    /// What layers may name as their `mask`.
    pub masks: Vec<Mask>,
    /// From 0 to 1, the default: a factor on the density of each layer that
    /// [`thins`](Layer::thins). It is each player's own, so no digest of inputs and no save has it.
    pub quality: f64,
    /// The project's defaults for following the ground.
    pub follow: FollowRule,
}

/// One noise for all layers, spread evenly over 0 to 1: a band of `[0.2, 0.5]` covers about 30%
/// of the land.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Biome {
    /// Meters across a typical patch. Default: 100.
    pub size: f64,
    /// Each one more adds detail of half the size to the patches' edges. Default: 2.
    pub octaves: u32,
}

impl Default for Biome {
    fn default() -> Self {
        Self { size: 100.0, octaves: 2 }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Rules {
    /// Rules that grow nothing yet.
    pub fn new(seed: u64) -> Self {
        let (meshes, layers, zones, keep_outs, masks, follow) = Default::default();
        Self {
            seed,
            generator: 1,
            biome: Biome::default(),
            meshes,
            layers,
            zones,
            keep_outs,
            masks,
            quality: 1.0,
            follow,
        }
    }

    /// Reports every value that Sward would refuse.
    pub fn validate(&self) -> Result<(), Error> {
        let mut check = Check::default();
        validate::check_rules(self, &mut check);
        check.finish()
    }

    /// The mesh with a name.
    pub fn mesh(&self, name: &str) -> Option<&Mesh> {
        self.meshes.iter().find(|mesh| mesh.name == name)
    }

    /// The mask with a name.
    pub fn mask(&self, name: &str) -> Option<&Mask> {
        self.masks.iter().find(|mask| mask.name == name)
    }

    /// The layer with a key, or else with that name.
    pub fn layer_named(&self, name: &str) -> Option<&Layer> {
        self.index_called(name).map(|index| &self.layers[index])
    }

    fn index_called(&self, name: &str) -> Option<usize> {
        self.layer_index(name)
            .ok()
            .or_else(|| self.layers.iter().position(|layer| layer.name == name))
    }

    /// The keys of the layers with some names or keys. An unknown one stays as it is.
    pub(crate) fn keys_of(&self, names: &[String]) -> Vec<String> {
        let key =
            |name: &String| self.layer_named(name).map_or(name.as_str(), Layer::key).to_owned();
        names.iter().map(key).collect()
    }

    pub(crate) fn layer_index(&self, key: &str) -> Result<usize, Error> {
        let index = self.layers.iter().position(|layer| layer.key() == key);
        index.ok_or_else(|| Error::UnknownLayer(key.to_owned()))
    }
}
