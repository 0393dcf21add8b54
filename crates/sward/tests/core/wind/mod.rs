//! The wind. The shader library has a crate of tests to itself.

mod easing;
mod local;
mod motion;
mod profiles;
mod snapshots;
mod timeline;

use sward::shader::StateBlock;
use sward::*;

const PLANT: &str = "plant";

fn rules_of(profile: WindProfile, height: f64) -> Rules {
    let mut mesh = Mesh::from_size(PLANT, [0.6 * height, height, 0.6 * height]);
    mesh.wind = Some(profile.into());
    let mut rules = Rules::new(3);
    rules.meshes.push(mesh);
    rules
}

fn blowing(strength: f64) -> WindDef {
    let mut def = WindDef::default();
    def.strength = strength;
    def
}

/// One mesh in a wind toward +X.
fn wind_of(profile: WindProfile, height: f64, strength: f64) -> Wind {
    Wind::new(&rules_of(profile, height), &blowing(strength)).unwrap()
}

/// The same with no gusts and no fronts.
fn steady(mut profile: WindProfile, height: f64, strength: f64) -> Wind {
    let mut def = blowing(strength);
    (profile.gusts.strength, def.air_gusts.strength, def.fronts.strength) =
        ([0.0; 2], [0.0; 2], 0.0);
    Wind::new(&rules_of(profile, height), &def).unwrap()
}

fn state(wind: &Wind) -> StateBlock {
    *wind.frame().state(PLANT).unwrap()
}

/// The displacement of the top of an upright plant.
fn tip_at(wind: &Wind, position: [f64; 3]) -> [f64; 3] {
    let sway = wind.frame().sway(PLANT, &Transform::new(0, position)).unwrap();
    let top = [0.0, state(wind).bounds_max[1], 0.0];
    sway.vertex(top, [0.0; 3], &WindWeights::default(), 2.0).displacement.map(f64::from)
}

/// What `read` says at each frame from one time to another.
fn trace<T>(
    wind: &mut Wind,
    [from, to]: [f64; 2],
    fps: f64,
    mut read: impl FnMut(&mut Wind) -> T,
) -> Vec<T> {
    let frame = |frame: u32| {
        wind.advance(from + f64::from(frame) / fps);
        read(wind)
    };
    (0..=((to - from) * fps).round() as u32).map(frame).collect()
}

fn apart(a: [f64; 3], b: [f64; 3]) -> f64 {
    glam::DVec3::from(a).distance(b.into())
}

fn most(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().inspect(|value| assert!(value.is_finite())).fold(0.0, f64::max)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The longest step of a path.
fn longest_step(path: &[[f64; 3]]) -> f64 {
    most(path.windows(2).map(|pair| apart(pair[0], pair[1])))
}

fn complaint<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    match result.unwrap_err() {
        Error::Invalid(problems) => {
            problems.iter().map(|p| format!("{}: {p}", p.path)).collect::<Vec<_>>().join("\n")
        }
        other => other.to_string(),
    }
}
