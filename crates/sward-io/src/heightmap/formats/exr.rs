//! OpenEXR.

use super::coverage;
use crate::files::fault::Fault;
use crate::files::storage::Opened;
use crate::heightmap::channels::Reading;
use crate::heightmap::metadata::{Metadata, Values, sidecars};
use crate::heightmap::raster::{Header, Raster, Request, Sink};
use crate::heightmap::run::SampleRun;
use crate::image::{Exr, Window};

pub(super) fn open(request: Request<'_>, opened: Opened) -> Result<Raster, Fault> {
    let (def, exr) = (request.def, Exr::open(opened, request.def.channel.as_ref())?);
    let mut header = Header { format: "an EXR", size: exr.size, ..Header::default() };
    let reading = Reading::choose(&exr.names, def, &mut header)?;
    let channel = reading.channels()[0];
    let mut header = header.of(exr.numbers(channel));
    // GDAL counts red, green and blue as its first bands, where the file has them by the alphabet.
    let band = if matches!(reading, Reading::One(_)) { channel } else { 0 };
    let metadata = sidecars::of_image(request, Metadata::default(), &mut header)?;
    metadata.describe(Values { channel: band, ..Values::default() }, def, &mut header);

    let decode = move |window: &Window, sink: &mut Sink<'_>| {
        let mut values = Vec::new();
        exr.read(reading.channels(), window, &mut |first, lines| {
            values.resize(lines[channel].len(), 0.0);
            reading.read(first, &mut values, |at, index| lines[index][at])?;
            sink(first, SampleRun::Values(&mut values))
        })
    };
    coverage::masked(request, Raster { header, decode: Box::new(decode) }, None, band)
}
