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

/// The grid that a layer's cells lie on.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "only C constructs these values")]
#[repr(u32)]
pub enum SwardPattern {
    /// A grid of hexagons.
    Hex = 0,
    /// A grid of squares.
    Square = 1,
}

/// The kind of zone that a layer grows in. Add zones with `sward_world_add_zone`.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "only C constructs these values")]
#[repr(u32)]
pub enum SwardZoneKind {
    /// The layer grows in every kind of zone.
    Any = 0,
    /// The layer grows only in rooms, which are rectangles and polygons.
    Room = 1,
    /// The layer grows only in corridors, which are paths.
    Corridor = 2,
    /// The layer grows only outside all rooms and corridors.
    Wall = 3,
}

/// One of the meshes that a layer chooses from. Each cell draws a random number from 0 to 1 to
/// choose. If any entry has a weight, the layer chooses by weight, and otherwise by range.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardMeshChoice {
    /// The name of one of the world's meshes.
    pub mesh: Text,
    /// The mesh's share of the cells is this weight divided by the sum of all the weights.
    pub weight: f64,
    /// The first entry whose range contains the cell's number is chosen. If none does, the cell
    /// stays empty. A range of (0, 0) contains every number.
    pub range: SwardRange,
}

/// A distance to the instances of a layer, for `SwardLayerDef.avoid` and `SwardLayerDef.near_to`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardNeighbor {
    /// The name or the key of that layer.
    pub layer: Text,
    /// The horizontal distance between pivots, in meters.
    pub distance: f64,
}

/// The rules for scattering one kind of vegetation. A layer is a grid of cells, each of which grows
/// at most one instance. The fields have the same meanings and defaults as a layer's keys in a
/// world file.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardLayerDef {
    /// The size of this struct in bytes, which `sward_layer_def_init` sets.
    pub size: u32,
    /// The grid of its cells. Default: `SWARD_PATTERN_HEX`.
    pub pattern: MaybeUninit<SwardPattern>,
    /// The name that messages use for the layer. It is required, and must be unique.
    pub name: Text,
    /// The string that seeds the layer, and identifies it in other calls. Set it to rename a layer
    /// without moving its plants. Default: null, which uses `name`.
    pub key: Text,
    /// The meshes that it chooses from. It needs at least one.
    pub meshes: *const SwardMeshChoice,
    /// The number of elements in `meshes`.
    pub meshes_count: usize,
    /// The distance between the centers of neighboring cells, in meters. Halving it makes four
    /// times as much work. Default: 1.5.
    pub spacing: f64,
    /// How far around a viewer it is generated, in cells. Default: 32.
    pub radius: u32,
    /// Whether it grows at all. Default: true.
    pub enabled: bool,
    /// Whether each instance gets a random yaw. Default: true.
    pub rotate: bool,
    /// Whether instances tilt to match the ground's normal, by up to `max_tilt`. Default: false.
    pub align: bool,
    /// Whether `sward_world_set_quality` lowers its density. That never happens to a layer with
    /// `collision`. Default: false.
    pub thins: bool,
    /// The most that an instance may tilt from vertical, in degrees. Default: 90.
    pub max_tilt: f64,
    /// The most that an instance leans in a random direction, in degrees, on top of `align`.
    /// Default: 0.
    pub lean: f64,
    /// The fraction of cells that grow an instance, from 0 to 1. Default: 1.
    pub density: f64,
    /// How far an instance is offset from its cell's center, as a fraction of `spacing`. Default: 0
    /// to 0.4.
    pub jitter: SwardRange,
    /// The range of each instance's random scale factor. Default: 0.5 to 2.
    pub scale: SwardRange,
    /// The slopes that it grows on, in degrees. Default: 0 to 90.
    pub slope: SwardRange,
    /// The heights of ground that it grows on, in meters. Default: minus infinity to infinity.
    pub altitude: SwardRange,
    /// The values of the biome noise that it grows in, between 0 and 1. Default: (0, 0), for any
    /// value.
    pub biome: SwardRange,
    /// How far inside each end of `slope` the density rises from nothing to full, in degrees.
    /// Default: 0, for a hard edge.
    pub soft_slope: f64,
    /// The same soft edge for `altitude`, in meters. Default: 0.
    pub soft_altitude: f64,
    /// The same soft edge for `biome`. Default: 0.
    pub soft_biome: f64,
    /// Makes the layer grow in patches that are about this many meters across. Default: 0, for no
    /// patches.
    pub clumps_size: f64,
    /// The fraction of the land that those patches cover. Default: 0.5.
    pub clumps_cover: f64,
    /// A factor on the scale of instances where soft edges, clumps, the mask or a keep-out's
    /// feather thin the layer to nothing. Use less than 1 for smaller plants at the edges.
    /// Default: 1.
    pub edge_scale: f64,
    /// The name of a mask whose values multiply the density. Default: null, for none.
    pub mask: Text,
    /// The layers that its instances keep a distance from. A layer may list itself, unless its mode
    /// is `SWARD_MODE_REGROW`. Default: none.
    pub avoid: *const SwardNeighbor,
    /// The number of elements in `avoid`.
    pub avoid_count: usize,
    /// If this is not empty, it grows only within the given distance of one of these layers'
    /// instances. Default: none.
    pub near_to: *const SwardNeighbor,
    /// The number of elements in `near_to`.
    pub near_to_count: usize,
    /// The kind of zone that it grows in. Default: `SWARD_ZONE_ANY`.
    pub zone_kind: MaybeUninit<SwardZoneKind>,
    /// A list of tags. It grows only in zones that have at least one of them. Default: null, for
    /// any zone.
    pub zone_tags: Text,
    /// The band of a room that it grows in, where 0 is the room's center and 1 is its outline.
    /// Default: (0, 0), for no limit.
    pub zone_from_center: SwardRange,
    /// The band of a corridor that it grows in, where 0 is the corridor's side and 1 is its center
    /// line. Default: (0, 0), for no limit.
    pub zone_from_edge: SwardRange,
    /// The layer's overrides for following the ground.
    pub follow: SwardFollowOverrides,
    /// The distances from the camera at which instances start to fade, and have faded out, in
    /// meters. Default: (0, 0), for no fading.
    pub fade: SwardRange,
    /// The distance from the camera beyond which it casts no shadow, in meters. Default: 0, for no
    /// limit.
    pub shadow_distance: f64,
    /// Whether it should be drawn into shadow maps. Default: true.
    pub casts_shadow: bool,
    /// Whether it should cast screen-space contact shadows. Default: false.
    pub casts_contact_shadow: bool,
    /// Whether its instances get colliders. Default: false.
    pub collision: bool,
    /// Whether the memory of a removed batch is pooled for reuse, both by Sward and by you.
    /// Default: true.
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

/// Converts everything but the arrays of meshes and neighbors, which need `unsafe` to read.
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
