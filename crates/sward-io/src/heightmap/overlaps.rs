//! Fills the holes of a survey's tile from the tiles after it, where they overlap it. A tile that
//! was reprojected has a rim of no-data, which its neighbors cover.

use super::raster::Request;
use super::run::SampleRun;
use super::tiles::Tile;
use super::values;
use crate::Error;
use crate::image::{Window, index_in};

/// The part of a later tile that overlaps, with its values once one is needed.
struct Overlap<'a> {
    tile: &'a Tile,
    window: Window,
    values: Option<Vec<f64>>,
}

pub(super) struct Overlaps<'a> {
    request: Request<'a>,
    own: &'a Tile,
    all: Vec<Overlap<'a>>,
}

impl<'a> Overlaps<'a> {
    /// Of the first of some tiles, within a window on the whole.
    pub(super) fn new(request: Request<'a>, tiles: &'a [Tile], window: &Window) -> Self {
        let (own, later) = (&tiles[0], &tiles[1..]);
        // Numbered tiles share an edge on purpose, and must agree on it.
        let part = own.part_of(window).filter(|_| request.def.tile_overlap.is_none());
        let overlap = |tile: &'a Tile| {
            Some(Overlap { tile, window: tile.part_of(part.as_ref()?)?, values: None })
        };
        Self { request, own, all: later.iter().filter_map(overlap).collect() }
    }

    pub(super) fn fill(
        &mut self,
        [first, row]: [u32; 2],
        run: &mut SampleRun<'_>,
    ) -> Result<(), Error> {
        // A run of integers has no holes.
        let SampleRun::Values(run) = run else { return Ok(()) };
        for Overlap { tile, window, values } in &mut self.all {
            let [columns, rows] = &*window;
            let shared = columns.start.max(first)..columns.end.min(first + run.len() as u32);
            for column in shared.filter(|_| rows.contains(&row)) {
                let value = &mut run[(column - first) as usize];
                if value.is_nan() {
                    let values = match values {
                        Some(values) => values,
                        None => values.insert(read(self.request, tile, window)?),
                    };
                    let found = values[index_in(window, [column, row])];
                    *value = match (tile.header.meters, self.own.header.meters) {
                        (Some(from), Some(to))
                            if from != to && self.request.def.height.is_none() =>
                        {
                            (from[0] + (from[1] - from[0]) * found - to[0]) / (to[1] - to[0])
                        }
                        _ => found,
                    };
                }
            }
        }
        Ok(())
    }
}

fn read(request: Request<'_>, tile: &Tile, window: &Window) -> Result<Vec<f64>, Error> {
    let mut all = vec![f64::NAN; window[0].len() * window[1].len()];
    let mut buffer = Vec::new();
    values::read(request, tile, std::slice::from_ref(window), &mut |first, run| {
        let run = run.into_values(&mut buffer);
        all[index_in(window, first)..][..run.len()].copy_from_slice(run);
        Ok(())
    })?;
    Ok(all)
}
