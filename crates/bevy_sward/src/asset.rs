//! World files as assets.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use bevy::asset::io::{AssetReaderError, AssetSourceId, ErasedAssetReader, Reader};
use bevy::asset::{AssetLoader, AssetPath, AssetServerMode, LoadContext};
use bevy::prelude::*;
use bevy::tasks::block_on;
use bevy::tasks::futures_lite::StreamExt;
use sward_io::{Files, WorldFile};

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
    is_drawn: bool,
}

impl Loader {
    pub(crate) fn new(world: &World) -> Self {
        #[cfg(feature = "render")]
        let is_drawn = world.contains_resource::<Assets<crate::render::PlantMaterial>>();
        #[cfg(not(feature = "render"))]
        let is_drawn = false;
        Self { server: world.resource::<AssetServer>().clone(), is_drawn }
    }
}

/// Sward's readers do not await, so this blocks the thread that loads.
struct SourceFiles {
    server: AssetServer,
    source: AssetSourceId<'static>,
    /// The world file, which Bevy has opened itself.
    own: (PathBuf, Arc<[u8]>),
    read: Mutex<BTreeSet<PathBuf>>,
}

impl SourceFiles {
    fn reader(&self, path: &Path) -> io::Result<&dyn ErasedAssetReader> {
        if AssetPath::from_path(path).is_unapproved() {
            return Err(io::Error::other("it is outside the folder of assets"));
        }
        let source = self.server.get_source(&self.source).map_err(io::Error::other)?;
        match self.server.mode() {
            AssetServerMode::Unprocessed => Ok(source.reader()),
            AssetServerMode::Processed => source.processed_reader().map_err(io::Error::other),
        }
    }
}

impl Files for SourceFiles {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        if path == self.own.0 {
            return Ok(self.own.1.clone());
        }
        let mut file = block_on(self.reader(path)?.read(path)).map_err(|error| match error {
            AssetReaderError::NotFound(_) => {
                io::Error::new(io::ErrorKind::NotFound, "there is no such asset")
            }
            _ => io::Error::other(error),
        })?;
        let mut bytes = Vec::new();
        block_on(file.read_to_end(&mut bytes))?;
        self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
        Ok(bytes.into())
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let listed =
            self.reader(folder).ok().and_then(|from| block_on(from.read_directory(folder)).ok());
        let paths: Vec<_> = listed.map(|paths| block_on(paths.collect())).unwrap_or_default();
        paths.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect()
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
        let (mut text, path) = (Vec::new(), context.path().path().to_owned());
        reader.read_to_end(&mut text).await?;
        let files = Arc::new(SourceFiles {
            server: self.server.clone(),
            source: context.path().source().clone_owned(),
            own: (path.clone(), text.into()),
            read: default(),
        });
        let asset = SwardAsset::make(WorldFile::from_files(path, files.clone())?, self.is_drawn)?;
        asset.file.warnings.iter().for_each(|warning| warn!("{warning}"));
        // Bevy watches only the files that were read through the context.
        let read = std::mem::take(&mut *files.read.lock().unwrap_or_else(PoisonError::into_inner));
        for path in read {
            context
                .read_asset_bytes(AssetPath::from_path_buf(path).with_source(&files.source))
                .await?;
        }
        Ok(asset)
    }

    /// Other files are loaded by their type, so that this claims no other TOML.
    fn extensions(&self) -> &[&str] {
        &["sward.toml"]
    }
}
