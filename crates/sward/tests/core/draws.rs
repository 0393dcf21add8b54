//! The statistics of what grows, measured from the outside.

use std::f64::consts::TAU;

use sward::*;
use sward_scenes::Random;

use crate::fixtures::*;
use crate::reference::cell_center;

const SIDE: usize = 400;
const PURPOSES: [&str; 6] = ["direction", "distance", "yaw", "scale", "mesh", "density"];
/// The tests make some thousands of comparisons. Chance exceeds this many standard deviations once
/// in millions.
const SIGMAS: f64 = 5.0;

/// Returns the random numbers, from 0 to 1, that a square of cells uses for each purpose, row after
/// row. Those for the mesh and the density have only 16 levels.
fn fields(seed: u64, key: &str, pattern: Pattern, first: [i32; 2]) -> [Vec<f64>; 6] {
    let mut rules = Rules::new(seed);
    rules.meshes = (0..16).map(|level| Mesh::from_size(level.to_string(), [1.0; 3])).collect();
    let mut layer = Layer::new(key, "0");
    (layer.pattern, layer.spacing, layer.jitter, layer.scale) =
        (pattern, 1.0, [2.0, 6.0], [1.0, 2.0]);
    layer.meshes = (0..16).map(|level| MeshChoice::by_weight(level.to_string(), 1.0)).collect();
    layer.radius = SIDE as u32 + 1;
    let middle = cell_center(&layer, first.map(|at| at + SIDE as i32 / 2)).to_array();
    rules.layers.push(layer);

    let mut fields = [(); 6].map(|()| vec![1.0 / 32.0; SIDE * SIDE]);
    for level in 1..=16 {
        rules.layers[0].density = f64::from(level) / 16.0;
        Preview::new(&rules, &plain(), Region::Around(middle)).unwrap().for_each_batch(|batch| {
            let mesh: f64 = batch.mesh().name.parse().unwrap();
            for &instance in batch.instances() {
                let id = batch.id(instance);
                let cell = [(id >> 32) as i32, id as i32];
                let [column, row] = [0, 1].map(|axis| (cell[axis] - first[axis]) as usize);
                if column >= SIDE || row >= SIDE {
                    continue;
                }
                let at = row * SIDE + column;
                if level < 16 {
                    fields[5][at] += 1.0 / 16.0;
                    continue;
                }
                let (Placement { position, rotation, scale, .. }, center) =
                    (batch.placement(instance), cell_center(batch.layer(), cell));
                let (dx, dz) = (position[0] - center.x, position[2] - center.y);
                fields[0][at] = (dz.atan2(dx) / TAU).rem_euclid(1.0);
                fields[1][at] = (dx.hypot(dz) - 2.0) / 4.0;
                fields[2][at] =
                    2.0 * f64::from(rotation[1].atan2(rotation[3])) / TAU + 0.5 / 4096.0;
                fields[3][at] = f64::from(scale) - 1.0;
                fields[4][at] = (mesh + 0.5) / 16.0;
            }
        });
    }
    fields
}

/// How many standard deviations a 16 by 16 table of pairs is from even. This sees a bias of either
/// half, and any dependence between them, linear or not.
fn unevenness(pairs: impl Iterator<Item = (f64, f64)>) -> f64 {
    let bin = |share: f64| ((share * 16.0) as usize).min(15);
    let mut table = [0.0f64; 256];
    pairs.for_each(|(a, b)| table[16 * bin(a) + bin(b)] += 1.0);
    let mean = table.iter().sum::<f64>() / 256.0;
    let chi_squared: f64 = table.iter().map(|count| (count - mean).powi(2) / mean).sum();
    (chi_squared - 255.0) / 510f64.sqrt()
}

fn paired<'a>(a: &'a [f64], b: &'a [f64]) -> impl Iterator<Item = (f64, f64)> + 'a {
    a.iter().copied().zip(b.iter().copied())
}

#[test]
fn the_measure_of_unevenness_sees_a_faint_dependence() {
    let random = &mut Random(1);
    let mut pairs = |copied: f64| {
        unevenness((0..SIDE * SIDE).map(|_| {
            let first = random.between(0.0, 1.0);
            (first, if random.chance(copied) { first } else { random.between(0.0, 1.0) })
        }))
    };
    assert!(pairs(0.0).abs() < SIGMAS && pairs(0.01) > SIGMAS);
}

#[test]
fn draws_are_uniform_and_independent_between_purposes_and_neighbors() {
    for (seed, pattern, first) in
        [(0, Pattern::Square, [-200, -200]), (7, Pattern::Hex, [1 << 20, -(1 << 21)])]
    {
        let fields = fields(seed, "grass", pattern, first);
        let shifts =
            [0, 1, 2, 3, 8, 32, 64, 256, SIDE - 1, SIDE, SIDE + 1, 2 * SIDE, 32 * SIDE, 64 * SIDE];
        for (a, b) in (0..6).flat_map(|a| (0..6).map(move |b| (a, b))) {
            for shift in shifts.into_iter().filter(|&shift| shift > 0 || a < b) {
                let sigmas = unevenness(paired(&fields[a], &fields[b][shift..]));
                assert!(
                    sigmas.abs() < SIGMAS,
                    "{} and {} {shift} apart: {sigmas}",
                    PURPOSES[a],
                    PURPOSES[b]
                );
            }
        }
        // Mirrored through zero, and across the diagonal.
        for (field, purpose) in fields.iter().zip(PURPOSES) {
            let mirrored =
                (SIDE + 1..SIDE * SIDE / 2).map(|at| (field[at], field[SIDE * SIDE + SIDE - at]));
            let below_diagonal = (0..SIDE * SIDE).filter(|at| at % SIDE < at / SIDE);
            let transposed =
                below_diagonal.map(|at| (field[at], field[at % SIDE * SIDE + at / SIDE]));
            assert!(
                unevenness(mirrored).abs() < SIGMAS && unevenness(transposed).abs() < SIGMAS,
                "{purpose}"
            );
        }
    }
}

#[test]
fn draws_are_independent_between_layers_and_seeds() {
    let of = |seed, key| fields(seed, key, Pattern::Square, [0, 0]);
    let base = of(1, "grass1");
    for other in [of(1, "grass2"), of(2, "grass1"), of(1 + (1 << 32), "grass1")] {
        for (a, b) in (0..6).flat_map(|a| (0..6).map(move |b| (a, b))) {
            for shift in [0, 1, SIDE] {
                let sigmas = unevenness(paired(&base[a], &other[b][shift..]));
                assert!(sigmas.abs() < SIGMAS, "{} and {}: {sigmas}", PURPOSES[a], PURPOSES[b]);
            }
        }
    }
}

/// Stripes or a checkerboard of any period and direction would stand out as one strong wave.
#[test]
fn no_wave_stands_out_in_the_spectrum_of_any_draw() {
    const N: usize = 128;
    let turns: Vec<_> = (0..N).map(|step| (TAU * step as f64 / N as f64).sin_cos()).collect();
    let transform_and_transpose = |field: &[(f64, f64)]| -> Vec<(f64, f64)> {
        let wave = |at: usize| {
            let terms =
                field[at % N * N..][..N].iter().zip((0..N).map(|step| turns[step * (at / N) % N]));
            terms.fold((0.0, 0.0), |sum, (&(re, im), (sin, cos))| {
                (sum.0 + re * cos - im * sin, sum.1 + re * sin + im * cos)
            })
        };
        (0..N * N).map(wave).collect()
    };
    for (field, purpose) in fields(3, "trees", Pattern::Hex, [-64, -64]).iter().zip(PURPOSES) {
        let corner: Vec<_> =
            (0..N * N).map(|at| (field[at / N * SIDE + at % N] - 0.5, 0.0)).collect();
        let spectrum = transform_and_transpose(&transform_and_transpose(&corner));
        let powers = spectrum.iter().map(|(re, im)| (re * re + im * im) * 12.0 / (N * N) as f64);
        // The greatest of 8,192 exponential draws passes 20 once in 60,000 times.
        assert!(powers.fold(0.0, f64::max) < 20.0, "{purpose}");
    }
}

#[test]
fn the_biome_is_spread_evenly_for_any_octaves() {
    for octaves in 1..=limits::BIOME_OCTAVES {
        let mut rules = Rules::new(octaves.into());
        rules.biome.octaves = octaves;
        let random = &mut Random(4);
        let mut values: Vec<_> =
            (0..50_000).map(|_| rules.biome_at(random.near([0.0; 2], 2e6)).unwrap()).collect();
        values.sort_by(f32::total_cmp);
        for (rank, value) in values.iter().enumerate() {
            assert!(
                (value - rank as f32 / 50_000.0).abs() < 0.012,
                "{octaves} octaves, at {value}"
            );
        }
    }
}

#[test]
fn a_biome_patch_is_about_its_size_across_in_every_direction() {
    let mut rules = Rules::new(5);
    rules.biome.size = 180.0;
    for degrees in [0.0f64, 20.0, 45.0, 65.0, 90.0, 135.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let along =
            (-20_000..20_000).map(|step| [cos, sin].map(|part| f64::from(step) * 10.0 * part));
        let values: Vec<_> = along.map(|point| rules.biome_at(point).unwrap()).collect();
        let crossings = values.windows(2).filter(|pair| (pair[0] > 0.5) != (pair[1] > 0.5)).count();
        let across = 400_000.0 / crossings as f64;
        assert!((across / 180.0 - 1.0).abs() < 0.12, "{across} m at {degrees}°");
        assert!(
            values.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.3),
            "a cliff at {degrees}°"
        );
    }
}
