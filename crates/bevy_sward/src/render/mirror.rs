//! The world's instances in the render world, kept up from its changes.

use std::collections::HashMap;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::render::MainWorld;
use bevy::render::render_resource::{Buffer, BufferInitDescriptor, BufferUsages};
use bevy::render::renderer::RenderDevice;
use bytemuck::{Pod, Zeroable};
use sward::shader::BatchBlock;
use sward::{Fade, Shadow};

use super::changes::{Changes, Part};
use super::gpu_models::GpuModels;
use super::stand::{Pivot, Stand};
use crate::Sward;
use crate::world::Serial;

pub(super) struct Resident {
    pub(super) stand: Stand,
    pub(super) instances: Buffer,
    /// The place of its model among the [`GpuModels`].
    pub(super) model: usize,
    pub(super) is_placed: bool,
    pub(super) block: BatchBlock,
    pub(super) fade: Option<Fade>,
    pub(super) shadow: Shadow,
}

#[derive(Resource, Default)]
pub(super) struct Mirror {
    /// Of the world and of the models.
    made_for: Option<(Serial, u64)>,
    pub(super) parts: HashMap<Part, Resident>,
}

struct Uploader<'a> {
    sward: &'a Sward,
    changes: &'a Changes,
    models: &'a GpuModels,
    device: &'a RenderDevice,
}

impl Uploader<'_> {
    fn sorted<T: Pod>(
        &self,
        mesh: &str,
        instances: &[T],
        pivot: impl Fn(&T) -> Pivot,
    ) -> Option<Resident> {
        let model = self.models.place_of(mesh)?;
        let packed = &self.models.all[model].packed;
        let (stand, order) = Stand::new(&Vec::from_iter(instances.iter().map(pivot)), packed)?;
        let sorted = Vec::from_iter(order.into_iter().map(|index| instances[index as usize]));
        let instances = self.device.create_buffer_with_data(&BufferInitDescriptor {
            label: Some("sward_instances"),
            contents: bytemuck::cast_slice(&sorted),
            usage: BufferUsages::VERTEX,
        });
        Some(Resident {
            stand,
            instances,
            model,
            is_placed: false,
            block: Zeroable::zeroed(),
            fade: None,
            shadow: default(),
        })
    }

    fn upload(&self, part: Part) -> Option<Resident> {
        let narrowed = |position: [f64; 3]| DVec3::from(position).as_vec3a();
        match part {
            Part::Batch(id) => {
                let batch = self.sward.batch(id)?;
                let resident =
                    self.sorted(&batch.mesh().name, batch.instances(), |&instance| Pivot {
                        position: narrowed(batch.position(instance)),
                        scale: batch.scale(instance),
                        variation: batch.variation(instance),
                    })?;
                let (block, layer) = (batch.shader_block([0.0; 3]), batch.layer());
                Some(Resident { block, fade: layer.fade, shadow: layer.shadow, ..resident })
            }
            Part::Plot(id, plot) => {
                let instances = Vec::from_iter(self.changes.plot(id, plot)?.values().copied());
                let resident =
                    self.sorted(&self.sward.placed(id)?.mesh().name, &instances, |instance| {
                        Pivot {
                            position: narrowed(instance.position),
                            scale: Vec3::from(instance.scale).abs().max_element(),
                            variation: instance.variation(),
                        }
                    })?;
                Some(Resident { is_placed: true, ..resident })
            }
        }
    }
}

pub(super) fn extract(
    mut main: ResMut<MainWorld>,
    mut mirror: ResMut<Mirror>,
    models: Res<GpuModels>,
    device: Res<RenderDevice>,
) {
    main.resource_scope(|main, mut changes: Mut<Changes>| {
        // The changes are of another world until the plugin's schedule has run for this one.
        let sward = main
            .get_resource::<Sward>()
            .filter(|sward| !Sward::is_other(Some(sward), &mut { changes.serial }));
        let made_for = sward.and(changes.serial).map(|serial| (serial, models.replacements));
        if std::mem::replace(&mut mirror.made_for, made_for) != made_for {
            mirror.parts.clear();
            sward.into_iter().for_each(|sward| changes.mark_all(sward));
        }
        let Some(sward) = sward else { return };
        let parts = std::mem::take(&mut changes.parts);
        let uploader = Uploader { sward, changes: &changes, models: &models, device: &device };
        for part in parts {
            match uploader.upload(part) {
                Some(resident) => mirror.parts.insert(part, resident),
                None => mirror.parts.remove(&part),
            };
        }
    });
}
