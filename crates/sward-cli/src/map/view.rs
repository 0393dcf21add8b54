//! Which part of the world a map shows. X runs right and Z down, as in the heightmap.

use sward::{Region, Transform};
use sward_io::WorldFile;

#[derive(Clone, Copy)]
pub(super) struct View {
    /// The world X and Z of the top left and the bottom right corner.
    pub(super) corners: [[f64; 2]; 2],
    pub(super) meters_per_pixel: f64,
    pub(super) size: [usize; 2],
}

impl View {
    pub(super) fn new<'a>(
        world: &WorldFile,
        region: Region,
        placed: impl Iterator<Item = &'a Transform>,
        longer_side: u32,
    ) -> Self {
        let corners @ [min, max] = match region {
            Region::Rect([x0, z0, x1, z1]) => [[x0, z0], [x1, z1]],
            Region::Around(center) => with_placed(around(world, center), placed),
            _ => unreachable!("the command line makes no other region"),
        };
        let meters = [0, 1].map(|axis| max[axis] - min[axis]);
        let meters_per_pixel = (meters[0].max(meters[1]) / f64::from(longer_side)).max(1e-6);
        let size = meters.map(|side| ((side / meters_per_pixel).round() as usize).max(1));
        Self { corners, meters_per_pixel, size }
    }

    /// Row after row.
    pub(super) fn pixels(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let [width, height] = self.size;
        (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
    }

    /// The world point in the middle of a pixel.
    pub(super) fn center_of(&self, pixel: [usize; 2]) -> [f64; 2] {
        [0, 1]
            .map(|axis| self.corners[0][axis] + (pixel[axis] as f64 + 0.5) * self.meters_per_pixel)
    }
}

fn with_placed<'a>(
    corners: [[f64; 2]; 2],
    placed: impl Iterator<Item = &'a Transform>,
) -> [[f64; 2]; 2] {
    placed.fold(corners, |[min, max], &Transform { position: [x, _, z], .. }| {
        [[min[0].min(x), min[1].min(z)], [max[0].max(x), max[1].max(z)]]
    })
}

/// What the widest layer reaches from a point, without what lies beyond the ground.
fn around(world: &WorldFile, center: [f64; 2]) -> [[f64; 2]; 2] {
    let layers = world.rules.layers.iter().filter(|layer| layer.enabled);
    let reaches = layers
        .map(|layer| (f64::from(layer.radius_in_cells()) + 1.0 + layer.jitter[1]) * layer.spacing);
    let reach = reaches.reduce(f64::max).unwrap_or(100.0);
    let whole @ [min, max] = [-reach, reach].map(|by| center.map(|at| at + by));
    let Some([x0, z0, x1, z1]) = world.ground.extent() else { return whole };
    let (min, max) = ([min[0].max(x0), min[1].max(z0)], [max[0].min(x1), max[1].min(z1)]);
    if min[0] < max[0] && min[1] < max[1] { [min, max] } else { whole }
}
