//! Drawing shapes and dragging their points.

use sward::keys::KeyValue;
use sward::{Area, WaterShape};
use sward_edit::{Course, Error, NewShape, ShapeId, ShapeKind};

use crate::fixtures::Desk;

fn id(kind: ShapeKind, index: usize) -> ShapeId {
    ShapeId { kind, index }
}

#[test]
fn dragging_a_point_of_a_row_moves_its_shared_path_and_keeps_the_comments() {
    let mut desk = Desk::new();
    let text = desk.level.text().to_owned();
    desk.level.move_point(id(ShapeKind::Row, 0), 1, [60.0, 60.004]).unwrap();
    assert_eq!(desk.level.text(), text.replace("[60, 20], # The bend.", "[60, 60.0], # The bend."));
    assert!(!desk.near([60.0, 60.0], 12.0, &["avenue"]).is_empty());
    assert!(desk.near([60.0, 60.0], 2.0, &["wood", "lawn"]).is_empty());
    assert_eq!(desk.save(), ["world.toml"]);
}

#[test]
fn a_rivers_levels_keep_in_step_with_the_points_of_its_path() {
    let (mut desk, road) = (Desk::new(), id(ShapeKind::Path, 0));
    let text = desk.level.text().to_owned();
    desk.level.insert_point(road, 1, [22.5, 12.5]).unwrap();
    let expected = text.replace("# The gate.\n", "# The gate.\n  [22.5, 12.5],\n");
    assert_eq!(desk.level.text(), expected.replace("[3, 2, 1]", "[3, 2.75, 2, 1]"));
    desk.level.remove_point(road, 1).unwrap();
    assert_eq!(desk.level.text(), text);
    desk.level.insert_point(road, 3, [120.0, 15.0]).unwrap();
    desk.level.remove_point(road, 0).unwrap();
    desk.level.set_river_level(id(ShapeKind::Water, 0), 2, 0.5).unwrap();
    assert!(
        desk.level
            .text()
            .contains("points = [\n  [60, 20], # The bend.\n  [110, 15],\n  [120.0, 15.0],\n]")
    );
    assert_eq!(desk.level.shape(id(ShapeKind::Water, 0)).unwrap().levels, [2.0, 1.0, 0.5]);
}

#[test]
fn each_kind_of_shape_is_drawn_and_removed_without_a_trace() {
    let mut desk = Desk::new();
    let (text, plain) = (desk.level.text().to_owned(), desk.digest());
    let points = vec![[20.0, 50.0], [60.0, 50.0], [60.0, 90.0], [20.0, 90.0]];
    let kinds =
        [NewShape::Row("hut".into(), 9.0), NewShape::Clearing, NewShape::Road(8.0), NewShape::Path];
    for new in kinds.iter().chain(&[NewShape::Lake, NewShape::River(9.0), NewShape::Sea]) {
        let shape = desk.level.add_shape(new, &Course::Points(points.clone())).unwrap();
        assert_eq!(
            desk.level.shape(shape).unwrap().points.len(),
            if *new == NewShape::Sea { 0 } else { 4 }
        );
        assert_eq!(desk.digest() == plain, *new == NewShape::Path, "{new:?}");
        desk.save();
        desk.level.remove_shape(shape).unwrap();
        assert_eq!((desk.level.text().to_owned(), desk.digest()), (text.clone(), plain));
    }
}

#[test]
fn a_lake_starts_at_its_shore_and_its_keys_can_be_changed() {
    let mut desk = Desk::new();
    let points = vec![[20.0, 50.0], [60.0, 50.0], [60.0, 90.0]];
    let mean = points
        .iter()
        .map(|&at| f64::from(desk.level.ground().sample(at).unwrap().height))
        .sum::<f64>()
        / 3.0;
    let lake = desk.level.add_shape(&NewShape::Lake, &Course::Points(points.clone())).unwrap();
    assert!((desk.level.shape(lake).unwrap().levels[0] - mean).abs() <= 0.005);
    desk.level.set_shape_key(lake, "level", KeyValue::Number(30.0)).unwrap();
    assert_eq!(
        desk.level.settings().rules.waters[1].shape,
        WaterShape::Lake { area: Area::Polygon(points), level: 30.0 }
    );
    assert!(desk.level.set_shape_key(lake, "width", KeyValue::Number(3.0)).is_err());
    assert!(matches!(
        desk.level.set_shape_key(lake, "level", KeyValue::Bool(true)),
        Err(Error::File(_))
    ));
}

#[test]
fn a_circle_is_moved_by_its_center_and_resized_by_its_rim() {
    let (mut desk, well) = (Desk::new(), id(ShapeKind::KeepOut, 1));
    desk.level.move_point(well, 0, [40.0, 90.0]).unwrap();
    assert_eq!(desk.level.settings().rules.keep_outs[1].area, Area::Circle([40.0, 90.0], 6.0));
    desk.level.move_point(well, 1, [43.0, 94.0]).unwrap();
    assert!(desk.level.text().contains("circle = [40.0, 90.0, 5.0] # A well."));
}

#[test]
fn an_edit_with_which_the_level_would_not_load_is_refused() {
    let mut desk = Desk::new();
    let square = Course::Points(vec![[0.0, 0.0], [9.0, 0.0], [9.0, 9.0], [0.0, 9.0]]);
    let (level, road) = (&mut desk.level, id(ShapeKind::Path, 0));
    let clearing = level.add_shape(&NewShape::Clearing, &square).unwrap();
    let text = level.text().to_owned();
    assert!(
        level.move_point(clearing, 0, [20.0, 4.0]).unwrap_err().to_string().contains("`polygon`")
    );
    assert!(
        level.remove_shape(road).unwrap_err().to_string().contains("runs along the path \"road\"")
    );
    assert!(level.add_shape(&NewShape::Lake, &Course::Along("road".into())).is_err());
    assert!(level.add_shape(&NewShape::Road(2.0), &Course::Along("lane".into())).is_err());
    assert!(level.add_shape(&NewShape::Path, &Course::Points(vec![[0.0; 2]])).is_err());
    assert!(
        level.move_point(road, 3, [0.0; 2]).is_err()
            && level.insert_point(road, 4, [0.0; 2]).is_err()
    );
    assert!(
        level.remove_point(id(ShapeKind::KeepOut, 1), 0).is_err()
            && level.remove_shape(id(ShapeKind::Zone, 0)).is_err()
    );
    assert_eq!(level.text(), text);
}

#[test]
fn removing_a_shape_keeps_the_heading_above_it() {
    let text = "format = 1\nground.flat = 0\n\n# Clearings.\n\n# A pit.\n[[keep_out]]\ncircle = [0, 0, 1]\n\n[[keep_out]]\ncircle = [5, 0, 1]\n";
    let mut desk = Desk::of(text);
    desk.level.remove_shape(id(ShapeKind::KeepOut, 0)).unwrap();
    assert_eq!(
        desk.level.text(),
        text.replace("# A pit.\n[[keep_out]]\ncircle = [0, 0, 1]\n\n", "")
    );
}
