//! The size of the shader library's functions, as optimized SPIR-V.

use std::collections::HashMap;

use sward::shader::Language;
use sward_shader_tests::{glslang, has, run as run_tool};

use crate::job::Job;
use crate::report::{Target, figure, heading};

/// Everything comes from a buffer and goes to one, so that nothing is folded away.
const BUFFER: &str = "layout(std430) buffer Data {
    SwardState state; SwardGive give; SwardFronts fronts; SwardPush push; SwardBatch batch;
    SwardOrigin origin; uvec4 rows[4]; SwardInstance plant; SwardAir air; SwardSway sway;
    vec3 position; vec3 normal; SwardWeights weights;
    SwardInstance unpacked; SwardAir pushed; SwardSway swayed; vec3 moved; vec3 turned;
};";

/// Instructions that only name, fetch, regroup or jump.
const FREE: [&str; 13] = [
    "OpFunction",
    "OpLabel",
    "OpVariable",
    "OpAccessChain",
    "OpLoad",
    "OpPhi",
    "OpUndef",
    "OpBitcast",
    "OpCompositeExtract",
    "OpCompositeInsert",
    "OpCompositeConstruct",
    "OpVectorShuffle",
    "OpCopyObject",
];

/// The arithmetic instructions of some GLSL, and the same with each part of a vector counted.
fn count(statements: &str) -> [usize; 2] {
    let spirv =
        glslang(Language::Glsl, "comp", &format!("{BUFFER}\nvoid main() {{ {statements} }}"));
    let line = "spirv-opt -O in.spv -o out.spv && spirv-dis --raw-id out.spv";
    let text = String::from_utf8(run_tool(line, &[("in.spv", &spirv)], None)).unwrap();
    let (mut widths, mut counts, mut is_in_function) = (HashMap::new(), [0; 2], false);
    for words in text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()) {
        let [id, "=", operation, kind, ref operands @ ..] = words[..] else { continue };
        let width_of = |id: &str| widths.get(id).copied().unwrap_or(1);
        let width =
            if operation == "OpTypeVector" { operands[0].parse().unwrap() } else { width_of(kind) };
        is_in_function |= operation == "OpFunction";
        if is_in_function && !FREE.contains(&operation) {
            // A dot product or a length is as wide as what it is taken of.
            let widest = operands.iter().map(|id| width_of(id)).fold(width, usize::max);
            counts =
                [counts[0] + 1, counts[1] + if operands.contains(&"Cross") { 6 } else { widest }];
        }
        widths.insert(id, width);
    }
    counts
}

pub(crate) fn run(_: &Job, _: usize) {
    heading("The shader library, in arithmetic instructions of SPIR-V, and in scalar operations");
    if !has("glslangValidator") || !has("spirv-opt") {
        return sward_scenes::skip("glslangValidator and spirv-opt");
    }
    let vertex = |detail: &str| {
        format!(
            "SwardMoved m = sward_move(state, give, plant, sway, position, normal, weights, {detail}); moved = m.position; turned = m.normal;"
        )
    };
    let still = "moved = plant.position + sward_rotate(plant.rotation, position * plant.scale);
        turned = sward_rotate(plant.rotation, sward_unit(normal / plant.scale));";
    for (what, statements) in [
        ("A vertex with no wind, for comparison", still),
        ("A vertex at detail 0: shared", &vertex("0.0")),
        ("A vertex at detail 1: and branches", &vertex("1.0")),
        ("A vertex at detail 2: and ripple", &vertex("2.0")),
        (
            "An instance: unpacking a scattered one",
            "unpacked = sward_unpack_scattered(batch, rows[0]);",
        ),
        (
            "An instance: unpacking a placed one",
            "unpacked = sward_unpack_placed(origin, rows[0], rows[1], rows[2], rows[3]);",
        ),
        (
            "An instance: fronts and sway",
            "swayed = sward_sway(state, give, plant, sward_air(state, fronts, plant));",
        ),
        ("An instance: a push, all branches counted", "pushed = sward_push(air, push, plant);"),
    ] {
        let [instructions, scalars] = count(statements);
        figure(what, instructions as f64, &format!("({scalars})"), Target::None);
    }
}
