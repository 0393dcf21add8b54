//! What is different about files on Windows.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::process::Command;

use crate::{Folder, WORLD};

const LAND: &str = "ncols 2\nnrows 2\nxllcenter 500000\nyllcenter 5000000\ncellsize 40\n3 4 5 6";

/// Opens a file as a spreadsheet does, which lets others only read it.
fn hold(folder: &Folder, name: &str) -> File {
    const FILE_SHARE_READ: u32 = 1;
    File::options().read(true).share_mode(FILE_SHARE_READ).open(folder.0.path().join(name)).unwrap()
}

fn contents(folder: &Folder) -> Vec<(Vec<u8>, String)> {
    folder.names().into_iter().map(|name| (folder.read(&name), name)).collect()
}

#[test]
fn a_name_that_windows_cannot_have_is_refused() {
    let folder = Folder::with(WORLD);
    for (flags, cause) in [
        ("-o con.csv", "for a device"),
        ("--region 0,0,9,9 --tiles 9 -o aux/a.csv", "for a device"),
        ("--save NUL", "for a device"),
        ("-o world.toml:stream.csv", "cannot have any of"),
        ("--save game.", "cannot end in a dot"),
        ("-o out.csv --save OUT.CSV", "named for two outputs"),
        ("--save WORLD.TOML", "one of the inputs"),
    ] {
        let run = folder.run(&format!("bake world.toml {flags}"));
        assert!(run.status == 1 && run.stderr.contains(cause), "{flags}: {}", run.stderr);
        assert_eq!(contents(&folder), [(WORLD.into(), "world.toml".into())]);
    }
}

#[test]
fn an_output_that_another_program_has_open_stays_whole_with_all_its_tiles() {
    let folder = Folder::with(WORLD);
    for (flags, held) in [("-o one.csv", "one.csv"), ("--tiles 10 -o a.csv", "a_x1_z1.csv")] {
        let bake = format!("bake world.toml --region 0,0,19,19 {flags}");
        folder.json(&bake);
        let (before, file) = (contents(&folder), hold(&folder, held));
        let run = folder.run(&format!("{bake} --seed 2"));
        assert!(
            run.stderr.contains(&format!("{held}: another program has it open")),
            "{}",
            run.stderr
        );
        assert!(contents(&folder) == before);
        drop(file);
        folder.json(&format!("{bake} --seed 2"));
        assert!(contents(&folder) != before);
    }
}

#[test]
fn a_stale_tile_that_another_program_has_open_is_not_forgotten() {
    let folder = Folder::with(WORLD);
    folder.json("bake world.toml --region 0,0,19,9 --tiles 10 -o a.csv");
    let (bake, file) =
        ("bake world.toml --region 0,0,9,9 --tiles 10 -o a.csv", hold(&folder, "a_x1_z0.csv"));
    assert!(folder.run(bake).stderr.contains("a_x1_z0.csv: another program has it open"));
    drop(file);
    assert_eq!(folder.json(bake)["removed_tiles"], 1);
}

#[test]
fn a_tile_that_was_changed_by_hand_is_kept_whatever_the_case_of_its_name() {
    let folder = Folder::with(WORLD);
    folder.json("bake world.toml --region 0,0,19,9 --tiles 10 -o Wood.csv");
    folder.write("Wood_x0_z0.csv", "mine");
    let second = folder.json("bake world.toml --region 0,0,9,9 --tiles 10 -o wood.csv");
    assert_eq!(folder.read("Wood_x0_z0.csv.old1"), b"mine");
    assert_eq!(second["removed_tiles"], 1);
}

#[test]
fn a_heightmap_is_named_rightly_from_a_long_path_and_with_its_drive() {
    let (folder, elsewhere) = (Folder::with(WORLD), Folder::with(WORLD));
    let deep = ["долина-森"; 40].join(r"\");
    folder.write("land.asc", LAND);
    folder.json(&format!("init {deep} --heightmap LAND.asc --spacing 40"));
    let text = String::from_utf8(folder.read(&format!(r"{deep}\world.toml"))).unwrap();
    assert!(text.contains(&format!("\"{}LAND.asc\"", "../".repeat(40))), "{text}");
    folder.json(&format!(r"bake {deep}\world.toml --region 0,0,9,9 -o {deep}\é.csv"));

    // With only the drive in common, the path starts at it.
    let drive = folder.0.path().ancestors().last().unwrap();
    let far = tempfile::tempdir_in(drive).unwrap();
    let land = folder.0.path().join("land.asc");
    let mut init = Command::new(env!("CARGO_BIN_EXE_sward"));
    init.arg("init")
        .arg(far.path())
        .args(["--spacing", "40", "--heightmap"])
        .arg(land.canonicalize().unwrap());
    assert_eq!(elsewhere.execute(&mut init).status, 0);
    let text = std::fs::read_to_string(far.path().join("world.toml")).unwrap();
    assert!(text.contains(&format!("heightmap = \"{}:/", &drive.to_str().unwrap()[..1])), "{text}");
    let mut check = Command::new(env!("CARGO_BIN_EXE_sward"));
    assert_eq!(elsewhere.execute(check.arg("check").arg(far.path().join("world.toml"))).status, 0);
}
