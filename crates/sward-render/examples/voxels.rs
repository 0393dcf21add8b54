//! Digs a tunnel into a voxel hill while the world runs, and draws the hill before and after.
//!
//! `cargo run --release --example voxels` writes `voxels.jpg`, or the file that you name.

use std::collections::BTreeMap;
use std::error::Error;

use glam::{IVec3, Vec3};
use sward::*;
use sward_plants::Species;
use sward_render::{Offscreen, View};

/// The voxels along one side of a block. Each is a meter wide.
const SIDE: i32 = 16;
const PICTURE: [u32; 2] = [640, 480];
const DIG_RADIUS: f32 = 2.9;

/// The game's own terrain.
#[derive(Default)]
struct Voxels {
    digs: Vec<Vec3>,
}

/// The height of the topmost voxel before any dig.
fn top(IVec3 { x, z, .. }: IVec3) -> i32 {
    let (x, z) = (x as f32, z as f32);
    (2.6 + 9.0 * (-(x * x + 1.6 * z * z) / 130.0).exp() + 0.9 * (0.3 * x).sin() * (0.23 * z).cos())
        as i32
}

impl Voxels {
    fn is_solid(&self, voxel: IVec3) -> bool {
        let is_dug = |dig: &Vec3| dig.distance(voxel.as_vec3() + 0.5) < DIG_RADIUS;
        voxel.y <= top(voxel) && !self.digs.iter().any(is_dug)
    }

    /// Meshes one block, with a quad wherever a solid voxel meets the air. Topsoil is painted green.
    fn surface(&self, block: IVec3) -> Result<MeshSurface, sward::Error> {
        let (mut vertices, mut indices, mut colors) = (Vec::new(), Vec::new(), Vec::new());
        for number in 0..SIDE.pow(3) {
            let local = IVec3::new(number % SIDE, number / SIDE % SIDE, number / SIDE / SIDE);
            let voxel = block * SIDE + local;
            for out in IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                if self.is_solid(voxel) && !self.is_solid(voxel + out) {
                    let right = IVec3::new(out.y, out.z, out.x);
                    let up = out.cross(right);
                    let corners = [-right - up, right - up, right + up, up - right];
                    indices.extend([0, 1, 2, 0, 2, 3].map(|corner| vertices.len() as u32 + corner));
                    let position = |corner: IVec3| (2 * local + 1 + out + corner).as_vec3() / 2.0;
                    vertices.extend(corners.map(|corner| position(corner).to_array()));
                    colors.extend([[0.0, f32::from(voxel.y == top(voxel)), 0.0, 1.0]; 4]);
                }
            }
        }
        let triangles = Triangles::with_colors(&vertices, &indices, &colors)?;
        let mut surface = MeshSurface::new("voxels", triangles);
        surface.position = (block * SIDE).as_dvec3().into();
        Ok(surface)
    }
}

const SPECIES: [(&str, Species); 4] = [
    ("grass", Species::Grass),
    ("flowers", Species::Flowers),
    ("fern", Species::Fern),
    ("pine", Species::Pine),
];

fn rules() -> Rules {
    let layer = |name: &str, mesh: &str, spacing, slope, scale, is_on_topsoil: bool| {
        let (mut layer, mut soil) = (Layer::new(name, mesh), MaskFactor::new("vertex_green"));
        (layer.on, layer.view_distance, layer.align) = (vec!["voxels".into()], Some(80.0), true);
        (layer.spacing, layer.slope, layer.scale) = (spacing, Some(slope), scale);
        soil.invert = !is_on_topsoil;
        layer.masks.push(soil);
        layer
    };
    let mut rules = Rules::new(11);
    rules.meshes = SPECIES.map(|(name, species)| species.mesh(name)).into();
    rules.layers = vec![
        layer("grass", "grass", 0.25, [0.0, 10.0], [0.4, 0.7], true),
        layer("flowers", "flowers", 1.7, [0.0, 10.0], [0.7, 1.1], true),
        layer("pines", "pine", 5.0, [0.0, 10.0], [0.3, 0.45], true),
        layer("ferns", "fern", 1.2, [0.0, 10.0], [0.4, 0.7], false),
        layer("roots", "grass", 0.5, [170.0, 180.0], [0.7, 1.5], false),
    ];
    rules.layers[2].altitude = Some([5.0, 99.0]);
    rules
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut screen = Offscreen::new(PICTURE, Default::default())?;
    for (name, species) in SPECIES {
        screen.renderer.set_model(name, &species.model(11))?;
    }
    let mut view = View::new([8.0, 10.5, 24.0], [0.5, 7.0, 6.0]);
    view.sun = [-20.0, 30.0];
    let mut world = World::new(rules(), Ground::none(), WorldDef::default())?;
    world.add_viewer(Viewer::at(view.camera))?;

    let (mut voxels, mut blocks) = (Voxels::default(), BTreeMap::new());
    for block in (0..36).map(|number| IVec3::new(number % 6 - 3, 0, number / 6 - 4)) {
        blocks.insert(block.to_array(), world.add_surface(voxels.surface(block)?)?);
    }
    world.settle();
    screen.renderer.take_events(&world)?;
    screen.draw(&world, &view)?;
    let before = screen.pixels()?;

    for step in 0..9 {
        let dig = Vec3::new(3.5 - 0.6 * step as f32, 5.4, 11.0 - 1.5 * step as f32);
        voxels.digs.push(dig);
        // Mesh each block that the dig touches again. Sward finds the plants that have changed.
        for (&block, &id) in &blocks {
            let low = (IVec3::from(block) * SIDE).as_vec3();
            if dig.clamp(low, low + SIDE as f32).distance(dig) < DIG_RADIUS + 1.0 {
                world.set_surface(id, voxels.surface(block.into())?)?;
            }
        }
        let mut dropped = 0;
        while !world.is_settled() {
            world.tick(0.0);
            screen.renderer.take_events(&world)?;
            let events = world.follow_events().iter();
            dropped += events.filter(|event| matches!(event, FollowEvent::Hidden { .. })).count();
        }
        println!("Dig {step} dropped {dropped} of {} plants.", world.stats().instances);
    }
    screen.draw(&world, &view)?;
    let ([width, height], both) = (PICTURE, [before, screen.pixels()?]);
    let picture = image::RgbImage::from_fn(2 * width, height, |x, y| {
        let [red, green, blue, _] = both[(x / width) as usize][(y * width + x % width) as usize];
        [red, green, blue].into()
    });
    Ok(picture.save(std::env::args().nth(1).unwrap_or("voxels.jpg".into()))?)
}
