//! What the viewer says: its mode, errors, notes, explanations and the window's title.

use eframe::egui::{self, Align2, Color32, FontId, RichText, Stroke, StrokeKind, ViewportCommand};

use super::app::App;
use super::session::{Mode, Session};

/// Joins the texts whose conditions are true.
fn those_that_apply(texts: &[(bool, &str)]) -> String {
    texts.iter().filter(|(applies, _)| *applies).map(|(_, text)| *text).collect()
}

impl App<'_> {
    /// Frames the picture in the mode's color, and says in its corner where the tools' work goes.
    pub(super) fn show_mode(&self, painter: &egui::Painter) {
        let (text, color) = match self.session.mode {
            Mode::Editing => ("EDITING the level", Color32::from_rgb(240, 160, 40)),
            Mode::Playing => ("PLAYING", Color32::from_rgb(90, 170, 255)),
        };
        let label =
            painter.layout_no_wrap(text.to_owned(), FontId::proportional(14.0), Color32::BLACK);
        let (rect, margin) = (self.camera.rect, egui::vec2(8.0, 4.0));
        painter.rect_stroke(rect, 0.0, Stroke::new(2.0, color), StrokeKind::Inside);
        painter.rect_filled(
            egui::Rect::from_min_size(rect.min, label.size() + 2.0 * margin),
            0.0,
            color,
        );
        painter.galley(rect.min + margin, label, Color32::BLACK);
    }

    /// Closing again while the note still shows goes through.
    pub(super) fn ask_before_losing(&mut self, context: &egui::Context) {
        let has_strokes = self.tools.strokes + self.tools.redone > self.tools.undone;
        let losses = those_that_apply(&[
            (
                self.session.has_files() && self.session.level.is_unsaved(),
                "The level has unsaved changes. Ctrl+S saves them.\n",
            ),
            (
                !self.session.has_files() && self.session.level.is_unsaved(),
                "The built-in world has no files, so its edits are not kept.\n",
            ),
            (self.save.is_none() && has_strokes, "Without --save, what was played is not kept.\n"),
        ]);
        let note = format!("{losses}Close again to leave all the same.");
        if !losses.is_empty() && self.notice != note {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.notice = note;
        }
    }

    pub(super) fn messages(&mut self, context: &egui::Context) {
        let show = |title: &str, text: &str, color: Color32, corner, is_open: Option<&mut bool>| {
            let window = egui::Window::new(title)
                .constrain_to(self.camera.rect)
                .anchor(corner, [0.0; 2])
                .resizable(false)
                .default_width(560.0);
            let window = if let Some(is_open) = is_open { window.open(is_open) } else { window };
            window.show(context, |ui| {
                egui::ScrollArea::vertical()
                    .show(ui, |ui| ui.label(RichText::new(text).monospace().color(color)))
            });
        };
        if let Some(error) = &self.file_error {
            let title = "The file does not load, so the last good world stays";
            show(title, &error.to_string(), Color32::LIGHT_RED, Align2::CENTER_TOP, None);
        }
        let (mut has_notice, mut explains) = (!self.notice.is_empty(), true);
        show(
            "Note",
            &self.notice,
            Color32::LIGHT_YELLOW,
            Align2::LEFT_BOTTOM,
            Some(&mut has_notice),
        );
        if let Some((at, lines)) = self.explanation.as_ref().filter(|_| self.is_explaining()) {
            let text = format!("At {:.1}, {:.1}\n{lines}", at.x, at.z);
            show("Why", &text, Color32::WHITE, Align2::RIGHT_TOP, Some(&mut explains));
        }
        self.notice.retain(|_| has_notice);
        self.explanation.take_if(|_| !explains);

        let Session { level, live, mode, .. } = &self.session;
        let states = [
            (!live.world.ground().edited_tiles().is_empty(), " (sculpted)"),
            (level.is_unsaved(), " (unsaved)"),
            (self.file_error.is_some(), " (error)"),
        ];
        let name = if self.session.has_files() {
            level.path().to_string_lossy()
        } else {
            "the built-in valley".into()
        };
        let title = format!("Sward: {name} ({}){}", mode.word(), those_that_apply(&states));
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}
