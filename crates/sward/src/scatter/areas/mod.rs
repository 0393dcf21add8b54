//! Areas in pieces, and the tree that finds those near a place. Zones, keep-outs and water use them.

pub(super) mod area_piece;
pub(super) mod rect_tree;
pub(super) mod tree_query;
