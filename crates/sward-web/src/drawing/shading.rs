//! The shader for three.js, and the rows of constants that it reads.

use sward::plugins::nearest_pushes;
use sward::shader::{self, Language, OriginBlock};
use wasm_bindgen::prelude::*;

use crate::world::RawWorld;

/// WebGL 2 promises a vertex shader only 256 rows of constants.
const MOST_PUSHES: usize = 32;
/// In words. `three.wgsl` has the same layout.
const ORIGIN: usize = 40;
const PUSH_COUNT: usize = 64;
const PUSHES: usize = 68;
const SHARED_WORDS: usize = PUSHES + 16 * MOST_PUSHES;
/// A mesh's state and give.
const MESH_WORDS: usize = 60;

#[wasm_bindgen]
pub fn shader_source(is_wgsl: bool) -> String {
    let source = [shader::WGSL, include_str!("three.wgsl")].join("\n");
    shader::translated(&source, if is_wgsl { Language::Wgsl } else { Language::Glsl })
}

/// The words that all materials share, and then those of each mesh.
#[wasm_bindgen]
#[derive(Default)]
pub struct RawWind {
    meshes: Vec<String>,
    words: Vec<u32>,
}

#[wasm_bindgen]
impl RawWind {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns where its words start.
    pub fn place_of(&mut self, mesh: &str) -> usize {
        let index = self.meshes.iter().position(|known| known == mesh).unwrap_or(self.meshes.len());
        if index == self.meshes.len() {
            self.meshes.push(mesh.to_owned());
        }
        SHARED_WORDS + MESH_WORDS * index
    }

    /// Returns the index of the first word in this module's memory. They are valid until its next call.
    /// The origin is a whole number of meters, and near the camera.
    pub fn blow(&mut self, world: &RawWorld, x: i32, y: i32, z: i32) -> usize {
        let (origin, words) = ([x, y, z].map(f64::from), &mut self.words);
        words.clear();
        words.resize(SHARED_WORDS + MESH_WORDS * self.meshes.len(), 0);
        let mut put = |at: usize, bytes: &[u8]| {
            bytemuck::cast_slice_mut(&mut words[at..][..bytes.len() / 4]).copy_from_slice(bytes);
        };
        put(ORIGIN, OriginBlock::new(origin).bytes());
        if let Some(frame) = world.world.wind().map(|wind| wind.frame()) {
            let pushes = nearest_pushes(&world.world, origin, [0.0; 3], MOST_PUSHES);
            put(0, frame.fronts().bytes());
            put(PUSH_COUNT, &(pushes.len() as u32).to_le_bytes());
            put(PUSHES, bytemuck::cast_slice(&pushes));
            for (mesh, at) in self.meshes.iter().zip((SHARED_WORDS..).step_by(MESH_WORDS)) {
                let Some((state, give)) = frame.state(mesh).zip(frame.give(mesh)) else { continue };
                put(at, state.bytes());
                put(at + state.bytes().len() / 4, give.bytes());
            }
        }
        words.as_ptr().addr() / 4
    }
}
