//! What a key declares beside its type and its default. In [`keys!`](super::keys), the calls after
//! a `=>` are the methods here.

use super::table::{KeyInfo, KeyType};
use super::value::KeyValue;
use crate::{NameKind, limits};

pub(crate) const SHARE: [f64; 2] = [0.0, 1.0];
pub(crate) const ANGLE: [f64; 2] = [0.0, 90.0];
/// From a floor to a ceiling.
pub(crate) const ANY_SLANT: [f64; 2] = [0.0, 180.0];
pub(crate) const DISTANCE: [f64; 2] = [0.0, limits::COORDINATE];

/// What a pair of numbers stands for.
#[derive(Clone, Copy)]
pub(super) enum PairKind {
    Range,
    Vector,
    Sector,
}

/// The constant part of a [`KeyInfo`]. Validation reads it directly, so that it allocates nothing.
#[derive(Clone, Copy)]
pub(crate) struct Declaration {
    pub(super) path: &'static str,
    doc: &'static str,
    unit: &'static str,
    pub(crate) limits: Option<[f64; 2]>,
    slider: Option<[f64; 2]>,
    pub(super) choices: &'static [u32],
    pub(super) max_entries: Option<usize>,
    pub(super) refers_to: Option<NameKind>,
    is_required: bool,
    pub(super) is_name: bool,
    pub(super) pair: PairKind,
    pub(super) is_short_form: bool,
}

impl Declaration {
    pub(crate) const fn new(path: &'static str, doc: &'static str) -> Self {
        Self {
            path,
            doc,
            unit: "",
            limits: None,
            slider: None,
            choices: &[],
            max_entries: None,
            refers_to: None,
            is_required: false,
            is_name: false,
            pair: PairKind::Range,
            is_short_form: false,
        }
    }

    /// Gives the key a dotted path, for a field that a world file has in a table of its own.
    pub(crate) const fn at(self, path: &'static str) -> Self {
        Self { path, ..self }
    }

    pub(crate) const fn within(self, limits: [f64; 2]) -> Self {
        Self { limits: Some(limits), ..self }
    }

    pub(crate) const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub(crate) const fn meters(self, limits: [f64; 2]) -> Self {
        self.within(limits).unit("m")
    }

    pub(crate) const fn degrees(self, limits: [f64; 2]) -> Self {
        self.within(limits).unit("°")
    }

    pub(crate) const fn seconds(self, limits: [f64; 2]) -> Self {
        self.within(limits).unit("s")
    }

    /// Narrows an editor's slider, where the limits are much wider than the useful values.
    pub(crate) const fn slider(self, low: f64, high: f64) -> Self {
        Self { slider: Some([low, high]), ..self }
    }

    pub(crate) const fn one_of(self, choices: &'static [u32]) -> Self {
        Self { choices, ..self }
    }

    pub(crate) const fn max_entries(self, count: usize) -> Self {
        Self { max_entries: Some(count), ..self }
    }

    pub(crate) const fn refers_to(self, kind: NameKind) -> Self {
        Self { refers_to: Some(kind), ..self }
    }

    pub(crate) const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// Requires a text to be usable as a name: not blank, not too long, and printable.
    pub(crate) const fn name(self) -> Self {
        Self { is_name: true, ..self }
    }

    /// Marks a pair as an `[x, z]` vector. Other pairs are ranges.
    pub(crate) const fn vector(self) -> Self {
        Self { pair: PairKind::Vector, ..self }
    }

    /// Marks a pair as the compass degrees from its first number clockwise to its second.
    pub(crate) const fn sector(self) -> Self {
        Self { pair: PairKind::Sector, ..self.degrees([0.0, 360.0]) }
    }

    /// Lets this key's value be written in place of the whole table that it is in.
    pub(crate) const fn short_form(self) -> Self {
        Self { is_short_form: true, ..self.required() }
    }

    pub(super) fn to_key(self, key_type: KeyType, is_optional: bool) -> KeyInfo {
        KeyInfo {
            name: self.path,
            help: Vec::from_iter(self.doc.split_whitespace()).join(" "),
            key_type: match self.pair {
                PairKind::Range => key_type,
                PairKind::Vector => KeyType::Vector,
                PairKind::Sector => KeyType::Sector,
            },
            default: KeyValue::Unset,
            is_required: self.is_required,
            is_optional,
            unit: self.unit,
            limits: self.limits,
            slider: self.slider.or(self.limits),
            choices: self.choices,
            max_entries: self.max_entries,
            refers_to: self.refers_to,
        }
    }
}
