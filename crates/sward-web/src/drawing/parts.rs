//! The draw layer, with its changes as rows of numbers.

use std::collections::BTreeMap;
use std::ops::Range;

use js_sys::{Float32Array, Uint8Array};
use sward::draw::{Camera, Change, ColorFormat, DrawDef, DrawSet, Part};
use wasm_bindgen::prelude::*;

use super::models::RawLods;
use crate::calls::instance;
use crate::values::{Result, list};
use crate::world::{RawWorld, milliseconds};

/// The bytes of instances that one step takes from the world, so that a frame can stop between steps.
const STEP: usize = 48 << 10;
/// Stands for a distance that has no limit.
const ENDLESS: f64 = 1e18;
/// The numbers in a row of changes. `parts.ts` names them.
const ROW: usize = 21;

#[wasm_bindgen]
pub struct RawParts {
    set: DrawSet,
    camera: Camera,
    /// Each layer and mesh that a part has had. A row has its index here.
    styles: Vec<[String; 2]>,
    /// The parts that JavaScript has yet to hear of, by their index, each with its dirty slots.
    changed: BTreeMap<usize, Range<usize>>,
    scratch: Vec<f32>,
}

fn row_of(part: &Part<'_>, styles: &mut Vec<[String; 2]>, dirty: Range<usize>) -> [f64; ROW] {
    let names = [part.layer(), &part.mesh().name];
    let style = styles.iter().position(|known| *known == names).unwrap_or(styles.len());
    if style == styles.len() {
        styles.push(names.map(str::to_owned));
    }
    let ([x, y, z], [low, high], shadow) = (part.origin(), part.bounds(), part.shadow());
    let fade = part.fade().map_or([ENDLESS, 2.0 * ENDLESS], |fade| [fade.start, fade.end]);
    let shadow_end = if shadow.cast { shadow.distance.unwrap_or(ENDLESS) } else { 0.0 };
    let whole = [part.id().index(), style, part.capacity(), part.count(), dirty.start, dirty.end];
    let [index, style, capacity, count, start, end] = whole.map(|own| own as f64);
    let (lod, variant) = (part.lod().map_or(-1.0, f64::from), part.variant().into());
    let on_surfaces = u8::from(part.is_on_surfaces()).into();
    [
        index,
        lod,
        style,
        variant,
        capacity,
        count,
        start,
        end,
        x,
        y,
        z,
        low[0],
        low[1],
        low[2],
        high[0],
        high[1],
        high[2],
        fade[0],
        fade[1],
        shadow_end,
        on_surfaces,
    ]
}

#[wasm_bindgen]
impl RawParts {
    #[wasm_bindgen(constructor)]
    #[allow(clippy::new_without_default, reason = "only JavaScript makes one")]
    pub fn new() -> Self {
        let (mut def, (styles, changed, scratch)) = (DrawDef::default(), Default::default());
        def.budget = STEP;
        let camera = Camera::orthographic([0.0; 3], 1.0);
        Self { set: DrawSet::new(def), camera, styles, changed, scratch }
    }

    /// An orthographic camera has an endless `focal_length`.
    pub fn set_lens(&mut self, focal_length: f64, most_pixels_per_meter: f64, max_distance: f64) {
        let camera = &mut self.camera;
        (camera.focal_length, camera.max_pixels_per_meter, camera.max_distance) =
            (focal_length, most_pixels_per_meter, max_distance);
    }

    pub fn set_eye(&mut self, x: f64, y: f64, z: f64) {
        self.camera.position = [x, y, z];
    }

    pub fn set_lods(&mut self, mesh: &str, lods: &RawLods) -> Result {
        self.set.set_lods(mesh, &lods.0)?;
        let its = self.set.parts().filter(|part| part.mesh().name == mesh);
        self.changed.extend(its.map(|part| (part.id().index(), 0..part.count())));
        Ok(())
    }

    pub fn is_settled(&self) -> bool {
        self.set.is_settled()
    }

    /// Works for about some microseconds, or to the end for a negative number. Returns whether any
    /// part has changed.
    pub fn sync(&mut self, world: &RawWorld, microseconds: i32) -> bool {
        self.set.set_budget(if microseconds < 0 { usize::MAX } else { STEP });
        let (mut end, mut steps) = (None, 0);
        loop {
            for change in self.set.sync(&world.world, &self.camera) {
                let (id, dirty) = match change {
                    Change::Dirty(part, slots) => (part.id(), slots),
                    Change::Updated(part) => (part.id(), 0..0),
                    Change::Removed(id) => (id, 0..0),
                    _ => continue,
                };
                let all = self.changed.entry(id.index()).or_insert(0..0);
                if !dirty.is_empty() {
                    let start = if all.end == 0 { dirty.start } else { all.start.min(dirty.start) };
                    *all = start..all.end.max(dirty.end);
                }
            }
            steps += 1;
            let mut is_late = || {
                let now = milliseconds();
                let allowed = f64::from(microseconds) / 1e3;
                // A browser's clock may stand still for a millisecond or more.
                now >= *end.get_or_insert(now + allowed) || steps > microseconds / 50
            };
            if self.set.is_settled() || (microseconds >= 0 && is_late()) {
                break;
            }
        }
        !self.changed.is_empty()
    }

    /// Returns a row for each part that has changed. One that is gone has only its index, and a LOD of −1.
    pub fn take_rows(&mut self) -> Vec<f64> {
        let row = |(index, dirty): (usize, Range<usize>)| match self.set.part_at(index) {
            Some(part) => row_of(&part, &mut self.styles, dirty),
            None => std::array::from_fn(|at| if at == 0 { index as f64 } else { -1.0 }),
        };
        std::mem::take(&mut self.changed).into_iter().flat_map(row).collect()
    }

    /// Its layer and its mesh.
    pub fn style(&self, index: usize) -> JsValue {
        list(self.styles.get(index).into_iter().flatten())
    }

    /// Writes some slots' matrices, relative to the part's origin, and their colors. A color's alpha is
    /// its slot's variation, in 256ths.
    pub fn write(
        &mut self,
        index: usize,
        start: usize,
        end: usize,
        matrices: &Float32Array,
        colors: &Uint8Array,
    ) -> Result {
        let part = self.set.part_at(index).ok_or("there is no such part")?;
        let (slots, [first, last]) = (start..end, [start, end].map(|slot| slot as u32));
        self.scratch.resize(self.scratch.len().max(12 * slots.len()), 0.0);
        let floats = &mut self.scratch[..12 * slots.len()];
        part.write(slots.clone(), part.origin(), bytemuck::cast_slice_mut(floats))?;
        matrices.subarray(12 * first, 12 * last).copy_from(floats);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut floats[..slots.len()]);
        match part.tinter() {
            Some(_) => part.write_colors(slots.clone(), ColorFormat::Srgba8, bytes)?,
            None => bytes.fill(u8::MAX),
        }
        for (color, slot) in bytes.chunks_exact_mut(4).zip(slots) {
            color[3] = part.variation(slot).map_or(0, |own| (256.0 * own) as u8);
        }
        colors.subarray(4 * first, 4 * last).copy_from(bytes);
        Ok(())
    }

    pub fn instance(&self, world: &RawWorld, index: usize, slot: usize) -> JsValue {
        let own = self.set.part_at(index).and_then(|part| {
            Some(instance(&world.world, [part.layer(), &part.mesh().name], &part.transform(slot)?))
        });
        own.into()
    }
}
