//! Draws the plants, the terrain and the water through Bevy's own passes.
//!
//! Each model has a few entities with a [`PlantMaterial`] and a stand-in mesh, so Bevy queues them
//! in every pass and gives them its lights. Their draw functions are then swapped for ones that
//! draw Sward's instances.

mod culling;
mod draw;
mod fading;
mod gpu_models;
mod material;
mod mirror;
mod models;
mod spawning;
mod stand_ins;
mod terrain;
mod water;
mod wind;

use bevy::diagnostic::{Diagnostic, RegisterDiagnostic};
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use bevy::render::{GpuResourceAppExt, Render, RenderApp, RenderSystems};

use crate::SwardSystems;
use crate::diagnostics::UPLOADED_BYTES;
pub(crate) use material::PlantMaterial;
pub use models::SwardModels;
pub(crate) use models::{Models, models_of};
pub use terrain::{SwardTerrain, TerrainTile};
pub use water::WaterTile;

pub(crate) fn build(app: &mut App, schedule: InternedScheduleLabel) {
    app.init_resource::<SwardModels>();
    if app.get_sub_app(RenderApp).is_none() || !app.is_plugin_added::<bevy::pbr::PbrPlugin>() {
        return;
    }
    material::add_shader(app);
    let plants = (spawning::note_used_meshes, spawning::spawn_stand_ins).chain();
    app.register_diagnostic(Diagnostic::new(UPLOADED_BYTES));
    app.add_plugins(MaterialPlugin::<PlantMaterial>::default())
        .init_resource::<stand_ins::StandIns>()
        .add_systems(schedule, (plants, terrain::update).in_set(SwardSystems::Apply));

    let render = app.sub_app_mut(RenderApp);
    draw::register(render);
    render
        .init_gpu_resource::<gpu_models::GpuModels>()
        .init_gpu_resource::<mirror::Mirror>()
        .init_gpu_resource::<wind::FrameWind>()
        .init_gpu_resource::<culling::Visible>()
        .add_systems(ExtractSchedule, (gpu_models::extract, mirror::extract, wind::extract).chain())
        .add_systems(Render, culling::cull.in_set(RenderSystems::PrepareResources));
}
