//! The list of the built-in plants.

/// A plant, a rock or a building that needs no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Species {
    /// 18 m tall, with a bare trunk under its crown.
    Pine,
    /// 13 m tall, and as wide.
    Oak,
    /// 1.7 m tall.
    Bush,
    /// A clump 0.6 m tall.
    Grass,
    /// A boulder 2.4 m long.
    Rock,
    /// 20 m tall, with boughs down to the ground.
    Spruce,
    /// 14 m tall, with a white trunk and hanging twigs.
    Birch,
    /// 0.8 m tall.
    Fern,
    /// A bunch 0.65 m tall. Each variant has another color.
    Flowers,
    /// A clump of reeds and cattails, 2.2 m tall.
    Reeds,
    /// A water lily 1.4 m wide: pads and a flower, which lie on the water at the pivot's height.
    Lily,
    /// One piece of a wooden fence, 2.5 m long along Z and 1.2 m tall. Its pivot is in its middle,
    /// at the ground.
    Fence,
    /// A house, 6 by 8 m with its eaves, whose door faces +Z. Its pivot is at the ground, and its
    /// plinth reaches 1.5 m below that.
    Hut,
    /// A weeping willow, 11 m tall.
    Willow,
    /// 11 m tall, with bare branches.
    DeadTree,
    /// A fallen trunk, 4.6 m long along Z.
    Log,
    /// A cluster 0.22 m tall. Each variant has another color.
    Mushrooms,
    /// Cushions that are 1 m wide together.
    Moss,
    /// A flat patch 1.4 m wide, for the ground or for a wall.
    Ivy,
}

impl Species {
    /// Every species, with its name in a world file.
    pub const ALL: &[(&str, Self)] = &[
        ("pine", Self::Pine),
        ("oak", Self::Oak),
        ("bush", Self::Bush),
        ("grass", Self::Grass),
        ("rock", Self::Rock),
        ("spruce", Self::Spruce),
        ("birch", Self::Birch),
        ("fern", Self::Fern),
        ("flowers", Self::Flowers),
        ("reeds", Self::Reeds),
        ("lily", Self::Lily),
        ("fence", Self::Fence),
        ("hut", Self::Hut),
        ("willow", Self::Willow),
        ("dead_tree", Self::DeadTree),
        ("log", Self::Log),
        ("mushrooms", Self::Mushrooms),
        ("moss", Self::Moss),
        ("ivy", Self::Ivy),
    ];
}
