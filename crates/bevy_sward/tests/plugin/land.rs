//! Water, paths and rows: from a world file, and changed by systems.

use std::collections::BTreeMap;

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_sward::sward::{Area, ColliderEvent, ColliderId, Path, Reason, Route, Row, Solid, Water};
use bevy_sward::*;

use crate::game::{Game, POSTS};

/// The pond covers the post at the origin. The avenue has a tree at x = 0, 5 and 10.
const LAND: &str = r#"
[meshes.tree]
size = [1, 5, 1]
[paths.road]
points = [[0, 18], [10, 18]]
[[water]]
name = "pond"
circle = [0, 0, 2]
level = 1
[[rows]]
name = "avenue"
path = "road"
spacing = 5
collision = true
meshes = [{ mesh = "tree" }]
"#;

fn flood_and_detour(mut sward: ResMut<Sward>) -> Result {
    let (pond, _) = sward.waters().find(|(_, water)| water.name == "pond").ok_or("no pond")?;
    sward.set_water(pond, Water::lake(Area::Circle([0.0, 0.0], 9.0), 1.0))?;
    sward.set_path("road", Path::new([[0.0, 30.0], [10.0, 30.0]]))?;
    Ok(())
}

fn build_fence(mut sward: ResMut<Sward>) -> Result {
    let mut fence = Row::new("fence", "post", Route::Named("road".into()));
    (fence.spacing, fence.offset, fence.collision) = (Some(10.0), vec![2.0], true);
    Ok(sward.set_row(fence)?)
}

/// What a physics plugin would have: each collider's layer, X and Z.
#[derive(Default)]
struct Physics(BTreeMap<ColliderId, (String, [i32; 2])>);

impl Physics {
    fn catch_up(&mut self, game: &mut Game) {
        game.settle();
        for ColliderMessage(event) in game.heard() {
            match event {
                ColliderEvent::Entered(one) | ColliderEvent::Moved(one) => {
                    let Solid::Box { center, .. } = one.solid else { panic!() };
                    let [x, _, z] = center.map(|meters| meters.round() as i32);
                    self.0.insert(one.id, (one.layer.to_string(), [x, z]));
                }
                ColliderEvent::Left(id) => assert!(self.0.remove(&id).is_some()),
                _ => {}
            }
        }
    }

    fn of(&self, layer: &str) -> Vec<[i32; 2]> {
        let own = self.0.values().filter(|(own, _)| own == layer);
        let mut places = Vec::from_iter(own.map(|(_, place)| *place));
        places.sort();
        places
    }
}

fn start() -> (Game, Physics) {
    let (mut game, mut physics) = (Game::server(&[POSTS, LAND].concat()), Physics::default());
    game.spawn(SwardViewer::default().with_collider_range(40.0));
    physics.catch_up(&mut game);
    (game, physics)
}

#[test]
fn systems_change_the_files_water_paths_and_rows_and_a_reload_keeps_that() {
    let (mut game, mut physics) = start();
    let is_dry = |physics: &Physics| [0, 8, 12].map(|x| physics.of("posts").contains(&[x, 0]));
    assert_eq!(physics.of("avenue"), [[0, 18], [5, 18], [10, 18]]);
    assert_eq!(is_dry(&physics), [false, true, true]);

    game.world_mut().run_system_once::<_, Result, _>(flood_and_detour).unwrap().unwrap();
    game.world_mut().run_system_once::<_, Result, _>(build_fence).unwrap().unwrap();
    for is_reloaded in [false, true] {
        if is_reloaded {
            game.heard::<WorldStarted>();
            game.write("world.toml", &[POSTS, LAND, "# Saved again."].concat());
            game.until(|game| !game.heard::<WorldStarted>().is_empty());
        }
        physics.catch_up(&mut game);
        assert_eq!(physics.of("avenue"), [[0, 30], [5, 30], [10, 30]]);
        assert_eq!(physics.of("fence"), [[0, 32], [10, 32]]);
        assert_eq!(is_dry(&physics), [false, false, true]);
    }

    game.sward().remove_row("avenue").unwrap();
    physics.catch_up(&mut game);
    assert!(physics.of("avenue").is_empty());
    assert_eq!(game.heard::<FollowMessage>(), []);
}

#[test]
fn a_rows_tree_is_hidden_and_restored_under_the_rows_name() {
    let (mut game, mut physics) = start();
    assert_eq!(game.heard::<FollowMessage>(), []);
    game.sward().ground_mut().hole([5.0, 18.0], 0.6).unwrap();
    physics.catch_up(&mut game);
    let [FollowMessage::Hidden(hidden)] = &game.heard()[..] else { panic!() };
    let Subject::Instance { layer, id } = &hidden.subject else { panic!() };
    assert_eq!((&**layer, hidden.reason, hidden.is_catching_up), ("avenue", Reason::Hole, false));
    assert_eq!(physics.of("avenue"), [[0, 18], [10, 18]]);

    game.sward().ground_mut().fill([5.0, 18.0], 0.6).unwrap();
    physics.catch_up(&mut game);
    let [FollowMessage::Restored(restored)] = &game.heard()[..] else { panic!() };
    assert_eq!(restored.subject, hidden.subject);

    game.sward().remove(layer, *id).unwrap();
    physics.catch_up(&mut game);
    let [FollowMessage::Hidden(felled)] = &game.heard()[..] else { panic!() };
    assert_eq!((&felled.subject, felled.reason), (&hidden.subject, Reason::Removed));
    assert_eq!(physics.of("avenue"), [[0, 18], [10, 18]]);
}

#[test]
fn a_post_that_is_dug_under_the_water_is_hidden_for_that_reason() {
    let mut game = Game::server(&format!("{POSTS}[[water]]\nlevel = -0.5"));
    game.spawn(SwardViewer::default());
    game.settle();
    game.raise(-1.0);
    let [FollowMessage::Hidden(hidden)] = &game.heard()[..] else { panic!() };
    assert_eq!(hidden.reason, Reason::Water);
}
