//! A game is patched after players have saved. Loading and then saving drops nothing.

mod ground;
mod groups;

use sward_scenes::Random;

use super::*;

/// All that a game ships, from which each run starts.
#[derive(Clone)]
struct Level {
    rules: Rules,
    /// The X of its west edge, and its samples' spacing. It ends at 128 m, along X and Z.
    west: f64,
    spacing: f64,
    raised_by: f64,
    groups: Vec<Placed>,
}

/// Makes instances on the unraised ground at the given X positions, with row numbers as ids.
fn row(xs: &[f64]) -> Vec<Transform> {
    (0..).zip(xs).map(|(id, &x)| tree(id, x)).collect()
}

fn tree(id: u64, x: f64) -> Transform {
    Transform::new(id, [x, Level::height(x), 50.0])
}

fn unsaved(name: &str, transforms: Vec<Transform>) -> Placed {
    let mut placed = Placed::new(name, "m", transforms);
    placed.saved = false;
    placed
}

impl Level {
    fn new() -> Self {
        let mut rules = rules_of([layer("wood", 4.0)]);
        rules.meshes.push(Mesh::from_size("rose", [1.0; 3]));
        Self { rules, west: 0.0, spacing: 1.0, raised_by: 0.0, groups: Vec::new() }
    }

    fn with(&self, patch: impl FnOnce(&mut Self)) -> Self {
        let mut level = self.clone();
        patch(&mut level);
        level
    }

    fn height(x: f64) -> f64 {
        10.0 + x / 8.0
    }

    fn def(&self) -> GroundDef {
        let mut def = GroundDef::default();
        (def.origin, def.spacing) = ([self.west, 0.0], [self.spacing; 2]);
        def
    }

    fn size(&self) -> [u32; 2] {
        [128.0 - self.west, 128.0].map(|meters| (meters / self.spacing) as u32 + 1)
    }

    fn heights(&self) -> Vec<f32> {
        let [columns, rows] = self.size();
        let x = |at: u32| self.west + self.spacing * f64::from(at % columns);
        (0..columns * rows).map(|at| (Self::height(x(at)) + self.raised_by) as f32).collect()
    }

    fn start_on(&self, ground: Ground, def: WorldDef) -> World {
        let mut world = World::new(self.rules.clone(), ground, def).unwrap();
        self.groups.iter().for_each(|group| _ = world.add_placed(group.clone()).unwrap());
        world
    }

    fn ground(&self) -> Ground {
        Ground::from_heights(self.def(), self.size()[0], &self.heights()).unwrap()
    }

    fn start(&self) -> World {
        self.start_on(self.ground(), inline())
    }

    fn resume(&self, earlier: &World) -> World {
        let mut world = self.start();
        world.load(&earlier.save()).unwrap();
        world
    }
}

/// A group's shown instances, from west to east.
fn shown(world: &mut World, name: &str) -> Vec<Transform> {
    world.settle();
    let Some(group) = world.placed_named(name) else { return Vec::new() };
    let mut all = world.placed(group).unwrap().shown().to_vec();
    all.sort_by(|a, b| a.position[0].total_cmp(&b.position[0]));
    all
}

fn xs(world: &mut World, name: &str) -> Vec<f64> {
    shown(world, name).iter().map(|one| one.position[0]).collect()
}

/// All that a player could notice of a world.
fn state(world: &mut World) -> impl PartialEq + std::fmt::Debug + use<> {
    let ground = world.ground().clone();
    let edits = format!("{:?}", ground.edits([0; 2], ground.size().unwrap()));
    let hash = edits.bytes().fold(0, |state, byte| Random(state ^ u64::from(byte)).bits());
    let groups = ["avenue", "hedge", "garden", "bed"].map(|name| shown(world, name));
    let removals = Vec::from_iter(world.removals().map(|one| (one.layer.to_owned(), one.id)));
    let digest = world.digest(Region::Rect(ground.extent().unwrap()));
    let wind = world.wind().map(|wind| sward_scenes::uploads(wind.frame()));
    (hash, groups, removals, digest, world.keep_outs().count(), world.zones().count(), wind)
}

fn play(world: &mut World, random: &mut Random) {
    let (at, id) = (random.near([64.0, 50.0], 50.0), random.bits() % 12);
    let name = random.pick(&["avenue", "hedge", "garden", "bed"]);
    let (group, new) = (world.placed_named(name), [random.transform(id, at)]);
    // Some calls are refused, such as for an id that the group lacks. A refused call is a valid
    // step too.
    _ = match (random.below(14), group) {
        (0 | 1, _) => {
            world.ground_mut().raise(at, random.between(3.0, 20.0), random.between(-3.0, 3.0))
        }
        (2, _) => world.ground_mut().hole(at, 2.0),
        (3, _) => world.remove_in(&Area::Circle(at, 12.0), &Layers::All),
        (4, _) => world.paint("soil", at, 9.0, 0.0),
        (5, _) => world.add_keep_out(KeepOut::new(Area::Circle(at, 5.0))).map(drop),
        (6, _) => {
            let first = world.keep_outs().next().map(|(id, _)| id);
            first.map_or(Ok(()), |id| world.remove_keep_out(id).map(drop))
        }
        (7, _) => {
            world.wind_mut().unwrap().set_mesh_strength(0.0, "rose", random.between(0.0, 1.0))
        }
        (_, None) => {
            let mut placed = Placed::new(name, "rose", new.into());
            placed.anchor = Anchor::on_current(world.ground(), &new).unwrap();
            world.add_placed(placed).map(drop)
        }
        (8 | 9, _) => world.remove(name, id),
        (10, Some(group)) => world.uproot(group, &[id]),
        // Only a saved group takes plantings, and only its removal reaches the peers.
        (11, Some(group)) if random.chance(0.2) => {
            world.plant(group, &new).and_then(|()| world.remove_placed(group))
        }
        (_, Some(group)) => world.plant(group, &new),
    };
    world.check_invariants(&mut ());
}

fn patch(level: &mut Level, random: &mut Random) {
    let at = random.below(level.groups.len().max(1));
    match random.below(13) {
        0 => level.west = random.pick(&[-64.0, -7.0, 40.0]),
        1 => level.spacing = random.pick(&[0.5, 2.0, 0.8]),
        2 => level.raised_by = random.pick(&[3.0, -0.7]),
        3 => level.rules.meshes[1].name = "briar".to_owned(),
        4 => level.rules.layers[0].spacing = 5.0,
        5 => {
            let mask = &mut level.rules.masks[0];
            (mask.origin, mask.spacing) = ([3.0; 2], [random.pick(&[1.0, 0.4, 3.0, 0.1]); 2]);
        }
        6 => level.rules.keep_outs[0].feather = 2.0,
        7 => level.rules.seed += 1,
        8 => {
            let mut taker = unsaved(random.pick(&["garden", "bed"]), row(&[3.0, 6.0]));
            taker.saved = random.chance(0.5);
            level.groups.retain(|group| group.name != taker.name);
            level.groups.push(taker);
        }
        9 if !level.groups.is_empty() => _ = level.groups.remove(at),
        _ => {
            let Some(group) = level.groups.get_mut(at) else { return };
            let mut xs = Vec::from_iter(group.transforms.iter().map(|one| one.position[0]));
            xs.insert(random.below(xs.len()), random.between(45.0, 120.0));
            xs.swap_remove(random.below(xs.len()));
            group.transforms = row(&xs);
        }
    }
}

#[test]
fn paint_stays_in_place_on_a_mask_with_another_grid() {
    let start = |west: f64, spacing: f64| {
        let (mut level, mut mask) = (Level::new(), Mask::blank("soil", 1.0));
        (mask.origin, mask.spacing) = ([west, 0.0], [spacing; 2]);
        level.rules.masks.push(mask);
        level.start_on(level.ground(), inline())
    };
    let line = |world: &World| {
        Vec::from_iter(
            (0..240).map(|at| world.mask_at("soil", [f64::from(at) / 4.0, 21.5]).unwrap()),
        )
    };
    let is_like =
        |a: &World, b: &World| line(a).iter().zip(line(b)).all(|(a, b)| (a - b).abs() < 1e-4);
    let mut first = start(0.0, 1.0);
    first.paint("soil", [31.0, 20.0], 12.0, 0.0).unwrap();
    for (west, spacing) in [(-64.0, 1.0), (0.0, 0.5)] {
        let (mut patched, mut reloaded, mut back) =
            (start(west, spacing), start(0.0, 1.0), start(0.0, 1.0));
        assert!(
            patched.load(&first.save()).unwrap().iter().any(|it| it.message.contains("resampled"))
        );
        reloaded.load(&first.save()).and(reloaded.set_rules(patched.rules())).unwrap();
        assert!(is_like(&patched, &first) && is_like(&reloaded, &first));
        back.load(&patched.save()).unwrap();
        assert_eq!(line(&back), line(&first));

        patched.write_mask("soil", [0, 0], 1, &[0.5]).unwrap();
        back.load(&patched.save()).unwrap();
        assert!(is_like(&back, &first) && back.mask_at("soil", [west, 0.0]) == Ok(0.5));
    }
}

fn shipped() -> Level {
    let xs = Vec::from_iter((1..10).map(|step| f64::from(12 * step)));
    let mut first = Level::new();
    first.groups = vec![unsaved("avenue", row(&xs)), Placed::new("hedge", "m", row(&xs[2..]))];
    first.rules.masks.push(Mask::blank("soil", 1.0));
    first.rules.keep_outs.push(KeepOut::new(Area::Circle([60.0; 2], 9.0)));
    first.rules.layers[0].mask = Some("soil".to_owned());
    first.rules.meshes[1].wind = WindProfile::built_in("bush").map(Into::into);
    first
}

fn start(level: &Level, has_wind: bool, makes_deltas: bool) -> World {
    let mut def = inline();
    (def.wind, def.makes_deltas) = (has_wind.then(WindDef::default), makes_deltas);
    level.start_on(level.ground(), def)
}

#[test]
fn a_save_and_a_delta_of_format_2_open_whole() {
    let [mut loaded, mut followed] = [(); 2].map(|()| start(&shipped(), true, false));
    loaded.load(include_bytes!("second_format/save.bin")).unwrap();
    assert_eq!(followed.apply_delta(include_bytes!("second_format/delta.bin")), Ok(Vec::new()));
    for world in [loaded, followed] {
        assert_eq!(
            world.digest(Region::Rect([0.0, 0.0, 128.0, 128.0])).unwrap().to_bits(),
            0x130c_c062_be80_9dad
        );
    }
}

#[test]
fn deltas_of_format_3_open_whole() {
    let mut world = start(&shipped(), true, false);
    world.add_placed(unsaved("the trees along the old north road", row(&[40.0, 44.0]))).unwrap();
    assert_eq!(world.apply_delta(include_bytes!("third_format/delta-1.bin")), Ok(Vec::new()));
    assert_eq!(world.apply_delta(include_bytes!("third_format/delta-2.bin")), Ok(Vec::new()));
    assert_eq!(xs(&mut world, "the trees along the old north road"), [40.0]);
    assert_eq!(
        world.digest(Region::Rect([0.0, 0.0, 128.0, 128.0])).unwrap().to_bits(),
        0xcf34_c0bc_df8d_4cef
    );
}

#[test]
fn after_any_play_and_any_patches_rolling_back_gives_all_as_it_was() {
    let first = shipped();
    for seed in 0..std::env::var("SWARD_SEEDS").map_or(60, |count| count.parse().unwrap()) {
        let (mut world, random) = (start(&first, true, false), &mut Random(seed));
        (0..40).for_each(|_| play(&mut world, random));
        let (expected, mut save, mut level) = (state(&mut world), world.save(), first.clone());
        for _ in 0..1 + random.below(3) {
            (0..2).for_each(|_| patch(&mut level, random));
            let mut patched = start(&level, random.chance(0.8), false);
            patched.load(&save).unwrap();
            patched.check_invariants(&mut ());
            patched.settle();
            save = patched.save();
        }
        let mut rolled_back = start(&first, true, false);
        rolled_back.load(&save).unwrap();
        assert_eq!(state(&mut rolled_back), expected, "seed {seed}");

        // Play goes on in the patched level, and its peers agree.
        let [mut server, mut client, mut joiner] =
            [true, false, false].map(|it| start(&level, true, it));
        server.load(&save).and(client.load(&save)).unwrap();
        for _ in 0..30 {
            play(&mut server, random);
            let delta = random.chance(0.5).then(|| server.take_delta().unwrap()).flatten();
            delta.iter().for_each(|delta| _ = client.apply_delta(delta).unwrap());
            client.check_invariants(&mut ());
        }
        server
            .take_delta()
            .unwrap()
            .iter()
            .for_each(|delta| _ = client.apply_delta(delta).unwrap());
        joiner.load(&server.save()).unwrap();
        let expected = state(&mut server);
        assert_eq!(state(&mut client), expected, "seed {seed}");
        assert_eq!(state(&mut joiner), expected, "seed {seed}");
    }
}
