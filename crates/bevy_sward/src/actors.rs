//! Keeps entities on the ground.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::prelude::*;
use sward::{Anchor, FollowEvent, FollowOverrides, Followed, Owner};

use crate::world::{Serial, TickEvents};
use crate::{Sward, places};

/// This entity follows the ground as that is edited, and is hidden where it cannot stand.
///
/// Wherever the game puts it, it follows from there. Inside another such entity it only rides along.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct FollowGround {
    /// Overrides the project's follow rule.
    pub overrides: FollowOverrides,
    /// The name of one of the rules' meshes, whose overrides come after those. Default: none.
    pub mesh: Option<String>,
    /// Whether its first place was authored on the unedited ground, as in a level, so that it catches
    /// up with earlier edits. Default: false, for what is spawned on the ground as it is now.
    pub in_level: bool,
}

impl FollowGround {
    /// For an entity of a level. The follow tag stands for this.
    pub fn in_level() -> Self {
        Self { in_level: true, ..default() }
    }

    /// With overrides of the project's follow rule.
    pub fn with_overrides(self, overrides: FollowOverrides) -> Self {
        Self { overrides, ..self }
    }
}

struct Actor {
    /// Where it was put, in the world, and on which ground.
    authored: (sward::Transform, Anchor),
    /// Where this plugin last saw it or left it.
    left_at: GlobalTransform,
    /// The ground that it was on then. One that only turns has yet to follow the edits since.
    stands_on: Anchor,
    /// The game's own, while it is hidden.
    visibility: Option<Visibility>,
    is_tracked: bool,
}

#[derive(Resource, Default)]
pub(crate) struct Actors {
    serial: Option<Serial>,
    known: EntityHashMap<Actor>,
    /// Those to read again, though nothing of theirs has changed.
    unread: EntityHashSet,
    /// Those that may stand elsewhere than their entities do, with no event to say so.
    unapplied: EntityHashSet,
    /// Those that were tracked anew in this frame.
    pub(crate) catching_up: EntityHashSet,
}

fn in_the_world(entity: Entity, global: &GlobalTransform) -> sward::Transform {
    let (scale, rotation, position) = global.to_scale_rotation_translation();
    let mut transform = sward::Transform::new(entity.to_bits(), position.as_dvec3().into());
    // What is scaled to nothing has no rotation.
    transform.rotation = Vec4::from(rotation).try_normalize().unwrap_or(Vec4::W).into();
    transform.scale = scale.into();
    transform
}

impl Actor {
    /// Takes in a move by the game, and says whether there was one.
    fn notice(
        &mut self,
        entity: Entity,
        global: GlobalTransform,
        sward: &Sward,
    ) -> Result<bool, sward::Error> {
        let [was, now] = [self.left_at, global].map(|global| in_the_world(entity, &global));
        let has_moved = was.position != now.position;
        let has_turned =
            !Quat::from_array(was.rotation).abs_diff_eq(Quat::from_array(now.rotation), 1e-6);
        if has_moved {
            self.stands_on = Anchor::on_current(sward.ground(), &[now])?;
        }
        if has_moved || has_turned {
            self.authored = (now, self.stands_on.clone());
        }
        self.left_at = global;
        Ok(has_moved || has_turned)
    }

    fn track(
        &mut self,
        entity: Entity,
        settings: &FollowGround,
        sward: &mut Sward,
    ) -> Result<(), sward::Error> {
        self.untrack(entity, sward);
        let mesh = settings
            .mesh
            .as_ref()
            .map(|name| sward.mesh(name).ok_or_else(|| sward::Error::UnknownMesh(name.clone())));
        let rule = sward.follow_defaults().for_actor(&settings.overrides, mesh.transpose()?);
        sward.follow_mut().track_actor(
            entity.to_bits(),
            self.authored.0,
            &rule,
            &self.authored.1,
        )?;
        self.is_tracked = true;
        Ok(())
    }

    fn untrack(&mut self, entity: Entity, sward: &mut Sward) {
        if std::mem::take(&mut self.is_tracked) {
            // The game may have untracked it by its key, or replaced the world.
            _ = sward.follow_mut().untrack_actor(entity.to_bits());
        }
    }

    fn show(&mut self, is_shown: bool, visibility: &mut Mut<Visibility>) {
        if is_shown {
            self.visibility.take().into_iter().for_each(|own| **visibility = own);
        } else {
            self.visibility.get_or_insert(**visibility);
            visibility.set_if_neq(Visibility::Hidden);
        }
    }
}

type Stirred =
    Or<(Changed<FollowGround>, Changed<Transform>, Changed<GlobalTransform>, Changed<ChildOf>)>;

pub(crate) fn track(
    mut sward: If<ResMut<Sward>>,
    mut actors: ResMut<Actors>,
    entities: Query<(Entity, Ref<FollowGround>)>,
    stirred: Query<(Entity, Ref<FollowGround>), Stirred>,
    parents: Query<&ChildOf>,
    transforms: Query<&Transform>,
) {
    let Actors { serial, known, unread, unapplied, catching_up } = &mut *actors;
    let again = std::mem::take(unread);
    catching_up.clear();
    let (is_new_world, sward) = (Sward::is_other(Some(&sward), serial), &mut **sward);
    if is_new_world {
        known.values_mut().for_each(|actor| actor.is_tracked = false);
    }
    let mut visit = |(entity, settings): (Entity, Ref<FollowGround>)| {
        let local = |entity| transforms.get(entity).ok().copied();
        let global = places::of_parent(entity, &parents, local) * local(entity).unwrap_or_default();
        let is_new = !known.contains_key(&entity);
        let actor = known.entry(entity).or_insert_with(|| Actor {
            authored: (in_the_world(entity, &global), Anchor::UNEDITED),
            // Far from any place, so that its own is noticed as a move.
            left_at: if settings.in_level {
                global
            } else {
                GlobalTransform::from_translation(Vec3::NAN)
            },
            stands_on: Anchor::UNEDITED,
            visibility: None,
            is_tracked: false,
        });
        let done = actor.notice(entity, global, sward).and_then(|has_moved| {
            if parents.iter_ancestors(entity).any(|ancestor| entities.contains(ancestor)) {
                unapplied.extend(actor.is_tracked.then_some(entity));
                actor.untrack(entity, sward);
            } else if !actor.is_tracked || settings.is_changed() {
                unapplied.extend((!is_new).then_some(entity));
                catching_up.insert(entity);
                actor.track(entity, &settings, sward)?;
            } else if has_moved {
                sward.follow_mut().move_actor(
                    entity.to_bits(),
                    actor.authored.0,
                    &actor.authored.1,
                )?;
                // At its old height it has yet to follow the edits since the last tick.
                if let Some(authored) = sward.follow().authored_actor(entity.to_bits()) {
                    (actor.stands_on, actor.authored) = (authored.1.clone(), authored);
                }
            }
            Ok(())
        });
        match done {
            Err(sward::Error::MissingGround) => _ = unread.insert(entity),
            Err(sward::Error::UnknownMesh(name)) => {
                error!("the FollowGround of {entity}: no mesh is named {name:?}")
            }
            Err(error) => error!("the FollowGround of {entity}: {error}"),
            Ok(()) => {}
        }
    };
    match is_new_world {
        true => entities.iter().for_each(&mut visit),
        false => {
            let unstirred = again.iter().filter(|&&entity| !stirred.contains(entity));
            stirred.iter().chain(entities.iter_many(unstirred)).for_each(&mut visit)
        }
    }
}

/// Those inside an entity ride along, or no longer do, as it gains or loses the component.
pub(crate) fn regroup<E: EntityEvent>(
    event: On<E, FollowGround>,
    mut actors: ResMut<Actors>,
    children: Query<&Children>,
) {
    actors.unread.extend(children.iter_descendants(event.event_target()));
}

pub(crate) fn untrack(
    removed: On<Remove, FollowGround>,
    sward: Option<ResMut<Sward>>,
    mut actors: ResMut<Actors>,
    mut visibilities: Query<&mut Visibility>,
) {
    let Some(mut actor) = actors.known.remove(&removed.entity) else { return };
    sward.into_iter().for_each(|mut sward| actor.untrack(removed.entity, &mut sward));
    visibilities.get_mut(removed.entity).into_iter().for_each(|mut own| actor.show(true, &mut own));
}

pub(crate) fn apply(
    sward: If<Res<Sward>>,
    events: Res<TickEvents>,
    mut actors: ResMut<Actors>,
    parents: Query<&ChildOf>,
    mut transforms: Query<&mut Transform>,
    mut visibilities: Query<&mut Visibility>,
) {
    let told = events.follow.iter().filter_map(|event| match event {
        FollowEvent::Moved { owner: Owner::Actor(key), .. }
        | FollowEvent::Hidden { owner: Owner::Actor(key), .. }
        | FollowEvent::Restored { owner: Owner::Actor(key), .. } => Entity::try_from_bits(*key),
        _ => None,
    });
    let Actors { known, unapplied, .. } = &mut *actors;
    for entity in std::mem::take(unapplied).into_iter().chain(told) {
        let Some(actor) = known.get_mut(&entity) else { continue };
        if !transforms.contains(entity) {
            // It is disabled.
            unapplied.insert(entity);
            continue;
        }
        let followed = sward.follow().actor(entity.to_bits());
        let is_shown = followed.is_none_or(|followed| followed.hidden.is_none());
        visibilities.get_mut(entity).into_iter().for_each(|mut own| actor.show(is_shown, &mut own));

        let parent =
            places::of_parent(entity, &parents, |entity| transforms.get(entity).ok().copied());
        let (Some(Followed { transform: to, hidden: None, .. }), Ok(mut local)) =
            (followed, transforms.get_mut(entity))
        else {
            continue;
        };
        // Otherwise an ancestor has just moved it, which the next frame takes in.
        if (parent * *local).translation() == actor.left_at.translation() {
            let global = Transform {
                translation: bevy::math::DVec3::from(to.position).as_vec3(),
                rotation: Quat::from_array(to.rotation),
                scale: actor.left_at.scale(),
            };
            let Transform { translation, rotation, .. } = match parent == GlobalTransform::IDENTITY
            {
                true => global,
                false => GlobalTransform::from(global).reparented_to(&parent),
            };
            local.translation = translation;
            // A rule that does not align leaves the game's own rotation, to the bit.
            if !Quat::from_array(in_the_world(entity, &actor.left_at).rotation)
                .abs_diff_eq(global.rotation, 1e-6)
            {
                local.rotation = rotation;
            }
            actor.left_at = parent * *local;
            let left = [in_the_world(entity, &actor.left_at)];
            actor.stands_on = Anchor::on_current(sward.ground(), &left).unwrap_or(Anchor::UNEDITED);
        }
    }
}
