//! Goes through what stands in a region: to count it, and to write it as a CSV or a map.

pub(crate) mod file;
mod pipeline;
mod progress;
mod summary;

use std::io::{self, Write};

pub(crate) use progress::Progress;
use sward::{Grower, LayerPreview, Mesh, PlacedGroup, Region, Transform, World};
use sward_io::WorldFile;

use crate::args::{Format, Output, RunArgs};
use crate::map::{self, Map};
use crate::outcome::Failure;
use pipeline::{InOrder, Sink, Tally};
use summary::{Line, Summary};

/// A placed group, as it stands.
pub(crate) struct Group {
    name: String,
    mesh: String,
    /// By id.
    shown: Vec<Transform>,
    hidden: Vec<Transform>,
}

impl Group {
    pub(crate) fn new(
        group: &PlacedGroup<'_>,
        mut shown: Vec<Transform>,
        hidden: Vec<Transform>,
    ) -> Self {
        shown.sort_unstable_by_key(|transform| transform.id);
        Self { name: group.name().to_owned(), mesh: group.mesh().name.clone(), shown, hidden }
    }
}

pub(crate) struct Scene<'a> {
    pub(crate) file: &'a WorldFile,
    pub(crate) region: Region,
    pub(crate) groups: Vec<Group>,
    pub(crate) world: &'a World,
    pub(crate) source: Source,
}

/// Where the layers' instances come from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// The world's resident chunks.
    Resident,
    Grown,
    GrownWithRejections,
}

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
        let Some(path) = &args.save else { return self.summary(args) };
        if args.output.as_ref().is_some_and(|out| file::target(&out.path) == file::target(path)) {
            return Err(Failure::writing(path, "it is named for both the output and the save"));
        }
        // A save may replace the one that was loaded. It is opened first, to fail before any work.
        let mut save = file::open(path, &self.file.files)?;
        let summary = self.summary(args)?;
        let written = save.write_all(&self.world.save()).and_then(|()| save.commit());
        written.map(|()| summary).map_err(|error| Failure::writing(path, error))
    }

    fn summary(&self, args: &RunArgs) -> Result<Summary, Failure> {
        let files = &Vec::from_iter(self.file.files.iter().chain(&args.inputs.load).cloned());
        let preview = self.world.preview(&self.file.rules, self.region)?.with_simd(args.simd());
        let layers = preview.layers().iter().map(Part::Layer);
        let mut parts: Vec<_> = layers.chain(self.groups.iter().map(Part::Group)).collect();
        parts.sort_by_key(|part| part.name());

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
                Format::Csv => pass.csv(&parts, file),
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

impl Pass<'_> {
    fn take(&mut self, part: Part<'_>, sink: &Sink<'_>) -> io::Result<Tally> {
        let (key, tally) = match part {
            Part::Layer(layer) => {
                let source = (layer, self.scene.world, self.scene.source);
                let tally = pipeline::layer(source, &mut self.growers, sink, self.progress)?;
                (Some(layer.layer().key().to_owned()), tally)
            }
            Part::Group(group) => (None, pipeline::group(group, &self.scene.file.rules, sink)?),
        };
        self.lines.push(Line { name: part.name().to_owned(), key, tally: tally.clone() });
        Ok(tally)
    }

    fn csv(&mut self, parts: &[Part<'_>], file: &mut (impl Write + Send)) -> io::Result<()> {
        let mut names =
            parts.iter().flat_map(|part| part.meshes().into_iter().chain([part.name()]));
        names.try_for_each(sward_io::check_csv_name).map_err(io::Error::other)?;
        file.write_all(sward_io::CSV_HEADER.as_bytes())?;
        parts.iter().try_for_each(|&part| self.take(part, &Sink::Csv(InOrder::new(file))).map(drop))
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
        for (rank, &part) in parts.iter().enumerate() {
            let tally = self.take(part, &Sink::Map(map.coverages()))?;
            map.paint_layer(part.name(), map::color(rank, parts.len()), tally.instances);
        }
        map.write_png(self.lines.iter().map(|line| line.tally.hidden).sum(), file)
    }
}
