//! The draw layer asks for no more uploads than a change needs.

use sward::draw::*;
use sward::*;
use sward_scenes::Random;

use super::mirror::{DrawMirror, Uploads};
use crate::fixtures::*;

/// Some 45,000 scattered instances, and 20,000 placed ones in no order.
fn wood() -> World {
    let mut rules = Rules::new(7);
    rules.meshes.push(Mesh::from_size("tree", [3.0, 8.0, 3.0]));
    rules.layers.push(Layer::new("wood", "tree"));
    (rules.layers[0].spacing, rules.layers[0].radius) = (4.0, 100);
    let (mut world, random) = (watched(rules, Workers::Inline, 500).0, &mut Random(1));
    let orchard = (0..20_000).map(|id| {
        let [x, z] = random.near([0.0; 2], 500.0);
        Transform::new(id, [x, 0.0, z])
    });
    world.add_placed(Placed::new("orchard", "tree", orchard.collect())).unwrap();
    world.settle();
    world
}

fn each_mirror(world: &World) -> Vec<DrawMirror> {
    let mirror = |number| {
        let (mut mirror, mut lods) =
            (DrawMirror::numbered(number, &mut Random(3)), Lods::new(&[90.0, 20.0]));
        (lods.variants, lods.cluster_size) = (2, 4);
        mirror.set.set_lods("tree", &lods).unwrap();
        assert_eq!(mirror.settle(world).slots, world.stats().instances + 20_000);
        mirror
    };
    (0..9).map(mirror).collect()
}

#[test]
fn a_frame_in_which_nothing_changed_uploads_nothing() {
    let mut world = wood();
    let mut mirrors = each_mirror(&world);
    for frame in 0..3 {
        world.tick(f64::from(frame));
        mirrors.iter_mut().for_each(|mirror| assert_eq!(mirror.sync(&world), Uploads::default()));
    }
}

#[test]
fn a_felled_tree_uploads_at_most_one_slot_and_so_does_its_return() {
    let mut world = wood();
    let mut mirrors = each_mirror(&world);
    let id_near =
        |point| world.nearest(point, 20.0, &Layers::only(["wood"])).unwrap().unwrap().transform.id;
    let (near, far) = (id_near([3.0, 0.0, 3.0]), id_near([300.0, 0.0, 9.0]));
    for (layer, id) in [("wood", near), ("wood", far), ("orchard", 5), ("orchard", 19_000)] {
        for fells in [true, false] {
            if fells { world.remove(layer, id) } else { world.bring_back(layer, id) }.unwrap();
            world.settle();
            for mirror in &mut mirrors {
                let Uploads { added, slots, updated, removed } = mirror.settle(&world);
                assert!(slots <= 1 && updated + removed == 1 && added <= slots, "{layer} {id}");
            }
        }
    }
    mirrors.iter_mut().for_each(|mirror| mirror.check(&world));
}

#[test]
fn a_new_fade_updates_the_parts_and_uploads_no_instance() {
    let mut world = wood();
    let mut mirrors = each_mirror(&world);
    let mut layer = world.layer("wood").unwrap().clone();
    layer.fade = Some(Fade::new(100.0, 150.0));
    world.set_layer(layer).unwrap();
    world.settle();
    for mirror in &mut mirrors {
        let uploads = mirror.settle(&world);
        assert!(uploads.updated > 0 && uploads.slots == 0);
        mirror.check(&world);
    }
}

#[test]
fn a_budget_spreads_the_uploads_over_frames_and_the_nearest_come_first() {
    let mut world = wood();
    world.remove_placed(world.placed_named("orchard").unwrap()).unwrap();
    let mut mirror = DrawMirror::new(|def| (def.grouping, def.budget) = (Grouping::Plain, 40_000));
    mirror.look_from([190.0, 2.0, 60.0]);
    mirror.sync(&world);
    let is_around = |[low, high]: [[f64; 3]; 2]| {
        low[0] < 190.0 && high[0] > 190.0 && low[2] < 60.0 && high[2] > 60.0
    };
    assert!(mirror.buffers.values().any(|buffer| is_around(buffer.bounds)));
    let mut frames = 1;
    while !mirror.set.is_settled() {
        assert!(16 * mirror.sync(&world).slots < 40_000 + 16 * 1024);
        frames += 1;
    }
    assert!(frames >= world.stats().instances / (3 * 1024));
    mirror.check(&world);
}

#[test]
fn bounds_hold_each_plant_in_the_strongest_wind() {
    let mut rules = lawn(|layer| layer.radius = 4);
    rules.meshes[0].wind = Some(WindProfile::built_in("grass").unwrap().into());
    let (name, mut def) = (rules.meshes[0].name.clone(), def(Workers::Inline, 500));
    let reach = |wind: Option<WindDef>, def: &mut WorldDef| {
        def.wind = wind;
        let mut world = World::new(rules.clone(), plain(), def.clone()).unwrap();
        world.add_viewer(Viewer::at([0.0; 3])).unwrap();
        world.settle();
        let mut mirror = DrawMirror::new(|_| {});
        mirror.settle(&world);
        let bound = world.wind().map_or(0.0, |wind| wind.frame().greatest_bound(&name));
        let (id, buffer) = mirror.buffers.first_key_value().unwrap();
        let Extent { pivots, max_scale, .. } = mirror.set.part(*id).unwrap().extent();
        ((buffer.bounds[1][1] - pivots[1][1]) / f64::from(max_scale), f64::from(bound))
    };
    let ((still, _), (blown, bound)) =
        (reach(None, &mut def), reach(Some(WindDef::default()), &mut def));
    assert!(bound > 0.05 && blown >= still + bound, "{still} {blown} {bound}");
}

#[test]
fn a_write_outside_the_slots_or_the_buffer_is_refused_and_any_alignment_works() {
    let (world, mut mirror) = (wood(), DrawMirror::new(|_| {}));
    mirror.settle(&world);
    for part in mirror.set.parts().filter(|part| part.count() > 40) {
        let (mut out, count) = (vec![7; 1 + 48 * 37], part.count());
        assert_eq!(refused(part.write(count - 1..count + 1, [0.0; 3], &mut out)), ["slots"]);
        assert_eq!(refused(part.write(0..38, [0.0; 3], &mut out)), ["out"]);
        assert!(out.iter().all(|&byte| byte == 7));
        part.write(3..40, part.origin(), &mut out[1..]).unwrap();
        assert!(out[1..] == mirror.buffers[&part.id()].bytes[3 * 48..40 * 48]);
        assert_eq!((part.transform(count), part.variation(count)), (None, None));
    }
}
