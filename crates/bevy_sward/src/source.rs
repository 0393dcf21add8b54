//! Starts a world from an asset, and anew when that changes.

use std::sync::Arc;

use bevy::prelude::*;
use sward::WorldDef;

use crate::{Sward, SwardAsset};

/// Insert this to start a world once its asset has loaded. Another asset starts another world.
///
/// When the asset changes, the world is [resumed](sward_io::WorldFile::resume) with the new rules.
/// If that fails, the error is logged and the old world goes on.
#[derive(Resource, Clone)]
#[non_exhaustive]
pub struct SwardSource {
    /// The world file.
    pub asset: Handle<SwardAsset>,
    /// How the world works. It has the file's budget and wind, unless this sets others. Default: [`Sward::world_def`].
    pub def: WorldDef,
}

impl SwardSource {
    /// With the default `def`.
    pub fn new(asset: Handle<SwardAsset>) -> Self {
        Self { asset, def: Sward::world_def() }
    }
}

/// The asset that was last tried, and the one that the running world is from.
#[derive(Default)]
pub(crate) struct Started {
    tried: Option<Arc<()>>,
    running: Option<AssetId<SwardAsset>>,
}

pub(crate) fn start(
    mut commands: Commands,
    source: If<Res<SwardSource>>,
    assets: Res<Assets<SwardAsset>>,
    old: Option<Res<Sward>>,
    mut started: Local<Started>,
    #[cfg(feature = "render")] mut models: ResMut<crate::SwardModels>,
) {
    if source.0.is_changed() && old.is_none() {
        started.tried = None;
    }
    // Asset events could be missed, since the host's schedule need not run in each frame.
    let is_tried = |asset: &SwardAsset| {
        started.tried.as_ref().is_some_and(|tried| Arc::ptr_eq(tried, &asset.identity))
    };
    let Some(asset) = assets.get(&source.asset).filter(|asset| !is_tried(asset)) else { return };
    started.tried = Some(asset.identity.clone());

    let (file, def) = (asset.file(), source.def.clone());
    let name = file.files.first().map_or("the world".into(), |path| path.display().to_string());
    let old = old.filter(|_| started.running == Some(source.asset.id()));
    let begun = match &old {
        Some(old) => file.resume(def, old),
        None => file.start(def).map(|world| (world, Vec::new())),
    };
    match begun {
        Ok((world, warnings)) => {
            for problem in warnings {
                info!("{name}: {problem}");
            }
            let mut sward = Sward::new(world);
            sward.is_reload = old.is_some();
            commands.insert_resource(sward);
            started.running = Some(source.asset.id());
            #[cfg(feature = "render")]
            models.set_from_file(&asset.models);
        }
        Err(error) => error!("{name}: {error}"),
    }
}
