//! A running world that shows a level as it is edited.

use std::collections::BTreeMap;
use std::sync::Arc;

use sward::{Mask, Placed, Problem, WindDef, World, WorldDef};
use sward_io::WorldFile;

use crate::state::{Block, Canvas, Group, Heights, PaintedTiles, TILE, differing};
use crate::{Error, Level};

/// What [`LiveWorld::update`] has done.
#[derive(Clone, Debug, PartialEq)]
pub enum Update {
    /// It changed the paint or the ground in these rectangles, each as `[x0, z0, x1, z1]`. The list is
    /// empty if nothing has changed, or only placed instances that no layer names have.
    Areas(Vec<[f64; 4]>),
    /// It changed the rules, and perhaps anything else.
    Rules,
    /// It did nothing, since a running world cannot take the change: the level has been reloaded, its
    /// ground has another size, or its wind has other settings. Start a new `LiveWorld`.
    NeedsRestart,
}

/// A [`World`] that is kept equal to a [`Level`]. Any number of them can show one level.
#[derive(Debug)]
pub struct LiveWorld {
    /// Add viewers to it, tick it, query it and draw it as you would any world.
    pub world: World,
    shown: Shown,
}

/// The version of each part of the level that the world has.
struct Shown {
    revision: u64,
    generation: u64,
    text: Arc<str>,
    wind: Option<WindDef>,
    heights: Heights,
    /// The image that the world has under its paint, and the canvas's tiles that both add up to.
    masks: BTreeMap<String, (Mask, PaintedTiles)>,
    /// Each group's definition and stamp.
    groups: BTreeMap<String, (Placed, u64)>,
}

impl std::fmt::Debug for Shown {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "revision {}", self.revision)
    }
}

impl Shown {
    fn of(level: &Level, file: WorldFile) -> Self {
        let masks = file.rules.masks.into_iter().map(|mask| {
            let tiles = level.canvases.get(&mask.name).map(|canvas| canvas.tiles.clone());
            (mask.name.clone(), (mask, tiles.unwrap_or_default()))
        });
        let groups =
            level.active_groups().map(|one| (one.def.name.clone(), (one.def.clone(), one.stamp)));
        Self {
            revision: level.revision,
            generation: level.generation,
            text: level.document.text.clone(),
            wind: file.wind,
            heights: level.terrain.now.clone(),
            masks: masks.collect(),
            groups: groups.collect(),
        }
    }
}

/// The parts of a wind that cannot change while it runs.
fn fixed_part(wind: &Option<WindDef>) -> Option<WindDef> {
    let (mut wind, default) = (wind.clone()?, WindDef::default());
    (wind.strength, wind.direction) = (default.strength, default.direction);
    Some(wind)
}

impl LiveWorld {
    /// Starts a world from a level, with its unsaved edits.
    pub fn start(level: &Level, def: WorldDef) -> Result<Self, Error> {
        let file = level.world_file();
        Ok(Self { world: file.start(def)?, shown: Shown::of(level, file) })
    }

    /// Does the same, and carries over what a player has done in an `old` world, as
    /// [`WorldFile::resume`] does. Do not pass a world in which a level has been painted, since that
    /// paint would count as play.
    pub fn resume(
        level: &Level,
        def: WorldDef,
        old: &World,
    ) -> Result<(Self, Vec<Problem>), Error> {
        let file = level.world_file();
        let (world, warnings) = file.resume(def, old)?;
        Ok((Self { world, shown: Shown::of(level, file) }, warnings))
    }

    /// Passes the level's edits, undos and redos on to the world. Call it once a frame, before the
    /// tick. Only the chunks that a change touches grow again.
    pub fn update(&mut self, level: &Level) -> Result<Update, Error> {
        let shown = &self.shown;
        if (shown.revision, shown.generation) == (level.revision, level.generation) {
            return Ok(Update::Areas(Vec::new()));
        } else if shown.generation != level.generation
            || !shown.heights.has_grid_of(&level.terrain.now)
            || fixed_part(&shown.wind) != fixed_part(&level.file.wind)
        {
            return Ok(Update::NeedsRestart);
        }
        let has_moved = |group: &Group| {
            shown.groups.get(&group.def.name).is_none_or(|&(_, stamp)| stamp != group.stamp)
        };
        let mut has_new_rules = shown.text != level.document.text
            || level.neighbor_groups().chain(level.groups_with_surfaces()).any(has_moved);
        let mut areas = self.sculpt(level)?;
        has_new_rules |=
            !areas.is_empty() && level.groups_with_surfaces().any(|group| group.def.on_ground);
        // A mask that is about to go loses its paint first, so that none is left if it comes back.
        areas.extend(self.paint(level)?);
        self.remove_groups(level)?;
        if has_new_rules {
            self.set_rules(level)?;
            self.paint(level)?;
        }
        self.place(level)?;
        self.shown.revision = level.revision;
        Ok(if has_new_rules { Update::Rules } else { Update::Areas(areas) })
    }

    fn sculpt(&mut self, level: &Level) -> Result<Vec<[f64; 4]>, Error> {
        let (now, def) = (&level.terrain.now, level.ground().def());
        let blocks = now.changes_from(&self.shown.heights);
        for &block in &blocks {
            self.world.ground_mut().load_heights_and_holes(
                block.first,
                block.size()[0],
                &now.read(block)?,
            )?;
        }
        self.shown.heights = now.clone();
        Ok(blocks.iter().map(|block| block.padded(1).rect(def.origin, def.spacing)).collect())
    }

    /// A new image would regrow every chunk that reads the mask, so strokes go in as the world's paint.
    fn paint(&mut self, level: &Level) -> Result<Vec<[f64; 4]>, Error> {
        let mut areas = Vec::new();
        for (name, (image, tiles)) in &mut self.shown.masks {
            let Some(canvas) = level.canvases.get(name) else { continue };
            let Mask { origin, spacing, .. } = canvas.base;
            let shift = [0, 1].map(|i| ((origin[i] - image.origin[i]) / spacing[i]).round() as i32);
            for key in differing(tiles, &canvas.tiles) {
                let (block, texels) = (Block::of_tile(key), canvas.tile(&canvas.tiles, key));
                let values = texels.map(|texel| Canvas::value(texel) as f32);
                self.world.write_mask(
                    name,
                    [0, 1].map(|i| block.first[i] + shift[i]),
                    TILE as u32,
                    &values,
                )?;
                areas.push(block.padded(1).rect(origin, spacing));
            }
            tiles.clone_from(&canvas.tiles);
        }
        Ok(areas)
    }

    fn set_rules(&mut self, level: &Level) -> Result<(), Error> {
        let Self { world, shown } = self;
        shown.masks.retain(|name, _| level.file.rules.mask(name).is_some());
        let rules = level.rules_with(|mask| {
            let entry = shown.masks.entry(mask.name.clone());
            Some(entry.or_insert_with(|| (mask.clone(), PaintedTiles::new())).0.clone())
        });
        world.set_rules(rules)?;
        if let (Some(wind), Some(old), Some(new)) =
            (world.wind_mut(), &shown.wind, &level.file.wind)
        {
            let now = wind.seconds();
            if old.strength != new.strength {
                wind.set_strength(now, new.strength)?;
            }
            if old.direction != new.direction {
                wind.set_direction(now, new.direction)?;
            }
        }
        (shown.text, shown.wind) = (level.document.text.clone(), level.file.wind.clone());
        Ok(())
    }

    fn remove_groups(&mut self, level: &Level) -> Result<(), Error> {
        let active =
            BTreeMap::from_iter(level.active_groups().map(|group| (&group.def.name, &group.def)));
        let kind = |def: &Placed| (def.mesh.clone(), def.collision, def.on_ground, def.follow);
        let is_gone = |name: &String, (def, _): &mut (Placed, u64)| {
            active.get(name).is_none_or(|now| kind(now) != kind(def))
        };
        for (name, _) in self.shown.groups.extract_if(.., is_gone) {
            self.world.placed_named(&name).map_or(Ok(()), |id| self.world.remove_placed(id))?;
        }
        Ok(())
    }

    fn place(&mut self, level: &Level) -> Result<(), Error> {
        let Self { world, shown } = self;
        for (name, group) in level.active_groups().map(|group| (&group.def.name, group)) {
            match (shown.groups.get(name), world.placed_named(name)) {
                (Some(&(_, stamp)), _) if stamp == group.stamp => continue,
                (_, Some(id)) => {
                    world.refresh_placed(id, group.transforms.to_vec(), &group.def.anchor)?
                }
                (_, None) => _ = world.add_placed(group.placed())?,
            }
            shown.groups.insert(name.clone(), (group.def.clone(), group.stamp));
        }
        Ok(())
    }
}
