//! Surfaces, and the plants on them.

use sward_scenes::Shape;

use super::*;

fn is_red(pixel: &[u8; 4]) -> bool {
    f32::from(pixel[0]) > 10.0 + 1.5 * f32::from(pixel[1])
}

#[test]
fn a_surface_is_drawn_where_it_is_with_its_shadow_and_its_model_until_it_goes() {
    let Some(mut studio) = Studio::new([200; 2], &[]) else { return };
    let mut world = world_of(vec![], vec![], flat(), 0.0);
    let mut view = View::new([0.0, 14.0, 22.0], [0.0, 3.0, 0.0]);
    view.sun = [0.0, 90.0];
    let empty = studio.first(&mut world, view);
    let cube = Shape::cube(2.0, 1).surface("rock").at(&Transform::new(0, [-5.0, 7.0, 0.0]));
    let id = world.add_surface(cube.clone()).unwrap();
    let plain = studio.next(&mut world, view, 0.0);
    let light = |picture: &Picture, x| mean_green(&picture.around([x, 0.0, 0.0], 3));
    assert!(
        light(&plain, -5.0) < 0.8 * light(&empty, -5.0) && light(&plain, 5.0) == light(&empty, 5.0)
    );
    assert!(differing(&plain.around(cube.position, 5), &empty.around(cube.position, 5)) > 0.5);
    assert_eq!(plain.stats.terrain_triangles, empty.stats.terrain_triangles + 12);
    assert_eq!(studio.next(&mut world, view, 0.0).stats.terrain_bytes, 0);

    let red = Model::from_box([[-2.0; 3], [2.0; 3]], [0.8, 0.0, 0.0]);
    studio.screen.renderer.set_surface_model(&cube.triangles, &red).unwrap();
    world.move_surface(id, [5.0, 7.0, 0.0], [0.0, 0.6, 0.0, 0.8]).unwrap();
    let moved = studio.next(&mut world, view, 0.0);
    assert!(moved.around([5.0, 7.0, 0.0], 5).iter().all(is_red));
    assert!(
        light(&moved, 5.0) < 0.8 * light(&empty, 5.0) && light(&moved, -5.0) == light(&empty, -5.0)
    );
    world.remove_surface(id).unwrap();
    assert!(studio.next(&mut world, view, 0.0).pixels == empty.pixels);
}

#[test]
fn plants_on_a_wall_stand_out_from_it_in_their_tints_and_go_where_it_goes() {
    let white = Model::from_box([[-0.2, 0.0, -0.2], [0.2, 1.0, 0.2]], [0.5; 3]);
    let Some(mut studio) = Studio::new([240; 2], &[("peg", &white)]) else { return };
    let mut layer = Layer::new("pegs", "peg");
    (layer.on, layer.align, layer.scale) = (vec!["rock".into()], true, [1.0; 2]);
    layer.tint = Some(Tint::new([[0, 255, 0], [255, 0, 0]], TintBy::Mask("vertex_red".into())));
    let meshes = vec![Mesh::from_size("peg", [0.4, 1.0, 0.4])];
    let mut world = world_of(meshes, vec![layer], Ground::none(), 0.0);
    let id =
        world.add_surface(Shape::sheet(1, |a, b| [5.0 * a, 5.0 * b, 0.0]).surface("rock")).unwrap();
    let mut view = View::new([0.0, 0.0, 16.0], [0.0; 3]);
    view.sun = [0.0, 20.0];
    // Half a turn around Z puts the red end on the left.
    for (rotation, red_side) in [([0.0, 0.0, 0.0, 1.0], 1.0), ([0.0, 0.0, 1.0, 0.0], -1.0)] {
        world.move_surface(id, [0.0; 3], rotation).unwrap();
        let picture = studio.next(&mut world, view, 0.0);
        let all = world.batches().flat_map(|(_, batch)| batch.placements());
        let ends = Vec::from_iter(all.map(|one| one.position).filter(|at| at[0].abs() > 2.0));
        assert!(ends.len() > 20);
        for [x, y, z] in ends {
            let [red, green, ..] = picture.around([x, y, z + 1.0], 0)[0].map(i32::from);
            assert!((red - green) * (x * red_side).signum() as i32 > 20, "{x}: {red} and {green}");
        }
    }
}
