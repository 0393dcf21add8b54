//! A *mark* records that play removed or uprooted one of a group's first instances. It has the
//! instance's id and position, so that the instance can be found again after a patch of the level.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Transform;
use crate::base::{Hash, SharedMap};
use crate::math::Rect;

/// A world X and Z in centimeters.
pub(crate) type Centimeters = [i32; 2];

/// How many centimeters an instance may shift and still count as in the same place, as happens when
/// a level is exported with other rounding.
const SLACK: i32 = 2;

/// How many centimeters a numbered row may move along X and along Z, and still be the same
/// instance.
const NUDGE: u32 = 500;

pub(crate) fn place_of(transform: &Transform) -> Centimeters {
    transform.on_plane().map(|meters| (100.0 * meters + 0.5).floor() as i32)
}

/// Describes an instance as it was when play removed or uprooted it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mark {
    pub(crate) id: u64,
    /// Its position. It is `None` if the mark is from format 1, and has not been matched with a
    /// group since.
    pub(crate) place: Option<Centimeters>,
    /// If its id was only a row number, this is a hash of the positions of the rows before and
    /// after it.
    pub(crate) neighbors: Option<u16>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MarkKind {
    /// The instance can be brought back.
    Removed,
    /// The instance is gone permanently.
    Uprooted,
}

/// The instances that a group was added with.
pub(crate) struct Originals<F> {
    /// A function that finds one by its id.
    pub(crate) find: F,
    /// Whether their ids are only row numbers.
    pub(crate) is_numbered: bool,
}

impl<'a, F: Fn(u64) -> Option<&'a Transform>> Originals<F> {
    fn place(&self, id: u64) -> Option<Centimeters> {
        (self.find)(id).map(place_of)
    }

    fn neighbors_of(&self, id: u64) -> u16 {
        let word = |id: u64| {
            let place = self.place(id);
            place.map_or(u64::MAX >> 1, |[x, z]| u64::from(x as u32) << 32 | u64::from(z as u32))
        };
        Hash::new().word(word(id.wrapping_sub(1))).word(word(id.wrapping_add(1))).finish() as u16
    }

    /// Makes a mark for an instance, if the group has its id.
    pub(crate) fn mark_for(&self, id: u64) -> Option<Mark> {
        let place = Some(self.place(id)?);
        Some(Mark { id, place, neighbors: self.is_numbered.then(|| self.neighbors_of(id)) })
    }

    /// Says whether a mark's instance still has the same id and position. Such a mark belongs to that
    /// instance, whatever the other marks are.
    pub(crate) fn fits_exactly(&self, mark: &Mark) -> bool {
        mark.place.is_some() && mark.place == self.place(mark.id)
    }

    /// Finds the instance for each mark, and returns the marks by those instances' current ids. A
    /// mark that matches no instance is left out. `near` must list the instances in some rectangles,
    /// and may list others, or some twice.
    pub(crate) fn resolve(
        &self,
        marks: &SharedMap<Mark, MarkKind>,
        near: impl Fn(&[Rect]) -> Vec<&'a Transform>,
    ) -> BTreeMap<u64, Mark> {
        let (mut open, mut marked) = (Vec::from_iter(marks.keys().copied()), BTreeMap::new());
        let by_id = |open: &mut Vec<Mark>,
                     marked: &mut BTreeMap<_, _>,
                     fits: &dyn Fn(&Mark) -> bool| {
            open.retain(|mark| {
                let is_it =
                    !marked.contains_key(&mark.id) && fits(mark) && self.place(mark.id).is_some();
                marked.extend(is_it.then_some((mark.id, *mark)));
                !is_it
            })
        };
        by_id(&mut open, &mut marked, &|mark| self.fits_exactly(mark));
        // A stable id follows its instance wherever a patch moves it.
        by_id(&mut open, &mut marked, &|mark| {
            mark.place.is_none() || (mark.neighbors.is_none() && !self.is_numbered)
        });
        if !open.is_empty() {
            Self::resolve_by_place(&mut open, &mut marked, near);
        }
        // A row between the same two neighbors is the same row with an edited position, unless it
        // has moved far.
        by_id(&mut open, &mut marked, &|mark| {
            let is_near = |(then, now): (Centimeters, Centimeters)| {
                (0..2).all(|axis| then[axis].abs_diff(now[axis]) <= NUDGE)
            };
            mark.neighbors.is_none_or(|hash| {
                hash == self.neighbors_of(mark.id)
                    && mark.place.zip(self.place(mark.id)).is_some_and(is_near)
            })
        });
        marked
    }

    /// Matches each open mark with an unmarked instance within `SLACK` of its position, nearest
    /// first.
    fn resolve_by_place(
        open: &mut Vec<Mark>,
        marked: &mut BTreeMap<u64, Mark>,
        near: impl Fn(&[Rect]) -> Vec<&'a Transform>,
    ) {
        let around = |[x, z]: Centimeters, reach: i32| {
            let steps = (-reach..=reach).flat_map(move |a| (-reach..=reach).map(move |b| [a, b]));
            steps.map(move |[a, b]| [x.wrapping_add(a), z.wrapping_add(b)])
        };
        let wanted: FxHashSet<_> =
            open.iter().filter_map(|mark| mark.place).flat_map(|at| around(at, SLACK)).collect();
        let mut free = FxHashMap::<Centimeters, VecDeque<u64>>::default();
        let meters = |at: Centimeters| Rect::point(at.map(|part| f64::from(part) / 100.0));
        let places = open.iter().filter_map(|mark| mark.place);
        let rects =
            Vec::from_iter(places.map(|at| meters(at).padded(f64::from(SLACK + 1) / 100.0)));
        let mut near = near(&rects);
        near.sort_unstable_by_key(|one| one.id);
        near.dedup_by_key(|one| one.id);
        for transform in near.into_iter().filter(|one| wanted.contains(&place_of(one))) {
            let is_free = !marked.contains_key(&transform.id);
            free.entry(place_of(transform)).or_default().extend(is_free.then_some(transform.id));
        }
        for reach in 0..=SLACK {
            open.retain(|mark| {
                let mut near = mark.place.into_iter().flat_map(|place| around(place, reach));
                let id = near.find_map(|place| free.get_mut(&place)?.pop_front());
                marked.extend(id.map(|id| (id, *mark)));
                id.is_none()
            });
        }
    }
}
