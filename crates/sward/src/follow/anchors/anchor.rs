//! The `Anchor` type, and its format as bytes.

use std::sync::Arc;

use crate::base::{Check, Hash};
use crate::follow::BaseGround;
use crate::math::TransformSummary;
use crate::{Error, Ground, Transform};

/// Format 2 adds instances over holes. An anchor that has none is written in format 1.
const FORMATS: std::ops::RangeInclusive<u8> = 1..=2;
const ENTRY_BYTES: usize = 24;

/// Says which ground some instances were put on. Without it, Sward could not tell a crate that was
/// put in a pit, and must stay, from one that was there before the pit was dug, and must drop.
///
/// Use [`Anchor::UNEDITED`] for a level's instances, so that every machine agrees, whenever it
/// joins. Use [`Anchor::on_current`] for what is planted during play. Another machine gets the same
/// result from the same transforms and that anchor, in whatever order its ground was edited. The
/// default is [`Anchor::INFERRED`].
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
    /// The instances that were put on edited ground, sorted by id and never empty. All others were
    /// put on the unedited ground.
    Listed(Arc<[AnchorEntry]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct AnchorEntry {
    id: u64,
    /// A hash of the instance's X and Z.
    xz_hash: u32,
    base: BaseGround,
}

fn xz_hash(transform: &Transform) -> u32 {
    Hash::new().numbers(&transform.on_plane()).finish() as u32
}

pub(crate) fn refused<T>(cause: impl std::fmt::Display) -> Result<T, Error> {
    Check::refuse("anchor", cause)
}

impl Anchor {
    /// The instances were authored on the unedited ground. They move to follow any earlier edits.
    pub const UNEDITED: Self = Self(AnchorKind::Unedited);

    /// Lets the call work out from the new instances' heights whether they are on the unedited
    /// ground or on the current one. A pivot counts as on a ground if it is from 0.5 m below it to
    /// 1 m above it.
    ///
    /// The call fails if the heights fit both grounds or neither, and are not exactly on one of
    /// them. It also fails if an instance may be on edited ground that is not loaded. Then use one
    /// of the other anchors.
    pub const INFERRED: Self = Self(AnchorKind::Inferred);

    /// Makes an anchor for instances that stand on the current ground. It takes 24 bytes for each
    /// instance on edited ground. It returns [`Error::MissingGround`] if such ground is not loaded.
    ///
    /// An instance over a hole that an edit has cut stays as it is until the hole is filled, and
    /// follows the ground from then on.
    pub fn on_current(ground: &Ground, transforms: &[Transform]) -> Result<Self, Error> {
        TransformSummary::of(transforms)?;
        let mut listed = Vec::new();
        for transform in transforms.iter().filter(|on| ground.may_be_edited_at(on.on_plane())) {
            let point = transform.on_plane();
            let now = BaseGround::current(ground, point).ok_or(Error::MissingGround)?;
            if BaseGround::authored(ground, point) != Some(now) {
                listed.push((*transform, now));
            }
        }
        Ok(Self::listing(listed))
    }

    /// Makes an anchor from the ground that each instance was put on.
    pub(crate) fn listing(bases: impl IntoIterator<Item = (Transform, BaseGround)>) -> Self {
        let entry = |(on, base)| AnchorEntry { xz_hash: xz_hash(&on), id: on.id, base };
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

    /// Replaces `INFERRED` with `UNEDITED`, for a ground that has no edits.
    pub(crate) fn or_unedited(&self) -> Self {
        if *self == Self::INFERRED { Self::UNEDITED } else { self.clone() }
    }

    pub(crate) fn without(&self, is_left_out: impl Fn(u64) -> bool) -> Self {
        Self::of(self.entries().iter().filter(|entry| !is_left_out(entry.id)).copied().collect())
    }

    /// Returns the anchor as bytes to send or store, which are the same on every machine.
    /// [`INFERRED`](Self::INFERRED) contains no information, and reads back as
    /// [`UNEDITED`](Self::UNEDITED).
    pub fn to_bytes(&self) -> Vec<u8> {
        let has_holes = self.entries().iter().any(|entry| entry.base.is_over_a_hole());
        let mut bytes = vec![*if has_holes { FORMATS.end() } else { FORMATS.start() }];
        bytes.extend((self.entries().len() as u32).to_le_bytes());
        for AnchorEntry { id, xz_hash, base: BaseGround([height, x, z]) } in self.entries() {
            bytes.extend(id.to_le_bytes());
            bytes.extend([xz_hash, height, x, z].into_iter().flat_map(|word| word.to_le_bytes()));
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
            let [low, high, xz_hash, base @ ..] = words.map(u32::from_le_bytes);
            let id = u64::from(high) << 32 | u64::from(low);
            AnchorEntry { id, xz_hash, base: BaseGround(base) }
        };
        let entries: Vec<_> = records.iter().map(entry).collect();
        let are_valid = entries.iter().all(|entry| entry.base.is_valid());
        if !are_valid || !entries.is_sorted_by(|a, b| a.id < b.id) {
            return refused("the anchor is damaged");
        }
        Ok(Self::of(entries))
    }

    /// Returns the ground that an instance was put on, or `None` if that was the authored ground.
    pub(crate) fn base(&self, transform: &Transform) -> Option<BaseGround> {
        let entries = self.entries();
        let entry = entries[entries.binary_search_by_key(&transform.id, |entry| entry.id).ok()?];
        (entry.xz_hash == xz_hash(transform)).then_some(entry.base)
    }

    /// Checks that the transforms are valid, and that every instance in the anchor is among them.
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
