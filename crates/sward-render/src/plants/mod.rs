//! Culls the plants in compute, and draws them indirectly.
//!
//! A bucket is one level of one variant of one model, in one view. It is one draw for each material.

mod instances;
mod jobs;
mod models;
mod pipelines;
#[cfg(test)]
mod tests;
mod wind;

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use sward::World;
use sward_plants::Model;
use wgpu::util::DrawIndexedIndirectArgs;
use wgpu::*;

use crate::frame::Frame;
use crate::frusta::{Frusta, VIEWS};
use crate::gpu::{Gpu, READ, WRITTEN};
use crate::materials::Materials;
use crate::pipelines::Output;
use crate::{Error, FrameStats, Measured};
use instances::Instances;
use jobs::{Jobs, Pushes};
use models::{GpuModel, Kind};
use pipelines::{Pipelines, Style};
use wind::Moment;
pub(crate) use wind::breeze;

const RECORD_BYTES: u64 = 64;

/// `shaders/cull.wgsl` says what each field is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Draw {
    args: DrawIndexedIndirectArgs,
    level: u32,
}

/// One part of one level of a model, which is a [`Draw`] for each view.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    style: Style,
    model: usize,
    material: usize,
    first_draw: u32,
}

pub(crate) struct Plants {
    pub(crate) instances: Instances,
    models: Vec<GpuModel>,
    by_name: BTreeMap<String, usize>,
    /// In the order of drawing. It is empty until the draws are made for the present models.
    steps: Vec<Step>,
    /// For each model, a bit for each view that may see it in this frame.
    views: Vec<u32>,
    /// The workgroups that this frame's jobs take.
    blocks: u32,
    /// The instances that this frame has no job for, and the records that it has room for.
    left_out: u64,
    record_room: u64,
    last: Option<Moment>,
    buffers: Buffers,
    /// Of the buffers for culling and for drawing.
    layouts: [BindGroupLayout; 2],
    culling: [ComputePipeline; 3],
    pipelines: Pipelines,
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

impl Buffers {
    fn new(gpu: &Gpu) -> Self {
        let storage = |label, usage| {
            let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | usage;
            gpu.buffer(label, size_of::<Kind>() as u64, usage)
        };
        let [jobs, pushes, records, tallies, lists] =
            ["jobs", "pushes", "records", "tallies", "lists"]
                .map(|label| storage(label, BufferUsages::empty()));
        let (kinds, draws) =
            (storage("kinds", BufferUsages::UNIFORM), storage("draws", BufferUsages::INDIRECT));
        Self { jobs, pushes, kinds, records, tallies, lists, draws }
    }
}

impl Plants {
    pub(crate) fn new(gpu: &Gpu, frame: &BindGroupLayout, material: &BindGroupLayout) -> Self {
        let one_kind = BindingType::Buffer {
            ty: BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let layouts = [
            gpu.layout(ShaderStages::COMPUTE, &[[READ; 4], [WRITTEN; 4]].concat()),
            gpu.layout(ShaderStages::VERTEX_FRAGMENT, &[one_kind, READ, READ, READ]),
        ];
        let parts = [
            include_str!("../shaders/cover.wgsl"),
            include_str!("../shaders/records.wgsl"),
            include_str!("../shaders/cull.wgsl"),
        ];
        let (module, layout) =
            (&gpu.shader("cull", &parts), gpu.pipeline_layout(&[frame, &layouts[0]]));
        let culling = ["cull", "allot", "sort"].map(|name| {
            gpu.device.create_compute_pipeline(&ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&layout),
                module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                cache: None,
            })
        });
        let (models, by_name, steps, views, blocks, left_out, record_room, last) =
            Default::default();
        Self {
            instances: Instances::new(gpu),
            buffers: Buffers::new(gpu),
            pipelines: Pipelines::new(gpu, [frame, material, &layouts[1]]),
            models,
            by_name,
            steps,
            views,
            blocks,
            left_out,
            record_room,
            last,
            layouts,
            culling,
        }
    }

    pub(crate) fn forget_world(&mut self) {
        self.instances.clear();
        self.last = None;
    }

    pub(crate) fn set_model(
        &mut self,
        gpu: &Gpu,
        materials: &mut Materials,
        mesh: &str,
        model: &Model,
    ) -> Result<(), Error> {
        let index = self.by_name.get(mesh).copied().unwrap_or(self.models.len());
        if index >= sward::limits::MESHES {
            return Err(Error::Invalid(format!("a renderer takes at most {index} models")));
        }
        let replaced = index..self.models.len().min(index + 1);
        self.models.splice(replaced, [GpuModel::new(gpu, materials, model)?]);
        self.by_name.insert(mesh.to_owned(), index);
        self.steps.clear();
        Ok(())
    }

    fn make_draws(&mut self, gpu: &Gpu) -> Result<(), Error> {
        let (mut draws, mut steps, mut level_count) = (Vec::new(), Vec::new(), 0);
        for (model, GpuModel { kind, mesh, parts }) in self.models.iter_mut().enumerate() {
            (kind.first_level, kind.first_draw) = (level_count, draws.len() as u32);
            level_count += kind.bucket_count();
            for &(level, ref part) in &*parts {
                let style = Style::new(&mesh.materials[part.material], level % kind.levels);
                steps.push(Step {
                    style,
                    model,
                    material: part.material,
                    first_draw: draws.len() as u32,
                });
                let (index_count, first_index) = (part.indices.len() as u32, part.indices.start);
                let args =
                    DrawIndexedIndirectArgs { index_count, first_index, ..Default::default() };
                draws.extend([Draw { args, level }; VIEWS]);
            }
        }
        gpu.put(&mut self.buffers.draws, "draws", &draws)?;
        steps.sort();
        self.steps = steps;
        Ok(())
    }

    /// Each model, with the wind of this frame and of the last.
    fn kinds(&self, now: &Moment, last: &Moment) -> Vec<Kind> {
        let kind = |(index, model): (usize, &GpuModel)| {
            let own = now.meshes[index];
            let (both, mut kind) = ([own, *last.meshes.get(index).unwrap_or(&own)], model.kind);
            (kind.states, kind.gives) = (both.map(|it| it.state), both.map(|it| it.give));
            kind.wind_bound = own.bound;
            kind
        };
        self.models.iter().enumerate().map(kind).collect()
    }

    pub(crate) fn prepare(
        &mut self,
        gpu: &Gpu,
        world: &World,
        (frusta, output): (&Frusta, Output),
        frame: &mut Frame,
        stats: &mut FrameStats,
    ) -> Result<(), Error> {
        if self.steps.is_empty() {
            self.make_draws(gpu)?;
        }
        let kind_of = |mesh: &str| self.by_name.get(mesh).copied();
        let camera = (frusta.camera, frame.steady_projections[0]);
        let now = Moment::new(world, camera, self.models.len(), kind_of);
        let has_motion = matches!(output, Output::Host(host) if host.motion.is_some());
        let last = self.last.as_ref().unwrap_or(&now);
        let (mut kinds, step) = (self.kinds(&now, last), (now.camera - last.camera).as_vec3());
        let pushes = [
            Pushes(&now.pushes, glam::Vec3::ZERO),
            Pushes(if has_motion { &last.pushes } else { &[] }, step),
        ];
        let Jobs { all, pushes, views, blocks, tallies, left_out } =
            Jobs::new(&self.instances, &mut kinds, kind_of, pushes, frusta, gpu.most_bytes() / 4);

        let (buffers, stride) = (&mut self.buffers, 1 + u64::from(has_motion));
        stats.candidates = all.iter().map(|job| u64::from(job.count)).sum();
        stats.frame_bytes += gpu.put(&mut buffers.jobs, "jobs", &all)?
            + gpu.put(&mut buffers.pushes, "pushes", &pushes)?
            + gpu.put(&mut buffers.kinds, "kinds", &kinds)?;
        let room = stats.candidates.min(gpu.most_bytes() / (stride * RECORD_BYTES));
        gpu.reserve(&mut buffers.records, "records", room * stride * RECORD_BYTES)?;
        gpu.reserve(&mut buffers.lists, "lists", room * 4 * (VIEWS as u64 + 1))?;
        gpu.reserve(&mut buffers.tallies, "tallies", 4 * tallies)?;

        frame.level_count = kinds.iter().map(Kind::bucket_count).sum();
        (frame.job_count, frame.record_room, frame.record_stride) =
            (all.len() as u32, room as u32, stride as u32);
        (frame.fronts, frame.steady_projections[1], frame.camera_step) =
            ([now.fronts, last.fronts], last.projection, step.into());
        let strongest = now.meshes.iter().map(|own| own.state.strength).fold(0.0, f32::max);
        frame.waves = (1.8 * strongest).min(0.6);
        (self.views, self.blocks, self.left_out, self.record_room, self.last) =
            (views, blocks, left_out, room, Some(now));
        for step in self.steps.iter().filter(|step| self.views[step.model] != 0) {
            self.pipelines.make(gpu, step.style, output);
            self.pipelines.make(gpu, step.style, Output::Shadow);
        }
        Ok(())
    }

    pub(crate) fn cull(
        &self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        frame_group: &BindGroup,
        timestamp_writes: Option<ComputePassTimestampWrites<'_>>,
    ) {
        let Buffers { jobs, pushes, kinds, records, tallies, lists, draws } = &self.buffers;
        let buffers = [&self.instances.buffer, jobs, pushes, kinds, records, tallies, lists, draws];
        encoder.clear_buffer(tallies, 0, None);
        let mut pass = encoder
            .begin_compute_pass(&ComputePassDescriptor { label: Some("cull"), timestamp_writes });
        pass.set_bind_group(0, frame_group, &[]);
        let group = gpu.group(&self.layouts[0], buffers.map(Buffer::as_entire_binding));
        pass.set_bind_group(1, &group, &[]);
        let rows = self.blocks.div_ceil(u16::MAX.into());
        let each_block = [self.blocks.div_ceil(rows.max(1)), rows, 1];
        let levels = self.models.iter().map(|model| model.kind.bucket_count()).fold(0, u32::max);
        let each_bucket = [self.models.len() as u32, levels, VIEWS as u32];
        for (pipeline, [x, y, z]) in self.culling.iter().zip([each_block, each_bucket, each_block])
        {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(x, y, z);
        }
    }

    pub(crate) fn draw(&self, gpu: &Gpu, pass: &mut RenderPass<'_>, view: usize, output: Output) {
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
        let key = |step: &Step| (step.style, step.model, step.material);
        for alike in self.steps.chunk_by(|a, b| key(a) == key(b)) {
            let (style, model, material) = key(&alike[0]);
            if self.views[model] >> view & 1 == 0 {
                continue;
            }
            let mesh = &self.models[model].mesh;
            pass.set_pipeline(self.pipelines.get(style, output));
            pass.set_bind_group(1, &mesh.materials[material].group, &[]);
            pass.set_bind_group(2, &group, &[(model * size_of::<Kind>()) as u32]);
            pass.set_vertex_buffer(0, mesh.vertices.slice(..));
            pass.set_index_buffer(mesh.indices.slice(..), IndexFormat::Uint32);
            for step in alike {
                let draw = step.first_draw as usize + view;
                pass.draw_indexed_indirect(draws, (draw * size_of::<Draw>()) as u64);
            }
        }
    }

    /// What the last frame drew, unless a model has changed since.
    pub(crate) fn count(&self, gpu: &Gpu) -> Result<Measured, Error> {
        let (draws, mut measured) =
            (gpu.read_all::<Draw>(&self.buffers.draws)?, Measured::default());
        for GpuModel { kind, .. } in self.models.iter().filter(|_| !self.steps.is_empty()) {
            let own = &draws[kind.first_draw as usize..][..kind.draw_count as usize * VIEWS];
            for level in own.chunk_by(|a, b| a.level == b.level) {
                for (index, Draw { args, .. }) in level.iter().enumerate() {
                    let (instances, triangles) = match index % VIEWS {
                        0 => (&mut measured.instances, &mut measured.triangles),
                        _ => (&mut measured.shadow_instances, &mut measured.shadow_triangles),
                    };
                    let count = u64::from(args.instance_count);
                    *instances += if index < VIEWS { count } else { 0 };
                    *triangles += count * u64::from(args.index_count / 3);
                }
            }
        }
        let records = u64::from(gpu.read_all::<u32>(&self.buffers.tallies)?[0]);
        measured.left_out = self.left_out + records.saturating_sub(self.record_room);
        Ok(measured)
    }
}
