//! A host's loop: walks through a forest, digs, and mirrors the batches as a renderer would.

use std::collections::HashMap;
use std::time::Duration;

use sward::{Event, Ground, GroundDef, Layer, Mesh, Rules, Viewer, World, WorldDef};

fn main() -> Result<(), sward::Error> {
    let mut forest = Layer::new("forest", "pine");
    forest.spacing = 4.0;
    forest.biome = Some([0.3, 1.0]);
    let mut rules = Rules::new(7);
    rules.meshes.push(Mesh::from_size("pine", [4.0, 12.0, 4.0]));
    rules.layers.push(forest);

    let ground = Ground::flat(GroundDef::default(), 0.0)?;
    let mut world = World::new(rules, ground, WorldDef::default())?;
    let player = world.add_viewer(Viewer::at([0.0; 3]))?;
    world.settle(); // Behind a loading screen.

    let mut gpu_buffers = HashMap::new();
    for seconds in (0..600).map(|frame| f64::from(frame) / 60.0) {
        world.move_viewer(player, [30.0 * seconds, 0.0, 0.0])?;
        world.ground_mut().raise([30.0 * seconds, 10.0], 4.0, -0.1)?;
        world.tick(seconds);
        for &event in world.events() {
            if let Event::BatchAdded(id) | Event::BatchChanged(id, _) = event {
                let batch = world.batch(id).expect("it is resident");
                gpu_buffers.insert(id, batch.bytes().to_vec());
            } else if let Event::BatchRemoved(id, _release) = event {
                gpu_buffers.remove(&id);
            }
        }
        std::thread::sleep(Duration::from_millis(1)); // The rest of the frame.
    }
    println!("{} pines in {} buffers", world.stats().instances, gpu_buffers.len());
    Ok(())
}
