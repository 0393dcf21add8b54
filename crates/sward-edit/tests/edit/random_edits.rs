//! Seeded sequences of edits, undos, redos, saves and reloads.

use sward::keys::KeyValue;
use sward_edit::{Brush, Course, Error, NewShape, Paint, Sculpt};
use sward_scenes::Random;

use crate::fixtures::{Desk, PNG_GROUND, WORLD};

const GROUNDS: [&str; 4] = [
    PNG_GROUND,
    "heightmap = 'land.r16'\nspacing = 2\nheight = [0, 40]\nbyte_order = 'big'\nrow_order = 'bottom-up'",
    "heightmap = 'survey.asc' # Drawn in May.\ncell_unit = 'meters'",
    "flat = 11.1\nspacing = 2",
];

const INLINE: &str = "format = 1 # Terse.
ground = { heightmap = 'land.png', spacing = 2, height = [0, 40], crop = [0, 0, 63, 63] }
wind = { strength = 0.1 }
meshes = { oak.size = [3, 8, 3], tuft.size = [1, 1, 1], hut.size = [4, 3, 5] }
masks.soil = 'soil.png'
masks.red = { file = 'splat.png', channel = 'r' }
masks.blank.value = 0.8
paths = { road = { points = [[10, 10], [60, 20], [110, 15]] } }
keep_out = [{ rect = [5, 50, 15, 60] }]
layers = [
  { name = 'wood', spacing = 5, radius = 50, mask = 'soil', meshes = [{ mesh = 'oak' }] }, # Trees.
  { name = 'lawn', spacing = 3, radius = 50, mask = ['red', 'blank'], meshes = [{ mesh = 'tuft' }] },
]
placed = [{ name = 'stones', mesh = 'tuft', file = 'stones.csv' }]
";

fn edit(desk: &mut Desk, random: &mut Random) -> Result<(), Error> {
    let at = random.near([64.0; 2], 70.0);
    let (line, mut brush) = ([at, random.near(at, 12.0)], Brush::new(random.between(1.0, 25.0)));
    (brush.strength, brush.falloff) = (random.between(0.2, 1.0), random.between(0.0, 1.0));
    let (layer, share) = (random.pick(&["wood", "lawn"]), random.between(0.0, 1.0));
    let shapes = desk.level.shapes().to_vec();
    let shape = shapes.get(random.below(shapes.len().max(1)));
    match (random.below(12), shape) {
        (0 | 1, _) => desk.level.paint(
            layer,
            random.pick(&[Paint::In, Paint::Out, Paint::Erase]),
            brush,
            line,
        ),
        (2, _) => desk.level.paint_mask(random.pick(&["soil", "red", "blank"]), share, brush, line),
        (3 | 4, _) => {
            let sculpt =
                random.pick(&[Sculpt::Raise, Sculpt::Lower, Sculpt::Smooth, Sculpt::Flatten(15.0)]);
            match desk.level.sculpt(sculpt, brush, line, share) {
                Err(Error::EndlessGround) => desk.level.bound_ground([-8.0, 0.0, 128.0, 128.0]),
                result => result,
            }
        }
        (5, _) => {
            desk.level.place(random.pick(&["oak", "hut"]), at, 360.0 * share, 0.5 + share).map(drop)
        }
        (6 | 7, _) => {
            let kinds: [&[&str]; 2] = [
                &["wood", "lawn", "wood-painted"],
                &["stones", "village", "placed-oak", "placed-tuft"],
            ];
            let found = desk.near(random.near([64.0; 2], 4.0), 48.0, random.pick(&kinds));
            let Some(mut picked) = found.get(random.below(found.len().max(1))).cloned() else {
                return Ok(());
            };
            match random.below(4) {
                0 => desk.level.delete_instance(&picked),
                1 => desk.level.turn_instance(&mut picked, 100.0 * share),
                2 => desk.level.resize_instance(&mut picked, 0.5 + share),
                _ => desk.level.move_instance(&mut picked, at),
            }
        }
        (8, _) => {
            let kinds = [
                NewShape::Path,
                NewShape::Row("oak".into(), 7.0),
                NewShape::Clearing,
                NewShape::Road(3.0),
                NewShape::Lake,
                NewShape::River(4.0),
            ];
            let points = Course::Points(vec![at, random.near(at, 30.0), random.near(at, 30.0)]);
            let course = if random.chance(0.2) { Course::Along("road".into()) } else { points };
            desk.level.add_shape(&kinds[random.below(kinds.len())], &course).map(drop)
        }
        (9 | 10, Some(shape)) => {
            let point = random.below(shape.points.len().max(1));
            match random.below(6) {
                0 => desk.level.remove_shape(shape.id),
                1 => desk.level.insert_point(shape.id, point, at),
                2 => desk.level.remove_point(shape.id, point),
                3 => {
                    desk.level.set_shape_key(shape.id, "width", KeyValue::Number(1.0 + 5.0 * share))
                }
                _ => desk.level.move_point(shape.id, point, at),
            }
        }
        _ => {
            let (path, value) = [
                ("density", KeyValue::Number(share)),
                ("slope", KeyValue::Pair([0.0, 90.0 * share])),
                ("slope", KeyValue::Unset),
                ("scale", KeyValue::Pair([share, 2.0])),
                ("clumps.size", KeyValue::Number(10.0 + 20.0 * share)),
                ("clumps", KeyValue::Unset),
                ("soft.slope", KeyValue::Number(5.0 * share)),
                ("spacing", KeyValue::Number(3.0 + share)),
            ][random.below(8)]
            .clone();
            desk.level.set_layer_key(layer, path, value)
        }
    }
}

/// Returns how many edits were made, and how many steps were undone.
fn run(text: &str, seed: u64) -> [usize; 2] {
    let (mut desk, mut random, mut counts) = (Desk::of(text), Random(seed), [0; 2]);
    let sources = desk.store.files();
    // What stood after each step of the history, and where in it the level is.
    let (mut states, mut now) = (vec![desk.digest()], 0usize);
    for turn in 0..40 {
        match random.below(20) {
            0..4 => {
                // Several at once, so that the world must catch up across them.
                for _ in 0..=random.below(4) {
                    assert_eq!(desk.level.undo().unwrap(), now > 0);
                    counts[1] += usize::from(now > 0);
                    now = now.saturating_sub(1);
                }
            }
            4 | 5 => {
                for _ in 0..=random.below(3) {
                    assert_eq!(desk.level.redo().unwrap(), now + 1 < states.len());
                    now = (now + 1).min(states.len() - 1);
                }
            }
            6..9 => _ = desk.save(),
            9 if random.chance(0.5) => {
                desk.level.reload().unwrap();
                (states, now) = (vec![states[now]], 0);
            }
            _ => {
                desk.level.begin_stroke();
                for _ in 0..=random.below(3) {
                    let (text, shown) = (desk.level.text().to_owned(), desk.digest());
                    match edit(&mut desk, &mut random) {
                        Ok(()) => counts[0] += 1,
                        Err(_) => {
                            assert_eq!((desk.level.text().to_owned(), desk.digest()), (text, shown))
                        }
                    }
                }
                if desk.level.end_stroke() {
                    states.truncate(now + 1);
                    states.push(desk.digest());
                    now += 1;
                }
            }
        }
        assert_eq!(desk.digest(), states[now], "seed {seed}, turn {turn}:\n{}", desk.level.text());
    }
    desk.save();
    for never_replaced in ["survey.asc", "splat.png", "data/village.csv"] {
        assert_eq!(desk.file(never_replaced), *sources[std::path::Path::new(never_replaced)]);
    }
    let saved = desk.text("world.toml");
    for comment in [
        "# The test level.",
        "# Lucky.",
        "# Drawn in May.",
        "# Wide.",
        "# Saplings.",
        "# Ann's list.",
        "# Trees.",
    ] {
        assert_eq!(saved.contains(comment), text.contains(comment), "{comment}:\n{saved}");
    }
    assert_eq!(saved.contains("\r\n"), text.contains("\r\n"));
    counts
}

#[test]
fn any_edits_undo_exactly_and_save_as_what_was_shown() {
    let seeds = std::env::var("SWARD_EDIT_SEEDS").map_or(15, |count| count.parse().unwrap());
    let counts = (0..seeds).map(|seed| {
        let text = GROUNDS
            .get(seed as usize % 5)
            .map_or(INLINE.into(), |keys| WORLD.replace("GROUND", keys));
        run(&if seed % 2 == 1 { text.replace('\n', "\r\n") } else { text }, seed)
    });
    let [edits, undos] = counts.fold([0; 2], |[a, b], [c, d]| [a + c, b + d]);
    assert!(
        edits > 25 * seeds as usize && undos > 8 * seeds as usize,
        "{edits} edits, {undos} undos"
    );
}
