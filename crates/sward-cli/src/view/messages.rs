//! What the viewer says: errors, notes, explanations and the window's title.

use eframe::egui::{self, Align2, Color32, RichText, ViewportCommand};

use super::app::App;
use super::session::Session;
use super::tools::Tool;

/// Joins the texts whose conditions are true.
fn those_that_apply(texts: &[(bool, &str)]) -> String {
    texts.iter().filter(|(applies, _)| *applies).map(|(_, text)| *text).collect()
}

impl App<'_> {
    /// Closing again while the note still shows goes through.
    pub(super) fn ask_before_losing(&mut self, context: &egui::Context) {
        let source = &self.session.source;
        let has_unsaved_panels = source.path().is_some() && !source.unsaved.is_empty();
        let has_strokes = self.tools.strokes + self.tools.redone > self.tools.undone;
        let losses = those_that_apply(&[
            (has_unsaved_panels, "The panels' changes are not saved. Ctrl+S saves them.\n"),
            (
                self.save.is_none() && has_strokes,
                "Without --save, what the tools did is not kept.\n",
            ),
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
        if let Some((at, lines)) =
            self.tools.explanation.as_ref().filter(|_| self.tools.tool == Tool::Explain)
        {
            let text = format!("At {:.1}, {:.1}\n{lines}", at.x, at.z);
            show("Why", &text, Color32::WHITE, Align2::RIGHT_TOP, Some(&mut explains));
        }
        self.notice.retain(|_| has_notice);
        self.tools.explanation.take_if(|_| !explains);

        let Session { source, world, .. } = &self.session;
        let states = [
            (!world.ground().edited_tiles().is_empty(), " (sculpted)"),
            (!source.unsaved.is_empty(), " (unsaved)"),
            (self.file_error.is_some(), " (error)"),
        ];
        let name =
            source.path().map_or("the built-in valley".into(), |path| path.to_string_lossy());
        let title = format!("Sward: {name}{}", those_that_apply(&states));
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}
