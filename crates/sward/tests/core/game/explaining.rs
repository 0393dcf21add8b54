//! Why a cell grows nothing.

use sward_scenes::{Random, Scene};

use super::*;

/// Takes one rule out of a layer.
fn lift(rules: &mut Rules, index: usize, cause: Cause) {
    let layer = &mut rules.layers[index];
    match cause {
        Cause::Slope => layer.slope = None,
        Cause::Altitude => layer.altitude = None,
        Cause::Biome => layer.biome = None,
        Cause::Zone => layer.zone = ZoneFilter::default(),
        Cause::Mask => layer.mask = None,
        Cause::Clumps => layer.clumps = None,
        Cause::Avoid => layer.avoid.clear(),
        Cause::Near => layer.near.clear(),
        Cause::Density => (layer.density, layer.thins) = (1.0, false),
        other => panic!("{other:?}"),
    }
}

const RULES: [Cause; 10] = [
    Cause::Slope,
    Cause::Altitude,
    Cause::Biome,
    Cause::Zone,
    Cause::Mask,
    Cause::Clumps,
    Cause::Avoid,
    Cause::Near,
    Cause::Density,
    Cause::KeepOut,
];

#[test]
fn it_names_each_rule_that_would_reject_a_cell_by_itself_and_no_other() {
    let mut seen = std::collections::BTreeSet::new();
    for seed in 0..12 {
        let (Scene { mut rules, ground, center }, random) =
            (Scene::shaped(seed), &mut Random(seed));
        rules.zones.push(Zone::new(ZoneShape::Rect([
            center[0],
            center[1],
            center[0] + 30.0,
            center[1] + 30.0,
        ])));
        rules.meshes.iter_mut().for_each(|mesh| mesh.ground_points = 1);
        rules.quality = 1.0;
        let (world, region) =
            (World::new(rules.clone(), ground.clone(), inline()).unwrap(), square(center, 45.0));
        for (index, name) in ["trees", "bushes", "grass"].into_iter().enumerate() {
            // Isolate one rule in a copy of the layer. The copy keeps the key, and the other layers
            // stay as they are.
            let with_only = |kept: Option<Cause>| {
                let mut rules = rules.clone();
                RULES
                    .into_iter()
                    .filter(|&cause| Some(cause) != kept && cause != Cause::KeepOut)
                    .for_each(|cause| lift(&mut rules, index, cause));
                if kept != Some(Cause::KeepOut) {
                    let others = || {
                        rules
                            .layers
                            .iter()
                            .map(|layer| layer.name.clone())
                            .filter(|other| other != name)
                            .collect::<Vec<_>>()
                    };
                    let all_others = others();
                    rules.keep_outs.retain(|keep_out| keep_out.layers != [name]);
                    rules
                        .keep_outs
                        .iter_mut()
                        .filter(|k| k.layers.is_empty())
                        .for_each(|k| k.layers = all_others.clone());
                }
                grown(&rules, &ground, region, name)
            };
            let (free, alone, all) = (
                with_only(None),
                RULES.map(|cause| with_only(Some(cause))),
                grown(&rules, &ground, region, name),
            );
            for _ in 0..40 {
                let cell = world
                    .explain(random.near(center, 35.0))
                    .unwrap()
                    .into_iter()
                    .find(|cell| cell.layer == name)
                    .unwrap();
                let mut causes: Vec<_> =
                    cell.rejections.iter().map(|rejection| rejection.cause).collect();
                causes.dedup();
                assert_eq!(
                    (cell.mesh.is_some(), causes.is_empty()),
                    (all.contains_key(&cell.id), all.contains_key(&cell.id))
                );
                let Some(plant) = free.get(&cell.id) else {
                    assert!(causes.contains(&Cause::Ground));
                    continue;
                };
                let mut expected: Vec<_> = RULES
                    .into_iter()
                    .zip(&alone)
                    .filter(|(_, left)| !left.contains_key(&cell.id))
                    .map(|(cause, _)| cause)
                    .collect();
                expected.sort();
                assert_eq!((&causes, cell.pivot), (&expected, on_plane(plant).into()), "{cell}");
                seen.extend(causes);
            }

            let (preview, mut grower, mut counts) =
                (world.preview(&rules, region).unwrap(), Grower::new(), BTreeMap::new());
            let layer = preview.layers().iter().find(|layer| layer.layer().name == name).unwrap();
            (0..layer.chunk_count())
                .for_each(|chunk| grower.count_rejections(layer, chunk, &mut counts));
            for (cause, left) in RULES.into_iter().zip(&alone) {
                let (count, on_ground) = (
                    counts.get(&cause).map_or(0, |&count| count as usize),
                    free.len() - left.len(),
                );
                assert!(
                    (on_ground
                        ..=on_ground
                            + counts.get(&Cause::Ground).map_or(0, |&count| count as usize))
                        .contains(&count),
                    "{cause:?}"
                );
            }
        }
    }
    assert_eq!(seen.len(), RULES.len());
}

#[test]
fn its_messages_have_the_numbers() {
    let mut def = GroundDef::default();
    (def.origin, def.spacing) = ([-10.0; 2], [20.0; 2]);
    let rise = 20.0 * 41.2f32.to_radians().tan();
    let mut forest = layer("forest", 4.0);
    (forest.slope, forest.jitter, forest.pattern) = (Some([0.0, 35.0]), [0.0; 2], Pattern::Square);
    let mut rules = rules_of([forest.clone()]);
    let said = |rules: &Rules, at: [f64; 2], act: fn(&mut World)| {
        let mut world =
            running(rules, &Ground::from_heights(def, 2, &[0.0, rise, 0.0, rise]).unwrap());
        act(&mut world);
        world.explain(at).unwrap()[0].to_string()
    };
    assert_eq!(said(&rules, [0.0; 2], |_| {}), "forest: slope 41.2° is outside 0 to 35");
    assert_eq!(said(&rules, [50.0; 2], |_| {}), "forest: there is no ground");
    lift(&mut rules, 0, Cause::Slope);
    assert_eq!(said(&rules, [3.0, -1.0], |_| {}), "forest: grows m at 4.00,0.00");
    assert_eq!(
        said(&rules, [0.0; 2], |world| world.remove("forest", 0).unwrap()),
        "forest: it was removed"
    );
    assert_eq!(
        said(&rules, [0.0; 2], |world| world.ground_mut().hole([10.0; 2], 1.0).unwrap()),
        "forest: follow hides it over a hole"
    );
    rules.meshes[0] = Mesh::from_size("m", [50.0; 3]);
    rules.meshes[0].ground_points = 4;
    assert_eq!(
        said(&rules, [0.0; 2], |_| {}),
        "forest: one of its mesh's ground_points has no ground"
    );
    (rules.layers[0].thins, rules.quality) = (true, 0.0);
    rules.keep_outs.push(KeepOut::new(Area::Circle([1.0, 0.5], 3.0)));
    assert!(said(&rules, [0.0; 2], |_| {}).starts_with(
        "forest: it is inside the keep_out circle around 1,0.5\nforest: quality thins it to 0.000"
    ));
    rules.layers[0].enabled = false;
    assert_eq!(said(&rules, [0.0; 2], |_| {}), "forest: it is disabled");
}

#[test]
fn a_zone_filter_says_what_is_there_instead() {
    let mut rules = rules_of([layer("a", 1.0)]);
    let Layer { pattern, jitter, zone, .. } = &mut rules.layers[0];
    (*pattern, *jitter) = (Pattern::Square, [0.0; 2]);
    (zone.tags, zone.from_center) = (vec!["wet".to_owned()], Some([0.0, 0.5]));
    let path = |z: f64| ZoneShape::Path(vec![[0.0, z], [9.0, z]], 8.0);
    let shapes = [
        ZoneShape::Rect([-10.0, -10.0, 10.0, 10.0]),
        path(50.0),
        ZoneShape::Rect([20.0, -5.0, 30.0, 5.0]),
        path(70.0),
    ];
    rules.zones = shapes.map(Zone::new).into();
    rules.zones[..2].iter_mut().for_each(|zone| zone.tags.push("wet".to_owned()));
    let world = World::new(rules, flat(), inline()).unwrap();
    for (point, place) in [
        ([8.0, 0.0], "a room, at from_center 0.80"),
        ([25.0, 0.0], "a room with no such tag"),
        ([4.0, 51.0], "a corridor, at from_edge 0.75"),
        ([4.0, 70.0], "a corridor with no such tag"),
        ([99.0, 0.0], "a wall"),
    ] {
        let wanted = "a place tagged wet with from_center 0 to 0.5";
        assert_eq!(
            world.explain(point).unwrap()[0].to_string(),
            format!("a: zone wants {wanted}, but this is {place}")
        );
    }
}
