use crate::{Folder, WORLD};

#[test]
fn the_starter_world_checks_clean_and_bakes_like_the_built_in_one() {
    let folder = Folder::with("");
    assert_eq!(folder.json("init new/game")["files"].as_array().unwrap().len(), 4);
    assert_eq!(folder.json("check new/game/world.toml")["problems"], serde_json::json!([]));
    assert_eq!(folder.json("bake new/game/world.toml")["digest"], folder.json("bake")["digest"]);

    let heightmap = folder.read("new/game/heightmap.png");
    let run = folder.run("bake new/game/world.toml -o new/../new/game/heightmap.png");
    assert!(run.status == 1 && run.stderr.contains("it is one of the inputs"));
    assert!(folder.read("new/game/heightmap.png") == heightmap);
}

#[test]
fn init_replaces_nothing() {
    let folder = Folder::with("mine");
    let run = folder.run("init");
    assert!(run.status == 1 && run.stderr.contains("world.toml: it exists"));
    assert_eq!(
        (folder.read("world.toml"), folder.names()),
        (b"mine".to_vec(), vec!["world.toml".to_owned()])
    );
}

#[test]
fn a_warning_is_shown_with_its_place_and_does_not_fail() {
    let folder = Folder::with(&format!("{WORLD}altitude = [50, 60]"));
    for command in ["check", "bake"] {
        let run = folder.run(&format!("{command} world.toml"));
        assert_eq!(run.status, 0);
        assert!(
            run.stderr.starts_with("world.toml:21:12: warning: layer \"lawn\": can never grow")
        );
    }
}

#[test]
fn errors_are_all_shown_and_json_has_them_too() {
    let run = Folder::with(&format!("{WORLD}slop = [0, 9]\nscale = [2, 1]"))
        .run("check world.toml --json");
    assert!(
        run.status == 1
            && run.stderr.contains("world.toml:21:1: error")
            && run.stderr.contains(":22:9: error")
    );
    let json: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((&json["ok"], &json["problems"][1]["line"]), (&false.into(), &22.into()));
}

#[test]
fn an_exported_plant_grows_as_a_file_with_its_box_and_its_profile() {
    let world = "format = 1\nground.flat = 0\nwind.strength = 0.5\nmeshes.it.file = 'it.glb'\n[[layers]]\nname = 'a'\nmeshes = [{ mesh = 'it' }]";
    let folder = Folder::with(world);
    assert_eq!(folder.json("plant grass --level 2 --variant 1 -o it.glb")["triangles"], 11);
    folder.json("plant grass -o it.glb");
    let [own, built_in] = ["it", "grass"].map(|profile| {
        folder.json(&format!("wind world.toml --profile {profile}"))["tip_max"].take()
    });
    assert!(own == built_in && folder.run("plant elm -o it.glb").status == 2);
}
