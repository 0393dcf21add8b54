//! One thread's counters for a small block of the map's pixels.

pub(super) struct Patch {
    first: [i64; 2],
    width: usize,
    sums: Vec<u32>,
}

impl Patch {
    /// A patch with every pixel next to a point between two corners, which are given in pixels.
    /// Returns `None` if that would be more than `most` pixels.
    pub(super) fn around(low: [f64; 2], high: [f64; 2], most: usize) -> Option<Self> {
        let [width, height] = [0, 1].map(|axis| (high[axis] - low[axis]) as usize + 5);
        let area = width.checked_mul(height).filter(|&area| area <= most)?;
        Some(Self { first: low.map(|at| at.floor() as i64 - 1), width, sums: vec![0; area] })
    }

    /// Adds to the two by two pixels that start at `pixel`.
    #[inline]
    pub(super) fn add(&mut self, pixel: [i64; 2], counts: [[u32; 2]; 2]) {
        let [x, y] = [0, 1].map(|axis| (pixel[axis] - self.first[axis]) as usize);
        for (y, counts) in (y..).zip(counts) {
            let sums = &mut self.sums[y * self.width + x..][..2];
            (sums[0], sums[1]) = (sums[0] + counts[0], sums[1] + counts[1]);
        }
    }

    /// Calls `visit` with each pixel that has been added to, and its sum.
    pub(super) fn for_each(&self, mut visit: impl FnMut([i64; 2], u32)) {
        for (y, row) in (self.first[1]..).zip(self.sums.chunks(self.width)) {
            let covered = (self.first[0]..).zip(row).filter(|(_, sum)| **sum > 0);
            covered.for_each(|(x, &sum)| visit([x, y], sum));
        }
    }
}
