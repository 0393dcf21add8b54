//! Structs that are passed with their size, so that later versions can add fields.

use super::arguments::check_array;
use super::border::call;
use super::result::{Outcome, SwardResult, wrong_size};

/// A struct that later versions may add fields to. New fields must go at the end, after any padding
/// that the struct had.
pub(crate) trait Growing: Copy {
    /// The struct's size in its first release. Override this when you first add a field.
    const FIRST_SIZE: usize = size_of::<Self>();

    fn check_size(size: usize, name: &str) -> Outcome {
        let known = size_of::<Self>();
        let cause = match size {
            _ if size > known => {
                "is the program built with a newer sward.h, or is it not initialized?"
            }
            _ if size < Self::FIRST_SIZE => "is it not initialized?",
            _ => return Ok(()),
        };
        Err(wrong_size(format!("`{name}` has a size of {size}, but should have {known}; {cause}")))
    }
}

/// A `Growing` struct that C fills in. Its first field is its size, as a `u32`.
pub(crate) trait Definition: Growing {
    fn defaults() -> Self;
}

/// Writes the first `size` bytes of `value`, which are the fields that the caller's header has.
///
/// # Safety
/// Unless it is null, `out` must have room for `size` bytes.
pub(crate) unsafe fn write_sized<T: Growing>(out: *mut T, size: usize, value: &T) -> Outcome {
    check_array(out, 1, "out")?;
    T::check_size(size, "out")?;
    // SAFETY: both have at least `size` bytes, and `value` is Sward's, so they do not overlap.
    unsafe { out.cast::<u8>().copy_from_nonoverlapping(std::ptr::from_ref(value).cast(), size) };
    Ok(())
}

/// The body of every `_def_init` function.
///
/// # Safety
/// The same as for [`write_sized`].
pub(crate) unsafe fn initialize<T: Definition>(out: *mut T, size: usize) -> SwardResult {
    // SAFETY: the caller vouches for `size` bytes, and a definition starts with its size.
    call(|| unsafe {
        write_sized(out, size, &T::defaults()).map(|()| out.cast::<u32>().write(size as u32))
    })
}

/// Copies a definition from C. Fields that an older program does not have keep their defaults.
///
/// # Safety
/// Unless it is null, `def` must point to as many bytes as its first field says, and at least four.
pub(crate) unsafe fn definition<T: Definition>(def: *const T, name: &str) -> Outcome<T> {
    check_array(def, 1, name)?;
    // SAFETY: this function's own requirement covers it.
    let (size, mut own) = (unsafe { def.cast::<u32>().read() } as usize, T::defaults());
    T::check_size(size, name)?;
    // SAFETY: both have `size` bytes, and enum fields are `MaybeUninit`, so any number is valid.
    unsafe { (&raw mut own).cast::<u8>().copy_from_nonoverlapping(def.cast(), size) };
    Ok(own)
}
