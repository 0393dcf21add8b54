//! An SRTM tile: one degree of big-endian meters, with its place only in its name.

use crate::files::fault::Fault;
use crate::files::storage::Opened;
use crate::heightmap::geography::Unit;
use crate::heightmap::metadata::{Placement, Values, sidecars};
use crate::heightmap::raster::{Header, Raster, Request};
use crate::heightmap::{ByteOrder, SampleType};
use crate::image::Numbers;

/// The longitude and latitude of the south-west corner, from a name that holds such as "N44W072".
fn corner(name: &str) -> Option<[f64; 2]> {
    let degrees = |text: &[u8], signs: [u8; 2], most: f64| {
        let (sign, digits) = text.split_first().filter(|(sign, _)| signs.contains(sign))?;
        let digit =
            |sum: f64, digit: &u8| Some(10.0 * sum + f64::from(char::from(*digit).to_digit(10)?));
        let degrees = digits.iter().try_fold(0.0, digit).filter(|degrees| *degrees <= most)?;
        Some(if *sign == signs[0] { degrees } else { -degrees })
    };
    name.to_ascii_uppercase().as_bytes().windows(7).find_map(|text| {
        Some([degrees(&text[3..], *b"EW", 180.0)?, degrees(&text[..3], *b"NS", 90.0)?])
    })
}

pub(super) fn open(request: Request<'_>, Opened { file, length }: Opened) -> Result<Raster, Fault> {
    // Far from the equator, some tiles have half the columns.
    let sizes = [[(length / 2).isqrt(); 2], [1801, 3601], [601, 1201]];
    let size = sizes.into_iter().find(|[columns, rows]| 2 * columns * rows == length && *rows > 1);
    let size = size.ok_or_else(|| {
        format!("has {length} bytes, but an SRTM tile is a square of 16-bit samples, such as 1201 by 1201")
    })?;
    let mut header = Header::new("an SRTM tile", size, 0.5, length)?.of(Numbers::Signed(16));
    (header.no_data, header.is_placed_by_name) = (Some(-32_768.0), true);
    let corner = corner(&request.path.file_name().unwrap_or_default().to_string_lossy());
    let unnamed = "its name does not give its latitude, as \"N44W072.hgt\" would";
    let mut metadata = sidecars::auxiliary(request, &mut header)?;
    metadata.placement = Some(Placement {
        first: corner.map_or([0.0; 2], |[west, south]| [west, south + 1.0]),
        cell: size.map(|side| 1.0 / (side - 1) as f64),
        ..Placement::default()
    });
    metadata.system.name = None;
    metadata.system.cells =
        Some(corner.map_or(Unit::Unknown(unnamed.to_owned()), |_| Unit::Degrees(1.0)));
    let values = Values { are_usually_meters: true, ..Values::default() };
    metadata.describe(values, request.def, &mut header);
    let decode = super::raw::decoder(file, header.size[0], SampleType::I16, ByteOrder::Big);
    super::coverage::masked(request, Raster { header, decode }, None, 0)
}
