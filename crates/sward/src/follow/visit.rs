//! Applies the rule to the records of one leaf that lie in an area, as a few short loops: select,
//! gather, read both grounds, judge, turn, write.

use super::group::{Group, OutOfStep};
use super::transform::Pose;
use super::tree::{Area, Kept, LEAF, Leaf, point_at};
use super::verdict::{Limits, judge, lean, turned};
use super::{FollowEvent, FollowMode, Reason, Transform};
use crate::grid::{Block, Place, Probes, STRIP, Window, load_each, store_each};
use crate::ground::{Footing, Reader, Side};
use crate::simd::{Ints, Lanes, vectorized, with_lanes};
use crate::{Ground, Simd};

/// In place of a verdict's code: the ground is not loaded.
const WAITS: i32 = -1;

/// Working memory. Each array has an entry for each selected record.
#[repr(C, align(64))]
pub(super) struct Visitor {
    /// The authored rotations, and in the end the new ones.
    rotations: [[f32; 4]; LEAF],
    positions: [[f64; LEAF]; 2],
    /// By axis: the quads, and the fractions' bits.
    places: [[[i32; LEAF]; 2]; 2],
    /// Before and now: heights and gradients.
    footings: [[[f32; LEAF]; 3]; 2],
    leans: [[[f32; LEAF]; 3]; 2],
    rises: [f32; LEAF],
    turns: [i32; LEAF],
    codes: [i32; LEAF],
    probes: Probes,
    window: Window,
    /// Indices into the leaf, rising.
    selected: [u8; LEAF],
    count: usize,
    /// Records to hide or to restore: the index, where it last stood, and any reason to hide.
    flips: Vec<(usize, Pose, Option<Reason>)>,
    /// Records that need their side entries no more, rising.
    released: Vec<usize>,
}

impl Visitor {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self {
            rotations: [[0.0; 4]; _],
            positions: [[0.0; _]; 2],
            places: [[[0; _]; 2]; 2],
            footings: [[[0.0; _]; 3]; 2],
            leans: [[[0.0; _]; 3]; 2],
            rises: [0.0; _],
            turns: [0; _],
            codes: [0; _],
            probes: Probes::new(),
            window: Window::new(),
            selected: [0; _],
            count: 0,
            flips: Vec::with_capacity(LEAF),
            released: Vec::with_capacity(LEAF),
        })
    }

    /// With no ground, everything goes back to where it was authored. Says whether it wrote.
    pub(super) fn visit(
        &mut self,
        (simd, ground): (Simd, Option<&Ground>),
        group: &mut Group,
        (at, area): (usize, Area),
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) -> Result<bool, OutOfStep> {
        let (leaf, limits) = (&group.tree.leaves[at], group.limits);
        self.select(leaf, area, is_edited(ground, &limits, area));
        if self.count == 0 {
            return Ok(false);
        }
        let ground = ground.filter(|_| limits.mode != FollowMode::Stay);
        let kept_before = leaf.kept.len();
        let wrote = with_lanes!(simd, lanes => {
            vectorized!(lanes, self.gather(leaf, transforms))?;
            match ground {
                Some(ground) => self.decide(lanes, ground, leaf, &limits, area),
                None => (self.rises, self.codes) = ([0.0; _], [0; _]),
            }
            vectorized!(lanes, self.write(group, at, transforms, events))
        });

        let flipped = self.flips.iter().try_for_each(|&(index, pose, hide)| {
            group.flip((at, index), (pose, hide), transforms, events)
        });
        let leaf = &mut group.tree.leaves[at];
        if flipped.is_ok() {
            self.released.iter().rev().for_each(|&index| leaf.release(index));
        }
        if leaf.kept.capacity() > leaf.kept.len() + leaf.kept.len() / 16 {
            leaf.kept.shrink_to_fit();
        }
        group.kept = group.kept + leaf.kept.len() - kept_before;
        flipped.map(|()| wrote || !self.flips.is_empty())
    }

    /// On unedited ground, only those with a side entry can have anywhere to go.
    fn select(&mut self, leaf: &Leaf, area: Area, is_edited: bool) {
        let records = if is_edited { &leaf.records[..] } else { &leaf.records[..leaf.kept.len()] };
        let mut count = 0;
        for (index, record) in records.iter().enumerate() {
            self.selected[count % LEAF] = index as u8;
            count += usize::from(area.holds(record.point));
        }
        self.count = count;
    }

    #[inline(always)]
    fn gather(&mut self, leaf: &Leaf, transforms: &[Transform]) -> Result<(), OutOfStep> {
        let mut as_left = true;
        for (at, &index) in self.selected[..self.count].iter().enumerate() {
            let record = leaf.records[usize::from(index)];
            let transform = &transforms[record.slot()];
            [self.positions[0][at], self.positions[1][at]] = transform.on_plane();
            let [x, z] = point_at(transform.on_plane());
            as_left &= (x == record.point[0]) & (z == record.point[1]);
            self.rotations[at] = match leaf.kept.get(usize::from(index)) {
                Some(kept) => {
                    as_left &= kept.mark == transform.mark();
                    kept.authored.rotation
                }
                None => transform.rotation,
            };
        }
        as_left.then_some(()).ok_or(OutOfStep)
    }

    fn decide<L: Lanes>(
        &mut self,
        lanes: L,
        ground: &Ground,
        leaf: &Leaf,
        limits: &Limits,
        area: Area,
    ) {
        let block = Block::under(&area.rect(), ground.axes(), 0);
        vectorized!(lanes, self.locate(ground));
        for side in [Side::Authored, Side::Current] {
            vectorized!(lanes, self.read(lanes, ground, side, block));
        }
        let anchors =
            self.selected[..self.count].iter().map_while(|&i| leaf.anchors.get(i as usize));
        for (at, anchor) in anchors.enumerate() {
            self.footings[0].iter_mut().zip(anchor).for_each(|(part, &value)| part[at] = value);
        }
        if vectorized!(lanes, self.judge(lanes, limits)) {
            self.mark_those_that_wait(ground);
        }
        if let Some(limit) = limits.tilt {
            vectorized!(lanes, self.turn(lanes, limit));
        }
    }

    #[inline(always)]
    fn locate(&mut self, ground: &Ground) {
        for axis in 0..2 {
            let ([quads, fractions], along) = (&mut self.places[axis], ground.axes()[axis]);
            let places = quads.iter_mut().zip(fractions);
            for ((quad, fraction), &meters) in places.zip(&self.positions[axis][..self.count]) {
                (*quad, *fraction) = along.locate(meters);
            }
        }
    }

    #[inline(always)]
    fn read<L: Lanes>(&mut self, lanes: L, ground: &Ground, side: Side, block: Block) {
        let Self { places: [x, z], footings, window, probes, count, .. } = self;
        let mut reader = Reader::new(ground, side, block, *count, window, probes);
        for start in (0..*count).step_by(STRIP) {
            let in_strip = STRIP.min(*count - start);
            for at in (0..in_strip).step_by(L::WIDTH) {
                let across = (lanes.ints(&x[0], start + at), lanes.ints(&x[1], start + at));
                let along = (lanes.ints(&z[0], start + at), lanes.ints(&z[1], start + at));
                reader.set(at, [Place::new(across), Place::new(along)]);
            }
            reader.fetch(lanes, in_strip);
            for at in (0..in_strip).step_by(L::WIDTH) {
                let footing = reader.footing(lanes, at);
                store_each(footing.parts(), &mut footings[side as usize], start + at);
            }
        }
    }

    /// Says whether any lacks ground.
    #[inline(always)]
    fn judge<L: Lanes>(&mut self, lanes: L, limits: &Limits) -> bool {
        let mut lacks_ground = false;
        for at in (0..self.count).step_by(L::WIDTH) {
            let before = Footing::new(load_each(lanes, &self.footings[0], at));
            let now = Footing::new(load_each(lanes, &self.footings[1], at));
            let rise = now.height - before.height;
            let verdict = judge(limits, before, now, rise.abs());
            verdict.moves.pick(rise, lanes.float(0.0)).store(&mut self.rises, at);
            verdict.turns.pick_ints(lanes.int(1), lanes.int(0)).store(&mut self.turns, at);
            verdict.hidden.store(&mut self.codes, at);
            let in_use = lanes.counting(at).less(lanes.int(self.count as i32));
            lacks_ground |= (in_use & !now.height.is_number()).any();
        }
        lacks_ground
    }

    fn mark_those_that_wait(&mut self, ground: &Ground) {
        for at in (0..self.count).filter(|&at| self.footings[1][0][at].is_nan()) {
            if ground.footing(Side::Current, self.positions.each_ref().map(|p| p[at])).is_none() {
                self.codes[at] = WAITS;
            }
        }
    }

    #[inline(always)]
    fn turn<L: Lanes>(&mut self, lanes: L, limit: [f32; 2]) {
        for side in 0..2 {
            for at in (0..self.count).step_by(L::WIDTH) {
                let gradient = load_each(lanes, &self.footings[side][1..], at);
                store_each(lean(gradient, limit), &mut self.leans[side], at);
            }
        }
        let words = bytemuck::cast_slice_mut(&mut self.rotations);
        for at in (0..self.count).step_by(L::WIDTH) {
            let old = lanes.records(words, at);
            let before = load_each(lanes, &self.leans[0], at);
            let new = turned(old, before, load_each(lanes, &self.leans[1], at));
            let turns = lanes.ints(&self.turns, at).equals(1);
            let mut parts = [lanes.int(0); 4];
            for part in 0..4 {
                parts[part] = turns.pick(new[part], old[part]).bits();
            }
            Ints::store_records(parts, words, at);
        }
    }

    #[inline(always)]
    fn write(
        &mut self,
        Group { owner, tree, changed, survey, .. }: &mut Group,
        leaf: usize,
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) -> bool {
        let (leaf, mut wrote) = (&mut tree.leaves[leaf], false);
        self.flips.clear();
        self.released.clear();
        for (at, &index) in self.selected[..self.count].iter().enumerate() {
            let (mut index, code) = (usize::from(index), self.codes[at]);
            let record = leaf.records[index];
            let transform = &mut transforms[record.slot()];
            let old = transform.pose();
            let authored = leaf.kept.get(index).map_or(old, |kept| kept.authored);
            let new = Pose { rotation: self.rotations[at], ..authored }.raised(self.rises[at]);
            let (moves, hide) = (new != old, code != 0);
            if code == WAITS || !(moves | (hide != record.is_hidden())) {
                continue;
            }

            let now = transform.in_pose(new);
            if moves {
                transform.set_pose(new);
                changed.add(record.slot());
                survey.include(1, new.y);
                wrote = true;
            }
            match leaf.kept.get_mut(index) {
                Some(kept) => kept.mark = now.mark(),
                None => {
                    leaf.kept.reserve_exact(self.count - at);
                    index = leaf.keep(index, Kept { authored, mark: now.mark() });
                }
            }
            if hide != record.is_hidden() {
                self.flips.push((index, old, Reason::from_code(code)));
            } else if !hide {
                let (owner, slot) = (*owner, record.slot() as u32);
                events.push(FollowEvent::Moved { owner, slot, transform: now });
            }
            if new == authored && !hide && index >= leaf.anchors.len() {
                self.released.push(index);
            }
        }
        wrote
    }
}

/// Whether anything in an area can have to leave its authored place.
pub(super) fn is_edited(ground: Option<&Ground>, limits: &Limits, area: Area) -> bool {
    let under = |ground: &Ground| Block::under(&area.rect(), ground.axes(), 0);
    limits.mode != FollowMode::Stay && ground.is_some_and(|g| g.may_be_edited(under(g)))
}
