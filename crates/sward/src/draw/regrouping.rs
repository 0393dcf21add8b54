//! Splits the parts near the camera and merges those far from it.

use super::extent::Extent;
use super::lods::Camera;
use super::quadtree::{Node, TreeEditor};
use super::source::Style;
use super::store::Square;

/// The most instances for each variant in a leaf near the camera, where culling saves the most.
pub(super) const MOST_NEAR: usize = 1024;
/// The most instances in a leaf far from the camera. A block of 16 full chunks must fit with the
/// [`SLACK`] added, or it would never be merged again.
pub(super) const MOST_FAR: usize = 24_000;
/// Unless their costs are known, a leaf with no more instances than this for each variant is not split
/// to give them different LODs. The draw calls would cost more than the coarser LODs save.
const FEW: f64 = 32.0;
/// The draw calls that a split adds for each variant.
const NEW_CALLS: f64 = 3.0;
/// Distances that stand for all of a leaf's instances, as shares of the way from its nearest point to its farthest.
const DEPTHS: [f64; 4] = [0.2, 0.4, 0.6, 0.8];
/// A branch is merged only when it is this factor short of needing a split, so that a camera that
/// goes to and fro does not cause uploads.
const SLACK: f64 = 1.3;

/// What the parts under a node add up to.
#[derive(Clone, Copy)]
struct Totals {
    extent: Extent,
    count: usize,
}

impl Totals {
    const NONE: Self = Self { extent: Extent::EMPTY, count: 0 };

    fn plus(self, other: Self) -> Self {
        Self { extent: self.extent.union(other.extent), count: self.count + other.count }
    }
}

/// One pass over the trees, for one camera.
pub(super) struct Regrouping<'a> {
    pub(super) camera: &'a Camera,
    /// Merges wait for the camera to move, so that felling a tree never uploads its neighbors.
    pub(super) merges: bool,
    /// No node is rebuilt once the store's work has reached this.
    pub(super) budget: usize,
    /// Whether the budget has left some of it undone.
    pub(super) is_unfinished: bool,
}

impl Regrouping<'_> {
    pub(super) fn regroup(&mut self, tree: &mut TreeEditor<'_>, root: &mut Node, square: Square) {
        tree.locating_afterwards(|tree| _ = self.visit(tree, root, square));
    }

    fn needs_split(&self, tree: &TreeEditor<'_>, totals: Totals, slack: f64) -> bool {
        let (Totals { extent, count }, style) = (totals, &tree.style);
        let (count, eye) = (count as f64 * slack, self.camera.position);
        let (nearest, each) = (extent.nearest(eye) / slack, count / f64::from(style.lods.variants));
        let lod = |distance| style.lods.lod(style.pixels(&extent, self.camera, distance));
        // From nearer than its own width, it fills much of the view.
        let is_near = nearest < extent.width();
        if count > MOST_FAR as f64 || is_near && each > MOST_NEAR as f64 {
            true
        } else if style.lods.costs.is_empty() {
            is_near && each > FEW && lod(nearest) != lod(extent.farthest(eye) * slack)
        } else {
            each * self.wasted_cost(style, &extent, slack) > NEW_CALLS
        }
    }

    /// How much more a leaf's average instance costs at the leaf's LOD than it would at its own.
    fn wasted_cost(&self, style: &Style, extent: &Extent, slack: f64) -> f64 {
        let (eye, end) = (self.camera.position, style.draw_distance(self.camera));
        let (near, far) = (extent.nearest(eye), extent.farthest(eye));
        let cost = |distance| {
            let lod = style.lods.lod(style.pixels(extent, self.camera, distance));
            if distance > end { 0.0 } else { f64::from(style.lods.costs[lod as usize]) }
        };
        // With slack, the leaf is nearer for what it costs now, and farther for what it would.
        let needed = DEPTHS.map(|share| cost((near + share * (far - near)) * slack));
        cost(near / slack) - needed.iter().sum::<f64>() / DEPTHS.len() as f64
    }

    /// Whether its variants can be one part, even for a camera that is nearer by a factor.
    fn can_share(&self, tree: &TreeEditor<'_>, Totals { extent, .. }: Totals, slack: f64) -> bool {
        let (lods, nearest) = (&tree.style.lods, extent.nearest(self.camera.position) / slack);
        let lod = || lods.lod(tree.style.pixels(&extent, self.camera, nearest));
        tree.shares_new_leaves && lod() as usize == lods.least_pixels.len()
    }

    fn can_afford(&mut self, tree: &TreeEditor<'_>) -> bool {
        self.is_unfinished |= tree.store.work >= self.budget;
        tree.store.work < self.budget
    }

    fn visit(&mut self, tree: &mut TreeEditor<'_>, node: &mut Node, square: Square) -> Totals {
        let mut totals = Totals::NONE;
        match node {
            Node::Leaf(parts) => {
                for slots in parts.iter().map(|&part| &tree.store.get(part).slots) {
                    totals = totals.plus(Totals { extent: slots.extent, count: slots.len() });
                }
                let was_shared = tree.is_shared(parts);
                let shares = match was_shared {
                    true => self.can_share(tree, totals, 1.0),
                    false => self.merges && self.can_share(tree, totals, SLACK),
                };
                if square.level > 0 && self.needs_split(tree, totals, 1.0) && self.can_afford(tree)
                {
                    tree.rebuild_as(shares, node, square, Node::branch());
                    return self.visit(tree, node, square);
                } else if shares != was_shared && totals.count > 0 && self.can_afford(tree) {
                    tree.rebuild_as(shares, node, square, Node::default());
                }
            }
            Node::Branch(quarters) => {
                for (index, quarter) in quarters.iter_mut().enumerate() {
                    totals = totals.plus(self.visit(tree, quarter, square.quarter(index)));
                }
                if self.merges && !self.needs_split(tree, totals, SLACK) && self.can_afford(tree) {
                    tree.rebuild_as(
                        self.can_share(tree, totals, SLACK),
                        node,
                        square,
                        Node::default(),
                    );
                }
            }
        }
        totals
    }
}
