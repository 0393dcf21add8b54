//! One layer's rules.
//!
//! To add a key, add a field to [`Layer`]. The reader, the validation, the schema and the viewer
//! take it from there.

use super::keys::{
    ANGLE, ANY_SLANT, DISTANCE, Field, KeyCheck, KeyStruct, KeyType, KeyValue, KeyView, SHARE,
    keys, words,
};
use super::land::{ANY_NUMBER, AspectKey, SlopeKey};
use super::{
    CliffFoot, Clumps, FollowOverrides, MaskFactor, Neighbor, Relief, Soft, Tint, ZoneFilter,
};
use crate::base::check::Check;
use crate::{NameKind, limits};

/// The number of cells along one side of a chunk.
pub(crate) const CHUNK: i32 = 32;

keys! {
    /// A grid of cells, each of which grows at most one instance.
    ///
    /// Distances are meters, angles are degrees, and a pair is an inclusive range.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Layer as "a layer" {
        /// The layer's name in outputs and messages. No other layer or placed group may have it.
        pub name: String => required().name(),
        /// A note for people. Sward does not use it.
        pub description: String,
        /// Whether the layer grows at all.
        pub enabled: bool = true,
        /// The text that seeds the layer and identifies it in saves. By default it is the name. Set
        /// it to the old name to rename a layer without moving its plants.
        pub key: Option<String> => name(),
        /// The names of the surfaces that the layer grows on, in place of the ground.
        pub on: Vec<String> => name().max_entries(limits::SURFACE_NAMES),
        /// The shape of the cells: hexagons or squares.
        pub pattern: Pattern = Pattern::Hex,
        /// The meters between the centers of neighboring cells. Halving it makes four times as many
        /// cells, and four times the work.
        pub spacing: f64 = 1.5 => meters(limits::SPACING).slider(0.2, 50.0),
        /// How far around a viewer the layer grows, counted in cells.
        pub radius: u32 = 32 => within([0.0, limits::RADIUS as f64]).unit("cells").slider(1.0, 512.0),
        /// How far around a viewer the layer grows, in meters. It takes the place of `radius`.
        pub view_distance: Option<f64> => meters(DISTANCE).slider(10.0, 2000.0),
        /// The meshes that a cell can grow. Either every entry has a `weight`, or none has.
        pub meshes: Vec<MeshChoice> => required().max_entries(limits::MESHES_IN_LAYER),
        /// The share of cells that grow an instance. Lowering it removes instances and moves none.
        pub density: f64 = 1.0 => within(SHARE),
        /// The least and the most that an instance is moved from its cell's center, in a random
        /// direction, as a share of the spacing.
        pub jitter: [f64; 2] = [0.0, 0.4] => within([0.0, limits::JITTER]).slider(0.0, 2.0),
        /// The range from which each instance draws a factor on its mesh's size.
        pub scale: [f64; 2] = [0.5, 2.0] => within(limits::SCALE).slider(0.1, 4.0),
        /// Whether each instance gets a random yaw.
        pub rotate: bool = true,
        /// Whether instances lean to match the ground's normal.
        pub align: bool = false,
        /// The most degrees that `align` leans an instance from vertical. The default is no limit.
        pub max_tilt: f64 = 180.0 => degrees(ANY_SLANT).slider(0.0, 90.0),
        /// The most degrees that an instance leans at random, on top of what `align` does.
        pub lean: f64 = 0.0 => degrees(ANGLE).slider(0.0, 45.0),
        /// The range of slopes on which the layer grows, in degrees. By default it grows on any.
        pub slope: Option<[f64; 2]> as Option<SlopeKey>,
        /// The compass degrees that slopes must face, from the first number clockwise to the second.
        /// North is −Z and 0, and east is +X and 90. Level ground faces nowhere. By default any will do.
        pub aspect: Option<[f64; 2]> as Option<AspectKey>,
        /// The range of ground heights at which the layer grows, in meters. An end may be infinite.
        /// By default it grows at any height.
        pub altitude: Option<[f64; 2]>
            => meters(ANY_NUMBER).slider(-500.0, 5000.0),
        /// Makes the layer grow only on ridges, or only in hollows.
        pub relief: Option<Relief>,
        /// Makes the layer grow only below cliffs.
        pub cliff_foot: Option<CliffFoot>,
        /// The range of depths of water in which the layer grows, in meters. The upper end may be
        /// infinite. Without this, and without a `from_water` below 0, it grows only on dry ground.
        pub depth: Option<[f64; 2]> => meters([0.0, f64::INFINITY]).slider(0.0, 10.0),
        /// The range of distances from the nearest shore at which the layer grows, in meters. A
        /// negative distance is in the water. An end may be infinite.
        pub from_water: Option<[f64; 2]> => meters(ANY_NUMBER).slider(-50.0, 200.0),
        /// Whether instances in water stand upright on its surface, and not on the ground under it.
        pub floats: bool = false,
        /// The band of the biome noise in which the layer grows. By default it grows in all of it,
        /// which `[0, 0]` also means.
        pub biome: Option<[f64; 2]> => within(SHARE),
        /// The rooms, corridors or walls in which the layer grows. By default it grows in all.
        pub zone: ZoneFilter,
        /// The mask that multiplies the density. With several, their product does. By default there is
        /// none.
        pub mask: Option<String> as Vec<MaskFactor> => max_entries(limits::MASKS_IN_LAYER),
        /// How gradually the layer thins out toward the ends of its ranges, such as `slope` and
        /// `altitude`. By default it ends abruptly.
        pub soft: Soft,
        /// Makes the layer grow in patches of its own. By default it is spread evenly.
        pub clumps: Option<Clumps>,
        /// A factor on the scale at the very edge of the layer, where soft edges, clumps, the mask or
        /// a keep-out's feather have thinned it to nothing. The factor rises to 1 with the density.
        pub edge_scale: f64 = 1.0 => within([0.01, 1.0]),
        /// Layers, placed groups or rows to keep a distance from, and surfaces to keep out from under.
        /// Their instances count as they are on
        /// the authored ground, at full quality and before any removal. A layer may avoid itself, unless its follow mode
        /// is regrow. That spacing is applied first, so that every other rule only removes instances.
        pub avoid: Vec<Neighbor> => max_entries(limits::NEIGHBORS),
        /// Layers, placed groups or rows to grow close to.
        /// Unless the list is empty, an instance grows only within the given
        /// distance of an instance of one of them. They count as they do for `avoid`.
        pub near: Vec<Neighbor> => max_entries(limits::NEIGHBORS),
        /// Whether a `quality` below 1 thins the layer. A layer with `collision` is never thinned.
        pub thins: bool = false,
        /// The distances from the camera at which instances start to fade and are gone, in meters.
        /// The renderer applies it. By default they do not fade.
        pub fade: Option<Fade> => meters(DISTANCE).slider(0.0, 1000.0),
        /// The colors of the instances. By default they have those of their meshes.
        pub tint: Option<Tint>,
        /// The shadows that the renderer should give the instances.
        pub shadow: Shadow,
        /// Whether the instances have colliders.
        pub collision: bool = false,
        /// Whether a batch's memory is pooled for reuse or freed when the batch goes out of range.
        /// This applies in Sward and in the host.
        pub release: Release = Release::Pool,
        /// How the instances react to edits of the ground. A key that is left out comes from the
        /// layer's `slope`, `align` and `max_tilt`, or else from the world's follow rule.
        pub follow: FollowOverrides,
    }
    other_fields {
        /// The radius in meters over which `slope` is averaged. In a world file it is `slope.radius`.
        /// Default: 0, for the slope right under the instance.
        pub slope_radius: f64 = 0.0,
        /// The same for `aspect`.
        pub aspect_radius: f64 = 0.0,
        /// More masks that multiply the density, each with its own range. In a world file they are all
        /// in the list `mask`.
        pub masks: Vec<MaskFactor> = Vec::new(),
    }
}

impl Layer {
    /// Creates a layer of one mesh, with every other key at its default.
    pub fn new(name: impl Into<String>, mesh: impl Into<String>) -> Self {
        Self { name: name.into(), meshes: vec![MeshChoice::new(mesh)], ..Self::defaults() }
    }

    /// Returns the layer's key if it has one, or else its name.
    pub fn key(&self) -> &str {
        self.key.as_deref().unwrap_or(&self.name)
    }

    /// Lists all its masks: the one in `mask`, and then those in `masks`.
    pub fn mask_factors(&self) -> Vec<MaskFactor> {
        self.mask.iter().map(MaskFactor::new).chain(self.masks.iter().cloned()).collect()
    }

    /// Returns its `radius`, or else its `view_distance` as a number of cells.
    pub fn radius_in_cells(&self) -> u32 {
        self.view_distance.map_or(self.radius, |meters| cells_in(meters, self.spacing))
    }

    /// Returns the radius in cells that a viewer keeps. A hexagon's sides are nearer than its
    /// corners, so it must be larger to contain the whole circle of `view_distance`.
    pub(crate) fn viewer_radius(&self) -> u32 {
        match self.view_distance.filter(|_| self.pattern == Pattern::Hex) {
            Some(meters) => cells_in(meters, self.spacing * 0.75f64.sqrt()),
            None => self.radius_in_cells(),
        }
    }

    pub(crate) fn grows_on(&self, surface: &str) -> bool {
        self.on.iter().any(|name| name == surface)
    }

    /// Its `max_tilt`, up to the 90 degrees that the ground can have.
    pub(crate) fn tilt_on_the_ground(&self) -> f64 {
        self.max_tilt.min(ANGLE[1])
    }

    /// Whether its ids are the axial coordinates of a hex grid.
    pub(crate) fn has_hex_ids(&self) -> bool {
        self.pattern == Pattern::Hex && self.on.is_empty()
    }

    /// Returns its `slope`, unless that is averaged over a radius.
    pub(crate) fn point_slope(&self) -> Option<[f64; 2]> {
        self.slope.filter(|_| self.slope_radius == 0.0)
    }

    /// Whether the layer may grow in water at all.
    pub(crate) fn grows_in_water(&self) -> bool {
        self.depth.is_some() || self.from_water.is_some_and(|[low, _]| low < 0.0)
    }

    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.name == name || self.key() == name
    }

    /// Returns the band of the biome, or `None` if the layer grows in all of it.
    pub(crate) fn biome_band(&self) -> Option<[f64; 2]> {
        self.biome.filter(|&band| band != [0.0, 0.0] && band != [0.0, 1.0])
    }
}

/// Rounds up, but not for the rounding error of a distance that is a whole number of cells.
fn cells_in(meters: f64, spacing: f64) -> u32 {
    (meters / spacing - 1e-9).ceil() as u32
}

impl KeyView<Layer> for Option<SlopeKey> {
    fn of(layer: &Layer) -> Self {
        layer.slope.map(|range| SlopeKey { range, radius: layer.slope_radius })
    }
    fn store(self, layer: &mut Layer) {
        layer.slope = self.map(|key| key.range);
        layer.slope_radius = self.map_or(0.0, |key| key.radius);
    }
}

impl KeyView<Layer> for Option<AspectKey> {
    fn of(layer: &Layer) -> Self {
        layer.aspect.map(|range| AspectKey { range, radius: layer.aspect_radius })
    }
    fn store(self, layer: &mut Layer) {
        layer.aspect = self.map(|key| key.range);
        layer.aspect_radius = self.map_or(0.0, |key| key.radius);
    }
}

impl KeyView<Layer> for Vec<MaskFactor> {
    fn of(layer: &Layer) -> Self {
        layer.mask_factors()
    }
    fn store(self, layer: &mut Layer) {
        (layer.mask, layer.masks) = match &self[..] {
            [only] if only.is_plain() => (Some(only.name.clone()), Vec::new()),
            _ => (None, self),
        };
    }
}

/// Makes a layer the subject of the next problems.
pub(crate) fn about_layer<'a>(check: &'a mut Check, index: usize, layer: &Layer) -> &'a mut Check {
    check.about(format!("layers[{index}]"), format!("layer {:?}", layer.name))
}

/// The shape of a layer's cells. Below, `s` is the spacing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pattern {
    /// Cell (i, j) is centered at (i·s, j·s). A radius of n covers (2n + 1)² cells.
    Square,
    /// Flat-top hexagons: the axial cell (q, r) is centered at (s·q·√3/2, s·(r + q/2)). A radius
    /// of n covers 3n(n + 1) + 1 cells.
    #[default]
    Hex,
}

words!(Pattern { Hex = "hex", Square = "square" });

keys! {
    /// One entry in a layer's list of meshes. To choose one, each cell draws a number from 0 to 1.
    #[derive(Clone, Debug, PartialEq)]
    pub struct MeshChoice as "a choice of mesh (such as { mesh = \"pine\" })" {
        /// The name of one of the world's meshes.
        pub mesh: String => required().refers_to(NameKind::Mesh),
        /// Each cell draws a number from 0 to 1, and grows the first entry whose range contains it.
        /// If none does, the cell stays empty. An entry with no range and no weight takes any number.
        pub range: Option<[f64; 2]> => within([0.0, 2.0]).slider(0.0, 1.0),
        /// The entry's share of the cells is its weight divided by the sum of all the weights.
        pub weight: Option<f64> => within([0.0, 1e12]).slider(0.0, 10.0),
    }
}

impl MeshChoice {
    /// Creates an entry that takes every cell that no earlier entry took.
    pub fn new(mesh: impl Into<String>) -> Self {
        Self { mesh: mesh.into(), range: None, weight: None }
    }

    /// Creates an entry that takes the cells whose random number is in a range.
    pub fn by_range(mesh: impl Into<String>, range: [f64; 2]) -> Self {
        Self { range: Some(range), ..Self::new(mesh) }
    }

    /// Creates an entry that takes a share of the cells, by its weight.
    pub fn by_weight(mesh: impl Into<String>, weight: f64) -> Self {
        Self { weight: Some(weight), ..Self::new(mesh) }
    }
}

pub(super) fn check_choices(meshes: &[MeshChoice], check: &mut Check) {
    if meshes.is_empty() {
        check.error("meshes", "`meshes` must list at least one mesh");
    }
    let by_weight = meshes.iter().any(|choice| choice.weight.is_some());
    for (index, choice) in meshes.iter().enumerate().take(limits::MESHES_IN_LAYER) {
        if by_weight && (choice.weight.is_none() || choice.range.is_some()) {
            let cause = "where one mesh has a `weight`, each needs one, and no `range`";
            check.error(format!("meshes[{index}]"), cause);
        }
    }
}

/// The distances from the camera over which instances fade out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fade {
    /// The distance at which fading starts, in meters.
    pub start: f64,
    /// The distance at which instances are gone, in meters.
    pub end: f64,
}

impl Fade {
    /// Fades from `start` to `end` meters.
    pub fn new(start: f64, end: f64) -> Self {
        Self { start, end }
    }

    /// Returns how visible an instance is at a distance: 1 up to the start, falling linearly to 0 at
    /// the end.
    ///
    /// ```
    /// let fade = sward::Fade::new(50.0, 70.0);
    /// assert_eq!([10.0, 55.0, 70.0].map(|meters| fade.factor(meters)), [1.0, 0.75, 0.0]);
    /// ```
    pub fn factor(&self, distance: f64) -> f32 {
        if distance < self.end {
            ((self.end - distance) / (self.end - self.start)).min(1.0) as f32
        } else {
            0.0
        }
    }
}

/// As a key, a fade is the range `[start, end]`.
impl Field for Fade {
    fn blank() -> Self {
        Self::new(0.0, 0.0)
    }
    fn key_type(&self) -> KeyType {
        KeyType::Range
    }
    fn to_value(&self) -> KeyValue {
        KeyValue::Pair([self.start, self.end])
    }
    fn assign(&mut self, value: &KeyValue) {
        if let &KeyValue::Pair([start, end]) = value {
            *self = Self { start, end };
        }
    }
    fn check_key(&self, key: &KeyCheck<'_>, check: &mut Check) {
        [self.start, self.end].check_key(key, check);
    }
}

keys! {
    /// How a layer's instances cast shadows. Sward only passes this on to the renderer.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Shadow: Default {
        /// Whether the instances are drawn into shadow maps.
        pub cast: bool = true,
        /// Whether the instances cast screen-space contact shadows.
        pub contact: bool = false,
        /// The distance in meters beyond which they cast no shadow. By default there is no limit.
        pub distance: Option<f64> => meters(DISTANCE).slider(0.0, 500.0),
    }
}

/// What happens to a batch's memory when the batch goes out of range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Release {
    /// It is kept in a pool, for a later batch to reuse.
    #[default]
    Pool,
    /// It is freed.
    Free,
}

words!(Release { Pool = "pool", Free = "free" });
