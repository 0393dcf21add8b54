//! The world's events as Bevy's messages.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use bevy::math::DVec3;
use bevy::prelude::*;
use sward::{BatchId, ColliderEvent, ColliderId, Event, FollowEvent, Owner, Reason};

use crate::Sward;
use crate::actors::Actors;
use crate::world::{Serial, TickEvents};

/// A world has had its first tick. What the game gave an earlier one through calls is gone, unless
/// a save holds it and this is a reload. Components carry over by themselves.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldStarted {
    /// Whether it goes on from the last one, since its files have changed.
    pub is_reload: bool,
}

/// Something has been hidden or restored. Both are one message, so that their order is kept.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FollowMessage {
    /// It cannot stand there any more, or has been removed.
    Hidden(Affected),
    /// It stands again.
    Restored(Affected),
}

/// What a [`FollowMessage`] is about.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Affected {
    /// Which it is.
    pub subject: Subject,
    /// Where it last stood, or stands now.
    pub transform: Transform,
    /// The number from 0 up to 1 that picked an instance's variant and tint, to within a 65,536th.
    pub variation: f32,
    /// Why.
    pub reason: Reason,
    /// Whether it has only now come under its rule, as after a reload, and catches up with earlier
    /// edits. Then nothing need be seen to fall.
    pub is_catching_up: bool,
}

/// Something that follows the ground.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Subject {
    /// One with [`FollowGround`](crate::FollowGround). It may have been despawned since.
    Entity(Entity),
    /// A scattered or placed instance, as [`sward::World::remove`] names it.
    Instance {
        /// Its layer's key, or its placed group's or row's name.
        layer: Arc<str>,
        /// Its id there.
        id: u64,
    },
}

/// A change to the solids within the viewers' [`collider_range`](crate::SwardViewer::collider_range).
/// When a world ends, all of its colliders leave.
#[derive(Message, Clone, Debug, PartialEq, Deref)]
pub struct ColliderMessage(pub ColliderEvent);

#[derive(Default)]
pub(crate) struct Told {
    serial: Option<Serial>,
    colliders: BTreeSet<ColliderId>,
    /// An event may name a batch that has gone since.
    layers: HashMap<BatchId, Arc<str>>,
    /// The placed groups that have caught up.
    registered: BTreeSet<Owner>,
}

impl Told {
    fn affected(
        &self,
        sward: &Sward,
        actors: &Actors,
        owner: Owner,
        of: sward::Transform,
        reason: Reason,
    ) -> Option<Affected> {
        let subject = match owner {
            Owner::Actor(key) => Subject::Entity(Entity::try_from_bits(key)?),
            Owner::Batch(id) => {
                Subject::Instance { layer: self.layers.get(&id)?.clone(), id: of.id }
            }
            // The instances of a row or of a group on the ground come and go with their ground and
            // their path. Like a layer's that stream in, they were never hidden.
            Owner::Placed(_) if reason == Reason::Regrown => return None,
            Owner::Placed(id) => {
                Subject::Instance { layer: sward.placed(id)?.name().into(), id: of.id }
            }
            _ => return None,
        };
        let transform = Transform {
            translation: DVec3::from(of.position).as_vec3(),
            rotation: Quat::from_array(of.rotation),
            scale: of.scale.into(),
        };
        let is_catching_up = match (&subject, owner) {
            (Subject::Entity(entity), _) => actors.catching_up.contains(entity),
            (_, Owner::Placed(_)) => !self.registered.contains(&owner),
            _ => false,
        };
        let variation = match owner {
            Owner::Batch(_) => of.custom as f32 / 65_536.0,
            _ => of.variation(),
        };
        Some(Affected { subject, transform, variation, reason, is_catching_up })
    }
}

pub(crate) fn write(
    sward: Option<Res<Sward>>,
    events: Res<TickEvents>,
    actors: Res<Actors>,
    mut told: Local<Told>,
    mut starts: MessageWriter<WorldStarted>,
    mut follows: MessageWriter<FollowMessage>,
    mut colliders: MessageWriter<ColliderMessage>,
) {
    let is_new = Sward::is_other(sward.as_deref(), &mut told.serial);
    if is_new {
        let left = std::mem::take(&mut told.colliders).into_iter().map(ColliderEvent::Left);
        colliders.write_batch(left.map(ColliderMessage));
        starts.write_batch(sward.iter().map(|sward| WorldStarted { is_reload: sward.is_reload }));
        told.registered.clear();
        let batches = sward.iter().flat_map(|sward| sward.batches());
        told.layers = batches.map(|(id, batch)| (id, batch.layer().key().into())).collect();
    }
    let Some(sward) = sward else { return };

    for event in &events.batches {
        if let Event::BatchAdded(id) = *event {
            told.layers.extend(sward.batch(id).map(|batch| (id, batch.layer().key().into())));
        }
    }
    follows.write_batch(events.follow.iter().filter_map(|event| match *event {
        FollowEvent::Hidden { owner, transform, reason, .. } => {
            told.affected(&sward, &actors, owner, transform, reason).map(FollowMessage::Hidden)
        }
        FollowEvent::Restored { owner, transform, reason, .. } => {
            told.affected(&sward, &actors, owner, transform, reason).map(FollowMessage::Restored)
        }
        FollowEvent::Registered(owner) => {
            told.registered.insert(owner);
            None
        }
        FollowEvent::Untracked(owner) => {
            told.registered.remove(&owner);
            None
        }
        _ => None,
    }));
    for event in &events.batches {
        if let Event::BatchRemoved(id, _) = event {
            told.layers.remove(id);
        }
    }

    // A world that was made in code may have had colliders before the plugin's first tick.
    let mut present =
        Vec::from_iter(is_new.then(|| sward.colliders().cloned()).into_iter().flatten());
    present.sort_by_key(|collider| collider.id);
    let own = if is_new { &[] } else { &events.colliders[..] };
    for event in present.into_iter().map(ColliderEvent::Entered).chain(own.iter().cloned()) {
        let is_news = match &event {
            ColliderEvent::Entered(collider) => told.colliders.insert(collider.id),
            ColliderEvent::Left(id) => told.colliders.remove(id),
            _ => true,
        };
        colliders.write_batch(is_news.then_some(ColliderMessage(event)));
    }
}
