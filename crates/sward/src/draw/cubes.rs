//! Copies the world's resident chunks on surfaces into a draw set's families.
//!
//! Their instances may face any way and may be carried by a ship, so they are copied as transforms, and
//! then treated as a placed group's are.

use rustc_hash::FxHashMap;

use super::families::Families;
use super::source::Source;
use crate::base::slab::Handle;
use crate::math::Box3;
use crate::scatter::CubeKey;
use crate::tick::revisions::SeenRevisions;
use crate::{Transform, World};

/// What the draw set has of the cube in one of the streamer's slots.
#[derive(Default)]
struct CubeCopy {
    /// Its layer and its place, if the draw set has read it.
    name: Option<(Handle, CubeKey)>,
    /// The family and the id of each instance, sorted.
    instances: Vec<(Handle, u64)>,
    is_pending: bool,
}

#[derive(Default)]
pub(super) struct CubeReader {
    seen: SeenRevisions,
    copies: Vec<CubeCopy>,
    /// The slots that have changed and are yet to be read.
    pending: Vec<usize>,
    /// By layer and the name of a mesh.
    families: FxHashMap<(Handle, String), Handle>,
}

impl CubeReader {
    pub(super) fn is_settled(&self) -> bool {
        self.pending.is_empty()
    }

    /// Notes which cubes have changed. Those that are gone are dropped at once, before another slot can
    /// bring the same cube back.
    pub(super) fn catch_up(&mut self, world: &World, families: &mut Families) {
        let stream = &world.stream.on_surfaces;
        self.seen.catch_up(stream.revisions(), |slot| {
            self.copies.resize_with(self.copies.len().max(slot + 1), CubeCopy::default);
            let (copy, name) =
                (&mut self.copies[slot], stream.resident(slot).map(|cube| cube.name));
            if copy.name.take_if(|old| Some(*old) != name).is_some() {
                let old = std::mem::take(&mut copy.instances);
                old.into_iter().for_each(|(family, id)| families.remove_placed(family, id));
            }
            if name.is_some() && !std::mem::replace(&mut copy.is_pending, true) {
                self.pending.push(slot);
            }
        });
    }

    /// Reads changed cubes, the nearest first, until the store's work reaches `budget`. It reads at least
    /// one. It also reads all that it has and that a surface carries, so that those never lag behind.
    pub(super) fn read(
        &mut self,
        world: &World,
        families: &mut Families,
        eye: [f64; 3],
        budget: usize,
    ) {
        let distance = |slot: usize| {
            let cube = world.stream.on_surfaces.resident(slot)?;
            let mut batches = cube.batches.peekable();
            let bounds = batches.peek()?.view(cube.plan).world_bounds();
            let is_carried =
                self.copies[slot].name.is_some() && batches.any(|it| it.frame.motion.is_some());
            (!is_carried).then(|| bounds.distance_squared(&Box3::point(eye)).to_bits())
        };
        let mut order = Vec::from_iter(self.pending.drain(..).map(|slot| (distance(slot), slot)));
        order.sort_unstable();
        let mut has_read = false;
        for (distance, slot) in order {
            if distance.is_some()
                && std::mem::replace(&mut has_read, true)
                && families.store.work >= budget
            {
                self.pending.push(slot);
            } else {
                self.read_cube(world, families, slot);
            }
        }
    }

    fn read_cube(&mut self, world: &World, families: &mut Families, slot: usize) {
        self.copies[slot].is_pending = false;
        let Some(cube) = world.stream.on_surfaces.resident(slot) else { return };
        let mut now = Vec::new();
        for batch in cube.batches.filter(|batch| !batch.shown().is_empty()) {
            let source = Source::OnSurfaces { plan: cube.plan.clone(), mesh: batch.mesh() };
            let name = (cube.name.0, source.mesh().name.clone());
            let family = families.find_or_add(&mut self.families, name, source, world);
            let view = batch.view(cube.plan);
            for &instance in batch.shown() {
                let transform = Transform::from(view.placement(instance));
                let custom = transform.custom | view.tint_byte(instance).unwrap_or(0) << 16;
                families.put_placed(family, &Transform { custom, ..transform });
                now.push((family, transform.id));
            }
            // Comparing an instance takes about half the time of copying it.
            families.store.work += batch.shown().len() * size_of::<Transform>() / 2;
        }
        now.sort_unstable();
        let copy = &mut self.copies[slot];
        for &(family, id) in copy.instances.iter().filter(|old| now.binary_search(old).is_err()) {
            families.remove_placed(family, id);
        }
        (copy.name, copy.instances) = (Some(cube.name), now);
    }
}
