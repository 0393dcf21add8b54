//! GDAL's masks, which say where a heightmap has data: a page of its TIFF, or a `.msk` beside it.

use std::path::Path;

use crate::files::fault::Fault;
use crate::heightmap::metadata::sidecars;
use crate::heightmap::raster::{Raster, Request, Sink};
use crate::heightmap::run::SampleRun;
use crate::image::{Colors, Page, Tiff, Window, index_in};

/// Makes holes of some of a run's values.
pub(super) fn blank(values: &mut [f64], is_hole: impl Fn(usize) -> bool) {
    for (_, value) in values.iter_mut().enumerate().filter(|(at, _)| is_hole(*at)) {
        *value = f64::NAN;
    }
}

/// One bit for each sample of a window.
struct Holes {
    window: Window,
    bits: Vec<u64>,
}

impl Holes {
    fn index(&self, column: u32, row: u32) -> Option<usize> {
        let [columns, rows] = &self.window;
        (columns.contains(&column) && rows.contains(&row))
            .then(|| index_in(&self.window, [column, row]))
    }

    fn has(&self, column: u32, row: u32) -> bool {
        self.index(column, row).is_some_and(|at| self.bits[at / 64] >> (at % 64) & 1 == 1)
    }
}

/// A mask whose header has been read.
struct MaskPage {
    tiff: Tiff,
    page: Page,
}

impl MaskPage {
    fn open(request: Request<'_>, number: Option<usize>, size: [u32; 2]) -> Result<Self, Fault> {
        let opened = request.storage.open(request.path).map_err(Fault::quoting)?;
        let mut tiff = Tiff::open(opened)?;
        number.map(|number| tiff.turn_to(number)).transpose()?;
        let mut page = Page::of(&mut tiff)?;
        page.colors = Colors::Gray;
        let [columns, rows] = page.size;
        match page.size == size {
            true => Ok(Self { tiff, page }),
            false => Err(format!("is {columns} by {rows} samples, unlike the heightmap").into()),
        }
    }

    /// A mask has one band for all channels, or one for each.
    fn holes(mut self, channel: usize, window: &Window) -> Result<Holes, Fault> {
        let band = if channel < self.page.channels() { channel } else { 0 };
        let bits = vec![0; (window[0].len() * window[1].len()).div_ceil(64)];
        let mut holes = Holes { window: window.clone(), bits };
        self.page.read(&mut self.tiff, &[band], window, &mut |[first, row], lines| {
            for (_, column) in lines[band].iter().zip(first..).filter(|(value, _)| **value == 0.0) {
                if let Some(at) = holes.index(column, row) {
                    holes.bits[at / 64] |= 1 << (at % 64);
                }
            }
            Ok(())
        })?;
        Ok(holes)
    }
}

fn unreadable(path: &Path, fault: Fault) -> Fault {
    let cause = format!("the mask {}; mend it, or set `no_data` to do without it", fault.cause);
    Fault { sidecar: Some(path.to_owned()), place: None, cause, ..fault }
}

/// Gives a raster the holes of its mask, if it has one. A written `no_data` takes a mask's place.
pub(super) fn masked(
    request: Request<'_>,
    Raster { mut header, decode }: Raster,
    own_page: Option<usize>,
    channel: usize,
) -> Result<Raster, Fault> {
    let path = match own_page {
        _ if request.def.no_data.is_some() => None,
        Some(_) => Some(request.path.to_owned()),
        None => sidecars::after(request, "msk").inspect(|path| header.sidecars.push(path.clone())),
    };
    let Some(path) = path else { return Ok(Raster { header, decode }) };
    let mask = MaskPage::open(Request { path: &path, ..request }, own_page, header.size)
        .map_err(|fault| unreadable(&path, fault))?;
    let decode = move |window: &Window, sink: &mut Sink<'_>| {
        let holes = mask.holes(channel, window).map_err(|fault| unreadable(&path, fault))?;
        let mut buffer = Vec::new();
        decode(window, &mut |[column, row], run| {
            let values = run.into_values(&mut buffer);
            blank(values, |at| holes.has(column + at as u32, row));
            sink([column, row], SampleRun::Values(values))
        })
    };
    Ok(Raster { header, decode: Box::new(decode) })
}
