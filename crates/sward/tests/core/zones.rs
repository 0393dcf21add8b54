//! Edge cases of zones, which random worlds seldom hit.

use sward::*;
use sward_scenes::{Random, Scene};

use crate::fixtures::*;

/// Which whole meters of the row z = 0 grow, from x = 0 to 20.
fn row(zones: &[Zone], filter: impl FnOnce(&mut ZoneFilter)) -> String {
    let mut rules = lawn(on_whole_meters);
    filter(&mut rules.layers[0].zone);
    rules.zones = zones.to_vec();
    let found = placements(&rules, &plain(), Region::Rect([0.0, 0.0, 21.0, 1.0]));
    (0..=20).map(|x| if found.iter().any(|p| p.cell() == [x, 0]) { '#' } else { '.' }).collect()
}

fn room(x0: f64, x1: f64, tag: &str) -> Zone {
    Zone::new(ZoneShape::Rect([x0, -5.0, x1, 5.0])).tagged(tag)
}

fn corridor(x: f64, width: f64) -> Zone {
    Zone::new(ZoneShape::Path(vec![[x, -9.0], [x, -9.0], [x, 9.0]], width))
}

#[test]
fn a_room_holds_its_outline_and_wins_over_a_corridor() {
    let zones = [room(2.0, 6.0, "crypt"), corridor(7.0, 6.0)];
    assert_eq!(row(&zones, |f| f.kind = Some(ZoneKind::Room)), "..#####..............");
    assert_eq!(row(&zones, |f| f.kind = Some(ZoneKind::Corridor)), ".......####..........");
    assert_eq!(row(&zones, |f| f.kind = Some(ZoneKind::Wall)), "##.........##########");
}

#[test]
fn a_wall_takes_the_tags_of_the_nearest_room_and_of_both_when_they_tie() {
    let zones = [room(2.0, 4.0, "crypt"), room(12.0, 18.0, "garden")];
    let walls =
        |tag: &str| row(&zones, |f| (f.kind, f.tags) = (Some(ZoneKind::Wall), vec![tag.into()]));
    assert_eq!(walls("crypt"), "##...####............");
    assert_eq!(walls("garden"), "........####.......##");
    assert_eq!(
        row(&zones, |f| f.tags = vec!["cellar".into(), "crypt".into()]),
        "#########............"
    );
    assert_eq!(row(&[], |f| f.tags = vec!["crypt".into()]), ".".repeat(21));
    assert_eq!(row(&[], |f| f.kind = Some(ZoneKind::Wall)), "#".repeat(21));
}

#[test]
fn bands_include_their_ends_and_limit_a_layer_to_what_they_measure() {
    let zones = [room(0.0, 10.0, "crypt"), corridor(16.0, 8.0)];
    assert_eq!(row(&zones, |f| f.from_center = Some([0.0, 0.4])), "...#####.............");
    assert_eq!(row(&zones, |f| f.from_center = Some([1.0, 1.0])), "#.........#..........");
    assert_eq!(row(&zones, |f| f.from_edge = Some([0.0, 0.25])), "............##.....##");
    let both = |f: &mut ZoneFilter| (f.from_center, f.from_edge) = (Some([0.0; 2]), Some([1.0; 2]));
    assert_eq!(row(&zones, both), ".....#..........#....");
}

#[test]
fn the_verge_of_one_corridor_stays_out_of_the_middle_of_another() {
    let zones = [corridor(6.0, 8.0), corridor(10.0, 8.0)];
    assert_eq!(row(&zones, |f| f.from_edge = Some([0.0, 0.25])), "..##.........##......");
}

#[test]
fn a_ray_in_a_concave_room_is_measured_to_the_next_wall_beyond_the_point() {
    // A U on its side, whose centroid, at x = 10, is outside it. The last point repeats the first.
    let outline = [[0, -2], [4, -2], [4, 8], [16, 8], [16, -2], [20, -2], [20, 9], [0, 9], [0, -2]];
    let mut corners: Vec<_> = outline.iter().map(|corner| corner.map(f64::from)).collect();
    let centroid_z = (2.0 * 44.0 * 3.5 + 12.0 * 8.5) / 100.0;
    corners.iter_mut().for_each(|corner| corner[1] -= centroid_z);
    let zones = [Zone::new(ZoneShape::Polygon(corners))];
    assert_eq!(row(&zones, |f| f.from_center = Some([0.65, 0.85])), "..##.............##..");
}

#[test]
fn far_outside_a_dungeon_walls_still_take_the_nearest_rooms_tags() {
    let random = &mut Random(4);
    let mut scene = Scene { rules: lawn(|_| {}), ground: plain(), center: [0.0; 2] };
    scene.rules.zones = (0..60).map(|_| random.zone([0.0; 2])).collect();
    let layer = &mut scene.rules.layers[0];
    (layer.spacing, layer.radius, layer.zone.tags) = (60.0, 40, vec!["crypt".into()]);
    let [grown, empty, _] = crate::against_reference::compare(&scene);
    assert!(grown > 500 && empty > 500, "{grown} grew and {empty} did not");
}

#[test]
fn among_a_thousand_zones_the_index_misses_none() {
    let random = &mut Random(9);
    let mut scene = Scene { rules: lawn(|_| {}), ground: plain(), center: [0.0; 2] };
    scene.rules.zones = (0..1000)
        .map(|_| random.near([0.0; 2], 600.0))
        .collect::<Vec<_>>()
        .into_iter()
        .map(|at| random.zone(at))
        .collect();
    for kind in [ZoneKind::Room, ZoneKind::Corridor, ZoneKind::Wall] {
        let layer = &mut scene.rules.layers[0];
        (layer.spacing, layer.radius, layer.zone.kind, layer.zone.tags) =
            (25.0, 14, Some(kind), vec!["crypt".into()]);
        let [grown, empty, _] = crate::against_reference::compare(&scene);
        assert!(grown > 5 && empty > 5, "{kind:?}: {grown} grew and {empty} did not");
    }
}
