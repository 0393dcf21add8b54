//! A small level with one of everything, and ways to see what stands in it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use image::{ImageBuffer, ImageFormat, Luma, Rgb};
use sward::{Digest, Layers, Viewer, Workers, World, WorldDef};
use sward_edit::{Brush, Level, LiveWorld, MemoryStore, Picked, Update};
use sward_io::WorldFile;

pub(crate) const PNG_GROUND: &str = "heightmap = 'land.png' # Drawn in May.
spacing = 2
height = [0, 40]";

/// It has `GROUND` in place of the ground's keys.
pub(crate) const WORLD: &str = "# The test level.
format = 1
seed = 3 # Lucky.

[ground]
GROUND

[wind]
# Measured.
speed = 3 # Mild.

[meshes.oak]
size = [3, 8, 3]
[meshes.tuft]
size = [0.3, 0.4, 0.3]
[meshes.hut]
size = [4, 3, 5]

[masks]
soil = { file = 'soil.png', origin = [0, 0], spacing = 4 } # From the survey.
red = { file = 'splat.png', channel = 'r', origin = [0, 0], spacing = 8 }
green = { file = 'splat.png', channel = 'g', origin = [0, 0], spacing = 8 }
blank = { value = 0.8, spacing = 3 }

# The plants.

# Old trees.
[[layers]]
name = 'wood'
spacing = 5   # Wide.
radius = 50
density = 0.7
edge_scale = 0.5
collision = true
altitude = [-inf, 22]
mask = 'soil'
meshes = [
  { mesh = 'oak', weight = 3 },  # Mostly.
  { mesh = 'tuft', weight = 1 }, # Saplings.
]

[[layers]]
name = 'lawn'
spacing = 2
radius = 60
align = true
mask = [{ name = 'soil', invert = true }, { name = 'red', range = [0, 0.6] }, 'blank']
avoid = [{ layer = 'wood', distance = 2 }, { layer = 'village', distance = 1 }, { layer = 'avenue', distance = 0 }]
meshes = [{ mesh = 'tuft' }]
[layers.clumps]
size = 30 # Broad.

[paths.road]
points = [
  [10, 10], # The gate.
  [60, 20], # The bend.
  [110, 15],
]

[[keep_out]]
path = 'road'
width = 4

[[keep_out]]
circle = [30, 100, 6] # A well.
layers = ['wood']

[[water]]
path = 'road'
width = 1
levels = [3, 2, 1]

[[rows]]
name = 'avenue'
meshes = [{ mesh = 'oak' }]
path = 'road'
spacing = 12
offset = [-4, 4]

[[placed]]
name = 'stones'
mesh = 'tuft'
file = 'stones.csv'

[[placed]]
name = 'village'
mesh = 'hut'
file = 'data/village.csv' # Ann's list.
";

pub(crate) const SIDE: u32 = 65;

/// A slope that rises toward +X, with ripples.
pub(crate) fn level_at(column: u32, row: u32) -> u16 {
    (12_000 + 500 * column + 900 * ((column * 7 + row * 13) % 5) + 40 * row) as u16
}

pub(crate) fn encoded(image: impl Into<image::DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub(crate) fn soil() -> image::GrayImage {
    ImageBuffer::from_fn(33, 33, |x, z| Luma([if z < 8 { 0 } else { (255 - 3 * x) as u8 }]))
}

/// The level's files, with heightmaps in several formats.
pub(crate) fn files(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let land = ImageBuffer::from_fn(SIDE, SIDE, |x, z| Luma([level_at(x, z)]));
    let splat = ImageBuffer::from_fn(17, 17, |x, z| Rgb([(15 * x) as u8, (15 * z) as u8, 9]));
    let levels = || (0..SIDE * SIDE).map(|at| level_at(at % SIDE, at / SIDE));
    let meters = levels().map(|level| format!("{} ", f64::from(level) / 1600.0));
    let survey = format!(
        "ncols {SIDE}\nnrows {SIDE}\nxllcorner 0\nyllcorner 0\ncellsize 2\n{}",
        String::from_iter(meters)
    );
    vec![
        ("world.toml", text.into()),
        ("land.png", encoded(land, ImageFormat::Png)),
        ("land.r16", levels().flat_map(u16::to_be_bytes).collect()),
        ("survey.asc", survey.into()),
        ("soil.png", encoded(soil(), ImageFormat::Png)),
        ("splat.png", encoded(splat, ImageFormat::Png)),
        ("stones.csv", "x,y,z,yaw\n20,11,40,-30\n24,12.5,44,12.25\n90,22,90,0\n".into()),
        ("data/village.csv", "x;z;owner\n70,5;70;Ann\n80;75;Bo\n".into()),
    ]
}

pub(crate) fn dot(at: [f64; 2]) -> [[f64; 2]; 2] {
    [at; 2]
}

pub(crate) fn hard(radius: f64) -> Brush {
    let mut brush = Brush::new(radius);
    brush.falloff = 0.0;
    brush
}

fn def() -> WorldDef {
    let mut def = WorldDef::default();
    def.workers = Workers::Inline;
    def
}

fn watch(world: &mut World) {
    world.add_viewer(Viewer::at([64.0, 0.0, 64.0])).unwrap();
    world.settle();
}

/// The digest of all that is resident, which is what a renderer would draw.
fn digest(world: &World) -> Digest {
    let mut digest = Digest::default();
    world.batches().for_each(|(_, batch)| digest.add_batch(&batch));
    for (_, group) in world.placed_groups() {
        digest.add_placed(group.name(), &group.mesh().name, group.shown());
    }
    digest
}

/// A level in memory, and a world that has followed its edits.
pub(crate) struct Desk {
    pub(crate) store: Arc<MemoryStore>,
    pub(crate) level: Level,
    live: LiveWorld,
}

impl Desk {
    pub(crate) fn new() -> Self {
        Self::of(&WORLD.replace("GROUND", PNG_GROUND))
    }

    pub(crate) fn of(text: &str) -> Self {
        Self::in_store(MemoryStore::new(files(text)))
    }

    pub(crate) fn in_store(store: Arc<MemoryStore>) -> Self {
        let level = Level::open_in(store.clone(), "world.toml").unwrap();
        let mut live = LiveWorld::start(&level, def()).unwrap();
        watch(&mut live.world);
        Self { store, level, live }
    }

    pub(crate) fn world(&mut self) -> &World {
        if self.live.update(&self.level).unwrap() == Update::NeedsRestart {
            self.live = LiveWorld::start(&self.level, def()).unwrap();
            watch(&mut self.live.world);
        }
        self.live.world.settle();
        &self.live.world
    }

    pub(crate) fn digest(&mut self) -> Digest {
        digest(self.world())
    }

    /// The instances within a sphere that stands on the ground, nearest first.
    pub(crate) fn near(&mut self, [x, z]: [f64; 2], radius: f64, layers: &[&str]) -> Vec<Picked> {
        let world = self.world();
        let known = layers
            .iter()
            .filter(|name| world.layer(name).is_some() || world.placed_named(name).is_some());
        let layers = Layers::Only(known.map(|name| name.to_string()).collect());
        let found = world
            .in_box([[x - radius, -500.0, z - radius], [x + radius, 500.0, z + radius]], &layers);
        let distance =
            |one: &Picked| (one.transform.position[0] - x).hypot(one.transform.position[2] - z);
        let mut all = Vec::from_iter(
            found.unwrap().into_iter().map(Picked::from).filter(|one| distance(one) < radius),
        );
        all.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        all
    }

    /// The ids of a layer's instances.
    pub(crate) fn ids(&mut self, layer: &str) -> BTreeSet<u64> {
        self.near([64.0; 2], 92.0, &[layer]).iter().map(|one| one.transform.id).collect()
    }

    pub(crate) fn file(&self, name: &str) -> Vec<u8> {
        self.store.files()[&PathBuf::from(name)].to_vec()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.file(name)).unwrap()
    }

    /// Saves, and requires the files to grow what is shown. Returns the names of those that changed.
    pub(crate) fn save(&mut self) -> Vec<String> {
        let (shown, before): (_, BTreeMap<_, _>) = (self.digest(), self.store.files());
        let saved = self.level.save().unwrap();
        let loaded = WorldFile::from_memory("world.toml", self.store.files()).unwrap();
        let mut world = loaded.start(def()).unwrap();
        watch(&mut world);
        assert_eq!([digest(&world), self.digest()], [shown; 2], "{}", self.level.text());
        assert_eq!(loaded.inputs_digest(), self.level.world_file().inputs_digest());
        assert!(!self.level.is_unsaved());
        let changed =
            self.store.files().into_iter().filter(|(path, bytes)| before.get(path) != Some(bytes));
        let changed = changed.inspect(|(path, _)| assert!(saved.files.contains(path)));
        changed.map(|(path, _)| path.to_string_lossy().replace('\\', "/")).collect()
    }
}
