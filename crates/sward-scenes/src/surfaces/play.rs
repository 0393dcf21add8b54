//! Random play on voxels, a ship, a planet and placed boulders, which checks the world after each tick.

use sward::*;

use super::{Shape, Voxels};
use crate::{AfterTick, Mirror, Random};

const LAYERS: [&str; 3] = ["moss", "ferns", "grass"];
const REGION: Region = Region::Rect([-45.0, -45.0, 45.0, 45.0]);
const BLOCKS: [[i32; 3]; 4] = [[0, 0, 0], [-1, 0, 0], [0, 0, -1], [-1, 0, -1]];

/// What is played depends only on the seed, and when it ticks only on the schedule.
pub struct SurfacePlay {
    /// The world that is played in. It makes deltas.
    pub world: World,
    /// Called after each tick.
    pub after_tick: Option<AfterTick>,
    /// How many times the world has ticked.
    pub ticks: usize,
    /// A world that gets the same rules and surfaces, and the deltas. It ticks only after a load.
    client: World,
    voxels: Voxels,
    /// The ids in the world and in the client.
    blocks: [Option<[SurfaceId; 2]>; 4],
    ship: [SurfaceId; 2],
    viewer: ViewerId,
    mirror: Mirror,
    random: Random,
    schedule: Random,
}

impl Random {
    /// Makes a layer on surfaces that uses some of each key that works there.
    pub fn layer_on_surfaces(&mut self, name: &str) -> Layer {
        let mut layer = Layer::new(name, "tuft");
        layer.on = ["voxels", "ship", "planet", "boulders"].map(String::from).into();
        layer.on.remove(1 + self.below(3));
        layer.meshes =
            ["tuft", "tree"].map(|mesh| MeshChoice::by_weight(mesh, self.between(1.0, 3.0))).into();
        (layer.pattern, layer.spacing) =
            (self.pick(&[Pattern::Hex, Pattern::Square]), self.pick(&[0.7, 1.0, 2.3]));
        (layer.view_distance, layer.density) = (Some(25.0), self.pick(&[1.0, 0.6]));
        (layer.jitter[1], layer.rotate) = (self.pick(&[0.0, 0.4, 2.5]), self.chance(0.8));
        (layer.align, layer.max_tilt) = (self.chance(0.7), self.pick(&[180.0, 30.0, 120.0]));
        (layer.lean, layer.edge_scale) = (self.pick(&[0.0, 15.0]), self.pick(&[1.0, 0.5]));
        layer.slope = self.pick(&[None, Some([0.0, 50.0]), Some([10.0, 180.0])]);
        layer.altitude = self.pick(&[None, None, Some([2.0, 25.0])]);
        layer.biome = self.pick(&[None, None, Some([0.2, 0.9])]);
        (layer.soft.slope, layer.soft.altitude, layer.soft.biome) =
            self.pick(&[(0.0, 0.0, 0.0), (20.0, 3.0, 0.1)]);
        layer.clumps = self.chance(0.3).then(|| Clumps::new(6.0, 0.6));
        layer.mask = self.pick(&[None, Some("vertex_red"), Some("paint")]).map(String::from);
        layer.avoid.extend(self.chance(0.3).then(|| Neighbor::new(name, 1.3 * layer.spacing)));
        let by = [
            TintBy::Random,
            TintBy::Noise(5.0),
            TintBy::Altitude([0.0, 30.0]),
            TintBy::Mask("vertex_green".into()),
        ];
        layer.tint = by.get(self.below(6)).map(|by| Tint::new([[9, 99, 9], [255; 3]], by.clone()));
        layer.collision = self.chance(0.5);
        layer
    }

    fn point(&mut self, reach: f64) -> [f64; 3] {
        [self.between(-reach, reach), self.between(0.0, 12.0), self.between(-reach, reach)]
    }

    fn rotation(&mut self) -> [f32; 4] {
        let parts = [(); 4].map(|()| self.between(-1.0, 1.0));
        parts.map(|part| (part / parts.iter().map(|it| it * it).sum::<f64>().sqrt()) as f32)
    }
}

/// Returns the rules, and the boulders that some of their surfaces belong to.
fn level(random: &mut Random) -> (Rules, Placed) {
    let mut rules = Rules::new(random.bits());
    rules.biome.size = 12.0;
    rules.meshes =
        vec![Mesh::from_size("tuft", [0.3; 3]), Mesh::from_size("tree", [1.0, 3.0, 1.0])];
    rules.meshes[1].set_foot(Some(Foot::new([0.0; 3], 0.3)));
    rules.masks.push(Mask::blank("paint", 0.8));
    rules.layers = LAYERS[..2].iter().map(|name| random.layer_on_surfaces(name)).collect();
    rules.layers.push(Layer::new("grass", "tuft"));
    rules.layers[2].avoid = vec![Neighbor::new("boulders", 0.0), Neighbor::new("voxels", 1.0)];

    let mut planet = Shape::ball(7.0, 6).surface("planet");
    (planet.position, planet.center) = ([25.0, 20.0, -20.0], Some([25.0, 20.0, -20.0]));
    let boulder = |id| {
        let [x, _, z] = random.point(30.0);
        Transform {
            rotation: random.rotation(),
            scale: [1.0, 1.5, -1.0],
            ..Transform::new(id, [x, 0.0, z])
        }
    };
    let mut stones = Placed::new("stones", "tree", (0..5).map(boulder).collect());
    stones.saved = false;
    let shape = Shape::ball(2.5, 3).surface("").triangles;
    rules.surfaces = stones.surfaces("boulders", &shape, &rules, &Ground::none()).unwrap();
    rules.surfaces.push(planet);
    (rules, stones)
}

impl SurfacePlay {
    /// Starts a world.
    pub fn new(seed: u64, schedule: u64, mut def: WorldDef) -> Self {
        let mut random = Random(seed);
        let ((rules, stones), voxels) = (level(&mut random), Voxels { side: 12, digs: Vec::new() });
        let mut client_def = WorldDef::default();
        (client_def.workers, def.makes_deltas) = (Workers::Inline, true);
        let (mut worlds, mut mirror) = (
            [def, client_def].map(|def| {
                let mut world = World::new(
                    rules.clone(),
                    Ground::flat(GroundDef::default(), 0.0).unwrap(),
                    def,
                )
                .unwrap();
                world.add_placed(stones.clone()).unwrap();
                world
            }),
            Mirror::default(),
        );
        let group = Owner::Placed(worlds[0].placed_named("stones").unwrap());
        mirror.host_wrote(group, &stones.transforms, |_| true);
        let mut ship = Shape::cube(1.0, 1).surface("ship");
        (ship.position, ship.scale) = ([300.0, 5.0, 0.0], [6.0, 2.0, 3.0]);
        let mut add = |surface: MeshSurface| {
            worlds.each_mut().map(|it| it.add_surface(surface.clone()).unwrap())
        };
        let (ship, blocks) = (add(ship), BLOCKS.map(|block| Some(add(voxels.surface(block)))));
        let [mut world, client] = worlds;
        let mut viewer = Viewer::at([0.0, 8.0, 0.0]);
        viewer.collider_range = 6.0;
        let viewer = world.add_viewer(viewer).unwrap();
        let schedule = Random(schedule);
        Self {
            world,
            after_tick: None,
            ticks: 0,
            client,
            voxels,
            blocks,
            ship,
            viewer,
            mirror,
            random,
            schedule,
        }
    }

    fn on_both(
        &mut self,
        change: impl Fn(&mut World, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        change(&mut self.world, 0).and_then(|()| change(&mut self.client, 1))
    }

    /// Meshes a block again, or else loads or unloads it.
    fn change_block(&mut self, index: usize, toggles: bool) -> Result<(), Error> {
        let surface = self.voxels.surface(BLOCKS[index]);
        match (self.blocks[index], toggles) {
            (Some(ids), false) => {
                self.on_both(|world, at| world.set_surface(ids[at], surface.clone()))
            }
            (Some(ids), true) => {
                self.blocks[index] = None;
                self.on_both(|world, at| world.remove_surface(ids[at]))
            }
            (None, _) => {
                self.blocks[index] = Some([
                    self.world.add_surface(surface.clone())?,
                    self.client.add_surface(surface)?,
                ]);
                Ok(())
            }
        }
    }

    fn step(&mut self) -> Result<(), Error> {
        let (random, world, ship) = (&mut self.random, &mut self.world, self.ship);
        let (point @ [x, _, z], layer) = (random.point(20.0), random.pick(&LAYERS[..2]));
        let (area, block) =
            (Area::Circle([x, z], random.between(1.0, 6.0)), random.below(BLOCKS.len()));
        match random.below(15) {
            0..=2 => {
                match random.chance(0.3) {
                    true => _ = self.voxels.digs.pop(),
                    false => {
                        self.voxels.digs.push(([x / 2.0, 5.0, z / 2.0], random.between(1.0, 4.0)))
                    }
                }
                (0..BLOCKS.len()).try_for_each(|block| self.change_block(block, false))
            }
            3 => self.change_block(block, true),
            4 | 5 => {
                let rotation = random.rotation();
                self.on_both(|world, at| world.move_surface(ship[at], point, rotation))
            }
            6 => world.move_viewer(self.viewer, random.point(50.0)),
            7 | 8 => {
                let mut ids = Vec::new();
                let preview =
                    world.preview(&world.rules(), Region::Rect([x, z, x + 9.0, z + 9.0]))?;
                preview
                    .with_layers(|it| it.name == layer)
                    .for_each_batch(|it| ids.extend(it.placements().map(|one| one.id)));
                ids.sort_unstable();
                ids.into_iter().step_by(7).try_for_each(|id| world.remove(layer, id))
            }
            9 if random.chance(0.5) => world.remove_in(&area, &Layers::All),
            9 => world.bring_back_in(&Area::Circle([x, z], 15.0), &Layers::All),
            10 if random.chance(0.5) => world.add_keep_out(KeepOut::new(area)).map(drop),
            10 => world.paint("paint", [x, z], 7.0, 0.1),
            11 => {
                let new = random.layer_on_surfaces(layer);
                self.on_both(|world, _| world.set_layer(new.clone()))
            }
            12 => {
                let mut restyled = world.layer(layer).unwrap().clone();
                (restyled.collision, restyled.fade) =
                    (!restyled.collision, Some(Fade::new(random.between(9.0, 20.0), 25.0)));
                self.on_both(|world, _| world.set_layer(restyled.clone()))
            }
            13 if random.chance(0.3) => world.ground_mut().hole([x, z], 12.0),
            13 => world.ground_mut().raise([x, z], 25.0, random.between(-3.0, 3.0)),
            _ if random.chance(0.5) => world.remove("stones", random.bits() % 5),
            _ => world.bring_back("stones", random.bits() % 5),
        }
    }

    fn tick(&mut self) {
        self.world.tick(0.0);
        self.ticks += 1;
        self.mirror.follow(&self.world);
        self.after_tick.iter_mut().for_each(|visit| visit(&self.world));
    }

    /// Loads one of the world's saves there and on the client, and fills the voxels' digs.
    pub fn load(&mut self, save: &[u8]) {
        self.voxels.digs.clear();
        (0..BLOCKS.len()).try_for_each(|block| self.change_block(block, false)).unwrap();
        self.on_both(|world, _| world.load(save).map(drop)).unwrap();
        // A world keeps its events until its next tick.
        self.client.tick(0.0);
        self.client.settle();
    }

    /// Plays some steps, ticks until the world has settled, and returns the digest of what then stands.
    pub fn round(&mut self, steps: usize) -> u64 {
        for _ in 0..steps {
            self.step().unwrap();
            (0..self.schedule.pick(&[0, 1, 3, 60])).for_each(|_| self.tick());
            if self.schedule.chance(0.2) {
                self.world.check_invariants(&mut ());
            }
            if let Some(delta) = self.world.take_delta().unwrap() {
                self.client.apply_delta(&delta).unwrap();
            }
        }
        let region = self.world.request_region(REGION, Layers::All).unwrap();
        if self.schedule.chance(0.5) {
            self.world.settle();
        }
        self.tick();
        while !self.world.is_settled() {
            self.tick();
        }
        self.world.check_invariants(&mut ());

        let (preview, mut grower) =
            (self.world.preview(&self.world.rules(), REGION).unwrap(), Grower::new());
        let mut resident = Digest::default();
        for layer in preview.layers() {
            for index in 0..layer.chunk_count() {
                resident.merge(
                    grower
                        .read(&self.world, layer, index)
                        .expect("a chunk is missing")
                        .batches()
                        .collect(),
                );
            }
        }
        assert_eq!(resident, preview.digest(), "the world differs from a preview");
        let digest = self.world.digest(REGION).unwrap();
        assert_eq!(self.client.digest(REGION), Ok(digest), "the client differs from the server");
        self.world.release_region(region).unwrap();
        digest.to_bits()
    }
}
