//! Each language's library against the CPU's version, which is the reference.

use sward::shader::Language;

use crate::cases::{Cases, Expected};
use crate::languages::Probe;

const PROBE: Probe = Probe {
    wgsl: include_str!("probes/probe.wgsl"),
    body: include_str!("probes/body.inc"),
    clang_flags: "",
};

fn results_in(language: Language, cases: &Cases) -> Option<Vec<u8>> {
    let inputs = [bytemuck::cast_slice(&cases.cases), bytemuck::cast_slice(&cases.pushes)];
    PROBE.run(language, inputs, cases.cases.len())
}

/// The greatest errors: of positions, displacements and bounds as shares of the plant's height,
/// and of normals.
fn errors(cases: &Cases, results: &[u8]) -> [f64; 2] {
    assert_eq!(results.len(), 48 * cases.expected.len());
    let mut worst = [0.0f64; 2];
    for (result, Expected { swayed, bound, variation, height }) in
        results.chunks(48).zip(&cases.expected)
    {
        let [position, normal, displacement]: [[f32; 4]; 3] = bytemuck::pod_read_unaligned(result);
        assert_eq!(position[3], *variation);
        let apart = |a: [f32; 4], b: [f64; 3]| {
            (0..3).map(|i| (f64::from(a[i]) - b[i]).powi(2)).sum::<f64>().sqrt()
        };
        let meters = [
            apart(position, swayed.position),
            apart(displacement, swayed.displacement.map(f64::from)),
            (displacement[3] - bound).abs().into(),
        ];
        let tilt = apart(normal, swayed.normal.map(f64::from));
        assert!(meters.iter().chain([&tilt]).all(|error| error.is_finite()), "{swayed:?}");
        worst = [
            meters.iter().fold(worst[0], |most, error| most.max(error / f64::from(*height))),
            worst[1].max(tilt),
        ];
    }
    worst
}

/// Each probe also chooses a LOD, for as many pixels as its case's index.
fn check_lods(results: &[u8]) {
    let lods = sward::draw::Lods::new(&[80.0, 20.0, 5.0]);
    for (result, pixels) in results.chunks(48).zip(0..200u8) {
        let ramp = |from: f32| ((f32::from(pixels) - from) / (from / 2.0)).clamp(0.0, 1.0);
        let expected = 4.0 * lods.lod(pixels.into()) as f32 + ramp(80.0) + ramp(20.0);
        let found: f32 = bytemuck::pod_read_unaligned(&result[28..32]);
        assert!((found - expected).abs() < 1e-4, "{found} for {pixels} pixels");
    }
}

fn check(cases: &Cases, results: &[u8]) {
    check_lods(results);
    let moved = cases.expected.iter().filter(|e| e.swayed.displacement[0].abs() > 0.01 * e.height);
    assert!(moved.count() > cases.cases.len() / 2 && cases.pushes.len() > 1000);
    let [share, tilt] = errors(cases, results);
    println!(
        "{} vertices agree within {:.4}% of the height, and normals within {tilt:.5}",
        cases.cases.len(),
        100.0 * share
    );
    assert!(share < 1e-4 && tilt < 1e-3);
}

fn agrees(language: Language) {
    let cases = Cases::new();
    results_in(language, &cases).inspect(|results| check(&cases, results));
}

#[test]
fn the_wgsl_agrees_with_the_cpu_within_a_ten_thousandth_of_the_height() {
    agrees(Language::Wgsl);
}

#[test]
fn zeroed_blocks_draw_a_mesh_still() {
    let cases = Cases::new().without_wind();
    results_in(Language::Wgsl, &cases)
        .inspect(|results| assert!(errors(&cases, results)[0] < 1e-4));
}

#[test]
fn the_glsl_agrees_with_the_cpu() {
    agrees(Language::Glsl);
}

#[test]
fn the_hlsl_agrees_with_the_cpu() {
    agrees(Language::Hlsl);
}

#[test]
fn the_msl_compiled_as_cpp_agrees_with_the_cpu() {
    agrees(Language::Msl);
}
