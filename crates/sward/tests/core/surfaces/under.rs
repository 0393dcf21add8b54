//! Layers on the ground that keep out from under surfaces.

use super::*;

fn avoiding(surfaces: Vec<MeshSurface>, meters: f64) -> Rules {
    let mut rules =
        lawn(|layer| (layer.spacing, layer.avoid) = (0.3, vec![Neighbor::new("rock", meters)]));
    (rules.surfaces, rules.meshes[0].sink) = (surfaces, 0.0);
    rules.surfaces.push(MeshSurface::new("rock", Triangles::default()));
    rules
}

#[test]
fn no_grass_grows_through_a_boulder_and_what_is_buried_does_not_count() {
    let (region, ball) =
        (Region::Rect([-9.0, -9.0, 9.0, 9.0]), Shape::ball(5.0, 24).surface("rock"));
    let all = placements(&avoiding(vec![], 0.0), &plain(), region);
    // With the ball's center at a height, this is the radius of what is above the ground.
    for (height, radius, meters) in
        [(20.0, 5.0, 0.0), (0.0, 5.0, 1.5), (-3.0, 4.0, 0.0), (-3.0, 4.0, 0.7), (-5.1, -9.0, 1.0)]
    {
        let kept = placements(
            &avoiding(vec![ball.clone().at(&Transform::new(0, [0.0, height, 0.0]))], meters),
            &plain(),
            region,
        );
        for one in &all {
            let gap = one.position[0].hypot(one.position[2]) - radius - meters;
            assert!(
                gap.abs() < 0.03 || kept.contains(one) == (gap > 0.0),
                "{height}, {meters}: {one:?}"
            );
        }
    }
}

#[test]
fn grass_makes_way_for_a_surface_that_is_added_and_comes_back() {
    let (mut world, _) = watched(avoiding(vec![], 0.5), Workers::Inline, 500);
    world.settle();
    let (before, cube) = (resident(&world), Shape::cube(2.0, 1).surface("rock"));
    let id = world.add_surface(cube.clone()).unwrap();
    events_until_settled(&mut world);
    crate::law::assert_holds(&world, &world.rules(), Region::Around([0.0; 2]));
    assert!((290..340).contains(&(before.len() - resident(&world).len())));
    assert_eq!(
        world.explain([0.0; 2]).unwrap()[0].to_string(),
        "lawn: avoid keeps it 0.5 m from under the surface rock"
    );
    world.remove_surface(id).unwrap();
    events_until_settled(&mut world);
    assert!(resident(&world) == before);
}
