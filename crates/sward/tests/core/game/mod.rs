//! A world to play in: shaping it, felling, queries, saves, and why things grow.

mod avoiding;
mod changing;
mod deltas;
mod explaining;
mod felling;
mod logging;
mod patches;
mod queries;
mod revising;
mod saves;
mod shaping;
mod snapshots;

use std::collections::BTreeMap;

use sward::*;

/// Instances by their ids.
type Plants = BTreeMap<u64, Placement>;

fn rules_of(layers: impl IntoIterator<Item = Layer>) -> Rules {
    let mut rules = Rules::new(11);
    rules.meshes.push(Mesh::from_size("m", [1.0, 4.0, 1.0]));
    rules.layers.extend(layers);
    rules
}

fn layer(name: &str, spacing: f64) -> Layer {
    let mut layer = Layer::new(name, "m");
    layer.spacing = spacing;
    layer
}

fn flat() -> Ground {
    Ground::flat(GroundDef::default(), 0.0).unwrap()
}

fn square(center: [f64; 2], half: f64) -> Region {
    Region::Rect([center[0] - half, center[1] - half, center[0] + half, center[1] + half])
}

fn plants_of(preview: &Preview, name: &str) -> Plants {
    let mut plants = Plants::new();
    preview.for_each_batch(|batch| {
        plants.extend(
            batch
                .placements()
                .filter(|_| batch.layer().name == name)
                .map(|plant| (plant.id, plant)),
        );
    });
    plants
}

fn grown(rules: &Rules, ground: &Ground, region: Region, name: &str) -> Plants {
    plants_of(&Preview::new(rules, ground, region).unwrap(), name)
}

fn inline() -> WorldDef {
    let mut def = WorldDef::default();
    def.workers = Workers::Inline;
    def
}

/// Makes a world that is settled around the origin, and clears its events.
fn running(rules: &Rules, ground: &Ground) -> World {
    let mut world = World::new(rules.clone(), ground.clone(), inline()).unwrap();
    world.add_viewer(Viewer::at([0.0; 3])).unwrap();
    world.settle();
    world.tick(0.0);
    world.tick(0.0);
    world
}

fn on_plane(plant: &Placement) -> glam::DVec2 {
    glam::DVec2::new(plant.position[0], plant.position[2])
}

/// The plain distance from an area, and 0 inside it.
fn gap(area: &Area, point: glam::DVec2) -> f64 {
    let to_line = |a: [f64; 2], b: [f64; 2]| {
        let (a, line) = (glam::DVec2::from(a), glam::DVec2::from(b) - glam::DVec2::from(a));
        point.distance(a + line * ((point - a).dot(line) / line.length_squared()).clamp(0.0, 1.0))
    };
    match area {
        Area::Circle(center, radius) => point.distance((*center).into()) - radius,
        Area::Rect([x0, z0, x1, z1]) => {
            point.distance(point.clamp([*x0, *z0].into(), [*x1, *z1].into()))
        }
        Area::Path(points, width) => {
            points.windows(2).map(|p| to_line(p[0], p[1])).fold(f64::MAX, f64::min) - width / 2.0
        }
        Area::Polygon(points) => {
            let edges = || points.iter().zip(points.iter().cycle().skip(1));
            let winding: f64 = edges()
                .map(|(a, b)| {
                    (glam::DVec2::from(*a) - point).angle_to(glam::DVec2::from(*b) - point)
                })
                .sum();
            if winding.abs() > 3.0 {
                0.0
            } else {
                edges().map(|(a, b)| to_line(*a, *b)).fold(f64::MAX, f64::min)
            }
        }
        _ => unreachable!(),
    }
    .max(0.0)
}

fn only_takes_away(fewer: &Plants, all: &Plants) -> bool {
    fewer.len() < all.len() && fewer.iter().all(|(id, plant)| all.get(id) == Some(plant))
}

#[test]
fn a_server_its_clients_and_late_joiners_agree_whatever_their_schedules() {
    let seeds = std::env::var("SWARD_SEEDS").map_or(10, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let [mut one, mut other] =
            [(1, Simd::scalar(), Workers::Inline), (2, Simd::best(), Workers::Threads(2))].map(
                |(schedule, simd, workers)| {
                    sward_scenes::Game::new(seed, 100 * schedule + seed, simd, workers)
                },
            );
        for _ in 0..2 {
            assert_eq!(one.round(35), other.round(35), "seed {seed}");
        }
        assert!(one.deltas > 10);
    }
}

#[test]
fn the_same_play_again_and_again_takes_no_more_memory() {
    let mut game = sward_scenes::Game::new(3, 3, Simd::best(), Workers::Inline);
    game.round(20);
    let save = game.peers[0].world.save();
    // At its default capacity, the journal would keep growing for a hundred rounds.
    game.peers.iter_mut().for_each(|peer| peer.world.ground_mut().set_journal_capacity(8));
    let mut total = 0;
    let held = Vec::from_iter((0..14).map(|_| {
        let memory = allocation_counter::measure(|| {
            game.reseed(1);
            game.round(100);
            game.load(&save);
            game.round(0);
        });
        total += memory.bytes_current;
        total
    }));
    let least = |rounds: &[i64]| *rounds.iter().min().unwrap();
    assert!(least(&held[11..]) - least(&held[4..7]) < 2000, "{held:?}");
}
