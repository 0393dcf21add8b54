//! All the surfaces of a world or a preview, with a spatial index. A clone is a snapshot, and takes
//! constant time.

use std::sync::Arc;

use super::posed::{PosedSurface, SurfaceAtRest};
use crate::MeshSurface;
use crate::base::{Handle, SharedMap, Slab};
use crate::math::{Box3, Motion, Rect, RigidPose};
use crate::scatter::areas::rect_tree::{RectTree, RectWalk};
use crate::scatter::areas::tree_query::TreeQuery;

#[derive(Clone, Default)]
pub(crate) struct SurfaceSet {
    by_handle: SharedMap<Handle, Arc<PosedSurface>>,
    at_rest: RectTree<Arc<PosedSurface>>,
    /// Only those that have been moved, by where they are now.
    moved: RectTree<Arc<PosedSurface>>,
    /// How many surfaces have been added.
    pub(crate) last_serial: u64,
}

/// A search for the surfaces that are now in a rectangle, which can be stopped between any two steps.
pub(crate) struct SurfaceWalk {
    at_rest: RectWalk<Arc<PosedSurface>>,
    moved: RectWalk<Arc<PosedSurface>>,
}

impl SurfaceWalk {
    /// Looks at one more node, and returns its surface if it has one. The outer `None` is the end.
    pub(crate) fn step(&mut self) -> Option<Option<Arc<PosedSurface>>> {
        let unmoved = self.at_rest.step().map(|found| found.filter(|it| it.motion.is_none()));
        unmoved.or_else(|| self.moved.step())
    }
}

impl SurfaceSet {
    /// Takes valid surfaces.
    pub(crate) fn of(surfaces: &[MeshSurface]) -> Self {
        let (mut set, mut handles) = (Self::default(), Slab::default());
        surfaces.iter().for_each(|surface| set.set(handles.insert(()), surface.clone()));
        set
    }

    pub(crate) fn len(&self) -> usize {
        self.by_handle.len()
    }

    pub(crate) fn get(&self, handle: Handle) -> Option<&Arc<PosedSurface>> {
        self.by_handle.get(&handle)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Arc<PosedSurface>> {
        self.by_handle.values()
    }

    /// Adds a valid surface, or replaces one. A replaced surface keeps its motion.
    pub(crate) fn set(&mut self, handle: Handle, def: MeshSurface) {
        let rest = Arc::new(SurfaceAtRest::new(def));
        let new = match self.get(handle) {
            Some(old) if old.name() == rest.def.name => PosedSurface { rest, ..(**old).clone() },
            old => {
                let (motion, serial) = (old.and_then(|it| it.motion.clone()), self.last_serial + 1);
                self.last_serial = serial;
                PosedSurface { handle, rest, motion, is_hidden: false, serial }
            }
        };
        self.put(new);
    }

    /// Moves a surface to a pose, or hides it for `None`. Returns whether that changes anything.
    pub(crate) fn carry(&mut self, handle: Handle, pose: Option<RigidPose>) -> bool {
        let Some(old) = self.get(handle) else { return false };
        let motion = pose.map(|pose| Motion::between(old.rest.pose(), pose));
        let is_same = |new: &Option<Motion>| {
            new.as_ref().map(Motion::numbers) == old.motion.as_deref().map(Motion::numbers)
        };
        let motion = motion.filter(|new| !is_same(new)).map(|new| new.map(Arc::new));
        if motion.is_none() && old.is_hidden == pose.is_none() {
            return false;
        }
        let motion = motion.unwrap_or_else(|| old.motion.clone());
        self.put(PosedSurface { motion, is_hidden: pose.is_none(), ..(**old).clone() });
        true
    }

    fn put(&mut self, new: PosedSurface) {
        let (handle, new) = (new.handle, Arc::new(new));
        self.by_handle.insert(handle, new.clone()).inspect(|old| self.take_from_trees(old));
        if !new.rest.bounds.is_empty() {
            if new.motion.is_some() {
                self.moved.insert(new.bounds_now().rect(), new.serial, new.clone());
            }
            self.at_rest.insert(new.rest.bounds.rect(), new.serial, new);
        }
    }

    pub(crate) fn remove(&mut self, handle: Handle) -> Option<Arc<PosedSurface>> {
        self.by_handle.remove(&handle).inspect(|old| self.take_from_trees(old))
    }

    fn take_from_trees(&mut self, old: &PosedSurface) {
        if !old.rest.bounds.is_empty() {
            if old.motion.is_some() {
                self.moved.remove(old.bounds_now().rect(), old.serial);
            }
            self.at_rest.remove(old.rest.bounds.rect(), old.serial);
        }
    }

    /// Visits each surface whose box at rest touches a box.
    pub(crate) fn at_rest_in<'a>(
        &'a self,
        bounds: &Box3,
        mut visit: impl FnMut(&'a Arc<PosedSurface>),
    ) {
        self.at_rest.whole().within(&TreeQuery::Touching(bounds.rect()), |surface| {
            if surface.rest.bounds.touches(bounds) {
                visit(surface);
            }
        });
    }

    /// Visits each surface that is now in a rectangle, and perhaps a few more.
    pub(crate) fn now_in<'a>(&'a self, rect: Rect, mut visit: impl FnMut(&'a Arc<PosedSurface>)) {
        let query = TreeQuery::Touching(rect);
        self.moved.whole().within(&query, &mut visit);
        self.at_rest.whole().within(&query, |surface| {
            if surface.motion.is_none() {
                visit(surface);
            }
        });
    }

    pub(crate) fn walk(&self, rect: Rect) -> SurfaceWalk {
        SurfaceWalk { at_rest: self.at_rest.walk(rect), moved: self.moved.walk(rect) }
    }
}
