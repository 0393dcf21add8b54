//! A river valley between eroded hills. It uses only arithmetic that agrees on every machine.

/// Samples along a side, two meters apart.
pub(super) const SIDE: u32 = 1025;
const SPACING: f64 = 2.0;
/// The meters that the highest value stands for, as in the world file.
const TOP: f64 = 320.0;

pub(super) fn samples() -> impl Iterator<Item = u16> {
    let (meters, mut land) = (|index: u32| f64::from(index) * SPACING, Land::default());
    let columns = Vec::from_iter((0..SIDE).map(|column| valley_line(meters(column))));
    let heights = (0..SIDE * SIDE).map(move |at| {
        land.height(meters(at % SIDE), meters(at / SIDE), columns[(at % SIDE) as usize])
    });
    heights.map(|height| (height / TOP * 65_535.0) as u16)
}

fn smooth_step(from: f64, to: f64, value: f64) -> f64 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Gradient noise, from about -0.7 to 0.7, with one feature in each unit square. It remembers the
/// last square's gradients, because consecutive samples are nearly always in the same one.
#[derive(Clone, Copy, Default)]
struct Noise {
    first_corner: [f64; 2],
    /// The gradients at the square's corners, row by row.
    gradients: [[f64; 2]; 4],
}

impl Noise {
    /// No value is as far from zero as this.
    const LIMIT: f64 = 1.1;

    #[inline(always)]
    fn at(&mut self, x: f64, z: f64) -> f64 {
        // Shifted to where truncation is the floor.
        let (x, z) = (x + 4096.0, z + 4096.0);
        let (mut u, mut v) = (x - self.first_corner[0], z - self.first_corner[1]);
        if !((0.0..1.0).contains(&u) && (0.0..1.0).contains(&v)) {
            self.enter(x as u32, z as u32);
            (u, v) = (x - self.first_corner[0], z - self.first_corner[1]);
        }
        let corner = |right: u8, down: u8| {
            let [along_x, along_z] = self.gradients[usize::from(right + 2 * down)];
            along_x * (u - f64::from(right)) + along_z * (v - f64::from(down))
        };
        let ease = |t: f64| t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
        let blend = |a: f64, b: f64, t: f64| a + (b - a) * ease(t);
        blend(blend(corner(0, 0), corner(1, 0), u), blend(corner(0, 1), corner(1, 1), u), v)
    }

    #[cold]
    fn enter(&mut self, column: u32, row: u32) {
        self.first_corner = [column, row].map(f64::from);
        self.gradients = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[right, down]| {
            let mut bits = ((column + right) | (row + down) << 16).wrapping_mul(0x9e37_79b1);
            bits = (bits ^ bits >> 15).wrapping_mul(0x85eb_ca6b);
            bits = (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35);
            [bits >> 24, bits >> 16].map(|byte| f64::from(byte as i8) / 128.0)
        });
    }
}

/// The Z along which the valley runs, at an X.
fn valley_line(x: f64) -> f64 {
    1024.0 - 0.32 * (x - 1024.0) + 260.0 * Noise::default().at(x / 900.0 + 0.3, 11.5)
}

/// One noise for each place where the land's shape needs one.
#[derive(Default)]
struct Land {
    warps: [Noise; 2],
    ridges: [Noise; 6],
    meanders: [Noise; 2],
    swell: Noise,
}

impl Land {
    /// Sharp ridges with side spurs, from 0 to about 1. Detail gathers on the high ground, and
    /// leaves the hollows smooth, as erosion does.
    fn ridges(&mut self, mut x: f64, mut z: f64) -> f64 {
        let (mut sum, mut amplitude, mut weight) = (0.0, 0.55, 1.0);
        for noise in &mut self.ridges {
            let value = noise.at(x, z);
            let crest = (1.0 - 1.7 * (value * value + 0.0004).sqrt()).max(0.0);
            sum += amplitude * weight * crest * crest;
            weight = (0.25 + weight * crest * crest).min(1.0);
            amplitude *= 0.45;
            (x, z) = (1.6 * x - 1.2 * z + 7.3, 1.2 * x + 1.6 * z + 1.9);
        }
        sum
    }

    /// The height that the hills add, at a point that is `across` meters along Z from the valley's
    /// line.
    fn hills(&mut self, x: f64, z: f64, across: f64) -> f64 {
        let warp_z = self.warps[1].at(x / 420.0 + 57.0, z / 420.0);
        let hills = smooth_step(90.0, 820.0, (across + 150.0 * warp_z).abs());
        if hills == 0.0 {
            return 0.0;
        }
        let warp_x = self.warps[0].at(x / 420.0, z / 420.0 + 31.0);
        let relief =
            self.ridges((x + 110.0 * warp_x) / 760.0 + 3.0, (z + 110.0 * warp_z) / 760.0 + 5.0);
        hills * (45.0 + 270.0 * relief)
    }

    /// The height of the valley's floor, with the river's bed in it.
    fn floor(&mut self, x: f64, z: f64, across: f64) -> f64 {
        let swell = 2.2 * self.swell.at(x / 60.0, z / 60.0 + 13.0);
        // However the river meanders, its banks have reached their full height here.
        if across.abs() > 150.0 + (150.0 + 26.0) * Noise::LIMIT {
            return 2.0 + (4.0 + 5.0) + swell;
        }
        let [wide, tight] = &mut self.meanders;
        let meander = 150.0 * wide.at(x / 210.0, z / 520.0 + 70.5)
            + 26.0 * tight.at(x / 70.0, z / 90.0 + 90.0);
        let from_river = (across + meander).abs();
        let banks =
            4.0 * smooth_step(5.0, 24.0, from_river) + 5.0 * smooth_step(10.0, 150.0, from_river);
        2.0 + banks + swell * smooth_step(8.0, 60.0, from_river)
    }

    fn height(&mut self, x: f64, z: f64, valley_line: f64) -> f64 {
        self.floor(x, z, z - valley_line) + self.hills(x, z, z - valley_line)
    }
}
