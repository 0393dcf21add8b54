//! How each woody plant grows, and what it wears.

use super::Species;
use crate::Texture;
use crate::painting::foliage::{self, Leaves};
use crate::painting::surfaces;
use crate::random::Random;

/// How the limbs of one depth grow from their parent. Pairs run from its foot to its tip.
#[derive(Clone, Copy)]
pub(super) struct Limbs {
    /// For each meter of the parent that bears any.
    pub(super) per_meter: f32,
    /// The share of the parent that is bare.
    pub(super) start: f32,
    /// In degrees from the parent.
    pub(super) angle: [f32; 2],
    /// Evenly spaced shares of the parent's length: the crown's envelope (Weber and Penn, 1995).
    pub(super) lengths: &'static [f32],
    /// How much lengths differ at random.
    pub(super) raggedness: f32,
    /// The pull toward the light, or with a negative one to the ground, at its foot and at its tip.
    pub(super) pull: [f32; 2],
    pub(super) wander: f32,
    /// 1 keeps them beside the parent, as on a fir's bough, and 0 sends them all around it.
    pub(super) flatness: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Cards {
    pub(super) meters: f32,
    /// As a share of their length.
    pub(super) width: f32,
    pub(super) per_meter: f32,
    /// How far they turn from their twig, and from lying level, at random.
    pub(super) spread: f32,
    pub(super) roll: f32,
    pub(super) droop: f32,
}

pub(super) struct Habit {
    /// The trunk's share of the height.
    pub(super) trunk: f32,
    pub(super) radius: f32,
    /// A factor on the thickness of its branches.
    pub(super) girth: f32,
    pub(super) wander: f32,
    pub(super) limbs: [Limbs; 2],
    /// A dead tree has none.
    pub(super) cards: Option<Cards>,
}

const TWIGS: Limbs = Limbs {
    per_meter: 2.2,
    start: 0.25,
    angle: [55.0, 35.0],
    lengths: &[0.42, 0.36, 0.2],
    raggedness: 0.3,
    pull: [0.0, 0.4],
    wander: 0.5,
    flatness: 0.3,
};

const PINE: Habit = Habit {
    trunk: 0.96,
    radius: 0.25,
    girth: 1.0,
    wander: 0.06,
    limbs: [
        Limbs {
            per_meter: 6.2,
            start: 0.32,
            angle: [98.0, 48.0],
            lengths: &[0.15, 0.2, 0.175, 0.135, 0.085, 0.02],
            raggedness: 0.3,
            pull: [-0.5, 1.4],
            wander: 0.3,
            flatness: 0.0,
        },
        Limbs {
            per_meter: 3.2,
            start: 0.25,
            flatness: 0.8,
            lengths: &[0.46, 0.42, 0.22],
            pull: [0.0, 0.7],
            ..TWIGS
        },
    ],
    cards: Some(Cards {
        meters: 1.05,
        width: 1.0,
        per_meter: 4.4,
        spread: 0.7,
        roll: 1.5,
        droop: -0.2,
    }),
};

const SPRUCE: Habit = Habit {
    trunk: 0.97,
    radius: 0.28,
    girth: 1.0,
    wander: 0.015,
    limbs: [
        Limbs {
            per_meter: 9.5,
            start: 0.13,
            angle: [104.0, 62.0],
            lengths: &[0.185, 0.165, 0.125, 0.085, 0.045, 0.004],
            raggedness: 0.2,
            pull: [-0.8, 1.5],
            wander: 0.1,
            flatness: 0.0,
        },
        Limbs {
            per_meter: 3.0,
            start: 0.15,
            lengths: &[0.26, 0.24, 0.12],
            flatness: 0.9,
            pull: [-0.9, -0.7],
            wander: 0.2,
            ..TWIGS
        },
    ],
    cards: Some(Cards {
        meters: 1.35,
        width: 1.0,
        per_meter: 2.6,
        spread: 0.4,
        roll: 1.5,
        droop: 0.45,
    }),
};

const OAK: Habit = Habit {
    trunk: 0.64,
    radius: 0.46,
    girth: 1.0,
    wander: 0.25,
    limbs: [
        Limbs {
            per_meter: 4.6,
            start: 0.34,
            angle: [78.0, 38.0],
            lengths: &[0.72, 0.78, 0.74, 0.64, 0.5],
            raggedness: 0.18,
            pull: [0.3, 0.3],
            wander: 0.5,
            flatness: 0.0,
        },
        Limbs {
            per_meter: 2.4,
            start: 0.35,
            angle: [65.0, 45.0],
            lengths: &[0.42, 0.42, 0.26],
            wander: 0.8,
            ..TWIGS
        },
    ],
    cards: Some(Cards {
        meters: 1.15,
        width: 1.0,
        per_meter: 3.9,
        spread: 1.2,
        roll: 1.3,
        droop: 0.1,
    }),
};

const BIRCH: Habit = Habit {
    trunk: 0.93,
    radius: 0.16,
    girth: 1.0,
    wander: 0.14,
    limbs: [
        Limbs {
            per_meter: 4.2,
            start: 0.26,
            angle: [56.0, 28.0],
            lengths: &[0.26, 0.3, 0.27, 0.2, 0.09],
            raggedness: 0.22,
            pull: [0.7, -1.3],
            wander: 0.3,
            flatness: 0.0,
        },
        Limbs { per_meter: 2.8, pull: [-0.6, -3.0], lengths: &[0.4, 0.46, 0.38], ..TWIGS },
    ],
    cards: Some(Cards {
        meters: 0.9,
        width: 1.0,
        per_meter: 3.6,
        spread: 0.55,
        roll: 3.0,
        droop: 0.9,
    }),
};

const BUSH: Habit = Habit {
    trunk: 0.14,
    radius: 0.04,
    girth: 1.0,
    wander: 0.2,
    limbs: [
        Limbs {
            per_meter: 130.0,
            start: 0.15,
            angle: [84.0, 14.0],
            lengths: &[3.9, 4.2, 4.3],
            raggedness: 0.2,
            pull: [0.4, -0.2],
            wander: 0.35,
            flatness: 0.0,
        },
        Limbs { per_meter: 6.5, ..TWIGS },
    ],
    cards: Some(Cards {
        meters: 0.42,
        width: 1.0,
        per_meter: 8.0,
        spread: 1.0,
        roll: 1.3,
        droop: 0.05,
    }),
};

const WILLOW: Habit = Habit {
    trunk: 0.55,
    radius: 0.44,
    girth: 1.0,
    wander: 0.3,
    limbs: [
        Limbs {
            per_meter: 5.5,
            start: 0.42,
            angle: [58.0, 20.0],
            lengths: &[1.1, 1.2, 1.15, 0.95],
            raggedness: 0.15,
            pull: [1.0, -4.6],
            wander: 0.3,
            flatness: 0.0,
        },
        Limbs {
            per_meter: 2.6,
            start: 0.35,
            angle: [70.0, 50.0],
            lengths: &[0.3, 0.55, 0.6],
            pull: [-7.0, -14.0],
            wander: 0.15,
            ..TWIGS
        },
    ],
    cards: Some(Cards {
        meters: 1.7,
        width: 0.42,
        per_meter: 2.6,
        spread: 0.2,
        roll: 3.0,
        droop: 1.4,
    }),
};

const DEAD: Habit = Habit {
    trunk: 0.9,
    radius: 0.3,
    girth: 2.1,
    wander: 0.3,
    limbs: [
        Limbs {
            per_meter: 2.4,
            start: 0.28,
            angle: [68.0, 32.0],
            lengths: &[0.28, 0.36, 0.3, 0.16],
            raggedness: 0.6,
            pull: [-0.2, 1.0],
            wander: 0.9,
            flatness: 0.0,
        },
        Limbs { per_meter: 2.2, wander: 1.0, ..TWIGS },
    ],
    cards: None,
};

pub(super) fn of(species: Species) -> Option<Habit> {
    match species {
        Species::Pine => Some(PINE),
        Species::Spruce => Some(SPRUCE),
        Species::Oak => Some(OAK),
        Species::Birch => Some(BIRCH),
        Species::Bush => Some(BUSH),
        Species::Willow => Some(WILLOW),
        Species::DeadTree => Some(DEAD),
        _ => None,
    }
}

/// Its bark, its twigs, and how translucent those are.
pub(super) fn textures(species: Species, random: &mut Random) -> (Texture, Texture, f32) {
    let seed = random.bits() as u32;
    let furrowed = |plates, colors| surfaces::furrowed(seed, plates, colors);
    let oak = Leaves {
        length: 0.115,
        half_width: 0.36,
        belly: 1.35,
        lobes: 4.0,
        gap: 0.036,
        colors: [0x456628, 0x738a36],
        spread: 1.0,
    };
    match species {
        Species::Pine => {
            let needles = foliage::needles(false, [0x3c5632, 0x627a3e], random);
            (furrowed([9, 4], [0x33251c, 0x7d5e48]), needles, 0.45)
        }
        Species::Spruce => {
            let needles = foliage::needles(true, [0x36502f, 0x58743c], random);
            (furrowed([14, 12], [0x33291f, 0x756354]), needles, 0.35)
        }
        Species::Birch => {
            let leaves = Leaves {
                length: 0.07,
                half_width: 0.42,
                belly: 0.65,
                lobes: 0.0,
                gap: 0.026,
                colors: [0x5f8430, 0x8ea040],
                spread: 1.0,
            };
            (surfaces::papery(seed), foliage::leaves(&leaves, random), 1.0)
        }
        Species::Willow => {
            let leaves = Leaves {
                length: 0.1,
                half_width: 0.2,
                belly: 0.8,
                lobes: 0.0,
                gap: 0.03,
                colors: [0x587a3c, 0x88a050],
                spread: 0.75,
            };
            (furrowed([12, 2], [0x2c261c, 0x756a54]), foliage::leaves(&leaves, random), 1.0)
        }
        Species::Bush => {
            let colors = [0x40642c, 0x6a8a3a];
            let leaves = Leaves { length: 0.13, belly: 0.9, lobes: 0.0, gap: 0.046, colors, ..oak };
            (furrowed([6, 3], [0x3a3024, 0x6c5e48]), foliage::leaves(&leaves, random), 0.85)
        }
        _ => (furrowed([16, 3], [0x2a241c, 0x7b6f5c]), foliage::leaves(&oak, random), 0.9),
    }
}
