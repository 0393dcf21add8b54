//! Writes a call's results into the caller's memory.

use std::mem::MaybeUninit;

use super::arguments::present;
use super::result::{Failure, Outcome, SwardResult};

/// Checks `out` before any work is done, and writes it only if that succeeds.
pub(crate) fn answer<T>(
    out: Option<&mut MaybeUninit<T>>,
    work: impl FnOnce() -> Outcome<T>,
) -> Outcome {
    let out = named!(present, out);
    work().map(|value| _ = out.write(value))
}

/// Where an array of Sward's is handed over.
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
