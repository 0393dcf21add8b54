//! Reads the ground at many points of one area with SIMD, one strip of points at a time.

use super::{
    EditedTile, Footing, Ground, Quads, SIDE, Side, Surface, SurfacePoint, TILE, TileView, quad_in,
};
use crate::math::{Block, GridCoord, Lanes, Probes, Window, WindowView, strip_vectors, vectorized};

/// Copying this many samples into a window costs about as much as finding one quad in its tile.
const SAMPLES_PER_LOOKUP: usize = 10;
const MOST_LISTED_TILES: usize = 128;

/// Where a reader fetches quads from. The fastest choice depends on the number of points and the
/// size of the area.
#[allow(clippy::large_enum_variant, reason = "there is one at a time, and a box would allocate")]
enum QuadSource<'a> {
    /// A contiguous copy of the area, for dense points.
    Window(WindowView<'a>),
    List(TileList<'a>),
    Search(Side),
}

/// The tiles of an area, row by row, starting with the tile `first`.
struct TileList<'a> {
    first: [i32; 2],
    columns: i32,
    tiles: [TileView<'a>; MOST_LISTED_TILES],
    /// Whether any of the tiles has spans of edited heights.
    has_spans: bool,
}

impl TileList<'_> {
    // If this or `search` is inlined, the kernel's loops that read from a window get a tenth
    // slower.
    #[inline(never)]
    fn fetch<L: Lanes>(&self, lanes: L, probes: &mut Probes, count: usize) {
        const TILE_BITS: u32 = TILE.ilog2();
        let (Self { first, columns, tiles, has_spans }, Probes { quads, offsets, near, far, .. }) =
            (self, probes);
        vectorized!(lanes, {
            for at in (0..count).step_by(L::WIDTH) {
                let (x, z) = (lanes.ints(&quads[0], at), lanes.ints(&quads[1], at));
                let tile = ((z >> TILE_BITS) - first[1]) * *columns + (x >> TILE_BITS) - first[0];
                let in_tile = (z & (TILE - 1)) * SIDE as i32 + (x & (TILE - 1));
                ((tile << 16) | in_tile).store(offsets, at);
            }
        });
        let fetched = offsets[..count].iter().zip(near.iter_mut().zip(far));
        let tile_at = |offset: i32| tiles[(offset >> 16) as usize % MOST_LISTED_TILES];
        if *has_spans {
            for ((&offset, (near, far)), (x, z)) in fetched.zip(quads[0].iter().zip(&quads[1])) {
                let TileView { heights, spans } = tile_at(offset);
                let [column, row] = [x, z].map(|quad| (quad & (TILE - 1)) as usize);
                [*near, *far] = spans.unwrap_or(EditedTile::NONE).quad(heights, column, row);
            }
        } else {
            for (&offset, (near, far)) in fetched {
                [*near, *far] = quad_in(tile_at(offset).heights, offset as u16 as usize);
            }
        }
    }
}

#[inline(never)]
fn search(mut quads: Quads<'_>, probes: &mut Probes, count: usize) {
    let Probes { quads: [across, along], near, far, .. } = probes;
    for at in 0..count {
        [near[at], far[at]] = quads.get(across[at], along[at]);
    }
}

/// The block that a window needs for reading `points` points inside `block`, or `None` if a window
/// does not pay. It is widened to whole vectors, so that no vector straddles two tiles.
#[inline(always)]
fn window_block<L: Lanes>(_: L, block: Block, points: usize) -> Option<Block> {
    let before = block.first[0].rem_euclid(L::WIDTH as i32);
    let columns = (block.size[0] + before as usize).next_multiple_of(L::WIDTH);
    let wide =
        Block { first: [block.first[0] - before, block.first[1]], size: [columns, block.size[1]] };
    (Window::can_hold(&wide) && block.area() <= points * SAMPLES_PER_LOOKUP).then_some(wide)
}

/// Fills a window straight from the tiles, unless the block has edits.
#[inline(always)]
fn fill_window<L: Lanes>(lanes: L, ground: &Ground, side: Side, block: Block, window: &mut Window) {
    let plain_rows = window.open(block);
    if side == Side::Current && ground.may_be_edited(block) {
        ground.tiles.read(side, block, plain_rows);
        return window.pair_rows(lanes);
    }
    let [columns, rows] = [0, 1].map(|axis| {
        block.first[axis].div_euclid(TILE)..(block.end(axis) as i32 - 1).div_euclid(TILE) + 1
    });
    for row in rows {
        for column in columns.clone() {
            let whole = Block { first: [column * TILE, row * TILE], size: [TILE as usize; 2] };
            let (quads, tile) =
                (whole.intersection(&block), ground.tiles.authored_tile([column, row]));
            let [x, z] = quads.first.map(|sample| sample.rem_euclid(TILE) as usize);
            window.write_quads(lanes, quads, &tile.heights[z * SIDE + x..], SIDE);
        }
    }
}

/// For each strip of points, call `set` for each vector, then `fetch` once, and then `get` or
/// `footing` for each vector. [`fetch_all`](Self::fetch_all) and [`for_each`](Self::for_each) run
/// those loops for you, and faster.
pub(crate) struct GroundReader<'a> {
    ground: &'a Ground,
    source: QuadSource<'a>,
    touches_far_edge: bool,
    probes: &'a mut Probes,
}

impl<'a> GroundReader<'a> {
    /// Prepares to read about `points` points inside `block`. A point outside it gets arbitrary
    /// ground.
    #[inline(always)]
    pub(crate) fn new<L: Lanes>(
        lanes: L,
        ground: &'a Ground,
        side: Side,
        block: Block,
        points: usize,
        window: Option<&'a mut Window>,
        probes: &'a mut Probes,
    ) -> Self {
        let first = block.first.map(|sample| sample.div_euclid(TILE));
        let [columns, rows] =
            [0, 1].map(|a| (block.end(a) - 1).div_euclid(TILE.into()) - i64::from(first[a]) + 1);
        let source = if let Some((window, block)) = window.zip(window_block(lanes, block, points)) {
            fill_window(lanes, ground, side, block, window);
            QuadSource::Window(window.view())
        } else if columns * rows <= points.min(MOST_LISTED_TILES) as i64 {
            let (columns, mut tiles) = (columns as i32, [ground.tiles.blank(); MOST_LISTED_TILES]);
            let mut has_spans = false;
            for (tile, at) in tiles.iter_mut().zip(0..columns * rows as i32) {
                *tile = ground.tiles.tile(side, [first[0] + at % columns, first[1] + at / columns]);
                has_spans |= tile.spans.is_some();
            }
            QuadSource::List(TileList { first, columns, tiles, has_spans })
        } else {
            QuadSource::Search(side)
        };
        let touches_far_edge =
            ground.size.is_some_and(|size| (0..2).any(|axis| block.end(axis) >= size[axis].into()));
        Self { ground, source, touches_far_edge, probes }
    }

    #[inline(always)]
    pub(crate) fn set<L: Lanes>(&mut self, at: usize, places: [GridCoord<L>; 2]) {
        let places =
            if self.touches_far_edge { self.ground.clamp_to_far_edge(places) } else { places };
        if let QuadSource::Window(window) = self.source {
            window.aim(self.probes, at, places);
        }
        self.probes.set(at, places);
    }

    /// Fetches the corners of the first `count` points that were set. A window needs no fetching,
    /// because `get` reads straight from it.
    #[inline(always)]
    pub(crate) fn fetch<L: Lanes>(&mut self, lanes: L, count: usize) {
        match &self.source {
            QuadSource::Window(_) => {}
            QuadSource::List(list) => list.fetch(lanes, self.probes, count),
            QuadSource::Search(side) => search(self.ground.tiles.quads(*side), self.probes, count),
        }
    }

    #[inline(always)]
    pub(crate) fn get<L: Lanes>(&self, lanes: L, at: usize) -> SurfacePoint<L> {
        let corners = match self.source {
            QuadSource::Window(window) => window.corners(lanes, self.probes, at),
            _ => self.probes.corners(lanes, at),
        };
        self.ground.def.surface.at(corners, self.probes.places(lanes, at))
    }

    /// Sets and fetches a strip of `count` points. `places` returns the vector at an index.
    #[inline(always)]
    pub(crate) fn fetch_all<L: Lanes>(
        &mut self,
        lanes: L,
        count: usize,
        mut places: impl FnMut(usize) -> [GridCoord<L>; 2],
    ) {
        // Only the alternating surface depends on which quad a point is in.
        let needs_quads = self.ground.def.surface == Surface::TrianglesAlternating;
        if let (&QuadSource::Window(window), false) =
            (&self.source, needs_quads || self.touches_far_edge)
        {
            let probes = &mut *self.probes;
            for at in strip_vectors(lanes, count) {
                window.aim(probes, at, places(at));
            }
            return;
        }
        for at in strip_vectors(lanes, count) {
            self.set(at, places(at));
        }
        self.fetch(lanes, count);
    }

    /// Calls `visit` with the index and the surface of each vector in the strip that was fetched.
    #[inline(always)]
    pub(crate) fn for_each<L: Lanes>(
        &self,
        lanes: L,
        count: usize,
        mut visit: impl FnMut(usize, SurfacePoint<L>),
    ) {
        // The usual case gets a loop of its own, with no branches in it.
        if let (&QuadSource::Window(window), Surface::Triangles) =
            (&self.source, self.ground.def.surface)
        {
            let probes = &*self.probes;
            for at in strip_vectors(lanes, count) {
                let corners = window.corners(lanes, probes, at);
                visit(at, Surface::Triangles.at(corners, probes.places(lanes, at)));
            }
            return;
        }
        for at in strip_vectors(lanes, count) {
            visit(at, self.get(lanes, at));
        }
    }

    #[inline(always)]
    pub(crate) fn footing<L: Lanes>(&self, lanes: L, at: usize) -> Footing<L> {
        self.ground.footing_on(self.get(lanes, at))
    }
}
