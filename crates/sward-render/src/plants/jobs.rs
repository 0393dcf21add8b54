//! Lists the parts that some view may see, for the GPU to cull their instances.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};
use sward::World;
use sward::shader::{BatchBlock, PushBlock};

use super::instances::Instances;
use super::models::Kind;
use crate::frusta::Frusta;

/// `shaders/cull.wgsl` says what each field is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Job {
    batch: BatchBlock,
    first: u32,
    pub(super) count: u32,
    identity: u32,
    first_color: u32,
    first_push: u32,
    push_count: u32,
    views: u32,
    shadow_reach: f32,
    fade: [f32; 2],
    is_on_surfaces: u32,
    padding: u32,
}

#[derive(Default)]
pub(super) struct Jobs {
    pub(super) all: Vec<Job>,
    pub(super) pushes: Vec<PushBlock>,
    /// For each kind, a bit for each view that may see it.
    pub(super) views: Vec<u32>,
}

impl Jobs {
    /// `kind_of` finds a mesh's place among the `kinds`.
    pub(super) fn new(
        instances: &Instances,
        kinds: &[Kind],
        kind_of: impl Fn(&str) -> Option<usize>,
        world: &World,
        frusta: &Frusta,
    ) -> Self {
        let camera = frusta.camera.into();
        let pushes =
            Vec::from_iter(world.wind().iter().flat_map(|wind| wind.frame().pushes(camera)));
        let from_camera = |corner: [f64; 3]| (DVec3::from(corner) - frusta.camera).as_vec3();
        let mut jobs = Self { views: vec![0; kinds.len()], ..Self::default() };
        for (part, rows) in instances.parts() {
            let Some(index) = kind_of(&part.mesh().name) else { continue };
            let (kind, extent, shadow) = (&kinds[index], part.extent(), part.shadow());
            let [low, high] = extent.pivots.map(from_camera);
            let nearest = Vec3::ZERO.clamp(low, high).length();
            // By the model, which may be larger than the box that the rules know it by.
            let reach = Vec3::from(kind.center).length() + kind.radius + kind.wind_bound;
            let [low, high] = extent.padded(reach.into()).map(from_camera);

            let shadow_reach = shadow.distance.map_or(f32::MAX, |meters| meters as f32);
            let casts = shadow.cast && nearest <= shadow_reach;
            let views = frusta.views_of([low, high]) & if casts { !0 } else { 1 };
            if views == 0 || part.fade().is_some_and(|fade| f64::from(nearest) > fade.end) {
                continue;
            }
            let touches = |push: &&PushBlock| {
                let [from, to] = push.bounds().map(Vec3::from);
                from.cmple(high).all() && to.cmpge(low).all()
            };
            let first_push = jobs.pushes.len() as u32;
            jobs.pushes.extend(pushes.iter().filter(touches));
            jobs.views[index] |= views;
            jobs.all.push(Job {
                batch: part.shader_block(camera).unwrap_or(Zeroable::zeroed()),
                first: rows.instances.start,
                count: part.count() as u32,
                identity: index as u32
                    | u32::from(part.is_placed()) << 14
                    | u32::from(shadow.contact) << 15,
                first_color: part
                    .tinter()
                    .and(rows.colors.as_ref())
                    .map_or(u32::MAX, |rows| rows.start),
                first_push,
                push_count: jobs.pushes.len() as u32 - first_push,
                views,
                shadow_reach,
                fade: part.fade().map_or([1e18, 2e18], |fade| [fade.start as f32, fade.end as f32]),
                is_on_surfaces: part.is_on_surfaces().into(),
                padding: 0,
            });
        }
        jobs
    }
}
