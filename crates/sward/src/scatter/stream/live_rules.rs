//! A running world's rules, with a recipe for each enabled layer.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::check::Check;
use crate::ground::Scrap;
use crate::scatter::plan::Plan;
use crate::scatter::recipe::Recipe;
use crate::scatter::rules::check_zone;
use crate::scatter::zones::ZoneIndex;
use crate::slab::{Handle, Slab};
use crate::{Error, Ground, Rules, Simd, Zone, limits};

pub(crate) struct LiveRules {
    /// All but the zones.
    pub(crate) rules: Rules,
    pub(crate) zones: Slab<Zone>,
    /// A snapshot, as of the last tick.
    pub(crate) ground: Ground,
    pub(crate) old_ground: Scrap,
    pub(super) recipes: Slab<Arc<Recipe>>,
    /// Old recipes that jobs still use. Otherwise the last job to come back would free them, and
    /// perhaps every zone of an old level, in the middle of a tick.
    retired: Vec<Arc<Recipe>>,
    /// Whether some of those were retired for their ground, which ticks must free.
    holds_old_ground: bool,
    zone_index: ZoneIndex,
    simd: Simd,
}

impl LiveRules {
    pub(super) fn new(ground: Ground, simd: Simd) -> Self {
        let (rules, zones, recipes, retired, zone_index, old_ground) = Default::default();
        Self {
            rules,
            zones,
            ground,
            old_ground,
            recipes,
            retired,
            holds_old_ground: false,
            zone_index,
            simd,
        }
    }

    /// The recipes that valid rules would have.
    pub(super) fn prepare(&self, rules: &Rules) -> Vec<Recipe> {
        let recipes = Plan::all(rules).map(|plan| Recipe {
            zones: if plan.layer.zone.is_any() {
                ZoneIndex::default()
            } else {
                self.zone_index.clone()
            },
            plan: Arc::new(plan),
            ground: self.ground.clone(),
            simd: self.simd,
        });
        recipes.collect()
    }

    /// A layer keeps its handle, and with it its chunks, while its key and its lattice stay. Says
    /// whether one of those follows the ground in another way now.
    pub(super) fn install(&mut self, rules: Rules, mut recipes: Vec<Recipe>) -> bool {
        let mut follows_anew = false;
        for handle in self.recipes.handles() {
            let Some(old) = self.recipes.get_mut(handle) else { continue };
            let successor = recipes.iter().position(|Recipe { plan, .. }| {
                plan.layer.key() == old.plan.layer.key() && plan.lattice == old.plan.lattice
            });
            match successor.map(|index| recipes.swap_remove(index)) {
                Some(new) if new.plan.is_same_as(&old.plan) => {}
                Some(new) => {
                    follows_anew |= new.plan.follow_hash != old.plan.follow_hash;
                    self.retired.push(std::mem::replace(old, Arc::new(new)));
                }
                None => self.retired.extend(self.recipes.remove(handle)),
            }
        }
        for recipe in recipes {
            self.recipes.insert(Arc::new(recipe));
        }
        self.rules = rules;
        self.free_retired();
        follows_anew
    }

    pub(super) fn set_ground(&mut self, ground: Ground) {
        self.scrap_retired();
        for recipe in self.recipes.values_mut() {
            match Arc::get_mut(recipe) {
                Some(unshared) => unshared.ground = ground.clone(),
                None => {
                    let new = Recipe { ground: ground.clone(), ..Recipe::clone(recipe) };
                    self.retired.push(std::mem::replace(recipe, Arc::new(new)));
                    self.holds_old_ground = true;
                }
            }
        }
        self.old_ground.add(std::mem::replace(&mut self.ground, ground));
    }

    /// Whether [`free_some`](Self::free_some) has work, or will when the jobs are back.
    pub(super) fn has_old_ground(&self) -> bool {
        self.holds_old_ground || !self.old_ground.is_empty()
    }

    /// Frees a little of the snapshots that no job uses any more, and says whether it did.
    pub(super) fn free_some(&mut self) -> bool {
        self.scrap_retired();
        self.old_ground.free_some()
    }

    fn scrap_retired(&mut self) {
        if self.holds_old_ground {
            let unused = self.retired.extract_if(.., |recipe| Arc::strong_count(recipe) == 1);
            unused
                .filter_map(Arc::into_inner)
                .for_each(|recipe| self.old_ground.add(recipe.ground));
            self.holds_old_ground = !self.retired.is_empty();
        }
    }

    pub(super) fn free_retired(&mut self) {
        self.retired.retain(|recipe| Arc::strong_count(recipe) > 1);
    }

    /// Makes the zones equal to a valid list. Those that stay keep their handles.
    pub(super) fn replace_zones(&mut self, zones: Vec<Zone>) {
        let mut old: FxHashMap<u64, Vec<Handle>> = FxHashMap::default();
        for (handle, zone) in self.zones.iter() {
            old.entry(zone.hash()).or_default().push(handle);
        }
        for zone in zones {
            if old.get_mut(&zone.hash()).and_then(Vec::pop).is_none() {
                self.insert_zone(zone);
            }
        }
        for handle in old.into_values().flatten() {
            self.take_zone(handle);
        }
        self.publish_zones();
    }

    pub(super) fn add_zone(&mut self, zone: Zone) -> Result<Handle, Error> {
        let mut check = Check::default();
        check.count("zones", self.zones.len() + 1, limits::ZONES);
        check_zone(&zone, check.about("zone", "zone"));
        check.finish()?;
        let handle = self.insert_zone(zone);
        self.publish_zones();
        Ok(handle)
    }

    pub(super) fn set_zone(&mut self, handle: Handle, zone: Zone) -> Result<(), Error> {
        let old = self.zones.get_mut(handle).ok_or(Error::StaleHandle)?;
        let mut check = Check::default();
        check_zone(&zone, check.about("zone", "zone"));
        check.finish()?;
        self.zone_index.remove(handle.index, old);
        self.zone_index.insert(handle.index, &zone);
        *old = zone;
        self.publish_zones();
        Ok(())
    }

    pub(super) fn remove_zone(&mut self, handle: Handle) -> Result<Zone, Error> {
        let zone = self.take_zone(handle).ok_or(Error::StaleHandle)?;
        self.publish_zones();
        Ok(zone)
    }

    fn insert_zone(&mut self, zone: Zone) -> Handle {
        let handle = self.zones.insert(zone);
        self.zone_index.insert(handle.index, self.zones.get(handle).expect("just inserted"));
        handle
    }

    fn take_zone(&mut self, handle: Handle) -> Option<Zone> {
        self.zones.remove(handle).inspect(|zone| self.zone_index.remove(handle.index, zone))
    }

    fn publish_zones(&mut self) {
        for recipe in self.recipes.values_mut().filter(|r| !r.plan.layer.zone.is_any()) {
            let new = Recipe { zones: self.zone_index.clone(), ..Recipe::clone(recipe) };
            self.retired.push(std::mem::replace(recipe, Arc::new(new)));
        }
        self.free_retired();
    }
}
