//! Tracking, refreshing and untracking the host's groups.

use super::*;
use crate::fixtures::*;

fn orchard() -> Host {
    let mut host = Host::new(plain(), vec![rows(4, 0.5)], &GroupDef::default());
    host.ground.edit().set_undo_cap(1 << 20);
    host.ground.edit().raise([0.0; 2], 20.0, 2.0).unwrap();
    host.ground.edit().hole([0.0; 2], 0.5).unwrap();
    assert_eq!(flips(&host.settle()), [(0, Reason::Hole)]);
    host
}

fn heights(transforms: &[Transform]) -> Vec<(u64, f64)> {
    transforms.iter().map(|transform| (transform.id, transform.position[1])).collect()
}

#[test]
fn hiding_moves_the_last_shown_instance_into_the_gap_and_says_where_it_stood() {
    let mut host = Host::new(plain(), vec![rows(4, 0.5)], &GroupDef::default());
    host.ground.edit().raise([0.0; 2], 0.5, 2.0).unwrap();
    host.settle();
    let raised = host.groups[0][0];
    host.ground.edit().hole([0.0; 2], 0.5).unwrap();
    assert!(matches!(
        host.settle()[..],
        [
            FollowEvent::Hidden { owner: Owner::Group(0), slot: 0, transform, reason: Reason::Hole, .. },
            FollowEvent::SlotChanged { id: 15, from: 15, to: 0, .. },
            FollowEvent::Changed(Owner::Group(0)),
        ] if transform == raised
    ));
    assert_eq!((host.groups[0][0].id, host.groups[0][15].id, host.shown(0).len()), (15, 0, 15));
}

#[test]
fn a_refresh_drops_those_that_are_gone_adds_the_new_and_leaves_the_rest_untouched() {
    let mut host = orchard();
    let planted = [Transform::new(20, [2.5, 2.0, 2.5])];
    // This puts the hidden instance among the shown ones.
    let gone = host.groups[0].swap_remove(5).id;
    host.groups[0].extend([planted[0], Transform::new(21, [1.5, 0.0, 2.5])]);
    let anchor = Anchor::on_current(&host.ground, &planted).unwrap();
    host.follow.refresh(0, &host.groups[0], &anchor).unwrap();
    let events = host.settle();
    assert_eq!(heights(&Vec::from_iter(moves(&events).iter().map(|m| m.1))), [(21, 2.0)]);
    assert!(
        flips(&events).is_empty() && events.contains(&FollowEvent::Registered(Owner::Group(0)))
    );

    assert!(host.ground.edit().undo() && host.ground.edit().undo());
    host.settle();
    let expected =
        (0..16).filter(|&id| id != gone).map(|id| (id, 0.5)).chain([(20, 0.0), (21, 0.0)]);
    assert_eq!(heights(&host.shown(0)), expected.collect::<Vec<_>>());
}

#[test]
fn registering_again_takes_what_the_host_changed_as_authored_and_moves_nothing_twice() {
    let mut host = orchard();
    let slot = host.groups[0].iter().position(|transform| transform.id == 6).unwrap();
    host.groups[0][slot].position[1] = 1.0;
    host.groups[0].reverse();
    host.follow.register(0, &host.groups[0], &GroupDef::default()).unwrap();
    host.settle();
    let expected = (1..16).map(|id| (id, if id == 6 { 3.0 } else { 2.5 }));
    assert_eq!(heights(&host.shown(0)), expected.collect::<Vec<_>>());

    host.follow
        .register(0, &host.groups[0], &group_def(|rule| rule.mode = FollowMode::Stay))
        .unwrap();
    host.settle();
    assert_eq!(heights(&host.shown(0))[..2], [(0, 0.5), (1, 0.5)]);
}

#[test]
fn untracking_restores_the_hidden_and_then_leaves_everything_where_it_stands() {
    let mut host = orchard();
    let before = host.groups.clone();
    host.ground.edit().raise([0.0; 2], 20.0, 1.0).unwrap();
    host.follow.untrack(0, &host.groups[0]).unwrap();
    let events = host.settle();
    assert_eq!(
        (flips(&events), events[1]),
        (vec![(0, Reason::Untracked)], FollowEvent::Untracked(Owner::Group(0)))
    );
    assert_eq!((&host.groups, host.follow.stats().instances), (&before, 0));
    assert_eq!(host.follow.untrack(0, &[]), Err(Error::StaleId));
    assert_eq!(host.follow.refresh(0, &[], &Anchor::UNEDITED), Err(Error::StaleId));
}

#[test]
fn transforms_that_were_changed_in_silence_are_not_written_to() {
    let changes: [fn(&mut Vec<Vec<Transform>>); 5] = [
        |groups| groups.clear(),
        |groups| groups[0].push(Transform::new(99, [0.0; 3])),
        |groups| groups[0].reverse(),
        |groups| groups[0].iter_mut().for_each(|transform| transform.position[0] = f64::NAN),
        |groups| groups[0].iter_mut().for_each(|transform| transform.position[1] += 7.0),
    ];
    for change in changes {
        let mut host = orchard();
        let left = host.groups.clone();
        change(&mut host.groups);
        let changed = format!("{:?}", host.groups);
        host.ground.edit().raise([0.0; 2], 20.0, 1.0).unwrap();
        assert!(host.settle().contains(&FollowEvent::OutOfStep(Owner::Group(0))));
        assert_eq!(format!("{:?}", host.groups), changed);
        assert!(!host.follow.is_settled() && host.follow.stats().groups_out_of_step == 1);

        host.groups = left;
        host.follow.refresh(0, &host.groups[0], &Anchor::UNEDITED).unwrap();
        host.settle();
        assert!(host.follow.is_settled() && host.shown(0).iter().all(|t| t.position[1] == 3.5));
    }
}

#[test]
fn what_stands_on_missing_ground_waits_for_it() {
    let mut host = orchard();
    host.ground.edit().unload([-9; 2], [30; 2]).unwrap();
    assert!(host.ground.edit().undo());
    host.ground.edit().write_heights([3, 3], 1, &[5.0]).unwrap();
    assert_eq!((host.settle(), host.follow.is_settled()), (vec![], true));
    assert_eq!(Anchor::on_current(&host.ground, &rows(2, 0.0)), Err(Error::MissingGround));

    host.ground.edit().load_heights([-9; 2], 30, &[0.0; 900]).unwrap();
    assert_eq!(flips(&host.settle()), [(0, Reason::Fit)]);
    assert_eq!(heights(&host.shown(0))[14..], [(14, 2.5), (15, 5.5)]);
}

#[test]
fn switching_off_releases_the_cursor_and_puts_everything_back_as_authored() {
    let mut host = orchard();
    let edited = host.shown(0);
    host.follow.switch_off();
    host.ground.edit().hole([3.0; 2], 0.5).unwrap();
    host.settle();
    assert_eq!((host.shown(0), host.ground.cursor_count()), (rows(4, 0.5), 0));

    assert!(host.ground.edit().undo());
    host.follow.switch_on(host.ground.cursor());
    host.settle();
    assert_eq!((host.shown(0), host.ground.cursor_count()), (edited, 1));
    drop(host.follow);
    assert_eq!(host.ground.cursor_count(), 0);
}

#[test]
fn piles_outliers_and_the_worlds_corners_are_followed_like_any_other() {
    let far = limits::COORDINATE;
    let pile = (0..3000).map(|id| Transform::new(id << 32, [1.0, id as f64, 1.0]));
    let corners = [[far, far], [-far, far], [far, -far], [-far, -far]];
    let corners = (1..).zip(corners).map(|(id, [x, z])| Transform::new(id, [x, 0.0, z]));
    let mut all: Vec<_> = pile.chain(corners.clone()).collect();
    all.sort_by_key(|transform| transform.id);
    for spacing in [0.01, 10_000.0] {
        let mut host =
            Host::new(plain_at(0.0, spacing), vec![all.clone(), vec![]], &GroupDef::default());
        for (at, cut) in [true, false]
            .into_iter()
            .flat_map(|cut| [[1.0; 2], [far; 2], [-far; 2]].map(|at| (at, cut)))
        {
            let mut ground = host.ground.edit();
            if cut { ground.hole(at, 2.0 * spacing) } else { ground.fill(at, 2.0 * spacing) }
                .unwrap();
            assert_eq!(flips(&host.settle()).len(), if at[0] == 1.0 { 3000 } else { 1 });
        }
        assert_eq!(host.shown(0), all);
    }
}

#[test]
fn the_bounds_hold_every_turned_and_scaled_mesh() {
    let (mut trees, mesh) = (rows(10, 0.0), Mesh::from_size("pine", [2.0, 9.0, 3.0]));
    trees[55].scale = [1.0, -3.0, 2.0];
    let mut def = GroupDef::for_mesh(&FollowRule::default(), &FollowOverrides::default(), &mesh);
    def.rule.align = true;
    let mut host = Host::new(plain(), vec![trees], &def);
    host.ground.edit().raise([5.0; 2], 4.0, -40.0).unwrap();
    host.settle();
    let [low, high] = host.follow.group(0).unwrap().bounds();
    for (tree, corner) in host.groups[0].iter().flat_map(|tree| (0..8).map(move |c| (tree, c))) {
        let corner = [0, 1, 2]
            .map(|axis| mesh.bounds[corner >> axis & 1][axis] * f64::from(tree.scale[axis]));
        let at = |axis: usize| tree.position[axis] + turned(tree.rotation, corner)[axis];
        assert!((0..3).all(|axis| low[axis] <= at(axis) && at(axis) <= high[axis]));
    }
    assert!(low[1] > -70.0 && high[1] < 30.0);
}

#[test]
fn bad_transforms_rules_and_anchors_are_refused_and_change_nothing() {
    let mut host = orchard();
    let (stats, good) = (host.follow.stats(), GroupDef::default());
    let spoiled = |spoil: fn(&mut Transform)| {
        let mut transforms = rows(2, 0.0);
        spoil(&mut transforms[3]);
        transforms
    };
    for (transforms, path) in [
        (spoiled(|t| t.position[1] = f64::NAN), "transforms[3].position"),
        (spoiled(|t| t.position[0] = 2e7), "transforms[3].position"),
        (spoiled(|t| t.rotation = [0.0; 4]), "transforms[3].rotation"),
        (spoiled(|t| t.rotation[0] = f32::NAN), "transforms[3].rotation"),
        (spoiled(|t| t.scale[2] = f32::INFINITY), "transforms[3].scale"),
        (spoiled(|t| t.id = 1), "transforms"),
        ([u64::MAX, 5, u64::MAX].map(|id| Transform::new(id, [0.0; 3])).into(), "transforms"),
    ] {
        assert_eq!(refused(host.follow.track(1, &transforms, &good)), [path]);
        assert_eq!(refused(host.follow.refresh(0, &transforms, &good.anchor)), [path]);
    }
    let (trees, regrow) = (rows(2, 0.0), group_def(|rule| rule.mode = FollowMode::Regrow));
    assert_eq!(refused(host.follow.track(0, &trees, &good)), ["key"]);
    assert_eq!(refused(host.follow.register(0, &trees, &regrow)), ["follow.mode"]);
    assert_eq!(
        refused(host.follow.track(1, &trees, &group_def(|r| r.max_tilt = f64::NAN))),
        ["follow.max_tilt"]
    );

    let anchor = Anchor::on_current(&host.ground, &rows(3, 0.0)).unwrap();
    assert_eq!(refused(host.follow.refresh(0, &trees, &anchor)), ["anchor"]);
    let bytes = anchor.to_bytes();
    assert!((0..bytes.len()).all(|length| Anchor::from_bytes(&bytes[..length]).is_err()));
    assert!(
        Anchor::from_bytes(&[&bytes[..bytes.len() - 4], &f32::NAN.to_le_bytes()].concat()).is_err()
    );
    assert!(!host.follow.has_work() && host.follow.stats() == stats);
}

#[test]
fn an_anchors_bytes_are_frozen() {
    let mut ground = plain();
    ground.edit().write_heights([0; 2], 2, &[2.0, 2.5, 2.0, 2.5]).unwrap();
    let anchor =
        Anchor::on_current(&ground, &[Transform::new(7, [0.0; 3]), Transform::new(8, [9.0; 3])]);
    let bytes: String =
        anchor.unwrap().to_bytes().iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(bytes, "010100000007000000000000006f7e194d000000400000003f00000000");
}

#[test]
fn a_worlds_group_needs_its_mesh_and_a_name_of_its_own() {
    let (mut world, _) = settled(lawn(|_| {}), Workers::Inline);
    let placed = |name: &str, mesh: &str| Placed::new(name, mesh, rows(2, 0.0));
    world.set_mesh(Mesh::from_size("apple", [1.0; 3])).unwrap();
    let id = world.add_placed(placed("orchard", "apple")).unwrap();
    assert_eq!(refused(world.add_placed(placed("orchard", "tuft"))), ["placed.name"]);
    assert_eq!(refused(world.add_placed(placed("lawn", "pear"))), ["placed.name", "placed.mesh"]);
    assert_eq!(refused(world.set_rules(lawn(|_| {}))), ["placed.mesh"]);
    assert_eq!(world.placed(id).unwrap().mesh().name, "apple");

    world.remove_placed(id).unwrap();
    world.add_placed(placed("orchard", "apple")).unwrap();
    assert!(world.placed(id).is_none() && world.remove_placed(id) == Err(Error::StaleId));
    assert_eq!(world.refresh_placed(id, vec![], &Anchor::UNEDITED), Err(Error::StaleId));
}

#[test]
fn a_call_after_a_tick_leaves_that_ticks_events_and_changed_slots_to_be_read() {
    let mut host = Host::new(plain(), vec![rows(2, 0.0); 2], &GroupDef::default());
    host.ground.edit().raise([0.0; 2], 9.0, 1.0).unwrap();
    let events = host.tick();
    host.follow.untrack(1, &host.groups[1]).unwrap();
    assert_eq!(host.follow.events(), events);
    assert!(host.follow.group(0).unwrap().changed(0).flatten().eq(0..4));
    assert_eq!(host.tick(), [FollowEvent::Untracked(Owner::Group(1))]);
}

#[test]
fn what_a_registration_means_does_not_depend_on_whether_the_last_one_had_finished() {
    for ticks_between in [false, true] {
        let mut host = orchard();
        let mut register = |change: &mut dyn FnMut(&mut Host) -> Anchor| {
            let anchor = change(&mut host);
            host.follow.refresh(0, &host.groups[0], &anchor).unwrap();
            ticks_between.then(|| host.settle());
        };
        // One is planted on the mound and then given its place on the unedited ground. Another is
        // taken out, and put back as a new one.
        let mut taken = Vec::new();
        register(&mut |host| {
            taken.push(host.groups[0].remove(1));
            host.groups[0].push(Transform::new(20, [2.5, 2.0, 2.5]));
            Anchor::on_current(&host.ground, &host.groups[0][15..]).unwrap()
        });
        register(&mut |host| {
            host.groups[0].iter_mut().find(|t| t.id == 20).unwrap().position[1] = 0.0;
            host.groups[0].append(&mut taken);
            Anchor::UNEDITED
        });
        host.settle();
        let heights = heights(&host.shown(0));
        assert_eq!((heights[0], heights[15]), ((1, 4.5), (20, 2.0)));
    }
}

#[test]
fn a_point_that_is_rounded_onto_the_far_edge_follows_it() {
    let mut def = GroundDef::default();
    def.spacing = [10_000.0; 2];
    let ground = Ground::from_heights(def, 3, &[0.0; 9]).unwrap();
    let edge = (0..9).map(|id| Transform::new(id, [20_000.004, 0.0, 20_000.004]));
    let mut host = Host::new(ground, vec![edge.collect()], &GroupDef::default());
    host.ground.edit().write_heights([0; 2], 3, &[5.0; 9]).unwrap();
    assert_eq!(moves(&host.settle())[0].1.position[1], 5.0);
}

#[test]
fn a_group_that_was_not_lent_goes_on_once_it_is() {
    let mut host = orchard();
    host.ground.edit().raise([0.0; 2], 20.0, 1.0).unwrap();
    host.follow.settle(&mut ());
    assert_eq!(host.follow.events(), [FollowEvent::OutOfStep(Owner::Group(0))]);
    (0..3).for_each(|_| host.follow.tick(&mut ()));
    host.settle();
    assert!(host.follow.is_settled() && host.shown(0).iter().all(|t| t.position[1] == 3.5));
}

#[test]
fn what_a_group_was_authored_as_can_be_read_back_and_tracked_elsewhere() {
    let mut host = orchard();
    host.groups[0].push(Transform::new(20, [2.5, 2.0, 2.5]));
    let anchor = Anchor::on_current(&host.ground, &host.groups[0][16..]).unwrap();
    host.follow.refresh(0, &host.groups[0], &anchor).unwrap();
    host.ground.edit().raise([0.0; 2], 20.0, 1.0).unwrap();
    for _ in 0..2 {
        let mut def = GroupDef::default();
        let authored;
        (authored, def.anchor) = host.follow.group(0).unwrap().authored(&host.groups[0]).unwrap();
        host.settle();
        assert!(def.anchor == anchor && rows(4, 0.5).iter().all(|tree| authored.contains(tree)));
        assert_eq!(Host::new(host.ground.clone(), vec![authored], &def).shown(0), host.shown(0));
    }
    assert!(host.follow.group(0).unwrap().authored(&rows(5, 0.0)[..17]).is_none());
}

#[test]
fn a_group_may_lose_nearly_all_its_instances_in_the_middle_of_an_edit() {
    let mut host = Host::new(plain(), vec![rows(100, 0.0)], &GroupDef::default());
    host.ground.edit().raise([50.0; 2], 200.0, 1.0).unwrap();
    // One walk through the whole tree, in place of one for each tile.
    host.follow.switch_on(host.ground.cursor());
    host.follow.set_budget(Duration::ZERO);
    while moves(&host.tick()).is_empty() {}
    host.groups[0].retain(|transform| transform.id % 1000 == 0);
    host.follow.refresh(0, &host.groups[0], &Anchor::UNEDITED).unwrap();
    host.settle();
    assert!(host.shown(0).iter().map(|transform| transform.position[1]).eq([1.0; 10]));
}
