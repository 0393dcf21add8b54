//! One frame of the viewer.

use std::collections::VecDeque;
use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use eframe::egui::{
    self, Color32, Key, Modifiers, PointerButton, Rect, Sense, TextureId, Ui, ViewportCommand,
};
use eframe::egui_wgpu::RenderState;
use glam::Vec3Swizzles;
use sward_io::DiagnosticKind;
use sward_render::wgpu;

use super::camera::Camera;
use super::overlays::{Drape, Overlays};
use super::session::Session;
use super::tools::{Owed, Press, Tool, Tools};
use crate::args::Inputs;
use crate::outcome::Failure;

/// `egui` wants sRGB values in a plain texture.
pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub(super) const TICKS_SHOWN: usize = 120;
const LOOK_AT_FILES: Duration = Duration::from_millis(400);
/// On a slow machine a frame is owed the ticks that a game would have had meanwhile, up to this many.
const MOST_TICKS: f64 = 60.0;
const NUMBER_KEYS: [Key; 9] = {
    use Key::*;
    [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9]
};

pub(super) struct App<'a> {
    pub(super) session: Session,
    pub(super) camera: Camera,
    pub(super) tools: Tools,
    pub(super) overlays: Overlays,
    /// The ones that the panels show.
    pub(super) layer: String,
    pub(super) profile: String,
    /// The picture's pixels for each of the window's, along a side.
    pub(super) resolution: f32,
    pub(super) ticks: VecDeque<Duration>,
    pub(super) frame_seconds: f64,
    pub(super) frames: u64,
    inputs: &'a Inputs,
    picture: Option<(wgpu::TextureView, TextureId)>,
    /// Why the file on disk is not what is shown, and what else the user should know.
    pub(super) file_error: Option<Failure>,
    pub(super) notice: String,
    last_frame: Instant,
    last_look: Instant,
    pub(super) title: String,
    /// The save, and how many strokes, undos and redos it holds.
    pub(super) save: Option<(&'a Path, usize)>,
}

impl<'a> App<'a> {
    pub(super) fn new(
        session: Session,
        camera: Camera,
        inputs: &'a Inputs,
        save: Option<&'a Path>,
        resolution: f32,
    ) -> Self {
        let (overlays, layer, profile, ticks, frame_seconds, frames) = Default::default();
        let (picture, file_error, notice, title) = Default::default();
        let (tools, last_frame, last_look) = (Tools::new(), Instant::now(), Instant::now());
        Self {
            session,
            camera,
            tools,
            overlays,
            layer,
            profile,
            resolution,
            ticks,
            frame_seconds,
            frames,
            inputs,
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
        self.look_at_files();
        let keys = self.shortcuts(ui.ctx());
        let panels = egui::Panel::left("panels")
            .default_size(270.0)
            .show(ui, |ui| egui::ScrollArea::vertical().show(ui, |ui| self.sidebar(ui)).inner)
            .inner;
        let scene = egui::CentralPanel::no_frame().show(ui, |ui| self.scene(ui, gpu)).inner;
        if let Err(failure) = keys.and(panels).and(scene).and(self.write_save(false)) {
            self.notice = failure.to_string();
        }
        self.messages(ui.ctx());
        ui.ctx().request_repaint();
    }

    fn look_at_files(&mut self) {
        if self.last_look.elapsed() < LOOK_AT_FILES || self.session.source.path().is_none() {
            return;
        }
        self.last_look = Instant::now();
        // A file that is missing cannot be watched.
        let lacks_a_file = matches!(&self.file_error, Some(Failure::Input(error)) if error.has(DiagnosticKind::Unreadable));
        if !self.session.source.has_changed() && !lacks_a_file {
            return;
        }
        match self.session.reload(self.inputs, self.camera.view.camera) {
            Ok(warnings) => {
                (self.file_error, self.notice) = (None, warnings);
                self.tools.forget();
            }
            Err(failure) => self.file_error = Some(failure),
        }
    }

    /// After each stroke, so that no crash loses more than one.
    pub(super) fn write_save(&mut self, is_leaving: bool) -> Result<(), Failure> {
        let changes = self.tools.strokes + self.tools.undone + self.tools.redone;
        let Some((path, held)) = &mut self.save else { return Ok(()) };
        if std::mem::replace(held, changes) == changes && !is_leaving {
            return Ok(());
        }
        let Session { file, world, .. } = &self.session;
        crate::output::file::write(path, &file.files, |file| file.write_all(&world.save()))
    }

    fn shortcuts(&mut self, context: &egui::Context) -> Result<(), Failure> {
        let pressed = |modifiers, key| context.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::COMMAND, Key::Q) {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
        if context.input(|input| input.viewport().close_requested()) {
            self.ask_before_losing(context);
        }
        if pressed(Modifiers::COMMAND, Key::S) {
            self.session.source.save()?;
            self.notice.clear();
        }
        if context.egui_wants_keyboard_input() {
            return Ok(());
        }
        // Ctrl+Z also matches with Shift held, so it is asked for last.
        let redoes = pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
            || pressed(Modifiers::COMMAND, Key::Y);
        self.tools.owed.extend(pressed(Modifiers::COMMAND, Key::Z).then_some(Owed::Undo));
        self.tools.owed.extend(redoes.then_some(Owed::Redo));
        if !self.tools.is_in_a_stroke() {
            for owed in std::mem::take(&mut self.tools.owed) {
                match owed {
                    Owed::Undo => self.tools.undo(&mut self.session.world)?,
                    Owed::Redo => self.tools.redo(&mut self.session.world)?,
                }
            }
        }
        self.camera.walks ^= pressed(Modifiers::NONE, Key::F);
        let chosen =
            NUMBER_KEYS.into_iter().zip(Tool::ALL).find(|&(key, _)| pressed(Modifiers::NONE, key));
        self.tools.tool = chosen.map_or(self.tools.tool, |(_, tool)| tool);
        Ok(())
    }

    fn scene(&mut self, ui: &mut Ui, gpu: &RenderState) -> Result<(), Failure> {
        let size = ui.available_size().max(egui::Vec2::splat(1.0));
        let (response, painter) = ui.allocate_painter(size, Sense::click_and_drag());
        let seconds = self.frame_seconds.min(0.25);
        let Self { session: Session { world, .. }, camera, tools, .. } = &mut *self;
        let (input, has_keys) = (ui.input(Clone::clone), !ui.ctx().egui_wants_keyboard_input());
        let is_turning = response.dragged_by(PointerButton::Secondary);
        let turn = if is_turning { response.drag_delta() } else { egui::Vec2::ZERO };
        camera.rect = response.rect;
        camera.steer(world.ground(), turn, Some(&input).filter(|_| has_keys), seconds);
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let way = pointer.map(|pointer| camera.ray(pointer));
        let ground = way.and_then(|way| camera.pick(world.ground(), way));
        if response.hovered() {
            tools.radius = (tools.radius * f64::from(input.smooth_scroll_delta.y / 400.0).exp())
                .clamp(1.0, 100.0);
        }
        // A click may begin and end between two frames.
        let is_down = (response.is_pointer_button_down_on() && input.pointer.primary_down())
            || response.clicked()
            || response.drag_stopped_by(PointerButton::Primary);
        let press = way.filter(|_| is_down).map(|way| Press {
            camera: camera.position(),
            way,
            ground,
            is_shifted: input.modifiers.shift,
            seconds,
        });
        let used = tools.apply(world, press, camera.feet());

        self.advance()?;
        let picture =
            self.draw(gpu, response.rect.size() * ui.pixels_per_point() * self.resolution)?;
        let whole_picture = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        painter.image(picture, response.rect, whole_picture, Color32::WHITE);
        let Self { session: Session { world, file, .. }, camera, tools, .. } = &*self;
        let drape = Drape { painter: &painter, camera, world };
        let layer = file.rules.layers.iter().find(|layer| layer.name == self.layer);
        drape.draw(&self.overlays, &file.rules, layer, ground.unwrap_or(camera.position()).xz());
        match (tools.tool, ground, &tools.explanation) {
            (Tool::Explain, _, Some((at, _))) => {
                drape.circle(at.xz(), 0.01 * at.distance(camera.position()) + 0.2, Color32::WHITE)
            }
            (Tool::Explain | Tool::Fell, ..) | (_, None, _) => {}
            (_, Some(at), _) => drape.circle(at.xz(), tools.radius, Color32::WHITE),
        }
        Ok(used?)
    }

    fn advance(&mut self) -> Result<(), Failure> {
        let Session { world, renderer, viewer, .. } = &mut self.session;
        world.move_viewer(*viewer, self.camera.view.camera)?;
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
        self.session.renderer.draw(&self.session.world, &self.camera.view, &mut encoder, target)?;
        queue.submit([encoder.finish()]);
        Ok(*id)
    }
}
