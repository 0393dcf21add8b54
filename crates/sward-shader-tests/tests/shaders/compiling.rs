//! The example shaders compile, and see the blocks as Rust lays them out.

use std::collections::BTreeMap;
use std::mem::offset_of;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Handle, Module, Type, TypeInner};
use sward::shader::{self, *};
use sward_shader_tests::{glslang, run};

use crate::needs;

const GLSL: &str = include_str!("../../../sward/examples/shaders/plant.vert");
const HLSL: &str = include_str!("../../../sward/examples/shaders/plant.hlsl");
const WGSL: &str = include_str!("../../../sward/examples/shaders/plant.wgsl");

type Offsets = BTreeMap<String, usize>;

/// The state's twelve rows, as the format fixes them.
fn rows() -> Offsets {
    let level = |name: &str, last: [&str; 4]| {
        let members = [
            ("noise_position", 0),
            ("independence", 12),
            (last[0], 16),
            (last[1], 20),
            (last[2], 24),
            (last[3], 28),
        ];
        members.map(|(member, offset)| (format!("{name}.{member}"), offset))
    };
    let mut rows = Offsets::new();
    for (row, name) in [(3, "shared_level"), (5, "branch1"), (7, "branch2")] {
        rows.extend(
            level(name, ["bend", "oscillation", "turbulence", "flexibility"])
                .map(|(key, at)| (key, 16 * row + at)),
        );
    }
    rows.extend(
        level("ripple", ["planar", "directional", "flexibility", "shimmer"])
            .map(|(key, at)| (key, 16 * 9 + at)),
    );
    let plain = [
        ("direction", 0, 0),
        ("strength", 0, 3),
        ("bounds_min", 1, 0),
        ("height_start", 1, 3),
        ("bounds_max", 2, 0),
        ("branch1_stretch_limit", 2, 3),
        ("branch2_stretch_limit", 11, 0),
        ("padding_x", 11, 1),
        ("padding_y", 11, 2),
        ("padding_z", 11, 3),
    ];
    rows.extend(plain.map(|(name, row, column)| (name.to_owned(), 16 * row + 4 * column)));
    rows
}

#[test]
fn rust_lays_out_the_state_in_its_twelve_rows() {
    macro_rules! offsets {
        ($($($field:ident).+),*) => { [$((stringify!($($field).+), offset_of!(StateBlock, $($field).+))),*] };
    }
    macro_rules! levels {
        ($($level:ident),*) => {
            [$(offsets!($level.noise_position, $level.independence, $level.bend, $level.oscillation, $level.turbulence, $level.flexibility)),*].concat()
        };
    }
    let plain = offsets!(
        direction,
        strength,
        bounds_min,
        height_start,
        bounds_max,
        branch1_stretch_limit,
        branch2_stretch_limit
    );
    let ripple = offsets!(
        ripple.noise_position,
        ripple.independence,
        ripple.planar,
        ripple.directional,
        ripple.flexibility,
        ripple.shimmer
    );
    let all = [&plain[..], &ripple, &levels!(shared, branch1, branch2)].concat();
    let in_rust: Offsets = all
        .iter()
        .map(|(name, at)| {
            (name.replace(char::is_whitespace, "").replace("shared", "shared_level"), *at)
        })
        .collect();
    let mut expected = rows();
    expected.retain(|name, _| !name.starts_with("padding"));
    assert_eq!((in_rust, size_of::<StateBlock>()), (expected, 192));
}

fn add_members(
    module: &Module,
    name: String,
    start: usize,
    kind: Handle<Type>,
    offsets: &mut Offsets,
) {
    let TypeInner::Struct { members, .. } = &module.types[kind].inner else {
        offsets.insert(name, start);
        return;
    };
    for member in members {
        let path = format!("{name}.{}", member.name.as_deref().unwrap());
        add_members(module, path, start + member.offset as usize, member.ty, offsets);
    }
}

/// Checks what a compiler made of the example's two uniform blocks.
fn check_layout(module: &Module) {
    let mut offsets = Offsets::new();
    for (_, block) in module
        .global_variables
        .iter()
        .filter(|(_, global)| global.space == naga::AddressSpace::Uniform)
    {
        add_members(module, String::new(), 0, block.ty, &mut offsets);
    }
    let state = offsets
        .iter()
        .filter_map(|(name, at)| Some((name.strip_prefix(".state.")?.to_owned(), *at)));
    assert_eq!(state.collect::<Offsets>(), rows());
    let batch = size_of::<StateBlock>() + size_of::<GiveBlock>();
    assert_eq!(
        [".give.shared_level", ".batch.offset", ".batch.variation", ".pushes"]
            .map(|name| offsets[name]),
        [
            size_of::<StateBlock>(),
            batch,
            batch + size_of::<BatchBlock>() - 4,
            80 + size_of::<FrontsBlock>()
        ]
    );
}

#[test]
fn the_wgsl_example_is_valid_and_has_the_layout() {
    let module = naga::front::wgsl::parse_str(&[shader::WGSL, WGSL].concat()).unwrap();
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    check_layout(&module);
}

#[test]
fn the_glsl_and_hlsl_examples_compile_with_the_layout() {
    if needs("glslangValidator") {
        for (language, example) in [(Language::Glsl, GLSL), (Language::Hlsl, HLSL)] {
            let spirv = glslang(language, "vert", example);
            check_layout(&naga::front::spv::parse_u8_slice(&spirv, &Default::default()).unwrap());
        }
    }
}

/// It follows Microsoft's FXC more closely than `glslang` does.
#[test]
fn the_hlsl_example_compiles_with_vkd3d_for_shader_models_4_and_5() {
    if needs("vkd3d-compiler") {
        let source = shader::source(Language::Hlsl) + HLSL;
        for profile in ["vs_4_0", "vs_5_0"] {
            let line = format!("vkd3d-compiler -x hlsl -b dxbc-tpf -p {profile} -o out plant.hlsl");
            let code = run(&line, &[("plant.hlsl", source.as_bytes())], Some("out"));
            assert!(code.starts_with(b"DXBC"));
        }
    }
}

#[test]
fn the_glsl_compiles_as_the_oldest_versions_and_when_included_twice() {
    if needs("glslangValidator") {
        for version in ["330 core", "300 es"] {
            let library = shader::source(Language::Glsl);
            let source = format!("#version {version}\n{library}{library}{GLSL}");
            run("glslangValidator plant.vert", &[("plant.vert", source.as_bytes())], None);
        }
    }
}

/// With no Metal compiler to ask, `naga`'s list stands in: it renames what Metal reserves.
#[test]
fn no_name_is_reserved_in_metal() {
    let module = naga::front::wgsl::parse_str(shader::WGSL).unwrap();
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    let (msl, _) =
        naga::back::msl::write_string(&module, &info, &Default::default(), &Default::default())
            .unwrap();
    let words = msl.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let renamed = words.filter_map(|word| word.strip_suffix('_'));
    // It also marks names that end in a digit.
    let reserved: std::collections::BTreeSet<_> =
        renamed.filter(|word| word.ends_with(char::is_alphabetic)).collect();
    assert_eq!(reserved, [].into());
}
