//! Checks one group's records against its counts, and against its transforms.

use super::leaf::LEAF;
use super::records::{FullRecord, match_key};
use super::tracking::{Group, GroupStage};
use crate::math::point_at;
use crate::{GroupState, Transform};

impl Group {
    /// Every record that it has, whether or not that is in the tree yet.
    fn all_records(&self) -> impl Iterator<Item = FullRecord> {
        let leaves = self.tree.leaves.iter();
        let in_tree = leaves.flat_map(|leaf| (0..leaf.records.len()).map(|at| leaf.entry(at)));
        in_tree.chain(self.unindexed.iter().copied())
    }

    /// Panics unless its records, its side table and its counts agree.
    pub(crate) fn check_invariants(&self) {
        // The host has broken its side of the contract, so an update may have stopped halfway.
        if matches!(self.stage, GroupStage::OutOfStep) {
            return;
        }
        let (owner, is_registered) = (self.owner, matches!(self.stage, GroupStage::Following));
        for leaf in &self.tree.leaves {
            let lengths = [
                leaf.anchors.len(),
                leaf.displaced.len(),
                leaf.displaced_count(),
                leaf.records.len(),
                LEAF,
            ];
            assert!(lengths.is_sorted(), "{owner:?}: a leaf's tables have the lengths {lengths:?}");
        }
        let (mut has_record, mut hidden, mut displaced) = (vec![false; self.summary.len], 0, 0);
        for FullRecord { record, mark, authored, .. } in self.all_records() {
            let slot = record.slot();
            assert!(
                has_record.get(slot) == Some(&false),
                "{owner:?}: slot {slot} has a stray record"
            );
            has_record[slot] = true;
            assert!(
                authored.is_some() || !record.is_hidden(),
                "{owner:?}: slot {slot} lacks a side entry"
            );
            assert!(
                !is_registered || record.is_hidden() == (slot >= self.shown),
                "{owner:?}: slot {slot} is on the wrong side of the shown count"
            );
            hidden += usize::from(record.is_hidden());
            displaced += usize::from(mark.is_some());
        }
        assert_eq!(
            (self.hidden, self.displaced),
            (hidden, displaced),
            "{owner:?}: its counts differ from a recount"
        );
        assert!(self.shown + hidden <= self.summary.len, "{owner:?} shows too many");
        if is_registered {
            assert!(
                self.unindexed.is_empty() && !has_record.contains(&false),
                "{owner:?} lacks a record"
            );
        }
    }
}

impl GroupState<'_> {
    /// Panics unless each record and side entry describes the transform in its slot, and the k-d
    /// tree leads from each transform to its record.
    pub(crate) fn check_against(&self, transforms: &[Transform]) {
        let (group, owner) = (self.0, self.0.owner);
        if matches!(group.stage, GroupStage::OutOfStep) {
            return;
        }
        assert_eq!(transforms.len(), group.summary.len, "{owner:?} has another length");
        for full in group.all_records() {
            let (slot, [low, high]) = (full.record.slot(), group.summary.pivots);
            let transform = &transforms[slot];
            let is_same = full.record.point == point_at(transform.on_plane())
                && full.match_key().is_none_or(|key| key == match_key(transform));
            assert!(is_same, "{owner:?}: slot {slot} differs from its record");
            let is_inside =
                |axis: usize| (low[axis]..=high[axis]).contains(&transform.position[axis]);
            assert!((0..3).all(is_inside), "{owner:?}: slot {slot} is outside the bounds");
        }
        if let Some(index) = &group.slot_index {
            let is_found = |(slot, one): (usize, &Transform)| index.get(one.id) == Some(slot);
            let is_right = transforms.iter().enumerate().all(is_found);
            assert!(
                is_right && index.count() == transforms.len(),
                "{owner:?}: its index of ids is wrong"
            );
        }
        for (index, leaf) in group.tree.leaves.iter().enumerate() {
            let leads_here = |slot: usize| group.tree.leaf_of(&transforms[slot]) == Some(index);
            assert!(
                leaf.records.iter().all(|record| leads_here(record.slot())),
                "{owner:?}: a record is in the wrong leaf"
            );
        }
    }
}
