//! Placing, moving, turning and deleting single instances.

use sward_edit::{Error, Paint};

use crate::fixtures::{Desk, PNG_GROUND, WORLD, dot, hard};

#[test]
fn deleting_a_scattered_instance_takes_away_that_one_alone() {
    let mut desk = Desk::new();
    for layer in ["wood", "lawn"] {
        for picked in desk.near([60.0, 70.0], 50.0, &[layer]).into_iter().take(12) {
            let mut expected = desk.ids(layer);
            assert!(expected.remove(&picked.transform.id));
            desk.level.delete_instance(&picked).unwrap();
            assert_eq!(desk.ids(layer), expected);
        }
    }
    assert_eq!(desk.save(), ["world.toml"]);
}

#[test]
fn nothing_takes_the_place_of_a_deleted_instance_where_its_layer_is_painted_in() {
    let mut desk = Desk::new();
    desk.level.paint("wood", Paint::In, hard(100.0), dot([64.0; 2])).unwrap();
    let painted = desk.ids("wood-painted");
    for picked in desk.near([30.0, 70.0], 20.0, &["wood"]) {
        desk.level.delete_instance(&picked).unwrap();
    }
    assert_eq!(desk.ids("wood-painted"), painted);
}

#[test]
fn a_scattered_instance_that_is_moved_becomes_a_placed_one_that_looks_the_same() {
    let mut desk = Desk::new();
    let before = desk.digest();
    let tree =
        desk.near([30.0, 70.0], 20.0, &["wood"]).into_iter().find(|one| one.mesh == "oak").unwrap();
    let (mut picked, [x, y, z]) = (tree.clone(), tree.transform.position);
    desk.level.begin_stroke();
    desk.level.move_instance(&mut picked, [x, z]).unwrap();
    let twin = desk.near([x, z], 0.01, &["wood", "placed-oak"]);
    assert!(
        twin.len() == 1
            && twin[0].layer == "placed-oak"
            && (twin[0].transform.position[1] - y).abs() < 0.01
    );
    let dot: f32 =
        twin[0].transform.rotation.iter().zip(tree.transform.rotation).map(|(a, b)| a * b).sum();
    assert!(
        dot.abs() > 0.99999 && (twin[0].transform.scale[0] - tree.transform.scale[0]).abs() < 0.001
    );
    desk.level.move_instance(&mut picked, [100.0, 100.0]).unwrap();
    assert_eq!(desk.near([100.0, 100.0], 0.01, &["placed-oak"]).len(), 1);
    assert_eq!(desk.save(), ["placed-oak.csv", "world.toml"]);
    assert!(desk.level.settings().placed.last().unwrap().collision);
    assert!(desk.level.undo().unwrap() && desk.digest() == before);
}

#[test]
fn a_plain_csv_is_rewritten_with_ids_so_that_a_deletion_renumbers_nothing() {
    let mut desk = Desk::new();
    let [first, mut second, mut third] = [[20.0, 40.0], [24.0, 44.0], [90.0, 90.0]]
        .map(|at| desk.near(at, 1.0, &["stones"]).remove(0));
    desk.level.delete_instance(&first).unwrap();
    desk.level.turn_instance(&mut second, -20.0).unwrap();
    desk.level.resize_instance(&mut third, 1.5).unwrap();
    // The ground is 5 times 500 levels higher there, and the ripples are the same.
    desk.level.move_instance(&mut third, [100.0, 90.0]).unwrap();
    assert_eq!(desk.save(), ["stones.csv"]);
    assert_eq!(
        desk.text("stones.csv"),
        "id,x,y,z,yaw,scale\n1,24,12.5,44,352.25,1\n2,100,23.5259,90,0,1.5\n"
    );
    assert!(matches!(desk.level.delete_instance(&first), Err(Error::Rules(sward::Error::StaleId))));
}

#[test]
fn a_new_instance_joins_the_group_of_its_mesh_and_a_csv_with_other_columns_is_kept() {
    let mut desk = Desk::new();
    let hut = desk.level.place("hut", [50.0, 50.123_456], 90.0, 1.0).unwrap();
    let id = hut.transform.id;
    assert_eq!(hut.layer, "village");
    assert_eq!(desk.save(), ["data/village-edited.csv", "world.toml"]);
    assert_eq!(
        desk.text("data/village-edited.csv"),
        format!("id,x,z,yaw,scale\n0,70.5,70,0,1\n1,80,75,0,1\n{id},50,50.123,90,1\n")
    );
    assert!(desk.text("world.toml").contains(
        "# file = 'data/village.csv' # Ann's list.\nfile = \"data/village-edited.csv\"\n"
    ));
}

#[test]
fn a_new_instance_does_not_get_the_id_of_one_that_an_earlier_save_deleted() {
    let mut desk = Desk::new();
    let first = desk.level.place("hut", [50.0, 50.0], 0.0, 1.0).unwrap();
    desk.save();
    desk.level.delete_instance(&first).unwrap();
    desk.save();
    let later =
        [(); 2].map(|()| desk.level.place("hut", [30.0, 50.0], 0.0, 1.0).unwrap().transform.id);
    assert!(!later.contains(&first.transform.id) && later[0] != later[1]);
}

#[test]
fn a_layer_that_avoids_a_group_follows_its_instances() {
    let (mut desk, at) = (Desk::new(), [100.0, 50.0]);
    desk.level.paint("lawn", Paint::In, hard(100.0), dot([64.0; 2])).unwrap();
    let lawn = |desk: &mut Desk| desk.near(at, 4.0, &["lawn", "lawn-painted"]);
    let before = lawn(&mut desk);
    assert!(!before.is_empty());
    let mut hut = desk.level.place("hut", at, 0.0, 2.0).unwrap();
    assert!(lawn(&mut desk).is_empty());
    desk.save();
    desk.level.move_instance(&mut hut, [20.0, 70.0]).unwrap();
    assert_eq!(lawn(&mut desk), before);
    desk.save();
}

#[test]
fn what_cannot_be_placed_or_moved_is_refused_and_changes_nothing() {
    let mut desk = Desk::new();
    let mut tree = desk.near([30.0, 70.0], 20.0, &["wood"]).remove(0);
    let in_row = desk.near([60.0, 20.0], 20.0, &["avenue"]).remove(0);
    let level = &mut desk.level;
    assert!(
        level.place("elm", [9.0; 2], 0.0, 1.0).is_err()
            && level.place("oak", [-9.0; 2], 0.0, 1.0).is_err()
    );
    assert!(
        level.place("oak", [9.0; 2], f64::NAN, 1.0).is_err()
            && level.place("oak", [9.0; 2], 0.0, 0.0).is_err()
    );
    assert!(
        level.move_instance(&mut tree, [500.0, 0.0]).is_err()
            && level.resize_instance(&mut tree, 0.0001).is_err()
    );
    assert!(
        level
            .delete_instance(&in_row)
            .unwrap_err()
            .to_string()
            .contains("part of the row \"avenue\"")
    );
    assert!(!level.is_unsaved() && tree.layer == "wood");
}

#[test]
fn a_layer_that_avoids_a_group_follows_an_instance_that_is_moved() {
    let text = WORLD.replace("GROUND", PNG_GROUND);
    let mut desk =
        Desk::of(&text.replace(
            "{ layer = 'wood', d",
            "{ layer = 'stones', distance = 9 }, { layer = 'wood', d",
        ));
    let lawn_at = |desk: &mut Desk, at| desk.near(at, 9.0, &["lawn"]).len();
    let tuft = desk.near([64.0; 2], 30.0, &["lawn"]).remove(0).transform.position;
    let (from, to) = ([90.0, 90.0], [tuft[0], tuft[2]]);
    assert!(lawn_at(&mut desk, from) == 0 && lawn_at(&mut desk, to) > 0);

    let mut stone = desk.near(from, 1.0, &["stones"]).remove(0);
    desk.level.move_instance(&mut stone, to).unwrap();
    assert_eq!(lawn_at(&mut desk, to), 0);
    desk.level.set_layer_key("wood", "density", sward::keys::KeyValue::Number(0.6)).unwrap();
    assert_eq!(lawn_at(&mut desk, to), 0);
    desk.save();
}
