//! One frame of the viewer.

use std::collections::VecDeque;
use std::path::Path;
use std::time::{Duration, Instant};

use eframe::egui::{self, Color32, PointerButton, Rect, Sense, TextureId, Ui};
use eframe::egui_wgpu::RenderState;
use glam::{DVec3, Vec3Swizzles};
use sward_render::wgpu;

use super::camera::Camera;
use super::editing::{EditTool, Editor};
use super::gestures::{self, Gesture};
use super::overlays::{Drape, Overlays};
use super::playing::{Press, Tool, Tools};
use super::session::{Mode, Session};
use crate::outcome::Failure;

/// `egui` wants sRGB values in a plain texture.
pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub(super) const TICKS_SHOWN: usize = 120;
const LOOK_AT_FILES: Duration = Duration::from_millis(400);
/// On a slow machine a frame is owed the ticks that a game would have had meanwhile, up to this many.
const MOST_TICKS: f64 = 60.0;

pub(super) struct App<'a> {
    pub(super) session: Session,
    pub(super) camera: Camera,
    pub(super) editor: Editor,
    pub(super) tools: Tools,
    /// What the Explain tool has said, and where.
    pub(super) explanation: Option<(DVec3, String)>,
    /// What the sidebar's buttons have asked for, to be done in the next frame.
    pub(super) asked: Vec<Gesture>,
    pub(super) overlays: Overlays,
    /// The ones that the panels show.
    pub(super) layer: String,
    pub(super) profile: String,
    /// The picture's pixels for each of the window's, along a side.
    pub(super) resolution: f32,
    pub(super) ticks: VecDeque<Duration>,
    pub(super) frame_seconds: f64,
    pub(super) frames: u64,
    picture: Option<(wgpu::TextureView, TextureId)>,
    /// Why the file on disk is not what is shown, and what else the user should know.
    pub(super) file_error: Option<Failure>,
    pub(super) notice: String,
    /// What the last save of the level did.
    pub(super) status: String,
    last_frame: Instant,
    pub(super) last_look: Instant,
    pub(super) title: String,
    /// The save, and how many strokes, undos and redos it holds.
    pub(super) save: Option<(&'a Path, usize)>,
}

impl<'a> App<'a> {
    pub(super) fn new(
        session: Session,
        camera: Camera,
        save: Option<&'a Path>,
        resolution: f32,
    ) -> Self {
        let (overlays, layer, profile, ticks, frame_seconds, frames) = Default::default();
        let (picture, file_error, notice, title, explanation, asked, status) = Default::default();
        let (tools, last_frame, last_look) = (Tools::new(), Instant::now(), Instant::now());
        Self {
            session,
            camera,
            editor: Editor::new(),
            tools,
            explanation,
            asked,
            status,
            overlays,
            layer,
            profile,
            resolution,
            ticks,
            frame_seconds,
            frames,
            picture,
            file_error,
            notice,
            last_frame,
            last_look,
            title,
            save: save.map(|path| (path, 0)),
        }
    }

    pub(super) fn frame(&mut self, ui: &mut Ui, gpu: &RenderState) {
        self.frame_seconds =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f64();
        self.frames += 1;
        if self.last_look.elapsed() >= LOOK_AT_FILES {
            self.look_at_files();
        }
        self.fit_names();
        let gestures =
            [std::mem::take(&mut self.asked), gestures::of_frame(ui.ctx(), self.camera.rect)];
        for gesture in gestures.concat() {
            let result = self.handle(gesture, ui.ctx());
            self.report(result);
        }
        if ui.input(|input| input.viewport().close_requested()) {
            self.ask_before_losing(ui.ctx());
        }
        let panels = egui::Panel::left("panels")
            .default_size(280.0)
            .show(ui, |ui| egui::ScrollArea::vertical().show(ui, |ui| self.sidebar(ui)).inner)
            .inner;
        let scene = egui::CentralPanel::no_frame().show(ui, |ui| self.scene(ui, gpu)).inner;
        let result = panels.and(scene).and(self.write_save(false));
        self.report(result);
        // This ends the drag of a slider.
        if !self.editor.is_dragging() && !ui.input(|input| input.pointer.any_down()) {
            self.session.level.end_stroke();
        }
        self.messages(ui.ctx());
        ui.ctx().request_repaint();
    }

    fn report(&mut self, result: Result<(), Failure>) {
        if let Err(failure) = result {
            self.notice = failure.to_string();
        }
    }

    /// The tools need a layer, a mesh and a mask even before their menus have been shown.
    fn fit_names(&mut self) {
        let layers = &self.session.level.settings().rules.layers;
        if !layers.iter().any(|layer| layer.name == self.layer) {
            self.layer = layers.first().map(|layer| layer.name.clone()).unwrap_or_default();
        }
        self.editor.fit_names(&self.session.level);
    }

    pub(super) fn is_explaining(&self) -> bool {
        match self.session.mode {
            Mode::Editing => self.editor.tool == EditTool::Explain,
            Mode::Playing => self.tools.tool == Tool::Explain,
        }
    }

    fn scene(&mut self, ui: &mut Ui, gpu: &RenderState) -> Result<(), Failure> {
        let size = ui.available_size().max(egui::Vec2::splat(1.0));
        let (response, painter) = ui.allocate_painter(size, Sense::click_and_drag());
        let seconds = self.frame_seconds.min(0.25);
        let Self { session: Session { live, mode, .. }, camera, .. } = &mut *self;
        let (input, has_keys) = (ui.input(Clone::clone), !ui.ctx().egui_wants_keyboard_input());
        let is_turning = response.dragged_by(PointerButton::Secondary);
        let turn = if is_turning { response.drag_delta() } else { egui::Vec2::ZERO };
        camera.rect = response.rect;
        camera.steer(live.world.ground(), turn, Some(&input).filter(|_| has_keys), seconds);
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let ray = pointer.map(|pointer| camera.cast(live.world.ground(), pointer));
        if response.hovered() {
            let factor = f64::from(input.smooth_scroll_delta.y / 400.0).exp();
            match mode {
                Mode::Editing => {
                    self.editor.brush.radius = (self.editor.brush.radius * factor).clamp(0.5, 200.0)
                }
                Mode::Playing => self.tools.radius = (self.tools.radius * factor).clamp(1.0, 100.0),
            }
        }
        // A click may begin and end between two frames.
        let is_down = (response.is_pointer_button_down_on() && input.pointer.primary_down())
            || response.clicked()
            || response.drag_stopped_by(PointerButton::Primary);
        let press = ray.filter(|_| is_down).map(|ray| Press {
            ray,
            is_shifted: input.modifiers.shift,
            seconds,
        });
        let used = self.use_tool(press).and(self.session.update(self.camera.view.camera));

        self.advance()?;
        let picture =
            self.draw(gpu, response.rect.size() * ui.pixels_per_point() * self.resolution)?;
        let whole_picture = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        painter.image(picture, response.rect, whole_picture, Color32::WHITE);
        self.mark(&painter, ray.and_then(|ray| ray.ground));
        self.show_mode(&painter);
        used
    }

    /// Draws the overlays and the tool's marks. `under` is the ground under the pointer.
    fn mark(&self, painter: &egui::Painter, under: Option<DVec3>) {
        let Self { session: Session { level, live, mode, .. }, camera, tools, .. } = self;
        let (drape, rules) =
            (Drape { painter, camera, world: &live.world }, &level.settings().rules);
        let layer = rules.layers.iter().find(|layer| layer.name == self.layer);
        drape.draw(&self.overlays, rules, layer, under.unwrap_or(camera.position()).xz());
        if let Some((at, _)) = self.explanation.as_ref().filter(|_| self.is_explaining()) {
            drape.circle(at.xz(), 0.01 * at.distance(camera.position()) + 0.2, Color32::WHITE);
        }
        match (mode, tools.tool, under) {
            (Mode::Editing, ..) => {
                self.editor.mark(&drape, level, &self.layer, under.map(|at| at.xz()))
            }
            (_, Tool::Explain | Tool::Fell, _) | (.., None) => {}
            (.., Some(at)) => drape.circle(at.xz(), tools.radius, Color32::WHITE),
        }
    }

    fn advance(&mut self) -> Result<(), Failure> {
        let (world, renderer) = (&mut self.session.live.world, &mut self.session.renderer);
        self.tools.repainted.drain(..).for_each(|area| renderer.recolor_ground(Some(area)));
        let now = world.seconds() + self.frame_seconds.min(1.0);
        for _ in 0..(self.frame_seconds * 60.0).clamp(1.0, MOST_TICKS) as usize {
            world.tick(now);
            renderer.take_events(world)?;
            self.ticks.push_back(world.stats().last_tick);
            if !world.has_work() {
                break;
            }
        }
        self.ticks.drain(..self.ticks.len().saturating_sub(TICKS_SHOWN));
        Ok(())
    }

    fn draw(
        &mut self,
        RenderState { device, queue, renderer: painter, .. }: &RenderState,
        pixels: egui::Vec2,
    ) -> Result<TextureId, Failure> {
        let [width, height] = [pixels.x, pixels.y]
            .map(|side| (side as u32).clamp(1, device.limits().max_texture_dimension_2d));
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        if let Some((_, id)) = self.picture.take_if(|(view, _)| view.texture().size() != size) {
            painter.write().free_texture(&id);
        }
        let (target, id) = self.picture.get_or_insert_with(|| {
            let descriptor = wgpu::TextureDescriptor {
                label: Some("picture"),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: FORMAT,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT
                    | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            };
            let view = device.create_texture(&descriptor).create_view(&Default::default());
            let id =
                painter.write().register_native_texture(device, &view, wgpu::FilterMode::Linear);
            (view, id)
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        self.session.renderer.draw(
            &self.session.live.world,
            &self.camera.view,
            &mut encoder,
            target,
        )?;
        queue.submit([encoder.finish()]);
        Ok(*id)
    }
}
