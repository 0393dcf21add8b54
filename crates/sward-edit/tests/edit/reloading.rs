//! What happens to unsaved edits when another program changes the level's files.

use image::ImageFormat;
use sward::keys::KeyValue::Number;
use sward_edit::{Course, NewShape, Paint, Sculpt, ShapeId, ShapeKind};

use crate::fixtures::{Desk, dot, encoded, hard};

fn edit(desk: &mut Desk) {
    let level = &mut desk.level;
    level.paint("wood", Paint::In, hard(20.0), dot([100.0, 90.0])).unwrap();
    level.sculpt(Sculpt::Raise, hard(9.0), dot([60.0, 110.0]), 0.3).unwrap();
    level.place("oak", [50.0; 2], 10.0, 1.0).unwrap();
    level.set_layer_key("lawn", "density", Number(0.5)).unwrap();
    level.move_point(ShapeId { kind: ShapeKind::KeepOut, index: 1 }, 0, [40.0, 90.0]).unwrap();
    level
        .add_shape(&NewShape::Road(5.0), &Course::Points(vec![[0.0, 60.0], [90.0, 66.0]]))
        .unwrap();
}

#[test]
fn unsaved_edits_and_changes_in_a_text_editor_are_both_kept() {
    let theirs = |text: &str| {
        text.replace("seed = 3 # Lucky.", "seed = 4 # Luckier.")
            .replace(
                "[[keep_out]]\npath",
                "# New.\n[[keep_out]]\nrect = [70, 40, 90, 60]\n\n[[keep_out]]\npath",
            )
            .replace("align = true", "align = true\nlean = 5 # Windswept.")
    };
    let mut desk = Desk::new();
    let text = theirs(desk.level.text());
    edit(&mut desk);
    desk.store.insert("world.toml", text.as_bytes());
    desk.level.reload().unwrap();
    assert!(desk.level.is_unsaved() && !desk.level.can_undo());

    // The same edits, made after theirs.
    let mut other = Desk::of(
        &text
            .replace("# New.\n[[keep_out]]\nrect = [70, 40, 90, 60]\n", "")
            .replace("[[water]]", "[[keep_out]]\nrect = [70, 40, 90, 60]\n[[water]]"),
    );
    edit(&mut other);
    assert_eq!(desk.digest(), other.digest());
    assert_eq!(desk.save(), ["land.png", "placed-oak.csv", "wood-paint.png", "world.toml"]);
    assert!(
        ["# Luckier.", "# New.", "# Windswept.", "# A well."]
            .iter()
            .all(|comment| desk.text("world.toml").contains(comment))
    );
}

#[test]
fn a_save_takes_in_a_change_of_the_world_file_that_it_has_not_seen() {
    let mut desk = Desk::new();
    desk.level.set_layer_key("wood", "density", Number(0.25)).unwrap();
    desk.level.set_layer_key("lawn", "density", Number(0.5)).unwrap();
    let text = desk.text("world.toml").replace("name = 'lawn'", "name = 'meadow'");
    desk.store.insert("world.toml", text.replace("0.7", "0.9").as_bytes());
    desk.level.save().unwrap();
    let expected = text.replace("0.7", "0.25");
    assert_eq!(desk.text("world.toml").replace("density = 0.5\n", ""), expected);
    let meadow = desk.world().layer("meadow").unwrap();
    assert_eq!(meadow.density, 0.5, "an edit follows its layer to a new name");
}

#[test]
fn a_shape_with_no_name_that_both_have_changed_stays_one_shape() {
    let mut desk = Desk::new();
    let river = desk.level.shapes().iter().find(|shape| !shape.levels.is_empty()).unwrap().id;
    desk.level.set_river_level(river, 2, 0.5).unwrap();
    let text = desk.text("world.toml").replace("width = 1\n", "width = 1.5\n");
    desk.store.insert("world.toml", text.as_bytes());
    desk.level.save().unwrap();
    assert_eq!(desk.text("world.toml"), text.replace("[3, 2, 1]", "[3, 2, 0.5]"));
}

#[test]
fn a_source_that_another_program_has_changed_is_not_written_over() {
    for reloads in [false, true] {
        let mut desk = Desk::new();
        let mut stone = desk.near([20.0, 40.0], 1.0, &["stones"]).remove(0);
        desk.level.turn_instance(&mut stone, 5.0).unwrap();
        desk.level.paint_mask("soil", 0.1, hard(9.0), dot([50.0; 2])).unwrap();
        desk.store.insert("stones.csv", &b"x,y,z\n1,9,1\n2,9,2\n3,9,3\n"[..]);
        desk.store.insert("soil.png", encoded(image::GrayImage::new(33, 33), ImageFormat::Png));
        if reloads {
            desk.level.reload().unwrap();
        }
        assert_eq!(desk.save(), ["soil-edited.png", "stones-edited.csv", "world.toml"]);
    }
}

#[test]
fn unsaved_sculpting_is_added_to_a_changed_ground() {
    let (mut desk, at) = (Desk::new(), [60.0, 110.0]);
    let height = |desk: &Desk| desk.level.ground().sample(at).unwrap().height;
    let before = height(&desk);
    desk.level.sculpt(Sculpt::Raise, hard(4.0), dot(at), 1.0).unwrap();
    desk.store
        .insert("world.toml", desk.text("world.toml").replace("[0, 40]", "[0, 80]").as_bytes());
    desk.level.reload().unwrap();
    assert!((height(&desk) - (2.0 * before + 2.0)).abs() < 0.002);
    desk.save();
}

#[test]
fn a_new_text_keeps_the_unsaved_edits_and_is_an_undo_step_unless_it_names_other_files() {
    let mut desk = Desk::new();
    edit(&mut desk);
    let (text, before) = (desk.level.text().to_owned(), desk.digest());
    desk.level.set_text(&text.replace("seed = 3", "seed = 4")).unwrap();
    assert_ne!(desk.digest(), before);
    desk.level.undo().unwrap();
    assert_eq!((desk.digest(), desk.level.text()), (before, &*text));

    for broken in [format!("{text}[[layers]]\nname = 3\n"), format!("{text}[[layers\n")] {
        let Err(sward_edit::Error::File(error)) = desk.level.set_text(&broken) else { panic!() };
        let line = error.diagnostics.last().unwrap().place.unwrap().0;
        assert!(line > text.lines().count() && desk.level.text() == text, "{error}");
    }

    desk.level.set_text(&format!("{text}[meshes.unused]\nsize = [1, 1, 1]\n")).unwrap();
    assert!(desk.level.is_unsaved() && !desk.level.can_undo());
    assert_eq!(desk.digest(), before);
    desk.save();
    assert_eq!(Desk::in_store(desk.store.clone()).digest(), before);
}

#[test]
fn a_new_text_loses_no_stroke_that_only_a_save_or_a_plain_has() {
    let text = "format = 1\nground.flat = 0\nmeshes.oak.size = [1, 1, 1]\n\
                layers = [{ name = 'wood', meshes = [{ mesh = 'oak' }], spacing = 4 }]\n";
    let mut desk = Desk::of(text);
    desk.level.bound_ground([0.0, 0.0, 200.0, 200.0]).unwrap();
    desk.level.sculpt(Sculpt::Raise, hard(9.0), dot([60.0, 110.0]), 0.3).unwrap();
    let higher = desk.level.text().replace("flat = 0", "flat = 5");
    assert!(matches!(desk.level.set_text(&higher), Err(sward_edit::Error::Refused(_))));

    desk.level.paint("wood", Paint::Out, hard(20.0), dot([100.0, 90.0])).unwrap();
    let painted = desk.digest();
    desk.level.set_layer_key("wood", "density", Number(0.5)).unwrap();
    desk.save();
    desk.level.undo().unwrap();
    let more = format!("meshes.unused.size = [1, 1, 1]\n{}", desk.level.text());
    desk.level.set_text(&more).unwrap();
    assert_eq!(desk.digest(), painted);
}
