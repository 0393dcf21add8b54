//! The drawn terrain, and what stands on it.

use sward_plants::{Level, Material, Part, Vertex};
use sward_scenes::Random;

use super::*;

/// A red dot 2 cm above the pivot, and beside it a blue one as far below.
fn markers() -> Model {
    let (mut vertices, mut parts, mut materials) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (side, color)) in
        [(1.0, [1.0, 0.0, 0.0]), (-1.0, [0.0, 0.0, 1.0])].into_iter().enumerate()
    {
        let corners = [[0.0, -0.015], [0.025, -0.015], [0.0, 0.015], [0.025, 0.015]];
        vertices
            .extend(corners.map(|[x, z]| Vertex::new([side * x, side * 0.02, z], [0.0, 1.0, 0.0])));
        parts.push(Part::new(
            index,
            [0, 1, 2, 2, 1, 3].map(|corner| 4 * index as u32 + corner).into(),
        ));
        materials.push(Material::default());
        materials[index].color = color;
    }
    Model::new(materials, Level::new(vertices, parts))
}

fn is_mostly(channel: usize, pixel: &[u8; 4]) -> bool {
    i32::from(pixel[channel]) > 70 + i32::from(pixel[1])
}

#[test]
fn a_plants_base_meets_the_drawn_terrain_before_and_after_an_edit_and_a_hole_shows_the_sky() {
    let Some(mut studio) = Studio::new([560; 2], &[("marker", &markers())]) else { return };
    for surface in [
        Surface::Triangles,
        Surface::TrianglesFlipped,
        Surface::TrianglesAlternating,
        Surface::Bilinear,
    ] {
        let (mut def, random) = (GroundDef::default(), &mut Random(1));
        (def.surface, def.origin) = (surface, [-33.3, -31.6]);
        let ground = Ground::from_heights(
            def,
            65,
            &Vec::from_iter((0..65 * 65).map(|_| random.between(-0.13, 0.13) as f32)),
        )
        .unwrap();
        let (mut mesh, mut layer) =
            (Mesh::from_size("marker", [0.05; 3]), Layer::new("markers", "marker"));
        (mesh.sink, layer.spacing, layer.scale, layer.shadow.cast) = (0.0, 0.3, [1.0; 2], false);
        let (mut world, mut view) =
            (world_of(vec![mesh], vec![layer], ground, 0.0), View::new([0.0, 7.0, 0.0], [0.0; 3]));
        view.sun[1] = 70.0;
        let mut picture = studio.first(&mut world, view);
        for by in [0.0, 0.4, -0.7] {
            world.ground_mut().raise([1.0, 0.5], 8.0, by).unwrap();
            picture = if by == 0.0 { picture } else { studio.next(&mut world, view, 0.0) };
            let near = world.in_sphere([0.0; 3], 2.5, &Layers::All).unwrap();
            let is_seen = |found: &Found<'_>| {
                picture.around(found.transform.position, 2).iter().any(|pixel| is_mostly(0, pixel))
            };
            assert!(
                near.len() > 150 && near.iter().all(is_seen),
                "{surface:?} buries a plant, after {by}"
            );
            assert!(
                !picture.pixels.iter().any(|pixel| is_mostly(2, pixel)),
                "{surface:?} is under a plant, after {by}"
            );
        }

        // One sample takes its four quads with it.
        world.ground_mut().hole([-0.3, 0.4], 0.3).unwrap();
        let cut = studio.next(&mut world, view, 0.0);
        for (x, z) in (-4..=4).flat_map(|x| {
            (-4..=4).map(move |z| (-0.3 + 0.4 * f64::from(x), 0.4 + 0.4 * f64::from(z)))
        }) {
            let is_sky = cut
                .around([x, -0.3, z], 0)
                .iter()
                .all(|pixel| i32::from(pixel[0]) < 15 + i32::from(pixel[2]));
            assert_eq!(is_sky, world.ground().sample([x, z]).is_none(), "{surface:?} at {x}, {z}");
        }
    }
}

#[test]
fn the_ground_takes_the_color_of_what_grows_there_far_beyond_where_that_is_drawn() {
    let Some(mut studio) = Studio::new([160; 2], &[("grass", &Species::Grass.model(0))]) else {
        return;
    };
    let mut layer = Layer::new("meadow", "grass");
    (layer.spacing, layer.radius, layer.follow.mode) = (0.5, 1, Some(FollowMode::Clear));
    let (mut world, view) = (
        world_of(vec![Species::Grass.mesh("grass")], vec![layer], flat(), 0.0),
        View::new([500.0, 300.0, 0.0], [500.0, 0.0, 0.0]),
    );
    let greens = |picture: Picture| {
        [420.0, 500.0, 580.0]
            .map(|x| picture.around([x, 0.0, 0.0], 3).iter().all(|pixel| pixel[1] + 8 > pixel[0]))
    };
    assert_eq!(greens(studio.first(&mut world, view)), [true; 3]);
    world.ground_mut().raise([420.0, 0.0], 40.0, -1.0).unwrap();
    assert_eq!(greens(studio.next(&mut world, view, 0.0)), [false, true, true]);
    world.add_keep_out(KeepOut::new(Area::Circle([580.0, 0.0], 25.0))).unwrap();
    studio.screen.renderer.recolor_ground(Some([555.0, -25.0, 605.0, 25.0]));
    assert_eq!(greens(studio.next(&mut world, view, 0.0)), [false, true, false]);
}

#[test]
fn the_picture_is_the_same_1000_km_out() {
    let models = [("birch", &Species::Birch.model(0)), ("grass", &Species::Grass.model(0))];
    let Some(mut studio) = Studio::new([320, 180], &models) else { return };
    // A whole number of the periods of the wind and of the ground's noise.
    let [near, far] = [0.0, 62.0 * 16_384.0].map(|shift| {
        let (mut def, random) = (GroundDef::default(), &mut Random(2));
        (def.origin, def.spacing) = ([shift - 100.0, -shift - 100.0], [2.0; 2]);
        let ground = Ground::from_heights(
            def,
            101,
            &Vec::from_iter((0..101 * 101).map(|_| random.between(-0.2, 0.2) as f32)),
        )
        .unwrap();
        let mut world = world_of(
            vec![Species::Birch.mesh("birch"), Species::Grass.mesh("grass")],
            Vec::new(),
            ground,
            0.4,
        );
        for (mesh, count, reach) in [("birch", 12, 45.0), ("grass", 300, 5.0)] {
            let transforms = (0..count)
                .map(|id| (id, random.near([0.0; 2], reach)))
                .map(|(id, [x, z])| Transform::new(id, [shift + x, 0.0, z - shift]));
            world.add_placed(Placed::new(mesh, mesh, transforms.collect())).unwrap();
        }
        world.ground_mut().raise([shift, -shift], 9.0, 1.0).unwrap();
        studio.first(&mut world, View::new([shift + 0.3, 2.7, 7.1 - shift], [shift, 2.0, -shift]))
    });
    assert!(
        near.stats.candidates == 312 && differing(&near.pixels, &far.pixels) < 0.002,
        "{}",
        differing(&near.pixels, &far.pixels)
    );
}

#[test]
fn scattered_plants_1000_km_out_are_drawn_as_the_same_ones_placed_at_the_origin() {
    let Some(mut studio) = Studio::new([320, 180], &[("marker", &markers())]) else { return };
    let (mut mesh, mut layer, shift) =
        (Mesh::from_size("marker", [0.05; 3]), Layer::new("markers", "marker"), 62.0 * 16_384.0);
    (mesh.sink, layer.spacing, layer.radius, layer.shadow.cast) = (0.0, 0.2, 20, false);
    let mut far = world_of(vec![mesh.clone()], vec![layer], flat(), 0.0);
    far.add_viewer(Viewer::at([shift, 0.0, shift])).unwrap();
    let view = |at: f64| View::new([at + 0.013, 1.5, at + 0.007], [at + 0.013, 0.0, at + 0.007]);
    let scattered = studio.first(&mut far, view(shift));
    let found = far.in_sphere([shift, 0.0, shift], 2.5, &Layers::All).unwrap().into_iter();
    let moved = found.map(|Found { mut transform, .. }| {
        transform.position =
            (DVec3::from(transform.position) - DVec3::new(shift, 0.0, shift)).into();
        transform
    });
    let mut near = world_of(vec![mesh], Vec::new(), flat(), 0.0);
    near.add_placed(Placed::new("markers", "marker", moved.collect())).unwrap();
    let [far, near] = [scattered, studio.first(&mut near, view(0.0))]
        .map(|picture| Vec::from_iter(picture.pixels.iter().map(|pixel| is_mostly(0, pixel))));
    let (red, apart) = (
        far.iter().filter(|&&is_red| is_red).count(),
        far.iter().zip(near).filter(|(a, b)| **a != *b).count(),
    );
    assert!(red > 1000 && apart < red / 8, "{apart} of {red}");
}

#[test]
fn a_small_hole_does_not_swell_with_distance_and_no_pixel_is_black_opposite_the_sun() {
    let Some(mut studio) = Studio::new([257; 2], &[]) else { return };
    let (mut world, mut view) =
        (world_of(Vec::new(), Vec::new(), flat(), 0.0), View::new([30.0, 2100.0, 0.0], [0.0; 3]));
    let whole = studio.first(&mut world, view);
    world.ground_mut().hole([0.0; 2], 0.5).unwrap();
    assert!(studio.next(&mut world, view, 0.0).pixels == whole.pixels);

    (view.camera, view.look_at, view.sun) = (
        [0.0, 10.0, 0.0],
        [-78.809_254_396_864_18, -44.463_903_501_502_706, 28.684_222_785_171_39],
        [110.0, 33.0],
    );
    assert!(studio.next(&mut world, view, 0.0).pixels.iter().all(|pixel| pixel[1] > 20));
}
