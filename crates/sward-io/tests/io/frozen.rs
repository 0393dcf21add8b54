//! World files that users have stored grow the same plants for good.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;
use sward::{Area, Layers, Region, Viewer, Water, World, WorldDef};
use sward_io::WorldFile;
use sward_scenes::Random;

const REGION: Region = Region::Rect([-10.0, -10.0, 110.0, 110.0]);

fn parsed(text: &str) -> WorldFile {
    WorldFile::parse(
        text,
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/io/frozen-1/world.toml"),
    )
    .unwrap()
}

fn texts() -> impl Iterator<Item = String> {
    let grounds = include_str!("frozen-1/grounds.toml").split("[ground]").skip(1);
    grounds.map(|keys| format!("{}\n[ground]{keys}", include_str!("frozen-1/world.toml")))
}

fn with_additions() -> String {
    texts().next().unwrap() + include_str!("frozen-2/additions.toml")
}

fn with_land() -> String {
    texts().next().unwrap() + include_str!("frozen-3/additions.toml")
}

fn with_surfaces() -> String {
    texts().next().unwrap() + include_str!("frozen-4/additions.toml")
}

fn with_variants() -> String {
    let view = "view = { visibility = 5000, backdrop = false,";
    texts().next().unwrap().replace("view = {", view) + include_str!("frozen-5/additions.toml")
}

fn mixed(numbers: impl IntoIterator<Item = u64>) -> u64 {
    numbers.into_iter().fold(0, |state, number| Random(state ^ number).bits())
}

/// Of its inputs, of what stands, of that after a dig, and of its solids and its wind.
fn digests(text: &str) -> [u64; 4] {
    let file = parsed(text);
    let (inputs, mut world) =
        (file.inputs_digest().unwrap(), file.start(WorldDef::default()).unwrap());
    for layer in world.preview(&file.rules, REGION).unwrap().layers() {
        let mut grower = sward::Grower::new();
        let grows = |index| grower.grow(layer, index).batches().count() > 0;
        assert!((0..layer.chunk_count()).any(grows), "{}", layer.layer().name);
    }
    let before = world.digest(REGION).unwrap().to_bits();
    world.ground_mut().raise([36.0, 33.0], 20.0, -7.0).unwrap();
    world.add_viewer(Viewer::at([50.0, 0.0, 50.0])).unwrap();
    world.settle();
    world.tick(9.0);

    let solids = world.in_sphere([40.0, 10.0, 30.0], 30.0, &Layers::Colliding).unwrap();
    let solids = solids.iter().map(|found| (found.distance * 1e3) as u64);
    let frame = world.wind().unwrap().frame();
    let wind = [
        frame.state("tree").unwrap().bytes(),
        frame.give("tree").unwrap().bytes(),
        frame.fronts().bytes(),
    ];
    let rest = mixed(solids.chain(wind.concat().into_iter().map(u64::from)));
    [inputs, before, world.digest(REGION).unwrap().to_bits(), rest]
}

fn line_for(text: &str) -> String {
    digests(text).map(|bits| format!("{bits:016x}")).join(" ")
}

#[test]
fn a_world_with_every_key_of_format_1_grows_what_it_first_did() {
    let found = Vec::from_iter(texts().map(|text| line_for(&text)));
    assert_eq!(found, Vec::from_iter(include_str!("frozen-1/digests.txt").lines()));
}

#[test]
fn so_does_one_with_the_keys_that_came_later() {
    assert_eq!(line_for(&with_additions()), include_str!("frozen-2/digests.txt").trim());
}

#[test]
fn so_does_one_with_water_rows_and_the_rules_that_read_the_land() {
    assert_eq!(line_for(&with_land()), include_str!("frozen-3/digests.txt").trim());
}

#[test]
fn so_does_one_with_surfaces() {
    assert_eq!(line_for(&with_surfaces()), include_str!("frozen-4/digests.txt").trim());
}

#[test]
fn so_does_one_with_variants_and_the_plants_of_the_forest_floor() {
    assert_eq!(line_for(&with_variants()), include_str!("frozen-5/digests.txt").trim());
}

/// Each kind of change that a save of version 3 has gained a record for.
fn play(world: &mut World) -> Result<(), sward::Error> {
    world.ground_mut().raise([36.0, 33.0], 20.0, -7.0)?;
    world.remove_in(&Area::Circle([32.0, 30.0], 9.0), &Layers::All)?;
    let waters = Vec::from_iter(world.waters().map(|(id, _)| id));
    world.remove_water(waters[2])?;
    world.set_water(waters[1], Water::lake(Area::Circle([30.0, 35.0], 9.0), 850.0))?;
    world.add_water(Water::lake(Area::Circle([90.0, 90.0], 9.0), 600.0))?;
    world.set_path("lane", sward::Path::new([[5.0, 62.0], [42.0, 55.0], [70.0, 80.0]]))?;
    let mut hedge = world.row("hedge").unwrap().clone();
    hedge.spacing = Some(5.0);
    world.set_row(hedge)?;
    world.remove_row("wall")
}

#[test]
fn a_save_of_a_world_with_all_the_later_keys_opens_whole() {
    let later = [
        include_str!("frozen-2/additions.toml"),
        include_str!("frozen-3/additions.toml"),
        include_str!("frozen-4/additions.toml"),
    ];
    let file = parsed(&(with_variants() + &later.concat()));
    let [mut played, mut loaded] = [(); 2].map(|()| file.start(WorldDef::default()).unwrap());
    let digest = |world: &World| world.digest(REGION).unwrap().to_bits();
    let untouched = digest(&loaded);
    play(&mut played).unwrap();
    assert_eq!(loaded.load(include_bytes!("frozen-5/save.bin")), Ok(Vec::new()));
    assert_eq!([digest(&loaded), digest(&played)], [0x1130_2d33_c225_d84f; 2]);
    assert_ne!(digest(&loaded), untouched);
}

/// The valley as `sward init` first wrote it.
fn first_valley() -> WorldFile {
    let mut files = sward_io::starter_files();
    files.retain(|(name, _)| *name != "world.toml");
    files.push(("world.toml", include_str!("frozen-1/valley.toml").into()));
    WorldFile::from_memory("world.toml", files).unwrap()
}

#[test]
fn the_first_valley_grows_what_it_did_and_its_saves_fit_the_built_in_one() {
    let mut first = first_valley().start(WorldDef::default()).unwrap();
    let digest = first.digest(Region::Rect([700.0, 1000.0, 1400.0, 1500.0])).unwrap();
    assert_eq!(digest.to_bits(), 0xc02d_52a7_e3d1_5ce5);

    let (at, felled) = ([950.0, 1150.0], Region::Rect([930.0, 1130.0, 970.0, 1170.0]));
    first.remove_in(&Area::Circle(at, 40.0), &Layers::All).unwrap();
    first.ground_mut().raise(at, 9.0, 2.0).unwrap();
    ["trees", "meadow"].into_iter().for_each(|mask| first.paint(mask, at, 9.0, 0.0).unwrap());
    let file = WorldFile::built_in();
    let mut world = file.start(WorldDef::default()).unwrap();
    let warnings =
        Vec::from_iter(world.load(&first.save()).unwrap().into_iter().map(|one| one.message));
    assert_eq!(
        warnings,
        [
            "mesh \"dead_tree\" is not in the snapshot",
            "mesh \"reeds\" is not in the snapshot",
            "mesh \"willow\" is not in the snapshot",
            "the layers or the seed have changed since the save, so other plants may grow"
        ]
    );
    assert_eq!(world.ground().sample(at), first.ground().sample(at));
    world.preview(&file.rules, felled).unwrap().for_each_batch(|batch| {
        assert!(batch.instances().is_empty() || first.layer(batch.layer().key()).is_none());
    });
}

/// Heights on a foot are a correction, so without feet the digests are the first release's.
#[test]
fn feet_are_all_that_has_changed_in_those_worlds() {
    let footless = |text: String| line_for(&text.replace("{ plant =", "{ foot = false, plant ="));
    let found = Vec::from_iter(texts().map(footless));
    assert_eq!(found, Vec::from_iter(include_str!("frozen-1/without-feet.txt").lines()));
}

/// The tables whose keys are the user's own names.
const NAMED: [&str; 5] = ["meshes", "materials", "masks", "profiles", "paths"];

/// Each key with that of the table that it is in. What a user names counts as its table.
fn keys_of_schema(table: &str, schema: &Value, keys: &mut BTreeSet<[String; 2]>) {
    for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
        keys.insert([table, key].map(str::to_owned));
        keys_of_schema(key, inner, keys);
    }
    let choices = schema["anyOf"].as_array().into_iter().flatten();
    let inners = choices
        .chain(["items", "additionalProperties"].into_iter().filter_map(|key| schema.get(key)));
    inners.for_each(|inner| keys_of_schema(table, inner, keys));
}

fn keys_of_file(table: &str, value: &toml::de::DeValue<'_>, keys: &mut BTreeSet<[String; 2]>) {
    for (key, inner) in value.as_table().into_iter().flatten() {
        let is_named = NAMED.contains(&table)
            && inner.get_ref().is_table()
            && ![
                "follow",
                "collider",
                "materials",
                "wind_colors",
                "response",
                "gusts",
                "shared",
                "branch1",
                "branch2",
                "ripple",
            ]
            .contains(&&**key.get_ref());
        keys.insert([table, key.get_ref()].map(str::to_owned));
        keys_of_file(if is_named { table } else { key.get_ref() }, inner.get_ref(), keys);
    }
    for item in value.as_array().into_iter().flatten() {
        keys_of_file(table, item.get_ref(), keys);
    }
}

#[test]
fn the_schema_has_exactly_the_keys_that_the_frozen_worlds_use() {
    let [mut known, mut used] = [const { BTreeSet::new() }; 2];
    keys_of_schema("", &serde_json::from_str(&sward_io::world_schema()).unwrap(), &mut known);
    for text in texts().chain([with_additions(), with_land(), with_surfaces(), with_variants()]) {
        let top = toml::de::DeTable::parse(&text).unwrap().into_inner();
        keys_of_file("", &toml::de::DeValue::Table(top), &mut used);
    }
    // It stands in place of `strength`, and is read as that of a change is.
    known.remove(&["wind", "speed"].map(str::to_owned));
    assert!(known.len() > 150);
    used.retain(|key| known.contains(key) || !NAMED.contains(&&*key[0]));
    assert_eq!(Vec::from_iter(known.symmetric_difference(&used)), [] as [&[String; 2]; 0]);
}
