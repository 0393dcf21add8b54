//! The job in `map_scatter`, as far as it goes: it makes 2D positions, with no height,
//! rotation, scale or choice of mesh.

use glam::Vec2;
use map_scatter::prelude::*;
use rand::SeedableRng;
use rand::rngs::SmallRng;

use crate::job::*;
use crate::plain_loop::ground;
use crate::timing::Work;

/// All three filters, worked out beforehand and not timed: one flag for each square meter.
struct Fertile {
    side: usize,
    flags: Vec<bool>,
}

impl Texture for Fertile {
    fn sample(&self, _: TextureChannel, at: Vec2) -> f32 {
        let [x, z] = at.to_array().map(|meters| (meters as usize).min(self.side - 1));
        self.flags[z * self.side + x].into()
    }
}

pub(crate) struct MapScatter {
    textures: TextureRegistry,
    programs: FieldProgramCache,
    plan: Plan,
    meters: f32,
}

impl MapScatter {
    pub(crate) fn new(job: &Job) -> Self {
        let (side, (biome, threshold)) = (job.side - 1, peer_biome());
        let is_fertile = |index: usize| {
            let at = Vec2::new((index % side) as f32, (index / side) as f32);
            ground(job, at).is_some_and(|(height, gradient)| {
                (ALTITUDE[0]..=ALTITUDE[1]).contains(&height)
                    && gradient.length() <= MAX_SLOPE.to_radians().tan()
                    && biome.get_noise_2d(at.x, at.y) >= threshold
            })
        };
        let mut textures = TextureRegistry::new();
        textures.register(
            "fertile",
            Fertile { side, flags: (0..side * side).map(is_fertile).collect() },
        );

        // One kind, though the job has three: each more would cost it as much again.
        let mut spec = FieldGraphSpec::default();
        let fertile = NodeSpec::texture("fertile", TextureChannel::R);
        spec.add_with_semantics("fertile", fertile, FieldSemantics::Probability);

        let grid = HexJitterGridSampling::new(2.0 * JITTER, SPACING);
        let plan =
            Plan::new().with_layer(Layer::new_with("plants", vec![Kind::new("plant", spec)], grid));
        Self { textures, programs: FieldProgramCache::new(), plan, meters: job.meters() }
    }

    pub(crate) fn run(&self) -> Work {
        // One raster sample for each cell, so that it reads no more of the ground than it needs.
        let config = RunConfig::new(Vec2::splat(self.meters))
            .with_domain_center(Vec2::splat(self.meters / 2.0))
            .with_chunk_extent(64.0 * SPACING)
            .with_raster_cell_size(SPACING)
            .with_grid_halo(0);
        let mut runner = ScatterRunner::new(config, &self.textures, &self.programs);
        let result = runner.run(&self.plan, &mut SmallRng::seed_from_u64(SEED));
        Work { cells: result.positions_evaluated, instances: result.placements.len() }
    }
}
