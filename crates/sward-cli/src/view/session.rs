//! The level that is open, and the world that shows it.

use std::cell::RefCell;
use std::collections::BTreeSet;

use sward::ProblemKind::{GroundDiffers, PlacedDiffers};
use sward::{Viewer, ViewerId, World, WorldDef};
use sward_edit::{Level, LiveWorld, Saved, Update};
use sward_io::{Look, WorldFile};
use sward_render::Renderer;

use super::playing::UNDO_BYTES;
use super::watching::Watcher;
use crate::inputs::skip_moved_events;
use crate::outcome::Failure;
use crate::output;
use crate::picture::{give_land_looks, give_models};

/// What the tools change.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// The level, which Ctrl+S writes to its files.
    Editing,
    /// A game in that level, which goes into a save.
    Playing,
}

impl Mode {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Editing => "editing",
            Self::Playing => "playing",
        }
    }
}

impl From<sward_edit::Error> for Failure {
    fn from(error: sward_edit::Error) -> Self {
        match error {
            sward_edit::Error::File(error) => Self::Input(error),
            other => Self::Other(other.to_string()),
        }
    }
}

pub(super) struct Session {
    pub(super) level: Level,
    pub(super) live: LiveWorld,
    pub(super) mode: Mode,
    pub(super) renderer: Renderer,
    /// `None` for the built-in world, which has no files.
    watcher: Option<Watcher>,
    viewer: ViewerId,
    camera: [f64; 3],
    /// The game, while the level is being edited.
    paused: Option<World>,
    /// The meshes whose models the renderer has.
    modeled: BTreeSet<String>,
    /// Those whose models could not be read. They are tried again after a reload.
    unreadable: BTreeSet<String>,
    /// Whether a file other than the world's own has changed since the last good reload.
    has_new_assets: bool,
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
        (level, has_files): (Level, bool),
        (mut live, mode): (LiveWorld, Mode),
        renderer: Renderer,
        camera: [f64; 3],
    ) -> Result<Self, Failure> {
        let (viewer, mut watcher) =
            (begin(&mut live.world, camera)?, has_files.then(Watcher::default));
        watcher.iter_mut().for_each(|watcher| watcher.watch(&level.settings().files));
        let (paused, modeled, unreadable, has_new_assets) = Default::default();
        let mut session = Self {
            level,
            live,
            mode,
            renderer,
            watcher,
            viewer,
            camera,
            paused,
            modeled,
            unreadable,
            has_new_assets,
        };
        session.give_new_models()?;
        give_land_looks(&mut session.renderer, session.level.settings())?;
        session.renderer.take_events(&session.live.world)?;
        Ok(session)
    }

    pub(super) fn has_files(&self) -> bool {
        self.watcher.is_some()
    }

    /// The world that has been played in, if there is one.
    pub(super) fn game(&self) -> Option<&World> {
        if self.mode == Mode::Playing { Some(&self.live.world) } else { self.paused.as_ref() }
    }

    fn give_new_models(&mut self) -> Result<(), Failure> {
        let asked = RefCell::new(Vec::new());
        let is_new = |name: &str| {
            let is_new = !self.modeled.contains(name) && !self.unreadable.contains(name);
            asked.borrow_mut().extend(is_new.then(|| name.to_owned()));
            is_new
        };
        let result =
            give_models(&mut self.renderer, self.level.settings(), &self.live.world, is_new);
        if result.is_ok() { &mut self.modeled } else { &mut self.unreadable }.extend(asked.take());
        result
    }

    /// Starts the level's world anew, in a mode. What was played goes on when the mode is for playing.
    /// Returns the warnings about play that no longer fits the level.
    pub(super) fn restart(&mut self, mode: Mode) -> Result<Vec<String>, Failure> {
        let (mut live, lost) = match self.game().filter(|_| mode == Mode::Playing) {
            Some(game) => LiveWorld::resume(&self.level, WorldDef::default(), game)?,
            None => (LiveWorld::start(&self.level, WorldDef::default())?, Vec::new()),
        };
        let viewer = begin(&mut live.world, self.camera)?;
        let mut old = std::mem::replace(&mut self.live, live).world;
        let old_viewer = std::mem::replace(&mut self.viewer, viewer);
        match (std::mem::replace(&mut self.mode, mode), mode) {
            (Mode::Playing, Mode::Editing) => {
                _ = old.remove_viewer(old_viewer);
                old.settle();
                self.paused = Some(old);
            }
            (_, Mode::Playing) => self.paused = None,
            _ => {}
        }
        self.renderer.forget_world();
        give_land_looks(&mut self.renderer, self.level.settings())?;
        self.give_new_models()?;
        self.renderer.take_events(&self.live.world)?;
        let lost = lost.iter().filter(|one| [GroundDiffers, PlacedDiffers].contains(&one.kind));
        Ok(lost.map(ToString::to_string).collect())
    }

    /// Passes the level's edits and the camera on to the world.
    pub(super) fn update(&mut self, camera: [f64; 3]) -> Result<(), Failure> {
        self.camera = camera;
        match self.live.update(&self.level)? {
            Update::Areas(areas) => {
                areas.into_iter().for_each(|area| self.renderer.recolor_ground(Some(area)));
            }
            Update::Rules => self.renderer.recolor_ground(None),
            Update::NeedsRestart => _ = self.restart(self.mode)?,
        }
        self.give_new_models()?;
        Ok(self.live.world.move_viewer(self.viewer, camera)?)
    }

    /// Whether any of the level's files has changed since the last call.
    pub(super) fn has_changed_on_disk(&mut self) -> bool {
        let changes = self.watcher.as_mut().map(Watcher::changes).unwrap_or_default();
        self.has_new_assets |= changes.iter().any(|path| path != self.level.path());
        !changes.is_empty()
    }

    /// Reloads the level, and keeps its unsaved edits and all that was played. If that fails, the old
    /// world stays. Returns the warnings.
    pub(super) fn reload(&mut self) -> Result<String, Failure> {
        let old = self.level.settings().clone();
        self.level.reload()?;
        let new = self.level.settings();
        self.watcher.iter_mut().for_each(|watcher| watcher.watch(&new.files));
        let has_new_assets = std::mem::take(&mut self.has_new_assets);
        self.unreadable.clear();
        self.modeled.retain(|name| looks_the_same(name, [&old, new], has_new_assets));
        let warnings = Vec::from_iter(new.warnings.iter().map(ToString::to_string));
        Ok([warnings, self.restart(self.mode)?].concat().join("\n"))
    }

    /// Writes the level to its files.
    pub(super) fn save(&mut self) -> Result<Saved, Failure> {
        let Some(watcher) = &mut self.watcher else {
            let advice = "the built-in world has no files; `sward init` writes a copy that has";
            return Err(Failure::Other(advice.to_owned()));
        };
        let path = self.level.path().to_owned();
        let saved = output::file::uninterrupted(&path, || self.level.save())?;
        watcher.accept(&saved.files);
        Ok(saved)
    }
}

fn looks_the_same(mesh: &str, [old, new]: [&WorldFile; 2], has_new_assets: bool) -> bool {
    match (old.looks.get(mesh), new.looks.get(mesh)) {
        (Some(Look::Plant(was)), Some(Look::Plant(is))) => {
            was == is && old.rules.seed == new.rules.seed
        }
        (was, is) => was == is && !has_new_assets && old.rules.mesh(mesh) == new.rules.mesh(mesh),
    }
}
