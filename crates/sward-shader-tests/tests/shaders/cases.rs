//! Vertices of all kinds of instance in all kinds of wind, with what the CPU makes of them.

use bytemuck::{Pod, Zeroable, cast};
use sward::shader::*;
use sward::*;
use sward_scenes::{Random, Weather};

/// As the probes read it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Case {
    state: StateBlock,
    give: GiveBlock,
    fronts: FrontsBlock,
    batch: BatchBlock,
    origin: OriginBlock,
    rows: [[u32; 4]; 4],
    position: [f32; 4],
    normal: [f32; 4],
    weights: WindWeights,
    padding: f32,
    /// The eye, for the fade, and the distance that decides the detail.
    eye_meters: [f32; 4],
    format_pushes: [u32; 4],
}

pub(crate) struct Expected {
    /// With its position measured from the case's origin.
    pub(crate) swayed: Swayed,
    pub(crate) bound: f32,
    pub(crate) variation: f32,
    /// Of the instance, before it fades.
    pub(crate) height: f32,
}

#[derive(Default)]
pub(crate) struct Cases {
    pub(crate) cases: Vec<Case>,
    pub(crate) pushes: Vec<PushBlock>,
    pub(crate) expected: Vec<Expected>,
}

/// One instance: for the shader, and for the CPU with the share that its fade leaves and its
/// variation.
type Specimen = (Case, Transform, [f32; 2]);

/// Some scattered instances of a mesh near a point, on hills, tilted, and partly faded.
fn scattered(
    weather: &Weather,
    mesh: &str,
    origin: [f64; 3],
    random: &mut Random,
) -> Vec<Specimen> {
    let ([x, _, z], mut layer) = (weather.center, Layer::new("layer", mesh));
    (layer.spacing, layer.radius, layer.align) = (random.pick(&[0.7, 1.5, 6.5]), 4, true);
    layer.pattern = random.pick(&[Pattern::Hex, Pattern::Square]);
    layer.fade = random.chance(0.5).then_some(Fade::new(4.0, 25.0));
    let mut rules = weather.rules.clone();
    rules.layers.push(layer);
    let mut specimens = Vec::new();
    Preview::new(&rules, &random.ground([x, z]), Region::Around([x, z])).unwrap().for_each_batch(
        |batch| {
            for &instance in batch.instances().iter().step_by(4) {
                let placement = batch.placement(instance);
                let eye = [x, placement.position[1], z];
                let meters = (placement.position[0] - x).hypot(placement.position[2] - z);
                let mut case = Case { batch: batch.shader_block(origin), ..Case::zeroed() };
                case.rows[0] = instance.words();
                (0..3).for_each(|axis| case.eye_meters[axis] = (eye[axis] - origin[axis]) as f32);
                specimens.push((
                    case,
                    placement.into(),
                    [batch.fade_factor(meters), batch.variation(instance)],
                ));
            }
        },
    );
    specimens
}

/// A placed instance, or one in an engine's own format.
fn placed(center: [f64; 3], origin: [f64; 3], random: &mut Random) -> Specimen {
    let mut instance = Transform { id: random.bits(), ..random.instance(center) };
    let mut case =
        Case { origin: OriginBlock::new(origin), rows: cast(instance), ..Case::zeroed() };
    case.format_pushes[0] = random.pick(&[1, 1, 2]);
    if case.format_pushes[0] == 2 {
        for (axis, meters) in instance.position.iter_mut().enumerate() {
            let narrow = (*meters - origin[axis]) as f32;
            (case.rows[0][axis], *meters) = (narrow.to_bits(), origin[axis] + f64::from(narrow));
        }
    } else if center[0] == 0.0 && random.chance(0.3) {
        instance.position[0] = random.pick(&[0.0, -0.0, 1e-300, -1e-9, -1.0, 4.0, 0.5]);
        case.rows = cast(instance);
    }
    (case, instance, [1.0, if case.format_pushes[0] == 2 { 0.5 } else { instance.variation() }])
}

impl Cases {
    pub(crate) fn new() -> Self {
        let mut all = Self::default();
        for seed in 0..60 {
            let (random, mut weather) = (&mut Random(seed), Weather::random(seed, 70.0));
            if seed % 3 == 0 {
                for (mesh, name) in
                    weather.rules.meshes.iter_mut().zip(["grass", "bush", "conifer"])
                {
                    mesh.wind = WindProfile::built_in(name).map(Into::into);
                }
            }
            let mut wind = weather.planned();
            wind.advance(if seed % 10 == 0 { 3.6e6 } else { random.between(0.0, 30.0) });
            weather
                .rules
                .meshes
                .iter()
                .for_each(|mesh| all.add(&weather, wind.frame(), mesh, random));
        }
        all
    }

    fn add(&mut self, weather: &Weather, frame: WindFrame<'_>, mesh: &Mesh, random: &mut Random) {
        let origin = weather.center.map(|meters| meters + random.between(-8.0, 8.0));
        let on_hills = [origin[0], 0.0, origin[2]];
        let placed = (0..40).map(|_| placed(weather.center, origin, random)).collect();
        for (origin, specimens) in
            [(origin, placed), (on_hills, scattered(weather, &mesh.name, on_hills, random))]
        {
            let first_push = self.pushes.len() as u32;
            self.pushes.extend(frame.pushes(origin));
            for (mut case, instance, [left, variation]) in specimens {
                let ((position, weights), normal) = (random.vertex(mesh.bounds), random.unit());
                (case.state, case.give) =
                    (*frame.state(&mesh.name).unwrap(), *frame.give(&mesh.name).unwrap());
                (case.fronts, case.weights) = (*frame.fronts(), weights);
                [case.position, case.normal] = [position, normal].map(|[x, y, z]| [x, y, z, 0.0]);
                case.format_pushes[1..3].copy_from_slice(&[first_push, self.pushes.len() as u32]);
                let (meters, detail) = random.pick(&[
                    (0.0, 2.0),
                    (5.0, 2.0),
                    (12.5, 1.75),
                    (25.0, 1.0),
                    (37.5, 0.25),
                    (50.0, 0.0),
                ]);
                case.eye_meters[3] = meters;

                let faded =
                    Transform { scale: instance.scale.map(|factor| factor * left), ..instance };
                case.format_pushes[3] = u32::from(self.cases.len() % 4 == 3);
                let sway = match case.format_pushes[3] {
                    0 => frame.sway(&mesh.name, &faded).unwrap(),
                    _ => frame.sway_on_surface(&mesh.name, &faded).unwrap(),
                };
                let mut swayed = sway.vertex(position, normal, &weights, detail);
                (0..3).for_each(|axis| swayed.position[axis] -= origin[axis]);
                let height =
                    (mesh.bounds[1][1] - mesh.bounds[0][1]) as f32 * instance.scale[1].abs();
                self.expected.push(Expected { swayed, bound: sway.bound(), variation, height });
                self.cases.push(case);
            }
        }
    }

    /// The same with the zeroed blocks of a mesh that has no profile.
    pub(crate) fn without_wind(mut self) -> Self {
        for (case, Expected { swayed, bound, .. }) in self.cases.iter_mut().zip(&mut self.expected)
        {
            (case.state, case.give, *bound) = (StateBlock::default(), GiveBlock::default(), 0.0);
            (0..3).for_each(|axis| {
                swayed.position[axis] -= f64::from(std::mem::take(&mut swayed.displacement[axis]))
            });
        }
        self
    }
}
