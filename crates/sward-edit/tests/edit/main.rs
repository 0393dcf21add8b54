//! Editing a level with no window, checked against loading what was saved.

mod fixtures;
mod instances;
mod keys;
mod limits;
mod painting;
mod random_edits;
mod reloading;
mod saving;
mod sculpting;
mod shapes;
mod surfaces;
