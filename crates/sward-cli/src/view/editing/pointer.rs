//! What the pointer and the keys do to the level.

use eframe::egui::{Modifiers, Pos2, Vec2};
use glam::{DVec2, Vec3Swizzles};
use sward::{Layers, World};
use sward_edit::{Course, Error, Form, Level, Paint, Picked, Sculpt};

use super::editor::{Coat, Drag, Drawing, EditTool, Editor};
use super::outlines;
use crate::view::camera::Camera;
use crate::view::gestures::Gesture;

/// The pointer must move this many points before a click becomes a drag.
const SLACK: f32 = 4.0;

/// What the tools work on.
pub(in crate::view) struct Bench<'a> {
    pub(in crate::view) level: &'a mut Level,
    pub(in crate::view) world: &'a World,
    pub(in crate::view) camera: &'a Camera,
    /// The layer that is chosen in the panels.
    pub(in crate::view) layer: &'a str,
    /// Since the last frame.
    pub(in crate::view) seconds: f64,
}

impl Editor {
    pub(in crate::view) fn handle(
        &mut self,
        gesture: Gesture,
        bench: &mut Bench<'_>,
    ) -> Result<(), Error> {
        match gesture {
            Gesture::Press(at, modifiers) => self.press(at, modifiers, bench),
            Gesture::Point(at) => {
                self.pointer = at;
                self.follow_curve(bench)
            }
            Gesture::Release => {
                let held = self.hold(bench);
                self.let_go(bench.level);
                held
            }
            Gesture::Tool(index) => {
                self.let_go(bench.level);
                self.tool = EditTool::ALL[index];
                Ok(())
            }
            Gesture::Undo | Gesture::Delete
                if self.tool == EditTool::Draw && !self.draft.is_empty() =>
            {
                self.draft.pop();
                Ok(())
            }
            Gesture::Undo | Gesture::Redo => {
                self.forget();
                if gesture == Gesture::Undo { bench.level.undo() } else { bench.level.redo() }
                    .map(drop)
            }
            Gesture::Finish if self.tool == EditTool::Draw => self.finish_drawing(bench.level),
            Gesture::Cancel => {
                self.draft.clear();
                self.forget();
                Ok(())
            }
            Gesture::Delete => self.delete(bench.level),
            Gesture::Turn(degrees) => {
                match self.picked.as_mut().filter(|_| self.tool.has_instances()) {
                    Some(picked) => bench.level.turn_instance(picked, degrees),
                    None => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }

    fn let_go(&mut self, level: &mut Level) {
        if self.drag.take().is_some() {
            level.end_stroke();
        }
    }

    fn press(
        &mut self,
        at: Pos2,
        modifiers: Modifiers,
        bench: &mut Bench<'_>,
    ) -> Result<(), Error> {
        let Bench { level, world, camera, .. } = bench;
        let ray = camera.cast(level.ground(), at);
        let under = ray.ground.map(|point| point.xz());
        level.end_stroke();
        level.begin_stroke();
        let (ground, (last, height)) = (level.ground().clone(), Default::default());
        self.pointer = at;
        self.drag = Some(Drag { modifiers, start: at, ground, last, height, grip: None });
        let grip = match (self.tool, under) {
            (EditTool::Place, Some(under)) => {
                // Any number will do, as long as neighbors get different ones.
                let yaw = (under.dot(DVec2::new(9173.0, 4801.0))).rem_euclid(360.0).round();
                self.picked = Some(level.place(&self.mesh, under.into(), yaw, self.scale)?);
                Some(Vec2::ZERO)
            }
            (EditTool::Move, _) => {
                let groups = level.settings().placed.iter().map(|group| group.name.clone());
                let placed = ray.first_hit(world, &Layers::Only(groups.collect()));
                let found = [placed, ray.instance(world, 1.0)];
                let distance =
                    |found: &sward::Found<'_>| ray.camera.distance(found.transform.position.into());
                self.picked = found
                    .into_iter()
                    .flatten()
                    .min_by(|a, b| distance(a).total_cmp(&distance(b)))
                    .map(Picked::from);
                let pivot = self.picked.as_ref().map(|picked| picked.transform.position);
                pivot
                    .and_then(|[x, _, z]| Some(camera.project_ground(level.ground(), [x, z])? - at))
            }
            (EditTool::Draw, Some(under)) => {
                self.draft.push(under.into());
                return if self.drawing == Drawing::Sea {
                    self.finish_drawing(level)
                } else {
                    Ok(())
                };
            }
            (EditTool::Points, _) => self.take_point(level, camera, under, modifiers)?,
            _ => return self.follow_curve(bench),
        };
        self.drag.iter_mut().for_each(|drag| drag.grip = grip);
        Ok(())
    }

    /// Selects what is under the pointer, or adds a point to the selected shape. Returns the way from
    /// the pointer to the point that can now be dragged.
    fn take_point(
        &mut self,
        level: &mut Level,
        camera: &Camera,
        under: Option<DVec2>,
        modifiers: Modifiers,
    ) -> Result<Option<Vec2>, Error> {
        let (selected, ground) = (self.selected.map(|(id, _)| id), level.ground());
        let shapes = outlines::in_sight(level, camera, selected);
        if let Some((id, point, at)) = outlines::handle_at(&shapes, camera, ground, self.pointer) {
            self.selected = Some((id, Some(point)));
            return Ok(Some(at - self.pointer));
        }
        let Some(under) = under else { return Ok(None) };
        let span = outlines::span_at(&shapes, camera, ground, (self.pointer, under));
        let grows = selected.and_then(|id| level.shape(id).ok());
        let (id, point) = match (
            grows.filter(|shape| matches!(shape.form, Form::Line { .. } | Form::Polygon)),
            span,
        ) {
            (Some(shape), _) if modifiers.command => (shape.id, shape.points.len()),
            (Some(shape), Some((id, span))) if id == shape.id => (id, span + 1),
            _ => {
                self.selected = span.map(|(id, _)| (id, None));
                return Ok(None);
            }
        };
        level.insert_point(id, point, under.into())?;
        self.selected = Some((id, Some(point)));
        Ok(Some(Vec2::ZERO))
    }

    /// Paint follows the pointer between frames too, but not each tiny move of it.
    fn follow_curve(&mut self, bench: &mut Bench<'_>) -> Result<(), Error> {
        let has_moved = |drag: &Drag| {
            drag.last.is_none_or(|(last, _)| last.distance(self.pointer) > 4.0 * SLACK)
        };
        let is_first = self.drag.as_ref().is_some_and(|drag| drag.last.is_none());
        match self.tool {
            EditTool::Paint if self.drag.as_ref().is_some_and(has_moved) => self.hold(bench),
            _ if self.tool.has_brush() && is_first => self.hold(bench),
            _ => Ok(()),
        }
    }

    /// Does a frame's work, if the button is down.
    pub(in crate::view) fn hold(&mut self, bench: &mut Bench<'_>) -> Result<(), Error> {
        let (Some(drag), Bench { level, camera, layer, seconds, .. }) = (&mut self.drag, bench)
        else {
            return Ok(());
        };
        let is_a_click = drag.last.is_none() && drag.start.distance(self.pointer) < SLACK;
        if !self.tool.has_brush() && (drag.grip.is_none() || is_a_click) {
            return Ok(());
        }
        let aim = self.pointer + drag.grip.unwrap_or_default();
        let Some(point) = camera.cast(&drag.ground, aim).ground else { return Ok(()) };
        let at: [f64; 2] = point.xz().into();
        let (last, from) = drag.last.replace((self.pointer, at)).unwrap_or((drag.start, at));
        let (Modifiers { shift, command, .. }, brush) = (drag.modifiers, self.brush);
        let (height, sideways) =
            (*drag.height.get_or_insert(point.y), f64::from(self.pointer.x - last.x));
        let mut sculpt = |sculpt| level.sculpt(sculpt, brush, [from, at], *seconds);
        match (self.tool, &mut self.picked, self.selected) {
            (EditTool::Raise, ..) => sculpt(if shift { Sculpt::Lower } else { Sculpt::Raise }),
            (EditTool::Smooth, ..) => sculpt(Sculpt::Smooth),
            (EditTool::Flatten, ..) => sculpt(Sculpt::Flatten(height)),
            (EditTool::Paint, ..) => match self.coat {
                Coat::Mask => {
                    let value = if shift { 1.0 - self.value } else { self.value };
                    level.paint_mask(&self.mask, value, brush, [from, at])
                }
                Coat::Layer(_) if command => level.paint(layer, Paint::Erase, brush, [from, at]),
                Coat::Layer(Paint::In) if shift => {
                    level.paint(layer, Paint::Out, brush, [from, at])
                }
                Coat::Layer(Paint::Out) if shift => {
                    level.paint(layer, Paint::In, brush, [from, at])
                }
                Coat::Layer(paint) => level.paint(layer, paint, brush, [from, at]),
            },
            _ if last == self.pointer => Ok(()),
            (EditTool::Move, Some(picked), _) if shift => {
                level.resize_instance(picked, (sideways / 150.0).exp())
            }
            (EditTool::Move, Some(picked), _) if !command => level.move_instance(picked, at),
            (EditTool::Move | EditTool::Place, Some(picked), _) => {
                level.turn_instance(picked, sideways)
            }
            (EditTool::Points, _, Some((id, Some(point)))) => level.move_point(id, point, at),
            _ => Ok(()),
        }
    }

    pub(super) fn finish_drawing(&mut self, level: &mut Level) -> Result<(), Error> {
        if !self.draft.is_empty() {
            let id = level
                .add_shape(&self.new_shape(self.drawing), &Course::Points(self.draft.clone()))?;
            self.draft.clear();
            (self.tool, self.selected) = (EditTool::Points, Some((id, None)));
        }
        Ok(())
    }

    pub(super) fn delete(&mut self, level: &mut Level) -> Result<(), Error> {
        match (self.tool, &self.picked, self.selected) {
            (EditTool::Place | EditTool::Move, Some(picked), _) => level.delete_instance(picked)?,
            (EditTool::Points, _, Some((id, Some(point))))
                if matches!(level.shape(id)?.form, Form::Line { .. } | Form::Polygon) =>
            {
                level.remove_point(id, point)?;
                self.selected = Some((id, None));
                return Ok(());
            }
            (EditTool::Points, _, Some((id, _))) => level.remove_shape(id)?,
            _ => return Ok(()),
        }
        self.let_go(level);
        self.forget();
        Ok(())
    }
}
