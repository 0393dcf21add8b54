//! The shared cases of heightmaps, each with the value that GDAL or its twin gives.

use sward_io::WorldFile;

use super::heights;

fn load(case: &str, name: &str) -> Option<WorldFile> {
    Some(WorldFile::load(sward_scenes::shared(&format!("cases/{case}/{name}.toml"))?).unwrap())
}

/// A case's world with more keys of `[ground]`.
fn with_keys(case: &str, keys: &str) -> Option<WorldFile> {
    let path = sward_scenes::shared(&format!("cases/{case}/world.toml"))?;
    let text = std::fs::read_to_string(&path).unwrap();
    Some(WorldFile::parse(&text.replace("[ground]", &format!("[ground]\n{keys}")), path).unwrap())
}

fn assert_range(file: &WorldFile, wanted: [f32; 2], what: &str) {
    let found = file.ground.height_range().unwrap();
    assert!((0..2).all(|end| (found[end] - wanted[end]).abs() < 1e-3), "{what}: {found:?}");
}

#[test]
fn lzw_and_zstandard_read_as_their_twins_in_deflate() {
    for (case, size, range, holes) in
        [("lzw-tiled", [250, 130], [368.0, 443.0], 19_482), ("zstd", [48, 40], [120.0, 180.0], 0)]
    {
        let Some((own, twin)) = load(case, "world").zip(load(case, "twin")) else { return };
        assert_range(&own, range, case);
        let found = heights(&own.ground);
        assert_eq!((own.ground.size(), &found), (Some(size), &heights(&twin.ground)));
        assert_eq!(found.iter().filter(|height| **height == -1.0).count(), holes);
    }
}

#[test]
fn units_scales_and_sidecars_give_the_heights_and_cells_that_gdal_reads() {
    for (case, range) in [
        ("scale-z", [200.0, 406.7]),
        ("vertical-feet", [152.4, 304.8]),
        ("compound-unit", [80.0, 140.0]),
        ("aux-xml", [50.0, 130.0]),
    ] {
        let Some(file) = load(case, "world") else { return };
        assert_range(&file, range, case);
        assert_eq!((file.ground.def().spacing, file.warnings), ([2.0; 2], vec![]), "{case}");
    }
    let Some(file) = load("world-file", "world") else { return };
    assert_eq!(file.ground.extent(), Some([0.0, 0.0, 117.5, 97.5]));
    assert!(file.files.last().unwrap().ends_with("ground.tfw"));
}

#[test]
fn a_correction_by_hand_is_not_applied_on_top_of_what_the_file_says() {
    // The files' own values run from 1000 to 3067, from 500 to 1000, and from 0 to 8000.
    for (case, keys, range) in [
        ("scale-z", "height_scale = 0.1", [100.0, 306.7]),
        ("vertical-feet", "height_scale = 0.3048", [152.4, 304.8]),
        ("vertical-feet", "height_scale = 1", [500.0, 1000.0]),
        ("vertical-feet", "height = [0, 0.25]", [125.0, 250.0]),
        ("aux-xml", "height_scale = 0.01", [0.0, 80.0]),
        ("aux-xml", "height_scale = 0.02", [0.0, 160.0]),
    ] {
        let Some(file) = with_keys(case, keys) else { return };
        assert_range(&file, range, keys);
        assert_eq!(file.warnings, [], "{case}: {keys}");
    }
    let Some(file) = with_keys("aux-xml", "height_scale = 2") else { return };
    assert_range(&file, [0.0, 16_000.0], "stretched");
    assert!(file.warnings[0].message.contains("to stretch its heights, set it to 0.02"));
}

#[test]
fn steps_of_8_bits_and_shares_of_a_range_are_named() {
    let case = "eight-bit-terraces";
    let Some((own, twin)) = load(case, "world").zip(load(case, "twin")) else { return };
    let said = &own.warnings[0].message;
    assert!(said.contains("8-bit") && said.contains("steps of 0.78 m at 38°"), "{said}");
    assert_eq!(twin.warnings, []);
    assert_eq!(with_keys(case, "resample = 8").unwrap().warnings, []);

    let said = &load("unit-range-exr", "world").unwrap().warnings[0].message;
    assert!(said.contains("only from 0 to 1") && said.contains("set `height`"), "{said}");
    assert_eq!(with_keys("unit-range-exr", "height = [0, 1]").unwrap().warnings, []);
}
