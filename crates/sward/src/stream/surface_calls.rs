//! Lends the streamer of surfaces the workers, the removals and the event lists that it shares with the
//! ground's chunks.

use super::on_surfaces::{Growing, Reports, SurfaceQuery, SurfaceStreamer};
use super::{SearchArea, Streamer};
use crate::base::Handle;
use crate::math::Box3;
use crate::scatter::Overlays;
use crate::tick::Budget;
use crate::{Batch, Error, FollowEvent, Instance, Layers};

impl Streamer {
    fn lend<'a>(
        &'a mut self,
        events: &'a mut Vec<FollowEvent>,
    ) -> (&'a mut SurfaceStreamer, Growing<'a>) {
        let reports =
            Reports { log: &mut self.chunks.log, solids: &mut self.chunks.solid_changes, events };
        (
            &mut self.on_surfaces,
            Growing {
                threads: &mut self.dispatch.threads,
                removed: &self.recipes.removed,
                reports,
            },
        )
    }

    /// Takes overlays in which some surfaces have been added, changed, moved or removed. `reshaped` has
    /// the name and the box of each shape that has come or gone.
    pub(crate) fn set_surfaces(
        &mut self,
        overlays: &Overlays,
        changed: &[Handle],
        reshaped: &[(&str, Box3)],
    ) {
        self.on_surfaces.set_surfaces(overlays, changed);
        let areas = reshaped.iter().filter(|(_, bounds)| !bounds.is_empty()).filter_map(
            |(name, bounds)| {
                let distances =
                    self.recipes.by_layer.iter().flat_map(|(_, it)| it.plan.avoided_surfaces());
                let meters = distances
                    .filter(|it| it.name == *name)
                    .map(|it| it.distance)
                    .reduce(f64::max)?;
                Some(bounds.rect().padded(meters))
            },
        );
        let areas = Vec::from_iter(areas);
        if !areas.is_empty() {
            self.recipes.set_overlays(overlays);
            areas.into_iter().for_each(|area| self.planner.review(area));
        }
    }

    /// Streams the layers on surfaces until their part of `share` percent of the budget is spent.
    pub(crate) fn stream_surfaces(
        &mut self,
        budget: &mut Budget<'_>,
        share: u32,
        events: &mut Vec<FollowEvent>,
    ) {
        if !self.on_surfaces.is_idle() {
            let share = share * if self.is_done_streaming() { 85 } else { 45 } / 100;
            let (surfaces, mut with) = self.lend(events);
            surfaces.stream_within(budget, share, &mut with);
        }
    }

    /// Moves the plants of the surfaces that have moved since this tick's streaming.
    pub(crate) fn catch_up_with_surfaces(&mut self, events: &mut Vec<FollowEvent>) {
        let (surfaces, mut with) = self.lend(events);
        surfaces.take_snapshot(&mut with.reports);
    }

    /// Blocks until the cubes of one watcher are current, or all of them.
    pub(crate) fn settle_surfaces(
        &mut self,
        watcher: Option<Handle>,
        events: &mut Vec<FollowEvent>,
    ) {
        let (surfaces, mut with) = self.lend(events);
        surfaces.settle(watcher, &mut with);
    }

    /// Visits each shown instance on a surface whose solid reaches into an area, and perhaps a few more.
    /// With `needs_all`, it fails at a cube that is not resident.
    pub(crate) fn near_on_surfaces<'a>(
        &'a self,
        area: &SearchArea,
        layers: &Layers,
        needs_all: bool,
        visit: &mut dyn FnMut(Batch<'a>, Instance),
    ) -> Result<(), Error> {
        let bounds = Box3::over(area.bounds(0.0), area.heights);
        self.on_surfaces.near(
            &SurfaceQuery { bounds, layers, needs_all, removed: &self.recipes.removed },
            visit,
        )
    }
}
