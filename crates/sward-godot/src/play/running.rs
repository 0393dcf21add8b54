//! A `World` that is kept equal to a level.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use godot::prelude::godot_warn;
use sward::{GroundCursor, Placed, WindDef, World, WorldDef};
use sward_io::WorldFile;

use crate::base::{Result, is_in_editor};
use crate::level::{Level, PAINT_TILE, Tiles};

/// An editor has no frame rate to keep, and should show a change at once.
const EDITOR_BUDGET: Duration = Duration::from_millis(6);

pub(crate) struct Running {
    pub(crate) world: World,
    pub(super) cursor: GroundCursor,
    /// For the signal, which leaves out what comes from the terrain.
    pub(super) news: GroundCursor,
    file: Arc<WorldFile>,
    footing: u64,
    makes_deltas: bool,
    /// Each layer's paint as the world has it, by the name of its mask.
    painted: BTreeMap<String, Tiles>,
}

/// The parts of a wind that cannot change while it runs.
fn fixed_part(wind: &Option<WindDef>) -> Option<WindDef> {
    let (mut wind, default) = (wind.clone()?, WindDef::default());
    (wind.strength, wind.direction) = (default.strength, default.direction);
    Some(wind)
}

fn is_same_group(a: &Placed, b: &Placed) -> bool {
    let kind = |own: &Placed| {
        (own.name.clone(), own.mesh.clone(), own.collision, own.on_ground, own.follow)
    };
    kind(a) == kind(b)
}

impl Running {
    /// A game carries over what has been played in an `old` world. `ground` replaces the level's.
    pub(super) fn start(
        level: &Level,
        ground: Option<&sward::Ground>,
        makes_deltas: bool,
        old: Option<&Self>,
    ) -> Result<Self> {
        let (mut def, mut file) = (WorldDef::default(), WorldFile::clone(&level.file));
        def.makes_deltas = makes_deltas;
        file.ground = ground.unwrap_or(&file.ground).clone();
        if is_in_editor() {
            file.budget = EDITOR_BUDGET;
        }
        let (world, warnings) = match old.filter(|_| !is_in_editor()) {
            Some(old) if old.file.wind == file.wind => {
                let mut world = file.start(def)?;
                world.load(&old.world.save()).map(|warnings| (world, warnings))?
            }
            Some(old) => file.resume(def, &old.world)?,
            None => (file.start(def)?, Vec::new()),
        };
        warnings.iter().for_each(|warning| godot_warn!("Sward: {warning}"));
        let [cursor, news] = [(); 2].map(|()| world.ground().cursor());
        let mut running = Self {
            world,
            cursor,
            news,
            file: level.file.clone(),
            footing: level.footing,
            makes_deltas,
            painted: BTreeMap::new(),
        };
        running.paint(level)?;
        Ok(running)
    }

    /// Only the chunks that a change touches grow again. Returns false if it takes a new world.
    pub(super) fn follow(&mut self, level: &Level, makes_deltas: bool) -> bool {
        let is_possible = (self.footing, self.makes_deltas) == (level.footing, makes_deltas)
            && fixed_part(&self.file.wind) == fixed_part(&level.file.wind);
        is_possible && self.set_rules(level).and_then(|()| self.paint(level)).is_ok()
    }

    fn set_rules(&mut self, level: &Level) -> Result {
        let (old, new, world) =
            (std::mem::replace(&mut self.file, level.file.clone()), &level.file, &mut self.world);
        if Arc::ptr_eq(&old, new) {
            return Ok(());
        }
        for gone in
            old.placed.iter().filter(|old| !new.placed.iter().any(|new| is_same_group(old, new)))
        {
            world.placed_named(&gone.name).map_or(Ok(()), |id| world.remove_placed(id))?;
        }
        world.set_rules(new.rules.clone())?;
        for group in &new.placed {
            match (
                world.placed_named(&group.name),
                old.placed.iter().find(|old| old.name == group.name),
            ) {
                (Some(_), Some(old)) if old.transforms == group.transforms => {}
                (Some(id), _) => {
                    world.refresh_placed(id, group.transforms.clone(), &group.anchor)?
                }
                (None, _) => _ = world.add_placed(group.clone())?,
            }
        }
        let now = world.seconds();
        if let (Some(wind), Some(old), Some(new)) = (world.wind_mut(), &old.wind, &new.wind) {
            if old.strength != new.strength {
                wind.set_strength(now, new.strength)?;
            }
            if old.direction != new.direction {
                wind.set_direction(now, new.direction)?;
            }
        }
        world.set_budget(if is_in_editor() { EDITOR_BUDGET } else { new.budget });
        Ok(())
    }

    fn paint(&mut self, level: &Level) -> Result {
        for paint in level.draft.paints.iter().filter(|_| is_in_editor()) {
            let shown =
                self.painted.entry(paint.mask.clone()).or_insert_with(|| paint.in_image.clone());
            for key in paint.now.changes_from(shown) {
                let first = [0, 1].map(|axis| (key[axis] - paint.image_start[axis]) * PAINT_TILE);
                self.world.write_mask(
                    &paint.mask,
                    first,
                    PAINT_TILE as u32,
                    &paint.now.values(key),
                )?;
            }
            shown.clone_from(&paint.now);
        }
        Ok(())
    }
}
