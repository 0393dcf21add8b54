//! `inspect`, `init --heightmap`, `import` and `schema`.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::Folder;

/// Runs a command with a path, which may have spaces, as its last argument. It may warn.
fn with_path(folder: &Folder, args: &str, path: &Path) -> Value {
    let run = folder.execute(
        Command::new(env!("CARGO_BIN_EXE_sward"))
            .arg("--json")
            .args(args.split_whitespace())
            .arg(path),
    );
    assert_eq!(run.status, 0, "{}", run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

fn real_files(kind: &str) -> Vec<(std::path::PathBuf, Value)> {
    let Some(folder) = sward_scenes::shared(kind) else { return Vec::new() };
    let all: Value =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    all["files"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, facts)| (folder.join(name), facts.clone()))
        .collect()
}

#[test]
fn every_real_heightmap_is_described_drawn_and_made_green() {
    for (path, facts) in real_files("data/heightmaps") {
        let needs = [
            ("terrain_rgb", "--encoding terrain-rgb"),
            ("terrarium", "--encoding terrarium"),
            ("_be.", "--byte-order big"),
        ];
        let (folder, flags) = (
            Folder::with(""),
            needs
                .iter()
                .find(|need| path.to_string_lossy().contains(need.0))
                .map_or("", |need| need.1),
        );
        let found = with_path(&folder, &format!("inspect {flags} -o a.png"), &path);
        let [min, holes] =
            [["min_without_voids", "min"], ["undeclared_void_count", "nodata_count"]]
                .map(|[first, second]| facts.get(first).unwrap_or(&facts[second]));
        for (key, wanted) in [
            ("width", &facts["width"]),
            ("height", &facts["height"]),
            ("min", min),
            ("max", &facts["max"]),
            ("holes", holes),
        ] {
            assert_eq!(found[key].as_f64(), wanted.as_f64(), "{path:?} {key}");
        }
        assert_eq!(found["spacing"].is_null(), facts["cell_size"].is_null());
        let mut picture =
            png::Decoder::new(std::io::Cursor::new(folder.read("a.png"))).read_info().unwrap();
        let mut pixels = vec![0; picture.output_buffer_size().unwrap()];
        picture.next_frame(&mut pixels).unwrap();
        let colors = std::collections::BTreeSet::from_iter(pixels.chunks(3));
        assert!(
            colors.len() > 500 && colors.contains(&[196, 40, 170][..]) == (*holes != 0),
            "{path:?}"
        );

        with_path(&folder, &format!("init w {flags} --heightmap"), &path);
        let replayed = with_path(&folder, "replay w/world.toml", "w/dig.toml".as_ref());
        assert!(replayed["moved"].as_u64() > Some(0), "{path:?}");
        let world = sward_io::WorldFile::load(folder.0.path().join("w/world.toml")).unwrap();
        let [x0, z0, x1, z1] = world.ground.extent().unwrap();
        let (first, last) = ([x0, z0], [x1, z1]);
        let points = (0..1600).map(|at| {
            [0, 1].map(|axis| {
                first[axis]
                    + (last[axis] - first[axis]) * (f64::from([at % 40, at / 40][axis]) + 0.4)
                        / 40.0
            })
        });
        let land = Vec::from_iter(world.ground.sample_all(points).flatten());
        for (layer, least) in world.rules.layers.iter().zip([0.25, 0.2, 0.5, 0.02, 0.5, 0.9]) {
            let holds = |range: Option<[f64; 2]>, value: f32| {
                range.is_none_or(|[low, high]| (low..=high).contains(&value.into()))
            };
            let fitting = land.iter().filter(|at| {
                holds(layer.altitude, at.height)
                    && holds(layer.slope, at.normal[1].acos().to_degrees())
            });
            assert!(fitting.count() as f64 > least * land.len() as f64, "{path:?}: {}", layer.name);
        }
    }
}

#[test]
fn every_real_mesh_is_described() {
    for (path, facts) in real_files("data/meshes") {
        let found = with_path(&Folder::with(""), "inspect", &path);
        assert!(
            ["triangles", "instances", "instanced_triangles"]
                .iter()
                .all(|key| found[key] == facts[key]),
            "{found}"
        );
        for key in ["bbox_min", "bbox_max", "instanced_bbox_min", "instanced_bbox_max"] {
            let pair = |axis: usize| {
                [&found[key.replace("bbox", "bounds")][axis], &facts[key][axis]]
                    .map(|part| part.as_f64().unwrap_or(0.0))
            };
            assert!((0..3).map(pair).all(|[a, b]| (a - b).abs() < 3e-4), "{path:?} {key}");
        }
    }
}

#[test]
fn a_save_and_a_csv_are_described_and_advice_names_flags() {
    let folder = Folder::with(crate::WORLD);
    folder.write("a.toml", "format = 1\nsteps = [{ hole = { at = [50, 0], radius = 1.1 } }, { remove = { at = [0, 0], radius = 9, layers = ['wood'] } }]");
    let [before, after] = ["", "--edits a.toml --save a.bin"]
        .map(|flags| folder.json(&format!("bake world.toml --region -20,-20,20,20 {flags}")));
    let (save, felled) = (
        folder.json("inspect a.bin"),
        before["instances"].as_u64().unwrap() - after["instances"].as_u64().unwrap(),
    );
    assert_eq!(
        (&save["kind"], &save["edited_samples"], &save["removed"]),
        (&json!("save"), &json!(5), &json!({ "wood": felled }))
    );
    folder.write("a.csv", "x;y;z\n1;2;3\n4;0;9");
    assert_eq!(folder.json("inspect a.csv")["bounds_max"], json!([4.0, 2.0, 9.0]));
    folder.write("a.raw", "0123456789abcdef");
    for command in ["inspect", "init new --heightmap"] {
        assert!(folder.run(&format!("{command} a.raw")).stderr.contains("set --sample-type"));
    }
    assert_eq!(
        folder.json("inspect a.raw --sample-type u8 --spacing 2,3")["spacing"],
        json!([2.0, 3.0])
    );
    assert_eq!(
        folder.json("inspect a.raw --sample-type U16 --size 4X2 --height UNREAL"),
        folder.json("inspect a.raw --sample-type u16 --size 4,2 --height unreal")
    );
    assert_eq!(
        ["inspect a.csv -o a.png", "inspect world.toml", "init new --spacing 2"]
            .map(|args| folder.run(args).status),
        [1, 1, 2]
    );
}

#[test]
fn the_sample_tables_import_and_bake_and_the_schema_takes_every_sample_world() {
    let (Some(worlds), folder) = (
        sward_scenes::shared("worlds"),
        Folder::with("format = 1\nlayers = [{ nmae = 'a' }, { slope = [1], pattern = 'round' }]"),
    ) else {
        return;
    };
    for name in ["DT_Spawner.json", "DT_Meshes.csv", "DT_Layers.json"] {
        std::fs::copy(worlds.join("unreal").join(name), folder.0.path().join(name)).unwrap();
    }
    assert_eq!(folder.json("inspect DT_Meshes.csv")["role"], "mesh");
    assert_eq!(
        folder.run("import unreal DT_Meshes.csv DT_Spawner.json DT_Layers.json -o w.toml").status,
        0
    );
    let baked: Value = serde_json::from_str(&folder.run("bake w.toml --json").stdout).unwrap();
    // A hexagon 8 cells in radius, all level and within the bounds. There are no corridors.
    assert_eq!(
        (&baked["instances"], &baked["cells"]),
        (&json!(3 * 8 * 9 + 1), &json!(217 + 41 * 41))
    );

    folder.json("init starter");
    assert_eq!(folder.run("schema").stdout.as_bytes(), folder.read("starter/world.schema.json"));
    let samples = ["dungeon.toml", "hills.toml", "orchard.toml"].map(|name| worlds.join(name));
    let mut args = vec!["starter/world.schema.json", "starter/world.toml", "w.toml", "world.toml"];
    args.extend(samples.iter().map(|path| path.to_str().unwrap()));
    let Some(refused) = sward_scenes::other_program("check_schema.py", &args, folder.0.path())
    else {
        return;
    };
    assert_eq!(
        serde_json::from_slice::<Value>(&refused).unwrap(),
        json!(["$.layers[0]", "$.layers[1].pattern", "$.layers[1].slope"])
    );
}

#[test]
fn an_import_keeps_the_world_that_it_replaces_and_an_empty_export_is_gltf() {
    let folder = Folder::with(crate::WORLD);
    folder.json("bake world.toml --region 0.01,0.01,0.02,0.02 -o empty.glb");
    assert!(folder.run("inspect empty.glb").stderr.contains("has no vertices"));

    folder.write("DT_Layers.json", r#"[{ "Name": "Off", "enable": false, "tileSize": 100, "nbHexaAround": 3, "meshProbaRHArray": [] }]"#);
    let import = || {
        let run = folder.run("import unreal DT_Layers.json -o world.toml --json");
        serde_json::from_str::<serde_json::Value>(&run.stdout).unwrap()["earlier"].clone()
    };
    assert_eq!([import(), import()], ["world.toml.old1".into(), serde_json::Value::Null]);
    assert_eq!(folder.read("world.toml.old1"), crate::WORLD.as_bytes());
}
