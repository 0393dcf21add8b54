//! Infers from the heights of instances which ground they were put on, if the caller has not said.

use super::anchor::refused;
use crate::follow::BaseGround;
use crate::{Anchor, Error, Ground, Transform};

/// A pivot counts as standing on the ground if it is this many meters above it. The range goes from
/// a sunken trunk to the center of a crate.
const STANDS: std::ops::RangeInclusive<f64> = -0.5..=1.0;
/// Heights that differ by less than this many meters count as the same.
const SAME: f64 = 0.01;
const ADVICE: &str =
    "say whether it is on the unedited ground, as in a level, or on the current ground";

/// How far a pivot is above the authored and the current ground. A value is NaN over a hole.
#[derive(Clone, Copy)]
pub(crate) struct Clearance {
    pub(crate) authored: f64,
    pub(crate) current: f64,
}

impl Clearance {
    /// Returns `None` where the ground is not loaded.
    pub(crate) fn of(ground: &Ground, transform: &Transform) -> Option<Self> {
        let above = |base: BaseGround| transform.position[1] - f64::from(base.height());
        let point = transform.on_plane();
        let authored = above(BaseGround::authored(ground, point)?);
        Some(Self { authored, current: above(BaseGround::current(ground, point)?) })
    }

    /// Whether it matters which ground is meant.
    fn differs(self) -> bool {
        (self.authored - self.current).abs() > SAME
            || (self.authored.is_nan() && STANDS.contains(&self.current))
    }
}

/// Says whether all the instances are equally high above the authored ground, and whether they are
/// equally high above the current ground.
fn are_level_with(ground: &Ground, transforms: &[Transform]) -> [bool; 2] {
    let all = transforms.iter().filter_map(|transform| Clearance::of(ground, transform));
    let mut all = all.filter(|one| !(one.authored + one.current).is_nan());
    let (Some(first), mut level) = (all.next(), [true; 2]) else { return [true; 2] };
    for Clearance { authored, current } in all {
        level[0] &= (authored - first.authored).abs() <= SAME;
        level[1] &= (current - first.current).abs() <= SAME;
        if level == [false; 2] {
            break;
        }
    }
    level
}

/// Says whether some instances are on edited ground that is not loaded, and all of those are near
/// the heights that the edits have set. In that case, only the authored heights could tell which
/// ground is meant.
fn may_be_on_unloaded_edits(ground: &Ground, transforms: &[Transform]) -> bool {
    let is_near = |on: &Transform| {
        let first = [0, 1].map(|axis| ground.axes()[axis].locate(on.on_plane()[axis]).0);
        let corners = ground.edits(first, [2, 2]).ok()?;
        let heights = corners.iter().filter_map(|edit| edit.new_height()).map(f64::from);
        let (low, high) = (heights.clone().reduce(f64::min)?, heights.reduce(f64::max)?);
        Some((low + STANDS.start()..=high + STANDS.end()).contains(&on.position[1]))
    };
    let on_edits = transforms.iter().filter(|on| ground.may_be_edited_at(on.on_plane()));
    let unloaded = on_edits.filter(|on| Clearance::of(ground, on).is_none());
    unloaded.filter_map(is_near).reduce(|all, one| all && one).unwrap_or(false)
}

/// Infers the anchor of valid instances that were all put on the same ground. It fails unless all
/// the evidence points to one of the two grounds.
pub(crate) fn infer(ground: &Ground, transforms: &[Transform]) -> Result<Anchor, Error> {
    let on_edits = transforms.iter().filter(|on| ground.may_be_edited_at(on.on_plane()));
    let in_question = on_edits
        .filter_map(|on| Some((on, Clearance::of(ground, on).filter(|both| both.differs())?)));
    let (mut example, mut evidence, mut are_exactly_on) = (None, [false; 2], [true; 2]);
    let mut note = |fits: [bool; 2]| {
        evidence[0] |= fits == [true, false];
        evidence[1] |= fits == [false, true];
    };
    for (transform, clearance) in in_question {
        example.get_or_insert((transform, clearance));
        note([clearance.authored, clearance.current].map(|meters| STANDS.contains(&meters)));
        are_exactly_on[0] &= clearance.authored.abs() <= SAME;
        are_exactly_on[1] &= clearance.current.abs() <= SAME;
    }
    let (example, clearance) = match (example, are_exactly_on) {
        (None, _) if may_be_on_unloaded_edits(ground, transforms) => {
            return refused(format!("it is on edited ground that is not loaded; {ADVICE}"));
        }
        (None, _) | (_, [true, _]) => return Ok(Anchor::UNEDITED),
        (Some(example), _) => example,
    };
    note(are_level_with(ground, transforms));
    match evidence {
        [true, false] => Ok(Anchor::UNEDITED),
        [false, true] => Anchor::on_current(ground, transforms),
        [false, false] if are_exactly_on[1] => Anchor::on_current(ground, transforms),
        _ => {
            let (id, y) = (example.id, example.position[1]);
            let [was, is] = [clearance.authored, clearance.current].map(|meters| y - meters);
            refused(format!(
                "instance {id} is at y = {y:.2}, where the ground was {was:.2} and is now {is:.2}, \
                 and the heights do not show which is meant; {ADVICE}"
            ))
        }
    }
}
