//! The tools that edit the level. They only turn gestures into calls of `sward_edit`.

mod editor;
mod marks;
mod outlines;
mod panel;
mod pointer;
mod shading;

pub(super) use editor::{EditTool, Editor};
pub(super) use pointer::Bench;
