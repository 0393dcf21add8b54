//! The world that is being viewed, kept in step with its file.

use sward::ProblemKind::{GroundDiffers, PlacedDiffers};
use sward::{Viewer, ViewerId, World, WorldDef};
use sward_io::{Look, WorldFile};
use sward_render::Renderer;

use super::source::WatchedFile;
use super::tools::UNDO_BYTES;
use crate::args::Inputs;
use crate::inputs::skip_moved_events;
use crate::outcome::Failure;
use crate::picture::give_models;

pub(super) struct Session {
    /// The loaded file, including the panels' unsaved changes.
    pub(super) file: WorldFile,
    pub(super) world: World,
    pub(super) viewer: ViewerId,
    pub(super) source: WatchedFile,
    pub(super) renderer: Renderer,
}

fn begin(world: &mut World, camera: [f64; 3]) -> Result<ViewerId, Failure> {
    world.ground_mut().set_undo_cap(UNDO_BYTES);
    skip_moved_events(world);
    let viewer = world.add_viewer(Viewer::at(camera))?;
    world.settle();
    // The renderer begins with all that is resident.
    world.clear_events();
    Ok(viewer)
}

impl Session {
    pub(super) fn new(
        file: WorldFile,
        mut world: World,
        source: WatchedFile,
        mut renderer: Renderer,
        camera: [f64; 3],
    ) -> Result<Self, Failure> {
        give_models(&mut renderer, &file, &world, |_| true)?;
        let viewer = begin(&mut world, camera)?;
        renderer.take_events(&world)?;
        Ok(Self { file, world, viewer, source, renderer })
    }

    /// Reloads the file, and keeps everything that was sculpted, felled and painted. If that fails,
    /// the old world stays. Returns the file's warnings.
    pub(super) fn reload(&mut self, inputs: &Inputs, camera: [f64; 3]) -> Result<String, Failure> {
        let (_, mut file) = self.source.read()?;
        inputs.overrule(&mut file);
        let (mut world, lost) = file.resume(WorldDef::default(), &self.world)?;
        let viewer = begin(&mut world, camera)?;

        let (old, has_new_assets) = (&self.file, self.source.has_new_assets);
        let was_shown = |name: &str| {
            let mut choices = old.rules.layers.iter().flat_map(|layer| &layer.meshes);
            choices.any(|choice| choice.mesh == name)
        };
        let is_as_it_was = |name: &str| match (file.looks.get(name), old.looks.get(name)) {
            (Some(Look::Plant(new)), Some(Look::Plant(species))) => {
                new == species && file.rules.seed == old.rules.seed
            }
            (new, look) => {
                new == look && !has_new_assets && file.rules.mesh(name) == old.rules.mesh(name)
            }
        };
        let is_wanted = |name: &str| !was_shown(name) || !is_as_it_was(name);
        give_models(&mut self.renderer, &file, &world, is_wanted)?;
        self.renderer.forget_world();
        self.renderer.take_events(&world)?;

        let lost = lost.iter().filter(|one| [GroundDiffers, PlacedDiffers].contains(&one.kind));
        let lost = lost.map(ToString::to_string);
        let warnings: Vec<_> = file.warnings.iter().map(ToString::to_string).chain(lost).collect();
        (self.file, self.world, self.viewer) = (file, world, viewer);
        self.source.has_new_assets = false;
        Ok(warnings.join("\n"))
    }
}
