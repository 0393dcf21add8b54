//! The calls that change a running world's waters and shared paths.

use std::sync::Arc;

use crate::base::Check;
use crate::rules::check_path_exists;
use crate::rules::validate::check_named_path;
use crate::scatter::{Paths, has_its_ground};
use crate::world::RecordKey;
use crate::{Error, Path, Water, WaterId, WaterMap, World, limits};

/// # Water and shared paths
///
/// A change regrows only the chunks that it reaches, and counts as play: saves and deltas store how the
/// waters and paths differ from those in the rules. To change the level itself, as an editor does, use
/// [`set_rules`](Self::set_rules).
impl World {
    /// Lists every water with its id.
    pub fn waters(&self) -> impl Iterator<Item = (WaterId, &Water)> {
        self.waters.iter().map(|(handle, water)| (WaterId(handle), water))
    }

    /// Returns a snapshot of the water's surface, which says how high that is at any point.
    pub fn water_map(&self) -> WaterMap {
        WaterMap(self.overlays.water.clone())
    }

    /// Adds a sea, a lake or a river. A river without levels needs all the ground under it to be
    /// loaded. If it has a path of its own, it is stored with the levels that it has now, so that a save
    /// or a client does not need that ground.
    ///
    /// ```
    /// # use sward::*;
    /// # let mut world = World::new(Rules::new(7), Ground::flat(Default::default(), 0.0)?, WorldDef::default())?;
    /// let outline = Area::Circle([0.0, 0.0], 50.0);
    /// let reservoir = world.add_water(Water::lake(outline.clone(), 1.0))?;
    /// world.set_water(reservoir, Water::lake(outline, 4.0))?;
    /// assert_eq!(world.water_map().level_at([10.0, 0.0]), Some(4.0));
    /// # Ok::<(), sward::Error>(())
    /// ```
    pub fn add_water(&mut self, water: Water) -> Result<WaterId, Error> {
        let water = self.to_store(water)?;
        let (handle, identity) = self.waters.add(water, &mut self.overlays)?;
        self.waters_changed([identity]);
        Ok(WaterId(handle))
    }

    /// Changes a water, such as to raise its level.
    pub fn set_water(&mut self, id: WaterId, water: Water) -> Result<(), Error> {
        let water = self.to_store(water)?;
        let identities = self.waters.set(id.0, water, &mut self.overlays)?;
        self.waters_changed(identities);
        Ok(())
    }

    /// Removes a water, and returns it.
    pub fn remove_water(&mut self, id: WaterId) -> Result<Water, Error> {
        let (water, identity) = self.waters.remove(id.0, &mut self.overlays)?;
        self.waters_changed([identity]);
        Ok(water)
    }

    fn to_store(&self, mut water: Water) -> Result<Water, Error> {
        self.check_water(&water, &self.overlays.paths)?;
        water.fill_bed(&|_| None, &self.ground).map(|()| water)
    }

    fn check_water(&self, water: &Water, paths: &Paths) -> Result<(), Error> {
        Check::run(|check| {
            water.check(check.about("water", "water"));
            water.check_with_paths(&|name| paths.get(name).map(Arc::as_ref), check);
        })?;
        has_its_ground(water, paths, &self.ground).then_some(()).ok_or(Error::MissingGround)
    }

    fn waters_changed(&mut self, identities: impl IntoIterator<Item = u64>) {
        self.update_water();
        identities.into_iter().for_each(|identity| self.delta_log.note(RecordKey::Water(identity)));
    }

    /// Lists every shared path with its name, sorted by name.
    pub fn paths(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.overlays.paths.iter().map(|(name, path)| (name.as_str(), &**path))
    }

    /// Returns the shared path that has this name.
    pub fn path(&self, name: &str) -> Option<&Path> {
        self.paths.get(name).map(Arc::as_ref)
    }

    /// Adds a shared path, or replaces the one with this name. Everything that lies along it moves with
    /// it. The call fails if a river along it would no longer have one level for each point.
    pub fn set_path(&mut self, name: &str, path: Path) -> Result<(), Error> {
        let mut paths = self.overlays.paths.clone();
        paths.insert(name.to_owned(), Arc::new(path.clone()));
        Check::run(|check| {
            check.count("paths", paths.len(), limits::PATHS);
            check_named_path(name, &path, check);
        })?;
        self.overlays
            .water
            .along(name)
            .try_for_each(|(_, water)| self.check_water(water, &paths))?;
        let mut played = self.paths.clone();
        played.set(name, Some(path.clone()));
        self.check_rows_fit(&Vec::from_iter(self.rows_along(name)), &played)?;
        self.play_on_path(name, Some(path));
        Ok(())
    }

    /// Removes a shared path. The call fails while anything lies along it.
    pub fn remove_path(&mut self, name: &str) -> Result<(), Error> {
        self.check_path_exists(Some(name))?;
        let keep_outs = self.overlays.keep_outs.along(name).map(|_| "keep-out");
        let waters = self.overlays.water.along(name).map(|_| "water");
        if let Some(user) =
            keep_outs.chain(waters).chain(self.rows_along(name).map(|_| "row")).next()
        {
            return Check::refuse("path", format!("a {user} still lies along the path {name:?}"));
        }
        self.play_on_path(name, None);
        Ok(())
    }

    /// Fails if a name is given, and no shared path has it.
    pub(super) fn check_path_exists(&self, name: Option<&str>) -> Result<(), Error> {
        Check::run(|check| check_path_exists(name, &|name| self.path(name), check))
    }

    fn play_on_path(&mut self, name: &str, path: Option<Path>) {
        self.timed(|world| {
            world.paths.set(name, path);
            world.move_with_path(name);
            world.update_water();
            world.update_outdated_rows();
        });
        self.delta_log.note(RecordKey::Path(name.to_owned()));
    }
}
