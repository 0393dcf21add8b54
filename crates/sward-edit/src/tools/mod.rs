//! The edits that an artist makes. Each file adds its methods to `Level`.

mod instances;
mod keys;
mod layer_paint;
mod names;
mod painting;
mod sculpting;
mod shape_keys;
mod shapes;
mod undoing;

pub use instances::Picked;
pub use layer_paint::Paint;
pub use sculpting::Sculpt;
pub use shapes::{Course, NewShape};
