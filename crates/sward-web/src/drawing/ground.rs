//! The ground and its water in tiles, for a scene that has no terrain of its own to show.

use std::collections::BTreeMap;

use glam::DVec3;
use js_sys::{Float32Array, Uint16Array, Uint32Array};
use sward::{GroundCursor, WaterMap};
use sward_plants::drawing::{Backdrop, Key, Land, Quadtree};
use wasm_bindgen::prelude::*;

use super::ground_colors::Painter;
use crate::values::{list, object};
use crate::world::{RawWorld, milliseconds};

/// The tiles are chosen again when the camera has moved by this many samples.
const STRIDE: f64 = 8.0;

/// A square of the ground, and whether its neighbor on each side is coarser.
type Node = (Key, [bool; 4]);

/// The tiles around one place. They are shown once all are made, so that no gap opens.
struct Layout {
    wanted: Vec<Node>,
    missing: Vec<Node>,
    made: Vec<(Node, JsValue)>,
}

#[wasm_bindgen]
pub struct RawGround {
    land: Land,
    water: WaterMap,
    painter: Painter,
    changes: GroundCursor,
    quadtree: Quadtree,
    /// Each with JavaScript's key for it, and whether it is out of date.
    shown: BTreeMap<Node, (u32, bool)>,
    last_key: u32,
    next: Option<Layout>,
    /// Where the camera was when the tiles were last chosen, unless they must be chosen again.
    eye: Option<DVec3>,
    revision: u32,
}

impl RawGround {
    /// A vertex of the ground has its position, its normal, its place on the plane and its color. One
    /// of the water has its position and its depth.
    fn tile(&self, (key, is_coarser): Node) -> JsValue {
        let (def, vertices) = (self.land.ground.def(), key.vertices(&self.land));
        let indices = key.indices(&vertices, def.surface, is_coarser);
        let [x, z] =
            [0, 1].map(|axis| def.origin[axis] + key.corners()[0][axis] * def.spacing[axis]);
        let in_meters = |[x, y, z]: [f32; 3]| {
            [x * def.spacing[0] as f32, if y.is_nan() { 0.0 } else { y }, z * def.spacing[1] as f32]
        };
        let points = Vec::from_iter(vertices.iter().map(|own| in_meters(own.position)));
        let quad = key.stride() * def.spacing[0].max(def.spacing[1]);
        let colors = self.painter.colors(&self.water, [x, z], quad, &points, &vertices);
        let mut floats = Vec::with_capacity(11 * points.len());
        for ((point, vertex), color) in points.iter().zip(&vertices).zip(colors) {
            let normal = [0, 1, 2].map(|axis| f32::from(vertex.normal_openness[axis]) / 127.0);
            // The grain repeats within this, so the numbers stay small far from the center.
            let place =
                [(x, 0), (z, 2)].map(|(far, axis)| far.rem_euclid(64.0) as f32 + point[axis]);
            [&point[..], &normal, &place, &color].iter().for_each(|part| floats.extend(*part));
        }
        let water = key.water(&self.land.ground, &self.water, &vertices, &indices).map(|own| {
            let floats = own.vertices.iter().flat_map(|vertex| {
                let [x, y, z] = in_meters(vertex.position);
                [x, y, z, vertex.depth]
            });
            object! {
                vertices: Float32Array::from(&Vec::from_iter(floats)[..]),
                indices: Uint32Array::from(&own.indices[..]),
            }
        });
        object! {
            corner: list([x, 0.0, z]),
            vertices: Float32Array::from(&floats[..]),
            indices: Uint16Array::from(&indices[..]),
            water: water,
        }
    }

    /// Marks the tiles that the world has changed. Returns whether there are any.
    fn notice(&mut self, world: &RawWorld) -> bool {
        let (changes, water) = (self.changes.read(), world.world.water_map());
        let mut is_all_stale = changes.as_ref().is_some_and(|own| own.fell_behind);
        is_all_stale |= water.revision() != self.water.revision();
        if std::mem::replace(&mut self.revision, world.revision) != world.revision {
            let painter = Painter::new(&world.world.rules());
            is_all_stale |= std::mem::replace(&mut self.painter, painter) != self.painter;
        }
        if changes.is_none() && !is_all_stale {
            return false;
        }
        (self.land.ground, self.water) = (world.world.ground().clone(), water);
        let tiles = changes.map_or(Vec::new(), |own| own.tiles);
        tiles.iter().for_each(|tile| self.quadtree.forget(tile));
        if is_all_stale {
            self.quadtree = Quadtree::default();
        }
        for (node, (_, is_stale)) in &mut self.shown {
            *is_stale |= is_all_stale || tiles.iter().any(|tile| node.0.is_reached_by(tile));
        }
        (self.next, self.eye) = (None, None);
        true
    }

    fn show(&mut self, Layout { wanted, made, .. }: Layout) -> JsValue {
        let is_gone = |node: &Node, own: &mut (u32, bool)| own.1 || !wanted.contains(node);
        let removed = list(self.shown.extract_if(.., is_gone).map(|(_, (key, _))| key));
        let added = made.into_iter().map(|(node, tile)| {
            self.last_key = self.last_key.wrapping_add(1);
            self.shown.insert(node, (self.last_key, false));
            list([self.last_key.into(), tile])
        });
        object! { removed: removed, added: list(added) }
    }
}

#[wasm_bindgen]
impl RawGround {
    #[wasm_bindgen(constructor)]
    pub fn new(world: &RawWorld, has_backdrop: bool) -> Self {
        let ground = world.world.ground().clone();
        let backdrop = has_backdrop.then(|| Backdrop::around(&ground)).flatten();
        Self {
            changes: ground.cursor(),
            land: Land { ground, backdrop },
            water: world.world.water_map(),
            painter: Painter::new(&world.world.rules()),
            quadtree: Quadtree::default(),
            shown: BTreeMap::new(),
            last_key: 0,
            next: None,
            eye: None,
            revision: world.revision,
        }
    }

    pub fn is_settled(&self) -> bool {
        self.next.is_none() && self.eye.is_some()
    }

    /// Works for about some microseconds. With a negative number, or after an edit, it works to the
    /// end. Returns the tiles to remove and to add, once all are ready.
    pub fn update(
        &mut self,
        world: &RawWorld,
        x: i32,
        y: i32,
        z: i32,
        microseconds: i32,
    ) -> JsValue {
        let (is_urgent, eye) = (self.notice(world), DVec3::new(x.into(), y.into(), z.into()));
        let stride = STRIDE * self.land.ground.def().spacing[0];
        if self.next.is_none() && self.eye.is_none_or(|last| last.distance(eye) > stride) {
            let wanted = self.quadtree.nodes_around(&self.land, &[eye.into()]);
            let is_missing = |node: &Node| self.shown.get(node).is_none_or(|own| own.1);
            let missing = wanted.iter().copied().filter(is_missing).collect();
            (self.next, self.eye) = (Some(Layout { wanted, missing, made: Vec::new() }), Some(eye));
        }
        let Some(mut next) = self.next.take() else { return JsValue::UNDEFINED };
        let end = milliseconds() + f64::from(microseconds) / 1e3;
        while let Some(node) = next.missing.pop() {
            next.made.push((node, self.tile(node)));
            if !is_urgent && microseconds >= 0 && milliseconds() >= end {
                self.next = Some(next);
                return JsValue::UNDEFINED;
            }
        }
        self.show(next)
    }
}
