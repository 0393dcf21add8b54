//! Gives each watcher one view for each of its layers on surfaces.

use std::sync::Arc;

use super::state::SurfaceStreamer;
use super::table::CubeState;
use crate::base::Handle;
use crate::math::{Box3, Rect};
use crate::scatter::Plan;
use crate::stream::Interest;

impl SurfaceStreamer {
    /// Replaces the layers. One keeps its cubes as long as its key and its lattice stay the same. Each
    /// watcher must be [matched](Self::match_watcher) afterward.
    pub(crate) fn set_plans(&mut self, mut plans: Vec<Arc<Plan>>) {
        for handle in self.plans.handles() {
            let Some(old) = self.plans.get_mut(handle) else { continue };
            let name =
                |plan: &Plan| (plan.layer.key().to_owned(), plan.surface_plan().lattice.step);
            match plans
                .iter()
                .position(|new| name(new) == name(old))
                .map(|at| plans.swap_remove(at))
            {
                Some(new) if new.is_same_as(old) => {}
                Some(new) => (*old, self.to_review) = (new, Some(Rect::WORLD)),
                None => _ = self.plans.remove(handle),
            }
        }
        plans.into_iter().for_each(|plan| _ = self.plans.insert(plan));
    }

    /// Updates a watcher's views after a change of the layers or of what it asks for.
    pub(crate) fn match_watcher(&mut self, watcher: Handle, interest: Option<&Interest>) {
        let (mut old, mut new) = (self.watchers.remove(&watcher).unwrap_or_default(), Vec::new());
        for (layer, plan) in self.plans.iter() {
            let Some(interest) = interest.filter(|it| it.layers.contains(&plan.layer)) else {
                continue;
            };
            let known = old
                .iter()
                .position(|&at| self.views.all.get(at).is_some_and(|it| it.layer == layer));
            let view = known.map_or_else(|| self.views.add(layer), |at| old.swap_remove(at));
            self.views.ask(view, Some((interest.volume(&plan.layer), plan)));
            new.push(view);
        }
        old.into_iter().for_each(|view| self.views.ask(view, None));
        if !new.is_empty() {
            self.watchers.insert(watcher, new);
        }
    }

    #[inline]
    pub(crate) fn move_watcher(&mut self, watcher: Handle, position: [f64; 3]) {
        for &view in self.watchers.get(&watcher).into_iter().flatten() {
            self.views.move_to(view, Box3::point(position));
        }
    }

    /// Lists the cubes that a watcher has and that are not current.
    pub(super) fn pending_for(&self, watcher: Handle) -> impl Iterator<Item = Handle> {
        let views = self
            .watchers
            .get(&watcher)
            .into_iter()
            .flatten()
            .filter_map(|&at| self.views.all.get(at));
        let cubes = views.flat_map(|view| view.cubes.keys().copied());
        cubes.filter(|&cube| {
            self.table.all.get(cube).is_some_and(|it| it.state != CubeState::Current)
        })
    }

    pub(crate) fn is_settled_for(&self, watcher: Handle) -> bool {
        self.watchers.get(&watcher).is_none_or(|views| {
            self.knows_what_is_outdated()
                && views.iter().all(|&view| self.views.is_searched(view))
                && self.pending_for(watcher).next().is_none()
        })
    }
}
