//! A persistent bounding volume hierarchy of rectangles.
//!
//! It is a binary radix tree over the Morton codes of the items' centers (Karras, 2012). A change
//! copies only one path, so adding a zone takes microseconds, and worker threads can go on reading
//! the old tree.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::tree_query::TreeQuery;
use crate::math::Rect;

pub(crate) struct RectTree<T>(Option<Arc<RectNode<T>>>);

struct RectNode<T> {
    bounds: Rect,
    /// The key of one of the items below this node. All their keys are equal above a branch's
    /// `bit`.
    key: u128,
    content: NodeKind<T>,
}

enum NodeKind<T> {
    Item(T),
    Branch { bit: u32, children: [Arc<RectNode<T>>; 2] },
}

impl<T> Clone for RectTree<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for RectTree<T> {
    fn default() -> Self {
        Self(None)
    }
}

fn key_of(bounds: &Rect, serial: u64) -> u128 {
    let [x, z] = bounds.center().map(|meters| (meters * 64.0) as i32 as u32 ^ (1 << 31));
    let pair = |bit: u32| u128::from((x >> bit) & 1 | ((z >> bit) & 1) << 1) << (2 * bit);
    (0..32).map(pair).sum::<u128>() << 64 | u128::from(serial)
}

fn side(key: u128, bit: u32) -> usize {
    (key >> bit) as usize & 1
}

/// Makes a branch with `child` on the side that its key selects, and `sibling` on the other side.
fn branch<T>(bit: u32, child: Arc<RectNode<T>>, sibling: &Arc<RectNode<T>>) -> Arc<RectNode<T>> {
    let (bounds, key) = (child.bounds.union(&sibling.bounds), child.key);
    let mut children = [child, sibling.clone()];
    children.rotate_left(side(key, bit));
    Arc::new(RectNode { bounds, key, content: NodeKind::Branch { bit, children } })
}

fn with<T>(node: &Arc<RectNode<T>>, leaf: Arc<RectNode<T>>) -> Arc<RectNode<T>> {
    let first_difference = ((node.key ^ leaf.key) | 1).ilog2();
    match &node.content {
        NodeKind::Branch { bit, children } if first_difference <= *bit => {
            let side = side(leaf.key, *bit);
            branch(*bit, with(&children[side], leaf), &children[1 - side])
        }
        _ => branch(first_difference, leaf, node),
    }
}

fn without<T>(node: &Arc<RectNode<T>>, key: u128) -> Option<Arc<RectNode<T>>> {
    let NodeKind::Branch { bit, children } = &node.content else {
        return (node.key != key).then(|| node.clone());
    };
    let side = side(key, *bit);
    let sibling = &children[1 - side];
    Some(without(&children[side], key).map_or(sibling.clone(), |rest| branch(*bit, rest, sibling)))
}

impl<T> RectNode<T> {
    fn within<'a>(&'a self, area: &TreeQuery, visit: &mut impl FnMut(&'a T)) {
        match &self.content {
            NodeKind::Item(item) => visit(item),
            NodeKind::Branch { children, .. } => {
                for child in children.iter().filter(|child| area.meets(&child.bounds)) {
                    child.within(area, visit);
                }
            }
        }
    }

    fn search<R>(
        &self,
        point: [f64; 2],
        measure: &impl Fn(&T) -> (f64, R),
        best: &mut (f64, Option<R>),
    ) {
        match &self.content {
            NodeKind::Item(item) => {
                let (distance_squared, found) = measure(item);
                if distance_squared < best.0 {
                    *best = (distance_squared, Some(found));
                }
            }
            NodeKind::Branch { children, .. } => {
                let gaps = [0, 1].map(|side| children[side].bounds.distance_squared(point));
                let nearer = usize::from(gaps[1] < gaps[0]);
                for side in [nearer, 1 - nearer] {
                    if gaps[side] <= best.0 {
                        children[side].search(point, measure, best);
                    }
                }
            }
        }
    }
}

impl<T> RectTree<T> {
    /// Adds an item. `serial` must be unique in the tree.
    pub(crate) fn insert(&mut self, bounds: Rect, serial: u64, item: T) {
        let key = key_of(&bounds, serial);
        let leaf = Arc::new(RectNode { bounds, key, content: NodeKind::Item(item) });
        self.0 = Some(match &self.0 {
            Some(root) => with(root, leaf),
            None => leaf,
        });
    }

    pub(crate) fn remove(&mut self, bounds: Rect, serial: u64) {
        self.0 = self.0.as_ref().and_then(|root| without(root, key_of(&bounds, serial)));
    }

    /// Exchanges one list of items for another, and leaves alone those whose serial is in both. A
    /// serial may be repeated in a list. Returns a rectangle around the items that came or went.
    pub(crate) fn replace(
        &mut self,
        old: &[(Rect, u64)],
        new: Vec<(Rect, u64, T)>,
    ) -> Option<Rect> {
        let mut present = FxHashSet::from_iter(old.iter().map(|&(_, serial)| serial));
        let wanted = FxHashSet::from_iter(new.iter().map(|&(_, serial, _)| serial));
        let mut changed = None::<Rect>;
        let mut note =
            |bounds: Rect| changed = Some(changed.map_or(bounds, |all| all.union(&bounds)));
        for &(bounds, serial) in old {
            if !wanted.contains(&serial) && present.remove(&serial) {
                self.remove(bounds, serial);
                note(bounds);
            }
        }
        for (bounds, serial, item) in new {
            if present.insert(serial) {
                self.insert(bounds, serial, item);
                note(bounds);
            }
        }
        changed
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn walk(&self, area: Rect) -> RectWalk<T> {
        RectWalk { area, stack: self.0.iter().cloned().collect() }
    }

    pub(crate) fn whole(&self) -> Subtrees<'_, T> {
        let mut nodes = [None; MOST_SUBTREES];
        nodes[0] = self.0.as_deref();
        Subtrees(nodes)
    }
}

/// A search of a snapshot of a tree, which can be stopped between any two steps.
pub(crate) struct RectWalk<T> {
    area: Rect,
    stack: Vec<Arc<RectNode<T>>>,
}

impl<T: Clone> RectWalk<T> {
    /// Looks at one more node, and returns its item if that touches the area. The outer `None` is the
    /// end.
    pub(crate) fn step(&mut self) -> Option<Option<T>> {
        let node = self.stack.pop()?;
        match &node.content {
            _ if !node.bounds.touches(&self.area) => {}
            NodeKind::Item(item) => return Some(Some(item.clone())),
            NodeKind::Branch { children, .. } => self.stack.extend_from_slice(children),
        }
        Some(None)
    }
}

const MOST_SUBTREES: usize = 12;

/// A subset of a tree's items, stored as the roots of the subtrees that contain them. The entries
/// in use come first.
pub(crate) struct Subtrees<'a, T>([Option<&'a RectNode<T>>; MOST_SUBTREES]);

impl<'a, T> Subtrees<'a, T> {
    fn nodes(&self) -> impl Iterator<Item = &'a RectNode<T>> {
        self.0.iter().map_while(|node| *node)
    }

    /// Returns smaller subtrees that still have every item in the area. Later searches inside that
    /// area then do not have to descend from the root.
    pub(crate) fn pruned(mut self, area: &TreeQuery) -> Self {
        let (mut at, mut len) = (0, self.nodes().count());
        while let Some(&Some(node)) = self.0.get(at) {
            match &node.content {
                _ if !area.meets(&node.bounds) => {
                    len -= 1;
                    self.0.swap(at, len);
                    self.0[len] = None;
                }
                NodeKind::Branch { children: [a, b], .. } if len < MOST_SUBTREES => {
                    let (first, second) = if area.meets(&a.bounds) { (a, b) } else { (b, a) };
                    self.0[at] = Some(first);
                    if area.meets(&second.bounds) {
                        self.0[len] = Some(second);
                        len += 1;
                    }
                }
                _ => at += 1,
            }
        }
        self
    }

    /// Calls `visit` for each item whose bounds meet the area.
    pub(crate) fn within(&self, area: &TreeQuery, mut visit: impl FnMut(&'a T)) {
        for node in self.nodes().filter(|node| area.meets(&node.bounds)) {
            node.within(area, &mut visit);
        }
    }

    /// Finds the item nearest to `point`. `measure` returns an item's squared distance and a value,
    /// and the nearest item's value is the result. That distance must never be less than the
    /// distance to the item's bounds.
    pub(crate) fn nearest<R>(
        &self,
        point: [f64; 2],
        measure: impl Fn(&T) -> (f64, R),
    ) -> Option<R> {
        let mut best = (f64::INFINITY, None);
        for node in self.nodes() {
            if node.bounds.distance_squared(point) <= best.0 {
                node.search(point, &measure, &mut best);
            }
        }
        best.1
    }
}
