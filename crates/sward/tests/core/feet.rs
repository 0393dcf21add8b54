//! Meshes that stand on a foot.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3, Quat};
use sward::*;
use sward_scenes::{Random, Scene};

fn all_of(rules: &Rules, ground: &Ground, region: Region) -> BTreeMap<(String, u64), Placement> {
    let mut all = BTreeMap::new();
    Preview::new(rules, ground, region).unwrap().for_each_batch(|batch| {
        all.extend(batch.placements().map(|one| ((batch.layer().name.clone(), one.id), one)));
    });
    all
}

/// The most that a point of a foot's rim is above a slope, also past its lower edge.
fn widest_gap(foot: Foot, tree: &Placement, rise: f64) -> f64 {
    let turn: DQuat = Quat::from_array(tree.rotation).as_dquat();
    let gaps = (0..72).map(|step| {
        let (sin, cos) = f64::from(5 * step).to_radians().sin_cos();
        let own = DVec3::from(foot.center) + foot.radius * DVec3::new(cos, 0.0, sin);
        let point = DVec3::from(tree.position) + turn * own * f64::from(tree.scale);
        point.y - point.x * rise
    });
    gaps.fold(f64::MIN, f64::max)
}

#[test]
fn a_foot_is_in_the_ground_and_no_deeper_than_that_takes() {
    let foot = Foot::new([0.3, -0.2, 0.1], 1.0);
    for (degrees, align, ground_points) in
        [(0.0, false, 1), (35.0, false, 1), (35.0, false, 4), (35.0, true, 8), (55.0, false, 1)]
    {
        let (mut rules, mut layer) = (Rules::new(3), Layer::new("wood", "oak"));
        let mut oak = Mesh::from_bounds("oak", [[-7.0, -0.2, -7.0], [7.0, 13.0, 7.0]]);
        oak.set_foot(Some(foot));
        (oak.ground_points, layer.align, layer.lean, layer.spacing) =
            (ground_points, align, 4.0, 5.0);
        (rules.meshes, rules.layers) = (vec![oak], vec![layer]);
        let rise = f64::to_radians(degrees).tan();
        let slope = Vec::from_iter((0..121 * 121).map(|at| (f64::from(at % 121) * rise) as f32));
        let authored = Ground::from_heights(GroundDef::default(), 121, &slope).unwrap();
        // The same slope once more, made by edits of a plain.
        let mut sculpted =
            Ground::from_heights(GroundDef::default(), 121, &[0.0; 121 * 121]).unwrap();
        sculpted.edit().write_heights([0; 2], 121, &slope).unwrap();
        for ground in [authored, sculpted] {
            let trees = all_of(&rules, &ground, Region::Rect([0.0, 30.0, 90.0, 90.0]));
            assert!(trees.len() > 100);
            // The middle of each foot is over the ground.
            for tree in trees.values().filter(|tree| tree.position[0] > 0.8) {
                let depth = -widest_gap(foot, tree, rise) / f64::from(tree.scale);
                assert!((0.099..0.11 + 0.1 * rise).contains(&depth), "{degrees}°: {depth}");
            }
        }
    }
}

#[test]
fn a_foot_changes_heights_alone_at_edges_holes_and_edits_too_and_on_any_instruction_set() {
    let mut lowered = 0;
    for seed in 0..12 {
        let (mut scene, random) = (Scene::random(seed), &mut Random(seed));
        scene.rules.layers.iter_mut().for_each(|layer| layer.follow = random.overrides(true));
        scene.ground.edit().raise(scene.center, 25.0, 6.0).unwrap();
        scene.ground.edit().hole(random.near(scene.center, 30.0), 4.0).unwrap();
        let before = all_of(&scene.rules, &scene.ground, scene.region());
        for mesh in &mut scene.rules.meshes {
            let [low, high] = mesh.bounds;
            mesh.set_foot(Some(Foot::new(
                [low[0].midpoint(high[0]), low[1], low[2]],
                0.3 * (high[0] - low[0]),
            )));
        }
        let after = all_of(&scene.rules, &scene.ground, scene.region());
        assert!(before.keys().eq(after.keys()));
        for (old, mut new) in before.into_values().zip(after.into_values()) {
            lowered += usize::from(
                std::mem::replace(&mut new.position[1], old.position[1]) != old.position[1],
            );
            assert_eq!(old, new);
        }
        let digest = |simd| scene.preview(scene.region()).with_simd(simd).digest();
        assert!(Simd::available().into_iter().all(|simd| digest(simd) == digest(Simd::scalar())));
    }
    assert!(lowered > 1000);
}

#[test]
fn a_sink_that_is_written_afterwards_takes_the_foots_place() {
    let mut oak = Mesh::from_size("oak", [14.0, 13.0, 14.0]);
    oak.set_foot(Some(Foot::new([0.0; 3], 1.0)));
    assert!(oak.foot().is_some());
    oak.sink = 0.05;
    assert_eq!(oak.foot(), None);
}
