//! All the state of a world, and keeping that up to date with its scene.

use std::time::Duration;

use godot::prelude::*;
use sward::World;

use super::carriers::Carriers;
use super::helpers::Helpers;
use super::network::Network;
use super::physics::Physics;
use super::running::Running;
use super::settings::Settings;
use crate::base::Result;
use crate::base::changes::revision;
use crate::base::numbers::{Origin, wide};
use crate::base::tree::global_pose;
use crate::drawing::{GroundDrawing, Plants};
use crate::keys::Values;
use crate::level::{Level, Loader, Note};
use crate::terrain::{Puller, Write};

/// A signal's name and its arguments.
pub(crate) type Signal = (&'static str, Vec<Variant>);

#[derive(Default)]
pub(crate) struct Game {
    pub(crate) loader: Loader,
    pub(crate) settings: Settings,
    pub(crate) physics: Physics,
    pub(crate) network: Network,
    pub(crate) origin: Origin,
    /// Those that the node has yet to emit, once scripts may call it again.
    pub(crate) signals: Vec<Signal>,
    pub(crate) has_new_notes: bool,
    pub(super) running: Option<Running>,
    /// Why the level does not run, and what failed in the last frame.
    fault: Option<String>,
    pub(super) frame_fault: Option<String>,
    pub(crate) terrain_writes: Vec<Write>,
    /// Where play has changed the ground since the last signal.
    pub(super) changed_area: Option<Rect2>,
    revision: u64,
    pub(super) helpers: Helpers,
    pub(super) drawing: Option<(Plants, GroundDrawing)>,
    pub(super) carriers: Carriers,
    pub(super) is_headless: Option<bool>,
    pub(super) was_settled: bool,
    pub(super) has_been_settled: bool,
    pub(super) last_frame: Duration,
}

impl Game {
    /// Brings the world up to date with the scene. `probes` limits the search for changes that have no signal.
    pub(crate) fn refresh(&mut self, node: &Gd<Node3D>, values: &Values, probes: usize) {
        self.origin = Origin(wide(if node.is_inside_tree() {
            node.get_global_position()
        } else {
            global_pose(node).origin
        }));
        let has_new_terrain = self.pull_terrain(node, false);
        let values_changed = std::mem::replace(&mut self.revision, revision()) != revision();
        let was_client = self.network.is_client;
        if values_changed || self.settings.replicates {
            self.network.look(node);
        }
        if !values_changed
            && !has_new_terrain
            && was_client == self.network.is_client
            && !self.loader.probes.have_changed(probes)
        {
            return;
        }
        self.settings = Settings::of(values);
        self.loader.update(node, values);
        self.has_new_notes = true;
        self.carriers.start_over();
        let Some(level) = &self.loader.level else { return };
        // A world that makes deltas cannot apply any.
        let makes_deltas =
            if self.settings.replicates { !self.is_client() } else { self.settings.makes_deltas };
        if self.running.as_mut().is_some_and(|running| running.follow(level, makes_deltas)) {
            return;
        }
        let ground = self.loader.terrain.as_ref().and_then(|terrain| terrain.ground.as_ref().ok());
        match Running::start(level, ground, makes_deltas, self.running.as_ref()) {
            Ok(running) => {
                (self.running, self.fault) = (Some(running), None);
                (self.physics, self.was_settled) = Default::default();
                self.helpers.start_over();
                self.drawing.iter_mut().for_each(|(_, ground)| ground.notice(None));
                self.network.start_over();
                self.signals.push(("started", Vec::new()));
            }
            Err(fault) => self.fault = Some(fault.0),
        }
    }

    /// Returns whether the terrain has another size or place now.
    pub(crate) fn pull_terrain(&mut self, node: &Gd<Node3D>, is_forced: bool) -> bool {
        if !self.loader.terrain.as_ref().is_some_and(|terrain| terrain.has_changed(node, is_forced))
        {
            return false;
        }
        self.gather_news();
        let may_edit = !self.is_client();
        let Loader { terrain: Some(terrain), level, .. } = &mut self.loader else { return false };
        let (generation, masks) = (
            terrain.generation,
            level.as_ref().map_or(&[][..], |level| &level.draft.terrain_masks),
        );
        let puller =
            self.running.as_mut().map(|own| Puller { world: &mut own.world, masks, may_edit });
        if let Err(fault) = terrain.pull(node, puller) {
            godot_error!("Sward: the terrain has changed, but: {}", fault.0);
        }
        // A script that moves a mesh to the ground on that signal would otherwise never come to rest.
        self.running.iter_mut().for_each(|own| _ = own.news.read());
        generation != terrain.generation
    }

    pub(super) fn gather_news(&mut self) {
        let Some(changes) = self.running.as_mut().and_then(|own| own.news.read()) else { return };
        let corners = |[x0, z0, x1, z1]: [f64; 4]| {
            [[x0, 0.0, z0], [x1, 0.0, z1]].map(|own| self.origin.to_godot(own))
        };
        let all = changes.ground.extent().filter(|_| changes.fell_behind);
        let areas = changes.tiles.iter().map(|tile| tile.area).chain(all).map(corners);
        let areas = areas
            .map(|[a, b]| Rect2::from_position_end(Vector2::new(a.x, a.z), Vector2::new(b.x, b.z)));
        self.changed_area = areas.chain(self.changed_area).reduce(Rect2::merge);
    }

    pub(crate) fn notes(&self) -> Vec<Note> {
        let (mut notes, note) =
            (self.loader.notes.clone(), |text, is_error| Note { node: None, text, is_error });
        notes.extend(
            self.fault.iter().chain(&self.frame_fault).map(|text| note(text.clone(), true)),
        );
        notes.extend(
            self.drawing
                .iter()
                .flat_map(|(plants, _)| plants.doubts())
                .map(|text| note(text, false)),
        );
        notes.sort_by_key(|note| !note.is_error);
        notes
    }

    pub(crate) fn world(&mut self) -> Result<&mut World> {
        let cause = || {
            self.loader
                .notes
                .iter()
                .find(|note| note.is_error)
                .map(|note| &note.text)
                .or(self.fault.as_ref())
        };
        let cause = self
            .running
            .is_none()
            .then(|| format!("the world does not run. {}", cause().map_or("", |own| own)));
        Ok(&mut self.running.as_mut().ok_or(cause.unwrap_or_default())?.world)
    }

    pub(super) fn is_client(&self) -> bool {
        self.settings.replicates && self.network.is_client
    }

    /// For a change that counts as play.
    pub(crate) fn world_to_play(&mut self) -> Result<&mut World> {
        match self.is_client() {
            true => Err("only the multiplayer authority may change a world that `replicates`. Ask it with an RPC".into()),
            false => self.world(),
        }
    }

    pub(crate) fn level(&self) -> Result<&Level> {
        Ok(self.loader.level.as_ref().ok_or("the world does not run")?)
    }

    pub(crate) fn save(&mut self) -> Result<Vec<u8>> {
        self.running.iter_mut().for_each(|own| self.helpers.remove_sources(&mut own.world));
        Ok(self.world()?.save())
    }

    pub(crate) fn load(&mut self, bytes: &[u8]) -> Result {
        let warnings = self.world()?.load(bytes)?;
        warnings.iter().for_each(|warning| godot_warn!("Sward: {warning}"));
        self.helpers.forget_wind();
        Ok(())
    }

    pub(crate) fn still_mesh(
        &mut self,
        mesh: &str,
        variation: f32,
    ) -> Option<Gd<godot::classes::ArrayMesh>> {
        let drawing = self.drawing.get_or_insert_with(|| (Plants::new(), GroundDrawing::default()));
        drawing.0.still_mesh(self.loader.level.as_ref()?, mesh, variation)
    }

    /// Takes all that it has put into Godot's servers out of the scene.
    pub(crate) fn leave(&mut self) {
        self.physics = Physics::default();
        self.drawing.iter_mut().for_each(|(plants, ground)| {
            plants.hide();
            *ground = GroundDrawing::default();
        });
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.was_settled
            && self.revision == revision()
            && self.running.as_ref().is_some_and(|own| own.world.is_settled())
    }

    pub(crate) fn stats(&self) -> VarDictionary {
        let Some(stats) = self.running.as_ref().map(|own| own.world.stats()) else {
            return VarDictionary::new();
        };
        let [parts, drawn] = self.drawing.as_ref().map_or([0; 2], |(plants, _)| plants.counts());
        vdict! {
            "instances" => stats.instances as i64,
            "pending_chunks" => stats.pending_chunks as i64,
            "colliders" => self.physics.count() as i64,
            "multimeshes" => parts as i64,
            "drawn_instances" => drawn as i64,
            "frame_usec" => self.last_frame.as_secs_f64() * 1e6,
        }
    }
}
