//! A k-d tree of a group's records. Each leaf is small enough to update in one step of a tick.
//!
//! A full leaf is split in the middle of its cell, and not at a median, so that the tree's depth
//! does not depend on the order of insertion. Nodes never move, so a walk can pause while the tree
//! grows.

use crate::Transform;
use crate::base::Hash;
use crate::follow::{FullRecord, LEAF, Leaf, Record};
use crate::math::FixedPoint;
use crate::math::FixedRect;
use crate::math::Rect;
use crate::math::point_at;

#[derive(Clone, Copy)]
enum KdNode {
    Empty,
    Leaf(u32),
    /// Splits a cell along an axis. Child `low` has the points below `split`, and child `low + 1`
    /// has the rest.
    Cut {
        axis: u8,
        split: i32,
        low: u32,
    },
    /// Splits instances that are all on one point, by one bit of the hashes of their ids.
    SamePoint {
        bit: u8,
        low: u32,
    },
}

pub(crate) struct KdTree {
    pub(crate) area: FixedRect,
    nodes: Vec<KdNode>,
    pub(crate) leaves: Vec<Leaf>,
    has_same_points: bool,
}

/// A node that a walk has yet to visit, and the part of its cell that the walk covers.
#[derive(Clone, Copy)]
pub(crate) struct Branch(u32, FixedRect);

/// A leaf's index, and the part of its cell that a search has asked for.
#[derive(Clone, Copy)]
pub(crate) struct LeafPart {
    pub(crate) leaf: usize,
    pub(crate) area: FixedRect,
}

impl KdNode {
    /// Makes the node that splits a cell, which has `bit` `SamePoint` nodes above it. Its children
    /// are `low` and `low + 1`.
    fn splitting(cell: FixedRect, bit: u8, low: usize) -> Self {
        let (axis, low) = (usize::from(cell.side(1) > cell.side(0)), low as u32);
        match cell.side(axis) {
            0 => Self::SamePoint { bit, low },
            side => {
                Self::Cut { axis: axis as u8, split: cell.min[axis] + side.div_ceil(2) as i32, low }
            }
        }
    }

    /// Says whether a record belongs to the second of this node's children.
    #[inline(always)]
    fn is_high(self, record: Record, transforms: &[Transform]) -> bool {
        let is_by_id = matches!(self, Self::SamePoint { .. });
        let id = if is_by_id { transforms[record.slot()].id } else { 0 };
        // Children are added in pairs, after the root.
        self.child(record.point, id).is_some_and(|child| child % 2 == 0)
    }

    /// Returns the child to which an instance belongs, if this node has children.
    #[inline(always)]
    fn child(self, point: FixedPoint, id: u64) -> Option<usize> {
        match self {
            Self::Empty | Self::Leaf(_) => None,
            Self::Cut { axis, split, low } => {
                Some(low as usize + usize::from(point[usize::from(axis & 1)] >= split))
            }
            Self::SamePoint { bit, low } => {
                Some(low as usize + (Hash::new().word(id).finish() >> bit & 1) as usize)
            }
        }
    }

    /// Splits an area into the part for each child.
    fn halves(self, area: FixedRect) -> [FixedRect; 2] {
        let [mut low, mut high] = [area; 2];
        if let Self::Cut { axis, split, .. } = self {
            let axis = usize::from(axis);
            low.max[axis] = low.max[axis].min(split - 1);
            high.min[axis] = high.min[axis].max(split);
        }
        [low, high]
    }
}

/// Finds the leaf or empty node to which an instance belongs.
#[inline(always)]
fn descend(nodes: &[KdNode], point: FixedPoint, id: u64) -> usize {
    let mut at = 0;
    while let Some(child) = nodes[at].child(point, id) {
        at = child;
    }
    at
}

/// Splits records into the low and the high ones, keeping their order.
fn partition<'a>(
    records: &'a mut [Record],
    scratch: &mut [Record],
    is_high: impl Fn(Record) -> bool,
) -> (&'a mut [Record], &'a mut [Record]) {
    // Write each record to both halves, and count it in one, so that nothing branches.
    let mut low_count = 0;
    for index in 0..records.len() {
        let record = records[index];
        (records[low_count], scratch[index - low_count]) = (record, record);
        low_count += usize::from(!is_high(record));
    }
    let (low, high) = records.split_at_mut(low_count);
    high.copy_from_slice(&scratch[..high.len()]);
    (low, high)
}

impl KdTree {
    pub(crate) fn new(area: FixedRect) -> Self {
        Self { area, nodes: vec![KdNode::Empty], leaves: Vec::new(), has_same_points: false }
    }

    /// Builds the whole tree for valid transforms in an area. `make_leaf` gets the records of each
    /// leaf in turn, in the order of a walk, and those of one leaf in the order of their slots.
    pub(super) fn build(
        area: FixedRect,
        transforms: &[Transform],
        mut make_leaf: impl FnMut(&[Record]) -> Leaf,
    ) -> Self {
        let record = |(slot, on): (usize, &Transform)| Record::new(point_at(on.on_plane()), slot);
        let mut records = Vec::from_iter(transforms.iter().enumerate().map(record));
        let (mut tree, mut high) = (Self::new(area), records.clone());
        let mut stack = vec![(Self::root(area), 0, &mut records[..])];
        while let Some((Branch(at, cell), bit, records)) = stack.pop() {
            if records.len() <= LEAF {
                if !records.is_empty() {
                    tree.nodes[at as usize] = tree.add(make_leaf(records));
                }
                continue;
            }
            let first_child = tree.nodes.len();
            let node = KdNode::splitting(cell, bit, first_child);
            tree.set_parent(at as usize, node, [KdNode::Empty; 2]);
            let (low, rest) = match node {
                KdNode::Cut { axis: 0, split, .. } => {
                    partition(records, &mut high, |it| it.point[0] >= split)
                }
                KdNode::Cut { split, .. } => {
                    partition(records, &mut high, |it| it.point[1] >= split)
                }
                _ => partition(records, &mut high, |it| node.is_high(it, transforms)),
            };
            let bit = bit + u8::from(matches!(node, KdNode::SamePoint { .. }));
            let child = |side: usize| Branch((first_child + side) as u32, node.halves(cell)[side]);
            stack.extend([(child(1), bit, rest), (child(0), bit, low)]);
        }
        tree.nodes.shrink_to_fit();
        tree.leaves.shrink_to_fit();
        tree
    }

    /// Extends the tree to cover a point. It grows by at least its own size, or planting along a
    /// line would add a level for each leaf.
    pub(super) fn reach(&mut self, point: FixedPoint) {
        if self.leaves.is_empty() {
            self.area = FixedRect { min: point, max: point };
        } else if !self.area.contains(point) {
            let Rect { min, max } = self.area.rect();
            let meters = (max[0] - min[0]).max(max[1] - min[1]);
            let around = FixedRect { min: point, max: point }.rect().padded(meters);
            self.area = self.area.union(&FixedRect::around(&around));
        }
    }

    /// Extends the tree to cover an area. For a new tree it also allocates, so that a tick does not
    /// have to.
    pub(super) fn make_room(&mut self, area: FixedRect, instances: usize) {
        self.area = if self.leaves.is_empty() { area } else { self.area.union(&area) };
        if self.leaves.is_empty() {
            self.nodes.reserve(4 * instances / LEAF);
            self.leaves.reserve(2 * instances / LEAF);
        }
    }

    /// Says whether it has far more leaves than this many instances need. Leaves are never merged,
    /// so such a tree is rebuilt.
    pub(crate) fn is_too_sparse(&self, instances: usize) -> bool {
        self.leaves.len() > 4 + instances / (LEAF / 8)
    }

    /// Frees the spare capacity of up to `most` leaves, starting at `first`. Returns where to
    /// continue, or `None` when all are done.
    pub(crate) fn trim(&mut self, first: usize, most: usize) -> Option<usize> {
        let roomy =
            self.leaves.iter_mut().enumerate().skip(first).filter(|(_, leaf)| leaf.has_room());
        let mut next = None;
        for (at, leaf) in roomy.take(most) {
            leaf.trim();
            next = Some(at + 1);
        }
        if next.is_none() {
            self.nodes.shrink_to_fit();
            self.leaves.shrink_to_fit();
        }
        next
    }

    /// Inserts a record. Returns `None` if the transforms have changed since they were registered.
    pub(crate) fn insert(&mut self, entry: FullRecord, transforms: &[Transform]) -> Option<()> {
        let (point, id) = (entry.record.point, transforms[entry.record.slot()].id);
        self.area.contains(point).then_some(())?;
        loop {
            let at = descend(&self.nodes, point, id);
            match self.nodes[at] {
                KdNode::Leaf(leaf) if self.leaves[leaf as usize].records.len() < LEAF => {
                    self.leaves[leaf as usize].push(entry);
                    return Some(());
                }
                KdNode::Leaf(leaf) => self.split(leaf, point, id, transforms)?,
                _ => self.nodes[at] = self.add(Leaf::default()),
            }
        }
    }

    /// Visits the slot of each record in an area, starting at a node.
    pub(crate) fn within(&self, node: usize, area: FixedRect, visit: &mut impl FnMut(usize)) {
        match self.nodes[node] {
            KdNode::Empty => {}
            KdNode::Leaf(leaf) => {
                let records = self.leaves[leaf as usize].records.iter();
                let inside = records.filter(|record| area.contains(record.point));
                inside.for_each(|record| visit(record.slot()));
            }
            parent @ (KdNode::Cut { low, .. } | KdNode::SamePoint { low, .. }) => {
                let halves = (low as usize..).zip(parent.halves(area));
                for (child, half) in halves.filter(|(_, half)| half.intersection(half).is_some()) {
                    self.within(child, half, visit);
                }
            }
        }
    }

    fn add(&mut self, leaf: Leaf) -> KdNode {
        self.leaves.push(leaf);
        KdNode::Leaf(self.leaves.len() as u32 - 1)
    }

    /// Splits the leaf to which an instance belongs.
    fn split(
        &mut self,
        leaf: u32,
        point: FixedPoint,
        id: u64,
        transforms: &[Transform],
    ) -> Option<()> {
        let (mut at, mut cell, mut bit) = (0, self.area, 0);
        while let Some(child) = self.nodes[at].child(point, id) {
            bit += u8::from(matches!(self.nodes[at], KdNode::SamePoint { .. }));
            // Children are added in pairs, after the root.
            (at, cell) = (child, self.nodes[at].halves(cell)[1 - child % 2]);
        }
        // Distinct ids have distinct hashes, so only duplicates can use up all the bits.
        let node = (bit < 64).then(|| KdNode::splitting(cell, bit, self.nodes.len()))?;
        let is_high = |record: &Record| node.is_high(*record, transforms);
        let old = &mut self.leaves[leaf as usize];
        let children = match old.records.iter().filter(|record| is_high(record)).count() {
            0 => [KdNode::Leaf(leaf), KdNode::Empty],
            LEAF => [KdNode::Empty, KdNode::Leaf(leaf)],
            _ => {
                let mut high = Leaf::with_capacity(LEAF);
                old.extract(|entry| is_high(&entry.record), |entry| high.push(entry));
                [KdNode::Leaf(leaf), self.add(high)]
            }
        };
        self.set_parent(at, node, children);
        Some(())
    }

    fn set_parent(&mut self, at: usize, node: KdNode, children: [KdNode; 2]) {
        self.has_same_points |= matches!(node, KdNode::SamePoint { .. });
        self.nodes[at] = node;
        self.nodes.extend(children);
    }

    /// Keeps the records for which `id_of` returns their instance's id, and passes each to `visit`.
    /// Any other record is removed, and goes to `unindexed` if it is displaced. Returns how many
    /// displaced records stay.
    pub(crate) fn retain(
        &mut self,
        id_of: impl Fn(&FullRecord) -> Option<u64>,
        mut visit: impl FnMut(Record),
        unindexed: &mut Vec<FullRecord>,
    ) -> usize {
        let Self { nodes, leaves, has_same_points, .. } = self;
        for (leaf, index) in leaves.iter_mut().zip(0..) {
            // Under a `SamePoint` node, an instance with another id may belong in another leaf.
            let belongs = |point, id| matches!(nodes[descend(nodes, point, id)], KdNode::Leaf(at) if at == index);
            let must_leave = |entry: &FullRecord| {
                id_of(entry).is_none_or(|id| *has_same_points && !belongs(entry.record.point, id))
            };
            leaf.extract(must_leave, |entry| unindexed.extend(entry.mark.map(|_| entry)));
            leaf.records.iter().copied().for_each(&mut visit);
        }
        leaves.iter().map(Leaf::displaced_count).sum()
    }

    /// The index of the leaf to which an instance belongs, if there is one.
    #[inline]
    pub(super) fn leaf_of(&self, transform: &Transform) -> Option<usize> {
        match self.nodes[descend(&self.nodes, point_at(transform.on_plane()), transform.id)] {
            KdNode::Leaf(leaf) => Some(leaf as usize),
            _ => None,
        }
    }

    /// Finds the leaf that has the record of the instance in a slot, and the record's index there.
    pub(super) fn find(&self, transform: &Transform, slot: usize) -> Option<(usize, usize)> {
        let leaf = self.leaf_of(transform)?;
        let records = &self.leaves[leaf].records;
        // Search backwards, because the last slots of a group are the ones that move most.
        let index = records.iter().rposition(|record| record.slot() == slot)?;
        (records[index].point == point_at(transform.on_plane())).then_some((leaf, index))
    }

    pub(super) fn record_mut(&mut self, transform: &Transform, slot: usize) -> Option<&mut Record> {
        self.find(transform, slot).map(|(leaf, index)| &mut self.leaves[leaf].records[index])
    }

    pub(crate) fn root(area: FixedRect) -> Branch {
        Branch(0, area)
    }

    /// Continues a walk to its next leaf. `stack` has the branches that are still to be visited.
    pub(crate) fn next_leaf(&self, stack: &mut Vec<Branch>) -> Option<LeafPart> {
        loop {
            let Branch(at, area) = stack.pop()?;
            match self.nodes[at as usize] {
                KdNode::Empty => {}
                KdNode::Leaf(leaf) => return Some(LeafPart { leaf: leaf as usize, area }),
                node @ (KdNode::Cut { low, .. } | KdNode::SamePoint { low, .. }) => {
                    let children = [low, low + 1].into_iter().zip(node.halves(area)).rev();
                    let touched = children.filter(|(_, half)| half.contains(half.min));
                    stack.extend(touched.map(|(child, half)| Branch(child, half)));
                }
            }
        }
    }
}
