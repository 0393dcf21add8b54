//! Starts a world from a world file.

use sward::{Problem, World, WorldDef};

use super::WorldFile;

impl WorldFile {
    /// Starts a world with its rules, its ground and a copy of its placed groups. Any number of
    /// worlds can start from one file.
    ///
    /// The world has the file's budget and wind, unless `def` has another budget than the default, or
    /// a wind.
    pub fn start(&self, mut def: WorldDef) -> Result<World, sward::Error> {
        if def.budget == WorldDef::default().budget {
            def.budget = self.budget;
        }
        def.wind = def.wind.or_else(|| self.wind.clone());
        let mut world = World::new(self.rules.clone(), self.ground.clone(), def)?;
        self.placed.iter().try_for_each(|placed| world.add_placed(placed.clone()).map(drop))?;
        Ok(world)
    }

    /// [Starts](Self::start) a world that goes on from an `old` one, for a hot reload: it has the old
    /// one's time and all that a [save](World::save) holds, but the new wind. With it come
    /// [`World::load`]'s warnings, but for those about the wind.
    pub fn resume(
        &self,
        def: WorldDef,
        old: &World,
    ) -> Result<(World, Vec<Problem>), sward::Error> {
        let mut world = self.start(def)?;
        let wind = world.wind().map(|wind| wind.snapshot());
        let mut warnings = world.load(&old.save())?;
        if let Some((own, snapshot)) = world.wind_mut().zip(wind) {
            own.restore(&snapshot)?;
        }
        warnings.retain(|problem| !["wind", "meshes"].contains(&&*problem.path));
        Ok((world, warnings))
    }
}
