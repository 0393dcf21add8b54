//! A game that draws into a picture.

use std::sync::{Arc, LazyLock, Mutex};

use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_sward::*;

use crate::game::Game;
use crate::motion::Motion;

pub(crate) const SIDE: u32 = 160;
pub(crate) const SKY: [u8; 3] = [0, 0, 255];

pub(crate) fn has_driver() -> bool {
    // It is kept, since NVIDIA's driver can crash if one thread unloads it while another loads it.
    static INSTANCE: LazyLock<(wgpu::Instance, bool)> = LazyLock::new(|| {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let found = bevy::tasks::block_on(instance.request_adapter(&default())).is_ok();
        (instance, found)
    });
    let found = INSTANCE.1;
    if !found {
        sward_scenes::skip("a graphics driver, such as Debian's mesa-vulkan-drivers");
    }
    found
}

#[derive(Deref, DerefMut)]
pub(crate) struct Screen {
    #[deref]
    game: Game,
    pub(crate) camera: Entity,
    target: Handle<Image>,
}

#[derive(PartialEq)]
pub(crate) struct Picture(pub(crate) image::RgbImage);

impl Picture {
    pub(crate) fn places(&self, is_wanted: impl Fn([u8; 3]) -> bool) -> Vec<UVec2> {
        let pixels = self.0.enumerate_pixels().filter(|(.., pixel)| is_wanted(pixel.0));
        pixels.map(|(x, y, _)| UVec2::new(x, y)).collect()
    }

    /// All that is not sky.
    pub(crate) fn outline(&self) -> Vec<UVec2> {
        self.places(|pixel| pixel != SKY)
    }

    /// To be looked at, in `target/tmp`.
    pub(crate) fn keep(&self, name: &str) {
        self.0.save(format!("{}/bevy-{name}.png", env!("CARGO_TARGET_TMPDIR"))).unwrap();
    }
}

impl Screen {
    /// A world with its time paused, and a camera that sees a square of 8 m with no perspective.
    pub(crate) fn new(world: &str, eye: Transform) -> Option<Self> {
        has_driver().then_some(())?;
        let mut game = Game::new(&[("world.toml", world)], |assets| {
            let windows = WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            };
            let render = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
            let plugins = DefaultPlugins.set(assets).set(windows).set(render);
            let plugins = plugins.disable::<WinitPlugin>().disable::<PipelinedRenderingPlugin>();
            // Only one app of a process can have the log.
            let is_logged = std::env::var_os("RUST_LOG").is_some();
            let plugins = if is_logged { plugins } else { plugins.disable::<LogPlugin>() };
            (plugins, MaterialPlugin::<Motion>::default(), SwardPlugin::default())
        });
        let image = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
        let target = game.world_mut().add_asset(image);
        game.insert_resource(ClearColor(Color::srgb_u8(SKY[0], SKY[1], SKY[2])));
        game.world_mut().resource_mut::<Time<Virtual>>().pause();
        let lens = OrthographicProjection {
            scale: 8.0 / SIDE as f32,
            ..OrthographicProjection::default_3d()
        };
        let camera = game.spawn((
            (Camera3d::default(), RenderTarget::from(target.clone()), Projection::from(lens)),
            (Tonemapping::None, DebandDither::Disabled, Msaa::Off),
            (eye, SwardViewer::default()),
        ));
        game.settle();
        Some(Self { game, camera, target })
    }

    /// Of the very next frame.
    pub(crate) fn next_picture(&mut self) -> Picture {
        let taken = Arc::new(Mutex::new(None));
        let (shot, sent) = (Screenshot::image(self.target.clone()), taken.clone());
        self.world_mut().spawn(shot).observe(move |captured: On<ScreenshotCaptured>| {
            *sent.lock().unwrap() = Some(captured.image.clone());
        });
        self.until(|_| taken.lock().unwrap().is_some());
        let image = taken.lock().unwrap().take().unwrap();
        Picture(image.try_into_dynamic().unwrap().into_rgb8())
    }

    /// Once new materials and pipelines are there.
    pub(crate) fn picture(&mut self) -> Picture {
        self.settle();
        (0..4).for_each(|_| self.update());
        self.next_picture()
    }

    /// Moves the wind on, between two frames.
    pub(crate) fn wait(&mut self, seconds: f64) {
        let mut sward = self.sward();
        let later = sward.seconds() + seconds;
        sward.tick(later);
    }
}
