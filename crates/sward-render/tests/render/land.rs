//! How the land looks from near and far: what can be counted of it.

use sward_plants::{GroundLook, Texture};

use super::*;

/// With grass up to a slope of 30°, and with blades to 40 m.
fn meadow(ground: Ground) -> World {
    let mut layer = Layer::new("meadow", "grass");
    (layer.spacing, layer.radius, layer.slope, layer.align) = (0.5, 95, Some([0.0, 30.0]), true);
    (layer.scale, layer.fade, layer.shadow.cast) =
        ([0.7, 1.25], Some(Fade::new(28.0, 40.0)), false);
    world_of(vec![Species::Grass.mesh("grass")], vec![layer], ground, 0.0)
}

fn studio(size: [u32; 2]) -> Option<Studio> {
    Studio::new(size, &[("grass", &Species::Grass.model(0))])
}

/// Of samples 2 m apart, with the origin in its middle.
fn ground_of(side: i32, height: impl Fn(f32, f32) -> f32) -> Ground {
    let (mut def, meters) = (GroundDef::default(), |index: i32| 2.0 * (index - side / 2) as f32);
    (def.spacing, def.origin) = ([2.0; 2], [meters(0).into(); 2]);
    let heights =
        Vec::from_iter((0..side * side).map(|at| height(meters(at % side), meters(at / side))));
    Ground::from_heights(def, side as u32, &heights).unwrap()
}

fn is_green(pixel: [u8; 4]) -> bool {
    pixel[1] > pixel[0].max(pixel[2]) + 8
}

/// How far a pixel is from green toward the color of earth.
fn earthiness(pixel: [u8; 4]) -> f64 {
    f64::from(pixel[0]) - f64::from(pixel[1])
}

/// With as many pixels to a degree as a picture of 720 rows has at the default field of view.
fn narrow(camera: DVec3, look_at: [f64; 3], rows: u32) -> View {
    let mut view = View::new(camera.into(), look_at);
    view.field_of_view =
        2.0 * (25f64.to_radians().tan() * f64::from(rows) / 720.0).atan().to_degrees();
    view.sun = [20.0, 40.0];
    view
}

#[test]
fn a_cliff_that_is_askew_to_the_grid_is_rock_at_every_distance() {
    let Some(mut studio) = studio([320, 120]) else { return };
    // It rises by 45 m at 75°, and faces `out`.
    let (out, run) = (DVec3::new(0.5, 0.0, 0.866), 45.0 / 75f64.to_radians().tan());
    let cliff =
        |x: f32, z: f32| (22.5 - (0.5 * x + 0.866 * z) * 45.0 / run as f32).clamp(0.0, 45.0);
    let mut world = meadow(ground_of(1025, cliff));
    for meters in [400.0, 1500.0, 4000.0] {
        let picture = studio
            .first(&mut world, narrow((out + DVec3::Y * 0.25) * meters, [0.0, 22.5, 0.0], 120));
        let on_face = |(along, up): (i32, i32)| {
            let (along, up) = (f64::from(along) * 1.5, f64::from(up) * 3.0);
            let point =
                out.cross(DVec3::Y) * along + DVec3::Y * (22.5 + up) - out * up * run / 45.0;
            picture.around(point.into(), 0)[0]
        };
        let face = Vec::from_iter(
            (-40..=40).flat_map(|along| (-5..=5).map(move |up| (along, up))).map(on_face),
        );
        let green =
            face.iter().filter(|&&pixel| is_green(pixel)).count() as f64 / face.len() as f64;
        assert!(green < 0.03, "{green} of it is green from {meters} m");
        let foot = picture.around((out * meters * 0.03).into(), 0)[0];
        assert!(earthiness(foot) < -8.0, "the meadow at its foot is {foot:?} from {meters} m");
    }
}

#[test]
fn a_road_is_a_straight_and_even_line_from_any_height() {
    let Some(mut studio) = studio([160; 2]) else { return };
    let (mut world, along) = (meadow(flat()), DVec3::new(0.94, 0.0, 0.342));
    let ends = [-9000.0, 9000.0].map(|meters| [meters * along.x, meters * along.z]);
    world.add_keep_out(KeepOut::new(Area::Path(ends.into(), 6.0))).unwrap();
    for (height, least_contrast) in [(120.0, 30.0), (500.0, 30.0), (1500.0, 25.0), (4000.0, 10.0)] {
        let picture = studio.first(&mut world, narrow(DVec3::Y * height, [0.0; 3], 160));
        let pixel = height * 2.0 * 25f64.to_radians().tan() / 720.0;
        for step in -25..=25 {
            let at = |aside: f64| {
                let point = along * f64::from(step) * 2.0 * pixel + along.cross(DVec3::Y) * aside;
                earthiness(picture.around(point.into(), 0)[0])
            };
            // Its edges are frayed by a few tenths of a meter, and a pixel blurs them.
            let (inside, outside) = ((2.3 - 1.5 * pixel).max(0.0), 3.7 + 2.0 * pixel);
            let contrast = at(inside).min(at(-inside)) - at(outside).max(at(-outside));
            assert!(contrast > 0.7 * least_contrast, "{contrast} from {height} m, at {step}");
        }
    }
}

#[test]
fn no_ring_shows_where_the_blades_end() {
    let Some(mut studio) = studio([320, 240]) else { return };
    let (mut world, mut view) = (meadow(flat()), View::new([0.0, 7.0, 0.0], [0.0, 0.0, -30.0]));
    for sun in [[0.0, 30.0], [90.0, 55.0], [170.0, 15.0]] {
        view.sun = sun;
        let with_blades = studio.first(&mut world, view);
        // With no viewer, the same ground has no blades on it.
        let mut bare = World::new(world.rules(), flat(), WorldDef::default()).unwrap();
        let without = studio.first(&mut bare, view);
        for meters in [24.0, 28.0, 32.0, 36.0] {
            let [ours, theirs] = [&with_blades, &without].map(|picture| {
                mean_green(&Vec::from_iter(
                    (-10..=10).flat_map(|x| picture.around([x.into(), 0.0, -meters], 2)),
                ))
            });
            assert!(
                (ours / theirs - 1.0).abs() < 0.06,
                "{ours} against {theirs} at {meters} m, with the sun at {sun:?}"
            );
        }
    }
}

#[test]
fn the_land_goes_on_to_a_horizon_that_turns_blue_unless_that_is_switched_off() {
    let Some(mut studio) = studio([160; 2]) else { return };
    let mut world = meadow(ground_of(257, |x, z| 8.0 * (x / 70.0).sin() * (z / 90.0).cos()));
    let mut view = View::new([0.0, 300.0, 300.0], [0.0, 0.0, -900.0]);
    view.sun = [0.0, 40.0];
    let column =
        |picture: &Picture| [-200.0, -900.0, -9000.0].map(|z| picture.around([0.0, 0.0, z], 0)[0]);
    let [own, near, far] = column(&studio.first(&mut world, view));
    assert!(is_green(own) && is_green(near) && far[2] > near[2] + 40, "{own:?} {near:?} {far:?}");
    view.has_backdrop = false;
    let [same, sky, _] = column(&studio.next(&mut world, view, 0.0));
    assert!(same == own && sky[2] > sky[1] && sky[2] > far[2], "{sky:?}");
}

#[test]
fn a_color_map_and_splat_textures_color_the_ground_where_they_say() {
    let Some(mut studio) = studio([96; 2]) else { return };
    let image = |width: u32, pixels: &[[u8; 4]]| {
        let stretched = (0..32 * 32)
            .map(|at| pixels[(at / 32 / 16 * width + at % 32 / 16) as usize % pixels.len()]);
        std::sync::Arc::new(Texture::new([32; 2], stretched.collect()).unwrap())
    };
    let (red, blue, clear) = ([200, 0, 0, 255], [0, 0, 200, 255], [0; 4]);
    let (mut world, mut look) = (meadow(flat()), GroundLook::default());
    let mut quarters = |look: Option<&GroundLook>| {
        studio.screen.renderer.set_ground_look(look).unwrap();
        let picture =
            studio.next(&mut world, View::new([1000.0, 300.0, 2000.1], [1000.0, 0.0, 2000.0]), 0.0);
        [[950.0, 1950.0], [1050.0, 1950.0], [950.0, 2050.0], [1050.0, 2050.0]].map(|[x, z]| {
            let pixel = picture.around([x, 0.0, z], 0)[0];
            b"rgb"[(0..3).max_by_key(|&channel| pixel[channel]).unwrap()]
        })
    };
    (look.rect, look.color_map) =
        ([900.0, 1900.0, 1100.0, 2100.0], Some(image(2, &[red, blue, clear, red])));
    assert_eq!(&quarters(Some(&look)), b"rbgr");
    look.textures =
        [blue, red, clear, [200, 0, 255, 255]].map(|color| (image(0, &[color]), 3.0)).into();
    look.splat_map = Some(image(2, &[[255, 0, 0, 0], [0, 255, 0, 0], clear, [0, 0, 0, 255]]));
    look.color_map = None;
    assert_eq!(&quarters(Some(&look)), b"brgb");
    look.color_map = Some(image(2, &[clear, clear, clear, red]));
    assert_eq!(&quarters(Some(&look)), b"brgr");
    assert_eq!(&quarters(None), b"gggg");
    look.rect = [0.0; 4];
    assert!(studio.screen.renderer.set_ground_look(Some(&look)).is_err());
}
