//! Lists the batches and groups that some view may see, for the GPU to cull their instances.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};
use sward::shader::{BatchBlock, PushBlock};
use sward::{Mesh, Owner, Shadow, World};

use super::Plants;
use super::instances::PLACED_ROWS;
use super::models::Kind;
use crate::frusta::Frusta;

/// A large group is cut up, so that its parts are culled side by side.
const MOST_IN_A_JOB: u32 = 1024;

/// `shaders/cull.wgsl` says what each field is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Job {
    batch: BatchBlock,
    first: u32,
    pub(super) count: u32,
    identity: u32,
    is_placed: u32,
    first_push: u32,
    push_count: u32,
    views: u32,
    shadow_reach: f32,
}

#[derive(Default)]
pub(super) struct Jobs {
    pub(super) all: Vec<Job>,
    pub(super) pushes: Vec<PushBlock>,
    /// For each kind, a bit for each view that may see it.
    pub(super) views: Vec<u32>,
}

/// What batches and groups have in common.
struct Source<'a> {
    job: Job,
    mesh: &'a Mesh,
    /// From the camera.
    bounds: [Vec3; 2],
    largest_scale: f32,
    shadow: Shadow,
    sight: f32,
}

fn source(world: &World, owner: Owner, camera: DVec3) -> Option<Source<'_>> {
    match owner {
        Owner::Batch(id) => {
            let batch = world.batch(id)?;
            let offset = (DVec3::from(batch.origin()) - camera).as_vec3();
            Some(Source {
                job: Job {
                    batch: batch.shader_block(camera.into()),
                    count: batch.instances().len() as u32,
                    ..Job::zeroed()
                },
                mesh: batch.mesh(),
                bounds: batch.bounds().map(|corner| Vec3::from(corner) + offset),
                largest_scale: batch.scale_range()[1],
                shadow: batch.layer().shadow,
                sight: batch.layer().fade.map_or(f32::INFINITY, |fade| fade.end as f32),
            })
        }
        Owner::Placed(id) => {
            let group = world.placed(id)?;
            let bounds @ [low, high] =
                group.bounds().map(|corner| (DVec3::from(corner) - camera).as_vec3());
            // Its box holds its largest instance, however that is turned.
            let reach = group
                .mesh()
                .bounds
                .as_flattened()
                .iter()
                .fold(1e-6, |far: f64, side| far.max(side.abs()));
            Some(Source {
                job: Job { count: group.shown().len() as u32, is_placed: 1, ..Job::zeroed() },
                mesh: group.mesh(),
                bounds,
                largest_scale: 0.5 * (high - low).min_element() / reach as f32,
                shadow: Shadow::default(),
                sight: f32::INFINITY,
            })
        }
        _ => None,
    }
}

impl Jobs {
    pub(super) fn new(plants: &Plants, kinds: &[Kind], world: &World, frusta: &Frusta) -> Self {
        let pushes: Vec<_> = world
            .wind()
            .iter()
            .flat_map(|wind| wind.frame().pushes(frusta.camera.into()))
            .collect();
        let mut jobs = Self { views: vec![0; kinds.len()], ..Self::default() };
        for (&owner, rows) in &plants.instances.owners {
            let Some(Source { mut job, mesh, bounds, largest_scale, shadow, sight }) =
                source(world, owner, frusta.camera)
            else {
                continue;
            };
            let Some(&index) = plants.by_name.get(&mesh.name) else { continue };
            // The model may be larger than the box that the rules know it by.
            let (kind, [low, high]) =
                (&kinds[index], mesh.bounds.map(|corner| DVec3::from(corner).as_vec3()));
            let [least, most] = plants.bounds[index];
            let padding = (kind.wind_bound
                + (most - high).max(low - least).max(Vec3::ZERO).length())
                * largest_scale;
            let [low, high] = [bounds[0] - padding, bounds[1] + padding];
            let nearest = Vec3::ZERO.clamp(low.min(high), high).length()
                - padding
                - (kind.radius + Vec3::from(kind.center).length()) * largest_scale;

            job.shadow_reach = shadow.distance.map_or(f32::MAX, |meters| meters as f32);
            job.views = frusta.views_of([low, high])
                & if shadow.cast && nearest <= job.shadow_reach { !0 } else { 1 };
            if job.views == 0 || nearest > sight {
                continue;
            }
            let touches = |push: &&PushBlock| {
                let [from, to] = push.bounds().map(Vec3::from);
                from.cmple(high).all() && to.cmpge(low).all()
            };
            job.first_push = jobs.pushes.len() as u32;
            jobs.pushes.extend(pushes.iter().filter(touches));
            job.push_count = jobs.pushes.len() as u32 - job.first_push;
            job.identity = index as u32 | u32::from(shadow.contact) << 15;
            jobs.views[index] |= job.views;
            // The world may have changed a group since its last events.
            let size = if job.is_placed == 1 { PLACED_ROWS } else { 1 };
            let count = job.count.min(rows.len() as u32 / size);
            let part = |first: u32| Job {
                first: rows.start + first * size,
                count: MOST_IN_A_JOB.min(count - first),
                ..job
            };
            jobs.all.extend((0..count).step_by(MOST_IN_A_JOB as usize).map(part));
        }
        jobs
    }
}
