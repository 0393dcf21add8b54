//! The streamer of the layers on surfaces, and what it can be asked.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::batches::id_of;
use super::table::{CubeScan, CubeTable};
use super::views::LayerViews;
use crate::base::{Handle, Slab};
use crate::math::{Box3, Motion, Rect};
use crate::scatter::{CubeKey, CubeSearch, Overlays, Plan, SurfaceBatch};
use crate::stream::surface_jobs::job::{SurfaceJob, SurfaceResult};
use crate::tick::Revisions;
use crate::{Batch, BatchId, Layers, Simd, Stats};

/// What is left to do after a surface has changed its shape.
pub(super) enum Chore {
    /// Has the hits in a box around it grown again.
    Outdate(CubeScan, Box3),
    /// Adds its cubes to a view.
    Gain(Handle, CubeSearch),
}

pub(crate) struct SurfaceStreamer {
    /// The enabled layers.
    pub(super) plans: Slab<Arc<Plan>>,
    /// The snapshot that the last tick has taken over. Jobs and queries read this one.
    pub(super) overlays: Arc<Overlays>,
    /// A newer snapshot, and the surfaces that differ in it. A surface may be listed twice.
    pub(super) next: Option<Overlays>,
    pub(super) changed: Vec<Handle>,
    /// For each moving surface, where it was when the views around it were last searched.
    pub(super) searched_at: FxHashMap<Handle, Option<Arc<Motion>>>,

    /// The views of each watcher.
    pub(super) watchers: FxHashMap<Handle, Vec<Handle>>,
    pub(super) views: LayerViews,
    pub(super) table: CubeTable,

    /// The cubes whose removals have changed.
    pub(super) felled: Vec<Handle>,
    pub(super) chores: VecDeque<Chore>,
    /// The area in which the rules, the keep-outs or the paint have changed since `reviews` began.
    pub(super) to_review: Option<Rect>,
    pub(super) reviews: Vec<CubeScan>,

    pub(super) outbox: VecDeque<SurfaceJob>,
    pub(super) inbox: VecDeque<SurfaceResult>,
    pub(super) jobs_out: usize,
    pub(super) simd: Simd,
}

/// A cube that has been grown.
pub(crate) struct ResidentCube<'a, B> {
    pub(crate) name: (Handle, CubeKey),
    pub(crate) plan: &'a Arc<Plan>,
    pub(crate) batches: B,
}

impl SurfaceStreamer {
    pub(crate) fn new(simd: Simd) -> Self {
        let (plans, overlays, next, changed, searched_at, watchers, views, table) =
            Default::default();
        let (felled, chores, to_review, reviews, outbox, inbox, jobs_out) = Default::default();
        Self {
            plans,
            overlays,
            next,
            changed,
            searched_at,
            watchers,
            views,
            table,
            felled,
            chores,
            to_review,
            reviews,
            outbox,
            inbox,
            jobs_out,
            simd,
        }
    }

    /// Whether each cube's state is up to date.
    pub(super) fn knows_what_is_outdated(&self) -> bool {
        self.next.is_none()
            && self.felled.is_empty()
            && self.chores.is_empty()
            && self.to_review.is_none()
            && self.reviews.is_empty()
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.knows_what_is_outdated()
            && self.views.is_idle()
            && self.table.stats.pending_chunks == 0
    }

    #[inline]
    pub(crate) fn is_idle(&self) -> bool {
        self.jobs_out == 0 && self.table.order.is_empty() && self.is_settled()
    }

    pub(crate) fn plans<'a>(
        &'a self,
        layers: &Layers,
    ) -> impl Iterator<Item = (Handle, &'a Arc<Plan>)> {
        self.plans.iter().filter(|(_, plan)| layers.contains(&plan.layer))
    }

    pub(crate) fn plan_of(&self, key: &str) -> Option<(Handle, &Arc<Plan>)> {
        self.plans.iter().find(|(_, plan)| plan.layer.key() == key)
    }

    pub(crate) fn batch(&self, id: BatchId) -> Option<Batch<'_>> {
        self.table.batches.get(id).map(|it| it.batch.view(&it.plan))
    }

    pub(crate) fn batches(&self) -> impl Iterator<Item = (BatchId, Batch<'_>)> {
        self.table.batches.all.iter().map(|(at, it)| (id_of(at), it.batch.view(&it.plan)))
    }

    pub(super) fn batches_at<'a>(
        &'a self,
        handles: &'a [Handle],
    ) -> impl Iterator<Item = &'a SurfaceBatch> {
        handles.iter().filter_map(|&at| Some(&*self.table.batches.all.get(at)?.batch))
    }

    /// Returns a change counter for each index of the table of cubes.
    pub(crate) fn revisions(&self) -> &Revisions {
        &self.table.revisions
    }

    /// Returns the cube at an index of the table, if it has been grown.
    pub(crate) fn resident(
        &self,
        index: usize,
    ) -> Option<ResidentCube<'_, impl Iterator<Item = &SurfaceBatch>>> {
        let (_, cube) = self.table.all.at(index)?;
        let content = cube.content.as_ref()?;
        Some(ResidentCube {
            name: (cube.layer, cube.key),
            plan: &content.plan,
            batches: self.batches_at(&content.batches),
        })
    }

    /// Copies a cube's batches, if it is current and was grown by a plan equal to this one.
    pub(crate) fn copy_of(&self, plan: &Plan, key: CubeKey) -> Option<Vec<SurfaceBatch>> {
        let (layer, _) = self.plans.iter().find(|(_, own)| own.is_same_as(plan))?;
        let cube = self.table.all.get(self.table.find(layer, key)?)?;
        let content =
            cube.content.as_ref().filter(|_| cube.state == super::table::CubeState::Current)?;
        Some(self.batches_at(&content.batches).cloned().collect())
    }

    pub(crate) fn add_to(&self, stats: &mut Stats) {
        let own = &self.table.stats;
        stats.chunks += own.chunks;
        stats.pending_chunks += own.pending_chunks;
        stats.chunks_grown += own.chunks_grown;
        stats.chunks_cancelled += own.chunks_cancelled;
        self.table.batches.add_to(stats);
    }
}
