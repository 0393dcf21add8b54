//! Goes through what stands in a region: to count it, and to write it as a CSV, a map or a scene.

pub(crate) mod file;
mod interrupts;
mod pipeline;
mod progress;
mod scene;
mod subject;
mod summary;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

pub(crate) use progress::Progress;
pub(crate) use subject::{Group, Scene, Source};
use sward::{Grower, LayerPreview, Mesh};
use sward_io::{Axes, Export, InstancesCsv, WorldFile};

use crate::args::{Format, Output, RunArgs};
use crate::map::{Map, Palette};
use crate::outcome::Failure;
use pipeline::{InOrder, Sink, Tally};
use summary::{Line, Summary};

#[derive(Clone, Copy)]
enum Part<'a> {
    Layer(&'a LayerPreview),
    Group(&'a Group),
}

impl<'a> Part<'a> {
    fn name(self) -> &'a str {
        match self {
            Self::Layer(layer) => &layer.layer().name,
            Self::Group(group) => &group.name,
        }
    }

    fn meshes(self) -> Vec<&'a str> {
        match self {
            Self::Layer(layer) => layer.layer().meshes.iter().map(|choice| &*choice.mesh).collect(),
            Self::Group(group) => vec![&group.mesh],
        }
    }

    /// About how tall its tallest plants are.
    fn stature(self, file: &WorldFile) -> f64 {
        let height = |mesh: &Mesh| mesh.bounds[1][1] - mesh.bounds[0][1];
        let meshes = self.meshes().into_iter().filter_map(|name| file.rules.mesh(name));
        let scale = match self {
            Self::Layer(layer) => layer.layer().scale.iter().sum::<f64>() / 2.0,
            Self::Group(group) => group.shown.first().map_or(1.0, |first| first.scale[1].into()),
        };
        meshes.map(height).fold(0.0, f64::max) * scale
    }
}

impl Scene<'_> {
    pub(crate) fn write(&self, args: &RunArgs) -> Result<Summary, Failure> {
        let all = [
            args.output.as_ref().map(|output| &output.path),
            args.ground.as_ref().map(|(path, _)| path),
            args.save.as_ref(),
        ];
        let mut seen = BTreeSet::new();
        if let Some(twice) = all.into_iter().flatten().find(|path| !seen.insert(file::target(path)))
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
        let mut summary = self.summary(args, &files)?;
        // Any other save than the one that was loaded has play that this one lacks.
        let loaded = args.inputs.load.as_deref().map(file::target);
        if let Some((path, bytes)) = save.filter(|(path, _)| Some(file::target(path)) != loaded) {
            summary.earlier_save = file::keep_earlier(path, &bytes)?;
        }
        waiting.into_iter().try_for_each(|(path, file)| file::commit(path, file))?;
        summary.ground_keys = ground;
        Ok(summary)
    }

    fn summary(&self, args: &RunArgs, files: &[PathBuf]) -> Result<Summary, Failure> {
        let preview = self.world.preview(&self.file.rules, self.region)?.with_simd(args.simd());
        let layers = preview.layers().iter().map(Part::Layer);
        let mut parts: Vec<_> = layers.chain(self.groups.iter().map(Part::Group)).collect();
        parts.sort_by_key(|part| part.name());

        self.check_size(preview.layers(), args)?;
        let chunks = preview.layers().iter().map(LayerPreview::chunk_count).sum();
        Progress::during("Growing", chunks, |progress| {
            let growers = (0..args.threads()).map(|_| Grower::new()).collect();
            let mut pass = Pass { scene: self, growers, progress, lines: Vec::new() };
            let Some(Output { path, format }) = &args.output else {
                let counted =
                    parts.iter().try_for_each(|&part| pass.take(part, &Sink::Nowhere).map(drop));
                counted.map_err(|error| Failure::Other(error.to_string()))?;
                return Ok(Summary::of(pass.lines, self.source));
            };
            file::write(path, files, |file| match format {
                Format::Csv => pass.csv(&parts, args.axes, file),
                Format::Glb if args.plain_nodes => {
                    pass.gather(&parts, args.terrain)?.write_plain_glb(file)
                }
                Format::Glb => pass.gather(&parts, args.terrain)?.write_glb(file),
                Format::Usda => scene::usda(&pass.gather(&parts, args.terrain)?, path, files, file),
                Format::Png => pass.map(parts, args.map_size.unwrap_or(1600), file),
            })?;
            Ok(Summary::of(pass.lines, self.source))
        })
    }
}

struct Pass<'a> {
    scene: &'a Scene<'a>,
    growers: Vec<Grower>,
    progress: &'a Progress,
    lines: Vec<Line>,
}

impl<'a> Pass<'a> {
    fn take(&mut self, part: Part<'_>, sink: &Sink<'_, '_>) -> io::Result<Tally> {
        let (key, tally) = match part {
            Part::Layer(layer) => {
                let Scene { world, source, .. } = *self.scene;
                let tally =
                    pipeline::layer(layer, world, source, &mut self.growers, sink, self.progress)?;
                (Some(layer.layer().key().to_owned()), tally)
            }
            Part::Group(group) => (None, pipeline::group(group, &self.scene.file.rules, sink)?),
        };
        self.lines.push(Line { name: part.name().to_owned(), key, tally: tally.clone() });
        Ok(tally)
    }

    fn gather(&mut self, parts: &[Part<'_>], has_terrain: bool) -> io::Result<Export<'a>> {
        let mut export = Export::new(self.scene.file);
        if has_terrain {
            export.add_terrain(&self.scene.file.ground, self.scene.rect())?;
        }
        let export = Mutex::new(export);
        parts.iter().try_for_each(|&part| self.take(part, &Sink::Scene(&export)).map(drop))?;
        Ok(export.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn csv(
        &mut self,
        parts: &[Part<'_>],
        axes: Axes,
        file: &mut (impl Write + Send),
    ) -> io::Result<()> {
        let mut names =
            parts.iter().flat_map(|part| part.meshes().into_iter().chain([part.name()]));
        names.try_for_each(sward_io::check_csv_name).map_err(io::Error::other)?;
        let (mut csv, mut placed) =
            (InstancesCsv::default(), self.scene.groups.iter().flat_map(|group| &group.shown));
        (csv.axes, csv.has_axis_scales) = (axes, placed.any(InstancesCsv::needs_axis_scales));
        file.write_all(csv.header().as_bytes())?;
        parts
            .iter()
            .try_for_each(|&part| self.take(part, &Sink::Csv(csv, InOrder::new(file))).map(drop))
    }

    /// Paints from the lowest to the tallest, as they are seen from above.
    fn map(
        &mut self,
        mut parts: Vec<Part<'_>>,
        side: u32,
        file: &mut impl Write,
    ) -> io::Result<()> {
        let Scene { file: world, region, groups, .. } = self.scene;
        let placed = groups.iter().flat_map(|group| group.shown.iter().chain(&group.hidden));
        let mut map = Map::new(world, *region, placed, side);
        parts.sort_by(|a, b| a.stature(world).total_cmp(&b.stature(world)));
        // The finest layer is the ground cover, and would hide anything lower.
        let lower = parts[..parts.len().saturating_sub(1)].iter().enumerate();
        let spacings = lower.filter_map(|(rank, part)| match part {
            Part::Layer(layer) => Some((rank, layer.layer().spacing)),
            Part::Group(_) => None,
        });
        if let Some((cover, _)) = spacings.min_by(|a, b| a.1.total_cmp(&b.1)) {
            parts[..=cover].rotate_right(1);
        }
        let mut palette = Palette::default();
        for part in parts {
            let color = palette.next(world, part.name(), &part.meshes(), part.stature(world));
            let tally = self.take(part, &Sink::Map(map.coverages()))?;
            map.paint_layer(part.name(), color, tally.instances);
        }
        map.write_png(self.lines.iter().map(|line| line.tally.hidden).sum(), file)
    }
}
