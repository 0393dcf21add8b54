//! What `bake` writes for other programs, as those read it.

use std::collections::BTreeMap;

use glam::{DMat4, DQuat, DVec3};
use serde_json::Value;
use sward_io::WorldFile;

use crate::Folder;

/// It lies across the border of two squares, 1,000 km out.
const REGION: &str = "--region 1007590,-20,1007640,20";

fn folder() -> Option<Folder> {
    let meshes = sward_scenes::shared("data/meshes")?;
    let [pine, tree, bush, kenney] = [
        "quaternius_pine.glb",
        "sketchfab_tree/scene.gltf",
        "megakit/Bush_Common.gltf",
        "kenney/grass-trees.glb",
    ]
    .map(|name| meshes.join(name));
    let folder = Folder::with(&format!(
        r#"format = 1
        ground.flat = 7
        [meshes]
        pine = {{ file = {pine:?} }}
        'a "b" \ é' = {{ file = {tree:?}, height = 9 }}
        1 = {{ file = {bush:?} }}
        kenney = {{ file = {kenney:?}, scale = 2 }}
        fern = {{ plant = "fern" }}
        Fern = {{ size = [1, 2, 3] }}
        [[layers]]
        name = "terrain, 'too'"
        spacing = 3
        lean = 30
        meshes = [{{ mesh = "pine", weight = 1 }}, {{ mesh = 'a "b" \ é', weight = 1 }}, {{ mesh = "1", weight = 1 }}, {{ mesh = "kenney", weight = 1 }}, {{ mesh = "fern", weight = 3 }}]
        [[placed]]
        name = "boxes"
        mesh = "Fern"
        file = "boxes.csv""#
    ));
    folder.write(
        "boxes.csv",
        "x,y,z,yaw,sx,sy,sz\n1007600.001,7,3,40,1,2,3\n1007630,8,-4,200,-1,1,1\n",
    );
    Some(folder)
}

/// Each row's matrix, by its layer and mesh, and by its id.
fn rows(csv: &[u8]) -> BTreeMap<(String, String), DMat4> {
    let row = |row: csv::StringRecord| {
        let number = |at: usize| row.get(at).map_or(1.0, |cell| cell.parse().unwrap());
        let (position, rotation) =
            ([3, 4, 5].map(number).into(), DQuat::from_array([6, 7, 8, 9].map(number)));
        let matrix = DMat4::from_scale_rotation_translation(
            number(10) * DVec3::from([11, 12, 13].map(number)),
            rotation.normalize(),
            position,
        );
        ((format!("{}: {}", &row[0], &row[2]), row[1].to_owned()), matrix)
    };
    csv::Reader::from_reader(csv).into_records().map(|record| row(record.unwrap())).collect()
}

fn is_near(a: DMat4, b: DMat4) -> bool {
    a.w_axis.abs_diff_eq(b.w_axis, 6e-4)
        && (0..3).all(|axis| a.col(axis).abs_diff_eq(b.col(axis), 1e-5))
}

#[test]
fn other_readers_find_each_transform_of_the_csv_and_the_real_meshes() {
    let Some(folder) = folder() else { return };
    let bake = |more: &str| folder.json(&format!("bake world.toml {REGION} {more}"));
    bake("-o all.csv");
    let (wanted, world) = (
        rows(&folder.read("all.csv")),
        WorldFile::load(folder.0.path().join("world.toml")).unwrap(),
    );
    assert!(wanted.len() > 200);
    for (file, flags, reader) in [
        ("a.glb", "", "read_gltf.js"),
        ("b.glb", "--plain-nodes", "read_gltf.js"),
        ("c@.usda", "", "read_usd.py"),
    ] {
        bake(&format!("-o {file} {flags} --terrain --threads 1"));
        let alone = folder.read(file);
        bake(&format!("-o {file} {flags} --terrain --threads 3"));
        assert!(alone == folder.read(file));
        let Some(read) = sward_scenes::other_program(reader, &[file], folder.0.path()) else {
            continue;
        };
        let (read, mut left): (Value, _) = (serde_json::from_slice(&read).unwrap(), wanted.clone());
        assert_eq!(read["complaints"], Value::Array(Vec::new()), "{file}");
        for one in
            read["instances"].as_array().unwrap().iter().filter(|one| one["name"] != "terrain")
        {
            let matrix =
                DMat4::from_cols_array(&serde_json::from_value(one["matrix"].clone()).unwrap());
            let is_it = |((name, id), wanted): &(&(String, String), &DMat4)| {
                one["name"] == *name
                    && one.get("id").is_none_or(|own| own == id)
                    && is_near(matrix, **wanted)
            };
            let key = left.iter().find(is_it).unwrap_or_else(|| panic!("{file}: {one}")).0.clone();
            let (mesh, found): (_, [[f64; 3]; 2]) = (
                key.0.split_once(": ").unwrap().1,
                serde_json::from_value(one["box"].clone()).unwrap(),
            );
            let mut ends =
                found.as_flattened().iter().zip(world.rules.mesh(mesh).unwrap().bounds.concat());
            assert!(mesh == "fern" || ends.all(|(a, b)| (a - b).abs() < 2e-4), "{file}: {one}");
            left.remove(&key);
        }
        assert_eq!(left.len(), 0, "{file}");
        match read["textures"].as_array() {
            Some(textures) => {
                assert!(textures.len() >= 5 && textures.iter().all(|path| path != ""))
            }
            None => assert!(
                ["KHR_texture_transform", "BLEND", "MASK"]
                    .iter()
                    .all(|mark| read["materials"].to_string().contains(mark))
            ),
        }
    }
}

#[test]
fn an_export_reads_back_as_placed_instances_and_as_ground() {
    let Some(folder) = folder() else { return };
    folder.write("dig.toml", "format = 1\nsteps = [{ raise = { at = [1007610, 0], radius = 9, by = 3 } }, { hole = { at = [1007620, 9], radius = 3 } }]");
    let world = String::from_utf8(folder.read("world.toml")).unwrap();
    let meshes = world.split_once("[meshes]").unwrap().1.split_once("[[layers]]").unwrap().0;
    for (flags, surface) in [("", "triangles-alternating"), ("--plain-nodes", "triangles")] {
        folder.write(
            "world.toml",
            &world.replace("flat = 7", &format!("flat = 7\nground.surface = '{surface}'")),
        );
        let bake =
            |more: &str| folder.json(&format!("bake world.toml --edits dig.toml {REGION} {more}"));
        let keys = bake("-o all.csv --ground land.r32")["ground_keys"].as_str().unwrap().to_owned();
        bake(&format!("-o all.glb --terrain {flags}"));
        let load = |ground: &str| {
            let group = |(name, mesh)| {
                format!(
                    "[[placed]]\nname = \"{name}\"\nmesh = '{mesh}'\nfile = 'all.glb'\nnode = \"{name}: {mesh}\"\n"
                )
            };
            let groups = [("terrain, 'too'", "pine"), ("boxes", "Fern")].map(group).concat();
            folder.write(
                "back.toml",
                &format!("format = 1\n[ground]\n{ground}\n[meshes]{meshes}\n{groups}"),
            );
            WorldFile::load(folder.0.path().join("back.toml")).unwrap().ground
        };
        // Finer than the samples, so that the diagonals count.
        let (exact, sampled) = (
            load(&format!("heightmap = 'land.r32'\n{keys}")),
            load("mesh = 'all.glb'\nnode = 'terrain'\nspacing = 0.5"),
        );
        let points =
            (0..49 * 39).map(|at| [1_007_590.5 + f64::from(at % 49), -19.5 + f64::from(at / 49)]);
        let pairs = Vec::from_iter(
            points.filter_map(|at| Some((exact.sample(at)?.height, sampled.sample(at)?.height))),
        );
        assert!(
            (1800..1900).contains(&pairs.len()) && pairs.iter().all(|(a, b)| (a - b).abs() < 1e-4),
            "{}",
            pairs.len()
        );

        assert_eq!(folder.run("bake back.toml -o back.csv").status, 0);
        let (mut wanted, back) = (rows(&folder.read("all.csv")), rows(&folder.read("back.csv")));
        wanted.retain(|(name, _), _| name.ends_with("pine") || name.ends_with("Fern"));
        assert!(
            back.len() == wanted.len()
                && back.values().all(|&one| wanted.values().any(|&other| is_near(one, other)))
        );
        assert_eq!(back.keys().eq(wanted.keys()), !flags.is_empty());
    }
}

#[test]
fn a_csv_in_another_engines_axes_is_the_mirror_image() {
    let Some(folder) = folder() else { return };
    let rows_in = |axes: &str| {
        folder.json(&format!("bake world.toml {REGION} --axes {axes} -o a.csv"));
        rows(&folder.read("a.csv"))
    };
    let unreal = DMat4::from_cols(glam::DVec4::X, glam::DVec4::Z, glam::DVec4::Y, glam::DVec4::W)
        * DMat4::from_scale(DVec3::splat(100.0));
    for (axes, change) in
        [("unreal", unreal), ("unity", DMat4::from_scale(DVec3::new(1.0, 1.0, -1.0)))]
    {
        let (ours, theirs) = (rows_in("sward"), rows_in(axes));
        assert!(
            ours.len() == theirs.len()
                && ours
                    .iter()
                    .all(|(key, &own)| is_near(change * own * change.inverse(), theirs[key]))
        );
    }
}

#[test]
fn flags_that_would_do_nothing_are_bad_usage_and_a_failure_writes_no_file() {
    let folder = Folder::with(crate::WORLD);
    for flags in [
        "--terrain",
        "--plain-nodes -o a.usda",
        "--axes unity",
        "--axes unreal -o a.glb",
        "--axes unity --ground a.png",
        "--ground a.jpg",
    ] {
        assert_eq!(folder.run(&format!("bake world.toml {flags}")).status, 2, "{flags}");
    }
    for (flags, cause) in [
        ("-o a.png --ground a.png", "two outputs"),
        ("--ground g.png -o a.glb --terrain --region 0,0,3000,3000", "more than 2049"),
    ] {
        let run = folder.run(&format!("bake world.toml {flags}"));
        assert!(run.status == 1 && run.stderr.contains(cause), "{}", run.stderr);
    }
    assert_eq!(folder.names(), ["world.toml"]);
}

#[test]
fn an_empty_scene_is_valid_and_a_name_that_is_a_formula_stays_text() {
    let folder = Folder::with(&crate::WORLD.replace("\"wood\"", "'=1+\"2\"'"));
    for (file, reader) in [("a.glb", "read_gltf.js"), ("a.usda", "read_usd.py")] {
        for (region, has_any) in [("0,0,20,20", true), ("0.35,0.35,0.351,0.351", false)] {
            assert_eq!(
                folder.run(&format!("bake world.toml --region {region} -o {file}")).status,
                0
            );
            let Some(read) = sward_scenes::other_program(reader, &[file], folder.0.path()) else {
                return;
            };
            let read: Value = serde_json::from_slice(&read).unwrap();
            assert_eq!(read["complaints"], Value::Array(Vec::new()));
            assert_eq!(
                read["instances"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .any(|one| one["name"] == "=1+\"2\": oak, \"old\""),
                has_any
            );
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_scene_past_its_limit_is_refused_before_its_instances_take_memory() {
    // The first layer alone is within the limit, and would take 900 MB.
    let layer = |name| {
        format!(
            "[[layers]]\nname = '{name}'\npattern = 'square'\nspacing = 1\nmeshes = [{{ mesh = 'm' }}]\n"
        )
    };
    let folder = Folder::with(&format!(
        "format = 1\nground.flat = 0\nmeshes.m.size = [1, 1, 1]\n{}{}",
        layer("a"),
        layer("b")
    ));
    for (flags, limit) in [
        ("-o a.glb", " 20000000 "),
        ("-o a.usda", " 20000000 "),
        ("--plain-nodes -o a.glb", " 2000000 "),
    ] {
        let run = folder.shell(&format!(
            "ulimit -d 150000; $0 bake world.toml --threads 2 --region 0,0,4000,4000 {flags}"
        ));
        assert!(run.status == 1 && run.stderr.contains(limit), "{flags}: {}", run.stderr);
    }
    assert_eq!(folder.names(), ["world.toml"]);
}

#[test]
fn only_the_finest_level_of_a_mesh_is_exported() {
    let Some(case) = sward_scenes::shared("cases/lods-in-one-file") else { return };
    let folder = Folder::with("");
    let world = case.join("world.toml");
    let mut bake = std::process::Command::new(env!("CARGO_BIN_EXE_sward"));
    assert_eq!(
        folder.execute(bake.arg("bake").arg(world).args(["--plain-nodes", "-o", "a.glb"])).status,
        0
    );
    let found = folder.json("inspect a.glb");
    assert!(found["triangles"] == 96 && found["bounds_max"] == serde_json::json!([1.5, 6.0, 1.5]));
}

#[test]
fn check_opens_the_textures_that_a_picture_or_an_export_would() {
    let Some(meshes) = sward_scenes::shared("data/meshes") else { return };
    let world = "format = 1\nground.flat = 0\nmeshes.box.size = [1, 1, 1]\nmeshes.tile.file = 'tile.glb'\n[[layers]]\nname = 'a'\nmeshes = [{ mesh = 'tile' }]";
    let folder = Folder::with(world);
    let copy = |from: &str, to: &str| {
        let to = folder.0.path().join(to);
        std::fs::create_dir_all(to.parent().unwrap()).unwrap();
        std::fs::write(to, std::fs::read(meshes.join(from)).unwrap()).unwrap();
    };
    copy("kenney/grass-trees.glb", "tile.glb");
    let run = folder.run("check world.toml");
    assert!(
        run.status == 1 && run.stderr.contains("colormap.png: cannot be read"),
        "{}",
        run.stderr
    );

    folder.write("unused.toml", &world.replace("mesh = 'tile'", "mesh = 'box'"));
    let run = folder.run("check unused.toml");
    assert!(
        run.status == 0 && run.stderr.contains("warning: as the mesh \"tile\""),
        "{}",
        run.stderr
    );

    copy("kenney/Textures/colormap.png", "Textures/colormap.png");
    assert_eq!(folder.json("check world.toml")["problems"], Value::Array(Vec::new()));
    assert_eq!(folder.run("bake world.toml -o Textures/colormap.png").status, 1);
}

#[test]
fn a_scene_keeps_wind_data_and_tints_for_other_readers() {
    let folder = Folder::with(
        "format = 1
        ground.flat = 0
        wind.strength = 0.3
        meshes = { fern.plant = 'fern', own = { file = 'own.glb', wind = 'bush' }, rock.plant = 'rock' }
        [[layers]]
        name = 'all'
        spacing = 3
        tint.colors = ['#ff8000', '#2040ff']
        meshes = [{ mesh = 'fern', weight = 1 }, { mesh = 'own', weight = 1 }, { mesh = 'rock', weight = 1 }]",
    );
    folder.json("plant flowers --level 1 -o own.glb");
    folder.json("bake world.toml --region 0,0,15,15 -o all.csv");
    let table = folder.read("all.csv");
    let tints = csv::Reader::from_reader(&table[..]).into_records().map(|row| {
        let row = row.unwrap();
        (format!("all: {}", &row[2]), row[row.len() - 1].to_owned())
    });
    let mut wanted = Vec::from_iter(tints);
    wanted.sort();
    assert!(wanted.len() > 20);
    for (file, reader) in [
        ("a.glb", "read_gltf.js"),
        ("b.glb --plain-nodes", "read_gltf.js"),
        ("c.usda", "read_usd.py"),
    ] {
        folder.json(&format!("bake world.toml --region 0,0,15,15 -o {file}"));
        let name = file.split(' ').next().unwrap();
        let Some(read) = sward_scenes::other_program(reader, &[name], folder.0.path()) else {
            return;
        };
        let read: Value = serde_json::from_slice(&read).unwrap();
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let all = read["instances"].as_array().unwrap();
        let mut found =
            Vec::from_iter(all.iter().map(|one| (text(&one["name"]), text(&one["tint"]))));
        found.sort();
        assert_eq!(found, wanted, "{file}");
        assert!(all.iter().all(|one| one["sways"] == (one["name"] != "all: rock")), "{file}");
    }
}

#[test]
fn a_dense_scene_is_cut_into_squares_that_an_engine_can_cull() {
    let folder = Folder::with(
        "format = 1\nground.flat = 0\nmeshes.grass.plant = 'grass'\n[[layers]]\nname = 'a'\nspacing = 0.5\nmeshes = [{ mesh = 'grass' }]",
    );
    let instances =
        folder.json("bake world.toml --region -20,0,50,60 -o a.glb")["instances"].clone();
    let glb = folder.read("a.glb");
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let json: Value = serde_json::from_slice(&glb[20..][..length]).unwrap();
    let accessor = |index: &Value| &json["accessors"][index.as_u64().unwrap() as usize];
    let (mut squares, mut total) = (BTreeMap::<_, u64>::new(), 0);
    for node in json["nodes"].as_array().unwrap().iter().filter(|node| node.get("mesh").is_some()) {
        let own = &node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
        let (places, mesh) = (
            accessor(&own["TRANSLATION"]),
            &json["meshes"][node["mesh"].as_u64().unwrap() as usize],
        );
        let [count, corners] = [places, accessor(&mesh["primitives"][0]["indices"])]
            .map(|it| it["count"].as_u64().unwrap());
        assert!(
            ["min", "max"].iter().all(|end| places[end][0].as_f64().unwrap().abs() <= 16.0),
            "{places}"
        );
        assert!(
            accessor(&own["_SWARD_VARIATION"])["count"] == count
                && mesh["extras"]["sward_wind"].is_object()
        );
        *squares.entry(node["translation"].to_string()).or_default() += count * corners / 3;
        total += count;
    }
    assert!(
        instances == total && squares.len() > 20 && squares.values().all(|&count| count <= 500_000)
    );
}

#[test]
fn plant_writes_a_file_or_a_worlds_mesh_with_levels_and_an_impostor() {
    let folder = Folder::with(
        "format = 1\nground.flat = 0\nmeshes.mine = { file = 'one.glb', height = 5 }\n\
         layers = [{ name = 'all', meshes = [{ mesh = 'mine' }] }]",
    );
    let triangles = folder.json("plant rock --level 0 -o one.glb")["triangles"].clone();
    for (source, height) in
        [("one.glb --height 9 --wind conifer", 9.0), ("world.toml --mesh mine", 5.0)]
    {
        let (written, read) =
            (folder.json(&format!("plant {source} -o out.glb")), folder.json("inspect out.glb"));
        assert!(written["triangles"] == triangles && read["triangles"] == triangles);
        assert!(
            written["lod_triangles"] == read["lod_triangles"] && read["bounds_max"][1] == height
        );
        if cfg!(feature = "graphics") {
            assert!(
                written["impostor"] == true && read["lod_triangles"].as_array().unwrap().len() == 2
            );
        }
    }
    for (args, status, cause) in [
        ("one.glb -o one.glb", 1, "one.glb"),
        ("one.glb --variant 1 -o a.glb", 1, "has 1 variant"),
        ("one.glb --wind gale -o a.glb", 1, "--wind takes"),
        ("world.toml --mesh mien -o a.glb", 1, "mine"),
        ("world.toml -o a.glb", 2, "needs --mesh"),
        ("oak --height 3 -o a.glb", 2, "for a glTF file"),
        ("tree.fbx -o a.glb", 2, "the plants are pine"),
    ] {
        let run = folder.run(&format!("plant {args}"));
        assert!(run.status == status && run.stderr.contains(cause), "{args}: {}", run.stderr);
    }
}
