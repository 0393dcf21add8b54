//! Writes a call's results into the caller's memory.

use std::mem::MaybeUninit;

use super::arguments::present;
use super::result::{Outcome, wrong_size};

/// Checks `out` before `work` changes anything, and writes to it only if `work` succeeds.
pub(crate) fn answer<T>(
    out: Option<&mut MaybeUninit<T>>,
    work: impl FnOnce() -> Outcome<T>,
) -> Outcome {
    let out = named!(present, out);
    work().map(|value| _ = out.write(value))
}

/// The checked `out` and `out_count` of a call that returns a pointer to an array of Sward's.
pub(crate) struct ArrayOut<'a, T>(&'a mut MaybeUninit<*const T>, &'a mut MaybeUninit<usize>);

impl<'a, T> ArrayOut<'a, T> {
    pub(crate) fn new(
        out: Option<&'a mut MaybeUninit<*const T>>,
        out_count: Option<&'a mut MaybeUninit<usize>>,
    ) -> Outcome<Self> {
        Ok(Self(named!(present, out), named!(present, out_count)))
    }

    pub(crate) fn set(self, values: &[T]) -> Outcome {
        self.0.write(values.as_ptr());
        self.1.write(values.len());
        Ok(())
    }

    /// Replaces the contents of `list`, which must outlive the call, and returns it to the caller.
    pub(crate) fn refill(self, list: &mut Vec<T>, values: impl Iterator<Item = T>) -> Outcome {
        list.clear();
        list.extend(values);
        self.set(list)
    }
}

/// Writes all the values and returns their number, or fails and writes none if they do not fit.
pub(crate) fn fill<T>(
    room: &mut [MaybeUninit<T>],
    values: impl ExactSizeIterator<Item = T>,
) -> Outcome<usize> {
    let (count, most) = (values.len(), room.len());
    if count > most {
        return Err(wrong_size(format!("there are {count} to write, but room for {most}")));
    }
    Ok(fill_some(room, values))
}

/// Writes as many values as fit, and returns the number of all of them.
pub(crate) fn fill_some<T>(
    room: &mut [MaybeUninit<T>],
    mut values: impl Iterator<Item = T>,
) -> usize {
    let written = room.iter_mut().zip(&mut values).map(|(place, value)| place.write(value));
    written.fold(0, |count, _| count + 1) + values.count()
}
