//! A level whose placed instances are surfaces.

use sward_edit::Sculpt;

use crate::fixtures::*;

const IVY: &str = "
[[surfaces]]
name = 'walls'
placed = 'village'

[[layers]]
name = 'ivy'
on = ['walls']
spacing = 0.5
radius = 400
meshes = [{ mesh = 'tuft' }]
";

#[test]
fn ivy_grows_as_a_saved_level_would_after_its_hut_or_the_ground_is_changed() {
    let mut desk = Desk::of(&(WORLD.replace("GROUND", PNG_GROUND) + IVY));
    let (before, mut hut) = (desk.ids("ivy"), desk.near([80.0, 75.0], 1.0, &["village"]).remove(0));
    desk.level.move_instance(&mut hut, [50.0, 60.0]).unwrap();
    assert!(before.len() > 500 && desk.ids("ivy") != before);
    assert!(desk.near([80.0, 75.0], 4.0, &["ivy"]).is_empty());
    desk.save();

    let before = desk.ids("ivy");
    desk.level.sculpt(Sculpt::Raise, hard(9.0), dot([50.0, 60.0]), 0.5).unwrap();
    assert!(desk.ids("ivy") != before);
    desk.save();

    let leaf = desk.near([50.0, 60.0], 4.0, &["ivy"]).remove(0);
    assert!(desk.level.delete_instance(&leaf).unwrap_err().to_string().contains("on a surface"));
}
