//! Random play on a ground that is edited, checked against a model of what must stand there.
//!
//! One seed decides what happens. Another decides when ticks come and with what budget, and must
//! make no difference to the result.

mod checks;
mod model;
mod planting;
mod steps;

pub use checks::joined_late;
pub use steps::Play;
