//! Rows, and placed groups on the ground, from the world file to a bake.

use std::collections::BTreeSet;

use crate::Folder;

const WORLD: &str = r#"format = 1
[ground]
flat = 2
[meshes]
lime = { size = [4, 10, 4] }
elm = { size = [4, 20, 4] }
panel = { size = [0.1, 1, 2] }
hut = { size = [6, 4, 6], sink = 0.25 }
[paths.road]
points = [[0, 0], [100, 0]]
[[rows]]
name = "avenue"
path = "road"
spacing = 10
offset = [-4, 4]
face = "random"
meshes = [{ mesh = "lime", weight = 1 }, { mesh = "elm", weight = 1 }]
[[rows]]
name = "fence"
path = [[0, 20], [21, 20], [21, 30]]
closed = true
stretch = true
offset = 0
meshes = [{ mesh = "panel" }]
[[placed]]
name = "village"
mesh = "hut"
file = "village.csv"
[[layers]]
name = "lawn"
spacing = 1
radius = 120
meshes = [{ mesh = "panel" }]
avoid = [{ layer = "village", distance = 0 }]
"#;

fn folder(world: &str) -> Folder {
    let folder = Folder::with(world);
    folder.write("village.csv", "x;z;yaw\n50;40;0\n70;40;90\n");
    folder
}

fn baked(folder: &Folder, region: &str) -> BTreeSet<Vec<String>> {
    folder.json(&format!("bake world.toml --region {region} -o out.csv"));
    let bytes = folder.read("out.csv");
    let records = csv::Reader::from_reader(&bytes[..]).into_records().map(Result::unwrap);
    records.map(|record| record.iter().take(10).map(str::to_owned).collect()).collect()
}

#[test]
fn a_bake_has_each_row_once_under_its_name_and_the_village_on_the_ground() {
    let folder = folder(WORLD);
    assert!(folder.run("check world.toml").stdout.contains("1 placed group, 2 rows, 0 warnings"));
    let summary = folder.json("bake world.toml --region -9,-9,120,60");
    let lines = summary["layers"].as_array().unwrap().iter().filter(|line| line["placed"] == true);
    let counts = lines.map(|line| format!("{} {}", line["name"], line["instances"]));
    assert_eq!(Vec::from_iter(counts), ["\"avenue\" 22", "\"fence\" 28", "\"village\" 2"]);

    let all = baked(&folder, "-9,-9,120,60");
    for record in &all {
        let [x, y, z] = [3, 4, 5].map(|column| record[column].parse::<f64>().unwrap());
        match (&*record[0], &*record[2]) {
            ("avenue", mesh) => {
                assert!(x % 10.0 == 0.0 && z.abs() == 4.0 && y == f64::from(mesh == "lime"));
            }
            ("village", _) => assert_eq!(y, 1.0),
            ("lawn", _) => assert!((z - 40.0).abs() > 3.0 || ((x - 60.0).abs() - 10.0).abs() > 3.0),
            _ => {}
        }
    }
    let (west, east) = (baked(&folder, "-9,-9,20,60"), baked(&folder, "20,-9,120,60"));
    assert!(west.is_disjoint(&east) && &west | &east == all);
}

#[test]
fn mistakes_are_reported_at_their_lines() {
    for (old, new, expected) in [
        ("path = \"road\"", "path = \"raod\"", "13:8: error: row \"avenue\": no path is named"),
        ("path = \"road\"\n", "", "a row needs `path`"),
        ("offset = 0", "offset = \"left\"", "23:10: error: `offset` must be a number, or a list"),
        ("spacing = 10", "spacing = -1", "14:11: error: row \"avenue\": `spacing` is -1"),
        ("name = \"fence\"", "name = \"village\"", "a row has this name"),
        ("mesh = \"hut\"", "mesh = \"hut\"\non_ground = false", "has no `y` column"),
        ("mesh = \"hut\"", "mesh = \"hat\"", "27:8: error: placed group \"village\": no mesh"),
    ] {
        let run = folder(&WORLD.replacen(old, new, 1)).run("check world.toml");
        assert!(run.status != 0 && run.stderr.contains(expected), "{}", run.stderr);
        assert_eq!(run.stderr.matches(": error: ").count(), 1, "{}", run.stderr);
    }
}

#[test]
fn on_ground_overrules_the_heights_of_a_file() {
    let folder = folder(&WORLD.replace("mesh = \"hut\"", "mesh = \"hut\"\non_ground = true"));
    folder.write("village.csv", "x,y,z\n50,900,40\n");
    let all = baked(&folder, "0,35,99,45");
    assert_eq!(all.iter().find(|record| record[0] == "village").unwrap()[4].parse(), Ok(1.0));
}
