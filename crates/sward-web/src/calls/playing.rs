//! Digging, felling, planting and painting.

use sward::plugins::plant_one;
use sward::{Area, Transform};
use wasm_bindgen::prelude::*;

use super::queries::instance;
use crate::values::{Result, layers, numbers, whole};
use crate::world::RawWorld;

#[wasm_bindgen]
impl RawWorld {
    pub fn raise(&mut self, at: &JsValue, radius: f64, meters: f64) -> Result {
        Ok(self.world.ground_mut().raise(numbers("at", at)?, radius, meters)?)
    }

    pub fn flatten(&mut self, at: &JsValue, radius: f64, height: f64) -> Result {
        Ok(self.world.ground_mut().flatten(numbers("at", at)?, radius, height)?)
    }

    pub fn smooth(&mut self, at: &JsValue, radius: f64) -> Result {
        Ok(self.world.ground_mut().smooth(numbers("at", at)?, radius)?)
    }

    pub fn cut_hole(&mut self, at: &JsValue, radius: f64) -> Result {
        Ok(self.world.ground_mut().hole(numbers("at", at)?, radius)?)
    }

    pub fn fill_hole(&mut self, at: &JsValue, radius: f64) -> Result {
        Ok(self.world.ground_mut().fill(numbers("at", at)?, radius)?)
    }

    pub fn write_heights(&mut self, first: &JsValue, columns: f64, heights: &[f32]) -> Result {
        let [column, row] = numbers("first", first)?;
        let first = [whole("first", column)?, whole("first", row)?];
        Ok(self.world.ground_mut().write_heights(first, whole("columns", columns)?, heights)?)
    }

    pub fn fell(&mut self, layer: &str, id: u64) -> Result {
        Ok(self.world.remove(layer, id)?)
    }

    pub fn bring_back(&mut self, layer: &str, id: u64) -> Result {
        Ok(self.world.bring_back(layer, id)?)
    }

    pub fn fell_in_circle(&mut self, at: &JsValue, radius: f64, chosen: &JsValue) -> Result {
        Ok(self.world.remove_in(&Area::Circle(numbers("at", at)?, radius), &layers(chosen)?)?)
    }

    pub fn bring_back_in_circle(&mut self, at: &JsValue, radius: f64, chosen: &JsValue) -> Result {
        Ok(self.world.bring_back_in(&Area::Circle(numbers("at", at)?, radius), &layers(chosen)?)?)
    }

    pub fn plant(&mut self, mesh: &str, at: &JsValue, yaw: f64, scale: f32) -> Result<JsValue> {
        let [x, z] = numbers("at", at)?;
        let mut transform = Transform::new(0, [x, 0.0, z]).with_yaw(yaw);
        transform.scale = [scale; 3];
        let planted = plant_one(&mut self.world, mesh, transform)?;
        let (group, transform) =
            planted.ok_or("there is no ground there that it could stand on")?;
        Ok(instance(&self.world, [&group, mesh], &transform))
    }

    pub fn paint(&mut self, mask: &str, at: &JsValue, radius: f64, value: f64) -> Result {
        Ok(self.world.paint(mask, numbers("at", at)?, radius, value)?)
    }
}
