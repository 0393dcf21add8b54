//! Keeps the parts' colors current when a tint, or the mask that it reads, changes.
//!
//! Colors are not stored. Each part has its own tinter, by which the renderer wrote them. It gets
//! its family's newer one only when the slots that differ are marked dirty.

use std::collections::VecDeque;
use std::sync::Arc;

use super::families::Families;
use super::slots::Slots;
use super::source::Source;
use crate::base::slab::Handle;
use crate::math::Rect;
use crate::world::TintInputs;
use crate::{Instance, Tinter, World};

#[derive(Default)]
pub(super) struct Recoloring {
    seen: Option<TintInputs>,
    /// The parts whose tinter may be out of date.
    pending: VecDeque<Handle>,
}

/// The slots that two tinters color differently. Without an old one, the renderer has no colors
/// yet, so that is all of them.
fn differing(
    slots: &Slots,
    source: &Source,
    old: Option<&Tinter>,
    new: Option<&Tinter>,
) -> Vec<usize> {
    let all = 0..slots.len();
    if old.is_none() {
        return all.collect();
    }
    let [old, new] = [old, new].map(|tinter| slots.colors(source, tinter, all.clone()));
    all.zip(old.zip(new)).filter(|(_, (old, new))| old != new).map(|(slot, _)| slot).collect()
}

impl Recoloring {
    pub(super) fn is_settled(&self) -> bool {
        self.pending.is_empty()
    }

    /// Gives each family the world's tinter, and queues the parts of those whose tinter changes.
    pub(super) fn catch_up(&mut self, world: &World, families: &mut Families) {
        if !self.seen.as_ref().is_some_and(|seen| seen.are_current(world)) {
            self.seen = Some(TintInputs::of(world));
            families.unchecked_tints = families.handles();
        }
        while let Some(handle) = families.unchecked_tints.pop() {
            let Some(family) = families.all.get_mut(handle) else { continue };
            let new = world.tinter(family.style.source.name());
            match (&family.tinter, &new) {
                (None, None) => continue,
                (Some(old), Some(new)) if old.has_rules_of(new) && old.shares_paint_with(new) => {
                    continue;
                }
                _ => family.tinter = new.map(Arc::new),
            }
            family.for_each_part(|part| {
                if !std::mem::replace(&mut families.store.get_mut(part).awaits_tinter, true) {
                    self.pending.push_back(part);
                }
            });
        }
    }

    /// Updates queued parts until the store's work reaches `budget`. It updates at least one.
    pub(super) fn recolor(&mut self, families: &mut Families, budget: usize) {
        while let Some(part) = self.pending.pop_front() {
            recolor_part(families, part);
            if families.store.work >= budget {
                break;
            }
        }
    }
}

fn recolor_part(Families { all, store, .. }: &mut Families, handle: Handle) {
    let Some(part) = store.parts.get_mut(handle) else { return };
    let Some(family) = all.get(part.family) else { return };
    part.awaits_tinter = false;
    let old = std::mem::replace(&mut part.tinter, family.tinter.clone());
    let (old, new) = (old.as_deref(), family.tinter.as_deref());
    let [min, max] = part.slots.extent.pivots.map(|[x, _, z]| [x, z]);
    let has_same_rules = match old.zip(new) {
        Some((old, new)) => old.has_rules_of(new),
        None => old.is_none() && new.is_none(),
    };
    let paint = |tinter: Option<&Tinter>| Some(tinter?.paint_in(&Rect { min, max }));
    // A new part is uploaded whole anyway.
    if part.capacity == 0 || has_same_rules && paint(old) == paint(new) {
        return;
    }
    let slots = differing(&part.slots, &family.style.source, old, new);
    slots.iter().for_each(|&slot| part.slots.mark(slot..slot + 1));
    store.work += part.slots.len() * size_of::<Instance>();
    if !has_same_rules || !slots.is_empty() {
        store.touch(handle);
    }
}
