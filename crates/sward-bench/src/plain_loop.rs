//! The job as a good programmer would write it with `rand`, `fastnoise-lite` and `glam`: cheap
//! tests first, no trigonometry for the slope, rows in memory order, no allocation.

use std::f32::consts::TAU;

use fastnoise_lite::FastNoiseLite;
use glam::{Quat, Vec2, Vec3};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::job::*;
use crate::timing::Work;

pub(crate) struct PlainLoop<'a> {
    job: &'a Job,
    biome: (FastNoiseLite, f32),
    four_points: bool,
    by_mesh: [Vec<(Quat, Vec3, f32)>; MESHES.len()],
}

/// The height and the gradient, on triangles.
#[inline]
pub(crate) fn ground(job: &Job, at: Vec2) -> Option<(f32, Vec2)> {
    if at.min_element() < 0.0 || at.max_element() >= job.meters() {
        return None;
    }
    let (column, row) = (at.x as u32, at.y as u32);
    let within = at - Vec2::new(column as f32, row as f32);
    let first = row as usize * job.side + column as usize;
    let (near, far) = (&job.heights[first..][..2], &job.heights[first + job.side..][..2]);
    let gradient = std::hint::select_unpredictable(
        within.x >= within.y,
        Vec2::new(near[1] - near[0], far[1] - near[1]),
        Vec2::new(far[1] - far[0], far[0] - near[0]),
    );
    Some((near[0] + gradient.dot(within), gradient))
}

impl<'a> PlainLoop<'a> {
    pub(crate) fn new(job: &'a Job, ground_points: u32) -> Self {
        Self {
            job,
            biome: peer_biome(),
            four_points: ground_points == 4,
            by_mesh: Default::default(),
        }
    }

    pub(crate) fn run(&mut self) -> Work {
        self.by_mesh.iter_mut().for_each(Vec::clear);
        let column_pitch = SPACING * 3f32.sqrt() / 2.0;
        let (columns, rows) = (self.job.meters() / column_pitch, self.job.meters() / SPACING);
        for row in 0..rows as u32 {
            for column in 0..columns as u32 {
                let z = SPACING * (row as f32 + (column & 1) as f32 / 2.0);
                let cell = u64::from(column) << 32 | u64::from(row);
                self.grow(Vec2::new(column as f32 * column_pitch, z), SEED.rotate_left(56) ^ cell);
            }
        }
        let instances = std::hint::black_box(&self.by_mesh).iter().map(Vec::len).sum();
        Work { cells: columns as usize * rows as usize, instances }
    }

    #[inline]
    fn grow(&mut self, center: Vec2, seed: u64) -> Option<()> {
        let mut rng = SmallRng::seed_from_u64(seed);
        let direction = Vec2::from_angle(rng.random::<f32>() * TAU);
        let at = center + direction * (rng.random::<f32>() * JITTER * SPACING);

        let (mut height, gradient) = ground(self.job, at)?;
        let too_steep = gradient.length_squared() > MAX_SLOPE.to_radians().tan().powi(2);
        if too_steep || !(ALTITUDE[0]..=ALTITUDE[1]).contains(&height) {
            return None;
        }
        if self.biome.0.get_noise_2d(at.x, at.y) < self.biome.1 {
            return None;
        }

        let draw: f32 = rng.random();
        let mesh = MESHES.iter().filter(|(_, last_draw)| draw > *last_draw).count();
        let [width, tall, depth] = MESHES[mesh].0;
        let scale = SCALE[0] + rng.random::<f32>() * (SCALE[1] - SCALE[0]);
        let yaw = Quat::from_rotation_y(rng.random::<f32>() * TAU);
        if self.four_points {
            // The double angle, from the quaternion's half angle.
            let turn = Vec2::new(yaw.w * yaw.w - yaw.y * yaw.y, -2.0 * yaw.y * yaw.w);
            let half = Vec2::new(width, depth) * (0.5 * scale);
            height = f32::INFINITY;
            for corner in [half, -half, half.with_x(-half.x), half.with_y(-half.y)] {
                height = height.min(ground(self.job, at + turn.rotate(corner))?.0);
            }
        }

        let most_lean = MAX_TILT.to_radians().tan();
        let lean = gradient.clamp_length_max(most_lean);
        let tilt = Quat::from_rotation_arc(Vec3::Y, Vec3::new(-lean.x, 1.0, -lean.y).normalize());
        let position = Vec3::new(at.x, height - SINK * tall * scale, at.y);
        self.by_mesh[mesh].push((tilt * yaw, position, scale));
        Some(())
    }
}
