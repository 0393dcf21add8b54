//! Scattered layers on edited ground.

use glam::DVec3;
use sward_scenes::{Mirror, Random, Scene};

use super::rule::{hiding, sculpted, turn};
use super::*;
use crate::fixtures::*;

/// The world X and Z of an instance's ground points, given its rotation on level ground.
fn ground_points(mesh: &Mesh, upright: &Placement) -> Vec<[f64; 2]> {
    let [[x0, _, z0], [x1, _, z1]] = mesh.bounds;
    let (x, z) = ((x0 + x1) / 2.0, (z0 + z1) / 2.0);
    let all = [[x0, z0], [x1, z0], [x0, z1], [x1, z1], [x, z0], [x, z1], [x0, z], [x1, z]];
    let feet =
        if mesh.ground_points == 1 { &[[0.0; 2]] } else { &all[..mesh.ground_points as usize] };
    let place = |&[x, z]: &[f64; 2]| {
        let offset = turned(upright.rotation, [x, 0.0, z]).map(|m| m * f64::from(upright.scale));
        [upright.position[0] + offset[0], upright.position[2] + offset[2]]
    };
    feet.iter().map(place).collect()
}

#[test]
fn each_instance_stands_where_a_plain_version_of_the_rule_puts_it() {
    let (mut checked, mut wrong) = (0, 0);
    for seed in 0..40 {
        let (mut scene, random) = (Scene::random(seed), &mut Random(seed));
        scene.rules.layers.iter_mut().for_each(|layer| layer.follow = random.overrides(false));
        let (authored, before) = (instances(&scene.preview(scene.region())), scene.ground.clone());
        let mut level = scene.rules.clone();
        level.layers.iter_mut().for_each(|layer| layer.align = false);
        let upright = instances(&Preview::new(&level, &before, scene.region()).unwrap());
        sculpted(random, &mut scene.ground, scene.center);
        let followed = instances(&scene.preview(scene.region()));
        assert!(followed.keys().all(|key| authored.contains_key(key)));

        for (key, (mesh, was)) in &authored {
            let mesh = scene.rules.mesh(mesh).unwrap();
            let layer = scene.rules.layers.iter().find(|layer| layer.name == key.0).unwrap();
            let (rule, is) =
                (scene.rules.follow.for_layer(layer, mesh), followed.get(key).map(|f| f.1));
            let (feet, pivot) =
                (ground_points(mesh, &upright[key].1), [was.position[0], was.position[2]]);
            let heights = |ground: &Ground| -> Option<Vec<f64>> {
                feet.iter().map(|&foot| ground.sample(foot).map(|s| s.height.into())).collect()
            };
            let (Some(old), normal_before) = (heights(&before), before.sample(pivot).unwrap())
            else {
                continue;
            };
            let is_right = match (heights(&scene.ground), scene.ground.sample(pivot)) {
                _ if rule.mode == FollowMode::Stay => is == Some(*was),
                (Some(new), Some(now)) if new == old && now.normal == normal_before.normal => {
                    is == Some(*was)
                }
                (Some(new), Some(now)) => {
                    checked += 1;
                    let shift =
                        new.iter().zip(&old).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
                    let [old, new] = [old, new].map(|all| all.into_iter().fold(f64::MAX, f64::min));
                    let up = |placement: &Placement| {
                        DVec3::from(turned(placement.rotation, [0.0, 1.0, 0.0]))
                    };
                    let turn = if rule.align {
                        turn(normal_before, now, rule.max_tilt)
                    } else {
                        Default::default()
                    };
                    match (hiding(&rule, now, shift), is) {
                        (Ok(None), Some(is)) => {
                            assert_eq!(
                                (is.position[0], is.position[2], is.scale),
                                (pivot[0], pivot[1], was.scale)
                            );
                            (is.position[1] - was.position[1] - (new - old)).abs() < 1e-3
                                && up(&is).angle_between(turn * up(was)).to_degrees() < 0.3
                        }
                        (verdict, is) => verdict.is_err() || (verdict != Ok(None) && is.is_none()),
                    }
                }
                _ => is.is_none(),
            };
            wrong += usize::from(!is_right);
        }
    }
    // A ground point within rounding of a quad's border may fall on its other side.
    assert!(checked > 50_000 && wrong <= 3, "{wrong} of {checked}");
}

#[test]
fn a_regrowing_layer_is_what_would_grow_if_the_edited_ground_were_authored() {
    for seed in 0..20 {
        let (mut scene, random) = (Scene::random(seed), &mut Random(seed));
        scene.ground = random.ground(scene.center);
        scene.rules.follow.mode = FollowMode::Regrow;
        (0..9).for_each(|_| {
            scene.ground.edit().raise(random.near(scene.center, 60.0), 25.0, 4.0).unwrap()
        });
        let (size, def) = (scene.ground.size().unwrap(), scene.ground.def());
        let heights = scene.ground.heights([0; 2], size).unwrap();
        let mut authored = Ground::empty(def, size).unwrap();
        for (&height, at) in heights.iter().zip(0..).filter(|(height, _)| !height.is_nan()) {
            let sample = [at % size[0], at / size[0]].map(|index| index as i32);
            authored.edit().load_heights(sample, 1, &[height]).unwrap();
        }
        let expected = Preview::new(&scene.rules, &authored, scene.region()).unwrap().digest();
        assert_eq!(scene.preview(scene.region()).digest(), expected);
    }
}

/// One log, 8 m long along X, with its pivot just short of the border of a tile.
fn log(ground_points: u32, mode: FollowMode) -> World {
    let mut rules = lawn(on_whole_meters);
    rules.meshes[0] = Mesh::from_size("tuft", [8.0, 1.0, 4.0]);
    (rules.meshes[0].ground_points, rules.meshes[0].sink, rules.follow.mode) =
        (ground_points, 0.0, mode);
    (rules.layers[0].spacing, rules.layers[0].radius) = (62.0, 1);
    settled(rules, Workers::Inline).0
}

#[test]
fn an_instance_reacts_to_an_edit_under_any_of_its_points_also_across_a_tile_border() {
    let events = |points, mode, sample: [i32; 2], height| {
        let mut world = log(points, mode);
        world.ground_mut().write_heights(sample, 1, &[height]).unwrap();
        world.tick(0.0);
        let heights: Vec<_> =
            moves(world.follow_events()).iter().map(|m| m.1.position[1]).collect();
        (heights, flips(world.follow_events()))
    };
    let (id, corner, midpoint) = (1 << 32, [66, -2], [66, 0]);
    assert_eq!(events(4, FollowMode::Follow, corner, -1.0), (vec![-1.0], vec![]));
    assert_eq!(events(4, FollowMode::Follow, midpoint, -1.0), (vec![], vec![]));
    assert_eq!(events(8, FollowMode::Follow, midpoint, -1.0), (vec![-1.0], vec![]));
    assert_eq!(events(1, FollowMode::Follow, corner, -1.0), (vec![], vec![]));
    // A raised corner leaves the lowest where it was, but the ground there has moved.
    assert_eq!(events(4, FollowMode::Follow, corner, 1.0), (vec![], vec![]));
    assert_eq!(events(4, FollowMode::Clear, corner, 1.0), (vec![], vec![(id, Reason::Cleared)]));
}

#[test]
fn a_batch_keeps_its_id_and_its_room_and_tells_only_the_slots_that_changed() {
    let (mut world, _) = settled(lawn(on_whole_meters), Workers::Threads(1));
    world.ground_mut().set_undo_cap(1 << 20);
    let before = resident(&world);
    world.ground_mut().write_heights([5, 5], 1, &[1.0]).unwrap();
    world.tick(0.0);
    let [Event::BatchChanged(id, [first, end])] = *world.events() else {
        panic!("{:?}", world.events())
    };
    assert_eq!((end - first, world.batch(id).unwrap().bounds()[1][1] > 2.7), (1, true));

    world.ground_mut().hole([16.0; 2], 30.0).unwrap();
    world.tick(0.0);
    let batch = world.batch(id).unwrap();
    assert_eq!((batch.instances().len(), batch.hidden().len()), (0, 1024));
    assert_eq!(world.stats().hidden, flips(world.follow_events()).len());
    assert!(world.ground_mut().undo() && world.ground_mut().undo());
    world.tick(0.0);
    assert!(world.is_settled() && resident(&world) == before);
    assert!(flips(world.follow_events()).iter().all(|&(_, reason)| reason == Reason::Fit));
}

#[test]
fn chunks_wait_for_their_ground_and_loading_fells_nothing() {
    let ground = Ground::empty(GroundDef::default(), [100; 2]).unwrap();
    let mut world =
        World::new(lawn(on_whole_meters), ground, def(Workers::Threads(1), 500)).unwrap();
    let region = world.request_region(Region::Rect([0.0, 0.0, 40.0, 40.0]), Layers::All).unwrap();
    let mut mirror = Mirror::default();
    for _ in 0..2 {
        assert_eq!(world.settle_region(region), Err(Error::MissingGround));
        assert_eq!((world.is_region_settled(region), world.stats().instances), (Ok(false), 0));
        mirror.follow(&world);

        world.ground_mut().load_heights([0; 2], 50, &[3.0; 2500]).unwrap();
        assert_eq!(world.settle_region(region), Ok(()));
        assert_eq!((world.is_region_settled(region), world.stats().instances), (Ok(true), 49 * 49));
        assert_eq!(world.follow_events(), []);
        mirror.follow(&world);
        world.ground_mut().unload([0; 2], [50; 2]).unwrap();
    }
}

#[test]
fn a_world_with_follow_switched_off_stands_as_authored() {
    let (mut world, _) = settled(lawn(on_whole_meters), Workers::Inline);
    let placed = world.add_placed(Placed::new("orchard", "tuft", rows(3, 0.0))).unwrap();
    let state = |world: &mut World| {
        world.settle();
        let mut shown = world.placed(placed).unwrap().shown().to_vec();
        shown.sort_by_key(|transform| transform.id);
        (resident(world), shown, world.ground().cursor_count())
    };
    let authored = state(&mut world);
    world.ground_mut().raise([0.0; 2], 9.0, 2.0).unwrap();
    world.ground_mut().hole([0.0; 2], 0.5).unwrap();
    let edited = state(&mut world);
    world.set_following(false);
    assert!(edited != authored && state(&mut world) == (authored.0, authored.1, 1));
    world.set_following(true);
    assert!(state(&mut world) == edited);
}

#[test]
fn a_host_that_reads_only_follow_events_hears_of_every_fall() {
    let (mut world, _) = watched(lawn(on_whole_meters), Workers::Inline, 500);
    world.settle();
    for x in [0.0, 9.0] {
        world.ground_mut().hole([x, 0.0], 0.5).unwrap();
        world.settle();
        assert_eq!(flips(world.follow_events()).len(), 4);
    }
}

#[test]
fn a_layer_that_aligns_only_to_edits_never_passes_the_tilt_limit() {
    for max_tilt in [0.05, 5.0, 10.0, 60.0] {
        let mut rules = lawn(|layer| layer.spacing = 0.3);
        (rules.follow.align, rules.follow.max_tilt) = (true, max_tilt);
        let mut ground = plain();
        ground.edit().raise([0.0; 2], 9.0, -12.0).unwrap();
        let tilts = placements(&rules, &ground, Region::Around([0.0; 2]))
            .into_iter()
            .map(|p| tilt(p.rotation));
        assert!((max_tilt - 0.2..=max_tilt).contains(&tilts.fold(0.0, f64::max)), "{max_tilt}");
    }
}

#[test]
fn a_batch_that_regrows_and_goes_before_the_host_has_looked_is_never_told_of() {
    let rules = lawn(|layer| {
        (layer.altitude, layer.follow.mode) = (Some([1.0, 9.0]), Some(FollowMode::Regrow))
    });
    let (mut world, viewer) = settled(rules, Workers::Inline);
    world.set_layer(Layer::new("old", "tuft")).unwrap();
    world.settle();
    let known = world.events().len();
    world.clear_events();
    world.ground_mut().raise([9.0; 2], 6.0, 3.0).unwrap();
    world.settle();
    assert!(world.stats().batches > known);
    world.remove_viewer(viewer).unwrap();
    world.settle();
    world.tick(0.0);
    assert_eq!(world.events().len(), known);
    assert!(world.events().iter().all(|event| matches!(event, Event::BatchRemoved(..))));
    assert!(flips(world.follow_events()).iter().all(|&(_, reason)| reason == Reason::Regrown));
}
