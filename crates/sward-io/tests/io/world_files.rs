mod advice;
mod keys;
mod land;

use sward::*;
use sward_io::{DiagnosticKind, WorldFile};

use crate::write;

const SMALL: &str = "format = 1
[ground]
flat = 0
[meshes.pine]
size = [1, 2, 1]
[[layers]]
name = 'wood'
meshes = [{ mesh = 'pine' }]
";

/// Each error, as `line:column message`.
fn errors(text: &str) -> Vec<String> {
    let error = WorldFile::parse(text, "w.toml").unwrap_err();
    let errors = error.diagnostics.iter().filter(|d| d.severity == Severity::Error);
    errors.map(|d| format!("{}:{} {}", d.place.unwrap().0, d.place.unwrap().1, d.message)).collect()
}

#[test]
fn a_key_that_is_left_out_has_the_cores_default() {
    let world = WorldFile::parse(SMALL, "w.toml").unwrap();
    let mut rules = Rules::new(0);
    rules.meshes.push(Mesh::from_size("pine", [1.0, 2.0, 1.0]));
    rules.layers.push(Layer::new("wood", "pine"));
    assert_eq!(
        (world.rules, world.ground.def(), world.warnings),
        (rules, GroundDef::default(), vec![])
    );
}

#[test]
fn every_key_reaches_its_field() {
    let text = r#"
        format = 1
        seed = 0xffff_ffff_ffff_fff0
        generator = 1
        ground = { flat = -2.5, spacing = [0.5, 2], origin = [-3, 4e2], surface = "bilinear" }
        biome = { size = 1_000, octaves = 3.0 }
        meshes.rock = { size = [2, 3, 4], description = "gray", ground_points = 8, sink = 0.25 }
        zones = [
            { kind = "room", rect = [0, 1, 2, 3], tags = ["crypt"] },
            { kind = "room", polygon = [[0, 0], [4, 0], [0, 3]] },
            { kind = "corridor", path = [[0, 0], [9, 9]], width = 2, tags = ["a", "b"] },
        ]
        [[layers]]
        name = "Größe, \"x\""
        description = "all keys"
        enabled = false
        key = "old"
        pattern = "square"
        spacing = 2.5
        radius = 9
        meshes = [{ mesh = "rock", range = [0.1, 0.2] }]
        density = 0.3
        jitter = [0.1, 0.6]
        scale = [3, 4]
        rotate = false
        align = true
        max_tilt = 12
        slope = [5, 6]
        altitude = [-inf, 8]
        biome = [0.25, 0.75]
        zone = { tags = ["crypt"], from_center = [0, 0.5], from_edge = [0.5, 1] }
        fade = [10, 20]
        shadow = { cast = false, contact = true, distance = 30 }
        collision = true
        release = "free"
        [[layers]]
        name = "walls"
        zone.kind = "wall"
        meshes = [{ mesh = "rock", weight = 3 }]
    "#;
    let WorldFile { rules: found, ground, .. } = WorldFile::parse(text, "w.toml").unwrap();
    let def = ground.def();
    assert_eq!(
        (def.spacing, def.origin, def.surface),
        ([0.5, 2.0], [-3.0, 400.0], Surface::Bilinear)
    );
    assert_eq!((ground.size(), ground.height_range()), (None, Some([-2.5; 2])));

    let mut rules = Rules::new(u64::MAX - 15);
    (rules.biome.size, rules.biome.octaves) = (1000.0, 3);
    let mut rock = Mesh::from_bounds("rock", [[-1.0, 0.0, -2.0], [1.0, 3.0, 2.0]]);
    (rock.description, rock.ground_points, rock.sink) = ("gray".into(), 8, 0.25);
    rules.meshes = vec![rock];
    rules.zones = vec![
        Zone::new(ZoneShape::Rect([0.0, 1.0, 2.0, 3.0])).tagged("crypt"),
        Zone::new(ZoneShape::Polygon(vec![[0.0, 0.0], [4.0, 0.0], [0.0, 3.0]])),
        Zone::new(ZoneShape::Path(vec![[0.0; 2], [9.0; 2]], 2.0)).tagged("a").tagged("b"),
    ];
    let mut all = Layer::new("Größe, \"x\"", "rock");
    (all.description, all.enabled, all.key) = ("all keys".into(), false, Some("old".into()));
    (all.pattern, all.spacing, all.radius, all.density) = (Pattern::Square, 2.5, 9, 0.3);
    (all.meshes[0].range, all.jitter, all.scale) = (Some([0.1, 0.2]), [0.1, 0.6], [3.0, 4.0]);
    (all.rotate, all.align, all.max_tilt, all.slope) = (false, true, 12.0, Some([5.0, 6.0]));
    (all.altitude, all.biome) = (Some([f64::NEG_INFINITY, 8.0]), Some([0.25, 0.75]));
    (all.zone.tags, all.zone.from_center, all.zone.from_edge) =
        (vec!["crypt".into()], Some([0.0, 0.5]), Some([0.5, 1.0]));
    (all.shadow.cast, all.shadow.contact, all.shadow.distance) = (false, true, Some(30.0));
    (all.fade, all.collision, all.release) = (Some(Fade::new(10.0, 20.0)), true, Release::Free);
    let mut walls = Layer::new("walls", "rock");
    (walls.zone.kind, walls.meshes[0].weight) = (Some(ZoneKind::Wall), Some(3.0));
    rules.layers = vec![all, walls];
    assert_eq!(found, rules);
}

#[test]
fn one_mistake_makes_one_error_at_its_line_and_column() {
    let appended = [
        ("spaceing = 2", "9:1 a layer has no key `spaceing`; did you mean `spacing`?"),
        ("Density = 1", "9:1 a layer has no key `Density`; did you mean `density`?"),
        (
            "shadow = { casts = true }",
            "9:12 a layer's `shadow` has no key `casts`; did you mean `cast`?",
        ),
        ("min_slope = 1", "9:1 a layer has no key `min_slope`; did you mean `slope`?"),
        ("sink = 0", "9:1 a layer has no key `sink`, but a mesh has"),
        ("seed = 0", "9:1 a layer has no key `seed`, but the top of the file has"),
        ("spacing = '2'", "9:11 `spacing` must be a number"),
        ("spacing = -2", "9:11 layer \"wood\": `spacing` is -2, but must be from 0.01"),
        ("spacing = nan", "9:11 layer \"wood\": `spacing` is NaN"),
        ("radius = 2.5", "9:10 `radius` must be a whole number"),
        ("radius = 4097", "9:10 layer \"wood\": `radius` is 4097, but must be from 0 to 4096"),
        ("scale = [1, 2, 3]", "9:9 `scale` must be a list of 2 numbers"),
        (
            "pattern = 'hexagon'",
            "9:11 `pattern` is \"hexagon\", but must be one of \"hex\", \"square\"",
        ),
        (
            "zone = { tags = ['é'], from_edge = [1, 0] }",
            "9:36 layer \"wood\": `zone.from_edge` is [1, 0]",
        ),
        ("zone = 'room'", "9:8 a layer's `zone` must be a table"),
        ("mask = 'paths'", "9:8 layer \"wood\": no mask is named \"paths\""),
        ("soft = { slop = 3 }", "9:10 a layer's `soft` has no key `slop`; did you mean `slope`?"),
        ("soft.biome = 2", "9:14 layer \"wood\": `soft.biome` is 2"),
        ("clumps = { cover = 0.5 }", "9:10 a layer's `clumps` needs `size`"),
        ("lean = -1", "9:8 layer \"wood\": `lean` is -1"),
        ("avoid = ['wood']", "9:10 a neighbor (such as"),
        ("avoid = [{ layer = 'wood' }]", "9:10 a neighbor (such as"),
        (
            "avoid = [{ layer = 'wod', distance = 1 }]",
            "9:20 layer \"wood\": no layer is named \"wod\"; did you mean \"wood\"?",
        ),
        ("[[keep_out]]\nfeather = 1", "9:1 a keep-out needs `circle` or"),
        ("[[keep_out]]\ncircle = [0, 0]", "10:10 `circle` must be a list of 3 numbers"),
        ("[[keep_out]]\ncircle = [0, 0, -1]", "10:10 keep-out 1: the radius is -1"),
        ("[[keep_out]]\ncircle = [0, 0, 1]\nwidth = 1", "11:9 `width` is for a `path`"),
        ("[[keep_out]]\npath = [[0, 0], [1, 1]]", "9:1 a keep-out needs `width`"),
        (
            "[[keep_out]]\ncircle = [0, 0, 1]\nlayers = ['wod']",
            "11:10 no layer is named \"wod\"; did you mean \"wood\"?",
        ),
        ("[masks]\nwet = { file = 'gone.png', spacing = 1 }", "10:16 gone.png: cannot be read"),
        ("[masks]\nwet = { value = 2 }", "10:17 `value` is 2"),
        (
            "[masks]\nwet = { value = 1, channel = 'r' }",
            "10:30 `channel` is for a mask with a `file`",
        ),
        ("[meshes.oak]\nsize = [1, 1, 1]\ncollider = { radius = -1 }", "11:23 mesh \"oak\": "),
        ("density = 0,5", "9:12 this is not valid TOML"),
        (
            "density =\u{a0}1",
            "9:10 this is not valid TOML: replace the character U+00A0 with a plain",
        ),
        ("key = “old”", "9:7 this is not valid TOML: replace the character U+201C with a straight"),
        ("name = 'twice'", "9:1 this is not valid TOML: duplicate key"),
        (
            "[[layers]]\nname = 'wood'\nmeshes = [{ mesh = 'pine' }]",
            "10:8 layer \"wood\": another layer has",
        ),
        ("[[layers]]\nmeshes = [{ mesh = 'pine' }]", "9:1 a layer needs `name`"),
        ("[[layers]]\nname = 'b'", "9:1 a layer needs `meshes`"),
        ("[biome]\noctaves = 9", "10:11 biome: `octaves` is 9"),
        ("[meshes.0]\nsize = [1, -1, 1]", "10:8 mesh \"0\": its box has a negative size"),
        ("[meshes.oak]\nsink = 0", "9:1 a mesh needs `file` or `plant` or `size`"),
        ("[meshes.oak]\nfile = 'oak.glb'", "10:8 oak.glb: cannot be read"),
        ("[meshes.oak]\nplant = 'elm'", "10:9 `plant` is \"elm\", but must be one of \"pine\""),
        (
            "[meshes.oak]\nplant = 'oak'\nwind_colors.phase = 'r'",
            "11:1 `wind_colors` is for a mesh with a `file`",
        ),
        ("[view]\ncamera = [0, 9, 0]", "9:1 [view] needs `look_at`"),
        ("[view]\nsun = [0, 100]", "10:7 `sun` is a direction"),
        ("[[zones]]\nrect = [0, 0, 1, 1]", "9:1 a zone needs `kind`"),
        (
            "[[zones]]\nkind = 'wall'",
            "10:8 `kind` is \"wall\", but must be one of \"room\", \"corridor\"",
        ),
        (
            "[[zones]]\nkind = 'room'\nrect = [0, 0, 1, 1]\nwidth = 2",
            "12:9 `width` is for corridors",
        ),
        (
            "[[zones]]\nkind = 'room'\nrect = [2, 0, 1, 1]",
            "11:8 zone 1: `rect` is [x0, z0, x1, z1]",
        ),
        ("[[zones]]\nkind = 'corridor'\npath = [[0, 0], [1, 1]]", "9:1 a zone needs `width`"),
    ];
    let replaced = [
        ("format = 1", "format = 2\nnovelty = 1", "1:10 `format` is 2"),
        ("format = 1", "format = 1\ngenerator = 2", "2:13 `generator` is 2"),
        ("format = 1", "format = 1\nquality = 2", "2:11 `quality` is 2"),
        ("format = 1", "format = 1\nseed = -1", "2:8 `seed` must be a whole number"),
        ("[ground]\nflat = 0\n", "", "1:1 a world needs a [ground] section"),
        ("flat = 0", "flat = 0\nheight = [0, 1]", "4:10 `height` is for a heightmap"),
        (
            "flat = 0",
            "flat = 0\nheightmap = 'a.png'",
            "3:8 [ground] has `heightmap` or `flat`, not both",
        ),
        ("flat = 0", "flat = 0\nspacing = [1, 0]", "4:11 ground: `spacing` holds 0"),
        ("flat = 0", "heightmap = '.'\nspacing = 1", "3:13 .: is a folder"),
        ("[[layers]]", "[layers]", "6:1 `layers` must be a list of tables"),
        (
            "mesh = 'pine'",
            "mesh = 'pien'",
            "8:20 layer \"wood\": no mesh is named \"pien\"; did you mean \"pine\"?",
        ),
        ("{ mesh = 'pine' }", "'pine'", "8:11 a choice of mesh"),
        ("mesh = 'pine'", "weight = 1", "8:11 a choice of mesh"),
    ];
    let appended = appended.map(|(line, error)| (format!("{SMALL}{line}"), error));
    let replaced = replaced.map(|(old, new, error)| (SMALL.replace(old, new), error));
    let all =
        appended.into_iter().chain(replaced).map(|(text, expected)| (expected, errors(&text)));
    let wrong =
        all.filter(|(expected, errors)| errors.len() != 1 || !errors[0].starts_with(expected));
    assert_eq!(Vec::from_iter(wrong), []);
}

#[test]
fn every_problem_is_reported_at_once_in_the_files_order_with_its_line_quoted() {
    let text = SMALL.replace("flat = 0", "heightmap = 'gone.png'") + "density = 2\nalgin = true\n";
    let places: Vec<_> =
        errors(&text).iter().map(|error| error.split(' ').next().unwrap().to_owned()).collect();
    assert_eq!(places, ["3:13", "9:11", "10:1"]);
    let printed = WorldFile::parse(&text, "w.toml").unwrap_err().diagnostics[1].to_string();
    let expected = "w.toml:9:11: error: layer \"wood\": `density` is 2, but must be from 0 to 1\n    \
                    density = 2\n              ^";
    assert_eq!(printed, expected);
}

#[test]
fn an_error_has_a_kind_that_says_whether_a_file_is_missing() {
    let gltf =
        r#"{ "asset": { "version": "2.0" }, "buffers": [{ "uri": "gone.bin", "byteLength": 4 }] }"#;
    for (ground, kind) in [
        ("heightmap = 'gone.png'", DiagnosticKind::Unreadable),
        ("heightmap = 'gone_{x}_{y}.png'", DiagnosticKind::Unreadable),
        ("flat = 0\n[masks.m]\nfile = 'gone.png'\nspacing = 1", DiagnosticKind::Unreadable),
        ("flat = 0\n[meshes.m]\nfile = 'no_buffer.gltf'", DiagnosticKind::Unreadable),
        ("heightmap = 'w.toml'", DiagnosticKind::Other),
        ("flat = 0,5", DiagnosticKind::Syntax),
        ("flat = 0\n'cannot be read:' = 1", DiagnosticKind::UnknownKey),
        ("flat = 'low'", DiagnosticKind::WrongType),
    ] {
        let text = SMALL.replace("flat = 0", ground);
        let files = [("w.toml", text.as_bytes()), ("no_buffer.gltf", gltf.as_bytes())];
        let error = WorldFile::from_memory("w.toml", files).unwrap_err();
        assert_eq!(Vec::from_iter(error.diagnostics.iter().map(|one| one.kind)), [kind], "{error}");
    }
}

#[test]
fn a_windows_path_in_double_quotes_is_told_how_to_be_written() {
    for path in [r"..\height.png", r"C:\Users\a.png"] {
        let errors = errors(&SMALL.replace("flat = 0", &format!("heightmap = \"{path}\"")));
        assert!(errors[0].ends_with("or use single quotes"), "{errors:?}");
    }
}

#[test]
fn a_world_that_bakes_to_nothing_or_to_no_csv_has_a_warning() {
    for (text, cause) in [
        (format!("{SMALL}enabled = false"), "no layer is enabled"),
        (SMALL.replace("wood", "-a"), "formula"),
        (SMALL.replace("pine", "-a"), "formula"),
    ] {
        let warnings = WorldFile::parse(&text, "w.toml").unwrap().warnings;
        assert!(warnings.len() == 1 && warnings[0].message.contains(cause), "{warnings:?}");
    }
}

#[test]
fn files_as_editors_save_them_give_the_same_world() {
    let folder = tempfile::tempdir().unwrap();
    let text = SMALL.replace("wood", "forêt");
    let expected = WorldFile::parse(&text, "w.toml").unwrap().rules;
    let utf16: Vec<_> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [format!("\u{feff}{text}").into_bytes(), text.replace('\n', "\r\n").into_bytes(), utf16]
    {
        assert_eq!(WorldFile::load(write(&folder, "w.toml", bytes)).unwrap().rules, expected);
    }
    let latin1: Vec<_> = text.chars().map(|letter| letter as u8).collect();
    let error = WorldFile::load(write(&folder, "w.toml", latin1)).unwrap_err().to_string();
    assert!(error.contains("w.toml:7:12: error: this is not UTF-8 text"), "{error}");
}

#[test]
fn the_starter_files_are_the_built_in_world_and_paths_are_relative_to_the_world_file() {
    let folder = tempfile::tempdir().unwrap();
    let [(_, heightmap), .., (_, text)] = &sward_io::starter_files()[..] else { panic!() };
    write(&folder, "my land/é.png", heightmap);
    let text = String::from_utf8_lossy(text).replace("\"heightmap.png\"", r"'..\my land\é.png'");
    let loaded = WorldFile::load(write(&folder, "worlds/w.toml", text)).unwrap();
    let built_in = WorldFile::built_in();
    assert_eq!(
        loaded.rules.inputs_digest(&loaded.ground),
        built_in.rules.inputs_digest(&built_in.ground)
    );
    assert_eq!((loaded.files.len(), loaded.warnings), (2, vec![]));
}

#[test]
fn no_deleted_or_doubled_character_makes_the_reader_panic() {
    let text = format!(
        "{SMALL}zone = {{ kind = 'room' }}\n[[zones]]\nkind = 'room'\nrect = [0, 0, 1, 1]\n"
    );
    let mut refused = 0;
    for at in 0..text.len() {
        for changed in [
            &text[..at],
            &[&text[..at], &text[at + 1..]].concat(),
            &[&text[..=at], &text[at..]].concat(),
        ] {
            refused += usize::from(WorldFile::parse(changed, "w.toml").is_err());
        }
    }
    assert!(refused > text.len());
    assert!(!errors(&format!("a = {}", "[".repeat(100_000))).is_empty());
}

#[test]
fn the_sample_worlds_grow_what_they_always_have() {
    for (name, region, digest) in [
        ("worlds/hills.toml", Region::Rect([700.0, 700.0, 1100.0, 1100.0]), "71f026a60a2120f7"),
        ("worlds/dungeon.toml", Region::Around([0.0; 2]), "950c0b4fb0dffd62"),
    ] {
        let Some(path) = sward_scenes::shared(name) else { return };
        let world = WorldFile::load(path).unwrap();
        assert_eq!(world.warnings, []);
        assert_eq!(
            Preview::new(&world.rules, &world.ground, region).unwrap().digest().to_string(),
            digest
        );
    }
}

#[test]
fn the_manuals_example_is_a_valid_world() {
    let manual = include_str!("../../../../docs/reference/world-file.md");
    let example = manual.split("```").nth(1).unwrap().strip_prefix("toml").unwrap();
    assert_eq!(WorldFile::parse(example, "w.toml").unwrap().warnings, []);
}

#[test]
fn an_error_that_leaves_main_reads_as_it_is_displayed() {
    let error = sward_io::WorldFile::parse("format = 1\nsede = 2", "w.toml").unwrap_err();
    assert!(
        format!("{error:?}").contains("w.toml:2:1") && format!("{error:?}") == error.to_string()
    );
}
