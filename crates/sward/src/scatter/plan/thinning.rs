//! Thinnings: the rules that keep only a fraction of a layer's cells, each by its own random draw.
//! A thinning never adds or moves an instance.

use std::convert::identity;

use super::band::Band;
use super::edges::{Edges, eased};
use super::other_group::OtherGroup;
use crate::base::Hash;
use crate::math::{Bools, Floats, Lanes, Scalar, flush_to_f32, tan_degrees};
use crate::rules::{Biome, Clumps, Layer, Mask, MaskFactor, Neighbor, Rules, regrows};
use crate::scatter::surfaces::covering::AvoidedSurface;
use crate::scatter::{CellSeed, Noise, Purpose, SHARES};

/// The tangent of half a slope's angle, from the squared length of its gradient.
#[inline(always)]
fn half_tangent_of<L: Lanes>(steepness: Floats<L>) -> Floats<L> {
    steepness.sqrt() / ((steepness + 1.0).sqrt() + 1.0)
}

/// One of the masks whose product thins a layer.
pub(crate) struct MaskTerm {
    pub(crate) mask: Mask,
    pub(crate) factor: MaskFactor,
}

impl MaskTerm {
    /// Multiplies a product by this term, where its mask has a value.
    #[inline(always)]
    pub(crate) fn times(&self, product: f32, value: f32) -> f32 {
        times_mask(&self.factor, product, value)
    }
}

/// Multiplies a product by one of a layer's masks, where that has a value.
#[inline(always)]
pub(crate) fn times_mask(factor: &MaskFactor, product: f32, value: f32) -> f32 {
    let [low, high] = factor.range.map(flush_to_f32);
    let mapped = if value >= high {
        1.0
    } else if value <= low {
        0.0
    } else {
        (value - low) / (high - low)
    };
    let product = product * if factor.invert { 1.0 - mapped } else { mapped };
    // This keeps later products from being subnormal.
    if product < 1e-12 { 0.0 } else { product }
}

/// Whether a cell is among a fraction that is kept by the draw for a purpose.
#[inline(always)]
pub(crate) fn is_kept_by<L: Lanes>(
    seed: CellSeed<L>,
    purpose: Purpose,
    share: Floats<L>,
) -> Bools<L> {
    // Use 24 bits of the draw, which an `f32` represents exactly.
    (seed.share(purpose) >> 6).to_float().less(share * (SHARES >> 6) as f32)
}

pub(crate) enum Thinning {
    /// One of the rules that read the land or the water.
    Band(Band),
    /// The edges are in terms of the tangent of half the slope, which is close to proportional to
    /// the angle.
    Slope(Edges),
    Altitude(Edges),
    Biome(Edges),
    Clumps(Box<Noise>, Edges),
    Mask(Vec<MaskTerm>),
    /// Keep-outs can apply to any layer, so plans do not list this thinning.
    KeepOut,
    /// The index of the layer to avoid, in the plan's `neighbors`.
    Avoid(usize),
    /// The index of the placed group or the row to avoid, in the plan's `groups`.
    AvoidGroup(usize),
    AvoidSurface(AvoidedSurface),
    /// The indices of the layers to grow near. Being near any one of them is enough, and so is being
    /// near one of the plan's `groups` that attracts.
    Near(Vec<usize>),
}

impl Thinning {
    /// Lists the thinnings of a valid layer. `add_neighbor` records another layer with its distance
    /// and returns its index, or returns `None` if that layer is disabled.
    pub(crate) fn all(
        rules: &Rules,
        layer: &Layer,
        groups: &[OtherGroup],
        mut add_neighbor: impl FnMut(&Layer, f64) -> Option<usize>,
    ) -> Vec<Self> {
        let heights = [-2.0, 2.0].map(|factor| factor * crate::limits::HEIGHT);
        let clumps = |Clumps { size, cover }| {
            let seed = Hash::new().word(rules.seed).text(layer.key()).text("clumps").finish();
            Self::Clumps(
                Box::new(Noise::new(seed, &Biome { size, octaves: 2 })),
                Edges::of_clumps(cover),
            )
        };
        let mut other = |entry: &Neighbor| {
            let other =
                rules.layer_named(&entry.layer).filter(|other| other.key() != layer.key())?;
            add_neighbor(other, entry.distance)
        };
        let (soft, half_tangent) = (&layer.soft, |degrees| tan_degrees(degrees / 2.0));
        let term =
            |factor: MaskFactor| Some(MaskTerm { mask: rules.mask(&factor.name)?.clone(), factor });
        let masks = Vec::from_iter(layer.mask_factors().into_iter().filter_map(term));
        let own = [
            Edges::inside(layer.point_slope(), soft.slope, [0.0, 90.0], half_tangent)
                .map(Self::Slope),
            Edges::inside(layer.altitude, soft.altitude, heights, identity).map(Self::Altitude),
            Edges::inside(layer.biome_band(), soft.biome, [0.0, 1.0], identity).map(Self::Biome),
            layer.clumps.map(clumps),
            (!masks.is_empty()).then_some(Self::Mask(masks)),
        ];
        let mut all =
            Vec::from_iter(Band::of_the_land(layer, regrows(layer, rules)).map(Self::Band));
        all.extend(own.into_iter().flatten());
        all.extend(layer.avoid.iter().filter_map(&mut other).map(Self::Avoid));
        all.extend((0..groups.len()).filter(|&at| !groups[at].attracts).map(Self::AvoidGroup));
        let surfaces = layer.avoid.iter().filter(|entry| rules.means_surfaces(&entry.layer));
        let avoided = |entry: &Neighbor| AvoidedSurface {
            name: entry.layer.clone(),
            distance: entry.distance,
        };
        all.extend(surfaces.map(avoided).map(Self::AvoidSurface));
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

    /// Lists those of a plan's placed groups and rows that this measures from.
    pub(crate) fn groups<'a>(&self, all: &'a [OtherGroup]) -> impl Iterator<Item = &'a OtherGroup> {
        let is_own = move |(index, group): &(usize, &OtherGroup)| match self {
            Self::AvoidGroup(own) => own == index,
            Self::Near(_) => group.attracts,
            _ => false,
        };
        all.iter().enumerate().filter(is_own).map(|(_, group)| group)
    }

    pub(crate) fn masks(&self) -> &[MaskTerm] {
        if let Self::Mask(terms) = self { terms } else { &[] }
    }

    pub(crate) fn band(&self) -> Option<&Band> {
        if let Self::Band(band) = self { Some(band) } else { None }
    }

    /// The fraction of cells that this keeps where the shaping stage has measured `value`.
    #[inline(always)]
    pub(crate) fn share<L: Lanes>(&self, value: Floats<L>) -> Floats<L> {
        let (zero, one) = (value.lanes().float(0.0), value.lanes().float(1.0));
        match self {
            Self::Band(band) => band.share(value),
            Self::Slope(edges) => edges.share(half_tangent_of(value)),
            Self::Altitude(edges) | Self::Biome(edges) | Self::Clumps(_, edges) => {
                edges.share(value)
            }
            Self::Mask(_) | Self::AvoidSurface(_) => value,
            Self::KeepOut => eased(value),
            Self::Avoid(_) | Self::AvoidGroup(_) => value.less(one).pick(zero, one),
            Self::Near(_) => value.at_most(one).pick(one, zero),
        }
    }

    /// Whether this keeps a cell, where its [`share`](Self::share) has the given value.
    #[inline(always)]
    pub(crate) fn keeps<L: Lanes>(&self, seed: CellSeed<L>, share: Floats<L>) -> Bools<L> {
        is_kept_by(seed, self.purpose(), share)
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
            Self::Band(band) => band.purpose(),
            Self::Slope(_) => Purpose::Slope,
            Self::Altitude(_) => Purpose::Altitude,
            Self::Biome(_) => Purpose::Biome,
            Self::Clumps(..) => Purpose::Clumps,
            Self::Mask(_) => Purpose::Mask,
            // `Avoid` and `Near` keep all cells or none, so their draw does not matter.
            Self::KeepOut
            | Self::AvoidSurface(_)
            | Self::Avoid(_)
            | Self::AvoidGroup(_)
            | Self::Near(_) => Purpose::KeepOut,
        }
    }
}
