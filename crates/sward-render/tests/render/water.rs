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
