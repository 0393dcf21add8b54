//! Starts a world from a world file.

use sward::{Problem, ProblemKind, World, WorldDef};

use super::WorldFile;

impl WorldFile {
    /// Starts a world with its rules, its ground and a copy of its placed groups. Any number of
    /// worlds can start from one file.
    ///
    /// The world uses the file's budget, unless `def` has one that is not the default. It uses the
    /// file's wind, unless `def` has a wind.
    pub fn start(&self, mut def: WorldDef) -> Result<World, sward::Error> {
        if def.budget == WorldDef::default().budget {
            def.budget = self.budget;
        }
        def.wind = def.wind.or_else(|| self.wind.clone());
        let mut world = World::new(self.rules.clone(), self.ground.clone(), def)?;
        self.placed.iter().try_for_each(|placed| world.add_placed(placed.clone()).map(drop))?;
        Ok(world)
    }

    /// [Starts](Self::start) a world that continues an `old` one, for a hot reload. The new world has
    /// the old one's time and everything that a [save](World::save) contains, but it has this file's
    /// wind. It is returned with the warnings of [`World::load`], except those about the wind.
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
        warnings.retain(|problem| problem.kind != ProblemKind::WindDiffers);
        Ok((world, warnings))
    }
}
