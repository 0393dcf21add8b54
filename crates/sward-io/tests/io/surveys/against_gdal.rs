//! Surveys that GDAL wrote, against what GDAL and PROJ read in them.

use std::path::{Path, PathBuf};

use serde_json::Value;
use sward_io::WorldFile;

use super::world;

/// A file and all that share its stem.
fn family(folder: &Path, name: &str) -> Vec<(String, Vec<u8>)> {
    let stem = format!("{}.", Path::new(name).file_stem().unwrap().display());
    let names = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let own = names.map(|name| name.into_string().unwrap()).filter(|own| own.starts_with(&stem));
    own.map(|own| (own.clone(), std::fs::read(folder.join(own)).unwrap())).collect()
}

fn load(keys: &str, files: &[(String, Vec<u8>)]) -> Result<WorldFile, String> {
    world(keys, &Vec::from_iter(files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..]))))
}

fn compare(file: &WorldFile, truth: &[f32], slack: f32) -> Result<(), String> {
    let found = file.ground.heights([0; 2], file.ground.size().unwrap()).unwrap();
    let agree =
        |a: f32, b: f32| (a - b).abs() <= slack + 2e-7 * b.abs() || a.is_nan() && b.is_nan();
    match found.iter().zip(truth).position(|(&a, &b)| !agree(a, b)) {
        _ if found.len() != truth.len() => Err(format!("{} samples", found.len())),
        Some(at) => Err(format!("sample {at} is {}, not {}", found[at], truth[at])),
        None => Ok(()),
    }
}

fn check(
    case: &Value,
    keys: &str,
    files: &[(String, Vec<u8>)],
    truth: &[f32],
) -> Result<(), String> {
    let (whole, slack) = (load(keys, files)?, case["slack"].as_f64().unwrap() as f32);
    compare(&whole, truth, slack)?;
    let spacing = whole.ground.def().spacing;
    let off = |axis: usize| (spacing[axis] / case["spacing"][axis].as_f64().unwrap() - 1.0).abs();
    if off(0).max(off(1)) > 2e-4 {
        return Err(format!("the spacing is {spacing:?}, not {}", case["spacing"]));
    }
    let warning = case["warning"].as_str().filter(|words| !words.is_empty());
    let said = Vec::from_iter(whole.warnings.iter().map(|warning| &warning.message));
    if said.len() != warning.iter().len() || !warning.is_none_or(|words| said[0].contains(words)) {
        return Err(format!("it warns: {said:?}"));
    }
    for name in case["files"].as_array().unwrap() {
        if !whole.files.contains(&PathBuf::from(name.as_str().unwrap())) {
            return Err(format!("{name} is not among its files"));
        }
    }
    let rows = truth.chunks(whole.ground.size().unwrap()[0] as usize).skip(11).take(23);
    let part = Vec::from_iter(rows.flat_map(|row| &row[23..=66]).copied());
    compare(&load(&format!("{keys}\ncrop = [23, 11, 66, 33]"), files)?, &part, slack)
}

#[test]
fn each_has_gdals_heights_holes_spacing_and_files_and_never_panics_when_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let Some(cases) = sward_scenes::other_program("write_surveys.py", &[], folder.path()) else {
        return;
    };
    let cases: Vec<Value> = serde_json::from_slice(&cases).unwrap();
    assert!(cases.len() > 200);
    let (mut wrong, mut random) = (Vec::new(), sward_scenes::Random(5));
    for case in cases {
        let name = case["file"].as_str().unwrap();
        let keys = format!("heightmap = '{name}'\n{}", case["keys"].as_str().unwrap());
        let mut files = family(folder.path(), name);
        files.retain(|(name, _)| !name.ends_with(".truth"));
        files.sort();
        let truth = std::fs::read(folder.path().join(format!("{name}.truth"))).unwrap();
        let truth = Vec::from_iter(truth.as_chunks().0.iter().copied().map(f32::from_le_bytes));
        if let Err(cause) = check(&case, &keys, &files, &truth) {
            wrong.push(format!("{name}: {cause}"));
        }
        for _ in 0..if truth.len() < 10_000 { 40 } else { 0 } {
            let (mut damaged, which) = (files.clone(), random.below(files.len()));
            let bytes = &mut damaged[which].1;
            let reach = [400.min(bytes.len()), bytes.len()][random.below(2)];
            for _ in 0..=random.below(3) {
                bytes[random.below(reach)] = [0, 1, 255, random.bits() as u8][random.below(4)];
            }
            let _ = load(&keys, &damaged);
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_list_of_epsgs_units_is_that_of_projs_database() {
    let Some(listed) = sward_scenes::other_program("list_epsg.py", &[], Path::new(".")) else {
        return;
    };
    let own = include_str!("../../../src/heightmap/metadata/epsg.txt");
    assert!(own.lines().eq(String::from_utf8(listed).unwrap().lines()));
}
