//! The rules that a level of the cover is grown by.

use std::collections::BTreeSet;

use sward::{Area, KeepOut, Layer, Mesh, Pattern, Rules};

/// A plant that is taller than this has a crown, and a lower one covers the ground.
const CROWN_METERS: f64 = 2.5;
/// A low layer with at most this spacing makes a carpet, in which a road shows.
const CARPET_SPACING: f64 = 2.0;

pub(super) fn is_tall(mesh: &Mesh, layer: &Layer) -> bool {
    let [low, high] = mesh.bounds;
    high[1] * layer.scale[1] > CROWN_METERS && high[0] - low[0] > 1.5
}

fn is_low(layer: &Layer, rules: &Rules) -> bool {
    !layer.meshes.iter().filter_map(|one| rules.mesh(&one.mesh)).any(|mesh| is_tall(mesh, layer))
}

fn keeps_out(keep_out: &KeepOut, layer: &Layer) -> bool {
    keep_out.layers.is_empty()
        || keep_out.layers.iter().any(|name| *name == layer.name || name == layer.key())
}

/// Whether the shader cuts a keep-out from the low plants itself, which is sharper than a map.
pub(in crate::terrain) fn is_road(keep_out: &KeepOut, rules: &Rules) -> bool {
    let is_carpet = |layer: &&Layer| {
        layer.enabled
            && layer.on.is_empty()
            && layer.spacing <= CARPET_SPACING
            && is_low(layer, rules)
    };
    matches!(keep_out.area, Area::Path(..) | Area::Along(..) | Area::Circle(..))
        && rules.layers.iter().filter(is_carpet).all(|layer| keeps_out(keep_out, layer))
}

/// The degrees up to which a low layer grows, if the shader tests that itself at each pixel.
pub(super) fn steepest(layer: &Layer) -> Option<f64> {
    let [_, most] = layer.slope.filter(|&[_, most]| layer.slope_radius == 0.0 && most < 90.0)?;
    Some(most - 0.5 * layer.soft.slope)
}

/// Leaves out what the shader draws exactly: roads, and the slope at which low plants end.
fn without_edges(rules: &mut Rules) {
    let real = rules.clone();
    let tall = Vec::from_iter(real.layers.iter().filter(|layer| !is_low(layer, &real)));
    rules.keep_outs.retain_mut(|keep_out| {
        if !is_road(keep_out, &real) {
            return true;
        }
        let kept_out =
            tall.iter().filter(|layer| layer.on.is_empty() && keeps_out(keep_out, layer));
        keep_out.layers = kept_out.map(|layer| layer.name.clone()).collect();
        !keep_out.layers.is_empty()
    });
    for layer in rules.layers.iter_mut().filter(|layer| is_low(layer, &real)) {
        layer.slope =
            layer.slope.map(|[least, most]| [least, steepest(layer).map_or(most, |_| 90.0)]);
    }
}

/// A dense layer gets four cells to a texel, and those of no use for the map are left out.
pub(super) fn coarsened(mut rules: Rules, texel: f64) -> Rules {
    rules.quality = 1.0;
    without_edges(&mut rules);
    // The map is of the ground, and too coarse for what a surface keeps clear.
    let on_surfaces = rules.layers.extract_if(.., |layer| !layer.on.is_empty());
    let mut surfaces = BTreeSet::from_iter(on_surfaces.flat_map(|layer| layer.on));
    surfaces.extend(rules.surfaces.drain(..).map(|surface| surface.name));
    for layer in &mut rules.layers {
        layer.avoid.retain(|other| !surfaces.contains(&other.layer));
        let is_dense = layer.spacing <= texel;
        layer.enabled &= layer.near.is_empty() || !is_dense;
        if is_dense {
            (layer.spacing, layer.pattern, layer.jitter) = (texel / 2.0, Pattern::Square, [0.0; 2]);
            (layer.avoid, layer.near) = Default::default();
        }
    }
    // Those that are left would need many chunks of the coarsened ones.
    let fine = rules.layers.iter().filter(|layer| layer.spacing == texel / 2.0);
    let fine = Vec::from_iter(fine.flat_map(|layer| [layer.name.clone(), layer.key().to_owned()]));
    for layer in &mut rules.layers {
        layer.avoid.retain(|other| !fine.contains(&other.layer));
    }
    debug_assert!(rules.validate().is_ok(), "{:?}", rules.validate());
    rules
}
