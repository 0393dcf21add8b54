//! The draw layer's colors stay current, with no more uploads than a change needs.

use sward::draw::*;
use sward::*;
use sward_scenes::Random;

use super::mirror::{DrawMirror, Uploads};
use crate::fixtures::*;

fn gray(by: TintBy) -> Option<Tint> {
    Some(Tint::new([[0; 3], [255; 3]], by))
}

/// Several chunks of instances, a meter apart.
fn meadow(tint: Option<Tint>) -> World {
    let mut rules = lawn(|layer| {
        on_whole_meters(layer);
        (layer.radius, layer.tint) = (40, tint);
    });
    rules.masks.extend([Mask::blank("dry", 0.0), Mask::blank("other", 0.0)]);
    settled(rules, Workers::Inline).0
}

fn each_mirror(world: &World) -> Vec<DrawMirror> {
    let mut all = Vec::from_iter((0..9).map(|number| DrawMirror::numbered(number, &mut Random(3))));
    all.iter_mut().for_each(|mirror| mirror.check(world));
    all
}

fn set_tint(world: &mut World, tint: Option<Tint>) {
    let mut layer = world.layer("lawn").unwrap().clone();
    layer.tint = tint;
    world.set_layer(layer).unwrap();
}

#[test]
fn a_tint_that_comes_changes_and_goes_recolors_the_parts_and_keeps_their_buffers() {
    let mut world = meadow(None);
    let mut mirrors = each_mirror(&world);
    for tint in [gray(TintBy::Random), gray(TintBy::Noise(9.0)), None, gray(TintBy::Random)] {
        set_tint(&mut world, tint);
        world.settle();
        for mirror in &mut mirrors {
            let Uploads { added, slots, removed, .. } = mirror.settle(&world);
            assert!(added + removed == 0 && slots > world.stats().instances * 9 / 10);
            mirror.check(&world);
        }
    }
}

#[test]
fn paint_uploads_only_the_slots_under_the_brush_and_other_masks_upload_nothing() {
    let mut world = meadow(gray(TintBy::Mask("dry".to_owned())));
    let mut mirrors = each_mirror(&world);
    world.paint("other", [3.0, 4.0], 20.0, 1.0).unwrap();
    mirrors.iter_mut().for_each(|mirror| assert_eq!(mirror.settle(&world), Uploads::default()));

    world.write_mask("dry", [3, 4], 1, &[1.0]).unwrap();
    for mirror in &mut mirrors {
        assert_eq!(mirror.settle(&world), Uploads { slots: 1, updated: 1, ..Uploads::default() });
    }
    let save = world.save();
    world.paint("dry", [-20.0, 0.0], 15.0, 0.7).unwrap();
    mirrors.iter_mut().for_each(|mirror| mirror.check(&world));
    world.load(&save).unwrap();
    mirrors.iter_mut().for_each(|mirror| mirror.check(&world));
    world.set_mask(Mask::blank("dry", 0.5)).unwrap();
    mirrors.iter_mut().for_each(|mirror| mirror.check(&world));
}

#[test]
fn an_instance_that_is_lifted_takes_the_color_of_its_new_height() {
    let mut world = meadow(gray(TintBy::Altitude([0.0, 2.0])));
    let mut mirrors = each_mirror(&world);
    world.ground_mut().raise([0.0; 2], 30.0, 3.0).unwrap();
    world.settle();
    for mirror in &mut mirrors {
        mirror.check(&world);
        let colors =
            Vec::from_iter(mirror.buffers.values().flat_map(|all| all.colors.clone().unwrap()));
        assert!(colors.contains(&[255; 4]) && colors.contains(&[0, 0, 0, 255]));
    }
}

#[test]
fn a_rows_colors_follow_its_tint_its_mask_and_its_heights() {
    let (mut world, path) = (meadow(None), Path::new([[-30.0, 1.0], [30.0, 1.0]]));
    let mut row = Row::new("hedge", "tuft", Route::Own(path));
    let mut mirrors = each_mirror(&world);
    let kinds = [TintBy::Random, TintBy::Mask("dry".to_owned()), TintBy::Altitude([0.0, 9.0])];
    for (by, x) in kinds.into_iter().zip([-20.0, 0.0, 20.0]) {
        row.tint = gray(by);
        world.set_row(row.clone()).unwrap();
        world.settle();
        mirrors.iter_mut().for_each(|mirror| mirror.check(&world));
        world.paint("dry", [x, 0.0], 9.0, 1.0).unwrap();
        world.ground_mut().raise([x, 0.0], 9.0, 1.0).unwrap();
        world.settle();
        for mirror in &mut mirrors {
            mirror.check(&world);
            let tinted =
                mirror.buffers.values().filter_map(|all| Some(&all.colors.as_ref()?[..all.count]));
            assert!(std::collections::BTreeSet::from_iter(tinted.flatten()).len() > 3);
        }
    }
    row.tint = gray(TintBy::Mask("none".to_owned()));
    assert!(world.set_row(row).is_err());
}

#[test]
fn a_budget_spreads_the_recoloring_over_frames() {
    let mut world = meadow(None);
    let mut mirror = DrawMirror::new(|def| (def.grouping, def.budget) = (Grouping::Plain, 20_000));
    mirror.check(&world);
    set_tint(&mut world, gray(TintBy::Random));
    let first = mirror.sync(&world).slots;
    assert!(first > 0 && 16 * first < 20_000 + 16 * 1024 && !mirror.set.is_settled());
    mirror.check(&world);
}

#[test]
fn each_format_has_the_same_color_and_a_bad_write_is_refused() {
    for (tint, bytes, linear) in [
        (
            Some(Tint::new([[255, 128, 0]], TintBy::Random)),
            [255, 128, 0, 255],
            [1.0, 0.215_860_5, 0.0, 1.0f32],
        ),
        (None, [255; 4], [1.0; 4]),
    ] {
        let mut mirror = DrawMirror::new(|def| def.grouping = Grouping::Plain);
        mirror.settle(&meadow(tint));
        let part = mirror.set.parts().find(|part| part.count() > 2).unwrap();
        let written = |format: ColorFormat| {
            let mut out = vec![7; 1 + 2 * format.stride()];
            assert_eq!(refused(part.write_colors(0..3, format, &mut out)), ["out"]);
            assert_eq!(
                refused(part.write_colors(1..part.count() + 1, format, &mut out)),
                ["slots"]
            );
            assert!(out.iter().all(|&byte| byte == 7));
            part.write_colors(1..3, format, &mut out[1..]).unwrap();
            out.split_off(1)
        };
        let floats = |format| bytemuck::pod_collect_to_vec::<u8, f32>(&written(format));
        assert_eq!(written(ColorFormat::Srgba8), bytes.repeat(2));
        assert_eq!(floats(ColorFormat::LinearRgb), linear[..3].repeat(2));
        assert_eq!(floats(ColorFormat::LinearRgba), linear.repeat(2));
    }
}
