//! What a field holds, and how it lies on a ground's grid.

use super::tile::whole_patches;
use crate::Ground;
use crate::base::Hash;
use crate::ground::Side;
use crate::math::{Block, Floats, Lanes};

/// The largest value that a tile stores.
pub(super) const MOST: i16 = i16::MAX;

/// The least and the greatest number of samples along a side of a tile.
const SIDES: [usize; 2] = [128, 1024];

#[derive(Clone, Copy)]
pub(crate) enum FieldSpec {
    /// The meters to the nearest shore, which are negative in the water.
    Shore { reach: f64 },
    /// The meters to the nearest ground whose squared gradient is at least `steepness`, where some
    /// such ground within reach is higher.
    Cliffs { steepness: f32, reach: f64 },
    /// The meters above the mean height in a circle. Values up to `largest` must be told apart.
    Relief { radius: f64, largest: f64 },
    /// The mean gradient in a circle along one axis, [compressed](expand_gradient).
    Gradient { axis: usize, radius: f64 },
}

/// How much farther than its reach a field's value at a point can depend on the ground, in meters.
/// That is for interpolating between samples, and for the quads around a sample.
pub(crate) fn field_slack(ground: &Ground) -> f64 {
    let [across, along] = ground.def().spacing;
    4.0 * across.max(along)
}

/// A gradient `g` is stored as `g / (1 + |g|)`, which is finest on gentle ground. This is the reverse.
#[inline(always)]
pub(crate) fn expand_gradient<L: Lanes>(stored: Floats<L>) -> Floats<L> {
    let lanes = stored.lanes();
    stored / (lanes.float(1.0) - stored.abs()).max(lanes.float(1e-6))
}

/// Rounds up to a power of two, so that rules with similar needs share a field.
fn rounded_up(value: f64) -> f64 {
    (value.ceil() as u64).next_power_of_two() as f64
}

impl FieldSpec {
    /// How far a value looks, in meters.
    pub(crate) fn reach(self) -> f64 {
        match self {
            Self::Shore { reach } | Self::Cliffs { reach, .. } => reach,
            Self::Relief { radius, .. } | Self::Gradient { radius, .. } => radius,
        }
    }
}

/// A field on one ground's grid.
#[derive(Clone, Copy)]
pub(super) struct FieldLayout {
    /// Its reach may be greater than the rule asked for.
    pub(super) spec: FieldSpec,
    pub(super) side: Side,
    /// Equal for layouts whose tiles are interchangeable.
    pub(super) id: u64,
    /// The value that [`MOST`] stands for.
    pub(super) largest: f64,
    /// How many samples around a tile its values depend on, along X and Z.
    pub(super) margin: [usize; 2],
    /// The number of samples along a side of a whole tile. It is a power of two that grows with the
    /// margin, so that a sample costs about the same at any reach.
    pub(super) tile_side: usize,
    /// The patches that a point on the ground can read, unless that is endless. Tiles end there.
    extent: Option<Block>,
}

impl FieldLayout {
    /// Only a gradient can be of the current ground.
    pub(super) fn new(spec: FieldSpec, side: Side, ground: &Ground) -> Self {
        let (spacing, slack) = (ground.def().spacing, field_slack(ground));
        let finest = spacing[0].min(spacing[1]);
        let (spec, side, largest, kind) = match spec {
            FieldSpec::Shore { reach } => {
                let reach = finest * rounded_up(reach / finest).max(16.0);
                (FieldSpec::Shore { reach }, Side::Authored, reach + 0.75 * slack, -1.0)
            }
            FieldSpec::Cliffs { steepness, reach } => {
                (spec, Side::Authored, reach + 0.75 * slack, f64::from(steepness))
            }
            FieldSpec::Relief { radius, largest } => {
                let largest = rounded_up((4.0 * radius).max(2.0 * largest).clamp(128.0, 65_536.0));
                (spec, Side::Authored, largest, -2.0)
            }
            FieldSpec::Gradient { axis, .. } => (spec, side, 1.0, -3.0 - axis as f64),
        };
        let size = ground.size().map(|size| size.map(|samples| samples as usize + 1));
        let extent = size.map(|size| whole_patches(Block { first: [0; 2], size }));
        let [columns, rows] = size.unwrap_or_default().map(|samples| samples as f64);
        let id = Hash::new()
            .numbers(&[kind, spec.reach(), largest, columns, rows])
            .word(side as u64)
            .finish();
        let margin = spacing.map(|spacing| ((spec.reach() + slack) / spacing) as usize);
        let tile_side =
            (margin[0].max(margin[1]) * 3 / 2).next_power_of_two().clamp(SIDES[0], SIDES[1]);
        Self { spec, side, id, largest, margin, tile_side, extent }
    }

    /// What one step of a stored value stands for.
    pub(super) fn unit(&self) -> f64 {
        self.largest / f64::from(MOST)
    }

    /// The key of the tile that has a sample.
    #[inline(always)]
    pub(super) fn key_of(&self, sample: [i32; 2]) -> [i32; 2] {
        sample.map(|at| at >> self.tile_side.trailing_zeros())
    }

    /// The part of a block that tiles have.
    pub(super) fn clip(&self, block: Block) -> Block {
        self.extent.map_or(block, |extent| block.intersection(&extent))
    }

    /// The samples of a tile.
    pub(super) fn block(&self, key: [i32; 2]) -> Block {
        let first = key.map(|at| at * self.tile_side as i32);
        self.clip(Block { first, size: [self.tile_side; 2] })
    }

    /// The columns and rows of the tile that depends on a block.
    pub(super) fn size_within(&self, source: Block) -> [usize; 2] {
        [0, 1].map(|axis| source.size[axis] - 2 * self.margin[axis])
    }

    /// The samples that a tile depends on.
    pub(super) fn source_block(&self, key: [i32; 2]) -> Block {
        let Block { first, size } = self.block(key);
        Block {
            first: [0, 1].map(|axis| first[axis] - self.margin[axis] as i32),
            size: [0, 1].map(|axis| size[axis] + 2 * self.margin[axis]),
        }
    }
}
