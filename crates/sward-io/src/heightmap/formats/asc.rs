//! An ESRI ASCII grid, read token by token, with the `.prj` file beside it.

use std::io::{BufRead, BufReader};

use crate::files::fault::Fault;
use crate::files::storage::Opened;
use crate::heightmap::geography::{Grid, Unit};
use crate::heightmap::metadata::sidecars::{self, Sidecar};
use crate::heightmap::metadata::system::{System, plain_height_unit};
use crate::heightmap::metadata::{Placement, Plain, Values};
use crate::heightmap::raster::{Header, Raster, Request, Sink};
use crate::heightmap::run::SampleRun;
use crate::image::Window;

/// `dx` and `dy` are how GDAL writes cells that are not square.
const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];
const MOST_TOKEN_BYTES: usize = 400;

/// Whether a file's first bytes are those of a grid.
pub(super) fn starts(bytes: &[u8]) -> bool {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let first = text.split_whitespace().next().unwrap_or_default();
    KEYS.iter().any(|key| key.eq_ignore_ascii_case(first))
}

struct Tokens {
    text: Box<dyn BufRead>,
    token: Vec<u8>,
    /// The line and column of the token, and of the next byte.
    place: (usize, usize),
    ahead: (usize, usize),
    is_after_return: bool,
}

impl Tokens {
    /// Moves to the next, which at the end of the file is empty.
    fn advance(&mut self) -> Result<(), Fault> {
        self.token.clear();
        loop {
            let (bytes, mut used) = (self.text.fill_buf()?, 0);
            for &byte in bytes {
                // The last is the end-of-file mark of DOS.
                let is_space = byte.is_ascii_whitespace() || byte == 0x1a;
                if is_space && !self.token.is_empty() {
                    break;
                } else if !is_space {
                    if self.token.is_empty() {
                        self.place = self.ahead;
                    }
                    self.token.push(byte);
                }
                self.ahead = match (byte, self.is_after_return) {
                    (b'\n', true) => self.ahead,
                    (b'\n' | b'\r', _) => (self.ahead.0 + 1, 1),
                    _ => (self.ahead.0, self.ahead.1 + 1),
                };
                (self.is_after_return, used) = (byte == b'\r', used + 1);
            }
            let is_whole = bytes.is_empty() || used < bytes.len();
            self.text.consume(used);
            if self.token.len() > MOST_TOKEN_BYTES {
                return Err(self.fault("is too long to be a key or a number"));
            } else if is_whole {
                return Ok(());
            }
        }
    }

    fn fault(&self, cause: &str) -> Fault {
        let token: String = String::from_utf8_lossy(&self.token).chars().take(40).collect();
        Fault { place: Some(self.place), ..format!("{token:?} {cause}").into() }
    }

    /// ArcGIS writes decimal commas where they are the custom, and never groups thousands.
    fn number(&self) -> Option<f64> {
        let text = str::from_utf8(&self.token).ok()?;
        text.parse().or_else(|_| text.replacen(',', ".", 1).parse()).ok()
    }

    /// The value of each of [`KEYS`]. It stops on the first height.
    fn header(&mut self) -> Result<[Option<f64>; KEYS.len()], Fault> {
        let mut values = [None; KEYS.len()];
        self.advance()?;
        while !self.token.is_empty() && self.number().is_none() {
            let known =
                KEYS.iter().position(|key| key.as_bytes().eq_ignore_ascii_case(&self.token));
            let unknown =
                || self.fault(&format!("is neither a number nor one of {}", KEYS.join(", ")));
            let index = known.ok_or_else(unknown)?;
            if values[index].is_some() {
                return Err(self.fault("is given twice"));
            }
            self.advance()?;
            let no_number =
                || self.fault(&format!("follows `{}`, and is not a number", KEYS[index]));
            values[index] = Some(self.number().ok_or_else(no_number)?);
            self.advance()?;
        }
        Ok(values)
    }

    fn heights(mut self, [columns, rows]: [u32; 2], sink: &mut Sink<'_>) -> Result<(), Fault> {
        let mut values = vec![0.0; columns as usize];
        for row in 0..rows {
            for (column, value) in values.iter_mut().enumerate() {
                if self.token.is_empty() {
                    let count = u64::from(row) * u64::from(columns) + column as u64;
                    let cause = format!("ends after {count} values, of {columns} by {rows}");
                    return Err(Fault { place: Some(self.ahead), ..cause.into() });
                }
                *value = self.number().ok_or_else(|| self.fault("is not a number"))?;
                self.advance()?;
            }
            sink([0, row], SampleRun::Values(&mut values))?;
        }
        match self.token.is_empty() {
            true => Ok(()),
            false => Err(self.fault(&format!("comes after all {columns} by {rows} values"))),
        }
    }
}

pub(super) fn open(request: Request<'_>, Opened { file, length }: Opened) -> Result<Raster, Fault> {
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
    let (text, token) = (Box::new(BufReader::new(text)), Vec::new());
    let mut tokens = Tokens { text, token, place: (1, 1), ahead: (1, 1), is_after_return: false };
    let [columns, rows, west, south, center_x, center_y, cell, dx, dy, no_data] =
        tokens.header()?;

    let count =
        |value: Option<f64>| value.filter(|n| n.fract() == 0.0 && *n >= 0.0).map(|n| n as u64);
    let size =
        count(columns).zip(count(rows)).ok_or("needs `ncols` and `nrows`, as whole numbers")?;
    let mut header = Header::new("an ESRI grid", size.into(), 0.5, length + 1)?;
    let is_size = |side: &f64| side.is_normal() && *side > 0.0;
    let cell: [f64; 2] = match (cell.filter(is_size), dx.filter(is_size), dy.filter(is_size)) {
        (Some(cell), None, None) => [cell; 2],
        (None, Some(dx), Some(dy)) => [dx, dy],
        _ => return Err("needs a `cellsize` of more than 0, or else `dx` and `dy`".into()),
    };
    let first = |corner: Option<f64>, center: Option<f64>, cell: f64| match (corner, center) {
        (Some(_), Some(_)) => Err("has both a corner and a center for its origin"),
        _ => Ok(corner.map(|corner| corner + cell / 2.0).or(center).unwrap_or(0.0)),
    };
    let north = first(south, center_y, cell[1])? + cell[1] * f64::from(header.size[1] - 1);
    let first = [first(west, center_x, cell[0])?, north];
    (header.samples, header.no_data) = ("numbers as text".to_owned(), no_data);
    describe(request, Placement { first, cell, ..Placement::default() }, &mut header)?;
    let size = header.size;
    let decode = Box::new(move |_: &Window, sink: &mut Sink<'_>| tokens.heights(size, sink));
    super::coverage::masked(request, Raster { header, decode }, None, 0)
}

/// Fills in a header's grid and meters. The grid and its `.prj` outrank an `.aux.xml`.
fn describe(request: Request<'_>, placement: Placement, header: &mut Header) -> Result<(), Fault> {
    let (def, mut metadata) = (request.def, sidecars::auxiliary(request, header)?);
    let (mut own, mut plain) = (System::default(), Plain::default());
    if let Some(Sidecar { path, text }) = Sidecar::find(request, "prj")? {
        own = System::of_text(&text);
        plain.meters = plain_height_unit(&text).map(|meters| [0.0, meters]);
        header.sidecars.push(path);
    }
    let cells = def.cell_unit.map(Unit::from).or(own.cells.clone());
    plain.has_cells_in_feet = cells.is_some_and(|unit| !unit.is_metric());
    (metadata.placement, metadata.system) = (Some(placement), own.or(metadata.system));

    let grid = Grid { first: placement.first, cell: placement.cell, unit: Unit::Length(1.0) };
    metadata.system.cells.get_or_insert_with(|| {
        if grid.could_be_degrees(header.size) {
            return Unit::Unknown("it names no unit, and they could be degrees".to_owned());
        } else if def.spacing.is_none() && def.cell_unit.is_none() {
            let cause = "names no unit for its cells, which are taken as meters; set `cell_unit` to say so, or to \"feet\"";
            header.warnings.push(cause.to_owned());
        }
        grid.unit
    });
    metadata.describe(Values { channel: 0, plain, are_usually_meters: true }, def, header);
    Ok(())
}
