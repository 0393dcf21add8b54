//! Each language's tints against the CPU's, near the origin and 9,000 km from it.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable, cast};
use sward::draw::{Camera, DrawDef, DrawSet, Layout};
use sward::shader::*;
use sward::*;
use sward_scenes::{Random, Shape};

use crate::languages::Probe;

const PROBE: Probe = Probe {
    wgsl: include_str!("probes/tint.wgsl"),
    body: include_str!("probes/tint.inc"),
    clang_flags: "-Wno-unused-function",
};

/// As the probes read it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct TintCase {
    tint: TintBlock,
    batch: BatchBlock,
    origin: OriginBlock,
    rows: [[u32; 4]; 4],
    mask_is_placed: [f32; 4],
}

/// A case, with its color in sRGB and in linear light.
type Specimen = (TintCase, [u8; 3], [f32; 3]);

/// The instances of a tinted layer on bumpy ground around a point, as scattered and as placed ones.
fn specimens(tint: Tint, center @ [x, z]: [f64; 2], random: &mut Random) -> Vec<Specimen> {
    let (mut rules, mut layer, mut def) =
        (Rules::new(11), Layer::new("lawn", "tuft"), GroundDef::default());
    let mut values = |low, high| Vec::from_iter((0..81).map(|_| random.between(low, high) as f32));
    let mut mask = Mask::from_values("wet", 9, &values(0.0, 1.0)).unwrap();
    (def.origin, def.spacing) = ([x - 40.0, z - 40.0], [10.0; 2]);
    (mask.origin, mask.spacing) = (def.origin, def.spacing);
    (layer.spacing, layer.radius, layer.tint) = (5.3, 4, Some(tint));
    (rules.meshes, rules.layers) = (vec![Mesh::from_size("tuft", [1.0; 3])], vec![layer]);
    rules.masks.push(mask);
    let ground = Ground::from_heights(def, 9, &values(1480.0, 1530.0)).unwrap();
    let world = World::new(rules.clone(), ground, WorldDef::default()).unwrap();

    let (tinter, origin) = (world.tinter("lawn").unwrap(), [x - 130.7, 1432.1, z + 71.3]);
    let (tint, mut all) = (tinter.shader_block(origin), Vec::new());
    world.preview(&rules, Region::Around(center)).unwrap().for_each_batch(|batch| {
        for &instance in batch.instances() {
            let one @ Placement { position: at, .. } = batch.placement(instance);
            let (mask, placed) =
                (world.mask_at("wet", [at[0], at[2]]).unwrap(), Transform::from(one));
            let forms =
                [([instance.words(); 4], one.variation), (cast(placed), placed.variation())];
            for ((rows, variation), is_placed) in forms.into_iter().zip([0.0, 1.0]) {
                let (batch, origin) = (batch.shader_block(origin), OriginBlock::new(origin));
                let case = TintCase {
                    tint,
                    batch,
                    origin,
                    rows,
                    mask_is_placed: [mask, is_placed, 0.0, 0.0],
                };
                all.push((case, tinter.color(at, variation), tinter.linear_color(at, variation)));
            }
        }
    });
    all
}

/// The instances on a ball, as the draw layer packs them.
fn on_a_surface() -> Vec<Specimen> {
    let (mut rules, mut layer) = (Rules::new(11), Layer::new("moss", "tuft"));
    layer.on.push("rock".into());
    layer.tint = Some(Tint::new([[9, 200, 40], [255, 0, 90]], TintBy::Noise(3.0)));
    (rules.meshes, rules.layers) = (vec![Mesh::from_size("tuft", [1.0; 3])], vec![layer]);
    rules.surfaces.push(Shape::ball(6.0, 4).surface("rock"));
    let mut world = World::new(rules, Ground::none(), WorldDef::default()).unwrap();
    world.add_viewer(Viewer::at([0.0; 3])).unwrap();
    world.settle();
    let (tinter, mut def) = (world.tinter("moss").unwrap(), DrawDef::default());
    def.layout = Layout::Packed;
    let mut set = DrawSet::new(def);
    set.settle(&world, &Camera::orthographic([0.0; 3], 1.0)).for_each(drop);
    let all = world.batches().flat_map(|(_, it)| it.instances().iter().map(move |&one| (it, one)));
    let colors =
        BTreeMap::from_iter(all.map(|(it, one)| (it.placement(one).id, tinter.color_of(&it, one))));
    let records = set.parts().flat_map(|part| part.packed_bytes().chunks(64).take(part.count()));
    let specimen = |bytes: &[u8]| {
        let one: Transform = bytemuck::pod_read_unaligned(bytes);
        let (tint, color) = (tinter.shader_block([0.0; 3]), colors[&one.id]);
        let case = TintCase {
            tint,
            rows: cast(one),
            mask_is_placed: [0.0, 1.0, 1.0, 0.0],
            ..Zeroable::zeroed()
        };
        let linear = |byte: u8| {
            let share = f32::from(byte) / 255.0;
            if share < 0.04045 { share / 12.92 } else { ((share + 0.055) / 1.055).powf(2.4) }
        };
        (case, color, color.map(linear))
    };
    records.map(specimen).collect()
}

fn agrees(language: Language) {
    let (random, mut all) = (&mut Random(5), on_a_surface());
    assert!(all.len() > 200);
    let kinds = [
        TintBy::Random,
        TintBy::Noise(9.0),
        TintBy::Noise(333.0),
        TintBy::Altitude([1490.0, 1520.0]),
        TintBy::Mask("wet".to_owned()),
    ];
    for center in [[0.0; 2], [-4090.0, 8200.0], [9_000_000.3, -8_765_432.1]] {
        for (by, count) in kinds.iter().flat_map(|by| [1, 2, 5, 16].map(|count| (by, count))) {
            let colors =
                Vec::from_iter((0..count).map(|_| [(); 3].map(|()| random.below(256) as u8)));
            all.extend(specimens(Tint::new(colors, by.clone()), center, random));
        }
    }
    all.push((TintCase { tint: TintBlock::default(), ..all[0].0 }, [255; 3], [1.0; 3]));
    assert!(all.len() > 5000);

    let cases = Vec::from_iter(all.iter().map(|specimen| specimen.0));
    let inputs = [bytemuck::cast_slice(&cases), &[0; size_of::<PushBlock>()]];
    let Some(results) = PROBE.run(language, inputs, cases.len()) else { return };
    assert_eq!(results.len(), 48 * all.len());
    for (result, (case, bytes, linear)) in results.chunks(48).zip(&all) {
        let [found, found_linear, _]: [[f32; 4]; 3] = bytemuck::pod_read_unaligned(result);
        // The CPU rounds to whole bytes, and the shader does not.
        let is_close = |i: usize| {
            (255.0 * found[i] - f32::from(bytes[i])).abs() < 0.6
                && (found_linear[i] - linear[i]).abs() < 0.0055
        };
        assert!((0..3).all(is_close), "{found:?} for {bytes:?}, with {:?}", case.tint);
    }
}

#[test]
fn the_wgsl_tints_as_the_cpu_does() {
    agrees(Language::Wgsl);
}

#[test]
fn the_glsl_tints_as_the_cpu_does() {
    agrees(Language::Glsl);
}

#[test]
fn the_hlsl_tints_as_the_cpu_does() {
    agrees(Language::Hlsl);
}

#[test]
fn the_msl_compiled_as_cpp_tints_as_the_cpu_does() {
    agrees(Language::Msl);
}
