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
fn the_edits_stay_in_place_on_a_ground_with_another_spacing() {
    let (world, warnings) = file(2, 3).resume(WorldDef::default(), &dug()).unwrap();
    assert!(warnings[0].message.contains("resampled"), "{warnings:?}");
    assert_eq!(world.ground().sample([16.0; 2]).unwrap().height, -2.0);
}

#[test]
fn every_world_of_a_file_has_its_groups_and_keeps_the_callers_budget_and_wind() {
    let text = "format = 1\nground.flat = 0\nfollow.budget_ms = 2\nwind.strength = 0.1\n\
                meshes.m.size = [1, 1, 1]\nplaced = [{ name = 'row', mesh = 'm', file = 'row.csv' }]";
    let files = [("world.toml", text.as_bytes()), ("row.csv", b"x,y,z\n1,0,1")];
    let (file, mut own) =
        (WorldFile::from_memory("world.toml", files).unwrap(), WorldDef::default());
    let mut gale = WindDef::default();
    gale.strength = 0.9;
    (own.budget, own.wind) = (std::time::Duration::from_millis(7), Some(gale.clone()));
    for (def, millis, wind) in
        [(WorldDef::default(), 2, file.wind.clone().unwrap()), (own, 7, gale)]
    {
        let world = file.start(def).unwrap();
        assert_eq!((world.placed_groups().count(), world.budget().as_millis()), (1, millis));
        assert_eq!(
            world.wind().unwrap().snapshot(),
            Wind::new(&file.rules, &wind).unwrap().snapshot()
        );
    }
}

#[test]
fn a_felled_tree_is_known_by_its_place_unless_its_file_has_ids() {
    let start = |rows: &str| {
        let text = "format = 1\nground.flat = 0\nmeshes.m.size = [1, 1, 1]\n\
                    placed = [{ name = 'row', mesh = 'm', file = 'row.csv' }]";
        let files = [("world.toml", text.as_bytes()), ("row.csv", rows.as_bytes())];
        WorldFile::from_memory("world.toml", files).unwrap().start(WorldDef::default()).unwrap()
    };
    for (before, after, felled) in [
        ("x,y,z\n10,0,0\n20,0,0\n30,0,0", "x,y,z\n5,0,0\n10,0,0\n20,0,0\n30,0,0", 20.0),
        ("id,x,y,z\n0,10,0,0\n1,20,0,0\n2,30,0,0", "id,x,y,z\n0,20,0,0\n1,50,0,0\n2,30,0,0", 50.0),
    ] {
        let (mut world, mut patched) = (start(before), start(after));
        world.remove("row", 1).unwrap();
        assert_eq!(patched.load(&world.save()), Ok(Vec::new()));
        assert_eq!(Vec::from_iter(patched.removals().map(|one| one.position[0])), [felled]);
    }
}
