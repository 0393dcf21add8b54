//! Takes what C passes, as far as it can be checked.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;

use super::result::{Failure, Outcome, SwardResult, invalid};

/// Calls a checker with a parameter and its name.
macro_rules! named {
    ($check:path, $value:expr $(, $more:expr)*) => {
        $check($value, $($more,)* stringify!($value))?
    };
}

fn null(name: &str) -> Failure {
    Failure(SwardResult::ErrorNull, format!("`{name}` is null"))
}

pub(crate) fn present<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| null(name))
}

pub(crate) fn choice<E: CheckedBitPattern<Bits = u32>>(
    raw: MaybeUninit<E>,
    name: &str,
) -> Outcome<E> {
    // SAFETY: C has passed a 32-bit number, which is read as no more than that.
    let bits = unsafe { raw.as_ptr().cast::<u32>().read() };
    bytemuck::checked::try_cast(bits)
        .map_err(|_| invalid(format!("`{name}` is {bits}, which is none of its enum's values")))
}

pub(crate) fn finite<const N: usize>(
    numbers: impl Into<[f64; N]>,
    name: &str,
) -> Outcome<[f64; N]> {
    let numbers = numbers.into();
    match numbers.iter().all(|number| number.is_finite()) {
        true => Ok(numbers),
        false => Err(invalid(format!("`{name}` is not finite"))),
    }
}

pub(crate) fn check_array<T>(first: *const T, count: usize, name: &str) -> Outcome {
    match () {
        _ if first.is_null() => Err(null(name)),
        _ if !first.is_aligned() => Err(invalid(format!("`{name}` is not aligned for its type"))),
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(Failure(SwardResult::ErrorSize, format!("`{name}` cannot have {count} elements")))
        }
        _ => Ok(()),
    }
}

/// # Safety
/// Unless it is null, `first` must point to `count` values that last as long as the slice is used.
pub(crate) unsafe fn array<'a, T>(first: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    // SAFETY: the caller's promise, and the checks.
    check_array(first, count, name).map(|()| unsafe { std::slice::from_raw_parts(first, count) })
}

/// # Safety
/// As for [`array`], and nothing else may use them meanwhile.
pub(crate) unsafe fn array_mut<'a, T>(
    first: *mut T,
    count: usize,
    name: &str,
) -> Outcome<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    // SAFETY: the caller's promise, and the checks.
    check_array(first, count, name)
        .map(|()| unsafe { std::slice::from_raw_parts_mut(first, count) })
}
