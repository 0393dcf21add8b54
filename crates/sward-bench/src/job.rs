//! The job that Sward and its peers all do: a hex grid with jitter, two-octave biome noise, slope
//! and altitude filters, a choice of mesh, yaw, alignment and scale, about nine cells in ten kept.

use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
use sward::{Ground, GroundDef, Layer, Mesh, MeshChoice, Region, Rules};

pub(crate) const SEED: u64 = 7;
pub(crate) const SPACING: f32 = 1.5;
pub(crate) const JITTER: f32 = 0.4;
pub(crate) const SCALE: [f32; 2] = [0.5, 2.0];
pub(crate) const MAX_SLOPE: f32 = 35.0;
pub(crate) const MAX_TILT: f32 = 25.0;
pub(crate) const ALTITUDE: [f32; 2] = [45.0, 160.0];
pub(crate) const BIOME_SIZE: f32 = 120.0;
/// The share of the land that the biome filter rejects.
pub(crate) const BARREN_SHARE: f32 = 0.05;
pub(crate) const SINK: f32 = 0.1;
/// Each mesh's box, and the upper end of its range of draws.
pub(crate) const MESHES: [([f32; 3], f32); 3] =
    [([1.0, 2.0, 1.0], 0.5), ([1.5, 1.0, 0.8], 0.8), ([0.6, 0.5, 0.6], 1.0)];

/// Square ground with samples a meter apart.
pub(crate) struct Job {
    pub(crate) side: usize,
    pub(crate) heights: Vec<f32>,
    pub(crate) ground: Ground,
}

impl Job {
    pub(crate) fn new(side: usize) -> Self {
        let hills = fractal_noise(1, 420.0, 5);
        let height =
            |at: usize| 100.0 + 110.0 * hills.get_noise_2d((at % side) as f32, (at / side) as f32);
        let heights: Vec<_> = (0..side * side).map(height).collect();
        let ground = Ground::from_heights(GroundDef::default(), side as u32, &heights).unwrap();
        Self { side, heights, ground }
    }

    pub(crate) fn meters(&self) -> f32 {
        (self.side - 1) as f32
    }

    /// A square from the ground's first corner that covers a share of it.
    pub(crate) fn region(&self, share: f64) -> Region {
        let side = f64::from(self.meters()) * share.sqrt();
        Region::Rect([0.0, 0.0, side, side])
    }
}

pub(crate) fn fractal_noise(seed: i32, size: f32, octaves: i32) -> FastNoiseLite {
    let mut noise = FastNoiseLite::with_seed(seed);
    noise.set_noise_type(Some(NoiseType::Perlin));
    noise.set_fractal_type(Some(FractalType::FBm));
    noise.set_fractal_octaves(Some(octaves));
    noise.set_frequency(Some(1.0 / size));
    noise
}

/// The peers' biome, and the value below which it rejects the same share as Sward's does.
pub(crate) fn peer_biome() -> (FastNoiseLite, f32) {
    let noise = fractal_noise(SEED as i32, BIOME_SIZE, 2);
    let sample =
        |at: u16| noise.get_noise_2d(f32::from(at % 200) * 20.3, f32::from(at / 200) * 20.7);
    let mut values: Vec<_> = (0..40_000).map(sample).collect();
    values.sort_by(f32::total_cmp);
    let threshold = values[(BARREN_SHARE * 40_000.0) as usize];
    (noise, threshold)
}

pub(crate) fn rules(ground_points: u32) -> Rules {
    let mut rules = Rules::new(SEED);
    rules.biome.size = BIOME_SIZE.into();
    rules.biome.octaves = 2;
    let mut layer = Layer::new("plants", "");
    layer.meshes.clear();
    for (index, (size, last_draw)) in MESHES.into_iter().enumerate() {
        let mut mesh = Mesh::from_size(format!("mesh {index}"), size.map(f64::from));
        (mesh.ground_points, mesh.sink) = (ground_points, SINK.into());
        layer.meshes.push(MeshChoice::by_range(&mesh.name, [0.0, last_draw.into()]));
        rules.meshes.push(mesh);
    }
    layer.spacing = SPACING.into();
    layer.jitter = [0.0, JITTER.into()];
    layer.scale = SCALE.map(f64::from);
    layer.slope = Some([0.0, MAX_SLOPE.into()]);
    layer.altitude = Some(ALTITUDE.map(f64::from));
    layer.biome = Some([BARREN_SHARE.into(), 1.0]);
    (layer.align, layer.max_tilt) = (true, MAX_TILT.into());
    rules.layers.push(layer);
    rules
}
