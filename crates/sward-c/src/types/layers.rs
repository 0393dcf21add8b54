//! A layer's definition.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::{Clumps, Fade, Layer, MeshChoice, Neighbor, Pattern, Release, ZoneKind};

use super::follow::SwardFollowOverrides;
use super::values::SwardRange;
use crate::abi::{Definition, Growing, Outcome, Text, choice, list, optional_text, text};

const ANY_SLOPE: [f64; 2] = [0.0, 90.0];
const ANY_ALTITUDE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
const UNSET: [f64; 2] = [0.0; 2];

/// The shape of a layer's cells.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "C makes them")]
#[repr(u32)]
pub enum SwardPattern {
    Hex = 0,
    Square = 1,
}

/// The zones in which a layer grows.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "C makes them")]
#[repr(u32)]
pub enum SwardZoneKind {
    Any = 0,
    Room = 1,
    Corridor = 2,
    /// What is neither a room nor a corridor.
    Wall = 3,
}

/// One of a layer's meshes. If any has a weight, they are chosen by weight, and otherwise by range.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardMeshChoice {
    pub mesh: Text,
    pub weight: f64,
    /// The first that holds a cell's draw from 0 to 1 wins. All zero holds every draw.
    pub range: SwardRange,
}

/// A layer, by its name or key, and a level distance from its instances.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardNeighbor {
    pub layer: Text,
    pub distance: f64,
}

/// A grid of cells, each of which grows at most one instance. Its fields are the keys of a world
/// file's layer, with the same meanings and defaults.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardLayerDef {
    pub size: u32,
    pub pattern: MaybeUninit<SwardPattern>,
    pub name: Text,
    /// Seeds it and identifies it. Default: null, for its name.
    pub key: Text,
    pub meshes: *const SwardMeshChoice,
    pub meshes_count: usize,
    /// Meters between cells. Half of it is four times the work. Default: 1.5.
    pub spacing: f64,
    /// Cells around a viewer. Default: 32.
    pub radius: u32,
    pub enabled: bool,
    /// Whether each instance has a random yaw. Default: true.
    pub rotate: bool,
    /// Whether instances lean to the ground's normal, by up to `max_tilt`.
    pub align: bool,
    /// Whether the quality thins it.
    pub thins: bool,
    pub max_tilt: f64,
    /// The most that an instance leans at random.
    pub lean: f64,
    /// The share of cells kept. Default: 1.
    pub density: f64,
    /// The distance from the cell's center, as a share of the spacing. Default: 0 to 0.4.
    pub jitter: SwardRange,
    /// Default: 0.5 to 2.
    pub scale: SwardRange,
    /// Default: 0 to 90.
    pub slope: SwardRange,
    /// Default: without ends.
    pub altitude: SwardRange,
    /// Default: all zero, for any.
    pub biome: SwardRange,
    /// How far inside `slope` the density takes to rise to full.
    pub soft_slope: f64,
    pub soft_altitude: f64,
    pub soft_biome: f64,
    /// Meters across a clump. Default: 0, for no clumps.
    pub clumps_size: f64,
    /// The share of the land that they cover.
    pub clumps_cover: f64,
    /// The factor on the scale where it has thinned to nothing. Default: 1.
    pub edge_scale: f64,
    /// A mask that multiplies the density. Default: null.
    pub mask: Text,
    /// It keeps these distances.
    pub avoid: *const SwardNeighbor,
    pub avoid_count: usize,
    /// If there are any, it grows only within one of these.
    pub near_to: *const SwardNeighbor,
    pub near_to_count: usize,
    pub zone_kind: MaybeUninit<SwardZoneKind>,
    /// A list, of which its zone must have one. Default: null, for any.
    pub zone_tags: Text,
    /// A band of a room. Default: all zero, for any.
    pub zone_from_center: SwardRange,
    /// A band of a corridor, likewise.
    pub zone_from_edge: SwardRange,
    pub follow: SwardFollowOverrides,
    /// Where fading starts, and where nothing is left. Default: all zero, for nowhere.
    pub fade: SwardRange,
    /// Beyond this it casts no shadow. Default: 0, for no limit.
    pub shadow_distance: f64,
    /// Default: true.
    pub casts_shadow: bool,
    pub casts_contact_shadow: bool,
    /// Whether its instances have colliders.
    pub collision: bool,
    /// Whether a departed batch's memory is kept for reuse. Default: true.
    pub pools: bool,
}

impl Growing for SwardLayerDef {}

impl Definition for SwardLayerDef {
    fn defaults() -> Self {
        let (layer, unset) = (Layer::new("", ""), UNSET.into());
        Self {
            size: 0,
            pattern: MaybeUninit::new(SwardPattern::Hex),
            name: Text::NULL,
            key: Text::NULL,
            meshes: std::ptr::null(),
            meshes_count: 0,
            spacing: layer.spacing,
            radius: layer.radius,
            enabled: layer.enabled,
            rotate: layer.rotate,
            align: layer.align,
            thins: layer.thins,
            max_tilt: layer.max_tilt,
            lean: layer.lean,
            density: layer.density,
            jitter: layer.jitter.into(),
            scale: layer.scale.into(),
            slope: ANY_SLOPE.into(),
            altitude: ANY_ALTITUDE.into(),
            biome: unset,
            soft_slope: 0.0,
            soft_altitude: 0.0,
            soft_biome: 0.0,
            clumps_size: 0.0,
            clumps_cover: 0.5,
            edge_scale: layer.edge_scale,
            mask: Text::NULL,
            avoid: std::ptr::null(),
            avoid_count: 0,
            near_to: std::ptr::null(),
            near_to_count: 0,
            zone_kind: MaybeUninit::new(SwardZoneKind::Any),
            zone_tags: Text::NULL,
            zone_from_center: unset,
            zone_from_edge: unset,
            follow: SwardFollowOverrides::NONE,
            fade: unset,
            shadow_distance: 0.0,
            casts_shadow: layer.shadow.cast,
            casts_contact_shadow: layer.shadow.contact,
            collision: layer.collision,
            pools: true,
        }
    }
}

pub(crate) fn choices(all: &[SwardMeshChoice]) -> Outcome<Vec<MeshChoice>> {
    let is_by_weight = all.iter().any(|entry| entry.weight != 0.0);
    let each = |entry: &SwardMeshChoice| {
        let mut own = MeshChoice::new(named!(text, entry.mesh));
        (own.weight, own.range) = (is_by_weight.then_some(entry.weight), entry.range.unless(UNSET));
        Ok(own)
    };
    all.iter().map(each).collect()
}

pub(crate) fn neighbors(all: &[SwardNeighbor]) -> Outcome<Vec<Neighbor>> {
    all.iter()
        .map(|neighbor| Ok(Neighbor::new(named!(text, neighbor.layer), neighbor.distance)))
        .collect()
}

/// With no meshes and no neighbors.
pub(crate) fn layer_of(def: &SwardLayerDef) -> Outcome<Layer> {
    let mut layer = Layer::new(named!(text, def.name), "");
    layer.key = named!(optional_text, def.key).map(str::to_owned);
    layer.mask = named!(optional_text, def.mask).map(str::to_owned);
    layer.pattern = match named!(choice, def.pattern) {
        SwardPattern::Hex => Pattern::Hex,
        SwardPattern::Square => Pattern::Square,
    };
    (layer.spacing, layer.radius, layer.density) = (def.spacing, def.radius, def.density);
    (layer.enabled, layer.rotate, layer.align, layer.thins) =
        (def.enabled, def.rotate, def.align, def.thins);
    (layer.max_tilt, layer.lean, layer.edge_scale) = (def.max_tilt, def.lean, def.edge_scale);
    (layer.jitter, layer.scale) = (def.jitter.into(), def.scale.into());
    (layer.slope, layer.altitude) =
        (def.slope.unless(ANY_SLOPE), def.altitude.unless(ANY_ALTITUDE));
    (layer.biome, layer.soft.biome) = (def.biome.unless(UNSET), def.soft_biome);
    (layer.soft.slope, layer.soft.altitude) = (def.soft_slope, def.soft_altitude);
    layer.clumps = (def.clumps_size != 0.0).then(|| Clumps::new(def.clumps_size, def.clumps_cover));
    layer.zone.kind = match named!(choice, def.zone_kind) {
        SwardZoneKind::Any => None,
        SwardZoneKind::Room => Some(ZoneKind::Room),
        SwardZoneKind::Corridor => Some(ZoneKind::Corridor),
        SwardZoneKind::Wall => Some(ZoneKind::Wall),
    };
    layer.zone.tags = named!(list, def.zone_tags);
    layer.zone.from_center = def.zone_from_center.unless(UNSET);
    layer.zone.from_edge = def.zone_from_edge.unless(UNSET);
    layer.follow = def.follow.overrides()?;
    layer.fade = def.fade.unless(UNSET).map(|[start, end]| Fade::new(start, end));
    (layer.shadow.cast, layer.shadow.contact) = (def.casts_shadow, def.casts_contact_shadow);
    layer.shadow.distance = Some(def.shadow_distance).filter(|&meters| meters != 0.0);
    layer.collision = def.collision;
    layer.release = if def.pools { Release::Pool } else { Release::Free };
    Ok(layer)
}
