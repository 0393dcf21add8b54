//! `sward bake`.

mod pipeline;
mod progress;
mod summary;

use std::io::{self, Write};

use sward::{Grower, Layer, LayerPreview, Preview, Region, Simd, limits};
use sward_io::WorldFile;

use crate::args::{BakeArgs, Format, Output, SimdChoice};
use crate::map::Map;
use crate::outcome::{self, Failure, Report};
use crate::output_file;
use pipeline::{InOrder, Sink, Tally};
use progress::Progress;

pub(crate) fn run(args: &BakeArgs) -> Result<Report, Failure> {
    let mut world =
        args.world.as_ref().map_or_else(|| Ok(WorldFile::built_in()), WorldFile::load)?;
    outcome::show(&world.warnings);
    world.rules.seed = args.seed.unwrap_or(world.rules.seed);
    let middle =
        world.ground.extent().map_or([0.0; 2], |[a, b]| [0, 1].map(|i| (a[i] + b[i]) / 2.0));
    let region = args.region.map_or(Region::Around(args.around.unwrap_or(middle)), Region::Rect);
    let simd = match args.simd {
        SimdChoice::Auto => Simd::best(),
        SimdChoice::Scalar => Simd::scalar(),
    };
    let cores = || std::thread::available_parallelism().map_or(1, usize::from).min(limits::THREADS);
    let threads = args.threads.map_or_else(cores, usize::from);

    let preview = Preview::new(&world.rules, &world.ground, region)?.with_simd(simd);
    let chunks = preview.layers().iter().map(LayerPreview::chunk_count).sum();
    let tallies = Progress::during(chunks, |progress| {
        let growers = (0..threads).map(|_| Grower::new()).collect();
        let mut oven = Oven { growers, progress, tallies: Vec::new() };
        match &args.output {
            None => oven.summary(&preview).map_err(|error| Failure::Other(error.to_string()))?,
            Some(Output { path, format }) => {
                let mut file = output_file::open(path, &world.files)?;
                let map = || Map::new(&world, region, args.map_size.unwrap_or(1600));
                let written = match format {
                    Format::Csv => oven.csv(&preview, &mut file),
                    Format::Map => oven.map(&preview, map(), &mut file),
                };
                written
                    .and_then(|()| file.commit())
                    .map_err(|error| Failure::writing(path, error))?;
            }
        }
        Ok::<_, Failure>(oven.tallies)
    })?;
    let output = args.output.as_ref().map(|output| output.path.as_path());
    Ok(summary::report(&world, tallies, simd, threads, output))
}

struct Oven<'a, 'p> {
    growers: Vec<Grower>,
    progress: &'p Progress,
    tallies: Vec<(&'a Layer, Tally)>,
}

impl<'a> Oven<'a, '_> {
    fn grow(&mut self, layer: &'a LayerPreview, sink: &Sink<'_>) -> io::Result<Tally> {
        let tally = pipeline::grow(layer, &mut self.growers, sink, self.progress)?;
        self.tallies.push((layer.layer(), tally));
        Ok(tally)
    }

    fn summary(&mut self, preview: &'a Preview) -> io::Result<()> {
        preview.layers().iter().try_for_each(|layer| self.grow(layer, &Sink::Nowhere).map(drop))
    }

    fn csv(&mut self, preview: &'a Preview, file: &mut (impl Write + Send)) -> io::Result<()> {
        for Layer { name, meshes, .. } in preview.layers().iter().map(LayerPreview::layer) {
            let mut names = std::iter::once(name).chain(meshes.iter().map(|choice| &choice.mesh));
            names.try_for_each(|name| sward_io::check_csv_name(name)).map_err(io::Error::other)?;
        }
        file.write_all(sward_io::CSV_HEADER.as_bytes())?;
        for layer in preview.layers() {
            self.grow(layer, &Sink::Csv(InOrder::new(file)))?;
        }
        Ok(())
    }

    fn map(
        &mut self,
        preview: &'a Preview,
        mut map: Map<'_>,
        file: &mut impl Write,
    ) -> io::Result<()> {
        for (layer, color) in map.drawing_order(preview) {
            let tally = self.grow(layer, &Sink::Map(map.coverage()))?;
            map.paint_layer(&layer.layer().name, color, tally.instances);
        }
        map.write_png(file)
    }
}
