//! The calls that save and load play, and send it to other machines.

use crate::base::{Check, stored};
use crate::math::Rect;
use crate::world::{
    DELTA, Delta, DeltaLog, DeltaPosition, FIRST_DELTA, FIRST_SAVE, GroupHistory, LevelHash, SAVE,
    Save, read_save,
};
use crate::{Digest, Error, Preview, Problem, ProblemKind, Region, World};

/// # Saves and multiplayer
///
/// Saves and deltas contain the ground's edits, the removals, the paint, the zones and keep-outs
/// that differ from those in the rules, the [saved](crate::Placed::saved) placed groups, and the
/// wind. They never contain a scattered instance. The same play gives the same bytes on every
/// machine.
impl World {
    /// Returns everything that play has changed, as bytes. A client that joins late loads such a
    /// save from the server, and then continues with the next delta.
    ///
    /// ```
    /// # use sward::*;
    /// # let mut rules = Rules::new(7);
    /// # rules.meshes.push(Mesh::from_size("pine", [4.0, 12.0, 4.0]));
    /// # rules.layers.push(Layer::new("forest", "pine"));
    /// let start = || World::new(rules.clone(), Ground::flat(Default::default(), 0.0)?, WorldDef::default());
    /// let (mut world, mut later) = (start()?, start()?);
    /// world.remove_in(&Area::Circle([0.0, 0.0], 9.0), &Layers::All)?;
    /// assert!(later.load(&world.save())?.is_empty());
    /// let region = Region::Around([0.0, 0.0]);
    /// assert_eq!(later.digest(region)?, world.digest(region)?);
    /// # Ok::<(), sward::Error>(())
    /// ```
    pub fn save(&self) -> Vec<u8> {
        let orders = self.wind.as_ref().map_or(0, |wind| wind.logged_commands() as u32);
        let mut position = self.delta_log.position;
        position.commands_had = position.commands_had.wrapping_add(orders);
        let (shaping, grids) = self.shaping_records(self.shaped());
        let groups = self.histories.keys().map(|name| (name.clone(), self.history_to_save(name)));
        let wind = self.wind.as_ref().map(|wind| wind.snapshot_for_peers());
        let save = Save {
            position,
            seconds: self.seconds,
            rules_hash: self.rules.existence_hash(),
            ground: self.edit_sheets(),
            shaping,
            grids,
            groups: groups.collect(),
            wind: wind.or_else(|| self.preserved.wind.clone()),
        };
        stored::seal(&SAVE, &save)
    }

    /// Replaces everything that play has changed with a [`save`](Self::save), clears the ground's
    /// undo history, and returns warnings. A damaged save is refused, and changes nothing.
    ///
    /// The level may have been patched since the save was made. Anything that no longer fits the
    /// level gets a warning. It is kept in later saves, and shows again if it fits again.
    ///
    /// Afterwards, continue your clock from [`seconds`](Self::seconds). Ticking with an earlier
    /// time rewinds the wind.
    pub fn load(&mut self, save: &[u8]) -> Result<Vec<Problem>, Error> {
        let Save { position, seconds, rules_hash, ground, shaping, grids, groups, wind } =
            read_save(save, Some(&self.ground))?;
        let mut check = Check::default();
        let mut warn = |cause| check.warn_of(ProblemKind::WindDiffers, "wind", cause);
        match (&mut self.wind, wind) {
            (Some(wind), Some(snapshot)) => check.problems = wind.restore(&snapshot)?,
            (Some(_), None) => warn("the save has no wind, so this world's goes on as it is"),
            (None, Some(snapshot)) => {
                warn("the save has wind, but this world has none; it is kept");
                self.preserved.wind = Some(snapshot);
            }
            (None, None) => self.preserved.wind = None,
        }
        if rules_hash != self.rules.existence_hash() {
            let cause = "the layers or the seed have changed since the save";
            check.warn("layers", format!("{cause}, so other plants may grow"));
        }
        let has_play = !(ground.is_empty() && shaping.paint.is_empty() && shaping.cells.is_empty())
            || groups.values().any(GroupHistory::has_play);
        (self.seconds, self.histories) = (seconds, groups.into_iter().collect());
        self.load_edits(ground, &mut check);
        self.forget_shaping(&shaping);
        self.apply_shaping(shaping, &grids, &mut check);
        if FIRST_SAVE.opens(save) {
            self.anchor_over_holes();
        }
        self.match_all_groups(has_play, &mut check);
        self.wind.iter_mut().for_each(|wind| _ = wind.take_command_log());

        // No delta describes a load, so only clients that load the same save can apply the next
        // delta.
        self.delta_log = DeltaLog::new(self.delta_log.makes_deltas(), &mut self.ground);
        self.delta_log.has_played = true;
        (self.delta_log.position, self.delta_log.after_load) = match self.delta_log.makes_deltas() {
            true => (position.after(save), None),
            false => (position, Some(position.after(save))),
        };
        Ok(check.problems)
    }

    /// Returns what play has changed since the last delta, or `None` if nothing has. The world must
    /// have been created with [`makes_deltas`](crate::WorldDef::makes_deltas). Deltas do not
    /// include changes to the rules, or the wind's benders.
    pub fn take_delta(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let Some(keys) = self.delta_log.unsent.as_mut().map(std::mem::take) else {
            return Check::refuse("makes_deltas", "this world was started without `makes_deltas`");
        };
        let blocks = self.ground.take_unsent();
        let wind = self.wind.as_mut().map(|wind| wind.take_command_log()).unwrap_or_default();
        if keys.is_empty() && blocks.is_empty() && wind.is_empty() {
            return Ok(None);
        }
        let groups = self.group_changes(&keys);
        let (shaping, grids) = self.shaping_records(keys.into_iter());
        let delta = Delta {
            number: self.delta_log.position.number.wrapping_add(1),
            chain: self.delta_log.position.chain,
            level: LevelHash::of(self.rules.seed, &self.ground),
            patches: self.ground.whole_patches(blocks),
            shaping,
            grids,
            groups,
            wind,
        };
        let bytes = stored::seal(&DELTA, &delta);
        self.delta_log.position = self.delta_log.position.after(&bytes);
        Ok(Some(bytes))
    }

    /// Applies the server's next delta, and returns warnings as [`load`](Self::load) does. It
    /// returns [`Error::DeltaOutOfOrder`] for any delta but the next one, and [`Error::Invalid`]
    /// for a delta from a world with another seed or ground.
    pub fn apply_delta(&mut self, delta: &[u8]) -> Result<Vec<Problem>, Error> {
        let Delta { number, chain, level, patches, shaping, grids, groups, wind } =
            match FIRST_DELTA.opens(delta) {
                true => self.read_first_delta(delta)?,
                false => stored::unseal(&DELTA, delta, Delta::is_valid)?,
            };
        let is_next = |at: &DeltaPosition| (number, chain) == (at.number.wrapping_add(1), at.chain);
        let position = self.delta_log.after_load.filter(is_next).unwrap_or(self.delta_log.position);
        if self.delta_log.makes_deltas() {
            let cause = "a world that makes deltas cannot follow another's";
            return Check::refuse("makes_deltas", cause);
        } else if !is_next(&position) {
            let expected = position.number.wrapping_add(1);
            return Err(Error::DeltaOutOfOrder { expected, found: number });
        } else if !level.may_be(LevelHash::of(self.rules.seed, &self.ground))
            || !self.ground.on_other_heights(&patches).is_empty()
        {
            let cause = "the delta is refused: its world has another seed or ground";
            return Check::refuse("delta", cause);
        }

        let mut check = Check::default();
        patches.iter().for_each(|patch| self.ground.apply_patch(patch));
        self.apply_shaping(shaping, &grids, &mut check);
        for (name, change) in groups {
            self.change_group(&name, change, &mut check);
        }
        if let Some(own) = &mut self.wind {
            for error in own.replay_commands(wind, position.commands_had as usize) {
                let cause = format!("a wind command was not taken: {error}");
                check.warn_of(ProblemKind::WindDiffers, "wind", cause);
            }
        }
        self.delta_log.has_played = true;
        (self.delta_log.position, self.delta_log.after_load) = (position.after(delta), None);
        Ok(check.problems)
    }

    /// Returns a hash of everything that stands in a region, which two machines can compare to
    /// check that they agree. It covers the layers at full quality, and the placed instances in the
    /// rectangle. For a region around a point, it covers all placed instances.
    pub fn digest(&self, region: Region) -> Result<Digest, Error> {
        let ground = self.followed_ground();
        let preview = Preview::with_overlays(&self.rules, 1.0, &ground, &self.overlays, region)?;
        if !preview.has_ground() {
            return Err(Error::MissingGround);
        }
        let mut digest = preview.digest();
        for (id, group) in self.placed_groups() {
            let all = self.preview_placed(id, region)?;
            let mut points = all.iter().map(|followed| followed.transform.on_plane());
            if !points.all(|point| ground.is_loaded_in(&Rect::point(point))) {
                return Err(Error::MissingGround);
            }
            let shown = all.into_iter().filter(|followed| followed.hidden.is_none());
            let shown = Vec::from_iter(shown.map(|followed| followed.transform));
            digest.add_placed(group.name(), &group.mesh().name, &shown);
        }
        Ok(digest)
    }
}
