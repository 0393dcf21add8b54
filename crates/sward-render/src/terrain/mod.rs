//! The ground as a quadtree of meshes around the camera, kept up from its journal, and its water.

mod cover;
mod look;
mod node;
mod pipelines;
mod roads;
mod water;

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use sward::{Ground, GroundCursor, Rules, WaterMap};
use sward_plants::GroundLook;
use sward_plants::drawing::{Backdrop, Key, Land, Quadtree};
use wgpu::*;

use crate::camera::Camera;
use crate::frame::Frame;
use crate::frusta::Frusta;
use crate::gpu::Gpu;
use crate::{Error, FrameStats};
pub(crate) use cover::Cover;
use look::Look;
use node::{Node, Source};
use pipelines::Pipelines;
use roads::Roads;

/// Ground is far where a pixel is wider than this many meters. Its finest noises have faded out by then.
const FAR_PIXEL: f64 = 0.4;

/// What is made from one world.
#[derive(Default)]
struct Mirror {
    /// With the snapshot that it has read up to.
    source: Option<(GroundCursor, Land)>,
    /// The lowest and the highest point of the authored ground.
    heights: [f32; 2],
    water: WaterMap,
    roads: Roads,
    quadtree: Quadtree,
    nodes: BTreeMap<Key, Node>,
}

pub(crate) struct Terrain {
    mirror: Mirror,
    look: Look,
    pub(crate) has_backdrop: bool,
    /// This frame's, nearest first, each with a bit for each view that sees it.
    shown: Vec<(Key, u32)>,
    /// The index from which on they are all far.
    first_far: u32,
    /// Those of them whose water the camera sees, each with its index among the places.
    shown_water: Vec<(Key, u32)>,
    places: Buffer,
    pipelines: Pipelines,
}

impl Terrain {
    /// `scene` is the layout of the picture that the water is drawn over.
    pub(crate) fn new(gpu: &Gpu, frame: &BindGroupLayout, scene: &BindGroupLayout) -> Self {
        let pipelines = Pipelines::new(gpu, frame, scene);
        Self {
            mirror: Mirror::default(),
            look: Look::new(gpu, &pipelines.look_layout, None),
            has_backdrop: true,
            shown: Vec::new(),
            first_far: 0,
            shown_water: Vec::new(),
            places: gpu.buffer("places", 4096, BufferUsages::VERTEX),
            pipelines,
        }
    }

    pub(crate) fn clear(&mut self) {
        self.mirror = Mirror::default();
    }

    pub(crate) fn set_look(&mut self, gpu: &Gpu, look: Option<&GroundLook>) -> Result<(), Error> {
        look.map_or(Ok(()), look::validate)?;
        self.look = Look::new(gpu, &self.pipelines.look_layout, look);
        self.pipelines.set_has_look(gpu, look.is_some());
        Ok(())
    }

    /// Drops the nodes that edits have reached, and tells of each area, or of all.
    pub(crate) fn take_changes(&mut self, ground: &Ground, mut tell: impl FnMut(Option<[f64; 4]>)) {
        let Mirror { source, heights, quadtree, nodes, .. } = &mut self.mirror;
        let is_new = source.is_none();
        let (cursor, land) = source.get_or_insert_with(|| (ground.cursor(), ground.clone().into()));
        let (mut has_loaded, mut fell_behind) = (is_new, false);
        if let Some(changes) = cursor.read() {
            (land.ground, fell_behind) = (changes.ground, changes.fell_behind);
            for tile in &changes.tiles {
                nodes.retain(|key, _| !key.is_reached_by(tile));
                quadtree.forget(tile);
                has_loaded |= tile.loaded;
                tell(Some(tile.area));
            }
        }
        if has_loaded || fell_behind {
            *heights = ground.unedited().height_range().unwrap_or_default();
        }
        // A backdrop that changed with each loaded tile would remake the whole horizon each time.
        let had_backdrop = land.backdrop.is_some();
        if !self.has_backdrop {
            land.backdrop = None;
        } else if !had_backdrop && ground.extent().is_some_and(|all| ground.is_loaded(all)) {
            land.backdrop = Backdrop::around(ground);
        }
        if fell_behind || had_backdrop != land.backdrop.is_some() {
            (*nodes, *quadtree) = Default::default();
        }
        if fell_behind {
            tell(None);
        }
    }

    /// Takes the world's water, and returns whether that has changed.
    pub(crate) fn take_water(&mut self, water: WaterMap) -> bool {
        let has_changed = water.revision() != self.mirror.water.revision();
        if has_changed {
            self.mirror.nodes.values_mut().for_each(|node| node.indices = None);
        }
        self.mirror.water = water;
        has_changed
    }

    pub(crate) fn take_roads(&mut self, rules: &Rules) {
        let roads = Roads::of(rules);
        if roads != self.mirror.roads {
            self.mirror.nodes.values_mut().for_each(|node| node.group = None);
        }
        self.mirror.roads = roads;
    }

    pub(crate) fn prepare(
        &mut self,
        gpu: &Gpu,
        (camera, frusta): (&Camera, &Frusta),
        frame: &mut Frame,
        stats: &mut FrameStats,
    ) -> Result<(), Error> {
        let Mirror { source: Some((_, land)), heights, water, roads, quadtree, nodes } =
            &mut self.mirror
        else {
            return Ok(());
        };
        let (def, mut old) = (land.ground.def(), std::mem::take(nodes));
        let in_samples = (frusta.camera.xz() - DVec2::from(def.origin)) / DVec2::from(def.spacing);
        let mut source =
            Source { gpu, land, water, roads, layout: &self.pipelines.node_layout, bytes: 0 };
        let mut places = Vec::new();
        (self.shown, self.first_far, self.shown_water) = Default::default();
        let lens = camera.lens();
        for (key, is_coarser) in quadtree.nodes_around(land, &[frusta.camera.into()]) {
            let mut node = old.remove(&key).unwrap_or_else(|| Node::new(key, &mut source));
            node.join(key, is_coarser, &mut source);
            let box_of = |heights: [f32; 2]| {
                [0, 1].map(|end| {
                    let across = (key.corners()[end] - in_samples) * DVec2::from(def.spacing);
                    DVec3::new(across.x, f64::from(heights[end]) - frusta.camera.y, across.y)
                        .as_vec3()
                })
            };
            let views_of = |heights| frusta.views_of(box_of(heights));
            let views = views_of(node.heights);
            if views & 1 == 1 {
                node.dress(key, &mut source);
            }
            if node.water.as_ref().is_some_and(|water| views_of(water.heights) & 1 == 1) {
                self.shown_water.push((key, places.len() as u32));
            }
            let [low, high] = key.corners();
            places.push((low - in_samples.floor()).extend(high.x - low.x).as_vec3());
            self.shown.push((key, views));
            let [low, high] = box_of(node.heights);
            let meters = f64::from(low.max(-high).max(Vec3::ZERO).length());
            if lens.x / meters.max(1.0) + lens.y > 1.0 / FAR_PIXEL {
                self.first_far = places.len() as u32;
            }
            nodes.insert(key, node);
        }
        stats.terrain_bytes += source.bytes;
        stats.frame_bytes += gpu.put(&mut self.places, "places", &places)?;

        let ([low, high], DVec3 { x, z, .. }) = (*heights, frusta.camera);
        let [x0, z0, x1, z1] = land.ground.extent().unwrap_or([-1e30, -1e30, 1e30, 1e30]);
        frame.ground_rect = [x0 - x, z0 - z, x1 - x, z1 - z].map(|meters| meters as f32);
        frame.ground_uvs = self.look.uvs(frusta.camera);
        frame.spacing = def.spacing.map(|meters| meters as f32);
        frame.past_sample = (in_samples - in_samples.floor()).as_vec2().into();
        // Hills under a hundred meters or so have no tree line.
        frame.tree_line = [0.5, 0.72].map(|share| low + share * (high - low).max(300.0));
        frame.haze_floor = low;
        stats.terrain_triangles = self.seen_in(0).map(|(_, _, indices)| indices.size() / 6).sum();
        Ok(())
    }

    /// Each with its index among the places, and its indices.
    fn seen_in(&self, view: usize) -> impl Iterator<Item = (u32, &Node, &Buffer)> {
        let seen = (0..).zip(&self.shown).filter(move |(_, (_, views))| views >> view & 1 == 1);
        seen.filter_map(|(place, (key, _))| {
            let node = self.mirror.nodes.get(key)?;
            Some((place, node, node.indices.as_ref()?.1.as_ref()?))
        })
    }

    pub(crate) fn shows_water(&self) -> bool {
        !self.shown_water.is_empty()
    }

    /// For the camera, after all that is opaque. The farthest comes first, to be blended over.
    pub(crate) fn draw_water(&self, pass: &mut RenderPass<'_>) {
        pass.set_pipeline(&self.pipelines.water);
        pass.set_vertex_buffer(1, self.places.slice(..));
        for (key, place) in self.shown_water.iter().rev() {
            if let Some(water) = self.mirror.nodes.get(key).and_then(|node| node.water.as_ref()) {
                water.draw(pass, *place);
            }
        }
    }

    pub(crate) fn draw(&self, pass: &mut RenderPass<'_>, view: usize) {
        if view > 0 {
            pass.set_pipeline(&self.pipelines.casting);
        }
        pass.set_vertex_buffer(1, self.places.slice(..));
        for (place, node, indices) in self.seen_in(view) {
            if view == 0 {
                pass.set_pipeline(&self.pipelines.lit[usize::from(place >= self.first_far)]);
                pass.set_bind_group(1, &self.look.group, &[]);
                pass.set_bind_group(2, &node.group, &[]);
            }
            pass.set_vertex_buffer(0, node.buffer.slice(..));
            pass.set_index_buffer(indices.slice(..), IndexFormat::Uint16);
            pass.draw_indexed(0..indices.size() as u32 / 2, 0, place..place + 1);
        }
    }
}
