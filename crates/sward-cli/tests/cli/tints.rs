//! The CSV's column `tint`.

use crate::Folder;

/// A lawn whose color follows a mask, and stones with no tint.
const WORLD: &str = r##"format = 1
ground.flat = 0
masks.dry = { value = 0.25 }
meshes.tuft.size = [0.3, 0.4, 0.3]
[[layers]]
name = "lawn"
radius = 5
meshes = [{ mesh = "tuft" }]
tint = { colors = ["#000000", "#a0c8f0"], by = { mask = "dry" } }
[[layers]]
name = "stones"
radius = 2
meshes = [{ mesh = "tuft" }]
"##;

fn csv(folder: &Folder, command: &str) -> String {
    folder.json(&format!("{command} -o out.csv"));
    String::from_utf8(folder.read("out.csv")).unwrap()
}

#[test]
fn the_last_column_has_each_color_and_the_rest_is_as_with_no_tint() {
    let tinted = csv(&Folder::with(WORLD), "bake world.toml");
    let plain = csv(&Folder::with(&WORLD.replace("tint =", "#")), "bake world.toml");
    assert!(plain.lines().count() > 100 && plain.lines().count() == tinted.lines().count());
    for (plain, tinted) in plain.lines().zip(tinted.lines()) {
        let last = match plain.split(',').next().unwrap() {
            "layer" => "tint",
            "lawn" => "#28323c",
            _ => "#ffffff",
        };
        assert_eq!(tinted, format!("{plain},{last}"));
    }
}

#[test]
fn replay_writes_the_same_colors_as_bake_after_an_edit() {
    let folder = Folder::with(&WORLD.replace(r#"mask = "dry""#, "altitude = [0, 0.5]"));
    folder.write("mound.toml", "steps = [{ raise = { at = [0, 0], radius = 5, by = 1 } }]");
    let baked = csv(&folder, "bake world.toml --edits mound.toml");
    assert!(baked.contains(",#a0c8f0\n") && baked.contains(",#000000\n"));
    assert_eq!(csv(&folder, "replay world.toml mound.toml"), baked);
}

#[test]
fn a_rows_tint_alone_adds_the_column() {
    let row = "[[rows]]\nname = 'hedge'\nmeshes = [{ mesh = 'tuft' }]\npath = [[0, 0], [9, 0]]\n\
        tint.colors = ['#12ab9f']";
    let baked = csv(&Folder::with(&(WORLD.replace("tint =", "#") + row)), "bake world.toml");
    assert!(baked.contains(",tint\n") && baked.contains("\nhedge,"));
    assert!(baked.lines().all(|line| line.starts_with("hedge,") == line.ends_with(",#12ab9f")));
}

#[test]
fn a_csv_with_tints_reads_back_as_a_placed_group() {
    let folder = Folder::with(&WORLD.replace("radius = 2", "enabled = false"));
    let baked = csv(&folder, "bake world.toml");
    let placed = "format = 1\nground.flat = 0\nmeshes.tuft.size = [0.3, 0.4, 0.3]\n\
        placed = [{ name = 'lawn', mesh = 'tuft', file = 'out.csv' }]";
    folder.write("placed.toml", placed);
    assert_eq!(folder.run("bake placed.toml -o again.csv").status, 0);
    let again = String::from_utf8(folder.read("again.csv")).unwrap();
    let places = |text: &str| {
        let rows = text.lines().map(|line| Vec::from_iter(line.split(',').take(6)).join(","));
        std::collections::BTreeSet::from_iter(rows)
    };
    assert!(again.lines().count() > 50 && places(&again) == places(&baked));
}
