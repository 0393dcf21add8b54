//! Values as little-endian bytes that are the same on every machine.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

pub(crate) trait Stored: Sized {
    fn put(&self, bytes: &mut Vec<u8>);
    /// Reads from the front. `None` if the bytes end, or cannot be such a value.
    fn take(bytes: &mut &[u8]) -> Option<Self>;
}

/// Stores a struct as its fields, in the order given. That order is part of the format.
macro_rules! stored_fields {
    ($($name:ty { $($field:ident),* })*) => {$(
        impl $crate::stored::Stored for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                $($crate::stored::Stored::put(&self.$field, bytes);)*
            }
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::stored::Stored::take(bytes)?),* })
            }
        }
    )*};
}

/// Stores an enum as a byte that names the variant, and then its values.
macro_rules! stored_variants {
    ($name:ty { $($tag:literal => $variant:ident $(($($value:ident),*))?),* }) => {
        impl $crate::stored::Stored for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $(($($value),*))? => {
                        bytes.push($tag);
                        $($($crate::stored::Stored::put($value, bytes);)*)?
                    }
                )*}
            }
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                match <u8 as $crate::stored::Stored>::take(bytes)? {
                    $($tag => {
                        $($(let $value = $crate::stored::Stored::take(bytes)?;)*)?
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

stored_numbers!(u8: |_| true, u32: |_| true, u64: |_| true, i64: |_| true);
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
        String::from_utf8(take_all(bytes)?).ok().map(Self::from)
    }
}

/// A count, and that many values. Memory grows as they are read, so a false count takes none.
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
