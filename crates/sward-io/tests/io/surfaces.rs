//! `[[surfaces]]`.

use glam::{DQuat, DVec3};
use serde_json::json;
use sward::{Placement, Preview, Region};
use sward_io::WorldFile;

use crate::{expected, open_mesh};

const MOSS: &str = r#"format = 1
meshes = { tuft = { size = [1, 1, 1], sink = 0 }, slab.file = "a.gltf", rock.plant = "rock" }
placed = [{ name = "slabs", mesh = "slab", file = "a.csv" }, { name = "rocks", mesh = "rock", file = "a.csv" }]
[[layers]]
name = "moss"
on = ["stone"]
spacing = 0.1
align = true
meshes = [{ mesh = "tuft" }]
"#;

/// The file has a floor of 2 by 2 m, whose second set of colors is red toward +X. The node "Mirrored"
/// has it again, 10 m up. The rest goes into the layer, until it starts a table.
fn load(rest: &str) -> Result<WorldFile, String> {
    let floor = [0.0f32, 0.0, 0.0, 0.0, 0.0, 2.0, 2.0, 0.0, 0.0, 2.0, 0.0, 2.0];
    let reds = [0.0, 0.0, 1.0, 1.0].map(|red| [red, 0.0, 0.0]);
    let numbers = [&floor[..], &[1.0; 12], reds.as_flattened()].concat();
    let bytes = Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes()));
    let accessor = |at: usize| json!({ "bufferView": 0, "byteOffset": 48 * at, "componentType": 5126, "count": 4, "type": "VEC3" });
    let gltf = json!({
        "asset": { "version": "2.0" },
        "nodes": [
            { "name": "Floor", "mesh": 0 },
            { "name": "Mirrored", "mesh": 0, "translation": [0, 10, 0], "scale": [-1, 1, 1] },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "COLOR_0": 1, "COLOR_1": 2 }, "mode": 5 }] }],
        "accessors": ([0, 1, 2].map(accessor)),
        "bufferViews": [{ "buffer": 0, "byteLength": 144 }],
        "buffers": [{ "uri": "a.bin", "byteLength": 144 }],
    });
    let (text, gltf) = (format!("{MOSS}{rest}"), gltf.to_string());
    let csv = &b"x,y,z,yaw,scale\n30,1,0,90,2\n-30,5,7,0,1\n"[..];
    let files = [
        ("w.toml", text.as_bytes()),
        ("a.gltf", gltf.as_bytes()),
        ("a.bin", &bytes),
        ("a.csv", csv),
    ];
    WorldFile::from_memory("w.toml", files).map_err(|error| error.to_string())
}

fn plants(file: &WorldFile) -> Vec<Placement> {
    let (mut all, region) = (Vec::new(), Region::Rect([-99.0, -99.0, 99.0, 99.0]));
    let preview = Preview::new(&file.rules, &file.ground, region).unwrap();
    preview.for_each_batch(|batch| all.extend(batch.placements()));
    all
}

/// Checks that the plants stand upright, and cover an area within a box.
fn assert_cover(all: &[Placement], area: f64, [low, high]: [[f64; 3]; 2]) {
    let share = all.len() as f64 * 0.00866 / area;
    assert!((0.94..1.06).contains(&share), "{share}");
    for one in all {
        assert!(
            DVec3::from(one.position).clamp(low.into(), high.into()).distance(one.position.into())
                < 1e-3,
            "{one:?}"
        );
        assert!((DQuat::from_array(one.rotation.map(f64::from)) * DVec3::Y).y > 0.999);
    }
}

#[test]
fn a_files_nodes_stand_where_the_file_and_the_pose_put_them_and_need_no_ground() {
    let file = load("[[surfaces]]\nname = 'stone'\nfile = 'a.gltf'").unwrap();
    assert!(
        file.ground.height_range().is_none() && file.files.iter().any(|it| it.ends_with("a.bin"))
    );
    let (high, low): (Vec<_>, Vec<_>) =
        plants(&file).into_iter().partition(|one| one.position[1] > 5.0);
    assert_cover(&low, 4.0, [[0.0; 3], [2.0, 0.0, 2.0]]);
    assert_cover(&high, 4.0, [[-2.0, 10.0, 0.0], [0.0, 10.0, 2.0]]);

    let keys = "node = 'Mirr*'\nposition = [5, 1, 5]\nyaw = 90\nscale = [2, 0.5, 1]";
    let file = load(&format!("[[surfaces]]\nname = 'stone'\nfile = 'a.gltf'\n{keys}")).unwrap();
    assert_cover(&plants(&file), 8.0, [[5.0, 6.0, 5.0], [7.0, 6.0, 9.0]]);
    let (triangles, model) = file.surface_models().next().unwrap().unwrap();
    assert_eq!(model.bounds(), [[-2.0, 10.0, 0.0], [0.0, 10.0, 2.0]]);
    assert_eq!(triangles.identity(), file.rules.surfaces[0].triangles.identity());
}

#[test]
fn the_mask_is_the_first_set_of_colors_that_is_not_white() {
    let mask = "mask = [{ name = 'vertex_red', range = [0.5, 0.5] }]";
    let file =
        load(&format!("{mask}\n[[surfaces]]\nname = 'stone'\nfile = 'a.gltf'\nnode = 0")).unwrap();
    assert_cover(&plants(&file), 2.0, [[1.0, 0.0, 0.0], [2.0, 0.0, 2.0]]);
}

#[test]
fn each_instance_of_a_placed_group_is_a_surface_with_the_same_triangles() {
    let file = load("altitude = [0, 9]\n[[surfaces]]\nname = 'stone'\nplaced = 'slabs'").unwrap();
    let (right, left): (Vec<_>, Vec<_>) =
        plants(&file).into_iter().partition(|one| one.position[0] > 0.0);
    assert_cover(&right, 16.0, [[30.0, 1.0, -4.0], [34.0, 1.0, 0.0]]);
    assert_cover(&left, 4.0, [[-30.0, 5.0, 7.0], [-28.0, 5.0, 9.0]]);
    let [first, second] = &file.rules.surfaces[..] else { panic!() };
    assert!(
        first.triangles.identity() == second.triangles.identity()
            && file.surface_models().count() == 0
    );
}

#[test]
fn a_mistake_is_one_error_at_its_line() {
    for (rest, expected) in [
        (
            "name = 'stones'",
            "w.toml:6:7: error: layer \"moss\": no surface is named \"stone\"; did you mean \"stones\"?",
        ),
        ("name = 'stone'\nfile = 'b.glb'", "w.toml:12:8: error:"),
        ("name = 'stone'\nfile = 'a.csv'", "w.toml:12:8: error: `file` must be a .gltf or a .glb"),
        ("name = 'stone'\nfile = 'a.gltf'\nnode = 'Flor'", "Floor"),
        (
            "name = 'stone'\nfile = 'a.gltf'\nplaced = 'slabs'",
            "w.toml:13:10: error: a surface has `file` or `placed`",
        ),
        (
            "name = 'stone'\nplaced = 'slab'",
            "no placed group is named \"slab\"; did you mean \"slabs\"?",
        ),
        ("name = 'stone'\nplaced = 'rocks'", "w.toml:12:10: error: the mesh \"rock\" is built in"),
        ("name = 'stone'\nplaced = 'slabs'\nyaw = 3", "`yaw` is for a surface with a `file`"),
        (
            "name = 'stone'\nfile = 'a.gltf'\nscale = [1, 2]",
            "w.toml:13:9: error: `scale` must be one number",
        ),
        ("name = 'stone'\nfile = 'a.gltf'\nscale = 0", "w.toml:13:9: error:"),
        ("name = 'stone'\nfile = 'a.gltf'\nyaw = nan", "w.toml:13:7: error:"),
        ("name = 'stone'\nplaced = 'slabs'\ncenter = [0, inf, 0]", "w.toml:13:10: error:"),
        (
            "name = 'stone'\nplaced = 'slabs'\n[[surfaces]]\nname = 'stone'\nfile = 'a.gltf'\nposition = [0, 5e4, 0]",
            "w.toml:16:12: error: surface \"stone\": it extends 50010 m from zero, but the ids of layer \"moss\" reach only 48000 m",
        ),
        (
            "name = 'stone'\n[[layers]]\nname = 'lawn'\nmeshes = [{ mesh = 'tuft' }]",
            "layer \"lawn\" has no `on`, so it grows on the ground, but the world has no [ground]",
        ),
    ] {
        let error = load(&format!("[[surfaces]]\n{rest}")).map(drop).unwrap_err();
        assert!(
            error.contains(expected) && error.matches("error:").count() == 1,
            "{rest}\n{error}"
        );
    }
    let error = load("floats = true\n[[surfaces]]\nname = 'stone'").map(drop).unwrap_err();
    assert!(
        error.contains("w.toml:10:10: error: layer \"moss\": `floats` cannot apply"),
        "{error}"
    );
    load("max_tilt = 90\n[[surfaces]]\nname = 'stone'").unwrap();
}

#[test]
fn real_meshes_have_as_many_triangles_as_an_independent_reader_found() {
    for (path, facts) in expected("data/meshes").unwrap_or_default() {
        let triangles = open_mesh(&path).unwrap().triangles().unwrap();
        assert_eq!(facts["triangles"], triangles.indices().len() / 3, "{path:?}");
    }
}

#[test]
fn every_layer_of_the_cave_example_grows() {
    let file =
        WorldFile::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/cave/world.toml"))
            .unwrap();
    assert_eq!([&file.warnings[..], &file.check_models().unwrap()].concat(), []);
    let preview =
        Preview::new(&file.rules, &file.ground, Region::Rect([-40.0, -40.0, 40.0, 40.0])).unwrap();
    let mut grown = std::collections::BTreeSet::new();
    preview.for_each_batch(|batch| _ = grown.insert(batch.layer().name.clone()));
    assert_eq!(grown.len(), file.rules.layers.len());
}
