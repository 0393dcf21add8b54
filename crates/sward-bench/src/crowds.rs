//! A server with many viewers, who join, walk and are all teleported at once.

use std::time::{Duration, Instant};

use sward::{Layers, Viewer, ViewerId, Workers, World, WorldDef};
use sward_io::WorldFile;
use sward_scenes::Random;

use crate::job::Job;
use crate::report::{Target, figure, heading};
use crate::timing::percentile;

/// Stands in for the rest of a frame, in which the worker runs.
const FRAME: Duration = Duration::from_millis(4);
const METERS_A_FRAME: f64 = 0.1;
/// The side of the square that the players are spread over. Most of them share no chunk.
const SIDE: f64 = 20_000.0;

struct Player {
    id: ViewerId,
    position: [f64; 3],
    heading: [f64; 2],
}

struct Server {
    world: World,
    players: Vec<Player>,
    random: Random,
}

impl Server {
    /// The valley's layers on an endless plain, at a height where its trees grow.
    fn new(file: &WorldFile) -> Self {
        let ground = sward::Ground::flat(Default::default(), 40.0).unwrap();
        let mut def = WorldDef::default();
        def.workers = Workers::Threads(1);
        let world = World::new(file.rules.clone(), ground, def).unwrap();
        Self { world, players: Vec::new(), random: Random(7) }
    }

    fn anywhere(&mut self) -> [f64; 3] {
        let [x, z] = self.random.near([0.0; 2], SIDE / 2.0);
        [x, 40.0, z]
    }

    /// Adds a player who grows about 50 m of what collides, and returns the time of that call.
    fn join(&mut self, collider_range: f64) -> f64 {
        let (position, (sin, cos)) = (self.anywhere(), (2.4 * self.players.len() as f64).sin_cos());
        let mut viewer = Viewer::at(position);
        (viewer.layers, viewer.radius_scale) = (Layers::Colliding, 0.03);
        viewer.collider_range = collider_range;
        let start = Instant::now();
        let id = self.world.add_viewer(viewer).unwrap();
        let took = start.elapsed();
        self.players.push(Player { id, position, heading: [cos, sin] });
        took.as_secs_f64() * 1e6
    }

    /// Lets five players join in each frame, and returns the time of each call.
    fn fill(&mut self, players: usize, collider_range: f64) -> Vec<f64> {
        let mut micros = Vec::new();
        while self.players.len() < players {
            micros.extend((0..5).map(|_| self.join(collider_range)));
            self.frame();
        }
        micros
    }

    /// Moves every player one step and ticks. Returns the time of all those calls.
    fn frame(&mut self) -> f64 {
        for Player { position, heading, .. } in &mut self.players {
            position[0] += METERS_A_FRAME * heading[0];
            position[2] += METERS_A_FRAME * heading[1];
        }
        let start = Instant::now();
        for player in &self.players {
            self.world.move_viewer(player.id, player.position).unwrap();
        }
        self.world.tick(0.0);
        let took = start.elapsed();
        std::thread::sleep(FRAME);
        took.as_secs_f64() * 1e6
    }

    /// Whether the trees around every player have grown.
    fn has_arrived(&self) -> bool {
        let trees = Layers::only(["pines", "groves"]);
        self.players.iter().all(|it| self.world.in_sphere(it.position, 5.0, &trees).is_ok())
    }

    /// Teleports everyone, and returns the time of each frame until all have their surroundings.
    fn teleport(&mut self) -> Vec<f64> {
        (0..self.players.len()).for_each(|at| self.players[at].position = self.anywhere());
        let mut micros = vec![self.frame()];
        while !self.has_arrived() {
            assert!(micros.len() < 2000, "the players' chunks are starved");
            micros.push(self.frame());
        }
        micros
    }
}

fn report_frames(what: &str, micros: Vec<f64>) {
    let [median, high, longest] = [50, 99, 100].map(|percent| percentile(micros.clone(), percent));
    figure(&format!("{what}: median frame"), median, "µs", Target::None);
    figure("99th percentile", high / 500.0, "budgets", Target::AtMost(1.1));
    figure("longest", longest / 500.0, "budgets", Target::None);
}

pub(crate) fn run(_: &Job, players: usize) {
    let file = WorldFile::built_in();
    for (title, collider_range) in [("without colliders", 0.0), ("with colliders", 20.0)] {
        heading(&format!("A server for {players} walking players, {title}"));
        // Each call counts with the faster of two runs, which leaves out interruptions.
        let (rehearsal, mut server) =
            (Server::new(&file).fill(players, collider_range), Server::new(&file));
        let joins = server.fill(players, collider_range).into_iter().zip(rehearsal);
        let joins = Vec::from_iter(joins.map(|(one, other)| one.min(other)));
        figure("add_viewer, median", percentile(joins.clone(), 50), "µs", Target::None);
        figure("add_viewer, longest", percentile(joins, 100), "µs", Target::AtMost(500.0));
        server.world.settle();
        server.world.clear_events();
        figure("resident chunks", server.world.stats().chunks as f64, "", Target::None);
        report_frames("walking", (0..players / 2).map(|_| server.frame()).collect());

        let micros = Vec::from_iter((0..3).flat_map(|_| server.teleport()));
        figure("frames until all have arrived", (micros.len() / 3) as f64, "", Target::None);
        report_frames("all teleported at once", micros);
    }
}
