//! `view`, in a real window.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::Folder;
use crate::pictures::{MEADOW, has_driver};

/// Ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// The viewer, on a display of its own.
struct Window {
    viewer: Running,
    display: String,
    _server: Running,
}

impl Window {
    /// Returns `None` if the test is skipped.
    fn open(folder: &Folder, flags: &str, mode: &str) -> Option<Self> {
        let is_installed = |program| Command::new(program).arg("-version").output().is_ok();
        if !is_installed("Xvfb") || !is_installed("xdotool") {
            sward_scenes::skip("Xvfb and xdotool");
            return None;
        } else if !has_driver() {
            return None;
        }
        let (mut command, mut number) = (Command::new("Xvfb"), String::new());
        // A server that resets whenever `xdotool` leaves would refuse the viewer now and then.
        command.args(["-displayfd", "1", "-noreset", "-screen", "0", "800x600x24"]);
        let mut server = Running(command.stdout(Stdio::piped()).spawn().unwrap());
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let (mut command, display) =
            (Command::new(env!("CARGO_BIN_EXE_sward")), format!(":{}", number.trim()));
        command
            .args(["view", "world.toml", "--json"])
            .args(flags.split(' '))
            .current_dir(folder.0.path());
        command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").stdout(Stdio::piped());
        let window = Self { viewer: Running(command.spawn().unwrap()), display, _server: server };
        window.wait_for(mode);
        window.send("search --name ^Sward windowfocus --sync");
        Some(window)
    }

    /// Runs `xdotool`.
    fn send(&self, args: &str) -> String {
        let output =
            Command::new("xdotool").args(args.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    }

    /// Waits until the title ends with these states.
    fn wait_for(&self, states: &str) {
        let (start, title) = (Instant::now(), || self.send("search --name ^Sward getwindowname"));
        while title() != format!("Sward: world.toml {states}\n") {
            assert!(
                start.elapsed() < Duration::from_secs(180),
                "the title is {:?}, not {states:?}",
                title()
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    fn quit(mut self) -> Value {
        self.send("key ctrl+q");
        let said = serde_json::from_reader(self.viewer.0.stdout.take().unwrap()).unwrap();
        assert!(self.viewer.0.wait().unwrap().success());
        said
    }
}

const LEVEL: &str = "format = 1 # Mine.
[ground]
heightmap = 'land.r16'
spacing = 2
origin = [-64, -64]
height = [-20, 20]
[meshes.post]
size = [1, 3, 1]
[[layers]]
name = 'posts' # Evenly spread.
spacing = 2
density = 0.8
meshes = [{ mesh = 'post' }]
";

#[test]
fn the_window_edits_the_level_and_a_bake_gives_what_it_showed() {
    let (folder, land) = (Folder::with(LEVEL), 32_768u16.to_le_bytes().repeat(65 * 65));
    std::fs::write(folder.0.path().join("land.r16"), &land).unwrap();
    let flags = "--size 600x400 --camera 0,60,30 --look-at 0,0,0";
    let Some(window) = Window::open(&folder, flags, "(editing)") else { return };
    let [saved, unsaved] = ["(editing)", "(editing) (unsaved)"];
    let drag =
        |from: &str, to: &str| format!("mousemove {from} mousedown 1 mousemove {to} mouseup 1");
    let click = |at: &str| format!("mousemove {at} click 1");

    // Each is one step, which is undone, redone and saved. Then this file has this text in it.
    let text = |name: &str| String::from_utf8_lossy(&folder.read(name)).into_owned();
    for (gestures, file, expected) in [
        (format!("key 2 {}", drag("340 100", "400 100")), "world.toml", "name = \"posts-painted\""),
        (
            format!("keydown shift {} keyup shift", drag("500 100", "560 100")),
            "posts-paint.png",
            "PNG",
        ),
        (format!("key 3 {}", drag("540 320", "545 320")), "world.toml", "heightmap = 'land.r16'"),
        (format!("key 7 {}", drag("440 200", "440 240")), "world.toml", "name = \"deleted\""),
        (format!("key 6 {}", click("360 340")), "placed-post.csv", "id,x,z"),
        (
            format!(
                "key 8 {} {} {} key Return",
                click("330 200"),
                click("380 260"),
                click("420 330")
            ),
            "world.toml",
            "[paths.path]",
        ),
        (drag("380 260", "350 280"), "world.toml", "smooth = true"),
        (format!("key 7 {} key Delete", click("520 220")), "world.toml", "# Evenly spread."),
    ] {
        window.send(&gestures);
        window.wait_for(unsaved);
        for (keys, states) in [("ctrl+z", saved), ("ctrl+y", unsaved), ("ctrl+s", saved)] {
            window.send(&format!("key {keys}"));
            window.wait_for(states);
        }
        assert!(text(file).contains(expected), "after {gestures}:\n{}", text(file));
    }
    assert_eq!(text("world.toml").matches("\"deleted\"").count(), 2);
    assert_eq!(text("placed-post.csv").lines().count(), 3, "a moved post and a new one");
    assert_ne!(folder.read("land.r16"), land);
    let paint = image::load_from_memory(&folder.read("posts-paint.png")).unwrap().into_luma8();
    assert!(paint.contains(&0) && paint.contains(&255));

    // What is played stays out of the level.
    window.send("key p");
    window.wait_for("(playing)");
    window.send("key 3 mousemove 440 200 sleep 0.3 mousedown 1");
    window.wait_for("(playing) (sculpted)");
    window.send("mouseup 1 key ctrl+z");
    window.wait_for("(playing)");
    window.send("key p");
    window.wait_for(saved);

    let said = window.quit();
    assert_eq!(said["around"], json!([0.0, 30.0]));
    assert_eq!(said["digest"], folder.json("bake world.toml --around 0,30")["digest"]);
    assert_ne!(said["digest"], Value::Null);
}

#[test]
fn the_window_sculpts_undoes_reloads_saves_its_panels_and_quits() {
    let folder = Folder::with(MEADOW);
    let flags = "--size 520x400 --camera 0,6,9 --look-at 0,0,0 --save play.save";
    let Some(window) = Window::open(&folder, flags, "(playing)") else { return };
    let sculpt = || {
        window.send("key 2 mousemove 400 220 sleep 0.3 mousedown 1");
        window.wait_for("(playing) (sculpted)");
        window.send("mouseup 1");
    };
    sculpt();
    for (keys, states) in
        [("ctrl+z", "(playing)"), ("ctrl+shift+z", "(playing) (sculpted)"), ("ctrl+z", "(playing)")]
    {
        window.send(&format!("key {keys}"));
        window.wait_for(states);
    }

    // What is sculpted stays through a bad edit of the file, and a good one.
    sculpt();
    for good in [MEADOW.replace("flat = 0", "flat = 0\nspacing = 2"), MEADOW.to_owned()] {
        folder.write("world.toml", &MEADOW.replace("radius = 12", "radius = 'far'"));
        window.wait_for("(playing) (sculpted) (error)");
        folder.write("world.toml", &good.replace("radius = 12", "radius = 9"));
        window.wait_for("(playing) (sculpted)");
    }
    assert!(folder.run("view world.toml --save play.save").stderr.contains("play.save: it exists"));
    window.send("mousemove 40 198 sleep 0.3 mousedown 1");
    window.wait_for("(playing) (sculpted) (unsaved)");
    window.send("mouseup 1 key ctrl+s");
    window.wait_for("(playing) (sculpted)");

    let said = window.quit();
    assert_eq!(json!([said["strokes"], said["undone"], said["redone"]]), json!([2, 2, 1]));
    let text = String::from_utf8(folder.read("world.toml")).unwrap();
    assert!(
        text.contains("radius = 9")
            && text.contains(" # Brisk.")
            && !text.contains("strength = 0.5 "),
        "{text}"
    );
    let [played, plain] = ["--load play.save", ""]
        .map(|flag| folder.run(&format!("bake world.toml --json {flag}")).stdout);
    assert_ne!(
        serde_json::from_str::<Value>(&played).unwrap()["digest"],
        serde_json::from_str::<Value>(&plain).unwrap()["digest"]
    );
}
