//! The definitions of world-wide rules and of meshes.

use sward::{Foot, Mesh, Rules, WindDef};

use super::follow::SwardFollowOverrides;
use super::values::{SwardSolid, SwardVec2, SwardVec3};
use crate::abi::{Definition, Growing, Outcome, Text};

/// What a world file has outside its meshes and layers, with the same meanings and defaults.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardRulesDef {
    pub size: u32,
    /// The version of what a seed grows.
    pub generator: u32,
    pub seed: u64,
    /// Meters across a typical patch of the biome.
    pub biome_size: f64,
    pub biome_octaves: u32,
    /// The project's defaults for following the ground.
    pub follow: SwardFollowOverrides,
    /// The wind at time 0, from 0 to 1.
    pub wind_strength: f64,
    /// Where it blows to.
    pub wind_direction: SwardVec2,
    /// The typical meters between gust fronts.
    pub fronts_size: f64,
    /// The most that they add to the wind or take from it, as a share.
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

/// A mesh's box, and how it meets the ground. Its triangles stay with the host.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardMeshDef {
    pub size: u32,
    /// 1, the default: it stands on the ground at its pivot. 4 or 8: on the lowest under its box.
    pub ground_points: u32,
    pub name: Text,
    /// The lowest corner of its box, from the pivot.
    pub bounds_min: SwardVec3,
    /// The highest.
    pub bounds_max: SwardVec3,
    /// The share of its height that lies below the ground. Default: 0.1.
    pub sink: f64,
    pub follow: SwardFollowOverrides,
    /// What queries and colliders take it for, in its own axes. Default: its box.
    pub collider: SwardSolid,
    /// Its wind profile: "grass", "bush", "broadleaf", "conifer", or a profile's keys as a JSON
    /// object. Default: null, and it is still.
    pub wind: Text,
    /// For a tree: the middle of the underside of its trunk, in its own axes.
    pub foot_center: SwardVec3,
    /// Default: 0, for no foot. With one, a scattered instance is lowered until all of it is in the
    /// ground, in place of `sink`.
    pub foot_radius: f64,
    /// By how many meters, at scale 1. Default: 0.1.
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
