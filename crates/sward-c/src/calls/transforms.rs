//! Converting to an engine's axes and to matrices.

use std::mem::MaybeUninit;

use sward::Transform;

use crate::abi::{Outcome, SwardResult, answer, array, array_mut, call, fill, finite, invalid};
use crate::types::{SwardAxes, SwardMatrix, SwardTransform, SwardVec3, axes_of};

fn check_finite(transforms: &[Transform]) -> Outcome {
    let is_finite = |one: &Transform| {
        one.position.iter().all(|part| part.is_finite())
            && one.rotation.iter().chain(&one.scale).all(|part| part.is_finite())
    };
    let first_bad = transforms.iter().position(|one| !is_finite(one));
    first_bad.map_or(Ok(()), |index| Err(invalid(format!("`transforms[{index}]` is not finite"))))
}

/// Converts a point from one engine's axes and units to another's, such as Unreal's camera position
/// to Sward's axes.
/// `out` receives the converted point.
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

/// Converts transforms in place, from one engine's axes and units to another's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_convert_transforms(
    from: MaybeUninit<SwardAxes>,
    to: MaybeUninit<SwardAxes>,
    transforms: *mut SwardTransform,
    transforms_count: usize,
) -> SwardResult {
    call(|| {
        let (from, to) = (named!(axes_of, from), named!(axes_of, to));
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let all =
            bytemuck::cast_slice_mut(unsafe { named!(array_mut, transforms, transforms_count) });
        check_finite(all).map(|()| all.iter_mut().for_each(|one| *one = to.apply(from.undo(*one))))
    })
}

/// Writes a matrix for each transform into `matrices`, which must have room for all of them.
/// `origin` is subtracted from each position before that is rounded to single precision, so in a
/// large world pass a point near the camera.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_make_matrices(
    transforms: *const SwardTransform,
    transforms_count: usize,
    origin: SwardVec3,
    matrices: *mut MaybeUninit<SwardMatrix>,
    matrices_count: usize,
) -> SwardResult {
    call(|| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let all = unsafe { named!(array, transforms, transforms_count) };
        // SAFETY: as above.
        let room = unsafe { named!(array_mut, matrices, matrices_count) };
        let (all, origin) = (bytemuck::cast_slice(all), named!(finite, origin));
        check_finite(all)?;
        fill(room, all.iter().map(|one| bytemuck::cast(one.matrix(origin)))).map(drop)
    })
}
