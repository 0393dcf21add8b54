//! Masks that are computed from the whole ground: where rain collects, and how much sun it gets.
//!
//! They use only arithmetic that is the same on every CPU, and sums whose order does not depend on
//! the threads.

mod flow;
mod grid;
mod horizon;
mod mask;
mod sky;
mod sun;

pub use flow::FlowDef;
pub use mask::DerivedMask;
pub use sun::SunDef;
