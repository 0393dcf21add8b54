//! Tints on meshes, on impostors and in the ground's color.

use super::*;

const RED: [u8; 3] = [255, 0, 0];

fn set_tint(world: &mut World, layer: &str, tint: Option<Tint>) {
    let mut layer = world.layer(layer).unwrap().clone();
    layer.tint = tint;
    world.set_layer(layer).unwrap();
}

fn reds(pixels: &[[u8; 4]]) -> usize {
    pixels.iter().filter(|pixel| f32::from(pixel[0]) > 10.0 + 1.5 * f32::from(pixel[1])).count()
}

#[test]
fn white_changes_no_pixel_and_red_reddens_a_mesh_and_its_impostor() {
    let Some(mut studio) = Studio::new([160; 2], &[("birch", &Species::Birch.model(0))]) else {
        return;
    };
    let mut world = world_of(vec![Species::Birch.mesh("birch")], vec![lone("birch")], flat(), 0.0);
    for (detail, is_impostor) in [(4.0, false), (0.05, true)] {
        let mut view = View::new([0.0, 8.0, 25.0], [0.0, 8.0, 0.0]);
        (view.detail, view.sun) = (detail, [0.0, 30.0]);
        set_tint(&mut world, "lone", None);
        let plain = studio.first(&mut world, view);
        assert_eq!(studio.screen.renderer.measure().unwrap().triangles == 2, is_impostor);

        set_tint(&mut world, "lone", Some(Tint::new([[255; 3]], TintBy::Random)));
        assert!(studio.next(&mut world, view, 0.0).pixels == plain.pixels);
        set_tint(&mut world, "lone", Some(Tint::new([RED], TintBy::Random)));
        let red = studio.next(&mut world, view, 0.0);
        assert!(reds(&red.pixels) > 500 + reds(&plain.pixels), "{}", reds(&red.pixels));
        assert_eq!(red.stats.instance_bytes, (16 + 4) * world.stats().instances as u64);
        set_tint(&mut world, "lone", None);
        assert!(studio.next(&mut world, view, 0.0).pixels == plain.pixels);
    }
}

#[test]
fn each_plant_has_the_color_that_the_cpu_gives_it() {
    let white = Model::from_box([[-0.3, 0.0, -0.3], [0.3, 0.1, 0.3]], [0.5; 3]);
    let Some(mut studio) = Studio::new([200; 2], &[("tile", &white)]) else { return };
    let mut layer = Layer::new("tiles", "tile");
    (layer.spacing, layer.jitter, layer.scale) = (1.0, [0.0; 2], [1.0; 2]);
    layer.tint = Some(Tint::new([RED, [0, 255, 0]], TintBy::Random));
    let mut world =
        world_of(vec![Mesh::from_size("tile", [0.6, 0.1, 0.6])], vec![layer], flat(), 0.0);
    let picture = studio.first(&mut world, View::new([0.0, 20.0, 0.0], [0.0; 3]));
    let (tinter, mut count) = (world.tinter("tiles").unwrap(), 0);
    for Found { transform, .. } in world.in_sphere([0.0; 3], 7.0, &Layers::All).unwrap() {
        let [red, green, _] = tinter.color(transform.position, transform.custom as f32 / 65_536.0);
        if red.abs_diff(green) > 50 {
            let pixel = picture.around(transform.position, 0)[0];
            assert_eq!(pixel[0] > pixel[1], red > green, "{:?}", transform.position);
            count += 1;
        }
    }
    assert!(count > 100);
}

#[test]
fn the_far_ground_takes_the_tint_of_its_grass() {
    let Some(mut studio) = Studio::new([160; 2], &[("grass", &Species::Grass.model(0))]) else {
        return;
    };
    let mut layer = Layer::new("meadow", "grass");
    (layer.spacing, layer.radius) = (0.5, 1);
    let mut world = world_of(vec![Species::Grass.mesh("grass")], vec![layer], flat(), 0.0);
    world.set_mask(Mask::blank("dry", 0.0)).unwrap();
    set_tint(&mut world, "meadow", Some(Tint::new([[255; 3], RED], TintBy::Mask("dry".into()))));
    world.paint("dry", [540.0, 0.0], 40.0, 1.0).unwrap();
    let picture = studio.first(&mut world, View::new([500.0, 150.0, 0.0], [500.0, 0.0, 0.0]));
    assert_eq!([460.0, 540.0].map(|x| reds(&picture.around([x, 0.0, 0.0], 3))), [0, 49]);
}

#[test]
fn a_row_shows_its_tint_and_each_of_its_instances_fades_by_its_own_distance() {
    let white = Model::from_box([[-0.5, 0.0, -0.5], [0.5, 0.1, 0.5]], [0.5; 3]);
    let Some(mut studio) = Studio::new([200; 2], &[("tile", &white)]) else { return };
    let mut world =
        world_of(vec![Mesh::from_size("tile", [1.0, 0.1, 1.0])], Vec::new(), flat(), 0.0);
    let mut row = Row::new("tiles", "tile", Route::Own(Path::new([[-9.0, 0.0], [9.0, 0.0]])));
    (row.tint, row.fade) = (Some(Tint::new([RED], TintBy::Random)), Some(Fade::new(20.2, 20.6)));
    world.set_row(row).unwrap();
    let picture = studio.first(&mut world, View::new([0.0, 20.0, 0.0], [0.0; 3]));
    assert_eq!([-7.0, 0.0, 7.0].map(|x| reds(&picture.around([x, 0.0, 0.0], 1))), [0, 9, 0]);
}
