//! Keeps a MultiMesh for each of the draw layer's parts that is in sight.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use godot::classes::rendering_server::MultimeshTransformFormat;
use godot::classes::{ArrayMesh, RenderingServer};
use godot::prelude::*;
use sward::World;
use sward::draw::{Camera, Change, ColorFormat, DrawDef, DrawSet, Part, PartId};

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
    scratch: Vec<[f32; 4]>,
}

/// A MultiMesh takes only whole buffers. Setting one instance would read the buffer back from the GPU.
fn buffer_of(
    part: &Part<'_>,
    has_colors: bool,
    scratch: &mut Vec<[f32; 4]>,
) -> Result<PackedFloat32Array, sward::Error> {
    let (mut buffer, count) = (PackedFloat32Array::new(), part.count());
    buffer.resize(part.capacity() * if has_colors { 16 } else { 12 });
    if !has_colors {
        return part
            .write(0..count, part.origin(), bytemuck::cast_slice_mut(buffer.as_mut_slice()))
            .map(|()| buffer);
    }
    scratch.resize(4 * count, [0.0; 4]);
    let (matrices, colors) = scratch.split_at_mut(3 * count);
    part.write(0..count, part.origin(), bytemuck::cast_slice_mut(matrices))?;
    part.write_colors(0..count, ColorFormat::LinearRgba, bytemuck::cast_slice_mut(colors))?;
    let slots: &mut [[[f32; 4]; 4]] = bytemuck::cast_slice_mut(buffer.as_mut_slice());
    for ((slot, &[a, b, c]), &color) in slots.iter_mut().zip(matrices.as_chunks().0).zip(&*colors) {
        *slot = [a, b, c, color];
    }
    Ok(buffer)
}

impl Drawn {
    fn new(part: &Part<'_>, mesh: Gd<ArrayMesh>, stage: &Stage) -> Self {
        let (mut server, has_colors) = (RenderingServer::singleton(), part.tinter().is_some());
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
        let (mut def, (drawn, styles, needed, level, stage, scratch)) =
            (DrawDef::default(), Default::default());
        def.budget = STEP;
        Self {
            set: DrawSet::new(def),
            drawn,
            styles,
            needed,
            needs_models: true,
            level,
            stage,
            scratch,
        }
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.set.is_settled() && !self.needs_models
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
        let mut touched = BTreeSet::new();
        self.take_models(level, true, &mut touched);
        std::mem::swap(&mut self.needed, &mut needed);
        self.needs_models = true;
        self.stage
            .into_iter()
            .for_each(|stage| touched.iter().for_each(|&id| self.draw(id, false, &stage)));
        self.styles.still_mesh(mesh, variation)
    }

    fn take_models(&mut self, level: &Level, waits: bool, touched: &mut BTreeSet<PartId>) {
        loop {
            if let Some((mesh, lods)) = self.styles.prepare(level, &self.needed, waits) {
                _ = self.set.set_lods(&mesh, &lods);
                touched.extend(
                    self.set.parts().filter(|part| part.mesh().name == mesh).map(|part| part.id()),
                );
            }
            self.needs_models = self.styles.is_busy();
            if !waits || !self.needs_models {
                return;
            }
        }
    }

    pub(crate) fn update(&mut self, world: &World, level: &Level, view: &View) {
        let (start, stage) = (Instant::now(), &view.stage);
        if self.stage.replace(*stage) != Some(*stage) {
            self.drawn.values().for_each(|drawn| drawn.instance.move_to(stage));
        }
        if std::mem::replace(&mut self.level, level.version) != level.version {
            self.styles.retain(level);
            self.needed.retain(|mesh| level.draft.looks.contains_key(mesh));
            self.needs_models = true;
        }
        let (mut touched, mut dirty) = (BTreeSet::new(), BTreeSet::new());
        loop {
            if self.needs_models {
                self.take_models(level, view.budget.is_none(), &mut touched);
            }
            for change in self.set.sync(world, &view.camera) {
                match change {
                    Change::Added(part) if !self.needed.contains(&part.mesh().name) => {
                        self.needed.push(part.mesh().name.clone());
                        self.needs_models = true;
                    }
                    Change::Dirty(part, _) => _ = dirty.insert(part.id()),
                    Change::Updated(part) => _ = touched.insert(part.id()),
                    Change::Removed(id) => _ = self.drawn.remove(&id),
                    _ => {}
                }
            }
            let is_done = match view.budget {
                Some(budget) => self.set.is_settled() || start.elapsed() >= budget,
                None => self.is_settled(),
            };
            if is_done {
                break;
            }
        }
        touched.union(&dirty).for_each(|id| self.draw(*id, dirty.contains(id), stage));
        self.styles.blow(world, stage.origin, view.camera.position, view.camera.focal_length);
    }

    fn draw(&mut self, id: PartId, mut is_dirty: bool, stage: &Stage) {
        let Some((part, mesh)) =
            self.set.part(id).and_then(|part| Some((part, self.styles.mesh_of(&part)?)))
        else {
            return drop(self.drawn.remove(&id));
        };
        // Giving a filled MultiMesh another mesh reads its buffer back from the GPU, so it is replaced.
        if self
            .drawn
            .get(&id)
            .is_none_or(|own| own.mesh != mesh || own.has_colors != part.tinter().is_some())
        {
            self.drawn.insert(id, Drawn::new(&part, mesh, stage));
            is_dirty = true;
        }
        let (Drawn { instance, multimesh, has_colors, .. }, mut server) =
            (&self.drawn[&id], RenderingServer::singleton());
        let [low, high] = part
            .bounds()
            .map(|corner| narrow([0, 1, 2].map(|axis| corner[axis] - part.origin()[axis])));
        server.multimesh_set_custom_aabb(multimesh.0, Aabb::new(low, high - low));
        if let Some(Ok(buffer)) = is_dirty.then(|| buffer_of(&part, *has_colors, &mut self.scratch))
        {
            server.multimesh_set_buffer(multimesh.0, &buffer);
        }
        server.multimesh_set_visible_instances(multimesh.0, part.count() as i32);
        instance.set_casts_shadows(part.shadow().cast);
    }
}
