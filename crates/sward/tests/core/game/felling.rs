//! Removals.

use sward_scenes::{Random, Scene};

use super::*;

#[test]
fn an_area_loses_exactly_the_pivots_in_it_and_gets_them_back() {
    for seed in 0..10 {
        let (Scene { rules, ground, center }, random) = (Scene::shaped(seed), &mut Random(seed));
        let mut world = World::new(rules.clone(), ground, inline()).unwrap();
        let all = |world: &World| {
            ["trees", "bushes", "grass"]
                .map(|name| plants_of(&world.preview(&rules, square(center, 70.0)).unwrap(), name))
        };
        let (before, untouched) = (all(&world), world.save());
        let (mut expected, areas) = (before.clone(), [(); 4].map(|()| random.area(center)));
        for (index, area) in areas.iter().enumerate() {
            world
                .remove_in(area, &if index < 2 { Layers::All } else { Layers::only(["trees"]) })
                .unwrap();
            let chosen = expected.iter_mut().take(if index < 2 { 3 } else { 1 });
            chosen.for_each(|plants| plants.retain(|_, plant| gap(area, on_plane(plant)) > 0.0));
        }
        // So nothing has sprouted where the trees stood, either.
        assert!(all(&world) == expected && expected != before);
        areas.iter().for_each(|area| world.bring_back_in(area, &Layers::All).unwrap());
        assert!(all(&world) == before && world.save() == untouched);
    }
}

#[test]
fn what_could_grow_in_a_cleared_area_stays_away_when_the_rules_let_it() {
    let mut rules = rules_of([layer("a", 1.0)]);
    (rules.layers[0].density, rules.layers[0].enabled) = (0.1, false);
    let mut world = running(&rules, &flat());
    world.remove_in(&Area::Circle([0.0; 2], 10.0), &Layers::All).unwrap();
    world.set_layer(layer("a", 1.0)).unwrap();
    world.settle();
    assert!(
        (9.0..11.0).contains(
            &on_plane(
                &world
                    .batches()
                    .flat_map(|(_, b)| b.placements())
                    .min_by(|a, b| on_plane(a).length().total_cmp(&on_plane(b).length()))
                    .unwrap()
            )
            .length()
        )
    );
    let said = world.remove_in(&Area::Circle([0.0; 2], 1e5), &Layers::All).unwrap_err().to_string();
    assert!(said.contains("the limit is 1e8; use a keep-out"), "{said}");
    assert_eq!(world.remove("b", 0), Err(Error::UnknownLayer("b".to_owned())));
    [0, u64::MAX, 1 << 63, 0x7fff_ffff_7fff_ffff]
        .into_iter()
        .for_each(|id| assert!(world.remove("a", id).and(world.find("a", id)).unwrap().is_none()));
}

#[test]
fn a_felled_tree_leaves_its_batch_in_the_next_tick_with_an_event() {
    let mut world = running(&rules_of([layer("a", 3.0)]), &flat());
    world.set_budget(std::time::Duration::ZERO);
    let (id, batch) = world.batches().next().unwrap();
    let (tree, count) = (batch.placements().next().unwrap(), batch.instances().len());
    world.remove("a", tree.id).unwrap();
    assert!(world.is_removed("a", tree.id).unwrap() && world.find("a", tree.id).unwrap().is_none());
    world.tick(0.0);
    let is_told = |event: &FollowEvent| matches!(event, FollowEvent::Hidden { transform, reason: Reason::Removed, .. } if transform.id == tree.id);
    assert!(
        is_told(&world.follow_events()[0])
            && matches!(world.events(), [Event::BatchChanged(changed, _)] if *changed == id)
    );
    let batch = world.batch(id).unwrap();
    assert_eq!(
        (batch.instances().len(), batch.hidden().len(), batch.capacity()),
        (count - 1, 0, count)
    );

    world.bring_back("a", tree.id).unwrap();
    world.tick(0.0);
    assert!(
        matches!(world.follow_events(), [FollowEvent::Restored { transform, .. }] if *transform == tree.into())
    );
}

#[test]
fn a_placed_instance_comes_back_as_it_was_put_and_its_removal_outlives_its_group() {
    let mut world = running(&rules_of([]), &flat());
    let mut row = Placed::new(
        "row",
        "m",
        (0..5).map(|id| Transform::new(id, [id as f64, 0.0, 0.0])).collect(),
    );
    row.saved = false;
    let id = world.add_placed(row.clone()).unwrap();
    let heights = |world: &mut World| {
        world.settle();
        let group = world.placed(world.placed_named("row").unwrap()).unwrap();
        Vec::from_iter(BTreeMap::from_iter(group.shown().iter().map(|on| (on.id, on.position[1]))))
    };
    world.ground_mut().raise([0.0; 2], 20.0, 1.0).unwrap();
    world.settle();
    world.remove_in(&Area::Circle([1.5, 0.0], 1.0), &Layers::All).unwrap();
    world.ground_mut().raise([0.0; 2], 20.0, 1.0).unwrap();
    assert_eq!(heights(&mut world), [(0, 2.0), (3, 2.0), (4, 2.0)]);
    world.bring_back("row", 1).unwrap();
    assert_eq!(heights(&mut world), [(0, 2.0), (1, 2.0), (3, 2.0), (4, 2.0)]);
    assert!(world.plant(id, &[]).unwrap_err().to_string().contains("not `saved`"));
    world.remove_placed(id).and(world.add_placed(row)).unwrap();
    assert_eq!(heights(&mut world).len(), 4);
}
