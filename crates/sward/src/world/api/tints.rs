//! The colors of a running world's instances.

use std::sync::Arc;

use crate::scatter::{PaintTile, SparseGrids};
use crate::{Rules, Tinter, Transform, World};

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

    /// Returns the [variation](crate::Placement::variation) of an instance from a query or an event.
    /// `layer` is its layer's key, or the name of its placed group or row.
    pub fn variation_of(&self, layer: &str, instance: &Transform) -> f32 {
        match self.layer(layer) {
            Some(_) => (instance.custom & 0xffff) as f32 / 65_536.0,
            None => instance.variation(),
        }
    }

    /// Returns the sRGB color of its tint, also if it has been removed. It is white if there is no
    /// tint. On a surface it is also white if the instance's chunk is not resident, or if the
    /// surface has lost the place where it stood.
    pub fn color_of(&self, layer: &str, instance: &Transform) -> [u8; 3] {
        let color = |tinter: Tinter| match self.layer(layer).is_some_and(|own| !own.on.is_empty()) {
            true => {
                let (batch, own) = self.stream.on_surfaces.with_id(layer, instance.id).ok()??;
                Some(tinter.color_of(&batch, own))
            }
            false => Some(tinter.color(instance.position, self.variation_of(layer, instance))),
        };
        self.tinter(layer).and_then(color).unwrap_or([u8::MAX; 3])
    }
}
