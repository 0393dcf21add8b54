//! Checks the cubes against the views, the batches and the newest inputs.

use std::collections::{BTreeMap, BTreeSet};

use super::state::SurfaceStreamer;
use super::table::CubeState;
use crate::scatter::{CubeRemovals, Overlays, SurfaceKernel, SurfaceRecipe};

impl SurfaceStreamer {
    /// Panics if the parts disagree, or if a cube that counts as current is not what the world's
    /// overlays give.
    pub(crate) fn check_invariants(&self, overlays: &Overlays) {
        let (table, mut refs) = (&self.table, BTreeMap::new());
        for &cube in self.views.all.iter().flat_map(|(_, view)| view.cubes.keys()) {
            *refs.entry(cube).or_insert(0) += 1;
        }
        assert!(
            refs == table.all.iter().map(|(at, cube)| (at, cube.refs)).collect(),
            "the cubes' reference counts are wrong"
        );
        assert!(
            table.by_key == table.all.iter().map(|(at, it)| ((it.layer, it.key), at)).collect()
        );

        let count = |is_counted: &dyn Fn(CubeState) -> bool| {
            table.all.iter().filter(|(_, it)| is_counted(it.state)).count()
        };
        assert_eq!(table.stats.pending_chunks, count(&|state| state != CubeState::Current));
        assert!(
            count(&|state| !matches!(state, CubeState::Current | CubeState::Waiting))
                <= self.jobs_out,
            "a job is lost"
        );
        let in_line = BTreeSet::from_iter(table.order.iter().map(|entry| entry.0.1));
        let (mut listed, mut kernel) = (BTreeSet::new(), SurfaceKernel::new());
        for (handle, cube) in table.all.iter() {
            let (key, plan) = (cube.key, self.plans.get(cube.layer));
            assert!(
                cube.state != CubeState::Waiting || plan.is_none() || in_line.contains(&handle),
                "{key:?} never gets a job"
            );
            let Some(content) = &cube.content else { continue };
            let batches = || self.batches_at(&content.batches);
            listed.extend(
                batches().map(|batch| batch.frame.surface).zip(content.batches.iter().copied()),
            );
            let Some(plan) =
                plan.filter(|_| cube.state == CubeState::Current && self.knows_what_is_outdated())
            else {
                continue;
            };
            let grown = kernel.grow(
                SurfaceRecipe { plan, overlays, simd: self.simd },
                key,
                None,
                |_, _| {},
            );
            let removals = CubeRemovals::of(&overlays.removed, plan, key);
            let expected = grown.iter().flat_map(|it| {
                it.shown()
                    .iter()
                    .map(|one| (it.frame.surface, one.words(), removals.has_instance(*one)))
            });
            let stored = batches().flat_map(|it| {
                it.all()
                    .iter()
                    .enumerate()
                    .map(|(slot, one)| (it.frame.surface, one.words(), slot >= it.shown().len()))
            });
            assert!(
                BTreeSet::from_iter(expected) == stored.collect(),
                "{key:?} is current, but would grow differently"
            );
        }
        assert!(
            listed == table.batches.by_surface && listed.len() == table.batches.all.len(),
            "a batch has no cube"
        );
        let all = || table.batches.all.iter().map(|(_, it)| &it.batch);
        assert_eq!(table.batches.instances, all().map(|batch| batch.shown().len()).sum::<usize>());
        assert_eq!(table.batches.bytes, all().map(|batch| batch.bytes()).sum::<usize>());
        assert_eq!(
            table.stats.chunks,
            table.all.iter().filter(|(_, it)| it.content.is_some()).count()
        );
    }
}
