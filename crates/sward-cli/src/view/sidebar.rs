//! The column of panels.

use eframe::egui::{
    Align2, Button, CollapsingHeader, Color32, FontId, Label, Rect, RichText, Sense, Slider,
    Stroke, Ui, vec2,
};

use super::app::{App, TICKS_SHOWN};
use super::fields::choose;
use super::gestures::Gesture;
use super::playing::Tool;
use super::session::Mode;
use super::tuning;
use crate::outcome::{Failure, grouped};

const KEYS: &str = "Drag with the right button to look. W A S D move, E and Q rise and sink, Shift hurries, and F walks. The wheel sizes the brush.";

/// `None` while it is folded.
fn section<T>(
    ui: &mut Ui,
    title: &str,
    is_open: bool,
    contents: impl FnOnce(&mut Ui) -> T,
) -> Option<T> {
    CollapsingHeader::new(title).default_open(is_open).show(ui, contents).body_returned
}

impl App<'_> {
    pub(super) fn sidebar(&mut self, ui: &mut Ui) -> Result<(), Failure> {
        self.header(ui);
        let [x, _, z] = self.camera.view.camera;
        let results = [
            section(ui, "Tools", true, |ui| match self.session.mode {
                Mode::Editing => {
                    self.editor.panel(ui, &mut self.session.level, &mut self.layer, [x, z])
                }
                Mode::Playing => {
                    self.play_panel(ui);
                    Ok(())
                }
            }),
            section(ui, "Wind", true, |ui| tuning::wind(ui, &mut self.session.level)),
            section(ui, "Wind profiles", false, |ui| {
                tuning::profile(ui, &mut self.session.level, &mut self.profile)
            }),
            section(ui, "Layers", false, |ui| {
                tuning::layer(ui, &mut self.session.level, &mut self.layer)
            }),
            section(ui, "Camera and light", false, |ui| self.camera_panel(ui)),
        ];
        section(ui, "Overlays", true, |ui| self.overlay_panel(ui));
        section(ui, "Ticks", true, |ui| self.tick_panel(ui));
        ui.separator();
        ui.weak(KEYS);
        Ok(results.into_iter().flatten().collect::<Result<(), _>>()?)
    }

    /// The mode, undo and redo, and saving.
    fn header(&mut self, ui: &mut Ui) {
        let (session, tools) = (&self.session, &self.tools);
        let [can_undo, can_redo] = match session.mode {
            Mode::Editing => [session.level.can_undo(), session.level.can_redo()],
            Mode::Playing => [tools.can_undo(), tools.can_redo()],
        };
        let is_unsaved = session.level.is_unsaved();
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            for (mode, name) in [(Mode::Editing, "Edit"), (Mode::Playing, "Play")] {
                let response =
                    ui.selectable_label(session.mode == mode, name).on_hover_text("P switches");
                self.asked.extend(
                    (response.clicked() && session.mode != mode).then_some(Gesture::SwitchMode),
                );
            }
            ui.separator();
            for (gesture, can, name, keys) in [
                (Gesture::Undo, can_undo, "Undo", "Ctrl+Z"),
                (Gesture::Redo, can_redo, "Redo", "Ctrl+Shift+Z"),
                (Gesture::Save, is_unsaved && session.has_files(), "Save level", "Ctrl+S"),
            ] {
                self.asked.extend(
                    ui.add_enabled(can, Button::new(name))
                        .on_hover_text(keys)
                        .clicked()
                        .then_some(gesture),
                );
            }
        });
        ui.weak(match (session.has_files(), is_unsaved) {
            (false, _) => "It has no files. `sward init` writes a copy.",
            (_, true) => "The level has unsaved changes.",
            _ if self.status.is_empty() => "The level is as in its files.",
            _ => &self.status,
        });
    }

    fn choose_layer(&mut self, ui: &mut Ui) {
        let names = self.session.level.settings().rules.layers.iter().map(|layer| &*layer.name);
        choose(ui, "layer", &mut self.layer, names);
    }

    fn play_panel(&mut self, ui: &mut Ui) {
        let tools = &mut self.tools;
        ui.horizontal_wrapped(|ui| {
            (1..).zip(Tool::ALL).for_each(|(key, tool)| {
                _ = ui.selectable_value(&mut tools.tool, tool, format!("{key} {tool:?}"))
            });
        });
        ui.add(Label::new(RichText::new(tools.tool.hint()).weak()).truncate());
        ui.add(Slider::new(&mut tools.radius, 1.0..=100.0).logarithmic(true).text("radius"));
        if tools.tool == Tool::Paint {
            let masks = &self.session.level.settings().rules.masks;
            choose(ui, "mask", &mut tools.mask, masks.iter().map(|mask| &*mask.name));
            ui.add(Slider::new(&mut tools.value, 0.0..=1.0).text("value"));
            if masks.is_empty() {
                ui.label("The world has no [masks].");
            }
        }
    }

    fn overlay_panel(&mut self, ui: &mut Ui) {
        let super::overlays::Overlays { cells, chunks, zones, biome, hidden } = &mut self.overlays;
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(cells, "cells");
            ui.checkbox(chunks, "chunks");
            ui.checkbox(zones, "zones");
            ui.checkbox(biome, "biome");
            ui.checkbox(hidden, "hidden");
        });
        if *cells || *chunks {
            self.choose_layer(ui);
        }
    }

    fn camera_panel(&mut self, ui: &mut Ui) -> Result<(), sward_edit::Error> {
        let view = &mut self.camera.view;
        ui.checkbox(&mut self.camera.walks, "walk");
        ui.add(Slider::new(&mut view.sun[0], -360.0..=360.0).text("sun's direction"));
        ui.add(Slider::new(&mut view.sun[1], -90.0..=90.0).text("sun's height"));
        ui.add(Slider::new(&mut view.detail, 0.25..=4.0).logarithmic(true).text("detail"));
        ui.add(Slider::new(&mut self.resolution, 0.25..=2.0).text("resolution"));
        let [x, y, z] = view.camera;
        ui.label(format!("At {x:.1}, {y:.1}, {z:.1}"));
        if ui.button("Open here from now on").clicked() {
            self.session.level.set_view(view.camera, view.look_at, view.sun)?;
        }
        Ok(())
    }

    /// A bar for each tick. The budget is halfway up.
    fn tick_panel(&self, ui: &mut Ui) {
        let (stats, budget) =
            (self.session.live.world.stats(), self.session.live.world.budget().as_secs_f32());
        let (response, painter) =
            ui.allocate_painter(vec2(ui.available_width(), 60.0), Sense::hover());
        let (rect, width) = (response.rect, response.rect.width() / TICKS_SHOWN as f32);
        painter.rect_filled(rect, 2.0, Color32::from_gray(16));
        for (age, tick) in self.ticks.iter().rev().enumerate() {
            let (right, share) = (rect.right() - age as f32 * width, tick.as_secs_f32() / budget);
            let top = rect.bottom() - 1.0 - 0.5 * share * rect.height();
            let bar = Rect::from_x_y_ranges(right - width..=right, top..=rect.bottom());
            let color = if share > 1.0 { Color32::LIGHT_RED } else { Color32::LIGHT_GREEN };
            painter.rect_filled(bar, 0.0, color);
        }
        painter.hline(rect.x_range(), rect.center().y, Stroke::new(1.0, Color32::GRAY));
        let (corner, font) = (rect.left_center() + vec2(3.0, 0.0), FontId::proportional(11.0));
        let label = format!("budget: {:.2} ms", 1e3 * budget);
        painter.text(corner, Align2::LEFT_BOTTOM, label, font, Color32::GRAY);
        let [instances, hidden] =
            [stats.instances, stats.hidden].map(|count| grouped(count as u64));
        ui.label(format!(
            "{instances} instances, {hidden} hidden\n{} chunks pending, {:.0} ms a frame",
            stats.pending_chunks,
            1e3 * self.frame_seconds
        ));
    }
}
