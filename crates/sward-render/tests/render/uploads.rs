//! Only what has changed goes to the GPU.

use super::*;

#[test]
fn a_still_frame_uploads_no_instance_an_edit_only_its_own_and_the_picture_is_as_from_nothing() {
    let cube = Model::from_box([[-0.1, 0.0, -0.1], [0.1, 0.3, 0.1]], [0.2; 3]);
    let Some(mut studio) = Studio::new([200, 120], &[("cube", &cube)]) else { return };
    let mut layer = Layer::new("cubes", "cube");
    (layer.spacing, layer.radius, layer.fade) = (1.0, 150, Some(Fade::new(30.0, 40.0)));
    let mut world =
        world_of(vec![Mesh::from_size("cube", [0.2, 0.3, 0.2])], vec![layer], flat(), 0.3);
    let row = (0..3000).map(|id| Transform::new(id, [id as f64 - 1500.0, 0.5, 0.0]));
    let row = world.add_placed(Placed::new("row", "cube", row.collect())).unwrap();
    let view = View::new([0.0, 9.0, 12.0], [0.0; 3]);
    let first = studio.first(&mut world, view).stats;
    assert_eq!(first.instance_bytes, 16 * world.stats().instances as u64 + 64 * 3000);
    assert!(first.instance_bytes > 1 << 20, "the buffer has not had to grow");

    let still = studio.next(&mut world, view, 1.0).stats;
    let turned = studio.next(&mut world, View::new([0.0, 9.0, 12.0], [50.0, 0.0, 40.0]), 2.0).stats;
    // The terrain's detail is made when the camera first sees it, and is then kept.
    let back = studio.next(&mut world, view, 2.0).stats;
    assert_eq!([still, back].map(|stats| stats.instance_bytes + stats.terrain_bytes), [0; 2]);
    assert_eq!(turned.instance_bytes, 0);
    world
        .ground_mut()
        .raise([4.0, 3.0], 4.0, 1.0)
        .and(world.ground_mut().hole([-4.0, 0.0], 1.5))
        .unwrap();
    let edited = studio.next(&mut world, view, 3.0).stats.instance_bytes;
    assert!(edited > 0 && edited < 4 * 16 * 1024, "{edited}");

    world
        .plant(
            row,
            &Vec::from_iter(
                (0..40).map(|id| Transform::new(5000 + id, [id as f64 / 4.0, 1.0, -3.0])),
            ),
        )
        .unwrap();
    world.remove("row", 1502).unwrap();
    let followed = studio.next(&mut world, view, 0.0);
    assert!(differing(&followed.pixels, &studio.first(&mut world, view).pixels) < 0.001);
    world.remove_placed(row).and(world.remove_layer("cubes")).unwrap();
    assert_eq!(studio.next(&mut world, view, 0.0).stats.candidates, 0);
}
