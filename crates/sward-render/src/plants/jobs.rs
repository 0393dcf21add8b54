//! Lists the parts that some view may see, for the GPU to cull their instances.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};
use sward::draw::Part;
use sward::shader::{BatchBlock, PushBlock};

use super::instances::{Instances, PartRows};
use super::models::Kind;
use crate::frusta::{Frusta, VIEWS};

/// As in `shaders/cull.wgsl`.
const BLOCK: u32 = 64;
const KEY_WORDS: u64 = 3;

/// `shaders/cull.wgsl` says what each field is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Job {
    batch: BatchBlock,
    first: u32,
    pub(super) count: u32,
    identity: u32,
    first_color: u32,
    pushes: [[u32; 2]; 2],
    fade: [f32; 2],
    views: u32,
    shadow_reach: f32,
    is_on_surfaces: u32,
    first_key: u32,
    first_block: u32,
    first_group: u32,
}

/// A part that some view may see.
struct Seen<'a> {
    part: Part<'a>,
    rows: &'a PartRows,
    kind: usize,
    views: u32,
    /// From the camera, with room for the wind.
    bounds: [Vec3; 2],
    meters: f32,
}

/// The pushes of one frame, and the step from its camera to the present one.
pub(super) struct Pushes<'a>(pub(super) &'a [PushBlock], pub(super) Vec3);

#[derive(Default)]
pub(super) struct Jobs {
    /// The nearest first.
    pub(super) all: Vec<Job>,
    pub(super) pushes: Vec<PushBlock>,
    /// For each kind, a bit for each view that may see it.
    pub(super) views: Vec<u32>,
    /// Of all the jobs together. Each takes a workgroup.
    pub(super) blocks: u32,
    /// How many words the tallies have.
    pub(super) tallies: u64,
    /// The instances for which the tallies have no room.
    pub(super) left_out: u64,
}

fn shadow_reach(part: &Part<'_>) -> f32 {
    part.shadow().distance.map_or(f32::MAX, |meters| meters as f32)
}

impl<'a> Seen<'a> {
    fn of(
        part: Part<'a>,
        rows: &'a PartRows,
        index: usize,
        kind: &Kind,
        frusta: &Frusta,
    ) -> Option<Self> {
        let from_camera = |corner: [f64; 3]| (DVec3::from(corner) - frusta.camera).as_vec3();
        let [low, high] = part.extent().pivots.map(from_camera);
        let nearest = Vec3::ZERO.clamp(low, high).length();
        // By the model, which may be larger than the box that the rules know it by.
        let reach = Vec3::from(kind.center).length() + kind.radius + kind.wind_bound;
        let bounds = part.extent().padded(reach.into()).map(from_camera);
        let casts = part.shadow().cast && nearest <= shadow_reach(&part);
        let views = frusta.views_of(bounds) & if casts { !0 } else { 1 };
        let is_seen = views != 0 && part.fade().is_none_or(|fade| f64::from(nearest) <= fade.end);
        let meters = low.midpoint(high).length();
        is_seen.then_some(Self { part, rows, kind: index, views, bounds, meters })
    }
}

impl Jobs {
    /// `kind_of` finds a mesh's place among the `kinds`, which learn where their counters are.
    pub(super) fn new(
        instances: &Instances,
        kinds: &mut [Kind],
        kind_of: impl Fn(&str) -> Option<usize>,
        pushes: [Pushes<'_>; 2],
        frusta: &Frusta,
        most_tallies: u64,
    ) -> Self {
        let mut seen = Vec::from_iter(instances.parts().filter_map(|(part, rows)| {
            let index = kind_of(&part.mesh().name)?;
            Seen::of(part, rows, index, &kinds[index], frusta)
        }));
        seen.sort_by(|a, b| a.meters.total_cmp(&b.meters));

        let buckets = |kind: &Kind| VIEWS as u64 * u64::from(kind.bucket_count());
        let mut jobs = Self { views: vec![0; kinds.len()], ..Self::default() };
        jobs.tallies = 2 + kinds.iter().map(buckets).sum::<u64>();
        let mut counters = 0;
        for one in &seen {
            let (kind, count) = (&mut kinds[one.kind], one.part.count() as u32);
            let more = buckets(kind) * u64::from(count.div_ceil(BLOCK));
            if jobs.tallies + counters + more + KEY_WORDS * u64::from(count) > most_tallies {
                jobs.left_out += u64::from(count);
                continue;
            }
            jobs.add(one, kind.block_count, &pushes, frusta);
            kind.block_count += count.div_ceil(BLOCK);
            counters += more;
        }
        for kind in kinds {
            kind.first_counter = jobs.tallies as u32;
            jobs.tallies += buckets(kind) * u64::from(kind.block_count);
        }
        jobs
    }

    fn add(
        &mut self,
        seen: &Seen<'_>,
        first_block: u32,
        pushes: &[Pushes<'_>; 2],
        frusta: &Frusta,
    ) {
        let &Seen { ref part, rows, kind, views, bounds: [low, high], .. } = seen;
        let pushes = pushes.each_ref().map(|&Pushes(all, step)| {
            let start = self.pushes.len() as u32;
            self.pushes.extend(all.iter().filter(|push| {
                let [from, to] = push.bounds().map(Vec3::from);
                from.cmple(high + step).all() && to.cmpge(low + step).all()
            }));
            [start, self.pushes.len() as u32]
        });
        self.views[kind] |= views;
        self.all.push(Job {
            batch: part.shader_block(frusta.camera.into()).unwrap_or(Zeroable::zeroed()),
            first: rows.instances.start,
            count: part.count() as u32,
            identity: kind as u32
                | u32::from(part.is_placed()) << 14
                | u32::from(part.shadow().contact) << 15,
            first_color: part
                .tinter()
                .and(rows.colors.as_ref())
                .map_or(u32::MAX, |rows| rows.start),
            pushes,
            fade: part.fade().map_or([1e18, 2e18], |fade| [fade.start as f32, fade.end as f32]),
            views,
            shadow_reach: shadow_reach(part),
            is_on_surfaces: part.is_on_surfaces().into(),
            first_key: self.tallies as u32,
            first_block,
            first_group: self.blocks,
        });
        self.tallies += KEY_WORDS * part.count() as u64;
        self.blocks += (part.count() as u32).div_ceil(BLOCK);
    }
}
