//! Samples the ground's height and normal at single points.

use super::{Ground, Side, SurfacePoint, is_missing};
use crate::limits;
use crate::math::{Block, Corners, Floats, GridCoord, Lanes, Scalar};

/// The height and normal of the ground at one point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroundSample {
    /// The height in meters.
    pub height: f32,
    /// The unit normal of the surface itself. It is not smoothed between quads.
    pub normal: [f32; 3],
    gradient: [f32; 2],
}

/// The height and gradient of the ground under an instance, in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Footing<L: Lanes> {
    /// NaN where there is no ground.
    pub(crate) height: Floats<L>,
    /// The rise over one meter, along X and Z.
    pub(crate) gradient: [Floats<L>; 2],
}

impl<L: Lanes> Footing<L> {
    #[inline(always)]
    pub(crate) fn new([height, x, z]: [Floats<L>; 3]) -> Self {
        Self { height, gradient: [x, z] }
    }

    #[inline(always)]
    pub(crate) fn parts(self) -> [Floats<L>; 3] {
        [self.height, self.gradient[0], self.gradient[1]]
    }
}

impl Footing<Scalar> {
    pub(crate) fn from_numbers(numbers: [f32; 3]) -> Self {
        Self::new(numbers.map(|number| Scalar.float(number)))
    }

    pub(crate) fn of(sample: Option<GroundSample>) -> Self {
        let numbers = |GroundSample { height, gradient: [x, z], .. }| [height, x, z];
        Self::from_numbers(sample.map_or([f32::NAN, 0.0, 0.0], numbers))
    }

    pub(crate) fn get(self) -> [f32; 3] {
        self.parts().map(Floats::get)
    }
}

impl Ground {
    /// Samples the current ground at a world `[x, z]`. This is exactly the surface that plants
    /// stand on.
    ///
    /// Returns `None` over a hole, beyond the edge, where the ground is not loaded, and for a point
    /// that is not finite.
    pub fn sample(&self, point: [f64; 2]) -> Option<GroundSample> {
        self.sample_all([point]).next().flatten()
    }

    /// Like [`sample`](Self::sample), for many points. It is fastest when consecutive points are
    /// close together.
    ///
    /// ```
    /// let ground = sward::Ground::flat(Default::default(), 3.0)?;
    /// let samples: Vec<_> = ground.sample_all([[0.0, 0.0], [1e6, -2.5]]).collect();
    /// assert_eq!(samples[1].unwrap().normal, [0.0, 1.0, 0.0]);
    /// # Ok::<(), sward::Error>(())
    /// ```
    pub fn sample_all(
        &self,
        points: impl IntoIterator<Item = [f64; 2]>,
    ) -> impl Iterator<Item = Option<GroundSample>> {
        let mut quads = self.tiles.quads(Side::Current);
        points.into_iter().map(move |point| {
            Self::sample_of(self.footing_with(|column, row| quads.get(column, row), point)?)
        })
    }

    #[inline]
    fn sample_of(footing: Footing<Scalar>) -> Option<GroundSample> {
        let [height, x, z] = footing.get();
        let up = 1.0 / (x * x + z * z + 1.0).sqrt();
        let normal = [0.0 - x * up, up, 0.0 - z * up];
        (!height.is_nan()).then_some(GroundSample { height, normal, gradient: [x, z] })
    }

    /// The authored or the current ground at a point, or `None` where it is not loaded.
    pub(crate) fn footing(&self, side: Side, point: [f64; 2]) -> Option<Footing<Scalar>> {
        self.footing_with(|column, row| self.tiles.quads(side).get(column, row), point)
    }

    /// The current ground at a point as it would be if every cut hole were filled, or `None` where
    /// it is not loaded.
    pub(crate) fn mended_footing(&self, point: [f64; 2]) -> Option<Footing<Scalar>> {
        let mended = |column, row| {
            let mut quad = self.tiles.quads(Side::Authored).get(column, row);
            let edits = self.tiles.edits(Block { first: [column, row], size: [2; 2] });
            let corners = quad.as_flattened_mut().iter_mut().zip(edits);
            for (height, edit) in corners.filter(|(height, _)| !is_missing(**height)) {
                *height = edit.height(*height);
            }
            quad
        };
        self.footing_with(mended, point)
    }

    #[inline]
    fn footing_with(
        &self,
        corners_of: impl FnOnce(i32, i32) -> [[f32; 2]; 2],
        point: [f64; 2],
    ) -> Option<Footing<Scalar>> {
        if !point.iter().all(|meters| meters.abs() <= limits::COORDINATE) {
            return Some(Footing::of(None));
        }
        let places =
            self.clamp_to_far_edge([0, 1].map(|axis| GridCoord::of(point[axis], &self.axes[axis])));
        let [column, row] = places.map(|place| place.quad.get());
        let quad = corners_of(column, row);
        if quad.as_flattened().iter().any(|&height| is_missing(height)) {
            let corners = Block { first: [column, row], size: [2; 2] };
            let is_past_the_edge = corners.intersection(&self.all_samples()).area() < 4;
            return is_past_the_edge.then(|| Footing::of(None));
        }
        let corners = Corners { near: Scalar.pairs(&quad, 0), far: Scalar.pairs(&quad, 1) };
        Some(self.footing_on(self.def.surface.at(corners, places)))
    }

    #[inline(always)]
    pub(super) fn footing_on<L: Lanes>(&self, point: SurfacePoint<L>) -> Footing<L> {
        let ([x, z], none) = (point.rise, point.height.lanes().float(f32::NAN));
        Footing {
            height: point.present.pick(point.height, none),
            gradient: [x * self.axes[0].per_meter as f32, z * self.axes[1].per_meter as f32],
        }
    }

    /// A point on the line between two quads belongs to the later quad. On the ground's far edge
    /// there is no later quad, so this moves the point to the end of the last one.
    #[inline(always)]
    pub(super) fn clamp_to_far_edge<L: Lanes>(
        &self,
        mut places: [GridCoord<L>; 2],
    ) -> [GridCoord<L>; 2] {
        let Some(size) = self.size else { return places };
        for (GridCoord { quad, fraction }, samples) in places.iter_mut().zip(size) {
            let lanes = quad.lanes();
            let on_edge = quad.equals(samples as i32 - 1) & fraction.at_most(lanes.float(0.0));
            *quad = on_edge.pick_ints(*quad - 1, *quad);
            *fraction = on_edge.pick(lanes.float(1.0), *fraction);
        }
        places
    }
}
