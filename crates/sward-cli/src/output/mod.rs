//! Goes through what stands in a region: to count it, and to write it as a CSV, a map or a scene.

pub(crate) mod file;
mod interrupts;
mod pass;
mod pipeline;
mod progress;
mod scene;
mod subject;
mod summary;
mod tile_files;
mod tiled;
mod tiling;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

pub(crate) use progress::Progress;
pub(crate) use subject::{Group, Scene, Source};
use sward::LayerPreview;

use crate::args::{Format, Output, RunArgs};
use crate::outcome::Failure;
use pass::Pass;
use scene::Textures;
use summary::Summary;
use tiling::Tiling;

impl Scene<'_> {
    /// With `tiles`, it writes a file for each tile of that many meters.
    pub(crate) fn write(&self, args: &RunArgs, tiles: Option<f64>) -> Result<Summary, Failure> {
        let all = [
            args.output.as_ref().map(|output| &output.path),
            args.ground.as_ref().map(|(path, _)| path),
            args.save.as_ref(),
        ];
        let mut seen = BTreeSet::new();
        if let Some(twice) = all
            .into_iter()
            .flatten()
            .find(|path| !seen.insert(file::folded(sward_io::target_of(path))))
        {
            return Err(Failure::writing(twice, "it is named for two outputs"));
        }
        // A save may replace the one that was loaded. These come first, to fail before any work,
        // and take their places last.
        let files = Vec::from_iter(self.file.files.iter().chain(&args.inputs.load).cloned());
        let (mut waiting, mut ground) = (Vec::new(), None);
        let save = args.save.as_ref().map(|path| (path, self.world.save()));
        if let Some((path, bytes)) = &save {
            let (path, mut file) = (*path, file::open(path, &self.file.files)?);
            file.write_all(bytes).map_err(|error| Failure::writing(path, error))?;
            waiting.push((path, file));
        }
        if let Some((path, format)) = &args.ground {
            let mut file = file::open(path, &files)?;
            let def = self.write_ground(*format, args.axes, &mut file);
            ground = Some(def.map_err(|error| Failure::writing(path, error))?.to_toml());
            waiting.push((path, file));
        }
        let mut summary = match (tiles, &args.output) {
            (Some(meters), Some(output)) => {
                self.write_tiles(Tiling { meters, region: self.rect() }, output, args, &files)?
            }
            _ => self.write_whole(args, &files)?,
        };
        // Any other save than the one that was loaded has play that this one lacks.
        let loaded = args.inputs.load.as_deref().map(sward_io::target_of);
        if let Some((path, bytes)) =
            save.filter(|(path, _)| Some(sward_io::target_of(path)) != loaded)
        {
            summary.earlier_save = file::keep_earlier(path, &bytes)?;
        }
        waiting.into_iter().try_for_each(|(path, file)| file::commit(path, file))?;
        summary.ground_keys = ground;
        Ok(summary)
    }

    fn write_whole(&self, args: &RunArgs, files: &[PathBuf]) -> Result<Summary, Failure> {
        let chunks = self.preview.layers().iter().map(LayerPreview::chunk_count).sum();
        if let Some(Output { path, format: Format::Glb | Format::Usda }) = &args.output {
            Progress::during("Counting", chunks, |progress| self.check_size(args, progress))
                .map_err(|error| Failure::writing(path, error))?;
        }
        Progress::during("Growing", chunks, |progress| {
            let pass = Pass::new(self, args, progress);
            let Some(Output { path, format }) = &args.output else {
                return pass.count().map_err(|error| Failure::Other(error.to_string()));
            };
            let (mut file, csv) = (file::open(path, files)?, self.csv(args.axes));
            let summary = pass.write(*format, csv, &mut Textures::of(path, files), &mut file);
            let summary = summary.map_err(|error| Failure::writing(path, error))?;
            file::commit(path, file).map(|()| summary)
        })
    }
}
