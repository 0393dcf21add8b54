//! Skins, morph targets and instancing within a mesh.

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

use super::building::{Gltf, assert_drawn_as_by_three_js, model, open, pyramid};

/// A pyramid 4 m tall, whose tip follows the second of two joints. That joint rests 2 m up.
pub(crate) fn rigged() -> Gltf {
    let mut gltf = Gltf::new();
    let points = pyramid(4.0);
    let share = |point: &[f32; 3]| {
        if point[1] > 0.0 { [0.25, 0.75, 0.0, 0.0] } else { [1.0, 0.0, 0.0, 0.0] }
    };
    let attributes = json!({
        "POSITION": gltf.floats(&points),
        "NORMAL": gltf.floats(&[[0.0, 1.0, 0.0]; 12]),
        "JOINTS_0": gltf.joints(&[[0, 1, 0, 0]; 12]),
        "WEIGHTS_0": gltf.floats(&Vec::from_iter(points.iter().map(share))),
    });
    let lift = |by: f32| Vec::from_iter(points.iter().map(|point| [0.0, by * point[1], by]));
    let targets = [0.5, -0.125].map(|by| json!({ "POSITION": gltf.floats(&lift(by)) }));
    gltf.push(
        "meshes",
        json!({ "primitives": [{ "attributes": attributes, "targets": targets }] }),
    );
    gltf
}

pub(crate) fn add_skin(gltf: &mut Gltf, joints: [usize; 2]) {
    let binds = [0.0, -2.0].map(|y| Mat4::from_translation(Vec3::Y * y).to_cols_array());
    let binds = gltf.floats(&binds);
    gltf.push("skins", json!({ "joints": joints, "inverseBindMatrices": binds }));
}

pub(crate) fn posed() -> Gltf {
    let mut gltf = rigged().with_nodes(json!([
        { "mesh": 0, "skin": 0, "scale": [0.01, 0.01, 0.01], "translation": [7, 7, 7], "weights": [0.5, 1] },
        { "name": "Armature", "children": [2], "scale": [2, 2, 2], "rotation": [0, 0.6, 0, 0.8] },
        { "children": [3], "translation": [0.5, 0, 0] },
        { "translation": [0, 2, 0], "rotation": Quat::from_rotation_z(0.7).to_array() },
    ]));
    add_skin(&mut gltf, [2, 3]);
    gltf
}

#[test]
fn the_cases_of_a_skin_a_whole_float_and_an_animation_pointer_have_their_right_sizes() {
    let Some(cases) = sward_scenes::shared("cases") else { return };
    for (name, triangles, [x, y, z]) in [
        ("skinned/tree.glb", 48, [1.0, 4.0, 1.0]),
        ("count-as-float/crate.gltf", 12, [0.5, 2.0, 0.5]),
        ("animation-pointer/tree.glb", 48, [1.0, 4.0, 1.0]),
        ("lods-in-one-file/tree.glb", 96, [1.5, 6.0, 1.5]),
    ] {
        let file = crate::open_mesh(cases.join(name)).unwrap();
        assert_eq!(
            (file.bounds(), file.warnings()),
            ([[-x, 0.0, -z], [x, y, z]], &[][..]),
            "{name}"
        );
        assert_eq!(model(&file).variants[0][0].triangle_count(), triangles, "{name}");
    }
}

#[test]
fn a_written_height_wins_over_a_skin() {
    let Some(path) = sward_scenes::shared("cases/skinned/tree.glb") else { return };
    let mut def = sward_io::MeshDef::default();
    def.height = Some(10.0);
    assert_eq!(sward_io::MeshFile::open(&path, &def).unwrap().bounds()[1], [2.5, 10.0, 2.5]);
    (def.height, def.scale) = (None, Some(100.0));
    assert!(
        sward_io::MeshFile::open(&path, &def).unwrap().warnings()[0].message.contains("its skin")
    );
}

#[test]
fn a_skin_bends_a_mesh_after_its_morph_targets_and_turns_its_normals() {
    let glb = posed().glb();
    assert_drawn_as_by_three_js(&glb, "a posed skin");
    let model = model(&open(&glb, None).unwrap());
    let tip = model.variants[0][0].vertices[2];
    let bent = (0.25 * Vec3::Y + 0.75 * (Quat::from_rotation_z(0.7) * Vec3::Y)).normalize();
    assert!(Vec3::from(tip.normal).abs_diff_eq(Quat::from_xyzw(0.0, 0.6, 0.0, 0.8) * bent, 1e-5));
}

#[test]
fn a_meshs_morph_weights_hold_unless_its_node_has_its_own() {
    let mut gltf = rigged().with_nodes(json!([
        { "mesh": 0 },
        { "mesh": 0, "weights": [0, 2], "translation": [3, 0, 0] },
    ]));
    gltf.json["meshes"][0]["weights"] = json!([1, 0]);
    assert_eq!(
        open(&gltf.glb(), Some("0")).unwrap().bounds(),
        [[-1.0, 0.0, -0.5], [1.0, 6.0, 1.5]]
    );
    assert_eq!(
        open(&gltf.glb(), Some("1")).unwrap().bounds(),
        [[-1.0, 0.0, -1.25], [1.0, 3.0, 0.75]]
    );
    assert_drawn_as_by_three_js(&gltf.glb(), "morph weights");
}

#[test]
fn a_damaged_skin_is_refused_with_its_cause() {
    type Spoil = fn(&mut Value);
    let cases: [(Spoil, &str); 5] = [
        (|json| json["nodes"][0]["skin"] = 3.into(), "names skin 3"),
        (|json| json["skins"][0]["joints"] = json!([2, 9]), "the joint 9"),
        (|json| json["skins"][0]["joints"] = json!([2]), "names joint 1, of 1"),
        (|json| json["skins"][0]["joints"] = json!([1, 2, 3]), "an inverse bind matrix for each"),
        (|json| json["accessors"][4]["count"] = 3.into(), "a morph target of another length"),
    ];
    for (spoil, cause) in cases {
        let mut gltf = posed();
        spoil(&mut gltf.json);
        let error = open(&gltf.glb(), None).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

/// Meshes 0 and 1 are a trunk and a leaf. It also gives the extension that makes three leaves.
pub(crate) fn with_leaves() -> (Gltf, Value) {
    let mut gltf = Gltf::new();
    gltf.pyramid(5.0);
    gltf.pyramid(0.5);
    let attributes = json!({
        "TRANSLATION": gltf.floats(&[[2.0, 3.0, 0.0], [-2.0, 4.0, 1.0], [0.0, 6.0, -3.0]]),
        "ROTATION": gltf.floats(&[[0.0, 0.0, 0.0, 1.0], [0.6, 0.0, 0.0, 0.8], [0.0, 0.8, 0.0, 0.6]]),
        "SCALE": gltf.floats(&[[1.0; 3], [0.5; 3], [-1.0, 2.0, 1.0]]),
    });
    gltf.json["extensionsUsed"] = json!(["EXT_mesh_gpu_instancing"]);
    (gltf, json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } }))
}

#[test]
fn instanced_leaves_are_part_of_their_tree() {
    let (gltf, copies) = with_leaves();
    let nodes = json!([{ "mesh": 0, "children": [1], "scale": [2, 2, 2] }, { "mesh": 1, "extensions": copies }]);
    let glb = gltf.with_nodes(nodes).glb();
    let file = open(&glb, None).unwrap();
    assert_eq!((model(&file).variants[0][0].triangle_count(), file.warnings()), (16, &[][..]));
    assert_drawn_as_by_three_js(&glb, "instanced leaves");
}

#[test]
fn the_key_instancing_settles_whether_copies_alone_are_one_mesh() {
    let (gltf, copies) = with_leaves();
    let glb = gltf.with_nodes(json!([{ "mesh": 1, "extensions": copies }])).glb();
    for (keys, triangles, warnings) in
        [("", 4, 1), ("instancing = false", 4, 0), ("instancing = true", 12, 0)]
    {
        let text = format!("flat = 0\n[meshes.m]\nfile = 'a.glb'\n{keys}");
        let world = crate::surveys::world(&text, &[("a.glb", &glb)]).unwrap();
        assert_eq!(world.model("m").unwrap().unwrap().variants[0][0].triangle_count(), triangles);
        assert_eq!(world.warnings.len(), warnings, "{keys}");
        assert!(world.warnings.iter().all(|warning| warning.message.contains("`instancing`")));
    }
}
