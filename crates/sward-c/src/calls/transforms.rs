//! Other engines' axes, and matrices.

use std::mem::MaybeUninit;

use sward::Transform;

use crate::abi::{Outcome, SwardResult, answer, array, array_mut, call, fill, finite, invalid};
use crate::types::{SwardAxes, SwardMatrix, SwardTransform, SwardVec3, axes_of};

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
