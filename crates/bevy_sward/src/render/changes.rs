//! Gathers what the ticks change, until the render world takes it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use bevy::math::DVec3;
use bevy::prelude::*;
use sward::{BatchId, Event, FollowEvent, Owner, PlacedGroup, PlacedId};

use crate::Sward;
use crate::world::{Serial, TickEvents};

/// A plot is this many times as wide as its mesh is long.
const PLOT_SIZES: f64 = 24.0;

/// What is uploaded as one: a batch, or a square plot of a placed group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Batch(BatchId),
    Plot(PlacedId, [i32; 2]),
}

/// A placed group's shown instances by plot and id, so that an edit costs by its size.
struct Plots {
    meters: f64,
    all: HashMap<[i32; 2], BTreeMap<u64, sward::Transform>>,
}

#[derive(Resource, Default)]
pub(super) struct Changes {
    pub(super) serial: Option<Serial>,
    /// Those that are new, changed or gone.
    pub(super) parts: HashSet<Part>,
    groups: HashMap<PlacedId, Plots>,
    /// Each with whether it is in a placed group.
    pub(super) used_meshes: BTreeSet<(Arc<str>, bool)>,
}

impl Plots {
    fn plot_of(&self, transform: &sward::Transform) -> [i32; 2] {
        [0, 2].map(|axis| (transform.position[axis] / self.meters).floor() as i32)
    }

    fn new(group: &PlacedGroup) -> Self {
        let [low, high] = group.mesh().bounds.map(DVec3::from);
        let mut plots = Self { meters: PLOT_SIZES * low.distance(high).max(0.5), all: default() };
        for transform in group.shown() {
            plots.all.entry(plots.plot_of(transform)).or_default().insert(transform.id, *transform);
        }
        plots
    }
}

impl Changes {
    pub(super) fn plot(
        &self,
        group: PlacedId,
        plot: [i32; 2],
    ) -> Option<&BTreeMap<u64, sward::Transform>> {
        self.groups.get(&group)?.all.get(&plot)
    }

    pub(super) fn mark_all(&mut self, sward: &Sward) {
        self.parts.extend(sward.batches().map(|(id, _)| Part::Batch(id)));
        for (&id, plots) in &self.groups {
            self.parts.extend(plots.all.keys().map(|&plot| Part::Plot(id, plot)));
        }
    }

    fn read_batch(&mut self, sward: &Sward, id: BatchId) {
        self.parts.insert(Part::Batch(id));
        self.used_meshes
            .extend(sward.batch(id).map(|batch| (batch.mesh().name.as_str().into(), false)));
    }

    /// Only the plots that differ are marked.
    fn read_group(&mut self, sward: &Sward, id: PlacedId) {
        let (old, group) = (self.groups.remove(&id), sward.placed(id));
        self.groups.extend(group.as_ref().map(|group| (id, Plots::new(group))));
        self.used_meshes.extend(group.map(|group| (group.mesh().name.as_str().into(), true)));
        let [old, new] =
            [old.as_ref(), self.groups.get(&id)].map(|plots| plots.map(|plots| &plots.all));
        let differs = |plot: &&[i32; 2]| {
            old.and_then(|all| all.get(*plot)) != new.and_then(|all| all.get(*plot))
        };
        let plots = old.into_iter().chain(new).flat_map(HashMap::keys).filter(differs);
        self.parts.extend(plots.map(|&plot| Part::Plot(id, plot)));
    }

    fn put(&mut self, group: PlacedId, transform: sward::Transform, is_shown: bool) {
        let Some(plots) = self.groups.get_mut(&group) else { return };
        let plot = plots.plot_of(&transform);
        let instances = plots.all.entry(plot).or_default();
        _ = if is_shown {
            instances.insert(transform.id, transform)
        } else {
            instances.remove(&transform.id)
        };
        self.parts.insert(Part::Plot(group, plot));
    }
}

pub(super) fn note(
    sward: Option<Res<Sward>>,
    events: Res<TickEvents>,
    mut changes: ResMut<Changes>,
) {
    let changes = &mut *changes;
    let is_new = Sward::is_other(sward.as_deref(), &mut changes.serial);
    if is_new {
        *changes = Changes { serial: changes.serial, ..default() };
    }
    let Some(sward) = sward else { return };
    let mut whole = HashSet::new();
    if is_new {
        sward.batches().for_each(|(id, _)| changes.read_batch(&sward, id));
        whole.extend(sward.placed_groups().map(|(id, _)| id));
    }
    for event in &events.batches {
        match *event {
            Event::BatchAdded(id) | Event::BatchRestyled(id) => changes.read_batch(&sward, id),
            Event::BatchChanged(id, _) | Event::BatchRemoved(id, _) => {
                _ = changes.parts.insert(Part::Batch(id))
            }
            _ => {}
        }
    }
    for event in &events.follow {
        use FollowEvent::*;
        match *event {
            Moved { owner: Owner::Placed(id), transform, .. }
            | Restored { owner: Owner::Placed(id), transform, .. } => {
                changes.put(id, transform, true)
            }
            Hidden { owner: Owner::Placed(id), transform, .. } => changes.put(id, transform, false),
            Replaced(Owner::Placed(id))
            | Registered(Owner::Placed(id))
            | Untracked(Owner::Placed(id)) => _ = whole.insert(id),
            _ => {}
        }
    }
    whole.into_iter().for_each(|id| changes.read_group(&sward, id));
}
