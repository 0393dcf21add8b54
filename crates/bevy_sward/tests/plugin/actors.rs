//! Entities that follow the ground.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_sward::sward::Reason;
use bevy_sward::*;

use crate::game::{Game, POSTS};

fn height(game: &mut Game, entity: Entity) -> f32 {
    game.part::<GlobalTransform>(entity).translation().y
}

#[test]
fn an_actor_follows_hides_and_comes_back_while_time_is_paused() {
    let mut game = Game::server(POSTS);
    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    let put = Transform::from_xyz(0.0, 0.5, 0.0).with_rotation(Quat::from_rotation_y(0.7));
    let barrel = game.spawn((FollowGround::default(), put, Visibility::Visible));
    game.settle();
    let seconds = game.sward().seconds();
    game.raise(2.0);
    assert_eq!(height(&mut game, barrel), 2.5);

    game.cut_hole(true);
    assert_eq!(*game.part::<Visibility>(barrel), Visibility::Hidden);
    let [FollowMessage::Hidden(hidden)] = &game.heard()[..] else { panic!() };
    assert_eq!((&hidden.subject, hidden.reason), (&Subject::Entity(barrel), Reason::Hole));

    game.cut_hole(false);
    game.raise(-2.0);
    assert_eq!(*game.part::<Visibility>(barrel), Visibility::Visible);
    assert_eq!(*game.part::<Transform>(barrel), put);
    assert_eq!(game.sward().seconds(), seconds);
}

#[test]
fn a_levels_actor_catches_up_and_a_spawned_or_moved_one_stays_where_it_is_put() {
    let mut game = Game::server(POSTS);
    game.raise(2.0);
    let of_level = game.spawn(FollowGround::in_level());
    let spawned = game.spawn((FollowGround::default(), Transform::from_xyz(0.0, 2.0, 0.0)));
    let moved = game.spawn((FollowGround::default(), Transform::from_xyz(50.0, 0.0, 0.0)));
    game.settle();
    game.part::<Transform>(moved).translation = Vec3::new(0.0, 3.0, 0.0);
    game.settle();
    let all = [of_level, spawned, moved];
    assert_eq!(all.map(|entity| height(&mut game, entity)), [2.0, 2.0, 3.0]);
    game.raise(1.0);
    assert_eq!(all.map(|entity| height(&mut game, entity)), [3.0, 3.0, 4.0]);
}

#[test]
fn an_actor_under_a_turned_parent_follows_in_the_world_and_a_nested_one_rides_along() {
    let mut game = Game::server(POSTS);
    let turned = Transform::from_xyz(4.0, 0.0, 0.0)
        .with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2))
        .with_scale(Vec3::splat(2.0));
    let level = game.spawn(turned);
    let cart =
        game.spawn((FollowGround::default(), Transform::from_xyz(0.0, 2.0, 0.0), ChildOf(level)));
    let load = game.spawn((FollowGround::default(), ChildOf(cart)));
    game.settle();
    for wanted in [1.0, 2.0, 3.0] {
        game.raise(1.0);
        for entity in [cart, load] {
            let found = game.part::<GlobalTransform>(entity).translation();
            assert!(found.abs_diff_eq(Vec3::Y * wanted, 1e-4), "{found}");
        }
    }
}

#[test]
fn despawning_untracks_and_taking_the_component_away_shows_it_again() {
    let mut game = Game::server(POSTS);
    let [gone, freed] = [(); 2].map(|()| game.spawn(FollowGround::default()));
    game.settle();
    game.cut_hole(true);
    assert_eq!(game.sward().follow().stats().actors, 2);
    game.world_mut().despawn(gone);
    game.world_mut().entity_mut(freed).remove::<FollowGround>();
    game.settle();
    assert_eq!(game.sward().follow().stats().actors, 0);
    assert_eq!(*game.part::<Visibility>(freed), Visibility::Inherited);
}

#[test]
fn a_changed_rule_takes_effect_where_the_actor_stands() {
    let mut game = Game::server(POSTS);
    let barrel = game.spawn(FollowGround::default());
    game.settle();
    game.raise(2.0);
    game.part::<FollowGround>(barrel).overrides.mode = Some(sward::FollowMode::Clear);
    game.settle();
    assert_eq!(*game.part::<Visibility>(barrel), Visibility::Hidden);
    game.part::<FollowGround>(barrel).overrides.mode = Some(sward::FollowMode::Stay);
    game.settle();
    assert_eq!(*game.part::<Visibility>(barrel), Visibility::Inherited);
    assert_eq!(height(&mut game, barrel), 0.0);
}

#[test]
fn the_tag_is_found_in_the_names_and_extras_of_a_loaded_scene() {
    let level = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2, 3, 4, 5]}], "nodes": [
        {"name": "crate sward.follow.001"},
        {"name": "key", "extras": {"sward.follow": 1}},
        {"name": "listed", "extras": {"tags": ["red", "sward.follow"]}},
        {"name": "off", "extras": {"sward.follow": 0}},
        {"name": "sward.follower"},
        {"name": "house"}
    ]}"#;
    let mut game = Game::new(&[("world.toml", POSTS), ("level.gltf", level)], |assets| {
        let scenes = (bevy::world_serialization::WorldSerializationPlugin, bevy::mesh::MeshPlugin);
        let gltf = bevy::gltf::GltfPlugin::default();
        (MinimalPlugins, TransformPlugin, assets, scenes, gltf, SwardPlugin::default())
    });
    game.settle();
    game.raise(2.0);
    let scene = game.world().resource::<AssetServer>().load("level.gltf#Scene0");
    game.spawn(WorldAssetRoot(scene));
    game.until(|game| game.sward().follow().stats().actors > 0);
    game.settle();
    let mut nodes = game.world_mut().query::<(&Name, &Transform)>();
    let raised = nodes.iter(game.world()).filter(|(_, at)| at.translation.y == 2.0);
    let mut names = Vec::from_iter(raised.map(|(name, _)| name.as_str()));
    names.sort();
    assert_eq!(names, ["crate sward.follow.001", "key", "listed"]);
}

#[test]
fn an_actor_that_turns_in_every_frame_still_follows() {
    let mut game = Game::server(POSTS);
    let coin = game.spawn((FollowGround::default(), Transform::from_xyz(0.0, 1.0, 0.0)));
    game.settle();
    for wanted in [0.0, -1.0, -2.0] {
        game.part::<Transform>(coin).rotate_y(0.1);
        game.raise(-1.0);
        game.part::<Transform>(coin).rotate_y(0.1);
        game.settle();
        assert_eq!(height(&mut game, coin), wanted);
    }
    assert!(game.part::<Transform>(coin).rotation.abs_diff_eq(Quat::from_rotation_y(0.6), 1e-5));
}

#[test]
fn an_actor_on_edited_ground_that_is_not_loaded_waits_for_it() {
    let mut game = Game::server(POSTS);
    game.raise(-1.0);
    game.sward().ground_mut().unload([-2; 2], [4; 2]).unwrap();
    let barrel = game.spawn((FollowGround::default(), Transform::from_xyz(0.0, -1.0, 0.0)));
    (0..3).for_each(|_| game.update());
    game.sward().ground_mut().load_heights([-2; 2], 4, &[0.0; 16]).unwrap();
    game.settle();
    game.raise(-1.0);
    assert_eq!(height(&mut game, barrel), -2.0);
}

#[test]
fn a_load_follows_by_itself_once_its_cart_does_not_and_a_disabled_one_catches_up() {
    let mut game = Game::server(POSTS);
    let cart = game.spawn(FollowGround::default());
    let load = game.spawn((FollowGround::default(), ChildOf(cart)));
    (0..3).for_each(|_| game.update());
    game.world_mut().entity_mut(cart).remove::<FollowGround>();
    game.settle();
    game.raise(1.0);
    assert_eq!([cart, load].map(|entity| height(&mut game, entity)), [0.0, 1.0]);

    game.world_mut().entity_mut(load).insert(Disabled);
    game.raise(1.0);
    game.world_mut().entity_mut(load).remove::<Disabled>();
    game.settle();
    assert_eq!(height(&mut game, load), 2.0);
}
