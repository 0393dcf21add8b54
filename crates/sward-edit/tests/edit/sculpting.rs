//! Sculpting the authored ground.

use sward_edit::{Brush, Error, Sculpt};

use crate::fixtures::{Desk, PNG_GROUND, SIDE, WORLD, dot, hard, level_at};

/// The meters between two levels of the heightmap.
const STEP: f64 = 40.0 / 65_535.0;

fn height(desk: &mut Desk, at: [f64; 2]) -> f64 {
    desk.world().ground().unedited().sample(at).unwrap().height.into()
}

#[test]
fn raising_adds_the_brushs_shape_and_rewrites_only_those_pixels() {
    let mut desk = Desk::new();
    let (old, brush) = (desk.file("land.png"), Brush::new(12.0));
    desk.level.sculpt(Sculpt::Raise, brush, dot([64.0, 110.0]), 0.5).unwrap();
    assert_eq!(desk.save(), ["land.png"]);
    assert_ne!(desk.file("land.png"), old);
    let image = image::load_from_memory(&desk.file("land.png")).unwrap().into_luma16();
    for (x, z, pixel) in image.enumerate_pixels() {
        let inward = ((12.0 - (2.0 * f64::from(x) - 64.0).hypot(2.0 * f64::from(z) - 110.0)) / 6.0)
            .clamp(0.0, 1.0);
        let rise = 3.0 * inward * inward * (3.0 - 2.0 * inward) / STEP;
        assert!((f64::from(pixel[0]) - f64::from(level_at(x, z)) - rise).abs() < 0.51, "{x}, {z}");
    }
}

#[test]
fn dabs_that_are_finer_than_the_file_add_up_within_a_stroke() {
    let (mut desk, at) = (Desk::new(), [64.0; 2]);
    let before = height(&mut desk, at);
    desk.level.begin_stroke();
    (0..100)
        .for_each(|_| desk.level.sculpt(Sculpt::Lower, hard(4.0), dot(at), STEP / 20.0).unwrap());
    assert!((before - height(&mut desk, at) - 10.0 * STEP).abs() < STEP / 10.0);
}

#[test]
fn smoothing_takes_the_mean_and_keeps_the_slope_even_at_the_edge() {
    let mut desk = Desk::new();
    // At this radius it averages 5 by 5 samples, over which the ripples cancel.
    desk.level.sculpt(Sculpt::Smooth, hard(30.0), dot([10.0, 64.0]), 1.0).unwrap();
    for (column, row) in [(0, 32), (1, 30), (2, 31), (9, 31), (10, 32), (11, 40)] {
        let slope = f64::from(12_000 + 500 * column + 900 * 2 + 40 * row) * STEP;
        assert!(
            (height(&mut desk, [column, row].map(|at| 2.0 * f64::from(at))) - slope).abs() < STEP
        );
    }
}

#[test]
fn ground_that_leaves_the_files_range_is_saved_beside_it() {
    let mut desk = Desk::new();
    desk.level.sculpt(Sculpt::Flatten(-25.0), hard(8.0), dot([64.0, 110.0]), 1.0).unwrap();
    assert!((height(&mut desk, [64.0, 110.0]) + 25.0).abs() < STEP);
    assert_eq!(desk.save(), ["land-edited.r32", "world.toml"]);
    assert!(desk.text("world.toml").contains("# heightmap = 'land.png' # Drawn in May.\n"));

    // From then on that file is the level's own, in this session and the next.
    for _ in 0..2 {
        desk.level.sculpt(Sculpt::Raise, hard(8.0), dot([64.0, 110.0]), 1.0).unwrap();
        assert_eq!(desk.save(), ["land-edited.r32"]);
        desk = Desk::in_store(desk.store);
    }
}

#[test]
fn holes_stay_holes() {
    let keys = format!("{PNG_GROUND}\nno_data = {}", level_at(32, 55));
    let mut desk = Desk::of(&WORLD.replace("GROUND", &keys));
    let holes = |desk: &Desk| {
        Vec::from_iter(
            desk.level.ground().heights([0, 0], [SIDE; 2]).unwrap().iter().map(|one| one.is_nan()),
        )
    };
    let before = holes(&desk);
    assert!(before.contains(&true));
    for sculpt in [Sculpt::Raise, Sculpt::Smooth] {
        desk.level.sculpt(sculpt, hard(8.0), dot([64.0, 110.0]), 1.0).unwrap();
    }
    assert_eq!((desk.save(), holes(&desk)), (vec!["land.png".to_owned()], before));
}

#[test]
fn placed_instances_rise_with_the_ground_in_the_same_step() {
    let mut desk = Desk::new();
    let heights = |desk: &mut Desk| {
        [([20.0, 40.0], "stones"), ([80.0, 75.0], "village")]
            .map(|(at, name)| desk.near(at, 1.0, &[name])[0].transform.position[1])
    };
    let before = heights(&mut desk);
    desk.level.sculpt(Sculpt::Raise, hard(100.0), dot([50.0; 2]), 0.04).unwrap();
    assert!(
        heights(&mut desk).iter().zip(before).all(|(new, old)| (new - old - 2.0).abs() < 0.002)
    );
    assert_eq!(desk.save(), ["land.png", "stones.csv"]);
    desk.level.undo().unwrap();
    assert_eq!(heights(&mut desk), before);
}

#[test]
fn an_endless_plain_is_sculpted_once_it_has_bounds_and_comes_back_with_an_undo() {
    let mut desk = Desk::of(&WORLD.replace("GROUND", "flat = 11.1 # Level."));
    let plain = desk.digest();
    let raise = |desk: &mut Desk| desk.level.sculpt(Sculpt::Raise, hard(4.0), dot([5.0; 2]), 1.0);
    assert!(matches!(raise(&mut desk), Err(Error::EndlessGround)));
    desk.level.bound_ground([-10.5, 0.0, 128.0, 128.0]).unwrap();
    raise(&mut desk).unwrap();
    assert_eq!(desk.level.ground().extent(), Some([-11.0, 0.0, 128.0, 128.0]));
    assert!((height(&mut desk, [5.0; 2]) - 13.1).abs() < 1e-5);
    assert_eq!(desk.save(), ["ground.r32", "world.toml"]);
    while desk.level.undo().unwrap() {}
    assert_eq!((desk.save(), desk.digest()), (vec!["world.toml".to_owned()], plain));
}
