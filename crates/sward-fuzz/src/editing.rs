//! Edit scripts, and the editor on any world file.

use sward::keys::KeyValue;
use sward::{Workers, WorldDef};
use sward_edit::{Brush, Level, MemoryStore, Paint};
use sward_io::{Script, WorldFile};

const LAWN: &str = "format = 1\nground.flat = 0\nmeshes.m.size = [1, 1, 1]\nlayers = [{ name = 'a', spacing = 9, radius = 2, meshes = [{ mesh = 'm' }] }]";

pub(crate) fn play_script(bytes: &[u8]) -> bool {
    let Ok(script) = Script::parse(&String::from_utf8_lossy(bytes), "a.toml") else { return false };
    let mut def = WorldDef::default();
    def.workers = Workers::Inline;
    let mut world = WorldFile::parse(LAWN, "w.toml").unwrap().start(def).unwrap();
    let is_played = (0..script.steps().len()).all(|step| script.play(step, &mut world).is_ok());
    world.settle();
    world.check_invariants(&mut ());
    is_played
}

pub(crate) fn scripts() -> Vec<Vec<u8>> {
    [
        "[[steps]]\nviewer = [1, 2]\n[[steps]]\nraise = { at = [10, 0], radius = 8, by = -2 }\n[[steps]]\nsmooth = { at = [9, 1], radius = 5 }\n[[steps]]\nundo = 1\n[[steps]]\nticks = 3",
        "steps = [{ flatten = { at = [0, 0], radius = 3, to = 2.5 } }, { hole = { at = [1, 1], radius = 2 } }, { fill = { at = [1, 1], radius = 1 } }, { remove = { at = [0, 0], radius = 4, layers = ['a'] } }, { settle = true }]",
    ]
    .map(Vec::from)
    .into()
}

/// A text is typed over a level, and some tools change it. Any of that may be refused, but a save must
/// load as the level, and each change must be undoable.
pub(crate) fn edit(bytes: &[u8]) -> bool {
    let store = MemoryStore::new([("w.toml", LAWN.as_bytes()), ("a.csv", b"x,y,z,yaw\n0,0,0,30")]);
    let mut level = Level::open_in(store.clone(), "w.toml").unwrap();
    if level.set_text(&String::from_utf8_lossy(bytes)).is_err() {
        assert_eq!(level.text(), LAWN);
        return false;
    }
    _ = level.set_layer_key("a", "density", KeyValue::Number(0.25));
    _ = level.place("m", [2.0, 3.0], 30.0, 1.0);
    _ = level.paint("a", Paint::Out, Brush::new(3.0), [[2.0; 2]; 2]);
    if level.save().is_ok() {
        let [saved, own] = [WorldFile::from_files("w.toml", store).unwrap(), level.world_file()];
        assert_eq!(saved.inputs_digest().unwrap(), own.inputs_digest().unwrap());
    }
    while level.undo().unwrap() {}
    true
}
