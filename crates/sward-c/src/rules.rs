//! Rules as a whole, follow rules, and meshes.

use std::mem::MaybeUninit;
use std::sync::Arc;

use bytemuck::CheckedBitPattern;
use sward::{FollowMode, FollowOverrides, Foot, Mesh, Rules, WindDef};

use crate::abi::{
    Definition, Growing, Outcome, SwardResult, Text, choice, definition, initialize, optional_text,
    present, text,
};
use crate::files::SwardWorldFile;
use crate::lifetime::{SwardWorld, change};
use crate::values::{SwardSolid, SwardVec2, SwardVec3};
use crate::wind::profile_of;

/// What an edit of its ground does to an instance.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "C makes them")]
#[repr(u32)]
pub enum SwardFollowMode {
    /// Not set here.
    Inherit = 0,
    /// Nothing.
    Stay = 1,
    /// It keeps its height above the ground. It hides over a hole, or on a slope past the limit.
    Follow = 2,
    /// It follows, and also hides where the ground has moved by more than the margin.
    Clear = 3,
    /// For layers only: it is scattered anew on the current ground.
    Regrow = 4,
}

/// The parts of the follow rule that something sets for itself. All zero sets none.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardFollowOverrides {
    pub mode: MaybeUninit<SwardFollowMode>,
    pub has_slope_limit: bool,
    pub has_align: bool,
    pub has_max_tilt: bool,
    pub has_clear_margin: bool,
    /// The steepest edited ground that it stands on.
    pub slope_limit: f64,
    /// For `align`, a normal that leans further counts as leaning this much.
    pub max_tilt: f64,
    /// The meters that the ground may rise or sink before it is cleared.
    pub clear_margin: f64,
    /// Whether it turns with the ground's normal.
    pub align: bool,
}

impl SwardFollowOverrides {
    pub(crate) const NONE: Self = Self {
        mode: MaybeUninit::new(SwardFollowMode::Inherit),
        has_slope_limit: false,
        has_align: false,
        has_max_tilt: false,
        has_clear_margin: false,
        slope_limit: 0.0,
        max_tilt: 0.0,
        clear_margin: 0.0,
        align: false,
    };

    pub(crate) fn overrides(self) -> Outcome<FollowOverrides> {
        let mut own = FollowOverrides::default();
        own.mode = match choice(self.mode, "follow.mode")? {
            SwardFollowMode::Inherit => None,
            SwardFollowMode::Stay => Some(FollowMode::Stay),
            SwardFollowMode::Follow => Some(FollowMode::Follow),
            SwardFollowMode::Clear => Some(FollowMode::Clear),
            SwardFollowMode::Regrow => Some(FollowMode::Regrow),
        };
        own.slope_limit = self.has_slope_limit.then_some(self.slope_limit);
        own.align = self.has_align.then_some(self.align);
        own.max_tilt = self.has_max_tilt.then_some(self.max_tilt);
        own.clear_margin = self.has_clear_margin.then_some(self.clear_margin);
        Ok(own)
    }
}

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

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_rules_def_init(
    out: *mut SwardRulesDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: the header's rule for sizes.
    unsafe { initialize(out, out_size) }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_mesh_def_init(
    out: *mut SwardMeshDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: the header's rule for sizes.
    unsafe { initialize(out, out_size) }
}

/// Takes a file's rules in place of the world's, as at a reload. Only what differs is grown again.
/// All that play has changed stays, its zones and keep-outs too. For another ground or other
/// placed groups, start a new world.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_rules(
    world: Option<&mut SwardWorld>,
    file: Option<&SwardWorldFile>,
) -> SwardResult {
    change(world, |own| Ok(own.world.set_rules(named!(present, file).file.rules.clone())?))
}

/// Thins the layers that allow it: from 0 to 1, the default. It is each player's own.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_quality(
    world: Option<&mut SwardWorld>,
    quality: f64,
) -> SwardResult {
    change(world, |own| Ok(own.world.set_quality(quality)?))
}

/// Adds a mesh, or replaces the one with the same name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_set_mesh(
    world: Option<&mut SwardWorld>,
    def: *const SwardMeshDef,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: the header's rule for definitions.
        let def = unsafe { named!(definition, def) };
        let mut mesh = Mesh::from_bounds(
            named!(text, def.name),
            [def.bounds_min.into(), def.bounds_max.into()],
        );
        (mesh.ground_points, mesh.sink) = (def.ground_points, def.sink);
        let mut foot = Foot::new(def.foot_center.into(), def.foot_radius);
        foot.depth = def.foot_depth;
        mesh.set_foot((def.foot_radius != 0.0).then_some(foot));
        (mesh.follow, mesh.collider) = (def.follow.overrides()?, def.collider.solid()?);
        mesh.wind = named!(optional_text, def.wind).map(profile_of).transpose()?.map(Arc::new);
        Ok(own.world.set_mesh(mesh)?)
    })
}
