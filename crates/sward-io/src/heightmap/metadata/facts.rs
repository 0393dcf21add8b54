//! Combines what a heightmap and its sidecar files say about its position and its units.
//!
//! A `height_scale` multiplies only the heights that a file's [plain tags](Plain) give. It replaces
//! every other unit or scale that is read here.

use std::collections::BTreeMap;

use super::placement::Placement;
use super::system::System;
use super::units;
use crate::heightmap::HeightmapDef;
use crate::heightmap::geography::{Grid, Unit};
use crate::heightmap::raster::Header;

const NEEDS_HEIGHT_UNIT: &str = "has its cells in feet or the like, and does not say what its \
                                 heights are in; set `height_scale` to 0.3048 for feet, or to 1 for meters";

/// What the metadata says about one channel.
#[derive(Clone, Default)]
pub(in crate::heightmap) struct Band {
    pub(in crate::heightmap) no_data: Option<f64>,
    /// The heights at the values 0 and 1, in its unit.
    pub(in crate::heightmap) ends: Option<[f64; 2]>,
    /// The name of that unit.
    pub(in crate::heightmap) unit: Option<String>,
}

/// What a file's most common tags say: GDAL's own, and a unit of meters or feet in a GeoKey, in a
/// North American vertical system or in an ESRI grid's `.prj`.
#[derive(Clone, Copy, Default)]
pub(in crate::heightmap) struct Plain {
    /// The meters at the values 0 and 1.
    pub(in crate::heightmap) meters: Option<[f64; 2]>,
    pub(in crate::heightmap) has_cells_in_feet: bool,
}

#[derive(Default)]
pub(in crate::heightmap) struct Metadata {
    pub(in crate::heightmap) placement: Option<Placement>,
    pub(in crate::heightmap) system: System,
    /// By channel, from 0.
    pub(in crate::heightmap) bands: BTreeMap<usize, Band>,
}

/// How the values of the channel that is read are to be taken.
#[derive(Clone, Copy, Default)]
pub(in crate::heightmap) struct Values {
    pub(in crate::heightmap) channel: usize,
    pub(in crate::heightmap) plain: Plain,
    /// Whether the values are meters unless something says otherwise, as in elevation data.
    pub(in crate::heightmap) are_usually_meters: bool,
}

impl Metadata {
    /// Fills in whatever is missing from `other`.
    pub(in crate::heightmap) fn or(mut self, other: Self) -> Self {
        for (channel, other) in other.bands {
            let own = self.bands.entry(channel).or_default();
            own.no_data = own.no_data.or(other.no_data);
            own.ends = own.ends.or(other.ends);
            own.unit = own.unit.take().or(other.unit);
        }
        let placement = self.placement.or(other.placement);
        Self { placement, system: self.system.or(other.system), bands: self.bands }
    }

    /// Fills in a header's grid, no-data and meters.
    pub(in crate::heightmap) fn describe(
        mut self,
        values: Values,
        def: &HeightmapDef,
        header: &mut Header,
    ) {
        if let Some(placement) = self.placement {
            self.place(placement, def, header);
        }
        let band = self.bands.remove(&values.channel).unwrap_or_default();
        header.no_data = header.no_data.or(band.no_data);
        if def.encoding.is_some() {
            return;
        }
        let is_written = def.height.is_some() || def.height_scale.is_some();
        let named = band.unit.as_deref().and_then(units::meters_in);
        if let Some(name) = band.unit.filter(|_| named.is_none() && !is_written) {
            let cause = format!("has heights in {name:?}, which is no unit that Sward knows");
            header.warnings.push(format!("{cause}; set `height_scale` to the meters in one"));
        }
        let unit = named.or(self.system.height_unit);
        let sign = if self.system.is_depth { -1.0 } else { 1.0 };
        let meters = band.ends.unwrap_or([0.0, 1.0]).map(|end| end * unit.unwrap_or(1.0) * sign);
        let is_stated = unit.is_some() || band.ends.is_some() || self.system.is_depth;
        header.meters = (is_stated || values.are_usually_meters).then_some(meters);

        let has_odd_cells = header.grid.as_ref().is_some_and(|grid| !grid.unit.is_metric());
        if unit.is_none() && has_odd_cells && !is_written {
            // A world with a `spacing` does not rest on the cells' unit, so it is not stopped by
            // one that only a sidecar or an EPSG code gives.
            match def.spacing.is_some() && !values.plain.has_cells_in_feet {
                true => header.warnings.push(NEEDS_HEIGHT_UNIT.to_owned()),
                false => (header.meters, header.ambiguity) = (None, Some(NEEDS_HEIGHT_UNIT)),
            }
        }
        if let Some(factor) = def.height_scale.filter(|_| def.height.is_none()) {
            header.meters = values.plain.meters;
            let rise = |[low, high]: [f64; 2]| high - low;
            let (stated, plain) = (rise(meters), values.plain.meters.map_or(1.0, rise));
            // A factor that is nearer to 1 than to what the file says was meant to come on top of it.
            let off = |ratio: f64| if ratio > 0.0 { ratio.max(1.0 / ratio) } else { f64::INFINITY };
            let is_a_stretch = factor != 1.0 && off(factor) < off(plain * factor / stated);
            if is_stated && off(plain / stated) > 1.001 && is_a_stretch {
                header.warnings.push(format!(
                    "says that a step of 1 in its values is {} m, but `height_scale` takes \
                     the place of that, and makes it {} m; to stretch its heights, set it to {}",
                    stated as f32,
                    (plain * factor) as f32,
                    (stated * factor / plain) as f32
                ));
            }
        }
    }

    fn place(&self, placement: Placement, def: &HeightmapDef, header: &mut Header) {
        let Placement { first, cell, is_bottom_up, is_right_to_left, is_turned } = placement;
        let unknown = |reason: &str| Unit::Unknown(reason.to_owned());
        let unit = match self.system.cells.clone() {
            Some(unit @ (Unit::Length(_) | Unit::Unknown(_))) => unit,
            Some(_) if is_turned => unknown("they are turned"),
            stated => stated.unwrap_or_else(|| unknown("it names no unit")),
        };
        if is_turned {
            let cause = "is turned on its map, so the ground's X runs along its rows, and not east";
            header.warnings.push(cause.to_owned());
        }
        header.grid = Some(Grid { first, cell, unit: def.cell_unit.map_or(unit, Unit::from) });
        header.system = self.system.name.clone();
        header.is_bottom_up ^= is_bottom_up;
        header.is_right_to_left ^= is_right_to_left;
    }
}
