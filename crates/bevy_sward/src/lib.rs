//! [Sward](sward)'s vegetation in Bevy: scattered around viewers, following the ground, and swaying.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_sward::{SwardPlugin, SwardSource, SwardViewer};
//!
//! fn setup(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.insert_resource(SwardSource::new(assets.load("forest.toml")));
//!     commands.spawn((Camera3d::default(), SwardViewer::default()));
//! }
//!
//! App::new().add_plugins((DefaultPlugins, SwardPlugin::default())).add_systems(Startup, setup).run();
//! ```
//!
//! Once the file has loaded there is a [`Sward`] resource, which has every call of a
//! [`sward::World`]. `docs/guides/bevy.md` is the manual.

mod actors;
mod asset;
mod benders;
pub mod diagnostics;
mod files;
mod meshes;
mod messages;
mod places;
#[cfg(feature = "render")]
mod render;
mod schedule;
mod source;
mod surfaces;
mod tags;
mod viewers;
mod world;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

pub use actors::FollowGround;
pub use asset::SwardAsset;
pub use benders::SwardBender;
pub use messages::{Affected, ColliderMessage, FollowMessage, Subject, WorldStarted};
#[cfg(feature = "render")]
pub use render::{SwardModels, SwardTerrain, TerrainTile, WaterTile};
pub use schedule::SwardSystems;
pub use source::SwardSource;
pub use surfaces::SwardSurface;
#[cfg(feature = "render")]
pub use sward_plants;
pub use viewers::SwardViewer;
pub use world::Sward;
pub use {sward, sward_io};

/// Add it after Bevy's own plugins. It draws if they do, and otherwise runs as a server.
#[derive(Clone, Debug)]
pub struct SwardPlugin {
    schedule: InternedScheduleLabel,
}

impl SwardPlugin {
    /// Runs in an earlier schedule than [`PostUpdate`]. In a later one, new tiles of terrain would
    /// be missing for a frame.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for SwardPlugin {
    fn default() -> Self {
        Self::in_schedule(PostUpdate)
    }
}

impl Plugin for SwardPlugin {
    fn build(&self, app: &mut App) {
        use SwardSystems::*;
        let schedule = self.schedule;
        app.configure_sets(
            schedule,
            (Start, Track, Tick, Apply)
                .chain()
                .before(TransformSystems::Propagate)
                .before(VisibilitySystems::VisibilityPropagate)
                .before(VisibilitySystems::CalculateBounds)
                .before(AssetEventSystems),
        );
        let tracking =
            (tags::find_named, viewers::track, surfaces::track, actors::track, benders::track);
        app.init_resource::<viewers::Viewers>()
            .init_resource::<surfaces::Surfaces>()
            .init_resource::<actors::Actors>()
            .init_resource::<world::TickEvents>()
            .init_resource::<benders::Benders>()
            .add_observer(actors::untrack)
            .add_observer(actors::regroup::<Add>)
            .add_observer(actors::regroup::<Remove>)
            .add_message::<WorldStarted>()
            .add_message::<FollowMessage>()
            .add_message::<ColliderMessage>()
            .add_systems(schedule, tracking.chain().in_set(Track))
            .add_systems(schedule, world::tick.in_set(Tick))
            .add_systems(
                schedule,
                (actors::apply, messages::write, diagnostics::measure).in_set(Apply),
            );
        #[cfg(feature = "gltf")]
        app.add_systems(schedule, tags::find_in_extras.before(tags::find_named).in_set(Track));
        diagnostics::register(app);

        if app.is_plugin_added::<AssetPlugin>() {
            #[cfg(feature = "render")]
            render::build(app, schedule);
            let loader = asset::Loader::new(app.init_resource::<files::FailedLoads>().world());
            app.init_asset::<SwardAsset>()
                .register_asset_loader(loader)
                .add_systems(schedule, (source::start, files::retry_failed_loads).in_set(Start));
        }
    }

    fn finish(&self, app: &mut App) {
        if app.is_plugin_added::<AssetPlugin>()
            && !app.world().contains_resource::<Assets<SwardAsset>>()
        {
            error!(
                "add SwardPlugin after Bevy's own plugins: as it is, it loads and draws nothing"
            );
        }
    }
}
