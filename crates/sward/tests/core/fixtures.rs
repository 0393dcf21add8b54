//! Small worlds that many tests start from.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use sward::*;

/// The mesh's name and the instance, by layer name and id.
pub(crate) type Instances = BTreeMap<(String, u64), (String, Placement)>;

pub(crate) fn add_batch(instances: &mut Instances, batch: &Batch<'_>) {
    for placement in batch.placements() {
        let key = (batch.layer().name.clone(), placement.id);
        let twin = instances.insert(key, (batch.mesh().name.clone(), placement));
        assert_eq!(twin, None, "a cell grew twice");
    }
}

pub(crate) fn instances(preview: &Preview) -> Instances {
    let mut instances = Instances::new();
    preview.for_each_batch(|batch| add_batch(&mut instances, &batch));
    instances
}

pub(crate) fn resident(world: &World) -> Instances {
    let mut instances = Instances::new();
    world.batches().for_each(|(_, batch)| add_batch(&mut instances, &batch));
    instances
}

pub(crate) fn placements(rules: &Rules, ground: &Ground, region: Region) -> Vec<Placement> {
    let mut all = Vec::new();
    Preview::new(rules, ground, region)
        .unwrap()
        .for_each_batch(|batch| all.extend(batch.placements()));
    all
}

pub(crate) fn plain() -> Ground {
    plain_at(0.0, 1.0)
}

pub(crate) fn plain_at(height: f64, spacing: f64) -> Ground {
    let mut def = GroundDef::default();
    def.spacing = [spacing; 2];
    Ground::flat(def, height).unwrap()
}

/// One layer, `lawn`, of one mesh, `tuft`.
pub(crate) fn lawn(change: impl FnOnce(&mut Layer)) -> Rules {
    let mut rules = Rules::new(1);
    rules.meshes.push(Mesh::from_size("tuft", [1.0, 2.0, 1.0]));
    rules.layers.push(Layer::new("lawn", "tuft"));
    change(&mut rules.layers[0]);
    rules
}

/// Makes a layer grow one unrotated instance on each whole meter.
pub(crate) fn on_whole_meters(layer: &mut Layer) {
    (layer.pattern, layer.spacing, layer.jitter) = (Pattern::Square, 1.0, [0.0; 2]);
    (layer.rotate, layer.scale) = (false, [1.0; 2]);
}

/// A clock that goes on by 10 µs each time that it is read, so that budgets repeat exactly.
pub(crate) fn stepping_clock() -> Arc<dyn Clock> {
    let micros = AtomicU64::new(0);
    Arc::new(move || Duration::from_micros(micros.fetch_add(10, Ordering::Relaxed)))
}

pub(crate) fn def(workers: Workers, budget_micros: u64) -> WorldDef {
    let mut def = WorldDef::default();
    (def.workers, def.budget, def.clock) =
        (workers, Duration::from_micros(budget_micros), stepping_clock());
    def
}

/// A world on the plain, with one viewer at zero, that has not ticked yet.
pub(crate) fn watched(rules: Rules, workers: Workers, budget_micros: u64) -> (World, ViewerId) {
    let mut world = World::new(rules, plain(), def(workers, budget_micros)).unwrap();
    let viewer = world.add_viewer(Viewer::at([0.0; 3])).unwrap();
    (world, viewer)
}

/// The same world as `watched` gives, but settled, and with its events cleared.
pub(crate) fn settled(rules: Rules, workers: Workers) -> (World, ViewerId) {
    let (mut world, viewer) = watched(rules, workers, 100_000);
    world.settle();
    world.clear_events();
    (world, viewer)
}

/// A job system that runs nothing until it is told to.
#[derive(Default)]
pub(crate) struct HeldTasks(pub(crate) Mutex<Vec<Task>>);

impl HeldTasks {
    pub(crate) fn run(&self) {
        self.0.lock().unwrap().drain(..).for_each(Task::run);
    }
}

impl Executor for HeldTasks {
    fn threads(&self) -> usize {
        2
    }

    fn spawn(&self, task: Task) {
        self.0.lock().unwrap().push(task);
    }
}

/// The paths of the problems that a call was refused for.
pub(crate) fn refused<T: std::fmt::Debug>(result: Result<T, Error>) -> Vec<String> {
    match result {
        Err(Error::Invalid(problems)) => problems.into_iter().map(|problem| problem.path).collect(),
        other => panic!("expected invalid values, but got {other:?}"),
    }
}

/// Turns a vector by a quaternion.
pub(crate) fn turned(rotation: [f32; 4], vector: [f64; 3]) -> [f64; 3] {
    let rotation = glam::DQuat::from_array(rotation.map(f64::from));
    (rotation.normalize() * glam::DVec3::from_array(vector)).to_array()
}
