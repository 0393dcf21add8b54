//! Heights, normals, holes and snapshots.

use parry3d::math::Vector;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::{HeightField, HeightFieldCellStatus};
use parry3d::utils::Array2;
use sward::*;
use sward_scenes::Random;

use crate::fixtures::*;

fn ground_def(surface: Surface, spacing: [f64; 2], origin: [f64; 2]) -> GroundDef {
    let mut def = GroundDef::default();
    (def.surface, def.spacing, def.origin) = (surface, spacing, origin);
    def
}

#[test]
fn triangles_have_the_heights_and_normals_of_parrys_heightfield() {
    let (columns, rows, spacing) = (140, 70, [0.5, 1.25]);
    let size = [139.0 * spacing[0], 69.0 * spacing[1]];
    let random = &mut Random(1);
    let heights: Vec<_> = (0..columns * rows).map(|_| random.between(-1.0, 1.0) as f32).collect();
    for surface in [Surface::Triangles, Surface::TrianglesFlipped, Surface::TrianglesAlternating] {
        let by_column = (0..columns * rows).map(|at| heights[at % rows * columns + at / rows]);
        let scale = Vector::new(size[0] as f32, 1.0, size[1] as f32);
        let mut peer = HeightField::new(Array2::new(rows, columns, by_column.collect()), scale);
        for (row, column) in (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |c| (row, c))) {
            let alternates = surface == Surface::TrianglesAlternating && (row + column) % 2 == 0;
            if surface == Surface::Triangles || alternates {
                peer.set_cell_status(row, column, HeightFieldCellStatus::ZIGZAG_SUBDIVISION);
            }
        }
        for center in [[0.0, 0.0], [-1e6, 1e6]] {
            let def =
                ground_def(surface, spacing, [0, 1].map(|axis| center[axis] - size[axis] / 2.0));
            let ground = Ground::from_heights(def, columns as u32, &heights).unwrap();
            let offsets: Vec<_> =
                (0..3000).map(|_| size.map(|side| random.between(-0.499, 0.499) * side)).collect();
            let samples =
                ground.sample_all(offsets.iter().map(|[x, z]| [center[0] + x, center[1] + z]));
            let mut other_triangle = 0;
            for (&[x, z], sample) in offsets.iter().zip(samples) {
                let ray = Ray::new(Vector::new(x as f32, 2.0, z as f32), -Vector::Y);
                let hit = peer.cast_local_ray_and_get_normal(&ray, 9.0, false).unwrap();
                let sample = sample.unwrap();
                assert!(
                    (sample.height - (2.0 - hit.time_of_impact)).abs() < 1e-4,
                    "{surface:?} {x} {z}"
                );
                other_triangle += usize::from(hit.normal.distance(sample.normal.into()) > 1e-4);
            }
            // On an edge, the peer's `f32` may fall into the neighboring triangle.
            assert!(other_triangle <= 1, "{surface:?}: {other_triangle} normals differ");
        }
    }
}

#[test]
fn a_bilinear_surface_reproduces_a_saddle() {
    let saddle = |x: f64, z: f64| 0.01 * x * z + 0.3 * x - 0.2 * z;
    let heights: Vec<_> = (0..90 * 80)
        .map(|at| saddle(f64::from(at % 90) * 0.5, f64::from(at / 90) * 2.0) as f32)
        .collect();
    let ground =
        Ground::from_heights(ground_def(Surface::Bilinear, [0.5, 2.0], [0.0; 2]), 90, &heights)
            .unwrap();
    let random = &mut Random(2);
    for _ in 0..2000 {
        let (x, z) = (random.between(0.0, 44.5), random.between(0.0, 158.0));
        let sample = ground.sample([x, z]).unwrap();
        assert!((f64::from(sample.height) - saddle(x, z)).abs() < 2e-5);
        let normal =
            Vector::new(-(0.01 * z + 0.3) as f32, 1.0, -(0.01 * x - 0.2) as f32).normalize();
        assert!(normal.distance(sample.normal.into()) < 1e-4);
    }
}

#[test]
fn the_ground_ends_exactly_at_its_edges() {
    // 64 quads end on a tile's border, and 0.3 has no exact reciprocal.
    for (samples, spacing) in [(65, 0.3), (10, 3.0), (2, 1.0)] {
        let heights: Vec<_> = (0..samples * samples).map(|at| at as f32).collect();
        let def = ground_def(Surface::Triangles, [spacing; 2], [0.0; 2]);
        let ground = Ground::from_heights(def, samples, &heights).unwrap();
        let far = f64::from(samples - 1) * spacing;
        let height = |point| ground.sample(point).map(|sample| sample.height);
        assert_eq!(height([0.0, 0.0]), Some(0.0));
        assert_eq!(height([far, 0.0]), Some((samples - 1) as f32));
        assert_eq!(height([far, far]), heights.last().copied());
        for outside in
            [[-1e-4, 0.0], [0.0, far + 1e-4], [f64::NAN, 0.0], [0.0, f64::INFINITY], [1e300, 0.0]]
        {
            assert_eq!(height(outside), None, "{outside:?}");
        }
        let rules = lawn(|layer| {
            on_whole_meters(layer);
            (layer.spacing, layer.radius) = (spacing, 100);
        });
        for region in [Region::Around([0.0; 2]), Region::Rect([-50.0, -50.0, 50.0, 50.0])] {
            assert_eq!(placements(&rules, &ground, region).len(), heights.len());
        }
    }
}

#[test]
fn a_hole_takes_the_four_quads_around_it_on_every_surface() {
    for surface in [Surface::Triangles, Surface::TrianglesFlipped, Surface::Bilinear] {
        let mut ground = Ground::flat(ground_def(surface, [1.0; 2], [0.0; 2]), 5.0).unwrap();
        // Where four tiles meet, on the far side of zero.
        ground.edit().load_holes([-64, 0], [1, 1]).unwrap();
        for (x, z) in (-68..-60).flat_map(|x| (-4..4).map(move |z| (x, z))) {
            let in_hole = (-65..=-64).contains(&x) && (-1..=0).contains(&z);
            for within in [[0.1, 0.8], [0.8, 0.1], [0.9, 0.8], [0.1, 0.2]] {
                let sample = ground.sample([f64::from(x) + within[0], f64::from(z) + within[1]]);
                assert_eq!(sample.map(|sample| sample.height), (!in_hole).then_some(5.0));
            }
        }
    }
}

#[test]
fn a_snapshot_never_sees_a_later_write() {
    let mut ground = Ground::from_heights(GroundDef::default(), 200, &[1.0; 200 * 200]).unwrap();
    let snapshot = ground.clone();
    let heights = |ground: &Ground| {
        [[64.0, 64.0], [150.5, 3.5], [9.0, 9.0]].map(|at| ground.sample(at).map(|s| s.height))
    };
    std::thread::scope(|scope| {
        scope.spawn(|| (0..1000).for_each(|_| assert_eq!(heights(&snapshot), [Some(1.0); 3])));
        ground.edit().load_heights([63, 63], 3, &[7.0; 9]).unwrap();
        ground.edit().load_holes([150, 3], [1, 1]).unwrap();
    });
    assert_eq!(heights(&snapshot), [Some(1.0); 3]);
    assert_eq!(heights(&ground), [Some(7.0), None, Some(1.0)]);
    assert_eq!(
        (snapshot.height_range(), ground.height_range()),
        (Some([1.0, 1.0]), Some([1.0, 7.0]))
    );
}

#[test]
fn the_order_of_loading_leaves_no_trace() {
    let heights: Vec<_> = (0..130 * 100).map(|at| (at % 97) as f32).collect();
    let whole = Ground::from_heights(GroundDef::default(), 130, &heights).unwrap();
    let mut by_rows = Ground::empty(GroundDef::default(), [130, 100]).unwrap();
    assert_eq!((by_rows.sample([1.0, 1.0]), by_rows.height_range()), (None, None));
    for (row, heights) in heights.chunks(130).enumerate().rev() {
        by_rows.edit().load_heights([0, row as i32], 130, heights).unwrap();
    }
    let rules = lawn(|_| {});
    assert_eq!(rules.inputs_digest(&whole), rules.inputs_digest(&by_rows));
    by_rows.edit().load_heights([129, 99], 1, &[0.5]).unwrap();
    assert_ne!(rules.inputs_digest(&whole), rules.inputs_digest(&by_rows));
}

#[test]
fn bad_ground_is_refused_and_changes_nothing() {
    let def = GroundDef::default();
    let wrong = ground_def(Surface::Triangles, [0.0, 1.0], [f64::NAN, 0.0]);
    assert_eq!(
        refused(Ground::flat(wrong, 1e9)),
        ["ground.flat", "ground.spacing", "ground.origin"]
    );
    assert_eq!(refused(Ground::empty(def, [1, 5])), ["ground.size"]);
    assert_eq!(refused(Ground::empty(def, [limits::GROUND_SAMPLES + 1, 5])), ["ground.size"]);
    assert_eq!(refused(Ground::from_heights(def, 0, &[])), ["ground.size"]);
    assert_eq!(refused(Ground::from_heights(def, 2, &[0.0; 5])), ["ground.heights"]);
    let vast = ground_def(Surface::Triangles, [10_000.0; 2], [0.0; 2]);
    assert_eq!(refused(Ground::empty(vast, [2000, 2])), ["ground.spacing"]);

    let mut ground = Ground::from_heights(def, 3, &[1.0; 9]).unwrap();
    let error = ground.edit().load_heights([1, 1], 2, &[2.0, 2.0, 2.0, f32::NAN]).unwrap_err();
    assert!(error.to_string().contains("column 2, row 2 is NaN"), "{error}");
    assert_eq!(refused(ground.edit().load_heights([2, 0], 2, &[2.0; 2])), ["ground.columns"]);
    assert_eq!(refused(ground.edit().load_holes([0, -1], [1, 1])), ["ground.rows"]);
    assert_eq!(refused(plain().edit().load_holes([i32::MAX, 0], [9, 1])), ["ground.columns"]);
    assert_eq!(ground.height_range(), Some([1.0, 1.0]));
}
