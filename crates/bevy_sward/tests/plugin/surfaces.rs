//! Entities whose meshes are surfaces.

use std::collections::BTreeMap;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_sward::sward::{Reason, Triangles};
use bevy_sward::*;

use crate::game::Game;
use crate::screen::Screen;

const MOSS: &str = r#"
format = 1
meshes.tuft = { size = [0.1, 1, 0.1], sink = 0 }
surfaces = [{ name = "rock" }]
[[layers]]
name = "moss"
on = ["rock"]
spacing = 0.5
scale = [1, 1]
align = true
meshes = [{ mesh = "tuft" }]
"#;

fn plants(game: &mut Game) -> BTreeMap<u64, DVec3> {
    game.update();
    game.settle();
    let sward = game.sward();
    let all = sward.batches().flat_map(|(_, batch)| batch.placements());
    all.map(|one| (one.id, one.position.into())).collect()
}

#[test]
fn a_scenes_meshes_are_overgrown_carried_reshaped_and_unloaded() {
    let mut game = Game::server(MOSS);
    game.init_asset::<Mesh>();
    game.spawn(SwardViewer::default());
    let mesh = game.world_mut().add_asset(Cuboid::new(4.0, 4.0, 4.0));
    let ship = game.spawn((SwardSurface::new("rock"), Transform::from_xyz(3.0, 0.0, 0.0)));
    game.spawn((Mesh3d(mesh.clone()), Transform::from_xyz(0.0, 5.0, 0.0), ChildOf(ship)));
    let before = plants(&mut game);
    let is_on_cube =
        |at: &DVec3| ((at - DVec3::new(3.0, 5.0, 0.0)).abs().max_element() - 2.0).abs() < 1e-3;
    assert!((400..490).contains(&before.len()) && before.values().all(is_on_cube));

    let moved = Transform::from_xyz(0.0, 1.0, 2.0).with_rotation(Quat::from_rotation_z(0.7));
    *game.part::<Transform>(ship) = moved;
    let is_carried = |now: BTreeMap<u64, DVec3>| {
        let expected = |was: &DVec3| moved.transform_point(was.as_vec3() - 3.0 * Vec3::X);
        let mut pairs = before.values().zip(now.values());
        before.keys().eq(now.keys())
            && pairs.all(|(was, is)| expected(was).distance(is.as_vec3()) < 1e-4)
    };
    assert!(is_carried(plants(&mut game)));

    game.heard::<WorldStarted>();
    game.write("world.toml", &format!("{MOSS}collision = true\n"));
    game.until(|game| !game.heard::<WorldStarted>().is_empty());
    assert!(is_carried(plants(&mut game)), "a reload must keep the first pose");

    game.heard::<FollowMessage>();
    let mut assets = game.world_mut().resource_mut::<Assets<Mesh>>();
    assets.insert(&mesh, Cuboid::new(4.0, 3.0, 4.0).into()).unwrap();
    game.update();
    let after = plants(&mut game);
    let hidden = game.heard::<FollowMessage>().into_iter().filter(|message| {
        matches!(message, FollowMessage::Hidden(Affected { reason: Reason::Surface, .. }))
    });
    let gone = before.keys().filter(|id| !after.contains_key(id)).count();
    assert!(gone > 150 && gone < 260 && hidden.count() == gone, "{gone}");

    game.world_mut().despawn(ship);
    assert!(plants(&mut game).is_empty() && game.sward().surfaces().count() == 1);
}

#[test]
fn a_surface_that_starts_at_no_size_or_too_far_out_grows_once_it_can_and_follows_its_root() {
    let mut game = Game::server(MOSS);
    game.init_asset::<Mesh>();
    game.spawn(SwardViewer::default());
    let mesh = game.world_mut().add_asset(Cuboid::new(4.0, 4.0, 4.0));
    let [rock, ice] = ["rock", "ice"].map(|name| game.spawn(SwardSurface::new(name)));
    for start in [Transform::from_scale(Vec3::ZERO), Transform::from_xyz(9e5, 0.0, 0.0)] {
        let cube = game.spawn((Mesh3d(mesh.clone()), start, ChildOf(rock)));
        assert!(plants(&mut game).is_empty());
        *game.part::<Transform>(cube) = Transform::IDENTITY;
        assert!(plants(&mut game).len() > 400);
        game.world_mut().entity_mut(cube).insert(ChildOf(ice));
        assert!(plants(&mut game).is_empty());
    }
}

#[test]
fn plants_on_a_ceiling_hang_down_in_the_picture() {
    let eye = Transform::from_xyz(0.0, 0.0, 10.0);
    let Some(mut screen) = Screen::new(MOSS, eye) else { return };
    let corners = [[-2.0, 0.0, -2.0], [2.0, 0.0, -2.0], [2.0, 0.0, 2.0], [-2.0, 0.0, 2.0]];
    let ceiling = Triangles::new(&corners, &[0, 1, 2, 0, 2, 3]).unwrap();
    screen.spawn(SwardSurface::new("rock").with_triangles(ceiling));
    screen.update();
    let picture = screen.picture();
    picture.keep("ceiling");
    // A meter is 20 pixels, and the ceiling is at row 80.
    let outline = picture.outline();
    assert!(
        outline.len() > 1000
            && outline.iter().all(|at| (80..100).contains(&at.y) && (38..122).contains(&at.x))
    );
}
