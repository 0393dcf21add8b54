//! One frame of a world: its tick, and passing the results on to Godot.

use std::time::{Duration, Instant};

use godot::classes::DisplayServer;
use godot::prelude::*;
use sward::draw::Camera;
use sward::plugins::InstanceNews;
use sward::{GroundChanges, Viewer};

use super::camera::{camera_of, lens_of};
use super::game::Game;
use super::instances::describe;
use super::navigation::Parser;
use super::physics::Space;
use super::running::Running;
use crate::base::{Result, is_in_editor};
use crate::drawing::{GroundDrawing, Plants, Stage, View};
use crate::keys::Values;

/// How many of the changes that have no signal a game looks for in a frame.
const PROBES: usize = 2;
/// How long a frame takes and uploads new plants: in a game, and in the editor or until the first view is whole.
const DRAW_BUDGETS: [Duration; 2] = [Duration::from_micros(300), Duration::from_millis(6)];

impl Game {
    /// Advances by some seconds. Without those, it does all the work that there is.
    pub(crate) fn advance(&mut self, node: &Gd<Node3D>, values: &Values, seconds: Option<f64>) {
        let start = Instant::now();
        self.refresh(
            node,
            values,
            if seconds.is_none() || is_in_editor() { usize::MAX } else { PROBES },
        );
        let camera = node.is_inside_tree().then(|| camera_of(node)).flatten();
        let eye = camera
            .as_ref()
            .map(|camera| self.origin.to_sward(camera.get_camera_transform().origin));
        let has_sources = !self.is_client();
        let Some(Running { world, .. }) = &mut self.running else { return };
        let mut viewer = eye.map(Viewer::at);
        viewer.iter_mut().for_each(|own| {
            own.collider_range = if is_in_editor() { 0.0 } else { self.settings.collider_range }
        });
        let helped = self.helpers.update(node, world, (self.origin, viewer), has_sources);
        let moved = self.carriers.update(world, node, self.loader.level.as_ref());
        match seconds {
            Some(seconds) => world.tick(world.seconds() + seconds),
            None => world.settle(),
        }
        self.take_events(node);
        let (pushed, sent) = (self.follow_ground(node), self.exchange(node));
        let fault = helped.and(moved).and(pushed).and(sent).err().map(|fault| fault.0);
        self.has_new_notes |= std::mem::replace(&mut self.frame_fault, fault) != self.frame_fault;

        let lens =
            camera.zip(eye).and_then(|(camera, eye)| lens_of(&camera, eye, self.settings.lod_bias));
        let is_drawn = lens.is_none_or(|lens| self.draw(node, lens, seconds.is_none()));
        let is_settled =
            is_drawn && self.running.as_ref().is_some_and(|own| own.world.is_settled());
        if !std::mem::replace(&mut self.was_settled, is_settled) && is_settled {
            self.signals.push(("settled", Vec::new()));
            self.has_been_settled |= eye.is_some();
        }
        self.last_frame = start.elapsed();
    }

    fn space(&self, node: &Gd<Node3D>) -> Option<Space> {
        let rid =
            (!is_in_editor() && node.is_inside_tree()).then(|| node.get_world_3d())??.get_space();
        Some(Space {
            rid,
            origin: self.origin,
            layer: self.settings.collision_layer,
            owner: node.instance_id(),
        })
    }

    fn take_events(&mut self, node: &Gd<Node3D>) {
        let space = self.space(node);
        let Some(Running { world, .. }) = &mut self.running else { return };
        space.iter().for_each(|space| self.physics.update(world, space));
        self.helpers.move_followers(world, self.origin);
        let events = world.follow_events();
        let heard = ["instance_hidden", "instance_restored"]
            .map(|name| (!events.is_empty() && node.has_connections(name)).then_some(name));
        let events = if heard == [None; 2] { &[] } else { events };
        for news in events.iter().filter_map(|event| InstanceNews::of(world, event)) {
            let Some(name) = heard[usize::from(news.is_shown)] else { continue };
            let instance = describe(world, self.origin, news.names, news.transform);
            let reason = format!("{:?}", news.reason).to_lowercase();
            self.signals.push((name, vec![instance.to_variant(), reason.to_variant()]));
        }
        world.clear_events();
    }

    fn follow_ground(&mut self, node: &Gd<Node3D>) -> Result {
        self.gather_news();
        self.signals.extend(
            self.changed_area.take().map(|area| ("ground_changed", vec![area.to_variant()])),
        );
        let space = self.space(node);
        let Some(Running { world, cursor, .. }) = &mut self.running else { return Ok(()) };
        let (changes, ground) = (cursor.read(), world.ground());
        let viewers =
            if self.settings.has_ground_colliders { self.helpers.viewers() } else { Vec::new() };
        space.iter().for_each(|space| {
            self.physics.update_ground(ground, changes.as_ref(), &viewers, space)
        });
        let Some(changes @ GroundChanges { tiles, .. }) = &changes else { return Ok(()) };
        self.drawing.iter_mut().for_each(|(_, own)| own.notice(Some(changes)));
        if let Some(terrain) = self.loader.terrain.as_ref().filter(|_| !is_in_editor()) {
            self.terrain_writes =
                terrain.writes(ground, (!changes.fell_behind).then_some(tiles))?;
        }
        Ok(())
    }

    /// Returns whether all is drawn.
    fn draw(&mut self, node: &Gd<Node3D>, camera: Camera, waits: bool) -> bool {
        let Some((running, level)) = self.running.as_ref().zip(self.loader.level.as_ref()) else {
            return true;
        };
        if *self
            .is_headless
            .get_or_insert_with(|| DisplayServer::singleton().get_name() == "headless")
        {
            return true;
        }
        let scenario = node
            .get_world_3d()
            .filter(|_| node.is_visible_in_tree())
            .map_or(Rid::Invalid, |own| own.get_scenario());
        let stage = Stage { scenario, origin: self.origin, layers: self.settings.render_layers };
        let budget =
            (!waits).then_some(DRAW_BUDGETS[usize::from(is_in_editor() || !self.has_been_settled)]);
        let (plants, ground) =
            self.drawing.get_or_insert_with(|| (Plants::new(), GroundDrawing::default()));
        plants.update(&running.world, level, &View { stage, camera, budget });
        ground.update(&running.world, &self.settings.ground, (&stage, camera.position), waits);
        self.has_new_notes |= plants.take_news();
        plants.is_settled() && ground.is_settled()
    }

    pub(crate) fn navigation_faces(
        &mut self,
        node: &Gd<Node3D>,
        bounds: Aabb,
    ) -> Result<PackedVector3Array> {
        let (origin, extent) = (self.origin, self.world()?.ground().extent());
        let [[x0, z0], [x1, z1]] =
            [bounds.position, bounds.end()].map(|corner| origin.to_plane(corner));
        let rect = Some([x0, z0, x1, z1]).filter(|_| x1 > x0 && z1 > z0).or(extent);
        let rect =
            rect.ok_or("on endless ground, give the navigation mesh a `filter_baking_aabb`")?;
        // Settling a region leaves events, which the next tick repeats.
        self.take_events(node);
        Parser::faces(self.world()?, origin, rect)
    }
}
