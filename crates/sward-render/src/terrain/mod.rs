//! The ground as a quadtree of meshes around the camera, kept up from its journal, and its water.

mod cover;
mod water;

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec3Swizzles};
use sward::{Ground, GroundCursor, WaterMap};
use sward_plants::drawing::{GroundVertex, Key, nodes_around};
use wgpu::*;

use crate::frame::Frame;
use crate::frusta::Frusta;
use crate::gpu::{Gpu, Output, Stages};
use crate::{Error, FrameStats};
pub(crate) use cover::Cover;
use water::NodeWater;

struct Node {
    vertices: Vec<GroundVertex>,
    buffer: Buffer,
    /// Its lowest and its highest vertex.
    heights: [f32; 2],
    /// With the sides that they were made for. A node that is all hole has none.
    indices: Option<([bool; 4], Option<Buffer>)>,
    /// It is made with the indices.
    water: Option<NodeWater>,
}

pub(crate) struct Terrain {
    /// With the snapshot that it has read up to.
    source: Option<(GroundCursor, Ground)>,
    water: WaterMap,
    tree_line: [f32; 2],
    nodes: BTreeMap<Key, Node>,
    /// This frame's, nearest first, each with a bit for each view that sees it.
    shown: Vec<(Key, u32)>,
    /// Those of them whose water the camera sees, each with its place among the corners.
    shown_water: Vec<(Key, u32)>,
    corners: Buffer,
    pipelines: [RenderPipeline; 2],
    water_pipeline: RenderPipeline,
}

impl Terrain {
    pub(crate) fn new(gpu: &Gpu, frame: &BindGroupLayout) -> Self {
        let module = &gpu.shader(
            "terrain",
            &[include_str!("../shaders/light.wgsl"), include_str!("../shaders/terrain.wgsl")],
        );
        let buffers = &[
            VertexBufferLayout {
                array_stride: size_of::<GroundVertex>() as u64,
                step_mode: VertexStepMode::Vertex,
                attributes: &vertex_attr_array![0 => Float32x3, 1 => Snorm8x4],
            },
            VertexBufferLayout {
                array_stride: 8,
                step_mode: VertexStepMode::Instance,
                attributes: &vertex_attr_array![2 => Float32x2],
            },
        ];
        let pipelines =
            [(Output::Lit, Some("fragment")), (Output::Shadow, None)].map(|(output, fragment)| {
                gpu.pipeline(
                    &[frame],
                    output,
                    Stages { module, vertex: "vertex", fragment, buffers, constants: &[] },
                )
            });
        let (source, tree_line, nodes, shown, shown_water) = Default::default();
        Self {
            source,
            tree_line,
            nodes,
            shown,
            shown_water,
            water: WaterMap::default(),
            water_pipeline: water::pipeline(gpu, frame, buffers[1].clone()),
            corners: gpu.buffer("corners", 4096, BufferUsages::VERTEX),
            pipelines,
        }
    }

    pub(crate) fn clear(&mut self) {
        (self.source, self.nodes) = Default::default();
    }

    /// Drops the nodes that edits have reached, and tells of each area, or of all.
    pub(crate) fn take_changes(&mut self, ground: &Ground, mut tell: impl FnMut(Option<[f64; 4]>)) {
        let (cursor, snapshot) =
            self.source.get_or_insert_with(|| (ground.cursor(), ground.clone()));
        let changes = cursor.read();
        if self.nodes.is_empty()
            || changes.iter().flat_map(|changes| &changes.tiles).any(|tile| tile.loaded)
        {
            // Hills under a hundred meters or so have no tree line.
            let [low, high] = ground.unedited().height_range().unwrap_or_default();
            self.tree_line = [0.5, 0.72].map(|share| low + share * (high - low).max(300.0));
        }
        let Some(changes) = changes else { return };
        *snapshot = changes.ground;
        if changes.fell_behind {
            self.nodes.clear();
            tell(None);
        }
        for tile in changes.tiles {
            self.nodes.retain(|key, _| !key.is_reached_by(&tile));
            tell(Some(tile.area));
        }
    }

    /// Takes the world's water, and returns whether that has changed.
    pub(crate) fn take_water(&mut self, water: WaterMap) -> bool {
        let has_changed = water.revision() != self.water.revision();
        if has_changed {
            self.nodes.values_mut().for_each(|node| node.indices = None);
        }
        self.water = water;
        has_changed
    }

    pub(crate) fn prepare(
        &mut self,
        gpu: &Gpu,
        frusta: &Frusta,
        frame: &mut Frame,
        stats: &mut FrameStats,
    ) -> Result<(), Error> {
        let Some((_, ground)) = &self.source else { return Ok(()) };
        let (def, mut old) = (ground.def(), std::mem::take(&mut self.nodes));
        let in_samples = (frusta.camera.xz() - DVec2::from(def.origin)) / DVec2::from(def.spacing);
        let mut upload = |contents: &[u8], usage| {
            stats.terrain_bytes += contents.len() as u64;
            gpu.filled("terrain", contents, usage)
        };
        let mut corners = Vec::new();
        self.shown.clear();
        self.shown_water.clear();
        for (key, is_coarser) in nodes_around(ground, &[frusta.camera.into()]) {
            let node = self.nodes.entry(key).or_insert(old.remove(&key).unwrap_or_else(|| {
                let vertices = key.vertices(ground);
                let heights = vertices.iter().fold([f32::MAX, f32::MIN], |[low, high], on| {
                    [low.min(on.position[1]), high.max(on.position[1])]
                });
                Node {
                    buffer: upload(bytemuck::cast_slice(&vertices), BufferUsages::VERTEX),
                    vertices,
                    heights,
                    indices: None,
                    water: None,
                }
            }));
            if node.indices.as_ref().is_none_or(|(sides, _)| *sides != is_coarser) {
                let indices = key.indices(&node.vertices, def.surface, is_coarser);
                let water = key.water(ground, &self.water, &node.vertices, &indices);
                node.water = water.map(|mesh| NodeWater::new(&mesh, &mut upload));
                node.indices = Some((
                    is_coarser,
                    (!indices.is_empty())
                        .then(|| upload(bytemuck::cast_slice(&indices), BufferUsages::INDEX)),
                ));
            }
            let views_of = |heights: [f32; 2]| {
                frusta.views_of([0, 1].map(|end| {
                    let across = (key.corners()[end] - in_samples) * DVec2::from(def.spacing);
                    DVec3::new(across.x, f64::from(heights[end]) - frusta.camera.y, across.y)
                        .as_vec3()
                }))
            };
            self.shown.push((key, views_of(node.heights)));
            if node.water.as_ref().is_some_and(|water| views_of(water.heights) & 1 == 1) {
                self.shown_water.push((key, corners.len() as u32));
            }
            corners.push((key.corners()[0] - in_samples.floor()).as_vec2());
        }
        stats.terrain_triangles = self.seen_in(0).map(|(_, _, indices)| indices.size() / 6).sum();
        stats.frame_bytes += gpu.put(&mut self.corners, "corners", &corners)?;
        frame.spacing = def.spacing.map(|meters| meters as f32);
        (frame.past_sample, frame.tree_line) =
            ((in_samples - in_samples.floor()).as_vec2().into(), self.tree_line);
        Ok(())
    }

    /// Each with its place among the corners, its vertices and its indices.
    fn seen_in(&self, view: usize) -> impl Iterator<Item = (u32, &Buffer, &Buffer)> {
        let seen = (0..).zip(&self.shown).filter(move |(_, (_, views))| views >> view & 1 == 1);
        seen.filter_map(|(place, (key, _))| {
            let node = self.nodes.get(key)?;
            Some((place, &node.buffer, node.indices.as_ref()?.1.as_ref()?))
        })
    }

    /// For the camera, after all that is opaque. The farthest comes first, to be blended over.
    pub(crate) fn draw_water(&self, pass: &mut RenderPass<'_>) {
        pass.set_pipeline(&self.water_pipeline);
        pass.set_vertex_buffer(1, self.corners.slice(..));
        for (key, place) in self.shown_water.iter().rev() {
            if let Some(water) = self.nodes.get(key).and_then(|node| node.water.as_ref()) {
                water.draw(pass, *place);
            }
        }
    }

    pub(crate) fn draw(&self, pass: &mut RenderPass<'_>, view: usize) {
        pass.set_pipeline(&self.pipelines[view.min(1)]);
        pass.set_vertex_buffer(1, self.corners.slice(..));
        for (place, vertices, indices) in self.seen_in(view) {
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), IndexFormat::Uint16);
            pass.draw_indexed(0..indices.size() as u32 / 2, 0, place..place + 1);
        }
    }
}
