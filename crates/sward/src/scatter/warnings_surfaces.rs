//! Warnings about surfaces, and about the layers that grow on them.

use crate::base::Check;
use crate::rules::{Layer, Rules, TintBy, VERTEX_MASKS};
use crate::{NameKind, ProblemKind};

pub(super) fn warn_of_missing_surfaces(layer: &Layer, rules: &Rules, check: &mut Check) {
    for (at, name) in layer.on.iter().enumerate() {
        if !rules.surfaces.iter().any(|surface| surface.name == *name) {
            let kind = ProblemKind::UnknownName(NameKind::Surface);
            check.warn_of(kind, &format!("on[{at}]"), format!("no surface is named {name:?}"));
        }
    }
    let own = rules.surfaces.iter().filter(|surface| layer.grows_on(&surface.name));
    let mut meshes = own.map(|surface| &surface.triangles).peekable();
    let lack_colors = meshes.peek().is_some()
        && meshes.all(|it| !it.indices().is_empty() && it.colors().is_empty());
    let of_tint = layer.tint.iter().filter_map(|tint| match &tint.by {
        TintBy::Mask(name) => Some(("tint", name.clone())),
        _ => None,
    });
    let masks = layer.mask_factors().into_iter().map(|factor| ("mask", factor.name)).chain(of_tint);
    for (key, name) in masks.filter(|_| lack_colors) {
        if VERTEX_MASKS.contains(&&*name) && rules.mask(&name).is_none() {
            check.warn(
                key,
                format!("{name:?} is 1 everywhere, since its surfaces have no vertex colors"),
            );
        }
    }
}
