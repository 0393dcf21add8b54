//! Plain values, whose layouts never change.

use std::mem::MaybeUninit;

use bytemuck::{CheckedBitPattern, Pod, Zeroable};
use sward::{Solid, Transform};

use crate::abi::{Failure, Outcome, SwardResult, choice};

/// A point or a direction on the ground.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SwardVec2 {
    pub x: f64,
    pub z: f64,
}

/// A point or a direction in the world.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SwardVec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// The same in single precision.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SwardVec3f {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A unit quaternion.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SwardQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// An inclusive range.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SwardRange {
    pub min: f64,
    pub max: f64,
}

/// A rectangle of the ground's samples, or of a mask's texels. Columns run along +X, rows along +Z.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SwardSamples {
    /// The first column.
    pub column: i32,
    /// The first row.
    pub row: i32,
    pub columns: u32,
    pub rows: u32,
}

/// An instance or an actor at full precision: 64 bytes, which `sward_unpack_placed` reads in a shader.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SwardTransform {
    /// The pivot.
    pub position: SwardVec3,
    /// Unique in its layer or group, and never changes.
    pub id: u64,
    pub rotation: SwardQuat,
    /// Along the mesh's own axes.
    pub scale: SwardVec3f,
    /// The host's own.
    pub custom: u32,
}

/// What a solid is.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "C makes them")]
#[repr(u32)]
pub enum SwardSolidKind {
    /// None, or as a mesh's collider its own box.
    None = 0,
    /// It has `center`, `half_size` and `rotation`.
    Box = 1,
    /// All within `radius` of the line from `start` to `end`.
    Capsule = 2,
}

/// A simple shape, for queries and physics.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardSolid {
    pub kind: MaybeUninit<SwardSolidKind>,
    pub center: SwardVec3,
    pub half_size: SwardVec3,
    pub rotation: SwardQuat,
    pub start: SwardVec3,
    pub end: SwardVec3,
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
    /// `None` for the range that stands for no setting.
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
            false => Err(Failure(
                SwardResult::ErrorSize,
                format!("{count} values are not {columns} by {rows}"),
            )),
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
