//! A bounding volume hierarchy of triangles that is quick to build.
//!
//! The triangles are sorted along a Morton curve, and each eight neighbors get a box, as do each
//! eight of those boxes. A search only uses it to skip triangles, so it has no effect on any result.

use std::ops::{ControlFlow, Range};

use super::box3::Box3;

const FAN: usize = 8;
const BITS: u32 = 10;

/// If more triangles than this have the same Morton code, they are sorted again on a finer grid.
const MOST_UNSORTED: usize = 64;

/// The lowest and the highest corner. The fourth numbers only let the compiler use SIMD.
type Corners = [[f32; 4]; 2];

pub(crate) struct TriangleIndex {
    /// The vertex indices of each triangle, in the order of the curve.
    pub(crate) triangles: Vec<[u32; 3]>,
    /// The boxes of each level, from the leaves up.
    levels: Vec<Vec<Corners>>,
}

#[inline(always)]
fn around(all: impl Iterator<Item = Corners>) -> Corners {
    all.fold([[f32::MAX; 4], [f32::MIN; 4]], |[low, high], [a, b]| {
        [
            std::array::from_fn(|at| if a[at] < low[at] { a[at] } else { low[at] }),
            std::array::from_fn(|at| if b[at] > high[at] { b[at] } else { high[at] }),
        ]
    })
}

/// The lowest and the highest corner of some points.
#[inline(always)]
pub(crate) fn corners_of(points: impl Iterator<Item = [f32; 3]>) -> Corners {
    around(points.map(|[x, y, z]| [[x, y, z, 0.0]; 2]))
}

#[inline(always)]
pub(crate) fn box_of([low, high]: Corners) -> Box3 {
    let point = |[x, y, z, _]: [f32; 4]| [x, y, z].map(f64::from);
    Box3 { min: point(low), max: point(high) }
}

#[inline(always)]
fn spread(bits: u32) -> u32 {
    let steps = [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)];
    steps.iter().fold(bits, |all, (by, mask)| (all | all << by) & mask)
}

/// Sorts triangles by the Morton codes of their first corners, which lie in a box.
fn sort(triangles: &mut [[u32; 3]], vertices: &[[f32; 3]], [low, high]: Corners) {
    let side = (0..3).map(|axis| high[axis] - low[axis]).fold(0.0, f32::max);
    if triangles.len() <= FAN || side < 1e-20 {
        return;
    }
    let per_meter = ((1 << BITS) - 1) as f32 / side;
    let with_code = |&[a, b, c]: &[u32; 3]| {
        let point = vertices[a as usize];
        let [x, y, z] = [0, 1, 2].map(|at| spread(((point[at] - low[at]) * per_meter) as u32));
        [x | z << 1 | y << 2, a, b, c]
    };
    let mut coded = Vec::from_iter(triangles.iter().map(with_code));
    radix_sort(&mut coded);
    triangles.iter_mut().zip(&coded).for_each(|(to, &[_, a, b, c])| *to = [a, b, c]);

    let mut start = 0;
    for run in coded.chunk_by(|a, b| a[0] == b[0]).map(<[_]>::len) {
        let same = &mut triangles[start..start + run];
        if run > MOST_UNSORTED {
            sort(same, vertices, corners_of(same.iter().map(|it| vertices[it[0] as usize])));
        }
        start += run;
    }
}

/// Sorts records by the low 30 bits of their first words.
fn radix_sort(records: &mut Vec<[u32; 4]>) {
    let digit = |record: &[u32; 4], pass: u32| (record[0] >> (BITS * pass)) as usize % (1 << BITS);
    let mut counts = [[0u32; 1 << BITS]; 3];
    for record in records.iter() {
        (0..3).for_each(|pass| counts[pass as usize][digit(record, pass)] += 1);
    }
    let mut other = vec![[0; 4]; records.len()];
    for (pass, next) in (0..).zip(&mut counts) {
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for record in records.iter() {
            let at = &mut next[digit(record, pass)];
            other[*at as usize] = *record;
            *at += 1;
        }
        std::mem::swap(records, &mut other);
    }
}

impl TriangleIndex {
    /// Every index must be that of a vertex, and `corners` must contain the triangles.
    pub(crate) fn new(vertices: &[[f32; 3]], triangles: &[[u32; 3]], corners: Corners) -> Self {
        let mut triangles = triangles.to_vec();
        sort(&mut triangles, vertices, corners);
        let leaf = |some: &[[u32; 3]]| {
            corners_of(some.as_flattened().iter().map(|&index| vertices[index as usize]))
        };
        let mut levels = vec![Vec::from_iter(triangles.chunks(FAN).map(leaf))];
        while let Some(top) = levels.last().filter(|top| top.len() > FAN) {
            levels.push(top.chunks(FAN).map(|some| around(some.iter().copied())).collect());
        }
        Self { triangles, levels }
    }

    /// Calls `visit` for each run of triangles all of whose enclosing boxes pass `enters`, until it
    /// breaks. Returns whether it did.
    pub(crate) fn search(
        &self,
        mut enters: impl FnMut(&Box3) -> bool,
        mut visit: impl FnMut(Range<usize>) -> ControlFlow<()>,
    ) -> bool {
        self.descend(self.levels.len() - 1, 0, &mut enters, &mut visit).is_break()
    }

    fn descend(
        &self,
        level: usize,
        first: usize,
        enters: &mut impl FnMut(&Box3) -> bool,
        visit: &mut impl FnMut(Range<usize>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for (&corners, at) in self.levels[level][first..].iter().zip(first..first + FAN) {
            match level.checked_sub(1) {
                _ if !enters(&box_of(corners)) => {}
                Some(below) => self.descend(below, FAN * at, enters, visit)?,
                None => visit(FAN * at..self.triangles.len().min(FAN * (at + 1)))?,
            }
        }
        ControlFlow::Continue(())
    }
}
