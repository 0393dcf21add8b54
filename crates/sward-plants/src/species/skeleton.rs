//! Grows a trunk, its branches and their twigs, and finds places for leaf cards.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::habits::{Cards, Habit, Limbs};
use crate::random::Random;
use crate::sketch::Hold;

#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub(super) at: Vec3,
    pub(super) way: Vec3,
    pub(super) radius: f32,
    pub(super) hold: Hold,
}

pub(super) struct Limb {
    /// 0 for the trunk.
    pub(super) depth: usize,
    pub(super) length: f32,
    /// Evenly spaced.
    pub(super) joints: Vec<Joint>,
}

pub(super) struct Card {
    pub(super) foot: Joint,
    /// To its tip, and to its right edge.
    pub(super) along: Vec3,
    pub(super) across: Vec3,
    pub(super) tint: Vec3,
}

fn between(values: &[f32], share: f32) -> f32 {
    let place = share * (values.len() - 1) as f32;
    let index = (place as usize).min(values.len() - 2);
    values[index] + (values[index + 1] - values[index]) * (place - index as f32)
}

impl Limb {
    fn grow(
        foot: Joint,
        depth: usize,
        length: f32,
        wander: f32,
        pull: [f32; 2],
        random: &mut Random,
    ) -> Self {
        let (steps, mut joint) = ([16, 6, 3][depth], foot);
        let mut joints = Vec::new();
        for step in 0..=steps {
            let share = step as f32 / steps as f32;
            // Its cross-section falls about as its children take it away.
            joint.radius = foot.radius * (1.0 - 0.97 * share).powf(0.8);
            if depth > 0 {
                joint.hold.arms[depth - 1] = joint.at - foot.at;
            }
            joints.push(joint);
            joint.at += joint.way * length / steps as f32;
            let turn = random.direction() * wander * (0.5 + share) / (steps as f32).sqrt();
            joint.way =
                (joint.way + turn + Vec3::Y * between(&pull, share) / steps as f32).normalize();
        }
        Self { depth, length, joints }
    }

    pub(super) fn joint_at(&self, share: f32) -> Joint {
        let place = share * (self.joints.len() - 1) as f32;
        let index = (place as usize).min(self.joints.len() - 2);
        let ([a, b], share) = ([self.joints[index], self.joints[index + 1]], place - index as f32);
        let arms = [0, 1].map(|level| a.hold.arms[level].lerp(b.hold.arms[level], share));
        let radius = a.radius + (b.radius - a.radius) * share;
        Joint { at: a.at.lerp(b.at, share), radius, hold: Hold { arms, ..a.hold }, ..a }
    }

    fn children(&self, rules: &Limbs, girth: f32, random: &mut Random) -> Vec<Self> {
        let count = (rules.per_meter * self.length * (1.0 - rules.start) + random.share()) as usize;
        // Each run of five takes all five sides in an order of its own, or the crown would spiral.
        let mut sides = [0, 1, 2, 3, 4];
        let mut child = |index: usize| {
            if index.is_multiple_of(5) {
                sides.sort_by_cached_key(|_| random.bits());
            }
            let share = (index as f32 + random.share()) / count as f32;
            let mut foot = self.joint_at(rules.start + (1.0 - rules.start) * share);
            let level = foot.way.cross(Vec3::Y).try_normalize().filter(|_| self.depth > 0);
            let beside = level.unwrap_or(foot.way.any_orthonormal_vector());
            let turn = (sides[index % 5] as f32 + random.share()) * TAU / 5.0;
            let around = Quat::from_axis_angle(foot.way, turn) * beside;
            let flat = beside * if index.is_multiple_of(2) { 1.0 } else { -1.0 };
            let side = around.lerp(flat, rules.flatness).normalize_or(beside);
            let angle = (between(&rules.angle, share) + random.within(9.0)).to_radians();
            let ragged = 1.0 + rules.raggedness * random.between(-1.0, 0.5);
            let length = self.length * between(rules.lengths, share) * ragged;
            foot.way = foot.way * angle.cos() + side * angle.sin();
            foot.radius = (foot.radius * 0.65)
                .min(girth * (0.004 + 0.011 * length + 0.0022 * length * length));
            foot.hold.phases[self.depth] = random.share();
            Self::grow(foot, self.depth + 1, length, rules.wander, rules.pull, random)
        };
        (0..count).map(&mut child).collect()
    }

    fn cards(&self, rules: &Cards, random: &mut Random) -> Vec<Card> {
        let bare = [0.96, 0.55, 0.15][self.depth];
        let count =
            1 + (rules.per_meter * self.length * (1.0 - bare) + 0.5 * random.share()) as usize;
        let tint = Vec3::from([0.78, 0.86, 0.75].map(|least| random.between(least, 1.0)));
        let card = |index: usize| {
            let foot = self.joint_at(1.0 - (1.0 - bare) * index as f32 / count as f32);
            let stray = random.direction() * rules.spread * if index == 0 { 0.3 } else { 1.0 };
            let way = (foot.way + stray - Vec3::Y * rules.droop * foot.way.with_y(0.0).length())
                .normalize_or(Vec3::Y);
            let level = way.cross(Vec3::Y).normalize_or(Vec3::X);
            let size = 0.42 + 0.58 * (self.length / rules.meters).min(1.0);
            let meters = rules.meters * random.between(0.75, 1.15) * size;
            let across = Quat::from_axis_angle(way, random.within(rules.roll))
                * level
                * 0.5
                * rules.width
                * meters;
            Card { foot, along: way * meters, across, tint: tint * random.between(0.85, 1.0) }
        };
        (0..count).map(card).collect()
    }
}

/// The cards come in random order, so that any first few are spread all over.
pub(super) fn grow(habit: &Habit, height: f32, random: &mut Random) -> (Vec<Limb>, Vec<Card>) {
    let foot = Joint { at: Vec3::ZERO, way: Vec3::Y, radius: habit.radius, hold: Hold::default() };
    let mut limbs = vec![Limb::grow(foot, 0, habit.trunk * height, habit.wander, [1.5; 2], random)];
    for (depth, rules) in habit.limbs.iter().enumerate() {
        let parents = limbs.iter().filter(|limb| limb.depth == depth);
        let children: Vec<_> =
            parents.flat_map(|limb| limb.children(rules, habit.girth, random)).collect();
        limbs.extend(children);
    }
    let Some(rules) = &habit.cards else { return (limbs, Vec::new()) };
    let mut cards: Vec<_> = limbs.iter().flat_map(|limb| limb.cards(rules, random)).collect();
    // The leader's cards make the tip, which no level may lose.
    let leader = limbs[0].joints.last().map_or(0.0, |tip| tip.at.y);
    cards.sort_by_cached_key(|card| if card.foot.at.y == leader { 0 } else { random.bits() });
    (limbs, cards)
}
