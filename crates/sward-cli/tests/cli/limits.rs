//! Each documented limit of a file or a flag, tried just past it under a cap on memory and time.

#![cfg(target_os = "linux")]

use crate::Folder;

const BASE: &str = "format = 1\nmeshes.m.size = [1, 1, 1]\n";
const FLAT: &str = "ground.flat = 0\n";

fn assert_refused(folder: &Folder, args: &str, words: &str) {
    let run = folder.shell(&format!("ulimit -v 3000000 -t 60; $0 {args}"));
    let said = String::from_iter(run.stderr.chars().take(600));
    assert!([1, 2].contains(&run.status) && said.contains(words), "{args}, for {words:?}: {said}");
}

fn many(count: usize, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect()
}

fn layer(name: impl std::fmt::Display, keys: &str) -> String {
    format!("[[layers]]\nname = '{name}'\nmeshes = [{{ mesh = 'm' }}]\n{keys}\n")
}

#[test]
fn a_world_file_past_a_limit_is_refused_with_that_limit() {
    let of_layer = |keys: &str| layer("a", keys);
    let avoiding =
        |name: usize, distance: f64| format!("{{ layer = '{name}', distance = {distance} }},");
    let link = |at| {
        let spacing = 2000.0 / 4f64.powi(at as i32);
        layer(at + 1, &format!("spacing = {spacing}\navoid = [{}]", avoiding(at, 0.001)))
    };
    let listing = |entries: String| format!("[[layers]]\nname = 'a'\nmeshes = [{entries}]");
    let cases = [
        ("keep_out = [{ circle = [10000001, 0, 1] }]".to_owned(), "10000000"),
        ("follow.budget_ms = 60001".into(), "60000"),
        ("biome.size = 1000001".into(), "1000000"),
        ("biome.octaves = 9".into(), "8"),
        ("meshes.n.size = [1, 20001, 1]".into(), "20000"),
        ("keep_out = [{ circle = [0, 0, 1], feather = 10001 }]".into(), "10000"),
        ("wind.fronts.size = 201".into(), "200"),
        ("wind.changes = [{ at = 1.1e10, strength = 1 }]".into(), "10000000000"),
        (format!("wind.profiles.a.shared.bend = [{}]", "1,".repeat(33)), "32"),
        (of_layer("spacing = 10001"), "10000"),
        (of_layer("spacing = 0.009"), "0.01"),
        (of_layer("radius = 4097"), "4096"),
        (of_layer("jitter = [0, 8.1]"), "8"),
        (of_layer("scale = [1, 10001]"), "10000"),
        (
            of_layer("spacing = 1\njitter = [0, 0]\navoid = [{ layer = 'a', distance = 12.1 }]"),
            "12",
        ),
        (layer("a".repeat(257), ""), "256"),
        (listing("{ mesh = 'm', range = [0, 2.1] }".into()), "2"),
        (listing("{ mesh = 'm', weight = 1.1e12 }".into()), "1000000000000"),
        (listing("{ mesh = 'm' },".repeat(257)), "256"),
        (many(1025, |at| layer(at, "")), "1024"),
        (many(16_384, |at| format!("meshes.m{at}.size = [1, 1, 1]\n")), "16384"),
        (many(1025, |at| format!("masks.m{at}.value = 1\n")), "1024"),
        (
            format!(
                "keep_out = [{{ width = 1, path = [{}] }}]",
                many(4097, |at| format!("[{at}, 0],"))
            ),
            "4096",
        ),
        (
            many(65, |at| layer(at, ""))
                + &of_layer(&format!("avoid = [{}]", many(65, |at| avoiding(at, 1.0)))),
            "64",
        ),
        (layer(0, "spacing = 9000") + &many(9, link), "8"),
        (
            layer(0, "spacing = 0.1") + &of_layer(&format!("near = [{}]", avoiding(0, 350.0))),
            "50000",
        ),
        (
            layer(0, "spacing = 9000") + &of_layer(&format!("near = [{}]", avoiding(0, 10_001.0))),
            "10000",
        ),
    ];
    for (keys, limit) in cases {
        assert_refused(
            &Folder::with(&[BASE, FLAT, &keys].concat()),
            "check world.toml",
            &format!(" {limit}"),
        );
    }
}

#[test]
fn a_million_and_one_keep_outs_or_zones_are_refused_in_little_memory() {
    for (key, entry) in [("keep_out", "circle = [0, 0, 1]"), ("zones", "rect = [0, 0, 1, 1]")] {
        let entries = format!("[[{key}]]\n{entry}\n").repeat(1_000_001);
        let folder = Folder::with(&[BASE, FLAT, &entries].concat());
        let run = folder.shell("ulimit -v 400000; $0 check world.toml");
        let refusal = format!("`{key}` has 1000001 entries, but the limit is 1000000");
        assert!(run.status == 1 && run.stderr.contains(&refusal), "{}", run.stderr);
    }
}

#[test]
fn a_file_or_a_ground_past_a_limit_is_refused_before_it_is_read() {
    let folder = Folder::with("");
    let sparse = |name: &str, bytes: u64| {
        std::fs::File::create(folder.0.path().join(name)).unwrap().set_len(bytes).unwrap();
    };
    for (name, bytes) in [
        ("big.toml", (64 << 20) + 1),
        ("big.json", (64 << 20) + 1),
        ("big.csv", (1 << 30) + 1),
        ("big.glb", (2 << 30) + 1),
        ("big.save", (4 << 30) + 1),
        ("wide.r8", 2 * 32_770),
        ("wider.r8", 2 * 1_048_577),
        ("small.r8", 4),
    ] {
        sparse(name, bytes);
    }
    let raw =
        |name: &str, keys: &str| format!("[ground]\nheightmap = '{name}.r8'\nspacing = 1\n{keys}");
    for (keys, limit) in [
        ("ground.flat = 16001".to_owned(), "16000"),
        (format!("{FLAT}placed = [{{ name = 'a', mesh = 'm', file = 'big.csv' }}]"), "1024 MiB"),
        (format!("{FLAT}meshes.n.file = 'big.glb'"), "2048 MiB"),
        (raw("wide", "size = [32770, 2]"), "32769"),
        (raw("wider", "size = [1048577, 2]\ncrop = [0, 0, 1, 1]"), "1048576"),
        (raw("small", "resample = 0.01").replace("spacing = 1", "spacing = 328"), "32769"),
    ] {
        folder.write("world.toml", &[BASE, &keys].concat());
        assert_refused(&folder, "check world.toml", limit);
    }

    folder.write(
        "world.toml",
        &[BASE, FLAT, &layer("a", "spacing = 1\npattern = 'square'")].concat(),
    );
    for (step, limit) in [
        ("raise = { at = [0, 0], radius = 2049, by = 1 }", "4097"),
        ("remove = { at = [0, 0], radius = 5001 }", "1e8"),
        ("ticks = 10000001", "10000000"),
    ] {
        folder.write("steps.toml", &format!("[[steps]]\n{step}"));
        assert_refused(&folder, "replay world.toml steps.toml", limit);
    }
    for (args, limit) in [
        ("check big.toml", "64 MiB"),
        ("bake world.toml --edits big.toml", "64 MiB"),
        ("import unreal big.json -o out.toml", "64 MiB"),
        ("bake world.toml --load big.save", "4096 MiB"),
        ("bake world.toml --threads 257", "256"),
        ("bake world.toml --region 0,0,316300,316300", "1e11"),
        ("bake world.toml --threads 2 --region 0,0,1415,1415 --plain-nodes -o out.glb", "2000000"),
        ("bake world.toml --threads 2 --region 0,0,4473,4473 -o out.usda", "20000000"),
        ("bake world.toml --threads 2 --region 0,0,2050,2050 --terrain -o out.glb", "2049"),
        ("wind world.toml --profile bush --to 166667", "10 million"),
    ] {
        assert_refused(&folder, args, limit);
    }
}

#[test]
fn too_many_tiles_or_vertices_are_refused() {
    let folder = Folder::with(&format!(
        "{BASE}[ground]\nheightmap = 'x{{x}}/y{{y}}.r8'\nspacing = 1\ntile_overlap = 0"
    ));
    for x in 0..2 {
        std::fs::create_dir(folder.0.path().join(format!("x{x}"))).unwrap();
        (0..32_768 + x).for_each(|y| folder.write(&format!("x{x}/y{y}.r8"), ""));
    }
    assert_refused(&folder, "check world.toml", "65536");

    // One mesh of 120,000 vertices, shown many times.
    let corners = [0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0].map(f32::to_le_bytes);
    std::fs::write(folder.0.path().join("a.bin"), corners.as_flattened().repeat(40_000)).unwrap();
    folder.write(
        "world.toml",
        &format!("format = 1\n{FLAT}meshes.m.file = 'a.gltf'\n{}", layer("a", "")),
    );
    for (copies, args, limit) in [
        (1667, "check world.toml", " 200000000 "),
        (167, "bake world.toml -o a.usda", " 20000000 "),
    ] {
        let scene = serde_json::json!({
            "asset": { "version": "2.0" },
            "buffers": [{ "uri": "a.bin", "byteLength": 1_440_000 }],
            "bufferViews": [{ "buffer": 0, "byteLength": 1_440_000 }],
            "accessors": [{
                "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 120_000,
                "min": [0, 0, 0], "max": [1, 1, 1],
            }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "nodes": vec![serde_json::json!({ "mesh": 0 }); copies],
            "scenes": [{ "nodes": Vec::from_iter(0..copies) }],
        });
        folder.write("a.gltf", &scene.to_string());
        assert_refused(&folder, args, limit);
    }
}
