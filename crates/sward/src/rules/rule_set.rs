//! The whole set of rules.

use std::collections::BTreeMap;

use super::keys::{KeyStruct, SHARE, keys};
use super::{
    FollowRule, KeepOut, Layer, Mask, Mesh, MeshSurface, NeighborGroup, Path, Row, Water, Zone,
};
use crate::{Error, limits};

keys! {
    /// A complete set of rules. Together with the ground, it decides every instance.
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
    pub struct Rules: Default {
        /// The seed of every random choice. Another seed grows other plants by the same rules.
        pub seed: u64 = 0,
        /// The version of the algorithm that turns a seed into plants. So far there is only 1.
        pub generator: u32 = 1,
        /// A factor on the density of each layer that has `thins`. It is each player's own graphics
        /// setting, so it is not part of a save or of the digest of the inputs.
        pub quality: f64 = 1.0 => within(SHARE),
    }
    other_fields {
        /// The noise that all layers share.
        pub biome: Biome = Biome::default(),
        /// The meshes that layers can place. Their order never matters.
        pub meshes: Vec<Mesh> = Vec::new(),
        /// The layers. Their order never matters.
        pub layers: Vec<Layer> = Vec::new(),
        /// Rooms and corridors. Their order never matters.
        pub zones: Vec<Zone> = Vec::new(),
        /// The areas in which layers do not grow. Their order never matters.
        pub keep_outs: Vec<KeepOut> = Vec::new(),
        /// Seas, lakes and rivers. Their order never matters.
        pub waters: Vec<Water> = Vec::new(),
        /// Instances along lines. Their order never matters.
        pub rows: Vec<Row> = Vec::new(),
        /// The meshes that layers can grow on. Their order never matters.
        pub surfaces: Vec<MeshSurface> = Vec::new(),
        /// The placed groups that a layer can name in its `avoid` or `near`. Their order never matters.
        pub neighbor_groups: Vec<NeighborGroup> = Vec::new(),
        /// The lines that keep-outs, rivers and rows can share, by name.
        pub paths: BTreeMap<String, Path> = BTreeMap::new(),
        /// The masks that a layer can name as its `mask`.
        pub masks: Vec<Mask> = Vec::new(),
        /// The project's defaults for following the ground.
        pub follow: FollowRule = FollowRule::default(),
    }
}

keys! {
    /// One noise for all layers. Its values are spread evenly from 0 to 1, so a band of `[0.2, 0.5]`
    /// covers about 30% of the land.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Biome: Default as "[biome]" {
        /// The width of a typical patch, in meters.
        pub size: f64 = 100.0 => meters(limits::BIOME_SIZE).slider(10.0, 2000.0),
        /// How ragged the edges of the patches are. Each further octave adds detail of half the size.
        pub octaves: u32 = 2 => within([1.0, limits::BIOME_OCTAVES as f64]),
    }
}

impl Rules {
    /// Creates rules that grow nothing yet.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::defaults() }
    }

    /// Finds a mesh by its name.
    pub fn mesh(&self, name: &str) -> Option<&Mesh> {
        self.meshes.iter().find(|mesh| mesh.name == name)
    }

    /// Finds a mask by its name.
    pub fn mask(&self, name: &str) -> Option<&Mask> {
        self.masks.iter().find(|mask| mask.name == name)
    }

    /// Finds a row by its name.
    pub fn row(&self, name: &str) -> Option<&Row> {
        self.rows.iter().find(|row| row.name == name)
    }

    pub(crate) fn neighbor_group(&self, name: &str) -> Option<&NeighborGroup> {
        self.neighbor_groups.iter().find(|group| group.name() == name)
    }

    /// Finds a layer by its key, or else by its name.
    pub fn layer_named(&self, name: &str) -> Option<&Layer> {
        self.index_called(name).map(|index| &self.layers[index])
    }

    pub(super) fn index_called(&self, name: &str) -> Option<usize> {
        self.layer_index(name)
            .ok()
            .or_else(|| self.layers.iter().position(|layer| layer.name == name))
    }

    /// Turns names of layers into their keys. A name that no layer has stays as it is.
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
