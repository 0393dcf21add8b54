//! Meshes that layers grow on.

use sward::{MeshSurface, SurfaceId, Triangles};
use wasm_bindgen::prelude::*;

use crate::values::{Result, numbers};
use crate::world::RawWorld;

fn rotation_of(value: &JsValue) -> Result<[f32; 4]> {
    Ok(numbers("rotation", value)?.map(|part| part as f32))
}

#[wasm_bindgen]
pub struct RawSurface(MeshSurface);

#[wasm_bindgen]
impl RawSurface {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, positions: &[f32], indices: &[u32], colors: &[f32]) -> Result<Self> {
        let ((positions, []), (colors, [])) = (positions.as_chunks(), colors.as_chunks()) else {
            return Err("a surface needs 3 `positions` for each vertex, and 4 `colors`".into());
        };
        let triangles = match colors {
            [] => Triangles::new(positions, indices),
            _ => Triangles::with_colors(positions, indices, colors),
        };
        Ok(Self(MeshSurface::new(name, triangles?)))
    }

    pub fn place(
        &mut self,
        position: &JsValue,
        rotation: &JsValue,
        scale: &JsValue,
        center: &JsValue,
    ) -> Result {
        (self.0.position, self.0.rotation) =
            (numbers("position", position)?, rotation_of(rotation)?);
        self.0.scale = numbers("scale", scale)?.map(|factor| factor as f32);
        self.0.center = (!center.is_undefined()).then(|| numbers("center", center)).transpose()?;
        Ok(())
    }
}

#[wasm_bindgen]
impl RawWorld {
    pub fn add_surface(&mut self, surface: &RawSurface) -> Result<u64> {
        Ok(self.world.add_surface(surface.0.clone())?.to_bits())
    }

    pub fn set_surface(&mut self, id: u64, surface: &RawSurface) -> Result {
        Ok(self.world.set_surface(SurfaceId::from_bits(id), surface.0.clone())?)
    }

    pub fn move_surface(&mut self, id: u64, position: &JsValue, rotation: &JsValue) -> Result {
        let (position, rotation) = (numbers("position", position)?, rotation_of(rotation)?);
        Ok(self.world.move_surface(SurfaceId::from_bits(id), position, rotation)?)
    }

    pub fn remove_surface(&mut self, id: u64) -> Result {
        Ok(self.world.remove_surface(SurfaceId::from_bits(id))?)
    }
}
