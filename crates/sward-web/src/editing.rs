//! A level that is open for editing, and the world that shows it.

use std::path::Path;
use std::sync::Arc;

use js_sys::Uint8Array;
use sward::keys::Keyed;
use sward::{Layer, Region, WindDef};
use sward_edit::{Brush, Level, LiveWorld, MemoryStore, Paint, Picked, Sculpt, Update};
use sward_io::{Export, Guessed, HeightmapDef};
use wasm_bindgen::prelude::*;

use crate::keys::{from_js, to_js};
use crate::loading::RawInputs;
use crate::values::{Fault, Result, list, numbers};
use crate::world::{RawWorld, Running, world_def};

#[wasm_bindgen]
pub struct RawLevel {
    level: Level,
    store: Arc<MemoryStore>,
}

fn files<'a>(all: impl IntoIterator<Item = (&'a Path, &'a [u8])>) -> JsValue {
    list(all.into_iter().map(|(path, bytes)| {
        list([JsValue::from(&*path.to_string_lossy()), Uint8Array::from(bytes).into()])
    }))
}

/// Reads a line's two ends, and a brush's radius, strength and falloff.
fn stroke(from: &JsValue, to: &JsValue, brush: &JsValue) -> Result<(Brush, [[f64; 2]; 2])> {
    let [radius, strength, falloff] = numbers("[radius, strength, falloff]", brush)?;
    let mut brush = Brush::new(radius);
    (brush.strength, brush.falloff) = (strength, falloff);
    Ok((brush, [numbers("from", from)?, numbers("to", to)?]))
}

#[wasm_bindgen]
pub fn world_schema() -> String {
    sward_io::world_schema()
}

#[wasm_bindgen]
pub fn starter_files() -> JsValue {
    files(sward_io::starter_files().iter().map(|(name, bytes)| (Path::new(name), &bytes[..])))
}

#[wasm_bindgen]
pub fn text_for_heightmap(inputs: &RawInputs, path: &str) -> Result<String> {
    let (world, files) = (Path::new("world.toml"), Arc::new(inputs.files.clone()));
    Ok(Guessed::new(world, path.as_ref(), HeightmapDef::default(), Some(files))?.text)
}

#[wasm_bindgen]
impl RawLevel {
    #[wasm_bindgen(constructor)]
    pub fn new(inputs: &RawInputs, path: &str) -> Result<Self> {
        let store = MemoryStore::new(inputs.files.0.clone());
        Ok(Self { level: Level::open_in(store.clone(), path)?, store })
    }

    pub fn start(&self) -> Result<RawWorld> {
        let live = LiveWorld::start(&self.level, world_def(false))?;
        Ok(RawWorld::of(Running::Edited(live), self.level.settings().clone()))
    }

    /// Passes the edits on to a world that this level has started.
    pub fn show_in(&self, shown: &mut RawWorld) -> Result {
        let Running::Edited(live) = &mut shown.world else { return Ok(()) };
        match live.update(&self.level)? {
            Update::Areas(_) => {}
            Update::Rules => {
                (shown.file, shown.revision) = (self.level.settings().clone(), shown.revision + 1);
            }
            Update::NeedsRestart => {
                let mut fresh = self.start()?;
                (fresh.revision, fresh.generation) = (shown.revision + 1, shown.generation + 1);
                fresh.world.set_budget(shown.world.budget());
                fresh.world.tick(shown.world.seconds());
                fresh.succeed(shown);
                for (key, (_, viewer)) in &shown.viewers {
                    fresh.put_viewer(*key, viewer.clone())?;
                }
                *shown = fresh;
            }
        }
        Ok(())
    }

    pub fn text(&self) -> String {
        self.level.text().to_owned()
    }

    pub fn set_text(&mut self, text: &str) -> Result {
        Ok(self.level.set_text(text.trim_start_matches('\u{feff}'))?)
    }

    pub fn add_file(&mut self, path: &str, bytes: Vec<u8>) {
        self.store.insert(path, bytes);
    }

    pub fn begin_stroke(&mut self) {
        self.level.begin_stroke();
    }

    pub fn end_stroke(&mut self) -> bool {
        self.level.end_stroke()
    }

    pub fn undo(&mut self) -> Result<bool> {
        Ok(self.level.undo()?)
    }

    pub fn redo(&mut self) -> Result<bool> {
        Ok(self.level.redo()?)
    }

    pub fn can_undo(&self) -> bool {
        self.level.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.level.can_redo()
    }

    pub fn bound_ground(&mut self, rect: &JsValue) -> Result {
        Ok(self.level.bound_ground(numbers("rect", rect)?)?)
    }

    pub fn sculpt(
        &mut self,
        tool: &JsValue,
        from: &JsValue,
        to: &JsValue,
        brush: &JsValue,
        seconds: f64,
    ) -> Result {
        let tool = match (tool.as_string().as_deref(), tool.as_f64()) {
            (Some("raise"), _) => Sculpt::Raise,
            (Some("lower"), _) => Sculpt::Lower,
            (Some("smooth"), _) => Sculpt::Smooth,
            (_, Some(height)) => Sculpt::Flatten(height),
            _ => return Err("`tool` must be 'raise', 'lower', 'smooth' or a height".into()),
        };
        let (brush, line) = stroke(from, to, brush)?;
        Ok(self.level.sculpt(tool, brush, line, seconds)?)
    }

    pub fn paint(
        &mut self,
        layer: &str,
        paint: &str,
        from: &JsValue,
        to: &JsValue,
        brush: &JsValue,
    ) -> Result {
        let paint = match paint {
            "in" => Paint::In,
            "out" => Paint::Out,
            "erase" => Paint::Erase,
            _ => return Err("`paint` must be 'in', 'out' or 'erase'".into()),
        };
        let (brush, line) = stroke(from, to, brush)?;
        Ok(self.level.paint(layer, paint, brush, line)?)
    }

    pub fn delete(&mut self, layer: &str, id: u64, mesh: &str, position: &JsValue) -> Result {
        let transform = sward::Transform::new(id, numbers("position", position)?);
        Ok(self.level.delete_instance(&Picked::new(layer, mesh, transform))?)
    }

    pub fn set_layer_key(&mut self, layer: &str, path: &str, value: &JsValue) -> Result {
        Ok(self.level.set_layer_key(layer, path, from_js(Layer::keys(), path, value)?)?)
    }

    pub fn wind(&self) -> Result<JsValue> {
        let keys = self.level.settings().wind.as_ref().map(|wind| wind.get("")).transpose()?;
        Ok(keys.as_ref().map(to_js).into())
    }

    pub fn set_wind_key(&mut self, path: &str, value: &JsValue) -> Result {
        Ok(self.level.set_wind_key(path, from_js(WindDef::keys(), path, value)?)?)
    }

    /// Returns all the files, each as its path and its bytes.
    pub fn save(&mut self) -> Result<JsValue> {
        self.level.save()?;
        Ok(files(self.store.files().iter().map(|(path, bytes)| (&**path, &**bytes))))
    }

    pub fn to_glb(&self, rect: &JsValue, has_terrain: bool) -> Result<Vec<u8>> {
        let (rect, file) = (numbers("rect", rect)?, self.level.world_file());
        let (world, region) = (file.start(world_def(false))?, Region::Rect(rect));
        let fault = |error: std::io::Error| Fault::from(error.to_string());
        let (mut export, mut grower) = (Export::new(&file), sward::Grower::new());
        if has_terrain {
            export.add_terrain(world.ground(), rect).map_err(fault)?;
        }
        for layer in world.preview(&file.rules, region)?.layers() {
            for chunk in 0..layer.chunk_count() {
                for batch in grower.grow(layer, chunk).batches() {
                    export.add_tinted_batch(&batch, layer.tinter()).map_err(fault)?;
                }
            }
        }
        for (id, group) in world.placed_groups() {
            let all = world.preview_placed(id, region)?;
            let shown = all.iter().filter(|own| own.hidden.is_none()).map(|own| own.transform);
            let (name, shown) = (group.name(), Vec::from_iter(shown));
            let tinter = world.tinter(name);
            export
                .add_tinted_placed(name, &group.mesh().name, &shown, tinter.as_ref())
                .map_err(fault)?;
        }
        let mut bytes = Vec::new();
        export.write_glb(&mut bytes).map_err(fault)?;
        Ok(bytes)
    }
}
