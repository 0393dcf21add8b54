//! The edits that an artist makes. Each file adds its methods to `Level`.

mod groups;
mod instances;
mod keys;
mod layer_paint;
mod names;
mod painting;
mod picked;
mod scattered;
mod sculpting;
mod shape_keys;
mod shapes;
mod undoing;

pub use layer_paint::{Paint, gap, painted_text};
pub use names::unused;
pub use picked::Picked;
pub use sculpting::Sculpt;
pub use shapes::{Course, NewShape};
