//! Random play on a ground that is edited, beside a model of what must stand there.
//!
//! What happens comes from one seed. When ticks come, and with what budget and workers, comes from
//! another, which must make no difference.

mod checks;
mod model;
mod planting;
mod steps;

pub use checks::joined_late;
pub use steps::Play;
