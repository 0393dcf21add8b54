//! The definitions of world-wide rules and of meshes.

use sward::{Foot, Mesh, Rules, WindDef};

use super::follow::SwardFollowOverrides;
use super::values::{SwardSolid, SwardVec2, SwardVec3};
use crate::abi::{Definition, Growing, Outcome, Text};

/// The settings that apply to a whole world, for `sward_world_create`. They have the same meanings
/// and defaults as in a world file.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardRulesDef {
    /// The size of this struct in bytes, which `sward_rules_def_init` sets.
    pub size: u32,
    /// The version of the placement algorithm. A change to Sward that would move plants gets a new
    /// number, and the old one keeps working. Default: 1.
    pub generator: u32,
    /// The seed of all random choices, the biome and the wind. Default: 0.
    pub seed: u64,
    /// The width of a typical patch of the biome, in meters. The biome is a noise from 0 to 1, by
    /// which layers can choose where to grow. Default: 100.
    pub biome_size: f64,
    /// The number of octaves of that noise, up to 8. Each one adds finer detail to the edges of the
    /// patches. Default: 2.
    pub biome_octaves: u32,
    /// The world's defaults for following the ground.
    pub follow: SwardFollowOverrides,
    /// The wind's strength at time 0, from 0 (calm) to 1 (25 m/s). Default: 0.25.
    pub wind_strength: f64,
    /// The direction that the wind blows toward, of any length but 0. Default: +X.
    pub wind_direction: SwardVec2,
    /// The typical distance between gust fronts, from 1 to 200 meters. Fronts are bands of stronger
    /// and weaker wind that travel across the land. Default: 16.
    pub fronts_size: f64,
    /// The most that gust fronts add to the wind or take from it, as a fraction of the wind.
    /// Default: 0.7.
    pub fronts_strength: f64,
}

impl Growing for SwardRulesDef {}

impl Definition for SwardRulesDef {
    fn defaults() -> Self {
        let (rules, wind) = (Rules::default(), WindDef::default());
        Self {
            size: 0,
            generator: rules.generator,
            seed: rules.seed,
            biome_size: rules.biome.size,
            biome_octaves: rules.biome.octaves,
            follow: SwardFollowOverrides::NONE,
            wind_strength: wind.strength,
            wind_direction: wind.direction.into(),
            fronts_size: wind.fronts.size,
            fronts_strength: wind.fronts.strength,
        }
    }
}

impl SwardRulesDef {
    pub(crate) fn rules(&self) -> Outcome<Rules> {
        let mut rules = Rules::new(self.seed);
        (rules.generator, rules.biome.size, rules.biome.octaves) =
            (self.generator, self.biome_size, self.biome_octaves);
        rules.follow = rules.follow.with(&self.follow.overrides()?);
        Ok(rules)
    }

    pub(crate) fn wind(&self) -> WindDef {
        let mut wind = WindDef::default();
        (wind.strength, wind.direction) = (self.wind_strength, self.wind_direction.into());
        (wind.fronts.size, wind.fronts.strength) = (self.fronts_size, self.fronts_strength);
        wind
    }
}

/// What Sward needs to know about a mesh: its size, and how it meets the ground. You keep its
/// triangles.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardMeshDef {
    /// The size of this struct in bytes, which `sward_mesh_def_init` sets.
    pub size: u32,
    /// How many points of the ground a scattered instance rests on. With 1, it stands on the ground
    /// at its pivot. With 4, it stands on the lowest ground under the corners of its bounding box,
    /// and 8 adds the midpoints of the edges. Default: 1.
    pub ground_points: u32,
    /// The name by which layers, placed groups and batches refer to the mesh. It is required.
    pub name: Text,
    /// The minimum corner of its bounding box, in meters from the pivot.
    pub bounds_min: SwardVec3,
    /// The maximum corner of that box.
    pub bounds_max: SwardVec3,
    /// The fraction of a scattered instance's height that is buried below the ground, from -1 to 1.
    /// Default: 0.1.
    pub sink: f64,
    /// The mesh's overrides for following the ground, which apply wherever it is used.
    pub follow: SwardFollowOverrides,
    /// The shape that queries and colliders use, in the mesh's own space. Default: none, which uses
    /// the bounding box.
    pub collider: SwardSolid,
    /// Its wind profile: "grass", "bush", "broadleaf", "conifer", or a JSON object with a profile's
    /// keys. Default: null, for a mesh that does not move in the wind.
    pub wind: Text,
    /// The center of its foot, in meters from the pivot. A foot is the level disk at the bottom of
    /// a tree's trunk.
    pub foot_center: SwardVec3,
    /// The radius of its foot, in meters. If it has a foot, `sink` is ignored, and a scattered
    /// instance is lowered until the whole disk is underground, so that no gap shows on a slope.
    /// Default: 0, for no foot.
    pub foot_radius: f64,
    /// How far under the ground the whole foot must be, in meters at scale 1. Default: 0.1.
    pub foot_depth: f64,
}

impl Growing for SwardMeshDef {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, foot_center);
}

impl Definition for SwardMeshDef {
    fn defaults() -> Self {
        let Mesh { ground_points, sink, .. } = Mesh::from_size("", [0.0; 3]);
        Self {
            size: 0,
            ground_points,
            name: Text::NULL,
            bounds_min: SwardVec3::default(),
            bounds_max: SwardVec3::default(),
            sink,
            follow: SwardFollowOverrides::NONE,
            collider: SwardSolid::of(None),
            wind: Text::NULL,
            foot_center: SwardVec3::default(),
            foot_radius: 0.0,
            foot_depth: Foot::new([0.0; 3], 0.0).depth,
        }
    }
}
