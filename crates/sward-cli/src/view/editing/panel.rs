//! The panel of the editing tools.

use eframe::egui::{Button, ComboBox, DragValue, Slider, Ui};
use sward_edit::{Course, Error, Form, Level, Paint, Shape, ShapeKind};

use super::editor::{Coat, Drawing, EditTool, Editor};
use crate::view::controls::{self, Names};
use crate::view::fields::{choose, tidy};

/// The samples along a side of the heightmap that a plain is offered to become.
const NEW_GROUND_SIDE: f64 = 1024.0;

fn label_of(Shape { id, name, .. }: &Shape) -> String {
    format!("{:?} {}: {name}", id.kind, id.index + 1).trim_end_matches([':', ' ']).to_owned()
}

impl Editor {
    /// `layer` is the one that the panels show, and `camera` is where the camera is over the ground.
    pub(in crate::view) fn panel(
        &mut self,
        ui: &mut Ui,
        level: &mut Level,
        layer: &mut String,
        camera: [f64; 2],
    ) -> Result<(), Error> {
        ui.horizontal_wrapped(|ui| {
            for (key, tool) in (1..).zip(EditTool::ALL) {
                ui.selectable_value(&mut self.tool, tool, format!("{key} {tool:?}"));
            }
        });
        ui.weak(self.tool.hint());
        if self.tool.has_brush() {
            ui.add(
                Slider::new(&mut self.brush.radius, 0.5..=200.0)
                    .logarithmic(true)
                    .suffix(" m")
                    .text("radius"),
            );
            ui.add(Slider::new(&mut self.brush.strength, 0.0..=1.0).text("strength"));
            ui.add(Slider::new(&mut self.brush.falloff, 0.0..=1.0).text("falloff"));
        }
        match self.tool {
            EditTool::Explain => Ok(()),
            EditTool::Paint => {
                self.paint_panel(ui, level, layer);
                Ok(())
            }
            EditTool::Raise | EditTool::Smooth | EditTool::Flatten => {
                plain_panel(ui, level, camera)
            }
            EditTool::Place | EditTool::Move => self.instance_panel(ui, level),
            EditTool::Draw => self.drawing_panel(ui, level),
            EditTool::Points => self.shape_panel(ui, level),
        }
    }

    fn paint_panel(&mut self, ui: &mut Ui, level: &Level, layer: &mut String) {
        let rules = &level.settings().rules;
        ui.horizontal(|ui| {
            for paint in [Paint::In, Paint::Out, Paint::Erase] {
                ui.selectable_value(&mut self.coat, Coat::Layer(paint), format!("{paint:?}"));
            }
            if !rules.masks.is_empty() {
                ui.selectable_value(&mut self.coat, Coat::Mask, "A mask");
            }
        });
        if self.coat == Coat::Mask {
            choose(ui, "mask", &mut self.mask, rules.masks.iter().map(|mask| &*mask.name));
            ui.add(Slider::new(&mut self.value, 0.0..=1.0).text("value"));
        } else {
            choose(ui, "layer", layer, rules.layers.iter().map(|layer| &*layer.name));
        }
        ui.checkbox(&mut self.shows_mask, "show it on the ground");
    }

    fn choose_mesh(&mut self, ui: &mut Ui, level: &Level) {
        choose(
            ui,
            "mesh",
            &mut self.mesh,
            level.settings().rules.meshes.iter().map(|mesh| &*mesh.name),
        );
    }

    fn instance_panel(&mut self, ui: &mut Ui, level: &mut Level) -> Result<(), Error> {
        if self.tool == EditTool::Place {
            self.choose_mesh(ui, level);
            ui.add(Slider::new(&mut self.scale, 0.1..=10.0).logarithmic(true).text("scale"));
        }
        let Some(picked) = &mut self.picked else { return Ok(()) };
        let [x, _, z] = picked.transform.position;
        ui.label(format!("{} of {}, at {x:.1}, {z:.1}", picked.mesh, picked.layer));
        let buttons = [("Turn", "R"), ("Delete", "Del")]
            .map(|(name, key)| Button::new(name).shortcut_text(key));
        match ui.horizontal(|ui| buttons.map(|button| ui.add(button).clicked())).inner {
            [true, _] => level.turn_instance(picked, 15.0),
            [_, true] => self.delete(level),
            _ => Ok(()),
        }
    }

    /// The settings that a new shape of some kinds needs.
    fn new_shape_settings(&mut self, ui: &mut Ui, level: &Level, kinds: &[Drawing]) {
        if kinds.contains(&Drawing::Row) {
            self.choose_mesh(ui, level);
            ui.add(
                Slider::new(&mut self.spacing, 0.5..=100.0)
                    .logarithmic(true)
                    .suffix(" m")
                    .text("spacing"),
            );
        }
        if kinds.contains(&Drawing::Road) || kinds.contains(&Drawing::River) {
            ui.add(
                Slider::new(&mut self.width, 0.5..=100.0)
                    .logarithmic(true)
                    .suffix(" m")
                    .text("width"),
            );
        }
    }

    fn drawing_panel(&mut self, ui: &mut Ui, level: &mut Level) -> Result<(), Error> {
        ui.horizontal_wrapped(|ui| {
            for drawing in Drawing::ALL {
                ui.selectable_value(&mut self.drawing, drawing, format!("{drawing:?}"));
            }
        });
        self.new_shape_settings(ui, level, &[self.drawing]);
        let button = Button::new("Finish").shortcut_text("Enter");
        if ui.add_enabled(!self.draft.is_empty(), button).clicked() {
            self.finish_drawing(level)
        } else {
            Ok(())
        }
    }

    fn shape_panel(&mut self, ui: &mut Ui, level: &mut Level) -> Result<(), Error> {
        let shown = self.selected.and_then(|(id, _)| level.shape(id).ok()).map(label_of);
        ComboBox::from_label("shape").selected_text(shown.unwrap_or_default()).show_ui(ui, |ui| {
            for shape in level.shapes() {
                ui.selectable_value(&mut self.selected, Some((shape.id, None)), label_of(shape));
            }
        });
        let Some((id, point)) = self.selected else { return Ok(()) };
        let shape = level.shape(id)?.clone();
        shape
            .along
            .iter()
            .for_each(|path| _ = ui.weak(format!("It runs along the path \"{path}\".")));
        let (keys, names) = (level.shape_keys(id)?, Names::of(level, &shape.name));
        if let Some((name, value)) = ui.push_id(id, |ui| controls::keys(ui, &keys, &names)).inner {
            level.begin_stroke();
            level.set_shape_key(id, name, value)?;
        }
        let river_level = point.filter(|_| matches!(shape.form, Form::Line { .. }));
        if let Some((point, mut meters)) =
            river_level.and_then(|at| Some((at, *shape.levels.get(at)?)))
            && ui
                .add(DragValue::new(&mut meters).speed(0.02).prefix("level here: ").suffix(" m"))
                .changed()
        {
            level.begin_stroke();
            level.set_river_level(id, point, tidy(meters))?;
        }
        if id.kind == ShapeKind::Path {
            let kinds = [Drawing::Road, Drawing::Row, Drawing::River];
            self.new_shape_settings(ui, level, &kinds);
            let buttons = ui.horizontal(|ui| {
                ui.label("Add along it:");
                kinds.map(|kind| ui.button(format!("{kind:?}")).clicked().then_some(kind))
            });
            if let Some(kind) = buttons.inner.into_iter().flatten().next() {
                self.selected = Some((
                    level.add_shape(&self.new_shape(kind), &Course::Along(shape.name))?,
                    None,
                ));
            }
        }
        if ui.button("Delete the shape").clicked() {
            level.remove_shape(id)?;
            self.forget();
        }
        Ok(())
    }
}

/// Offers to make a heightmap, if the ground is an endless plain.
fn plain_panel(ui: &mut Ui, level: &mut Level, [x, z]: [f64; 2]) -> Result<(), Error> {
    if level.ground().size().is_some() {
        return Ok(());
    }
    let [width, depth] = level.ground().def().spacing.map(|meters| meters * NEW_GROUND_SIDE);
    ui.label("An endless plain cannot be sculpted.");
    match ui.button(format!("Make it a heightmap of {width} by {depth} m here")).clicked() {
        true => {
            level.bound_ground([x - width / 2.0, z - depth / 2.0, x + width / 2.0, z + depth / 2.0])
        }
        false => Ok(()),
    }
}
