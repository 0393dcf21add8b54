//! Anchors. Whatever is in a pit that is dug from y = 10 to 7 ends on its floor, however it got
//! there.

use super::*;

const PIT: [f64; 2] = [0.0; 2];

fn level() -> Host {
    Host::new(Ground::flat(GroundDef::default(), 10.0).unwrap(), Vec::new(), &GroupDef::default())
}

fn dig(ground: &mut GroundEditor<'_>) {
    ground.raise(PIT, 20.0, -3.0).unwrap();
}

fn dug() -> Host {
    let mut host = level();
    dig(&mut host.ground.edit());
    host.settle();
    host
}

fn at(x: f64, y: f64) -> Transform {
    Transform::new(0, [x, y, 0.0])
}

impl Host {
    fn add_actor(&mut self, transform: Transform, anchor: &Anchor) -> Result<(), Error> {
        self.follow.track_actor(1, transform, &FollowRule::default(), anchor)
    }

    /// Settles, and returns the actor's height if it is shown.
    fn actor_height(&mut self) -> Option<f64> {
        self.settle();
        let actor = self.follow.actor(1).unwrap();
        actor.hidden.is_none().then_some(actor.transform.position[1])
    }

    /// Tracks a group with the default anchor, and gives its heights by id.
    fn heights_of(&mut self, transforms: Vec<Transform>) -> Result<Vec<f64>, Error> {
        self.groups = vec![transforms];
        self.follow.track(0, &self.groups[0], &GroupDef::default())?;
        self.settle();
        Ok(self.shown(0).iter().map(|one| one.position[1]).collect())
    }
}

/// Makes a line of instances across the pit and its rim, some meters above a ground.
fn line(ground: &Ground, above: impl Fn(u64) -> f64) -> Vec<Transform> {
    let one = |id: u64| {
        let height = f64::from(ground.sample([id as f64, 0.0]).unwrap().height);
        Transform::new(id, [id as f64, height + above(id), 0.0])
    };
    (0..25).map(one).collect()
}

#[test]
fn tracking_again_what_was_untracked_applies_no_edit_twice() {
    // Three meters up, it ends just where a level's instance would begin.
    for (above, anchor) in
        [(0.0, Anchor::INFERRED), (0.0, Anchor::UNEDITED), (3.0, Anchor::INFERRED)]
    {
        let (mut host, mut def) = (level(), GroupDef::default());
        def.anchor = anchor.clone();
        host.groups = vec![vec![at(0.0, 10.0 + above)]];
        host.follow
            .track(0, &host.groups[0], &def)
            .and(host.add_actor(host.groups[0][0], &anchor))
            .unwrap();
        dig(&mut host.ground.edit());
        for _ in 0..3 {
            assert_eq!(
                (host.actor_height(), host.shown(0)),
                (Some(7.0 + above), vec![at(0.0, 7.0 + above)])
            );
            host.follow.untrack(0, &host.groups[0]).and(host.follow.untrack_actor(1)).unwrap();
            host.follow
                .track(0, &host.groups[0], &def)
                .and(host.add_actor(host.groups[0][0], &anchor))
                .unwrap();
        }
        host.ground.edit().flatten(PIT, 20.0, 10.0).unwrap();
        assert_eq!(
            (host.actor_height(), host.shown(0)),
            (Some(10.0 + above), vec![at(0.0, 10.0 + above)])
        );
    }
}

#[test]
fn scanning_a_level_again_after_dropping_it_or_moving_its_parts_sinks_nothing() {
    let (mut host, defaults) = (dug(), FollowRule::default());
    host.groups = vec![vec![at(0.0, 10.0)]];
    for step in 0..4 {
        let items = [LevelItem::new(0, LevelItemKind::Foliage(&host.groups[0]))];
        host.follow.scan(5, None, &items, &defaults).unwrap();
        host.settle();
        assert_eq!(host.groups[0][0].position[1], 7.0);
        match step {
            0 | 1 => _ = host.follow.drop_level(5, &mut host.groups),
            _ => host.groups[0][0].position[0] += 1.0,
        }
    }
}

#[test]
fn the_default_anchor_tells_the_pits_floor_from_a_level_that_loads_late() {
    for (y, end) in [(7.0, 7.0), (7.5, 7.5), (10.0, 7.0), (9.75, 6.75), (10.5, 7.5)] {
        let mut host = dug();
        host.add_actor(at(0.0, y), &Anchor::default()).unwrap();
        assert_eq!(
            (host.actor_height(), host.heights_of(vec![at(0.0, y)])),
            (Some(end), Ok(vec![end]))
        );
    }
    // On the rim both grounds are near, and the rest of the group says which is meant.
    let (current, sunk) = (dug().ground, |id: u64| -0.125 * (id % 3) as f64);
    for ground in [current.clone(), current.unedited()] {
        let expected = line(&current, sunk).into_iter().map(|one| one.position[1]);
        let found = dug().heights_of(line(&ground, sunk)).unwrap();
        assert!(expected.zip(found).all(|(expected, found)| (expected - found).abs() < 1e-5));
    }
}

#[test]
fn so_it_does_for_a_move_a_shallow_dig_and_a_group_that_is_not_saved() {
    let mut host = dug();
    host.add_actor(at(90.0, 10.0), &Anchor::default()).unwrap();
    for (y, end) in [(10.0, 7.0), (8.5, 8.5), (7.0, 7.0)] {
        host.follow.move_actor(1, at(y / 10.0, y), &Anchor::default()).unwrap();
        assert_eq!(host.actor_height(), Some(end));
    }
    let mut shallow = level();
    shallow.ground.edit().raise(PIT, 20.0, -0.25).unwrap();
    assert_eq!(shallow.heights_of(vec![at(0.0, 9.75)]), Ok(vec![9.75]));

    let mut rules = Rules::new(1);
    rules.meshes.push(Mesh::from_size("m", [1.0; 3]));
    for (y, end) in [(7.0, 7.0), (10.0, 7.0), (13.0, 10.0)] {
        let mut world = World::new(rules.clone(), dug().ground, WorldDef::default()).unwrap();
        let mut placed = Placed::new("level", "m", vec![at(0.0, y)]);
        placed.saved = false;
        let id = world.add_placed(placed).unwrap();
        world.settle();
        assert_eq!(world.placed(id).unwrap().shown()[0].position[1], end);
    }
}

#[test]
fn on_a_pit_that_is_not_loaded_a_level_waits_and_the_floor_is_refused() {
    let ground = Ground::from_heights(GroundDef::default(), 9, &[10.0; 81]).unwrap();
    let mut host = Host::new(ground, Vec::new(), &GroupDef::default());
    host.ground.edit().unload([0; 2], [9; 2]).unwrap();
    host.settle();
    host.ground.edit().write_heights([0; 2], 9, &[7.0; 81]).unwrap();
    let said = host.add_actor(at(1.0, 7.0), &Anchor::default()).unwrap_err().to_string();
    assert!(said.contains("not loaded"), "{said}");
    host.add_actor(at(1.0, 10.0), &Anchor::default()).unwrap();
    host.ground.edit().load_heights([0; 2], 9, &[10.0; 81]).unwrap();
    assert_eq!(host.actor_height(), Some(7.0));
}

#[test]
fn where_the_heights_do_not_tell_the_caller_must() {
    let mut shallow = level();
    shallow.ground.edit().raise(PIT, 20.0, -0.25).unwrap();
    for (mut host, y, dig) in [(dug(), 8.5, 3.0), (dug(), 13.0, 3.0), (shallow, 9.875, 0.25)] {
        let said = host.add_actor(at(0.0, y), &Anchor::default()).unwrap_err().to_string();
        assert!(
            said.contains("the heights do not show which is meant")
                && host.follow.actor(1).is_none()
        );
        host.add_actor(at(0.0, y), &Anchor::UNEDITED).unwrap();
        assert_eq!(host.actor_height(), Some(y - dig));
    }
    // A level's shelf, one end of which happens to be at the height of the pit's floor.
    let shelf = vec![at(0.0, 7.0), Transform::new(1, [90.0, 7.0, 0.0])];
    assert_eq!(crate::fixtures::refused(dug().heights_of(shelf)), ["anchor"]);
    let mixed = vec![at(0.0, 7.0), Transform::new(1, [1.0, 10.0, 0.0])];
    assert_eq!(crate::fixtures::refused(dug().heights_of(mixed)), ["anchor"]);
}

#[test]
fn a_refresh_leaves_alone_what_has_yet_to_follow_whatever_its_anchor_names() {
    for names_all in [false, true] {
        let mut host = level();
        host.heights_of(vec![at(0.0, 10.0)]).unwrap();
        dig(&mut host.ground.edit());
        host.groups[0].push(Transform::new(1, [1.0, 7.0, 0.0]));
        let anchor = names_all.then(|| Anchor::on_current(&host.ground, &host.groups[0]).unwrap());
        host.follow.refresh(0, &host.groups[0], &anchor.unwrap_or_default()).unwrap();
        host.settle();
        assert!(host.shown(0).iter().map(|one| one.position[1]).eq([7.0; 2]));
    }
}

#[test]
fn an_actor_that_is_moved_before_the_tick_still_follows_the_dig() {
    // Each case has the start, the destination, the height given, and the height at which it must
    // end.
    for (from, to, y, end) in [
        (0.0, 1.0, 10.0, 7.0),
        (50.0, 1.0, 10.0, 7.0),
        (0.0, 50.0, 10.0, 10.0),
        (0.0, 1.0, 7.0, 7.0),
    ] {
        for is_stated in [false, true] {
            let mut host = level();
            host.add_actor(at(from, 10.0), &Anchor::UNEDITED).unwrap();
            host.settle();
            dig(&mut host.ground.edit());
            for moved in [at(to, y), at(to + 0.5, y)] {
                let anchor = is_stated.then(|| Anchor::on_current(&host.ground, &[moved]).unwrap());
                host.follow.move_actor(1, moved, &anchor.unwrap_or_default()).unwrap();
            }
            assert_eq!(host.actor_height(), Some(end), "{from} to {to}");
        }
    }
    // Ground that has just been leveled to the actor's height is what it stands on.
    let mut host = dug();
    host.add_actor(at(0.0, 7.0), &Anchor::default()).unwrap();
    host.settle();
    host.ground.edit().flatten([90.0, 0.0], 9.0, 7.0).unwrap();
    host.follow.move_actor(1, at(90.0, 7.0), &Anchor::default()).unwrap();
    assert_eq!(host.actor_height(), Some(7.0));
}

#[test]
fn what_is_planted_over_a_hole_stays_there_and_follows_once_it_is_mended() {
    for level in [10.0, 0.0, -4.0] {
        let (mut rules, ground) =
            (Rules::new(1), Ground::flat(GroundDef::default(), level).unwrap());
        rules.meshes.push(Mesh::from_size("m", [1.0; 3]));
        let [mut world, mut later] = [(); 2]
            .map(|()| World::new(rules.clone(), ground.clone(), WorldDef::default()).unwrap());
        let bed = world.add_placed(Placed::new("bed", "m", Vec::new())).unwrap();
        world.ground_mut().hole(PIT, 3.0).and(world.plant(bed, &[at(0.0, level)])).unwrap();
        let anchor = world.placed(bed).unwrap().authored().1;
        assert_eq!((anchor.to_bytes()[0], Anchor::from_bytes(&anchor.to_bytes())), (2, Ok(anchor)));
        later.load(&world.save()).unwrap();
        for world in [&mut world, &mut later] {
            let shown = |world: &mut World| {
                world.settle();
                world.placed(world.placed_named("bed").unwrap()).unwrap().shown().to_vec()
            };
            assert_eq!(shown(world), [at(0.0, level)]);
            world.ground_mut().fill(PIT, 3.0).unwrap();
            dig(&mut world.ground_mut());
            assert_eq!(shown(world), [at(0.0, level - 3.0)]);
        }
    }
}
