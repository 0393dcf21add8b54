use super::*;
use crate::base::hash::Hash;
use crate::math::grid_axis::{Axis, StepsToGrid};

const COUNT: usize = 4096;

/// Every pair of the values on which CPUs are known to disagree, followed by random pairs.
fn inputs() -> [Vec<f32>; 2] {
    let awkward = [0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -1.0, f32::NAN, f32::INFINITY, 4_194_303.5];
    [0, 1].map(|side| {
        let value = |index: usize| match index {
            0..100 => awkward[[index / 10, index % 10][side]],
            _ => Hash::new().word((2 * index + side) as u64).finish() as i32 as f32 / 1024.0,
        };
        (0..COUNT).map(value).collect()
    })
}

/// One row of results for each operation.
#[inline(always)]
fn results<L: Lanes>(lanes: L) -> Vec<Vec<i32>> {
    let [left, right] = inputs();
    let pairs: Vec<_> = left.iter().zip(&right).map(|(&a, &b)| [a, b]).collect();
    let map = StepsToGrid { first_step: -3e10, step: 0.35 / 4096.0, axis: Axis::new(-7.25, 0.3) };
    let mut rows = vec![vec![0; COUNT]; 28];
    let (mut kept, mut kept_count) = (vec![0; COUNT + MAX_UNROLLED], 0);
    let (mut records, mut stored_pairs) = (vec![0; 4 * COUNT], vec![0; 2 * COUNT]);
    let (bytes, mut extremes) = (bytemuck::cast_slice::<_, u8>(&right), [0.0f32; 2]);
    for at in (0..COUNT).step_by(L::WIDTH) {
        let (a, b) = lanes.pairs(&pairs, at);
        let (i, j) = (lanes.floats(&left, at).bits(), b.bits());
        // The sign and payload of a NaN may differ between CPUs. They never reach a result.
        let bits = |x: Floats<L>| x.is_number().pick_ints(x.bits(), lanes.int(-1));
        let (quad, fraction) = i.locate(&map);
        let words = lanes.gather(|lane| bytes[(at + lane) * 37 % 9000..].first_chunk().unwrap());
        let row_values = [
            bits(a + b),
            bits(a - b),
            bits(a * b + a),
            bits(a / b),
            bits(a.sqrt()),
            bits(a.floor()),
            bits(-a.abs()),
            bits(a.min(b)),
            bits(a.max(b)),
            bits(i.to_float()),
            a.within([-4e6, 4e6]).pick_ints(a.round(), i),
            a.at_most(b).pick_ints(i, j),
            i + j,
            i - j,
            i * j,
            (i & j) ^ (i | 77),
            i << 7,
            i >> 9,
            i.shift_unsigned(9),
            (i.less(j) | i.equals(0)).pick_ints(i, j),
            i.in_span([0, 1 << 30]).pick_ints(i, j),
            lanes.counting(at),
            quad,
            fraction,
            words[0].bits(),
            words[1].bits(),
            words[2].bits(),
            words[3].bits(),
        ];
        for (row, value) in rows.iter_mut().zip(row_values) {
            value.store(row, at);
        }
        i.store_kept(a.less(b), &mut kept, kept_count);
        kept_count += a.less(b).count();
        Ints::store_records([i, j, quad, fraction], &mut records, at);
        Ints::store_pairs([i, j], &mut stored_pairs, 2 * at);
        let [least, greatest] = j.signed_field(3, 20).to_float().extremes();
        extremes = [extremes[0].min(least), extremes[1].max(greatest)];
    }
    kept.truncate(kept_count);
    rows.extend([kept, records, stored_pairs, extremes.map(|end| end as i32).into()]);
    rows
}

#[test]
fn each_operation_gives_the_scalar_bits_on_every_instruction_set() {
    let expected = results(Scalar);
    for simd in Simd::available() {
        let plain = with_lanes!(simd, lanes => vectorized!(lanes, results(lanes)));
        let unrolled = with_lanes!(simd, lanes => vectorized!(lanes, results(four_times(lanes))));
        for found in [plain, unrolled] {
            for (operation, (found, expected)) in found.iter().zip(&expected).enumerate() {
                assert!(found == expected, "operation {operation} differs on {simd:?}");
            }
        }
    }
}
