//! Keep-outs, masks, soft edges, clumps, lean, variation and quality.

use sward_scenes::Random;

use super::*;

/// Checks the share of `all` that is left, in ten bands of what `expected` says of each.
fn check_shares(all: &Plants, left: &Plants, expected: impl Fn(&Placement) -> f64) {
    assert!(left.keys().all(|id| all.contains_key(id)));
    let mut bands = [[0.0; 3]; 11];
    for plant in all.values() {
        let (share, is_left) = (expected(plant), left.contains_key(&plant.id));
        assert!((share > 0.0 || !is_left) && (share < 1.0 || is_left), "{plant:?}: {share}");
        let band = &mut bands[(share * 10.0) as usize];
        *band = [band[0] + 1.0, band[1] + share, band[2] + f64::from(is_left)];
    }
    for [count, expected, found] in bands {
        assert!((found - expected).abs() <= 2.0 * f64::sqrt(count) + 0.02 * count, "{bands:?}");
    }
}

fn smooth(x: f64) -> f64 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

#[test]
fn keep_outs_clear_their_areas_and_feather_them_for_their_layers_only() {
    for seed in 0..8 {
        let (random, center) = (&mut Random(seed), [[0.0; 2], [3e6, -40.0]][seed as usize % 2]);
        let (mut rules, region) =
            (rules_of([layer("a", 0.6), layer("b", 0.8)]), square(center, 60.0));
        let all = grown(&rules, &flat(), region, "a");
        rules.keep_outs = (0..12).map(|_| random.keep_out(center, &rules)).collect();
        let left = grown(&rules, &flat(), region, "a");
        assert!(only_takes_away(&left, &all));
        check_shares(&all, &left, |plant| {
            let holding = rules.keep_outs.iter().filter(|keep_out| keep_out.layers != ["b"]);
            holding
                .map(|k| smooth(gap(&k.area, on_plane(plant)) / k.feather.max(1e-9)))
                .fold(1.0, f64::min)
        });
    }
}

#[test]
fn a_mask_is_read_bilinearly_and_multiplies_the_density() {
    let (mut rules, region) = (rules_of([layer("a", 0.3)]), square([0.0; 2], 30.0));
    rules.layers[0].density = 0.7;
    let all = grown(&rules, &flat(), region, "a");
    let mut mask = Mask::from_values("wet", 2, &[0.0, 1.0, 0.25, 1.0]).unwrap();
    (mask.origin, mask.spacing) = ([-30.0, -30.0], [60.0, 60.0]);
    (rules.masks, rules.layers[0].mask) = (vec![mask], Some("wet".to_owned()));
    let left = grown(&rules, &flat(), region, "a");
    assert!(only_takes_away(&left, &all));
    check_shares(&all, &left, |plant| {
        let [u, v] = ((on_plane(plant) + 30.0) / 60.0).to_array();
        (u + (1.0 - u) * 0.25 * v).clamp(1e-4, 0.9999)
    });
    assert!(grown(&rules, &flat(), square([200.0; 2], 30.0), "a").is_empty());
}

#[test]
fn paint_is_as_if_the_image_had_it_and_a_change_redoes_only_the_chunks_under_it() {
    let mut rules = rules_of([layer("masked", 0.5), layer("plain", 0.5)]);
    rules.layers.iter_mut().for_each(|layer| layer.radius = 200);
    (rules.masks, rules.layers[0].mask) = (vec![Mask::blank("wet", 1.0)], Some("wet".to_owned()));
    let (mut world, values) =
        (running(&rules, &flat()), Vec::from_iter((0..60).map(|at| at as f32 / 59.0)));
    let mut redone = |change: &dyn Fn(&mut World)| {
        let before = world.stats().chunks_grown;
        change(&mut world);
        world.settle();
        (world.stats().chunks_grown - before, world.digest(square([0.0; 2], 40.0)).unwrap())
    };
    let (count, painted) =
        redone(&|world| world.write_mask("wet", [-3, -20], 10, &values).unwrap());
    let mut image = Mask::from_values("wet", 10, &values).unwrap();
    (image.origin, image.outside) = ([-3.0, -20.0], 1.0);
    let mut authored = rules.clone();
    authored.masks = vec![image];
    assert_eq!(painted, Preview::new(&authored, &flat(), square([0.0; 2], 40.0)).unwrap().digest());
    // It lies on four tiles of paint, each about as large as a chunk.
    assert!((1..=16).contains(&count), "{count}");

    let mut house = KeepOut::new(Area::Circle([20.0, 24.0], 2.0));
    house.layers.push("plain".to_owned());
    let (count, built) = redone(&|world| _ = world.add_keep_out(house.clone()).unwrap());
    assert!(count == 1 && built != painted);
    assert_eq!(
        redone(&|world| _ = world.remove_keep_out(Vec::from_iter(world.keep_outs())[0].0).unwrap()),
        (1, painted)
    );

    world.paint("wet", [50.0, 0.0], 8.0, 0.0).unwrap();
    let along = [50.0, 54.0, 56.0, 58.0].map(|x| world.mask_at("wet", [x, 0.0]).unwrap());
    assert_eq!(along, [0.0, 0.0, 0.5, 1.0]);
    assert_eq!(world.paint("dry", [0.0; 2], 1.0, 1.0), Err(Error::UnknownMask("dry".to_owned())));
    assert!(
        world.paint("wet", [0.0; 2], 1e5, 1.0).is_err()
            && world.write_mask("wet", [0; 2], 1, &[1.5]).is_err()
    );
    house.layers.push("plian".to_owned());
    assert_eq!(world.add_keep_out(house), Err(Error::UnknownLayer("plian".to_owned())));
}

#[test]
fn soft_edges_thin_a_layer_toward_each_closed_end_and_shrink_it() {
    // A bowl, whose slope runs from 0 to about 50°.
    let heights: Vec<_> =
        (0..101 * 101).map(|at| (at % 101) as f32 * (at % 101) as f32 * 0.006).collect();
    let (ground, region) = (
        Ground::from_heights(GroundDef::default(), 101, &heights).unwrap(),
        square([50.0; 2], 49.0),
    );
    let mut hard = rules_of([layer("a", 0.4)]);
    (hard.biome.size, hard.layers[0].scale) = (20.0, [1.0, 2.0]);
    let sample = |plant: &Placement| ground.sample(on_plane(plant).into()).unwrap();
    let all = grown(&hard, &ground, region, "a");
    type Case<'a> = (fn(&mut Layer), &'a dyn Fn(&Placement) -> f64);
    let cases: [Case<'_>; 3] = [
        (|l| (l.slope, l.soft.slope) = (Some([0.0, 40.0]), 12.0), &|p| {
            smooth((40.0 - f64::from(sample(p).normal[1]).acos().to_degrees()) / 12.0)
        }),
        (|l| (l.altitude, l.soft.altitude) = (Some([5.0, 50.0]), 10.0), &|p| {
            smooth(f64::from((sample(p).height - 5.0).min(50.0 - sample(p).height)) / 10.0)
        }),
        (|l| (l.biome, l.soft.biome) = (Some([0.3, 1.0]), 0.4), &|p| {
            smooth((f64::from(hard.biome_at(on_plane(p).into()).unwrap()) - 0.3) / 0.4)
        }),
    ];
    for (soften, expected) in cases {
        let mut rules = hard.clone();
        soften(&mut rules.layers[0]);
        let left = grown(&rules, &ground, region, "a");
        assert!(only_takes_away(&left, &all));
        check_shares(&all, &left, expected);

        rules.layers[0].edge_scale = 0.3;
        let shrunk = grown(&rules, &ground, region, "a");
        assert!(shrunk.keys().eq(left.keys()));
        for (small, plant) in shrunk.values().zip(left.values()) {
            assert!(
                (f64::from(small.scale / plant.scale) - 0.3 - 0.7 * expected(plant)).abs() < 0.02
                    && on_plane(small) == on_plane(plant)
            );
        }
    }
}

#[test]
fn clumps_cover_their_share_in_patches_of_their_size() {
    let (mut rules, region) =
        (rules_of([layer("a", 1.0), layer("b", 1.0)]), square([0.0; 2], 250.0));
    let mut wider = grown(&rules, &flat(), region, "a");
    let all = wider.len() as f64;
    for cover in [0.9, 0.5, 0.2, 0.03] {
        rules.layers.iter_mut().for_each(|layer| layer.clumps = Some(Clumps::new(12.0, cover)));
        let left = grown(&rules, &flat(), region, "a");
        assert!(only_takes_away(&left, &wider) && (left.len() as f64 / all - cover).abs() < 0.03);
        let again = |plants: &Plants, cells: u64| {
            left.keys().filter(|id| plants.contains_key(&id.wrapping_add(cells << 32))).count()
                as f64
                / left.len() as f64
        };
        if cover == 0.2 {
            assert!(
                again(&left, 1) > 0.6
                    && again(&left, 40) < 0.3
                    && again(&grown(&rules, &flat(), region, "b"), 0) < 0.3
            );
        }
        wider = left;
    }
}

#[test]
fn a_lean_goes_every_way_up_to_its_angle_and_variation_is_even_and_its_own() {
    let (mut rules, region) = (rules_of([layer("a", 1.0)]), square([0.0; 2], 50.0));
    let upright = grown(&rules, &flat(), region, "a");
    rules.layers[0].lean = 12.0;
    let leaning = grown(&rules, &flat(), region, "a");
    let ups: Vec<_> = leaning
        .values()
        .map(|plant| glam::Quat::from_array(plant.rotation) * glam::Vec3::Y)
        .collect();
    let (degrees, count) =
        (|| ups.iter().map(|up| up.y.min(1.0).acos().to_degrees()), ups.len() as f32);
    assert!(
        (11.7..=12.0).contains(&degrees().fold(0.0, f32::max))
            && (degrees().sum::<f32>() / count - 6.0).abs() < 0.2
    );
    assert!((ups.iter().sum::<glam::Vec3>() / count).with_y(0.0).length() < 0.005);
    assert!(
        leaning
            .values()
            .map(|p| (p.position, p.scale))
            .eq(upright.values().map(|p| (p.position, p.scale)))
    );

    let mut table = [[0.0f32; 5]; 5];
    Preview::new(&rules, &flat(), region).unwrap().for_each_batch(|batch| {
        for &instance in batch.instances() {
            table[(batch.variation(instance) * 5.0) as usize]
                [((batch.scale(instance) - 0.5) * 3.333) as usize] += 25.0 / count;
        }
    });
    assert!(table.as_flattened().iter().all(|share| (share - 1.0).abs() < 0.2), "{table:?}");
}

#[test]
fn quality_thins_only_the_chosen_layers_and_moves_nothing() {
    let mut rules = rules_of([layer("grass", 0.5), layer("rocks", 3.0), layer("ferns", 1.0)]);
    (rules.layers[0].thins, rules.layers[1].thins, rules.layers[1].collision) = (true, true, true);
    rules.layers[2].avoid.push(Neighbor::new("grass", 0.2));
    let (mut world, region) = (running(&rules, &flat()), square([0.0; 2], 40.0));
    let all = |world: &World| {
        ["grass", "rocks", "ferns"]
            .map(|name| plants_of(&world.preview(&world.rules(), region).unwrap(), name))
    };
    let (full, digests) = (all(&world), (world.digest(region), rules.inputs_digest(&flat())));
    world.set_quality(0.25).unwrap();
    world.settle();
    let low = all(&world);
    assert!(only_takes_away(&low[0], &full[0]) && low[1..] == full[1..]);
    assert!((low[0].len() as f64 / full[0].len() as f64 - 0.25).abs() < 0.01);
    assert_eq!((world.digest(region), world.rules().inputs_digest(&flat())), digests);
    let is_grass = |event: &Event| !matches!(*event, Event::BatchAdded(id) if world.batch(id).unwrap().layer().name != "grass");
    assert!(!world.events().is_empty() && world.events().iter().all(is_grass));
    assert!(rules.problems(None)[0].message.contains("`thins` does nothing with `collision`"));
}
