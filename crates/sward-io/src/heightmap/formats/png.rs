//! PNG of every color type and depth. Gamma is ignored, and a palette's colors are used.

use super::coverage;
use crate::files::fault::Fault;
use crate::files::storage::Opened;
use crate::heightmap::channels::Reading;
use crate::heightmap::metadata::{Metadata, Values, sidecars};
use crate::heightmap::raster::{Header, Raster, Request, Sink};
use crate::heightmap::run::SampleRun;
use crate::image::{Image, MOST_SIDE, Numbers, Window};

pub(super) fn open(request: Request<'_>, opened: Opened) -> Result<Raster, Fault> {
    let (def, image) = (request.def, Image::open(opened, [1, MOST_SIDE])?);
    let header = Header { format: "a PNG", size: image.size, ..Header::default() };
    let mut header = header.of(Numbers::Unsigned(image.top.count_ones()));
    let names: &[_] = if image.channels < 3 { &["Y", "A"] } else { &["R", "G", "B", "A"] };
    let reading = Reading::choose(&names[..image.channels], def, &mut header)?;
    let channel = reading.channels()[0];
    let metadata = sidecars::of_image(request, Metadata::default(), &mut header)?;
    metadata.describe(Values { channel, ..Values::default() }, def, &mut header);

    // On a map, a clear pixel has no data. GDAL stores a no-data value as the one clear gray.
    let alpha = Some(image.channels - 1).filter(|last| {
        let has_coverage = header.grid.is_some() && def.no_data.is_none();
        has_coverage && last % 2 == 1 && !reading.channels().contains(last)
    });
    let decode = move |[_, rows]: &Window, sink: &mut Sink<'_>| {
        let (width, mut values, mut steps) = (image.size[0] as usize, Vec::new(), Vec::new());
        image.read(|row, pixels| {
            if !rows.contains(&row) {
                return Ok(());
            } else if let (Reading::One(channel), None) = (reading, alpha) {
                steps.resize(width, 0);
                pixels.copy_channel(channel, &mut steps);
                return sink([0, row], SampleRun::Integers { lowest: 0.0, steps: &mut steps });
            }
            values.resize(width, 0.0);
            reading.read([0, row], &mut values, |at, index| pixels.channel(at, index).into())?;
            alpha.inspect(|&alpha| {
                coverage::blank(&mut values, |at| pixels.channel(at, alpha) == 0)
            });
            sink([0, row], SampleRun::Values(&mut values))
        })
    };
    coverage::masked(request, Raster { header, decode: Box::new(decode) }, None, channel)
}
