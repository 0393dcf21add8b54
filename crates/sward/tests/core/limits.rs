//! The limits that only API calls can exceed. Each call must be refused while using almost no
//! memory. The limits of files are tested with the command line.

use sward::*;

use crate::fixtures::*;

#[track_caller]
fn assert_refused<T>(limit: &str, call: impl FnOnce() -> Result<T, Error>) {
    let mut said = String::new();
    let memory = allocation_counter::measure(|| said = call().err().unwrap().to_string());
    assert!(said.contains(limit) && memory.bytes_max < 1 << 20, "{said}: {memory:?}");
}

#[test]
fn a_call_just_past_a_limit_is_refused_at_once() {
    let (mut world, viewer) = settled(lawn(on_whole_meters), Workers::Inline);
    assert_refused("10000000", || world.move_viewer(viewer, [10_000_001.0, 0.0, 0.0]));
    assert_refused("32769", || Ground::empty(GroundDef::default(), [32_770, 2]));
    assert_refused("4097", || world.ground_mut().unload([0; 2], [4098, 1]));
    assert_refused("16384", || {
        world.request_region(Region::Rect([0.0, 0.0, 16_385.0, 1.0]), Layers::All)
    });
    assert_refused("100000", || world.in_sphere([0.0; 3], 100_001.0, &Layers::All).map(drop));
    let texels = vec![0.0; 2 * 32_770];
    assert_refused("32769", || Mask::from_values("a", 32_770, &texels));

    let mut wide = Viewer::at([0.0; 3]);
    wide.radius_scale = 4097.0 / f64::from(world.layer("lawn").unwrap().radius);
    assert_refused("4096", || world.add_viewer(wide.clone()));
    (wide.radius_scale, wide.collider_range) = (1.0, 100_001.0);
    assert_refused("100000", || world.add_viewer(wide));
}

#[test]
fn one_more_than_the_most_of_anything_is_refused() {
    let mut rules = lawn(|_| ());
    let mut wind = Wind::new(&rules, &WindDef::default()).unwrap();
    (1..=limits::WIND_COMMANDS).for_each(|at| wind.set_strength(at as f64, 0.5).unwrap());
    assert_refused("1000000", || wind.set_strength(9e6, 0.5));

    rules.zones = vec![Zone::new(ZoneShape::Rect([0.0, 0.0, 1.0, 1.0])); limits::ZONES + 1];
    assert_refused("1000000", || rules.validate());
    rules.zones = Vec::new();
    rules.keep_outs = vec![KeepOut::new(Area::Circle([0.0; 2], 1.0)); limits::ZONES + 1];
    assert_refused("1000000", || rules.validate());
}

#[test]
fn play_adds_only_so_many_copies_of_one_keep_out() {
    let [(mut world, _), (mut later, _)] = [(); 2].map(|()| settled(lawn(|_| ()), Workers::Inline));
    let same = || KeepOut::new(Area::Circle([0.0; 2], 1.0));
    (0..limits::COPIES).for_each(|_| _ = world.add_keep_out(same()).unwrap());
    assert_refused("256", || world.add_keep_out(same()));
    assert_eq!((later.load(&world.save()), later.keep_outs().count()), (Ok(Vec::new()), 256));
}
