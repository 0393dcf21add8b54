//! Starts the world that a command is about: its file, a save and a script.

use std::path::Path;

use sward::{Workers, World, WorldDef};
use sward_io::{Script, WorldFile};

use crate::args::Inputs;
use crate::outcome::{self, Failure};

type Started = (WorldFile, World, Option<Script>);

impl Inputs {
    pub(crate) fn overrule(&self, file: &mut WorldFile) {
        file.rules.seed = self.seed.unwrap_or(file.rules.seed);
        file.rules.quality = self.quality.unwrap_or(file.rules.quality);
    }

    /// Reads all three, and shows their warnings. The script is not played yet.
    pub(crate) fn start(
        &self,
        world: Option<&Path>,
        script_path: Option<&Path>,
        def: WorldDef,
    ) -> Result<Started, Failure> {
        let mut file = world.map_or_else(|| Ok(WorldFile::built_in()), WorldFile::load)?;
        let script = script_path.map(Script::load).transpose()?;
        self.overrule(&mut file);
        file.files.extend(script_path.map(Path::to_owned));
        file.warnings.extend(script.iter().flat_map(Script::warnings).cloned());
        let mut world = file.start(def)?;
        // The world has its own copy.
        file.placed = Vec::new();
        if let Some(path) = &self.load {
            file.warnings.extend(sward_io::load_save(&mut world, path)?);
        }
        outcome::show(&file.warnings);
        Ok((file, world, script))
    }

    /// The same with the whole script done, in a world that grows nothing by itself.
    pub(crate) fn play(
        &self,
        world: Option<&Path>,
        script: Option<&Path>,
    ) -> Result<Started, Failure> {
        let mut def = WorldDef::default();
        def.workers = Workers::Inline;
        let (file, mut world, script) = self.start(world, script, def)?;
        if let Some(script) = &script {
            (0..script.steps().len()).try_for_each(|index| script.play(index, &mut world))?;
        }
        Ok((file, world, script))
    }
}

/// Turns off the `Moved` events of a world that is only drawn. The draw layer reads the dirty slots.
pub(crate) fn skip_moved_events(world: &mut World) {
    for id in Vec::from_iter(world.placed_groups().map(|(id, _)| id)) {
        _ = world.set_moved_events(id, false);
    }
}
