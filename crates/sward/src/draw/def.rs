//! The settings of a draw set.

use crate::Simd;
use crate::math::axes::Axes;

/// How a [`DrawSet`](super::DrawSet) presents a world to one renderer.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DrawDef {
    /// The bytes that are written for each instance. Default: [`Layout::Matrix3x4`].
    pub layout: Layout,
    /// The axes and the unit of the matrices, and of all positions and boxes that the draw set
    /// takes or returns. Packed instances are always in Sward's axes. Default: Sward's.
    pub axes: Axes,
    /// How instances are sorted into parts. Default: [`Grouping::ByDistance`].
    pub grouping: Grouping,
    /// About how many bytes of instances one `sync` takes from the world: 16 for each scattered
    /// instance and 64 for each one that is placed or on a surface. The rest waits for the next call, and each call makes
    /// some progress. Default: 512 KiB.
    pub budget: usize,
    /// The instruction set that expands matrices. Default: the best that the CPU has.
    pub simd: Simd,
}

impl Default for DrawDef {
    fn default() -> Self {
        Self {
            layout: Layout::Matrix3x4,
            axes: Axes::Sward,
            grouping: Grouping::ByDistance,
            budget: 512 << 10,
            simd: Simd::best(),
        }
    }
}

/// The bytes of one instance in a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Sward's own bytes, which the [shader library](crate::shader) unpacks: a 16-byte
    /// [`Instance`](crate::Instance) in a scattered part, or a 64-byte
    /// [`Transform`](crate::Transform) in a placed one.
    Packed,
    /// Three rows of four `f32`, with the translation last in each row: 48 bytes. Godot's
    /// `MultiMesh` and Vulkan's ray tracing use this.
    Matrix3x4,
    /// Four columns of four `f32`, with the translation in the last column: 64 bytes. three.js,
    /// Unity and Unreal use this.
    Matrix4x4,
}

/// The bytes of one instance's color in a buffer. Alpha is always opaque.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorFormat {
    /// Red, green, blue and alpha as one byte each, in sRGB: 4 bytes.
    Srgba8,
    /// Red, green and blue as `f32`, in linear light: 12 bytes. three.js uses this.
    LinearRgb,
    /// Red, green, blue and alpha as `f32`, in linear light: 16 bytes. Godot, Unity and Unreal use
    /// this.
    LinearRgba,
}

impl ColorFormat {
    /// The number of bytes in one color.
    pub fn stride(self) -> usize {
        match self {
            Self::Srgba8 => 4,
            Self::LinearRgb => 12,
            Self::LinearRgba => 16,
        }
    }
}

/// How instances are sorted into parts. Choose by what your engine can do in one draw call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grouping {
    /// For an engine that draws a whole buffer with one mesh. Each part has one
    /// [variant](super::Part::variant) and one [LOD](super::Part::lod). Parts are small near the
    /// camera, so that their LODs fit, and large far from it, so that draw calls stay few. They
    /// are split and merged as the camera moves. With [`Layout::Packed`], scattered instances are
    /// not merged beyond their chunk.
    ByDistance,
    /// For an engine that can draw a range of a buffer. The parts do not depend on the camera.
    /// Their instances are sorted, so that [`Part::runs`](super::Part::runs) can give each view a
    /// few ranges, each with its own variant and LOD.
    Sorted,
    /// For a renderer that culls instances and chooses their LODs on the GPU. Each batch is one
    /// part, a placed group is cut into parts of about 1,024 instances or fewer, and nothing is
    /// sorted.
    Plain,
}
