//! Clothes a skeleton in bark and leaf cards, at each level of detail.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

use super::habits::Habit;
use super::skeleton::{self, Card, Limb};
use crate::random::Random;
use crate::shade::Shade;
use crate::sketch::{Hold, Point, Sketch};

struct Detail {
    least_pixels: f32,
    /// For each depth: the sides and the pieces of a limb, if it is drawn.
    tubes: [[usize; 2]; 3],
    /// The share of the cards that is kept. They grow to cover about as much.
    cards: f32,
}

const DETAILS: [Detail; 3] = [
    Detail { least_pixels: 230.0, tubes: [[12, 16], [5, 6], [3, 3]], cards: 1.0 },
    Detail { least_pixels: 110.0, tubes: [[7, 8], [3, 3], [0, 0]], cards: 0.55 },
    Detail { least_pixels: 56.0, tubes: [[5, 4], [3, 2], [0, 0]], cards: 0.26 },
];

fn tube(sketch: &mut Sketch, limb: &Limb, [sides, pieces]: [usize; 2], shade: &Shade) {
    let foot = limb.joints[0];
    let mut shares: Vec<_> = (0..=pieces).map(|piece| piece as f32 / pieces as f32).collect();
    if limb.depth == 0 && limb.length > 3.0 {
        shares.splice(1..1, [0.025, 0.04].into_iter().take(pieces / 8));
    }
    let (repeats, mut side) = ((foot.radius * TAU / 0.9).ceil(), foot.way.any_orthonormal_vector());
    let ring = |share: f32| {
        let joint = limb.joint_at(share);
        side = side.reject_from_normalized(joint.way).normalize();
        let flare = if limb.depth == 0 { (-joint.at.y / (1.6 * foot.radius)).exp() } else { 0.0 };
        let (side, openness) = (side, shade.at(joint.at).1.min(1.0));
        (0..=sides).map(move |corner| {
            let angle = (corner % sides) as f32 / sides as f32 * TAU;
            let normal = Quat::from_axis_angle(joint.way, angle) * side;
            let roots =
                1.0 + flare * (0.9 + 0.35 * (4.0 * angle).sin() + 0.2 * (3.0 * angle + 1.0).sin());
            Point {
                uv: Vec2::new(repeats * corner as f32 / sides as f32, -share * limb.length / 1.2),
                color: Vec3::ONE.lerp(Vec3::new(0.55, 0.7, 0.4), flare.sqrt()),
                openness: 0.15 + 0.85 * openness,
                ..Point::new(joint.at + normal * joint.radius * roots, normal, joint.hold)
            }
        })
    };
    sketch.sheet(0, sides + 1, shares.into_iter().flat_map(ring));
}

/// A larger card keeps its middle, and the finest is folded along its twig.
fn card(sketch: &mut Sketch, card: &Card, growth: f32, shade: &Shade) {
    let face = card.across.cross(card.along).normalize();
    let columns: &[f32] = if growth == 1.0 { &[-1.0, 0.0, 1.0] } else { &[-1.0, 1.0] };
    let point = |(up, across): (f32, f32)| {
        let crease = face * -0.14 * across.abs() * card.along.length();
        let fold = if growth == 1.0 { crease } else { Vec3::ZERO };
        let on_rib = card.foot.at + card.along * (0.6 + (up - 0.6) * growth);
        let at = on_rib + card.across * across * growth + fold;
        let (outward, openness) = shade.at(at);
        let normal = (outward + face * 0.55 * face.dot(outward).signum()).normalize();
        Point {
            uv: Vec2::new(0.5 + 0.5 * across, 1.0 - up),
            color: card.tint * (0.75 + 0.3 * openness),
            openness: 0.16 + 0.84 * openness,
            ..Point::new(at, normal, Hold { ripple: up, ..card.foot.hold })
        }
    };
    let corners =
        [0.0, 1.0].into_iter().flat_map(|up| columns.iter().map(move |&across| (up, across)));
    sketch.sheet(1, columns.len(), corners.map(point));
}

pub(super) fn sketches(habit: &Habit, height: f32, random: &mut Random) -> Vec<Sketch> {
    let (limbs, cards) = skeleton::grow(habit, height, random);
    // A card is mostly gaps, and is seen at a slant.
    let leaf = |card: &Card| (card.foot.at + 0.55 * card.along, 0.15 * card.along.length_squared());
    let shade = Shade::of(&Vec::from_iter(cards.iter().map(leaf)));
    let sketch = |detail: &Detail| {
        let mut sketch = Sketch::new(detail.least_pixels);
        // Under half a pixel, a limb is only noise.
        let shows = |limb: &&Limb| {
            detail.cards == 1.0
                || limb.depth == 0
                || limb.joints[0].radius * detail.least_pixels > 0.14 * height
        };
        for limb in limbs.iter().filter(|limb| detail.tubes[limb.depth][0] > 0).filter(shows) {
            tube(&mut sketch, limb, detail.tubes[limb.depth], &shade);
        }
        let kept = &cards[..(cards.len() as f32 * detail.cards) as usize];
        kept.iter().for_each(|one| card(&mut sketch, one, detail.cards.powf(-0.42), &shade));
        sketch
    };
    DETAILS.iter().map(sketch).collect()
}
