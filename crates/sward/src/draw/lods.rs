//! Chooses a level of detail by how large a mesh looks on the screen.

use crate::Error;
use crate::base::check::Check;
use crate::math::axes::Axes;
use crate::math::trig::tan_degrees;

/// A part keeps its LOD until its size on the screen is past the threshold by this factor.
const HYSTERESIS: f64 = 1.1;
/// A mesh with a smaller radius on the screen, in pixels, is not drawn.
const SMALLEST_DRAWN: f64 = 0.25;

/// The view for which LODs are chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it is, in the draw set's axes.
    pub position: [f64; 3],
    /// How many pixels long one meter looks from one meter away. Multiply it to keep the finer
    /// LODs for longer. It is infinite for an orthographic camera.
    pub focal_length: f64,
    /// One meter never counts as more pixels than this. It is the scale of an orthographic camera,
    /// or the resolution of a shadow map. Default: infinite.
    pub max_pixels_per_meter: f64,
    /// Nothing is drawn beyond this many meters. Default: infinite.
    pub max_distance: f64,
}

impl Camera {
    /// A perspective camera, from its vertical field of view in degrees and the height of its
    /// picture in pixels.
    pub fn perspective(position: [f64; 3], field_of_view: f64, height: f64) -> Self {
        let focal_length = 0.5 * height / tan_degrees(field_of_view / 2.0);
        Self { focal_length, ..Self::orthographic(position, f64::INFINITY) }
    }

    /// An orthographic camera, to which a meter looks equally long at every distance.
    pub fn orthographic(position: [f64; 3], pixels_per_meter: f64) -> Self {
        Self {
            position,
            focal_length: f64::INFINITY,
            max_pixels_per_meter: pixels_per_meter,
            max_distance: f64::INFINITY,
        }
    }

    /// How many pixels long one meter looks from a distance in meters.
    #[inline]
    pub fn pixels_per_meter(&self, distance: f64) -> f64 {
        (self.focal_length / distance.max(1e-3)).min(self.max_pixels_per_meter)
    }

    #[inline]
    pub(super) fn in_swards_axes(&self, axes: Axes) -> Self {
        Self { position: axes.undo_for_point(self.position), ..*self }
    }
}

/// The LODs and the variants that your engine has of one mesh. The default is one of each.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lods {
    /// For each LOD but the last, from the finest: the smallest radius on the screen, in pixels, at
    /// which it is drawn. `[80.0, 20.0]` describes three LODs.
    pub least_pixels: Vec<f32>,
    /// The mesh's radius in meters, at scale 1. Default: half the diagonal of its box.
    pub radius: Option<f32>,
    /// How many different models there are to choose from, up to 256. Each instance keeps the one
    /// that [`variant`](Self::variant) picks.
    pub variants: u32,
    /// Whether the last LOD is one draw for all variants, because its shader picks the variant, as
    /// an impostor's can. [Runs](super::Part::runs) at that LOD then have variant 0. With
    /// [`Grouping::ByDistance`](super::Grouping::ByDistance), a distant part then has all variants, so give
    /// your shader each slot's [variant](Self::variant) at that LOD.
    pub last_is_shared: bool,
    /// With [`Grouping::Sorted`](super::Grouping::Sorted): how many neighbors are culled together
    /// and share a LOD. Use few for a detailed tree and many for grass. Default: 32.
    pub cluster_size: u32,
    /// With [`Grouping::ByDistance`](super::Grouping::ByDistance): for each LOD, what drawing one
    /// instance costs, where a draw call costs 1. A part is split where coarser LODs then save more than
    /// the new parts cost. Default: empty, for a rule that goes by the number of instances.
    pub costs: Vec<f32>,
}

impl Default for Lods {
    fn default() -> Self {
        Self::new(&[])
    }
}

impl Lods {
    /// One variant, with the given [`least_pixels`](Self::least_pixels).
    pub fn new(least_pixels: &[f32]) -> Self {
        let least_pixels = least_pixels.to_vec();
        Self {
            least_pixels,
            radius: None,
            variants: 1,
            last_is_shared: false,
            cluster_size: 32,
            costs: Vec::new(),
        }
    }

    /// The LOD for a radius on the screen, where 0 is the finest. In a shader, `sward_lod` gives
    /// the same.
    #[inline]
    pub fn lod(&self, pixels: f64) -> u32 {
        self.least_pixels.iter().filter(|&&least| pixels < f64::from(least)).count() as u32
    }

    /// The variant of an instance with this [variation](crate::Placement::variation).
    #[inline]
    pub fn variant(&self, variation: f32) -> u32 {
        (256.0 * variation) as u32 % self.variants.max(1)
    }

    /// The LOD to draw, or `None` if the mesh is too small to see. The `current` one is kept near
    /// a threshold, so that a camera that sways does not make it flicker.
    #[inline]
    pub(super) fn choose(&self, pixels: f64, current: Option<u32>) -> Option<u32> {
        let still_fits = |lod: &u32| {
            (self.lod(pixels * HYSTERESIS)..=self.lod(pixels / HYSTERESIS)).contains(lod)
        };
        let lod = || current.filter(still_fits).unwrap_or_else(|| self.lod(pixels));
        (pixels >= SMALLEST_DRAWN).then(lod)
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        let mut check = Check::default();
        let (costs, levels) = (&self.costs, self.least_pixels.len() + 1);
        check.count("least_pixels", self.least_pixels.len(), 15);
        for (key, values) in [("least_pixels", &self.least_pixels), ("costs", costs)] {
            let values = Vec::from_iter(values.iter().copied().map(f64::from));
            check.numbers(key, &values, [0.0, 1e10]);
            if values.windows(2).any(|pair| pair[0] < pair[1]) {
                check.error(key, format!("`{key}` must go from the largest to the smallest"));
            }
        }
        let radius = f64::from(self.radius.unwrap_or(0.0));
        check.numbers("radius", &[radius], [0.0, 1e10]);
        check.numbers("variants", &[self.variants.into()], [1.0, 256.0]);
        if ![0, levels].contains(&costs.len()) {
            check.error(
                "costs",
                format!("`costs` has {} entries, but there are {levels} LODs", costs.len()),
            );
        }
        check.numbers("cluster_size", &[self.cluster_size.into()], [1.0, 1024.0]);
        check.finish()
    }
}
