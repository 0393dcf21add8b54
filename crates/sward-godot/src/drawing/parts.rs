//! Keeps a MultiMesh for each of the draw layer's parts that is in sight.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use godot::classes::rendering_server::MultimeshTransformFormat;
use godot::classes::{ArrayMesh, RenderingServer};
use godot::prelude::*;
use sward::World;
use sward::draw::{Camera, Change, DrawDef, DrawSet, Part, PartId};

use super::buffers::Buffers;
use super::stage::{Instance, Stage};
use super::styles::Styles;
use crate::base::numbers::narrow;
use crate::level::Level;

/// The bytes of instances that one step takes from the world, so that a frame can stop between steps.
const STEP: usize = 48 << 10;

pub(crate) struct View {
    pub(crate) stage: Stage,
    pub(crate) camera: Camera,
    /// How long new parts may be taken from the world. Without a limit, it waits for the models too.
    pub(crate) budget: Option<Duration>,
}

struct MultiMesh(Rid);

impl Drop for MultiMesh {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.0);
    }
}

struct Drawn {
    instance: Instance,
    multimesh: MultiMesh,
    mesh: Gd<ArrayMesh>,
    has_colors: bool,
}

pub(crate) struct Plants {
    set: DrawSet,
    drawn: HashMap<PartId, Drawn>,
    styles: Styles,
    /// The meshes whose models are needed, in the order in which they first were.
    needed: Vec<String>,
    /// Whether a model may be missing.
    needs_models: bool,
    level: u64,
    stage: Option<Stage>,
    buffers: Buffers,
    /// The parts that wait to be drawn anew, the oldest first.
    waiting: VecDeque<PartId>,
    /// Whether each of those needs its instances uploaded.
    is_dirty: HashMap<PartId, bool>,
    /// Parts that are gone. They show until those that replace them do, so that nothing flickers.
    retired: Vec<Drawn>,
}

impl Drawn {
    fn new(part: &Part<'_>, mesh: Gd<ArrayMesh>, has_colors: bool, stage: &Stage) -> Self {
        let mut server = RenderingServer::singleton();
        let multimesh = MultiMesh(server.multimesh_create());
        server.multimesh_set_mesh(multimesh.0, mesh.get_rid());
        let format = MultimeshTransformFormat::TRANSFORM_3D;
        server
            .multimesh_allocate_data_ex(multimesh.0, part.capacity() as i32, format)
            .color_format(has_colors)
            .done();
        Self {
            instance: Instance::new(multimesh.0, part.origin(), stage),
            multimesh,
            mesh,
            has_colors,
        }
    }
}

impl Plants {
    pub(crate) fn new() -> Self {
        let (mut def, (drawn, styles, needed, level, stage)) =
            (DrawDef::default(), Default::default());
        let (buffers, waiting, is_dirty, retired) = Default::default();
        def.budget = STEP;
        let (set, needs_models) = (DrawSet::new(def), true);
        Self {
            set,
            drawn,
            styles,
            needed,
            needs_models,
            level,
            stage,
            buffers,
            waiting,
            is_dirty,
            retired,
        }
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.set.is_settled() && !self.needs_models && self.waiting.is_empty()
    }

    /// The parts that are drawn, and their instances.
    pub(crate) fn counts(&self) -> [usize; 2] {
        [
            self.drawn.len(),
            self.drawn.keys().filter_map(|&id| self.set.part(id)).map(|part| part.count()).sum(),
        ]
    }

    /// Whether a model has been made since the last call, which may have changed the doubts.
    pub(crate) fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.styles.has_news)
    }

    pub(crate) fn hide(&mut self) {
        self.retired.clear();
        self.stage.iter_mut().for_each(|stage| stage.scenario = Rid::Invalid);
        self.stage
            .iter()
            .for_each(|stage| self.drawn.values().for_each(|drawn| drawn.instance.move_to(stage)));
    }

    pub(crate) fn doubts(&self) -> impl Iterator<Item = String> {
        self.styles.doubts()
    }

    pub(crate) fn still_mesh(
        &mut self,
        level: &Level,
        mesh: &str,
        variation: f32,
    ) -> Option<Gd<ArrayMesh>> {
        let mut needed = std::mem::replace(&mut self.needed, vec![mesh.to_owned()]);
        self.take_models(level, true);
        std::mem::swap(&mut self.needed, &mut needed);
        self.needs_models = true;
        self.styles.still_mesh(mesh, variation)
    }

    fn take_models(&mut self, level: &Level, waits: bool) {
        loop {
            if let Some((mesh, lods)) = self.styles.prepare(level, &self.needed, waits) {
                _ = self.set.set_lods(&mesh, &lods);
                let its = self.set.parts().filter(|part| part.mesh().name == mesh);
                Vec::from_iter(its.map(|part| part.id()))
                    .into_iter()
                    .for_each(|id| self.queue(id, false));
            }
            self.needs_models = self.styles.is_busy();
            if !waits || !self.needs_models {
                return;
            }
        }
    }

    fn queue(&mut self, id: PartId, is_dirty: bool) {
        *self.is_dirty.entry(id).or_insert_with(|| {
            self.waiting.push_back(id);
            false
        }) |= is_dirty;
    }

    /// Takes one step's changes from the world, or all of them.
    fn sync(&mut self, world: &World, camera: &Camera, takes_all: bool) {
        self.set.set_budget(if takes_all { usize::MAX } else { STEP });
        let mut changed = Vec::new();
        for change in self.set.sync(world, camera) {
            match change {
                Change::Added(part) if !self.needed.contains(&part.mesh().name) => {
                    self.needed.push(part.mesh().name.clone());
                    self.needs_models = true;
                }
                Change::Dirty(part, _) => changed.push((part.id(), true)),
                Change::Updated(part) => changed.push((part.id(), false)),
                Change::Removed(id) => self.retired.extend(self.drawn.remove(&id)),
                _ => {}
            }
        }
        changed.into_iter().for_each(|(id, is_dirty)| self.queue(id, is_dirty));
    }

    fn take_changes(
        &mut self,
        world: &World,
        level: &Level,
        view: &View,
        is_late: impl Fn() -> bool,
    ) {
        let waits = view.budget.is_none();
        loop {
            if self.needs_models {
                self.take_models(level, waits);
            }
            self.sync(world, &view.camera, waits);
            if is_late() || (self.set.is_settled() && !(waits && self.needs_models)) {
                return;
            }
        }
    }

    pub(crate) fn update(&mut self, world: &World, level: &Level, view: &View) {
        let (start, stage) = (Instant::now(), &view.stage);
        if self.stage.replace(*stage) != Some(*stage) {
            self.drawn
                .values()
                .chain(&self.retired)
                .for_each(|drawn| drawn.instance.move_to(stage));
        }
        if std::mem::replace(&mut self.level, level.version) != level.version {
            self.styles.retain(level);
            self.needed.retain(|mesh| level.draft.looks.contains_key(mesh));
            self.needs_models = true;
        }
        let is_late =
            |share: u32| view.budget.is_some_and(|budget| start.elapsed() >= budget / share);
        // What is taken from the world is all uploaded before more is, so that no upload waits for long.
        let takes = self.waiting.is_empty() || view.budget.is_none();
        if takes {
            self.take_changes(world, level, view, || is_late(2));
        }
        // One upload can take a whole budget.
        let uploads = !(takes && is_late(2));
        while let Some(id) = self.waiting.pop_front_if(|_| uploads) {
            let is_dirty = self.is_dirty.remove(&id) == Some(true);
            self.draw(id, is_dirty, stage);
            if is_late(1) {
                break;
            }
        }
        if self.waiting.is_empty() {
            self.retired.clear();
        }
        self.styles.blow(world, stage.origin, view.camera.position, view.camera.focal_length);
    }

    fn draw(&mut self, id: PartId, mut is_dirty: bool, stage: &Stage) {
        let Some((part, mesh)) =
            self.set.part(id).and_then(|part| Some((part, self.styles.mesh_of(&part)?)))
        else {
            return drop(self.drawn.remove(&id));
        };
        let shared = self.styles.shared_lods(&part);
        let has_colors = part.tinter().is_some() || shared.is_some();
        // Giving a filled MultiMesh another mesh reads its buffer back from the GPU, so it is replaced.
        if self.drawn.get(&id).is_none_or(|own| own.mesh != mesh || own.has_colors != has_colors) {
            self.drawn.insert(id, Drawn::new(&part, mesh, has_colors, stage));
            is_dirty = true;
        }
        let (Drawn { instance, multimesh, .. }, mut server) =
            (&self.drawn[&id], RenderingServer::singleton());
        let [low, high] = part
            .bounds()
            .map(|corner| narrow([0, 1, 2].map(|axis| corner[axis] - part.origin()[axis])));
        server.multimesh_set_custom_aabb(multimesh.0, Aabb::new(low, high - low));
        if let Some(Ok(buffer)) = is_dirty.then(|| self.buffers.fill(&part, has_colors, shared)) {
            server.multimesh_set_buffer(multimesh.0, buffer);
        }
        server.multimesh_set_visible_instances(multimesh.0, part.count() as i32);
        instance.set_casts_shadows(part.shadow().cast);
    }
}
