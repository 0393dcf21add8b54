//! Keeping a distance, within a layer and between layers, and growing near one.

use sward_scenes::{Random, Scene};

use super::*;

fn nearest(plant: &Placement, others: &Plants) -> f64 {
    let others = others.values().filter(|other| *other != plant);
    others.map(|other| on_plane(plant).distance(on_plane(other))).fold(f64::MAX, f64::min)
}

#[test]
fn a_layer_keeps_its_distance_from_itself_across_chunks_and_leaves_no_wide_gaps() {
    for seed in 0..24 {
        let (random, mut rules) = (&mut Random(seed), rules_of([layer("a", 1.0)]));
        let (distance, jitter) =
            (random.pick(&[0.5, 1.0, 1.25, 2.0, 4.5]), random.pick(&[0.0, 0.4, 0.6, 2.0]));
        let (center, layer) = (random.pick(&[[0.0; 2], [-9e6, 31.0]]), &mut rules.layers[0]);
        (layer.pattern, layer.jitter) =
            (random.pick(&[Pattern::Hex, Pattern::Square]), [0.0, jitter]);
        let all = grown(&rules, &flat(), square(center, 22.0), "a");
        rules.layers[0].avoid.push(Neighbor::new("a", distance));
        let left = grown(&rules, &flat(), square(center, 36.0), "a");
        assert!(left.values().all(|plant| nearest(plant, &left) >= distance), "seed {seed}");
        for plant in all.values().filter(|plant| left.get(&plant.id) != Some(plant)) {
            assert!(
                nearest(plant, &all) < 1.00001 * distance
                    || (on_plane(plant) - glam::DVec2::from(center)).abs().max_element() > 17.0
            );
            assert!(
                !left.contains_key(&plant.id) && nearest(plant, &left) < 4.0 * distance,
                "seed {seed}"
            );
        }
        for simd in Simd::available() {
            assert!(
                plants_of(
                    &Preview::new(&rules, &flat(), square(center, 36.0)).unwrap().with_simd(simd),
                    "a"
                ) == left
            );
        }

        rules.layers[0].density = 0.7;
        rules.keep_outs.push(KeepOut::new(Area::Circle(center, 9.0)));
        assert!(only_takes_away(&grown(&rules, &flat(), square(center, 36.0), "a"), &left));
    }
}

#[test]
fn a_layer_loses_exactly_the_cells_too_near_to_others_or_too_far() {
    for seed in 0..12 {
        let Scene { mut rules, mut ground, center } = Scene::shaped(seed);
        rules.layers.iter_mut().for_each(|layer| layer.follow = Default::default());
        let [trees, bushes] =
            ["trees", "bushes"].map(|name| grown(&rules, &ground, square(center, 60.0), name));
        // Edits of the ground change nothing of this.
        ground.edit().hole(center, 4.0).unwrap();
        for (index, name) in [(1, "bushes"), (2, "grass")] {
            let mut free = rules.clone();
            let (avoid, near) = (
                std::mem::take(&mut free.layers[index].avoid),
                std::mem::take(&mut free.layers[index].near),
            );
            let mut expected = grown(&free, &ground, square(center, 35.0), name);
            let apart = |plant: &Placement, entry: &Neighbor| {
                nearest(plant, if entry.layer == "trees" { &trees } else { &bushes })
                    - entry.distance
            };
            expected.retain(|_, plant| {
                avoid.iter().all(|e| apart(plant, e) >= 0.0)
                    && near.iter().all(|e| apart(plant, e) <= 0.0)
            });
            assert!(
                grown(&rules, &ground, square(center, 35.0), name) == expected,
                "seed {seed}, {name}"
            );
        }
    }
}

#[test]
fn the_order_in_which_ground_is_loaded_makes_no_difference() {
    let mut rules = rules_of([layer("trees", 9.0), layer("grass", 0.5)]);
    (rules.layers[1].radius, rules.layers[1].avoid) = (100, vec![Neighbor::new("trees", 7.0)]);
    let mut def = GroundDef::default();
    def.origin = [-64.0; 2];
    let whole = Ground::from_heights(def, 129, &[0.0; 129 * 129]).unwrap();
    for order in [[0, 1, 2], [2, 0, 1]] {
        let mut world = running(&rules, &Ground::empty(def, [129; 2]).unwrap());
        for third in order {
            world.ground_mut().load_heights([43 * third, 0], 43, &[0.0; 43 * 129]).unwrap();
            world.settle();
        }
        let [streamed, fresh] = [&world, &running(&rules, &whole)]
            .map(|world| world.batches().map(|(_, batch)| batch).collect::<Digest>());
        assert_eq!(streamed, fresh);
    }
}

#[test]
fn a_cycle_or_an_impossible_neighbor_is_an_error_that_names_it() {
    type Spoil = fn(&mut Vec<Layer>);
    let cases: [(Spoil, &str); 7] = [
        (
            |l| l[2].near.push(Neighbor::new("a", 1.0)),
            "layer \"c\": `avoid` and `near` make a cycle, \"a\" to \"b\" to \"c\" to \"a\"",
        ),
        (|l| l[2].avoid.push(Neighbor::new("d", 1.0)), "no layer is named \"d\""),
        (|l| l[2].near.push(Neighbor::new("c", 1.0)), "cannot grow near itself"),
        (|l| l[0].avoid[0].distance = -1.0, "`avoid[0].distance` is -1"),
        (|l| l[2].avoid.push(Neighbor::new("c", 20.0)), "come to over 12 cells"),
        (
            |l| {
                (l[2].avoid, l[2].follow.mode) =
                    (vec![Neighbor::new("c", 1.0)], Some(FollowMode::Regrow))
            },
            "regrows cannot avoid itself",
        ),
        (|l| l[0].spacing = 500.0, "let the denser layer avoid the sparser one"),
    ];
    for (spoil, expected) in cases {
        let mut rules = rules_of(["a", "b", "c"].map(|name| layer(name, 1.0)));
        rules.layers[0].avoid.push(Neighbor::new("b", 1.0));
        rules.layers[1].avoid.push(Neighbor::new("c", 1.0));
        spoil(&mut rules.layers);
        let said = rules.validate().unwrap_err().to_string();
        assert!(said.contains(expected) && said.lines().count() == 1, "{said}");
    }
}

#[test]
fn a_keep_out_reaches_a_layer_that_meets_just_what_its_neighbor_meets() {
    let mut rules = rules_of([layer("trees", 9.0), layer("grass", 1.0)]);
    rules.layers[1].avoid.push(Neighbor::new("trees", 1.0));
    let mut world = running(&rules, &flat());
    world.add_keep_out(KeepOut::new(Area::Circle([12.0; 2], 6.0))).unwrap();
    world.settle();
    assert!(world.in_sphere([12.0, 0.0, 12.0], 4.0, &Layers::All).unwrap().is_empty());
}
