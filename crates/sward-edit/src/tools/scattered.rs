//! Takes one scattered instance out of its layer.

use sward::Layer;
use toml_edit::Value;

use super::groups::GroupKind;
use super::layer_paint::{MIDDLE_GRAY, gap};
use super::picked::Picked;
use crate::document::{Spot, rounded};
use crate::formats::csv;
use crate::state::Canvas;
use crate::{Error, Level};

/// The radius of the keep-out that deletes a scattered instance, as a share of its layer's spacing.
const DOT: f64 = 0.005;

impl Level {
    /// Replaces a scattered instance by a placed one.
    pub(super) fn lift(&mut self, layer: &Layer, picked: &Picked) -> Result<Picked, Error> {
        let mut transform = picked.transform;
        transform.position = transform.position.map(|meters| rounded(meters, 3));
        transform.position[1] *= f64::from(layer.floats);
        transform.scale = transform.scale.map(|scale| rounded(scale.into(), 3).max(0.001) as f32);
        transform =
            csv::rough_yaw(&transform).map_or(transform, |yaw| transform.with_yaw(rounded(yaw, 2)));
        let kind = GroupKind {
            mesh: &picked.mesh,
            collision: Some(layer.collision),
            floats: layer.floats,
        };
        self.add_instance(&kind, transform, self.dots(layer, picked)?)
    }

    /// Returns the change of the text that deletes a scattered instance.
    pub(super) fn dots(
        &self,
        layer: &Layer,
        picked: &Picked,
    ) -> Result<impl FnOnce(&mut Spot<'_>) + use<>, Error> {
        if !layer.on.is_empty() {
            let advice = "use a keep-out, or paint the surface's vertex colors";
            return Err(Error::Refused(format!("that grows on a surface; {advice}")));
        }
        let [x, _, z] = picked.transform.position;
        let mut dots = vec![(layer.key().to_owned(), rounded(DOT * layer.spacing, 4).max(0.0002))];
        // Where the layer is painted in, its twin would fill the gap.
        let canvas = self
            .paint_mask_of(layer.key())
            .and_then(|mask| self.mask_near(mask, [x, z], gap(layer)));
        if let Some(twin) =
            self.twin_index(layer).filter(|_| canvas.is_some_and(|most| most > MIDDLE_GRAY + 0.005))
        {
            dots.push((self.file.rules.layers[twin].key().to_owned(), gap(layer)));
        }
        Ok(move |root: &mut Spot<'_>| {
            for (layer, radius) in dots {
                let mut table = root.push("keep_out");
                table.set("name", "deleted");
                table.set("circle", Value::from_iter([rounded(x, 4), rounded(z, 4), radius]));
                table.set("layers", Value::from_iter([layer]));
            }
        })
    }

    /// The highest value of a mask within a square around a point.
    fn mask_near(&self, name: &str, [x, z]: [f64; 2], reach: f64) -> Option<f64> {
        let fresh = Canvas::new(self.file.rules.mask(name)?.clone(), false, false);
        let canvas = self.canvases.get(name).unwrap_or(&fresh);
        canvas.highest_in([x - reach, z - reach, x + reach, z + reach])
    }
}
