//! Problems that users of other vegetation tools have reported, and that Sward must not have.

use sward_scenes::{Random, joined_late};

use super::*;
use crate::fixtures::*;

#[test]
fn a_painted_offset_survives_sculpting_and_ten_thousand_undone_edits_leave_no_drift() {
    let random = &mut Random(5);
    let ground = random.ground([0.0; 2]);
    let mut painted: Vec<_> = (0..300).map(|id| (id, random.near([0.0; 2], 12.0))).collect();
    painted.retain(|&(_, point)| ground.sample(point).is_some());
    let painted: Vec<_> =
        painted.into_iter().map(|(id, point)| random.transform(id, point)).collect();
    let offsets = |ground: &Ground, transforms: &[Transform]| -> Vec<f64> {
        let above = |&Transform { position: [x, y, z], .. }| {
            y - f64::from(ground.sample([x, z]).unwrap().height)
        };
        transforms.iter().map(above).collect()
    };
    let authored = offsets(&ground, &painted);

    let mut host = Host::new(ground, vec![painted.clone()], &group_def(|rule| rule.align = true));
    host.ground.edit().set_undo_cap(usize::MAX);
    for _ in 0..10_000 {
        let (at, radius) = (random.near([0.0; 2], 12.0), random.between(1.0, 5.0));
        host.ground.edit().raise(at, radius, random.between(-0.2, 0.2)).unwrap();
        host.tick();
    }
    host.settle();
    let sculpted = offsets(&host.ground, &host.shown(0));
    assert!(sculpted.iter().zip(&authored).all(|(now, was)| (now - was).abs() < 1e-5));
    assert_eq!(host.follow.stats().displaced, painted.len());

    while host.ground.edit().undo() {
        host.tick();
    }
    host.settle();
    assert!(
        bytemuck::cast_slice::<_, u8>(&host.groups[0]) == bytemuck::cast_slice::<_, u8>(&painted)
    );
    assert_eq!(host.follow.stats().displaced, 0);
}

#[test]
fn one_stroke_across_two_tiles_updates_every_mesh_in_both_at_any_spacing() {
    for spacing in [0.25, 4.0] {
        let border = 64.0 * spacing;
        let mut rules = lawn(|layer| (layer.spacing, layer.radius) = (spacing, 12));
        rules.meshes.push(Mesh::from_size("rock", [spacing; 3]));
        rules.meshes[1].ground_points = 8;
        rules.meshes.iter_mut().for_each(|mesh| mesh.sink = 0.0);
        rules.layers[0].meshes =
            ["tuft", "rock"].map(|name| MeshChoice::by_weight(name, 1.0)).into();
        let mut world =
            World::new(rules, plain_at(0.0, spacing), def(Workers::Inline, 500)).unwrap();
        world.add_viewer(Viewer::at([border, 0.0, 20.0 * spacing])).unwrap();
        for mesh in ["tuft", "rock"] {
            let at = |id: u64| {
                Transform::new(id, [border + (id as f64 - 4.5) * spacing, 0.0, 20.0 * spacing])
            };
            world.add_placed(Placed::new(mesh, mesh, (0..10).map(at).collect())).unwrap();
        }
        world.settle();

        world.ground_mut().raise([border, 20.0 * spacing], 18.0 * spacing, 3.0).unwrap();
        world.settle();
        let scattered = resident(&world).into_values().map(|(mesh, p)| (mesh, p.position, false));
        let placed = world.placed_groups().flat_map(|(_, group)| {
            group.shown().iter().map(move |t| (group.mesh().name.clone(), t.position, true))
        });
        let mut kinds = std::collections::BTreeSet::new();
        for (mesh, [x, y, z], is_placed) in scattered.chain(placed) {
            if (x - border).hypot(z - 20.0 * spacing) < 5.0 * spacing {
                assert_eq!(y, 3.0);
                kinds.insert((mesh, is_placed, x < border));
            }
        }
        assert_eq!(kinds.len(), 8);
    }
}

#[test]
fn a_small_dig_touches_nothing_outside_it() {
    let (mut world, _) =
        settled(lawn(|layer| (layer.spacing, layer.align) = (0.3, true)), Workers::Inline);
    let mut placed = Placed::new("painted", "tuft", rows(100, 0.0));
    placed.follow.align = Some(true);
    let id = world.add_placed(placed).unwrap();
    world.settle();
    world.clear_events();
    let (before, painted) = (resident(&world), world.placed(id).unwrap().shown().to_vec());

    world.ground_mut().raise([4.0; 2], 1.5, -1.0).unwrap();
    world.tick(0.0);
    // The brush moves nine samples, and with them the quads around those.
    let is_inside = |[x, _, z]: [f64; 3]| (2.0..6.0).contains(&x) && (2.0..6.0).contains(&z);
    let moved = moves(world.follow_events());
    assert!(moved.len() > 150 && moved.iter().all(|(_, transform)| is_inside(transform.position)));
    assert!(
        resident(&world).iter().all(|(key, now)| is_inside(now.1.position) || before[key] == *now)
    );
    assert_eq!(world.events().len(), 1);

    let group = world.placed(id).unwrap();
    let written: Vec<_> = group.changed(0).flatten().collect();
    let differing = (0..10_000).zip(painted).filter(|&(slot, was)| group.shown()[slot] != was);
    assert_eq!(written, differing.map(|(slot, _)| slot).collect::<Vec<_>>());
    assert_eq!(
        group.changed(100).map(|slots| [slots.start, slots.end]).collect::<Vec<_>>(),
        [[written[0], written[written.len() - 1] + 1]]
    );
}

#[test]
fn nothing_grows_over_a_hole_or_sprouts_in_a_pit_after_the_player_leaves_and_returns() {
    for mode in [FollowMode::Follow, FollowMode::Clear, FollowMode::Regrow] {
        let mut rules =
            lawn(|layer| (layer.spacing, layer.radius, layer.follow.mode) = (0.5, 60, Some(mode)));
        rules.layers.push(Layer::new("reeds", "tuft"));
        rules.layers[1].altitude = Some([-9.0, -1.0]);
        let tasks = std::sync::Arc::new(HeldTasks::default());
        let (mut world, viewer) = watched(rules, Workers::Host(tasks.clone()), 500);
        let tick = |world: &mut World| {
            tasks.run();
            world.tick(0.0);
            for ((layer, _), (_, Placement { position: [x, _, z], .. })) in resident(world) {
                assert!(layer == "lawn" && (x + 10.0).hypot(z) > 3.0);
                assert!(mode != FollowMode::Clear || (x - 10.0).hypot(z) > 4.0);
            }
        };
        // The first jobs are out before the ground is dug, and come back after.
        world.tick(0.0);
        world.ground_mut().hole([-10.0, 0.0], 3.0).unwrap();
        world.ground_mut().raise([10.0, 0.0], 8.0, -4.0).unwrap();
        let visits = [0.0, 5000.0, 0.0].map(|x| {
            world.move_viewer(viewer, [x, 0.0, 0.0]).unwrap();
            while !world.is_settled() {
                tick(&mut world);
            }
            resident(&world)
        });
        assert!(visits[0].len() > 10_000 && visits[0] == visits[2]);
    }
}

#[test]
fn a_tree_authored_on_a_slope_past_its_limit_stays_until_its_ground_is_edited() {
    let mut ground = plain();
    ground.edit().load_heights([-32; 2], 65, &slope(50.0)).unwrap();
    ground.edit().set_undo_cap(1 << 20);
    let tree = vec![Transform::new(7, [0.5, 0.6, 0.5])];
    let mut host =
        Host::new(ground, vec![tree.clone()], &group_def(|rule| rule.slope_limit = 30.0));
    host.ground.edit().raise([6.0, 0.0], 4.0, 1.0).unwrap();
    host.ground.edit().raise([-6.0, 0.0], 4.0, 1.0).unwrap();
    assert_eq!((host.settle(), host.shown(0)), (vec![], tree.clone()));

    host.ground.edit().raise([0.0; 2], 9.0, 0.01).unwrap();
    assert_eq!(flips(&host.settle()), [(7, Reason::Slope)]);
    assert!(host.ground.edit().undo());
    assert_eq!((flips(&host.settle()), host.shown(0)), (vec![(7, Reason::Fit)], tree));
}

#[test]
fn a_client_that_joins_late_with_none_of_the_steps_between_agrees_with_the_server() {
    let random = &mut Random(9);
    let authored = random.ground([0.0; 2]);
    let mut rules = lawn(|layer| (layer.slope, layer.align) = (Some([0.0, 35.0]), true));
    (rules.follow.align, rules.follow.slope_limit) = (true, 35.0);
    let start = |ground, groups: &[Placed]| {
        let mut world = World::new(rules.clone(), ground, def(Workers::Threads(1), 200)).unwrap();
        world.add_viewer(Viewer::at([0.0; 3])).unwrap();
        groups.iter().for_each(|group| _ = world.add_placed(group.clone()).unwrap());
        world
    };
    let mut groups = vec![Placed::new("level", "tuft", rows(30, 0.0))];
    groups[0].anchor = Anchor::UNEDITED;
    let mut server = start(authored.clone(), &groups);
    for step in 0..40 {
        let at = random.near([10.0; 2], 20.0);
        server.ground_mut().raise(at, 9.0, random.between(-3.0, 3.0)).unwrap();
        server.ground_mut().hole(random.near([10.0; 2], 20.0), 1.0).unwrap();
        let mut planted =
            Placed::new(format!("planted {step}"), "tuft", vec![random.transform(0, at)]);
        planted.anchor = Anchor::on_current(server.ground(), &planted.transforms).unwrap();
        let id = server.add_placed(planted.clone()).unwrap();
        server.settle();
        assert_eq!(
            server.placed(id).unwrap().shown(),
            planted.transforms,
            "it stands where it is put"
        );
        planted.anchor = Anchor::from_bytes(&planted.anchor.to_bytes()).unwrap();
        groups.push(planted);
    }

    let mut client = start(joined_late(&authored, server.ground(), [0.0; 2], 0.0), &groups);
    client.settle();
    let digest = |world: &World| {
        let mut digest: Digest = world.batches().map(|(_, batch)| batch).collect();
        world.placed_groups().for_each(|(_, g)| digest.add_placed(g.name(), "tuft", g.shown()));
        (digest, world.stats().hidden, world.follow().stats().hidden)
    };
    assert_eq!(digest(&client), digest(&server));
    assert!(digest(&server).1 > 50 && digest(&server).2 > 50);
}
