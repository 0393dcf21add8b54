//! Other engines' axes, and matrices.

use std::mem::MaybeUninit;

use bytemuck::{CheckedBitPattern, Pod, Zeroable};
use sward::Transform;
use sward_io::Axes;

use crate::abi::{
    Outcome, SwardResult, answer, array, array_mut, call, choice, fill, finite, invalid,
};
use crate::values::{SwardTransform, SwardVec3};

/// The axes and the unit of a transform.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "C makes them")]
#[repr(u32)]
pub enum SwardAxes {
    /// Meters, right-handed, Y up, as in glTF and Godot.
    Sward = 0,
    /// Centimeters, left-handed, Z up: Y and Z change places.
    Unreal = 1,
    /// Meters, left-handed, Y up: Z changes its sign.
    Unity = 2,
}

/// Four columns, of which the last is the position. In memory that is Unity's `Matrix4x4`, and
/// Unreal's `FMatrix44f`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SwardMatrix {
    pub values: [f32; 16],
}

pub(crate) fn axes_of(axes: MaybeUninit<SwardAxes>, name: &str) -> Outcome<Axes> {
    Ok(match choice(axes, name)? {
        SwardAxes::Sward => Axes::Sward,
        SwardAxes::Unreal => Axes::Unreal,
        SwardAxes::Unity => Axes::Unity,
    })
}

fn check_finite(transforms: &[Transform]) -> Outcome {
    let is_finite = |one: &Transform| {
        one.position.iter().all(|part| part.is_finite())
            && one.rotation.iter().chain(&one.scale).all(|part| part.is_finite())
    };
    transforms
        .iter()
        .position(|one| !is_finite(one))
        .map_or(Ok(()), |index| Err(invalid(format!("`transforms[{index}]` is not finite"))))
}

/// A point from one engine's axes in another's, such as Unreal's camera in Sward's.
#[unsafe(no_mangle)]
pub extern "C" fn sward_convert_point(
    from: MaybeUninit<SwardAxes>,
    to: MaybeUninit<SwardAxes>,
    point: SwardVec3,
    out: Option<&mut MaybeUninit<SwardVec3>>,
) -> SwardResult {
    call(|| {
        let own = named!(axes_of, from).undo(Transform::new(0, named!(finite, point)));
        answer(out, || Ok(named!(axes_of, to).apply(own).position.into()))
    })
}

/// The same for transforms, in place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_convert_transforms(
    from: MaybeUninit<SwardAxes>,
    to: MaybeUninit<SwardAxes>,
    transforms: *mut SwardTransform,
    transforms_count: usize,
) -> SwardResult {
    call(|| {
        let (from, to) = (named!(axes_of, from), named!(axes_of, to));
        // SAFETY: the header's rule for arrays.
        let all =
            bytemuck::cast_slice_mut(unsafe { named!(array_mut, transforms, transforms_count) });
        check_finite(all).map(|()| all.iter_mut().for_each(|one| *one = to.apply(from.undo(*one))))
    })
}

/// Writes a matrix for each transform. `origin` is subtracted before narrowing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_make_matrices(
    transforms: *const SwardTransform,
    transforms_count: usize,
    origin: SwardVec3,
    matrices: *mut MaybeUninit<SwardMatrix>,
    matrices_count: usize,
) -> SwardResult {
    call(|| {
        // SAFETY: the header's rule for arrays.
        let (all, room) = unsafe {
            (
                named!(array, transforms, transforms_count),
                named!(array_mut, matrices, matrices_count),
            )
        };
        let (all, origin) = (bytemuck::cast_slice(all), named!(finite, origin));
        check_finite(all)?;
        fill(room, all.iter().map(|one| bytemuck::cast(one.matrix(origin)))).map(drop)
    })
}
