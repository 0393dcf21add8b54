//! Goes once through a scene's layers and groups, to count them or to write one file.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use sward::{Grower, LayerPreview, Mesh};
use sward_io::{Export, InstancesCsv, WorldFile};

use super::pipeline::{self, InOrder, Sink, Tally};
use super::scene::Textures;
use super::summary::{Line, Summary};
use super::{Group, Progress, Scene};
use crate::args::{Format, RunArgs};
use crate::map::{Map, Palette};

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
            Self::Group(group) => group.typical_scale,
        };
        meshes.map(height).fold(0.0, f64::max) * scale
    }
}

pub(super) struct Pass<'a> {
    scene: &'a Scene<'a>,
    args: &'a RunArgs,
    growers: Vec<Grower>,
    progress: &'a Progress,
    lines: Vec<Line>,
}

impl<'a> Pass<'a> {
    pub(super) fn new(scene: &'a Scene<'a>, args: &'a RunArgs, progress: &'a Progress) -> Self {
        let growers = (0..args.threads()).map(|_| Grower::new()).collect();
        Self { scene, args, growers, progress, lines: Vec::new() }
    }

    fn parts(&self) -> Vec<Part<'a>> {
        let layers = self.scene.preview.layers().iter().map(Part::Layer);
        let mut parts: Vec<_> = layers.chain(self.scene.groups.iter().map(Part::Group)).collect();
        parts.sort_by_key(|part| part.name());
        parts
    }

    pub(super) fn count(mut self) -> io::Result<Summary> {
        self.parts().into_iter().try_for_each(|part| self.take(part, &Sink::Nowhere).map(drop))?;
        Ok(Summary::of(self.lines, self.scene.source))
    }

    pub(super) fn write(
        mut self,
        format: Format,
        csv: InstancesCsv,
        textures: &mut Textures<'_>,
        file: &mut (impl Write + Send),
    ) -> io::Result<Summary> {
        let (parts, args) = (self.parts(), self.args);
        match format {
            Format::Csv => self.csv(&parts, csv, file),
            Format::Glb if args.plain_nodes => {
                self.gather(&parts, args.terrain)?.write_plain_glb(file)
            }
            Format::Glb => self.gather(&parts, args.terrain)?.write_glb(file),
            Format::Usda => textures.write_with(&self.gather(&parts, args.terrain)?, file),
            Format::Png => self.map(parts, args.map_size.unwrap_or(1600), file),
        }?;
        Ok(Summary::of(self.lines, self.scene.source))
    }

    fn take(&mut self, part: Part<'_>, sink: &Sink<'_, '_>) -> io::Result<Tally> {
        let (key, tally) = match part {
            Part::Layer(layer) => {
                let Scene { world, source, .. } = *self.scene;
                let tally =
                    pipeline::layer(layer, world, source, &mut self.growers, sink, self.progress)?;
                (Some(layer.layer().key().to_owned()), tally)
            }
            Part::Group(group) => (None, pipeline::group(group, self.scene.world, sink)?),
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
        csv: InstancesCsv,
        file: &mut (impl Write + Send),
    ) -> io::Result<()> {
        let mut names =
            parts.iter().flat_map(|part| part.meshes().into_iter().chain([part.name()]));
        names.try_for_each(sward_io::check_csv_name).map_err(io::Error::other)?;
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
        let mut map = Map::new(world, &self.scene.world.water_map(), *region, placed, side);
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
