//! The list of the built-in plants.

/// A plant, or a rock, that needs no file.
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
    ];
}
