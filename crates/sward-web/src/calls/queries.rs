//! Questions about plants and the ground.

use glam::DVec3;
use js_sys::Object;
use sward::plugins::{baked_digest, ground_hit};
use sward::{Found, Region, Transform, World};
use wasm_bindgen::prelude::*;

use crate::values::{Result, layers, list, numbers, object, solid, whole};
use crate::world::RawWorld;

pub(crate) fn instance(world: &World, [layer, mesh]: [&str; 2], own: &Transform) -> JsValue {
    object! {
        layer: layer,
        id: own.id,
        mesh: mesh,
        position: list(own.position),
        rotation: list(own.rotation),
        scale: list(own.scale),
        variation: world.variation_of(layer, own),
    }
}

impl RawWorld {
    fn found(&self, found: &Found<'_>) -> JsValue {
        let own = instance(&self.world, [found.layer, &found.mesh.name], &found.transform);
        let more = object! { distance: found.distance, solid: solid(&found.solid) };
        Object::assign(own.unchecked_ref::<Object>(), more.unchecked_ref::<Object>()).into()
    }

    fn first(&self, found: Option<Found<'_>>) -> JsValue {
        found.map_or(JsValue::UNDEFINED, |own| self.found(&own))
    }
}

#[wasm_bindgen]
impl RawWorld {
    pub fn digest(&self, rect: &JsValue, at_full_quality: bool) -> Result<String> {
        let region = Region::Rect(numbers("rect", rect)?);
        let digest = match at_full_quality {
            true => self.world.digest(region),
            false => baked_digest(&self.world, region),
        };
        Ok(digest?.to_string())
    }

    pub fn find(&self, layer: &str, id: u64) -> Result<JsValue> {
        Ok(self.first(self.world.find(layer, id)?))
    }

    pub fn nearest(&self, position: &JsValue, reach: f64, chosen: &JsValue) -> Result<JsValue> {
        Ok(self.first(self.world.nearest(
            numbers("position", position)?,
            reach,
            &layers(chosen)?,
        )?))
    }

    pub fn cast_ray(
        &self,
        origin: &JsValue,
        direction: &JsValue,
        reach: f64,
        chosen: &JsValue,
    ) -> Result<JsValue> {
        let (origin, direction) = (numbers("origin", origin)?, numbers("direction", direction)?);
        Ok(self.first(self.world.cast_ray(origin, direction, reach, &layers(chosen)?)?))
    }

    pub fn in_sphere(&self, center: &JsValue, radius: f64, chosen: &JsValue) -> Result<JsValue> {
        let all = self.world.in_sphere(numbers("center", center)?, radius, &layers(chosen)?)?;
        Ok(list(all.iter().map(|own| self.found(own))))
    }

    pub fn in_box(&self, low: &JsValue, high: &JsValue, chosen: &JsValue) -> Result<JsValue> {
        let corners = [numbers("low", low)?, numbers("high", high)?];
        Ok(list(self.world.in_box(corners, &layers(chosen)?)?.iter().map(|own| self.found(own))))
    }

    pub fn explain(&self, position: &JsValue) -> Result<JsValue> {
        let all = self.world.explain_at(numbers("position", position)?)?;
        Ok(list(all.iter().map(|own| {
            object! { layer: &own.layer, grows: own.rejections.is_empty(), text: own.to_string() }
        })))
    }

    pub fn height_at(&self, x: f64, z: f64) -> Option<f32> {
        self.world.ground().sample([x, z]).map(|own| own.height)
    }

    pub fn cast_ray_at_ground(&self, origin: &JsValue, direction: &JsValue) -> Result<JsValue> {
        let (origin, way) = (numbers("origin", origin)?, numbers("direction", direction)?);
        let way = DVec3::from(way).try_normalize().ok_or("`direction` has no length")?;
        let meters = ground_hit(self.world.ground(), origin, way.into());
        Ok(meters.map(|meters| list((DVec3::from(origin) + way * meters).to_array())).into())
    }

    pub fn ground(&self) -> JsValue {
        let ground = self.world.ground();
        object! {
            spacing: list(ground.def().spacing),
            origin: list(ground.def().origin),
            size: ground.size().map(list),
            extent: ground.extent().map(list),
        }
    }

    pub fn heights(&self, first: &JsValue, size: &JsValue) -> Result<Vec<f32>> {
        let ([column, row], [columns, rows]) = (numbers("first", first)?, numbers("size", size)?);
        let first = [whole("first", column)?, whole("first", row)?];
        Ok(self.world.ground().heights(first, [whole("size", columns)?, whole("size", rows)?])?)
    }
}
