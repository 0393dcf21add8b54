//! Wind, shadows, fades and impostors.

use super::*;

fn from_the_side(sun: [f64; 2]) -> View {
    let mut view = View::new([6.0, 9.0, 26.0], [6.0, 6.0, 0.0]);
    (view.sun, view.shadow_distance) = (sun, 1000.0);
    view
}

/// With the sun from -X at 45°, the crown's shadow is as far along +X as it is high.
const SUN: [f64; 2] = [270.0, 45.0];
const SHADOW: [f64; 3] = [13.0, 0.0, 0.0];

#[test]
fn wind_moves_crowns_and_their_shadows_but_not_roots() {
    let Some(mut studio) = Studio::new([480, 400], &[("pine", &Species::Pine.model(0))]) else {
        return;
    };
    let [calm, storm] = [0.0, 0.9].map(|strength| {
        let mut world =
            world_of(vec![Species::Pine.mesh("pine")], vec![lone("pine")], flat(), strength);
        let (first, later) = (
            studio.first(&mut world, from_the_side(SUN)),
            studio.next(&mut world, from_the_side(SUN), 1.3),
        );
        [([0.0, 15.0, 0.0], 25), (SHADOW, 25), ([0.0, 0.4, 0.0], 8)].map(|(point, reach)| {
            differing(&first.around(point, reach), &later.around(point, reach))
        })
    });
    assert_eq!(calm, [0.0; 3]);
    assert!(storm[0] > 0.3 && storm[1] > 0.03 && storm[2] == 0.0, "{storm:?}");
}

#[test]
fn a_layers_shadow_and_fade_settings_are_honored() {
    let Some(mut studio) = Studio::new(
        [240, 200],
        &[("pine", &Species::Pine.model(0)), ("grass", &Species::Grass.model(0))],
    ) else {
        return;
    };
    let mut world = world_of(
        vec![Species::Pine.mesh("pine"), Species::Grass.mesh("grass")],
        vec![lone("pine")],
        flat(),
        0.0,
    );
    let plain = studio.first(&mut world, from_the_side(SUN));
    let mut with = |mesh, view, change: fn(&mut Layer)| {
        let mut layer = lone(mesh);
        change(&mut layer);
        world.set_layer(layer).unwrap();
        studio.next(&mut world, view, 0.0)
    };
    // The tree is 28 m from the camera.
    let changes: [fn(&mut Layer); 5] = [
        |layer| layer.shadow.cast = false,
        |layer| layer.shadow.distance = Some(27.0),
        |layer| layer.shadow.distance = Some(29.0),
        |layer| layer.fade = Some(Fade::new(20.0, 36.0)),
        |layer| layer.fade = Some(Fade::new(20.0, 27.0)),
    ];
    let [no_shadow, too_far, near_enough, half, gone] =
        changes.map(|change| with("pine", from_the_side(SUN), change));
    assert!(near_enough.pixels == plain.pixels && too_far.pixels == no_shadow.pixels);
    assert!(mean_green(&no_shadow.around(SHADOW, 3)) > 10.0 + mean_green(&plain.around(SHADOW, 3)));
    let [whole, half, gone] =
        [&plain, &half, &gone].map(|picture| mean_green(&picture.around([0.0, 12.0, 0.0], 12)));
    assert!(whole + 8.0 < half && half + 8.0 < gone, "{whole} {half} {gone}");

    let mut close = View::new([0.4, 1.0, 1.6], [0.4, 0.1, 0.0]);
    close.sun = SUN;
    let without = with("grass", close, |layer| layer.shadow.cast = false);
    let touching =
        with("grass", close, |layer| (layer.shadow.cast, layer.shadow.contact) = (false, true));
    assert!(
        mean_green(&touching.around([0.3, 0.0, 0.0], 12)) + 3.0
            < mean_green(&without.around([0.3, 0.0, 0.0], 12))
    );
}

#[test]
fn where_a_level_gives_way_the_next_looks_like_it_from_the_side_and_from_above() {
    for species in [Species::Oak, Species::Spruce] {
        let model = species.model(0);
        let Some(mut studio) = Studio::new([500; 2], &[("tree", &model)]) else { return };
        let (mut world, (center, radius)) =
            (world_of(vec![species.mesh("tree")], vec![lone("tree")], flat(), 0.0), model.sphere());
        let ways = [DVec3::new(0.5, 0.05, 0.8), DVec3::new(-0.4, 0.8, 0.5)];
        for (level, way) in model.variants[0].iter().flat_map(|level| ways.map(|way| (level, way)))
        {
            let (center, meters) = (
                glam::Vec3::from(center).as_dvec3(),
                f64::from(radius / level.least_pixels) * 250.0 / 25f64.to_radians().tan(),
            );
            let mut view = View::new((center + way.normalize() * meters).into(), center.into());
            let [finer, coarser] = [1.15, 0.98].map(|detail| {
                view.detail = detail;
                let pixels = studio.next(&mut world, view, 0.0).pixels;
                let leaves = Vec::from_iter(
                    pixels.into_iter().filter(|pixel| pixel[1] > pixel[0].max(pixel[2])),
                );
                [
                    leaves.len() as f64,
                    mean_green(&leaves),
                    studio.screen.renderer.measure().unwrap().triangles as f64,
                ]
            });
            let [area, brightness, triangles] = [0, 1, 2].map(|part| coarser[part] / finer[part]);
            let what = format!(
                "{species:?} at {} pixels along {way}: {area}, {brightness}",
                level.least_pixels
            );

            assert!(
                triangles < 0.7 && (area - 1.0).abs() < 0.2 && (brightness - 1.0).abs() < 0.2,
                "{what}"
            );
        }
    }
}

#[test]
fn a_bender_and_a_blast_move_the_grass_that_they_reach_and_no_other() {
    let Some(mut studio) = Studio::new([320, 160], &[("grass", &Species::Grass.model(0))]) else {
        return;
    };
    let mut layer = Layer::new("meadow", "grass");
    (layer.spacing, layer.radius, layer.scale, layer.shadow.cast) = (0.6, 12, [1.0; 2], false);
    let (mut world, view) = (
        world_of(vec![Species::Grass.mesh("grass")], vec![layer], flat(), 0.0),
        View::new([0.0, 4.0, 4.0], [0.0; 3]),
    );
    let calm = studio.first(&mut world, view);
    let moved = |picture: Picture| {
        [-3.0, 3.0]
            .map(|x| differing(&calm.around([x, 0.2, 0.0], 12), &picture.around([x, 0.2, 0.0], 12)))
    };
    world.wind_mut().unwrap().set_bender(0.0, 1, Bender::new([-3.0, 0.0, 0.0], 1.5)).unwrap();
    let trodden = moved(studio.next(&mut world, view, 1.0));
    let wind = world.wind_mut().unwrap();
    wind.remove_bender(1.0, 1).and(wind.blast(9.0, [3.5, 0.0, 0.0], 3.0, 25.0)).unwrap();
    let blasted = moved(studio.next(&mut world, view, 9.2));
    assert!(
        trodden[0] > 0.2 && trodden[1] == 0.0 && blasted[0] == 0.0 && blasted[1] > 0.2,
        "{trodden:?} {blasted:?}"
    );
}
