//! Draws a stand-in's instances, where Bevy would draw its mesh.

use std::sync::Arc;

use bevy::core_pipeline::core_3d::AlphaMask3d;
use bevy::core_pipeline::prepass::AlphaMask3dPrepass;
use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::SRes;
use bevy::material::labels::DrawFunctionLabel;
use bevy::pbr::*;
use bevy::prelude::*;
use bevy::render::erased_render_asset::{ErasedRenderAssets, prepare_erased_assets};
use bevy::render::render_phase::*;
use bevy::render::render_resource::IndexFormat;
use bevy::render::{Render, RenderSystems};

use super::culling::{PartBlock, Visible};
use super::gpu_models::GpuModels;
use super::material::PlantMaterial;

type DrawLit = (
    SetItemPipeline,
    SetMeshViewBindGroup<0>,
    SetMeshViewBindingArrayBindGroup<1>,
    SetMeshBindGroup<2>,
    SetMaterialBindGroup<3>,
    DrawRuns,
);
type DrawUnlit = (
    SetItemPipeline,
    SetPrepassViewBindGroup<0>,
    SetPrepassViewEmptyBindGroup<1>,
    SetMeshBindGroup<2>,
    SetMaterialBindGroup<3>,
    DrawRuns,
);

struct DrawRuns;

impl<P: PhaseItem> RenderCommand<P> for DrawRuns {
    type Param = (SRes<GpuModels>, SRes<Visible>);
    type ViewQuery = Entity;
    type ItemQuery = ();

    fn render<'w>(
        item: &P,
        view: Entity,
        _: Option<()>,
        (models, visible): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let (models, visible) = (models.into_inner(), visible.into_inner());
        let found = || {
            let drawn = models.stand_ins.get(&item.main_entity())?;
            Some((
                &models.all[drawn.0],
                visible.runs.get(&view)?.get(drawn)?,
                visible.blocks.buffer()?,
            ))
        };
        let Some((model, runs, blocks)) = found().filter(|(_, runs, _)| !runs.is_empty()) else {
            return RenderCommandResult::Skip;
        };
        pass.set_vertex_buffer(0, model.vertices.slice(..));
        pass.set_index_buffer(model.indices.slice(..), IndexFormat::Uint32);
        for run in runs {
            pass.set_vertex_buffer(
                1,
                blocks.slice(u64::from(run.block) * size_of::<PartBlock>() as u64..),
            );
            pass.set_vertex_buffer(2, run.instances.slice(..));
            // The shader ignores the colors of a part with no tint, so any large enough buffer will do.
            pass.set_vertex_buffer(3, run.colors.as_ref().unwrap_or(&run.instances).slice(..));
            pass.draw_indexed(run.indices.clone(), 0, run.slots.clone());
        }
        RenderCommandResult::Success
    }
}

/// A material that has just been prepared is not shared yet.
fn take_over(
    mut materials: ResMut<ErasedRenderAssets<PreparedMaterial>>,
    lit: Res<DrawFunctions<AlphaMask3d>>,
    prepass: Res<DrawFunctions<AlphaMask3dPrepass>>,
    shadow: Res<DrawFunctions<Shadow>>,
) {
    let ours = [
        (MainPassAlphaMaskDrawFunction.intern(), lit.read().id::<DrawLit>()),
        (PrepassAlphaMaskDrawFunction.intern(), prepass.read().id::<DrawUnlit>()),
        (ShadowsDrawFunction.intern(), shadow.read().id::<DrawUnlit>()),
    ];
    let plants = materials.iter_mut().filter(|(id, _)| id.try_typed::<PlantMaterial>().is_ok());
    for properties in plants.filter_map(|(_, material)| Arc::get_mut(&mut material.properties)) {
        properties.draw_functions = ours.into_iter().collect();
    }
}

pub(super) fn register(render: &mut SubApp) {
    let prepare = prepare_erased_assets::<MeshMaterial3d<PlantMaterial>>;
    render
        .add_render_command::<AlphaMask3d, DrawLit>()
        .add_render_command::<AlphaMask3dPrepass, DrawUnlit>()
        .add_render_command::<Shadow, DrawUnlit>()
        .add_systems(Render, take_over.after(prepare).in_set(RenderSystems::PrepareAssets));
}
