//! The ground on which instances were planted, where that was not the authored ground.

use std::sync::Arc;

use super::Transform;
use super::transform::Survey;
use crate::check::Check;
use crate::grid::Block;
use crate::ground::{Footing, Side};
use crate::hash::Hash;
use crate::rect::Rect;
use crate::{Error, Ground, limits};

const FORMAT: u8 = 1;
const ENTRY_BYTES: usize = 24;

/// Says which ground instances were authored on.
///
/// The default is the unedited ground, as for a level: every machine then agrees, whenever it
/// joins. What is planted during play takes [`Anchor::on_current`]. Another machine gets the same
/// result from the same transforms and that anchor, whatever its own ground has been through.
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
pub struct Anchor(Option<Arc<[Entry]>>);

/// Sorted by id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Entry {
    id: u64,
    /// A hash of the instance's X and Z.
    spot: u32,
    /// The bits of the ground's height and gradient.
    footing: [u32; 3],
}

fn spot_of(transform: &Transform) -> u32 {
    Hash::new().numbers(&transform.on_plane()).finish() as u32
}

fn bits([height, x, z]: [f32; 3]) -> [u32; 3] {
    if height.is_nan() { [f32::NAN, 0.0, 0.0] } else { [height, x, z] }.map(f32::to_bits)
}

fn refused<T>(cause: impl std::fmt::Display) -> Result<T, Error> {
    let mut check = Check::default();
    check.error("anchor", cause);
    Err(Error::Invalid(check.problems))
}

impl Anchor {
    /// For instances that were authored on the unedited ground.
    pub const UNEDITED: Self = Self(None);

    /// For instances that stand on the ground as it is now. It holds 24 bytes for each that is on
    /// edited ground. Edited ground that is not loaded is [`Error::MissingGround`].
    pub fn on_current(ground: &Ground, transforms: &[Transform]) -> Result<Self, Error> {
        Survey::of(transforms)?;
        let mut entries = Vec::new();
        for transform in transforms {
            let point = transform.on_plane();
            if ground.may_be_edited(Block::under(&Rect::point(point), ground.axes(), 0)) {
                let [before, now] = [Side::Authored, Side::Current]
                    .map(|side| ground.footing(side, point).map(Footing::get));
                let footing = now.ok_or(Error::MissingGround)?;
                if before.map(bits) != Some(bits(footing)) {
                    entries.push((*transform, footing));
                }
            }
        }
        Ok(Self::from_footings(entries))
    }

    pub(crate) fn from_footings(footings: Vec<(Transform, [f32; 3])>) -> Self {
        let entry = |(on, footing): (Transform, _)| Entry {
            id: on.id,
            spot: spot_of(&on),
            footing: bits(footing),
        };
        let mut entries: Vec<_> = footings.into_iter().map(entry).collect();
        entries.sort_unstable_by_key(|entry| entry.id);
        Self::of(entries)
    }

    fn of(entries: Vec<Entry>) -> Self {
        Self((!entries.is_empty()).then(|| entries.into()))
    }

    fn entries(&self) -> &[Entry] {
        self.0.as_deref().unwrap_or_default()
    }

    /// The same bytes on every machine, to send or to store.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![FORMAT];
        bytes.extend((self.entries().len() as u32).to_le_bytes());
        for Entry { id, spot, footing: [height, x, z] } in self.entries() {
            bytes.extend(id.to_le_bytes());
            bytes.extend([spot, height, x, z].into_iter().flat_map(|word| word.to_le_bytes()));
        }
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let Some((&[FORMAT, a, b, c, d], body)) = bytes.split_first_chunk() else {
            return refused(format!("these bytes are not an anchor of format {FORMAT}"));
        };
        let (records, rest) = body.as_chunks::<ENTRY_BYTES>();
        if !rest.is_empty() || records.len() as u64 != u64::from(u32::from_le_bytes([a, b, c, d])) {
            return refused("the anchor is cut short, or has bytes after its end");
        }
        let entry = |record: &[u8; ENTRY_BYTES]| {
            let words: [[u8; 4]; 6] = bytemuck::cast(*record);
            let [low, high, spot, footing @ ..] = words.map(u32::from_le_bytes);
            Entry { id: u64::from(high) << 32 | u64::from(low), spot, footing }
        };
        let entries: Vec<_> = records.iter().map(entry).collect();
        let is_ground = |entry: &Entry| {
            let numbers @ [height, x, z] = entry.footing.map(f32::from_bits);
            let steepest = (4.0 * limits::HEIGHT / limits::SPACING[0]) as f32;
            let in_limits = height.is_nan() || height.abs() <= limits::HEIGHT as f32 + 1.0;
            bits(numbers) == entry.footing && in_limits && x.abs() + z.abs() <= 2.0 * steepest
        };
        if !entries.iter().all(is_ground) || !entries.is_sorted_by(|a, b| a.id < b.id) {
            return refused("the anchor is damaged");
        }
        Ok(Self::of(entries))
    }

    /// The height and gradient on which an instance was planted, unless they were as authored.
    pub(crate) fn footing(&self, transform: &Transform) -> Option<[f32; 3]> {
        let entries = self.entries();
        let entry = entries[entries.binary_search_by_key(&transform.id, |entry| entry.id).ok()?];
        (entry.spot == spot_of(transform)).then(|| entry.footing.map(f32::from_bits))
    }

    /// Checks the instances, and then that it was made for them, or for some of them.
    pub(crate) fn check_with(&self, transforms: &[Transform]) -> Result<Survey, Error> {
        let survey = Survey::of(transforms)?;
        let count = self.entries().len();
        let found = transforms.iter().filter(|transform| self.footing(transform).is_some());
        match count - found.take(count).count() {
            0 => Ok(survey),
            lost => refused(format!(
                "{lost} of the anchor's {count} instances are not among these transforms, \
                 or not at the same X and Z"
            )),
        }
    }
}
