//! What makes a TIFF a GeoTIFF: its place and units, by OGC GeoTIFF 1.1, and GDAL's two tags.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use tiff::tags::Tag;

use super::tiff::{Decoder, unreadable};
use crate::heightmap::CellUnit;
use crate::heightmap::geography::{self, FOOT, Grid, US_FOOT, Unit};
use crate::heightmap::raster::{Fault, Header};

const GDAL_METADATA: Tag = Tag::Unknown(42_112);

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const ANGULAR_UNITS: u16 = 2054;
const SEMI_MAJOR_AXIS: u16 = 2057;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTION_METHOD: u16 = 3075;
const LINEAR_UNITS: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;

/// EPSG codes of common systems in meters, since a file need not name a known system's unit: UTM on
/// several datums, and national and polar grids.
const METRIC_SYSTEMS: [RangeInclusive<u16>; 20] = [
    32601..=32661,
    32701..=32761,
    26901..=26923,
    6330..=6348,
    25828..=25838,
    28348..=28358,
    7846..=7859,
    31466..=31469,
    31971..=31985,
    6669..=6692,
    3034..=3035,
    27700..=27700,
    2154..=2154,
    2056..=2056,
    28992..=28992,
    2193..=2193,
    5070..=5070,
    3006..=3006,
    3413..=3413,
    3031..=3031,
];

/// Mercator's and the other projections on a cylinder around the equator.
const CYLINDERS: [u16; 23] = [
    2934, 3000, 3001, 3002, 3349, 3388, 3410, 3752, 3786, 3832, 3975, 3994, 4087, 4088, 5329, 5330,
    5331, 5641, 6933, 21100, 25700, 32662, 32663,
];
const STRETCHED: &str = "its projection is not true to scale";

fn doubles(decoder: &mut Decoder, tag: Tag) -> Result<Vec<f64>, Fault> {
    let value = decoder.find_tag(tag).map_err(unreadable)?;
    value.map_or(Ok(Vec::new()), |value| value.into_f64_vec().map_err(unreadable))
}

fn text(decoder: &mut Decoder, tag: Tag) -> Result<String, Fault> {
    let value = decoder.find_tag(tag).map_err(unreadable)?;
    value.map_or(Ok(String::new()), |value| value.into_string().map_err(unreadable))
}

/// The keys whose values are numbers.
struct Keys(BTreeMap<u16, f64>);

impl Keys {
    fn read(decoder: &mut Decoder) -> Result<Self, Fault> {
        let directory = decoder.find_tag_unsigned_vec::<u16>(Tag::GeoKeyDirectoryTag);
        let directory = directory.map_err(unreadable)?.unwrap_or_default();
        let doubles = doubles(decoder, Tag::GeoDoubleParamsTag)?;
        let entries = directory.as_chunks().0.iter().skip(1);
        let number = |&[key, tag, _, value]: &[u16; 4]| match tag {
            0 => Some((key, value.into())),
            34_736 => Some((key, *doubles.get(usize::from(value))?)),
            _ => None,
        };
        Ok(Self(entries.filter_map(number).collect()))
    }

    fn code(&self, key: u16) -> Option<u16> {
        self.0.get(&key).map(|&value| value as u16)
    }

    fn meters(&self, key: u16) -> Option<f64> {
        match self.code(key)? {
            9001 => Some(1.0),
            9002 => Some(FOOT),
            9003 => Some(US_FOOT),
            9036 => Some(1000.0),
            _ => self
                .0
                .get(&LINEAR_UNIT_SIZE)
                .copied()
                .filter(|size| key == LINEAR_UNITS && *size > 0.0),
        }
    }

    fn unit(&self, citations: &str) -> Unit {
        let unknown = |reason: &str| Unit::Unknown(reason.to_owned());
        let system = self.code(PROJECTED_SYSTEM);
        let is_on_earth =
            self.0.get(&SEMI_MAJOR_AXIS).is_none_or(|&radius| geography::is_earth(radius));
        if self.code(MODEL_TYPE) == Some(2) {
            return match self.code(ANGULAR_UNITS) {
                _ if !is_on_earth => unknown("they are not on the Earth"),
                None | Some(9102 | 9122) => Unit::Degrees,
                Some(_) => unknown("they are angles other than degrees"),
            };
        }
        match (system, self.code(PROJECTION_METHOD), self.meters(LINEAR_UNITS)) {
            (Some(3857 | 3785), ..) => Unit::WebMercator,
            _ if geography::names_web_mercator(citations) => Unit::WebMercator,
            (Some(3395), ..) => Unit::Mercator,
            (Some(code), ..) if CYLINDERS.contains(&code) => unknown(STRETCHED),
            (_, Some(7 | 17 | 20 | 28), _) => unknown(STRETCHED),
            (.., Some(meters)) => Unit::Length(meters),
            (Some(code), ..) if METRIC_SYSTEMS.iter().any(|codes| codes.contains(&code)) => {
                Unit::Length(1.0)
            }
            (Some(code @ ..32_767), ..) => {
                Unit::Unknown(format!("it does not name the unit of EPSG:{code}"))
            }
            _ => unknown("it names no unit"),
        }
    }
}

/// The map coordinates of the first pixel's corner, and the steps of a column and of a row.
fn placement(decoder: &mut Decoder) -> Result<Option<[[f64; 2]; 3]>, Fault> {
    let (scale, tie) =
        (doubles(decoder, Tag::ModelPixelScaleTag)?, doubles(decoder, Tag::ModelTiepointTag)?);
    Ok(match (&scale[..], &tie[..], &doubles(decoder, Tag::ModelTransformationTag)?[..]) {
        (&[dx, dy, ..], &[column, row, _, x, y, ..], _) => {
            Some([[x - column * dx, y + row * dy], [dx, 0.0], [0.0, -dy]])
        }
        (.., &[a, b, _, x, c, d, _, y, ..]) => Some([[x, y], [a, c], [b, d]]),
        (&[dx, dy, ..], ..) => Some([[0.0; 2], [dx, 0.0], [0.0, -dy]]),
        _ => None,
    })
}

/// The text of one of a band's items in GDAL's XML.
fn item<'a>(xml: &'a str, band: usize, role: &str) -> Option<&'a str> {
    let marks = [format!("sample=\"{band}\""), format!("role=\"{role}\"")];
    xml.split("<Item ").find_map(|item| {
        let (attributes, rest) = item.split_once('>')?;
        let is_it = marks.iter().all(|mark| attributes.contains(mark));
        Some(rest.split_once('<').filter(|_| is_it)?.0.trim())
    })
}

/// Fills in a header's no-data, grid and meters.
pub(super) fn read(
    decoder: &mut Decoder,
    band: usize,
    cell_unit: Option<CellUnit>,
    header: &mut Header,
) -> Result<(), Fault> {
    let number = |text: &str, what: &str| {
        text.replacen(',', ".", 1)
            .parse::<f64>()
            .map_err(|_| format!("its {what} is {text:?}, which is not a number"))
    };
    let (no_data, xml) = (text(decoder, Tag::GdalNodata)?, text(decoder, GDAL_METADATA)?);
    let no_data = Some(no_data.trim()).filter(|text| !text.is_empty());
    header.no_data = no_data.map(|text| number(text, "no-data value")).transpose()?;

    let keys = Keys::read(decoder)?;
    if let Some([corner, along, down]) = placement(decoder)? {
        let cell = [along, down].map(|[x, y]| (x * x + y * y).sqrt());
        if !cell.iter().all(|side| side.is_normal()) || !corner.iter().all(|at| at.is_finite()) {
            return Err(format!("has cells of {} by {}, at {corner:?}", cell[0], cell[1]).into());
        }
        let mut unit = keys.unit(&text(decoder, Tag::GeoAsciiParamsTag).unwrap_or_default());
        if along[1] != 0.0 || down[0] != 0.0 || along[0] < 0.0 {
            header
                .warnings
                .push("is turned or mirrored on its map, and is read as it is stored".to_owned());
            if !matches!(unit, Unit::Length(_)) {
                unit = Unit::Unknown("they are turned".to_owned());
            }
        }
        unit = cell_unit.map_or(unit, Unit::from);
        header.system = keys.code(PROJECTED_SYSTEM).map(|code| code.to_string());
        header.is_bottom_up = down == [0.0, cell[1]];
        let half = if keys.code(RASTER_TYPE) == Some(2) { 0.0 } else { 0.5 };
        let top = if header.is_bottom_up { f64::from(header.size[1] - 1) } else { 0.0 };
        let first =
            [0, 1].map(|axis| corner[axis] + half * along[axis] + (half + top) * down[axis]);
        (header.format, header.grid) = ("a GeoTIFF", Some(Grid { first, cell, unit }));
    }

    let named =
        item(&xml, band, "unittype").filter(|name| !name.is_empty()).map(str::to_ascii_lowercase);
    let named = named.and_then(|name| match name.as_str() {
        "m" | "metre" | "meter" | "metres" | "meters" => Some(1.0),
        "ft" | "foot" | "feet" => Some(FOOT),
        "us survey foot" | "us-ft" | "ftus" | "foot_us" => Some(US_FOOT),
        "dm" => Some(0.1),
        "cm" => Some(0.01),
        "mm" => Some(0.001),
        _ => {
            header.warnings.push(format!(
                "has heights in {name:?}, which are taken as meters; set `height_scale`"
            ));
            None
        }
    });
    let of_system = match keys.code(VERTICAL_SYSTEM) {
        // NAVD88 and NGVD29 in US feet, NAVD88 in feet, and NAVD88 in meters.
        Some(6360 | 5702) => Some(US_FOOT),
        Some(8228) => Some(FOOT),
        Some(5703) => Some(1.0),
        _ => None,
    };
    let stated = |role| item(&xml, band, role).map(|text| number(text, role)).transpose();
    let (offset, scale) = (stated("offset")?, stated("scale")?);
    // Among cells in feet, heights with no unit could be either.
    let usual = match &header.grid {
        Some(Grid { unit: Unit::Length(meters), .. }) if *meters < 1.0 => None,
        grid => (grid.is_some() || scale.is_some()).then_some(1.0),
    };
    if let Some(meters) = named.or(keys.meters(VERTICAL_UNITS)).or(of_system).or(usual) {
        let offset = offset.unwrap_or(0.0);
        header.meters =
            header.meters.or(Some([offset, offset + scale.unwrap_or(1.0)].map(|end| end * meters)));
    }
    Ok(())
}
