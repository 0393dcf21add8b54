//! The properties of a `SwardWorld` that are no part of its level, in the form that a frame needs.

use godot::prelude::*;

use crate::drawing::GroundSettings;
use crate::keys::Values;

#[derive(Default)]
pub(crate) struct Settings {
    pub(super) lod_bias: f64,
    pub(super) ground: GroundSettings,
    pub(super) has_ground_colliders: bool,
    pub(super) render_layers: u32,
    pub(super) collision_layer: u32,
    pub(super) collider_range: f64,
    pub(crate) replicates: bool,
    pub(super) makes_deltas: bool,
}

impl Settings {
    pub(super) fn of(values: &Values) -> Self {
        let (has_terrain, draw_ground) =
            (values.get::<Gd<Node3D>>("terrain").is_some(), values.text("draw_ground"));
        let has_ground_colliders = !has_terrain && draw_ground != "never";
        Self {
            lod_bias: values.number("lod_bias").max(0.01),
            ground: GroundSettings {
                draws: [has_ground_colliders || draw_ground == "always", values.flag("draw_water")],
                materials: ["material_of_ground", "material_of_water"].map(|name| values.get(name)),
            },
            has_ground_colliders,
            render_layers: values.get("render_layers").unwrap_or(1),
            collision_layer: values.get("collision_layer").unwrap_or(1),
            collider_range: values.number("collider_range"),
            replicates: values.flag("replicates"),
            makes_deltas: values.flag("makes_deltas"),
        }
    }
}
