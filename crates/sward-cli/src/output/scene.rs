//! Writes what has been gathered as glTF or USD, and the ground as a heightmap.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use sward::{Grower, Region, Rules};
use sward_io::{Axes, Export, HeightmapDef, HeightmapFormat};

use super::pipeline::{self, SceneCount, Sink};
use super::{Progress, Scene, Source, file};
use crate::args::{Format, Output, RunArgs};
use crate::outcome::Failure;

/// Around a point, it reaches as far as the farthest layer does.
fn rect_of(region: Region, rules: &Rules) -> [f64; 4] {
    let reach = |layer: &sward::Layer| {
        layer.spacing * (f64::from(layer.radius_in_cells()) + 1.0 + layer.jitter[1])
    };
    let reach = rules.layers.iter().filter(|layer| layer.enabled).map(reach).fold(0.0, f64::max);
    match region {
        Region::Rect(rect) => rect,
        Region::Around([x, z]) => [x - reach, z - reach, x + reach, z + reach],
        _ => unreachable!("the command line makes no other region"),
    }
}

impl Scene<'_> {
    /// Refuses a glTF or USD scene with too many instances, before any is kept. Growing them twice
    /// costs little beside writing them.
    pub(super) fn check_size(&self, args: &RunArgs, progress: &Progress) -> io::Result<()> {
        let Some(Output { format: Format::Glb | Format::Usda, .. }) = &args.output else {
            return Ok(());
        };
        let count = SceneCount::new(args.plain_nodes);
        let source = if self.source == Source::Resident { self.source } else { Source::Grown };
        let mut growers = Vec::from_iter((0..args.threads()).map(|_| Grower::new()));
        self.groups.iter().try_for_each(|group| count.add(group.shown.len()))?;
        self.preview.layers().iter().try_for_each(|layer| {
            let sink = Sink::Counted(&count);
            pipeline::layer(layer, self.world, source, &mut growers, &sink, progress).map(drop)
        })
    }

    /// Around a point, it takes in every placed instance too.
    pub(super) fn rect(&self) -> [f64; 4] {
        let is_around = matches!(self.region, Region::Around(_));
        let placed = self.groups.iter().flat_map(|group| &group.shown).filter(|_| is_around);
        placed.fold(rect_of(self.region, &self.file.rules), |[x0, z0, x1, z1], one| {
            let [x, _, z] = one.position;
            [x0.min(x - 1.0), z0.min(z - 1.0), x1.max(x + 1.0), z1.max(z + 1.0)]
        })
    }

    /// All of a heightmap, unless a rectangle was asked for.
    pub(super) fn write_ground(
        &self,
        format: HeightmapFormat,
        axes: Axes,
        file: &mut AtomicWriteFile,
    ) -> io::Result<HeightmapDef> {
        if crate::extent::is_groundless(&self.file.ground) {
            return Err(io::Error::other("the world has no ground"));
        }
        let is_part = matches!(self.region, Region::Rect(_)) || self.file.ground.size().is_none();
        let rect = is_part.then(|| self.rect());
        sward_io::write_heightmap(&self.file.ground, rect, (format, axes), file)
    }
}

/// The textures of USD files. They go into a folder that is named after the output, which all its
/// tiles share.
pub(super) struct Textures<'a> {
    output: &'a Path,
    inputs: &'a [PathBuf],
    written: BTreeSet<String>,
}

impl<'a> Textures<'a> {
    pub(super) fn of(output: &'a Path, inputs: &'a [PathBuf]) -> Self {
        Self { output, inputs, written: BTreeSet::new() }
    }

    /// Writes a USD file, and those of its textures that are not written yet.
    pub(super) fn write_with(
        &mut self,
        export: &Export<'_>,
        file: &mut impl Write,
    ) -> io::Result<()> {
        let stem = self.output.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.replace(|letter: char| letter.is_control() || "@\\".contains(letter), "_");
        let name = format!("{stem}_textures");
        let (textures, folder) =
            (export.write_usda(file, &name)?, self.output.with_file_name(&name));
        for (name, bytes) in textures {
            if !self.written.insert(name.clone()) {
                continue;
            }
            let made =
                std::fs::create_dir_all(&folder).map_err(|error| Failure::writing(&folder, error));
            let written = made.and_then(|()| {
                file::write(&folder.join(name), self.inputs, |file| file.write_all(&bytes))
            });
            written.map_err(|failure| io::Error::other(failure.to_string()))?;
        }
        Ok(())
    }
}
