//! `sward derive`.

use crate::{Folder, WORLD};

/// A gully along x = 20, which falls to the south. Its world names a mask that is not there yet.
fn gully() -> Folder {
    let folder = Folder::with(
        "format = 1\nground = { heightmap = 'land.asc', spacing = 10 }\n\
        masks.it.file = 'it.png'\n\
        meshes.tuft.size = [1, 1, 1]\n[[layers]]\nname = 'lawn'\nspacing = 0.2\nmask = 'it'\n\
        meshes = [{ mesh = 'tuft' }]",
    );
    let height = |at: i32| format!("{} ", 10 * (at % 41 - 20).abs() - at / 41);
    let heights = String::from_iter((0..41 * 41).map(height));
    let head = "ncols 41\nnrows 41\nxllcenter 0\nyllcenter 0\ncellsize 10";
    folder.write("land.asc", &format!("{head}\n{heights}"));
    folder
}

#[test]
fn a_world_that_names_the_mask_can_derive_it_again_and_again_and_grows_by_it() {
    let folder = gully();
    let count = |x: u32| {
        let summary = folder.json(&format!("bake world.toml --region {x},300,{},340", x + 4));
        summary["instances"].as_f64().unwrap() / summary["cells"].as_f64().unwrap()
    };
    let report = folder.json("derive flow world.toml -o it.png");
    assert_eq!((&report["width"], &report["height"]), (&41.into(), &41.into()));
    assert!(count(198) > 0.9 && count(0) < 0.1, "{} {}", count(198), count(0));
    assert_eq!(folder.json("derive flow world.toml -o it.png --white 500")["white"], 500.0);
    assert!(count(100) > 0.99);

    // Halfway up a side of 45°, the far rim hides the sun below 18°. That leaves (1 + sin 27°) / 2.
    let one = folder.json("derive sun world.toml -o it.png --threads 1 --latitude -5 --day 81");
    let bytes = folder.read("it.png");
    let many = folder.json("derive sun world.toml -o it.png --threads 7 --latitude -5 --day 81");
    assert!(one == many && bytes == folder.read("it.png") && one["earlier"].is_null());
    assert!((0.68..0.74).contains(&count(100)), "{}", count(100));
    assert_eq!(folder.names(), ["it.png", "land.asc", "world.toml"]);
}

#[test]
fn an_image_that_was_not_derived_is_kept_and_the_heightmap_is_never_replaced() {
    let folder = gully();
    folder.write("it.png", "a painting");
    let run = folder.run("derive sun world.toml -o it.png");
    assert!(run.stdout.contains("The earlier one is now it.png.old1"), "{}", run.stdout);
    assert_eq!(folder.read("it.png.old1"), b"a painting");

    folder.write("own.toml", "ground = { heightmap = 'it.png', spacing = 1, height = [0, 9] }");
    let (before, run) = (folder.read("it.png"), folder.run("derive flow own.toml -o it.png"));
    assert!(run.status == 1 && run.stderr.contains("one of the inputs"), "{}", run.stderr);
    assert_eq!(folder.read("it.png"), before);
}

#[test]
fn what_gives_no_mask_is_refused_and_writes_nothing() {
    let folder = gully();
    folder.write("plain.toml", WORLD);
    folder.write("typo.toml", "[ground]\nheightmap = 'land.asc'\nspaceing = 2");
    for (args, status, words) in [
        ("flow plain.toml -o a.png", 1, "plain.toml: the ground is an endless plain"),
        ("sun typo.toml -o a.png", 1, "typo.toml:3:1"),
        ("sun world.toml -o a.png --latitude 89 --day 1", 1, "does not rise"),
        ("sun world.toml -o a.png --latitude 91", 2, "from -90 to 90"),
        ("flow world.toml -o a.png --latitude 9", 2, "--latitude"),
        ("flow world.toml -o a.jpg", 2, "must be .png"),
        ("flow world.toml -o none/a.png", 1, "cannot write none/a.png"),
    ] {
        let run = folder.run(&format!("derive {args}"));
        assert!(run.status == status && run.stderr.contains(words), "{args}: {}", run.stderr);
    }
    assert_eq!(folder.names().len(), 4);
}
