//! Starts a world from a world file.

use sward::{Problem, Severity, World, WorldDef};

use super::WorldFile;

impl WorldFile {
    /// Starts a world with its rules and its ground, and with its budget and its wind in place of
    /// `def`'s. The placed groups are handed over, and `placed` is left empty.
    pub fn start(&mut self, mut def: WorldDef) -> Result<World, sward::Error> {
        (def.budget, def.wind) = (self.budget, self.wind.clone());
        let mut world = World::new(self.rules.clone(), self.ground.clone(), def)?;
        self.placed.drain(..).try_for_each(|placed| world.add_placed(placed).map(drop))?;
        Ok(world)
    }

    /// [Starts](Self::start) a world that goes on from an `old` one, for a hot reload: it has the old
    /// one's time and all that a [save](World::save) holds, but this file's wind. With it come
    /// [`World::load`]'s warnings, but for those about the wind. A ground that the edits do not fit is refused.
    pub fn resume(
        &mut self,
        def: WorldDef,
        old: &World,
    ) -> Result<(World, Vec<Problem>), sward::Error> {
        let mut world = self.start(def)?;
        let wind = world.wind().map(|wind| wind.snapshot());
        let mut warnings = world.load(&old.save())?;
        if world.ground().edited_tiles().len() < old.ground().edited_tiles().len() {
            warnings.retain(|problem| problem.path == "ground");
            warnings.truncate(1);
            for problem in &mut warnings {
                let cause =
                    "the edits so far do not fit a ground with this spacing, origin or size";
                (problem.severity, problem.message) =
                    (Severity::Error, format!("{cause}. Change that back, or start anew"));
            }
            return Err(sward::Error::Invalid(warnings));
        }
        if let Some((own, snapshot)) = world.wind_mut().zip(wind) {
            own.restore(&snapshot)?;
        }
        warnings.retain(|problem| !["wind", "meshes"].contains(&&*problem.path));
        Ok((world, warnings))
    }
}
