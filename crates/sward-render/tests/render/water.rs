//! The drawn water.

use super::*;

/// A cone around a point, which is 4 m deep and rises by 1 in 10.
fn basin([x, z]: [f64; 2]) -> World {
    let mut def = GroundDef::default();
    def.origin = [x - 100.0, z - 100.0];
    let height = |at: i32| ((at % 201 - 100) as f32).hypot((at / 201 - 100) as f32) / 10.0 - 4.0;
    let ground = Ground::from_heights(def, 201, &Vec::from_iter((0..201 * 201).map(height)));
    world_of(Vec::new(), Vec::new(), ground.unwrap(), 0.0)
}

/// Whether each point on a line from the middle looks unlike it did.
fn changed(before: &Picture, after: &Picture, [x, z]: [f64; 2]) -> [bool; 4] {
    [0.0, 18.5, 38.0, 41.5].map(|meters| {
        let point = [x + 0.6 * meters, meters / 10.0 - 4.0, z - 0.8 * meters];
        before.around(point, 0) != after.around(point, 0)
    })
}

#[test]
fn water_ends_at_its_shore_and_follows_changes_and_a_new_world() {
    let Some(mut studio) = Studio::new([256; 2], &[]) else { return };
    for center @ [x, z] in [[0.0; 2], [3e6, -5e6]] {
        let (mut world, mut view) = (basin(center), View::new([x, 110.0, z], [x, 0.0, z]));
        view.sun[1] = 50.0;
        let dry = studio.first(&mut world, view);
        let sea = world.add_water(Water::sea(0.0)).unwrap();
        let wet = studio.next(&mut world, view, 0.0);
        assert_eq!(changed(&dry, &wet, center), [true, true, true, false]);
        let [red, _, blue, _] = wet.around([x, 0.0, z], 0)[0];
        assert!(blue > red + 20, "{red} {blue}");
        assert_eq!(studio.next(&mut world, view, 0.0).stats.terrain_bytes, 0);

        world.set_water(sea, Water::sea(-2.0)).unwrap();
        assert_eq!(
            changed(&dry, &studio.next(&mut world, view, 0.0), center),
            [true, true, false, false]
        );
        assert!(studio.first(&mut basin(center), view).pixels == dry.pixels);
        studio.first(&mut world, view);
        world.remove_water(sea).unwrap();
        assert!(studio.next(&mut world, view, 0.0).pixels == dry.pixels);
    }
}

#[test]
fn a_pit_that_is_dug_below_the_sea_fills_with_water() {
    let Some(mut studio) = Studio::new([64; 2], &[]) else { return };
    let (mut world, view) = (basin([0.0; 2]), View::new([70.0, 30.0, 0.0], [70.0, 0.0, 0.0]));
    world.add_water(Water::sea(0.0)).unwrap();
    let is_blue =
        |picture: Picture| picture.around([70.0, 0.0, 0.0], 1).iter().all(|at| at[2] > at[0]);
    assert!(!is_blue(studio.first(&mut world, view)));
    world.ground_mut().raise([70.0, 0.0], 20.0, -7.0).unwrap();
    assert!(is_blue(studio.next(&mut world, view, 0.0)));
}

#[test]
fn water_darkens_with_depth_mirrors_what_stands_beyond_it_and_ripples_in_the_wind() {
    let tower = Model::from_box([[-8.0, 0.0, -1.0], [8.0, 25.0, 1.0]], [0.9, 0.02, 0.02]);
    let Some(mut studio) = Studio::new([200; 2], &[("tower", &tower)]) else { return };
    let (mut world, mut view) = (basin([0.0; 2]), View::new([0.0, 90.0, 0.1], [0.0; 3]));
    world.add_water(Water::sea(0.0)).unwrap();
    view.sun = [0.0, 35.0];
    let above = studio.first(&mut world, view);
    let reds = [0.0, 31.0, 36.0, 39.0].map(|x| above.around([x, 0.0, 0.0], 0)[0][0]);
    assert!(reds.is_sorted_by(|deeper, next| deeper + 5 < *next), "{reds:?}");

    world.set_mesh(Mesh::from_size("tower", [16.0, 25.0, 2.0])).unwrap();
    world
        .add_placed(Placed::new("tower", "tower", vec![Transform::new(0, [0.0, 0.0, -42.0])]))
        .unwrap();
    (view.camera, view.look_at) = ([0.0, 2.0, 30.0], [0.0, 0.0, 0.0]);
    let [calm, later] = [0.0, 1.0].map(|seconds| studio.next(&mut world, view, seconds));
    let is_red = |x: f64| calm.around([x, -10.0, -41.0], 2).iter().all(|pixel| pixel[0] > pixel[2]);
    assert_eq!([-20.0, 0.0, 20.0].map(is_red), [false, true, false]);

    world.wind_mut().unwrap().set_strength(1.0, 0.5).unwrap();
    let [windy, next] = [60.0, 61.0].map(|seconds| studio.next(&mut world, view, seconds));
    let [still, moving] =
        [(calm, later), (windy, next)].map(|(a, b)| differing(&a.pixels, &b.pixels));
    assert!(moving > 0.03 && moving > 3.0 * still, "{still} {moving}");
}
