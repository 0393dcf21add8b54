//! Levels with hidden nodes, levels of detail, collision meshes, skins and compression.

use glam::{Mat4, Vec3};
use serde_json::{Value, json};
use sward_io::WorldFile;

use crate::meshes::building::{Gltf, compressed};
use crate::meshes::parts::{hidden, pyramids};
use crate::meshes::poses::{add_skin, rigged, with_leaves};
use crate::surveys::world;

fn placed(level: &[u8], mesh: Option<&[u8]>, keys: &str) -> WorldFile {
    let shape = if mesh.is_some() { "file = 'mesh.glb'" } else { "size = [1, 1, 1]" };
    let text = format!(
        "flat = 0\n[meshes.m]\n{shape}\n[[placed]]\nname = 'p'\nmesh = 'm'\nfile = 'level.glb'\n{keys}"
    );
    world(&text, &[("level.glb", level), ("mesh.glb", mesh.unwrap_or_default())]).unwrap()
}

/// Each instance's id and X.
fn spots(level: &Gltf, mesh: Option<&[u8]>, keys: &str) -> Vec<(u64, f64)> {
    let world = placed(&level.glb(), mesh, keys);
    world.placed[0].transforms.iter().map(|one| (one.id, one.position[0])).collect()
}

fn at(name: &str, mesh: usize, x: i32) -> Value {
    json!({ "name": name, "mesh": mesh, "translation": [x, 0, 0] })
}

#[test]
fn a_node_that_is_left_out_is_no_instance_and_the_others_keep_their_ids() {
    let mut level = pyramids(json!([
        at("Tree-colonly", 3, 10),
        at("Tree_LOD0", 0, 10),
        at("Tree_LOD1", 1, 10),
        at("Tree_LOD0.001", 0, 20),
        at("Tree_LOD1.001", 1, 30),
        at("Tree_LOD1.002", 1, 20),
        at("Tree_LOD0.002", 0, 40),
        at("Tree_LOD0.003", 0, 50),
    ]));
    level.json["nodes"][6]["extensions"] = hidden();
    // The one at 30 is a far tree that has only a coarse level.
    assert_eq!(spots(&level, None, "node = 'Tree*'"), [(1, 10.0), (3, 20.0), (4, 30.0), (7, 50.0)]);
    assert_eq!(spots(&level, None, "node = '*LOD1*'"), [(0, 10.0), (1, 30.0), (2, 20.0)]);
    assert_eq!(spots(&level, None, "node = '*-colonly'"), [(0, 10.0)]);
    assert_eq!(spots(&level, None, "node = 'Tree_LOD0.002'"), [(0, 40.0)]);
    assert_eq!(spots(&level, None, "node = '*0.002'"), []);
    level.json["nodes"][4]["extensions"] = hidden();
    assert_eq!(spots(&level, None, ""), [(0, 10.0), (1, 20.0), (3, 50.0)]);
}

#[test]
fn hidden_copies_still_count_for_the_ids_after_them() {
    let (gltf, copies) = with_leaves();
    let mut first = copies.clone();
    first["KHR_node_visibility"] = json!({ "visible": false });
    let level = gltf.with_nodes(json!([{ "mesh": 1, "extensions": first }, { "mesh": 1, "extensions": copies }, at("", 1, 9)]));
    assert_eq!(spots(&level, None, ""), [(3, 2.0), (4, -2.0), (5, 0.0), (6, 9.0)]);
}

#[test]
fn a_tree_with_instanced_leaves_is_one_instance() {
    let tree = |x: i32, leaves: usize| json!({ "name": "Tree", "mesh": 0, "translation": [x, 0, 0], "children": [leaves] });
    let leaves = json!({ "mesh": 1, "extensions": with_leaves().1 });
    let mesh = with_leaves().0.with_nodes(json!([tree(0, 1), leaves])).glb();
    let level = with_leaves().0.with_nodes(json!([tree(10, 1), leaves, tree(20, 3), leaves]));
    assert_eq!(spots(&level, Some(&mesh), "node = 'Tree'"), [(0, 10.0), (3, 20.0)]);
}

#[test]
fn a_skinned_instance_stands_where_its_skeleton_does() {
    let joint = |x: i32, child: usize| json!({ "translation": [x, 0, 0], "children": [child] });
    let (tip, tree) = (
        json!({ "translation": [0, 2, 0] }),
        |skin: usize| json!({ "mesh": 0, "skin": skin, "translation": [99, 0, 0] }),
    );
    let mut level =
        rigged().with_nodes(json!([joint(10, 1), tip, tree(0), joint(20, 4), tip, tree(1)]));
    add_skin(&mut level, [0, 1]);
    add_skin(&mut level, [3, 4]);
    let mesh = rigged().with_nodes(json!([{ "mesh": 0 }])).glb();
    for mesh in [None, Some(&mesh[..])] {
        assert_eq!(spots(&level, mesh, ""), [(0, 10.0), (1, 20.0)]);
    }
}

#[test]
fn a_compressed_level_places_its_mesh_as_the_plain_one_does() {
    let folder = tempfile::tempdir().unwrap();
    let mesh = pyramids(json!([{ "mesh": 3, "scale": [3, 3, 3] }])).glb();
    let turned = json!({ "mesh": 3, "translation": [20, 1, 5], "rotation": [0, 0.6, 0, 0.8], "scale": [6, 6, 6] });
    let level = pyramids(json!([at("", 3, 10), turned])).glb();
    let matrices = |level: &[u8], mesh: &[u8]| {
        let world = placed(level, Some(mesh), "");
        assert_eq!(world.warnings, []);
        let mut all = Vec::from_iter(
            world.placed[0]
                .transforms
                .iter()
                .map(|one| Mat4::from_cols_array_2d(&one.matrix([0.0; 3]))),
        );
        all.sort_by(|a, b| a.w_axis.x.total_cmp(&b.w_axis.x));
        all
    };
    let wanted = matrices(&level, &mesh);
    assert!(wanted[1].transform_vector3(Vec3::Y).abs_diff_eq(2.0 * Vec3::Y, 1e-6));
    let paths = [("level.glb", &level), ("mesh.glb", &mesh)]
        .map(|(name, bytes)| crate::write(&folder, name, bytes));
    let [Some(packed_level), Some(packed_mesh)] =
        paths.clone().map(|path| compressed(&path, "gltfpack -cc -kn"))
    else {
        return;
    };
    let instanced = compressed(&paths[0], "gltfpack -cc -mi -ar 16").unwrap();
    for (level, mesh) in
        [(&packed_level, &mesh), (&level, &packed_mesh), (&instanced, &packed_mesh)]
    {
        let found = matrices(level, mesh);
        assert!(
            found.len() == 2 && found.iter().zip(&wanted).all(|(a, b)| a.abs_diff_eq(*b, 0.02)),
            "{found:?}"
        );
    }
    assert!(placed(&packed_level, None, "").warnings[0].message.contains("quantized"));
}

#[test]
fn ground_is_made_of_what_is_drawn_unless_its_node_names_another_part() {
    let mut level = pyramids(json!([
        at("Land_LOD0", 0, 0),
        at("Land_LOD1", 1, 0),
        at("UCX_Land", 2, 0),
        at("Roof", 3, 0),
        at("Land_LOD1.001", 1, 2),
    ]));
    level.json["nodes"][3]["extensions"] = hidden();
    let peaks = |keys: &str| {
        let text = format!("mesh = 'a.glb'\nspacing = 0.25\n{keys}");
        let ground = world(&text, &[("a.glb", &level.glb())]).unwrap().ground;
        [0.25, 2.25].map(|x| ground.sample([x, 0.0]).map(|sample| sample.height))
    };
    assert_eq!([peaks(""), peaks("node = 'Land*'")], [[Some(1.0), Some(2.0)]; 2]);
    assert_eq!(
        [peaks("node = 'UCX_*'"), peaks("node = 'Roof'")],
        [[Some(3.0), None], [Some(4.0), None]]
    );
}
