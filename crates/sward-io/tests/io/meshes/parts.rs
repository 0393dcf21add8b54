//! Hidden nodes, levels of detail and collision meshes, in a mesh's file.

use serde_json::{Value, json};

use super::building::{Gltf, open};

/// Mesh `n` is a pyramid `n + 1` meters tall.
pub(crate) fn pyramids(nodes: Value) -> Gltf {
    let mut gltf = Gltf::new();
    (1..=4u8).for_each(|height| _ = gltf.pyramid(height.into()));
    gltf.with_nodes(nodes)
}

pub(crate) fn hidden() -> Value {
    json!({ "KHR_node_visibility": { "visible": false } })
}

fn height(gltf: &Gltf, node: Option<&str>) -> f64 {
    open(&gltf.glb(), node).unwrap().bounds()[1][1]
}

fn pair(first: &str, second: &str) -> Gltf {
    pyramids(
        json!([{ "name": second, "mesh": 1, "translation": [1, 0, 0] }, { "name": first, "mesh": 0 }]),
    )
}

#[test]
fn a_coarser_level_or_a_collision_mesh_is_left_out_unless_it_is_named() {
    let levels = [
        ["Tree_LOD0", "Tree_LOD1"],
        ["tree_lod0", "TREE_LOD1"],
        ["Tree_Lod0", "Tree_lOd1"],
        ["Tree_LOD0.001", "Tree_LOD1.004"],
        ["Tree_LOD0 (1)", "Tree_LOD2 (1)"],
        ["Tree", "Tree_LOD1"],
        ["Tree.001", "Tree-lod1.001"],
        ["Tree_LOD2", "Tree_LOD10"],
        ["Oak_01_LOD0", "Oak_01_LOD1"],
        ["OakLOD0", "OakLOD1"],
        ["Tree.LOD.0", "Tree.LOD.1"],
        ["LOD0", "LOD1"],
        ["LOD_0", "lod_1"],
        ["LOD0_Tree", "LOD1_Tree"],
        ["Tree_LOD0_Bark_0", "Tree_LOD1_Atlas_0"],
        ["Tree_LOD0", "Tree_Billboard"],
        ["Tree_LOD0", "Billboard"],
        ["Tree", "Tree_Impostor"],
    ];
    let helpers = [
        "UCX_Tree",
        "ucx_Tree_01",
        "UBX_Tree_00",
        "USP_Tree",
        "UCP_Tree.001",
        "MCDCX_Tree",
        "Tree-colonly",
        "Tree_COLONLY.002",
        "Tree$ConvColOnly",
        "Tree-occonly",
        "Tree-navmesh",
        "Tree-noimp",
        "Tree_Collider",
        "TreeCollision",
        "Tree_collision_mesh",
        "Tree_COLLISIONMESH",
        "Collider",
        "CollisionObject0",
    ];
    for [finest, other] in levels.into_iter().chain(helpers.map(|name| ["Tree", name])) {
        let gltf = pair(finest, other);
        assert_eq!(
            [None, Some("*"), Some(other)].map(|node| height(&gltf, node)),
            [1.0, 1.0, 2.0],
            "{other}"
        );
        assert_eq!(open(&gltf.glb(), None).unwrap().warnings(), [], "{other}");
    }
}

#[test]
fn a_name_that_only_looks_like_one_is_drawn() {
    for [first, second] in [
        ["Tree", "Tree-col"],
        ["Tree", "Tree-convcol"],
        ["Tree", "Melody1"],
        ["Tree", "Lodgepole_1"],
        ["Tree", "Column"],
        ["Tree", "Bush_NoCollision"],
        ["Tree", "Leaves_Billboard"],
        ["Trunk", "Billboard"],
        ["Bark_LOD0", "Leaves_LOD0"],
        ["Tree_LOD0", "Tree_LOD0.001"],
    ] {
        assert_eq!(height(&pair(first, second), None), 2.0, "{second}");
    }
    for only in ["Tree_LOD2", "UCX_Tree"] {
        assert_eq!(height(&pyramids(json!([{ "name": only, "mesh": 2 }])), None), 3.0);
    }
    let mixed = open(&pair("Oak_LOD0", "Bush_LOD1").glb(), None).unwrap();
    assert!(mixed.bounds()[1][1] == 2.0 && mixed.warnings()[0].message.contains("set `node`"));
}

#[test]
fn a_folders_name_holds_for_what_is_in_it() {
    let gltf = pyramids(json!([
        { "name": "Oak", "children": [1, 3, 5] },
        { "name": "LOD0", "children": [2] },
        { "name": "Bark", "mesh": 0 },
        { "name": "LOD1", "children": [4] },
        { "name": "Bark.001", "mesh": 2 },
        { "name": "Colliders", "children": [6] },
        { "name": "Capsule", "mesh": 3 },
        { "name": "Stump-colonly", "mesh": 3, "children": [8] },
        { "name": "Stump", "mesh": 1 },
    ]));
    let nodes = [None, Some("Oak"), Some("LOD1"), Some("Bark*"), Some("Colliders")];
    assert_eq!(nodes.map(|node| height(&gltf, node)), [2.0, 1.0, 3.0, 1.0, 4.0]);
    let left_out = open(&gltf.glb(), None).unwrap().summary().unwrap().left_out;
    assert_eq!(Vec::from_iter(left_out), [4, 6, 7]);
}

#[test]
fn a_hidden_node_hides_all_under_it_unless_it_is_named() {
    let shown = json!({ "KHR_node_visibility": { "visible": true } });
    let mut gltf = pyramids(json!([
        { "name": "Summer", "mesh": 0, "extensions": shown },
        { "name": "Winter", "mesh": 1, "children": [2], "extensions": hidden() },
        { "name": "Snow", "mesh": 2, "extensions": shown },
    ]));
    gltf.json["extensionsRequired"] = json!(["KHR_node_visibility"]);
    assert_eq!([None, Some("S*"), Some("Winter")].map(|node| height(&gltf, node)), [1.0, 1.0, 3.0]);
    gltf.json["nodes"][0]["extensions"] = hidden();
    assert!(open(&gltf.glb(), None).unwrap_err().contains("hides every node"));
}

#[test]
fn the_levels_that_msft_lod_names_are_left_out_wherever_they_are_listed() {
    let mut gltf = pyramids(json!([
        { "name": "High", "mesh": 0, "extensions": { "MSFT_lod": { "ids": [1, 2] } } },
        { "name": "Medium", "mesh": 1 },
        { "name": "Low", "mesh": 2 },
    ]));
    gltf.json["extensionsRequired"] = json!(["MSFT_lod"]);
    for scene in [json!([0, 1, 2]), json!([0])] {
        gltf.json["scenes"][0]["nodes"] = scene;
        assert_eq!([None, Some("*"), Some("Low")].map(|node| height(&gltf, node)), [1.0, 1.0, 3.0]);
    }
}

#[test]
fn any_integer_may_be_written_with_a_fraction_of_zero() {
    fn as_floats(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(as_floats),
            Value::Object(keys) => keys.values_mut().for_each(as_floats),
            Value::Number(number) => *value = number.as_f64().into(),
            _ => {}
        }
    }
    let (leafy, copies) = super::poses::with_leaves();
    let leafy = leafy.with_nodes(json!([{ "mesh": 0 }, { "mesh": 1, "extensions": copies }]));
    for mut gltf in [leafy, super::poses::posed()] {
        let plain = open(&gltf.glb(), None).unwrap().bounds();
        as_floats(&mut gltf.json);
        gltf.json["nodes"][0]["extras"] = json!({ "sward_wind": "grass" });
        let wind = open(&gltf.glb(), None).unwrap().wind().unwrap();
        assert_eq!(wind, Some(sward_io::MeshWind::Named("grass".to_owned())));
        assert!(gltf.json.to_string().contains("\"mesh\":0.0"));
        assert_eq!(open(&gltf.glb(), None).unwrap().bounds(), plain);
        gltf.json["accessors"][0]["count"] = 11.5.into();
        assert!(open(&gltf.glb(), None).unwrap_err().contains("11.5"));
    }
}
