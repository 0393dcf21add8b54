//! The records of saves and deltas, and their bytes.
//!
//! The order of the fields and the variants' numbers here are the format: a change of either needs
//! a new version.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::check::Check;
use crate::follow::Survey;
use crate::scatter::stream::Feature;
use crate::scatter::{Cells, PaintTile};
use crate::stored::{
    Stored, put_runs, put_varint, stored_fields, stored_variants, take_runs, take_varint,
};
use crate::world::planting::{Planted, anchor_of};
use crate::{
    Anchor, Area, FollowMode, FollowOverrides, KeepOut, SampleEdit, Transform, Zone, ZoneShape,
    limits,
};

/// The most samples along a patch's side: one tile's.
pub(super) const PATCH_SIDE: u32 = 65;

pub(super) struct Records {
    /// A hash of the ground's origin and spacing.
    pub(super) grid: u32,
    pub(super) patches: Vec<Patch>,
    /// By identity.
    pub(super) zones: BTreeMap<u64, Copies<Zone>>,
    pub(super) keep_outs: BTreeMap<u64, Copies<KeepOut>>,
    pub(super) paint: BTreeMap<u64, Page<PaintTile>>,
    pub(super) cells: BTreeMap<u64, Page<Cells>>,
    /// By group: the ids that are removed, and those that no longer are.
    pub(super) felled: BTreeMap<String, [Ids; 2]>,
    /// `None` for a group that is gone.
    pub(super) groups: BTreeMap<String, Option<Group>>,
}

/// How many of one zone or keep-out there are and how many the rules have, and one of them.
pub(super) type Copies<T> = ([u32; 2], Option<T>);

/// The edits of a rectangle of samples.
pub(super) struct Patch {
    pub(super) first: [i32; 2],
    pub(super) columns: u32,
    /// Of the authored heights under it, if they were loaded.
    pub(super) authored_hash: Option<u32>,
    pub(super) edits: Edits,
}

pub(super) struct Edits(pub(super) Vec<SampleEdit>);

/// Some values of a mask's or a layer's sheet. `None` is one that has become empty.
pub(super) struct Page<T> {
    pub(super) name: Arc<str>,
    pub(super) values: BTreeMap<[i32; 2], Option<T>>,
}

/// In rising order.
#[derive(Default)]
pub(super) struct Ids(pub(super) Vec<u64>);

pub(super) struct Group {
    pub(super) mesh: String,
    pub(super) follow: FollowOverrides,
    pub(super) collision: bool,
    /// Whether it has no instances but for these.
    pub(super) is_whole: bool,
    pub(super) planted: Vec<Planted>,
    pub(super) gone: Ids,
    /// Of the authored heights under `planted`, if they were loaded.
    pub(super) authored_hash: Option<u32>,
}

stored_fields! {
    Records { grid, patches, zones, keep_outs, paint, cells, felled, groups }
    Patch { first, columns, authored_hash, edits }
    Group { mesh, follow, collision, is_whole, planted, gone, authored_hash }
    Transform { position, id, rotation, scale, custom }
    FollowOverrides { mode, slope_limit, align, max_tilt, clear_margin }
    KeepOut { name, area, layers, feather }
}

stored_variants!(FollowMode { 0 => Stay, 1 => Follow, 2 => Clear, 3 => Regrow });
stored_variants!(Area { 0 => Circle(center, radius), 1 => Rect(rect), 2 => Polygon(points), 3 => Path(points, width) });

impl Stored for Zone {
    fn put(&self, bytes: &mut Vec<u8>) {
        let area = match self.shape.clone() {
            ZoneShape::Rect(rect) => Area::Rect(rect),
            ZoneShape::Polygon(points) => Area::Polygon(points),
            ZoneShape::Path(points, width) => Area::Path(points, width),
        };
        area.put(bytes);
        self.tags.put(bytes);
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let shape = match Area::take(bytes)? {
            Area::Rect(rect) => ZoneShape::Rect(rect),
            Area::Polygon(points) => ZoneShape::Polygon(points),
            Area::Path(points, width) => ZoneShape::Path(points, width),
            Area::Circle(..) => return None,
        };
        Some(Self { shape, tags: Stored::take(bytes)? })
    }
}

/// Runs of what has been done to the samples, and then the new heights.
impl Stored for Edits {
    fn put(&self, bytes: &mut Vec<u8>) {
        let kinds: Vec<_> = self
            .0
            .iter()
            .map(|edit| u8::from(edit.new_height().is_some()) | u8::from(edit.is_cut()) << 1)
            .collect();
        put_varint(kinds.len() as u64, bytes);
        put_runs(&kinds, bytes);
        self.0.iter().filter_map(|edit| edit.new_height()).for_each(|height| height.put(bytes));
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let count =
            take_varint(bytes).filter(|&count| count <= (PATCH_SIDE * PATCH_SIDE).into())?;
        let kinds: Vec<u8> = take_runs(count as usize, bytes)?;
        let edit = |kind: u8| {
            let height = if kind & 1 == 0 {
                None
            } else {
                Some(f32::take(bytes).filter(|h| h.abs() <= limits::HEIGHT as f32)?)
            };
            (kind < 4).then(|| SampleEdit::new(height, kind & 2 != 0))
        };

        kinds.into_iter().map(edit).collect::<Option<_>>().map(Self)
    }
}

/// A value of a sheet, or its absence, in few bytes.
pub(super) trait Compact: Sized {
    fn put(value: Option<&Self>, bytes: &mut Vec<u8>);
    fn take(bytes: &mut &[u8]) -> Option<Option<Self>>;
}

impl Compact for PaintTile {
    fn put(tile: Option<&Self>, bytes: &mut Vec<u8>) {
        put_runs(&tile.map_or([crate::scatter::UNPAINTED; _], |tile| tile.texels), bytes);
    }
    fn take(bytes: &mut &[u8]) -> Option<Option<Self>> {
        let side = crate::scatter::PAINT_TILE as usize;
        Some(Self::new(take_runs(side * side, bytes)?.try_into().ok()?))
    }
}

/// The numbers at which the cells turn from standing to removed, and back.
impl Compact for Cells {
    fn put(cells: Option<&Self>, bytes: &mut Vec<u8>) {
        let has = |number: usize| cells.is_some_and(|cells| cells.has(number));
        let turns = (0..Self::COUNT)
            .filter(|&number| has(number) != number.checked_sub(1).is_some_and(has));
        Ids(turns.map(|number| number as u64).collect()).put(bytes);
    }
    fn take(bytes: &mut &[u8]) -> Option<Option<Self>> {
        let Ids(turns) = Stored::take(bytes)
            .filter(|Ids(turns)| turns.iter().all(|&at| at < Self::COUNT as u64))?;
        let mut cells = Self::default();
        for run in turns.chunks(2) {
            (run[0] as usize..run.get(1).map_or(Self::COUNT, |&end| end as usize))
                .for_each(|number| cells.add(number));
        }
        Some((!turns.is_empty()).then_some(cells))
    }
}

/// A count, and the gap before each.
impl Stored for Ids {
    fn put(&self, bytes: &mut Vec<u8>) {
        put_varint(self.0.len() as u64, bytes);
        [&0].into_iter()
            .chain(&self.0)
            .zip(&self.0)
            .for_each(|(last, id)| put_varint(id - last, bytes));
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let mut last = 0u64;
        let mut next =
            |bytes: &mut &[u8]| last.checked_add(take_varint(bytes)?).inspect(|&id| last = id);
        (0..take_varint(bytes)?).map(|_| next(bytes)).collect::<Option<_>>().map(Self)
    }
}

/// Each key is a step from the last, with its sign in the lowest bit.
impl<T: Compact> Stored for Page<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.name.put(bytes);
        put_varint(self.values.len() as u64, bytes);
        for (last, (key, value)) in
            [&[0; 2]].into_iter().chain(self.values.keys()).zip(&self.values)
        {
            for step in [0, 1].map(|axis| key[axis].wrapping_sub(last[axis])) {
                put_varint(((step << 1 ^ step >> 31) as u32).into(), bytes);
            }
            T::put(value.as_ref(), bytes);
        }
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let (name, mut key, mut values) = (Stored::take(bytes)?, [0i32; 2], BTreeMap::new());
        for _ in 0..take_varint(bytes)? {
            for at in &mut key {
                let step = u32::try_from(take_varint(bytes)?).ok()?;
                *at = at.wrapping_add((step >> 1) as i32 ^ -((step & 1) as i32));
            }
            values.insert(key, T::take(bytes)?);
        }
        Some(Self { name, values })
    }
}

fn are_valid<T: Feature>(features: &BTreeMap<u64, Copies<T>>) -> bool {
    let mut check = Check::default();
    let total: u64 = features.values().map(|([count, _], _)| u64::from(*count)).sum();
    let mut given =
        features.iter().filter_map(|(identity, (_, feature))| Some((*identity, feature.as_ref()?)));
    given.clone().for_each(|(_, feature)| feature.check(&mut check));
    total <= limits::ZONES as u64
        && check.finish().is_ok()
        && given.all(|(identity, feature)| identity == feature.identity())
}

impl Records {
    /// A right hash does not prove that Sward wrote them.
    pub(super) fn are_valid(&self) -> bool {
        let is_patch = |Patch { columns, edits: Edits(edits), .. }: &Patch| {
            (1..=PATCH_SIDE).contains(columns) && edits.len().is_multiple_of(*columns as usize)
        };
        let is_group = |Group { planted, .. }: &Group| {
            let transforms: Vec<_> = planted.iter().map(|(transform, _)| *transform).collect();
            Survey::of(&transforms).is_ok()
                && Anchor::from_bytes(&anchor_of(planted).to_bytes()).is_ok()
        };
        self.patches.iter().all(is_patch)
            && are_valid(&self.zones)
            && are_valid(&self.keep_outs)
            && self.groups.values().flatten().all(is_group)
    }
}
