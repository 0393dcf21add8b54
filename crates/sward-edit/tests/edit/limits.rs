//! Each limit of editing, from just inside it and just past it.

use sward_edit::limits::{BRUSH_RADIUS, MASK_SIDE, NEW_GROUND_SIDE};
use sward_edit::{Brush, Error, Sculpt};

use crate::fixtures::{Desk, WORLD, dot};

fn plain() -> Desk {
    Desk::of(&WORLD.replace("GROUND", "flat = 11"))
}

fn refusal(result: Result<(), Error>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn a_brush_is_limited_in_samples_and_in_texels() {
    let (Desk { level, .. }, at) = (&mut Desk::new(), dot([64.0; 2]));
    // The ground's spacing is 2 m, and the soil's is 4 m.
    let [on_ground, on_soil] = [2.0 * BRUSH_RADIUS, 4.0 * BRUSH_RADIUS];
    let raised = level.sculpt(Sculpt::Raise, Brush::new(on_ground + 0.01), at, 0.001);
    assert!(refusal(raised).contains("radius"));
    assert!(
        refusal(level.paint_mask("soil", 1.0, Brush::new(on_soil + 0.01), at)).contains("radius")
    );
    assert!(!level.can_undo());
    level.sculpt(Sculpt::Raise, Brush::new(on_ground), at, 0.001).unwrap();
    level.paint_mask("soil", 1.0, Brush::new(on_soil), at).unwrap();
}

#[test]
fn painting_grows_a_mask_only_so_far() {
    let Desk { level, .. } = &mut plain();
    let mut paint_up_to = |texel: u32| {
        level.paint_mask("soil", 0.5, Brush::new(4.0), dot([4.0 * f64::from(texel - 1), 64.0]))
    };
    assert!(refusal(paint_up_to(MASK_SIDE)).contains("8194 by 33 texels"));
    paint_up_to(MASK_SIDE - 1).unwrap();
}

#[test]
fn a_plain_is_given_only_so_many_samples() {
    let (Desk { level, .. }, side) = (&mut plain(), f64::from(NEW_GROUND_SIDE));
    assert!(refusal(level.bound_ground([0.0, 0.0, side, 9.0])).contains("8194"));
    level.bound_ground([0.0, 0.0, side - 1.0, 9.0]).unwrap();
    assert_eq!(level.ground().size(), Some([NEW_GROUND_SIDE, 10]));
}
