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

#[test]
fn a_wrapped_texture_is_drawn_as_one_that_has_those_pixels_written_out() {
    use sward_plants::{Level, Material, Part, Texture, Vertex, Wrap};
    // A card 2 m square whose texture, of 32 pixels a side, covers its middle ninth.
    let pixel = |[x, y]: [i32; 2]| if x < 8 || y >= 24 { [230, 20, 20, 255] } else { [0; 4] };
    let card = |side: i32, span: [f32; 2], wrap: [Wrap; 2], pixel: &dyn Fn([i32; 2]) -> [u8; 4]| {
        let pixels = (0..side * side).map(|at| pixel([at % side, at / side])).collect();
        let mut material = Material::default();
        material.texture =
            Some(Texture::new([side as u32; 2], pixels).unwrap().with_wrap(wrap).into());
        material.cutoff = 0.5;
        let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[x, y]: [usize; 2]| {
            let mut vertex =
                Vertex::new([2.0 * x as f32 - 1.0, 2.0 * y as f32, 0.0], [0.0, 0.0, 1.0]);
            vertex.uv = [span[x], span[1 - y]];
            vertex
        });
        Model::new(
            vec![material],
            Level::new(corners.into(), vec![Part::new(0, vec![0, 1, 2, 0, 2, 3])]),
        )
    };
    let Some(mut studio) = Studio::new([128, 128], &[]) else { return };
    let mut layer = lone("card");
    layer.rotate = false;
    let mut world = world_of(vec![Mesh::from_size("card", [2.0; 3])], vec![layer], flat(), 0.0);
    let mut draw = |model: Model| {
        studio.screen.renderer.set_model("card", &model).unwrap();
        studio.first(&mut world, View::new([0.0, 1.0, 3.0], [0.0, 1.0, 0.0])).pixels
    };
    let repeated = draw(card(32, [-1.0, 2.0], [Wrap::Repeat; 2], &pixel));
    for wrap in
        [[Wrap::Clamp, Wrap::Mirror], [Wrap::Mirror, Wrap::Repeat], [Wrap::Repeat, Wrap::Clamp]]
    {
        let fold = |at: i32, wrap: Wrap| match wrap {
            Wrap::Clamp => at.clamp(0, 31),
            Wrap::Mirror => at.rem_euclid(64).min(63 - at.rem_euclid(64)),
            _ => at.rem_euclid(32),
        };
        let written_out = |at: [i32; 2]| pixel([0, 1].map(|axis| fold(at[axis] - 48, wrap[axis])));
        let ours = draw(card(32, [-1.0, 2.0], wrap, &pixel));
        let wanted = draw(card(128, [0.125, 0.875], [Wrap::Repeat; 2], &written_out));
        let [apart, unwrapped] = [&wanted, &repeated].map(|other| differing(&ours, other));
        assert!(apart < 0.01 && unwrapped > 0.04, "{wrap:?}: {apart} {unwrapped}");
    }
}

#[test]
fn plants_that_overlap_exactly_are_drawn_in_their_own_order_in_every_frame() {
    // Thousands of copies share one place and differ in shade, so the last one drawn shows.
    let mut leaf = sward_plants::Material::default();
    (leaf.color, leaf.translucency) = ([0.2; 3], 1.0);
    let Some(mut studio) = Studio::new([48; 2], &[("card", &materials::card(leaf))]) else {
        return;
    };
    let mut world = world_of(vec![Mesh::from_size("card", [2.0; 3])], Vec::new(), flat(), 0.0);
    let copies = (0..20_000).map(|id| Transform::new(id, [(id % 4) as f64 * 2.0 - 3.0, 0.0, 0.0]));
    world.add_placed(Placed::new("copies", "card", copies.collect())).unwrap();
    let view = View::new([0.0, 1.0, 60.0], [0.0, 1.0, 0.0]);
    let first = studio.first(&mut world, view).pixels;
    assert!((0..6).all(|_| studio.next(&mut world, view, 0.0).pixels == first));
}

#[test]
fn each_of_six_levels_is_drawn_at_its_own_size() {
    let mut model = Model::from_box([[-1.0; 3], [1.0; 3]], [0.5; 3]);
    let level = |index: usize| {
        let mut level = model.variants[0][0].clone();
        level.parts[0].indices.truncate(3 * (12 - index));
        level.least_pixels = 64.0 / 2f32.powi(index as i32);
        level
    };
    model.variants = vec![(0..6).map(level).collect()];
    let Some(mut studio) = Studio::new([64; 2], &[("box", &model)]) else { return };
    let (mut world, mut layer) =
        (world_of(vec![Mesh::from_size("box", [2.0; 3])], Vec::new(), flat(), 0.0), lone("box"));
    layer.shadow.cast = false;
    world.set_layer(layer).unwrap();
    let triangles = [96.0, 48.0, 24.0, 12.0, 6.0, 3.0, 1.5].map(|pixels| {
        let mut view = View::new([0.0, 0.0, 100.0], [0.0; 3]);
        view.detail = pixels * 100.0 * 25f64.to_radians().tan() / 32.0 / 3f64.sqrt();
        studio.next(&mut world, view, 0.0);
        studio.screen.renderer.measure().unwrap().triangles
    });
    assert_eq!(triangles, [12, 11, 10, 9, 8, 7, 2]);
}
