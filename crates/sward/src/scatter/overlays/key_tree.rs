//! A map from a column and row to a value, of which a snapshot takes constant time.
//!
//! It is a radix tree in which a branch has 4 by 4 children, and no branch has only one. A change
//! copies the nodes on its path that a snapshot shares, and writes to the others in place.

use std::sync::Arc;

/// A branch splits each axis by this many bits.
const BITS: u32 = 2;
const SIDE: usize = 1 << BITS;

/// A key, offset so that it is unsigned and keeps its order.
type Place = [u32; 2];

fn place_of(key: [i32; 2]) -> Place {
    key.map(|at| at as u32 ^ (1 << 31))
}

fn key_of(place: Place) -> [i32; 2] {
    place.map(|at| (at ^ (1 << 31)) as i32)
}

#[derive(Clone)]
pub(super) struct KeyTree<T>(Option<KeyNode<T>>);

#[derive(Clone)]
enum KeyNode<T> {
    Leaf(Place, Arc<T>),
    Branch(Arc<KeyBranch<T>>),
}

/// A square of keys.
#[derive(Clone)]
struct KeyBranch<T> {
    /// The square's lowest corner.
    first: Place,
    /// Each child covers a square with a side of 2 to this power.
    shift: u32,
    children: [KeyTree<T>; SIDE * SIDE],
}

impl<T> KeyBranch<T> {
    /// Makes the smallest empty branch that covers two different places.
    fn around(one: Place, other: Place) -> Self {
        let shift = ((one[0] ^ other[0]) | (one[1] ^ other[1])).ilog2() / BITS * BITS;
        let first = one.map(|at| (at >> shift & !(SIDE as u32 - 1)) << shift);
        Self { first, shift, children: Default::default() }
    }

    fn covers(&self, place: Place) -> bool {
        ((place[0] ^ self.first[0]) | (place[1] ^ self.first[1])) >> self.shift < SIDE as u32
    }

    fn child_at(&self, place: Place) -> usize {
        let [column, row] = place.map(|at| (at >> self.shift) as usize % SIDE);
        row * SIDE + column
    }

    fn touches(&self, [low, high]: [Place; 2]) -> bool {
        let last = self.first.map(|at| at + (u32::MAX >> (32 - BITS - self.shift)));
        (0..2).all(|axis| self.first[axis] <= high[axis] && low[axis] <= last[axis])
    }
}

impl<T> Default for KeyTree<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> KeyTree<T> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn get(&self, key: [i32; 2]) -> Option<&Arc<T>> {
        let (place, mut tree) = (place_of(key), self);
        loop {
            match tree.0.as_ref()? {
                KeyNode::Leaf(at, value) => return (*at == place).then_some(value),
                KeyNode::Branch(branch) => tree = &branch.children[branch.child_at(place)],
            }
        }
    }

    /// Calls `visit` for each value in the rectangle between two corners, both included.
    pub(super) fn within<'a>(
        &'a self,
        corners: [[i32; 2]; 2],
        visit: &mut impl FnMut([i32; 2], &'a T),
    ) {
        let [low, high] = corners.map(place_of);
        let is_inside =
            |at: &Place| (0..2).all(|axis| (low[axis]..=high[axis]).contains(&at[axis]));
        match &self.0 {
            Some(KeyNode::Leaf(at, value)) if is_inside(at) => visit(key_of(*at), value),
            Some(KeyNode::Branch(branch)) if branch.touches([low, high]) => {
                let children = branch.children.iter().filter(|child| !child.is_empty());
                children.for_each(|child| child.within(corners, visit));
            }
            _ => {}
        }
    }
}

impl<T: Clone> KeyTree<T> {
    /// Adds or replaces a value, or removes it for `None`.
    pub(super) fn set(&mut self, key: [i32; 2], value: Option<Arc<T>>) {
        match value {
            Some(value) => self.insert(place_of(key), value),
            None if self.get(key).is_some() => self.remove(place_of(key)),
            None => {}
        }
    }

    fn insert(&mut self, place: Place, value: Arc<T>) {
        let other = match &mut self.0 {
            Some(KeyNode::Branch(branch)) if branch.covers(place) => {
                let child = branch.child_at(place);
                return Arc::make_mut(branch).children[child].insert(place, value);
            }
            Some(KeyNode::Branch(branch)) => branch.first,
            Some(KeyNode::Leaf(at, _)) if *at != place => *at,
            _ => return self.0 = Some(KeyNode::Leaf(place, value)),
        };
        let mut branch = KeyBranch::around(place, other);
        branch.children[branch.child_at(other)].0 = self.0.take();
        branch.children[branch.child_at(place)].0 = Some(KeyNode::Leaf(place, value));
        self.0 = Some(KeyNode::Branch(Arc::new(branch)));
    }

    /// Removes a value that is in the tree.
    fn remove(&mut self, place: Place) {
        let Some(KeyNode::Branch(branch)) = &mut self.0 else { return self.0 = None };
        let branch = Arc::make_mut(branch);
        branch.children[branch.child_at(place)].remove(place);
        let mut children = branch.children.iter_mut().filter(|child| !child.is_empty());
        if let (Some(only), None) = (children.next(), children.next()) {
            *self = std::mem::take(only);
        }
    }
}

#[test]
fn a_tree_and_its_snapshots_agree_with_a_sorted_map() {
    use std::collections::BTreeMap;

    let mut count = 0;
    let mut random = || {
        count += 1;
        crate::base::Hash::new().word(count).finish()
    };
    let mut coordinate = || {
        let center = [0, 0, 1000, i32::MIN, i32::MAX][random() as usize % 5];
        center.saturating_add((random() % 9) as i32 - 4)
    };
    let (mut tree, mut map, mut snapshots) = (KeyTree::default(), BTreeMap::new(), Vec::new());
    for step in 0..6000 {
        let (key, value) =
            ([coordinate(), coordinate()], (step % 7 < 6 - step / 900).then_some(step));
        tree.set(key, value.map(Arc::new));
        _ = match value {
            Some(value) => map.insert(key, value),
            None => map.remove(&key),
        };
        if step % 50 == 0 {
            snapshots.push((tree.clone(), map.clone()));
        }
    }
    for (tree, map) in snapshots {
        for _ in 0..20 {
            let [a, b] = [(); 2].map(|()| [coordinate(), coordinate()]);
            assert_eq!(tree.get(a).map(|value| &**value), map.get(&a));
            let [low, high] = [i32::min, i32::max].map(|pick| [0, 1].map(|i| pick(a[i], b[i])));
            let mut found = Vec::new();
            tree.within([low, high], &mut |key, &value| found.push((key, value)));
            found.sort_unstable();
            let is_inside = |key: &[i32; 2]| (0..2).all(|i| low[i] <= key[i] && key[i] <= high[i]);
            assert!(map.clone().into_iter().filter(|(key, _)| is_inside(key)).eq(found));
        }
    }
    map.into_keys().for_each(|key| tree.set(key, None));
    assert!(tree.is_empty());
}
