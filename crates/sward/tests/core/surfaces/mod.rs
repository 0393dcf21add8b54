//! Layers that grow on meshes.

mod bad_input;
mod keys;
mod play;
mod running;
mod shape;
mod under;

use glam::DVec3;
use sward::*;
use sward_scenes::{Random, Shape, Voxels};

use crate::fixtures::*;

const EVERYWHERE: Region = Region::Rect([-300.0, -300.0, 300.0, 300.0]);

/// The lawn, on the surfaces "rock" and "voxels", pointing along their normals.
fn on(surfaces: impl IntoIterator<Item = MeshSurface>, change: impl FnOnce(&mut Layer)) -> Rules {
    let mut rules = lawn(|layer| {
        (layer.on, layer.align, layer.spacing) = (vec!["rock".into(), "voxels".into()], true, 0.5);
        layer.radius = 100;
        change(layer);
    });
    rules.meshes[0].sink = 0.0;
    rules.surfaces.extend(surfaces);
    rules
}

fn grown(rules: &Rules) -> Instances {
    instances(&Preview::new(rules, &Ground::none(), EVERYWHERE).unwrap())
}

fn plants(rules: &Rules) -> Vec<Placement> {
    grown(rules).into_values().map(|(_, one)| one).collect()
}

fn axis(one: &Placement) -> DVec3 {
    turned(one.rotation, [0.0, 1.0, 0.0]).into()
}

fn tilted(mut surface: MeshSurface, random: &mut Random) -> MeshSurface {
    let parts = [(); 4].map(|()| random.between(-1.0, 1.0) as f32);
    surface.rotation = glam::Quat::from_array(parts).normalize().to_array();
    surface.position = [(); 3].map(|()| random.between(-50.0, 50.0));
    surface
}

fn started(rules: Rules, position: [f64; 3]) -> (World, ViewerId) {
    let mut world = World::new(rules, Ground::none(), def(Workers::Inline, 500)).unwrap();
    let viewer = world.add_viewer(Viewer::at(position)).unwrap();
    (world, viewer)
}

/// Ticks until the world has settled, and returns all the follow events on the way.
fn events_until_settled(world: &mut World) -> Vec<FollowEvent> {
    world.clear_events();
    let mut events = Vec::new();
    while !world.is_settled() {
        world.tick(0.0);
        events.extend(world.follow_events());
    }
    world.check_invariants(&mut ());
    events
}
