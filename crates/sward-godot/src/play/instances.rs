//! An instance as a script sees it: a `Dictionary`.

use godot::prelude::*;
use sward::{Layers, Transform, World};

use crate::base::Result;
use crate::base::numbers::Origin;

pub(crate) fn describe(
    world: &World,
    origin: Origin,
    [layer, mesh]: [&str; 2],
    own: &Transform,
) -> VarDictionary {
    vdict! {
        "layer" => layer,
        "id" => own.id as i64,
        "mesh" => mesh,
        "position" => origin.to_godot(own.position),
        "transform" => origin.transform(own),
        "variation" => world.variation_of(layer, own),
    }
}

/// Its layer and its id.
pub(crate) fn identify(instance: &VarDictionary) -> Result<(String, u64)> {
    let layer = instance.get("layer").and_then(|own| own.try_to::<String>().ok());
    let id = instance.get("id").and_then(|own| own.try_to::<i64>().ok());
    Ok(layer
        .zip(id.map(|id| id as u64))
        .ok_or("the instance needs a `layer` and an `id`, as a query gives them")?)
}

/// With no names, they are the layers and groups that have `collision`.
pub(crate) fn layers_of(names: &PackedStringArray) -> Layers {
    if names.is_empty() {
        Layers::Colliding
    } else {
        Layers::only(names.as_slice().iter().map(GString::to_string))
    }
}
