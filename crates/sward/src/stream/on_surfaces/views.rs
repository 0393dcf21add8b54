//! A *view* is what one watcher needs of one layer. It references the cubes in a volume.
//!
//! A view's volume is a little larger than what was asked for, so it is only searched again once the
//! viewer or a surface has moved a few cells.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::batches::Reports;
use super::table::CubeTable;
use crate::base::{Handle, Slab};
use crate::math::Box3;
use crate::scatter::{CubeSearch, Plan, PosedSurface, SurfaceSet, SurfaceWalk, Volume};
use std::sync::Arc;

/// A viewer or a surface may move this many cells before a view is searched again.
pub(super) const SLACK_CELLS: f64 = 4.0;

pub(super) struct LayerView {
    pub(super) layer: Handle,
    /// What was asked for. It is `None` once the view is to be deleted.
    asked: Option<Volume>,
    /// How far `asked` may move before the view is searched again, in meters.
    slack: f64,
    /// The volume in which the last search has added cubes, or is adding them.
    searched: Option<Volume>,
    /// Each cube, with the number of the last search that has found it.
    pub(super) cubes: FxHashMap<Handle, u32>,
    searches: u32,
    is_queued: bool,
}

/// The search of a whole view.
struct ViewSearch {
    view: Handle,
    surfaces: Option<SurfaceWalk>,
    cubes: Option<CubeSearch>,
    /// At the end, the cubes that it has not found.
    lost: Option<Vec<Handle>>,
}

#[derive(Default)]
pub(super) struct LayerViews {
    pub(super) all: Slab<LayerView>,
    queue: VecDeque<Handle>,
    search: Option<ViewSearch>,
}

impl LayerView {
    /// The volume in which it keeps the cubes that it has.
    fn kept(&self) -> Option<Volume> {
        self.searched.map(|volume| volume.padded(2.0 * self.slack))
    }

    /// Takes one step of a search for cubes, and returns the cost.
    fn take_from(&mut self, search: &mut CubeSearch, table: &mut CubeTable) -> Option<usize> {
        let cost = if search.tests_triangles() { 8 } else { 1 };
        let (Some(found), Some(searched)) = (search.step()?, self.searched) else {
            return Some(cost);
        };
        let known = table.find(self.layer, found.key);
        let is_own = known.is_some_and(|cube| self.cubes.contains_key(&cube));
        if is_own || searched.touches(&found.bounds) {
            let handle = known.unwrap_or_else(|| table.add(self.layer, found.key));
            self.cubes.insert(handle, self.searches);
            table.all.get_mut(handle).into_iter().for_each(|cube| cube.refs += u32::from(!is_own));
            table.rank(handle, searched.core.distance_squared(&found.bounds));
        }
        Some(cost + 3)
    }
}

impl LayerViews {
    pub(super) fn is_idle(&self) -> bool {
        self.queue.is_empty() && self.search.is_none()
    }

    /// Whether a view has references to all the cubes that it asks for.
    pub(super) fn is_searched(&self, handle: Handle) -> bool {
        let is_running = self.search.as_ref().is_some_and(|search| search.view == handle);
        !is_running && self.all.get(handle).is_none_or(|view| !view.is_queued)
    }

    pub(super) fn add(&mut self, layer: Handle) -> Handle {
        let cubes = FxHashMap::default();
        self.all.insert(LayerView {
            layer,
            asked: None,
            slack: 0.0,
            searched: None,
            cubes,
            searches: 0,
            is_queued: false,
        })
    }

    /// Changes what a view asks for. `None` deletes it.
    pub(super) fn ask(&mut self, handle: Handle, asked: Option<(Volume, &Plan)>) {
        let Some(view) = self.all.get_mut(handle) else { return };
        view.asked = asked.map(|(volume, plan)| {
            let on = plan.surface_plan();
            let for_surfaces = SLACK_CELLS * on.lattice.cell();
            view.slack = for_surfaces.max(volume.radius / 16.0);
            volume.padded(on.pivot_reach + for_surfaces + view.slack)
        });
        self.queue_search(handle);
    }

    pub(super) fn move_to(&mut self, handle: Handle, core: Box3) {
        let Some(view @ LayerView { asked: Some(_), .. }) = self.all.get_mut(handle) else {
            return;
        };
        view.asked = view.asked.map(|asked| Volume { core, ..asked });
        if view.searched.is_some_and(|it| it.core.distance_squared(&core) > view.slack * view.slack)
        {
            self.queue_search(handle);
        }
    }

    pub(super) fn queue_search(&mut self, handle: Handle) {
        if self
            .all
            .get_mut(handle)
            .is_some_and(|view| !std::mem::replace(&mut view.is_queued, true))
        {
            self.queue.push_back(handle);
        }
    }

    /// Lists the views of a layer that keep cubes in a box.
    pub(super) fn touching(
        &self,
        layer: Handle,
        bounds: Box3,
    ) -> impl Iterator<Item = (Handle, Volume)> {
        let own = self.all.iter().filter(move |(_, view)| view.layer == layer && !view.is_queued);
        own.filter_map(move |(handle, view)| {
            Some((handle, view.kept().filter(|it| it.touches(&bounds))?))
        })
    }

    /// Takes one step in adding the cubes of one surface to a view, and returns the cost.
    pub(super) fn gain_one(
        &mut self,
        handle: Handle,
        search: &mut CubeSearch,
        table: &mut CubeTable,
    ) -> Option<usize> {
        self.all.get_mut(handle)?.take_from(search, table)
    }

    /// Takes one step in searching the queued views, and returns the cost.
    pub(super) fn search_one(
        &mut self,
        plans: &Slab<Arc<Plan>>,
        surfaces: &SurfaceSet,
        table: &mut CubeTable,
        reports: &mut Reports<'_>,
    ) -> Option<usize> {
        let Some(search) = &mut self.search else {
            let handle = self.queue.pop_front()?;
            let view = self.all.get_mut(handle)?;
            (view.is_queued, view.searched, view.searches) =
                (false, view.asked, view.searches.wrapping_add(1));
            let surfaces = view.kept().map(|volume| surfaces.walk(volume.rect()));
            self.search = Some(ViewSearch { view: handle, surfaces, cubes: None, lost: None });
            return Some(2);
        };
        let view = self.all.get_mut(search.view).expect("only its own search deletes a view");
        if let Some(cost) = search.cubes.as_mut().and_then(|cubes| view.take_from(cubes, table)) {
            return Some(cost);
        }
        if let Some(found) = search.surfaces.as_mut().and_then(SurfaceWalk::step) {
            let search_of = |surface: Arc<PosedSurface>| {
                let plan = plans.get(view.layer).filter(|it| it.layer.grows_on(surface.name()))?;
                Some(CubeSearch::new(surface, plan.surface_plan().lattice, view.kept()?))
            };
            search.cubes = found.and_then(search_of);
            return Some(1);
        }
        let is_lost = |found_by: &u32| *found_by != view.searches;
        let lost =
            view.cubes.iter().filter(|(_, found_by)| is_lost(found_by)).map(|(&cube, _)| cube);
        let Some(cube) = search.lost.get_or_insert_with(|| lost.collect()).pop() else {
            if view.searched.is_none() && !view.is_queued {
                self.all.remove(search.view);
            }
            self.search = None;
            return Some(1);
        };
        // A surface that has come meanwhile may have found it again.
        if view.cubes.get(&cube).is_some_and(is_lost) {
            view.cubes.remove(&cube);
            table.drop_ref(cube, reports);
        }
        Some(6)
    }
}
