//! The calls that save and load play, and send it to other machines.

use crate::base::{Check, stored};
use crate::math::Rect;
use crate::world::{
    DELTA, Delta, DeltaLog, DeltaPosition, FIRST_DELTA, FIRST_SAVE, Grids, GroupHistory, LevelHash,
    SECOND_DELTA, Save, name_to_send, read_save, read_second_delta,
};
use crate::{Digest, Error, Preview, Problem, ProblemKind, Region, SaveSnapshot, World};

/// # Saves and multiplayer
///
/// Saves and deltas contain the ground's edits, the removals, the paint, the zones, keep-outs,
/// waters, paths and rows that differ from those in the rules, the [saved](crate::Placed::saved)
/// placed groups, and the
/// wind. They never contain a scattered instance. The same play gives the same bytes on every
/// machine.
impl World {
    /// Returns everything that play has changed, as bytes. A client that joins late loads such a
    /// save from the server, and then continues with the next delta.
    ///
    /// It takes time in proportion to how much has been played. To save without stalling a frame,
    /// use [`snapshot`](Self::snapshot).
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
        self.snapshot().to_bytes()
    }

    /// Takes a snapshot of everything that play has changed, from which any thread can make a
    /// [`save`](Self::save) while the game goes on. The snapshot shares the world's memory, so this
    /// call is quick however much has been played.
    ///
    /// ```
    /// # use sward::*;
    /// # let ground = Ground::flat(Default::default(), 0.0)?;
    /// # let mut world = World::new(Rules::new(7), ground, WorldDef::default())?;
    /// let (snapshot, expected) = (world.snapshot(), world.save());
    /// let saving = std::thread::spawn(move || snapshot.to_bytes());
    /// world.ground_mut().raise([0.0, 0.0], 4.0, -1.0)?;
    /// assert_eq!(saving.join().unwrap(), expected);
    /// # Ok::<(), sward::Error>(())
    /// ```
    pub fn snapshot(&self) -> SaveSnapshot {
        let commands = self.wind.as_ref().map_or(0, |wind| wind.logged_commands() as u32);
        let mut position = self.delta_log.position;
        position.commands_had = position.commands_had.wrapping_add(commands);
        SaveSnapshot {
            position,
            seconds: self.seconds,
            rules: self.rules.clone(),
            ground: self.ground.clone(),
            zones: self.zones.played(),
            keep_outs: self.keep_outs.played(),
            waters: self.waters.played(),
            paths: self.paths.clone(),
            rows: self.rows.played.clone(),
            overlays: self.overlays.clone(),
            histories: self.histories.clone(),
            wind: self.wind.clone(),
            preserved: self.preserved.clone(),
        }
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
        let Save { position, seconds, rules_hash, ground, shaping, grids, groups, wind, land } =
            read_save(save, Some(&self.ground))?;
        let mut check = Check::default();
        let mut warn = |cause| check.warn_of(ProblemKind::WindDiffers, "wind", cause);
        match (&mut self.wind, wind) {
            (Some(wind), Some(snapshot)) => check.problems = wind.restore(&snapshot)?,
            (Some(_), None) => warn("the save has no wind, so this world's goes on as it is"),
            (None, Some(snapshot)) => {
                warn("the save has wind, but this world has none; it is kept");
                self.preserved.wind = Some(snapshot.into());
            }
            (None, None) => self.preserved.wind = None,
        }
        if rules_hash != self.rules.existence_hash() {
            let cause = "the layers or the seed have changed since the save";
            check.warn("layers", format!("{cause}, so other plants may grow"));
        }
        let has_play = !(ground.is_empty() && shaping.paint.is_empty() && shaping.cells.is_empty())
            || groups.values().any(GroupHistory::has_play);
        self.seconds = seconds;
        self.syncing_rows(self.rows.by_name.keys().cloned().collect(), |world| {
            world.histories = groups.into_iter().collect();
            for name in Vec::from_iter(world.histories.keys().cloned()) {
                world.received_group_name(name);
            }
        });
        self.load_edits(ground, &mut check);
        self.forget_shaping(&shaping);
        self.apply_shaping(shaping, &grids, &mut check);
        self.load_land(land, &mut check);
        if FIRST_SAVE.opens(save) {
            self.anchor_over_holes();
        }
        self.match_all_groups(has_play, &mut check);
        self.finish_loading_rows(&mut check);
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
        self.timed(Self::make_delta)
    }

    fn make_delta(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let Some(keys) = self.delta_log.unsent.as_mut().map(std::mem::take) else {
            return Check::refuse("makes_deltas", "this world was started without `makes_deltas`");
        };
        let cells = std::mem::take(&mut self.delta_log.unsent_cells);
        let blocks = self.ground.take_unsent();
        let wind = self.wind.as_mut().map(|wind| wind.take_command_log()).unwrap_or_default();
        if keys.is_empty() && cells.is_empty() && blocks.is_empty() && wind.is_empty() {
            return Ok(None);
        }
        let (shaping, level) = (self.shaping_records(&keys), self.level_hash());
        let groups = self.group_changes(&keys).into_iter();
        let delta = Delta {
            number: self.delta_log.position.number.wrapping_add(1),
            chain: self.delta_log.position.chain,
            level,
            patches: self.ground.whole_patches(blocks),
            grids: Grids::of(&shaping, &self.preserved),
            shaping,
            layers: self.layer_changes(cells),
            groups: groups.map(|(name, change)| (name_to_send(&name, &change), change)).collect(),
            wind,
            land: self.land_records(&keys),
        };
        let bytes = stored::seal(&DELTA, &delta);
        self.delta_log.position = self.delta_log.position.after(&bytes);
        Ok(Some(bytes))
    }

    /// Applies the server's next delta, and returns warnings as [`load`](Self::load) does. It
    /// returns [`Error::DeltaOutOfOrder`] for any delta but the next one, and [`Error::Invalid`]
    /// for a delta from a world with another seed or ground.
    pub fn apply_delta(&mut self, delta: &[u8]) -> Result<Vec<Problem>, Error> {
        self.timed(|world| world.follow_delta(delta))
    }

    fn follow_delta(&mut self, delta: &[u8]) -> Result<Vec<Problem>, Error> {
        let Delta { number, chain, level, patches, shaping, grids, layers, groups, wind, land } =
            self.read_delta(delta)?;
        let is_next = |at: &DeltaPosition| (number, chain) == (at.number.wrapping_add(1), at.chain);
        let position = self.delta_log.after_load.filter(is_next).unwrap_or(self.delta_log.position);
        if self.delta_log.makes_deltas() {
            let cause = "a world that makes deltas cannot follow another's";
            return Check::refuse("makes_deltas", cause);
        } else if !is_next(&position) {
            let expected = position.number.wrapping_add(1);
            return Err(Error::DeltaOutOfOrder { expected, found: number });
        } else if !level.may_be(self.level_hash())
            || !self.ground.on_other_heights(&patches).is_empty()
        {
            let cause = "the delta is refused: its world has another seed or ground";
            return Check::refuse("delta", cause);
        }

        let mut check = Check::default();
        patches.iter().for_each(|patch| self.ground.apply_patch(patch));
        self.apply_shaping(shaping, &grids, &mut check);
        let may_change_rows = !land.is_empty();
        self.apply_land(land, &mut check);
        let (removals, grids) = self.records_after(layers);
        self.apply_shaping(removals, &grids, &mut check);
        for (name, change) in groups {
            let name = self.received_group_name(name);
            self.change_group(&name, change, &mut check);
        }
        if may_change_rows {
            self.finish_loading_rows(&mut check);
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

    /// Reads a delta of any format.
    fn read_delta(&self, bytes: &[u8]) -> Result<Delta, Error> {
        if FIRST_DELTA.opens(bytes) {
            self.read_first_delta(bytes)
        } else if SECOND_DELTA.opens(bytes) {
            read_second_delta(bytes)
        } else {
            Delta::read(bytes)
        }
    }

    fn level_hash(&mut self) -> LevelHash {
        LevelHash::of(self.rules.seed, &self.ground, self.delta_log.spot_check(&self.ground))
    }

    /// Returns a hash of everything that stands in a region, which two machines can compare to
    /// check that they agree. It covers the layers at full quality, and the placed instances in the
    /// rectangle. For a region around a point, it covers all placed instances.
    pub fn digest(&self, region: Region) -> Result<Digest, Error> {
        let ground = self.followed_ground();
        let preview =
            Preview::with_overlays(&self.rules, 1.0, &ground, &self.settled_overlays(), region)?;
        if !preview.has_ground() {
            return Err(Error::MissingGround);
        }
        let mut digest = preview.digest();
        for (id, group) in self.placed_groups() {
            let (all, lacks_ground) = self.follow_afresh(id, region)?;
            let mut points = all.iter().map(|followed| followed.transform.on_plane());
            if lacks_ground || !points.all(|point| ground.is_loaded_in(&Rect::point(point))) {
                return Err(Error::MissingGround);
            }
            let shown = all.into_iter().filter(|followed| followed.hidden.is_none());
            let shown = Vec::from_iter(shown.map(|followed| followed.transform));
            digest.add_placed(group.name(), &group.mesh().name, &shown);
        }
        Ok(digest)
    }
}
