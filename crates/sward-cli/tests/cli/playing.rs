//! The `remove` step, saves, quality, and why things grow.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{Folder, WORLD};

const SCRIPT: &str = "[[steps]]
settle = true
[[steps]]
raise = { at = [9, 4], radius = 8, by = -2 }
[[steps]]
remove = { at = [-5, 0], radius = 20, layers = ['wood', 'row'] }
[[steps]]
hole = { at = [20, 20], radius = 3 }
[[steps]]
undo = 1
";

fn played() -> Folder {
    let row = "[[placed]]\nname = 'row'\nmesh = 'tuft'\nfile = 'row.csv'\n[wind]\nstrength = 0.4";
    let folder = Folder::with(&format!("{WORLD}{row}"));
    folder.write("row.csv", "x,y,z\n0,2,0\n30,2,0\n");
    folder.write("dig.toml", SCRIPT);
    folder
}

#[test]
fn a_replay_its_save_and_a_bake_from_nothing_give_the_same_bytes() {
    let folder = played();
    folder.json("replay world.toml dig.toml --save a.save -o live.csv");
    folder.json("replay world.toml dig.toml --save b.save --budget 0.01 --threads 1 --simd scalar");
    folder.json("bake world.toml --edits dig.toml -o fresh.csv");
    folder.json("bake world.toml --load a.save -o loaded.csv");
    assert!(folder.read("a.save") == folder.read("b.save"));
    assert!(
        ["fresh.csv", "loaded.csv"].iter().all(|csv| folder.read(csv) == folder.read("live.csv"))
    );

    folder.json("bake world.toml -o whole.csv");
    let inside = |csv| {
        let text = String::from_utf8(folder.read(csv)).unwrap();
        let is_inside = |line: &&str| {
            let [z, x] =
                [5, 7].map(|back| line.rsplit(',').nth(back).unwrap().parse::<f64>().unwrap());
            (x + 5.0).hypot(z) <= 20.0
        };
        ["wood,", "row,", "lawn,"].map(|name| {
            text.lines().filter(|line| line.starts_with(name)).filter(is_inside).count()
        })
    };
    let [wood, row, lawn] = inside("whole.csv");
    assert!(wood > 30 && row == 1);
    assert_eq!(inside("live.csv"), [0, 0, lawn]);
}

#[test]
fn a_save_that_is_not_gone_on_from_is_kept() {
    let folder = played();
    folder.json("bake world.toml --edits dig.toml --save a.save");
    let played = folder.read("a.save");
    assert_eq!(folder.json("bake world.toml --save a.save")["earlier"], "a.save.old1");
    assert!(folder.read("a.save.old1") == played && folder.read("a.save") != played);
    folder.json("replay world.toml dig.toml --load a.save --save a.save");
    assert!(!folder.names().contains(&"a.save.old2".to_owned()));
}

#[test]
fn inspect_lists_what_a_save_has_removed() {
    let folder = played();
    folder.json("bake world.toml --edits dig.toml --save a.save -o after.csv");
    folder.json("bake world.toml -o before.csv");
    let ids = |csv| {
        let text = String::from_utf8(folder.read(csv)).unwrap();
        let ids = text.lines().filter_map(|line| line.strip_prefix("wood,")?.split(',').next());
        BTreeSet::from_iter(ids.map(str::to_owned))
    };
    let said = folder.json("inspect a.save --removals");
    let (row, wood) = said["removals"].as_array().unwrap().split_last().unwrap();
    assert_eq!(*row, json!({ "layer": "row", "id": "0", "cell": null, "position": [0.0, 0.0] }));
    let listed = BTreeSet::from_iter(wood.iter().map(|one| one["id"].as_str().unwrap().to_owned()));
    assert_eq!(listed, &ids("before.csv") - &ids("after.csv"));
    assert!(folder.run("inspect a.save --removals").stdout.contains("\"row\": id 0; at x 0, z 0"));
    assert!(folder.run("inspect row.csv --removals").stderr.contains("is not a save"));
}

#[test]
fn a_damaged_save_is_refused_and_a_changed_world_is_a_warning() {
    let folder = played();
    folder.json("bake world.toml --edits dig.toml --save a.save");
    let run = folder.run("bake world.toml --load a.save --seed 6");
    assert!(
        run.status == 0 && run.stderr.contains("a.save: warning: layer \"wood\" has another seed"),
        "{}",
        run.stderr
    );

    let save = folder.read("a.save");
    std::fs::write(folder.0.path().join("cut.save"), &save[..save.len() - 1]).unwrap();
    for name in ["cut.save", "dig.toml", "none.save"] {
        let run = folder.run(&format!("replay world.toml dig.toml --load {name} --save a.save"));
        assert!(
            run.status == 1 && run.stderr.starts_with(&format!("{name}: error: ")),
            "{}",
            run.stderr
        );
    }
    assert!(folder.read("a.save") == save);
}

#[test]
fn a_save_never_replaces_an_input_or_the_output() {
    let folder = played();
    for name in ["world.toml", "dig.toml", "row.csv", "./out.csv"] {
        let before = std::fs::read(folder.0.path().join(name)).ok();
        let run = folder.run(&format!("replay world.toml dig.toml -o out.csv --save {name}"));
        assert!(
            run.status != 0 && std::fs::read(folder.0.path().join(name)).ok() == before,
            "{name}"
        );
    }
}

#[test]
fn a_removal_from_an_unknown_layer_names_its_step() {
    let folder = played();
    folder.write("dig.toml", &SCRIPT.replace("'row'", "'rows'"));
    let said = folder.run("replay world.toml dig.toml").stderr;
    assert!(
        said.starts_with(
            "dig.toml:6:10: error: step 3: no layer or placed group is named \"rows\""
        ),
        "{said}"
    );
}

#[test]
fn explain_gives_the_rules_that_reject_and_bake_counts_them() {
    let more = "altitude = [5, 9]\n[[keep_out]]\ncircle = [0, 0, 30]\nlayers = ['wood']";
    let folder = Folder::with(&format!("{}{more}", WORLD.replace("density = 0.5\n", "")));
    let run = folder.run("explain world.toml --at -3,2");
    let lines: Vec<_> = run.stdout.lines().collect();
    assert!(
        lines.len() == 2 && lines[1].starts_with("wood: ") && lines[1].contains("keep_out"),
        "{lines:?}"
    );
    assert_eq!(lines[0], "lawn: altitude 2.0 m is outside 5 to 9");
    // The altitude draws a warning.
    let layers = |args: &str| {
        serde_json::from_str::<Value>(&folder.run(args).stdout).unwrap()["layers"].take()
    };
    let far = layers("explain world.toml --at 100,0 --json");
    assert_eq!(
        (&far[0]["rejections"][0]["rule"], &far[1]["grows"]),
        (&json!("altitude"), &json!(true))
    );

    let layers = layers("bake world.toml --rejections --json");
    let number = |layer: usize, key: &str| layers[layer][key].as_u64().unwrap();
    assert_eq!(layers[0]["rejections"], json!({ "altitude": 121 * 121 }));
    assert_eq!(
        layers[1]["rejections"],
        json!({ "keep_out": number(1, "cells") - number(1, "instances") })
    );
}

#[test]
fn quality_thins_only_the_layers_that_ask_for_it() {
    let folder = Folder::with(&format!("{WORLD}thins = true"));
    let [full, half] = ["1", "0.5"].map(|quality| {
        let layers = &folder.json(&format!("bake world.toml --quality {quality}"))["layers"];
        [0, 1].map(|layer| layers[layer]["instances"].as_f64().unwrap())
    });
    assert!((half[0] / full[0] - 0.5).abs() < 0.02 && half[1] == full[1], "{full:?} {half:?}");
}

#[test]
fn inspect_names_the_rows_that_a_save_has_changed() {
    let folder = played();
    let file = sward_io::WorldFile::load(folder.0.path().join("world.toml")).unwrap();
    let mut world = file.start(Default::default()).unwrap();
    let route = sward::Route::Own(sward::Path::new([[0.0; 2], [9.0; 2]]));
    world.set_row(sward::Row::new("fence", "tuft", route)).unwrap();
    sward_io::write_save(&world, folder.0.path().join("a.save")).unwrap();
    assert_eq!(folder.json("inspect a.save")["rows"], json!(["fence"]));
}
