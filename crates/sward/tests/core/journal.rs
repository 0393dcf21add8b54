//! The change journal, and its readers.

use sward::*;
use sward_scenes::Random;

use crate::fixtures::*;

const SIDE: u32 = 200;

/// A host's own copy of the heights, as physics would keep one.
struct Collider {
    cursor: GroundCursor,
    bits: Vec<u32>,
    times_behind: usize,
}

fn bits(ground: &Ground, first: [i32; 2], size: [u32; 2]) -> Vec<u32> {
    ground.heights(first, size).unwrap().into_iter().map(f32::to_bits).collect()
}

impl Collider {
    fn new(ground: &Ground) -> Self {
        Self { cursor: ground.cursor(), bits: bits(ground, [0; 2], [SIDE; 2]), times_behind: 0 }
    }

    fn catch_up(&mut self) {
        let Some(GroundChanges { ground, tiles, fell_behind, .. }) = self.cursor.read() else {
            return;
        };
        if fell_behind {
            (self.bits, self.times_behind) =
                (bits(&ground, [0; 2], [SIDE; 2]), self.times_behind + 1);
        }
        for TileChange { first, size, .. } in tiles {
            for (row, new) in bits(&ground, first, size).chunks(size[0] as usize).enumerate() {
                let start = (first[1] as usize + row) * SIDE as usize + first[0] as usize;
                self.bits[start..][..new.len()].copy_from_slice(new);
            }
        }
        assert!(self.bits == bits(&ground, [0; 2], [SIDE; 2]));
    }
}

fn field() -> Ground {
    Ground::from_heights(GroundDef::default(), SIDE, &[0.0; (SIDE * SIDE) as usize]).unwrap()
}

#[test]
fn each_reader_keeps_up_at_its_own_pace_and_one_that_falls_behind_is_told() {
    let (mut ground, random) = (field(), &mut Random(1));
    ground.edit().set_journal_capacity(24);
    ground.edit().set_undo_cap(usize::MAX);
    let mut readers = [1, 3, 40].map(|pace| (pace, Collider::new(&ground)));
    for step in 1..=400 {
        let (at, radius) = (random.near([100.0; 2], 110.0), random.between(1.0, 20.0));
        let first = [(); 2].map(|()| random.below(190) as i32);
        _ = match random.below(8) {
            0 => ground.edit().hole(at, radius),
            1 => Ok(_ = ground.edit().undo()),
            2 => ground.edit().load_heights(first, 10, &[step as f32; 100]),
            3 => ground.edit().unload(first, [2; 2]),
            _ => ground.edit().raise(at, radius, 1.0),
        };
        readers.iter_mut().filter(|(pace, _)| step % pace == 0).for_each(|(_, r)| r.catch_up());
    }
    assert_eq!(readers.map(|(_, reader)| reader.times_behind > 0), [false, false, true]);
}

#[test]
fn repeated_edits_of_a_tile_are_merged_and_one_that_changes_nothing_is_not_told() {
    let mut ground = field();
    let mut cursor = ground.cursor();
    ground.edit().flatten([20.0; 2], 9.0, 0.0).unwrap();
    ground.edit().load_heights([0; 2], 2, &[0.0; 4]).unwrap();
    assert!(!cursor.has_changes());

    (0..10_000).for_each(|at| ground.edit().write_heights([at % 5, 7], 1, &[at as f32]).unwrap());
    ground.edit().load_heights([64, 70], 1, &[1.0]).unwrap();
    let tiles = cursor.read().unwrap().tiles;
    let told: Vec<_> = tiles.iter().map(|t| (t.tile, t.first, t.size, t.area, t.loaded)).collect();
    assert_eq!(
        told,
        [
            ([0, 0], [0, 7], [5, 1], [0.0, 6.0, 5.0, 8.0], false),
            ([0, 1], [64, 70], [1, 1], [63.0, 69.0, 64.0, 71.0], true),
            ([1, 1], [64, 70], [1, 1], [64.0, 69.0, 65.0, 71.0], true),
        ]
    );
}

#[test]
fn a_reader_that_never_reads_costs_bounded_memory_and_is_released_when_dropped() {
    let mut ground = plain();
    ground.edit().set_journal_capacity(100);
    let (idle, mut eager) = (ground.cursor(), ground.cursor());
    let mut edit = |count| {
        for step in 0..count {
            ground.edit().write_heights([5, 5], 1, &[1.0 + (step % 2) as f32]).unwrap();
            eager.read().unwrap();
        }
    };
    edit(1000);
    assert_eq!(allocation_counter::measure(|| edit(5000)).bytes_current, 0);
    assert_eq!((ground.cursor_count(), ground.clone().cursor_count()), (2, 0));
    drop((idle, eager));
    assert_eq!(ground.cursor_count(), 0);
}

#[test]
fn a_reader_on_another_thread_never_sees_half_an_edit() {
    let mut ground = field();
    let mut cursor = ground.cursor();
    let reader = std::thread::spawn(move || {
        let mut last = 0.0;
        while last < 300.0 {
            let Some(changes) = cursor.read() else { continue };
            let heights = changes.ground.heights([0; 2], [SIDE; 2]).unwrap();
            assert!(heights[0] > last && heights.iter().all(|&height| height == heights[0]));
            last = heights[0];
        }
    });
    for level in 1..=300 {
        ground.edit().flatten([100.0; 2], 400.0, level.into()).unwrap();
    }
    reader.join().unwrap();
}

/// A sample inside the tile of that column.
fn poke(ground: &mut GroundEditor<'_>, column: i32, height: f32) {
    ground.write_heights([64 * column + 9, 9], 1, &[height]).unwrap();
}

/// Reads a cursor, and returns the column of each changed tile and whether it was loaded. Returns
/// `None` if the cursor fell behind.
fn told(cursor: &mut GroundCursor) -> Option<Vec<(i32, bool)>> {
    let GroundChanges { tiles, fell_behind, .. } = cursor.read().unwrap();
    (!fell_behind).then(|| tiles.iter().map(|change| (change.tile[0], change.loaded)).collect())
}

#[test]
fn merging_hides_nothing_from_a_new_reader_and_forgets_no_load() {
    let mut ground = field();
    let mut old = ground.cursor();
    poke(&mut ground.edit(), 0, 1.0);
    let mut new = ground.cursor();
    ground.edit().load_heights([3, 3], 1, &[5.0]).unwrap();
    poke(&mut ground.edit(), 0, 2.0);
    poke(&mut ground.edit(), 1, 2.0);
    ground.edit().load_heights([70, 3], 1, &[5.0]).unwrap();
    assert_eq!(told(&mut new).unwrap(), [(0, true), (1, true)]);
    assert_eq!(told(&mut old).unwrap(), [(0, false), (0, true), (1, true)]);
}

#[test]
fn merging_goes_on_in_a_full_journal_which_holds_exactly_its_capacity() {
    let mut ground = plain();
    ground.edit().set_journal_capacity(2);
    let (mut cursor, mut height) = (ground.cursor(), 0.0);
    let mut after = |columns: &[i32]| {
        for &column in columns {
            height += 1.0;
            poke(&mut ground.edit(), column, height);
        }
        told(&mut cursor)
    };
    assert_eq!(after(&[0]), Some(vec![(0, false)]));
    assert_eq!(after(&[0, 1, 0]), Some(vec![(0, false), (1, false)]));
    assert_eq!(after(&[0, 1, 2, 0]), None);
}

#[test]
fn no_tile_beyond_the_grounds_edge_is_told_of() {
    let mut ground = Ground::from_heights(GroundDef::default(), 65, &[0.0; 65 * 65]).unwrap();
    let mut cursor = ground.cursor();
    ground.edit().write_heights([64, 64], 1, &[1.0]).unwrap();
    assert_eq!(told(&mut cursor).unwrap(), [(0, false)]);
}

#[test]
fn a_world_that_has_missed_a_load_still_grows_on_it() {
    for (follows, edits_first) in [(true, false), (true, true), (false, false), (false, true)] {
        let mut world =
            World::new(lawn(on_whole_meters), field(), def(Workers::Inline, 500)).unwrap();
        world.set_following(follows);
        world.request_region(Region::Rect([0.0, 0.0, 20.0, 20.0]), Layers::All).unwrap();
        world.settle();
        let mut ground = world.ground_mut();
        ground.set_journal_capacity(1);
        if edits_first {
            poke(&mut ground, 2, 1.0);
        }
        ground.load_heights([0; 2], 64, &[3.0; 64 * 64]).unwrap();
        poke(&mut ground, 1, 1.0);
        world.settle();
        let heights = Vec::from_iter(resident(&world).into_values().map(|(_, at)| at.position));
        let near = Vec::from_iter(heights.iter().filter(|[x, _, z]| x.max(*z) < 20.0));
        assert!(near.len() >= 400 && near.iter().all(|[_, y, _]| (2.0..3.0).contains(y)));
        assert_eq!(world.follow_events(), []);
    }
}
