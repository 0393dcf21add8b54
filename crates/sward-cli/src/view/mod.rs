//! `sward view`.

mod app;
mod camera;
mod controls;
mod messages;
mod overlays;
mod session;
mod sidebar;
mod source;
mod tools;
mod tuning;

use std::time::Duration;

use eframe::egui;
use eframe::egui_wgpu::{WgpuSetup, WgpuSetupExisting};
use serde_json::json;
use sward::WorldDef;
use sward::limits::COORDINATE;
use sward_render::{Renderer, RendererDef, wgpu};

use crate::args::ViewArgs;
use crate::outcome::{Failure, Report, to_json};
use crate::{output, picture};
use app::App;
use camera::Camera;
use session::Session;
use source::WatchedFile;

/// Lends the app to the window, so that it is still there afterwards.
struct Window<'a, 'b>(&'a mut App<'b>);

impl eframe::App for Window<'_, '_> {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        if let Some(gpu) = frame.wgpu_render_state() {
            self.0.frame(ui, gpu);
        }
    }
}

pub(crate) fn run(ViewArgs { scene, save }: &ViewArgs) -> Result<Report, Failure> {
    let (file, mut world, script) =
        scene.inputs.start(scene.world.as_deref(), scene.edits.as_deref(), WorldDef::default())?;
    script.iter().try_for_each(|script| {
        (0..script.steps().len()).try_for_each(|index| script.play(index, &mut world))
    })?;
    if let Some(path) = save {
        let is_loaded = scene.inputs.load.as_deref().map(output::file::target)
            == Some(output::file::target(path));
        if path.exists() && !is_loaded {
            let cause = "it exists; go on from it with --load, or name another";
            return Err(Failure::writing(path, cause));
        }
        // It is tried first, so that no work is lost to a path that cannot be written.
        output::file::open(path, &file.files)?;
    }
    let instance = wgpu::Instance::default();
    let (adapter, device, queue) = sward_render::open_device(&instance)?;
    let (mut def, is_software) =
        (RendererDef::default(), adapter.get_info().device_type == wgpu::DeviceType::Cpu);
    (def.format, def.shadow_size) = (app::FORMAT, if is_software { 512 } else { 2048 });
    def.cover_budget = Some(Duration::from_millis(if is_software { 100 } else { 3 }));

    let (view, problems) = (picture::opening_view(scene, &file, &world)?, to_json(&file.warnings));
    let (source, renderer) =
        (WatchedFile::new(scene.world.clone(), &file.files), Renderer::new(&device, &queue, def)?);
    let camera = Camera { view, walks: false, rect: egui::Rect::NOTHING };
    let viewer = view.camera.map(|meters| meters.clamp(-COORDINATE, COORDINATE));
    let session = Session::new(file, world, source, renderer, viewer)?;
    let resolution = if is_software { 0.6 } else { 1.0 };
    let mut app = App::new(session, camera, &scene.inputs, save.as_deref(), resolution);
    let size = scene.size.map(|side| side as f32);
    let viewport = egui::ViewportBuilder::default().with_inner_size(size);
    let mut options = eframe::NativeOptions { viewport, ..Default::default() };
    options.wgpu_options.wgpu_setup =
        WgpuSetup::Existing(WgpuSetupExisting { instance, adapter, device, queue });
    let window = Window(&mut app);
    let create: eframe::AppCreator<'_> = Box::new(|context| {
        context.egui_ctx.set_theme(egui::Theme::Dark);
        Ok(Box::new(window))
    });
    let shown = eframe::run_native("Sward", options, create);

    let saved = app.write_save(shown.is_ok());
    shown.map_err(|error| {
        Failure::Other(format!("cannot show a window: {error}. `sward render` needs none"))
    })?;
    saved?;
    let world = &app.session.world;
    let text = save.iter().map(|path| format!("Wrote {}\n", path.display())).collect();
    let json = json!({
        "ok": true,
        "frames": app.frames,
        "strokes": app.tools.strokes,
        "undone": app.tools.undone,
        "redone": app.tools.redone,
        "edited_tiles": world.ground().edited_tiles().len(),
        "instances": world.stats().instances,
        "problems": problems,
    });
    Ok(Report { text, json })
}
