//! What each mesh looks like.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use sward_io::WorldFile;
use sward_plants::drawing::Packed;
use sward_plants::{Invalid, Model};

pub(crate) type Models = BTreeMap<Arc<str>, Arc<Packed>>;

/// What the meshes look like. The plugin fills in the models of a world file's meshes. A mesh with
/// no model is drawn as its box.
#[derive(Resource, Default)]
pub struct SwardModels {
    /// The layers of the cameras and lights that see the plants. Default: the first.
    pub render_layers: RenderLayers,
    of_the_file: Models,
    of_the_game: Models,
}

impl SwardModels {
    /// Gives a mesh a model, in place of any that the file has for it. Making its levels of detail
    /// and its impostor can take a second.
    pub fn set(&mut self, mesh: &str, model: &Model) -> Result<(), Invalid> {
        model.validate()?;
        self.of_the_game.insert(mesh.into(), Packed::new(model).into());
        Ok(())
    }

    pub(crate) fn set_from_file(&mut self, models: &Models) {
        self.of_the_file = models.clone();
    }

    pub(super) fn get(&self, mesh: &str) -> Option<&Arc<Packed>> {
        self.of_the_game.get(mesh).or(self.of_the_file.get(mesh))
    }
}

/// Makes the models of all meshes, since the game may plant one that no layer grows.
pub(crate) fn models_of(file: &WorldFile) -> Result<Models, sward_io::Error> {
    let packed =
        |name: &str| Some(file.model(name)?.map(|model| (name.into(), Packed::new(&model).into())));
    file.rules.meshes.iter().filter_map(|mesh| packed(&mesh.name)).collect()
}
