//! What the editing tools draw over the picture.

use eframe::egui::{Color32, Stroke};
use glam::{DVec2, Quat, Vec3, Vec3Swizzles};
use sward_edit::{Level, Picked, Shape, ShapeKind};

use super::editor::{Coat, Drawing, EditTool, Editor};
use super::{outlines, shading};
use crate::view::overlays::Drape;

const SELECTED: Color32 = Color32::from_rgb(255, 235, 60);

fn color_of(kind: ShapeKind) -> Color32 {
    match kind {
        ShapeKind::Path => Color32::WHITE,
        ShapeKind::Row => Color32::from_rgb(120, 255, 120),
        ShapeKind::KeepOut => Color32::from_rgb(255, 130, 50),
        ShapeKind::Water => Color32::from_rgb(80, 200, 255),
        _ => Color32::from_rgb(210, 150, 255),
    }
}

fn handle(drape: &Drape<'_>, at: [f64; 2], color: Color32, radius: f32) {
    if let Some(center) = drape.camera.project_ground(drape.world.ground(), at) {
        drape.painter.circle(center, radius, color, Stroke::new(1.0, Color32::BLACK));
    }
}

fn outline(drape: &Drape<'_>, shape: &Shape, color: Color32) {
    if outlines::is_dot(shape) {
        return;
    }
    for span in shape.spans() {
        drape.line(&span, false, color);
        shape
            .width
            .into_iter()
            .for_each(|width| drape.sides(&span, width, color.gamma_multiply(0.6)));
    }
}

/// A ring around it, with a line toward its mesh's +Z.
fn mark_instance(drape: &Drape<'_>, Picked { mesh, transform, .. }: &Picked) {
    let [low, high] = drape.world.mesh(mesh).map_or([[0.0; 3]; 2], |mesh| mesh.bounds);
    let radius = ((high[0] - low[0]).max(high[2] - low[2]) * f64::from(transform.scale[0].abs())
        / 2.0)
        .max(0.3);
    let at = DVec2::new(transform.position[0], transform.position[2]);
    let ahead =
        (Quat::from_array(transform.rotation) * Vec3::Z).xz().as_dvec2().normalize_or_zero();
    drape.circle(at, radius, SELECTED);
    drape.line(&[at.into(), (at + ahead * radius * 1.4).into()], false, SELECTED);
    handle(drape, at.into(), SELECTED, 3.0);
}

impl Editor {
    /// `under` is the ground under the pointer.
    pub(in crate::view) fn mark(
        &self,
        drape: &Drape<'_>,
        level: &Level,
        layer: &str,
        under: Option<DVec2>,
    ) {
        match self.coat {
            _ if self.tool != EditTool::Paint || !self.shows_mask => {}
            Coat::Mask => shading::shade(drape, &self.mask, shading::mask_color),
            Coat::Layer(_) => {
                level
                    .paint_mask_of(layer)
                    .into_iter()
                    .for_each(|mask| shading::shade(drape, mask, shading::paint_color));
            }
        }
        if let Some(at) = under.filter(|_| self.tool.has_brush()) {
            drape.circle(at, self.brush.radius, Color32::WHITE);
            drape.circle(
                at,
                self.brush.radius * (1.0 - self.brush.falloff),
                Color32::from_white_alpha(120),
            );
        }
        self.picked
            .iter()
            .filter(|_| self.tool.has_instances())
            .for_each(|picked| mark_instance(drape, picked));
        if matches!(self.tool, EditTool::Draw | EditTool::Points) {
            self.mark_shapes(drape, level);
        }
        if self.tool == EditTool::Draw {
            let points = Vec::from_iter(self.draft.iter().copied().chain(under.map(Into::into)));
            let mut path = sward::Path::new(points);
            path.smooth = self.drawing == Drawing::Path;
            drape.line(
                &path.line(),
                matches!(self.drawing, Drawing::Clearing | Drawing::Lake),
                SELECTED,
            );
            self.draft.iter().for_each(|&at| handle(drape, at, SELECTED, 4.0));
        }
    }

    fn mark_shapes(&self, drape: &Drape<'_>, level: &Level) {
        let (selected, point) = self.selected.map_or((None, None), |(id, point)| (Some(id), point));
        for shape in outlines::in_sight(level, drape.camera, selected).into_iter().rev() {
            let is_selected = selected == Some(shape.id);
            let color = if is_selected { SELECTED } else { color_of(shape.id.kind) };
            outline(drape, shape, color);
            for (index, &at) in outlines::handles(shape).iter().enumerate() {
                handle(
                    drape,
                    at,
                    color,
                    if is_selected && point == Some(index) { 7.0 } else { 4.0 },
                );
            }
        }
    }
}
