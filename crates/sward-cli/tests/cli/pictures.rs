//! `render`.

use std::io::Cursor;
use std::process::Command;

use image::AnimationDecoder;
use serde_json::Value;

use crate::Folder;

pub(crate) const MEADOW: &str = "format = 1
[ground]
flat = 0
[wind]
strength = 0.5 # Brisk.
[meshes.grass]
plant = 'grass'
[[layers]]
name = 'meadow'
radius = 12
meshes = [{ mesh = 'grass' }]
";

pub(crate) fn has_driver() -> bool {
    let found = sward_render::open_device(&Default::default()).is_ok();
    if !found {
        sward_scenes::skip("a graphics driver, such as Debian's mesa-vulkan-drivers");
    }
    found
}

impl Folder {
    /// Drivers may chatter on standard error.
    fn render(&self, args: &str) -> Value {
        let run = self.run(&format!("render {args} --json"));
        assert_eq!(run.status, 0, "{}", run.stderr);
        serde_json::from_str(&run.stdout).unwrap()
    }

    fn picture(&self, name: &str) -> image::RgbImage {
        image::load_from_memory(&self.read(name)).unwrap().into_rgb8()
    }
}

#[test]
fn the_chosen_camera_is_above_the_water_and_one_under_it_gets_a_warning() {
    if has_driver() {
        let folder = Folder::with(&format!("{MEADOW}depth = [0, 99]\n[[water]]\nlevel = 30"));
        assert!(
            folder.render("world.toml --size 32x32 -o a.png")["camera"][1].as_f64() > Some(30.0)
        );
        let run =
            folder.run("render world.toml --size 32x32 --camera 0,2,0 --look-at 5,0,0 -o a.png");
        assert!(
            run.stderr.contains("under the water, which is at a height of 30.0"),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn the_same_command_gives_the_same_pixels_twice() {
    if has_driver() {
        let folder = Folder::with(&MEADOW.replace("radius = 12", "radius = 90\nspacing = 0.4"));
        for name in ["a.png", "b.png"] {
            folder.render(&format!(
                "world.toml --size 240x135 --camera 0,1.5,0 --look-at 9,0,0 -o {name}"
            ));
        }
        assert!(folder.picture("a.png") == folder.picture("b.png"));
    }
}

#[test]
fn the_built_in_valley_has_sky_above_and_green_below() {
    if has_driver() {
        let folder = Folder::with("");
        assert!(folder.render("--size 160x90 -o valley.jpg")["instances"].as_u64().unwrap() > 5000);
        let picture = folder.picture("valley.jpg");
        let share = |rows: std::ops::Range<u32>, channel: usize| {
            let pixels = picture.enumerate_pixels().filter(|(_, y, _)| rows.contains(y));
            pixels.filter(|(.., pixel)| pixel.0.iter().max() == Some(&pixel[channel])).count()
                as f64
                / 160.0
                / rows.len() as f64
        };
        assert!(
            picture.dimensions() == (160, 90) && share(0..10, 2) > 0.3 && share(60..90, 1) > 0.5
        );
    }
}

#[test]
fn an_animation_plays_its_script_and_its_frames_are_the_pictures_of_their_times() {
    if !has_driver() {
        return;
    }
    let folder = Folder::with(MEADOW);
    folder.write("dig.toml", "[[steps]]\nraise = { at = [0, 0], radius = 3, by = 1 }");
    let scene = "world.toml --size 96x64 --camera 0,2,5 --look-at 0,0,-1";
    for output in ["a.png", "a.gif"] {
        assert_eq!(
            folder.render(&format!(
                "{scene} --time 2 --duration 0.3 --fps 10 --edits dig.toml -o {output}"
            ))["frames"],
            3
        );
    }
    folder.render(&format!("{scene} --time 2.1 -o before.png"));
    folder.render(&format!("{scene} --time 2.2 --edits dig.toml -o after.png"));
    let frames = image::codecs::png::PngDecoder::new(Cursor::new(folder.read("a.png")))
        .unwrap()
        .apng()
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    let apart = |frame: usize, name| {
        let (frame, still) = (frames[frame].buffer(), folder.picture(name));
        frame.pixels().zip(still.pixels()).filter(|(a, b)| a[1].abs_diff(b[1]) > 2).count()
    };
    assert!(
        apart(1, "before.png") < 6
            && apart(2, "after.png") < 6
            && apart(0, "before.png") > 100
            && apart(2, "before.png") > 500
    );
    let gif = image::codecs::gif::GifDecoder::new(Cursor::new(folder.read("a.gif")))
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    assert_eq!(
        Vec::from_iter(gif.iter().map(|frame| frame.delay().numer_denom_ms())),
        [(100, 1); 3]
    );
}

#[test]
fn with_no_camera_it_finds_the_plants_wherever_they_are() {
    if !has_driver() {
        return;
    }
    let placed = "format = 1\nground.flat = 7\nmeshes.rock.plant = 'rock'\n[[placed]]\nname = 'ring'\nmesh = 'rock'\nfile = 'ring.csv'";
    let folder = Folder::with(placed);
    folder.write("ring.csv", "x,y,z\n5000,7,-300\n5004,7,-303\n5009,7,-299\n5003,7,-294\n");
    let said = folder.render("world.toml --size 64x36 -o ring.png");
    assert!(
        said["instances"].as_u64().unwrap() >= 3 && said["camera"][1].as_f64().unwrap() > 7.0,
        "{said}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_driver_it_says_what_to_install_and_bad_flags_are_refused() {
    let folder = Folder::with(MEADOW);
    let run = folder
        .shell("VK_DRIVER_FILES=/none VK_ICD_FILENAMES=/none \"$0\" render world.toml -o a.png");
    assert!(
        run.status == 1 && run.stderr.contains("apt install mesa-vulkan-drivers"),
        "{}",
        run.stderr
    );
    for flags in [
        "-o a.bmp",
        "--size 0x9 -o a.png",
        "--camera 1,2,3 -o a.png",
        "--duration 1 -o a.jpg",
        "--fps 9 -o a.png",
    ] {
        assert_eq!(folder.run(&format!("render world.toml {flags}")).status, 2, "{flags}");
    }
    assert_eq!(folder.names(), ["world.toml"]);
}

#[test]
fn the_cases_of_textures_and_colors_are_drawn_as_their_twins() {
    let Some(cases) = sward_scenes::shared("cases").filter(|_| has_driver()) else { return };
    let folder = Folder::with("");
    for case in ["spec-gloss", "webp", "clamp-sampler", "second-colors"] {
        let [ours, twin] = ["world", "twin"].map(|name| {
            let mut render = Command::new(env!("CARGO_BIN_EXE_sward"));
            render.arg("render").arg(cases.join(format!("{case}/{name}.toml")));
            let run =
                folder.execute(render.args(["--size", "160x120", "--time", "10", "-o", "a.png"]));
            assert_eq!(run.status, 0, "{}", run.stderr);
            folder.picture("a.png").into_raw()
        });
        assert!(ours.iter().zip(twin).all(|(own, other)| own.abs_diff(other) < 12), "{case}");
    }
}
