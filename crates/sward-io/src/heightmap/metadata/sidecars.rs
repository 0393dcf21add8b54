//! Finds the files beside a heightmap, and ranks what they say as GDAL does.

use std::path::PathBuf;

use super::placement::GeoTransform;
use super::system::System;
use super::{Metadata, Placement, aux_xml};
use crate::files::fault::Fault;
use crate::files::storage::extension;
use crate::heightmap::raster::{Header, Request};

/// An `.aux.xml` may hold histograms and tables too.
const MOST_MEBIBYTES: u64 = 64;

/// A small text file beside a heightmap.
pub(in crate::heightmap) struct Sidecar {
    pub(in crate::heightmap) path: PathBuf,
    pub(in crate::heightmap) text: String,
}

/// The file with a heightmap's name and this in place of its extension, in either case.
fn beside(request: Request<'_>, extension: &str) -> Option<PathBuf> {
    let paths = [extension, &extension.to_uppercase()].map(|end| request.path.with_extension(end));
    paths.into_iter().find(|path| path != request.path && request.storage.has(path))
}

/// The file with a heightmap's whole name and then a suffix, in either case.
pub(in crate::heightmap) fn after(request: Request<'_>, suffix: &str) -> Option<PathBuf> {
    let paths = [suffix, &suffix.to_uppercase()].map(|end| request.path.with_added_extension(end));
    paths.into_iter().find(|path| request.storage.has(path))
}

impl Sidecar {
    /// By what stands in place of the heightmap's extension.
    pub(in crate::heightmap) fn find(
        request: Request<'_>,
        extension: &str,
    ) -> Result<Option<Self>, Fault> {
        beside(request, extension).map(|path| Self::read(request, path)).transpose()
    }

    /// Only names in them can be other than ASCII, and no name matters.
    fn read(request: Request<'_>, path: PathBuf) -> Result<Self, Fault> {
        let text = request.storage.read_lossy_text(&path, MOST_MEBIBYTES);
        Ok(Self { text: text.map_err(Fault::quoting)?, path })
    }

    /// Has the header list it. What is wrong with it becomes a warning that ends with `advice`.
    fn take<T>(self, read: Result<T, String>, advice: &str, header: &mut Header) -> Option<T> {
        let name = self.path.file_name().unwrap_or_default().display().to_string();
        header.sidecars.push(self.path);
        let warn = |cause| format!("{name} beside it is not used: {cause}{advice}");
        read.map_err(|cause| header.warnings.push(warn(cause))).ok()
    }
}

/// What the `.aux.xml` says. It outranks the file itself.
pub(in crate::heightmap) fn auxiliary(
    request: Request<'_>,
    header: &mut Header,
) -> Result<Metadata, Fault> {
    let Some(path) = after(request, "aux.xml") else { return Ok(Metadata::default()) };
    let (file, def) = (Sidecar::read(request, path)?, request.def);
    match aux_xml::read(&file.text, header.size) {
        // It may hold the scale of the heights.
        Err(cause) if def.height.is_none() && def.height_scale.is_none() => {
            let cause = format!("{cause}; mend it or delete it, or set `height_scale`");
            Err(Fault { sidecar: Some(file.path), ..cause.into() })
        }
        read => {
            let mut metadata = file.take(read, "", header).unwrap_or_default();
            if def.encoding.is_some() {
                metadata.bands.clear();
            }
            Ok(metadata)
        }
    }
}

/// The place in a MapInfo table, or else in a world file.
fn placed(request: Request<'_>, header: &mut Header) -> Result<Metadata, Fault> {
    let (size, advice) = (header.size, "; mend it, or set `spacing`");
    // A `.tab` may be any table, with the same name by chance.
    if let Some(file) = Sidecar::find(request, "tab")?
        && file.text.to_ascii_uppercase().contains("\"RASTER\"")
    {
        let read = GeoTransform::of_table(&file.text).and_then(|affine| affine.placement(size));
        let system = System::of_table(&file.text);
        if let placement @ Some(_) = file.take(read, advice, header) {
            return Ok(Metadata { placement, system, ..Metadata::default() });
        }
    }
    let own = extension(request.path);
    let short = String::from_iter(own.chars().take(1).chain(own.chars().last()).chain(['w']));
    let mut paths = [short, own + "w", "wld".to_owned()].into_iter();
    let Some(path) = paths.find_map(|end| beside(request, &end)) else {
        return Ok(Metadata::default());
    };
    let file = Sidecar::read(request, path)?;
    let read = GeoTransform::of_world_file(&file.text).and_then(|affine| affine.placement(size));
    Ok(Metadata { placement: file.take(read, advice, header), ..Metadata::default() })
}

/// The system in a `.prj`, or else in ArcGIS's metadata.
fn system(request: Request<'_>, header: &mut Header) -> Result<System, Fault> {
    let system = if let Some(file) = Sidecar::find(request, "prj")? {
        header.sidecars.push(file.path);
        Some(System::of_text(&file.text))
    } else if let Some(file) = Sidecar::find(request, "xml")? {
        let read = aux_xml::system_in_metadata(&file.text);
        file.take(read, "", header)
    } else {
        None
    };
    Ok(system.unwrap_or_default())
}

/// An image's `own` metadata, with all that the files beside it add.
pub(in crate::heightmap) fn of_image(
    request: Request<'_>,
    own: Metadata,
    header: &mut Header,
) -> Result<Metadata, Fault> {
    let (def, own_placement) = (request.def, own.placement);
    let mut metadata = auxiliary(request, header)?.or(own);
    if metadata.placement.is_none() {
        metadata = metadata.or(placed(request, header)?);
    }
    if metadata.placement.is_some() && metadata.system.cells.is_none() {
        metadata.system = metadata.system.or(system(request, header)?);
    }
    // Whoever writes `spacing` has laid the image out by hand, so no sidecar turns it over.
    if def.spacing.is_some() {
        let as_stored = |placement: Placement| {
            if (placement.is_bottom_up || placement.is_right_to_left) && def.row_order.is_none() {
                let cause = "is mirrored by a file beside it, but with `spacing` it is read as \
                             it is stored; leave `spacing` out, or set `row_order`";
                header.warnings.push(cause.to_owned());
            }
            Placement { first: placement.first, cell: placement.cell, ..Placement::default() }
        };
        metadata.placement = own_placement.or_else(|| metadata.placement.map(as_stored));
    }
    Ok(metadata)
}
