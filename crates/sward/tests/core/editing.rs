//! Brushes, written rectangles, undo, and loading.

use sward::*;
use sward_scenes::Random;

use crate::fixtures::*;

fn all_bits(ground: &Ground) -> Vec<u32> {
    let heights = ground.heights([0; 2], ground.size().unwrap()).unwrap();
    heights.into_iter().map(f32::to_bits).collect()
}

fn height(ground: &Ground, point: [f64; 2]) -> Option<f32> {
    ground.sample(point).map(|sample| sample.height)
}

fn random_stroke(random: &mut Random, ground: &mut Ground) {
    let (at, radius) = (random.near([0.0; 2], 80.0), random.between(0.1, 20.0));
    let (amount, mut ground) = (random.between(-5.0, 5.0), ground.edit());
    match random.below(5) {
        0 => ground.raise(at, radius, amount),
        1 => ground.flatten(at, radius, amount),
        2 => ground.smooth(at, radius),
        3 => ground.hole(at, radius),
        _ => ground.fill(at, radius),
    }
    .unwrap();
}

#[test]
fn a_brush_is_full_within_half_its_radius_and_fades_smoothly_to_nothing() {
    for spacing in [0.25, 1.0, 4.0] {
        let (mut raised, mut flattened) = (plain_at(10.0, spacing), plain_at(10.0, spacing));
        let (at, radius) = ([-0.3 * spacing, 63.6 * spacing], 12.0 * spacing);
        raised.edit().raise(at, radius, -4.0).unwrap();
        flattened.edit().flatten(at, radius, 6.0).unwrap();
        for (column, row) in (-20..20).flat_map(|column| (44..84).map(move |row| (column, row))) {
            let point = [column, row].map(|index| f64::from(index) * spacing);
            let share = (point[0] - at[0]).hypot(point[1] - at[1]) / radius;
            let t = (2.0 - 2.0 * share).clamp(0.0, 1.0);
            let expected = 10.0 - 4.0 * (3.0 * t.powi(2) - 2.0 * t.powi(3));
            for found in [&raised, &flattened].map(|ground| height(ground, point).unwrap()) {
                assert!((f64::from(found) - expected).abs() < 1e-6, "{point:?}");
                assert!((0.5..1.0).contains(&share) || f64::from(found) == expected);
            }
        }
    }
}

#[test]
fn smoothing_takes_the_mean_around_a_sample_and_leaves_a_plane_alone() {
    let mut ground = plain();
    ground.edit().write_heights([0, 0], 1, &[25.0]).unwrap();
    ground.edit().smooth([0.0; 2], 16.0).unwrap();
    let along_x = [0.0, 2.0, 3.0].map(|x| height(&ground, [x, -2.0]).unwrap());
    assert_eq!(along_x, [1.0, 1.0, 0.0]);

    let heights: Vec<_> = (0..400).map(|at| (at % 20) as f32 * 0.5 + (at / 20) as f32).collect();
    let mut ramp = Ground::from_heights(GroundDef::default(), 20, &heights).unwrap();
    ramp.edit().smooth([3.0, 17.0], 40.0).unwrap();
    assert!(ramp.edited_tiles().is_empty());
}

#[test]
fn fill_mends_what_was_cut_at_its_sculpted_height_and_no_authored_hole() {
    let mut ground = plain();
    ground.edit().load_holes([3, 0], [1, 1]).unwrap();
    ground.edit().hole([0.0; 2], 1.0).unwrap();
    let cut: Vec<_> =
        ground.heights([-2, -1], [4, 2]).unwrap().iter().map(|h| h.is_nan()).collect();
    assert_eq!(cut, [false, false, true, false, false, true, true, true]);
    ground.edit().raise([0.0; 2], 20.0, 2.0).unwrap();
    assert_eq!(height(&ground, [0.0; 2]), None);
    ground.edit().fill([0.0; 2], 20.0).unwrap();
    assert_eq!([0.0, 3.0].map(|x| height(&ground, [x, 0.0])), [Some(2.0), None]);
}

#[test]
fn undo_and_redo_give_back_every_bit_and_the_memory_of_the_edits() {
    for seed in 0..8 {
        let random = &mut Random(seed);
        let mut ground = random.ground([0.0; 2]);
        assert!(!ground.edit().undo());
        ground.edit().set_undo_cap(usize::MAX);
        let mut states = vec![all_bits(&ground)];
        for _ in 0..30 {
            random_stroke(random, &mut ground);
            states.push(all_bits(&ground));
        }
        for state in states.iter().rev().skip(1) {
            assert!(ground.edit().undo() && all_bits(&ground) == *state);
        }
        assert!(!ground.edit().undo() && ground.edited_tiles().is_empty());
        for state in &states[1..20] {
            assert!(ground.edit().redo() && all_bits(&ground) == *state);
        }
        assert_eq!(ground.undo_steps(), [19, 11]);
        ground.edit().raise([1e6; 2], 1.0, 1.0).unwrap();
        assert_eq!(ground.undo_steps(), [20, 0], "a brush that changes nothing is a step too");
        assert_eq!(all_bits(&ground.unedited()), states[0]);
    }
}

#[test]
fn undo_is_off_until_it_is_given_a_cap_and_then_keeps_within_it() {
    let mut ground = plain();
    let dig = |ground: &mut Ground| ground.edit().raise([10.0; 2], 8.0, -0.01).unwrap();
    dig(&mut ground);
    assert_eq!(ground.undo_steps(), [0, 0]);

    ground.edit().set_undo_cap(50_000);
    let held = allocation_counter::measure(|| (0..200).for_each(|_| dig(&mut ground)));
    assert!((40_000..55_000).contains(&held.bytes_current), "{held:?}");
    assert!(ground.edit().undo());

    // This step is too large for the undo history, and the older steps would be wrong without it.
    ground.edit().raise([10.0; 2], 100.0, 1.0).unwrap();
    assert_eq!(ground.undo_steps(), [0, 0]);
}

#[test]
fn unloading_keeps_the_edits_and_loading_is_no_edit() {
    let random = &mut Random(3);
    let heights: Vec<_> = (0..200 * 200).map(|_| random.between(0.0, 1.0) as f32).collect();
    let mut def = GroundDef::default();
    def.origin = [-100.0; 2];
    let mut ground = Ground::from_heights(def, 200, &heights).unwrap();
    ground.edit().set_undo_cap(usize::MAX);
    (0..40).for_each(|_| random_stroke(random, &mut ground));
    let edited = all_bits(&ground);
    ground.edit().raise([0.0; 2], 30.0, 5.0).unwrap();

    ground.edit().unload([0, 50], [200, 150]).unwrap();
    assert_eq!(height(&ground, [0.0; 2]), None);
    assert_eq!(ground.edit().raise([0.0, -60.0], 10.0, 1.0), Err(Error::MissingGround));
    assert_eq!(ground.edit().smooth([0.0, -60.0], 9.5), Err(Error::MissingGround));
    assert!(ground.edit().undo(), "it takes back the brush, though that ground is away");
    ground.edit().load_heights([0, 50], 200, &heights[50 * 200..]).unwrap();
    assert_eq!((all_bits(&ground), ground.undo_steps()), (edited, [40, 1]));
}

#[test]
fn what_is_written_before_its_ground_is_loaded_shows_once_it_is() {
    let mut ground = Ground::empty(GroundDef::default(), [100, 2]).unwrap();
    ground.edit().write_heights([63, 0], 2, &[7.0; 4]).unwrap();
    ground.edit().write_holes([10, 0], 1, &[true]).unwrap();
    assert_eq!(height(&ground, [63.5, 0.5]), None);
    ground.edit().load_heights([0, 0], 100, &[1.0; 200]).unwrap();
    let found = [63.5, 64.5, 70.0, 10.0].map(|x| height(&ground, [x, 0.5]));
    assert_eq!(found, [Some(7.0), Some(4.0), Some(1.0), None]);
    assert_eq!(ground.height_range(), Some([1.0, 7.0]));
}

#[test]
fn the_authored_ground_costs_memory_only_where_it_is_edited_and_unloading_frees_it() {
    let mut ground = Ground::from_heights(GroundDef::default(), 1024, &vec![1.0; 1 << 20]).unwrap();
    let mut bytes = |change: fn(GroundEditor<'_>) -> Result<(), Error>| {
        allocation_counter::measure(|| change(ground.edit()).unwrap()).bytes_current
    };
    assert!((1500..3500).contains(&bytes(|mut ground| ground.raise([100.0; 2], 9.0, 1.0))));
    assert!((17_000..25_000).contains(&bytes(|mut ground| ground.raise([160.0; 2], 30.0, 1.0))));
    assert!(bytes(|mut ground| ground.unload([0; 2], [1024; 2])) < -(4 << 20));
}

#[test]
fn a_small_dig_takes_under_a_kilobyte_and_copies_little_however_many_came_before() {
    let (mut ground, random) = (plain(), &mut Random(1));
    // With a cursor, there is a snapshot after each edit.
    let _cursor = ground.cursor();
    let mut dig = |count: usize| {
        let mut dig = |_| ground.edit().raise(random.near([0.0; 2], 4000.0), 2.0, -1.0).unwrap();
        allocation_counter::measure(|| (0..count).for_each(&mut dig))
    };
    let (all, last) = (dig(20_000), dig(100));
    assert!(all.bytes_current < 20_000 * 1000, "{all:?}");
    assert!(last.bytes_total < 100 * 8000, "{last:?}");
}

/// A square ground as plain arrays, with one entry for each sample.
struct PlainGround {
    /// `None` where it is not loaded, and NaN in a hole.
    authored: Vec<Option<f32>>,
    edits: Vec<(Option<f32>, bool)>,
}

impl PlainGround {
    const SIDE: usize = 150;

    /// Makes the same random change here and in `ground`. Most are only a few samples large.
    fn change(&mut self, ground: &mut Ground, random: &mut Random) {
        let most = random.pick(&[1, 1, 3, 3, 3, 5, 9, 9, 70]);
        let size = [(); 2].map(|()| 1 + random.below(most));
        let first = size.map(|side| random.below(Self::SIDE - side + 1));
        let index = |at| (first[1] + at / size[0]) * Self::SIDE + first[0] + at % size[0];
        let indices = Vec::from_iter((0..size[0] * size[1]).map(index));
        let (first, size) = (first.map(|at| at as i32), size.map(|side| side as u32));
        match random.below(8) {
            0 => {
                indices.iter().for_each(|&at| self.authored[at] = None);
                ground.edit().unload(first, size).unwrap();
            }
            1 | 2 => {
                let heights = indices.iter().map(|_| random.pick(&[f32::NAN, 1.0, 2.0, 3.0, 4.0]));
                let heights = Vec::from_iter(heights);
                indices.iter().zip(&heights).for_each(|(&at, &new)| self.authored[at] = Some(new));
                ground.edit().load_heights_and_holes(first, size[0], &heights).unwrap();
            }
            _ => {
                let share = random.pick(&[0.0, 0.1, 0.9]);
                let edits = Vec::from_iter(indices.iter().map(|&at| {
                    let height = random.chance(share).then(|| random.between(5.0, 9.0) as f32);
                    self.edits[at] = (height, random.chance(share / 8.0));
                    SampleEdit::new(height, self.edits[at].1)
                }));
                ground.edit().write_edits(first, size[0], &edits).unwrap();
            }
        }
    }

    fn heights(&self) -> Vec<f32> {
        let shown = self.authored.iter().zip(&self.edits).map(|(authored, (height, is_cut))| {
            authored.filter(|_| !is_cut).map_or(f32::NAN, |authored| height.unwrap_or(authored))
        });
        shown.collect()
    }
}

#[test]
fn any_mix_of_edits_and_loads_reads_as_plain_arrays_of_them_do() {
    let (side, count) = (PlainGround::SIDE as u32, PlainGround::SIDE.pow(2));
    let numbers = |heights: &[f32]| Vec::from_iter(heights.iter().map(|height| height.max(-1.0)));
    for seed in 0..12 {
        let random = &mut Random(seed);
        let heights = Vec::from_iter((0..count).map(|_| random.between(1.0, 4.0) as f32));
        let mut ground = Ground::from_heights(GroundDef::default(), side, &heights).unwrap();
        let authored = heights.into_iter().map(Some).collect();
        let mut plain = PlainGround { authored, edits: vec![(None, false); count] };
        for _ in 0..8 {
            let (snapshot, before) = (ground.clone(), plain.heights());
            (0..12).for_each(|_| plain.change(&mut ground, random));
            let heights = plain.heights();
            for (ground, heights) in [(&ground, &heights), (&snapshot, &before)] {
                assert!(numbers(&ground.heights([0; 2], [side; 2]).unwrap()) == numbers(heights));
            }
            let edits = ground.edits([0; 2], [side; 2]).unwrap().into_iter();
            assert!(edits.map(|edit| (edit.new_height(), edit.is_cut())).eq(plain.edits.clone()));

            let mut unedited = Ground::empty(GroundDef::default(), [side; 2]).unwrap();
            unedited.edit().load_heights_and_holes([0; 2], side, &heights).unwrap();
            let quads = (0..side * side).map(|at| [at % side, at / side].map(|at| at as f64 + 0.3));
            assert!(ground.sample_all(quads.clone()).eq(unedited.sample_all(quads)), "{seed}");
            assert_eq!(ground.height_range(), unedited.height_range());
        }
    }
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut ground = plain_at(15_999.0, 1.0);
    ground.edit().set_undo_cap(1 << 20);
    let (cursor, mut edit) = (ground.cursor(), ground.edit());
    for bad in [f64::NAN, f64::INFINITY, -1e30] {
        assert_eq!(
            refused(edit.raise([bad, 0.0], bad, bad)),
            ["brush.by", "brush.at", "brush.radius"]
        );
        assert_eq!(refused(edit.flatten([0.0; 2], 1.0, bad)), ["brush.to"]);
        assert_eq!(refused(edit.smooth([0.0; 2], bad)), ["brush.radius"]);
        assert_eq!(refused(edit.hole([0.0, bad], 1.0)), ["brush.at"]);
        assert_eq!(refused(edit.write_heights([0; 2], 2, &[1.0, bad as f32])), ["ground.heights"]);
    }
    assert_eq!(refused(edit.fill([0.0; 2], 0.0)), ["brush.radius"]);
    assert_eq!(refused(edit.hole([0.0; 2], 1e7)), ["brush.radius"]);
    assert_eq!(refused(edit.raise([0.0; 2], 9.0, 2.0)), ["brush.by"]);
    assert_eq!(refused(edit.write_holes([0; 2], 2, &[true; 3])), ["ground.holes"]);
    assert_eq!(refused(edit.unload([0; 2], [30_000; 2])), ["ground.size"]);
    assert_eq!(refused(edit.unload([i32::MIN, 0], [1; 2])), ["ground.columns"]);
    assert!(!cursor.has_changes() && ground.edited_tiles().is_empty() && !ground.edit().undo());
}

#[test]
fn edits_can_be_sent_whole_from_a_ground_that_is_not_loaded() {
    let random = &mut Random(4);
    let mut server = random.ground([0.0; 2]);
    let (mut client, size) = (server.clone(), server.size().unwrap());
    (0..40).for_each(|_| random_stroke(random, &mut server));
    let mut unloaded = server.clone();
    unloaded.edit().unload([0; 2], size).unwrap();
    for TileChange { first, size, .. } in unloaded.edited_tiles() {
        let edits = unloaded.edits(first, size).unwrap().into_iter();
        let sent: Vec<_> =
            edits.map(|edit| SampleEdit::new(edit.new_height(), edit.is_cut())).collect();
        client.edit().write_edits(first, size[0], &sent).unwrap();
    }
    assert!(all_bits(&client) == all_bits(&server));
    for ground in [&mut client, &mut server] {
        ground.edit().fill([0.0; 2], 500.0).unwrap();
    }
    assert!(all_bits(&client) == all_bits(&server));
    let not_a_number = [SampleEdit::new(Some(f32::NAN), false)];
    assert_eq!(refused(client.edit().write_edits([0; 2], 1, &not_a_number)), ["ground.heights"]);
}
