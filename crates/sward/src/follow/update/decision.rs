//! The second stage: works out where each selected instance must stand, and changes nothing yet.

use super::selection::{CAPACITY, Selection, folded};
use crate::follow::{
    Leaf, OutOfStep, RuleLimits, Tilt, evaluate, lean, slot_in, turn_between, turned,
};
use crate::ground::{Footing, GroundReader, Side};
use crate::math::FixedRect;
use crate::math::point_at;
use crate::math::{
    Block, GridCoord, Ints, Lanes, Pose, Probes, STRIP, load_each, store_each, vectorized,
};
use crate::{Ground, Transform};

/// The code for an instance that must wait because its ground is not loaded.
pub(super) const NOT_LOADED: i32 = -1;

/// The records to decide on, and what they follow.
pub(crate) struct LeafContext<'a> {
    /// `None` if everything is to stand as it was authored.
    pub(crate) ground: Option<&'a Ground>,
    pub(crate) limits: &'a RuleLimits,
    pub(crate) leaf: &'a Leaf,
    /// Contains every selected record.
    pub(crate) area: FixedRect,
}

/// Each array has an entry for each selected record.
#[derive(bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Decision {
    /// These start as the authored rotations, and end as the new ones.
    rotations: [[f32; 4]; CAPACITY],
    /// How far each instance is above its authored height.
    pub(crate) rises: [f32; CAPACITY],
    /// 0 for a shown instance, or else `NOT_LOADED` or the reason for hiding it.
    pub(crate) codes: [i32; CAPACITY],
    /// The indices of the selected records that have no side entry, and are about to move or hide.
    starting: [i32; CAPACITY],
    positions: [[f64; CAPACITY]; 2],
    /// For each axis, the ground's quad under each instance, and the bits of its fraction across
    /// that quad.
    places: [[[i32; CAPACITY]; 2]; 2],
    /// The height and gradients of the ground before and now. `turn` overwrites them with the
    /// leans.
    footings: [[[f32; CAPACITY]; 3]; 2],
    is_turning: [i32; CAPACITY],
    turns: [[f32; CAPACITY]; 4],
    probes: Probes,
    len: usize,
    starting_count: usize,
}

impl Decision {
    /// Fills in the decision. It fails if a transform is not at its record's position.
    pub(super) fn make<L: Lanes>(
        &mut self,
        lanes: L,
        LeafContext { ground, limits, leaf, area }: LeafContext<'_>,
        selection: &Selection,
        transforms: &[Transform],
    ) -> Result<(), OutOfStep> {
        self.len = selection.len;
        self.gather(leaf, selection, transforms);
        vectorized!(lanes, self.check_points(selection))?;
        let Some(ground) = ground else {
            (self.rises, self.codes, self.starting_count) = ([-0.0; _], [0; _], 0);
            return Ok(());
        };

        vectorized!(lanes, self.locate(ground));
        // A point on the far edge is read from the quad before it.
        let block = Block::under(&area.rect(), ground.axes(), 1);
        for side in [Side::Authored, Side::Current] {
            vectorized!(lanes, self.read(lanes, ground, side, block));
        }
        let anchors =
            selection.indices[..self.len].iter().map_while(|&i| leaf.anchors.get(i as usize));
        for (at, base) in anchors.enumerate() {
            let before = base.before(self.footings[1][0][at]);
            self.footings[0].iter_mut().zip(before).for_each(|(part, value)| part[at] = value);
        }
        if vectorized!(lanes, self.evaluate(lanes, limits, selection.displaced)) {
            self.mark_unloaded(ground);
        }
        if let Some(tilt) = limits.tilt {
            vectorized!(lanes, self.turn(lanes, tilt));
        }
        Ok(())
    }

    pub(super) fn starting(&self) -> &[i32] {
        &self.starting[..self.starting_count]
    }

    /// Returns the new pose of a selected record, given its authored height.
    #[inline(always)]
    pub(crate) fn pose(&self, at: usize, authored: f64) -> Pose {
        Pose { y: authored + f64::from(self.rises[at]), rotation: self.rotations[at] }
    }

    #[inline(always)]
    fn check_points(&self, selection: &Selection) -> Result<(), OutOfStep> {
        let ([across, along], mut differences) = (&self.positions, 0);
        for ((&x, &z), &point) in across.iter().zip(along).zip(&selection.points[..self.len]) {
            differences |= folded(point_at([x, z])) ^ point;
        }
        (differences == 0).then_some(()).ok_or(OutOfStep)
    }

    fn gather(&mut self, leaf: &Leaf, selection: &Selection, transforms: &[Transform]) {
        let [across, along] = &mut self.positions;
        let columns = across.iter_mut().zip(along).zip(&mut self.rotations);
        for (((x, z), rotation), &word) in columns.zip(&selection.words[..selection.len]) {
            let transform = &transforms[slot_in(word)];
            ([*x, *z], *rotation) = (transform.on_plane(), transform.rotation);
        }
        let displaced = &selection.indices[..selection.displaced];
        for (rotation, &index) in self.rotations.iter_mut().zip(displaced) {
            *rotation = leaf.displaced[index as usize].authored.rotation;
        }
    }

    #[inline(always)]
    fn locate(&mut self, ground: &Ground) {
        for axis in 0..2 {
            let ([quads, fractions], along) = (&mut self.places[axis], ground.axes()[axis]);
            let places = quads.iter_mut().zip(fractions);
            let positions = &self.positions[axis][..self.len.next_multiple_of(16)];
            for ((quad, fraction), &meters) in places.zip(positions) {
                (*quad, *fraction) = along.locate(meters);
            }
        }
    }

    #[inline(always)]
    fn read<L: Lanes>(&mut self, lanes: L, ground: &Ground, side: Side, block: Block) {
        let Self { places: [x, z], footings, probes, len, .. } = self;
        let mut reader = GroundReader::new(lanes, ground, side, block, *len, None, probes);
        for start in (0..*len).step_by(STRIP) {
            let count = STRIP.min(*len - start);
            for at in (0..count).step_by(L::WIDTH) {
                let across =
                    GridCoord::new(lanes.ints(&x[0], start + at), lanes.ints(&x[1], start + at));
                let along =
                    GridCoord::new(lanes.ints(&z[0], start + at), lanes.ints(&z[1], start + at));
                reader.set(at, [across, along]);
            }
            reader.fetch(lanes, count);
            for at in (0..count).step_by(L::WIDTH) {
                let footing = reader.footing(lanes, at);
                store_each(footing.parts(), &mut footings[side as usize], start + at);
            }
        }
    }

    /// Runs the follow rule, and says whether any instance has no ground under it.
    #[inline(always)]
    fn evaluate<L: Lanes>(&mut self, lanes: L, limits: &RuleLimits, displaced: usize) -> bool {
        let (mut lacks_ground, mut count) = (lanes.all(false), 0);
        for at in (0..self.len).step_by(L::WIDTH) {
            let before = Footing::new(load_each(lanes, &self.footings[0], at));
            let now = Footing::new(load_each(lanes, &self.footings[1], at));
            let result = evaluate(limits, before, now, (now.height - before.height).abs());
            result.rise(before, now).store(&mut self.rises, at);
            result.turns.pick_ints(lanes.int(1), lanes.int(0)).store(&mut self.is_turning, at);
            result.hidden.store(&mut self.codes, at);
            let in_use = lanes.counting(at).less(lanes.int(self.len as i32));
            let starts = lanes.counting(at).in_span([displaced as i32, self.len as i32])
                & (result.moves | !result.hidden.equals(0));
            lanes.counting(at).store_kept(starts, &mut self.starting, count);
            count += starts.count();
            lacks_ground = lacks_ground | (in_use & !now.height.is_number());
        }
        self.starting_count = count;
        lacks_ground.any()
    }

    fn mark_unloaded(&mut self, ground: &Ground) {
        for at in (0..self.len).filter(|&at| self.footings[1][0][at].is_nan()) {
            if ground.footing(Side::Current, self.positions.each_ref().map(|p| p[at])).is_none() {
                self.codes[at] = NOT_LOADED;
            }
        }
    }

    #[inline(always)]
    fn turn<L: Lanes>(&mut self, lanes: L, tilt: Tilt) {
        let vectors = (0..self.len).step_by(L::WIDTH);
        for footings in &mut self.footings {
            for at in vectors.clone() {
                store_each(lean(load_each(lanes, &footings[1..], at), tilt), footings, at);
            }
        }
        for at in vectors.clone() {
            let before = load_each(lanes, &self.footings[0], at);
            let turn = turn_between(before, load_each(lanes, &self.footings[1], at));
            store_each(turn, &mut self.turns, at);
        }
        let words = bytemuck::cast_slice_mut(&mut self.rotations);
        for at in vectors {
            let old = lanes.records(words, at);
            let new = turned(old, load_each(lanes, &self.turns, at));
            let is_turning = lanes.ints(&self.is_turning, at).equals(1);
            let mut parts = [lanes.int(0); 4];
            for part in 0..4 {
                parts[part] = is_turning.pick(new[part], old[part]).bits();
            }
            Ints::store_records(parts, words, at);
        }
    }
}
