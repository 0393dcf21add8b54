//! What makes a TIFF a GeoTIFF: its place and units, by OGC GeoTIFF 1.1, and GDAL's two tags.

use std::collections::BTreeMap;

use tiff::tags::Tag;

use super::placement::{GeoTransform, number};
use super::system::{System, names_web_mercator};
use super::{Band, Metadata, Plain, aux_xml, epsg, units};
use crate::files::fault::Fault;
use crate::heightmap::HeightmapDef;
use crate::heightmap::geography::{Unit, is_earth};
use crate::heightmap::raster::Header;
use crate::image::Tiff;

const GDAL_METADATA: Tag = Tag::Unknown(42_112);

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const ANGULAR_UNITS: u16 = 2054;
const ANGULAR_UNIT_SIZE: u16 = 2055;
const SEMI_MAJOR_AXIS: u16 = 2057;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTION_METHOD: u16 = 3075;
const LINEAR_UNITS: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;

/// The units and the vertical systems that count as [plain](Plain): meters, feet, US feet and
/// kilometers; NAVD88 in three of them, and NGVD29.
const PLAIN_UNITS: [u16; 4] = [9001, 9002, 9003, 9036];
const PLAIN_VERTICAL_SYSTEMS: [u16; 4] = [5703, 6360, 8228, 5702];

/// A TIFF's tags about its place and its heights.
pub(in crate::heightmap) struct GeoTags {
    /// The keys whose values are numbers.
    keys: BTreeMap<u16, f64>,
    /// Whether they follow GeoTIFF 1.1, which first gave vertical systems a sure meaning.
    is_revised: bool,
    citations: String,
    scale: Vec<f64>,
    tie: Vec<f64>,
    matrix: Vec<f64>,
    /// GDAL's XML.
    items: String,
    no_data: Option<f64>,
}

impl GeoTags {
    pub(in crate::heightmap) fn read(tiff: &mut Tiff) -> Result<Self, Fault> {
        let directory = tiff.numbers::<u16>(Tag::GeoKeyDirectoryTag)?;
        let doubles = tiff.doubles(Tag::GeoDoubleParamsTag)?;
        let number = |&[key, tag, _, value]: &[u16; 4]| match tag {
            0 => Some((key, value.into())),
            34_736 => Some((key, *doubles.get(usize::from(value))?)),
            _ => None,
        };
        Ok(Self {
            keys: directory.as_chunks().0.iter().skip(1).filter_map(number).collect(),
            is_revised: directory.get(2).is_some_and(|&minor| minor > 0),
            citations: tiff.text(Tag::GeoAsciiParamsTag).unwrap_or_default(),
            scale: tiff.doubles(Tag::ModelPixelScaleTag)?,
            tie: tiff.doubles(Tag::ModelTiepointTag)?,
            matrix: tiff.doubles(Tag::ModelTransformationTag)?,
            items: tiff.text(GDAL_METADATA)?,
            no_data: tiff.no_data()?,
        })
    }

    fn code(&self, key: u16) -> Option<u16> {
        self.keys.get(&key).map(|&value| value as u16)
    }

    fn size(&self, key: u16) -> Option<f64> {
        self.keys.get(&key).copied().filter(|size| size.is_normal() && *size > 0.0)
    }

    /// The meters in the unit of the cells, if a key names it.
    fn linear_unit(&self) -> Option<f64> {
        epsg::meters(self.code(LINEAR_UNITS)?).or(self.size(LINEAR_UNIT_SIZE))
    }

    fn angular_unit(&self) -> Unit {
        let unknown = |reason: &str| Unit::Unknown(reason.to_owned());
        let degrees = match self.code(ANGULAR_UNITS) {
            None => self.code(GEOGRAPHIC_SYSTEM).and_then(epsg::geographic).or(Some(1.0)),
            Some(unit) => epsg::degrees(unit).or(self.size(ANGULAR_UNIT_SIZE).map(f64::to_degrees)),
        };
        match self.keys.get(&SEMI_MAJOR_AXIS).is_none_or(|&radius| is_earth(radius)) {
            true => degrees.map_or(unknown("their unit of angle is unknown"), Unit::Degrees),
            false => unknown("they are not on the Earth"),
        }
    }

    fn cells(&self) -> Option<Unit> {
        if self.code(MODEL_TYPE) == Some(2) {
            return Some(self.angular_unit());
        }
        let system = self.code(PROJECTED_SYSTEM).filter(|code| (1..32_767).contains(code));
        match (system.and_then(epsg::projected), self.code(PROJECTION_METHOD)) {
            _ if names_web_mercator(&self.citations) => Some(Unit::WebMercator),
            (Some(unit), _) if !matches!(unit, Unit::Length(_)) => Some(unit),
            (_, Some(7 | 17 | 20 | 28)) => Some(Unit::stretched()),
            (of_system, _) => self.linear_unit().map(Unit::Length).or(of_system).or_else(|| {
                let unnamed = |code| format!("it does not name the unit of EPSG:{code}");
                self.of_esri().cells.or(system.map(unnamed).map(Unit::Unknown))
            }),
        }
    }

    /// ArcGIS writes the whole system as text into a citation.
    fn of_esri(&self) -> System {
        let text = self.citations.split_once("ESRI PE String = ");
        text.map(|(_, text)| System::of_text(text)).unwrap_or_default()
    }

    fn system(&self) -> System {
        let (vertical, of_esri) = (self.code(VERTICAL_SYSTEM), self.of_esri());
        let named = self.code(VERTICAL_UNITS).and_then(epsg::meters);
        System {
            name: self.code(PROJECTED_SYSTEM).map(|code| code.to_string()),
            cells: self.cells(),
            height_unit: named.or(vertical.and_then(epsg::vertical)).or(of_esri.height_unit),
            is_depth: vertical.is_some_and(epsg::is_depth) || of_esri.is_depth,
        }
    }

    fn affine(&self) -> Option<GeoTransform> {
        let is_centered = self.code(RASTER_TYPE) == Some(2);
        let [origin, along, down] = match (&self.scale[..], &self.tie[..], &self.matrix[..]) {
            (&[dx, dy, ..], &[column, row, _, x, y, ..], _) => {
                [[x - column * dx, y + row * dy], [dx, 0.0], [0.0, -dy]]
            }
            (.., &[a, b, _, x, c, d, _, y, ..]) => [[x, y], [a, c], [b, d]],
            (&[dx, dy, ..], ..) => [[0.0; 2], [dx, 0.0], [0.0, -dy]],
            _ => return None,
        };
        Some(GeoTransform { origin, is_centered, along, down })
    }

    /// The heights at the values 0 and 1, by the Z of the pixel scale and of the tiepoint. Without
    /// a vertical system, writers put anything there.
    fn ends_by_z(&self) -> Option<[f64; 2]> {
        let (&[_, _, scale, ..], &[_, _, value, _, _, height, ..]) = (&*self.scale, &*self.tie)
        else {
            return None;
        };
        let low = height - value * scale;
        let says_something = scale.is_normal() && low.is_finite() && [low, scale] != [0.0, 1.0];
        (says_something && self.code(VERTICAL_SYSTEM).is_some()).then_some([low, low + scale])
    }

    /// The text of one of a band's items in GDAL's XML.
    fn item(&self, band: usize, role: &str) -> Option<&str> {
        let marks = [format!("sample=\"{band}\""), format!("role=\"{role}\"")];
        self.items.split("<Item ").find_map(|item| {
            let (attributes, rest) = item.split_once('>')?;
            let is_it = marks.iter().all(|mark| attributes.contains(mark));
            Some(rest.split_once('<').filter(|_| is_it)?.0.trim())
        })
    }

    fn ends_by_items(&self, band: usize) -> Result<Option<[f64; 2]>, String> {
        let stated = |role| {
            let read = self.item(band, role).map(number).transpose();
            read.map_err(|cause| format!("its {role} is unreadable: {cause}"))
        };
        aux_xml::ends(stated("scale")?, stated("offset")?)
    }

    /// Its place and its system.
    pub(in crate::heightmap) fn metadata(
        &self,
        def: &HeightmapDef,
        header: &mut Header,
    ) -> Result<Metadata, Fault> {
        if self.scale.get(1).is_some_and(|&dy| dy < 0.0) && def.row_order.is_none() {
            let cause = "has a negative Y in its pixel scale, so its first row is taken as the \
                         south, though GDAL takes it as the north; set `row_order` to say which";
            header.warnings.push(cause.to_owned());
        }
        if let Some([low, high]) = self.ends_by_z().filter(|_| !self.is_revised)
            && def.height.is_none()
            && def.height_scale.is_none()
        {
            header.warnings.push(format!(
                "has a Z scale of {} and a Z offset of {low}, which in GeoTIFF 1.0 neither GDAL nor \
                 Sward applies; set `height` or `height_scale` to say what its values are",
                (high - low) as f32
            ));
        }
        let placement = self.affine().map(|affine| affine.placement(header.size)).transpose()?;
        Ok(Metadata { placement, system: self.system(), ..Metadata::default() })
    }

    /// What it says of one of its `count` bands.
    pub(in crate::heightmap) fn band(&self, band: usize, count: usize) -> Result<Metadata, Fault> {
        let by_z = self.ends_by_z().filter(|_| count == 1 && self.is_revised);
        let own = Band {
            no_data: self.no_data,
            ends: by_z.or(self.ends_by_items(band)?),
            unit: self.item(band, "unittype").filter(|name| !name.is_empty()).map(str::to_owned),
        };
        Ok(Metadata { bands: [(band, own)].into(), ..Metadata::default() })
    }

    pub(in crate::heightmap) fn plain(
        &self,
        band: usize,
        def: &HeightmapDef,
    ) -> Result<Plain, Fault> {
        let by_key = self.cells().filter(|_| self.linear_unit().is_some());
        let cells = def.cell_unit.map(Unit::from).or(by_key);
        let is_placed = self.affine().is_some();
        let has_cells_in_feet = is_placed && matches!(cells, Some(Unit::Length(..1.0)));
        let among = |key, codes: [u16; 4]| self.code(key).filter(|code| codes.contains(code));
        let unit = (self.item(band, "unittype").and_then(units::meters_in_plain))
            .or(among(VERTICAL_UNITS, PLAIN_UNITS).and_then(epsg::meters))
            .or(among(VERTICAL_SYSTEM, PLAIN_VERTICAL_SYSTEMS).and_then(epsg::vertical));
        let is_in_meters = !has_cells_in_feet && (is_placed || self.item(band, "scale").is_some());
        let ends = self.ends_by_items(band)?.unwrap_or([0.0, 1.0]);
        let meters = unit.or(is_in_meters.then_some(1.0)).map(|unit| ends.map(|end| end * unit));
        Ok(Plain { meters, has_cells_in_feet })
    }
}
