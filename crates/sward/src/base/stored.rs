//! Binary serialization, as little-endian bytes that are the same on every machine.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use super::check::Check;
use super::hash::Hash;
use crate::Error;

/// A type that can be written to bytes, and read back from them.
pub(crate) trait Stored: Sized {
    fn put(&self, bytes: &mut Vec<u8>);
    /// Reads a value from the front of `bytes`, and advances the slice. Returns `None` if the bytes
    /// end too soon or are not a valid value.
    fn take(bytes: &mut &[u8]) -> Option<Self>;
}

/// Implements [`Stored`] for structs by storing their fields in the order given. That order is part
/// of the format.
macro_rules! stored_fields {
    ($($name:ty { $($field:ident),* })*) => {$(
        impl $crate::base::stored::Stored for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                $($crate::base::stored::Stored::put(&self.$field, bytes);)*
            }
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::base::stored::Stored::take(bytes)?),* })
            }
        }
    )*};
}

/// Implements [`Stored`] for an enum: one byte identifies the variant, and the variant's values
/// follow.
macro_rules! stored_variants {
    ($name:ty { $($tag:literal => $variant:ident $(($($value:ident),*))?),* }) => {
        impl $crate::base::stored::Stored for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $(($($value),*))? => {
                        bytes.push($tag);
                        $($($crate::base::stored::Stored::put($value, bytes);)*)?
                    }
                )*}
            }
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                match <u8 as $crate::base::stored::Stored>::take(bytes)? {
                    $($tag => {
                        $($(let $value = $crate::base::stored::Stored::take(bytes)?;)*)?
                        Some(Self::$variant $(($($value),*))?)
                    })*
                    _ => None,
                }
            }
        }
    };
}

pub(crate) use {stored_fields, stored_variants};

macro_rules! stored_numbers {
    ($($number:ty: $is_valid:expr),*) => {$(
        impl Stored for $number {
            fn put(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                let (first, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                Some(Self::from_le_bytes(*first)).filter($is_valid)
            }
        }
    )*};
}

stored_numbers!(u8: |_| true, u16: |_| true, u32: |_| true, i32: |_| true, u64: |_| true, i64: |_| true);
stored_numbers!(f32: |x| x.is_finite(), f64: |x| x.is_finite());

impl Stored for bool {
    fn put(&self, bytes: &mut Vec<u8>) {
        bytes.push(u8::from(*self));
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        u8::take(bytes).filter(|byte| *byte < 2).map(|byte| byte == 1)
    }
}

impl<T: Stored> Stored for Option<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.is_some().put(bytes);
        self.iter().for_each(|value| value.put(bytes));
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        if bool::take(bytes)? { T::take(bytes).map(Some) } else { Some(None) }
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.0.put(bytes);
        self.1.put(bytes);
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::take(bytes)?, B::take(bytes)?))
    }
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|value| value.put(bytes));
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        (0..N).map(|_| T::take(bytes)).collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}

impl<T: Stored> Stored for Arc<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        T::put(self, bytes);
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        T::take(bytes).map(Self::new)
    }
}

impl Stored for Arc<str> {
    fn put(&self, bytes: &mut Vec<u8>) {
        (self.len() as u32).put(bytes);
        bytes.extend(self.bytes());
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        String::take(bytes).map(Self::from)
    }
}

impl Stored for String {
    fn put(&self, bytes: &mut Vec<u8>) {
        Arc::<str>::from(self.as_str()).put(bytes);
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Self::from_utf8(take_all(bytes)?).ok()
    }
}

/// Reads a count and then that many values. Memory is allocated only as values are read, so a
/// corrupt count cannot cause a huge allocation.
fn take_all<T: Stored, All: FromIterator<T>>(bytes: &mut &[u8]) -> Option<All> {
    (0..u32::take(bytes)?).map(|_| T::take(bytes)).collect()
}

macro_rules! stored_lists {
    ($($list:ident),*) => {$(
        impl<T: Stored> Stored for $list<T> {
            fn put(&self, bytes: &mut Vec<u8>) {
                (self.len() as u32).put(bytes);
                self.iter().for_each(|value| value.put(bytes));
            }
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                take_all(bytes)
            }
        }
    )*};
}

stored_lists!(Vec, VecDeque);

impl<K: Stored + Ord, V: Stored> Stored for BTreeMap<K, V> {
    fn put(&self, bytes: &mut Vec<u8>) {
        (self.len() as u32).put(bytes);
        for (key, value) in self {
            key.put(bytes);
            value.put(bytes);
        }
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        take_all::<(K, V), _>(bytes)
    }
}

/// Writes a variable-length integer: seven bits in each byte, lowest bits first. The top bit of a
/// byte is set if another byte follows.
pub(crate) fn put_varint(mut value: u64, bytes: &mut Vec<u8>) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

pub(crate) fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let (digits, rest) = bytes.split_at(bytes.iter().take(10).position(|byte| *byte < 0x80)? + 1);
    *bytes = rest;
    let append = |value: u64, digit: &u8| Some(value.checked_mul(128)? | u64::from(digit & 0x7f));
    digits.iter().rev().try_fold(0, append)
}

/// Writes a signed integer as a zigzag varint, which has the sign in its lowest bit.
pub(crate) fn put_signed(value: i32, bytes: &mut Vec<u8>) {
    put_varint(((value << 1 ^ value >> 31) as u32).into(), bytes);
}

pub(crate) fn take_signed(bytes: &mut &[u8]) -> Option<i32> {
    let folded = u32::try_from(take_varint(bytes)?).ok()?;
    Some((folded >> 1) as i32 ^ -((folded & 1) as i32))
}

/// Writes a list whose count is a varint, so that an empty list takes one byte.
pub(crate) fn put_short_list<T: Stored>(values: &[T], bytes: &mut Vec<u8>) {
    put_varint(values.len() as u64, bytes);
    values.iter().for_each(|value| value.put(bytes));
}

pub(crate) fn take_short_list<T: Stored>(bytes: &mut &[u8]) -> Option<Vec<T>> {
    (0..take_varint(bytes)?).map(|_| T::take(bytes)).collect()
}

/// Run-length encoding: writes a run of equal values as its length and then the value. An empty run
/// takes no bytes.
pub(crate) fn put_run(length: usize, value: &impl Stored, bytes: &mut Vec<u8>) {
    if length > 0 {
        put_varint(length as u64, bytes);
        value.put(bytes);
    }
}

/// Reads runs that have `count` values in all. Returns the indices and the value of each run.
pub(crate) fn take_runs<T: Stored>(
    count: usize,
    bytes: &mut &[u8],
) -> Option<Vec<(Range<usize>, T)>> {
    let (mut runs, mut end) = (Vec::new(), 0);
    while end < count {
        let length = take_varint(bytes).filter(|&length| length <= (count - end) as u64)? as usize;
        runs.push((end..end + length, T::take(bytes)?));
        end += length;
    }
    Some(runs)
}

/// A container format: a four-byte magic number, a version, one value, and a 64-bit checksum of all
/// three. Every step of the hash is reversible, so changing any one byte changes the checksum.
pub(crate) struct Format {
    pub(crate) mark: [u8; 4],
    pub(crate) version: u8,
    /// The name of the format in error messages.
    pub(crate) what: &'static str,
}

impl Format {
    /// Whether `bytes` begin with this format's magic number and version.
    pub(crate) fn opens(&self, bytes: &[u8]) -> bool {
        bytes.strip_prefix(&self.mark).and_then(<[u8]>::first) == Some(&self.version)
    }
}

/// Writes a value in a container, with its header and checksum.
pub(crate) fn seal(format: &Format, value: &impl Stored) -> Vec<u8> {
    let mut bytes = [&format.mark[..], &[format.version]].concat();
    value.put(&mut bytes);
    Hash::new().bytes(&bytes).finish().put(&mut bytes);
    bytes
}

/// The reverse of [`seal`]. The error says whether the format, the version, the checksum or the
/// value is wrong.
pub(crate) fn unseal<T: Stored>(
    format: &Format,
    bytes: &[u8],
    is_valid: impl Fn(&T) -> bool,
) -> Result<T, Error> {
    unseal_with(format, bytes, |body| T::take(body).filter(is_valid))
}

/// Like [`unseal`], with a function that reads the value and returns `None` if it is not valid.
pub(crate) fn unseal_with<T>(
    Format { mark, version, what }: &Format,
    bytes: &[u8],
    take: impl FnOnce(&mut &[u8]) -> Option<T>,
) -> Result<T, Error> {
    let cause = match (bytes.strip_prefix(mark).map(<[u8]>::first), bytes.split_last_chunk()) {
        (None, _) => format!("it is not a {what} of Sward's"),
        (Some(Some(found)), _) if found != version => {
            format!("it is of version {found}, but this Sward reads none after {version}")
        }
        (_, Some((sealed @ [_, _, _, _, _, body @ ..], hash)))
            if Hash::new().bytes(sealed).finish().to_le_bytes() == *hash =>
        {
            let mut body = body;
            match take(&mut body).filter(|_| body.is_empty()) {
                Some(value) => return Ok(value),
                None => "it holds values that Sward never writes".to_owned(),
            }
        }
        _ => "it is cut short or damaged".to_owned(),
    };
    let mut check = Check::default();
    check.error(what, format!("the {what} is refused: {cause}"));
    Err(Error::Invalid(check.problems))
}
