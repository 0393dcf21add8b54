//! Culls the plants in compute, and draws them indirectly.
//!
//! A bucket is one level of one variant of one model, in one view. Each is one draw.

mod instances;
mod jobs;
mod models;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use sward::World;
use sward_plants::Model;
use wgpu::util::DrawIndexedIndirectArgs;
use wgpu::*;

use crate::frame::Frame;
use crate::frusta::{Frusta, VIEWS};
use crate::gpu::{FILTERED, Gpu, Output, READ, Stages, WRITTEN, layers_of};
use crate::{Error, FrameStats, Measured};
use instances::Instances;
use jobs::Jobs;
pub(crate) use models::VERTICES;
use models::{GpuModel, Kind};

const RECORD_BYTES: u64 = 64;
const WORKGROUP: u32 = 256;
/// Three levels of a mesh, and the impostor.
const PIPELINES: usize = 4;

pub(crate) struct Plants {
    pub(crate) instances: Instances,
    models: Vec<GpuModel>,
    by_name: BTreeMap<String, usize>,
    level_count: u32,
    /// For each model, a bit for each view that may see it in this frame.
    views: Vec<u32>,
    buffers: Buffers,
    /// Of the buffers for culling and for drawing, and of a model's textures.
    layouts: [BindGroupLayout; 3],
    culling: [ComputePipeline; 3],
    lit: [RenderPipeline; PIPELINES],
    casting: [RenderPipeline; PIPELINES],
}

struct Buffers {
    jobs: Buffer,
    pushes: Buffer,
    kinds: Buffer,
    records: Buffer,
    tallies: Buffer,
    lists: Buffer,
    draws: Buffer,
}

impl Plants {
    pub(crate) fn new(gpu: &Gpu, frame: &BindGroupLayout) -> Self {
        let one_kind = BindingType::Buffer {
            ty: BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let layouts = [
            gpu.layout(ShaderStages::COMPUTE, &[[READ; 4], [WRITTEN; 4]].concat()),
            gpu.layout(ShaderStages::VERTEX_FRAGMENT, &[one_kind, READ, READ, READ]),
            gpu.layout(ShaderStages::FRAGMENT, &[layers_of(FILTERED); 3]),
        ];
        let records = include_str!("../shaders/records.wgsl");
        let module = &gpu.shader("cull", &[records, include_str!("../shaders/cull.wgsl")]);
        let layout = gpu.pipeline_layout(&[frame, &layouts[0]]);
        let culling = ["cull", "allot", "sort"].map(|name| {
            let (label, entry_point, layout) = (Some(name), Some(name), Some(&layout));
            gpu.device.create_compute_pipeline(&ComputePipelineDescriptor {
                label,
                layout,
                module,
                entry_point,
                compilation_options: Default::default(),
                cache: None,
            })
        });
        let module = &gpu.shader(
            "plants",
            &[
                records,
                include_str!("../shaders/light.wgsl"),
                include_str!("../shaders/plants.wgsl"),
            ],
        );
        let pipelines = |output, mesh: [&str; 2], impostor: &str| {
            [2.0, 1.0, 0.0, -1.0].map(|detail| {
                let [vertex, fragment] = if detail < 0.0 { ["impostor", impostor] } else { mesh };
                let stages = Stages {
                    module,
                    vertex,
                    fragment: Some(fragment),
                    buffers: &[VERTICES],
                    constants: &[("most_detail", detail)],
                };
                gpu.pipeline(&[frame, &layouts[1], &layouts[2]], output, stages)
            })
        };
        let storage = |label, usage| {
            gpu.buffer(
                label,
                size_of::<Kind>() as u64,
                BufferUsages::STORAGE | BufferUsages::COPY_SRC | usage,
            )
        };
        let [jobs, pushes, records, tallies, lists] =
            ["jobs", "pushes", "records", "tallies", "lists"]
                .map(|label| storage(label, BufferUsages::empty()));
        let (kinds, draws) =
            (storage("kinds", BufferUsages::UNIFORM), storage("draws", BufferUsages::INDIRECT));
        let (models, by_name, level_count, views) = Default::default();
        Self {
            instances: Instances::new(gpu),
            buffers: Buffers { jobs, pushes, kinds, records, tallies, lists, draws },
            lit: pipelines(Output::Lit, ["mesh", "light_mesh"], "light_impostor"),
            casting: pipelines(Output::Shadow, ["mesh_caster", "cast_mesh"], "cast_impostor"),
            models,
            by_name,
            level_count,
            views,
            layouts,
            culling,
        }
    }

    pub(crate) fn set_model(&mut self, gpu: &Gpu, mesh: &str, model: &Model) -> Result<(), Error> {
        let index = self.by_name.get(mesh).copied().unwrap_or(self.models.len());
        if index >= sward::limits::MESHES {
            return Err(Error::Invalid(format!("a renderer takes at most {index} models")));
        }
        let replaced = index..self.models.len().min(index + 1);
        self.models.splice(replaced, [GpuModel::new(gpu, &self.layouts[2], model)?]);
        self.by_name.insert(mesh.to_owned(), index);

        self.level_count = 0;
        for model in &mut self.models {
            model.kind.first_level = self.level_count;
            self.level_count += model.levels.len() as u32;
        }
        let levels = self.models.iter().flat_map(|model| &model.levels);
        let draws = levels.map(|indices| DrawIndexedIndirectArgs {
            index_count: indices.len() as u32,
            first_index: indices.start,
            ..Default::default()
        });
        gpu.put(&mut self.buffers.draws, "draws", &Vec::from_iter(draws).repeat(VIEWS))?;
        gpu.reserve(
            &mut self.buffers.tallies,
            "tallies",
            8 + 12 * VIEWS as u64 * u64::from(self.level_count),
        )
    }

    /// Each model with this frame's wind.
    fn kinds(&self, world: &World) -> Vec<Kind> {
        let mut kinds: Vec<_> = self.models.iter().map(|model| model.kind).collect();
        for frame in world.wind().map(|wind| wind.frame()).iter() {
            for (name, state, give) in frame.meshes() {
                let Some(kind) = self.by_name.get(name).map(|&index| &mut kinds[index]) else {
                    continue;
                };
                (kind.state, kind.give, kind.wind_bound) = (*state, *give, frame.bound(name));
            }
        }
        kinds
    }

    pub(crate) fn prepare(
        &mut self,
        gpu: &Gpu,
        world: &World,
        frusta: &Frusta,
        frame: &mut Frame,
        stats: &mut FrameStats,
    ) -> Result<(), Error> {
        let kinds = self.kinds(world);
        let kind_of = |mesh: &str| self.by_name.get(mesh).copied();
        let Jobs { all, pushes, views } =
            Jobs::new(&self.instances, &kinds, kind_of, world, frusta);
        let buffers = &mut self.buffers;
        stats.candidates = all.iter().map(|job| u64::from(job.count)).sum();
        stats.frame_bytes += gpu.put(&mut buffers.jobs, "jobs", &all)?
            + gpu.put(&mut buffers.pushes, "pushes", &pushes)?
            + gpu.put(&mut buffers.kinds, "kinds", &kinds)?;
        let room = stats.candidates.min(gpu.most_bytes() / RECORD_BYTES);
        gpu.reserve(&mut buffers.records, "records", room * RECORD_BYTES)?;
        gpu.reserve(&mut buffers.lists, "lists", room * 4 * (VIEWS as u64 + 1))?;
        (frame.level_count, frame.job_count, frame.record_room, self.views) =
            (self.level_count, all.len() as u32, room as u32, views);
        frame.fronts = world.wind().map_or(frame.fronts, |wind| *wind.frame().fronts());
        let strongest = kinds.iter().map(|kind| kind.state.strength).fold(0.0, f32::max);
        frame.waves = (3.0 * strongest).min(0.9);
        Ok(())
    }

    pub(crate) fn cull(
        &self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        frame_group: &BindGroup,
        frame: &Frame,
        timestamp_writes: Option<ComputePassTimestampWrites<'_>>,
    ) {
        let Buffers { jobs, pushes, kinds, records, tallies, lists, draws } = &self.buffers;
        let buffers = [&self.instances.buffer, jobs, pushes, kinds, records, tallies, lists, draws];
        encoder.clear_buffer(tallies, 0, None);
        let mut pass = encoder
            .begin_compute_pass(&ComputePassDescriptor { label: Some("cull"), timestamp_writes });
        pass.set_bind_group(0, frame_group, &[]);
        pass.set_bind_group(
            1,
            &gpu.group(&self.layouts[0], buffers.map(Buffer::as_entire_binding)),
            &[],
        );
        let groups = [
            frame.job_count,
            (VIEWS as u32 * self.level_count).div_ceil(WORKGROUP),
            frame.record_room.div_ceil(4 * WORKGROUP),
        ];
        for (pipeline, groups) in self.culling.iter().zip(groups) {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(groups.min(u16::MAX.into()), 1, 1);
        }
    }

    /// The finest levels come first, since they are in front.
    pub(crate) fn draw(&self, gpu: &Gpu, pass: &mut RenderPass<'_>, view: usize) {
        let Buffers { kinds, records, tallies, lists, draws, .. } = &self.buffers;
        let one_kind = BindingResource::Buffer(BufferBinding {
            buffer: kinds,
            offset: 0,
            size: BufferSize::new(size_of::<Kind>() as u64),
        });
        let group = gpu.group(
            &self.layouts[1],
            [one_kind].into_iter().chain([records, tallies, lists].map(Buffer::as_entire_binding)),
        );
        for (number, pipeline) in (0..).zip(if view == 0 { &self.lit } else { &self.casting }) {
            pass.set_pipeline(pipeline);
            for (index, model) in self
                .models
                .iter()
                .enumerate()
                .filter(|(index, _)| self.views[*index] >> view & 1 == 1)
            {
                let Kind { first_level, levels, has_impostor, .. } = model.kind;
                let level = match levels - has_impostor {
                    meshes if number < meshes => number,
                    meshes if number as usize == PIPELINES - 1 && has_impostor == 1 => meshes,
                    _ => continue,
                };
                pass.set_bind_group(1, &group, &[(index * size_of::<Kind>()) as u32]);
                pass.set_bind_group(2, &model.textures, &[]);
                pass.set_vertex_buffer(0, model.vertices.slice(..));
                pass.set_index_buffer(model.indices.slice(..), IndexFormat::Uint32);
                for level in (level..model.levels.len() as u32).step_by(levels as usize) {
                    let bucket = view as u32 * self.level_count + first_level + level;
                    pass.draw_indexed_indirect(
                        draws,
                        u64::from(bucket) * size_of::<DrawIndexedIndirectArgs>() as u64,
                    );
                }
            }
        }
    }

    pub(crate) fn count(&self, gpu: &Gpu) -> Result<Measured, Error> {
        let draws: Vec<DrawIndexedIndirectArgs> = gpu.read_all(&self.buffers.draws)?;
        let (seen, casting) =
            draws[..VIEWS * self.level_count as usize].split_at(self.level_count as usize);
        let [(instances, triangles), (shadow_instances, shadow_triangles)] =
            [seen, casting].map(|draws| {
                let counts = draws
                    .iter()
                    .map(|draw| (u64::from(draw.instance_count), u64::from(draw.index_count / 3)));
                counts.fold((0, 0), |sum, (count, each)| (sum.0 + count, sum.1 + count * each))
            });
        let left_out = u64::from(gpu.read_all::<u32>(&self.buffers.tallies)?[0])
            .saturating_sub(gpu.most_bytes() / RECORD_BYTES);
        Ok(Measured {
            passes: Vec::new(),
            instances,
            triangles,
            shadow_instances,
            shadow_triangles,
            left_out,
        })
    }
}
