//! TIFF and GeoTIFF.

use tiff::tags::Tag;

use super::coverage;
use crate::files::fault::Fault;
use crate::files::storage::Opened;
use crate::heightmap::HeightmapDef;
use crate::heightmap::channels::Reading;
use crate::heightmap::metadata::geo_keys::GeoTags;
use crate::heightmap::metadata::{Values, sidecars};
use crate::heightmap::raster::{Header, Raster, Request, Sink};
use crate::heightmap::run::SampleRun;
use crate::image::{Colors, Numbers, Page, Tiff, Window};

/// Whether its samples are the heights themselves, and its colors only a way to show them. That is
/// how GDAL reads every TIFF. A picture's heights are its brightness.
fn are_colors_for_show(page: &Page, is_on_a_map: bool, def: &HeightmapDef) -> bool {
    let is_survey = is_on_a_map || !matches!(page.numbers(), Numbers::Unsigned(_));
    match page.colors {
        Colors::Palette(_) => is_survey && def.encoding.is_none(),
        // These keys were fitted to the brightness, and GDAL reads no signed value as a brightness.
        Colors::WhiteIsZero if def.height.is_some() || def.height_scale.is_some() => {
            matches!(page.numbers(), Numbers::Signed(_))
        }
        Colors::WhiteIsZero => is_survey,
        _ => false,
    }
}

fn channel_names(page: &Page, def: &HeightmapDef) -> Vec<String> {
    let colors = if page.colors.count() == 3 { &["R", "G", "B"][..] } else { &[] };
    let name = |at: usize| match colors.get(at) {
        Some(color) => (*color).to_owned(),
        None if page.alpha() == Some(at) && (at == 3 || page.channels() == 2) => "A".to_owned(),
        None => (at + 1).to_string(),
    };
    // Channels after a color and its alpha, such as a paint program's selections, must be asked for.
    let count = match colors.is_empty() || def.channel.is_some() {
        true => page.channels(),
        false => 3 + usize::from(page.alpha().is_some()),
    };
    (0..count).map(name).collect()
}

pub(super) fn open(request: Request<'_>, opened: Opened) -> Result<Raster, Fault> {
    let (def, mut tiff) = (request.def, Tiff::open(opened)?);
    let (mut page, tags) = (Page::of(&mut tiff)?, GeoTags::read(&mut tiff)?);
    let mut header = Header { format: "a TIFF", size: page.size, ..Header::default() };
    if tiff.has_several_pages {
        header.warnings.push("has several pages, and only the first is read".to_owned());
    }
    let own = tags.metadata(def, &mut header)?;
    let is_geotiff = own.placement.is_some();
    let metadata = sidecars::of_image(request, own, &mut header)?;
    let is_on_a_map = metadata.placement.is_some();
    if is_geotiff {
        header.format = "a GeoTIFF";
    }
    // Programs that show maps ignore this tag, and those that show pictures do not.
    match tiff.number(Tag::Orientation, 1)? {
        1 => {}
        way @ 2..=4 if !is_on_a_map => {
            (header.is_right_to_left, header.is_bottom_up) = (way != 4, way != 2)
        }
        _ => return Err("is stored turned or mirrored; save it upright".into()),
    }
    if are_colors_for_show(&page, is_on_a_map, def) {
        page.colors = Colors::Gray;
    } else if is_geotiff && matches!(page.colors, Colors::WhiteIsZero) {
        let cause = "stores white as zero, so `height` and `height_scale` apply to its brightness; \
                     leave them out to read its values as GDAL does";
        header.warnings.push(cause.to_owned());
    }

    let (names, mut header) = (channel_names(&page, def), header.of(page.numbers()));
    let reading = Reading::choose(&names, def, &mut header)?;
    let channel = reading.channels()[0];
    let values =
        Values { channel, plain: tags.plain(channel, def)?, are_usually_meters: is_on_a_map };
    metadata.or(tags.band(channel, page.channels())?).describe(values, def, &mut header);
    page.blank = match (header.no_data.unwrap_or(0.0), &page.colors) {
        (blank, Colors::WhiteIsZero) => page.numbers().white() - blank,
        (blank, _) => blank,
    };

    let has_coverage = is_geotiff || is_on_a_map && def.no_data.is_none();
    let alpha = names.iter().position(|name| name == "A");
    let alpha = alpha.filter(|alpha| has_coverage && !reading.channels().contains(alpha));
    let mask_page = tiff.mask_page;
    let decode = move |window: &Window, sink: &mut Sink<'_>| {
        let wanted = Vec::from_iter(reading.channels().iter().copied().chain(alpha));
        let mut values = Vec::new();
        page.read(&mut tiff, &wanted, window, &mut |first, lines| {
            values.resize(lines[channel].len(), 0.0);
            reading.read(first, &mut values, |at, index| lines[index][at])?;
            alpha.inspect(|&alpha| coverage::blank(&mut values, |at| lines[alpha][at] == 0.0));
            sink(first, SampleRun::Values(&mut values))
        })
    };
    coverage::masked(request, Raster { header, decode: Box::new(decode) }, mask_page, channel)
}
