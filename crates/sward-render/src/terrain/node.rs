//! One node of the terrain on the GPU. Each part of it is made when it is first needed.

use glam::DVec2;
use sward::WaterMap;
use sward_plants::drawing::{GroundVertex, Image, Key, Land};
use wgpu::*;

use super::roads::Roads;
use super::water::NodeWater;
use crate::gpu::Gpu;

/// What nodes are made from.
pub(super) struct Source<'a> {
    pub(super) gpu: &'a Gpu,
    pub(super) land: &'a Land,
    pub(super) water: &'a WaterMap,
    pub(super) roads: &'a Roads,
    pub(super) layout: &'a BindGroupLayout,
    /// The bytes that have been uploaded.
    pub(super) bytes: u64,
}

pub(super) struct Node {
    vertices: Vec<GroundVertex>,
    pub(super) buffer: Buffer,
    /// Its lowest and its highest vertex.
    pub(super) heights: [f32; 2],
    /// With the sides that they were made for. A node that is all hole has none.
    pub(super) indices: Option<([bool; 4], Option<Buffer>)>,
    /// It is made with the indices.
    pub(super) water: Option<NodeWater>,
    relief: Option<TextureView>,
    /// Its relief and its roads, once the camera has seen it.
    pub(super) group: Option<BindGroup>,
}

impl Source<'_> {
    fn upload(&mut self, contents: &[u8], usage: BufferUsages) -> Buffer {
        self.bytes += contents.len() as u64;
        self.gpu.filled("terrain", contents, usage)
    }
}

impl Node {
    pub(super) fn new(key: Key, source: &mut Source<'_>) -> Self {
        let vertices = key.vertices(source.land);
        let heights = vertices.iter().fold([f32::MAX, f32::MIN], |[low, high], on| {
            [low.min(on.position[1]), high.max(on.position[1])]
        });
        let buffer = source.upload(bytemuck::cast_slice(&vertices), BufferUsages::VERTEX);
        Self { vertices, buffer, heights, indices: None, water: None, relief: None, group: None }
    }

    /// Makes its triangles and its water, unless they already meet such neighbors.
    pub(super) fn join(&mut self, key: Key, is_coarser: [bool; 4], source: &mut Source<'_>) {
        if self.indices.as_ref().is_some_and(|(sides, _)| *sides == is_coarser) {
            return;
        }
        let ground = &source.land.ground;
        let indices = key.indices(&self.vertices, ground.def().surface, is_coarser);
        let water = key.water(ground, source.water, &self.vertices, &indices);
        self.water =
            water.map(|mesh| NodeWater::new(&mesh, |bytes, usage| source.upload(bytes, usage)));
        let upload = || source.upload(bytemuck::cast_slice(&indices), BufferUsages::INDEX);
        self.indices = Some((is_coarser, (!indices.is_empty()).then(upload)));
    }

    /// Makes what only the camera's view needs.
    pub(super) fn dress(&mut self, key: Key, source: &mut Source<'_>) {
        if self.group.is_some() {
            return;
        }
        let relief = self.relief.get_or_insert_with(|| {
            let texture = key.relief(source.land);
            source.bytes += size_of_val(texture.pixels()) as u64;
            source.gpu.image(&Image::of_numbers(texture))
        });
        let def = source.land.ground.def();
        let corners =
            key.corners().map(|at| DVec2::from(def.origin) + at * DVec2::from(def.spacing));
        let roads = source.roads.in_node(corners);
        let roads = source.upload(bytemuck::cast_slice(&roads), BufferUsages::STORAGE);
        let resources = [BindingResource::TextureView(relief), roads.as_entire_binding()];
        self.group = Some(source.gpu.group(source.layout, resources));
    }
}
