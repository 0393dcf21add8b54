//! The draw layer's parts, each in a vertex buffer, with another for the colors of a tinted one.

use bevy::diagnostic::{DiagnosticMeasurement, DiagnosticsStore};
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::render::MainWorld;
use bevy::render::render_resource::{Buffer, BufferDescriptor, BufferUsages};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use sward::draw::{self, Change, ColorFormat, DrawDef, DrawSet, Grouping, Layout, Part};

use super::gpu_models::GpuModels;
use crate::Sward;
use crate::diagnostics::UPLOADED_BYTES;

pub(super) struct GpuPart {
    pub(super) instances: Buffer,
    /// From when the part first has a tint.
    pub(super) colors: Option<Buffer>,
    /// The place of its model among the [`GpuModels`], once it has one.
    pub(super) model: Option<usize>,
}

#[derive(Resource)]
pub(super) struct Mirror {
    set: DrawSet,
    /// By the index of a part's id.
    buffers: Vec<Option<GpuPart>>,
    /// The revision of the models that `set` and `buffers` know of.
    models: Option<u64>,
}

impl Default for Mirror {
    fn default() -> Self {
        let mut def = DrawDef::default();
        (def.layout, def.grouping) = (Layout::Packed, Grouping::Sorted);
        Self { set: DrawSet::new(def), buffers: Vec::new(), models: None }
    }
}

impl Mirror {
    pub(super) fn parts(&self) -> impl Iterator<Item = (Part<'_>, &GpuPart)> {
        self.set.parts().filter_map(|part| Some((part, self.buffers[part.id().index()].as_ref()?)))
    }

    fn take_models(&mut self, models: &GpuModels) {
        if self.models.replace(models.revision) == Some(models.revision) {
            return;
        }
        for model in &models.all {
            self.set.set_lods(&model.mesh, &model.packed.lods()).expect("the model is valid");
        }
        for part in self.set.parts() {
            if let Some(own) = &mut self.buffers[part.id().index()] {
                own.model = models.place_of(&part.mesh().name);
            }
        }
    }

    /// Uploads what has changed, and returns the number of bytes.
    fn sync(
        &mut self,
        sward: &Sward,
        models: &GpuModels,
        device: &RenderDevice,
        queue: &RenderQueue,
    ) -> usize {
        self.take_models(models);
        // Each view chooses its own LODs, so any camera will do. The world's budget sets the pace.
        let (camera, mut uploaded) = (draw::Camera::orthographic([0.0; 3], 1.0), 0);
        let new_buffer = |label, size: usize| {
            device.create_buffer(&BufferDescriptor {
                label: Some(label),
                size: size as u64,
                usage: BufferUsages::VERTEX | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        };
        for change in self.set.settle(sward, &camera) {
            match change {
                Change::Added(part) => {
                    let instances = new_buffer("sward_instances", part.capacity() * part.stride());
                    let (index, model) = (part.id().index(), models.place_of(&part.mesh().name));
                    self.buffers.resize_with(self.buffers.len().max(index + 1), || None);
                    self.buffers[index] = Some(GpuPart { instances, colors: None, model });
                }
                Change::Dirty(part, slots) => {
                    let Some(own) = &mut self.buffers[part.id().index()] else { continue };
                    let bytes = slots.start * part.stride()..slots.end * part.stride();
                    uploaded += bytes.len();
                    queue.write_buffer(
                        &own.instances,
                        bytes.start as u64,
                        &part.packed_bytes()[bytes],
                    );
                    if part.tinter().is_some() {
                        let new = || new_buffer("sward_colors", 4 * part.capacity());
                        let (start, mut bytes) = (4 * slots.start as u64, vec![0; 4 * slots.len()]);
                        part.write_colors(slots, ColorFormat::Srgba8, &mut bytes)
                            .expect("dirty slots are in use");
                        uploaded += bytes.len();
                        queue.write_buffer(own.colors.get_or_insert_with(new), start, &bytes);
                    }
                }
                Change::Removed(id) => self.buffers[id.index()] = None,
                // Counts, bounds and settings are read again for each frame.
                _ => {}
            }
        }
        uploaded
    }
}

pub(super) fn extract(
    mut main: ResMut<MainWorld>,
    mut mirror: ResMut<Mirror>,
    models: Res<GpuModels>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let Some(sward) = main.get_resource::<Sward>() else {
        if mirror.models.is_some() {
            *mirror = default();
        }
        return;
    };
    let value = mirror.sync(sward, &models, &device, &queue) as f64;
    if let Some(uploaded) = main.resource_mut::<DiagnosticsStore>().get_mut(&UPLOADED_BYTES) {
        uploaded.add_measurement(DiagnosticMeasurement { time: Instant::now(), value });
    }
}
