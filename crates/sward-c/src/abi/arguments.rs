//! Checks the pointers, arrays, enums and numbers that C passes, as far as that is possible.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;

use super::result::{Failure, Outcome, SwardResult, invalid, wrong_size};

/// Calls a checking function with a parameter and the parameter's name, and returns early if it
/// fails.
macro_rules! named {
    ($check:path, $value:expr $(, $more:expr)*) => {
        $check($value, $($more,)* stringify!($value))?
    };
}

fn null(name: &str) -> Failure {
    Failure(SwardResult::ErrorNull, format!("`{name}` is null"))
}

/// Fails if a required pointer is null.
pub(crate) fn present<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| null(name))
}

/// Reads an enum that C passed, and fails if the number is not one of its values.
pub(crate) fn choice<E: CheckedBitPattern<Bits = u32>>(
    raw: MaybeUninit<E>,
    name: &str,
) -> Outcome<E> {
    // SAFETY: C passed an initialized 32-bit number, and it is read only as a number.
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
            Err(wrong_size(format!("`{name}` cannot have {count} elements")))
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
    // SAFETY: the caller vouches for the elements, and `check_array` checks the rest.
    check_array(first, count, name).map(|()| unsafe { std::slice::from_raw_parts(first, count) })
}

/// # Safety
/// The same as for [`array`], and nothing else may access the values while the slice is in use.
pub(crate) unsafe fn array_mut<'a, T>(
    first: *mut T,
    count: usize,
    name: &str,
) -> Outcome<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    // SAFETY: the caller vouches for the elements, and `check_array` checks the rest.
    check_array(first, count, name)
        .map(|()| unsafe { std::slice::from_raw_parts_mut(first, count) })
}
