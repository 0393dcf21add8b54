//! The ground's height and normal at points that the host chooses.

use super::Ground;
use super::tiles::Cursor;
use crate::grid::{Corners, Place};
use crate::limits;
use crate::simd::{Lanes, Scalar};

/// The ground at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroundSample {
    /// In meters.
    pub height: f32,
    /// The surface's own unit normal, unsmoothed.
    pub normal: [f32; 3],
}

impl Ground {
    /// The ground at a world `[x, z]`, exactly as scatter reads it. `None` over a hole, beyond the
    /// edge, and for a point that is not finite.
    pub fn sample(&self, point: [f64; 2]) -> Option<GroundSample> {
        self.sample_with(&mut self.tiles.cursor(), point)
    }

    /// [`sample`](Self::sample) for a batch of points. Quickest when neighbors come together.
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
        let mut cursor = self.tiles.cursor();
        points.into_iter().map(move |point| self.sample_with(&mut cursor, point))
    }

    fn sample_with(&self, cursor: &mut Cursor<'_>, point: [f64; 2]) -> Option<GroundSample> {
        if !point.iter().all(|meters| meters.abs() <= limits::COORDINATE) {
            return None;
        }
        let places = self.claim_edge([0, 1].map(|axis| Place::of(point[axis], &self.axes[axis])));
        let quad = cursor.quad(places[0].quad.get(), places[1].quad.get());
        let corners = Corners { near: Scalar.pairs(&quad, 0), far: Scalar.pairs(&quad, 1) };
        let patch = self.def.surface.at(corners, places);
        let [x, z] = [0, 1].map(|axis| patch.rise[axis].get() * self.axes[axis].per_meter as f32);
        let up = 1.0 / (x * x + z * z + 1.0).sqrt();
        let normal = [0.0 - x * up, up, 0.0 - z * up];
        patch.present.any().then_some(GroundSample { height: patch.height.get(), normal })
    }

    /// A point on the line between two quads is in the later one. On the far edge there is no
    /// later one, so this moves it to the end of the last.
    #[inline(always)]
    pub(super) fn claim_edge<L: Lanes>(&self, mut places: [Place<L>; 2]) -> [Place<L>; 2] {
        let Some(size) = self.size else { return places };
        for (Place { quad, fraction }, samples) in places.iter_mut().zip(size) {
            let lanes = quad.lanes();
            let on_edge = quad.equals(samples as i32 - 1) & fraction.at_most(lanes.float(0.0));
            *quad = on_edge.pick_ints(*quad - 1, *quad);
            *fraction = on_edge.pick(lanes.float(1.0), *fraction);
        }
        places
    }
}
