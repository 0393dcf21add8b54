//! Passes changes between a terrain and a world's ground.
//!
//! In the editor, sculpting changes the authored ground, so the rules choose plants anew. In a game it
//! is an edit, which the plants follow and a save keeps.

use godot::classes::{CollisionShape3D, MeshInstance3D};
use godot::prelude::*;
use sward::{Ground, GroundDef, Mask, TileChange, World};

use super::merging::{MergedMesh, MeshChoice};
use super::sheet::{Block, Sheet, Sheets};
use super::{height_map, meshes, terrain_3d};
use crate::base::changes::{Watch, fingerprint};
use crate::base::tree::{all_under, global_pose, pose_in};
use crate::base::{Result, is_in_editor};

/// The most samples in the box around a Terrain3D's regions, if a painted texture is a mask.
const MOST_MASK_TEXELS: u64 = 1 << 28;

/// In a game, a terrain's sample that is this near to the ground's, in meters, is only an echo of it.
const ECHO: f32 = 0.001;

/// It emits the terrain's signals.
pub(crate) type Write = Box<dyn FnOnce()>;

/// A running world that follows a terrain.
pub(crate) struct Puller<'a> {
    pub(crate) world: &'a mut World,
    /// The masks that are a Terrain3D's textures.
    pub(crate) masks: &'a [(String, u32)],
    /// A client gets all changes from its server.
    pub(crate) may_edit: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Source {
    Node(InstanceId),
    /// With the meters that 0 and 1 stand for.
    Image(Gd<Resource>, GroundDef, [f32; 2]),
}

impl Source {
    pub(crate) fn identity(&self) -> u64 {
        match self {
            Self::Node(id) => fingerprint(id),
            Self::Image(image, def, range) => {
                fingerprint((image.instance_id(), format!("{def:?} {range:?}")))
            }
        }
    }
}

enum Found {
    Terrain3D(Gd<Node3D>),
    Shapes(Vec<Gd<CollisionShape3D>>),
    Meshes(Gd<Node3D>),
}

/// Shapes that have been `counted` stay so, since a game may disable those that no player is near.
fn find(id: InstanceId, counted: &[InstanceId]) -> Option<Found> {
    let node = Gd::<Node3D>::try_from_instance_id(id).ok()?;
    if terrain_3d::is_one(&node) {
        return Some(Found::Terrain3D(node));
    }
    let mut shapes = all_under::<CollisionShape3D>(&node.clone().upcast());
    shapes.retain(|own| {
        let is_kept = !is_in_editor() && counted.contains(&own.instance_id());
        let is_wanted = !own.is_disabled() || own.instance_id() == id || is_kept;
        is_wanted && height_map::shape_of(own).is_some()
    });
    Some(if shapes.is_empty() { Found::Meshes(node) } else { Found::Shapes(shapes) })
}

pub(crate) struct Terrain {
    pub(crate) source: Source,
    /// The authored ground, or why there is none.
    pub(crate) ground: Result<Ground>,
    /// Counts the times that the ground has been replaced, which takes a new world.
    pub(crate) generation: u64,
    /// Counts the strokes that have changed the masks in the editor.
    pub(crate) repaints: u64,
    authored: Sheets,
    /// What the terrain had when it was last read.
    seen: Sheets,
    /// Its nodes, each with the property that has its heights.
    holders: Vec<(InstanceId, StringName)>,
    /// If it is made of shapes, their nodes in the order of the sheets.
    shapes: Vec<InstanceId>,
    meshes: MeshChoice,
    identity: u64,
    /// Where Godot's origin was in the world's space, when the level began.
    origin: Vector3,
    watch: Watch,
}

impl Terrain {
    pub(crate) fn new(source: Source, world: &Gd<Node3D>) -> Self {
        let (authored, seen, holders, shapes, meshes, identity, watch) = Default::default();
        let (ground, origin) = (Ok(Ground::none()), -global_pose(world).origin);
        let mut terrain = Self {
            source,
            ground,
            generation: 0,
            repaints: 0,
            authored,
            seen,
            holders,
            shapes,
            meshes,
            identity,
            origin,
            watch,
        };
        let sheets = terrain.read(world);
        terrain.replace(sheets);
        terrain
    }

    /// What has no signal: which resources the nodes have, and in the editor where they are
    /// and whether they show.
    fn identity(&self, world: &Gd<Node3D>) -> u64 {
        let nodes = self
            .holders
            .iter()
            .filter_map(|(id, name)| Some((Gd::<Node3D>::try_from_instance_id(*id).ok()?, name)));
        nodes.fold(0, |sum, (node, name)| {
            let poses = is_in_editor().then(|| {
                let poses = [pose_in(world, &node), global_pose(world)];
                (poses.map(|it| it.to_variant().hash_u32()), node.is_visible_in_tree())
            });
            fingerprint((sum, node.get(name).object_id(), poses))
        })
    }

    fn read(&mut self, world: &Gd<Node3D>) -> Result<Sheets> {
        let (mut watch, mut holders) = (Watch::default(), Vec::new());
        let mut hold = |node: Gd<Node3D>, name: &str, signal| {
            node.get(name)
                .try_to::<Gd<Object>>()
                .iter()
                .for_each(|own| watch.add(own, signal, false));
            holders.push((node.instance_id(), name.into()));
        };
        if is_in_editor() {
            self.origin = -global_pose(world).origin;
        }
        let sheets = match &self.source {
            Source::Image(image, def, range) => {
                watch.add(image, "changed", false);
                height_map::read_image(image, *def, *range)
            }
            Source::Node(id) => {
                match find(*id, &self.shapes).ok_or("the terrain has been freed")? {
                    Found::Terrain3D(node) => {
                        hold(node.clone(), "data", "maps_changed");
                        terrain_3d::read(&node, self.origin)
                    }
                    Found::Shapes(nodes) => {
                        nodes
                            .iter()
                            .for_each(|node| hold(node.clone().upcast(), "shape", "changed"));
                        self.shapes = nodes.iter().map(Gd::instance_id).collect();
                        height_map::read_shapes(&nodes, world)
                    }
                    Found::Meshes(top) => {
                        let nodes = all_under::<MeshInstance3D>(&top.clone().upcast());
                        nodes.into_iter().for_each(|node| hold(node.upcast(), "mesh", "changed"));
                        let counted = self.meshes.under(&top);
                        meshes::read(&MergedMesh::of(&counted, &top, pose_in(world, &top)))
                    }
                }
            }
        };
        (self.watch, self.holders) = (watch, holders);
        self.identity = self.identity(world);
        sheets
    }

    fn replace(&mut self, sheets: Result<Sheets>) {
        self.ground = sheets.and_then(|sheets| {
            let old = std::mem::replace(&mut self.authored, sheets.clone());
            // A game that streams in a region must not make what has been dug elsewhere a part of the level.
            let kept = old.all.iter().filter(|_| !is_in_editor() && old.def == sheets.def);
            for old in kept.filter(|old| !old.control.is_empty()) {
                self.authored
                    .all
                    .iter_mut()
                    .filter(|new| new.first == old.first)
                    .for_each(|new| *new = old.clone());
            }
            self.seen = sheets;
            self.authored.ground()
        });
        self.generation += 1;
    }

    pub(crate) fn has_changed(&self, node: &Gd<Node3D>, is_forced: bool) -> bool {
        let is_freed = matches!(self.source, Source::Node(id) if !id.lookup_validity());
        !is_freed && (is_forced || self.watch.has_fired() || self.identity(node) != self.identity)
    }

    /// Brings a world up to date with the terrain. If its size or its place has changed, only the
    /// `generation` does.
    pub(crate) fn pull(&mut self, node: &Gd<Node3D>, puller: Option<Puller<'_>>) -> Result {
        let sheets = self.read(node);
        let (sheets, Puller { world, masks, may_edit }) = match (sheets, puller) {
            (Ok(sheets), Some(puller))
                if self.ground.is_ok() && sheets.has_layout_of(&self.seen) =>
            {
                (sheets, puller)
            }
            (other, _) => {
                self.replace(other);
                return Ok(());
            }
        };
        let old = std::mem::replace(&mut self.seen, sheets);
        for (new, old) in self.seen.all.iter().zip(&old.all).filter(|_| may_edit) {
            for block in new.changes_from(old) {
                let (first, columns) =
                    (self.seen.in_ground(new, block[0]), (block[1][0] - block[0][0]) as u32);
                pull_block(world, [new, old], block, first)?;
                for (name, texture) in masks {
                    let shares = new.shares_in(block, *texture);
                    if shares != old.shares_in(block, *texture) {
                        world.write_mask(name, first, columns, &shares)?;
                        self.repaints += u64::from(is_in_editor());
                    }
                }
            }
        }
        if is_in_editor() {
            (self.authored, self.ground) = (self.seen.clone(), Ok(world.ground().clone()));
        }
        Ok(())
    }

    /// What brings the terrain up to date with a ground, if it is of a kind that can be written. Without
    /// `tiles`, any of the ground may have changed.
    pub(crate) fn writes(
        &self,
        ground: &Ground,
        tiles: Option<&Vec<TileChange>>,
    ) -> Result<Vec<Write>> {
        let all = [([0; 2], ground.size().unwrap_or_default())];
        let tiles = &tiles.map_or(all.into(), |tiles| {
            Vec::from_iter(tiles.iter().map(|tile| (tile.first, tile.size)))
        });
        let (&Source::Node(id), mut writes) = (&self.source, Vec::<Write>::new()) else {
            return Ok(Vec::new());
        };
        let mut found = None;
        for (index, sheet) in self.seen.all.iter().enumerate() {
            let samples = differences(sheet, self.seen.in_ground(sheet, [0; 2]), ground, tiles)?;
            if samples.is_empty() {
                continue;
            }
            let sheet = sheet.clone();
            match found.get_or_insert_with(|| find(id, &self.shapes)) {
                Some(Found::Shapes(_)) => {
                    let shapes = self.shapes.clone();
                    writes.push(Box::new(move || {
                        height_map::write_shape(&shapes, index, &sheet, &samples)
                    }))
                }
                Some(Found::Terrain3D(own)) => {
                    let own = own.clone();
                    writes.push(Box::new(move || _ = terrain_3d::write(&own, &sheet, &samples)))
                }
                _ => continue,
            }
            // A script that hears of the write first must not dig before the terrain has been read again.
            self.watch.fire();
        }
        Ok(writes)
    }

    /// The mask of one of a Terrain3D's textures.
    pub(crate) fn mask(&self, name: &str, texture: u32) -> Result<Mask> {
        let (sheets, [columns, rows]) = (&self.authored, self.authored.span().1);
        let ground = self.ground.as_ref().map_err(|fault| &fault.0)?;
        if sheets.all.iter().any(|sheet| sheet.control.is_empty()) {
            return Err("`terrain_texture` needs a Terrain3D as the world's `terrain`".into());
        } else if u64::from(columns) * u64::from(rows) > MOST_MASK_TEXELS {
            return Err(format!(
                "`terrain_texture` allows {MOST_MASK_TEXELS} samples in the box around all regions"
            )
            .into());
        }
        let mut values = vec![0.0; columns as usize * rows as usize];
        for sheet in &sheets.all {
            let [x, z] = sheets.in_ground(sheet, [0; 2]).map(|at| at as usize);
            let lines = values.chunks_mut(columns as usize).skip(z);
            let shares = sheet.shares_in(sheet.whole(), texture);
            lines
                .zip(shares.chunks(sheet.size[0]))
                .for_each(|(line, own)| line[x..][..own.len()].copy_from_slice(own));
        }
        let mut mask = Mask::from_values(name, columns, &values)?;
        (mask.origin, mask.spacing) = (ground.def().origin, ground.def().spacing);
        Ok(mask)
    }
}

fn pull_block(world: &mut World, [new, old]: [&Sheet; 2], block: Block, first: [i32; 2]) -> Result {
    let (heights, before) = (new.heights_in(block), old.heights_in(block));
    let columns = block[1][0] - block[0][0];
    let differs = |at: usize| heights[at].to_bits() != before[at].to_bits();
    if is_in_editor() && (0..heights.len()).any(differs) {
        return Ok(world.ground_mut().load_heights_and_holes(first, columns as u32, &heights)?);
    }
    // Only the samples that have changed become edits, in runs along the rows.
    let now = world
        .ground()
        .heights(first, [columns, heights.len() / columns].map(|side| side as u32))?;
    let is_echo = |at: usize| {
        (heights[at] - now[at]).abs() <= ECHO || (heights[at].is_nan() && now[at].is_nan())
    };
    let differs = |at: usize| differs(at) && !is_echo(at);
    let kind = |at: usize| (at / columns, differs(at), heights[at].is_nan());
    let all = Vec::from_iter(0..heights.len());
    for run in all.chunk_by(|&a, &b| kind(a) == kind(b)).filter(|run| differs(run[0])) {
        let (start, own) = (run[0], &heights[run[0]..][..run.len()]);
        let at = [first[0] + (start % columns) as i32, first[1] + (start / columns) as i32];
        let mut ground = world.ground_mut();
        if own[0].is_nan() || run.iter().any(|&at| now[at].is_nan()) {
            ground.write_holes(at, run.len() as u32, &vec![own[0].is_nan(); run.len()])?;
        }
        if !own[0].is_nan() {
            ground.write_heights(at, run.len() as u32, own)?;
        }
    }
    Ok(())
}

/// The index and the height of each sample in some tiles that a sheet at `first` does not have yet.
fn differences(
    sheet: &Sheet,
    first: [i32; 2],
    ground: &Ground,
    tiles: &[([i32; 2], [u32; 2])],
) -> Result<Vec<(usize, f32)>> {
    let mut samples = Vec::new();
    for (corner, sides) in tiles {
        let inside = |axis: usize, past: u32| {
            (corner[axis] + past as i32 - first[axis]).clamp(0, sheet.size[axis] as i32) as usize
        };
        let block @ [start, end] =
            [[inside(0, 0), inside(1, 0)], [inside(0, sides[0]), inside(1, sides[1])]];
        let size = [0, 1].map(|axis| end[axis] - start[axis]);
        if size.contains(&0) {
            continue;
        }
        let now = ground.heights(
            [0, 1].map(|axis| first[axis] + start[axis] as i32),
            size.map(|side| side as u32),
        )?;
        let changed = now.into_iter().zip(sheet.heights_in(block)).enumerate();
        let changed =
            changed.filter(|(_, (now, own))| now != own && !(now.is_nan() && own.is_nan()));
        samples.extend(changed.map(|(at, (now, _))| {
            ((start[1] + at / size[0]) * sheet.size[0] + start[0] + at % size[0], now)
        }));
    }
    Ok(samples)
}
