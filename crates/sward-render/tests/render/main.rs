//! Pictures, on whatever adapter there is: in CI, software Vulkan.

mod ground;
mod hosting;
mod hosts;
mod land;
mod materials;
mod plants;
mod refusals;
mod surfaces;
mod tints;
mod uploads;
mod water;

use glam::DVec3;
use sward::*;
use sward_plants::{Model, Species};
use sward_render::{FrameStats, Offscreen, RendererDef, View};

struct Studio {
    screen: Offscreen,
    size: [u32; 2],
}

struct Picture {
    pixels: Vec<[u8; 4]>,
    size: [u32; 2],
    view: View,
    stats: FrameStats,
}

fn no_driver<T>() -> Option<T> {
    sward_scenes::skip("a graphics driver, such as Debian's mesa-vulkan-drivers");
    None
}

impl Studio {
    fn new(size: [u32; 2], models: &[(&str, &Model)]) -> Option<Self> {
        let mut def = RendererDef::default();
        def.shadow_size = 1024;
        let mut screen = match Offscreen::new(size, def) {
            Err(sward_render::Error::NoDriver) => return no_driver(),
            screen => screen.unwrap(),
        };
        models.iter().for_each(|(mesh, model)| screen.renderer.set_model(mesh, model).unwrap());
        Some(Self { screen, size })
    }

    /// Of the same world as before.
    fn next(&mut self, world: &mut World, view: View, seconds: f64) -> Picture {
        world.settle();
        world.tick(seconds);
        self.screen.renderer.take_events(world).unwrap();
        let stats = self.screen.draw(world, &view).unwrap();
        Picture { pixels: self.screen.pixels().unwrap(), size: self.size, view, stats }
    }

    fn first(&mut self, world: &mut World, view: View) -> Picture {
        self.screen.renderer.forget_world();
        self.next(world, view, 0.0)
    }
}

impl Picture {
    /// The pixels within some of where a point of the world is seen.
    fn around(&self, point: [f64; 3], reach: i32) -> Vec<[u8; 4]> {
        let [x, y, depth] = self
            .view
            .axes()
            .map(|axis| DVec3::from(axis).dot(DVec3::from(point) - DVec3::from(self.view.camera)));
        let [width, height] = self.size.map(f64::from);
        let scale = height / 2.0 / (self.view.field_of_view.to_radians() / 2.0).tan() / depth;
        let (x, y) = ((width / 2.0 + x * scale) as i32, (height / 2.0 - y * scale) as i32);
        assert!(
            x.min(y) >= reach && f64::from(x + reach) < width && f64::from(y + reach) < height,
            "{point:?} is out of the picture"
        );
        let places = (y - reach..=y + reach)
            .flat_map(|y| (x - reach..=x + reach).map(move |x| y * width as i32 + x));
        places.map(|place| self.pixels[place as usize]).collect()
    }
}

/// The share of the pixels that plainly differ.
fn differing(a: &[[u8; 4]], b: &[[u8; 4]]) -> f64 {
    let differs =
        |(a, b): &(&[u8; 4], &[u8; 4])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 12);
    a.iter().zip(b).filter(differs).count() as f64 / a.len() as f64
}

fn mean_green(pixels: &[[u8; 4]]) -> f64 {
    pixels.iter().map(|pixel| f64::from(pixel[1])).sum::<f64>() / pixels.len() as f64
}

fn flat() -> Ground {
    Ground::flat(GroundDef::default(), 0.0).unwrap()
}

/// With a viewer at the origin.
fn world_of(meshes: Vec<Mesh>, layers: Vec<Layer>, ground: Ground, strength: f64) -> World {
    let (mut rules, mut def, mut wind) = (Rules::new(3), WorldDef::default(), WindDef::default());
    (rules.meshes, rules.layers, wind.strength) = (meshes, layers, strength);
    def.wind = Some(wind);
    let mut world = World::new(rules, ground, def).unwrap();
    world.add_viewer(Viewer::at([0.0; 3])).unwrap();
    world
}

/// A layer whose only instance nearby stands at the origin.
fn lone(mesh: &str) -> Layer {
    let mut layer = Layer::new("lone", mesh);
    (layer.spacing, layer.radius, layer.jitter, layer.scale) = (10_000.0, 0, [0.0; 2], [1.0; 2]);
    layer
}
