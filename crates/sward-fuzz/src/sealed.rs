//! Saves and deltas, with their hashes put right so that the records behind those are read.

use std::sync::LazyLock;

use sward::*;
use sward_io::WorldFile;
use sward_scenes::Random;

const WORLD: &str = r#"
format = 1
ground.flat = 0
wind.strength = 0.3
masks.soil.value = 1
meshes.tree = { size = [2, 5, 2], wind = "bush" }
zones = [{ kind = "room", rect = [0, 0, 9, 9] }]
keep_out = [{ circle = [20, 0, 4] }]
layers = [{ name = "wood", spacing = 3, radius = 2, mask = "soil", zone.kind = "wall", collision = true, meshes = [{ mesh = "tree" }] }]
"#;
const MIDDLE: [f64; 3] = [40.0, 0.0, 40.0];

fn start(makes_deltas: bool) -> World {
    static FILE: LazyLock<WorldFile> = LazyLock::new(|| WorldFile::parse(WORLD, "w.toml").unwrap());
    let mut def = WorldDef::default();
    (def.workers, def.makes_deltas) = (Workers::Inline, makes_deltas);
    let mut world = FILE.start(def).unwrap();
    let mut level = Placed::new("level", "tree", vec![Transform::new(1, MIDDLE)]);
    level.saved = false;
    world.add_placed(level).unwrap();
    world
}

type Play = fn(&mut World) -> Result<(), Error>;

/// Each leaves other kinds of record.
const PLAYS: [Play; 8] = [
    |world| {
        world.set_path("bed", Path::new([[30.0, 30.0], [45.0, 31.0], [40.0, 50.0]]))?;
        world.add_water(Water::river(
            Route::Named("bed".into()),
            2.0,
            Some(vec![3.0, 2.0, 1.0]),
        ))?;
        world.add_water(Water::lake(Area::Circle([44.0; 2], 3.0), 1.0))?;
        world.add_keep_out(KeepOut::new(Area::Along("bed".into(), 3.0))).map(drop)
    },
    |world| {
        world.set_row(Row::new("avenue", "tree", Route::Own(Path::new([[30.0; 2], [50.0; 2]]))))?;
        world.remove_in(&Area::Circle([40.0; 2], 3.0), &Layers::only(["avenue"]))
    },
    |world| {
        world.ground_mut().raise([40.0; 2], 2.0, 1.0)?;
        world.ground_mut().hole([44.0; 2], 1.0)
    },
    |world| world.remove_in(&Area::Circle([40.0; 2], 6.0), &Layers::All),
    |world| world.paint("soil", [40.0; 2], 2.0, 0.2),
    |world| {
        let (zone, points) =
            (world.zones().next().unwrap().0, vec![[30.0, 30.0], [45.0, 31.0], [40.0, 50.0]]);
        world.set_zone(zone, Zone::new(ZoneShape::Path(points.clone(), 2.0)).tagged("a"))?;
        world.add_keep_out(KeepOut::new(Area::Polygon(points))).map(drop)
    },
    |world| {
        world.ground_mut().raise([40.0; 2], 1.0, 1.0)?;
        let bed = world.add_placed(Placed::new("bed", "tree", Vec::new()))?;
        world.plant(bed, &[Transform::new(2, MIDDLE), Transform::new(3, [9.0; 3])])?;
        world.remove("bed", 3)
    },
    |world| {
        let wind = world.wind_mut().unwrap();
        wind.set_strength(0.0, 0.8)?;
        wind.set_mesh_direction(0.0, "tree", [0.0, 1.0])?;
        wind.set_profile(0.0, "tree", WindProfile::grass())?;
        wind.set_source(0.0, 1, WindSource::vortex(MIDDLE, 5.0, 9.0, 9.0))?;
        wind.blast(5.0, MIDDLE, 9.0, 9.0)
    },
];

/// Puts the hash of all before them into the last eight bytes.
fn reseal(bytes: &mut [u8]) {
    let Some((body, hash)) = bytes.split_last_chunk_mut() else { return };
    let mix = |hash, &byte| Random(hash ^ u64::from(byte)).bits();
    *hash = body.iter().fold(Random(body.len() as u64).bits(), mix).to_le_bytes();
}

fn resealed(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    // The wind's snapshot in a save is sealed too. Its length comes before it.
    if let Some(at) = bytes.windows(8).position(|head| head.ends_with(b"SwWi")) {
        let (length, rest) = bytes[at..].split_first_chunk_mut().unwrap();
        rest.get_mut(..u32::from_le_bytes(*length) as usize).into_iter().for_each(reseal);
    }
    reseal(&mut bytes);
    bytes
}

/// What is refused changes nothing. What is taken can be played on, and saved for another to load.
fn take(bytes: &[u8], read: fn(&mut World, &[u8]) -> Result<Vec<Problem>, Error>) -> bool {
    let mut world = start(false);
    let before = world.save();
    if read(&mut world, &resealed(bytes)).is_err() {
        assert!(world.save() == before);
        return false;
    }
    world.check_invariants(&mut ());
    assert!(world.zones().count() + world.keep_outs().count() < 16 * bytes.len());
    let mut viewer = Viewer::at(MIDDLE);
    viewer.collider_range = 9.0;
    world.add_viewer(viewer).unwrap();
    world.settle();
    world.check_invariants(&mut ());
    world.tick(world.seconds() + 6.0);
    world.check_invariants(&mut ());
    let wind = world.wind().unwrap();
    let sway = wind.frame().sway("tree", &Transform::new(0, MIDDLE)).unwrap();
    assert!(wind.wind_at(MIDDLE).unwrap().iter().all(|part| part.is_finite()));
    assert!(sway.point([0.0, 5.0, 0.0]).iter().all(|part| part.is_finite()));

    let (mut later, region) = (start(false), Region::Around([40.0; 2]));
    later.load(&world.save()).unwrap();
    later.check_invariants(&mut ());
    assert_eq!(later.digest(region), world.digest(region));
    true
}

pub(crate) fn load(bytes: &[u8]) -> bool {
    take(bytes, World::load)
}

pub(crate) fn apply(bytes: &[u8]) -> bool {
    take(bytes, World::apply_delta)
}

fn played() -> impl Iterator<Item = World> {
    PLAYS.into_iter().map(|play| {
        let mut world = start(true);
        play(&mut world).unwrap();
        world.tick(0.2);
        world
    })
}

pub(crate) fn saves() -> Vec<Vec<u8>> {
    played().map(|world| world.save()).collect()
}

pub(crate) fn deltas() -> Vec<Vec<u8>> {
    played().map(|mut world| world.take_delta().unwrap().unwrap()).collect()
}
