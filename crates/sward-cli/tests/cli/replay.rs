//! `sward replay`, and `sward bake --edits`.

use crate::{Folder, WORLD};

const SCRIPT: &str = "[[steps]]\nsettle = true
[[steps]]\nraise = { at = [10, 0], radius = 8, by = 3 }
[[steps]]\nviewer = [500, 0]
[[steps]]\nhole = { at = [-10, 0], radius = 4 }
[[steps]]\nticks = 3
[[steps]]\nviewer = [3, -2]
[[steps]]\nsettle = true
[[steps]]\nraise = { at = [0, 15], radius = 6, by = -2 }
[[steps]]\nhole = { at = [10, 0], radius = 4 }
[[steps]]\nsettle = true
[[steps]]\nundo = 1";

fn folder() -> Folder {
    let placed = "[[placed]]\nname = 'park'\nmesh = 'tuft'\nfile = 'park.csv'\n";
    let folder = Folder::with(&format!("{WORLD}{placed}"));
    folder.write("park.csv", "id,x,y,z\n9,10,1.75,0\n4,-10,2,0\n2,0.1,2,-60\n");
    folder.write("dig.toml", SCRIPT);
    folder
}

#[test]
fn a_replay_writes_the_very_bytes_of_a_bake_whatever_its_budget_threads_and_simd() {
    let folder = folder();
    let baked = ["csv", "png"]
        .map(|kind| folder.json(&format!("bake world.toml --edits dig.toml -o baked.{kind}")));
    assert_ne!(baked[0]["digest"], folder.json("bake world.toml --around 3,-2")["digest"]);
    for (kind, flags) in
        [("csv", "--threads 1 --budget 0.001"), ("csv", "--threads 3 --simd scalar"), ("png", "")]
    {
        let played = folder.json(&format!("replay world.toml dig.toml {flags} -o played.{kind}"));
        assert_eq!(
            (&played["digest"], &played["instances"]),
            (&baked[0]["digest"], &baked[0]["instances"])
        );
        assert!(folder.read(&format!("played.{kind}")) == folder.read(&format!("baked.{kind}")));

        let number = |key: &str| played.pointer(key).unwrap().as_f64().unwrap();
        assert!(
            ["/moved", "/hidden", "/restored", "/tick_ms/p50"].iter().all(|key| number(key) > 0.0)
        );
        assert!(
            number("/tick_ms/p50") <= number("/tick_ms/p99")
                && number("/tick_ms/p99") <= number("/tick_ms/max")
        );
        assert_eq!(number("/budget_ms"), if flags.contains("budget") { 0.001 } else { 0.5 });
        assert!(number("/ticks") >= 13.0);
    }
    let seeded = ["bake world.toml --edits", "replay world.toml"]
        .map(|command| folder.json(&format!("{command} dig.toml --seed 9"))["digest"].clone());
    assert!(seeded[0] == seeded[1] && seeded[0] != baked[0]["digest"]);
}

#[test]
fn placed_rows_come_by_id_on_the_edited_ground_without_the_hidden() {
    let folder = folder();
    let rows = |flags: &str| {
        folder.json(&format!("bake world.toml {flags} -o out.csv"));
        let text = String::from_utf8(folder.read("out.csv")).unwrap();
        text.lines().filter(|row| row.starts_with("park")).map(String::from).collect::<Vec<_>>()
    };
    let (far, raised) = ("park,2,tuft,0.1,2,-60,0,0,0,1,1", "park,9,tuft,10,4.75,0,0,0,0,1,1");
    assert_eq!(rows("--edits dig.toml --around 900,900"), [far, raised]);
    assert_eq!(rows("--edits dig.toml --region -20,0,11,1"), [raised]);
    assert_eq!(rows("--region -10,0,10,1"), ["park,4,tuft,-10,2,0,0,0,0,1,1"]);
}

#[test]
fn a_baked_csv_reads_back_as_a_placed_group_with_the_same_rows() {
    let folder = Folder::with(WORLD);
    folder.json("bake world.toml --region -5,-5,0,0 -o all.csv");
    let all = String::from_utf8(folder.read("all.csv")).unwrap();
    let lawn: Vec<_> = all.lines().filter(|row| !row.starts_with("wood")).collect();
    folder.write("lawn.csv", &lawn.join("\n"));
    let placed = "[[placed]]\nname = 'lawn'\nmesh = 'tuft'\nfile = 'lawn.csv'\n";
    folder.write("again.toml", &format!("{}{placed}", WORLD.split("[[layers]]").next().unwrap()));
    assert_eq!(folder.run("bake again.toml -o again.csv").status, 0);
    let again = String::from_utf8(folder.read("again.csv")).unwrap();
    let mut rows = [lawn, again.lines().collect()];
    rows.iter_mut().for_each(|rows| rows.sort_unstable());
    assert!(rows[0].len() > 20 && rows[0] == rows[1]);
}

#[test]
fn the_map_marks_edited_ground_and_hidden_instances() {
    let folder = folder();
    folder
        .json("bake world.toml --edits dig.toml --region -20,-20,20,25 --map-size 450 -o map.png");
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(folder.read("map.png"))).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    // Ten pixels to a meter, from the map's corner at 24, 56.
    let count = |[x, z]: [usize; 2], fits: fn(&[u8]) -> bool| {
        let around = (0..200 * 200)
            .map(|at| (56 + 10 * z + at / 200 - 100) * width + 24 + 10 * x + at % 200 - 100);
        around.filter(|at| fits(&pixels[3 * at..][..3])).count()
    };
    let is_red = |c: &[u8]| c[0] > 200 && c[1] < 50;
    let is_orange = |c: &[u8]| c[0] > 125 && (70..95).contains(&c[1]) && c[2] < 30;
    let is_blue = |c: &[u8]| c[0] < 40 && c[2] > 110;
    let (hole, mound, pit) = ([10, 20], [30, 20], [20, 35]);
    assert!(count(hole, is_red) > 100 && count(mound, is_red) == 0);
    assert!(
        count(mound, is_orange) > 500 && count(hole, is_orange) == 0 && count(pit, is_blue) > 300
    );
}

#[test]
fn a_bad_script_or_budget_is_refused_and_nothing_is_written() {
    let folder = folder();
    folder.write("bad.toml", "[[steps]]\nundo = 1");
    folder.write("vast.toml", "[[steps]]\nhole = { at = [0, 0], radius = 1e6 }");
    for (args, status, message) in [
        ("replay world.toml bad.toml -o out.csv", 1, "bad.toml:2:8: error: `undo` is 1"),
        ("bake world.toml --edits bad.toml -o out.csv", 1, "bad.toml:2:8"),
        (
            "replay world.toml vast.toml -o out.csv",
            1,
            "vast.toml:2:8: error: step 1: brush: `radius` spans",
        ),
        ("replay world.toml none.toml -o out.csv", 1, "none.toml: error: cannot be read"),
        ("replay world.toml dig.toml -o park.csv", 1, "it is one of the inputs"),
        ("replay world.toml dig.toml --budget -1", 2, "must be more than 0"),
        ("replay world.toml dig.toml --budget nan", 2, "must be more than 0"),
        ("replay dig.toml world.toml", 1, "dig.toml:1:1: error: this is an edit script"),
        ("replay world.toml", 2, "<SCRIPT>"),
    ] {
        let run = folder.run(args);
        assert!(run.status == status && run.stderr.contains(message), "{args}: {}", run.stderr);
    }
    assert!(!folder.names().contains(&"out.csv".to_owned()));
}

#[test]
fn the_sample_orchard_replays_to_its_baked_and_frozen_digest() {
    let Some(worlds) = sward_scenes::shared("worlds") else { return };
    let (folder, worlds) = (Folder::with(""), worlds.display());
    for command in ["replay {}/orchard.toml", "bake {}/orchard.toml --edits"] {
        let json =
            folder.json(&format!("{command} {{}}/dig.toml").replace("{}", &worlds.to_string()));
        assert_eq!(
            (&json["digest"], &json["instances"]),
            (&"5d1d5699e879825d".into(), &64_000.into())
        );
    }
}

#[test]
fn the_starter_script_digs_in_the_starter_world() {
    let folder = Folder::with("");
    folder.json("init new");
    assert!(
        folder.json("bake new/world.toml --edits new/dig.toml")["hidden"].as_u64() > Some(1000)
    );
}
