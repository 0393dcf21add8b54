//! The mesh of the water's surface, which both renderers draw.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, Vec3Swizzles};
use sward::{Area, Ground, GroundDef, Path, Route, Rules, Water, WaterMap};
use sward_plants::drawing::{Land, Quadtree, WaterVertex};

const NEAR: [f64; 3] = [3.0, 5.0, -2.0];
const FAR: [f64; 3] = [0.0, 2500.0, 0.0];

/// 1,024 m of ground around the origin, with a sample every 2 m.
fn ground_of(height: impl Fn(DVec2) -> f64) -> Ground {
    let mut def = GroundDef::default();
    (def.origin, def.spacing) = ([-512.0; 2], [2.0; 2]);
    let at = |index: i32| DVec2::new((index % 513).into(), (index / 513).into()) * 2.0 - 512.0;
    let heights = Vec::from_iter((0..513 * 513).map(|index| height(at(index)) as f32));
    Ground::from_heights(def, 513, &heights).unwrap()
}

/// All the water that a camera is given: each corner's world position and depth.
fn triangles(ground: &Ground, water: Water, camera: [f64; 3]) -> Vec<[(DVec3, f64); 3]> {
    let (mut rules, mut all) = (Rules::new(0), Vec::new());
    rules.waters.push(water);
    let water = WaterMap::new(&rules, ground).unwrap();
    let land = Land::from(ground.clone());
    for (key, is_coarser) in Quadtree::default().nodes_around(&land, &[camera]) {
        let vertices = key.vertices(&land);
        let indices = key.indices(&vertices, ground.def().surface, is_coarser);
        let mesh = key.water(ground, &water, &vertices, &indices).unwrap_or_default();
        let corner = |index: u32| {
            let WaterVertex { position, depth } = mesh.vertices[index as usize];
            let position = DVec3::from(position.map(f64::from));
            let [x, z] = ((key.corners()[0] + position.xz()) * 2.0 - 512.0).into();
            (DVec3::new(x, position.y, z), depth.into())
        };
        all.extend(mesh.indices.as_chunks().0.iter().map(|corners: &[u32; 3]| corners.map(corner)));
    }
    all
}

/// What they cover from above, and the area of those that stand upright.
fn areas(triangles: &[[(DVec3, f64); 3]]) -> [f64; 2] {
    let normals = triangles.iter().map(|[a, b, c]| (b.0 - a.0).cross(c.0 - a.0) / 2.0);
    let walls = normals.clone().filter(|normal| normal.y == 0.0);
    [normals.map(|normal| normal.y).sum(), walls.map(DVec3::length).sum()]
}

fn assert_close(found: f64, expected: f64, share: f64) {
    assert!((found / expected - 1.0).abs() < share, "{found} is not {expected}");
}

#[test]
fn a_sea_in_a_cone_is_a_level_disc_with_the_cones_depth() {
    let ground = ground_of(|at| at.length() / 10.0);
    for (camera, share) in [(NEAR, 0.001), (FAR, 0.005)] {
        let all = triangles(&ground, Water::sea(9.0), camera);
        assert_close(areas(&all)[0], PI * 90.0 * 90.0, share);
        for (at, depth) in all.into_iter().flatten() {
            assert!((depth - (9.0 - at.xz().length() / 10.0)).abs() < 0.02, "{depth} at {at}");
            assert!(at.y == 9.0 || (camera == FAR && (at.y - 9.0).abs() < 0.5), "{at}");
        }
    }
    assert!(triangles(&ground, Water::sea(-0.01), NEAR).is_empty());
}

#[test]
fn a_lake_that_its_outline_cuts_off_has_a_wall_down_to_the_ground() {
    let lake = Water::lake(Area::Circle([7.3, 1.1], 40.0), 1.5);
    let [surface, wall] = areas(&triangles(&ground_of(|_| 0.0), lake, NEAR));
    assert_close(surface, PI * 40.0 * 40.0, 0.002);
    assert_close(wall, 2.0 * PI * 40.0 * 1.5, 0.002);
}

#[test]
fn a_river_slopes_and_stays_whole_where_the_drawn_ground_is_too_coarse_for_its_bed() {
    // The bed is a V at z = 6, which is 1.5 m deep and 12 m wide.
    let ground = ground_of(|at| -at.x / 100.0 + ((at.y - 6.0).abs() / 4.0).min(1.5));
    let route = Route::Own(Path::new(vec![[-600.0, 6.0], [600.0, 6.0]]));
    let river = Water::river(route, 11.0, Some(vec![7.0, -5.0]));
    for camera in [NEAR, [0.0, 900.0, 0.0]] {
        let all = triangles(&ground, river.clone(), camera);
        assert_close(areas(&all)[0], 1024.0 * 8.0, 0.01);
        let heights = all.into_iter().flatten().map(|(at, _)| (at.x, at.y + at.x / 100.0));
        for (x, above_bed) in heights {
            let is_exact = camera == NEAR && x.abs() < 100.0;
            assert!(if is_exact { (above_bed - 1.0).abs() < 0.001 } else { above_bed < 1.6 });
        }
    }
}

#[test]
fn water_fills_a_dug_pit_and_leaves_out_a_hole() {
    let mut world =
        sward::World::new(Rules::new(0), ground_of(|_| 1.0), Default::default()).unwrap();
    assert!(triangles(world.ground(), Water::sea(0.0), NEAR).is_empty());
    world.ground_mut().raise([0.0; 2], 20.0, -5.0).unwrap();
    let pit = areas(&triangles(world.ground(), Water::sea(0.0), NEAR))[0];
    world.ground_mut().hole([0.0; 2], 0.5).unwrap();
    let cut = areas(&triangles(world.ground(), Water::sea(0.0), NEAR))[0];
    assert!(pit > 400.0 && (pit - cut - 16.0).abs() < 1e-3, "{pit} {cut}");
}
