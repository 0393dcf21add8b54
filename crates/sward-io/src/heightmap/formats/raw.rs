//! Bare samples, row after row. Their size, type and byte order are not stored.

use std::io::SeekFrom;

use crate::files::fault::Fault;
use crate::files::storage::{Opened, Stream, extension};
use crate::heightmap::metadata::sidecars::Sidecar;
use crate::heightmap::raster::{Decode, Header, Raster, Request, Sink};
use crate::heightmap::{ByteOrder, SampleType};
use crate::image::{Numbers, Window};

/// How many times rougher one byte order must be than the other, to be called noise.
const NOISE: f64 = 3.0;

impl SampleType {
    fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::F32 => 4,
        }
    }

    fn read(self, order: ByteOrder, bytes: &[u8], values: &mut Vec<f64>) {
        fn each<const N: usize>(
            order: ByteOrder,
            bytes: &[u8],
            values: &mut Vec<f64>,
            from_little: impl Fn([u8; N]) -> f64,
        ) {
            let samples = bytes.as_chunks::<N>().0.iter();
            match order {
                ByteOrder::Little => values.extend(samples.map(|&sample| from_little(sample))),
                ByteOrder::Big => values.extend(
                    samples.map(|sample| from_little(std::array::from_fn(|at| sample[N - 1 - at]))),
                ),
            }
        }
        values.clear();
        match self {
            Self::U8 => each(order, bytes, values, |[byte]| byte.into()),
            Self::U16 => each(order, bytes, values, |bytes| u16::from_le_bytes(bytes).into()),
            Self::I16 => each(order, bytes, values, |bytes| i16::from_le_bytes(bytes).into()),
            Self::F32 => each(order, bytes, values, |bytes| f32::from_le_bytes(bytes).into()),
        }
    }
}

/// What Unreal's JSON sidecar says: the size, and the bits in a sample.
type Stated = ([u32; 2], Option<u64>);

fn read_sidecar(text: &str) -> Result<Option<Stated>, String> {
    let json: serde_json::Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let field = |name: &str| {
        let mut fields = json.as_object().into_iter().flatten();
        fields.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_u64())
    };
    let (Some(width), Some(height)) = (field("width"), field("height")) else { return Ok(None) };
    let side = |side: Option<u64>| side?.try_into().ok();
    let size = side(width).zip(side(height)).ok_or("`width` and `height` must be whole numbers")?;
    Ok(Some((size.into(), field("bbp").or(field("bpp")).flatten())))
}

/// The one type and size that the length allows.
fn layout(
    types: &[SampleType],
    size: Option<[u32; 2]>,
    length: u64,
) -> Result<(SampleType, [u64; 2]), String> {
    let fitting = types.iter().filter_map(|&sample| {
        let count = length / sample.bytes() as u64;
        let size @ [columns, rows] = size.map_or([count.isqrt(); 2], |size| size.map(u64::from));
        (columns * rows == count && count * sample.bytes() as u64 == length)
            .then_some((sample, size))
    });
    let words = types.iter().map(|sample| sample.word()).collect::<Vec<_>>().join(" or ");
    match (&fitting.collect::<Vec<_>>()[..], size) {
        (&[only], _) => Ok(only),
        ([(one, [a, _]), (other, [b, _]), ..], _) if length > 0 => Err(format!(
            "could be {a} by {a} of {}, or {b} by {b} of {}; set `sample_type`",
            one.word(),
            other.word()
        )),
        (_, Some([columns, rows])) => Err(format!(
            "has {length} bytes, which are not {columns} by {rows} samples of {words}; correct `size`"
        )),
        _ => Err(format!(
            "has {length} bytes, which are no square of {words}; set `size` to its columns and rows"
        )),
    }
}

/// How much neighbors differ along some rows, little-endian and big-endian.
fn roughness(
    file: &mut dyn Stream,
    sample: SampleType,
    [columns, rows]: [u32; 2],
) -> Result<[f64; 2], Fault> {
    let (mut sums, mut values) = ([0.0; 2], Vec::new());
    let mut bytes = vec![0; sample.bytes() * columns as usize];
    for row in (0..rows).step_by(rows.div_ceil(64) as usize) {
        file.seek(SeekFrom::Start(u64::from(row) * bytes.len() as u64))?;
        file.read_exact(&mut bytes)?;
        for (sum, order) in sums.iter_mut().zip([ByteOrder::Little, ByteOrder::Big]) {
            sample.read(order, &bytes, &mut values);
            *sum += match sample {
                // Turned around, floats are of every magnitude, or too small for any.
                SampleType::F32 => {
                    let is_wild = |value: &&f64| {
                        [1e-46..1e-12, 1e9..1e37].iter().any(|wild| wild.contains(&value.abs()))
                    };
                    values.iter().filter(is_wild).count() as f64
                }
                // The root keeps a cliff or the edge of a void from outweighing the rest.
                _ => values.windows(2).map(|pair| (pair[0] - pair[1]).abs().sqrt()).sum(),
            };
        }
    }
    Ok(sums)
}

pub(super) fn open(
    request: Request<'_>,
    Opened { mut file, length }: Opened,
) -> Result<Raster, Fault> {
    use SampleType::*;
    let (def, mut sidecars, mut stated) = (request.def, Vec::new(), None);
    if def.size.is_none()
        && let Some(Sidecar { path, text }) = Sidecar::find(request, "json")?
    {
        let name = path.file_name().unwrap_or_default().display();
        stated =
            read_sidecar(&text).map_err(|why| format!("{name} beside it: {why}; or set `size`"))?;
        sidecars.push(path);
    }
    let bits = stated.and_then(|(_, bits)| bits);
    let types: &[_] = match (&def.sample_type, extension(request.path).as_str(), bits) {
        (Some(sample), ..) => std::slice::from_ref(sample),
        (_, "r8", _) | (_, "raw", Some(8)) => &[U8],
        (_, "r16", _) | (_, "raw", Some(16)) => &[U16],
        (_, "r32", _) => &[F32],
        _ => &[U16, U8, F32],
    };
    let (sample, size) = layout(types, def.size.or(stated.map(|(size, _)| size)), length)?;
    let header = Header { sidecars, ..Header::new("a RAW file", size, 1.0, length)? };
    let mut header = header.of(match sample {
        U8 => Numbers::Unsigned(8),
        U16 => Numbers::Unsigned(16),
        I16 => Numbers::Signed(16),
        F32 => Numbers::Float(32),
    });

    let order = def.byte_order.unwrap_or(ByteOrder::Little);
    let [little, big] = roughness(&mut *file, sample, header.size)?;
    let (own, other, better) = match order {
        ByteOrder::Little => (little, big, ByteOrder::Big),
        ByteOrder::Big => (big, little, ByteOrder::Little),
    };
    // A handful of samples proves nothing.
    if own > NOISE * other + 16.0 && size[0] * size[1] >= 64 {
        let (order, better) = (order.word(), better.word());
        let cause =
            format!("looks like noise as {order}-endian, and like ground as {better}-endian");
        if def.byte_order.is_none() {
            return Err(format!(
                "{cause}; set `byte_order` to \"{better}\", or to \"{order}\" to insist"
            )
            .into());
        }
        header.warnings.push(format!("{cause}; check `byte_order`"));
    }
    Ok(Raster { decode: decoder(file, header.size[0], sample, order), header })
}

pub(super) fn decoder(
    mut file: Box<dyn Stream>,
    width: u32,
    sample: SampleType,
    order: ByteOrder,
) -> Decode {
    Box::new(move |[columns, rows]: &Window, sink: &mut Sink<'_>| {
        let (mut bytes, mut values) = (vec![0; sample.bytes() * columns.len()], Vec::new());
        for row in rows.clone() {
            let first = u64::from(row) * u64::from(width) + u64::from(columns.start);
            file.seek(SeekFrom::Start(first * sample.bytes() as u64))?;
            file.read_exact(&mut bytes)?;
            sample.read(order, &bytes, &mut values);
            sink([columns.start, row], &mut values)?;
        }
        Ok(())
    })
}
