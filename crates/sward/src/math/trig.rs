//! Trigonometry from polynomials, because the standard library's results differ between platforms.

use std::f64::consts::PI;

use super::simd::{Floats, Ints, Lanes};

const SIN: [f32; 3] = [-0.16666651, 0.008331979, -0.00019495636];
const COS: [f32; 3] = [-0.49999896, 0.041656293, -0.0013597823];

/// The sine and cosine of an angle that is given in 65,536ths of a turn. They are exact at each
/// quarter turn.
#[inline(always)]
pub(crate) fn sin_cos<L: Lanes>(angle: Ints<L>) -> (Floats<L>, Floats<L>) {
    // The low 14 bits, read as a signed number, are the distance from the nearest quarter turn.
    let x = (angle << 18).to_float() * ((PI / 32768.0) as f32 / (1 << 18) as f32);
    let xx = x * x;
    // These are minimax fits on an eighth of a turn. The terms are grouped to keep dependency
    // chains short.
    let fourth = xx * xx;
    let sin = (xx * SIN[0] + 1.0 + (xx * SIN[2] + SIN[1]) * fourth) * x;
    let cos = xx * COS[0] + 1.0 + (xx * COS[2] + COS[1]) * fourth;
    // The number of that quarter turn is in the top two bits.
    let quarter = (angle + 0x2000) << 16;
    let odd_bit = quarter << 1;
    let is_odd = odd_bit.less(angle.lanes().int(0));
    (
        (is_odd.pick(cos, sin).bits() ^ (quarter & i32::MIN)).as_float_bits(),
        (is_odd.pick(sin, cos).bits() ^ ((quarter ^ odd_bit) & i32::MIN)).as_float_bits(),
    )
}

/// The coefficients of the odd powers in an arc tangent from 0 to 1, in radians (Abramowitz and Stegun,
/// 4.4.49).
const ARC_TANGENT: [f32; 5] = [0.999866, -0.3302995, 0.180141, -0.085133, 0.0208351];

/// The angle from 0 to 90 degrees whose tangent is `rise / run`, to within 0.001. Neither may be negative,
/// and one must be above 1e-20. It is exact at 0, 45 and 90.
#[inline(always)]
pub(crate) fn degrees_of<L: Lanes>(rise: Floats<L>, run: Floats<L>) -> Floats<L> {
    let lanes = rise.lanes();
    let (least, most) = (rise.min(run), rise.max(run));
    let t = (most * 1e-6).less(least).pick(least / most, lanes.float(0.0));
    let ([a, b, c, d, e], tt) = (ARC_TANGENT, t * t);
    let eighth = ((((tt * e + d) * tt + c) * tt + b) * tt + a) * t * (180.0 / PI) as f32;
    let eighth = eighth.min(lanes.float(45.0));
    run.less(rise).pick(lanes.float(90.0) - eighth, eighth)
}

/// The sine of an angle from 0 to 90 degrees.
pub(crate) fn sin_degrees(degrees: f64) -> f64 {
    let x = degrees * (PI / 180.0);
    let terms = (1..=12).rev().map(|n| f64::from(2 * n * (2 * n + 1)));
    x * terms.fold(1.0, |tail, divisor| 1.0 - x * x / divisor * tail)
}

/// The tangent of an angle from 0 to 90 degrees; infinite at 90.
pub(crate) fn tan_degrees(degrees: f64) -> f64 {
    sin_degrees(degrees) / sin_degrees(90.0 - degrees)
}

/// The cosine and sine of an angle in turns, to within 1e-8. Exact at each quarter turn.
#[inline]
pub(crate) fn unit_vector(turns: f64) -> [f64; 2] {
    let quarters = nearest_whole(4.0 * turns);
    let x = (4.0 * turns - quarters) * (PI / 2.0);
    let term = |divisor: f64, tail: f64| 1.0 - x * x * (1.0 / divisor) * tail;
    let sin = x * term(6.0, term(20.0, term(42.0, term(72.0, 1.0))));
    let cos = term(2.0, term(12.0, term(30.0, term(56.0, term(90.0, 1.0)))));
    [[cos, sin], [-sin, cos], [-cos, -sin], [sin, -cos]][(quarters as i64 & 3) as usize]
}

/// Rounds a number below 2⁵¹ to the nearest integer. Unlike `round`, it needs no library call on
/// baseline x86-64.
#[inline]
pub(crate) fn nearest_whole(value: f64) -> f64 {
    const NO_FRACTION: f64 = 1.5 * (1u64 << 52) as f64;
    value + NO_FRACTION - NO_FRACTION
}

/// `atan2` in turns: the angle of a nonzero vector, from -0.5 to 0.5.
pub(crate) fn turns_of([x, y]: [f64; 2]) -> f64 {
    let tangent = x.abs().min(y.abs()) / x.abs().max(y.abs());
    // Halving the angle twice makes the series converge in few terms.
    let half = |tangent: f64| tangent / (1.0 + (1.0 + tangent * tangent).sqrt());
    let t = if tangent < 1e-12 { 0.0 } else { half(half(tangent)) };
    let series = (0..12).rev().fold(0.0, |tail, n| 1.0 / f64::from(2 * n + 1) - t * t * tail);
    let eighth = t * series * (2.0 / PI);
    let quarter = if x.abs() < y.abs() { 0.25 - eighth } else { eighth };
    let half = if x < 0.0 { 0.5 - quarter } else { quarter };
    if y < 0.0 { -half } else { half }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::simd::Scalar;

    #[test]
    fn every_angle_agrees_with_the_standard_library() {
        for angle in 0..65_536 {
            let (sin, cos) = sin_cos(Scalar.int(angle));
            let (true_sin, true_cos) = (f64::from(angle) * PI / 32768.0).sin_cos();
            assert!((f64::from(sin.get()) - true_sin).abs() < 2e-7, "{angle}");
            assert!((f64::from(cos.get()) - true_cos).abs() < 2e-7, "{angle}");
        }
        for degrees in (0..=900).map(|tenths| f64::from(tenths) / 10.0) {
            assert!((sin_degrees(degrees) - degrees.to_radians().sin()).abs() < 1e-15);
        }
        assert_eq!([0.0, 45.0, 90.0].map(tan_degrees), [0.0, 1.0, f64::INFINITY]);
    }

    #[test]
    fn degrees_of_a_slope_agree_with_the_standard_library() {
        let of = |rise: f64, run: f64| {
            degrees_of(Scalar.float(rise as f32), Scalar.float(run as f32)).get()
        };
        for degrees in (0..=9000).map(|hundredths| f64::from(hundredths) / 100.0) {
            let (sin, cos) = degrees.to_radians().sin_cos();
            assert!((f64::from(of(3.0 * sin, 3.0 * cos)) - degrees).abs() < 1e-3, "{degrees}");
        }
        assert_eq!([of(0.0, 2.0), of(2.0, 2.0), of(2.0, 0.0)], [0.0, 45.0, 90.0]);
    }

    #[test]
    fn turns_and_vectors_agree_with_the_standard_library() {
        for turns in (-499..500).map(|step| f64::from(step) / 1000.0) {
            let (sin, cos) = (2.0 * PI * turns).sin_cos();
            let [x, y] = unit_vector(turns);
            assert!((x - cos).abs() < 1e-8 && (y - sin).abs() < 1e-8, "{turns}");
            assert!((turns_of([7e-200 * cos, 7e-200 * sin]) - turns).abs() < 1e-15, "{turns}");
        }
        let axes = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
        assert_eq!(axes.map(|axis| unit_vector(turns_of(axis))), axes);
    }
}
