//! A run of one row's samples, on its way from a format's reader to the ground.

use std::ops::Range;

pub(super) enum SampleRun<'a> {
    /// Any values, with NaN for no-data.
    Values(&'a mut [f64]),
    /// Integers of up to 16 bits. Most heightmaps have those, and they load several times faster in
    /// this form. Each sample's value is `lowest` plus its number in `steps`.
    Integers { lowest: f64, steps: &'a mut [u16] },
}

impl<'a> SampleRun<'a> {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Values(values) => values.len(),
            Self::Integers { steps, .. } => steps.len(),
        }
    }

    pub(super) fn value(&self, at: usize) -> f64 {
        match self {
            Self::Values(values) => values[at],
            Self::Integers { lowest, steps } => lowest + f64::from(steps[at]),
        }
    }

    pub(super) fn reverse(&mut self) {
        match self {
            Self::Values(values) => values.reverse(),
            Self::Integers { steps, .. } => steps.reverse(),
        }
    }

    pub(super) fn part(&mut self, range: Range<usize>) -> SampleRun<'_> {
        match self {
            Self::Values(values) => SampleRun::Values(&mut values[range]),
            Self::Integers { lowest, steps } => {
                SampleRun::Integers { lowest: *lowest, steps: &mut steps[range] }
            }
        }
    }

    /// Returns its values. Integers are converted into `buffer`.
    pub(super) fn into_values(self, buffer: &'a mut Vec<f64>) -> &'a mut [f64] {
        match self {
            Self::Values(values) => values,
            Self::Integers { lowest, steps } => {
                buffer.clear();
                buffer.extend(steps.iter().map(|&step| lowest + f64::from(step)));
                buffer
            }
        }
    }
}
