//! Sculpts the authored ground.

use sward::{FollowMode, Ground, limits};

use crate::brush::Sweep;
use crate::document::rounded;
use crate::error::{check_point, check_within};
use crate::formats::heightmap::{Layout, Steps};
use crate::limits::NEW_GROUND_SIDE;
use crate::state::{Block, Heights, Splice, TILE};
use crate::{Brush, Error, Level};

/// The meters a second by which a brush raises the ground, for each meter of its radius.
const RISE: f64 = 0.5;
/// The share of the way to its goal that smoothing or flattening goes in a second.
const PULL: f64 = 8.0;
/// Smoothing averages over this share of the brush's radius, on each side of a sample.
const BLUR: f64 = 0.15;

/// What a brush does to the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Sculpt {
    /// Raises it. At full strength that is by half the brush's radius in a second.
    Raise,
    /// Lowers it at the same speed.
    Lower,
    /// Evens out bumps that are small beside the brush, and leaves an even slope as it is.
    Smooth,
    /// Pulls it toward this height.
    Flatten(f64),
}

/// The sums of the heights, and the counts of those that are no holes, over any part of a block.
struct Sums {
    block: Block,
    /// For each corner, the totals of all samples before it.
    totals: Vec<[f64; 2]>,
}

impl Sums {
    fn new(heights: &Heights, block: Block) -> Result<Self, Error> {
        let [columns, rows] = block.size().map(|side| side as usize);
        let mut totals = vec![[0.0; 2]; (columns + 1) * (rows + 1)];
        for (row, line) in heights.read(block)?.chunks(columns).enumerate() {
            let mut sum = [0.0; 2];
            for (column, &height) in line.iter().enumerate() {
                if !height.is_nan() {
                    sum = [sum[0] + f64::from(height), sum[1] + 1.0];
                }
                let above = totals[row * (columns + 1) + column + 1];
                totals[(row + 1) * (columns + 1) + column + 1] =
                    [above[0] + sum[0], above[1] + sum[1]];
            }
        }
        Ok(Self { block, totals })
    }

    /// The mean around a sample. At the block's edge the square shrinks, so that it stays centered.
    fn mean(&self, at: [i32; 2], reach: i32) -> f64 {
        let Block { first, last } = self.block;
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
            let offset = at[axis] - first[axis];
            let reach = reach.min(offset).min(last[axis] - at[axis]);
            [offset - reach, offset + reach + 1].map(|corner| corner as usize)
        });
        let [sum, count] = [0, 1].map(|part| {
            let total =
                |x: usize, z: usize| self.totals[z * (self.block.size()[0] as usize + 1) + x][part];
            total(right, bottom) - total(left, bottom) - total(right, top) + total(left, top)
        });
        sum / count
    }
}

/// # Sculpting
impl Level {
    /// Holds a brush on the authored ground for some `seconds`, along the `line` from one `[x, z]` to
    /// another. Holes stay holes.
    ///
    /// The layers grow anew on the changed ground. When the stroke ends, placed instances that have
    /// their own heights rise or sink with it, unless their follow mode is `stay`.
    pub fn sculpt(
        &mut self,
        sculpt: Sculpt,
        brush: Brush,
        line: [[f64; 2]; 2],
        seconds: f64,
    ) -> Result<(), Error> {
        let all = self.ground().size().and_then(Block::of_size).ok_or(Error::EndlessGround)?;
        let def = self.ground().def();
        let sweep = Sweep::new(brush, line, def.origin, def.spacing)?;
        check_within("the time", seconds, [0.0, 3600.0])?;
        if let Sculpt::Flatten(height) = sculpt {
            check_within("the height", height, [-limits::HEIGHT, limits::HEIGHT])?;
        }
        let Some(block) = sweep.block().intersection(&all) else { return Ok(()) };
        let steps = *self.terrain.steps.get_or_init(|| self.height_steps());
        let reach =
            ((BLUR * brush.radius / def.spacing[0].max(def.spacing[1])) as i32).clamp(1, TILE);
        let (rise, pull) = (RISE * brush.radius * seconds, (PULL * seconds).min(1.0));

        self.in_stroke(|level| {
            level.revision += 1;
            let Self { stroke, terrain, revision, .. } = level;
            let (stroke, before) = (stroke.get_or_insert_default(), terrain.now.clone());
            for (key, part) in sweep.tiles(block) {
                let (tile, mut heights) = (Block::of_tile(key), before.read(part)?);
                let around =
                    part.padded(reach).intersection(&all).filter(|_| sculpt == Sculpt::Smooth);
                let sums = around.map(|around| Sums::new(&before, around)).transpose()?;
                let exact = stroke.exact_heights.entry(key);
                let exact = exact.or_insert_with(|| vec![f64::NAN; (TILE * TILE) as usize]);
                let mut has_changed = false;
                for (at, height) in part.points().zip(&mut heights) {
                    let (weight, exact) = (sweep.weight(at), &mut exact[tile.index(at)]);
                    if weight == 0.0 || height.is_nan() {
                        continue;
                    }
                    let old = if exact.is_nan() { f64::from(*height) } else { *exact };
                    let change = match sculpt {
                        Sculpt::Raise => rise,
                        Sculpt::Lower => -rise,
                        Sculpt::Smooth => {
                            pull * sums.as_ref().map_or(0.0, |sums| sums.mean(at, reach) - old)
                        }
                        Sculpt::Flatten(level) => pull * (level - old),
                    };
                    // The margin leaves room for rounding.
                    *exact =
                        (old + weight * change).clamp(1.0 - limits::HEIGHT, limits::HEIGHT - 1.0);
                    let new = steps.map_or(*exact as f32, |steps| steps.nearest(*exact));
                    has_changed |= std::mem::replace(height, new) != new;
                }
                if has_changed {
                    stroke.step.heights.get_or_insert_with(|| before.clone());
                    terrain.now.write(part, &heights, *revision)?;
                }
            }
            Ok(())
        })
    }

    /// Turns an endless plain into a level heightmap that covers `[x0, z0, x1, z1]`, so that it can be
    /// sculpted. There is then no ground outside it.
    pub fn bound_ground(&mut self, rect: [f64; 4]) -> Result<(), Error> {
        let [x0, z0, x1, z1] = rect;
        [[x0, z0], [x1, z1]].into_iter().try_for_each(check_point)?;
        if self.ground().size().is_some() {
            return Err(Error::refused("the ground is a heightmap already"));
        } else if x0 >= x1 || z0 >= z1 {
            return Err(Error::refused("the rectangle needs x0 < x1 and z0 < z1"));
        }
        let mut def = self.ground().def();
        let block = Block::around(rect, def.origin, def.spacing);
        for side in block.size() {
            check_within(
                "the number of samples along a side",
                side.into(),
                [2.0, NEW_GROUND_SIDE.into()],
            )?;
        }
        let [x, z, ..] = block.rect(def.origin, def.spacing);
        def.origin = [x, z];
        let heights = self.ground().heights(block.first, block.size())?;
        let bounded = Heights::new(Ground::from_heights(def, block.size()[0], &heights)?);
        self.in_stroke(|level| {
            let before = std::mem::replace(&mut level.terrain.now, bounded);
            level.step().heights.get_or_insert(before);
            level.revision += 1;
        });
        Ok(())
    }

    /// The heights that the ground's file can hold, if it has 16 bits and can be written back.
    fn height_steps(&self) -> Option<Steps> {
        let keys = self.document.section("ground")?;
        let file = self.rewritable_heightmap(keys)?;
        Layout::of(&file, keys, &self.terrain.saved.ground)?.steps()
    }

    /// Reads the file that `[ground]` names, unless it is plainly one that is never replaced.
    pub(crate) fn rewritable_heightmap(
        &self,
        keys: &dyn toml_edit::TableLike,
    ) -> Option<std::sync::Arc<[u8]>> {
        let name = keys.get("heightmap")?.as_str()?;
        let extension = name.rsplit_once('.')?.1.to_ascii_lowercase();
        let is_plain = ["png", "raw", "r16", "r32"].contains(&&*extension) && self.owns(name);
        is_plain.then(|| self.read(name))?
    }

    /// Moves the instances that have their own heights by as much as the ground has moved under them.
    pub(super) fn carry_instances(&mut self, before: &Heights) {
        let (mut moves, now) = (Vec::new(), self.ground());
        for group in self.active_groups().filter(|group| !group.def.on_ground) {
            let mesh = self.file.rules.mesh(&group.def.mesh).and_then(|mesh| mesh.follow.mode);
            if mesh.or(group.def.follow.mode).unwrap_or(self.file.rules.follow.mode)
                == FollowMode::Stay
            {
                continue;
            }
            let moved = group.transforms.iter().enumerate().filter_map(|(index, transform)| {
                let [x, y, z] = transform.position;
                let rise = now.sample([x, z])?.height - before.ground.sample([x, z])?.height;
                (rise != 0.0).then(|| (index, rounded(y + f64::from(rise), 4)))
            });
            let moved = Vec::from_iter(moved);
            moves.extend((!moved.is_empty()).then(|| (group.def.name.clone(), moved)));
        }
        for (name, moved) in moves {
            self.prepare_for_csv(&name);
            for (index, y) in moved {
                let mut transform = self.groups[&name].transforms[index];
                transform.position[1] = y;
                self.change_instance(
                    &name,
                    Splice { index, removes: true, inserts: Some(transform) },
                );
            }
        }
    }
}
