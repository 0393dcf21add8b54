//! A glTF file with several things in it: as meshes, as ground and as placed instances.

mod parts;

use serde_json::{Value, json};
use sward::Transform;
use sward_io::WorldFile;

use crate::surveys::{heights, world};

const QUARTER: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// Its meshes are a unit square that rises along X, and an upright triangle.
fn level(nodes: Value, rest: &str) -> Result<WorldFile, String> {
    let square = [[0.0f32, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 1.0, 0.0], [1.0, 1.0, 1.0]];
    let corners = [&square[..], &[[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 4.0, 0.0]]].concat();
    let accessor = |start: usize, count: usize| json!({ "bufferView": 0, "byteOffset": 12 * start, "componentType": 5126, "count": count, "type": "VEC3" });
    let gltf = json!({
        "asset": { "version": "2.0" },
        "nodes": nodes,
        "meshes": [
            { "name": "Slab", "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] },
            { "name": "Card", "primitives": [{ "attributes": { "POSITION": 1 } }] },
        ],
        "accessors": [accessor(0, 4), accessor(4, 3)],
        "bufferViews": [{ "buffer": 0, "byteLength": 84 }],
        "buffers": [{ "uri": "a.bin", "byteLength": 84 }],
    });
    let bytes = Vec::from_iter(corners.as_flattened().iter().flat_map(|part| part.to_le_bytes()));
    world(rest, &[("a.gltf", gltf.to_string().as_bytes()), ("a.bin", &bytes)])
}

fn library() -> Value {
    json!([
        { "name": "Rock", "mesh": 0, "translation": [50, 0, 0], "extras": { "sward_wind": "bush" } },
        { "name": "Tree", "translation": [0, 0, 90], "rotation": [0, QUARTER, 0, QUARTER], "children": [2], "extras": { "sward_wind": "grass" } },
        { "name": "Crown", "mesh": 1, "translation": [0, 1, 0], "scale": [100, 100, 100] },
    ])
}

#[test]
fn a_node_is_taken_about_its_own_origin_and_sized_by_a_scale_or_a_height() {
    let mesh = |keys: &str| {
        level(library(), &format!("flat = 0\n[wind]\n[meshes.m]\nfile = 'a.gltf'\n{keys}"))
    };
    for (keys, bounds) in [
        ("node = 'Rock'", [[0.0; 3], [1.0; 3]]),
        ("node = 0\nscale = 3\npivot = 'bottom-center'", [[-1.5, 0.0, -1.5], [1.5, 3.0, 1.5]]),
        ("node = 'Slab'", [[0.0; 3], [1.0; 3]]),
        ("node = 'T*'\nheight = 8", [[0.0, 0.02, -2.0], [0.0, 8.02, 2.0]]),
    ] {
        let world = mesh(keys).unwrap();
        assert_eq!((world.rules.meshes[0].bounds, &world.warnings), (bounds, &vec![]), "{keys}");
        let drawn = world.model("m").unwrap().unwrap().bounds();
        assert!(
            drawn
                .as_flattened()
                .iter()
                .zip(bounds.as_flattened())
                .all(|(a, b)| (f64::from(*a) - b).abs() < 1e-4)
        );
        assert_eq!(
            world.rules.meshes[0].wind.as_deref() == Some(&sward::WindProfile::grass()),
            keys.contains("T*")
        );
    }
    assert!(
        mesh("node = 'Tree'").unwrap().warnings[0]
            .message
            .contains("400 m tall; if its unit is not the meter, set `scale`")
    );
    assert!(
        mesh("node = 'Oak'")
            .unwrap_err()
            .contains(r#"its nodes with a mesh are "Rock", "Tree", "Crown""#)
    );
    assert!(mesh("node = 0\nscale = 1\nheight = 2").unwrap_err().contains("keep one"));
}

#[test]
fn ground_is_the_top_surface_with_holes_where_there_is_none() {
    let nodes = json!([
        { "name": "Hill", "mesh": 0, "translation": [10, 1, 20], "scale": [4, 8, 2] },
        { "name": "Deck", "mesh": 0, "translation": [12, 6, 21], "scale": [4, 0, 2] },
        { "name": "Wall", "mesh": 1, "translation": [11, 50, 20] },
    ]);
    let ground = level(nodes.clone(), "mesh = 'a.gltf'\nspacing = [2, 1]").unwrap().ground;
    assert_eq!((ground.def().origin, ground.size()), ([10.0, 20.0], Some([4, 4])));
    let rows =
        [[1.0, 5.0, 9.0, -1.0], [1.0, 6.0, 9.0, 6.0], [1.0, 6.0, 9.0, 6.0], [-1.0, 6.0, 6.0, 6.0]];
    assert_eq!(heights(&ground), rows.concat());
    let hill =
        level(nodes.clone(), "mesh = 'a.gltf'\nnode = 'Hill'\nspacing = 2\norigin = [9, 20]")
            .unwrap()
            .ground;
    assert_eq!(heights(&hill), [-1.0, 3.0, 7.0].repeat(2));
    assert!(level(nodes, "mesh = 'a.gltf'").unwrap_err().contains("set `spacing`"));
}

#[test]
fn a_turned_slope_has_no_crack_and_is_its_plane_at_every_sample() {
    let (sin, cos) = 0.4f64.sin_cos();
    let nodes = json!([{ "mesh": 0, "rotation": [0, 0.2f64.sin(), 0, 0.2f64.cos()], "scale": [90, 30, 60] }]);
    let ground = level(nodes, "mesh = 'a.gltf'\nspacing = 0.3").unwrap().ground;
    let ([columns, rows], [left, top]) = (ground.size().unwrap(), ground.def().origin);
    assert!(rows > 256);
    for (at, height) in heights(&ground).into_iter().enumerate() {
        let (x, z) = (
            left + 0.3 * (at % columns as usize) as f64,
            top + 0.3 * (at / columns as usize) as f64,
        );
        let (u, v) = ((x * cos - z * sin) / 90.0, (x * sin + z * cos) / 60.0);
        let inside = u.min(1.0 - u).min(v).min(1.0 - v);
        assert!(
            inside.abs() < 1e-5
                || (f64::from(height) - if inside > 0.0 { 30.0 * u } else { -1.0 }).abs() < 1e-3,
            "{x} {z}"
        );
    }
}

#[test]
fn nodes_are_instances_and_what_the_mesh_has_of_their_transforms_counts_once() {
    let mut nodes = library();
    nodes.as_array_mut().unwrap().extend([
        json!({ "name": "Tree.001", "translation": [1e6 + 0.001, 2, 3], "scale": [2, 2, 2], "children": [4] }),
        json!({ "mesh": 1, "translation": [0, 1, 0], "scale": [100, 100, 100] }),
    ]);
    let placed = |nodes: &Value, shape: &str, keys: &str| {
        let rest = format!(
            "flat = 0\n[meshes.m]\n{shape}\n[[placed]]\nname = 'p'\nmesh = 'm'\nfile = 'a.gltf'\n{keys}"
        );
        level(nodes.clone(), &rest).map(|mut world| world.placed.remove(0).transforms)
    };
    let [first, second] = [
        Transform::new(0, [0.0, 0.0, 90.0]),
        Transform { scale: [2.0; 3], ..Transform::new(1, [1e6 + 0.001, 2.0, 3.0]) },
    ];
    assert_eq!(
        placed(&nodes, "size = [1, 1, 1]", "node = 'Tree*'").unwrap(),
        [first.with_yaw(90.0), second]
    );
    // Here the mesh has the first tree's quarter turn in it already.
    let found = placed(&nodes, "file = 'a.gltf'\nnode = 'Tree'", "node = 'Tree*'").unwrap();
    for (found, wanted) in found.iter().zip([
        first,
        Transform { scale: [2.0; 3], ..Transform::new(1, second.position).with_yaw(-90.0) },
    ]) {
        let [found, wanted] = [found, &wanted].map(|one| one.matrix(wanted.position));
        assert!(
            found
                .as_flattened()
                .iter()
                .zip(wanted.as_flattened())
                .all(|(a, b)| (a - b).abs() < 1e-5),
            "{found:?}"
        );
    }
    assert!(placed(&nodes, "size = [1, 1, 1]", "").unwrap_err().contains("shows several meshes"));
    let sheared = json!([{ "scale": [3, 1, 1], "children": [1] }, { "name": "S", "mesh": 0, "rotation": [0, 0.6, 0, 0.8] }]);
    assert!(
        placed(&sheared, "size = [1, 1, 1]", "").unwrap_err().contains("node \"S\" is sheared")
    );
}

#[test]
fn a_real_instanced_file_places_its_cubes_where_three_js_does() {
    let Some(files) = crate::expected("data/meshes") else { return };
    let (path, facts) = files.iter().find(|(_, facts)| facts.get("instances").is_some()).unwrap();
    let text = format!(
        "format = 1\nground.flat = 0\nmeshes.m.file = {path:?}\nplaced = [{{ name = 'p', mesh = 'm', file = {path:?} }}]"
    );
    let world = WorldFile::parse(&text, "w.toml").unwrap();
    assert_eq!(world.placed[0].transforms.len(), facts["instances"]);
    let corners = world.placed[0].transforms.iter().flat_map(|one| {
        let matrix = glam::Mat4::from_cols_array_2d(&one.matrix([0.0; 3]));
        (0..8).map(move |bits| {
            matrix.transform_point3([0, 1, 2].map(|axis| (bits >> axis & 1) as f32).into())
        })
    });
    for (key, pick) in [
        ("instanced_bbox_min", glam::Vec3::min as fn(_, _) -> _),
        ("instanced_bbox_max", glam::Vec3::max),
    ] {
        let wanted: [f32; 3] = serde_json::from_value(facts[key].clone()).unwrap();
        assert!(corners.clone().reduce(pick).unwrap().abs_diff_eq(wanted.into(), 1e-4));
    }
}
