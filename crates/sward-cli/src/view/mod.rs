//! `sward view`.

mod actions;
mod app;
mod camera;
mod controls;
mod editing;
mod fields;
mod gestures;
mod messages;
mod overlays;
mod picking;
mod playing;
mod session;
mod sidebar;
mod tuning;
mod watching;

use std::time::Duration;

use eframe::egui;
use eframe::egui_wgpu::{WgpuSetup, WgpuSetupExisting};
use serde_json::json;
use sward::limits::COORDINATE;
use sward::{Digest, Region, World, WorldDef};
use sward_edit::{Level, LiveWorld, MemoryStore};
use sward_io::{Diagnostic, Script};
use sward_render::{Renderer, RendererDef, wgpu};

use crate::args::{SceneArgs, ViewArgs};
use crate::outcome::{self, Failure, Report, to_json};
use crate::{output, picture};
use app::App;
use camera::Camera;
use session::{Mode, Session};

/// Lends the app to the window, so that it is still there afterwards.
struct Window<'a, 'b>(&'a mut App<'b>);

impl eframe::App for Window<'_, '_> {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        if let Some(gpu) = frame.wgpu_render_state() {
            self.0.frame(ui, gpu);
        }
    }
}

/// Opens the level, and starts a world in it with the save and the script. Returns the warnings too.
fn start(scene: &SceneArgs) -> Result<(Level, LiveWorld, Vec<Diagnostic>), Failure> {
    let mut level = match &scene.world {
        Some(path) => Level::open(path)?,
        None => Level::open_in(MemoryStore::new(sward_io::starter_files()), "world.toml")?,
    };
    level.override_with(scene.inputs.seed, scene.inputs.quality);
    let script = scene.edits.as_deref().map(Script::load).transpose()?;
    let (mut live, mut warnings) =
        (LiveWorld::start(&level, WorldDef::default())?, level.warnings().to_vec());
    warnings.extend(script.iter().flat_map(Script::warnings).cloned());
    if let Some(path) = &scene.inputs.load {
        warnings.extend(sward_io::load_save(&mut live.world, path)?);
    }
    outcome::show(&warnings);
    if let Some(script) = script {
        (0..script.steps().len()).try_for_each(|index| script.play(index, &mut live.world))?;
    }
    Ok((level, live, warnings))
}

/// The digest that `sward bake --around` gives, of what a world shows around a point.
fn digest(world: &World, around: [f64; 2]) -> Result<Digest, sward::Error> {
    let mut digest = world.preview(&world.rules(), Region::Around(around))?.digest();
    for (id, group) in world.placed_groups() {
        let all = world.preview_placed(id, Region::Around(around))?;
        let shown = all.iter().filter(|one| one.hidden.is_none()).map(|one| one.transform);
        digest.add_placed(group.name(), &group.mesh().name, &Vec::from_iter(shown));
    }
    Ok(digest)
}

pub(crate) fn run(ViewArgs { scene, play, save }: &ViewArgs) -> Result<Report, Failure> {
    let (level, live, warnings) = start(scene)?;
    let has_a_game = save.is_some() || scene.inputs.load.is_some() || scene.edits.is_some();
    let mode =
        if *play || has_a_game || scene.world.is_none() { Mode::Playing } else { Mode::Editing };
    if let Some(path) = save {
        let is_loaded = scene.inputs.load.as_deref().map(sward_io::target_of)
            == Some(sward_io::target_of(path));
        if path.exists() && !is_loaded {
            let cause = "it exists; go on from it with --load, or name another";
            return Err(Failure::writing(path, cause));
        }
        // It is tried first, so that no work is lost to a path that cannot be written.
        output::file::open(path, &level.settings().files)?;
    }
    let instance = wgpu::Instance::default();
    let (adapter, device, queue) = sward_render::open_device(&instance)?;
    let (mut def, is_software) =
        (RendererDef::default(), adapter.get_info().device_type == wgpu::DeviceType::Cpu);
    (def.format, def.shadow_size) = (app::FORMAT, if is_software { 512 } else { 2048 });
    def.cover_budget = Some(Duration::from_millis(if is_software { 100 } else { 3 }));

    let (view, problems) =
        (picture::opening_view(scene, level.settings(), &live.world)?, to_json(&warnings));
    let renderer = Renderer::new(&device, &queue, def)?;
    let camera = Camera { view, walks: false, rect: egui::Rect::NOTHING };
    let viewer = view.camera.map(|meters| meters.clamp(-COORDINATE, COORDINATE));
    let session = Session::new((level, scene.world.is_some()), (live, mode), renderer, viewer)?;
    let resolution = if is_software { 0.6 } else { 1.0 };
    let mut app = App::new(session, camera, save.as_deref(), resolution);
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
    let (world, [x, _, z]) = (&app.session.live.world, app.camera.view.camera);
    let text = save.iter().map(|path| format!("Wrote {}\n", path.display())).collect();
    let json = json!({
        "ok": true,
        "mode": app.session.mode.word(),
        "around": [x, z],
        "digest": digest(world, [x, z]).ok().map(|digest| digest.to_string()),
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
