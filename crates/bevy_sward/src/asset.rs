//! World files as assets.

use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use sward_io::WorldFile;

use crate::files::{FailedLoads, SourceFiles};

/// A world file, with all that it names. It is loaded anew when any of those files changes.
#[derive(Asset, TypePath, Clone)]
pub struct SwardAsset {
    file: WorldFile,
    /// Another each time that it is loaded.
    pub(crate) identity: Arc<()>,
    #[cfg(feature = "render")]
    pub(crate) models: crate::render::Models,
}

impl SwardAsset {
    /// For a file that was read some other way, such as [`WorldFile::built_in`]. With the `render`
    /// feature it makes the meshes' models, which can take seconds.
    pub fn new(file: WorldFile) -> Result<Self, sward_io::Error> {
        Self::make(file, true)
    }

    fn make(file: WorldFile, _is_drawn: bool) -> Result<Self, sward_io::Error> {
        Ok(Self {
            #[cfg(feature = "render")]
            models: if _is_drawn { crate::render::models_of(&file)? } else { default() },
            identity: default(),
            file,
        })
    }

    /// Its rules, its ground, its warnings and the rest.
    pub fn file(&self) -> &WorldFile {
        &self.file
    }
}

impl std::fmt::Debug for SwardAsset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SwardAsset").field("files", &self.file.files).finish_non_exhaustive()
    }
}

#[derive(TypePath)]
pub(crate) struct Loader {
    server: AssetServer,
    failed: FailedLoads,
    is_drawn: bool,
}

impl Loader {
    pub(crate) fn new(world: &World) -> Self {
        #[cfg(feature = "render")]
        let is_drawn = world.contains_resource::<Assets<crate::render::PlantMaterial>>();
        #[cfg(not(feature = "render"))]
        let is_drawn = false;
        Self {
            server: world.resource::<AssetServer>().clone(),
            failed: world.resource::<FailedLoads>().clone(),
            is_drawn,
        }
    }
}

impl AssetLoader for Loader {
    type Asset = SwardAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<SwardAsset> {
        let (mut text, path) = (Vec::new(), context.path().clone_owned());
        reader.read_to_end(&mut text).await?;
        let files = Arc::new(SourceFiles::new(self.server.clone(), path.clone(), text.into()));
        let asset = WorldFile::from_files(path.path(), files.clone())
            .and_then(|file| SwardAsset::make(file, self.is_drawn));
        self.failed.note(&files, asset.is_err());
        let asset = asset?;
        asset.file.warnings.iter().for_each(|warning| warn!("{warning}"));
        // Bevy watches only the files that were read through the context.
        for path in files.read_so_far() {
            context.read_asset_bytes(path).await?;
        }
        Ok(asset)
    }

    /// Other files are loaded by their type, so that this claims no other TOML.
    fn extensions(&self) -> &[&str] {
        &["sward.toml"]
    }
}
