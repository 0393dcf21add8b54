//! One *recipe* for each enabled layer. A recipe is a snapshot of everything that a worker needs to
//! grow the layer's chunks: its plan, the ground and the overlays. The removals are kept beside the
//! recipes, so that felling a tree replaces no recipe.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::EditState;
use crate::base::{Handle, Slab};
use crate::ground::FreeQueue;
use crate::scatter::{CellSet, ChunkKey, Overlays, Plan, Recipe, SparseGrids};
use crate::{Ground, Layer, Rules, Simd};

pub(crate) struct Recipes {
    /// A snapshot of the ground as of the last tick.
    pub(super) ground: Ground,
    pub(super) old_ground: FreeQueue,
    pub(super) by_layer: Slab<Arc<Recipe>>,
    /// The [refit plan](Self::for_refitting) of each layer for which that differs from its own.
    refit_plans: FxHashMap<Handle, Arc<Plan>>,
    /// A copy of the world's removals. It shares the cell sets with them, but not the tree, so that
    /// both can be changed in place.
    pub(super) removed: SparseGrids<CellSet>,
    /// Old recipes that jobs still use. Without this list, the last job to come back would free
    /// them in the middle of a tick, perhaps together with every zone of an old level.
    retired: Vec<Arc<Recipe>>,
    /// Whether some retired recipes have an old snapshot of the ground, which ticks must free
    /// gradually.
    holds_old_ground: bool,

    simd: Simd,
}

/// Adds a recipe to `retired` if a job still uses it, and returns whether it did. Call this before
/// changing a recipe, so that the old one is not freed when that job comes back.
fn retire_if_shared(recipe: &mut Arc<Recipe>, retired: &mut Vec<Arc<Recipe>>) -> bool {
    let is_shared = Arc::get_mut(recipe).is_none();
    retired.extend(is_shared.then(|| recipe.clone()));
    is_shared
}

fn without_removals(overlays: &Overlays) -> Overlays {
    Overlays { removed: SparseGrids::default(), ..overlays.clone() }
}

/// Builds a plan without the rules that look at other instances or at zones, or returns `None` if
/// the layer has none. Those rules only decide whether an instance exists, and never change one.
fn refit_plan(layer: &Layer, rules: &Rules) -> Option<Arc<Plan>> {
    let differs = !(layer.avoid.is_empty() && layer.near.is_empty() && layer.zone.is_any());
    let (avoid, near, zone) = Default::default();
    differs.then(|| Plan::of(rules, &Layer { avoid, near, zone, ..layer.clone() }))
}

impl Recipes {
    pub(super) fn new(ground: Ground, simd: Simd) -> Self {
        let (by_layer, refit_plans, removed, retired, old_ground) = Default::default();
        let holds_old_ground = false;
        Self { ground, old_ground, by_layer, refit_plans, removed, retired, holds_old_ground, simd }
    }

    pub(super) fn removed_in(&self, plan: &Plan, key: ChunkKey) -> Option<&Arc<CellSet>> {
        self.removed.grid(plan.cell_identity)?.shared(key)
    }

    /// Returns a recipe with which to *refit* a chunk's instances: to stand them on the current
    /// ground when it is already known which ones exist. Its *refit plan* leaves out the slowest
    /// filters, so it also grows instances that do not exist, which the caller must ignore.
    ///
    /// Returns `None` if edits can change which instances exist, or may have in this chunk.
    pub(super) fn for_refitting(&self, layer: Handle, edits: EditState) -> Option<Cow<'_, Recipe>> {
        let recipe = &**self.by_layer.get(layer)?;
        if edits == EditState::Regrown || recipe.plan.meshes.iter().any(|mesh| mesh.regrows()) {
            return None;
        }
        let with = |plan: &Arc<Plan>| Cow::Owned(Recipe { plan: plan.clone(), ..recipe.clone() });
        Some(self.refit_plans.get(&layer).map_or(Cow::Borrowed(recipe), with))
    }

    /// Makes the recipes of some plans, without installing them.
    pub(super) fn prepare(&self, plans: Vec<Arc<Plan>>, overlays: &Overlays) -> Vec<Recipe> {
        let (ground, overlays, simd) = (&self.ground, without_removals(overlays), self.simd);
        let new = |plan| Recipe { plan, ground: ground.clone(), overlays: overlays.clone(), simd };
        plans.into_iter().map(new).collect()
    }

    /// Replaces the recipes. A layer keeps its handle, and so its chunks, as long as its key and
    /// its grid stay the same. Returns whether such a layer has another follow rule, or another
    /// reach, by which the cells under an edit are chosen.
    pub(super) fn install(&mut self, mut recipes: Vec<Recipe>, rules: &Rules) -> bool {
        let mut follow_changed = false;
        for handle in self.by_layer.handles() {
            let Some(old) = self.by_layer.get_mut(handle) else { continue };
            let successor = recipes.iter().position(|Recipe { plan, .. }| {
                plan.layer.key() == old.plan.layer.key() && plan.lattice == old.plan.lattice
            });
            match successor.map(|index| recipes.swap_remove(index)) {
                Some(new) if new.plan.is_same_as(&old.plan) => {}
                Some(new) => {
                    let following = |plan: &Plan| {
                        (
                            plan.follow_hash,
                            plan.ground_reach,
                            plan.regrowing_reach,
                            plan.jitter_reach(),
                        )
                    };
                    follow_changed |= following(&new.plan) != following(&old.plan);
                    self.retired.push(std::mem::replace(old, Arc::new(new)));
                }
                None => self.retired.extend(self.by_layer.remove(handle)),
            }
        }
        for recipe in recipes {
            self.by_layer.insert(Arc::new(recipe));
        }
        let layers = self.by_layer.iter().map(|(handle, recipe)| (handle, &recipe.plan.layer));
        self.refit_plans = layers
            .filter_map(|(handle, layer)| Some((handle, refit_plan(layer, rules)?)))
            .collect();

        self.free_retired();
        follow_changed
    }

    pub(super) fn set_ground(&mut self, ground: Ground) {
        self.recycle_retired();
        for recipe in self.by_layer.values_mut() {
            self.holds_old_ground |= retire_if_shared(recipe, &mut self.retired);
            Arc::make_mut(recipe).ground = ground.clone();
        }
        self.old_ground.add(std::mem::replace(&mut self.ground, ground));
    }

    /// Whether [`free_some`](Self::free_some) has work, or will have once the jobs are back.
    pub(super) fn has_old_ground(&self) -> bool {
        self.holds_old_ground || !self.old_ground.is_empty()
    }

    /// Frees a little of the ground snapshots that no job uses any more, and says whether it did.
    pub(super) fn free_some(&mut self) -> bool {
        self.recycle_retired();
        self.old_ground.free_some()
    }

    fn recycle_retired(&mut self) {
        if self.holds_old_ground {
            let unused = self.retired.extract_if(.., |recipe| Arc::strong_count(recipe) == 1);
            unused.filter_map(Arc::into_inner).for_each(|old| self.old_ground.add(old.ground));
            self.holds_old_ground = !self.retired.is_empty();
        }
    }

    pub(super) fn free_retired(&mut self) {
        self.retired.retain(|recipe| Arc::strong_count(recipe) > 1);
    }

    /// Gives every layer a new snapshot of the zones, keep-outs, water and paint.
    pub(super) fn set_overlays(&mut self, overlays: &Overlays) {
        let overlays = without_removals(overlays);
        for recipe in self.by_layer.values_mut() {
            retire_if_shared(recipe, &mut self.retired);
            Arc::make_mut(recipe).overlays = overlays.clone();
        }
        self.free_retired();
    }
}
