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
        // This also shows that nothing has grown where the trees stood.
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

#[test]
fn a_felled_tree_has_the_variation_that_it_had_standing() {
    let mut world = running(&rules_of([layer("a", 3.0)]), &flat());
    let batch = world.batches().next().unwrap().1;
    let (id, variation) = (batch.id(batch.instances()[7]), batch.variation(batch.instances()[7]));
    let custom = (65_536.0 * variation) as u32;
    assert!(custom > 0 && world.find("a", id).unwrap().unwrap().transform.custom == custom);
    world.remove("a", id).unwrap();
    world.settle();
    assert!(
        matches!(world.follow_events()[0], FollowEvent::Hidden { transform, .. } if transform.custom == custom)
    );
}

#[test]
fn removals_are_listed_and_a_placed_id_that_never_was_is_refused() {
    let mut squares = layer("b", 2.0);
    squares.pattern = Pattern::Square;
    let mut world = running(&rules_of([layer("a", 3.0), squares]), &flat());
    let tree = |id: u64| Transform::new(id, [10.0 * id as f64, 0.0, -3.5]);
    let row = world.add_placed(Placed::new("row", "m", vec![tree(0), tree(1), tree(2)])).unwrap();
    world.plant(row, &[tree(7), tree(8)]).and(world.uproot(row, &[2])).unwrap();
    let before = world.save();
    for id in [2, 3] {
        assert_eq!(
            [world.remove("row", id), world.bring_back("row", id)],
            [const { Err(Error::StaleId) }; 2]
        );
    }
    assert!(world.save() == before && world.removals().count() == 0);

    let cell = u64::from(-7i32 as u32) << 32 | 5;
    let gone = [("a", cell), ("b", cell), ("row", 1), ("row", 8)];
    let places = gone.map(|(layer, id)| {
        let [x, _, z] = world.find(layer, id).unwrap().unwrap().transform.position;
        world.remove(layer, id).and(world.remove(layer, id)).unwrap();
        (layer, id, [x, z])
    });
    assert!(world.removals().map(|one| (one.layer, one.id, one.position)).eq(places));
    let saved = Vec::from_iter(SavedRemoval::all_in(&world.save()).unwrap());
    let mut saved = Vec::from_iter(saved.iter().map(|one| (&*one.layer, one.id.unwrap())));
    saved.sort();
    assert_eq!(saved, gone);
}

#[test]
fn planting_keeps_the_height_that_it_is_given_or_takes_the_grounds_and_sinks_nothing() {
    let mut world = running(&rules_of([]), &Ground::flat(GroundDef::default(), 10.0).unwrap());
    let bed = world.add_placed(Placed::new("bed", "m", Vec::new())).unwrap();
    world
        .ground_mut()
        .raise([0.0; 2], 9.0, -3.0)
        .and(world.ground_mut().hole([30.0, 0.0], 2.0))
        .unwrap();
    world.plant(bed, &[Transform::new(0, [0.0, 8.5, 0.0])]).unwrap();
    let at = |id, x| Transform::new(id, [x, 99.0, 0.0]);
    world.plant_on_ground(bed, &[at(1, 1.0), at(2, 20.0)]).unwrap();
    let said = world.plant_on_ground(bed, &[at(3, 2.0), at(4, 30.0)]).unwrap_err().to_string();
    assert_eq!(said, "instance 4 has no ground at 30,0");
    world.settle();
    assert!(
        world.placed(bed).unwrap().shown().iter().map(|one| one.position[1]).eq([8.5, 7.0, 10.0])
    );
}
