//! Compares queries with `parry3d` run on every instance, and tests the colliders of several
//! viewers.

use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{Ray, distance};
use parry3d::shape::SharedShape;
use sward_scenes::{Peer, Random, Scene};

use super::*;

/// Every instance's name, with its shape around the scene's center.
type Shapes = Vec<((String, u64), Pose, SharedShape)>;

fn shapes(world: &World, [x, z]: [f64; 2]) -> Shapes {
    let scattered = world.batches().flat_map(|(_, b)| {
        b.placements().map(move |p| (b.layer().key(), b.mesh(), Transform::from(p)))
    });
    let placed = world
        .placed_groups()
        .flat_map(|(_, g)| g.shown().iter().map(move |&on| (g.name(), g.mesh(), on)));
    let shape = |(layer, mesh, on): (&str, &Mesh, Transform)| {
        let (scale, narrow) =
            (Vector::from(on.scale), |point: [f64; 3]| Vector::from(point.map(|part| part as f32)));
        let pose = Pose::from_parts(
            narrow([on.position[0] - x, on.position[1], on.position[2] - z]),
            Rotation::from_array(on.rotation),
        );
        let [low, high] = mesh.bounds.map(|corner| narrow(corner) * scale);
        let (offset, shape) = match mesh.collider {
            Some(Solid::Capsule { ends: [a, b], radius }) => (
                Vector::ZERO,
                SharedShape::capsule(
                    narrow(a) * scale,
                    narrow(b) * scale,
                    radius as f32 * scale.x.max(scale.z),
                ),
            ),
            _ => (
                (low + high) / 2.0,
                SharedShape::new(parry3d::shape::Cuboid::new((high - low) / 2.0)),
            ),
        };
        ((layer.to_owned(), on.id), pose * Pose::from_translation(offset), shape)
    };
    scattered.chain(placed).map(shape).collect()
}

fn name(found: &Found<'_>) -> (String, u64) {
    (found.layer.to_owned(), found.transform.id)
}

#[test]
fn each_query_finds_what_parry_finds_among_all_instances() {
    const HAIR: f32 = 3e-3;
    let mut hits = [0; 3];
    for seed in 0..10 {
        let (scene, random) = (Scene::shaped(seed), &mut Random(seed));
        let (mut def, levels) = (inline(), Simd::available());
        def.simd = levels[seed as usize / 2 % levels.len()];
        let (mut world, [x, z]) = (Peer::new(&scene, def).world, scene.center);
        world.ground_mut().raise(scene.center, 12.0, 6.0).unwrap();
        world.request_region(square(scene.center, 80.0), Layers::All).unwrap();
        world.settle();
        // Filling the gaps takes the chunks out of their order.
        if seed % 2 == 1 {
            world
                .remove_in(
                    &Area::Path(vec![[x - 60.0, z - 50.0], [x + 60.0, z + 40.0]], 6.0),
                    &Layers::All,
                )
                .unwrap();
            world.settle();
        }
        let all = shapes(&world, scene.center);
        for _ in 0..12 {
            let (layers, [px, pz]) = (
                if random.chance(0.5) { Layers::All } else { Layers::only(["trees", "orchard"]) },
                random.near([0.0; 2], 30.0),
            );
            let chosen = || {
                all.iter().filter(|(name, ..)| {
                    layers == Layers::All || ["trees", "orchard"].contains(&&*name.0)
                })
            };
            let y =
                scene.ground.sample([x + px, z + pz]).map_or(0.0, |ground| ground.height.into())
                    + random.between(0.0, 4.0);
            let (point, local) = ([x + px, y, z + pz], Vector::new(px as f32, y as f32, pz as f32));
            let agree = |found: &[Found<'_>], gap: &dyn Fn(&Pose, &SharedShape) -> f32| {
                let found: Vec<_> = found.iter().map(name).collect();
                assert!(chosen().all(|(name, pose, shape)| if found.contains(name) {
                    gap(pose, shape) < HAIR
                } else {
                    gap(pose, shape) > 0.0
                }));
                found.len()
            };

            let (radius, meters) =
                (random.between(0.0, 9.0), |pose: &Pose, shape: &SharedShape| {
                    shape.distance_to_point(pose, local, true)
                });
            let within = world.in_sphere(point, radius, &layers).unwrap();
            hits[0] +=
                agree(&within, &|pose, shape| meters(pose, shape) - radius as f32 + HAIR / 2.0);
            assert!(within.is_sorted_by_key(|found| found.distance));
            within.iter().take(3).for_each(|f| {
                assert_eq!(
                    world.find(f.layer, f.transform.id).unwrap().unwrap().transform,
                    f.transform
                )
            });
            let least =
                chosen().map(|(_, pose, shape)| meters(pose, shape)).fold(f32::MAX, f32::min);
            assert!(
                (world.nearest(point, 45.0, &layers).unwrap().unwrap().distance as f32 - least)
                    .abs()
                    < HAIR
            );

            let half = [(); 3].map(|()| random.between(0.0, 6.0));
            let cuboid = parry3d::shape::Cuboid::new(half.map(|half| half as f32).into());
            let within = world
                .in_box([-1.0, 1.0].map(|way| [0, 1, 2].map(|a| point[a] + way * half[a])), &layers)
                .unwrap();
            hits[1] += agree(&within, &|pose, shape| {
                distance(&Pose::from_translation(local), &cuboid, pose, &**shape).unwrap().distance
            });

            let direction = Vector::from(random.unit()) * Vector::new(1.0, 0.2, 1.0);
            let ray = Ray::new(local, direction.normalize());
            let first = chosen()
                .filter_map(|(_, pose, shape)| shape.cast_ray(pose, &ray, 40.0, true))
                .reduce(f32::min);
            let found = world
                .cast_ray(point, direction.to_array().map(f64::from), 40.0, &layers)
                .unwrap()
                .map(|found| found.distance as f32);
            assert!(
                (found.unwrap_or(99.0) - first.unwrap_or(99.0)).abs() < 0.02,
                "{found:?}, not {first:?}"
            );
            hits[2] += usize::from(found.is_some());
        }
    }
    assert!(hits[0] > 1000 && hits[1] > 500 && hits[2] > 30, "{hits:?}");
}

#[test]
fn what_is_not_resident_or_not_loaded_never_reads_as_empty() {
    let mut def = GroundDef::default();
    def.origin = [-500.0; 2];
    let mut world = running(
        &rules_of([layer("a", 2.0)]),
        &Ground::from_heights(def, 1001, &vec![0.0; 1001 * 1001]).unwrap(),
    );
    let errors = |world: &World, point @ [x, _, z]: [f64; 3]| {
        let id = world.explain([x, z]).unwrap()[0].id;
        [
            world.in_sphere(point, 5.0, &Layers::All).err(),
            world.in_box([point, point], &Layers::All).err(),
            world.nearest(point, 9.0, &Layers::All).err(),
            world.cast_ray(point, [0.0, -1.0, 0.0], 9.0, &Layers::All).err(),
            world.find("a", id).err(),
        ]
    };
    assert_eq!(errors(&world, [400.0, 1.0, 0.0]), [const { Some(Error::NotResident) }; 5]);
    assert_eq!(errors(&world, [9000.0, 1.0, 0.0]), [const { None }; 5]);
    // A hit that comes before the first chunk that is not resident is a valid answer.
    assert!(
        world.cast_ray([0.0, 1.0, 0.0], [1.0, 0.0, 0.1], 450.0, &Layers::All).unwrap().is_some()
    );
    assert_eq!(
        world.cast_ray([0.0, 99.0, 0.0], [1.0, 0.0, 0.1], 450.0, &Layers::All).err(),
        Some(Error::NotResident)
    );

    world.ground_mut().unload([490, 490], [20, 20]).unwrap();
    world.settle();
    assert_eq!(errors(&world, [0.0, 1.0, 0.0]), [const { Some(Error::MissingGround) }; 5]);
    assert_eq!(world.digest(square([0.0; 2], 5.0)), Err(Error::MissingGround));
    world.ground_mut().load_heights([490, 490], 20, &[0.0; 400]).unwrap();
    world.set_budget(std::time::Duration::ZERO);
    while !world.is_settled() {
        assert!(!world.in_sphere([0.0; 3], 5.0, &Layers::All).is_ok_and(|found| found.is_empty()));
        world.tick(0.0);
    }
    assert_eq!(errors(&world, [0.0, 1.0, 0.0]), [const { None }; 5]);
    assert_eq!(
        world.in_sphere([0.0; 3], 1.0, &Layers::only(["b"])).err(),
        Some(Error::UnknownLayer("b".to_owned()))
    );
    assert!(
        world.in_sphere([0.0; 3], -1.0, &Layers::All).is_err()
            && world.cast_ray([0.0; 3], [0.0; 3], 1.0, &Layers::All).is_err()
    );
    assert!(world.in_box([[1.0; 3], [0.0; 3]], &Layers::All).is_err());
}

#[test]
fn viewers_share_colliders_which_move_with_the_ground_and_leave_with_the_last() {
    let mut rules = rules_of([layer("trees", 4.0), layer("grass", 1.0)]);
    rules.layers[0].collision = true;
    let (mut world, mut viewer) = (running(&rules, &flat()), Viewer::at([0.0; 3]));
    let counts = |world: &mut World| {
        world.settle();
        let count = |kind: fn(&ColliderEvent) -> bool| {
            world.collider_events().iter().filter(|event| kind(event)).count()
        };
        [
            count(|e| matches!(e, ColliderEvent::Entered(c) if &*c.layer == "trees")),
            count(|e| matches!(e, ColliderEvent::Moved(_))),
            count(|e| matches!(e, ColliderEvent::Left(_))),
        ]
    };
    assert_eq!(counts(&mut world), [0; 3]);
    viewer.collider_range = 8.0;
    let [first, second] = [(); 2].map(|()| world.add_viewer(viewer.clone()).unwrap());
    let near = world.in_sphere([0.0; 3], 10.0, &Layers::Colliding).unwrap().len();
    assert_eq!(counts(&mut world), [near, 0, 0]);
    // Pacing back and forth changes nothing after the first step.
    let paces = [2.5, 0.6, 2.5, 0.6]
        .map(|x| world.move_viewer(first, [x, 0.0, 0.0]).map(|()| counts(&mut world)).unwrap());
    assert!(paces[0][0] > 0 && paces[1..] == [[0; 3]; 3] && !world.has_work());
    world.ground_mut().raise([0.0; 2], 40.0, -0.01).unwrap();
    world.remove_viewer(first).unwrap();
    assert_eq!(counts(&mut world)[2], paces[0][0]);
    world.ground_mut().raise([0.0; 2], 40.0, -0.01).unwrap();
    assert_eq!(counts(&mut world), [0, near, 0]);
    world.remove_viewer(second).unwrap();
    assert_eq!(counts(&mut world), [0, 0, near]);
}
