//! Masks in each format of image.

use serde_json::Value;
use sward::{Region, WorldDef};
use sward_io::WorldFile;

fn load(name: &str, channel: &str, bytes: &[u8]) -> Result<WorldFile, String> {
    let channel = if channel.is_empty() { String::new() } else { format!("channel = '{channel}'") };
    let text =
        format!("format = 1\nground.flat = 0\n[masks.m]\nfile = '{name}'\nspacing = 1\n{channel}");
    WorldFile::from_memory("w.toml", [("w.toml", text.as_bytes()), (name, bytes)])
        .map_err(|error| error.to_string())
}

fn compare(file: WorldFile, rows: &[Vec<f32>], slack: f32) -> Result<(), String> {
    if file.rules.masks[0].size() != [rows[0].len() as u32, rows.len() as u32] {
        return Err(format!("its size is {:?}", file.rules.masks[0].size()));
    }
    let world = file.start(WorldDef::default()).unwrap();
    for (row, z) in rows.iter().zip(0..) {
        for (wanted, x) in row.iter().zip(0..) {
            let found = world.mask_at("m", [x, z].map(f64::from)).unwrap();
            if (found - wanted).abs() > slack + 1e-4 {
                return Err(format!("at {x}, {z} it is {found}, not {wanted}"));
            }
        }
    }
    Ok(())
}

#[test]
fn each_has_the_values_that_its_writer_reads_and_never_panics_when_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let Some(cases) = sward_scenes::other_program("write_masks.py", &[], folder.path()) else {
        return;
    };
    let cases: Vec<Value> = serde_json::from_slice(&cases).unwrap();
    assert!(cases.len() > 60);
    let (mut wrong, mut random) = (Vec::new(), sward_scenes::Random(9));
    for case in cases {
        let [name, channel] = ["file", "channel"].map(|key| case[key].as_str().unwrap());
        let whole = std::fs::read(folder.path().join(name)).unwrap();
        let rows: Vec<Vec<f32>> = serde_json::from_value(case["rows"].clone()).unwrap();
        let slack = case["slack"].as_f64().unwrap() as f32;
        if let Err(cause) = load(name, channel, &whole).and_then(|file| compare(file, &rows, slack))
        {
            wrong.push(format!("{name}: {cause}"));
        }
        if load(name, channel, &whole[..whole.len() * 3 / 5]).is_ok() {
            wrong.push(format!("{name} is read when it is cut short"));
        }
        if !channel.is_empty() && !load(name, "", &whole).is_err_and(|e| e.contains("`channel`")) {
            wrong.push(format!("{name} is read without its channel"));
        }
        for _ in 0..30 {
            let mut bytes = whole.clone();
            bytes[random.below(whole.len())] = [0, 1, 255, random.bits() as u8][random.below(4)];
            let _ = load(name, channel, &bytes);
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_size_past_the_limit_or_past_the_files_length_is_refused_from_the_header() {
    let tga = |size: [u16; 2]| {
        let [width, height] = size.map(u16::to_le_bytes);
        [&[0, 0, 11, 0, 0, 0, 0, 0, 0, 0, 0, 0][..], &width, &height, &[8, 0], &[0; 200]].concat()
    };
    assert!(load("a.tga", "", &tga([32_770, 2])).unwrap_err().contains("from 2 to 32769"));
    assert!(load("a.tga", "", &tga([30_000; 2])).unwrap_err().contains("more than its bytes"));
    assert!(load("a.gif", "", b"GIF89a").unwrap_err().contains("is not a PNG, a TIFF, a BMP"));
}

#[test]
fn the_shared_cases_of_masks_and_of_capitals_grow_what_their_twins_do() {
    for case in ["mask-formats", "shouted-values"] {
        let Some(folder) = sward_scenes::shared(&format!("cases/{case}")) else { return };
        let [own, twin] = ["world.toml", "twin.toml"].map(|name| {
            let file = WorldFile::load(folder.join(name)).unwrap();
            let region = Region::Rect([0.0, 0.0, 64.0, 64.0]);
            sward::Preview::new(&file.rules, &file.ground, region).unwrap().digest()
        });
        assert_eq!(own, twin, "{case}");
    }
}
