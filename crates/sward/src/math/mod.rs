//! Arithmetic that gives the same bits on every CPU: SIMD, trigonometry, grids and shapes.

pub(crate) mod affine;
pub(crate) mod axes;
pub(crate) mod box3;
pub(crate) mod fixed_rect;
pub(crate) mod flush;
pub(crate) mod grid;
pub(crate) mod grid_axis;
pub(crate) mod interpolation;
pub(crate) mod mixing;
pub(crate) mod outline;
pub(crate) mod quaternion;
pub(crate) mod rect;
pub(crate) mod rect_levels;
pub(crate) mod silhouette;
pub(crate) mod simd;
pub(crate) mod solid;
pub(crate) mod spatial_index;
pub(crate) mod srgb;
pub(crate) mod transform;
pub(crate) mod triangle_index;
pub(crate) mod trig;

pub(crate) use affine::{Affine, Motion, RigidPose, normalized, product};
pub(crate) use box3::Box3;
pub(crate) use fixed_rect::{FixedPoint, FixedRect, point_at};
pub(crate) use flush::flush_to_f32;
pub(crate) use grid::{
    Block, Corners, GridCoord, Probes, STRIP, Window, WindowView, load_each, store_each,
    strip_vectors,
};
pub(crate) use grid_axis::{Axis, FRACTION_BITS, StepsToGrid};
pub(crate) use interpolation::{lerp, smoothstep};
pub(crate) use mixing::{mix, variation};
pub(crate) use outline::{
    GROUP, Outline, Points, approach_segment, greater, lesser, place_along_segment,
};
pub(crate) use quaternion::rotation_rows;
pub(crate) use rect::Rect;
pub(crate) use rect_levels::{RectLevels, sort_by_place};
pub(crate) use silhouette::Silhouette;
pub(crate) use simd::{
    Bools, Floats, Ints, Lanes, MAX_UNROLLED, MAX_WIDTH, Scalar, four_times, twice, vectorized,
    vectors, with_lanes,
};
pub(crate) use spatial_index::{IndexEntry, SpatialIndex};
pub(crate) use srgb::linear_of;
pub(crate) use transform::{Pose, TransformSummary};
pub(crate) use triangle_index::{TriangleIndex, box_of, corners_of};
pub(crate) use trig::{
    degrees_of, nearest_whole, sin_cos, sin_degrees, tan_degrees, turns_of, unit_vector,
};
