//! The ground on which instances were planted, where that was not the authored ground.

use std::sync::Arc;

use super::base_ground::BaseGround;
use crate::base::check::Check;
use crate::base::hash::Hash;
use crate::math::transform::TransformSummary;
use crate::{Error, Ground, Transform};

/// Format 2 adds instances over holes. An anchor with none is written in format 1.
const FORMATS: std::ops::RangeInclusive<u8> = 1..=2;
const ENTRY_BYTES: usize = 24;

/// Says which ground instances were put on.
///
/// A level's instances take [`Anchor::UNEDITED`]: every machine then agrees, whenever it joins.
/// What is planted during play takes [`Anchor::on_current`]. Another machine gets the same result
/// from the same transforms and that anchor, whatever its own ground has been through. The default
/// is [`Anchor::INFERRED`].
///
/// ```
/// use sward::{Anchor, Ground, Transform};
///
/// let mut ground = Ground::flat(Default::default(), 0.0)?;
/// ground.edit().raise([0.0, 0.0], 8.0, 2.0)?;
/// let anchor = Anchor::on_current(&ground, &[Transform::new(7, [0.0, 2.0, 0.0])])?;
/// assert_eq!(Anchor::from_bytes(&anchor.to_bytes())?, anchor);
/// # Ok::<(), sward::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Anchor(AnchorKind);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
enum AnchorKind {
    #[default]
    Inferred,
    Unedited,
    /// Sorted by id, and never empty. All other instances are on the unedited ground.
    Listed(Arc<[AnchorEntry]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct AnchorEntry {
    id: u64,
    /// A hash of the instance's X and Z.
    position_hash: u32,
    base: BaseGround,
}

fn position_hash(transform: &Transform) -> u32 {
    Hash::new().numbers(&transform.on_plane()).finish() as u32
}

pub(crate) fn refused<T>(cause: impl std::fmt::Display) -> Result<T, Error> {
    let mut check = Check::default();
    check.error("anchor", cause);
    Err(Error::Invalid(check.problems))
}

impl Anchor {
    /// For instances that were authored on the unedited ground. They catch up with earlier edits.
    pub const UNEDITED: Self = Self(AnchorKind::Unedited);

    /// Has the call tell from their heights whether its new instances are on the unedited ground or
    /// on the current one. A pivot counts as on a ground from 0.5 m below it to 1 m above. Where the
    /// heights fit both grounds or neither, and are not exactly on one, the call is refused and needs
    /// one of the other anchors. So is one that may be on edited ground that is not loaded.
    pub const INFERRED: Self = Self(AnchorKind::Inferred);

    /// For instances that stand on the ground as it is now. It holds 24 bytes for each that is on
    /// edited ground. Edited ground that is not loaded is [`Error::MissingGround`].
    ///
    /// One that is over a cut hole stays as it is until the hole is mended, and then follows.
    pub fn on_current(ground: &Ground, transforms: &[Transform]) -> Result<Self, Error> {
        TransformSummary::of(transforms)?;
        let mut listed = Vec::new();
        for transform in transforms.iter().filter(|on| ground.may_be_edited_at(on.on_plane())) {
            let now =
                BaseGround::current(ground, transform.on_plane()).ok_or(Error::MissingGround)?;
            if BaseGround::authored(ground, transform.on_plane()) != Some(now) {
                listed.push((*transform, now));
            }
        }
        Ok(Self::listing(listed))
    }

    pub(crate) fn listing(bases: impl IntoIterator<Item = (Transform, BaseGround)>) -> Self {
        let entry = |(on, base): (Transform, _)| AnchorEntry {
            id: on.id,
            position_hash: position_hash(&on),
            base,
        };
        let mut entries: Vec<_> = bases.into_iter().map(entry).collect();
        entries.sort_unstable_by_key(|entry| entry.id);
        Self::of(entries)
    }

    fn of(entries: Vec<AnchorEntry>) -> Self {
        if entries.is_empty() { Self::UNEDITED } else { Self(AnchorKind::Listed(entries.into())) }
    }

    fn entries(&self) -> &[AnchorEntry] {
        if let AnchorKind::Listed(entries) = &self.0 { entries } else { &[] }
    }

    /// For where there is nothing to infer.
    pub(crate) fn or_unedited(&self) -> Self {
        if *self == Self::INFERRED { Self::UNEDITED } else { self.clone() }
    }

    pub(crate) fn without(&self, is_left_out: impl Fn(u64) -> bool) -> Self {
        Self::of(self.entries().iter().filter(|entry| !is_left_out(entry.id)).copied().collect())
    }

    /// The same bytes on every machine, to send or to store. [`INFERRED`](Self::INFERRED) says
    /// nothing yet, and reads back as [`UNEDITED`](Self::UNEDITED).
    pub fn to_bytes(&self) -> Vec<u8> {
        let has_holes = self.entries().iter().any(|entry| entry.base.is_over_a_hole());
        let mut bytes = vec![*if has_holes { FORMATS.end() } else { FORMATS.start() }];
        bytes.extend((self.entries().len() as u32).to_le_bytes());
        for AnchorEntry { id, position_hash, base: BaseGround([height, x, z]) } in self.entries() {
            bytes.extend(id.to_le_bytes());
            bytes.extend(
                [position_hash, height, x, z].into_iter().flat_map(|word| word.to_le_bytes()),
            );
        }
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let head =
            bytes.split_first_chunk::<5>().filter(|([format, ..], _)| FORMATS.contains(format));
        let Some((&[_, a, b, c, d], body)) = head else {
            return refused("these bytes are not an anchor of format 1 or 2");
        };
        let (records, rest) = body.as_chunks::<ENTRY_BYTES>();
        if !rest.is_empty() || records.len() as u64 != u64::from(u32::from_le_bytes([a, b, c, d])) {
            return refused("the anchor is cut short, or has bytes after its end");
        }
        let entry = |record: &[u8; ENTRY_BYTES]| {
            let words: [[u8; 4]; 6] = bytemuck::cast(*record);
            let [low, high, position_hash, base @ ..] = words.map(u32::from_le_bytes);
            AnchorEntry {
                id: u64::from(high) << 32 | u64::from(low),
                position_hash,
                base: BaseGround(base),
            }
        };
        let entries: Vec<_> = records.iter().map(entry).collect();
        let are_valid = entries.iter().all(|entry| entry.base.is_valid());
        if !are_valid || !entries.is_sorted_by(|a, b| a.id < b.id) {
            return refused("the anchor is damaged");
        }
        Ok(Self::of(entries))
    }

    /// The ground on which an instance was put, unless that was as authored.
    pub(crate) fn base(&self, transform: &Transform) -> Option<BaseGround> {
        let entries = self.entries();
        let entry = entries[entries.binary_search_by_key(&transform.id, |entry| entry.id).ok()?];
        (entry.position_hash == position_hash(transform)).then_some(entry.base)
    }

    /// Checks the instances, and then that it was made for them, or for some of them.
    pub(crate) fn check_with(&self, transforms: &[Transform]) -> Result<TransformSummary, Error> {
        let summary = TransformSummary::of(transforms)?;
        let count = self.entries().len();
        let found = transforms.iter().filter(|transform| self.base(transform).is_some());
        match count - found.take(count).count() {
            0 => Ok(summary),
            lost => refused(format!(
                "{lost} of the anchor's {count} instances are not among these transforms, \
                 or not at the same X and Z"
            )),
        }
    }
}
