//! A layer's definition.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::{
    CliffFoot, Clumps, Fade, Layer, MaskFactor, MeshChoice, Neighbor, Pattern, Release, Relief,
    ZoneKind,
};

use super::follow::SwardFollowOverrides;
use super::tints::{SwardTintBy, TintFields};
use super::values::SwardRange;
use crate::abi::{Definition, Growing, Outcome, Text, array, choice, list, optional_text, text};

const ANY_SLOPE: [f64; 2] = [0.0, 90.0];
const ANY_SLANT: [f64; 2] = [0.0, 180.0];
const ANY_ALTITUDE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
pub(super) const UNSET: [f64; 2] = [0.0; 2];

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

/// A distance to the instances of a layer, a placed group or a row, for `SwardLayerDef.avoid` and
/// `SwardLayerDef.near_to`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardNeighbor {
    /// The name or the key of that layer, or the name of that row or group. A group must have been
    /// passed to `sward_world_set_neighbor_group`.
    pub layer: Text,
    /// The horizontal distance in meters. It is measured from a layer's pivots, and from the outlines
    /// of a group's or a row's solids.
    pub distance: f64,
}

/// One of the masks that multiply a layer's density, for `SwardLayerDef.masks`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardMaskFactor {
    /// The name of one of the world's masks.
    pub name: Text,
    /// The values of the mask that count as 0 and as 1. A range of (0, 0) stands for (0, 1).
    pub range: SwardRange,
    /// Whether the factor is turned over after `range`, so that the layer grows where the mask is
    /// dark.
    pub invert: bool,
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
    /// The most that an instance may tilt from vertical, in degrees. Default: 180, for no limit.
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
    /// The slopes that it grows on, in degrees. On a surface, 90 is a wall and 180 is a ceiling.
    /// Default: 0 to 180.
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
    /// The layers, placed groups and rows that its instances keep a distance from. A layer may list
    /// itself, unless its mode is `SWARD_MODE_REGROW`. A layer on the ground may list the name of
    /// surfaces to keep out from under. Default: none.
    pub avoid: *const SwardNeighbor,
    /// The number of elements in `avoid`.
    pub avoid_count: usize,
    /// If this is not empty, it grows only within the given distance of an instance of one of
    /// these. Default: none.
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
    /// How far around a viewer it is generated, in meters. Default: 0, which uses `radius`.
    pub view_distance: f64,
    /// The radius over which `slope` is averaged, in meters. Rough or terraced ground needs one.
    /// Default: 0, for the slope right under the instance.
    pub slope_radius: f64,
    /// The compass degrees that its slopes face, from `min` clockwise to `max`. North is -Z and 0,
    /// and east is +X and 90, so (315, 45) passes through north. Default: (0, 0), for any ground.
    pub aspect: SwardRange,
    /// The radius over which `aspect` is averaged, in meters. Default: 0.
    pub aspect_radius: f64,
    /// The meters by which its ground stands above the mean height within `relief_radius`. Ridges
    /// are positive, and hollows are negative. Default: (0, 0), for any ground.
    pub relief: SwardRange,
    /// The radius in which that mean is taken, in meters. It is required with `relief`.
    pub relief_radius: f64,
    /// Makes the layer grow only on gentler ground within this many meters of a higher cliff.
    /// Default: 0, for any ground.
    pub cliff_foot_distance: f64,
    /// How steep ground must be to count as such a cliff, in degrees. Default: 45.
    pub cliff_foot_slope: f64,
    /// The depths of water that it grows in, in meters. Default: (0, 0), for dry ground only, unless
    /// `from_water` goes below 0.
    pub depth: SwardRange,
    /// The distances from the nearest shore that it grows at, in meters. A negative one is in the
    /// water. Default: (0, 0), for any distance.
    pub from_water: SwardRange,
    /// The soft edge for `aspect`, in degrees. Default: 0.
    pub soft_aspect: f64,
    /// The soft edge for `relief`, in meters. Default: 0.
    pub soft_relief: f64,
    /// The soft edge for `cliff_foot_distance`, in meters. Default: 0.
    pub soft_cliff_foot: f64,
    /// The soft edge for `depth`, in meters. Default: 0.
    pub soft_depth: f64,
    /// The soft edge for `from_water`, in meters. Default: 0.
    pub soft_from_water: f64,
    /// More masks that multiply the density, beside `mask`. Default: none.
    pub masks: *const SwardMaskFactor,
    /// The number of elements in `masks`.
    pub masks_count: usize,
    /// The sRGB colors of a gradient, each as 0xRRGGBB. An instance's color along it multiplies
    /// that of its mesh. Default: none, for no tint.
    pub tint_colors: *const u32,
    /// The number of elements in `tint_colors`.
    pub tint_colors_count: usize,
    /// For `SWARD_TINT_BY_NOISE`: the width of a typical patch of one color, in meters.
    pub tint_noise: f64,
    /// For `SWARD_TINT_BY_ALTITUDE`: the heights at which the gradient starts and ends, in meters.
    pub tint_altitude: SwardRange,
    /// For `SWARD_TINT_BY_MASK`: the mask's name. The gradient runs from where it is 0 to where it
    /// is 1.
    pub tint_mask: Text,
    /// What chooses an instance's place along the gradient. Default: `SWARD_TINT_BY_RANDOM`.
    pub tint_by: MaybeUninit<SwardTintBy>,
    /// Whether instances in water stand on its surface, and not on the ground under it.
    /// Default: false.
    pub floats: bool,
    /// A list of the names of the surfaces that it grows on, in place of the ground. Default: null,
    /// for the ground.
    pub on: Text,
}

impl Growing for SwardLayerDef {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, view_distance);
}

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
            slope: ANY_SLANT.into(),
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
            view_distance: 0.0,
            slope_radius: layer.slope_radius,
            aspect: unset,
            aspect_radius: layer.aspect_radius,
            relief: unset,
            relief_radius: 0.0,
            cliff_foot_distance: 0.0,
            cliff_foot_slope: 45.0,
            depth: unset,
            from_water: unset,
            soft_aspect: 0.0,
            soft_relief: 0.0,
            soft_cliff_foot: 0.0,
            soft_depth: 0.0,
            soft_from_water: 0.0,
            masks: std::ptr::null(),
            masks_count: 0,
            tint_colors: std::ptr::null(),
            tint_colors_count: 0,
            tint_noise: 0.0,
            tint_altitude: unset,
            tint_mask: Text::NULL,
            tint_by: MaybeUninit::new(SwardTintBy::Random),
            floats: layer.floats,
            on: Text::NULL,
        }
    }
}

pub(super) fn choices(all: &[SwardMeshChoice]) -> Outcome<Vec<MeshChoice>> {
    let is_by_weight = all.iter().any(|entry| entry.weight != 0.0);
    let each = |entry: &SwardMeshChoice| {
        let mut own = MeshChoice::new(named!(text, entry.mesh));
        (own.weight, own.range) = (is_by_weight.then_some(entry.weight), entry.range.unless(UNSET));
        Ok(own)
    };
    all.iter().map(each).collect()
}

fn neighbors(all: &[SwardNeighbor]) -> Outcome<Vec<Neighbor>> {
    all.iter()
        .map(|neighbor| Ok(Neighbor::new(named!(text, neighbor.layer), neighbor.distance)))
        .collect()
}

fn mask_factors(all: &[SwardMaskFactor]) -> Outcome<Vec<MaskFactor>> {
    let each = |factor: &SwardMaskFactor| {
        let mut own = MaskFactor::new(named!(text, factor.name));
        (own.range, own.invert) = (factor.range.unless(UNSET).unwrap_or(own.range), factor.invert);
        Ok(own)
    };
    all.iter().map(each).collect()
}

/// Sets the keys that read the water and the shape of the land.
fn set_land(layer: &mut Layer, def: &SwardLayerDef) {
    (layer.slope_radius, layer.aspect_radius) = (def.slope_radius, def.aspect_radius);
    let any = if layer.on.is_empty() { ANY_SLOPE } else { ANY_SLANT };
    // On the ground, the default upper end stands for the steepest slope that ground can have.
    let slope = [def.slope.min, if def.slope.max == ANY_SLANT[1] { any[1] } else { def.slope.max }];
    // With a radius, even the widest range is a rule, and so is checked.
    layer.slope = Some(slope).filter(|&slope| slope != any || def.slope_radius != 0.0);
    layer.aspect = def.aspect.unless(UNSET);
    layer.relief = def.relief.unless(UNSET).map(|range| Relief::new(range, def.relief_radius));
    layer.cliff_foot = (def.cliff_foot_distance != 0.0)
        .then(|| CliffFoot::new(def.cliff_foot_slope, def.cliff_foot_distance));
    (layer.depth, layer.from_water) = (def.depth.unless(UNSET), def.from_water.unless(UNSET));
    layer.floats = def.floats;
    let soft = &mut layer.soft;
    (soft.aspect, soft.relief, soft.cliff_foot) =
        (def.soft_aspect, def.soft_relief, def.soft_cliff_foot);
    (soft.depth, soft.from_water) = (def.soft_depth, def.soft_from_water);
}

/// # Safety
/// Each of the definition's arrays must have as many elements as its count.
pub(crate) unsafe fn layer_of(def: &SwardLayerDef) -> Outcome<Layer> {
    let mut layer = Layer::new(named!(text, def.name), "");
    // SAFETY: this function's own requirement covers it.
    let tint_colors = unsafe {
        layer.meshes = choices(named!(array, def.meshes, def.meshes_count))?;
        layer.avoid = neighbors(named!(array, def.avoid, def.avoid_count))?;
        layer.near = neighbors(named!(array, def.near_to, def.near_to_count))?;
        layer.masks = mask_factors(named!(array, def.masks, def.masks_count))?;
        named!(array, def.tint_colors, def.tint_colors_count)
    };
    let SwardLayerDef { tint_by, tint_noise, tint_altitude, tint_mask, .. } = *def;
    layer.tint =
        TintFields { tint_colors, tint_by, tint_noise, tint_altitude, tint_mask }.tint()?;
    layer.view_distance = Some(def.view_distance).filter(|&meters| meters != 0.0);
    layer.on = named!(list, def.on);
    set_land(&mut layer, def);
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
    layer.altitude = def.altitude.unless(ANY_ALTITUDE);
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
