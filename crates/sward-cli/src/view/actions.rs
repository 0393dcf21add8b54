//! What the viewer does about keys, clicks and changed files.

use std::io::Write;
use std::time::Instant;

use eframe::egui::{self, ViewportCommand};
use glam::Vec3Swizzles;
use sward_io::DiagnosticKind;

use super::app::App;
use super::editing::{Bench, Editor};
use super::gestures::Gesture;
use super::playing::{Owed, Press, Tool};
use super::session::{Mode, Session};
use crate::outcome::{Failure, counted};

impl App<'_> {
    pub(super) fn look_at_files(&mut self) {
        self.last_look = Instant::now();
        // A file that is missing cannot be watched.
        let lacks_a_file = matches!(&self.file_error, Some(Failure::Input(error)) if error.has(DiagnosticKind::Unreadable));
        if !self.session.has_changed_on_disk() && !lacks_a_file {
            return;
        }
        match self.session.reload() {
            Ok(warnings) => {
                (self.file_error, self.notice) = (None, warnings);
                self.tools.forget();
                self.editor.forget();
            }
            Err(failure) => self.file_error = Some(failure),
        }
    }

    /// After each stroke, so that no crash loses more than one.
    pub(super) fn write_save(&mut self, is_leaving: bool) -> Result<(), Failure> {
        let changes = self.tools.strokes + self.tools.undone + self.tools.redone;
        let Some(((path, held), game)) = self.save.as_mut().zip(self.session.game()) else {
            return Ok(());
        };
        if std::mem::replace(held, changes) == changes && !is_leaving {
            return Ok(());
        }
        let inputs = &self.session.level.settings().files;
        crate::output::file::write(path, inputs, |file| file.write_all(&game.save()))
    }

    fn save_level(&mut self) -> Result<(), Failure> {
        self.look_at_files();
        let saved = self.session.save()?;
        let note = |(old, new): &(String, String)| {
            format!(
                "{old} cannot be written back as it was, so it is untouched. The level now uses {new}."
            )
        };
        self.notice = Vec::from_iter(saved.superseded.iter().map(note)).join("\n");
        self.status = format!("Saved {}.", counted(saved.files.len() as u64, "file", "files"));
        Ok(())
    }

    fn switch_mode(&mut self) -> Result<(), Failure> {
        self.session.level.end_stroke();
        self.editor.forget();
        self.tools.forget();
        let other = if self.session.mode == Mode::Editing { Mode::Playing } else { Mode::Editing };
        self.notice = self.session.restart(other)?.join("\n");
        Ok(())
    }

    /// Lets the editing tools work on the level.
    fn edit(
        &mut self,
        work: impl FnOnce(&mut Editor, &mut Bench<'_>) -> Result<(), sward_edit::Error>,
    ) -> Result<(), Failure> {
        let Self { session: Session { level, live, .. }, editor, camera, layer, .. } = self;
        let seconds = self.frame_seconds.min(0.25);
        Ok(work(editor, &mut Bench { level, world: &live.world, camera, layer, seconds })?)
    }

    pub(super) fn handle(
        &mut self,
        gesture: Gesture,
        context: &egui::Context,
    ) -> Result<(), Failure> {
        match (gesture, self.session.mode) {
            (Gesture::Quit, _) => context.send_viewport_cmd(ViewportCommand::Close),
            (Gesture::Save, _) => self.save_level()?,
            (Gesture::SwitchMode, _) => self.switch_mode()?,
            (Gesture::Walk, _) => self.camera.walks ^= true,
            (Gesture::Press(..), Mode::Editing) => {
                self.notice.clear();
                self.edit(|editor, bench| editor.handle(gesture, bench))?;
            }
            (_, Mode::Editing) => self.edit(|editor, bench| editor.handle(gesture, bench))?,
            (Gesture::Undo, _) => self.tools.owed.push(Owed::Undo),
            (Gesture::Redo, _) => self.tools.owed.push(Owed::Redo),
            (Gesture::Tool(index), _) => self.tools.tool = Tool::ALL[index],
            _ => {}
        }
        Ok(())
    }

    /// Does a frame's work of the tool that is in use.
    pub(super) fn use_tool(&mut self, press: Option<Press>) -> Result<(), Failure> {
        if let Some(at) = press.and_then(|press| press.ray.ground).filter(|_| self.is_explaining())
        {
            let lines = self.session.live.world.explain(at.xz().into())?;
            self.explanation =
                Some((at, Vec::from_iter(lines.iter().map(ToString::to_string)).join("\n")));
        }
        let (world, is_playing) =
            (&mut self.session.live.world, self.session.mode == Mode::Playing);
        self.tools.apply(world, press.filter(|_| is_playing), self.camera.feet())?;
        if !self.tools.is_in_a_stroke() {
            for owed in std::mem::take(&mut self.tools.owed) {
                match owed {
                    Owed::Undo => self.tools.undo(world)?,
                    Owed::Redo => self.tools.redo(world)?,
                }
            }
        }
        self.edit(Editor::hold)
    }
}
