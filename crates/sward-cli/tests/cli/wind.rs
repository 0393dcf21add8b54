//! `sward wind` and `sward shaders`.

use sward::shader::{self, Language};

use crate::{Folder, WORLD};

const WIND: &str = "[wind]
strength = 0.25
direction = [0, -1]
fronts.strength = 0
changes = [{ at = 5.01, strength = 0.75 }, { at = 20, direction = [0, 1] }]
[wind.profiles.rod]
height_start = 0
shared = { bend = [0, 8], oscillation = 0 }
gusts.strength = [0, 0]
[meshes.post]
size = [1, 1, 1]
wind = 'rod'
";

fn windy() -> Folder {
    Folder::with(&format!("{WORLD}{WIND}"))
}

fn rows(folder: &Folder, args: &str) -> Vec<[f64; 4]> {
    folder.json(&format!("wind {args} -o trace.csv"));
    let bytes = folder.read("trace.csv");
    let mut reader = csv::Reader::from_reader(&bytes[..]);
    assert_eq!(reader.headers().unwrap(), vec!["time", "strength", "tip_x", "tip_z"]);
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_trace_follows_the_weather_with_the_tip_of_a_ten_meter_arc() {
    let rows = rows(&windy(), "world.toml --profile rod --from -10 --to 30 --fps 0.1");
    assert_eq!(
        rows.iter().map(|row| [row[0], row[1]]).collect::<Vec<_>>(),
        [[-10.0, 0.25], [0.0, 0.25], [10.0, 0.75], [20.0, 0.75], [30.0, 0.75]]
    );
    for ([_, strength, x, z], way) in rows.into_iter().zip([-1.0, -1.0, -1.0, -1.0, 1.0]) {
        let angle = (8.0 * strength).to_radians();
        assert!(x == 0.0 && (z - way * 10.0 * (1.0 - angle.cos()) / angle).abs() < 1e-3, "{z}");
    }
}

#[test]
fn a_row_is_the_same_at_any_rate_and_from_any_start() {
    let folder = windy();
    let [slow, fast, late] = ["--fps 30", "--fps 240", "--fps 30 --from 6"]
        .map(|flags| rows(&folder, &format!("world.toml --profile grass --to 30 {flags}")));
    assert_eq!((slow.len(), fast.len()), (901, 7201));
    assert!(slow.iter().eq(fast.iter().step_by(8)));
    assert!(slow[180..].iter().map(|row| &row[1..]).eq(late.iter().map(|row| &row[1..])));
    assert_ne!(rows(&folder, "world.toml --profile grass --to 30 --fps 30 --seed 6"), slow);
    assert_eq!(rows(&folder, "world.toml --profile post --from 0.1 --to 0.3 --fps 10").len(), 3);
}

#[test]
fn the_summary_finds_the_frequency_and_the_plot_draws_each_line() {
    let folder = windy();
    let summary = folder.json("wind --profile conifer --from 3600000 --strength 0.5 -o plot.png");
    assert!((summary["sway_hz"].as_f64().unwrap() - 0.5).abs() < 0.02, "{summary}");
    assert_eq!(
        (summary["rows"].as_u64(), summary["strength"][0].as_f64()),
        (Some(3601), Some(0.5))
    );

    let mut reader =
        png::Decoder::new(std::io::Cursor::new(folder.read("plot.png"))).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    for channel in 0..3 {
        let stands_out = |pixel: &&[u8]| {
            (1..3).all(|other| pixel[channel] > pixel[(channel + other) % 3].saturating_add(30))
        };
        assert!(pixels.chunks(3).filter(stands_out).count() > 2000, "{channel}");
    }
    for edge in ["--to 0", "--to 3", "--strength 0", "--fps 0.001", "--from 1e10"] {
        assert!(
            folder.json(&format!("wind --profile bush {edge} -o plot.png"))["sway_hz"].is_null(),
            "{edge}"
        );
    }
}

#[test]
fn bad_usage_and_bad_input_say_what_is_wrong_and_write_nothing() {
    let folder = windy();
    for (args, status, expected) in [
        (
            "wind world.toml --profile oak",
            1,
            "\"oak\"; the profiles are \"broadleaf\", \"bush\", \"conifer\", \"grass\", \"rod\"",
        ),
        ("wind --profile boulder", 1, "the mesh \"boulder\" has no `wind`"),
        ("wind --profile bush --from 5 --to 4", 2, "--to must not be before --from"),
        ("wind --profile bush --fps 0", 2, "\"0\" is not a number from"),
        ("wind --profile bush --to nan", 2, "\"nan\" is not a number from"),
        ("wind --profile bush --to 3600000", 2, "over 10 million rows"),
        ("shaders --lang cg", 2, "wgsl, hlsl, glsl, msl"),
    ] {
        let run = folder.run(&format!("{args} -o out.csv"));
        assert!(run.status == status && run.stderr.contains(expected), "{args}: {}", run.stderr);
    }
    assert_eq!(folder.names(), ["world.toml"]);
}

#[test]
fn shaders_writes_the_library_in_each_language() {
    let folder = windy();
    for (name, language) in [
        ("wgsl", Language::Wgsl),
        ("hlsl", Language::Hlsl),
        ("glsl", Language::Glsl),
        ("msl", Language::Msl),
    ] {
        folder.json(&format!("shaders --lang {name} -o library"));
        let source = shader::source(language);
        assert!(
            folder.read("library") == source.as_bytes()
                && folder.run(&format!("shaders --lang {name}")).stdout == source
        );
        let comments = |source: &str| {
            source.lines().filter(|line| line.contains("//")).map(str::to_owned).collect::<Vec<_>>()
        };
        assert_eq!(comments(&source), comments(shader::WGSL));
    }
}
