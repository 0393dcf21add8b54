//! A river valley between eroded hills. It uses only arithmetic that agrees on every machine.

/// Samples along a side, two meters apart.
pub(super) const SIDE: u32 = 1025;
const SPACING: f64 = 2.0;
/// The meters that the highest value stands for, as in the world file.
const TOP: f64 = 320.0;

pub(super) fn samples() -> impl Iterator<Item = u16> {
    let meters = |index: u32| f64::from(index) * SPACING;
    let heights = (0..SIDE * SIDE).map(move |at| height(meters(at % SIDE), meters(at / SIDE)));
    heights.map(|height| (height / TOP * 65_535.0) as u16)
}

fn smooth_step(from: f64, to: f64, value: f64) -> f64 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Gradient noise, from about -0.7 to 0.7, with one feature in each unit square.
fn noise(x: f64, z: f64) -> f64 {
    // Shifted to where truncation is the floor.
    let (x, z) = (x + 4096.0, z + 4096.0);
    let (column, row) = (x as u32, z as u32);
    let (u, v) = (x - f64::from(column), z - f64::from(row));
    let corner = |right: u32, down: u32| {
        let mut bits = ((column + right) | (row + down) << 16).wrapping_mul(0x9e37_79b1);
        bits = (bits ^ bits >> 15).wrapping_mul(0x85eb_ca6b);
        bits = (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35);
        let [along_x, along_z] = [bits >> 24, bits >> 16].map(|byte| f64::from(byte as i8) / 128.0);
        along_x * (u - f64::from(right)) + along_z * (v - f64::from(down))
    };
    let ease = |t: f64| t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    let blend = |a: f64, b: f64, t: f64| a + (b - a) * ease(t);
    blend(blend(corner(0, 0), corner(1, 0), u), blend(corner(0, 1), corner(1, 1), u), v)
}

/// Sharp ridges with side spurs, from 0 to about 1. Detail gathers on the high ground, and leaves
/// the hollows smooth, as erosion does.
fn ridges(mut x: f64, mut z: f64) -> f64 {
    let (mut sum, mut amplitude, mut weight) = (0.0, 0.55, 1.0);
    for _ in 0..6 {
        let value = noise(x, z);
        let crest = (1.0 - 1.7 * (value * value + 0.0004).sqrt()).max(0.0);
        sum += amplitude * weight * crest * crest;
        weight = (0.25 + weight * crest * crest).min(1.0);
        amplitude *= 0.45;
        (x, z) = (1.6 * x - 1.2 * z + 7.3, 1.2 * x + 1.6 * z + 1.9);
    }
    sum
}

fn height(x: f64, z: f64) -> f64 {
    let valley_line = 1024.0 - 0.32 * (x - 1024.0) + 260.0 * noise(x / 900.0 + 0.3, 11.5);
    let (warp_x, warp_z) = (noise(x / 420.0, z / 420.0 + 31.0), noise(x / 420.0 + 57.0, z / 420.0));
    let from_line = (z - valley_line + 150.0 * warp_z).abs();
    let hills = smooth_step(90.0, 820.0, from_line);
    let relief = ridges((x + 110.0 * warp_x) / 760.0 + 3.0, (z + 110.0 * warp_z) / 760.0 + 5.0);

    let meander =
        150.0 * noise(x / 210.0, z / 520.0 + 70.5) + 26.0 * noise(x / 70.0, z / 90.0 + 90.0);
    let from_river = (z - valley_line + meander).abs();
    let banks =
        4.0 * smooth_step(5.0, 24.0, from_river) + 5.0 * smooth_step(10.0, 150.0, from_river);
    let swell = 2.2 * noise(x / 60.0, z / 60.0 + 13.0) * smooth_step(8.0, 60.0, from_river);
    2.0 + banks + swell + hills * (45.0 + 270.0 * relief)
}
