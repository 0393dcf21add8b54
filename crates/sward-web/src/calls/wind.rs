//! The weather, blasts, benders and local sources.

use sward::{Bender, Wind, WindSource};
use wasm_bindgen::prelude::*;

use crate::values::{Result, list, numbers};
use crate::world::RawWorld;

const NO_WIND: &str = "the world has no wind; give its rules a `wind`";

impl RawWorld {
    /// Gives the wind an order that starts now.
    fn order(
        &mut self,
        order: impl FnOnce(&mut Wind, f64) -> std::result::Result<(), sward::Error>,
    ) -> Result {
        let wind = self.world.wind_mut().ok_or(NO_WIND)?;
        let now = wind.seconds();
        Ok(order(wind, now)?)
    }
}

#[wasm_bindgen]
impl RawWorld {
    pub fn has_wind(&self) -> bool {
        self.world.wind().is_some()
    }

    pub fn set_wind_strength(&mut self, strength: f64) -> Result {
        self.order(|wind, now| wind.set_strength(now, strength))
    }

    pub fn set_wind_direction(&mut self, direction: &JsValue) -> Result {
        let direction = numbers("direction", direction)?;
        self.order(|wind, now| wind.set_direction(now, direction))
    }

    pub fn blast(&mut self, position: &JsValue, radius: f64, speed: f64) -> Result {
        let position = numbers("position", position)?;
        self.order(|wind, now| wind.blast(now, position, radius, speed))
    }

    pub fn set_bender(&mut self, key: u32, x: f64, y: f64, z: f64, radius: f64) -> Result {
        self.order(|wind, now| wind.set_bender(now, key.into(), Bender::new([x, y, z], radius)))
    }

    pub fn remove_bender(&mut self, key: u32) -> Result {
        self.order(|wind, now| wind.remove_bender(now, key.into()))
    }

    /// `sizes` has its reach, its radius and its speed.
    pub fn set_source(
        &mut self,
        key: u32,
        kind: &str,
        position: &JsValue,
        direction: &JsValue,
        sizes: &JsValue,
    ) -> Result {
        let (at, [reach, radius, speed]) =
            (numbers("position", position)?, numbers("[reach, radius, speed]", sizes)?);
        let source = match kind {
            "fan" => WindSource::fan(at, numbers("direction", direction)?, reach, radius, speed),
            "downdraft" => WindSource::downdraft(at, reach, radius, speed),
            "vortex" => WindSource::vortex(at, reach, radius, speed),
            _ => return Err("`kind` must be 'fan', 'downdraft' or 'vortex'".into()),
        };
        self.order(|wind, now| wind.set_source(now, key.into(), source))
    }

    pub fn remove_source(&mut self, key: u32) -> Result {
        self.order(|wind, now| wind.remove_source(now, key.into()))
    }

    pub fn wind_at(&self, position: &JsValue) -> Result<JsValue> {
        Ok(list(self.world.wind().ok_or(NO_WIND)?.wind_at(numbers("position", position)?)?))
    }

    pub fn swayed_point(&self, layer: &str, id: u64, point: &JsValue) -> Result<JsValue> {
        let own = self.world.find(layer, id)?.ok_or("that instance does not stand")?;
        let (frame, mesh) = (self.world.wind().ok_or(NO_WIND)?.frame(), &own.mesh.name);
        let sway = match self.world.layer(layer).is_some_and(|layer| !layer.on.is_empty()) {
            true => frame.sway_on_surface(mesh, &own.transform)?,
            false => frame.sway(mesh, &own.transform)?,
        };
        Ok(list(sway.point(numbers("point", point)?.map(|meters| meters as f32))))
    }
}
