//! The blocks that the library reads. Each has one layout in Rust, C, WGSL, HLSL, MSL, std140 and
//! std430, which never changes.

use bytemuck::{Pod, Zeroable};

/// One mesh's profile at one instant: `SwardState`, 192 bytes. Angles are radians.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct StateBlock {
    /// Where the wind blows to: of length 1, and level.
    pub direction: [f32; 3],
    /// The eased strength, gusts included, from 0 to 1.
    pub strength: f32,
    /// The lowest corner of the mesh's box.
    pub bounds_min: [f32; 3],
    /// The share of the box's height below which the shared sway moves nothing.
    pub height_start: f32,
    /// The highest corner of the mesh's box.
    pub bounds_max: [f32; 3],
    /// The meters that a branch 1 weight of 1 stands for.
    pub branch1_stretch_limit: f32,
    /// The whole plant. In the shaders it is `shared_level`, since they reserve this word.
    pub shared: LevelBlock,
    /// The branches.
    pub branch1: LevelBlock,
    /// The twigs.
    pub branch2: LevelBlock,
    /// The leaves.
    pub ripple: RippleBlock,
    /// The meters that a branch 2 weight of 1 stands for.
    pub branch2_stretch_limit: f32,
    /// Zero.
    pub padding: [f32; 3],
}

/// A [`WindLevel`](crate::WindLevel) at one instant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct LevelBlock {
    /// Three phases in turns, which wrap from 1 to 0. The first runs at the level's speed.
    pub noise_position: [f32; 3],
    /// How far out of step plants or branches are.
    pub independence: f32,
    /// The steady lean.
    pub bend: f32,
    /// The size of the sway.
    pub oscillation: f32,
    /// How much of the sway goes across the wind.
    pub turbulence: f32,
    /// The lag from base to tip, in half sways.
    pub flexibility: f32,
}

/// A [`WindRipple`](crate::WindRipple) at one instant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct RippleBlock {
    /// Three phases in turns, which wrap from 1 to 0. The first runs at the ripple's speed.
    pub noise_position: [f32; 3],
    /// In flutters for each meter between leaves.
    pub independence: f32,
    /// The flutter off the wind, in meters.
    pub planar: f32,
    /// The flutter along the wind, in meters.
    pub directional: f32,
    /// The lag from stalk to tip, in half flutters.
    pub flexibility: f32,
    /// The normal's tilt for each meter of flutter.
    pub shimmer: f32,
}

/// How far one mesh gives to local sources and benders: `SwardGive`, 48 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct GiveBlock {
    /// Bend and oscillation at full strength, from shared to branch 2. Then planar and directional.
    pub(crate) levels: [[f32; 2]; 4],
    pub(crate) trample: f32,
    pub(crate) padding: [f32; 3],
}

/// The gust fronts: `SwardFronts`, 160 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct FrontsBlock(pub(crate) [Waves; 2]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Waves {
    pub(crate) along_x: [u32; 4],
    pub(crate) along_z: [u32; 4],
    pub(crate) phase: [u32; 4],
    pub(crate) amplitude: [f32; 4],
    pub(crate) per_meter: [f32; 4],
}

/// A local source, or a piece of a bender's trail: `SwardPush`, 64 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct PushBlock {
    pub(crate) position: [f32; 3],
    pub(crate) radius: f32,
    pub(crate) axis: [f32; 3],
    pub(crate) span: f32,
    pub(crate) flow: [f32; 3],
    pub(crate) share: f32,
    pub(crate) weights: [f32; 2],
    pub(crate) pulse: [f32; 2],
}

impl PushBlock {
    /// The lowest and highest corner of the box that it acts in, from the origin that it was made
    /// for. It moves no plant unless the vertical line from its pivot to its top meets that box.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        let reach = self.axis.map(|part| part * self.span);
        [(f32::min as fn(f32, f32) -> f32, -self.radius), (f32::max, self.radius)].map(
            |(end, pad)| [0, 1, 2].map(|axis| self.position[axis] + end(reach[axis], 0.0) + pad),
        )
    }
}

/// One batch of scattered instances: `SwardBatch`, 64 bytes, from
/// [`Batch::shader_block`](crate::Batch::shader_block).
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct BatchBlock {
    offset: [f32; 3],
    lowest_scale: f32,
    step_size: [f32; 2],
    place: [u32; 2],
    place_step: [u32; 2],
    place_step_fraction: [f32; 2],
    fade: [f32; 2],
    scale_step: f32,
    variation: u32,
}

/// What a shader must know about a batch to unpack its instances.
pub(crate) struct BatchPacking {
    /// The world position from which the instances are measured.
    pub(crate) position: [f64; 3],
    /// The meters in one step, along X and Z.
    pub(crate) step: [f64; 2],
    pub(crate) lowest_scale: f32,
    pub(crate) scale_step: f32,
    /// The word from which the variation of the chunk's first cell is made.
    pub(crate) variation: u32,
}

impl BatchBlock {
    pub(crate) fn new(packing: BatchPacking, origin: [f64; 3], fade: Option<[f64; 2]>) -> Self {
        let BatchPacking { position, step, lowest_scale, scale_step, variation } = packing;
        let fade = fade.map_or([1e18, 2e18], |fade| fade.map(|meters| meters as f32));
        let (offset, place) = (from_origin(position, origin), place_of(position));
        let places = step.map(|meters| meters * PLACES_IN_A_METER);
        Self {
            offset,
            lowest_scale,
            step_size: step.map(|meters| meters as f32),
            place,
            place_step: places.map(|places| places as u32),
            place_step_fraction: places.map(|places| places.fract() as f32),
            fade,
            scale_step,
            variation,
        }
    }
}

/// The point from which a host measures positions: `SwardOrigin`, 32 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct OriginBlock {
    meters: [i32; 4],
    fraction: [f32; 4],
}

impl OriginBlock {
    /// For a point in the world: the camera, or one near it.
    pub fn new([x, y, z]: [f64; 3]) -> Self {
        let parts = [x, y, z, 0.0];
        Self {
            meters: parts.map(|part| part.floor() as i32),
            fraction: parts.map(|part| (part - part.floor()) as f32),
        }
    }
}

macro_rules! bytes {
    ($($block:ty),*) => {$(
        impl $block {
            /// Its bytes, for a GPU buffer.
            pub fn bytes(&self) -> &[u8] {
                bytemuck::bytes_of(self)
            }
        }
    )*};
}

bytes!(StateBlock, GiveBlock, FrontsBlock, PushBlock, BatchBlock, OriginBlock);

pub(crate) fn from_origin(position: [f64; 3], origin: [f64; 3]) -> [f32; 3] {
    [0, 1, 2].map(|axis| (position[axis] - origin[axis]) as f32)
}

/// Places repeat every 4,096 m, which no eye can tell. A coarser unit would let its rounding show.
pub(crate) const PLACE_BITS: u32 = 20;
const PLACES_IN_A_METER: f64 = (1 << PLACE_BITS) as f64;

/// World X and Z as wrapping integers.
pub(crate) fn place_of([x, _, z]: [f64; 3]) -> [u32; 2] {
    [x, z].map(|meters| (meters * PLACES_IN_A_METER + 0.5).floor() as i64 as u32)
}
