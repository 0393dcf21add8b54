//! The follow rule. Scattered instances, placed ones and actors all go through [`evaluate`].

use super::BaseGround;
use crate::ground::{Footing, Side};
use crate::math::quaternion::{Quaternion, then};
use crate::math::{Bools, Floats, Ints, Lanes, Scalar, flush_to_f32, tan_degrees};
use crate::{FollowMode, FollowRule, Ground, GroundSample, Reason, Transform};

/// The result of the follow rule for one instance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Followed {
    /// Where it stands. This is on the current ground even if it is hidden, and as authored if
    /// there is no ground under it.
    pub transform: Transform,
    /// Why it is hidden, if it is.
    pub hidden: Option<Reason>,
}

impl FollowRule {
    /// Applies the rule to one instance, for a host that does its own bookkeeping. `before` is the
    /// ground under its pivot when it was authored, and `now` is the current ground there.
    /// [`FollowMode::Regrow`] counts as `Follow` here.
    ///
    /// ```
    /// use sward::{FollowRule, Ground, Transform};
    ///
    /// let mut ground = Ground::flat(Default::default(), 10.0)?;
    /// let (tree, before) = (Transform::new(0, [0.0, 9.75, 0.0]), ground.sample([0.0, 0.0]));
    /// ground.edit().raise([0.0, 0.0], 8.0, 2.0)?;
    /// let followed = FollowRule::default().apply(&tree, before, ground.sample([0.0, 0.0]));
    /// assert_eq!((followed.transform.position[1], followed.hidden), (11.75, None));
    /// # Ok::<(), sward::Error>(())
    /// ```
    pub fn apply(
        &self,
        authored: &Transform,
        before: Option<GroundSample>,
        now: Option<GroundSample>,
    ) -> Followed {
        RuleLimits::of(self).apply(authored, Footing::of(before), Footing::of(now))
    }
}

/// A follow rule, converted to the constants that [`evaluate`] compares with.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct RuleLimits {
    pub(crate) mode: FollowMode,
    /// The square of the steepest gradient that is allowed.
    steepness: f32,
    margin: f32,
    /// `None` if instances do not align with the ground.
    pub(crate) tilt: Option<Tilt>,
}

/// The largest allowed tilt, as the square of its tangent and the tangent of half the angle.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Tilt {
    steepness: f32,
    half_tangent: f32,
}

/// The rule's result for one instance in each SIMD lane.
pub(crate) struct RuleResult<L: Lanes> {
    /// Whether it moves to the current ground. If not, it stays where it was authored.
    pub(crate) moves: Bools<L>,
    /// Whether the ground's normal has changed, so that it rotates if the rule aligns it.
    pub(crate) turns: Bools<L>,
    /// 0 if it is shown, or else the [code](Reason::from_code) of a reason.
    pub(crate) hidden: Ints<L>,
}

/// Decides whether instances move, rotate or hide. `shift` is the farthest that the ground has
/// risen or sunk under any of an instance's ground points.
#[inline(always)]
pub(crate) fn evaluate<L: Lanes>(
    limits: &RuleLimits,
    before: Footing<L>,
    now: Footing<L>,
    shift: Floats<L>,
) -> RuleResult<L> {
    let lanes = shift.lanes();
    let [x, z] = now.gradient;
    let has_ground = now.height.is_number();
    let same_normal = x.equals(before.gradient[0]) & z.equals(before.gradient[1]);
    let as_authored = has_ground & same_normal & shift.equals(lanes.float(0.0));
    let reacts =
        before.height.is_number() & !as_authored & lanes.all(limits.mode != FollowMode::Stay);

    let reason = |applies: Bools<L>, reason: Reason, otherwise| {
        (reacts & applies).pick_ints(lanes.int(reason as i32), otherwise)
    };
    let cleared = reason(lanes.float(limits.margin).less(shift), Reason::Cleared, lanes.int(0));
    let steep = reason(lanes.float(limits.steepness).less(x * x + z * z), Reason::Slope, cleared);
    let moves = reacts & has_ground;
    let hidden = reason(!has_ground, Reason::Hole, steep);
    RuleResult { moves, turns: moves & !same_normal, hidden }
}

impl<L: Lanes> RuleResult<L> {
    /// Returns what to add to the authored height of an instance that stands on its pivot. For one
    /// that does not move it is -0, because adding that changes no bit of any number.
    #[inline(always)]
    pub(crate) fn rise(&self, before: Footing<L>, now: Footing<L>) -> Floats<L> {
        self.moves.pick(now.height - before.height, now.height.lanes().float(-0.0))
    }
}

/// A tilt, as the X, Z and W of a quaternion whose Y is zero. It need not be normalized.
pub(crate) type Lean<L> = [Floats<L>; 3];

/// Returns the shortest rotation from +Y to the normal of a ground with this gradient, limited to
/// the largest tilt.
#[inline(always)]
pub(crate) fn lean<L: Lanes>([x, z]: [Floats<L>; 2], limit: Tilt) -> Lean<L> {
    // The quaternion is (-z, 0, x, √(1 + steepness) + 1). At the limit, the length of its X and Z
    // over its W is the tangent of half the largest tilt.
    let (lanes, steepness) = (x.lanes(), x * x + z * z);
    let too_far = lanes.float(limit.steepness).less(steepness);
    let one = too_far.pick(lanes.float(0.0), lanes.float(1.0));
    let factor = too_far.pick(lanes.float(limit.half_tangent), one);
    [-z * factor, x * factor, (steepness + one).sqrt() + one]
}

/// Returns the rotation that undoes the first lean, and then applies the second.
#[inline(always)]
pub(crate) fn turn_between<L: Lanes>([d, e, f]: Lean<L>, [a, b, c]: Lean<L>) -> Quaternion<L> {
    let [x, y, z, w] = [a * f - c * d, a * e - b * d, b * f - c * e, c * f + (a * d + b * e)];
    let factor = x.lanes().float(1.0) / ((x * x + y * y) + (z * z + w * w)).sqrt();
    [flushed(x * factor), flushed(y * factor), flushed(z * factor), flushed(w * factor)]
}

/// Applies a turn on top of an authored rotation.
#[inline(always)]
pub(crate) fn turned<L: Lanes>([x, y, z, w]: Quaternion<L>, turn: Quaternion<L>) -> Quaternion<L> {
    then([flushed(x), flushed(y), flushed(z), flushed(w)], turn)
}

/// Sets a component that is too small to matter to zero, so that no product is subnormal.
#[inline(always)]
fn flushed<L: Lanes>(part: Floats<L>) -> Floats<L> {
    part.abs().less(part.lanes().float(1e-7)).pick(part.lanes().float(0.0), part)
}

impl RuleLimits {
    /// Applies the rule to one instance on a ground. With no ground, following is off and it stands
    /// as authored. Returns `None` if the ground under it is not loaded.
    pub(crate) fn apply_on(
        &self,
        ground: Option<&Ground>,
        authored: &Transform,
        anchor: Option<BaseGround>,
    ) -> Option<Followed> {
        let Some(ground) = ground.filter(|_| self.mode != FollowMode::Stay) else {
            return Some(Followed { transform: *authored, hidden: None });
        };
        let read = |side| ground.footing(side, authored.on_plane());
        let now = read(Side::Current)?;
        let anchored = anchor.map(|base| Footing::from_numbers(base.before(now.get()[0])));
        Some(self.apply(authored, anchored.or_else(|| read(Side::Authored))?, now))
    }

    pub(crate) fn of(rule: &FollowRule) -> Self {
        let gradient = flush_to_f32(tan_degrees(rule.slope_limit));
        let [tangent, half_tangent] =
            [1.0, 0.5].map(|share| tan_degrees(share * rule.max_tilt) as f32);
        let clears = rule.mode == FollowMode::Clear;
        Self {
            mode: rule.mode,
            // This is never zero, so a subnormal square passes whether or not the host's CPU
            // flushes it to zero.
            steepness: (gradient * gradient).max(f32::MIN_POSITIVE),
            margin: if clears { flush_to_f32(rule.clear_margin) } else { f32::INFINITY },
            // Less than a thousandth of a degree is invisible, and would underflow an `f32`.
            tilt: (rule.align && rule.max_tilt >= 1e-3)
                .then_some(Tilt { steepness: tangent * tangent, half_tangent }),
        }
    }

    /// Applies the rule to one instance that stands on its pivot.
    pub(crate) fn apply(
        &self,
        authored: &Transform,
        before: Footing<Scalar>,
        now: Footing<Scalar>,
    ) -> Followed {
        let result = evaluate(self, before, now, (now.height - before.height).abs());
        let mut pose = authored.pose();
        pose.y += f64::from(result.rise(before, now).get());
        if let Some(limit) = self.tilt.filter(|_| result.turns.any()) {
            let turn = turn_between(lean(before.gradient, limit), lean(now.gradient, limit));
            let rotation = pose.rotation.map(|part| Scalar.float(part));
            pose.rotation = turned(rotation, turn).map(Floats::get);
        }
        let hidden = Reason::from_code(result.hidden.get());
        Followed { transform: authored.in_pose(pose), hidden }
    }
}
