//! The column of panels.

use eframe::egui::{
    Align2, Button, CollapsingHeader, Color32, FontId, Label, Rect, RichText, Sense, Slider,
    Stroke, Ui, vec2,
};

use super::app::{App, TICKS_SHOWN};
use super::controls::choose;
use super::tools::Tool;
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
        let results = [
            section(ui, "Tools", true, |ui| self.tool_panel(ui)),
            section(ui, "Wind", true, |ui| tuning::wind(ui, &mut self.session)),
            section(ui, "Wind profiles", false, |ui| {
                tuning::profile(ui, &mut self.session, &mut self.profile)
            }),
            section(ui, "Layers", false, |ui| {
                self.choose_layer(ui);
                tuning::layer(ui, &mut self.session, &self.layer)
            }),
        ];
        section(ui, "Overlays", true, |ui| self.overlay_panel(ui));
        section(ui, "Camera and light", false, |ui| self.camera_panel(ui));
        section(ui, "Ticks", true, |ui| self.tick_panel(ui));
        ui.separator();
        let source = &mut self.session.source;
        let can_save = source.path().is_some() && !source.unsaved.is_empty();
        let button = Button::new("Save the panels into the world file").shortcut_text("Ctrl+S");
        if ui.add_enabled(can_save, button).clicked() {
            source.save()?;
        }
        if source.path().is_none() {
            ui.weak("The built-in world has no file. `sward init` writes one.");
        }
        ui.weak(KEYS);
        Ok(results.into_iter().flatten().collect::<Result<(), _>>()?)
    }

    fn choose_layer(&mut self, ui: &mut Ui) {
        let names = self.session.file.rules.layers.iter().map(|layer| &*layer.name);
        choose(ui, "layer", &mut self.layer, names);
    }

    fn tool_panel(&mut self, ui: &mut Ui) -> Result<(), sward::Error> {
        let tools = &mut self.tools;
        ui.horizontal_wrapped(|ui| {
            (1..).zip(Tool::ALL).for_each(|(key, tool)| {
                _ = ui.selectable_value(&mut tools.tool, tool, format!("{key} {tool:?}"))
            });
        });
        ui.add(Label::new(RichText::new(tools.tool.hint()).weak()).truncate());
        ui.add(Slider::new(&mut tools.radius, 1.0..=100.0).logarithmic(true).text("radius"));
        if tools.tool == Tool::Paint {
            let masks = &self.session.file.rules.masks;
            choose(ui, "mask", &mut tools.mask, masks.iter().map(|mask| &*mask.name));
            ui.add(Slider::new(&mut tools.value, 0.0..=1.0).text("value"));
            if masks.is_empty() {
                ui.label("The world has no [masks].");
            }
        }
        let buttons = ui.horizontal(|ui| {
            let mut button = |can: bool, name: &str, keys: &str| {
                ui.add_enabled(can, Button::new(name).shortcut_text(keys)).clicked()
            };
            [
                button(tools.can_undo(), "Undo", "Ctrl+Z"),
                button(tools.can_redo(), "Redo", "Ctrl+Shift+Z"),
            ]
        });
        match buttons.inner {
            [true, _] => tools.undo(&mut self.session.world),
            [_, true] => tools.redo(&mut self.session.world),
            _ => Ok(()),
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

    fn camera_panel(&mut self, ui: &mut Ui) {
        let view = &mut self.camera.view;
        ui.checkbox(&mut self.camera.walks, "walk");
        ui.add(Slider::new(&mut view.sun[0], -360.0..=360.0).text("sun's direction"));
        ui.add(Slider::new(&mut view.sun[1], -90.0..=90.0).text("sun's height"));
        ui.add(Slider::new(&mut view.detail, 0.25..=4.0).logarithmic(true).text("detail"));
        ui.add(Slider::new(&mut self.resolution, 0.25..=2.0).text("resolution"));
        let [x, y, z] = view.camera;
        ui.label(format!("At {x:.1}, {y:.1}, {z:.1}"));
        if ui.button("Open here from now on").clicked() {
            for (key, values) in
                [("camera", &view.camera[..]), ("look_at", &view.look_at), ("sun", &view.sun)]
            {
                let rounded = values.iter().map(|value| (value * 100.0).round() / 100.0);
                self.session.source.change(&["view", key], toml_edit::Array::from_iter(rounded));
            }
        }
    }

    /// A bar for each tick. The budget is halfway up.
    fn tick_panel(&self, ui: &mut Ui) {
        let (stats, budget) =
            (self.session.world.stats(), self.session.world.budget().as_secs_f32());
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
