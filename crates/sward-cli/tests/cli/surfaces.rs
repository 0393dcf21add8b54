//! The commands, in a world that has surfaces and no ground.

use crate::Folder;

/// A crate of 10 m, far from the origin and high above it.
fn level() -> Folder {
    let folder = Folder::with(
        r##"format = 1
        meshes = { tuft = { size = [0.3, 0.4, 0.3], sink = 0.5 }, crate.size = [10, 10, 10] }
        placed = [{ name = "crates", mesh = "crate", file = "crates.csv" }]
        surfaces = [{ name = "wood", placed = "crates" }]
        [[layers]]
        name = "moss"
        on = ["wood"]
        spacing = 0.5
        slope = [45, 180]
        align = true
        tint = { colors = ["#000000", "#ff0000"], by = { altitude = [300, 310] } }
        meshes = [{ mesh = "tuft" }]"##,
    );
    folder.write("crates.csv", "x,y,z\n1005,300,-2000\n");
    folder
}

#[test]
fn a_bake_finds_the_surfaces_and_its_csv_has_their_tints() {
    let folder = level();
    let count =
        folder.json("bake world.toml -o a.csv --layers moss")["instances"].as_u64().unwrap();
    // Five sides have 500 square meters, and a plant has 0.2165.
    assert!((2200..2420).contains(&count), "{count}");
    for line in String::from_utf8(folder.read("a.csv")).unwrap().lines().skip(1) {
        let cells = Vec::from_iter(line.split(','));
        let (y, red) =
            (cells[4].parse::<f64>().unwrap(), u8::from_str_radix(&cells[11][1..3], 16).unwrap());
        // The ones underneath are sunk up into the crate.
        assert!(y < 300.5 || (f64::from(red) / 25.5 + 300.0 - y).abs() < 0.03, "{line}");
    }
    assert!(folder.run("check world.toml").stdout.contains("1 surface,"));
}

#[test]
fn tiles_a_replay_and_each_kind_of_file_have_the_same_plants() {
    let folder = level();
    let digest = folder.json("bake world.toml")["digest"].clone();
    folder.write("idle.toml", "format = 1\nsteps = [{ ticks = 2 }]");
    for args in ["-o a.glb --terrain", "-o a.usda", "-o a.png", "--tiles 10 -o a.csv"] {
        assert_eq!(folder.json(&format!("bake world.toml {args}"))["digest"], digest, "{args}");
    }
    assert_eq!(folder.json("replay world.toml idle.toml")["digest"], digest);
}

#[test]
fn explain_takes_the_highest_place_or_the_nearest_one() {
    let folder = level();
    let layer =
        |at: &str| folder.json(&format!("explain world.toml --at {at}"))["layers"][0].clone();
    let (top, bottom) = (layer("1005,-2000"), layer("1005,299,-2000"));
    assert_eq!(top["rejections"][0]["rule"], "slope");
    assert!((top["height"].as_f64().unwrap() - 310.0).abs() < 0.001);
    assert!(bottom["grows"] == true && (bottom["height"].as_f64().unwrap() - 300.0).abs() < 0.001);
    assert_eq!(layer("0,0")["rejections"][0]["rule"], "on");
    assert_eq!(folder.run("explain world.toml --at 1,2,3,4").status, 2);
}
