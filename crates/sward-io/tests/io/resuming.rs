//! A world goes on under a changed file.

use sward::*;
use sward_io::WorldFile;

use crate::write;

fn file(spacing: u32, wind: u32) -> WorldFile {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "land.r16", [0; 33 * 33 * 2]);
    let text = format!(
        "format = 1
        [ground]
        heightmap = 'land.r16'
        spacing = {spacing}
        [wind]
        speed = {wind}"
    );
    WorldFile::load(write(&folder, "world.toml", text)).unwrap()
}

fn dug() -> World {
    let mut world = file(1, 3).start(WorldDef::default()).unwrap();
    world.ground_mut().raise([16.0; 2], 4.0, -2.0).unwrap();
    world.tick(5.0);
    world
}

#[test]
fn the_edits_and_the_time_stay_and_the_wind_is_the_new_one() {
    let (old, mut fresh) = (dug(), file(1, 9).start(WorldDef::default()).unwrap());
    let (mut world, warnings) = file(1, 9).resume(WorldDef::default(), &old).unwrap();
    assert_eq!((world.seconds(), warnings), (5.0, Vec::new()));
    assert_eq!(world.ground().edited_tiles(), old.ground().edited_tiles());
    world.tick(6.0);
    fresh.tick(6.0);
    assert_eq!(world.wind().unwrap().snapshot(), fresh.wind().unwrap().snapshot());
}

#[test]
fn a_ground_that_the_edits_do_not_fit_is_refused() {
    let refusal = file(2, 3).resume(WorldDef::default(), &dug()).err().unwrap().to_string();
    assert!(refusal.contains("the edits so far do not fit"), "{refusal}");
}
