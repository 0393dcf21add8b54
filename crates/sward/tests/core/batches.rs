//! The batches that a host gets: their bit layout, transforms and bounds.

use sward::*;
use sward_scenes::Scene;

use crate::fixtures::*;

fn for_random_batches(mut check: impl FnMut(Batch<'_>)) {
    for scene in (0..25).map(Scene::random) {
        scene.preview(scene.region()).for_each_batch(&mut check);
    }
}

#[test]
fn bounds_hold_every_box_and_touch_one_on_each_side() {
    for_random_batches(|batch| {
        let [mut low, mut high] = [[f64::INFINITY; 3], [f64::NEG_INFINITY; 3]];
        for placement in batch.placements() {
            for corner in 0..8 {
                let local = [0, 1, 2].map(|axis| {
                    batch.mesh().bounds[corner >> axis & 1][axis] * f64::from(placement.scale)
                });
                let offset = turned(placement.rotation, local);
                for axis in 0..3 {
                    let at = placement.position[axis] - batch.origin()[axis] + offset[axis];
                    (low[axis], high[axis]) = (low[axis].min(at), high[axis].max(at));
                }
            }
        }
        let [min, max] = batch.bounds().map(|corner| corner.map(f64::from));
        for slack in (0..3).flat_map(|axis| [low[axis] - min[axis], max[axis] - high[axis]]) {
            assert!((0.0..1e-3).contains(&slack), "{batch:?} has {slack} m to spare");
        }
    });
}

/// Unpacks as a shader would, from the table in the manual alone.
#[test]
fn the_documented_bit_layout_gives_the_same_transform() {
    assert_eq!(size_of::<Instance>(), 16);
    for_random_batches(|batch| {
        for (bytes, placement) in batch.bytes().chunks(16).zip(batch.placements()) {
            let word =
                |index: usize| u32::from_le_bytes(bytes[4 * index..][..4].try_into().unwrap());
            let signed = |index, first: u32, width: u32| {
                ((word(index) << (32 - first - width)) as i32 >> (32 - width)) as f32
            };
            let local = [
                signed(0, 0, 20) * batch.step()[0],
                f32::from_bits(word(2)),
                signed(1, 0, 20) * batch.step()[1],
            ];
            for (axis, local) in local.into_iter().enumerate() {
                assert!(
                    (batch.origin()[axis] + f64::from(local) - placement.position[axis]).abs()
                        < 1e-4
                );
            }
            let [low, high] = batch.scale_range();
            assert!(
                (low + (high - low) * (word(1) >> 20) as f32 / 4095.0 - placement.scale).abs()
                    < 1e-6
            );

            let (x, z) = (signed(3, 10, 11) / 1024.0, signed(3, 21, 11) / 1024.0);
            let tilt = glam::Quat::from_xyzw(x, 0.0, z, (1.0 - x * x - z * z).sqrt());
            let yaw = glam::Quat::from_rotation_y(
                (word(0) >> 20) as f32 / 4096.0 * std::f32::consts::TAU,
            );
            assert!((tilt * yaw).abs_diff_eq(glam::Quat::from_array(placement.rotation), 1e-6));

            let [column, row] =
                [0, 1].map(|axis| 32 * batch.chunk()[axis] + (word(3) >> (5 * axis) & 31) as i32);
            let skew = if batch.layer().pattern == Pattern::Hex { column >> 1 } else { 0 };
            assert_eq!(placement.cell(), [column, row - skew]);
        }
    });
}

#[test]
fn a_matrix_does_what_its_placement_says() {
    for_random_batches(|batch| {
        let (instance, origin) = (batch.instances()[0], batch.origin());
        let (placement, matrix) = (batch.placement(instance), batch.matrix(instance, origin));
        let moved =
            glam::Mat4::from_cols_array_2d(&matrix).transform_point3([1.0, 2.0, 3.0].into());
        let offset = turned(
            placement.rotation,
            [1.0, 2.0, 3.0].map(|part| part * f64::from(placement.scale)),
        );
        for axis in 0..3 {
            let expected = placement.position[axis] - origin[axis] + offset[axis];
            assert!((f64::from(moved[axis]) - expected).abs() < 1e-4);
        }
    });
}

#[test]
fn no_instance_passes_its_tilt_limit_or_its_scale_range() {
    for_random_batches(|batch| {
        let layer = batch.layer();
        for placement in batch.placements() {
            let [x, y, z] = turned(placement.rotation, [0.0, 1.0, 0.0]);
            assert!(
                x.hypot(z).atan2(y).to_degrees() <= if layer.align { layer.max_tilt } else { 0.0 }
            );
            assert!((layer.scale[0] as f32..=layer.scale[1] as f32).contains(&placement.scale));
        }
    });
}

#[test]
fn upright_stays_exactly_upright_and_a_fixed_scale_exactly_itself() {
    let cliff = Ground::from_heights(GroundDef::default(), 2, &[0.0, 9.0, 0.0, 9.0]).unwrap();
    for (ground, max_tilt) in [(plain(), 90.0), (cliff, 0.0)] {
        let rules = lawn(|layer| {
            on_whole_meters(layer);
            (layer.align, layer.max_tilt, layer.scale) = (true, max_tilt, [0.3, 0.3]);
        });
        let found = placements(&rules, &ground, Region::Rect([0.0, 0.0, 2.0, 2.0]));
        let poses: Vec<_> = found.iter().map(|p| (p.rotation.map(f32::to_bits), p.scale)).collect();
        assert_eq!(poses, [([0.0f32, 0.0, 0.0, 1.0].map(f32::to_bits), 0.3); 4]);
    }
}

#[test]
fn a_box_sinks_by_its_share_below_the_lowest_of_its_points_wherever_its_pivot_is() {
    // A trench along Z at x = 5, which only the midpoints of a box from x = 3 to 7 find.
    let heights: Vec<_> =
        (0..121).map(|at| if at % 11 == 5 { 4.0 } else { 10.0 + (at / 11) as f32 }).collect();
    let ground = Ground::from_heights(GroundDef::default(), 11, &heights).unwrap();
    for (points, lowest) in [(1, 15.0), (4, 13.0), (8, 4.0)] {
        let mut rules = lawn(|layer| {
            on_whole_meters(layer);
            layer.scale = [2.0; 2];
        });
        rules.meshes[0] = Mesh::from_bounds("tuft", [[-0.5, -1.0, -1.0], [1.5, 3.0, 1.0]]);
        (rules.meshes[0].ground_points, rules.meshes[0].sink) = (points, 0.125);
        let found = placements(&rules, &ground, Region::Rect([4.0, 5.0, 5.0, 6.0]));
        // The box is 8 high, so 1 is buried; its bottom is 2 below the pivot.
        assert_eq!(found[0].position, [4.0, lowest - 1.0 + 2.0, 5.0]);
        let whole = placements(&rules, &ground, Region::Around([5.0; 2])).len();
        assert_eq!(whole, if points == 1 { 11 * 11 } else { 7 * 7 });
    }
}

#[test]
fn filters_include_both_ends_of_their_ranges() {
    let ramp: Vec<_> = (0..100).map(|at| (at % 10) as f32).collect();
    let ramp = Ground::from_heights(GroundDef::default(), 10, &ramp).unwrap();
    let count = |ground: &Ground, slope, altitude| {
        let rules = lawn(|layer| {
            on_whole_meters(layer);
            (layer.slope, layer.altitude, layer.biome) =
                (Some(slope), Some(altitude), Some([0.0, 0.0]));
        });
        placements(&rules, ground, Region::Rect([0.0, 0.0, 10.0, 10.0])).len()
    };
    assert_eq!(count(&ramp, [45.0, 45.0], [2.0, 4.0]), 30);
    assert_eq!(count(&ramp, [0.0, 44.99], [2.0, 4.0]), 0);
    assert_eq!(count(&ramp, [45.01, 90.0], [2.0, 4.0]), 0);
    assert_eq!(count(&ramp, [0.0, 90.0], [9.0, f64::INFINITY]), 10);
    assert_eq!(count(&plain(), [0.0, 0.0], [0.0, 0.0]), 100);
}

#[test]
fn the_host_gets_the_layers_settings_with_each_batch() {
    let rules = lawn(|layer| {
        (layer.fade, layer.collision, layer.release) =
            (Some(Fade::new(10.0, 20.0)), true, Release::Free);
        layer.shadow.distance = Some(15.0);
    });
    let (world, _) = settled(rules.clone(), Workers::Inline);
    let (_, batch) = world.batches().next().unwrap();
    assert_eq!((batch.layer(), batch.mesh()), (&rules.layers[0], &rules.meshes[0]));
    let distances = [0.0, 10.0, 12.5, 20.0, 1e9, f64::NAN];
    assert_eq!(distances.map(|meters| batch.fade_factor(meters)), [1.0, 1.0, 0.75, 0.0, 0.0, 0.0]);
    assert_eq!([4.9, 5.0].map(|meters| Fade::new(5.0, 5.0).factor(meters)), [1.0, 0.0]);
}
