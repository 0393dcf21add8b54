//! With `rapier3d`: a ball rolls into a tree, the tree is felled, and the ball rolls on.

use std::collections::HashMap;

use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, Pose, RigidBodyBuilder, Rotation, Vector};
use sward::*;

fn narrow(point: [f64; 3]) -> Vector {
    point.map(|part| part as f32).into()
}

fn shape_of(solid: Solid) -> Option<ColliderBuilder> {
    match solid {
        Solid::Capsule { ends: [a, b], radius } => {
            Some(ColliderBuilder::capsule_from_endpoints(narrow(a), narrow(b), radius as f32))
        }
        Solid::Box { center, rotation, half_size } => {
            let (half, pose) = (
                narrow(half_size),
                Pose::from_parts(narrow(center), Rotation::from_array(rotation)),
            );
            Some(ColliderBuilder::cuboid(half.x, half.y, half.z).position(pose))
        }
        _ => None,
    }
}

fn main() -> Result<(), Error> {
    let (mut pine, mut rows) =
        (Mesh::from_size("pine", [4.0, 12.0, 4.0]), Layer::new("rows", "pine"));
    pine.collider = Some(Solid::trunk(0.4, 12.0));
    (rows.pattern, rows.spacing, rows.jitter, rows.collision) =
        (Pattern::Square, 20.0, [0.0; 2], true);
    let mut rules = Rules::new(7);
    rules.meshes.push(pine);
    rules.layers.push(rows);
    let mut world =
        World::new(rules, Ground::flat(GroundDef::default(), 0.0)?, WorldDef::default())?;
    let mut viewer = Viewer::at([12.0, 0.5, 0.0]);
    (viewer.layers, viewer.collider_range) = (Layers::Colliding, 6.0);
    let viewer = world.add_viewer(viewer)?;
    world.settle();

    let (mut physics, mut colliders) = (PhysicsWorld::default(), HashMap::new());
    physics.insert_collider(
        ColliderBuilder::cuboid(100.0, 1.0, 100.0).translation(Vector::NEG_Y),
        None,
    );
    let body =
        RigidBodyBuilder::dynamic().translation(Vector::new(12.0, 0.5, 0.0)).can_sleep(false);
    let (ball, _) = physics.insert(body, ColliderBuilder::ball(0.5));
    physics.bodies[ball].add_force(Vector::X, true);

    for frame in 1..=480 {
        let position = physics.bodies[ball].translation().to_array().map(f64::from);
        if frame == 300 {
            assert!(
                (18.0..20.0).contains(&position[0]),
                "the tree at 20 m has not stopped the ball"
            );
            let tree = world.nearest(position, 2.0, &Layers::Colliding)?.expect("it touches one");
            let (layer, id) = (tree.layer.to_owned(), tree.transform.id);
            println!("The ball has stopped at {:.1} m. Felling tree {id} of {layer}.", position[0]);
            world.remove(&layer, id)?;
        }
        world.move_viewer(viewer, position)?;
        world.tick(f64::from(frame) / 60.0);
        for event in world.collider_events() {
            let (id, solid) = match event {
                ColliderEvent::Entered(new) | ColliderEvent::Moved(new) => {
                    (new.id, Some(new.solid))
                }
                ColliderEvent::Left(id) => (*id, None),
                _ => continue,
            };
            if let Some(old) = colliders.remove(&id) {
                physics.remove_collider(old);
            }
            colliders.extend(
                solid.and_then(shape_of).map(|shape| (id, physics.insert_collider(shape, None))),
            );
        }
        physics.step();
    }
    let meters = physics.bodies[ball].translation().x;
    assert!(meters > 22.0, "the ball has not rolled on");
    println!("It has rolled on to {meters:.1} m.");
    Ok(())
}
