//! Plants depend on the shape, and not on its triangles.

use parry3d::math::Vector;
use parry3d::query::{PointQueryWithLocation, Ray, RayCast};
use parry3d::shape::TriMesh;

use super::*;

/// Returns how many plants only one of two lists has. The others must be within rounding of each other.
fn differing(one: &Instances, other: &Instances) -> usize {
    let shared = one.iter().filter_map(|(name, (_, a))| Some((a, &other.get(name)?.1)));
    let is_alike = |(a, b): &(&Placement, &Placement)| {
        DVec3::from(a.position).distance(b.position.into()) < 0.001
            && a.scale == b.scale
            && axis(a).angle_between(axis(b)) < 0.01
    };
    one.len() + other.len() - 2 * shared.filter(is_alike).count()
}

#[test]
fn every_slant_has_the_density_of_level_ground() {
    let random = &mut Random(1);
    for (pattern, jitter) in [(Pattern::Hex, 0.4), (Pattern::Square, 0.0), (Pattern::Hex, 3.0)] {
        let change = |layer: &mut Layer| {
            (layer.pattern, layer.spacing, layer.jitter[1]) = (pattern, 0.5, jitter)
        };
        let on_the_ground =
            placements(&lawn(change), &plain(), Region::Rect([0.0, 0.0, 40.0, 40.0])).len() as f64;
        let floor = Shape::floor(20.0, 3).surface("rock");
        let slanted = (0..40).map(|_| tilted(floor.clone(), random));
        for surface in slanted.chain([floor.clone()]) {
            let ratio = plants(&on([surface], change)).len() as f64 / on_the_ground;
            assert!((0.97..1.03).contains(&ratio), "{ratio}");
        }
        let area = 4.0 * std::f64::consts::PI * 15.0 * 15.0;
        let ratio = plants(&on([Shape::ball(15.0, 40).surface("rock")], change)).len() as f64
            / area
            / (on_the_ground / 1600.0);
        assert!((0.97..1.03).contains(&ratio), "{ratio}");
    }
}

#[test]
fn reordering_the_triangles_or_cutting_them_into_surfaces_changes_no_bit() {
    let random = &mut Random(2);
    let shape = Shape::ball(12.0, 9).with(Shape::cube(9.0, 4));
    for spaced in [false, true] {
        let change =
            |layer: &mut Layer| layer.avoid.extend(spaced.then(|| Neighbor::new("lawn", 0.7)));
        let whole = on([shape.surface("rock")], change);
        let shuffled = shape.clone().shuffled(random);
        let pieces = shuffled
            .triangles
            .chunks(97)
            .map(|some| Shape { triangles: some.into(), ..shape.clone() }.surface("voxels"));
        let cut = on(pieces, change);
        assert!(grown(&whole).len() > 3000);
        assert!(
            grown(&whole) == grown(&on([shuffled.surface("rock")], change))
                && grown(&whole) == grown(&cut)
        );
        let digest = |rules| Preview::new(rules, &Ground::none(), EVERYWHERE).unwrap().digest();
        assert_eq!(digest(&whole), digest(&cut));
    }
}

#[test]
fn another_triangulation_gives_the_same_plants_but_for_rounding() {
    let (random, mut total, mut lost) = (&mut Random(3), 0, 0);
    for _ in 0..6 {
        let pose = tilted(Shape::default().surface("rock"), random).transform();
        let plants_on = |shape: Shape| grown(&on([shape.surface("rock").at(&pose)], |_| {}));
        let coarse = plants_on(Shape::cube(10.0, 1));
        for other in
            [Shape::cube(10.0, 37), Shape::cube(10.0, 3).subdivided(random).subdivided(random)]
        {
            (total, lost) = (total + coarse.len(), lost + differing(&coarse, &plants_on(other)));
        }
    }
    assert!(total > 100_000 && lost * 2000 < total, "{lost} of {total}");
    // On axis-aligned faces, as blocky voxels have, there is nothing to round.
    let [one, many] =
        [1, 20].map(|count| grown(&on([Shape::cube(10.0, count).surface("rock")], |_| {})));
    assert!(one == many);
}

#[test]
fn triangles_that_are_far_smaller_than_the_cells_grow_the_same_plants() {
    let pose = tilted(Shape::default().surface("rock"), &mut Random(9)).transform();
    let [coarse, fine] = [1, 150].map(|count| {
        grown(&on([Shape::cube(10.0, count).surface("rock").at(&pose)], |layer| {
            layer.spacing = 3.0
        }))
    });
    assert!(coarse.len() > 250 && coarse.keys().eq(fine.keys()));
}

#[test]
fn parrys_rays_meet_the_mesh_at_each_plant_with_its_normal() {
    let random = &mut Random(4);
    let lumpy = Shape::closed(12, |[x, y, z]| {
        [x, y, z].map(|at| at * (9.0 + 2.0 * (3.0 * x + y).sin() * (2.0 * z).cos()))
    });
    let voxels = Voxels { side: 24, digs: vec![([9.0, 10.0, 9.0], 5.0), ([15.0, 5.0, 12.0], 4.0)] }
        .shape([0; 3]);
    for (shape, scale) in [(lumpy, [1.0, -0.6, 1.5]), (voxels, [1.0; 3])] {
        let mut surface = tilted(shape.surface("rock"), random);
        surface.scale = scale;
        let matrix = glam::Mat4::from_cols_array_2d(&surface.transform().matrix([0.0; 3]));
        let vertices = shape
            .vertices
            .iter()
            .map(|&at| Vector::from_array(matrix.transform_point3(at.into()).into()));
        let mesh = TriMesh::new(vertices.collect(), shape.triangles.clone()).unwrap();

        let (all, mut on_edges) = (plants(&on([surface], |_| {})), 0);
        for one in &all {
            let [position, up] = [DVec3::from(one.position), axis(one)]
                .map(|it| Vector::from_array(it.as_vec3().into()));
            let hit = mesh.cast_local_ray_and_get_normal(
                &Ray::new(position + up * 0.005, -up),
                0.01,
                false,
            );
            let (nearest, (triangle, _)) =
                mesh.project_local_point_and_get_location(position, false);
            let front = mesh.triangle(triangle).normal().unwrap() * scale[1].signum();
            let is_right = hit.is_some_and(|hit| (hit.time_of_impact - 0.005).abs() < 0.0003)
                && front.dot(up) > 0.99999;
            on_edges += usize::from(!is_right);
            assert!(nearest.point.distance(position) < 0.0003);
        }
        // Within rounding of an edge, the ray may meet the next triangle.
        assert!(all.len() > 3000 && on_edges * 300 < all.len(), "{on_edges} of {}", all.len());
    }
}

#[test]
fn doubled_and_degenerate_triangles_add_nothing_and_a_sheet_grows_only_in_front() {
    let (random, floor) = (&mut Random(5), Shape::floor(10.0, 4));
    let expected = grown(&on([floor.surface("rock")], |_| {}));
    assert!(expected.len() > 1700 && expected.values().all(|(_, one)| axis(one).y > 0.9999));

    let mut messy = floor.clone().with(floor.clone()).with(Shape::floor(10.0, 7)).shuffled(random);
    messy = messy.with(Shape {
        vertices: vec![[0.0, 1.0, 0.0], [4.0, 2.0, 4.0], [8.0, 3.0, 8.0], [1e-30; 3]],
        triangles: vec![[0, 1, 2], [1, 1, 2], [3, 3, 3]],
    });
    assert!(grown(&on([messy.surface("rock"), floor.surface("voxels")], |_| {})) == expected);

    let mut two_sided = floor.clone();
    two_sided.triangles.extend(floor.triangles.iter().map(|&[a, b, c]| [a, c, b]));
    let (up, down): (Instances, Instances) = grown(&on([two_sided.surface("rock")], |_| {}))
        .into_iter()
        .partition(|(_, it)| axis(&it.1).y > 0.0);
    assert!(
        up == expected
            && down.len() == up.len()
            && down.values().all(|(_, one)| axis(one).y < -0.9999)
    );
}

#[test]
fn a_huge_triangle_grows_what_a_small_part_of_it_grows() {
    let slope = |half: f64| {
        Shape::sheet(1, |a, b| [half * b, 0.25 * half * a + 0.5 * half * b, half * a])
            .surface("rock")
    };
    let region = Region::Rect([-20.0, -20.0, 20.0, 20.0]);
    let [huge, small] = [131_072.0, 32.0].map(|half| {
        instances(&Preview::new(&on([slope(half)], |_| {}), &Ground::none(), region).unwrap())
    });
    assert!(small.len() > 8000 && differing(&huge, &small) == 0);
}

#[test]
fn ids_are_unique_and_positions_exact_out_to_the_limit() {
    let far = 0.5 * limits::SURFACE_CELLS - 9.0;
    let corners =
        (0..8).map(|corner| [0, 1, 2].map(|axis| if corner >> axis & 1 == 0 { far } else { -far }));
    let cubes =
        corners.clone().map(|at| Shape::cube(8.0, 1).surface("rock").at(&Transform::new(0, at)));
    let all = instances(
        &Preview::new(&on(cubes, |_| {}), &Ground::none(), Region::Rect([-1e6, -1e6, 1e6, 1e6]))
            .unwrap(),
    );
    assert!((all.len() as f64 / (8.0 * 1536.0 / 0.2165) - 1.0).abs() < 0.03, "{}", all.len());
    for (_, one) in all.values() {
        let from_center =
            one.position.map(|at| (at.abs() - far).abs()).into_iter().fold(0.0, f64::max);
        assert!((from_center - 8.0).abs() < 0.0002, "{from_center}");
    }
}

#[test]
fn a_voxel_world_grows_the_same_plants_in_blocks_of_any_size() {
    let plants_in = |side: i32| {
        // The hills' height depends on the side, so both are cut from the large block's field.
        let whole = Voxels { side: 24, digs: vec![([12.0, 11.0, 12.0], 6.0)] }.shape([0; 3]);
        let mut blocks = std::collections::BTreeMap::<_, Vec<_>>::new();
        for corners in &whole.triangles {
            blocks
                .entry(whole.vertices[corners[0] as usize].map(|at| at as i32 / side))
                .or_default()
                .push(*corners);
        }
        let surfaces = blocks.into_iter().map(|(block, triangles)| {
            let corner = block.map(|at| (at * side) as f32);
            let vertices =
                whole.vertices.iter().map(|at| [0, 1, 2].map(|axis| at[axis] - corner[axis]));
            Shape { vertices: vertices.collect(), triangles }
                .surface("voxels")
                .at(&Transform::new(0, corner.map(f64::from)))
        });
        grown(&on(surfaces, |_| {}))
    };
    assert!(plants_in(100).len() > 2500 && plants_in(100) == plants_in(5));
}
