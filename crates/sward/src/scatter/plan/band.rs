//! The rules that read the land or the water. Each is a band of some measure in which a layer grows.

use std::convert::identity;

use super::edges::Edges;
use crate::base::Hash;
use crate::math::{Bools, Floats, Lanes, degrees_of, flush_to_f32, tan_degrees};
use crate::scatter::{FieldSpec, Purpose, shore_zone};
use crate::{CliffFoot, Ground, Layer, Relief};

const ANY: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// What a [`Band`] measures at a pivot.
#[derive(Clone, Copy)]
pub(crate) enum Measure {
    /// The meters from the ground up to the water's surface. It is 0 or less on dry ground.
    Depth,
    /// The [degrees past](degrees_past) the start of the layer's `aspect`, by the mean gradient within a
    /// radius. With a radius of 0, it is by the gradient at the pivot.
    Aspect { from: f32, radius: f64 },
    /// The degrees of the mean gradient within a radius.
    Slope { radius: f64 },
    /// The value of a field.
    Field(FieldSpec),
}

pub(crate) struct Band {
    pub(crate) measure: Measure,
    /// The inclusive range in which the layer grows.
    pub(crate) range: [f32; 2],
    edges: Option<Edges>,
}

/// The squared length of the gradient of a slope.
pub(super) fn steepness_of(degrees: f64) -> f32 {
    let gradient = flush_to_f32(tan_degrees(degrees));
    gradient * gradient
}

/// Returns how many degrees clockwise from the compass direction `from` a slope with this gradient faces,
/// from 0 up to 360. It is -1 for level ground.
#[inline(always)]
pub(crate) fn degrees_past<L: Lanes>(from: f32, [x, z]: [Floats<L>; 2]) -> Floats<L> {
    let (lanes, zero) = (x.lanes(), x.lanes().float(0.0));
    let is_level = x.abs().max(z.abs()).less(lanes.float(1e-7));
    // A slope faces downhill, so one that rises toward +Z faces north.
    let off_axis = degrees_of(x.abs(), is_level.pick(lanes.float(1.0), z.abs()));
    let off_north = z.less(zero).pick(lanes.float(180.0) - off_axis, off_axis);
    let past = zero.less(x).pick(zero - off_north, off_north) - from;
    let past = past.less(zero).pick(past + 360.0, past);
    is_level.pick(lanes.float(-1.0), past.less(zero).pick(past + 360.0, past))
}

impl Band {
    /// An end of `range` that is at its limit has no soft edge.
    fn new(measure: Measure, range: [f64; 2], soft: f64, limits: [f64; 2]) -> Self {
        let edges = Edges::inside(Some(range), soft, limits, identity);
        Self { measure, range: range.map(flush_to_f32), edges }
    }

    /// The depths at which a valid layer grows, or `None` if any will do.
    pub(super) fn of_depth(layer: &Layer) -> Option<Self> {
        let wet = |range: [f64; 2], soft: f64| {
            let band = Self::new(Measure::Depth, range, soft, [0.0, f64::INFINITY]);
            Self { range: [band.range[0].max(f32::MIN_POSITIVE), band.range[1]], ..band }
        };
        match (layer.depth, layer.from_water) {
            (Some(range), _) => Some(wet(range, layer.soft.depth)),
            (None, Some([low, high])) if low < 0.0 => {
                (high <= 0.0).then(|| wet([0.0, ANY[1]], 0.0))
            }
            (None, _) => Some(Self::new(Measure::Depth, [ANY[0], 0.0], 0.0, ANY)),
        }
    }

    /// Lists the bands of a valid layer that read the land, apart from its depth. `regrows` says
    /// whether any of its meshes does.
    pub(crate) fn of_the_land(layer: &Layer, regrows: bool) -> impl Iterator<Item = Self> + use<> {
        let soft = layer.soft;
        let aspect = layer.aspect.map(|[from, to]| {
            let measure =
                Measure::Aspect { from: flush_to_f32(from % 360.0), radius: layer.aspect_radius };
            let width = if to >= from { to - from } else { to - from + 360.0 };
            Self::new(measure, [0.0, width], if width < 360.0 { soft.aspect } else { 0.0 }, ANY)
        });
        let slope = layer.slope.filter(|_| layer.point_slope().is_none()).map(|range| {
            Self::new(Measure::Slope { radius: layer.slope_radius }, range, soft.slope, [0.0, 90.0])
        });
        let relief = layer.relief.map(|Relief { range, radius }| {
            let spec = FieldSpec::Relief { radius, largest: farthest(range, soft.relief) };
            Self::new(Measure::Field(spec), range, soft.relief, ANY)
        });
        let cliff_foot = layer.cliff_foot.map(|CliffFoot { slope, distance }| {
            let spec = FieldSpec::Cliffs { steepness: steepness_of(slope), reach: distance };
            Self::new(Measure::Field(spec), [ANY[0], distance], soft.cliff_foot, ANY)
        });
        [aspect, slope, Self::of_from_water(layer, regrows), cliff_foot, relief]
            .into_iter()
            .flatten()
    }

    fn of_from_water(layer: &Layer, regrows: bool) -> Option<Self> {
        let stated = layer.from_water?;
        let mut range = stated;
        // The depth tells exactly which side of the shore a pivot is on, so an end of 0 is left to it.
        match range {
            [0.0, _] if layer.depth.is_none() => range[0] = ANY[0],
            [low, 0.0] if low < 0.0 => range[1] = ANY[1],
            _ => {}
        }
        let spec = FieldSpec::Shore { reach: farthest(range, layer.soft.from_water) };
        let band = Self::new(Measure::Field(spec), range, layer.soft.from_water, ANY);
        // A layer that regrows has the depth of the edited ground, which says nothing of the shore.
        let range = if regrows { stated } else { range };
        (range != ANY).then_some(Self { range: range.map(flush_to_f32), ..band })
    }

    /// How far from a pivot it reads the ground, in meters, if it has a field.
    pub(crate) fn reach(&self) -> Option<f64> {
        match self.measure {
            Measure::Depth | Measure::Aspect { radius: 0.0, .. } => None,
            Measure::Aspect { radius, .. } | Measure::Slope { radius } => Some(radius),
            Measure::Field(spec) => Some(spec.reach()),
        }
    }

    /// The key of the rule, in a world file.
    pub(crate) fn key(&self) -> &'static str {
        match self.measure {
            Measure::Depth => "depth",
            Measure::Aspect { .. } => "aspect",
            Measure::Slope { .. } | Measure::Field(FieldSpec::Gradient { .. }) => "slope",
            Measure::Field(FieldSpec::Shore { .. }) => "from_water",
            Measure::Field(FieldSpec::Cliffs { .. }) => "cliff_foot",
            Measure::Field(FieldSpec::Relief { .. }) => "relief",
        }
    }

    pub(super) fn purpose(&self) -> Purpose {
        match self.measure {
            Measure::Depth => Purpose::Depth,
            Measure::Aspect { .. } => Purpose::Aspect,
            Measure::Slope { .. } | Measure::Field(FieldSpec::Gradient { .. }) => Purpose::Slope,
            Measure::Field(FieldSpec::Shore { .. }) => Purpose::FromWater,
            Measure::Field(FieldSpec::Cliffs { .. }) => Purpose::CliffFoot,
            Measure::Field(FieldSpec::Relief { .. }) => Purpose::Relief,
        }
    }

    /// For `from_water`, says whether it tells apart the places that are close to a shore.
    pub(crate) fn depends_on_shoreline(&self, ground: &Ground) -> Option<bool> {
        let zone = shore_zone(ground);
        matches!(self.measure, Measure::Field(FieldSpec::Shore { .. }))
            .then(|| self.decides([-zone, zone]).is_none())
    }

    pub(crate) fn is_hard(&self) -> bool {
        self.edges.is_none()
    }

    #[inline(always)]
    pub(crate) fn contains<L: Lanes>(&self, value: Floats<L>) -> Bools<L> {
        value.within(self.range)
    }

    /// The fraction of cells that it keeps at a value.
    #[inline(always)]
    pub(super) fn share<L: Lanes>(&self, value: Floats<L>) -> Floats<L> {
        let lanes = value.lanes();
        let inside = match &self.edges {
            Some(edges) => edges.share(value),
            None => lanes.float(1.0),
        };
        self.contains(value).pick(inside, lanes.float(0.0))
    }

    /// Returns whether it keeps all cells or none, if one of those is true for every value in a range.
    pub(crate) fn decides(&self, values @ [low, high]: [f32; 2]) -> Option<bool> {
        if high < self.range[0] || low > self.range[1] {
            return Some(false);
        }
        let is_full = self.edges.is_none_or(|edges| edges.is_full_within(values));
        (self.range[0] <= low && high <= self.range[1] && is_full).then_some(true)
    }
}

/// The farthest from zero that a range with soft edges still changes.
fn farthest([low, high]: [f64; 2], soft: f64) -> f64 {
    let edges = [low, (low + soft).min(high), (high - soft).max(low), high];
    edges.into_iter().filter(|end| end.is_finite()).fold(0.0, |far, end| end.abs().max(far))
}

/// Hashes the keys that the bands and `floats` come from. A layer that uses none keeps its hash.
pub(super) fn hash_land_keys(hash: Hash, layer: &Layer) -> Hash {
    let Layer { soft, depth, from_water, aspect, aspect_radius, relief, cliff_foot, .. } = *layer;
    let averaged = layer.slope.filter(|_| layer.point_slope().is_none());
    let keys = [
        ("depth", depth, [soft.depth, 0.0]),
        ("from_water", from_water, [soft.from_water, 0.0]),
        ("aspect", aspect, [soft.aspect, aspect_radius]),
        ("slope", averaged, [soft.slope, layer.slope_radius]),
        ("relief", relief.map(|it| it.range), [soft.relief, relief.map_or(0.0, |it| it.radius)]),
        ("cliff_foot", cliff_foot.map(|it| [it.slope, it.distance]), [soft.cliff_foot, 0.0]),
        ("floats", layer.floats.then_some([0.0; 2]), [0.0; 2]),
    ];
    keys.into_iter().fold(hash, |hash, (name, range, more)| {
        range.map_or(hash, |range| hash.text(name).numbers(&range).numbers(&more))
    })
}
