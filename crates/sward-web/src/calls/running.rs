//! Ticking, viewers, rules and saves.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use sward::keys::Keyed;
use sward::{Layer, Viewer};
use wasm_bindgen::prelude::*;

use crate::keys::{from_js, to_js};
use crate::values::{Result, diagnostics, layers, list, numbers, object, problems};
use crate::world::{IS_IDLE, RawWorld};

impl RawWorld {
    fn layer_named(&self, name: &str) -> Result<&Layer> {
        Ok(self.world.layer(name).ok_or_else(|| sward::Error::UnknownLayer(name.to_owned()))?)
    }
}

#[wasm_bindgen]
impl RawWorld {
    pub fn tick(&mut self, seconds: f64) {
        IS_IDLE.store(self.world.is_settled() && !self.world.has_work(), Relaxed);
        self.world.tick(seconds);
        IS_IDLE.store(false, Relaxed);
    }

    pub fn settle(&mut self) {
        self.world.settle();
    }

    pub fn is_settled(&self) -> bool {
        self.world.is_settled()
    }

    pub fn seconds(&self) -> f64 {
        self.world.seconds()
    }

    pub fn revision(&self) -> u32 {
        self.revision
    }

    pub fn generation(&self) -> u32 {
        self.generation
    }

    pub fn budget(&self) -> f64 {
        self.world.budget().as_secs_f64() * 1e3
    }

    pub fn set_budget(&mut self, milliseconds: f64) -> Result {
        let budget = Duration::try_from_secs_f64(milliseconds / 1e3);
        self.world.set_budget(budget.map_err(|_| "`budget` must be 0 milliseconds or more")?);
        Ok(())
    }

    pub fn stats(&self) -> JsValue {
        let stats = self.world.stats();
        object! {
            instances: stats.instances,
            chunks: stats.chunks,
            pendingChunks: stats.pending_chunks,
            residentBytes: stats.resident_bytes,
            tickMilliseconds: stats.last_tick.as_secs_f64() * 1e3,
        }
    }

    pub fn warnings(&self) -> JsValue {
        diagnostics(&self.file.warnings)
    }

    pub fn view(&self) -> JsValue {
        let view = &self.file.view;
        object! {
            camera: view.camera.map(|[camera, _]| list(camera)),
            look_at: view.camera.map(|[_, target]| list(target)),
            sun: view.sun.map(list),
            visibility: view.visibility,
            backdrop: view.backdrop,
        }
    }

    pub fn set_viewer(
        &mut self,
        key: u32,
        position: &JsValue,
        radius_scale: f64,
        collider_range: f64,
        chosen: &JsValue,
    ) -> Result {
        let mut viewer = Viewer::at(numbers("position", position)?);
        (viewer.radius_scale, viewer.collider_range) = (radius_scale, collider_range);
        viewer.layers = layers(chosen)?;
        self.put_viewer(key, viewer)
    }

    pub fn move_viewer(&mut self, key: u32, x: f64, y: f64, z: f64) -> Result {
        let (id, viewer) = self.viewers.get_mut(&key).ok_or("the viewer has been removed")?;
        self.world.move_viewer(*id, [x, y, z])?;
        viewer.position = [x, y, z];
        Ok(())
    }

    pub fn remove_viewer(&mut self, key: u32) -> Result {
        Ok(self.viewers.remove(&key).map_or(Ok(()), |(id, _)| self.world.remove_viewer(id))?)
    }

    pub fn layer_names(&self) -> JsValue {
        list(self.file.rules.layers.iter().map(|layer| &layer.name))
    }

    pub fn layer(&self, name: &str) -> Result<JsValue> {
        Ok(to_js(&self.layer_named(name)?.get("")?))
    }

    pub fn set_layer(&mut self, name: &str, changes: &JsValue) -> Result {
        let old = self.layer_named(name)?;
        let mut layer = old.clone();
        layer.set("", from_js(Layer::keys(), "", changes)?)?;
        if (&layer.name, layer.key()) != (&old.name, old.key()) {
            return Err("a running layer keeps its `name` and its `key`".into());
        }
        let has_new_radius = layer.radius != old.radius && layer.view_distance == old.view_distance;
        layer.view_distance.take_if(|_| has_new_radius);
        self.world.set_layer(layer)?;
        self.revision += 1;
        Ok(())
    }

    pub fn set_quality(&mut self, quality: f64) -> Result {
        Ok(self.world.set_quality(quality)?)
    }

    pub fn save(&self) -> Vec<u8> {
        self.world.save()
    }

    pub fn load(&mut self, save: &[u8]) -> Result<JsValue> {
        let warnings = self.world.load(save)?;
        self.revision += 1;
        Ok(problems(&warnings))
    }

    pub fn take_delta(&mut self) -> Result<Option<Vec<u8>>> {
        Ok(self.world.take_delta()?)
    }

    pub fn apply_delta(&mut self, delta: &[u8]) -> Result<JsValue> {
        Ok(problems(&self.world.apply_delta(delta)?))
    }
}
