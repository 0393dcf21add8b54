//! Vectors, transforms and shapes.

use std::mem::MaybeUninit;

use bytemuck::{CheckedBitPattern, Pod, Zeroable};
use sward::{Solid, Transform};

use crate::abi::{Outcome, choice, wrong_size};

/// A point, a direction or a size in the horizontal plane. Points and sizes are in meters.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SwardVec2 {
    pub x: f64,
    pub z: f64,
}

/// A point, a direction or a size in 3D. Points and sizes are in meters.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SwardVec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A 3D vector in single precision.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SwardVec3f {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation, as a quaternion of length 1. The identity is (0, 0, 0, 1).
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SwardQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A range of numbers that includes both of its ends.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SwardRange {
    pub min: f64,
    pub max: f64,
}

/// A rectangle of the ground's height samples, or of a mask's texels. Columns run along +X and rows
/// along +Z. An array that goes with it has `columns * rows` values, one row after another.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SwardSamples {
    /// The index of the rectangle's first column.
    pub column: i32,
    /// The index of the rectangle's first row.
    pub row: i32,
    /// The number of columns in the rectangle.
    pub columns: u32,
    /// The number of rows in the rectangle.
    pub rows: u32,
}

/// The position, rotation and scale of an instance or an actor, with its id. It is 64 bytes. You
/// can upload it as it is, and read it in a shader with `sward_unpack_placed`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SwardTransform {
    /// Where the mesh's pivot is in the world, in meters.
    pub position: SwardVec3,
    /// The instance's id, which is unique in its layer or placed group and never changes.
    pub id: u64,
    /// The rotation around the pivot.
    pub rotation: SwardQuat,
    /// The scale factors along the mesh's own axes.
    pub scale: SwardVec3f,
    /// For a placed instance or an actor, any value that you want to keep with it. For a scattered
    /// instance, its variation: a random number from 0 to 65,535, for a tint or the like.
    pub custom: u32,
}

/// The shape of a `SwardSolid`, which decides the fields that are used.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "only C constructs these values")]
#[repr(u32)]
pub enum SwardSolidKind {
    /// No shape. As a mesh's collider, this means that the mesh's bounding box is used.
    None = 0,
    /// An oriented box, given by `center`, `half_size` and `rotation`.
    Box = 1,
    /// A capsule: every point within `radius` of the line segment from `start` to `end`.
    Capsule = 2,
}

/// A simple collision shape, for queries and physics.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardSolid {
    /// Which shape it is.
    pub kind: MaybeUninit<SwardSolidKind>,
    /// A box's center, in meters.
    pub center: SwardVec3,
    /// Half of a box's size along each of its own axes, in meters.
    pub half_size: SwardVec3,
    /// A box's rotation.
    pub rotation: SwardQuat,
    /// One end of a capsule's line segment, in meters.
    pub start: SwardVec3,
    /// The other end of a capsule's line segment, in meters.
    pub end: SwardVec3,
    /// A capsule's radius, in meters.
    pub radius: f64,
}

macro_rules! same_layout {
    ($($own:ty = $core:ty),*) => {$(
        const _: () = assert!(size_of::<$own>() == size_of::<$core>() && align_of::<$own>() == align_of::<$core>());

        impl From<$core> for $own {
            fn from(value: $core) -> Self {
                bytemuck::cast(value)
            }
        }

        impl From<$own> for $core {
            fn from(value: $own) -> Self {
                bytemuck::cast(value)
            }
        }
    )*};
}

same_layout!(
    SwardVec2 = [f64; 2],
    SwardVec3 = [f64; 3],
    SwardVec3f = [f32; 3],
    SwardQuat = [f32; 4]
);
same_layout!(SwardRange = [f64; 2], SwardTransform = Transform);

impl SwardRange {
    /// Returns the range, or `None` if it is `unset`, the value by which C says "no limit".
    pub(crate) fn unless(self, unset: [f64; 2]) -> Option<[f64; 2]> {
        Some(self.into()).filter(|ends| *ends != unset)
    }
}

impl SwardSamples {
    pub(crate) fn first(self) -> [i32; 2] {
        [self.column, self.row]
    }

    pub(crate) fn size(self) -> [u32; 2] {
        [self.columns, self.rows]
    }

    pub(crate) fn check_count(self, count: usize) -> Outcome {
        let Self { columns, rows, .. } = self;
        match u64::from(columns) * u64::from(rows) == count as u64 {
            true => Ok(()),
            false => Err(wrong_size(format!("{count} values are not {columns} by {rows}"))),
        }
    }
}

impl SwardSolid {
    pub(crate) fn of(solid: Option<Solid>) -> Self {
        let (zero, kind) = (SwardVec3::default(), MaybeUninit::new);
        let none = Self {
            kind: kind(SwardSolidKind::None),
            center: zero,
            half_size: zero,
            rotation: [0.0, 0.0, 0.0, 1.0].into(),
            start: zero,
            end: zero,
            radius: 0.0,
        };
        match solid {
            Some(Solid::Box { center, rotation, half_size }) => Self {
                kind: kind(SwardSolidKind::Box),
                center: center.into(),
                rotation: rotation.into(),
                half_size: half_size.into(),
                ..none
            },
            Some(Solid::Capsule { ends: [start, end], radius }) => Self {
                kind: kind(SwardSolidKind::Capsule),
                start: start.into(),
                end: end.into(),
                radius,
                ..none
            },
            _ => none,
        }
    }

    pub(crate) fn solid(self) -> Outcome<Option<Solid>> {
        Ok(match choice(self.kind, "collider.kind")? {
            SwardSolidKind::None => None,
            SwardSolidKind::Box => Some(Solid::Box {
                center: self.center.into(),
                rotation: self.rotation.into(),
                half_size: self.half_size.into(),
            }),
            SwardSolidKind::Capsule => Some(Solid::Capsule {
                ends: [self.start.into(), self.end.into()],
                radius: self.radius,
            }),
        })
    }
}
