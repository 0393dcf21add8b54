//! What ten times the usual size costs, for each thing that users have many of.

use sward::{Area, KeepOut, Layers, Placed, Transform, World, WorldDef};
use sward_io::{UnrealDef, WorldFile, import_unreal};

use crate::job::Job;
use crate::report::{Target, figure, heading};
use crate::timing::{Contender, Work, race};

const PLAIN: &str =
    "format = 1\nmeshes.m.size = [1, 1, 1]\nlayers = [{ name = 'a', meshes = [{ mesh = 'm' }] }]\n";

fn start(keys: &str, file: (&str, &str)) -> World {
    let files = [("w.toml", [PLAIN, keys].concat()), (file.0, file.1.to_owned())];
    let read =
        WorldFile::from_memory("w.toml", files.map(|(name, text)| (name, text.into_bytes())));
    let mut def = WorldDef::default();
    def.workers = sward::Workers::Inline;
    let mut world = read.unwrap().start(def).unwrap();
    world.settle();
    world
}

fn timed(mut work: impl FnMut() + 'static) -> Contender<'static> {
    Box::new(move || {
        work();
        Work::default()
    })
}

fn lines(count: usize, line: impl Fn(usize, usize, usize) -> String) -> String {
    (0..count).map(|at| line(at, at % 1000 * 9, at / 1000 * 9) + "\n").collect()
}

fn tables(count: usize, table: impl Fn(usize, usize, usize) -> String) -> Contender<'static> {
    let keys = format!("ground.flat = 0\n{}", lines(count, table));
    timed(move || drop(start(&keys, ("", ""))))
}

fn square(x: usize, z: usize) -> String {
    format!("rect = [{x}, {z}, {}, {}]", x + 5, z + 5)
}

fn zones(count: usize) -> Contender<'static> {
    tables(count, |_, x, z| format!("[[zones]]\nkind = 'room'\n{}", square(x, z)))
}

fn lakes(count: usize) -> Contender<'static> {
    tables(count, |_, x, z| format!("[[water]]\nlevel = 1\n{}", square(x, z)))
}

fn fences(count: usize) -> Contender<'static> {
    tables(count, |at, x, z| {
        let path = format!("[[{x}, {z}], [{}, {z}]]", x + 8);
        format!("[[rows]]\nname = 'r{at}'\nmeshes = [{{ mesh = 'm' }}]\npath = {path}")
    })
}

fn placed_surfaces(count: usize) -> Contender<'static> {
    let csv = format!("x,y,z\n{}", lines(count, |_, x, z| format!("{x},0,{z}")));
    let keys = "ground.flat = 0\nplaced = [{ name = 'b', mesh = 'm', file = 'b.csv' }]\nsurfaces = [{ name = 's', placed = 'b' }]";
    timed(move || drop(start(keys, ("b.csv", &csv))))
}

fn mistakes(count: usize) -> Contender<'static> {
    let text = format!(
        "{PLAIN}ground.flat = 0\n{}",
        lines(count, |_, _, _| "[[zones]]\nkind = 'rom'".into())
    );
    timed(move || drop(WorldFile::parse(&text, "w.toml").unwrap_err()))
}

fn placed_rows(count: usize) -> Contender<'static> {
    let csv = format!("x,y,z\n{}", lines(count, |_, x, z| format!("{x}.5,0,{z}.25")));
    let keys = "ground.flat = 0\nplaced = [{ name = 'b', mesh = 'm', file = 'b.csv' }]";
    timed(move || drop(start(keys, ("b.csv", &csv))))
}

fn grid_samples(count: usize) -> Contender<'static> {
    let rows = count / 100;
    let row = |_, x: usize, _| format!("{}.5 ", x % 99).repeat(100);
    let grid = format!(
        "ncols 100\nnrows {rows}\nxllcorner 999\nyllcorner 0\ncellsize 2\n{}",
        lines(rows, row)
    );
    timed(move || drop(start("ground.heightmap = 'a.asc'", ("a.asc", &grid))))
}

fn unreal_rows(count: usize) -> Contender<'static> {
    let folder = tempfile::tempdir().unwrap();
    let layer =
        |at, _, _| format!("L{at},150,4,\"((meshProbaRHArray=(DataTable=/G/M.M,RowName=M{at})))\"");
    let tables = [
        ("L.csv", format!("---,tileSize,nbHexaAround,meshProbaRHArray\n{}", lines(count, layer))),
        (
            "M.csv",
            format!(
                "---,mesh,zAlgo\n{}",
                lines(count, |at, _, _| format!("M{at},/G/S{at}.S{at},FOUR_POINT"))
            ),
        ),
    ];
    let paths = tables.map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).map(|()| folder.path().join(name)).unwrap()
    });
    timed(move || {
        drop(import_unreal(&paths, &UnrealDef::default(), folder.path().join("w.toml")).unwrap())
    })
}

fn saved_changes(count: usize) -> Contender<'static> {
    let mut world = start("ground.flat = 0", ("", ""));
    let spots =
        Vec::from_iter((0..count).map(|at| [at % 100, at / 100].map(|place| 40.0 * place as f64)));
    let planted = (0..).zip(&spots).map(|(id, &[x, z])| Transform::new(id, [x, 0.0, z]));
    for &at in &spots {
        world.ground_mut().raise(at, 2.0, 1.0).unwrap();
        world.remove_in(&Area::Circle(at, 2.0), &Layers::All).unwrap();
        world.add_keep_out(KeepOut::new(Area::Circle(at, 1.0))).unwrap();
    }
    world.add_placed(Placed::new("b", "m", planted.collect())).unwrap();
    timed(move || drop(start("ground.flat = 0", ("", "")).load(&world.save()).unwrap()))
}

type Case = (&'static str, usize, fn(usize) -> Contender<'static>);

pub(crate) fn run(_: &Job, rounds: usize) {
    heading("The time for ten times as many");
    let cases: [Case; 9] = [
        ("zones in a world file", 10_000, zones),
        ("lakes in a world file", 5000, lakes),
        ("fences in a world file", 1000, fences),
        ("placed instances that are surfaces", 10_000, placed_surfaces),
        ("mistakes in a world file", 2000, mistakes),
        ("rows of a placed CSV", 100_000, placed_rows),
        ("samples of an ESRI grid", 200_000, grid_samples),
        ("layers and meshes from Unreal", 100, unreal_rows),
        ("changes of each kind, saved and loaded", 1000, saved_changes),
    ];
    for (what, usual, make) in cases {
        let usual = if rounds > 1 { usual } else { usual / 50 };
        let timings = race(rounds, vec![make(usual), make(10 * usual)]);
        let what = format!("{usual} {what}: {:.1} ms", 1e3 * timings[0].seconds);
        figure(&what, timings[1].seconds / timings[0].seconds, "times", Target::AtMost(15.0));
    }
}
