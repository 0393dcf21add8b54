//! Divides a region into square tiles, on a grid that starts at the world's origin.

use std::collections::BTreeMap;

use sward::{Ground, Rules, Transform, World};

use super::subject::Group;
use crate::extent::{is_groundless, surface_boxes};
use crate::outcome::{Failure, grouped};

const MOST_TILES: u64 = 100_000;

/// A tile's row and column, in the order in which tiles are written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TileKey {
    pub(super) z: i64,
    pub(super) x: i64,
}

#[derive(Default)]
pub(super) struct Tile {
    /// Whether it has more of the ground than an edge. Only then does it get a file when empty.
    pub(super) has_ground: bool,
    /// Its shown and its hidden instances, by the number of their group.
    pub(super) placed: BTreeMap<usize, [Vec<Transform>; 2]>,
}

#[derive(Clone, Copy)]
pub(super) struct Tiling {
    pub(super) meters: f64,
    pub(super) region: [f64; 4],
}

fn overlap(a: [f64; 4], b: [f64; 4]) -> [f64; 4] {
    [a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])]
}

impl Tiling {
    fn border(self, index: i64) -> f64 {
        index as f64 * self.meters
    }

    /// The division may round across a border, so the borders themselves decide.
    fn index(self, meters: f64) -> i64 {
        let near = (meters / self.meters).floor() as i64;
        near + i64::from(self.border(near + 1) <= meters) - i64::from(meters < self.border(near))
    }

    /// The part of a tile that is in the region.
    pub(super) fn rect(self, TileKey { x, z }: TileKey) -> [f64; 4] {
        overlap([x, z, x + 1, z + 1].map(|index| self.border(index)), self.region)
    }

    /// The columns and the rows of the tiles that have some of a rectangle within the region.
    fn over(self, rect: [f64; 4]) -> [std::ops::Range<i64>; 2] {
        let [x0, z0, x1, z1] = overlap(rect, self.region);
        [[x0, x1], [z0, z1]].map(|[first, end]| match first < end {
            true => self.index(first)..self.index(end.next_down()) + 1,
            false => 0..0,
        })
    }

    fn over_ground(self, ground: &Ground) -> Result<BTreeMap<TileKey, Tile>, Failure> {
        let extent @ [x0, z0, x1, z1] = ground.extent().unwrap_or(self.region);
        let [columns, rows] = self.over(extent);
        let count = (columns.end - columns.start) as u64 * (rows.end - rows.start) as u64;
        check_count(count)?;
        // An instance may stand on the ground's very edge, or round onto it from outside.
        let [x, z] = ground.def().spacing;
        let margin = x.max(z).min(self.meters);
        let [all_columns, all_rows] =
            self.over([x0 - margin, z0 - margin, x1 + margin, z1 + margin]);
        check_count(all_columns.clone().count().max(all_rows.clone().count()) as u64 / 2)?;
        let mut tiles = BTreeMap::new();
        for (z, x) in all_rows.flat_map(|z| all_columns.clone().map(move |x| (z, x))) {
            let has_ground = columns.contains(&x) && rows.contains(&z);
            tiles.insert(TileKey { z, x }, Tile { has_ground, ..Tile::default() });
        }
        Ok(tiles)
    }

    /// Every tile in which something may stand.
    pub(super) fn tiles(
        self,
        world: &World,
        groups: &[Group],
    ) -> Result<BTreeMap<TileKey, Tile>, Failure> {
        let mut tiles = match is_groundless(world.ground()) {
            true => BTreeMap::new(),
            false => self.over_ground(world.ground())?,
        };
        let margin = pivot_reach(&world.rules());
        for [low, high] in surface_boxes(world) {
            let [columns, rows] =
                self.over([low.x - margin, low.z - margin, high.x + margin, high.z + margin]);
            check_count(columns.clone().count() as u64 * rows.clone().count() as u64)?;
            for (z, x) in rows.flat_map(|z| columns.clone().map(move |x| (z, x))) {
                tiles.entry(TileKey { z, x }).or_default();
            }
            check_count(tiles.len() as u64 / 4)?;
        }
        for (number, group) in groups.iter().enumerate() {
            for (list, transforms) in [&group.shown, &group.hidden].into_iter().enumerate() {
                for one @ &Transform { position: [x, _, z], .. } in transforms {
                    let key = TileKey { z: self.index(z), x: self.index(x) };
                    let tile = tiles.entry(key).or_insert_with(Tile::default);
                    tile.placed.entry(number).or_default()[list].push(*one);
                }
            }
        }
        let wanted = tiles.values().filter(|tile| tile.has_ground || !tile.placed.is_empty());
        check_count(wanted.count() as u64).map(|()| tiles)
    }
}

/// More than any pivot is away from the surface that it stands on.
fn pivot_reach(rules: &Rules) -> f64 {
    let reaches = rules.layers.iter().filter(|layer| !layer.on.is_empty()).flat_map(|layer| {
        let meshes = layer.meshes.iter().filter_map(|choice| rules.mesh(&choice.mesh));
        meshes.flat_map(|mesh| mesh.bounds.as_flattened()).map(|at| 6.0 * at.abs() * layer.scale[1])
    });
    reaches.fold(0.01, f64::max)
}

fn check_count(tiles: u64) -> Result<(), Failure> {
    match tiles > MOST_TILES {
        true => Err(Failure::Other(format!(
            "that makes {} tiles, but the limit is {}; take larger tiles, or a smaller --region",
            grouped(tiles),
            grouped(MOST_TILES)
        ))),
        false => Ok(()),
    }
}

#[test]
fn a_point_on_or_beside_a_border_is_within_the_rectangle_of_its_tile() {
    for meters in [1.1, 33.3, 256.0, 1e4 / 7.0] {
        let tiling = Tiling { meters, region: [-1e7, -1e7, 1e7, 1e7] };
        for border in (-3000..3000).map(|index| tiling.border(index)) {
            for point in [border.next_down(), border, border.next_up()] {
                let [x0, _, x1, _] = tiling.rect(TileKey { z: 0, x: tiling.index(point) });
                assert!((x0..x1).contains(&point), "{point} with tiles of {meters}");
            }
        }
    }
}
