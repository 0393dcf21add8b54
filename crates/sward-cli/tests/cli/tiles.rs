//! `sward bake --layers` and `--tiles`.

use serde_json::Value;

use crate::{Folder, WORLD};

/// Ground from -20 to 20 on each axis. The lawn has instances on its edges and on the tiles'
/// borders, one stone lies off the ground, and one has a scale for each axis.
fn level() -> Folder {
    let folder = Folder::with(
        r#"format = 1
        ground = { heightmap = "land.asc", spacing = 40, origin = [-20, -20] }
        meshes = { tuft.size = [0.3, 0.4, 0.3], fern.plant = "fern" }
        placed = [{ name = "stones, old", mesh = "tuft", file = "stones.csv" }]
        [[layers]]
        name = "wood"
        key = "forest"
        spacing = 4
        jitter = [0, 1]
        meshes = [{ mesh = "fern" }]
        [[layers]]
        name = "lawn"
        pattern = "square"
        spacing = 1
        jitter = [0, 0]
        avoid = [{ layer = "wood", distance = 1.5 }]
        meshes = [{ mesh = "tuft" }]
        [[layers]]
        name = "moss"
        enabled = false
        meshes = [{ mesh = "tuft" }]"#,
    );
    folder.write("land.asc", "ncols 2\nnrows 2\nxllcenter 0\nyllcenter 0\ncellsize 40\n3 4 5 6");
    folder.write("stones.csv", "x,y,z,sx,sy,sz\n0,4,10,1,2,3\n-10,4,-0.001,1,1,1\n75,4,3,1,1,1\n");
    folder
}

const ALL: &str = "--region -99,-99,99,99";

fn lines(folder: &Folder, name: &str) -> Vec<String> {
    String::from_utf8(folder.read(name)).unwrap().lines().map(str::to_owned).collect()
}

/// The stone off the ground gets a warning.
fn json(folder: &Folder, args: &str) -> Value {
    let run = folder.run(&format!("{args} --json"));
    assert_eq!(run.status, 0, "{}", run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

fn files(summary: &Value) -> Vec<&str> {
    summary["tiles"].as_array().unwrap().iter().map(|tile| tile["file"].as_str().unwrap()).collect()
}

#[test]
fn the_chosen_layers_are_written_as_they_grow_among_the_rest() {
    let folder = level();
    let whole = json(&folder, &format!("bake world.toml {ALL} -o all.csv"));
    let lawn = json(&folder, &format!("bake world.toml {ALL} -o lawn.csv --layers lawn"));
    assert_eq!(lawn["layers"].as_array().unwrap()[..], [whole["layers"][0].clone()]);
    assert!((500..1500).contains(&lawn["instances"].as_u64().unwrap()));
    let all = lines(&folder, "all.csv");
    let of_lawn = all.iter().filter(|line| line.starts_with("lawn"));
    assert!(of_lawn.eq(lines(&folder, "lawn.csv")[1..].iter()));

    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_sward"));
    command.args(["bake", "world.toml", "--json", "--layers", "stones, old"]);
    let run = folder.execute(command.args(["--layers", "forest, lawn"]).args(ALL.split(' ')));
    assert_eq!(serde_json::from_str::<Value>(&run.stdout).unwrap()["digest"], whole["digest"]);
}

#[test]
fn a_layer_that_is_unknown_or_off_and_tiles_that_make_no_sense_are_refused() {
    let folder = level();
    folder.write("plain.toml", WORLD);
    for (args, status, words) in [
        ("world.toml --layers wood,lwan -o a.csv", 1, r#""lwan"; did you mean "lawn"?"#),
        ("world.toml --layers wood,", 1, r#"named """#),
        ("world.toml --layers moss", 1, "not enabled"),
        ("world.toml --tiles 10", 2, "--output"),
        ("world.toml --tiles 0 -o a.csv", 2, "from 1 to"),
        ("world.toml --tiles 10 --around 0,0 -o a.csv", 2, "--around"),
        ("world.toml --tiles 10 --region 500,0,600,9 -o a.csv", 1, "has no tiles"),
        ("world.toml --tiles 10 -o land.asc/a.csv", 1, "cannot write land.asc/a.csv"),
        ("plain.toml --tiles 10 -o a.csv", 1, "needs a --region"),
        ("plain.toml --tiles 1 --region -1e7,-1e7,1e7,1e7 -o a.csv", 1, "limit is 100,000"),
    ] {
        let run = folder.run(&format!("bake {args}"));
        assert!(run.status == status && run.stderr.contains(words), "{args}: {}", run.stderr);
    }
    assert_eq!(folder.names().len(), 4);
}

#[test]
fn every_instance_is_in_exactly_one_tile_and_the_digests_add_up() {
    for (tiles, region) in [("10", ""), ("7.3", ""), ("1000", ""), ("8", "--region -13,1,9.5,30")] {
        let folder = level();
        let whole_region = if region.is_empty() { ALL } else { region };
        let whole = json(&folder, &format!("bake world.toml {whole_region} -o all.csv"));
        let tiled = json(&folder, &format!("bake world.toml {region} --tiles {tiles} -o part.csv"));
        assert_eq!((&tiled["layers"], &tiled["digest"]), (&whole["layers"], &whole["digest"]));

        let (mut all, mut found, mut sum) = (lines(&folder, "all.csv"), Vec::new(), 0u64);
        let header = all.remove(0);
        for tile in tiled["tiles"].as_array().unwrap() {
            let name = tile["file"].as_str().unwrap();
            assert_eq!(name, format!("part_x{}_z{}.csv", tile["x"], tile["z"]));
            let own = lines(&folder, name);
            assert_eq!((&own[0], &tile["instances"]), (&header, &(own.len() - 1).into()));
            for row in csv::Reader::from_reader(&folder.read(name)[..]).records().flatten() {
                let index =
                    |at: usize| row[at].parse::<f64>().unwrap() / tiles.parse::<f64>().unwrap();
                assert_eq!(
                    [3, 5].map(|at| index(at).floor() as i64),
                    ["x", "z"].map(|key| tile[key].as_i64().unwrap())
                );
            }
            found.extend_from_slice(&own[1..]);
            sum = sum
                .wrapping_add(u64::from_str_radix(tile["digest"].as_str().unwrap(), 16).unwrap());
        }
        all.sort();
        found.sort();
        assert!(all.len() > 100 && all == found);
        assert_eq!(whole["digest"], format!("{sum:016x}"));
        let index: Value = serde_json::from_slice(&folder.read("part.csv.tiles.json")).unwrap();
        assert_eq!((&index["tiles"], &index["digest"]), (&tiled["tiles"], &whole["digest"]));
        assert_eq!(folder.names().len(), 5 + files(&tiled).len());
    }
}

#[test]
fn a_tile_of_a_scene_or_a_map_is_what_its_region_gives() {
    let folder = level();
    std::fs::create_dir(folder.0.path().join("one")).unwrap();
    for (extension, flags) in [("glb", "--terrain"), ("usda", ""), ("png", "--map-size 256")] {
        let bake = format!("bake world.toml --layers wood {flags}");
        let tiled = json(&folder, &format!("{bake} --tiles 25 -o a.{extension}"));
        assert_eq!(files(&tiled).len(), 4);
        json(&folder, &format!("{bake} --region -25,0,0,25 -o one/a.{extension}"));
        let [tile, one] =
            ["a_x-1_z0", "one/a"].map(|stem| folder.read(&format!("{stem}.{extension}")));
        assert!(tile == one, "{extension}");
    }
    assert_eq!(folder.names().iter().filter(|name| name.ends_with("_textures")).count(), 1);
}

#[test]
fn a_second_bake_deletes_its_own_stale_tiles_and_keeps_every_other_file() {
    let folder = level();
    let bake = "bake world.toml --layers wood -o a.csv --tiles";
    assert_eq!(files(&json(&folder, &format!("{bake} 10"))).len(), 16);
    for name in ["a_x0_z0.csv", "a_x1_z1.csv", "a_x9_z9.csv", "a_x01_z1.csv", "a.csv"] {
        folder.write(name, name);
    }
    let second = json(&folder, &format!("{bake} 20"));
    assert_eq!(files(&second), ["a_x-1_z-1.csv", "a_x0_z-1.csv", "a_x-1_z0.csv", "a_x0_z0.csv"]);
    assert_eq!(second["removed_tiles"], 11);
    assert_eq!(second["kept"], serde_json::json!(["a_x0_z0.csv.old1", "a_x1_z1.csv.old1"]));
    assert_eq!(second["other_files"], serde_json::json!(["a_x9_z9.csv"]));
    for name in ["a_x0_z0.csv.old1", "a_x1_z1.csv.old1", "a_x9_z9.csv", "a_x01_z1.csv", "a.csv"] {
        assert_eq!(folder.read(name), name.trim_end_matches(".old1").as_bytes());
    }
    assert_eq!(folder.names().len(), 3 + 4 + 1 + 5);
    assert_eq!(json(&folder, &format!("{bake} 20"))["kept"], serde_json::json!([]));

    let world = String::from_utf8(folder.read("world.toml")).unwrap();
    folder.write("world.toml", &world.replace("stones.csv", "b_x0_z0.csv"));
    folder.write("b_x0_z0.csv", "x,y,z\n1,4,1");
    let run = folder.run("bake world.toml -o b.csv --tiles 20");
    assert!(run.stderr.contains("b_x0_z0.csv: it is one of the inputs"), "{}", run.stderr);
}

#[test]
#[cfg(target_os = "linux")]
fn a_failure_or_an_interrupt_leaves_the_tiles_of_the_last_bake_and_nothing_else() {
    let folder = Folder::with(WORLD);
    json(&folder, "bake world.toml --region -9,0,9,9 --tiles 100 -o a.csv");
    let state =
        || Vec::from_iter(folder.names().into_iter().map(|name| (folder.read(&name), name)));
    let before = state();
    // The first tile fits in the limit on a file's size, and the second does not.
    let full =
        "trap '' XFSZ; ulimit -f 100; $0 bake world.toml --region -1,0,99,99 --tiles 100 -o a.csv";
    let run = folder.shell(full);
    assert!(run.status == 1 && run.stderr.contains("a_x0_z0.csv"), "{}", run.stderr);
    assert!(state() == before);
    let run = folder.shell(
        "env --default-signal=INT $0 bake world.toml --region 0,0,9000,9000 --tiles 100 -o a.csv & \
        until compgen -G '.a.csv*/a_x2_*'; do kill -0 $! || exit 2; sleep 0.01; done; \
        kill -INT $!; wait $!",
    );
    assert!(run.status > 128 && state() == before, "{}", run.stderr);
}

#[test]
#[cfg(target_os = "linux")]
fn a_scene_in_tiles_takes_the_memory_of_one_tile() {
    let folder = Folder::with(WORLD);
    let bake = "ulimit -d 40000; $0 bake world.toml --threads 2 --region 0,0,1000,1000 -o a.glb";
    assert_ne!(folder.shell(bake).status, 0);
    let run = folder.shell(&format!("{bake} --tiles 200"));
    assert!(run.status == 0 && run.stdout.contains("Wrote 25 tiles"), "{}", run.stderr);
}

#[test]
fn a_missing_folder_is_made_and_every_region_has_the_same_columns() {
    let folder = level();
    json(&folder, &format!("bake world.toml {ALL} --tiles 50 -o new/folder/all.csv"));
    json(&folder, "bake world.toml --region 20,20,30,30 -o part.csv");
    assert_eq!(lines(&folder, "part.csv")[0], lines(&folder, "new/folder/all_x0_z0.csv")[0]);
}
