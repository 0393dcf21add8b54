//! PNG of every color type and depth. Gamma and alpha are ignored, and a palette's colors are used.

use crate::heightmap::channels::Reading;
use crate::heightmap::raster::{Fault, Header, MOST_SIDE, Raster, Request, Sink, Window};
use crate::image::Image;
use crate::storage::Opened;

pub(super) fn open(request: Request<'_>, opened: Opened) -> Result<Raster, Fault> {
    let image = Image::open(opened, [1, MOST_SIDE])?;
    let header = Header { format: "a PNG", size: image.size, ..Header::default() };
    let mut header = header.of_integers(image.top.count_ones(), false);
    let names: &[_] = if image.channels < 3 { &["Y", "A"] } else { &["R", "G", "B", "A"] };
    let reading = Reading::choose(&names[..image.channels], request.def, &mut header)?;
    let decode = move |[_, rows]: &Window, sink: &mut Sink<'_>| {
        let mut values = vec![0.0; image.size[0] as usize];
        image.read(|row, pixels| {
            if !rows.contains(&row) {
                return Ok(());
            }
            reading.read([0, row], &mut values, |at, index| pixels.channel(at, index).into())?;
            sink([0, row], &mut values)
        })
    };
    Ok(Raster { header, decode: Box::new(decode) })
}
