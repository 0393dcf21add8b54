//! What is said about why a layer does or does not grow at a point.

use std::fmt;

/// A rule that can keep a cell from showing an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// The layer is disabled.
    Enabled,
    /// There is no ground at the pivot, or it is not loaded.
    Ground,
    /// The slope is outside the layer's range, or the range's soft edge drops the cell.
    Slope,
    /// The altitude is outside the layer's range, or the range's soft edge drops the cell.
    Altitude,
    /// The biome is outside the layer's band, or the band's soft edge drops the cell.
    Biome,
    /// The layer's zone filter does not match.
    Zone,
    /// The cell is inside a keep-out, or its feather drops the cell.
    KeepOut,
    /// The layer's mask drops the cell.
    Mask,
    /// The cell is in a gap between clumps, or at the edge of one.
    Clumps,
    /// The cell is too close to an instance that the layer must `avoid`.
    Avoid,
    /// The cell is too far from the instances that the layer must be `near`.
    Near,
    /// The cell's random draw selects no entry of `meshes`.
    Meshes,
    /// The layer's `density` drops the cell.
    Density,
    /// The quality setting drops the cell.
    Quality,
    /// One of the mesh's ground points has no ground. This is only tested if no other rule rejects
    /// the cell.
    GroundPoints,
    /// The game has removed the instance.
    Removed,
    /// The follow rule hides the instance.
    Follow,
    /// The cell is under water, and the layer grows only on dry ground.
    Water,
    /// The depth of the water is outside the layer's range, or the range's soft edge drops the cell.
    Depth,
    /// The distance from the shore is outside the layer's range, or the range's soft edge drops the cell.
    FromWater,
    /// The slope faces another way than the layer's `aspect`, or that range's soft edge drops the cell.
    Aspect,
    /// The relief is outside the layer's range, or the range's soft edge drops the cell.
    Relief,
    /// The cell is not at the foot of a cliff, or the soft edge of that drops it.
    CliffFoot,
    /// None of the surfaces that the layer grows `on` is there, or it is a placed instance that is not
    /// shown.
    Surface,
}

impl Cause {
    /// The rule's key in a world file, such as `keep_out`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Enabled => "enabled",
            Self::Ground => "ground",
            Self::Slope => "slope",
            Self::Altitude => "altitude",
            Self::Biome => "biome",
            Self::Zone => "zone",
            Self::KeepOut => "keep_out",
            Self::Mask => "mask",
            Self::Clumps => "clumps",
            Self::Avoid => "avoid",
            Self::Near => "near",
            Self::Meshes => "meshes",
            Self::Density => "density",
            Self::Quality => "quality",
            Self::GroundPoints => "ground_points",
            Self::Removed => "removed",
            Self::Follow => "follow",
            Self::Water => "water",
            Self::Depth => "depth",
            Self::FromWater => "from_water",
            Self::Aspect => "aspect",
            Self::Relief => "relief",
            Self::CliffFoot => "cliff_foot",
            Self::Surface => "on",
        }
    }
}

/// One rule that rejects a cell.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rejection {
    /// The rule.
    pub cause: Cause,
    /// A description with the measured values, such as `slope 41.2° is outside 0 to 35`.
    pub message: String,
}

impl Rejection {
    pub(super) fn disabled() -> Self {
        Self { cause: Cause::Enabled, message: "it is disabled".to_owned() }
    }
}

/// What one layer does with the cell whose center is nearest to a point, and why. It prints as one
/// line for each rejection, or as one line that says what grows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The layer's name.
    pub layer: String,
    /// The layer's key, which removals and queries take.
    pub key: String,
    /// The [id](crate::Placement::id) that the cell's instance has, or would have.
    pub id: u64,
    /// The cell's jittered `[x, z]`. This is the position at which the rules are tested.
    pub pivot: [f64; 2],
    /// For a layer on surfaces, the Y of that position.
    pub height: Option<f64>,
    /// The name of the mesh that grows there, if no rule rejects the cell.
    pub mesh: Option<String>,
    /// Every rule that rejects the cell.
    pub rejections: Vec<Rejection>,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { layer, pivot: [x, z], height, mesh, rejections, .. } = self;
        let y = height.map(|y| format!("{y:.2},")).unwrap_or_default();
        let grows = mesh.iter().map(|mesh| format!("{layer}: grows {mesh} at {x:.2},{y}{z:.2}"));
        let rejected = rejections.iter().map(|rejection| format!("{layer}: {}", rejection.message));
        f.write_str(&Vec::from_iter(grows.chain(rejected)).join("\n"))
    }
}
