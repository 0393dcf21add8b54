//! Rows, and placed groups that stand on the ground.

mod avoiding;
mod changing;
mod on_ground;
mod placing;
mod streaming;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use glam::{DMat4, DVec2, DVec3, Quat, Vec3};
use sward::*;

const EVERYWHERE: Region = Region::Around([0.0; 2]);
/// The number of samples along each side of [`land`], which are a meter apart.
const SIDE: u32 = 257;

/// A row of posts, which are 0.2 m wide and 2 m tall, and are sunk by a tenth of that.
fn posts(points: &[[f64; 2]], spacing: f64) -> Row {
    let mut row = Row::new("row", "post", Route::Own(Path::new(points)));
    row.spacing = Some(spacing);
    row
}

/// A fence of panels whose pivot is 0.5 m from one end, and 1.5 m from the other.
fn fence(points: &[[f64; 2]]) -> Row {
    let mut row = Row::new("row", "panel", Route::Own(Path::new(points)));
    row.stretch = true;
    row
}

fn path_of(row: &mut Row) -> &mut Path {
    let Route::Own(path) = &mut row.route else { panic!("it has no path of its own") };
    path
}

fn rules_with(rows: impl IntoIterator<Item = Row>) -> Rules {
    let mut rules = Rules::new(5);
    let mut panel = Mesh::from_bounds("panel", [[-0.05, 0.0, -0.5], [0.05, 1.0, 1.5]]);
    let (mut hut, mut tree) =
        (Mesh::from_size("hut", [4.0, 3.0, 6.0]), Mesh::from_size("tree", [5.0, 12.0, 5.0]));
    (panel.sink, hut.ground_points) = (0.0, 8);
    tree.set_foot(Some(Foot::new([0.1, 0.0, 0.0], 0.6)));
    rules.meshes = vec![Mesh::from_size("post", [0.2, 2.0, 0.2]), panel, hut, tree];
    rules.rows.extend(rows);
    rules
}

fn flat() -> Ground {
    Ground::flat(GroundDef::default(), 3.0).unwrap()
}

fn land(height: impl Fn(f64, f64) -> f64) -> Ground {
    let at = |index: u32| height((index % SIDE).into(), (index / SIDE).into()) as f32;
    let heights = Vec::from_iter((0..SIDE * SIDE).map(at));
    Ground::from_heights(GroundDef::default(), SIDE, &heights).unwrap()
}

fn hills() -> Ground {
    land(|x, z| 9.0 * (x / 23.0).sin() * (z / 31.0).cos() + 0.05 * x)
}

/// Copies one of the sixteen tiles of a [`land`] into a world.
fn load_tile(world: &mut World, from: &Ground, tile: i32) {
    let first = [tile % 4 * 64, tile / 4 * 64];
    world.ground_mut().load_heights(first, 65, &from.heights(first, [65; 2]).unwrap()).unwrap();
}

/// Starts a world whose clock advances by 20 µs each time that it is read.
fn start(rules: Rules, ground: Ground) -> World {
    let (mut def, micros) = (WorldDef::default(), AtomicU64::new(0));
    def.workers = Workers::Inline;
    def.clock = Arc::new(move || Duration::from_micros(micros.fetch_add(20, Ordering::Relaxed)));
    World::new(rules, ground, def).unwrap()
}

fn unloaded() -> Ground {
    Ground::empty(GroundDef::default(), [SIDE; 2]).unwrap()
}

fn settle(world: &mut World) {
    world.settle();
    world.check_invariants(&mut ());
}

/// The shown instances of all groups with a name, sorted by id.
fn shown(world: &World, name: &str) -> Vec<Transform> {
    let groups = world.placed_groups().filter(|(_, group)| group.name() == name);
    let mut all = Vec::from_iter(groups.flat_map(|(_, group)| group.shown()).copied());
    all.sort_by_key(|one| one.id);
    all
}

fn standing(row: Row, ground: Ground) -> Vec<Transform> {
    let mut world = start(rules_with([row]), ground);
    settle(&mut world);
    shown(&world, "row")
}

fn on_plane(one: &Transform) -> DVec2 {
    DVec2::new(one.position[0], one.position[2])
}

fn to_world(one: &Transform, point: [f64; 3]) -> DVec3 {
    let (scale, rotation) = (Vec3::from(one.scale), Quat::from_array(one.rotation));
    let matrix = DMat4::from_scale_rotation_translation(
        scale.into(),
        rotation.as_dquat(),
        one.position.into(),
    );
    matrix.transform_point3(point.into())
}

fn nearest(all: &[Transform], point: [f64; 2]) -> Transform {
    let distance = |one: &&Transform| on_plane(one).distance(point.into());
    *all.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap()
}
