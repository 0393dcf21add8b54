//! Paints one layer in or out, whatever masks it has.
//!
//! A painted layer gets one more mask of its own, which starts as middle gray. The layer reads the
//! darker half, so black paints it out. Masks only ever take plants away, so white needs a second
//! layer: a *twin*, which has the same plants and none of the rules about the land, reads the lighter
//! half, and avoids the first layer. It fills the gaps and moves no plant.

use sward::keys::{KeyValue, Keyed};
use sward::{Layer, Mask, MaskFactor, Neighbor, Rules};
use toml_edit::Value;

use super::names::unused;
use crate::document::{Document, Spot, write_keys};
use crate::state::Canvas;
use crate::{Brush, Error, Level};

/// The gap between these leaves room for any program's idea of middle gray.
const DARK_HALF: [f64; 2] = [0.0, 0.49];
const LIGHT_HALF: [f64; 2] = [0.51, 1.0];
pub(super) const MIDDLE_GRAY: f64 = 0.5;
/// The distance that a twin keeps from its layer's plants, as a share of the spacing.
const GAP: f64 = 0.75;
/// The most texels across the ground in a new mask.
const MOST_TEXELS: f64 = 4096.0;
/// The keys that a twin does not take from its layer.
const NOT_SHARED: [&str; 14] = [
    "description",
    "key",
    "density",
    "slope",
    "aspect",
    "altitude",
    "relief",
    "cliff_foot",
    "from_water",
    "biome",
    "zone",
    "soft",
    "clumps",
    "near",
];

/// What painting does to a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    /// It grows there at full density, whatever its masks and its rules about the land say. Keep-outs,
    /// `avoid` and water still hold, and the plants that are there already stay.
    In,
    /// It does not grow there.
    Out,
    /// It grows there by its rules again, as if it had never been painted.
    Erase,
}

fn factor(name: &str, range: [f64; 2]) -> MaskFactor {
    let mut factor = MaskFactor::new(name);
    factor.range = range;
    factor
}

/// The mask of which a layer reads this half.
fn half(layer: &Layer, range: [f64; 2]) -> Option<&str> {
    let found = layer.masks.iter().find(|factor| factor.range == range && !factor.invert);
    found.map(|factor| &*factor.name)
}

pub(super) fn is_called(layer: &Layer, name: &str) -> bool {
    layer.name == name || layer.key() == name
}

/// The distance that a layer's twin keeps from it.
pub fn gap(layer: &Layer) -> f64 {
    let own = layer.avoid.iter().filter(|entry| is_called(layer, &entry.layer));
    own.map(|entry| entry.distance).fold(crate::document::rounded(GAP * layer.spacing, 4), f64::max)
}

/// Makes the twin of a layer that has a paint mask.
pub(super) fn twin_of(layer: &Layer, name: &str) -> Result<Layer, Error> {
    let mut twin = layer.clone();
    for key in Layer::keys().keys.iter().filter(|key| NOT_SHARED.contains(&key.name)) {
        twin.set(key.name, key.default.clone())?;
    }
    (twin.name, twin.mask) = (name.to_owned(), None);
    twin.masks = Vec::from_iter(half(layer, DARK_HALF).map(|mask| factor(mask, LIGHT_HALF)));
    // It may wade as far into the water as its layer does.
    twin.from_water =
        layer.from_water.filter(|[low, _]| *low < 0.0).map(|[low, _]| [low, f64::INFINITY]);
    for entry in twin.avoid.iter_mut().filter(|entry| is_called(layer, &entry.layer)) {
        entry.layer = name.to_owned();
    }
    twin.avoid.push(Neighbor::new(layer.key(), gap(layer)));
    Ok(twin)
}

/// Writes the keys in which a layer differs from what the file has at its index.
pub(super) fn write_layer(root: &mut Spot<'_>, index: usize, old: &Layer, new: &Layer) {
    let [before, after] = [old, new].map(|layer| layer.get("").unwrap_or(KeyValue::Unset));
    let mut table = root.entry("layers", index);
    write_keys(&mut table, Layer::keys(), &before, &after);
    // A layer may have only one of these two.
    table.remove(if new.view_distance.is_some() { "radius" } else { "view_distance" });
}

/// # Painting
impl Level {
    /// Paints a layer in or out along the `line` from one `[x, z]` to another. It needs no mask, and
    /// changes neither the masks that it has nor any other layer that shares them.
    ///
    /// The first stroke gives the layer a mask of its own, `NAME-paint`. The first stroke that paints
    /// it in also adds the layer `NAME-painted`, which has the plants that its rules would not grow.
    /// Strokes build up as those of [`paint_mask`](Self::paint_mask) do.
    pub fn paint(
        &mut self,
        layer: &str,
        paint: Paint,
        brush: Brush,
        line: [[f64; 2]; 2],
    ) -> Result<(), Error> {
        let index = self.painted_index(layer)?;
        let layer = self.file.rules.layers[index].clone();
        let value = match paint {
            Paint::In => 1.0,
            Paint::Out => 0.0,
            Paint::Erase => MIDDLE_GRAY,
        };
        let mask = match half(&layer, DARK_HALF) {
            Some(mask) => self.open_canvas(mask).map(|()| mask.to_owned())?,
            None => self.open_new_canvas(&layer),
        };
        let is_on_the_ground = self.plan_paint(&self.canvases[&mask], brush, line)?.is_some();
        let is_new = half(&layer, DARK_HALF).is_none();
        if !is_on_the_ground || (is_new && paint == Paint::Erase) {
            return Ok(());
        }
        let needs_twin = paint == Paint::In && self.twin_index(&layer).is_none();
        self.in_stroke(|level| {
            if is_new || needs_twin {
                level.set_up_paint(index, &mask, needs_twin)?;
            }
            level.paint_mask(&mask, value, brush, line)
        })
    }

    /// Returns the name of the mask that has a layer's paint, if it has been painted. The mask is 0
    /// where the layer is painted out, 1 where it is painted in, and 0.5 where its rules decide.
    pub fn paint_mask_of(&self, layer: &str) -> Option<&str> {
        half(&self.file.rules.layers[self.painted_index(layer).ok()?], DARK_HALF)
    }

    pub(super) fn layer_index(&self, name: &str) -> Result<usize, Error> {
        let rules = &self.file.rules;
        let key = rules.layer_named(name).map(Layer::key);
        let index = rules.layers.iter().position(|layer| Some(layer.key()) == key);
        Ok(index.ok_or_else(|| sward::Error::UnknownLayer(name.to_owned()))?)
    }

    /// The index of a layer, or of the one whose twin it is.
    fn painted_index(&self, name: &str) -> Result<usize, Error> {
        let (index, layers) = (self.layer_index(name)?, &self.file.rules.layers);
        Ok(layers.iter().position(|layer| self.twin_index(layer) == Some(index)).unwrap_or(index))
    }

    pub(super) fn twin_index(&self, layer: &Layer) -> Option<usize> {
        let mask = half(layer, DARK_HALF)?;
        self.file.rules.layers.iter().position(|other| half(other, LIGHT_HALF) == Some(mask))
    }

    /// Makes a gray canvas with about one texel for each of the layer's cells, and returns its name.
    fn open_new_canvas(&mut self, layer: &Layer) -> String {
        let name =
            unused(&format!("{}-paint", layer.name), |name| self.file.rules.mask(name).is_some());
        let [x0, z0, x1, z1] = self.ground().extent().unwrap_or_default();
        let finest =
            ((x1 - x0).max(z1 - z0) / MOST_TEXELS).max((layer.spacing / 2.0).clamp(0.5, 2.0));
        let mut mask = Mask::blank(&name, MIDDLE_GRAY);
        // With a power of two, the texels stay exactly where they are when the image is cropped.
        mask.spacing = [f64::from(((finest * 2.0).ceil() as u32).next_power_of_two()) / 2.0; 2];
        self.canvases.entry(name.clone()).or_insert_with(|| Canvas::new(mask, false, false));
        name
    }

    /// Adds whichever of the mask and the twin the layer lacks.
    fn set_up_paint(&mut self, index: usize, mask: &str, needs_twin: bool) -> Result<(), Error> {
        let (rules, spacing) = (self.file.rules.clone(), self.canvases[mask].base.spacing[0]);
        let twin = self.unused_name(&format!("{}-painted", rules.layers[index].name));
        let write = paint_keys(&rules, index, mask, needs_twin.then_some(&twin))?;
        self.change_text(|mut root| {
            if rules.mask(mask).is_none() {
                let mut masks = root.child("masks");
                let mut table = masks.child(mask);
                table.set("value", MIDDLE_GRAY);
                table.set("spacing", spacing);
            }
            write(root);
        })
    }
}

/// Returns the change of the text that makes a layer read its paint, and gives it a twin of some name.
fn paint_keys(
    old: &Rules,
    index: usize,
    mask: &str,
    twin: Option<&str>,
) -> Result<impl FnOnce(Spot<'_>), Error> {
    let mut layers = old.layers.clone();
    let is_new = half(&layers[index], DARK_HALF).is_none();
    layers[index].masks.extend(is_new.then(|| factor(mask, DARK_HALF)));
    let layer = layers[index].clone();
    let twin_keys = twin.map(|name| Ok::<_, Error>(twin_of(&layer, name)?.get("")?)).transpose()?;
    // Whatever names the layer means its painted plants too.
    for other in layers.iter_mut().filter(|other| other.key() != layer.key()) {
        for list in [&mut other.avoid, &mut other.near] {
            let named = list.iter().filter(|entry| is_called(&layer, &entry.layer));
            list.extend(Vec::from_iter(
                named.filter_map(|entry| Some(Neighbor::new(twin?, entry.distance))),
            ));
        }
    }
    Ok(move |mut root: Spot<'_>| {
        for (index, (old, new)) in old.layers.iter().zip(&layers).enumerate() {
            write_layer(&mut root, index, old, new);
        }
        let Some((name, keys)) = twin.zip(twin_keys) else { return };
        write_keys(&mut root.push("layers"), Layer::keys(), &KeyValue::Unset, &keys);
        for (index, keep_out) in old.keep_outs.iter().enumerate() {
            if keep_out.layers.iter().any(|named| is_called(&layer, named)) {
                let names =
                    Value::from_iter(keep_out.layers.iter().map(String::as_str).chain([name]));
                root.entry("keep_out", index).set("layers", names);
            }
        }
    })
}

/// Returns the text of a world with these `rules`, changed so that one of its layers reads a mask of
/// paint. With the name of a `twin`, the layer can be painted in too.
pub fn painted_text(
    text: &str,
    rules: &Rules,
    index: usize,
    mask: &str,
    twin: Option<&str>,
) -> Result<String, Error> {
    let change = paint_keys(rules, index, mask, twin)?;
    Ok(Document::parse(text.into())?.changed(change)?.text.to_string())
}
