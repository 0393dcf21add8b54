//! A group's records, in a k-d tree whose leaves are small enough for one step of a tick.
//!
//! A full leaf is cut in the middle of its cell, not at a median, so that the tree's depth does
//! not depend on the order in which instances come.

use super::Transform;
use super::transform::Pose;
use crate::hash::Hash;
use crate::rect::Rect;
use crate::simd::prefetch;

/// The most records in a leaf.
pub(super) const LEAF: usize = 256;

/// A world X and Z in 128ths of a meter, which holds the whole world in 32 bits.
pub(super) type Point = [i32; 2];
const PER_METER: f64 = 128.0;

#[inline(always)]
pub(super) fn point_at([x, z]: [f64; 2]) -> Point {
    // Doubles near 1.5 · 2⁵² are one apart, so the sum's low bits are the nearest integer.
    let nearest = |meters: f64| (meters * PER_METER + 6_755_399_441_055_744.0).to_bits() as i32;
    [nearest(x), nearest(z)]
}

/// A rectangle of points, edges included.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Area {
    pub(super) min: Point,
    pub(super) max: Point,
}

impl Area {
    /// It holds the point of every position in the rectangle that is within the world.
    pub(super) fn around(rect: &Rect) -> Self {
        let held = |meters: f64| meters.clamp(Rect::WORLD.min[0], Rect::WORLD.max[0]);
        Self { min: point_at(rect.min.map(held)), max: point_at(rect.max.map(held)) }
    }

    /// It holds every position whose point is in the area.
    pub(super) fn rect(&self) -> Rect {
        let [min, max] =
            [self.min, self.max].map(|point| point.map(|at| f64::from(at) / PER_METER));
        Rect { min, max }.padded(1.0 / PER_METER)
    }

    #[inline(always)]
    pub(super) fn holds(&self, [x, z]: Point) -> bool {
        (self.min[0] <= x) & (x <= self.max[0]) & (self.min[1] <= z) & (z <= self.max[1])
    }

    pub(super) fn side(&self, axis: usize) -> u32 {
        self.max[axis].abs_diff(self.min[axis])
    }

    pub(super) fn intersection(&self, other: &Self) -> Option<Self> {
        let min = [0, 1].map(|axis| self.min[axis].max(other.min[axis]));
        let max = [0, 1].map(|axis| self.max[axis].min(other.max[axis]));
        (min[0] <= max[0] && min[1] <= max[1]).then_some(Self { min, max })
    }
}

/// All that is known of an instance that stands as it was authored.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub(super) point: Point,
    /// Its slot, and in the highest bit whether it is hidden.
    word: u32,
}

const _: () = assert!(size_of::<Record>() == 12);
const HIDDEN: u32 = 1 << 31;

#[inline(always)]
pub(super) fn slot_in(word: i32) -> usize {
    (word as u32 & !HIDDEN) as usize
}

impl Record {
    /// Its slot, with the sign bit set if it is hidden.
    #[inline(always)]
    pub(super) fn word(self) -> i32 {
        self.word as i32
    }

    #[inline(always)]
    pub(super) fn slot(self) -> usize {
        slot_in(self.word())
    }

    #[inline(always)]
    pub(super) fn is_hidden(self) -> bool {
        self.word & HIDDEN != 0
    }

    pub(super) fn set(&mut self, slot: usize, hidden: bool) {
        self.word = slot as u32 | if hidden { HIDDEN } else { 0 };
    }
}

/// The side table's entry for an instance that is moved, hidden or anchored.
#[derive(Clone, Copy)]
pub(super) struct Kept {
    pub(super) authored: Pose,
    /// The [mark](Pose::mark) of its pose as it was left.
    pub(super) mark: u64,
}

/// The first records have an anchor, those and the next have a side entry, and the rest neither.
#[derive(Default)]
pub(super) struct Leaf {
    pub(super) records: Vec<Record>,
    pub(super) kept: Vec<Kept>,
    /// Heights and gradients.
    pub(super) anchors: Vec<[f32; 3]>,
}

impl Leaf {
    pub(super) fn prefetch(&self) {
        (0..self.records.len()).step_by(5).for_each(|index| prefetch(&self.records, index));
        (0..self.kept.len()).step_by(2).for_each(|index| prefetch(&self.kept, index));
    }
    /// Gives a record a side entry, and returns its new index. Later records keep theirs.
    #[inline(always)]
    pub(super) fn keep(&mut self, index: usize, kept: Kept) -> usize {
        self.records.swap(index, self.kept.len());
        self.kept.push(kept);
        self.kept.len() - 1
    }

    /// Gives a record that has a side entry an anchor too.
    pub(super) fn anchor(&mut self, index: usize, footing: [f32; 3]) {
        self.records.swap(index, self.anchors.len());
        self.kept.swap(index, self.anchors.len());
        self.anchors.push(footing);
    }

    /// Drops a side entry. Earlier records keep their indices.
    pub(super) fn release(&mut self, index: usize) {
        self.kept.swap_remove(index);
        self.records.swap(index, self.kept.len());
    }
}

#[derive(Clone, Copy)]
enum Node {
    Leaf(u32),
    /// The child after `low` has the points from `split` on.
    Cut {
        axis: u8,
        split: i32,
        low: u32,
    },
    /// Instances on one point are parted by the bits of their ids' hashes.
    Pile {
        bit: u8,
        low: u32,
    },
}

pub(super) struct Tree {
    pub(super) area: Area,
    nodes: Vec<Node>,
    pub(super) leaves: Vec<Leaf>,
}

/// A node, and the part of its cell that is of interest.
#[derive(Clone, Copy)]
pub(super) struct Branch(u32, Area);

impl Node {
    /// The child that has an instance, or `Err` with the leaf that this is.
    #[inline(always)]
    fn child(self, point: Point, id: u64) -> Result<usize, usize> {
        match self {
            Self::Leaf(leaf) => Err(leaf as usize),
            Self::Cut { axis, split, low } => {
                Ok(low as usize + usize::from(point[usize::from(axis & 1)] >= split))
            }
            Self::Pile { bit, low } => {
                Ok(low as usize + (Hash::new().word(id).finish() >> bit & 1) as usize)
            }
        }
    }

    /// Its children's parts of an area.
    fn halves(self, area: Area) -> [Area; 2] {
        let [mut low, mut high] = [area; 2];
        if let Self::Cut { axis, split, .. } = self {
            let axis = usize::from(axis);
            low.max[axis] = low.max[axis].min(split - 1);
            high.min[axis] = high.min[axis].max(split);
        }
        [low, high]
    }
}

impl Tree {
    pub(super) fn new(area: Area, instances: usize) -> Self {
        let mut tree = Self {
            area,
            nodes: Vec::with_capacity(4 * instances / LEAF + 1),
            leaves: Vec::with_capacity(2 * instances / LEAF + 1),
        };
        tree.nodes.push(Node::Leaf(0));
        tree.leaves.push(Leaf::default());
        tree
    }

    pub(super) fn shrink(&mut self) {
        self.nodes.shrink_to_fit();
        self.leaves.shrink_to_fit();
    }

    #[inline(always)]
    fn leaf_of(&self, point: Point, id: u64) -> usize {
        let mut node = 0;
        loop {
            match self.nodes[node].child(point, id) {
                Ok(child) => node = child,
                Err(leaf) => return leaf,
            }
        }
    }

    /// `None` if the transforms are not those that were surveyed. There are no side entries yet.
    pub(super) fn insert(&mut self, transforms: &[Transform], slot: usize) -> Option<()> {
        let (point, id) = (point_at(transforms[slot].on_plane()), transforms[slot].id);
        self.area.holds(point).then_some(())?;
        loop {
            let leaf = self.leaf_of(point, id);
            if self.leaves[leaf].records.len() < LEAF {
                self.leaves[leaf].records.push(Record { point, word: slot as u32 });
                return Some(());
            }
            self.split(point, id, transforms)?;
        }
    }

    fn split(&mut self, point: Point, id: u64, transforms: &[Transform]) -> Option<()> {
        let (mut at, mut cell, mut bit) = (0, self.area, 0);
        let leaf = loop {
            let node = self.nodes[at];
            match node.child(point, id) {
                // Children are added in pairs, after the root.
                Ok(child) => (at, cell) = (child, node.halves(cell)[1 - child % 2]),
                Err(leaf) => break leaf,
            }
            bit += u8::from(matches!(node, Node::Pile { .. }));
        };
        let (axis, low) = (usize::from(cell.side(1) > cell.side(0)), self.nodes.len() as u32);
        let node = match cell.side(axis) {
            0 if bit == 64 => return None,
            0 => Node::Pile { bit, low },
            side => {
                let split = cell.min[axis] + side.div_ceil(2) as i32;
                Node::Cut { axis: axis as u8, split, low }
            }
        };
        let mut records = Vec::with_capacity(LEAF);
        records.extend(self.leaves[leaf].records.extract_if(.., |record| {
            let id = if cell.side(axis) == 0 { transforms[record.slot()].id } else { 0 };
            node.child(record.point, id) != Ok(low as usize)
        }));
        self.nodes[at] = node;
        self.nodes.extend([leaf, self.leaves.len()].map(|leaf| Node::Leaf(leaf as u32)));
        self.leaves.push(Leaf { records, ..Leaf::default() });
        Some(())
    }

    /// The record of the instance in a slot.
    pub(super) fn record_mut(&mut self, transform: &Transform, slot: usize) -> Option<&mut Record> {
        let point = point_at(transform.on_plane());
        let leaf = self.leaf_of(point, transform.id);
        let found = self.leaves[leaf].records.iter_mut().find(|record| record.slot() == slot);
        found.filter(|record| record.point == point)
    }

    /// The leaf and the index of an instance that has a side entry and is as it was left.
    pub(super) fn recognize(&self, transform: &Transform) -> Option<(&Leaf, usize)> {
        let (point, mark) = (point_at(transform.on_plane()), transform.pose().mark(transform.id));
        let leaf = &self.leaves[self.leaf_of(point, transform.id)];
        let mut kept = leaf.kept.iter().zip(&leaf.records);
        Some((leaf, kept.position(|(kept, record)| kept.mark == mark && record.point == point)?))
    }

    pub(super) fn root(&self, area: &Area) -> Option<Branch> {
        Some(Branch(0, self.area.intersection(area)?))
    }

    /// Takes the next leaf off a stack of branches, and gives its part of the area.
    pub(super) fn next_leaf(&self, stack: &mut Vec<Branch>) -> Option<(usize, Area)> {
        self.peek_leaf(stack).inspect(|_| _ = stack.pop())
    }

    /// The same, but the leaf stays on the stack.
    pub(super) fn peek_leaf(&self, stack: &mut Vec<Branch>) -> Option<(usize, Area)> {
        loop {
            let Branch(at, area) = *stack.last()?;
            match self.nodes[at as usize] {
                Node::Leaf(leaf) => return Some((leaf as usize, area)),
                node @ (Node::Cut { low, .. } | Node::Pile { low, .. }) => {
                    stack.pop();
                    let children = [low, low + 1].into_iter().zip(node.halves(area)).rev();
                    let touched = children.filter(|(_, half)| half.holds(half.min));
                    stack.extend(touched.map(|(child, half)| Branch(child, half)));
                }
            }
        }
    }
}
