//! World files as assets, and their hot reload.

use bevy::asset::{AssetLoadFailedEvent, LoadState};
use bevy::prelude::*;
use bevy_sward::sward::Layers;
use bevy_sward::*;

use crate::game::{Game, POSTS};

const STONES: &str = "[[placed]]\nname = \"stones\"\nmesh = \"post\"\nfile = \"stones.csv\"";

#[track_caller]
fn reload(game: &mut Game, name: &str, text: &str) {
    game.heard::<WorldStarted>();
    game.write(name, text);
    game.until(|game| game.heard::<WorldStarted>().iter().any(|start| start.is_reload));
    game.settle();
}

#[test]
fn an_edited_file_is_taken_up_and_what_was_played_stays() {
    let mut game = Game::server(POSTS);
    assert!(matches!(game.heard()[..], [WorldStarted { is_reload: false, .. }]));
    game.spawn(SwardViewer::default());
    let barrel = game.spawn(FollowGround::default());
    game.settle();
    let near = |game: &mut Game| {
        let sward = game.sward();
        let found = sward.nearest([0.0, 2.5, 0.0], 10.0, &Layers::All).unwrap();
        found.unwrap().transform
    };
    game.raise(2.0);
    let felled = near(&mut game).id;
    game.sward().remove("posts", felled).unwrap();

    reload(&mut game, "world.toml", &POSTS.replace("scale = [1, 1]", "scale = [2, 2]"));
    assert_eq!(near(&mut game).scale, [2.0; 3]);
    assert!(game.sward().is_removed("posts", felled).unwrap());
    game.raise(1.0);
    assert_eq!(game.part::<Transform>(barrel).translation.y, 3.0);
}

#[test]
fn a_file_that_the_world_names_is_watched_too() {
    let world = [POSTS, STONES].concat();
    let mut game = Game::server_of(&[("world.toml", &world), ("stones.csv", "x,y,z\n1,0,1\n")]);
    game.settle();
    reload(&mut game, "stones.csv", "x,y,z\n1,0,1\n2,0,2\n");
    assert_eq!(game.sward().placed_groups().next().unwrap().1.shown().len(), 2);
}

#[test]
fn a_bad_edit_is_named_and_the_last_good_world_goes_on() {
    let mut game = Game::server(POSTS);
    game.write("world.toml", &POSTS.replace("radius", "raduis"));
    let mut error = None;
    game.until(|game| {
        let mut failures = game.world_mut().resource_mut::<Messages<_>>();
        let mut failures = failures.drain().map(|of: AssetLoadFailedEvent<SwardAsset>| of.error);
        error = failures.next().map(|error| error.to_string());
        error.is_some()
    });
    let error = error.unwrap();
    assert!(error.contains("world.toml:14:1") && error.contains("raduis"), "{error}");
    assert_eq!(game.sward().layer("posts").unwrap().radius, 8);
    reload(&mut game, "world.toml", &POSTS.replace("radius = 8", "radius = 9"));
    assert_eq!(game.sward().layer("posts").unwrap().radius, 9);
}

#[test]
fn a_file_that_is_missing_or_outside_the_assets_is_named() {
    for (path, cause) in [("stones.csv", "no such asset"), ("../stones.csv", "outside")] {
        let world = [POSTS, &STONES.replace("stones.csv", path)].concat();
        let mut game = Game::server_of(&[("world.toml", &world)]);
        let state = |game: &Game| {
            let asset = &game.world().resource::<SwardSource>().asset;
            game.world().resource::<AssetServer>().load_state(asset)
        };
        game.until(|game| state(game).is_failed());
        let LoadState::Failed(error) = state(&game) else { panic!() };
        let error = error.to_string();
        assert!(error.contains(path) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_world_that_has_never_loaded_starts_once_the_file_that_it_names_is_mended() {
    let world = [POSTS, STONES].concat();
    for stones in [&[][..], &[("stones.csv", "x,y,z\n1,zero,1\n")]] {
        let mut game = Game::server_of(&[&[("world.toml", &*world)], stones].concat());
        game.until(|game| {
            let asset = &game.world().resource::<SwardSource>().asset;
            game.world().resource::<AssetServer>().load_state(asset).is_failed()
        });
        game.write("stones.csv", "x,y,z\n1,0,1\n");
        game.settle();
        assert_eq!(game.sward().placed_groups().count(), 1);
    }
}

#[test]
fn what_fell_before_a_reload_only_catches_up_after_it() {
    let world = [POSTS, STONES].concat();
    let mut game = Game::server_of(&[("world.toml", &world), ("stones.csv", "x,y,z\n0,0,0\n")]);
    game.spawn(FollowGround::default());
    game.settle();
    let catching_up = |game: &mut Game| {
        let heard = game.heard::<FollowMessage>().into_iter();
        Vec::from_iter(heard.map(|of| matches!(of, FollowMessage::Hidden(of) if of.is_catching_up)))
    };
    game.cut_hole(true);
    assert_eq!(catching_up(&mut game), [false; 2]);
    reload(&mut game, "world.toml", &world.replace("radius = 8", "radius = 9"));
    assert_eq!(catching_up(&mut game), [true; 2]);
}
