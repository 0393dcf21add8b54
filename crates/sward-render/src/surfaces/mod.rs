//! Draws the world's surfaces. Those with the same triangles are one instanced draw.

mod shapes;

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Mat4};
use sward::{Triangles, World};
use sward_plants::Model;
use wgpu::*;

use crate::frusta::{Frusta, VIEWS, wrapped};
use crate::gpu::Gpu;
use crate::materials::{Materials, VERTICES};
use crate::pipelines::{LIGHTING, Output, Stages};
use crate::{Error, FrameStats};
use shapes::Shape;

/// `shaders/surfaces.wgsl` says what each field is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Pose {
    rows: [[f32; 4]; 3],
    place: [f32; 3],
}

const POSES: VertexBufferLayout<'static> = VertexBufferLayout {
    array_stride: size_of::<Pose>() as u64,
    step_mode: VertexStepMode::Instance,
    attributes: &vertex_attr_array![8 => Float32x4, 9 => Float32x4, 10 => Float32x4, 11 => Float32x3],
};

const POSITIONS: VertexBufferLayout<'static> = VertexBufferLayout {
    array_stride: 12,
    step_mode: VertexStepMode::Vertex,
    attributes: &vertex_attr_array![0 => Float32x3],
};

pub(crate) struct Surfaces {
    /// By the identity of their triangles.
    shapes: BTreeMap<usize, Shape>,
    /// For each view, the shapes in it, each with its range of `poses`.
    shown: [Vec<(usize, Range<u32>)>; VIEWS],
    poses: Buffer,
    /// For plain shapes and for models: one to light them, and one to cast their shadows.
    pipelines: [[RenderPipeline; 2]; 2],
}

impl Surfaces {
    pub(crate) fn new(gpu: &Gpu, frame: &BindGroupLayout, material: &BindGroupLayout) -> Self {
        let parts = [
            LIGHTING,
            include_str!("../shaders/materials.wgsl"),
            include_str!("../shaders/surfaces.wgsl"),
        ];
        let module = &gpu.shader("surfaces", &parts);
        let pair = |groups: &[&BindGroupLayout], vertices, vertex, [lit, casting]: [_; 2]| {
            let buffers = &[vertices, POSES];
            [(Output::Lit, lit), (Output::Shadow, casting)].map(|(output, fragment)| {
                let constants = &[("has_maps", 1.0)];
                let stages =
                    Stages { module, vertex, fragment, buffers, constants, cull_mode: None };
                gpu.pipeline(groups, output, stages)
            })
        };
        let pipelines = [
            pair(&[frame], POSITIONS, "plain", [Some("light_plain"), None]),
            pair(&[frame, material], VERTICES, "model", [Some("light_model"), Some("cast_model")]),
        ];
        let poses = gpu.buffer("poses", 4096, BufferUsages::VERTEX);
        Self { shapes: BTreeMap::new(), shown: Default::default(), poses, pipelines }
    }

    pub(crate) fn set_model(
        &mut self,
        gpu: &Gpu,
        materials: &mut Materials,
        triangles: &Triangles,
        model: &Model,
    ) -> Result<(), Error> {
        let shape = Shape::of_model(gpu, materials, triangles, model)?;
        self.shapes.insert(triangles.identity(), shape);
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        self.shapes.clear();
    }

    pub(crate) fn prepare(
        &mut self,
        gpu: &Gpu,
        world: &World,
        frusta: &Frusta,
        stats: &mut FrameStats,
    ) -> Result<(), Error> {
        let mut seen = Vec::new();
        self.shapes.values_mut().for_each(|shape| shape.is_used = false);
        // The surface of a placed instance is drawn with its group.
        for (id, surface) in world.surfaces().filter(|(_, surface)| surface.placed.is_none()) {
            let Some((bounds, now)) = world.surface_bounds(id).zip(world.surface_transform(id))
            else {
                continue;
            };
            let views =
                frusta.views_of(bounds.map(|at| (DVec3::from(at) - frusta.camera).as_vec3()));
            let identity = surface.triangles.identity();
            if views != 0 && !self.shapes.contains_key(&identity) {
                let shape = Shape::plain(gpu, &surface.triangles)?;
                stats.terrain_bytes += shape.mesh.vertices.size() + shape.mesh.indices.size();
                self.shapes.insert(identity, shape);
            }
            self.shapes.entry(identity).and_modify(|shape| shape.is_used = true);
            let matrix = Mat4::from_cols_array_2d(&now.matrix(frusta.camera.into()));
            let rows = [0, 1, 2].map(|row| matrix.row(row).into());
            let pose = Pose { rows, place: wrapped(surface.position).as_vec3().into() };
            seen.extend((views != 0).then_some((identity, views, pose)));
        }
        self.shapes.retain(|_, shape| shape.is_used || shape.has_model());

        seen.sort_by_key(|&(identity, ..)| identity);
        let mut poses = Vec::new();
        for (view, shown) in self.shown.iter_mut().enumerate() {
            shown.clear();
            for alike in seen.chunk_by(|a, b| a.0 == b.0) {
                let first = poses.len() as u32;
                poses.extend(alike.iter().filter(|one| one.1 >> view & 1 == 1).map(|one| one.2));
                let range = first..poses.len() as u32;
                shown.extend((!range.is_empty()).then_some((alike[0].0, range)));
            }
        }
        let triangles = |(identity, poses): &(usize, Range<u32>)| {
            self.shapes[identity].mesh.indices.size() / 12 * poses.len() as u64
        };
        stats.terrain_triangles += self.shown[0].iter().map(triangles).sum::<u64>();
        stats.frame_bytes += gpu.put(&mut self.poses, "poses", &poses)?;
        Ok(())
    }

    pub(crate) fn draw(&self, pass: &mut RenderPass<'_>, view: usize) {
        for (identity, poses) in &self.shown[view] {
            let shape @ Shape { mesh, parts, .. } = &self.shapes[identity];
            pass.set_pipeline(&self.pipelines[usize::from(shape.has_model())][view.min(1)]);
            pass.set_vertex_buffer(0, mesh.vertices.slice(..));
            pass.set_vertex_buffer(1, self.poses.slice(..));
            pass.set_index_buffer(mesh.indices.slice(..), IndexFormat::Uint32);
            for part in parts {
                if let Some(material) = mesh.materials.get(part.material) {
                    pass.set_bind_group(1, &material.group, &[]);
                }
                pass.draw_indexed(part.indices.clone(), 0, poses.clone());
            }
        }
    }
}
