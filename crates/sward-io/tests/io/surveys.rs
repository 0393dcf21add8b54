//! Heightmaps in every format: real ones, those of other writers, and damaged ones.

mod against_gdal;
mod cases;
mod sidecars;

use std::path::Path;

use serde_json::Value;
use sward::Ground;
use sward_io::{
    Axes, ByteOrder, Encoding, Heightmap, HeightmapDef, HeightmapFormat, WorldFile, write_heightmap,
};

use crate::{expected, write};

/// A world of some keys of `[ground]`, and files in memory.
pub(crate) fn world(keys: &str, files: &[(&str, &[u8])]) -> Result<WorldFile, String> {
    let text = format!("format = 1\n[ground]\n{keys}");
    let all = files.iter().copied().chain([("w.toml", text.as_bytes())]);
    let mut world = WorldFile::from_memory("w.toml", all).map_err(|error| error.to_string())?;
    world.warnings.retain(|warning| !warning.message.contains("no layer"));
    Ok(world)
}

/// With −1 for a hole, so that they compare.
pub(crate) fn heights(ground: &Ground) -> Vec<f32> {
    let all = ground.heights([0; 2], ground.size().unwrap()).unwrap();
    all.into_iter().map(|height| if height.is_nan() { -1.0 } else { height }).collect()
}

fn read(keys: &str, files: &[(&str, &[u8])]) -> Vec<f32> {
    heights(&world(&format!("heightmap = '{}'\n{keys}", files[0].0), files).unwrap().ground)
}

fn floats(values: impl IntoIterator<Item = f32>) -> Vec<u8> {
    values.into_iter().flat_map(f32::to_le_bytes).collect()
}

#[test]
fn every_real_heightmap_has_the_values_that_independent_readers_found() {
    let Some(files) = expected("data/heightmaps") else { return };
    assert_eq!(files.len(), 18);
    let number = |value: &Value| value.as_f64().unwrap_or(f64::NAN);
    for (path, facts) in files {
        let (name, mut def) = (path.to_string_lossy(), HeightmapDef::default());
        def.encoding = [("terrain_rgb", Encoding::TerrainRgb), ("terrarium", Encoding::Terrarium)]
            .iter()
            .find(|(mark, _)| name.contains(mark))
            .map(|found| found.1);
        def.byte_order = name.contains("_be.").then_some(ByteOrder::Big);
        let is_undeclared = facts.get("undeclared_void_count").is_some();
        def.no_data = is_undeclared.then_some(f64::NAN);
        if def.encoding.is_some() || def.byte_order.is_some() {
            let unaided = Heightmap::open(&path, HeightmapDef::default())
                .and_then(|mut map| map.read_values(|_, _| {}));
            let error = unaided.unwrap_err().to_string();
            assert!(
                error.contains("set `encoding`") || error.contains("set `byte_order` to \"big\""),
                "{error}"
            );
        }

        let mut heightmap = Heightmap::open(&path, def).unwrap();
        let [width, height] = heightmap.size().map(|side| side as usize);
        assert_eq!(
            [width as f64, height as f64],
            ["width", "height"].map(|key| number(&facts[key])),
            "{name}"
        );
        let mut values = vec![0.0; width * height];
        heightmap
            .read_values(|[column, row], run| {
                values[row as usize * width + column as usize..][..run.len()].copy_from_slice(run)
            })
            .unwrap();
        let known = Vec::from_iter(values.iter().copied().filter(|value| !value.is_nan()));
        let [min, max] =
            [f64::min, f64::max].map(|pick| known.iter().copied().fold(f64::NAN, pick));
        let (mean, holes) =
            (known.iter().sum::<f64>() / known.len() as f64, (values.len() - known.len()) as f64);
        for (key, found) in [("min", min), ("max", max), ("mean", mean), ("nodata_count", holes)] {
            assert!((found - number(&facts[key])).abs() < 1e-6, "{name}: {key} is {found}");
        }
        for sample in facts["samples"].as_object().unwrap().values() {
            let (found, wanted) = (
                values[number(&sample["row"]) as usize * width + number(&sample["col"]) as usize],
                number(&sample["value"]),
            );
            assert!(
                (found - wanted).abs() < 1e-6 || found.is_nan() && wanted.is_nan(),
                "{name}: {sample}"
            );
        }

        // On a sphere, which is within 0.6% of the Earth.
        let middle =
            (number(&facts["outer_bounds_wsen"][1]) + number(&facts["outer_bounds_wsen"][3])) / 2.0;
        let meters = match facts["epsg"].as_u64() {
            Some(4326) => [111_195.0 * middle.to_radians().cos(), 111_195.0],
            Some(3857) => [1.0 / (middle / 6_378_137.0).cosh(); 2],
            _ => [1.0; 2],
        };
        assert_eq!(heightmap.spacing().is_ok(), facts["cell_size"].is_array(), "{name}");
        for (axis, found) in heightmap.spacing().into_iter().flatten().enumerate() {
            assert!(
                (found / (meters[axis] * number(&facts["cell_size"][axis])) - 1.0).abs() < 0.006,
                "{name}: {found}"
            );
        }
        if is_undeclared {
            let mut heightmap = Heightmap::open(&path, HeightmapDef::default()).unwrap();
            assert_eq!(
                f64::from(heightmap.ground().unwrap().height_range().unwrap()[0]),
                number(&facts["min_without_voids"])
            );
            assert!(heightmap.warnings()[0].message.contains(&format!(
                "{} of its samples are -32768",
                facts["undeclared_void_count"]
            )));
        }
    }
}

#[test]
fn what_other_programs_write_reads_as_one_land_and_never_panics_when_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let Some(cases) = sward_scenes::other_program("write_heightmaps.py", &[], folder.path()) else {
        return;
    };
    let cases: Vec<Value> = serde_json::from_slice(&cases).unwrap();
    let land = Vec::from_iter(
        (0..70 * 45)
            .map(|at| (at % 70, at / 70))
            .map(|(x, z)| ((x * 7 + z * 3 + x * z % 11) % 120) as f32),
    );
    let (mut wrong, mut random) = (Vec::new(), sward_scenes::Random(3));
    assert!(cases.len() > 70);
    for case in cases {
        let (name, keys) = (
            case["file"].as_str().unwrap(),
            format!("heightmap = {}\n{}\n", case["file"], case["keys"].as_str().unwrap()),
        );
        let load = |more: &str| {
            WorldFile::parse(
                &format!("format = 1\n[ground]\n{keys}{more}"),
                folder.path().join("w.toml"),
            )
        };
        let is_right = |WorldFile { ground, warnings, .. }: &WorldFile, land: &[f32]| {
            let is_spaced = |axis: usize| {
                (ground.def().spacing[axis] / case["spacing"][axis].as_f64().unwrap() - 1.0).abs()
                    < 2e-4
            };
            let found = heights(ground);
            found.len() == land.len()
                && found.iter().zip(land).all(|(a, b)| (a - b).abs() < 1e-4)
                && is_spaced(0)
                && is_spaced(1)
                && warnings.len() == 1
        };
        let part = Vec::from_iter(
            land.chunks(70).skip(11).take(23).flat_map(|row| &row[33..=66]).copied(),
        );
        for (more, land) in [("", &land), ("crop = [33, 11, 66, 33]", &part)] {
            let read = load(more).map_err(|error| error.to_string());
            if !read.as_ref().is_ok_and(|world| is_right(world, land)) {
                wrong.push(format!(
                    "{name} {more}: {:?}",
                    read.map(|world| (world.ground.def(), world.warnings))
                ));
            }
        }
        let Ok(whole) = std::fs::read(folder.path().join(name)) else { continue };
        for _ in 0..40 {
            let (mut bytes, reach) =
                (whole.clone(), [400.min(whole.len()), whole.len()][random.below(2)]);
            (0..=random.below(3)).for_each(|_| {
                bytes[random.below(reach)] = [0, 1, 255, random.bits() as u8][random.below(4)]
            });
            let _ = world(&keys, &[(name, &bytes)]);
        }
        assert!(world(&keys, &[(name, &whole[..whole.len() / 2])]).is_err(), "half of {name}");
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_raw_file_takes_its_size_order_and_scale_from_keys_or_a_sidecar() {
    let values = [32_768u16, 32_896, 0, 65_535, 32_769, 45_568];
    let (little, big) =
        (values.map(u16::to_le_bytes).concat(), values.map(u16::to_be_bytes).concat());
    let unreal = [0.0, 1.0, -256.0, 255.992_19, 0.007_812_5, 100.0];
    assert_eq!(
        read("spacing = 1\nsize = [3, 2]\nheight = 'unreal'", &[("a.r16", &little)]),
        unreal
    );
    let sidecar = br#"{ "width": 3, "height": 2, "bbp": 16 }"#;
    let keys =
        "spacing = 1\nheight = 'unreal'\nz_scale = 50\nbyte_order = 'big'\nrow_order = 'bottom-up'";
    assert_eq!(
        read(keys, &[("a.RAW", &big), ("a.json", sidecar)]),
        [3, 4, 5, 0, 1, 2].map(|at| unreal[at] / 2.0)
    );
    assert_eq!(
        read("spacing = 1\nno_data = 7", &[("a.r32", &floats([1.5, f32::NAN, 7.0, -2.0]))]),
        [1.5, -1.0, -1.0, -2.0]
    );
}

const GRID: &str = "ncols 3\nnrows 2\nxllcorner 5000\nyllcorner 0\ncellsize 2.5\nNODATA_value -5\n1 2.5 3\n4 -5 6e1\n";

#[test]
fn a_grid_takes_its_heights_unit_and_its_system_from_the_file_beside_it() {
    let system = |zone| {
        format!(r#"PROJCS["UTM_{zone}N",UNIT["Meter",1.0]],VERTCS["NAVD",UNIT["Foot",0.25]]"#)
    };
    let (own, other, east) = (system(18), system(19), GRID.replace("5000", "5007.5"));
    let rounded =
        GRID.replace("value -5", "value -9999.8999999999996").replace("4 -5", "4 -9999.900390625");
    let found = read("", &[("a.asc", rounded.as_bytes()), ("a.prj", own.as_bytes())]);
    assert_eq!(found, [0.25, 0.625, 0.75, 1.0, -1.0, 15.0]);
    let join = |second: &str| {
        let files = [("a.asc", GRID), ("a.prj", &own), ("b.asc", &east), ("b.prj", second)];
        world("heightmap = '*.asc'", &files.map(|(name, text)| (name, text.as_bytes())))
    };
    assert_eq!(join(&own).unwrap().ground.size(), Some([6, 2]));
    assert!(join(&other).unwrap_err().contains("another coordinate system"));
}

#[test]
fn a_grid_reads_the_same_however_it_is_spelled() {
    let utf16 = Vec::from_iter(format!("\u{feff}{GRID}").encode_utf16().flat_map(u16::to_be_bytes));
    let texts = [
        GRID.to_uppercase(),
        format!("\u{feff}{}\u{1a}", GRID.replace('\n', "\r\n")),
        GRID.replace('\n', "\r"),
        GRID.replace(' ', "\t ").replace("corner", "center"),
        GRID.replace('.', ","),
        GRID.replace(" 3\n4", "\n\n3 4").trim().to_owned(),
        format!("nrows 2\n{}", GRID.replace("nrows 2\n", "")),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let ground = world("heightmap = 'é a.txt'", &[("é a.txt", &bytes)]).unwrap().ground;
        assert_eq!(
            (heights(&ground), ground.def().spacing),
            (vec![1.0, 2.5, 3.0, 4.0, -1.0, 60.0], [2.5; 2])
        );
    }
}

#[test]
fn numbered_tiles_join_with_or_without_shared_edges_and_a_missing_one_is_a_hole() {
    let tiles: [(_, &[u8]); 3] = [
        ("t/x-1_y09.r8", &[1, 2, 3, 4]),
        ("t/x0_y09.r8", &[2, 5, 4, 6]),
        ("t/x-1_y10.r8", &[3, 4, 7, 8]),
    ];
    let join = |keys: &str| {
        world(&format!("heightmap = 't/x{{x}}_y{{y}}.r8'\nspacing = 1\n{keys}"), &tiles)
    };
    let shared = join("tile_overlap = 1").unwrap();
    assert_eq!(heights(&shared.ground), [1.0, 2.0, 5.0, 3.0, 4.0, 6.0, 7.0, 8.0, -1.0]);
    assert!(
        shared.warnings[0].message.contains("no tile covers column 2, row 2")
            && shared.files.len() == 4
    );
    assert_eq!(
        heights(&join("tile_overlap = 0\ncrop = [1, 0, 3, 1]").unwrap().ground),
        [2.0, 2.0, 5.0, 4.0, 4.0, 6.0]
    );
    assert_eq!(
        heights(&join("tile_overlap = 1\nrow_order = 'bottom-up'").unwrap().ground)[..3],
        [7.0, 8.0, -1.0]
    );
    assert!(join("").unwrap_err().contains("set `tile_overlap`"));
    let upward =
        world("heightmap = 't/x{x}_y{-y}.r8'\nspacing = 1\ntile_overlap = 0", &tiles).unwrap();
    assert_eq!(
        heights(&upward.ground)[..12],
        [3.0, 4.0, -1.0, -1.0, 7.0, 8.0, -1.0, -1.0, 1.0, 2.0, 2.0, 5.0]
    );
}

#[test]
fn resampling_keeps_a_ramp_exact_a_cliff_without_a_lip_and_a_hole_a_hole() {
    let ramp = floats((0..81).map(|at| (at % 9 * 3 + at / 9 * 6) as f32));
    for (meters, side) in [(2.0, 37), (13.5, 6), (27.0, 3)] {
        let found = read(&format!("spacing = 9\nresample = {meters}"), &[("a.r32", &ramp)]);
        assert_eq!(found.len(), side * side);
        let wanted = |at: usize| meters * (at % side + 2 * (at / side)) as f32 / 3.0;
        // A tent that is not centered on a sample leans a little.
        let slack = if meters == 13.5 { 0.01 } else { 1e-4 };
        assert!(
            found.iter().enumerate().all(|(at, height)| (height - wanted(at)).abs() < slack),
            "{meters}: {found:?}"
        );
    }
    let cliff = floats([0.0, 0.0, 0.0, 50.0, 50.0, f32::NAN].repeat(2));
    let found = read("spacing = 4\nresample = 1\nsize = [6, 2]", &[("a.r32", &cliff)]);
    assert!(
        found[..=16].is_sorted()
            && found[..=8] == [0.0; 9]
            && found[12..=16] == [50.0; 5]
            && found[17..=20] == [-1.0; 4],
        "{found:?}"
    );
}

#[test]
fn what_is_ambiguous_or_too_large_is_refused_with_the_key_that_settles_it() {
    let grid = |old, new| GRID.replace(old, new).into_bytes();
    let cases: [(&str, Vec<u8>, &str, &str); 19] = [
        ("a.r16", vec![0; 8], "", "set `spacing`"),
        ("a.r16", vec![0; 12], "spacing = 1", "no square of u16; set `size`"),
        ("a.r16", vec![0; 12], "spacing = 1\nsize = [900000, 900000]", "correct `size`"),
        ("a.raw", vec![0; 16], "spacing = 1", "set `sample_type`"),
        ("a.r16", vec![255; 8], "spacing = 1", "set `height`"),
        ("a.r16", vec![0; 8], "spacing = 1\nencoding = 'terrarium'", "no use for `encoding`"),
        ("a.r16", vec![0; 8], "spacing = 1\nz_scale = 3", "`z_scale` is for"),
        ("a.r16", vec![0; 8], "spacing = 1\ncrop = [0, 0, 2, 1]", "`crop` ends at column 2"),
        ("a.r16", vec![0; 8], "spacing = 900\nresample = 0.01", "change `resample`, or set `crop`"),
        ("a.r8", vec![0; 80_000], "spacing = 1\nsize = [40000, 2]", "set `crop`"),
        ("tile.hgt", vec![0; 8], "", "does not give its latitude"),
        ("a.asc", grid("5000", "50"), "", "set `cell_unit`"),
        ("a.asc", grid("ncols 3", "ncols 30000"), "", "more than its"),
        ("a.asc", grid("6e1", "6x"), "", "a.asc:8:6: error: \"6x\" is not a number"),
        ("a.asc", grid("6e1", "6 7"), "", "comes after all 3 by 2 values"),
        ("a.asc", GRID.into(), "cell_unit = 'feet'", "set `height_scale`"),
        ("a.r8", vec![0; 4], "spacing = 1\nheight = 'unreal'", "is for 16-bit"),
        ("a.r16", vec![0; 8], "spacing = 1\nheight = 'unreal'\nz_scale = 0", "must be more than 0"),
        ("a.zip", b"PK\x03\x04".into(), "", "unpack it"),
    ];
    for (name, bytes, keys, cause) in cases {
        let error = world(&format!("heightmap = '{name}'\n{keys}"), &[(name, &bytes)])
            .map(drop)
            .expect_err(cause);
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

fn check_with_another_reader(path: &Path, ground: &Ground, def: &HeightmapDef, slack: f32) {
    let Some(read) = sward_scenes::other_program(
        "read_heightmap.py",
        &[path.to_str().unwrap()],
        path.parent().unwrap(),
    ) else {
        return;
    };
    let read: Value = serde_json::from_slice(&read).unwrap();
    let [low, high] = def.height.map_or([0.0, 65_535.0], |range| range.ends());
    let meters = |value: &Value| {
        value
            .as_f64()
            .filter(|&value| Some(value) != def.no_data)
            .map_or(-1.0, |value| low + (high - low) * value / 65_535.0)
    };
    let found =
        Vec::from_iter(read["values"].as_array().unwrap().iter().map(|value| meters(value) as f32));
    assert!(
        found.len() == 35 && found.iter().zip(heights(ground)).all(|(a, b)| (a - b).abs() <= slack),
        "{path:?}"
    );
    if ["tif", "asc"].iter().any(|end| path.extension().unwrap() == *end) {
        assert_eq!(
            (&read["first"], &read["cell"]),
            (&serde_json::json!([-8.0, -30.0]), &serde_json::json!([2.0, 3.0]))
        );
    }
}

#[test]
fn edited_ground_is_written_in_each_format_and_reads_back_by_the_keys_given() {
    let land = floats((0..35).map(|at| 300.0 + (at * at % 17) as f32 / 7.0));
    let keys = "heightmap = 'a.r32'\nsize = [7, 5]\nspacing = [2, 3]\norigin = [-8, 30]\nsurface = 'bilinear'";
    let (mut ground, folder) =
        (world(keys, &[("a.r32", &land)]).unwrap().ground, tempfile::tempdir().unwrap());
    ground.edit().raise([-2.0, 36.0], 5.0, -40.0).unwrap();
    ground.edit().hole([2.0, 33.0], 1.0).unwrap();
    for (&(end, format), &(_, axes)) in HeightmapFormat::ALL
        .iter()
        .flat_map(|format| Axes::ALL.iter().map(move |axes| (format, axes)))
    {
        let (name, mut file) = (format!("b.{end}"), std::io::Cursor::new(Vec::new()));
        let def = write_heightmap(&ground, None, (format, axes), &mut file).unwrap();
        let back =
            world(&format!("heightmap = '{name}'\n{}", def.to_toml()), &[(&name, file.get_ref())])
                .unwrap();
        let slack = def
            .height
            .map_or(0.0, |range| (range.ends()[1] - range.ends()[0]) as f32 / 131_070.0 + 1e-4);
        assert!(
            heights(&back.ground).iter().zip(heights(&ground)).all(|(a, b)| (a - b).abs() <= slack),
            "{name} {axes:?}"
        );
        assert_eq!(
            (back.ground.def(), back.ground.size(), back.warnings),
            (ground.def(), ground.size(), vec![])
        );
        if axes == Axes::Sward && !end.starts_with('r') {
            check_with_another_reader(&write(&folder, &name, file.get_ref()), &ground, &def, slack);
        } else if axes == Axes::Unity && end == "r32" {
            assert_eq!(file.get_ref()[..28], floats(heights(&ground)[28..].iter().copied()));
        }
    }
}
