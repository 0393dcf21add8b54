//! A server, a client and a late joiner, each with its own budget and threads. No plant is sent,
//! and all three end with the same ones.

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use sward::*;

const CHECKED: Region = Region::Rect([-60.0, -60.0, 60.0, 60.0]);

enum Message {
    Save(Vec<u8>),
    Delta(Vec<u8>),
}

/// What every machine loads for itself.
fn level(workers: Workers, budget_micros: u64, makes_deltas: bool) -> Result<World, Error> {
    let (mut rules, mut forest, mut grass) =
        (Rules::new(7), Layer::new("forest", "pine"), Layer::new("grass", "tuft"));
    (forest.spacing, forest.avoid) = (4.0, vec![Neighbor::new("forest", 5.0)]);
    (grass.radius, grass.avoid) = (60, vec![Neighbor::new("forest", 1.0)]);
    rules.meshes =
        vec![Mesh::from_size("pine", [4.0, 12.0, 4.0]), Mesh::from_size("tuft", [0.4; 3])];
    rules.layers = vec![forest, grass];
    let mut def = WorldDef::default();
    (def.workers, def.budget, def.makes_deltas) =
        (workers, Duration::from_micros(budget_micros), makes_deltas);
    let mut world = World::new(rules, Ground::flat(GroundDef::default(), 0.0)?, def)?;
    world.add_viewer(Viewer::at([0.0; 3]))?;
    Ok(world)
}

/// The digest for spotting a desync, and that of the batches which it would draw.
fn digests(world: &mut World) -> Result<[Digest; 2], Error> {
    world.settle();
    Ok([world.digest(CHECKED)?, world.batches().map(|(_, batch)| batch).collect()])
}

fn follow(mut world: World, messages: Receiver<Message>) -> Result<[Digest; 2], Error> {
    for message in messages {
        let warnings = match message {
            Message::Save(bytes) => world.load(&bytes)?,
            Message::Delta(bytes) => world.apply_delta(&bytes)?,
        };
        warnings.iter().for_each(|warning| eprintln!("{warning}"));
        world.tick(0.0);
    }
    digests(&mut world)
}

fn main() -> Result<(), Error> {
    let mut server = level(Workers::Threads(2), 2000, true)?;
    let garden = server.add_placed(Placed::new("garden", "pine", Vec::new()))?;
    let (mut peers, mut bytes_sent) = (Vec::new(), 0);
    for frame in 0..40 {
        if let Some((workers, budget)) =
            [(0, (Workers::Inline, 50)), (25, (Workers::Threads(1), 500))]
                .into_iter()
                .find_map(|(at, peer)| (at == frame).then_some(peer))
        {
            let (sender, messages) = channel();
            sender.send(Message::Save(server.save())).expect("it is listening");
            let world = level(workers, budget, false)?;
            peers.push((sender, std::thread::spawn(move || follow(world, messages))));
        }
        let at @ [x, z] = [2.0 * frame as f64 - 40.0, (frame % 7) as f64 * 9.0 - 30.0];
        match frame % 4 {
            0 => server.ground_mut().raise(at, 6.0, -1.5)?,
            1 => server.remove_in(&Area::Circle(at, 8.0), &Layers::only(["forest"]))?,
            2 => _ = server.add_keep_out(KeepOut::new(Area::Rect([x, z, x + 8.0, z + 5.0])))?,
            _ => server.plant(garden, &[Transform::new(frame, [x, 0.0, z])])?,
        }
        server.tick(frame as f64 / 60.0);
        if let Some(delta) = server.take_delta()? {
            bytes_sent += delta.len();
            peers.iter().for_each(|(sender, _)| {
                sender.send(Message::Delta(delta.clone())).expect("it is listening")
            });
        }
    }

    let expected = digests(&mut server)?;
    println!("server: {}, after {bytes_sent} bytes of deltas", expected[0]);
    for (name, (sender, thread)) in ["client", "late joiner"].into_iter().zip(peers) {
        drop(sender);
        let found = thread.join().expect("it does not panic")?;
        println!("{name}: {}", found[0]);
        assert_eq!(found, expected);
    }
    Ok(())
}
