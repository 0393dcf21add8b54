//! Whole twigs with their leaves, a frond, a blossom and a lily pad.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3};

use super::canvas::Canvas;
use crate::Texture;
use crate::random::Random;
use crate::texture::hex;

/// A straight piece of twig.
struct Shoot {
    ends: [Vec2; 2],
    half_width: f32,
    depth: usize,
}

/// For each depth: how many side shoots there are, their angle, and their share of the length.
type Forks = [(usize, f32, f32)];

fn grow(
    from: Vec2,
    mut angle: f32,
    length: f32,
    depth: usize,
    forks: &Forks,
    random: &mut Random,
    all: &mut Vec<Shoot>,
) {
    let (count, spread, share) = forks.get(depth).copied().unwrap_or((0, 0.0, 0.0));
    let (steps, mut at) = (count + 2, from);
    for step in 0..steps {
        let next = at + Vec2::from_angle(angle) * length / steps as f32;
        let left = 1.0 - step as f32 / steps as f32;
        all.push(Shoot { ends: [at, next], half_width: 0.0016 + 0.007 * length * left, depth });
        (at, angle) = (next, angle + random.within(0.35 / (steps as f32).sqrt()));
        if step < count {
            let turn = spread * random.between(0.8, 1.15) * if step % 2 == 0 { 1.0 } else { -1.0 };
            let length = length * share * (0.3 + 0.7 * left) * random.between(0.85, 1.1);
            grow(at, angle + turn, length, depth + 1, forks, random, all);
        }
    }
}

fn twig(length: f32, forks: &Forks, wood: u32, random: &mut Random) -> (Canvas, Vec<Shoot>) {
    let (mut canvas, mut shoots) = (Canvas::new(), Vec::new());
    grow(Vec2::new(0.5, 0.0), FRAC_PI_2, length, 0, forks, random, &mut shoots);
    shoots.iter().for_each(|shoot| canvas.line(shoot.ends, [shoot.half_width; 2], hex(wood)));
    (canvas, shoots)
}

/// Points every so often along the shoots, but for the bare foot, each with the shoot's direction.
fn buds(shoots: &[Shoot], gap: f32, random: &mut Random) -> Vec<(Vec2, Vec2)> {
    let mut buds = Vec::new();
    let bearing = shoots.iter().filter(|shoot| shoot.depth > 0 || shoot.ends[0].y > 0.15);
    for &Shoot { ends: [from, to], .. } in bearing {
        let count = (from.distance(to) / gap + random.share()) as usize;
        buds.extend((0..count).map(|_| (from.lerp(to, random.share()), (to - from).normalize())));
    }
    buds.sort_by_cached_key(|_| random.bits());
    buds
}

fn is_inside(point: Vec2) -> bool {
    (point - 0.5).abs().max_element() < 0.485
}

pub(crate) struct Leaves {
    pub(crate) length: f32,
    /// As a share of the length.
    pub(crate) half_width: f32,
    /// Under 1 a leaf is widest toward its stalk, and over 1 toward its tip.
    pub(crate) belly: f32,
    pub(crate) lobes: f32,
    pub(crate) gap: f32,
    pub(crate) colors: [u32; 2],
    /// A factor on the angles between the shoots, and between those and the leaves.
    pub(crate) spread: f32,
}

pub(crate) fn leaves(leaves: &Leaves, random: &mut Random) -> Texture {
    let forks = [(5, 0.85 * leaves.spread, 0.62), (2, 0.8 * leaves.spread, 0.5)];
    let (mut canvas, shoots) = twig(0.88, &forks, 0x4a3c2a, random);
    let buds = buds(&shoots, leaves.gap, random);
    for (index, &(bud, way)) in buds.iter().enumerate() {
        let length = leaves.length * random.between(0.7, 1.15);
        let tip = bud + Vec2::from_angle(random.within(1.3 * leaves.spread)).rotate(way) * length;
        // Each is seen at its own slant, and the first ones lie in the shade of the later.
        let widest = length * leaves.half_width * random.between(0.55, 1.0);
        let shade = (0.55 + 0.45 * index as f32 / buds.len() as f32) * random.between(0.85, 1.1);
        let color = hex(leaves.colors[0]).lerp(hex(leaves.colors[1]), random.share()) * shade;
        let fold = random.within(0.16);
        if is_inside(tip) && is_inside(bud) {
            canvas.stroke([bud, tip], widest, |along, across| {
                let lobe =
                    1.0 - 0.16 * leaves.lobes.min(1.0) * (1.0 + (along * leaves.lobes * TAU).cos());
                let rib = if across.abs() < 0.0014 { 1.3 } else { 1.0 + fold * across.signum() };
                let half_width =
                    widest * (PI * along.powf(leaves.belly)).sin().max(0.0).powf(0.7) * lobe;
                (half_width, color * rib * (0.85 + 0.25 * along))
            });
        }
    }
    canvas.finish()
}

pub(crate) fn ivy(random: &mut Random) -> Texture {
    let (length, colors) = (0.16, [0x34582c, 0x567a38]);
    let shape = Leaves {
        length,
        half_width: 0.62,
        belly: 0.55,
        lobes: 2.0,
        gap: 0.055,
        colors,
        spread: 1.0,
    };
    leaves(&shape, random)
}

/// Long needles in tufts, or short ones on a flat spray.
pub(crate) fn needles(is_spray: bool, [old, young]: [u32; 2], random: &mut Random) -> Texture {
    let (forks, length, gap): (&Forks, _, _) = match is_spray {
        true => (&[(15, 0.85, 0.5), (4, 0.75, 0.36)], 0.03, 0.0022),
        false => (&[(7, 0.72, 0.55), (1, 0.6, 0.6)], 0.07, 0.0042),
    };
    let (mut canvas, shoots) = twig(0.88, forks, 0x54402c, random);
    let buds = buds(&shoots, gap, random);
    for (index, &(bud, way)) in buds.iter().enumerate() {
        let tip = bud
            + Vec2::from_angle(random.within(1.0)).rotate(way) * length * random.between(0.7, 1.1);
        let outward =
            (bud.distance(Vec2::new(0.5, 0.3)) * 1.7 + random.within(0.25)).clamp(0.0, 1.0);
        let color = hex(old).lerp(hex(young), outward * outward)
            * (0.55 + 0.55 * index as f32 / buds.len() as f32);
        if is_inside(tip) {
            canvas.line([bud, tip], [0.0028, 0.0014], color);
        }
    }
    canvas.finish()
}

/// For a card about a third as wide as it is long.
pub(crate) fn frond(random: &mut Random) -> Texture {
    const PAIRS: usize = 20;
    let mut canvas = Canvas::new();
    for (pair, side) in (0..PAIRS).flat_map(|pair| [(pair, -1.0), (pair, 1.0)]) {
        let up = (pair as f32 + 0.25 * side + 0.25) / PAIRS as f32;
        let (foot, length) =
            (Vec2::new(0.5, 0.12 + 0.85 * up), 0.47 * (PI * (0.22 + 0.77 * up)).sin());
        let color = hex(0x3f6a28).lerp(hex(0x689034), 0.7 * up + random.within(0.2).abs());
        canvas.stroke([foot, foot + Vec2::new(side, 0.1) * length], 0.02, |along, across| {
            let teeth = 0.45 + 0.55 * (along * length * 95.0).sin().abs();
            (0.018 * (1.0 - along).sqrt() * teeth, color * (1.05 - 14.0 * across.abs()))
        });
    }
    canvas.line([Vec2::new(0.5, 0.0), Vec2::new(0.5, 0.98)], [0.012, 0.004], hex(0x5d6b2a));
    canvas.finish()
}

/// White, to be tinted.
pub(crate) fn blossom() -> Texture {
    let (mut canvas, middle) = (Canvas::new(), Vec2::splat(0.5));
    for petal in 0..9 {
        let tip = middle + Vec2::from_angle(petal as f32 * TAU / 9.0) * 0.48;
        canvas.stroke([middle, tip], 0.13, |along, across| {
            let half_width = 0.13 * (PI * along.powf(1.7)).sin().max(0.0).sqrt();
            (half_width, Vec3::splat(0.6 + 0.35 * along - across.abs()))
        });
    }
    canvas.stroke([middle - Vec2::X * 0.12, middle + Vec2::X * 0.12], 0.12, |along, _| {
        (0.24 * (along * (1.0 - along)).sqrt(), hex(0xd9a520))
    });
    canvas.finish()
}

/// Round, with a notch, and veins from its middle.
pub(crate) fn pad() -> Texture {
    let mut canvas = Canvas::new();
    canvas.stroke([Vec2::new(0.02, 0.5), Vec2::new(0.98, 0.5)], 0.48, |along, across| {
        let at = Vec2::new(2.0 * along - 1.0, across / 0.48);
        let (angle, radius) = (at.to_angle().abs(), at.length());
        let rim = 0.97 + 0.02 * (9.0 * angle).cos() - 0.25 * (-9.0 * angle).exp();
        let vein = (1.0 - (7.0 * angle).sin().abs() * radius * 9.0).max(0.0) * (1.0 - radius);
        let green = hex(0x3a5e30).lerp(hex(0x4e6c34), radius * radius);
        let color =
            green.lerp(hex(0x748a4c), 0.7 * vein).lerp(hex(0x584624), (radius / rim).powi(40));
        (if radius < rim && angle > 0.16 { 1.0 } else { -1.0 }, color.clamp(Vec3::ZERO, Vec3::ONE))
    });
    canvas.finish()
}
