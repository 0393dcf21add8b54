//! Finds each tree in a mesh by its trunk, and tells which tree each vertex belongs to.

use glam::{IVec3, Vec3};

use super::anatomy::{Anatomy, Organ};
use super::nearest::Nearest;
use super::sections::{Section, sections};
use crate::random::{noise, ramp};
use crate::sketch::Hold;

/// How many times a piece is cut, evenly from its bottom to its top.
const CUTS: usize = 12;
/// How many of the largest flat pieces may be ground that trees stand on.
const MOST_BASES: usize = 16;

pub(super) struct Trunk {
    ground: f32,
    /// Of the whole tree.
    pub(super) height: f32,
    radius: f32,
    /// Its middle at rising heights.
    spine: Vec<Vec3>,
}

impl Trunk {
    fn new(ground: f32, foot: Section) -> Self {
        Self { ground, height: 1e-6, radius: foot.radius, spine: vec![foot.middle] }
    }

    /// From the trunk's middle, level.
    pub(super) fn offset(&self, at: Vec3) -> Vec3 {
        let above = self.spine.partition_point(|point| point.y < at.y);
        // Beyond the ends it goes on as it leans there, for as far as one cut is from the next.
        let last = self.spine.len() - 1;
        let from = above.saturating_sub(1).min(last.saturating_sub(1));
        let [from, to] = [from, last.min(from + 1)].map(|index| self.spine[index]);
        let share = ((at.y - from.y) / (to.y - from.y).max(1e-20)).clamp(-1.5, 2.0);
        (at - from.lerp(to, share)).with_y(0.0)
    }

    /// A smooth field, which is nothing on the trunk and near the ground.
    pub(super) fn hold(&self, at: Vec3) -> Hold {
        let (way, meters) = self.offset(at).normalize_and_length();
        let free = (meters - self.radius.min(0.15 * self.height)).max(0.0)
            * ramp(0.04, 0.25, (at.y - self.ground) / self.height);
        let phase = 0.6 * noise(1, at * 3.0 / self.height, IVec3::splat(64));
        let arm = (way + 0.3 * Vec3::Y).normalize() * free;
        Hold { arms: [arm, Vec3::ZERO], phases: [phase, 0.0], ripple: 0.0 }
    }
}

/// The trunks in one piece.
struct Stems {
    /// The piece's place among the organs.
    organ: usize,
    trunks: Vec<Trunk>,
    /// Whether they are much taller than wide, unlike a stub, a rock or a tile of ground.
    are_slender: bool,
}

impl Stems {
    /// They are what the lowest cut with a slender section passes through, above roots and ground.
    fn of(anatomy: &Anatomy<'_>, organ: usize) -> Self {
        let own = &anatomy.organs[organ];
        let [low, high] = own.piece.bounds.map(|corner| corner.y);
        let step = (high - low) / CUTS as f32;
        let cut = |at: usize| sections(anatomy, own, low + step * (at as f32 + 0.7));
        let cuts = Vec::from_iter((0..CUTS).map(cut));
        let is_slender = |section: &Section| section.radius < 0.25 * (high - low);
        let first = cuts[..CUTS / 2].iter().position(|all| all.iter().any(is_slender));
        let (are_slender, first) = (first.is_some(), first.unwrap_or(0));

        // Much thinner sections are roots, or twigs that hang down.
        let widest = cuts[first].iter().map(|section| section.radius).fold(0.0, f32::max);
        let feet = cuts[first].iter().filter(|section| section.radius >= 0.3 * widest);
        let ground = low + step * first as f32;
        let mut trunks = Vec::from_iter(feet.map(|&foot| Trunk::new(ground, foot)));
        for (all, at) in cuts.iter().zip(0..).skip(first + 1) {
            let middles = Nearest::new(all.iter().map(|section| section.middle).zip(0..));
            for Trunk { spine, radius, .. } in &mut trunks {
                // It follows a leaning trunk, but not a branch, nor the middle of a lopsided crown.
                let last = spine[spine.len() - 1].with_y(low + step * (at as f32 + 0.7));
                let next = middles.to([last]).map(|found| all[found.label]).filter(|next| {
                    next.middle.distance(last) < step + *radius && next.radius < 2.0 * *radius
                });
                spine.push(next.map_or(last, |next| next.middle.with_y(last.y)));
            }
        }
        Self { organ, trunks, are_slender }
    }
}

/// The pieces that stand by themselves: on the bottom of the mesh, on a flat base, or apart.
fn standing_stems(anatomy: &Anatomy<'_>) -> Vec<Stems> {
    let Anatomy { organs, ground, height, .. } = anatomy;
    let may_stand = |organ: &Organ| {
        let is_stout = !organ.is_sheet || (organ.is_rooted && !organ.has_leaf);
        is_stout && !organ.is_blade && organ.piece.bounds[0].y < ground + 0.5 * height
    };
    let is_flat = |organ: &Organ| {
        let size = organ.piece.bounds[1] - organ.piece.bounds[0];
        size.y < 0.3 * size.max_element()
    };
    let mut bases = Vec::from_iter(organs.iter().filter(|organ| organ.is_rooted && is_flat(organ)));
    bases.sort_by(|a, b| b.piece.size().total_cmp(&a.piece.size()));
    bases.truncate(MOST_BASES);

    let all =
        (0..organs.len()).filter(|&at| may_stand(&organs[at])).map(|at| Stems::of(anatomy, at));
    let upright = all.filter(|stems| {
        !stems.trunks.is_empty() && (stems.are_slender || !is_flat(&organs[stems.organ]))
    });
    let (mut standing, mut raised): (Vec<_>, Vec<_>) = upright.partition(|stems| {
        let organ = &organs[stems.organ];
        organ.is_rooted || bases.iter().any(|base| anatomy.stands_on(organ, base))
    });

    // A tree up a slope is about as thick as the others. A branch is thinner, or reaches to a trunk.
    let trunks = Vec::from_iter(standing.iter().flat_map(|stems| &stems.trunks));
    let thickest = trunks.iter().map(|trunk| trunk.radius).fold(0.0, f32::max);
    let feet = Nearest::new(trunks.iter().map(|trunk| trunk.spine[0].with_y(0.0)).zip(0..));
    raised.retain(|Stems { organ, trunks: own, are_slender }| {
        let [low, high] = organs[*organ].piece.bounds;
        let is_apart = feet.to([own[0].spine[0].with_y(0.0)]).is_none_or(|found| {
            let trunk = trunks[found.label];
            let middle = (low - trunk.offset(low)).with_y(low.y);
            middle.clamp(low, high).distance(middle) > 2.0 * trunk.radius
        });
        let is_upright =
            (own[0].spine[own[0].spine.len() - 1] - own[0].spine[0]).normalize_or_zero().y > 0.9;
        let is_tall = high.y - low.y > 0.2 * height;
        *are_slender && is_apart && is_upright && is_tall && own[0].radius > 0.4 * thickest
    });
    standing.append(&mut raised);
    standing
}

/// One or more trunks, and for each vertex the place of its own among them.
pub(super) struct Grove {
    pub(super) trunks: Vec<Trunk>,
    pub(super) owners: Vec<usize>,
}

impl Grove {
    pub(super) fn of(anatomy: &Anatomy<'_>) -> Self {
        let count = anatomy.is_leaf.len();
        let mut grove = Self { trunks: Vec::new(), owners: vec![0; count] };
        let mut is_owned = vec![false; anatomy.organs.len()];
        for Stems { organ, trunks, .. } in standing_stems(anatomy) {
            let spines = trunks.iter().zip(grove.trunks.len()..);
            let spines =
                spines.flat_map(|(trunk, at)| trunk.spine.iter().map(move |&point| (point, at)));
            let spines = Nearest::new(spines);
            for &vertex in &anatomy.organs[organ].piece.vertices {
                grove.owners[vertex] =
                    spines.to([anatomy.at(vertex)]).map_or(0, |found| found.label);
            }
            is_owned[organ] = true;
            grove.trunks.extend(trunks);
        }
        match grove.trunks.len() {
            // A plant of cards alone grows from the middle of its lowest part.
            0 => {
                let points = (0..count).map(|vertex| anatomy.at(vertex));
                let top_of_foot = anatomy.ground + anatomy.height / 16.0;
                let foot = Section::around(points.filter(|at| at.y <= top_of_foot));
                let radius = foot.radius.min(0.06 * anatomy.height);
                grove.trunks.push(Trunk::new(anatomy.ground, Section { radius, ..foot }));
            }
            1 => {}
            _ => grove.adopt(anatomy, &mut is_owned),
        }
        for (vertex, &owner) in grove.owners.iter().enumerate() {
            let trunk = &mut grove.trunks[owner];
            trunk.height = trunk.height.max(anatomy.at(vertex).y - trunk.ground);
        }
        grove
    }

    /// Gives each branch and crown to the trunk that it comes nearest to, and then each leaf to the
    /// tree that it comes nearest to, which need not have the nearest trunk.
    fn adopt(&mut self, anatomy: &Anatomy<'_>, is_owned: &mut [bool]) {
        let top = anatomy.ground + anatomy.height;
        for are_sheets in [false, true] {
            let mut anchors = Vec::new();
            for (at, Trunk { spine, .. }) in self.trunks.iter().enumerate() {
                anchors.extend(spine.iter().map(|&point| (point, at)));
                // Crowns may be stacked high over a short trunk.
                let tip = spine[spine.len() - 1];
                let above =
                    (1..=CUTS).map(|step| tip.lerp(tip.with_y(top), step as f32 / CUTS as f32));
                anchors.extend(above.filter(|_| !are_sheets).map(|point| (point, at)));
            }
            for (organ, _) in anatomy.organs.iter().zip(&*is_owned).filter(|(_, owned)| **owned) {
                let vertices = organ.piece.vertices.iter();
                anchors.extend(vertices.map(|&at| (anatomy.at(at), self.owners[at])));
            }
            let anchors = Nearest::new(anchors);
            for (organ, is_owned) in anatomy.organs.iter().zip(&mut *is_owned) {
                if !*is_owned && organ.is_sheet == are_sheets {
                    let [low, high] = organ.piece.bounds;
                    let found = anchors.to(anatomy.points(organ).chain([low.midpoint(high)]));
                    let owner = found.map_or(0, |found| found.label);
                    organ.piece.vertices.iter().for_each(|&vertex| self.owners[vertex] = owner);
                    *is_owned = true;
                }
            }
        }
    }
}
