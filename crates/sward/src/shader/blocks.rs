//! The blocks of constants that the shader library reads. Each block has the same memory layout in
//! Rust, C, WGSL, HLSL, MSL, std140 and std430, and that layout never changes.

use bytemuck::{Pod, Zeroable};

/// One mesh's wind profile, evaluated at one instant. In shaders it is `SwardState`, and it has 192
/// bytes. Angles are in radians.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct StateBlock {
    /// The direction that the wind blows toward, as a horizontal unit vector.
    pub direction: [f32; 3],
    /// The eased strength, gusts included, from 0 to 1.
    pub strength: f32,
    /// The minimum corner of the mesh's bounding box.
    pub bounds_min: [f32; 3],
    /// The fraction of the box's height below which the shared sway moves nothing.
    pub height_start: f32,
    /// The maximum corner of the mesh's bounding box.
    pub bounds_max: [f32; 3],
    /// The distance in meters that a vertex's branch 1 weight of 1 stands for.
    pub branch1_stretch_limit: f32,
    /// The sway of the whole plant. In shaders it is called `shared_level`, because `shared` is a
    /// reserved word there.
    pub shared: LevelBlock,
    /// The sway of the branches.
    pub branch1: LevelBlock,
    /// The sway of the twigs.
    pub branch2: LevelBlock,
    /// The flutter of the leaves.
    pub ripple: RippleBlock,
    /// The distance in meters that a vertex's branch 2 weight of 1 stands for.
    pub branch2_stretch_limit: f32,
    /// Always zero.
    pub padding: [f32; 3],
}

/// A [`WindLevel`](crate::WindLevel) at one instant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct LevelBlock {
    /// Three phases in turns, which wrap from 1 to 0. The first advances at the level's speed.
    pub noise_position: [f32; 3],
    /// How far out of phase different plants or branches are.
    pub independence: f32,
    /// The angle of the steady lean.
    pub bend: f32,
    /// The amplitude of the sway, as an angle.
    pub oscillation: f32,
    /// How much of the sway goes across the wind.
    pub turbulence: f32,
    /// How far the tip lags behind the base, in half periods of the sway.
    pub flexibility: f32,
}

/// A [`WindRipple`](crate::WindRipple) at one instant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct RippleBlock {
    /// Three phases in turns, which wrap from 1 to 0. The first advances at the ripple's speed.
    pub noise_position: [f32; 3],
    /// How far out of phase leaves are, in periods for each meter between them.
    pub independence: f32,
    /// The amplitude of the flutter across the wind, in meters.
    pub planar: f32,
    /// The amplitude of the flutter along the wind, in meters.
    pub directional: f32,
    /// How far a leaf's tip lags behind its stalk, in half periods of the flutter.
    pub flexibility: f32,
    /// How far the normal tilts for each meter of flutter.
    pub shimmer: f32,
}

/// How far one mesh yields to local sources and benders. In shaders it is `SwardGive`, and it has
/// 48 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct GiveBlock {
    /// The bend and oscillation at full strength of the shared, branch 1 and branch 2 levels, and
    /// then the ripple's planar and directional amplitudes.
    pub(crate) levels: [[f32; 2]; 4],
    pub(crate) trample: f32,
    pub(crate) padding: [f32; 3],
}

/// The gust fronts. In shaders this is `SwardFronts`, and it has 160 bytes.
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

/// A local source, or a piece of a bender's trail. In shaders it is `SwardPush`, and it has 64
/// bytes.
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
    /// The minimum and maximum corner of the box in which the push acts, relative to the origin
    /// that was passed to [`pushes`](crate::WindFrame::pushes). The push only moves a plant if the
    /// vertical line from the plant's pivot to its top touches this box.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        let reach = self.axis.map(|part| part * self.span);
        [(f32::min as fn(f32, f32) -> f32, -self.radius), (f32::max, self.radius)].map(
            |(end, pad)| [0, 1, 2].map(|axis| self.position[axis] + end(reach[axis], 0.0) + pad),
        )
    }
}

/// The constants for unpacking one batch of scattered instances. In shaders it is `SwardBatch`, and
/// it has 64 bytes. Get it from [`Batch::shader_block`](crate::Batch::shader_block).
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

/// The render origin: the world position that your shaders' positions are relative to. In shaders
/// it is `SwardOrigin`, and it has 32 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct OriginBlock {
    meters: [i32; 4],
    fraction: [f32; 4],
}

impl OriginBlock {
    /// Creates the block for a world position, which should be at or near the camera.
    pub fn new([x, y, z]: [f64; 3]) -> Self {
        let parts = [x, y, z, 0.0];
        Self {
            meters: parts.map(|part| part.floor() as i32),
            fraction: parts.map(|part| (part - part.floor()) as f32),
        }
    }
}

/// The constants for one layer's or row's tint. In shaders it is `SwardTint`, and it has 112 bytes.
/// Get it from [`Tinter::shader_block`](crate::Tinter::shader_block). The default is all zeros, which
/// gives white.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct TintBlock {
    // `sward.wgsl` says what each field is.
    pub(crate) by: u32,
    last: u32,
    seed: u32,
    pub(crate) per_meter: f32,
    pub(crate) cells: [u32; 4],
    pub(crate) offsets: [f32; 4],
    colors: [u32; 16],
}

const _: () = assert!(crate::limits::TINT_COLORS <= 16, "a tint's block has room for 16 colors");

impl TintBlock {
    /// Takes from 1 to 16 colors.
    pub(crate) fn new(colors: &[[u8; 3]], seed: u32) -> Self {
        let mut block = Self { last: colors.len() as u32 - 1, seed, ..Self::default() };
        for (word, &[red, green, blue]) in block.colors.iter_mut().zip(colors) {
            *word = u32::from_le_bytes([red, green, blue, 0]);
        }
        block
    }
}

macro_rules! bytes {
    ($($block:ty),*) => {$(
        impl $block {
            /// The block's bytes, to copy into a GPU buffer.
            pub fn bytes(&self) -> &[u8] {
                bytemuck::bytes_of(self)
            }
        }
    )*};
}

bytes!(StateBlock, GiveBlock, FrontsBlock, PushBlock, BatchBlock, OriginBlock, TintBlock);

pub(crate) fn from_origin(position: [f64; 3], origin: [f64; 3]) -> [f32; 3] {
    [0, 1, 2].map(|axis| (position[axis] - origin[axis]) as f32)
}

/// The bits of fraction in a place. Places wrap every 4,096 m, which is too far for anyone to
/// notice. With a coarser unit, the rounding would be visible.
pub(crate) const PLACE_BITS: u32 = 20;
const PLACES_IN_A_METER: f64 = (1 << PLACE_BITS) as f64;

/// The place of a position: its world X and Z as wrapping fixed-point numbers.
pub(crate) fn place_of([x, _, z]: [f64; 3]) -> [u32; 2] {
    [x, z].map(|meters| (meters * PLACES_IN_A_METER + 0.5).floor() as i64 as u32)
}
