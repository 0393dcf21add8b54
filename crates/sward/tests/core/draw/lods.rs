//! The draw layer's choice of LODs and variants, against a plain loop over the instances.

use glam::DVec3;
use sward::draw::*;
use sward::*;
use sward_scenes::Random;

use super::mirror::{DrawMirror, Uploads};
use crate::fixtures::*;

const LEAST_PIXELS: [f32; 2] = [100.0, 25.0];
const RADIUS: f32 = 5.0;
/// That of a camera with 60 degrees on 1,000 pixels.
const FOCAL_LENGTH: f64 = 866.025_403_784;

fn forest(radius: u32) -> World {
    let mut rules = Rules::new(7);
    rules.meshes.push(Mesh::from_size("tree", [3.0, 8.0, 3.0]));
    rules.layers.push(Layer::new("wood", "tree"));
    let layer = &mut rules.layers[0];
    (layer.spacing, layer.radius, layer.scale) = (4.0, radius, [1.0, 1.0]);
    settled(rules, Workers::Inline).0
}

fn mirror_of(world: &World, grouping: Grouping, axes: Axes) -> DrawMirror {
    let (mut mirror, mut lods) = (
        DrawMirror::new(|def| (def.grouping, def.axes) = (grouping, axes)),
        Lods::new(&LEAST_PIXELS),
    );
    (lods.radius, lods.variants, lods.cluster_size) = (Some(RADIUS), 3, 1);
    lods.last_is_shared = true;
    mirror.set.set_lods("tree", &lods).unwrap();
    mirror.look_from([11.0, 2.0, -7.0]);
    mirror.settle(world);
    mirror
}

/// The LOD and the variant that one instance needs, and its distance in meters.
fn needs(mirror: &DrawMirror, part: &Part<'_>, slot: usize) -> (u32, u32, f64) {
    let units =
        DVec3::from(part.transform(slot).unwrap().position).distance(mirror.camera.position.into());
    let meters = if mirror.def.axes == Axes::Unreal { units / 100.0 } else { units };
    let pixels = (FOCAL_LENGTH * f64::from(RADIUS) / meters) as f32;
    let lod = LEAST_PIXELS.iter().position(|&least| pixels >= least).unwrap_or(2) as u32;
    (lod, (256.0 * part.variation(slot).unwrap()) as u32 % 3, meters)
}

#[test]
fn parts_by_distance_are_never_too_coarse_seldom_too_fine_and_few() {
    let world = forest(400);
    for &(_, axes) in Axes::ALL {
        let mirror = mirror_of(&world, Grouping::ByDistance, axes);
        let (mut drawn, mut needed) = ([0; 3], [0; 3]);
        for part in mirror.set.parts() {
            for slot in 0..part.count() {
                let (lod, variant, _) = needs(&mirror, &part, slot);
                assert!(part.lod().unwrap() <= lod);
                assert!(part.variant() == variant || part.lod() == Some(2));
                drawn[part.lod().unwrap() as usize] += 1;
                needed[lod as usize] += 1;
            }
        }
        assert!(drawn[0] < 3 * needed[0] && drawn[1] < 3 * needed[1], "{drawn:?} {needed:?}");
        let (parts, unmerged) = (mirror.buffers.len(), 3 * world.stats().batches);
        assert!(parts < unmerged / 3, "{parts} of {unmerged}");
    }
}

#[test]
fn with_costs_a_frame_costs_less_than_without_and_a_swaying_camera_changes_nothing() {
    let world = forest(200);
    for costs in [[1e-5, 1e-5, 1e-6], [3.0, 0.8, 1e-4]] {
        let [plain, told] = [Vec::new(), costs.to_vec()].map(|given| {
            let (mut mirror, mut lods) =
                (mirror_of(&world, Grouping::ByDistance, Axes::Sward), Lods::new(&LEAST_PIXELS));
            (lods.radius, lods.variants, lods.last_is_shared) = (Some(RADIUS), 3, true);
            lods.costs = given;
            mirror.set.set_lods("tree", &lods).unwrap();
            let changes = [12.0, 11.0, 12.0, 11.0, 12.0].map(|x| {
                mirror.look_from([x, 2.0, -7.0]);
                mirror.settle(&world)
            });
            assert!(changes[2..].iter().all(|uploads| *uploads == Uploads::default()));
            let cost =
                |part: Part<'_>| Some(1.0 + part.count() as f32 * costs[part.lod()? as usize]);
            mirror.set.parts().filter_map(cost).sum::<f32>()
        });
        assert!(told < 0.9 * plain, "{costs:?}: {told} against {plain}");
    }
}

#[test]
fn variants_are_one_part_only_while_they_are_at_their_shared_lod() {
    let world = forest(300);
    let mut mirror = mirror_of(&world, Grouping::ByDistance, Axes::Sward);
    for x in [0.0, 40.0, 300.0, 900.0, 300.0, 9000.0] {
        mirror.look_from([x, 2.0, 0.0]);
        mirror.settle(&world);
        mirror.check(&world);
        for part in mirror.set.parts().filter(|part| part.count() > 20) {
            let all = Vec::from_iter((0..part.count()).map(|slot| needs(&mirror, &part, slot)));
            let is_mixed = all.iter().any(|&(_, variant, _)| variant != part.variant());
            assert!(!is_mixed || all.iter().all(|&(lod, ..)| lod == 2), "too near, from {x}");
            // LOD 2 starts at 173 m, so this is well past the margin.
            let is_far = part.extent().padded(400.0)[1][0] < x;
            assert!(is_mixed || !is_far, "not joined, from {x}");
        }
    }
}

#[test]
fn a_camera_that_sways_changes_nothing_and_one_that_leaves_merges_the_parts() {
    let world = forest(150);
    let mut mirror = mirror_of(&world, Grouping::ByDistance, Axes::Sward);
    let (at_first, mut changes) = (mirror.buffers.len(), Vec::new());
    for x in [12.0, 11.0, 12.0, 11.0, 12.0] {
        mirror.look_from([x, 2.0, -7.0]);
        changes.push(mirror.settle(&world));
    }
    assert!(changes[2..].iter().all(|uploads| *uploads == Uploads::default()), "{changes:?}");

    mirror.look_from([0.0, 3000.0, 0.0]);
    mirror.check(&world);
    let from_above = mirror.buffers.len();
    assert!(from_above <= 3 * 16 && from_above < at_first / 2, "{from_above} of {at_first}");
    assert!(mirror.buffers.values().all(|buffer| buffer.lod == Some(2)));
    mirror.look_from([0.0, 30_000.0, 0.0]);
    assert_eq!(mirror.settle(&world).slots, 0);
    assert!(mirror.buffers.values().all(|buffer| buffer.lod.is_none()));
}

#[test]
fn runs_give_each_visible_instance_once_with_its_own_lod_also_after_felling() {
    let (mut world, random) = (forest(100), &mut Random(5));
    for &(_, axes) in Axes::ALL {
        let mut mirror = mirror_of(&world, Grouping::Sorted, axes);
        for _ in 0..60 {
            let [x, z] = random.near([0.0; 2], 60.0);
            let found =
                world.nearest([x, 0.0, z], 30.0, &Layers::All).unwrap().unwrap().transform.id;
            world.remove("wood", found).unwrap();
            world.settle();
            mirror.settle(&world);
        }
        mirror.camera.max_distance = 300.0;
        let (mut draws, mut instances) = (0, 0);
        for part in mirror.set.parts() {
            let mut drawn = vec![None; part.count()];
            for run in part.runs(&mirror.camera, |extent| extent.pivots[1][0] > 0.0) {
                run.slots.for_each(|slot| {
                    assert!(drawn[slot].replace((run.lod, run.variant)).is_none())
                });
                draws += 1;
            }
            for (slot, drawn) in drawn.into_iter().enumerate() {
                let (lod, variant, meters) = needs(&mirror, &part, slot);
                let is_visible = meters <= 300.0 && part.transform(slot).unwrap().position[0] > 0.0;
                // A part that is all at the shared LOD is one run, which is culled whole.
                assert!(drawn.is_some() == is_visible || drawn == Some((2, 0)));
                assert!(
                    drawn.is_none_or(|drawn| drawn == (lod, if lod == 2 { 0 } else { variant }))
                );
                instances += usize::from(drawn.is_some());
            }
        }
        assert!(instances > 8000 && draws < instances / 15, "{draws} for {instances}");
    }
}

#[test]
fn an_orthographic_camera_gives_every_distance_the_same_lod() {
    let world = forest(150);
    let mut mirror = mirror_of(&world, Grouping::ByDistance, Axes::Sward);
    mirror.camera = Camera::orthographic([0.0, 50.0, 0.0], 10.0);
    mirror.settle(&world);
    assert!(mirror.buffers.values().all(|buffer| buffer.lod == Some(1)));
}

#[test]
fn bad_lods_are_refused_and_a_bad_camera_loses_nothing() {
    let world = forest(40);
    let mut mirror = mirror_of(&world, Grouping::ByDistance, Axes::Sward);
    let mut refusal = |change: fn(&mut Lods)| {
        let mut lods = Lods::default();
        change(&mut lods);
        refused(mirror.set.set_lods("tree", &lods))
    };
    assert_eq!(refusal(|lods| lods.least_pixels = vec![5.0, 50.0]), ["least_pixels"]);
    assert_eq!(refusal(|lods| lods.least_pixels = vec![f32::NAN]), ["least_pixels"]);
    assert_eq!(refusal(|lods| lods.radius = Some(-1.0)), ["radius"]);
    assert_eq!(refusal(|lods| lods.variants = 0), ["variants"]);
    assert_eq!(refusal(|lods| lods.cluster_size = 0), ["cluster_size"]);
    assert_eq!(refusal(|lods| lods.costs = vec![1.0; 9]), ["costs"]);
    let rising = |lods: &mut Lods| (lods.least_pixels, lods.costs) = (vec![9.0], vec![1.0, 2.0]);
    assert_eq!(refusal(rising), ["costs"]);
    for odd in [f64::NAN, f64::INFINITY, -1e300] {
        mirror.camera = Camera::perspective([odd; 3], odd, odd);
        mirror.check(&world);
    }
}
