//! The world as a resource, and its tick.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, TaskPool};
use sward::{ColliderEvent, Event, Executor, FollowEvent, Task, Workers, WorldDef};

/// The running world, with all its calls: edits, removals, queries, saves and the wind.
///
/// A [`SwardSource`](crate::SwardSource) inserts it, or the game does. The plugin ticks it, so the
/// game must not. The game may [settle](sward::World::settle) it at any time, and must not clear its events.
#[derive(Resource, Debug, Deref, DerefMut)]
pub struct Sward {
    #[deref]
    world: sward::World,
    serial: Serial,
    /// It replaces a world of the same file.
    pub(crate) is_reload: bool,
    has_ticked: bool,
}

/// Tells one world from the next, whose ids mean other things.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Serial(u64);

/// A copy of the last tick's events, which a settle before the plugin's readers would drop.
#[derive(Resource, Default)]
pub(crate) struct TickEvents {
    pub(crate) batches: Vec<Event>,
    pub(crate) follow: Vec<FollowEvent>,
    pub(crate) colliders: Vec<ColliderEvent>,
}

struct OnTaskPool;

fn pool() -> &'static AsyncComputeTaskPool {
    AsyncComputeTaskPool::get_or_init(TaskPool::default)
}

impl Executor for OnTaskPool {
    fn threads(&self) -> usize {
        pool().thread_num()
    }

    fn spawn(&self, task: Task) {
        pool().spawn(async move { task.run() }).detach();
    }
}

impl Sward {
    /// For a world that was made in code. Give it [`Sward::world_def`].
    pub fn new(world: sward::World) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let serial = Serial(NEXT.fetch_add(1, Ordering::Relaxed));
        Self { world, serial, is_reload: false, has_ticked: false }
    }

    /// The default, with its work on Bevy's [`AsyncComputeTaskPool`]. Without Bevy's
    /// `multi_threaded` feature, the work is done inside the tick's budget.
    pub fn world_def() -> WorldDef {
        let mut def = WorldDef::default();
        def.workers = match bevy::tasks::cfg::multi_threaded!() {
            true => Workers::Host(Arc::new(OnTaskPool)),
            false => Workers::Inline,
        };
        def
    }

    /// Whether there is another world than `known` names, or none any more. It is brought up to date.
    pub(crate) fn is_other(sward: Option<&Self>, known: &mut Option<Serial>) -> bool {
        let serial = sward.map(|sward| sward.serial);
        std::mem::replace(known, serial) != serial
    }

    /// The time of the next tick. It goes on from a loaded save's.
    pub(crate) fn next_seconds(&self, time: Option<&Time>) -> f64 {
        self.seconds() + time.map_or(0.0, Time::delta_secs_f64)
    }
}

pub(crate) fn tick(
    sward: Option<ResMut<Sward>>,
    mut events: ResMut<TickEvents>,
    time: Option<Res<Time>>,
) {
    let Some(mut sward) = sward else { return *events = default() };
    // Or every save of the file would blank the view for some frames.
    if !std::mem::replace(&mut sward.has_ticked, true) && sward.is_reload {
        sward.settle();
    }
    let seconds = sward.next_seconds(time.as_deref());
    sward.tick(seconds);
    sward.events().clone_into(&mut events.batches);
    sward.follow_events().clone_into(&mut events.follow);
    sward.collider_events().clone_into(&mut events.colliders);
}
