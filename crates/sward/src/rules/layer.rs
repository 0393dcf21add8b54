//! One layer's rules.

use super::{Clumps, Neighbor, Soft, ZoneFilter};
use crate::FollowOverrides;

/// A grid of cells, each of which grows at most one instance.
///
/// Distances are meters, angles are degrees, and a pair is an inclusive range.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// What outputs and messages call it.
    pub name: String,
    /// A note for people.
    pub description: String,
    /// A disabled layer grows nothing. Default: true.
    pub enabled: bool,
    /// Seeds the layer and identifies it. Default: the name. Set it to rename a layer without
    /// moving its plants.
    pub key: Option<String>,
    /// The shape of its cells.
    pub pattern: Pattern,
    /// The distance between neighboring cells' centers. Half of it is four times the work.
    /// Default: 1.5.
    pub spacing: f64,
    /// How many cells around a viewer are grown. Default: 32.
    pub radius: u32,
    /// What it places: all by range, or all by weight.
    pub meshes: Vec<MeshChoice>,
    /// The share of cells kept. Lowering it only takes instances away. Default: 1.
    pub density: f64,
    /// The distance from the cell's center, as a share of the spacing, in a random direction.
    /// Default: 0 to 0.4.
    pub jitter: [f64; 2],
    /// A factor on the mesh's size. Default: 0.5 to 2.
    pub scale: [f64; 2],
    /// Whether each instance gets a random yaw. Default: true.
    pub rotate: bool,
    /// Whether instances lean to the ground's normal. Default: false.
    pub align: bool,
    /// The most that `align` leans an instance from vertical. Default: 90.
    pub max_tilt: f64,
    /// The slopes on which it grows. Default: any.
    pub slope: Option<[f64; 2]>,
    /// The heights of ground on which it grows. Default: any.
    pub altitude: Option<[f64; 2]>,
    /// The band of the biome in which it grows. Default: any, which `[0, 0]` also means.
    pub biome: Option<[f64; 2]>,
    /// The zones in which it grows. Default: any.
    pub zone: ZoneFilter,
    /// The name of a mask, which multiplies the density. Default: none.
    pub mask: Option<String>,
    /// How gently it ends within its `slope`, `altitude` and `biome`. Default: abruptly.
    pub soft: Soft,
    /// Patches of its own. Default: none.
    pub clumps: Option<Clumps>,
    /// The factor on the scale where soft edges, clumps, the mask and feathers have thinned it to
    /// nothing. Default: 1.
    pub edge_scale: f64,
    /// The most that an instance leans at random, beyond what `align` does. Default: 0.
    pub lean: f64,
    /// It keeps each distance from that layer's instances, as they grow on the authored ground,
    /// before removals and at full quality. It may name itself, unless it regrows: that is settled
    /// first, so that every other rule only takes away.
    pub avoid: Vec<Neighbor>,
    /// Unless this is empty, it grows only within one of these distances of such an instance.
    pub near: Vec<Neighbor>,
    /// Whether the [quality](crate::Rules::quality) thins it. It never does with `collision`.
    /// Default: false.
    pub thins: bool,
    /// For the host: where instances fade out. Default: nowhere.
    pub fade: Option<Fade>,
    /// For the host: how instances cast shadows.
    pub shadow: Shadow,
    /// For the host: whether instances should have colliders. Default: false.
    pub collision: bool,
    /// What becomes of a departed batch's memory, in Sward and in the host.
    pub release: Release,
    /// How its instances react to edits of the ground, where that is not as
    /// [derived](crate::FollowRule::for_layer).
    pub follow: FollowOverrides,
}

impl Layer {
    /// A layer of one mesh, with every other rule at its default.
    pub fn new(name: impl Into<String>, mesh: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            description: String::new(),
            enabled: true,
            key: None,
            pattern: Pattern::default(),
            spacing: 1.5,
            radius: 32,
            meshes: vec![MeshChoice::new(mesh)],
            density: 1.0,
            jitter: [0.0, 0.4],
            scale: [0.5, 2.0],
            rotate: true,
            align: false,
            max_tilt: 90.0,
            slope: None,
            altitude: None,
            biome: None,
            zone: ZoneFilter::default(),
            mask: None,
            soft: Soft::default(),
            clumps: None,
            edge_scale: 1.0,
            lean: 0.0,
            avoid: Vec::new(),
            near: Vec::new(),
            thins: false,
            fade: None,
            shadow: Shadow::default(),
            collision: false,
            release: Release::default(),
            follow: FollowOverrides::default(),
        }
    }

    /// The key if it has one, or else the name.
    pub fn key(&self) -> &str {
        self.key.as_deref().unwrap_or(&self.name)
    }

    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.name == name || self.key() == name
    }

    /// The band of the biome, unless it is all of it.
    pub(crate) fn biome_band(&self) -> Option<[f64; 2]> {
        self.biome.filter(|&band| band != [0.0, 0.0] && band != [0.0, 1.0])
    }
}

/// The shape of a layer's cells. Below, `s` is the spacing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pattern {
    /// Cell (i, j) is centered at (i·s, j·s). A radius of n holds (2n + 1)² cells.
    Square,
    /// Flat-top hexagons: the axial cell (q, r) is centered at (s·q·√3/2, s·(r + q/2)). A radius
    /// of n holds 3n(n + 1) + 1 cells.
    #[default]
    Hex,
}

/// One entry in a layer's list of meshes. Each cell makes one draw from 0 to 1 to choose.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshChoice {
    /// The mesh's name.
    pub mesh: String,
    /// The first entry whose range holds the draw wins, and if none does the cell stays empty.
    /// With neither a range nor a weight, every draw is held.
    pub range: Option<[f64; 2]>,
    /// The entry's share of cells is its weight over the sum of the weights.
    pub weight: Option<f64>,
}

impl MeshChoice {
    /// Takes every cell that no earlier entry took.
    pub fn new(mesh: impl Into<String>) -> Self {
        Self { mesh: mesh.into(), range: None, weight: None }
    }

    /// Takes the cells whose draw is in a range.
    pub fn by_range(mesh: impl Into<String>, range: [f64; 2]) -> Self {
        Self { range: Some(range), ..Self::new(mesh) }
    }

    /// Takes a share of the cells.
    pub fn by_weight(mesh: impl Into<String>, weight: f64) -> Self {
        Self { weight: Some(weight), ..Self::new(mesh) }
    }
}

/// The distances from the camera over which instances fade out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fade {
    /// Where fading starts, in meters.
    pub start: f64,
    /// Where nothing is left, in meters.
    pub end: f64,
}

impl Fade {
    /// Fades from `start` to `end` meters.
    pub fn new(start: f64, end: f64) -> Self {
        Self { start, end }
    }

    /// How much is left at a distance: 1 up to the start, then a straight line to 0 at the end.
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

/// How a layer's instances cast shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shadow {
    /// Whether they are drawn into shadow maps. Default: true.
    pub cast: bool,
    /// Whether they cast screen-space contact shadows. Default: false.
    pub contact: bool,
    /// The distance in meters beyond which they cast none. Default: no limit.
    pub distance: Option<f64>,
}

impl Default for Shadow {
    fn default() -> Self {
        Self { cast: true, contact: false, distance: None }
    }
}

/// What becomes of a batch's memory when it departs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Release {
    /// Kept for a later batch.
    #[default]
    Pool,
    /// Destroyed.
    Free,
}

/// Cells along a chunk's side.
pub(crate) const CHUNK: i32 = 32;
