//! The colors of a running world's instances.

use std::sync::Arc;

use crate::scatter::{PaintTile, SparseGrids};
use crate::{Rules, Tinter, World};

/// What all of a world's tinters are made from.
pub(crate) struct TintInputs {
    rules: Arc<Rules>,
    paint: SparseGrids<PaintTile>,
}

impl TintInputs {
    pub(crate) fn of(world: &World) -> Self {
        Self { rules: world.rules.clone(), paint: world.overlays.paint.clone() }
    }

    /// If this is true, neither the rules nor any paint have changed.
    pub(crate) fn are_current(&self, world: &World) -> bool {
        Arc::ptr_eq(&self.rules, &world.rules) && self.paint.is_shared_with(&world.overlays.paint)
    }
}

/// # Tints
///
/// If you draw through the [draw layer](crate::draw), read the colors from its parts instead.
impl World {
    /// Returns what colors the instances of a layer or a row, with the paint as it is now. It is
    /// `None` if that has no tint, or if no layer or row has this key or name.
    pub fn tinter(&self, layer: &str) -> Option<Tinter> {
        let (rules, paint) = (&self.rules, &self.overlays.paint);
        match self.layer(layer) {
            Some(layer) => Tinter::of_layer(layer, rules, paint),
            None => Some(Tinter::new(self.row(layer)?.tint.as_ref()?, rules, paint)),
        }
    }
}
