//! Which files a save replaces, and what a failed one leaves.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use image::ImageFormat;
use sward::keys::KeyValue;
use sward_edit::{Error, Level, MemoryStore, Paint, Sculpt};
use sward_io::WorldFile;

use crate::fixtures::{Desk, PNG_GROUND, WORLD, dot, encoded, files, hard, soil};

fn raise(level: &mut Level) {
    level.sculpt(Sculpt::Raise, hard(6.0), dot([10.0, 110.0]), 0.3).unwrap();
}

/// A glTF with a square of ground, and two stones whose rotations and positions no CSV has exactly.
fn gltf() -> Vec<(&'static str, Vec<u8>)> {
    let corners =
        [[0.0, 0.0], [0.0, 128.0], [128.0, 0.0], [128.0, 0.0], [0.0, 128.0], [128.0, 128.0]];
    let bytes = corners.into_iter().flat_map(|[x, z]| [x, 9.0, z]).flat_map(f32::to_le_bytes);
    let text = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2]}],
        "nodes": [{"name": "land", "mesh": 0},
            {"name": "stone a", "mesh": 0, "translation": [20, 9, 40], "rotation": [0.1, -0.0, 0.2, 0.9747], "scale": [-1, 2, 3]},
            {"name": "stone b", "mesh": 0, "translation": [-0.0, 9, 44.1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [0, 9, 0], "max": [128, 9, 128]}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}], "buffers": [{"uri": "level.bin", "byteLength": 72}]}"#;
    vec![("level.gltf", text.into()), ("level.bin", bytes.collect())]
}

#[test]
fn a_level_with_no_changes_writes_nothing() {
    let mut desk = Desk::new();
    desk.level.paint("wood", Paint::In, hard(9.0), dot([50.0; 2])).unwrap();
    desk.level.place("oak", [50.0; 2], 0.0, 1.0).unwrap();
    raise(&mut desk.level);
    while desk.level.undo().unwrap() {}
    assert!(!desk.level.is_unsaved());
    assert_eq!(desk.level.save().unwrap(), Default::default());
}

#[test]
fn only_a_heightmap_that_is_nothing_but_the_ground_is_replaced() {
    let raw = "heightmap = 'land.r16'\nspacing = 2\nbyte_order = 'big'\nrow_order = 'bottom-up'";
    for (keys, written) in [
        (PNG_GROUND.to_owned(), "land.png"),
        (format!("{raw}\nheight = 'unreal'\nz_scale = 20"), "land.r16"),
        (raw.replace("land.r16'", "land.r16'\nheight_scale = 0.001"), "land.r16"),
        (format!("{PNG_GROUND}\ncrop = [0, 0, 60, 60]"), "land-edited.r32"),
        (format!("{PNG_GROUND}\nresample = 4"), "land-edited.r32"),
        (PNG_GROUND.replace("land.png", "soil.png").replace("= 2", "= 4"), "soil-edited.r32"),
        (PNG_GROUND.replace("land.png", "mapped.png"), "mapped-edited.r32"),
        (PNG_GROUND.replace("land.png", "../other/land.png"), "land-edited.r32"),
        (
            PNG_GROUND.replace("land.png", "tiles/t_{x}_{y}.png") + "\ntile_overlap = 0",
            "tiles/ground-edited.r32",
        ),
        ("heightmap = 'survey.asc'\ncell_unit = 'meters'".to_owned(), "survey-edited.r32"),
        ("mesh = 'level.gltf'\nnode = 'land'\nspacing = 2".to_owned(), "level-edited.r32"),
    ] {
        let store = MemoryStore::new([files(&WORLD.replace("GROUND", &keys)), gltf()].concat());
        let land = store.files()[Path::new("land.png")].clone();
        for copy in ["mapped.png", "../other/land.png", "tiles/t_0_0.png", "tiles/t_1_0.png"] {
            store.insert(copy, land.clone());
        }
        store.insert("mapped.pgw", &b"2\n0\n0\n-2\n500000\n4000000\n"[..]);
        let mut desk = Desk::in_store(store);
        raise(&mut desk.level);
        let expected =
            if written.contains("-edited") { vec![written, "world.toml"] } else { vec![written] };
        assert_eq!(desk.save(), expected, "{keys}");
        raise(&mut desk.level);
        assert_eq!(desk.save(), [written], "{keys}");
    }
}

#[test]
fn a_lossy_or_shared_image_is_kept_and_the_mask_gets_a_file_of_its_own() {
    let text = WORLD
        .replace("GROUND", PNG_GROUND)
        .replace("blank = {", "photo = 'photo.jpg' # Aerial.\ntwice = 'soil.png'\nblank = {");
    let store = MemoryStore::new(files(&text));
    store.insert("photo.jpg", encoded(soil(), ImageFormat::Jpeg));
    store.insert("photo-edited.png", &b"Something else."[..]);
    let mut desk = Desk::in_store(store);
    for (mask, written) in [
        ("photo", "photo-edited-2.png"),
        ("red", "splat-edited.png"),
        ("soil", "soil-edited.png"),
        ("blank", "blank.png"),
    ] {
        desk.level.paint_mask(mask, 0.3, hard(20.0), dot([50.0; 2])).unwrap();
        assert_eq!(desk.save(), [written, "world.toml"]);
        desk.level.paint_mask(mask, 0.4, hard(9.0), dot([50.0; 2])).unwrap();
        assert_eq!(desk.save(), [written]);
    }
    assert!(desk.text("world.toml").contains("photo = \"photo-edited-2.png\" # Aerial.\n"));
}

#[test]
fn a_group_from_a_gltf_gets_a_csv_and_the_save_says_so() {
    let text = WORLD
        .replace("GROUND", "flat = 9")
        .replace("'stones.csv'", "'level.gltf'\nnode = 'stone*'");
    let mut desk = Desk::in_store(MemoryStore::new([files(&text), gltf()].concat()));
    let (plain, mut stone) = (desk.digest(), desk.near([20.0, 40.0], 1.0, &["stones"]).remove(0));
    desk.level.turn_instance(&mut stone, 30.0).unwrap();
    let saved = desk.level.save().unwrap();
    assert_eq!(saved.superseded, [("level.gltf".to_owned(), "level-edited.csv".to_owned())]);
    assert!(desk.save().is_empty());
    assert!(desk.level.undo().unwrap() && desk.digest() == plain);
    desk.save();
}

#[test]
fn a_name_never_leads_a_new_file_out_of_the_folder() {
    let mut desk = Desk::of(
        "format = 1\nground.flat = 0\nmeshes.'../a'.size = [1, 1, 1]\n[[layers]]\nname = '../b:\"'\nmeshes = [{ mesh = '../a' }]",
    );
    desk.level.paint("../b:\"", Paint::In, hard(9.0), dot([50.0; 2])).unwrap();
    desk.level.place("../a", [50.0; 2], 0.0, 1.0).unwrap();
    assert_eq!(desk.save(), ["b---paint.png", "placed----a.csv", "world.toml"]);
}

#[test]
fn a_new_file_never_has_a_name_that_windows_keeps_for_a_device() {
    let text = WORLD.replace("GROUND", PNG_GROUND).replace("blank", "aux");
    let mut desk = Desk::in_store(MemoryStore::new(files(&text)));
    desk.level.paint_mask("aux", 0.3, hard(20.0), dot([50.0; 2])).unwrap();
    assert_eq!(desk.save(), ["aux-2.png", "world.toml"]);
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter_map(|path| Some((path.clone(), std::fs::read(path).ok()?))).collect()
}

#[cfg(unix)]
#[test]
fn a_file_that_a_link_leads_to_outside_the_folder_is_not_replaced() {
    let [folder, outside] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    std::fs::create_dir(folder.path().join("data")).unwrap();
    for (name, bytes) in files(&WORLD.replace("GROUND", PNG_GROUND)) {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let [link, real] = [&folder, &outside].map(|folder| folder.path().join("land.png"));
    std::fs::rename(&link, &real).unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    let (path, before) = (folder.path().join("world.toml"), contents(outside.path()));
    let mut level = Level::open(&path).unwrap();
    raise(&mut level);
    level.save().unwrap();
    assert!(contents(outside.path()) == before);
    let saved = WorldFile::load(&path).unwrap().ground;
    assert_eq!(saved.sample([10.0, 110.0]), level.ground().sample([10.0, 110.0]));
}

#[test]
fn a_save_that_fails_on_disk_changes_no_file_and_can_be_tried_again() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("data")).unwrap();
    for (name, bytes) in files(&WORLD.replace("GROUND", PNG_GROUND)) {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let (path, before) = (folder.path().join("world.toml"), contents(folder.path()));
    let mut level = Level::open(&path).unwrap();
    raise(&mut level);
    level.paint("wood", Paint::Out, hard(9.0), dot([50.0; 2])).unwrap();
    level.set_layer_key("lawn", "density", KeyValue::Number(0.5)).unwrap();

    let writable = path.metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    std::fs::set_permissions(&path, read_only).unwrap();
    assert!(matches!(level.save(), Err(Error::Write { path: at, .. }) if at == path));
    assert!(contents(folder.path()) == before && level.is_unsaved());
    std::fs::set_permissions(&path, writable).unwrap();

    std::fs::write(&path, "format = 1\n[ground]\nflta = 0").unwrap();
    let broken = contents(folder.path());
    assert!(matches!(level.save(), Err(Error::File(_))));
    assert!(contents(folder.path()) == broken && level.can_undo());
    std::fs::write(&path, &before[&path]).unwrap();

    assert_eq!(level.save().unwrap().files.len(), 3);
    assert_eq!(contents(folder.path()).len(), before.len() + 1);
    assert_eq!(WorldFile::load(&path).unwrap().inputs_digest(), level.world_file().inputs_digest());
}
