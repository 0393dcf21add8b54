//! Loads a world from its text and its files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sward::{Ground, GroundDef};
use sward_io::{Files, Known, SURFACES, WorldFile, normalized_path};
use wasm_bindgen::prelude::*;

use crate::values::{Result, numbers, whole};
use crate::world::{RawWorld, Running, world_def};

#[derive(Clone, Default)]
pub(crate) struct Given(pub(crate) BTreeMap<PathBuf, Arc<[u8]>>);

impl Files for Given {
    fn read(&self, path: &Path) -> std::io::Result<Arc<[u8]>> {
        let missing = || std::io::Error::other("it is not among the files given");
        self.0.get(path).cloned().ok_or_else(missing)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let inside = self.0.keys().filter_map(|path| path.strip_prefix(folder).ok());
        inside.filter_map(|rest| Some(rest.iter().next()?.to_str()?.to_owned())).collect()
    }
}

/// What a world is made from, besides its text.
#[wasm_bindgen]
#[derive(Default)]
pub struct RawInputs {
    pub(crate) files: Given,
    ground: Option<Ground>,
}

#[wasm_bindgen]
impl RawInputs {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add_file(&mut self, path: &str, bytes: Vec<u8>) {
        self.files.0.insert(normalized_path(Path::new(&path.replace('\\', "/"))), bytes.into());
    }

    pub fn set_ground(
        &mut self,
        heights: &[f32],
        columns: f64,
        spacing: &JsValue,
        origin: &JsValue,
        surface: &str,
    ) -> Result {
        let mut def = GroundDef::default();
        (def.spacing, def.origin) = (numbers("spacing", spacing)?, numbers("origin", origin)?);
        let named = SURFACES.iter().find(|(word, _)| *word == surface);
        let words = || format!("`surface` must be one of {:?}", SURFACES.map(|(word, _)| word));
        def.surface = named.ok_or_else(words)?.1;
        self.ground = Some(Ground::from_heights(def, whole("columns", columns)?, heights)?);
        Ok(())
    }

    pub fn start(&self, path: &str, text: &str, makes_deltas: bool) -> Result<RawWorld> {
        let known = Known { ground: self.ground.as_ref(), ..Known::default() };
        let text = text.trim_start_matches('\u{feff}');
        let file = WorldFile::parse_with(text, path.as_ref(), Arc::new(self.files.clone()), known)?;
        Ok(RawWorld::of(Running::Game(file.start(world_def(makes_deltas))?), file))
    }
}
