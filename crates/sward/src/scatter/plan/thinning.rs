//! Thinnings: the rules that keep only a fraction of a layer's cells, each by its own random draw.
//! A thinning never adds or moves an instance.

use std::convert::identity;

use crate::base::Hash;
use crate::math::{Bools, Floats, Lanes, Scalar, flush_to_f32, tan_degrees};
use crate::rules::{Biome, Clumps, Layer, Mask, Neighbor, Rules};
use crate::scatter::{CellSeed, Noise, Purpose, SHARES};

/// The edge of a clump is this wide, as a fraction of the range of its noise.
const CLUMP_EDGE: f64 = 0.2;

/// The soft edges of a range: a function that is 0 at each end, and rises to 1 a little inside.
#[derive(Clone, Copy)]
pub(crate) struct Edges {
    ends: [f32; 2],
    per_width: [f32; 2],
}

impl Edges {
    /// Each edge is given as the value at which it is 0 and the value at which it is 1. `None`
    /// leaves that end open.
    fn new(low: Option<[f64; 2]>, high: Option<[f64; 2]>) -> Self {
        let side = |end: Option<[f64; 2]>, open: f32| {
            end.map_or((open, 1.0), |[zero, one]| {
                (flush_to_f32(zero), flush_to_f32(1.0 / (one - zero).abs().max(1e-9)))
            })
        };
        let (low, high) = (side(low, -1e30), side(high, 1e30));
        Self { ends: [low.0, high.0], per_width: [low.1, high.1] }
    }

    /// The edges of `width` inside a range. An end that lies at its limit stays open. `measure`
    /// converts values to the quantity that the kernel measures.
    fn inside(
        range: Option<[f64; 2]>,
        width: f64,
        limits: [f64; 2],
        measure: fn(f64) -> f64,
    ) -> Option<Self> {
        let [low, high] = range.filter(|_| width > 0.0)?;
        let end = |zero: f64, one: f64| {
            [zero, one].map(|value| measure(value.clamp(limits[0], limits[1])))
        };
        Some(Self::new(
            (low > limits[0]).then(|| end(low, low + width)),
            (high < limits[1]).then(|| end(high, high - width)),
        ))
    }

    #[inline(always)]
    fn share<L: Lanes>(&self, value: Floats<L>) -> Floats<L> {
        let (lanes, [low, high]) = (value.lanes(), self.ends);
        let above_low = (value - low) * self.per_width[0];
        eased(above_low.min((lanes.float(high) - value) * self.per_width[1]))
    }

    /// Whether neither edge reaches into an inclusive range.
    fn is_full_within(&self, [low, high]: [f32; 2]) -> bool {
        (low - self.ends[0]) * self.per_width[0] >= 1.0
            && (self.ends[1] - high) * self.per_width[1] >= 1.0
    }
}

/// The tangent of half a slope's angle, from the squared length of its gradient.
#[inline(always)]
fn half_tangent_of<L: Lanes>(steepness: Floats<L>) -> Floats<L> {
    steepness.sqrt() / ((steepness + 1.0).sqrt() + 1.0)
}

/// Smoothstep from 0 to 1. A tiny input counts as 0, so that no product is subnormal.
#[inline(always)]
fn eased<L: Lanes>(x: Floats<L>) -> Floats<L> {
    let lanes = x.lanes();
    let x = lanes.float(1e-3).less(x).pick(x.min(lanes.float(1.0)), lanes.float(0.0));
    x * x * (x * -2.0 + 3.0)
}

pub(crate) enum Thinning {
    /// The edges are in terms of the tangent of half the slope, which is close to proportional to
    /// the angle.
    Slope(Edges),
    Altitude(Edges),
    Biome(Edges),
    Clumps(Box<Noise>, Edges),
    Mask(Mask),
    /// Keep-outs can apply to any layer, so plans do not list this thinning.
    KeepOut,
    /// The index of the layer to avoid, in the plan's `neighbors`.
    Avoid(usize),
    /// The indices of the layers to grow near. Being near any one of them is enough.
    Near(Vec<usize>),
}

impl Thinning {
    /// Lists the thinnings of a valid layer. `add_neighbor` records another layer with its distance
    /// and returns its index, or returns `None` if that layer is disabled.
    pub(crate) fn all(
        rules: &Rules,
        layer: &Layer,
        mut add_neighbor: impl FnMut(&Layer, f64) -> Option<usize>,
    ) -> Vec<Self> {
        let heights = [-2.0, 2.0].map(|factor| factor * crate::limits::HEIGHT);
        let clumps = |Clumps { size, cover }| {
            let seed = Hash::new().word(rules.seed).text(layer.key()).text("clumps").finish();
            // The edge is centered on the cover, and narrows so that it never passes 0 or 1.
            let half = (CLUMP_EDGE / 2.0).min(cover).min(1.0 - cover);
            let edges = Edges::new(None, (cover < 1.0).then_some([cover + half, cover - half]));
            Self::Clumps(Box::new(Noise::new(seed, &Biome { size, octaves: 2 })), edges)
        };
        let mut other = |entry: &Neighbor| {
            let other =
                rules.layer_named(&entry.layer).filter(|other| other.key() != layer.key())?;
            add_neighbor(other, entry.distance)
        };
        let (soft, half_tangent) = (&layer.soft, |degrees| tan_degrees(degrees / 2.0));
        let own = [
            Edges::inside(layer.slope, soft.slope, [0.0, 90.0], half_tangent).map(Self::Slope),
            Edges::inside(layer.altitude, soft.altitude, heights, identity).map(Self::Altitude),
            Edges::inside(layer.biome_band(), soft.biome, [0.0, 1.0], identity).map(Self::Biome),
            layer.clumps.map(clumps),
            layer.mask.as_ref().and_then(|name| rules.mask(name)).cloned().map(Self::Mask),
        ];
        let mut all = Vec::from_iter(own.into_iter().flatten());
        all.extend(layer.avoid.iter().filter_map(&mut other).map(Self::Avoid));
        if !layer.near.is_empty() {
            all.push(Self::Near(layer.near.iter().filter_map(other).collect()));
        }
        all
    }

    pub(crate) fn neighbors(&self) -> &[usize] {
        match self {
            Self::Avoid(other) => std::slice::from_ref(other),
            Self::Near(others) => others,
            _ => &[],
        }
    }

    /// The fraction of cells that this keeps where the shaping stage has measured `value`.
    #[inline(always)]
    pub(crate) fn share<L: Lanes>(&self, value: Floats<L>) -> Floats<L> {
        let (zero, one) = (value.lanes().float(0.0), value.lanes().float(1.0));
        match self {
            Self::Slope(edges) => edges.share(half_tangent_of(value)),
            Self::Altitude(edges) | Self::Biome(edges) | Self::Clumps(_, edges) => {
                edges.share(value)
            }
            Self::Mask(_) => value,
            Self::KeepOut => eased(value),
            Self::Avoid(_) => value.less(one).pick(zero, one),
            Self::Near(_) => value.at_most(one).pick(one, zero),
        }
    }

    /// Whether this keeps a cell, where its [`share`](Self::share) has the given value.
    #[inline(always)]
    pub(crate) fn keeps<L: Lanes>(&self, seed: CellSeed<L>, share: Floats<L>) -> Bools<L> {
        // Use 24 bits of the draw, which an `f32` represents exactly.
        (seed.share(self.purpose()) >> 6).to_float().less(share * (SHARES >> 6) as f32)
    }

    /// Whether [`share`](Self::share) is certainly 1 for every value in an inclusive range.
    pub(crate) fn keeps_all_within(&self, [low, high]: [f32; 2]) -> bool {
        match self {
            Self::Slope(edges) => {
                // Rounding can make the tangent fall by a few bits where the slope rises.
                let [low, high] = [low, high].map(|end| half_tangent_of(Scalar.float(end)).get());
                edges.is_full_within([low * (1.0 - 1e-5), high * (1.0 + 1e-5)])
            }
            Self::Altitude(edges) => edges.is_full_within([low, high]),
            Self::Mask(_) => low == 1.0 && high == 1.0,
            _ => false,
        }
    }

    fn purpose(&self) -> Purpose {
        match self {
            Self::Slope(_) => Purpose::Slope,
            Self::Altitude(_) => Purpose::Altitude,
            Self::Biome(_) => Purpose::Biome,
            Self::Clumps(..) => Purpose::Clumps,
            Self::Mask(_) => Purpose::Mask,
            // `Avoid` and `Near` keep all cells or none, so their draw does not matter.
            Self::KeepOut | Self::Avoid(_) | Self::Near(_) => Purpose::KeepOut,
        }
    }
}
