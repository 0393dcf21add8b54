//! One file, or a grid of them: by the numbers in their names, or by where they say that they lie.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::raster::{Header, Request};
use super::{RowOrder, formats};
use crate::files::pattern;
use crate::files::storage::Storage;
use crate::image::{MOST_SIDE, Window};
use crate::{DiagnosticKind, Error};

const MOST_TILES: usize = 65_536;

pub(super) struct Tile {
    pub(super) path: PathBuf,
    pub(super) header: Header,
    /// The column and row of its top left sample, in the whole.
    pub(super) first: [u32; 2],
}

impl Tile {
    /// The part of a window on the whole that it covers, if any.
    pub(super) fn part_of(&self, window: &Window) -> Option<Window> {
        let part = [0, 1].map(|axis| {
            let (start, end) = (self.first[axis], self.first[axis] + self.header.size[axis]);
            start.max(window[axis].start)..end.min(window[axis].end)
        });
        part.iter().all(|range| !range.is_empty()).then_some(part)
    }
}

/// The files that fit a pattern, sorted, each with its numbers. It stops at one too many, also
/// of folders on the way.
fn matching(storage: &Storage, whole: &Path) -> Vec<(PathBuf, [Option<i32>; 2])> {
    let mut found = vec![(PathBuf::new(), [None; 2])];
    for part in whole.components() {
        let text = part.as_os_str().to_string_lossy();
        let inside = |(folder, numbers): (PathBuf, _)| {
            if !["*", "{x}", "{y}"].iter().any(|mark| text.contains(mark)) {
                return vec![(folder.join(part), numbers)];
            }
            let fitting = storage.list(&folder).into_iter().filter_map(|name| {
                let starred =
                    (!name.starts_with('.') && pattern::fits(&text, &name)).then_some(numbers);
                Some((folder.join(&name), pattern::numbers(&text, &name, numbers).or(starred)?))
            });
            fitting.collect()
        };
        found = found.into_iter().flat_map(inside).take(MOST_TILES + 1).collect();
        if found.len() > MOST_TILES {
            return found;
        }
    }
    found.retain(|(path, _)| storage.has(path));
    found
}

/// Where each of some numbered tiles starts. Those of the last column or row may be smaller.
fn by_number(
    request: Request<'_>,
    tiles: &[Tile],
    numbers: &[[i32; 2]],
) -> Result<Vec<[i64; 2]>, String> {
    let size =
        [0, 1].map(|axis| tiles.iter().map(|tile| tile.header.size[axis]).max().unwrap_or(1));
    let last = [0, 1].map(|axis| numbers.iter().map(|number| number[axis]).max().unwrap_or(0));
    let overlap = match request.def.tile_overlap {
        Some(overlap) if overlap < size[0].min(size[1]) => overlap,
        Some(overlap) => {
            return Err(format!("`tile_overlap` is {overlap}, as much as a whole tile"));
        }
        None if tiles.len() == 1 => 0,
        None => {
            let usual = if size[0] % 2 == 1 { "share it" } else { "do not" };
            return Err(format!(
                "does not say whether its tiles share an edge; set `tile_overlap` to 1 or 0 (tiles of {} samples usually {usual})",
                size[0]
            ));
        }
    };
    let mut seen = BTreeSet::new();
    let place = |(tile, number): (&Tile, &[i32; 2])| {
        let (name, own @ [columns, rows]) = (tile.path.display(), tile.header.size);
        if !seen.insert(*number) {
            return Err(format!("{name} has the same numbers as another tile"));
        } else if (0..2).any(|axis| own[axis] != size[axis] && number[axis] != last[axis]) {
            return Err(format!(
                "{name} is {columns} by {rows} samples, but others are {} by {}",
                size[0], size[1]
            ));
        }
        let [x, y] = [0, 1].map(|axis| i64::from(number[axis]) * i64::from(size[axis] - overlap));
        let counts_up = request.def.row_order == Some(RowOrder::BottomUp)
            || request.path.to_string_lossy().contains("{-y}");
        Ok([x, if counts_up { -y - i64::from(rows) } else { y }])
    };
    tiles.iter().zip(numbers).map(place).collect()
}

/// Where each tile starts, on the first one's grid.
fn by_place(tiles: &[Tile]) -> Result<Vec<[i64; 2]>, String> {
    fn grid_of(tile: &Tile) -> Result<&super::geography::Grid, String> {
        let name = tile.path.display();
        tile.header.grid.as_ref().ok_or_else(|| format!("{name} does not say where it lies; number the tiles, and write {{x}} and {{y}} for `*`"))
    }
    let (base, base_name) = (grid_of(&tiles[0])?, tiles[0].path.display());
    let mut seen = BTreeSet::new();
    let place = |tile: &Tile| {
        let (own, name) = (grid_of(tile)?, tile.path.display());
        let steps = [
            (own.first[0] - base.first[0]) / base.cell[0],
            (base.first[1] - own.first[1]) / base.cell[1],
        ];
        let drift = |axis: usize| {
            (own.cell[axis] / base.cell[axis] - 1.0).abs() * f64::from(tile.header.size[axis])
        };
        let is_on_it =
            |axis: usize| drift(axis) < 0.05 && (steps[axis] - steps[axis].round()).abs() < 0.05;
        let steps = steps.map(|steps| steps.round().clamp(-1e15, 1e15) as i64);
        let systems = tile.header.system.as_ref().zip(tiles[0].header.system.as_ref());
        if systems.is_some_and(|(own, base)| own != base) {
            Err(format!("{name} has another coordinate system than {base_name}"))
        } else if own.unit != base.unit || !is_on_it(0) || !is_on_it(1) {
            Err(format!("{name} is not on the same grid as {base_name}"))
        } else if !seen.insert(steps) {
            Err(format!("{name} lies at the same place as another tile"))
        } else {
            Ok(steps)
        }
    };
    tiles.iter().map(place).collect()
}

/// Reads the header of each file that a path or a pattern stands for.
pub(super) fn open(request: Request<'_>) -> Result<Vec<Tile>, Error> {
    let Request { storage, path, def } = request;
    let refuse = |cause: &str| Error::in_file(path, cause);
    let tile = |path: &Path| {
        let header = formats::open(Request { path, ..request })?.header;
        Ok(Tile { path: path.to_owned(), header, first: [0; 2] })
    };
    let text = path.to_string_lossy().replace("{-y}", "{y}");
    let is_numbered = !storage.has(path) && (text.contains("{x}") || text.contains("{y}"));
    if def.tile_overlap.is_some() && !is_numbered {
        let cause = "has no use for `tile_overlap`, which is for tiles named by {x} and {y}";
        return Err(refuse(cause));
    } else if !is_numbered && (storage.has(path) || !text.contains('*')) {
        return Ok(vec![tile(path)?]);
    }

    let found = matching(storage, Path::new(&text));
    if found.is_empty() {
        return Err(refuse("no file fits this pattern").of_kind(DiagnosticKind::Unreadable));
    } else if found.len() > MOST_TILES {
        return Err(refuse(&format!("more files than the limit of {MOST_TILES} fit this pattern")));
    }
    let mut tiles = found.iter().map(|(path, _)| tile(path)).collect::<Result<Vec<_>, Error>>()?;
    if let Some(odd) = tiles.iter().find(|tile| tile.header.integers != tiles[0].header.integers) {
        let [one, other] = [odd, &tiles[0]]
            .map(|tile| format!("{} has {}", tile.path.display(), tile.header.samples));
        return Err(refuse(&format!("{one}, but {other}")));
    }
    let numbers: Vec<_> =
        found.iter().map(|(_, numbers)| numbers.map(Option::unwrap_or_default)).collect();
    let places = if is_numbered { by_number(request, &tiles, &numbers) } else { by_place(&tiles) };
    let places = places.map_err(|cause| refuse(&cause))?;
    let least = [0, 1].map(|axis| places.iter().map(|place| place[axis]).min().unwrap_or(0));
    for (tile, place) in tiles.iter_mut().zip(&places) {
        let first = [0, 1].map(|axis| place[axis] - least[axis]);
        if (0..2).any(|axis| first[axis] + i64::from(tile.header.size[axis]) > MOST_SIDE.into()) {
            let cause = format!("its tiles span more than the limit of {MOST_SIDE} samples");
            return Err(refuse(&cause));
        }
        tile.first = first.map(|at| at as u32);
    }
    Ok(tiles)
}

/// Cuts a window into parts, each with the first tile that covers it, or with none.
pub(super) fn parts(tiles: &[Tile], window: &Window) -> Vec<(Option<usize>, Vec<Window>)> {
    let (mut left, mut parts) = (vec![window.clone()], Vec::new());
    for (index, tile) in tiles.iter().enumerate() {
        let (mut own, mut rest) = (Vec::new(), Vec::new());
        for whole in left {
            let Some([columns, rows]) = tile.part_of(&whole) else {
                rest.push(whole);
                continue;
            };
            let [all_columns, all_rows] = whole;
            let around = [
                [all_columns.clone(), all_rows.start..rows.start],
                [all_columns.clone(), rows.end..all_rows.end],
                [all_columns.start..columns.start, rows.clone()],
                [columns.end..all_columns.end, rows.clone()],
            ];
            rest.extend(
                around.into_iter().filter(|part| part.iter().all(|range| !range.is_empty())),
            );
            own.push([columns, rows]);
        }
        parts.push((Some(index), own));
        left = rest;
    }
    parts.push((None, left));
    parts.retain(|(_, windows)| !windows.is_empty());
    parts
}
