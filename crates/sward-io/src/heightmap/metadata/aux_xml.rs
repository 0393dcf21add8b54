//! The XML that GDAL and ArcGIS keep beside a file, for what they cannot store in it.

use std::collections::BTreeMap;

use super::placement::{GeoTransform, number};
use super::system::System;
use super::xml::for_each_leaf;
use super::{Band, Metadata};

/// What GDAL gives as the transform of a file that has none.
const NO_TRANSFORM: [f64; 6] = [0.0, 1.0, 0.0, 0.0, 0.0, 1.0];

/// The heights at the values 0 and 1, unless a scale and an offset say nothing.
pub(super) fn ends(scale: Option<f64>, offset: Option<f64>) -> Result<Option<[f64; 2]>, String> {
    let (factor, low) = (scale.unwrap_or(1.0), offset.unwrap_or(0.0));
    match factor.is_finite() && low.is_finite() {
        true => Ok(scale.or(offset).map(|_| [low, low + factor])),
        false => Err(format!("has a scale of {factor} and an offset of {low}")),
    }
}

fn transform(text: &str) -> Result<Option<GeoTransform>, String> {
    let numbers = text.split(',').take(7).map(number).collect::<Result<Vec<_>, _>>()?;
    match numbers[..] {
        _ if numbers == NO_TRANSFORM => Ok(None),
        [x, a, b, y, c, d] => {
            let (origin, along, down) = ([x, y], [a, c], [b, d]);
            Ok(Some(GeoTransform { origin, is_centered: false, along, down }))
        }
        _ => Err("has a GeoTransform without six numbers".to_owned()),
    }
}

/// The elements of a `PAMRasterBand`.
#[derive(Default)]
struct Written {
    scale: Option<f64>,
    offset: Option<f64>,
    no_data: Option<f64>,
    unit: Option<String>,
}

/// Reads the `.aux.xml` of a file of some size.
pub(super) fn read(text: &str, size: [u32; 2]) -> Result<Metadata, String> {
    let (mut metadata, mut of_esri) = (Metadata::default(), System::default());
    let mut bands = BTreeMap::<usize, Written>::new();
    for_each_leaf(text, |path, text| {
        match path {
            _ if text.is_empty() => {}
            [_, own] if own.is("SRS") => metadata.system = System::of_text(text),
            [_, own] if own.is("GeoTransform") => {
                metadata.placement = transform(text)?.map(|to| to.placement(size)).transpose()?
            }
            [_, band, own] if band.is("PAMRasterBand") => {
                let index = band.attribute("band").and_then(|band| band.parse::<usize>().ok());
                let index = index.and_then(|number| number.checked_sub(1));
                let band = bands.entry(index.ok_or("has a band without a number from 1")?);
                let band = band.or_default();
                match own {
                    _ if own.is("Scale") => band.scale = Some(number(text)?),
                    _ if own.is("Offset") => band.offset = Some(number(text)?),
                    _ if own.is("NoDataValue") => band.no_data = Some(number(text)?),
                    _ if own.is("UnitType") => band.unit = Some(text.to_owned()),
                    _ => {}
                }
            }
            [_, _, part, _, own] if part.is("GeodataXform") && own.is("WKT") => {
                of_esri = System::of_text(text)
            }
            _ => {}
        }
        Ok(())
    })?;
    for (index, Written { scale, offset, no_data, unit }) in bands {
        metadata.bands.insert(index, Band { no_data, ends: ends(scale, offset)?, unit });
    }
    metadata.system = metadata.system.or(of_esri);
    Ok(metadata)
}

/// The coordinate system that ArcGIS's metadata names by its code.
pub(super) fn system_in_metadata(text: &str) -> Result<System, String> {
    let mut system = System::default();
    for_each_leaf(text, |path, _| {
        if let [_, info, .., own] = path
            && info.is("refSysInfo")
            && own.is("identCode")
            && system.cells.is_none()
        {
            system = System::of_codes(&own.attribute("code").unwrap_or_default());
        }
        Ok(())
    })?;
    Ok(system)
}
