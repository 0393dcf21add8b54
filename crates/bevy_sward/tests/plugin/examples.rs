//! The examples as they are, with their windows under Xvfb. `cargo test` builds them, unless it is
//! told to build one test alone.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::screen::{Picture, has_driver};

fn example(name: &str) -> Command {
    let tests = std::env::current_exe().unwrap();
    Command::new(tests.ancestors().nth(2).unwrap().join("examples").join(name))
}

/// Ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Desktop {
    game: Running,
    _server: Running,
    display: String,
    folder: TempDir,
}

impl Desktop {
    fn with(name: &str) -> Option<Self> {
        let is_installed = |program| Command::new(program).arg("-version").output().is_ok();
        if !is_installed("Xvfb") || !is_installed("xdotool") {
            sward_scenes::skip("Xvfb and xdotool");
            return None;
        }
        has_driver().then_some(())?;
        let (folder, mut number) = (TempDir::new().unwrap(), String::new());
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -screen 0 640x360x24 -nocursor -fbdir".split(' '));
        let mut server = Running(server.arg(folder.path()).stdout(Stdio::piped()).spawn().unwrap());
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let (display, mut game) = (format!(":{}", number.trim()), example(name));
        game.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY");
        // A driver in software is slow.
        game.env("WINIT_X11_SCALE_FACTOR", "0.5");
        game.stderr(std::fs::File::create(folder.path().join("log")).unwrap());
        Some(Self { game: Running(game.spawn().unwrap()), _server: server, display, folder })
    }

    /// Xvfb keeps its screen as an XWD file, which ends with the pixels.
    fn picture(&self) -> Picture {
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixels = file[file.len() - 4 * 640 * 360..].chunks(4);
        let pixels = pixels.flat_map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect();
        Picture(image::RgbImage::from_raw(640, 360, pixels).unwrap())
    }

    fn xdotool(&self, args: &str) {
        let mut command = Command::new("xdotool");
        assert!(
            command.args(args.split(' ')).env("DISPLAY", &self.display).status().unwrap().success()
        );
    }

    /// The picture that first fits, which is kept by a name.
    fn until(&mut self, name: &str, fits: impl Fn(&Picture, &str) -> bool) -> Picture {
        let start = Instant::now();
        loop {
            std::thread::sleep(Duration::from_millis(500));
            let log = std::fs::read_to_string(self.folder.path().join("log")).unwrap();
            let picture = self.picture();
            let has_failed = log.contains("ERROR") || self.game.0.try_wait().unwrap().is_some();
            let is_done = fits(&picture, &log);
            if is_done || has_failed || start.elapsed() > Duration::from_secs(200) {
                picture.keep(name);
                assert!(is_done && !has_failed, "{name}: {log}");
                return picture;
            }
        }
    }
}

/// The share of the pixels in some rows that differ plainly from one to their right. Sky and bare
/// terrain have none.
fn detail(picture: &Picture, rows: std::ops::Range<u32>) -> f32 {
    let places = rows.clone().flat_map(|y| (0..638).map(move |x| (x, y)));
    let green = |x, y| picture.0[(x, y)][1];
    let edges = places.filter(|&(x, y)| green(x, y).abs_diff(green(x + 2, y)) > 8).count();
    edges as f32 / (638 * rows.len()) as f32
}

#[test]
fn the_forest_has_sky_trees_and_grass_and_sways() {
    assert!(include_str!("../../examples/forest.rs").lines().count() < 30);
    let Some(mut desktop) = Desktop::with("forest") else { return };
    let is_forest = |picture: &Picture| {
        let share =
            |is_kind: fn([u8; 3]) -> bool| picture.places(is_kind).len() * 100 / (640 * 360);
        share(|[red, green, blue]| blue > green && green > red) > 5
            && share(|[red, green, blue]| green > red.max(blue)) > 40
            && detail(picture, 100..200) > 0.3
            && detail(picture, 280..360) > 0.3
    };
    let first = desktop.until("forest", |picture, _| is_forest(picture));
    desktop.until("forest", |picture, _| {
        let pairs = picture.0.pixels().zip(first.0.pixels());
        is_forest(picture) && pairs.filter(|(a, b)| a[1].abs_diff(b[1]) > 8).count() > 10_000
    });
}

#[test]
fn the_orchard_loses_a_tree_to_a_pit_and_has_it_back() {
    let Some(mut desktop) = Desktop::with("orchard") else { return };
    desktop.until("orchard", |picture, _| detail(picture, 280..360) > 0.3);
    // The pit's wall is then under the middle tree.
    desktop.xdotool("mousemove 315 261 click 1 search --name orchard windowfocus");
    desktop.until("orchard-dug", |_, log| log.contains("falls"));
    desktop.xdotool("key z");
    desktop.until("orchard", |_, log| log.contains("stands again"));
}

#[test]
fn the_server_fells_trees_with_no_display() {
    let output = example("server").env_remove("DISPLAY").output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(text.matches("Felled").count() >= 3 && text.contains("The save has"), "{text}");
}
