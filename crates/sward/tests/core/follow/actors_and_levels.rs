//! Actors, and scanning a level.

use super::*;
use crate::fixtures::*;

fn empty() -> Host {
    Host::new(plain(), Vec::new(), &GroupDef::default())
}

#[test]
fn an_actor_follows_from_wherever_the_game_has_put_it() {
    let (mut host, rule) = (empty(), FollowRule::default());
    let height = |host: &Host| host.follow.actor(3).unwrap().transform.position[1];
    host.follow
        .track_actor(3, Transform::new(0, [0.0, 0.5, 0.0]), &rule, &Anchor::UNEDITED)
        .unwrap();
    host.ground.edit().raise([0.0; 2], 8.0, 2.0).unwrap();
    host.ground.edit().raise([500.0; 2], 8.0, -3.0).unwrap();
    assert_eq!(moves(&host.settle()), [(Owner::Actor(3), Transform::new(0, [0.0, 2.5, 0.0]))]);

    let larger = Transform { scale: [2.0; 3], ..host.follow.actor(3).unwrap().transform };
    host.follow.move_actor(3, larger, &Anchor::UNEDITED).unwrap();
    assert_eq!((host.settle(), host.follow.actor(3).unwrap().transform), (vec![], larger));

    let in_the_pit = Transform::new(0, [500.0, -2.75, 500.0]);
    let anchor = Anchor::on_current(&host.ground, &[in_the_pit]).unwrap();
    host.follow.move_actor(3, in_the_pit, &anchor).unwrap();
    host.ground.edit().hole([0.0; 2], 3.0).unwrap();
    assert_eq!((host.settle(), height(&host)), (vec![], -2.75));
    host.ground.edit().flatten([500.0; 2], 8.0, 0.0).unwrap();
    assert_eq!((host.settle().len(), height(&host)), (1, 0.25));

    host.ground.edit().hole([500.0; 2], 1.0).unwrap();
    assert_eq!((flips(&host.settle()), host.follow.stats().hidden), (vec![(0, Reason::Hole)], 1));
    let nowhere = Transform::new(0, [f64::INFINITY; 3]);
    assert_eq!(refused(host.follow.move_actor(3, nowhere, &anchor)), ["transforms[0].position"]);
    host.follow.untrack_actor(3).unwrap();
    assert_eq!((flips(&host.settle()), host.follow.actor(3)), (vec![(0, Reason::Untracked)], None));
    assert_eq!(host.follow.move_actor(3, in_the_pit, &anchor), Err(Error::StaleId));
}

fn items<'a>(groups: &'a [Vec<Transform>], actor: Transform, mesh: &'a Mesh) -> Vec<LevelItem<'a>> {
    let mut items = vec![
        LevelItem::new(0, LevelItemKind::Foliage(&groups[0])),
        LevelItem::new(1, LevelItemKind::Instances(&groups[1])),
        LevelItem::new(2, LevelItemKind::Instances(&groups[2])),
        LevelItem::new(3, LevelItemKind::Actor(actor)),
        LevelItem::new(4, LevelItemKind::Actor(actor)),
    ];
    (items[2].tags, items[4].tags) = (&["fence", FOLLOW_TAG], &[FOLLOW_TAG]);
    (items[2].object, items[4].object, items[2].mesh) = (77, 77, Some(mesh));
    items
}

#[test]
fn a_scan_tracks_the_foliage_and_what_has_the_tag_and_may_be_repeated() {
    let (mut host, defaults) = (empty(), FollowRule::default());
    host.groups = vec![rows(2, 0.0); 3];
    let (actor, mut mesh) = (Transform::new(0, [1.0, 0.0, 1.0]), Mesh::from_size("post", [1.0; 3]));
    mesh.follow.mode = Some(FollowMode::Clear);
    let tracked = |host: &Host| {
        Vec::from_iter(
            (0..5).filter(|&k| host.follow.group(k).is_some() || host.follow.actor(k).is_some()),
        )
    };

    assert_eq!(host.follow.scan(1, Some(77), &items(&host.groups, actor, &mesh), &defaults), Ok(2));
    assert_eq!(tracked(&host), [2, 4]);
    assert_eq!(host.follow.scan(1, None, &items(&host.groups, actor, &mesh), &defaults), Ok(3));
    host.ground.edit().raise([0.0; 2], 9.0, 2.0).unwrap();
    assert_eq!((flips(&host.settle()).len(), tracked(&host)), (4, vec![0, 2, 4]));

    let actor = Transform { custom: 9, ..host.follow.actor(4).unwrap().transform };
    assert_eq!(host.follow.scan(1, None, &items(&host.groups, actor, &mesh), &defaults), Ok(3));
    let events = host.settle();
    assert!(moves(&events).is_empty() && flips(&events).is_empty() && actor.position[1] == 2.0);
    assert_eq!(host.follow.actor(4).unwrap().transform, actor);

    let mut changed = items(&host.groups, actor, &mesh);
    (changed[4].tags, changed[0].follow.slope_limit) = (&[], Some(-1.0));
    assert_eq!(
        refused(host.follow.scan(1, None, &changed, &defaults)),
        ["items[0].follow.slope_limit"]
    );
    assert_eq!(tracked(&host), [0, 2, 4]);
    assert_eq!(host.follow.scan(1, Some(77), &changed, &defaults), Ok(1));
    assert_eq!(tracked(&host), [0, 2]);

    assert_eq!([2, 1].map(|level| host.follow.drop_level(level, &mut host.groups)), [0, 2]);
    assert_eq!((flips(&host.settle()).len(), tracked(&host)), (4, vec![]));
}
