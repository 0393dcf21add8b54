//! Passes viewers, benders, wind sources and followers from their nodes to a world.

use std::collections::{BTreeMap, BTreeSet};

use godot::prelude::*;
use sward::keys::{KeyValue, Keyed as _};
use sward::{
    Anchor, Bender, FollowOverrides, Followed, Layers, Transform, Viewer, ViewerId, WindSource,
    World,
};

use crate::base::changes::{fingerprint, helpers_revision};
use crate::base::numbers::{Origin, basis_of, rotation_of, wide};
use crate::base::{Result, is_in_editor};
use crate::keys::{Keyed, Values};
use crate::scene::{HELPERS, SwardBender, SwardFollower, SwardViewer, SwardWindSource};

enum Role {
    Viewer(Viewer),
    Bender(Bender),
    /// With its kind, and the key that it has in every run, so that a save's is the same one.
    Source(WindSource, String, u64),
    Follower(FollowOverrides),
}

struct Actor {
    /// The node that is moved.
    body: InstanceId,
    overrides: FollowOverrides,
    /// Where it was last seen or put, from Sward's origin.
    left_at: ([f64; 3], Basis),
    applied: Option<Followed>,
}

#[derive(Default)]
pub(crate) struct Helpers {
    /// The enabled nodes, as of a revision.
    nodes: Vec<(InstanceId, Role)>,
    revision: u64,
    /// The camera's has no node.
    viewers: BTreeMap<Option<InstanceId>, (ViewerId, Viewer)>,
    benders: BTreeMap<u64, Bender>,
    sources: BTreeMap<u64, WindSource>,
    actors: BTreeMap<u64, Actor>,
    /// The followers that have been tracked, and so may no longer stand where their scene has them.
    followed: BTreeSet<u64>,
}

fn values_of<T: Keyed + Inherits<Node>>(node: &Gd<Node>) -> Option<Values> {
    Some(node.clone().try_cast::<T>().ok()?.bind().values().clone())
        .filter(|values| values.flag("enabled"))
}

fn role_of(node: &Gd<Node>) -> Option<Role> {
    if let Some(values) = values_of::<SwardViewer>(node) {
        let mut viewer = Viewer::at([0.0; 3]);
        (viewer.collider_range, viewer.radius_scale) =
            (values.number("collider_range"), values.number("radius_scale"));
        viewer.layers = if values.flag("only_colliding") { Layers::Colliding } else { Layers::All };
        Some(Role::Viewer(viewer)).filter(|_| !is_in_editor())
    } else if let Some(values) = values_of::<SwardBender>(node) {
        let mut bender = Bender::new([0.0; 3], values.number("radius"));
        bender.recovery = values.number("recovery");
        Some(Role::Bender(bender))
    } else if let Some(values) = values_of::<SwardWindSource>(node) {
        let source = WindSource::vortex(
            [0.0; 3],
            values.number("reach"),
            values.number("radius"),
            values.number("speed"),
        );
        Some(Role::Source(source, values.text("kind"), fingerprint(node.get_path().to_string())))
    } else {
        let mut overrides = FollowOverrides::default();
        for (key, value) in values_of::<SwardFollower>(node).filter(|_| !is_in_editor())?.table() {
            let word = value.as_str().map(|word| KeyValue::Text(word.to_owned()));
            let value = word
                .or(value.as_bool().map(KeyValue::Bool))
                .or(value.as_float().map(KeyValue::Number))?;
            overrides
                .set(&key, value)
                .map_err(|error| godot_error!("Sward: {}: {error}", node.get_path()))
                .ok()?;
        }
        Some(Role::Follower(overrides))
    }
}

impl Helpers {
    /// The position and the collider range of each viewer.
    pub(super) fn viewers(&self) -> Vec<([f64; 3], f64)> {
        self.viewers.values().map(|(_, own)| (own.position, own.collider_range)).collect()
    }

    /// A source belongs to its node, and would outlive that in a save. The next update adds it again.
    pub(super) fn remove_sources(&mut self, world: &mut World) {
        let (now, keys) = (world.seconds(), std::mem::take(&mut self.sources));
        world
            .wind_mut()
            .into_iter()
            .for_each(|wind| keys.keys().for_each(|&key| _ = wind.remove_source(now, key)));
    }

    /// For a new world.
    pub(super) fn start_over(&mut self) {
        *self = Self { followed: std::mem::take(&mut self.followed), ..Self::default() };
    }

    /// A load replaces the wind's sources and benders.
    pub(super) fn forget_wind(&mut self) {
        (self.sources, self.benders) = Default::default();
    }

    fn find_nodes(&mut self, top: &Gd<Node3D>) {
        let all = match top.is_inside_tree() {
            true => top.get_tree().get_nodes_in_group(HELPERS),
            false => Array::new(),
        };
        let is_here = |node: &Gd<Node>| {
            node.clone()
                .try_cast::<Node3D>()
                .is_ok_and(|own| own.get_world_3d() == top.get_world_3d())
        };
        self.followed.retain(|&key| InstanceId::from_i64(key as i64).lookup_validity());
        self.nodes = all
            .iter_shared()
            .filter(is_here)
            .filter_map(|node| Some((node.instance_id(), role_of(&node)?)))
            .collect();
    }

    /// `camera` is the viewer of a scene that has no other. On a client, the server's sources count.
    pub(super) fn update(
        &mut self,
        top: &Gd<Node3D>,
        world: &mut World,
        (origin, camera): (Origin, Option<Viewer>),
        has_sources: bool,
    ) -> Result {
        if std::mem::replace(&mut self.revision, helpers_revision()) != helpers_revision() {
            self.find_nodes(top);
        }
        let (mut viewers, mut benders, mut sources, mut actors) =
            (BTreeMap::new(), BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for (id, role) in &self.nodes {
            let Some(node) =
                Gd::<Node3D>::try_from_instance_id(*id).ok().filter(|node| node.is_inside_tree())
            else {
                continue;
            };
            let (pose, key) = (node.get_global_transform(), id.to_i64() as u64);
            let at = origin.to_sward(pose.origin);
            match role {
                Role::Viewer(viewer) => {
                    viewers.entry(Some(*id)).or_insert(viewer.clone()).position = at
                }
                Role::Bender(bender) => benders.entry(key).or_insert(*bender).position = at,
                Role::Source(WindSource { reach, radius, speed, .. }, kind, key) if has_sources => {
                    sources.insert(
                        *key,
                        match &**kind {
                            "fan" => WindSource::fan(
                                at,
                                wide(-pose.basis.col_c()),
                                *reach,
                                *radius,
                                *speed,
                            ),
                            "downdraft" => WindSource::downdraft(at, *reach, *radius, *speed),
                            _ => WindSource::vortex(at, *reach, *radius, *speed),
                        },
                    );
                }
                Role::Source(..) => {}
                Role::Follower(overrides) => {
                    actors.extend(node.get_parent_node_3d().map(|body| (key, (body, *overrides))))
                }
            }
        }
        viewers.extend(camera.filter(|_| viewers.is_empty()).map(|camera| (None, camera)));
        [
            self.set_viewers(world, viewers),
            self.set_pushes(world, benders, sources),
            self.set_actors(world, origin, actors),
        ]
        .into_iter()
        .collect()
    }

    fn set_viewers(
        &mut self,
        world: &mut World,
        wanted: BTreeMap<Option<InstanceId>, Viewer>,
    ) -> Result {
        for (node, viewer) in &wanted {
            match self.viewers.get_mut(node) {
                Some((_, known)) if known == viewer => {}
                Some((id, known)) => {
                    world.set_viewer(*id, viewer.clone())?;
                    known.clone_from(viewer);
                }
                None => {
                    _ = self
                        .viewers
                        .insert(*node, (world.add_viewer(viewer.clone())?, viewer.clone()))
                }
            }
        }
        Ok(self
            .viewers
            .extract_if(.., |node, _| !wanted.contains_key(node))
            .try_for_each(|(_, (id, _))| world.remove_viewer(id))?)
    }

    fn set_pushes(
        &mut self,
        world: &mut World,
        benders: BTreeMap<u64, Bender>,
        sources: BTreeMap<u64, WindSource>,
    ) -> Result {
        let now = world.seconds();
        let Some(wind) = world.wind_mut() else { return Ok(()) };
        let (old_benders, old_sources) = (
            std::mem::replace(&mut self.benders, benders),
            std::mem::replace(&mut self.sources, sources),
        );
        old_benders
            .keys()
            .filter(|key| !self.benders.contains_key(key))
            .for_each(|&key| _ = wind.remove_bender(now, key));
        old_sources
            .keys()
            .filter(|key| !self.sources.contains_key(key))
            .for_each(|&key| _ = wind.remove_source(now, key));
        // One that is refused is tried again in the next frame, and does not hold up the others.
        let mut outcome = Ok(());
        let mut is_taken = |result: std::result::Result<(), sward::Error>| {
            result.map_err(|error| outcome = Err(error.into())).is_ok()
        };
        self.benders.retain(|key, own| {
            old_benders.get(key) == Some(own) || is_taken(wind.set_bender(now, *key, *own))
        });
        self.sources.retain(|key, own| {
            old_sources.get(key) == Some(own) || is_taken(wind.set_source(now, *key, *own))
        });
        outcome
    }

    fn set_actors(
        &mut self,
        world: &mut World,
        origin: Origin,
        wanted: BTreeMap<u64, (Gd<Node3D>, FollowOverrides)>,
    ) -> Result {
        let is_gone = |key: &u64, own: &mut Actor| {
            wanted.get(key).is_none_or(|(body, overrides)| {
                (body.instance_id(), *overrides) != (own.body, own.overrides)
            })
        };
        self.actors
            .extract_if(.., is_gone)
            .for_each(|(key, _)| _ = world.follow_mut().untrack_actor(key));
        for (key, (body, overrides)) in wanted {
            let pose = body.get_global_transform();
            let (at, mut transform) =
                (origin.to_sward(pose.origin), Transform::new(key, origin.to_sward(pose.origin)));
            transform.rotation = rotation_of(pose.basis);
            match self.actors.get_mut(&key) {
                // A shift of the origin rounds its position, which is no move.
                Some(own)
                    if origin.to_godot(own.left_at.0).distance_to(pose.origin)
                        < 1e-4 + 2e-7 * pose.origin.length()
                        && own.left_at.1 == pose.basis => {}
                Some(own) => {
                    let anchor = Anchor::on_current(world.ground(), &[transform])?;
                    world.follow_mut().move_actor(key, transform, &anchor)?;
                    own.left_at = (at, pose.basis);
                }
                None => {
                    // A node that was saved with its scene was put on the unedited ground, and follows a loaded save.
                    let anchor = if self.followed.insert(key) && body.get_owner().is_some() {
                        Anchor::UNEDITED
                    } else {
                        Anchor::on_current(world.ground(), &[transform])?
                    };
                    let rule = world.follow_defaults().for_actor(&overrides, None);
                    world.follow_mut().track_actor(key, transform, &rule, &anchor)?;
                    self.actors.insert(
                        key,
                        Actor {
                            body: body.instance_id(),
                            overrides,
                            left_at: (at, pose.basis),
                            applied: None,
                        },
                    );
                }
            }
        }
        Ok(())
    }

    /// Moves, hides and shows the followers' parents, after a tick.
    pub(super) fn move_followers(&mut self, world: &World, origin: Origin) {
        for (&key, actor) in &mut self.actors {
            let Some((now, mut body)) =
                world.follow().actor(key).zip(Gd::<Node3D>::try_from_instance_id(actor.body).ok())
            else {
                continue;
            };
            let before = actor.applied.replace(now);
            if before.is_some_and(|own| own.hidden.is_some()) != now.hidden.is_some() {
                body.call_deferred("set_visible", vslice![now.hidden.is_none()]);
            }
            let has_turned = now.transform.rotation != rotation_of(actor.left_at.1);
            if before != Some(now) && (now.transform.position != actor.left_at.0 || has_turned) {
                let turned = || {
                    basis_of(now.transform.rotation)
                        * Basis::from_scale(actor.left_at.1.get_scale())
                };
                let basis = if has_turned { turned() } else { actor.left_at.1 };
                body.set_global_transform(Transform3D::new(
                    basis,
                    origin.to_godot(now.transform.position),
                ));
                actor.left_at = (now.transform.position, body.get_global_basis());
            }
        }
    }
}
