//! Painting layers and masks.

use sward::keys::KeyValue;
use sward_edit::{Brush, Error, Paint};

use crate::fixtures::{Desk, PNG_GROUND, WORLD, dot, hard};

const WOOD: &[&str] = &["wood", "wood-painted"];

#[test]
fn painting_out_clears_one_layer_under_the_brush_and_moves_nothing_else() {
    let (mut desk, at) = (Desk::new(), [64.0; 2]);
    let (wood, lawn) = (desk.near(at, 92.0, WOOD), desk.near(at, 92.0, &["lawn"]));
    desk.level.paint("lawn", Paint::Out, hard(20.0), dot([90.0, 70.0])).unwrap();
    assert!(desk.near([90.0, 70.0], 18.0, &["lawn"]).is_empty());
    assert_eq!(desk.near(at, 92.0, WOOD), wood);
    let is_far = |one: &&sward_edit::Picked| {
        (one.transform.position[0] - 90.0).hypot(one.transform.position[2] - 70.0) > 22.0
    };
    let after = desk.near(at, 92.0, &["lawn"]);
    assert!(after.len() < lawn.len());
    assert!(after.iter().filter(is_far).eq(lawn.iter().filter(is_far)));
    assert_eq!(desk.save(), ["lawn-paint.png", "world.toml"]);

    // The image covers only what was painted.
    let image = image::load_from_memory(&desk.file("lawn-paint.png")).unwrap().into_luma16();
    assert_eq!((image.dimensions(), image.get_pixel(19, 19).0), ((39, 39), [0]));
}

#[test]
fn painting_in_grows_a_layer_where_its_rules_and_its_masks_do_not() {
    let mut desk = Desk::new();
    // The first is too high for the wood, and the second has no soil.
    for at in [[110.0, 90.0], [40.0, 28.0]] {
        let (old, lawn) = (desk.near([64.0; 2], 92.0, &["wood"]), desk.ids("lawn"));
        let radius = if at[0] > 100.0 { 15.0 } else { 3.9 };
        assert!(desk.near([at[0], at[1] - 4.0], radius, WOOD).is_empty());
        desk.level.paint("wood", Paint::In, hard(radius + 9.0), dot(at)).unwrap();
        // A hexagon of this spacing has 21.65 square meters.
        let (found, cells) = (
            desk.near([at[0], at[1] - 4.0], radius, WOOD),
            std::f64::consts::PI * radius * radius / 21.65,
        );
        assert!(
            (found.len() as f64 - cells).abs() < 2.0 + 0.1 * cells && !found.is_empty(),
            "{}",
            found.len()
        );
        assert_eq!(desk.near([64.0; 2], 92.0, &["wood"]), old);
        assert!(desk.ids("lawn").is_subset(&lawn));
    }
    assert_eq!(desk.save(), ["wood-paint.png", "world.toml"]);
}

#[test]
fn painted_plants_keep_away_from_the_others_and_obey_what_names_their_layer() {
    let mut desk = Desk::new();
    desk.level.paint("wood", Paint::In, hard(100.0), dot([64.0; 2])).unwrap();
    assert!(desk.near([30.0, 100.0], 6.0, WOOD).is_empty());
    let painted = desk.near([64.0; 2], 50.0, &["wood-painted"]);
    assert!(painted.len() > 80);
    for [x, _, z] in painted.iter().map(|one| one.transform.position) {
        assert!(
            desk.near([x, z], 3.74, &["wood"]).is_empty()
                && desk.near([x, z], 1.99, &["lawn"]).is_empty()
        );
    }

    desk.level.set_layer_key("wood", "scale", KeyValue::Pair([3.0, 3.0])).unwrap();
    desk.level.set_layer_key("wood", "altitude", KeyValue::Pair([-9.0, -8.0])).unwrap();
    let left = desk.near([64.0; 2], 50.0, WOOD);
    assert!(
        left.len() > 300
            && left.iter().all(|one| one.layer == "wood-painted" && one.transform.scale[0] > 2.99)
    );
}

#[test]
fn erasing_gives_back_exactly_what_the_rules_grow() {
    let mut desk = Desk::new();
    let plain = desk.digest();
    desk.level.paint("wood", Paint::Erase, hard(9.0), dot([9.0; 2])).unwrap();
    assert!(!desk.level.is_unsaved());
    desk.level.paint("wood", Paint::In, Brush::new(20.0), [[40.0, 40.0], [100.0, 60.0]]).unwrap();
    desk.level.paint("wood-painted", Paint::Out, Brush::new(20.0), dot([40.0, 80.0])).unwrap();
    assert_eq!(desk.level.settings().rules.layers.len(), 3);
    assert_ne!(desk.digest(), plain);
    desk.save();

    let mut desk = Desk::in_store(desk.store);
    desk.level.paint("wood", Paint::Erase, hard(100.0), dot([64.0; 2])).unwrap();
    assert_eq!(desk.digest(), plain);
    assert_eq!(desk.save(), ["wood-paint.png"]);
}

#[test]
fn a_stroke_follows_the_strength_and_the_falloff_however_it_is_cut_up() {
    let mut brush = Brush::new(18.0);
    (brush.strength, brush.falloff) = (0.5, 2.0 / 3.0);
    for pieces in [1, 7] {
        let mut desk = Desk::new();
        desk.level.begin_stroke();
        for piece in 0..pieces {
            let line = [piece, piece + 1]
                .map(|end| [30.0 + 60.0 * f64::from(end) / f64::from(pieces), 60.0]);
            desk.level.paint_mask("blank", 0.0, brush, line).unwrap();
        }
        // Full weight up to 6 m, and a smoothstep from there to 18.
        for (meters, weight) in [(0.0, 1.0), (6.0, 1.0), (9.0, 0.84375), (12.0, 0.5), (18.0, 0.0)] {
            let value = desk.world().mask_at("blank", [60.0, 60.0 + meters]).unwrap();
            assert!((value - 0.8 * (1.0 - 0.5 * weight)).abs() < 1e-4, "{value} at {meters}");
        }
        assert!(desk.level.undo().unwrap() && !desk.level.can_undo());
    }
}

#[test]
fn an_8_bit_mask_is_painted_in_its_own_levels_and_keeps_its_depth_and_its_texts() {
    let (store, mut file) = (Desk::new().store, Vec::new());
    let mut encoder = png::Encoder::new(&mut file, 33, 33);
    encoder.add_text_chunk("Author".into(), "Ann".into()).unwrap();
    encoder.write_header().unwrap().write_image_data(&crate::fixtures::soil()).unwrap();
    store.insert("soil.png", file);
    let mut desk = Desk::in_store(store);
    desk.level.paint_mask("soil", 0.3, hard(10.0), dot([64.0; 2])).unwrap();
    assert_eq!(desk.save(), ["soil.png"]);

    let file = desk.file("soil.png");
    let image = image::load_from_memory(&file).unwrap();
    assert_eq!(
        image.as_luma8().map(|image| [16, 20].map(|x| image.get_pixel(x, 16).0)),
        Some([[77], [195]])
    );
    assert!(file.windows(10).any(|bytes| bytes == b"Author\0Ann"));
}

#[test]
fn a_bad_brush_or_name_is_refused_and_changes_nothing() {
    let mut desk = Desk::of(&WORLD.replace("GROUND", "flat = 0"));
    let text = desk.level.text().to_owned();
    let mut brushes = [f64::NAN, 0.0, 1e6, 5.0, 5.0].map(Brush::new);
    (brushes[3].strength, brushes[4].falloff) = (1.5, -0.1);
    for brush in brushes {
        assert!(matches!(
            desk.level.paint("wood", Paint::In, brush, dot([0.0; 2])),
            Err(Error::Refused(_))
        ));
    }
    let brush = Brush::new(5.0);
    assert!(desk.level.paint("wood", Paint::In, brush, dot([f64::NAN, 0.0])).is_err());
    assert!(matches!(
        desk.level.paint("woods", Paint::In, brush, dot([0.0; 2])),
        Err(Error::Rules(_))
    ));
    assert!(desk.level.paint_mask("soil", 2.0, brush, dot([0.0; 2])).is_err());
    assert!(desk.level.paint_mask("soil", 1.0, brush, dot([1e6, 0.0])).is_err());
    assert!(desk.level.text() == text && !desk.level.can_undo());

    let mut desk = Desk::of(&WORLD.replace("GROUND", PNG_GROUND));
    desk.level.paint("wood", Paint::In, brush, dot([1e6, 0.0])).unwrap();
    assert!(!desk.level.can_undo());
}
