//! Several masks, whole keep-outs, the view distance, refusals, and explanations.

use super::*;

fn ids(rules: &Rules) -> BTreeSet<u64> {
    placements(rules, &plain(), square(60.0)).iter().map(|one| one.id).collect()
}

#[test]
fn several_masks_grow_what_one_mask_of_their_product_grows() {
    let factor = |name: &str, range, invert| {
        let mut factor = MaskFactor::new(name);
        (factor.range, factor.invert) = (range, invert);
        factor
    };
    let with = |mask: Option<&str>, masks: Vec<MaskFactor>, product: f64| {
        let mut rules = lawn(|layer| (layer.mask, layer.masks) = (mask.map(str::to_owned), masks));
        let half = Mask::from_values("half", 2, &[0.5; 4]).map(|mut mask| {
            (mask.origin, mask.spacing) = ([-99.0; 2], [200.0; 2]);
            mask
        });
        rules.masks =
            vec![half.unwrap(), Mask::blank("full", 1.0), Mask::blank("product", product)];
        ids(&rules)
    };
    for (mask, masks, product) in [
        (
            Some("half"),
            vec![factor("half", [0.0, 1.0], true), factor("full", [0.0, 1.0], false)],
            0.25,
        ),
        (None, vec![factor("half", [0.25, 0.75], false)], 0.5),
        (None, vec![factor("half", [0.4, 0.9], true)], 0.8),
        (None, vec![factor("half", [0.1, 0.2], false), factor("half", [0.5, 0.5], false)], 1.0),
        (Some("half"), vec![factor("full", [0.0, 1.0], true)], 0.0),
    ] {
        // A mask's value has 16 bits, which may put one draw in thousands on the other side.
        let (several, one) = (with(mask, masks, 0.0), with(Some("product"), Vec::new(), product));
        assert!(several.symmetric_difference(&one).count() <= 1, "{product}");
        assert!((several.len() as f64 / ids(&lawn(|_| {})).len() as f64 - product).abs() < 0.02);
    }
}

#[test]
fn a_whole_keep_out_drops_exactly_the_plants_whose_crowns_reach_it() {
    let mut rules = lawn(|layer| {
        layer.meshes = vec![MeshChoice::by_weight("tuft", 1.0), MeshChoice::by_weight("oak", 1.0)]
    });
    rules.meshes.push(Mesh::from_size("oak", [30.0, 9.0, 24.0]));
    let grown = |rules: &Rules| instances(&Preview::new(rules, &plain(), square(90.0)).unwrap());
    let mut expected = grown(&rules);
    expected.retain(|_, (mesh, Placement { position: [x, _, z], scale, .. })| {
        let gap = (x.abs() - 10.0).max(0.0).hypot((z.abs() - 5.0).max(0.0));
        gap > f64::from(*scale) * if mesh == "oak" { 15.0 } else { 0.5 }
    });
    let mut house = KeepOut::new(Area::Rect([-10.0, -5.0, 10.0, 5.0]));
    house.whole = true;

    // It is added to a running world, in which it must reach the chunks around it too.
    let mut world = World::new(rules.clone(), plain(), WorldDef::default()).unwrap();
    world.request_region(square(90.0), Layers::All).unwrap();
    world.settle();
    world.add_keep_out(house.clone()).unwrap();
    world.settle();
    rules.keep_outs.push(house);
    assert!(grown(&rules) == expected);
    crate::law::assert_holds(&world, &rules, square(90.0));
}

#[test]
fn view_distance_is_the_radius_in_meters_and_a_viewer_keeps_that_whole_circle() {
    let around = |rules: &Rules| placements(rules, &plain(), Region::Around([0.0; 2]));
    assert_eq!(
        around(&lawn(|layer| (layer.spacing, layer.view_distance) = (0.3, Some(6.9)))),
        around(&lawn(|layer| (layer.spacing, layer.radius) = (0.3, 23)))
    );
    let rules = lawn(|layer| layer.view_distance = Some(480.0));
    let kept = resident(&settled(rules.clone(), Workers::Inline).0);
    for (key, (_, one)) in instances(&Preview::new(&rules, &plain(), square(480.0)).unwrap()) {
        assert!(one.position[0].hypot(one.position[2]) > 478.0 || kept.contains_key(&key));
    }
}

#[test]
fn each_bad_value_is_refused_at_its_key() {
    type Change = fn(&mut Rules);
    fn river(levels: &[f64]) -> Water {
        Water::river(Route::Own(Path::new([[0.0; 2], [9.0; 2]])), 3.0, Some(levels.to_vec()))
    }
    let cases: [(Change, &str); 17] = [
        (|rules| rules.layers[0].depth = Some([-1.0, 2.0]), "layers[0].depth"),
        (|rules| rules.layers[0].from_water = Some([9.0, f64::NAN]), "layers[0].from_water"),
        (|rules| rules.layers[0].from_water = Some([0.0, 2049.0]), "layers[0].from_water"),
        (|rules| rules.layers[0].aspect = Some([-45.0, 45.0]), "layers[0].aspect"),
        (
            |rules| {
                (rules.layers[0].slope, rules.layers[0].slope_radius) = (Some([0.0, 9.0]), -1.0)
            },
            "layers[0].slope.radius",
        ),
        (
            |rules| rules.layers[0].relief = Some(Relief::new([0.0, 1.0], 0.0)),
            "layers[0].relief.radius",
        ),
        (
            |rules| rules.layers[0].relief = Some(Relief::new([0.0, 1.0], 3000.0)),
            "layers[0].relief",
        ),
        (
            |rules| rules.layers[0].cliff_foot = Some(CliffFoot::new(90.0, 5.0)),
            "layers[0].cliff_foot.slope",
        ),
        (|rules| rules.layers[0].masks.push(MaskFactor::new("wet")), "layers[0].mask[0].name"),
        (|rules| rules.layers[0].view_distance = Some(1e4), "layers[0].view_distance"),
        (
            |rules| rules.layers[0].tint = Some(Tint::new([], TintBy::Random)),
            "layers[0].tint.colors",
        ),
        (|rules| rules.waters.push(Water::sea(f64::INFINITY)), "water[0].level"),
        (|rules| rules.waters.push(river(&[1.0])), "water[0].levels"),
        (|rules| rules.waters.push(river(&[1.0, f64::NAN])), "water[0].levels"),
        (
            |rules| rules.waters.push(Water::river(Route::Named("creek".into()), 3.0, None)),
            "water[0].path",
        ),
        (
            |rules| rules.keep_outs.push(KeepOut::new(Area::Along("road".into(), 3.0))),
            "keep_out[0].path",
        ),
        (|rules| _ = rules.paths.insert("road".into(), Path::new([[0.0; 2]])), "paths.road.points"),
    ];
    for (change, path) in cases {
        let mut rules = lawn(|_| {});
        change(&mut rules);
        assert_eq!(refused(Preview::new(&rules, &plain(), square(9.0))), [path]);
        assert_eq!(refused(World::new(rules, plain(), WorldDef::default())), [path]);
    }
    assert!(
        Preview::new(&lawn(|layer| layer.from_water = Some([0.0, 2048.0])), &plain(), square(9.0))
            .is_ok()
    );
}

#[test]
fn explain_names_each_rule_with_what_it_measured() {
    // The ground rises by 1 in 10 toward +Z, and the shore is at Z = 0.5.
    let ground = terrain(60.0, [1.0; 2], |_, z| 0.1 * z);
    let mut lake = Water::sea(0.05);
    lake.name = "mere".into();
    type Change = fn(&mut Layer);
    let cases: [(Change, f64, Cause, &str); 10] = [
        (
            |_| {},
            -10.0,
            Cause::Water,
            "it is under 1.05 m of water in \"mere\", and the layer has no depth",
        ),
        (
            |it| it.depth = Some([0.0, 2.0]),
            9.0,
            Cause::Depth,
            "it is on dry ground, but its depth needs water",
        ),
        (|it| it.depth = Some([0.0, 2.0]), -31.0, Cause::Depth, "depth 3.1 m is outside 0 to 2"),
        (
            |it| it.from_water = Some([8.0, 12.0]),
            5.0,
            Cause::FromWater,
            "from_water 4.5 m is outside 8 to 12",
        ),
        (
            |it| it.from_water = Some([8.0, 12.0]),
            40.0,
            Cause::FromWater,
            "from_water needs 8 to 12, but it is over 12 m from any shore",
        ),
        (
            |it| it.aspect = Some([90.0, 270.0]),
            9.0,
            Cause::Aspect,
            "aspect 0.0° is outside 90 to 270",
        ),
        (
            |it| (it.slope, it.slope_radius) = (Some([9.0, 20.0]), 5.0),
            9.0,
            Cause::Slope,
            "slope over 5 m of 5.7° is outside 9 to 20",
        ),
        (
            |it| it.relief = Some(Relief::new([1.0, 9.0], 9.0)),
            9.0,
            Cause::Relief,
            "relief 0.0 m is outside 1 to 9",
        ),
        (
            |it| it.cliff_foot = Some(CliffFoot::new(40.0, 9.0)),
            9.0,
            Cause::CliffFoot,
            "cliff_foot needs higher ground of 40° within 9 m, and there is none",
        ),
        (
            |it| it.cliff_foot = Some(CliffFoot::new(5.0, 9.0)),
            9.0,
            Cause::CliffFoot,
            "cliff_foot needs gentler ground, but this is a cliff of 5.7°",
        ),
    ];
    for (change, z, cause, message) in cases {
        let mut rules = with_water(lawn(on_whole_meters), [lake.clone()]);
        change(&mut rules.layers[0]);
        let explained = World::new(rules, ground.clone(), WorldDef::default())
            .unwrap()
            .explain([0.0, z])
            .unwrap();
        let found =
            Vec::from_iter(explained[0].rejections.iter().map(|one| (one.cause, &*one.message)));
        assert_eq!(found, [(cause, message)]);
    }
}

#[test]
fn a_water_that_cannot_show_gets_a_warning_with_its_cause() {
    let slope = terrain(100.0, [2.0; 2], |x, _| 20.0 + 0.1 * x);
    let river = |levels: Option<[f64; 3]>| {
        let path = Path::new([[-50.0, 0.0], [0.0, 0.0], [50.0, 0.0]]);
        Water::river(Route::Own(path), 6.0, levels.map(Vec::from))
    };
    for (water, expected) in [
        (Water::lake(Area::Circle([50.0, 0.0], 9.0), 23.0), Some("no ground is below")),
        (Water::lake(Area::Circle([50.0, 0.0], 9.0), 25.0), None),
        (Water::lake(Area::Circle([500.0, 0.0], 9.0), 25.0), Some("outside the ground")),
        (
            river(Some([1.0, 2.0, 3.0])),
            Some("at 0,0 its surface is at 2.0 m, and the ground at 20.0 m"),
        ),
        (river(Some([16.0, 30.0, 26.0])), Some("runs uphill")),
        (river(Some([16.0, 21.0, 26.0])), None),
        (river(None), Some("draw it along a bed")),
    ] {
        let problems = with_water(lawn(|_| {}), [water]).problems(Some(&slope));
        assert_eq!(problems.len(), usize::from(expected.is_some()), "{problems:?}");
        assert!(expected.is_none_or(|text| problems[0].message.contains(text)), "{problems:?}");
    }
}
