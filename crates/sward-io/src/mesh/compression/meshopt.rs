//! Buffer views with `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use gltf::json::buffer::View;
use serde_json::Value;

use crate::mesh::buffers::Buffers;

/// No stream decodes to more than this many times its length: one byte for 256 times 4 equal ones.
const BEST_COMPRESSION: u64 = 1024;

/// One element of a vertex stream. The library takes the stride from the size of this type.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct PackedVertex<const WORDS: usize>([[u8; 4]; WORDS]);

impl<const WORDS: usize> Default for PackedVertex<WORDS> {
    fn default() -> Self {
        Self([[0; 4]; WORDS])
    }
}

fn elements<const WORDS: usize>(packed: &[u8], count: usize) -> Option<Vec<u8>> {
    let all = meshopt::decode_vertex_buffer::<PackedVertex<WORDS>>(packed, count).ok()?;
    Some(meshopt::typed_to_bytes(&all).to_vec())
}

fn attributes(packed: &[u8], count: usize, words: usize) -> Option<Vec<u8>> {
    macro_rules! by_words {
        ($($words:literal)*) => {
            match words {
                $($words => elements::<$words>(packed, count),)*
                _ => None,
            }
        };
    }
    by_words!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    )
}

/// Keeps the low `stride` bytes of each.
fn narrowed(indices: Vec<u32>, stride: usize) -> Vec<u8> {
    indices.into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect()
}

/// Runs a filter over elements of four 16-bit numbers.
fn filter_shorts(bytes: &mut [u8], filter: fn(&mut [[i16; 4]])) {
    let shorts = bytes.as_chunks_mut::<2>().0;
    let mut numbers = Vec::from_iter(shorts.iter().copied().map(i16::from_le_bytes));
    filter(numbers.as_chunks_mut().0);
    shorts.iter_mut().zip(numbers).for_each(|(short, number)| *short = number.to_le_bytes());
}

/// Rotations decide where instances stand, and the library's last bit differs between CPUs.
fn quaternions(all: &mut [[i16; 4]]) {
    for one in all {
        let scale = std::f64::consts::FRAC_1_SQRT_2 / f64::from(one[3] | 3);
        let [x, y, z] = [0, 1, 2].map(|at| f64::from(one[at]) * scale);
        let (w, largest) = ((1.0 - x * x - y * y - z * z).max(0.0).sqrt(), one[3] as usize & 3);
        *one = [w, x, y, z].map(|part| (part * 32_767.0).round() as i16);
        one.rotate_right(largest);
    }
}

/// A signed exponent in the high byte, and a signed mantissa in the rest.
fn exponential(bytes: &mut [u8]) {
    for word in bytes.as_chunks_mut().0 {
        let bits = i32::from_le_bytes(*word);
        *word = (libm::ldexp(f64::from(bits << 8 >> 8), bits >> 24) as f32).to_le_bytes();
    }
}

/// `None` if there is no such filter for that stride.
fn unfilter(bytes: &mut [u8], filter: &str, stride: usize) -> Option<()> {
    match (filter, stride) {
        ("NONE", _) => {}
        ("EXPONENTIAL", _) => exponential(bytes),
        ("QUATERNION", 8) => filter_shorts(bytes, quaternions),
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<u8>(bytes.as_chunks_mut().0),
        ("OCTAHEDRAL", 8) => filter_shorts(bytes, meshopt::decode_filter_oct),
        ("COLOR", 4) => meshopt::decode_filter_color::<u8>(bytes.as_chunks_mut().0),
        ("COLOR", 8) => filter_shorts(bytes, meshopt::decode_filter_color),
        _ => return None,
    }
    Some(())
}

/// The bytes of a view, from its extension's object.
pub(super) fn decode_view(keys: &Value, buffers: &Buffers) -> Result<Vec<u8>, String> {
    let source: Option<View> = serde::Deserialize::deserialize(keys).ok();
    let packed = source.and_then(|view| buffers.view(&view)).ok_or("it reaches past its data")?;
    let [count, stride] = ["count", "byteStride"].map(|key| keys[key].as_u64().unwrap_or(0));
    let length = count.saturating_mul(stride);
    if length == 0 || length / BEST_COMPRESSION > packed.len() as u64 {
        let bytes = packed.len();
        return Err(format!("its {bytes} bytes cannot hold {count} elements of {stride} bytes"));
    }
    buffers.check_room(length)?;

    let (count, stride) = (count as usize, stride as usize);
    let (mode, filter) = (keys["mode"].as_str().unwrap_or(""), keys["filter"].as_str());
    let unknown = || {
        let filter = filter.unwrap_or("NONE");
        format!(
            "the mode {mode:?} with the filter {filter:?} does not take {count} elements of {stride} bytes"
        )
    };
    // The library asserts these conditions, so they come first.
    let decoded = match (mode, stride) {
        ("ATTRIBUTES", ..=256) if stride % 4 == 0 => attributes(packed, count, stride / 4),
        _ if filter.is_some_and(|filter| filter != "NONE") => return Err(unknown()),
        ("TRIANGLES", 2 | 4) if count % 3 == 0 => {
            meshopt::decode_index_buffer(packed, count).ok().map(|all| narrowed(all, stride))
        }
        ("INDICES", 2 | 4) => {
            meshopt::decode_index_sequence(packed, count).ok().map(|all| narrowed(all, stride))
        }
        _ => return Err(unknown()),
    };
    let mut bytes = decoded.ok_or("its data is damaged")?;
    unfilter(&mut bytes, filter.unwrap_or("NONE"), stride).ok_or_else(unknown)?;
    Ok(bytes)
}
