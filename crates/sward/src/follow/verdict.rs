//! The follow rule. Scattered instances, placed ones and actors all go through [`judge`].

use super::transform::Pose;
use super::{FollowMode, FollowRule, Followed, Reason, Transform};
use crate::ground::Footing;
use crate::quaternion::{Quaternion, then};
use crate::scatter::narrowed;
use crate::simd::{Floats, Ints, Lanes, Mask, Scalar};
use crate::trig::{sin_degrees, tan_degrees};

/// A rule, worked out into the constants that are compared.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Limits {
    pub(crate) mode: FollowMode,
    /// The square of the steepest gradient.
    steepness: f32,
    margin: f32,
    /// If it aligns: the sine and cosine of half the greatest tilt.
    pub(crate) tilt: Option<[f32; 2]>,
}

/// What the rule says of an instance, in each lane.
pub(crate) struct Verdict<L: Lanes> {
    /// Whether it stands on the current ground. If not, it is where it was authored.
    pub(crate) moves: Mask<L>,
    /// Whether it also turns with the normal, if the rule aligns.
    pub(crate) turns: Mask<L>,
    /// 0 if it is shown, or else the [code](Reason::from_code) of a reason.
    pub(crate) hidden: Ints<L>,
}

/// `shift` is the farthest that the ground has risen or sunk under any of its ground points.
#[inline(always)]
pub(crate) fn judge<L: Lanes>(
    limits: &Limits,
    before: Footing<L>,
    now: Footing<L>,
    shift: Floats<L>,
) -> Verdict<L> {
    let lanes = shift.lanes();
    let [x, z] = now.gradient;
    let has_ground = now.height.is_number();
    let same_normal = x.equals(before.gradient[0]) & z.equals(before.gradient[1]);
    let as_authored = has_ground & same_normal & shift.equals(lanes.float(0.0));
    let reacts =
        before.height.is_number() & !as_authored & lanes.all(limits.mode != FollowMode::Stay);

    let reason = |applies: Mask<L>, reason: Reason, otherwise| {
        (reacts & applies).pick_ints(lanes.int(reason as i32), otherwise)
    };
    let cleared = reason(lanes.float(limits.margin).less(shift), Reason::Cleared, lanes.int(0));
    let steep = reason(lanes.float(limits.steepness).less(x * x + z * z), Reason::Slope, cleared);
    let moves = reacts & has_ground;
    Verdict { moves, turns: moves & !same_normal, hidden: reason(!has_ground, Reason::Hole, steep) }
}

/// A rotation that was authored on the ground `before`, turned as the normal has turned since.
#[inline(always)]
pub(crate) fn turned<L: Lanes>(
    [x, y, z, w]: Quaternion<L>,
    before: Lean<L>,
    now: Lean<L>,
) -> Quaternion<L> {
    let ([a, b, c], [d, e, f]) = (now, before);
    let turn = [a * f - c * d, a * e - b * d, b * f - c * e, c * f + (a * d + b * e)];
    then([flushed(x), flushed(y), flushed(z), flushed(w)], turn)
}

/// The X, Z and W of a quaternion that has no Y.
pub(crate) type Lean<L> = [Floats<L>; 3];

/// What turns +Y to the ground's normal by the shortest way, but no further than a limit.
#[inline(always)]
pub(crate) fn lean<L: Lanes>([x, z]: [Floats<L>; 2], [sin, cos]: [f32; 2]) -> Lean<L> {
    // With n = √(1 + steepness), the quaternion is (-z, 0, x, n + 1) over √(2n(n + 1)).
    let (lanes, steepness) = (x.lanes(), x * x + z * z);
    let n = (steepness + 1.0).sqrt();
    let norm_squared = (n + n) * (n + 1.0);
    let too_far = (norm_squared * (sin * sin) + 1e-18).less(steepness);
    let length = too_far.pick(lanes.float(sin), lanes.float(1.0));
    let factor = length / too_far.pick(steepness, norm_squared).sqrt();
    [flushed(-z * factor), flushed(x * factor), too_far.pick(lanes.float(cos), (n + 1.0) * factor)]
}

/// A part too small to matter becomes zero, so that no product is subnormal.
#[inline(always)]
fn flushed<L: Lanes>(part: Floats<L>) -> Floats<L> {
    part.abs().less(part.lanes().float(1e-7)).pick(part.lanes().float(0.0), part)
}

impl Limits {
    pub(crate) fn of(rule: &FollowRule) -> Self {
        let gradient = narrowed(tan_degrees(rule.slope_limit));
        let half_tilt = [rule.max_tilt / 2.0, 90.0 - rule.max_tilt / 2.0];
        let clears = rule.mode == FollowMode::Clear;
        Self {
            mode: rule.mode,
            // Never zero, so that a subnormal square passes whether or not the host flushes it.
            steepness: (gradient * gradient).max(f32::MIN_POSITIVE),
            margin: if clears { narrowed(rule.clear_margin) } else { f32::INFINITY },
            tilt: rule.align.then(|| half_tilt.map(|degrees| narrowed(sin_degrees(degrees)))),
        }
    }

    /// The rule for one thing that stands on its pivot.
    pub(crate) fn apply(
        &self,
        authored: &Transform,
        before: Footing<Scalar>,
        now: Footing<Scalar>,
    ) -> Followed {
        let rise = now.height - before.height;
        let verdict = judge(self, before, now, rise.abs());
        let mut pose = authored.pose();
        if verdict.moves.any() {
            pose = pose.raised(rise.get());
        }
        if let Some(limit) = self.tilt.filter(|_| verdict.turns.any()) {
            let leans = [before, now].map(|footing| lean(footing.gradient, limit));
            let rotation = pose.rotation.map(|part| Scalar.float(part));
            pose.rotation = turned(rotation, leans[0], leans[1]).map(Floats::get);
        }
        let hidden = Reason::from_code(verdict.hidden.get());
        Followed { transform: authored.in_pose(pose), hidden }
    }
}

impl Pose {
    /// By zero it keeps its bits, even those of a negative zero.
    #[inline(always)]
    pub(super) fn raised(self, by: f32) -> Self {
        Self { y: if by == 0.0 { self.y } else { self.y + f64::from(by) }, ..self }
    }
}
