//! Takes what C passes, as far as it can be checked.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;

use crate::border::{Failure, Outcome, invalid};
use crate::library::SwardResult;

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

/// `const char *`: null, or valid up to a NUL for as long as the header says.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub(crate) const NULL: Self = Self(std::ptr::null());

    /// Only to be handed to C, which the header tells how long it lasts.
    pub(crate) fn lent(text: &CStr) -> Self {
        Self(text.as_ptr())
    }
}

pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Null is none. The text must not be kept past the call.
pub(crate) fn optional_text<'a>(Text(text): Text, name: &str) -> Outcome<Option<&'a str>> {
    // SAFETY: a `Text` that is read comes from C, which keeps it whole during the call.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
    text.map(CStr::to_str).transpose().map_err(|_| invalid(format!("`{name}` is not UTF-8")))
}

pub(crate) fn text<'a>(text: Text, name: &str) -> Outcome<&'a str> {
    present(optional_text(text, name)?, name)
}

/// Names with a line break between each two.
pub(crate) fn list(text: Text, name: &str) -> Outcome<Vec<String>> {
    Ok(optional_text(text, name)?.unwrap_or_default().lines().map(str::to_owned).collect())
}

pub(crate) fn layer_set(text: Text, name: &str) -> Outcome<sward::Layers> {
    match optional_text(text, name)? {
        None => Ok(sward::Layers::All),
        // It may be a selection of none that was joined, which must not fell everything.
        Some("") => Err(invalid(format!("`{name}` is empty; pass null for all"))),
        Some("\tcolliding") => Ok(sward::Layers::Colliding),
        Some(keys) => Ok(sward::Layers::only(keys.lines())),
    }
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

fn check_array<T>(first: *const T, count: usize, name: &str) -> Outcome {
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

/// Writes all the values, or none if there is no room for them.
pub(crate) fn fill<T>(
    room: &mut [MaybeUninit<T>],
    values: impl ExactSizeIterator<Item = T>,
) -> Outcome<usize> {
    let (count, most) = (values.len(), room.len());
    if count > most {
        return Err(Failure(
            SwardResult::ErrorSize,
            format!("there are {count} to write, but room for {most}"),
        ));
    }
    Ok(fill_some(room, values))
}

/// Writes as many as there is room for, and counts them all.
pub(crate) fn fill_some<T>(
    room: &mut [MaybeUninit<T>],
    mut values: impl Iterator<Item = T>,
) -> usize {
    room.iter_mut()
        .zip(&mut values)
        .map(|(place, value)| place.write(value))
        .fold(0, |count, _| count + 1)
        + values.count()
}

/// Where an array of Sward's is handed over.
pub(crate) struct Lending<'a, T>(&'a mut MaybeUninit<*const T>, &'a mut MaybeUninit<usize>);

impl<'a, T> Lending<'a, T> {
    pub(crate) fn to(
        out: Option<&'a mut MaybeUninit<*const T>>,
        out_count: Option<&'a mut MaybeUninit<usize>>,
    ) -> Outcome<Self> {
        Ok(Self(named!(present, out), named!(present, out_count)))
    }

    pub(crate) fn give(self, values: &[T]) -> Outcome {
        self.0.write(values.as_ptr());
        self.1.write(values.len());
        Ok(())
    }
}

/// Checks `out` before any work is done, and writes it only if that succeeds.
pub(crate) fn answer<T>(
    out: Option<&mut MaybeUninit<T>>,
    work: impl FnOnce() -> Outcome<T>,
) -> Outcome {
    let out = named!(present, out);
    work().map(|value| _ = out.write(value))
}

/// A struct that later versions may add fields to, at its end and past its padding.
pub(crate) trait Growing: Copy {
    /// Its size in the release that had it first. Pin it when adding a field.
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
        Err(Failure(
            SwardResult::ErrorSize,
            format!("`{name}` has a size of {size}, but should have {known}; {cause}"),
        ))
    }
}

/// A growing struct whose first field is its size, as a `u32`.
pub(crate) trait Definition: Growing {
    fn defaults() -> Self;
}

/// # Safety
/// Unless it is null, `out` must have room for `size` bytes.
pub(crate) unsafe fn write_sized<T: Growing>(out: *mut T, size: usize, value: &T) -> Outcome {
    check_array(out, 1, "out")?;
    T::check_size(size, "out")?;
    // SAFETY: both have `size` bytes, and one is Sward's own.
    unsafe { out.cast::<u8>().copy_from_nonoverlapping(std::ptr::from_ref(value).cast(), size) };
    Ok(())
}

/// # Safety
/// As for [`write_sized`].
pub(crate) unsafe fn initialize<T: Definition>(out: *mut T, size: usize) -> SwardResult {
    // SAFETY: the caller's promise. A definition starts with its size, and has been checked.
    crate::border::call(|| unsafe {
        write_sized(out, size, &T::defaults()).map(|()| out.cast::<u32>().write(size as u32))
    })
}

/// What an older program does not know of keeps its default.
///
/// # Safety
/// Unless it is null, `def` must point to as many bytes as its first field says, and at least four.
pub(crate) unsafe fn definition<T: Definition>(def: *const T, name: &str) -> Outcome<T> {
    check_array(def, 1, name)?;
    // SAFETY: the caller's promise.
    let (size, mut own) = (unsafe { def.cast::<u32>().read() } as usize, T::defaults());
    T::check_size(size, name)?;
    // SAFETY: both have `size` bytes, and its enums are `MaybeUninit`.
    unsafe { (&raw mut own).cast::<u8>().copy_from_nonoverlapping(def.cast(), size) };
    Ok(own)
}
