//! Draws the ground and its water in tiles, for a scene that has no terrain of its own to show.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::{ArrayMesh, Material};
use godot::prelude::*;
use sward::{GroundChanges, TileChange, WaterMap, World};
use sward_plants::drawing::{Key, Land, Quadtree};

use super::materials::Shaders;
use super::stage::{Instance, Stage};
use super::surfaces::Surface;
use crate::base::job::Job;

/// The tiles are chosen again when the camera has moved by this many samples.
const STRIDE: f64 = 8.0;
/// The most tiles that are uploaded in a frame, unless the ground has been edited.
const TILES_IN_A_FRAME: usize = 2;

/// A square of the ground, and whether its neighbor on each side is coarser.
type Node = (Key, [bool; 4]);

#[derive(Clone, Default, PartialEq)]
pub(crate) struct GroundSettings {
    /// Whether the ground is drawn, and whether the water is.
    pub(crate) draws: [bool; 2],
    pub(crate) materials: [Option<Gd<Material>>; 2],
}

struct Tile {
    corner: [f64; 3],
    /// Of the ground, and of the water.
    surfaces: [Option<Surface>; 2],
}

/// What a worker has made of the ground around a camera.
struct Layout {
    quadtree: Quadtree,
    wanted: BTreeSet<Node>,
    new: Vec<(Node, Tile)>,
    is_urgent: bool,
}

struct UploadedTile {
    node: Node,
    corner: [f64; 3],
    /// Each with whether it is the ground, and not its water.
    meshes: Vec<(Gd<ArrayMesh>, bool)>,
}

#[derive(Default)]
pub(crate) struct GroundDrawing {
    settings: GroundSettings,
    shaders: Shaders,
    materials: Vec<Gd<Material>>,
    shown: BTreeMap<Node, Vec<(Instance, Gd<ArrayMesh>)>>,
    job: Option<Job<Layout>>,
    /// It is shown once all its tiles are uploaded, so that no gap opens.
    next: Option<Layout>,
    uploaded: Vec<UploadedTile>,
    quadtree: Quadtree,
    edits: Vec<TileChange>,
    is_all_stale: bool,
    water: u64,
    eye: [f64; 3],
    stage: Option<Stage>,
}

fn tile_of(land: &Land, water: &WaterMap, draws: [bool; 2], (key, is_coarser): Node) -> Tile {
    let (def, vertices) = (land.ground.def(), key.vertices(land));
    let indices = key.indices(&vertices, def.surface, is_coarser);
    let [x, z] = [0, 1].map(|axis| def.origin[axis] + key.corners()[0][axis] * def.spacing[axis]);
    let surface = |places: Vec<[f32; 3]>, indices: Vec<u32>| {
        let in_meters = |[x, y, z]: [f32; 3]| {
            Vector3::new(
                x * def.spacing[0] as f32,
                if y.is_nan() { 0.0 } else { y },
                z * def.spacing[1] as f32,
            )
        };
        let positions = Vec::from_iter(places.into_iter().map(in_meters));
        let uvs =
            positions.iter().map(|own| Vector2::new(x as f32 + own.x, z as f32 + own.z)).collect();
        Surface {
            normals: vec![Vector3::UP; positions.len()],
            positions,
            uvs: [uvs, Vec::new()],
            indices,
            ..Surface::default()
        }
    };
    let ground = (draws[0] && !indices.is_empty()).then(|| {
        let normal =
            |[x, y, z, _]: [i8; 4]| Vector3::new(x.into(), y.into(), z.into()).normalized_or_zero();
        let normals = vertices.iter().map(|own| normal(own.normal_openness)).collect();
        Surface {
            normals,
            ..surface(
                vertices.iter().map(|own| own.position).collect(),
                indices.iter().map(|&at| at.into()).collect(),
            )
        }
    });
    let water = draws[1]
        .then(|| key.water(&land.ground, water, &vertices, &indices))
        .flatten()
        .map(|own| {
            let mut surface =
                surface(own.vertices.iter().map(|own| own.position).collect(), own.indices);
            surface.uvs[1] = own.vertices.iter().map(|own| Vector2::new(own.depth, 0.0)).collect();
            surface
        });
    Tile { corner: [x, 0.0, z], surfaces: [ground, water] }
}

impl GroundDrawing {
    pub(crate) fn is_settled(&self) -> bool {
        self.job.is_none() && self.next.is_none()
    }

    /// Without any `changes`, the whole ground is another.
    pub(crate) fn notice(&mut self, changes: Option<&GroundChanges>) {
        self.is_all_stale |= changes.is_none_or(|changes| changes.fell_behind);
        self.edits.extend(changes.iter().flat_map(|changes| &changes.tiles));
    }

    pub(crate) fn update(
        &mut self,
        world: &World,
        settings: &GroundSettings,
        (stage, eye): (&Stage, [f64; 3]),
        waits: bool,
    ) {
        if self.stage.replace(*stage) != Some(*stage) {
            self.shown.values().flatten().for_each(|(instance, _)| instance.move_to(stage));
        }
        let water = world.water_map();
        let draws = [settings.draws[0], settings.draws[1] && !water.is_empty()];
        if self.settings.draws != draws || self.settings.materials != settings.materials {
            let own = settings.materials.iter().zip(["ground", "water"]);
            self.materials = own
                .map(|(own, file)| {
                    own.clone().unwrap_or_else(|| self.shaders.material("", file).upcast())
                })
                .collect();
            (self.settings, self.is_all_stale) =
                (GroundSettings { draws, ..settings.clone() }, true);
        }
        if draws == [false; 2] {
            return *self = Self::default();
        }
        self.is_all_stale |=
            std::mem::replace(&mut self.water, water.revision()) != water.revision();
        for _ in 0..1 + usize::from(waits) {
            let has_moved = glam::DVec3::from(eye).distance(self.eye.into())
                > STRIDE * world.ground().def().spacing[0];
            if self.is_settled() && (has_moved || self.is_all_stale || !self.edits.is_empty()) {
                self.start(world.ground().clone().into(), water.clone(), eye);
            }
            self.next = self.next.take().or_else(|| Job::take(&mut self.job, waits));
            self.upload(stage, waits);
        }
    }

    fn start(&mut self, land: Land, water: WaterMap, eye: [f64; 3]) {
        let (edits, is_all_stale, draws) = (
            std::mem::take(&mut self.edits),
            std::mem::take(&mut self.is_all_stale),
            self.settings.draws,
        );
        let (mut quadtree, shown) =
            (std::mem::take(&mut self.quadtree), BTreeSet::from_iter(self.shown.keys().copied()));
        self.eye = eye;
        self.job = Some(Job::start(move || {
            if is_all_stale {
                quadtree = Quadtree::default();
            }
            edits.iter().for_each(|tile| quadtree.forget(tile));
            let wanted = BTreeSet::from_iter(quadtree.nodes_around(&land, &[eye]));
            let is_new = |node: &&Node| {
                is_all_stale
                    || !shown.contains(node)
                    || edits.iter().any(|tile| node.0.is_reached_by(tile))
            };
            let new = wanted
                .iter()
                .filter(is_new)
                .map(|&node| (node, tile_of(&land, &water, draws, node)))
                .collect();
            Layout { quadtree, wanted, new, is_urgent: is_all_stale || !edits.is_empty() }
        }));
    }

    fn upload(&mut self, stage: &Stage, waits: bool) {
        let Some(next) = &mut self.next else { return };
        let most = if waits || next.is_urgent { usize::MAX } else { TILES_IN_A_FRAME };
        for (node, Tile { corner, surfaces }) in next.new.drain(..most.min(next.new.len())) {
            let mesh = |(index, surface): (usize, Option<Surface>)| {
                let mut mesh = ArrayMesh::new_gd();
                surface?.add_to(
                    &mut mesh,
                    &self.materials[index],
                    (false, self.settings.materials[index].is_some()),
                );
                Some((mesh, index == 0))
            };
            let meshes = surfaces.into_iter().enumerate().filter_map(mesh).collect();
            self.uploaded.push(UploadedTile { node, corner, meshes });
        }
        let Some(Layout { quadtree, wanted, .. }) = self.next.take_if(|next| next.new.is_empty())
        else {
            return;
        };
        self.quadtree = quadtree;
        self.shown.retain(|node, _| wanted.contains(node));
        for UploadedTile { node, corner, meshes } in self.uploaded.drain(..) {
            let show = |(mesh, is_ground): (Gd<ArrayMesh>, bool)| {
                let instance = Instance::new(mesh.get_rid(), corner, stage);
                instance.set_casts_shadows(is_ground);
                (instance, mesh)
            };
            self.shown.insert(node, meshes.into_iter().map(show).collect());
        }
    }
}
