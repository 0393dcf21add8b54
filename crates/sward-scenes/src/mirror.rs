//! A host's copies of a world's instances, which are updated only from its events.

use std::collections::BTreeMap;

use sward::*;

type Copy = (Layer, Mesh, [i32; 2], Vec<Instance>);

/// Keeps two copies: a renderer's, from dirty ranges, and a game's, from the events of single
/// instances.
#[derive(Default)]
pub struct Mirror {
    batches: BTreeMap<BatchId, Copy>,
    buffers: BTreeMap<Owner, Vec<Transform>>,
    /// The shown instances by id, with their slots.
    shown: BTreeMap<Owner, BTreeMap<u64, (u32, Transform)>>,
}

fn copy(batch: Batch<'_>) -> Copy {
    (batch.layer().clone(), batch.mesh().clone(), batch.chunk(), batch.instances().to_vec())
}

fn by_id(transforms: impl Iterator<Item = Transform>) -> BTreeMap<u64, (u32, Transform)> {
    transforms.zip(0..).map(|(transform, slot)| (transform.id, (slot, transform))).collect()
}

impl Mirror {
    /// Applies a world's events, and checks that the copies equal the world. The host must have no
    /// groups of its own.
    pub fn follow(&mut self, world: &World) {
        self.follow_with(world, &BTreeMap::new());
    }

    /// Does the same as [`follow`](Self::follow), for a host that has groups of its own.
    pub fn follow_with(&mut self, world: &World, groups: &BTreeMap<u64, Vec<Transform>>) {
        let mut changed = Vec::new();
        let replaced = Vec::from_iter(
            world.follow_events().iter().filter(|event| matches!(event, FollowEvent::Replaced(_))),
        );
        let is_new = |owner| {
            matches!(owner, Owner::Batch(id) if !self.batches.contains_key(&id))
                || replaced.contains(&&FollowEvent::Replaced(owner))
        };
        let events = world.follow_events().iter().copied().filter(|event| match *event {
            FollowEvent::Moved { owner, .. }
            | FollowEvent::Hidden { owner, .. }
            | FollowEvent::Restored { owner, .. }
            | FollowEvent::SlotChanged { owner, .. } => !is_new(owner),
            _ => true,
        });
        Vec::from_iter(events).into_iter().for_each(|event| self.apply(event, world, groups));
        for &event in world.events() {
            match event {
                Event::BatchAdded(id) => {
                    let batch = world.batch(id).unwrap();
                    assert!(self.batches.insert(id, copy(batch)).is_none());
                    self.shown.insert(Owner::Batch(id), by_id(batch.placements().map(Into::into)));
                }
                Event::BatchRestyled(id) => {
                    let (batch, copy) =
                        (world.batch(id).unwrap(), self.batches.get_mut(&id).unwrap());
                    (copy.0, copy.1) = (batch.layer().clone(), batch.mesh().clone());
                }
                Event::BatchChanged(id, slots) => {
                    let (new, slots) =
                        (world.batch(id).unwrap().instances(), slots.map(|s| s as usize));
                    let old = &mut self.batches.get_mut(&id).unwrap().3;
                    old.resize(new.len(), bytemuck::Zeroable::zeroed());
                    old[slots[0]..slots[1]].copy_from_slice(&new[slots[0]..slots[1]]);
                    changed.push(id);
                }
                Event::BatchRemoved(id, _) => {
                    assert!(self.batches.remove(&id).is_some() && world.batch(id).is_none());
                    self.shown.remove(&Owner::Batch(id));
                }
                other => panic!("unknown event {other:?}"),
            }
        }

        assert!(self.batches == world.batches().map(|(id, batch)| (id, copy(batch))).collect());
        let instances = self.batches.values().map(|copy| copy.3.len()).sum();
        assert_eq!(
            (world.stats().batches, world.stats().instances),
            (self.batches.len(), instances)
        );
        for id in changed {
            let batch = world.batch(id).unwrap();
            assert!(self.shown[&Owner::Batch(id)] == by_id(batch.placements().map(Into::into)));
        }
        for (&owner, mirrored) in &self.buffers {
            let all = transforms_of(owner, world, groups);
            assert!(*mirrored == all, "{owner:?}");
            assert!(self.shown[&owner].values().all(|&(slot, shown)| all[slot as usize] == shown));
        }
    }

    fn apply(&mut self, event: FollowEvent, world: &World, groups: &BTreeMap<u64, Vec<Transform>>) {
        match event {
            FollowEvent::Moved { owner, slot, transform, .. } => {
                let old = self.shown_of(owner).insert(transform.id, (slot, transform)).unwrap();
                assert!(old.0 == slot && old.1 != transform);
            }
            FollowEvent::Hidden { owner, slot, transform, .. } => {
                assert_eq!(self.shown_of(owner).remove(&transform.id), Some((slot, transform)));
            }
            FollowEvent::Restored { owner, slot, transform, .. } => {
                assert!(self.shown_of(owner).insert(transform.id, (slot, transform)).is_none());
            }
            FollowEvent::SlotChanged { owner, id, from, to, .. } => {
                if let Some((slot, _)) = self.shown_of(owner).get_mut(&id) {
                    assert_eq!(std::mem::replace(slot, to), from);
                }
            }
            FollowEvent::Changed(owner) => {
                let ranges: Vec<_> = match owner {
                    Owner::Placed(id) => {
                        world.placed(id).iter().flat_map(|g| g.changed(0)).collect()
                    }
                    Owner::Group(key) => {
                        world.follow().group(key).iter().flat_map(|g| g.changed(3)).collect()
                    }
                    _ => panic!("{owner:?} is no group"),
                };
                let (all, buffer) =
                    (transforms_of(owner, world, groups), self.buffers.entry(owner));
                let buffer = buffer.or_default();
                buffer.resize(all.len(), bytemuck::Zeroable::zeroed());
                ranges.into_iter().for_each(|r| buffer[r.clone()].copy_from_slice(&all[r]));
            }
            FollowEvent::Replaced(owner @ Owner::Placed(id)) => {
                if let Some(group) = world.placed(id) {
                    self.buffers.insert(owner, transforms_of(owner, world, groups));
                    self.shown.insert(owner, by_id(group.shown().iter().copied()));
                }
            }
            FollowEvent::Replaced(owner @ Owner::Batch(id)) => {
                if let Some(batch) = world.batch(id) {
                    self.shown.insert(owner, by_id(batch.placements().map(Into::into)));
                }
            }
            FollowEvent::Registered(_) => {}
            FollowEvent::Untracked(owner) => {
                self.buffers.remove(&owner);
                // The host's own group stays where it stands, but a placed group is gone.
                if let Owner::Placed(_) = owner {
                    self.shown.remove(&owner);
                }
            }
            other => panic!("unexpected event {other:?}"),
        }
    }

    fn shown_of(&mut self, owner: Owner) -> &mut BTreeMap<u64, (u32, Transform)> {
        self.shown.get_mut(&owner).unwrap_or_else(|| panic!("nothing has told of {owner:?}"))
    }

    /// Records a change that the host made itself: `all` are the new transforms of a group or an
    /// actor, and those for which `is_new` is true are shown.
    pub(crate) fn host_wrote(
        &mut self,
        owner: Owner,
        all: &[Transform],
        is_new: impl Fn(u64) -> bool,
    ) {
        let (mut now, before) = (by_id(all.iter().copied()), self.shown.remove(&owner));
        now.retain(|id, _| is_new(*id) || before.as_ref().is_some_and(|b| b.contains_key(id)));
        self.shown.insert(owner, now);
        if let Owner::Group(_) = owner {
            self.buffers.insert(owner, all.to_vec());
        }
    }

    /// Returns the instances of a group or an actor that the events say are shown, in slot order.
    pub(crate) fn shown(&self, owner: Owner) -> Vec<Transform> {
        let mut shown: Vec<_> = self.shown[&owner].values().copied().collect();
        shown.sort_by_key(|&(slot, _)| slot);
        assert!(shown.iter().zip(0..).all(|(&(slot, _), place)| slot == place), "slots have a gap");
        shown.into_iter().map(|(_, transform)| transform).collect()
    }
}

pub(crate) fn transforms_of(
    owner: Owner,
    world: &World,
    groups: &BTreeMap<u64, Vec<Transform>>,
) -> Vec<Transform> {
    match owner {
        Owner::Placed(id) => {
            world.placed(id).map_or(Vec::new(), |g| [g.shown(), g.hidden()].concat())
        }
        Owner::Group(key) => groups.get(&key).cloned().unwrap_or_default(),
        Owner::Actor(key) => world.follow().actor(key).iter().map(|a| a.transform).collect(),
        _ => panic!("{owner:?} has no transforms"),
    }
}

/// A reader that random play calls after each tick.
pub type AfterTick = Box<dyn FnMut(&World)>;
