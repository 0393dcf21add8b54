//! Bare samples, row after row. Their size, type and byte order are not stored.

use std::io::SeekFrom;

use crate::files::fault::Fault;
use crate::files::storage::{Opened, Stream, extension};
use crate::heightmap::metadata::sidecars::Sidecar;
use crate::heightmap::raster::{Decode, Header, Raster, Request, Sink};
use crate::heightmap::run::SampleRun;
use crate::heightmap::{ByteOrder, SampleType};
use crate::image::{Numbers, Window};

/// How many times rougher one byte order must be than the other, to be called noise.
const NOISE: f64 = 3.0;
/// Whole rows are read from the file about this many bytes at a time.
const READ_BYTES: usize = 1 << 16;

impl SampleType {
    fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::F32 => 4,
        }
    }

    /// Converts the bytes of some samples.
    fn read<'a>(
        self,
        order: ByteOrder,
        bytes: &[u8],
        buffers: &'a mut RunBuffers,
    ) -> SampleRun<'a> {
        fn each<const N: usize, T>(
            order: ByteOrder,
            bytes: &[u8],
            all: &mut Vec<T>,
            from_little: impl Fn([u8; N]) -> T,
        ) {
            let samples = bytes.as_chunks::<N>().0.iter();
            all.clear();
            match order {
                ByteOrder::Little => all.extend(samples.map(|&sample| from_little(sample))),
                ByteOrder::Big => all.extend(
                    samples.map(|sample| from_little(std::array::from_fn(|at| sample[N - 1 - at]))),
                ),
            }
        }
        let RunBuffers { values, steps } = buffers;
        match self {
            Self::U8 => each(order, bytes, steps, |[byte]| byte.into()),
            Self::U16 => each(order, bytes, steps, u16::from_le_bytes),
            Self::I16 => {
                each(order, bytes, steps, |two| i16::from_le_bytes(two).abs_diff(i16::MIN))
            }
            Self::F32 => each(order, bytes, values, |four| f32::from_le_bytes(four).into()),
        }
        match self {
            Self::U8 | Self::U16 => SampleRun::Integers { lowest: 0.0, steps },
            Self::I16 => SampleRun::Integers { lowest: i16::MIN.into(), steps },
            Self::F32 => SampleRun::Values(values),
        }
    }
}

/// The memory for a run of either form.
#[derive(Default)]
struct RunBuffers {
    values: Vec<f64>,
    steps: Vec<u16>,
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

/// How much a run looks like noise.
fn roughness_of(run: SampleRun<'_>) -> f64 {
    match run {
        // With their bytes turned around, floats are of every magnitude, or too small for any.
        SampleRun::Values(values) => {
            let is_wild = |value: &&f64| {
                [1e-46..1e-12, 1e9..1e37].iter().any(|wild| wild.contains(&value.abs()))
            };
            values.iter().filter(is_wild).count() as f64
        }
        // The root keeps a cliff or the edge of a void from outweighing the rest. Its 256ths are
        // summed as integers, because that compiles to SIMD.
        SampleRun::Integers { steps, .. } => {
            let roots =
                steps.iter().zip(&steps[1..]).map(|(a, b)| f32::from(a.abs_diff(*b)).sqrt());
            // Adding 2^15 rounds a root to 256ths, and leaves those in the float's lowest bits.
            let parts = roots.map(|root| u64::from((root + 32_768.0).to_bits() & 0x1_ffff));
            parts.sum::<u64>() as f64 / 256.0
        }
    }
}

/// How much some rows look like noise, little-endian and big-endian.
fn roughness(
    file: &mut dyn Stream,
    sample: SampleType,
    [columns, rows]: [u32; 2],
) -> Result<[f64; 2], Fault> {
    let (mut sums, mut buffers) = ([0.0; 2], RunBuffers::default());
    let mut bytes = vec![0; sample.bytes() * columns as usize];
    for row in (0..rows).step_by(rows.div_ceil(64) as usize) {
        file.seek(SeekFrom::Start(u64::from(row) * bytes.len() as u64))?;
        file.read_exact(&mut bytes)?;
        for (sum, order) in sums.iter_mut().zip([ByteOrder::Little, ByteOrder::Big]) {
            *sum += roughness_of(sample.read(order, &bytes, &mut buffers));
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
        let row_bytes = sample.bytes() * columns.len();
        let at_once =
            if columns.len() == width as usize { READ_BYTES.div_ceil(row_bytes) } else { 1 };
        let (mut bytes, mut buffers) = (Vec::new(), RunBuffers::default());
        for top in rows.clone().step_by(at_once) {
            let first = u64::from(top) * u64::from(width) + u64::from(columns.start);
            bytes.resize(row_bytes * at_once.min((rows.end - top) as usize), 0);
            file.seek(SeekFrom::Start(first * sample.bytes() as u64))?;
            file.read_exact(&mut bytes)?;
            for (row, bytes) in (top..).zip(bytes.chunks(row_bytes)) {
                sink([columns.start, row], sample.read(order, bytes, &mut buffers))?;
            }
        }
        Ok(())
    })
}
