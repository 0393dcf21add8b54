//! An artist's levels of detail, variants and collision meshes.

use serde_json::{Value, json};
use sward::{Solid, WindProfile};
use sward_io::{Look, WorldFile, plant_to_glb};
use sward_plants::{Model, Species};

use crate::meshes::building::{Gltf, ask, model, open, unpack};
use crate::meshes::parts::pyramids;
use crate::surveys::world;

/// The height of each level of each variant, which tells the pyramids apart.
fn heights(model: &Model) -> Vec<Vec<f32>> {
    let top = |level: &sward_plants::Level| {
        level.vertices.iter().map(|vertex| vertex.position[1]).fold(0.0, f32::max)
    };
    model.variants.iter().map(|levels| levels.iter().map(top).collect()).collect()
}

fn mesh_of(keys: &str, files: &[(&str, &Gltf)]) -> Result<WorldFile, String> {
    let bytes = Vec::from_iter(files.iter().map(|(name, gltf)| (*name, gltf.glb())));
    let files = Vec::from_iter(bytes.iter().map(|(name, bytes)| (*name, &bytes[..])));
    world(&format!("flat = 0\n[meshes.m]\n{keys}"), &files)
}

fn model_of(keys: &str, files: &[(&str, &Gltf)]) -> Model {
    mesh_of(keys, files).unwrap().model("m").unwrap().unwrap()
}

fn named(names: &[&str]) -> Gltf {
    pyramids((0..).zip(names).map(|(mesh, name)| json!({ "name": name, "mesh": mesh })).collect())
}

fn one(mesh: usize) -> Gltf {
    pyramids(json!([{ "mesh": mesh }]))
}

#[test]
fn levels_are_found_by_their_names_in_any_order_with_or_without_a_node() {
    for names in [
        ["Oak_LOD2", "Oak_LOD0", "Oak_LOD1"],
        ["Oak_Billboard", "Oak", "Oak_lod1"],
        ["LOD7", "LOD_0", "LOD3"],
        ["Billboard", "Oak_LOD1", "Oak_LOD2.001"],
    ] {
        for node in [None, Some(names[1])] {
            let mut model = model(&open(&named(&names).glb(), node).unwrap());
            assert_eq!(heights(&model), [[2.0, 3.0, 1.0]], "{names:?} {node:?}");
            let before = model.clone();
            model.add_levels();
            assert!(model == before && model.validate().is_ok());
        }
    }
    let others = named(&["Oak", "Elm_LOD1", "Oak_LOD1-colonly", "Oak_LOD1"]);
    assert_eq!(heights(&model(&open(&others.glb(), Some("Oak")).unwrap())), [[1.0, 4.0]]);
}

#[test]
fn a_part_with_no_coarser_level_stays_and_levels_side_by_side_move_onto_the_pivot() {
    let gltf = pyramids(json!([
        { "name": "Trunk", "mesh": 0 },
        { "name": "Crown_LOD0", "mesh": 1 },
        { "name": "Crown_LOD1", "mesh": 2 },
    ]));
    let levels = model(&open(&gltf.glb(), None).unwrap()).variants.remove(0);
    assert_eq!(Vec::from_iter(levels.iter().map(|level| level.triangle_count())), [8, 8]);

    let gltf = pyramids(json!([
        { "name": "Oak_LOD0", "mesh": 0, "translation": [5, 0, 0] },
        { "name": "Oak_LOD1", "mesh": 1, "translation": [15, 1, 3] },
    ]));
    let model = model(&open(&gltf.glb(), Some("Oak*")).unwrap());
    assert_eq!(model.bounds(), [[-1.0, 0.0, -1.0], [1.0, 2.0, 1.0]]);
}

#[test]
fn msft_lod_gives_the_levels_and_where_they_change() {
    let mut gltf = pyramids(json!([
        { "mesh": 0, "extensions": { "MSFT_lod": { "ids": [2, 1] } }, "extras": { "MSFT_screencoverage": [0.5, 0.02, 0.0001] } },
        { "mesh": 1 },
        { "mesh": 2 },
    ]));
    gltf.json["scenes"][0]["nodes"] = json!([0]);
    let model = model(&open(&gltf.glb(), None).unwrap());
    assert_eq!(heights(&model), [[1.0, 3.0, 2.0]]);
    // A disk of 574 pixels covers half of 1920 by 1080.
    let pixels = Vec::from_iter(model.variants[0].iter().map(|level| level.least_pixels.round()));
    assert_eq!(pixels, [574.0, 115.0, 8.0]);
}

#[test]
fn levels_from_files_get_the_finest_ones_scale_and_replace_its_own() {
    let files = [("a.glb", &named(&["A_LOD0", "A_LOD1"])), ("b.glb", &one(2)), ("c.glb", &one(3))];
    let keys = "file = 'a.glb'\nheight = 10\nlods = ['b.glb', 'c.glb']";
    assert_eq!(heights(&model_of(keys, &files)), [[10.0, 30.0, 40.0]]);
    let file = mesh_of(keys, &files).unwrap();
    assert!(file.rules.meshes[0].bounds[1][1] == 10.0 && file.files.contains(&"c.glb".into()));
}

#[test]
fn variants_are_nodes_or_files_and_share_one_box_and_one_scale() {
    let pack = named(&["Oak_A", "Oak_B", "Oak_B_LOD1", "UCX_Oak_A"]);
    let files = [("a.glb", &pack), ("b.glb", &one(1)), ("c.glb", &one(3))];
    for (keys, wanted) in [
        ("file = 'a.glb'\nvariants = ['*Oak*']", vec![vec![1.0, 1.0], vec![2.0, 3.0]]),
        (
            "file = 'a.glb'\nvariants = ['Oak_B', 0]\nheight = 8",
            vec![vec![8.0, 12.0], vec![4.0, 4.0]],
        ),
        ("variants = ['b.glb', 'c.glb']", vec![vec![2.0], vec![4.0]]),
        (
            "variants = ['b.glb', 'c.glb']\nlods = [['c.glb'], ['b.glb']]",
            vec![vec![2.0, 4.0], vec![4.0, 2.0]],
        ),
    ] {
        let file = mesh_of(keys, &files).unwrap();
        let model = file.model("m").unwrap().unwrap();
        assert_eq!(heights(&model), wanted, "{keys}");
        let tallest = wanted.iter().map(|levels| levels[0]).fold(0.0, f32::max);
        assert!(
            model.validate().is_ok() && file.rules.meshes[0].bounds[1][1] == f64::from(tallest)
        );
        assert!(matches!(&file.looks["m"], Look::File { variants, .. } if variants.len() == 2));
    }
}

#[test]
fn a_variant_with_no_levels_gets_made_ones_beside_one_that_has_its_own() {
    let mut model = Species::Rock.model(0);
    let own = model.variants[0].clone();
    for (level, other) in model.variants[1].iter_mut().zip(&own) {
        *level = own[0].clone();
        level.least_pixels = other.least_pixels;
    }
    model.add_levels();
    assert!(model.variants[0] == own && model.validate().is_ok());
    assert!(model.variants[1].is_sorted_by(|a, b| a.triangle_count() > b.triangle_count()));
}

#[test]
fn wrong_variants_and_levels_are_refused_at_their_keys() {
    let many = pyramids((0..17).map(|at| json!({ "name": format!("T{at}"), "mesh": 0 })).collect());
    let files = [("a.glb", &many), ("b.glb", &one(1))];
    for (keys, cause) in [
        ("file = 'a.glb'\nvariants = ['T*']", "6:12: error: `variants` names 17"),
        ("file = 'a.glb'\nvariants = []", "`variants` names 0"),
        ("file = 'a.glb'\nvariants = ['Oak']", "its nodes with a mesh are \"T0\""),
        ("file = 'a.glb'\nvariants = ['T1']\nnode = 2", "`node` is replaced by `variants`"),
        ("variants = ['b.glb', 'x.glb']", "x.glb"),
        ("variants = ['b.glb', 'b.glb']\nlods = ['b.glb']", "for each of the 2 variants"),
        ("file = 'b.glb'\nlods = ['x.glb']", "6:8: error: x.glb"),
        ("file = 'b.glb'\nlods = ['', '', '', '', '', '']", "at most 5 files"),
        ("plant = 'oak'\nvariants = ['a']", "`variants` is for a mesh with a `file`"),
        (
            "variants = ['b.glb', 'b.glb']\n[[placed]]\nname = 'p'\nmesh = 'm'\nfile = 'b.glb'\n[[surfaces]]\nname = 's'\nplaced = 'p'",
            "no one shape to grow on",
        ),
    ] {
        let error = mesh_of(keys, &files).unwrap_err();
        assert!(error.contains(cause), "{keys}: {error}");
    }
}

/// An upright prism, as a mesh of the file.
fn prism(gltf: &mut Gltf, sides: usize, radius: f32, height: f32) -> usize {
    let corner = |side: usize, y: f32| {
        let angle = (side as f32 + 0.5) * std::f32::consts::TAU / sides as f32;
        [radius * angle.cos(), y, radius * angle.sin()]
    };
    let wall = |at| [corner(at, 0.0), corner(at, height), corner(at + 1, 0.0)];
    let positions = gltf.floats(&Vec::from_iter((0..sides).flat_map(wall)));
    gltf.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }))
}

#[test]
fn a_collision_mesh_gives_the_collider_unless_the_world_file_has_one() {
    let with = |sides: usize, nodes: Value, keys: &str| {
        let mut gltf = Gltf::new();
        gltf.pyramid(4.0);
        prism(&mut gltf, sides, 0.5, 3.0);
        let file =
            mesh_of(&format!("file = 'a.glb'\n{keys}"), &[("a.glb", &gltf.with_nodes(nodes))]);
        file.unwrap().rules.meshes[0].collider
    };
    let beside = |name: &str| json!([{ "name": "Oak", "mesh": 0 }, { "name": name, "mesh": 1 }]);
    let is_trunk = |solid: Option<Solid>, scale: f64| {
        matches!(solid, Some(Solid::Capsule { ends: [low, high], radius })
            if low == [0.0; 3] && (radius / scale - 0.5).abs() < 0.02 && high[1] + radius == 3.0 * scale)
    };
    for name in ["UCX_Oak", "UCP_Oak_01", "Oak-colonly", "Oak_Collider"] {
        assert!(is_trunk(with(16, beside(name), ""), 1.0), "{name}");
        assert!(is_trunk(with(16, beside(name), "node = 'Oak'\nscale = 2"), 2.0), "{name}");
    }
    assert_eq!(with(16, beside("UCX_Elm"), "node = 'Oak'"), None);
    assert_eq!(with(16, beside("Oak-navmesh"), ""), None);
    assert_eq!(with(16, beside("UCX_Oak"), "collider.radius = 2"), Some(Solid::trunk(2.0, 4.0)));
    let square = Solid::between([[-0.3536, 0.0, -0.3536], [0.3536, 3.0, 0.3536]]);
    assert_eq!(with(4, beside("UBX_Oak"), ""), Some(square));

    let mut with_bough = beside("UCX_Oak_00");
    let bough = json!({ "name": "UCX_Oak_01", "mesh": 1, "translation": [2, 2, 0] });
    with_bough.as_array_mut().unwrap().push(bough);
    assert!(is_trunk(with(16, with_bough, ""), 1.0));
}

#[test]
fn a_whole_plant_comes_back_from_its_file_and_other_readers_see_its_finest_level() {
    let (ours, profile) = (Species::Birch.model(2), WindProfile::broadleaf());
    let glb = plant_to_glb("birch", &ours, 1, Some(&profile));
    let back = model(&open(&glb, None).unwrap());
    assert_eq!(back.variants[0].len(), 3);
    for (ours, back) in ours.variants[1].iter().zip(&back.variants[0]) {
        assert_eq!(ours.triangle_count(), back.triangle_count());
        assert!((ours.least_pixels - back.least_pixels).abs() < 0.01);
        let first =
            |level: &sward_plants::Level| level.vertices[level.parts[1].indices[5] as usize];
        assert!((first(ours).wind.branch1[3] - first(back).wind.branch1[3]).abs() < 1e-6);
    }
    assert!(back.materials[0].normal_map.as_ref().is_some_and(|map| {
        map.texture.pixels() == ours.materials[0].normal_map.as_ref().unwrap().texture.pixels()
    }));

    let json = unpack(&glb).0;
    let names = Vec::from_iter(json["nodes"].as_array().unwrap().iter().map(|node| &node["name"]));
    assert_eq!(names, ["birch_LOD1", "birch_LOD2", "birch_LOD3", "birch"]);
    assert_eq!(json["nodes"][2]["extras"]["sward_impostor"]["columns"], 8);
    let Some(read) = ask("read_gltf.js", &glb) else { return };
    assert!(read["complaints"] == json!([]) && read["instances"].as_array().unwrap().len() == 1);
}
