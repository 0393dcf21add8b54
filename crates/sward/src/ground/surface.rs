//! The shape of the ground between its samples.

use crate::math::{Bools, Corners, Floats, GridCoord, Lanes};

/// How the surface is interpolated inside a quad of four samples. Choose the one that matches how
/// your engine draws its terrain, or grass will float above it and sink into it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Surface {
    /// Two triangles, split from the corner of lowest X and Z to the opposite one.
    #[default]
    Triangles,
    /// Two triangles, split along the other diagonal.
    TrianglesFlipped,
    /// A checkerboard: `Triangles` where the quad's column and row add up to an even number, and
    /// `TrianglesFlipped` elsewhere.
    TrianglesAlternating,
    /// Bilinear interpolation, which makes each quad one curved surface.
    Bilinear,
}

/// The surface at one point, in each lane.
#[derive(Clone, Copy)]
pub(crate) struct SurfacePoint<L: Lanes> {
    /// False where the quad touches a hole. The other fields are then meaningless.
    pub(crate) present: Bools<L>,
    pub(crate) height: Floats<L>,
    /// The change in height over one quad, along X and Z.
    pub(crate) rise: [Floats<L>; 2],
}

impl Surface {
    #[inline(always)]
    pub(super) fn at<L: Lanes>(
        self,
        corners: Corners<L>,
        [x, z]: [GridCoord<L>; 2],
    ) -> SurfacePoint<L> {
        let Corners { near, far } = corners;
        let (u, v) = (x.fraction, z.fraction);
        let (near_rise, far_rise) = (near.1 - near.0, far.1 - far.0);
        let (left_rise, right_rise) = (far.0 - near.0, far.1 - near.1);
        let twist = far_rise - near_rise;
        let present = twist.is_number();

        // Each triangle has two of the quad's sides, and its slopes along X and Z are the slopes of
        // those sides.
        let below_diagonal = v.at_most(u);
        let below_flipped = (u + v).at_most(u.lanes().float(1.0));
        let (has_near, has_left) = match self {
            Self::Triangles => (below_diagonal, !below_diagonal),
            Self::TrianglesFlipped => (below_flipped, below_flipped),
            Self::TrianglesAlternating => {
                let even = ((x.quad + z.quad) & 1).equals(0);
                let flipped = !even & below_flipped;
                ((even & below_diagonal) | flipped, (even & !below_diagonal) | flipped)
            }
            Self::Bilinear => {
                let rise = [near_rise + twist * v, left_rise + twist * u];
                let height = near.0 + (near_rise * u + rise[1] * v);
                return SurfacePoint { present, height, rise };
            }
        };
        let rise = [has_near.pick(near_rise, far_rise), has_left.pick(left_rise, right_rise)];
        let mut above_first = rise[0] * u + rise[1] * v;
        if self != Self::Triangles {
            // One triangle does not have the first corner. Its plane passes `twist` below that
            // corner.
            above_first = (has_near | has_left).pick(above_first, above_first - twist);
        }
        SurfacePoint { present, height: near.0 + above_first, rise }
    }
}
