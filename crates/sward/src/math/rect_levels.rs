//! Finds which of a fixed list of items touch a rectangle. Items that are close in the list should
//! be close on the ground.

use super::rect::Rect;

/// How many consecutive rectangles of one level share a rectangle of the next.
const FAN: usize = 8;

/// The items' rectangles, and then ever fewer and larger ones around those.
#[derive(Default)]
pub(crate) struct RectLevels(Vec<Vec<Rect>>);

impl RectLevels {
    pub(crate) fn new(items: impl IntoIterator<Item = Rect>) -> Self {
        let coarser = |rects: &Vec<Rect>| {
            let around = |some: &[Rect]| some.iter().fold(some[0], |all, one| all.union(one));
            (rects.len() > FAN).then(|| rects.chunks(FAN).map(around).collect())
        };
        Self(std::iter::successors(Some(Vec::from_iter(items)), coarser).collect())
    }

    /// Calls `visit` with the index of each item that touches a rectangle, in rising order.
    pub(crate) fn visit(&self, rect: &Rect, visit: &mut impl FnMut(usize)) {
        visit_from(&self.0, 0, rect, visit);
    }
}

fn visit_from(levels: &[Vec<Rect>], first: usize, rect: &Rect, visit: &mut impl FnMut(usize)) {
    let Some((own, finer)) = levels.split_last() else { return };
    for index in (first..own.len().min(first + FAN)).filter(|&index| own[index].touches(rect)) {
        if finer.is_empty() { visit(index) } else { visit_from(finer, index * FAN, rect, visit) }
    }
}

/// Sorts items so that each aligned block of a power of two covers a compact area.
pub(crate) fn sort_by_place<T>(items: &mut [T], place: &impl Fn(&T) -> [f64; 2]) {
    if items.len() > FAN {
        let Rect { min, max } = Rect::around(items.iter().map(place));
        let (axis, half) =
            (usize::from(max[0] - min[0] < max[1] - min[1]), items.len().next_power_of_two() / 2);
        items.select_nth_unstable_by(half, |a, b| place(a)[axis].total_cmp(&place(b)[axis]));
        let (low, high) = items.split_at_mut(half);
        [low, high].into_iter().for_each(|part| sort_by_place(part, place));
    }
}
