//! Layers that avoid a placed group or a row, or grow near one.

use std::collections::BTreeSet;

use sward_scenes::Random;

use super::*;

const FIELD: Region = Region::Rect([-40.0, -40.0, 40.0, 40.0]);

/// Half of the houses lean, and each has a scale of its own along each axis.
fn village(mesh: &str) -> Placed {
    let random = &mut Random(8);
    let house = |id| {
        let place = random.near([0.0; 2], 45.0);
        let house = random.transform(id, place);
        if id % 2 == 0 { house.with_yaw(45.0 * id as f64 / 2.0) } else { house }
    };
    Placed::new("village", mesh, (0..25).map(house).collect())
}

fn lawn_rules(placed: &Placed, edit: impl FnOnce(&mut Layer)) -> Rules {
    let (mut rules, mut lawn) = (rules_with([]), Layer::new("lawn", "post"));
    rules.meshes[3].collider = Some(Solid::trunk(1.5, 12.0));
    (lawn.spacing, lawn.radius) = (0.8, 200);
    edit(&mut lawn);
    rules.layers.push(lawn);
    rules.set_neighbor_groups([placed]).unwrap();
    rules
}

fn plants(preview: Result<Preview, Error>) -> Vec<Transform> {
    let mut all = Vec::new();
    preview.unwrap().for_each_batch(|batch| all.extend(batch.placements().map(Transform::from)));
    all
}

fn lawn(rules: &Rules) -> Vec<Transform> {
    plants(Preview::new(rules, &flat(), FIELD))
}

/// The distance from a vertical line to the nearest solid of a world. The distance from a convex solid
/// is convex along the line, so a ternary search finds its least.
fn gap_by_search(world: &World, point: DVec2) -> f64 {
    let corners = [-1.0, 1.0].map(|way| [point.x + 6.0 * way, 99.0 * way, point.y + 6.0 * way]);
    let gaps = world.in_box(corners, &Layers::All).unwrap().into_iter().map(|found| {
        let (at, mut ends) = (|y| found.solid.distance([point.x, y, point.y]), [-99.0, 99.0]);
        for _ in 0..60 {
            let [a, b] = [(2.0 * ends[0] + ends[1]) / 3.0, (ends[0] + 2.0 * ends[1]) / 3.0];
            ends = if at(a) < at(b) { [ends[0], b] } else { [a, ends[1]] };
        }
        at(ends[0])
    });
    gaps.fold(6.0, f64::min)
}

#[test]
fn distances_are_from_the_outline_of_each_solid_as_a_search_finds_them() {
    let mut wall = fence(&[[-50.0, -20.0], [0.0, 7.0], [30.0, -30.0]]);
    (wall.name, wall.meshes[0].mesh, wall.spacing) = ("village".into(), "hut".into(), Some(2.0));
    (wall.density, path_of(&mut wall).smooth) = (0.7, true);
    for (placed, row) in
        [(village("hut"), None), (village("tree"), None), (village(""), Some(wall))]
    {
        let rules_of = |edit: &dyn Fn(&mut Layer)| {
            let mut rules = lawn_rules(&placed, edit);
            rules.neighbor_groups.retain(|_| row.is_none());
            rules.rows.extend(row.clone());
            rules
        };
        let mut bare = rules_of(&|_| {});
        let all = lawn(&bare);
        bare.layers.clear();
        let mut solids = start(bare, flat());
        row.is_none().then(|| solids.add_placed(placed.clone()).unwrap());
        solids.settle();
        let gaps = Vec::from_iter(all.iter().map(|one| gap_by_search(&solids, on_plane(one))));

        for meters in [0.0, 2.5] {
            let entry = vec![Neighbor::new("village", meters)];
            let ids = |rules: Rules| BTreeSet::from_iter(lawn(&rules).iter().map(|one| one.id));
            let away = ids(rules_of(&|layer| layer.avoid = entry.clone()));
            let near = ids(rules_of(&|layer| layer.near = entry.clone()));
            assert!(near.len() > 200 && away.len() > 2000);
            for (one, gap) in all.iter().zip(&gaps) {
                let is_near = *gap <= meters + 1e-6;
                assert_eq!(
                    [near.contains(&one.id), away.contains(&one.id)],
                    [is_near, !is_near],
                    "{gap}"
                );
            }
        }
    }
}

#[test]
fn near_takes_a_layer_or_a_group_whichever_is_close() {
    let grown = |names: &[&str]| {
        let near = names.iter().map(|name| Neighbor::new(*name, 2.0)).collect();
        let (mut rules, mut oaks) =
            (lawn_rules(&village("hut"), |it| it.near = near), Layer::new("oaks", "tree"));
        oaks.spacing = 20.0;
        rules.layers.push(oaks);
        let preview = Preview::new(&rules, &flat(), FIELD).unwrap();
        let mut ids = BTreeSet::new();
        preview.for_each_batch(|batch| {
            ids.extend(
                batch.placements().map(|one| one.id).filter(|_| batch.layer().name == "lawn"),
            );
        });
        ids
    };
    let (by_houses, by_oaks) = (grown(&["village"]), grown(&["oaks"]));
    assert!(!by_oaks.is_subset(&by_houses) && !by_houses.is_subset(&by_oaks));
    assert_eq!(grown(&["oaks", "village"]), &by_houses | &by_oaks);
}

#[test]
fn moving_a_house_regrows_only_the_chunks_near_it_and_felling_it_regrows_none() {
    let mut placed = village("hut");
    let rules = lawn_rules(&placed, |layer| layer.avoid.push(Neighbor::new("village", 1.0)));
    let mut world = start(rules.clone(), flat());
    world.add_placed(placed.clone()).unwrap();
    world.add_viewer(Viewer::at([0.0; 3])).unwrap();
    settle(&mut world);
    let batches = |world: &World| BTreeSet::from_iter(world.batches().map(|(id, _)| id));
    let before = batches(&world);
    world.remove("village", 4).unwrap();
    settle(&mut world);
    assert!(batches(&world) == before && before.len() > 100);

    placed.transforms[4].position[0] += 3.0;
    world.set_neighbor_group(&placed).unwrap();
    settle(&mut world);
    assert!((1..=6).contains(&(&before - &batches(&world)).len()));
    let mut fresh = start(world.rules(), flat());
    fresh.add_viewer(Viewer::at([0.0; 3])).unwrap();
    fresh.settle();
    let resident = |world: &World| world.batches().map(|(_, batch)| batch).collect::<Digest>();
    assert_eq!(resident(&world), resident(&fresh));
    assert_ne!(world.rules().inputs_digest(&flat()), rules.inputs_digest(&flat()));
}

#[test]
fn a_layer_follows_a_row_that_play_moves_or_removes() {
    let mut rules =
        lawn_rules(&village("hut"), |layer| layer.avoid.push(Neighbor::new("row", 3.0)));
    rules.rows.push(fence(&[[-60.0, 0.0], [60.0, 0.0]]));
    let mut world = start(rules.clone(), flat());
    let is_clear_at = |world: &World, z: f64| {
        let all = plants(world.preview(&world.rules(), FIELD));
        let is_clear = all.iter().all(|one| (one.position[2] - z).abs() > 3.0);
        assert_eq!(world.explain([0.0, z]).unwrap()[0].mesh.is_none(), is_clear);
        is_clear
    };
    assert!(is_clear_at(&world, 0.0) && !is_clear_at(&world, 20.0));
    world.set_row(fence(&[[-60.0, 20.0], [60.0, 20.0]])).unwrap();
    assert!(!is_clear_at(&world, 0.0) && is_clear_at(&world, 20.0));
    world.remove_row("row").unwrap();
    world.set_rules(rules.clone()).unwrap();
    assert!(!is_clear_at(&world, 0.0) && !is_clear_at(&world, 20.0));
    assert_eq!(world.load(&start(rules.clone(), flat()).save()), Ok(Vec::new()));
    assert!(is_clear_at(&world, 0.0) && world.rules() == rules);
}

#[test]
fn explain_says_how_far_the_outline_is() {
    let house = Placed::new("village", "hut", vec![Transform::new(0, [0.0; 3])]);
    let rules = lawn_rules(&house, |layer| {
        (layer.pattern, layer.spacing, layer.jitter) = (Pattern::Square, 1.0, [0.0; 2]);
        layer.avoid.push(Neighbor::new("village", 2.5));
    });
    let world = start(rules, flat());
    let said = |point| world.explain(point).unwrap()[0].to_string();
    let start = "lawn: avoid keeps it 2.5 m from village, and";
    assert_eq!(said([1.0, 2.0]), format!("{start} it is inside the outline of one"));
    assert_eq!(said([3.0, 4.0]), format!("{start} the outline of one is 1.41 m away"));
    assert!(said([5.0, 0.0]).starts_with("lawn: grows"));
}

#[test]
fn a_neighbor_group_must_fit_the_rules() {
    let refusal = |mesh, name: &str, meters| {
        let mut placed = village(mesh);
        placed.name = name.into();
        let rules = lawn_rules(&placed, |layer| layer.avoid.push(Neighbor::new(name, meters)));
        rules.validate().unwrap_err().to_string()
    };
    assert!(refusal("hut", "village", 1001.0).contains("from a group or a row the limit is 1000"));
    assert!(refusal("barn", "village", 1.0).contains("no mesh is named \"barn\""));
    assert!(refusal("hut", "lawn", 1.0).contains("a layer, a row or another group has this name"));
}
