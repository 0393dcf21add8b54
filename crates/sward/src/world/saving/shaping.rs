//! Saves and loads zones, keep-outs, paint and the layers' removals.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::base::Check;
use crate::base::stored::{
    Stored, put_run, put_signed, put_varint, stored_fields, stored_variants, take_runs,
    take_signed, take_varint,
};
use crate::scatter::{
    CellSet, Overlays, PAINT_TILE, PaintTile, SparseGrids, UNPAINTED, cell_identity,
};
use crate::world::{
    MaskGrid, Preserved, RecordKey, Shape, ShapeCounts, ShapeRecord, ShapeSet, stands_for,
};
use crate::{Area, KeepOut, Layer, Mask, World, Zone, ZoneShape};

/// The records of all four. Each map is by the identity of a shape, a mask or a layer's cells.
#[derive(Default)]
pub(crate) struct Shaping {
    pub(crate) zones: BTreeMap<u64, ShapeRecord<Zone>>,
    pub(crate) keep_outs: BTreeMap<u64, ShapeRecord<KeepOut>>,
    pub(crate) paint: BTreeMap<u64, Page<PaintTile>>,
    pub(crate) cells: BTreeMap<u64, Page<CellSet>>,
}

/// The grid of each page in a `Shaping`, in the same order. Format 1 did not store these.
#[derive(Default)]
pub(crate) struct Grids {
    pub(crate) hexagonal: Vec<Option<bool>>,
    pub(super) masks: Vec<Option<MaskGrid>>,
}

/// Some tiles of one mask's paint, or some chunks of one layer's removals. A value of `None` means
/// that the tile or chunk has become empty.
pub(crate) struct Page<T> {
    pub(crate) name: Arc<str>,
    pub(crate) values: BTreeMap<[i32; 2], Option<T>>,
}

/// A list of numbers in ascending order.
pub(crate) struct Ids(pub(crate) Vec<u64>);

stored_fields! {
    Shaping { zones, keep_outs, paint, cells }
    Grids { hexagonal, masks }
}

stored_variants!(Area { 0 => Circle(center, radius), 1 => Rect(rect), 2 => Polygon(points), 3 => Path(points, width), 4 => Along(name, width) });

/// Stands before the area of a whole keep-out. No area begins with this byte.
const WHOLE: u8 = 0xff;

impl Stored for KeepOut {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.name.put(bytes);
        bytes.extend(self.whole.then_some(WHOLE));
        self.area.put(bytes);
        self.layers.put(bytes);
        self.feather.put(bytes);
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let name = Stored::take(bytes)?;
        let whole = bytes.strip_prefix(&[WHOLE]).map(|rest| *bytes = rest).is_some();
        let (area, (layers, feather)) = Stored::take(bytes)?;
        Some(Self { name, area, layers, feather, whole })
    }
}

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
            Area::Circle(..) | Area::Along(..) => return None,
        };
        Some(Self { shape, tags: Stored::take(bytes)? })
    }
}

/// Stores a page's value, or its absence, in few bytes.
pub(crate) trait Compact: Sized {
    fn put(value: Option<&Self>, bytes: &mut Vec<u8>);
    fn take(bytes: &mut &[u8]) -> Option<Option<Self>>;
}

impl Compact for PaintTile {
    fn put(tile: Option<&Self>, bytes: &mut Vec<u8>) {
        let texels = tile.map_or([UNPAINTED; _], |tile| tile.texels);
        texels.chunk_by(u16::eq).for_each(|run| put_run(run.len(), &run[0], bytes));
    }
    fn take(bytes: &mut &[u8]) -> Option<Option<Self>> {
        let mut texels = [UNPAINTED; (PAINT_TILE * PAINT_TILE) as usize];
        for (run, texel) in take_runs(texels.len(), bytes)? {
            texels[run].fill(texel);
        }
        Some(Self::new(texels))
    }
}

/// Cells are stored as the indices at which a run of removed cells starts or ends.
impl Compact for CellSet {
    fn put(cells: Option<&Self>, bytes: &mut Vec<u8>) {
        let (mut turns, mut carry) = (Vec::new(), 0);
        for (first, &word) in (0..).step_by(64).zip(cells.iter().flat_map(|cells| &cells.0)) {
            let mut differing = word ^ (word << 1 | std::mem::replace(&mut carry, word >> 63));
            while differing != 0 {
                turns.push(first + u64::from(differing.trailing_zeros()));
                differing &= differing - 1;
            }
        }
        Ids(turns).put(bytes);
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

/// Ids are stored as their count, and then the difference of each from the one before.
impl Stored for Ids {
    fn put(&self, bytes: &mut Vec<u8>) {
        put_varint(self.0.len() as u64, bytes);
        let previous = [&0].into_iter().chain(&self.0);
        previous.zip(&self.0).for_each(|(last, id)| put_varint(id - last, bytes));
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let mut last = 0u64;
        let mut next =
            |bytes: &mut &[u8]| last.checked_add(take_varint(bytes)?).inspect(|&id| last = id);
        (0..take_varint(bytes)?).map(|_| next(bytes)).collect::<Option<_>>().map(Self)
    }
}

/// Each key is stored as the difference from the one before.
impl<T: Compact> Stored for Page<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.name.put(bytes);
        put_varint(self.values.len() as u64, bytes);
        let previous = [&[0; 2]].into_iter().chain(self.values.keys());
        for (last, (key, value)) in previous.zip(&self.values) {
            (0..2).for_each(|axis| put_signed(key[axis].wrapping_sub(last[axis]), bytes));
            T::put(value.as_ref(), bytes);
        }
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let (name, mut key, mut values) = (Stored::take(bytes)?, [0i32; 2], BTreeMap::new());
        for _ in 0..take_varint(bytes)? {
            for at in &mut key {
                *at = at.wrapping_add(take_signed(bytes)?);
            }
            values.insert(key, T::take(bytes)?);
        }
        Some(Self { name, values })
    }
}

pub(super) fn are_valid<T: Shape>(shapes: &BTreeMap<u64, ShapeRecord<T>>) -> bool {
    let mut check = Check::default();
    let total: u64 = shapes.values().map(|([count, _], _)| u64::from(*count)).sum();
    let mut given =
        shapes.iter().filter_map(|(identity, (_, shape))| Some((*identity, shape.as_ref()?)));
    given.clone().for_each(|(_, shape)| shape.check(&mut check));
    total <= T::LIMIT as u64
        && check.finish().is_ok()
        && given.all(|(identity, shape)| identity == shape.identity())
}

impl Shaping {
    pub(crate) fn is_valid(&self) -> bool {
        are_valid(&self.zones) && are_valid(&self.keep_outs)
    }

    pub(crate) fn is_empty(&self) -> bool {
        let Self { zones, keep_outs, paint, cells } = self;
        zones.is_empty() && keep_outs.is_empty() && paint.is_empty() && cells.is_empty()
    }
}

impl Grids {
    pub(crate) fn of(shaping: &Shaping, Preserved { hexagonal, paint, .. }: &Preserved) -> Self {
        Self {
            hexagonal: shaping.cells.keys().map(|key| hexagonal.get(key).copied()).collect(),
            masks: shaping.paint.keys().map(|key| paint.grids.get(key).copied()).collect(),
        }
    }
}

/// Makes a page with all the values of each grid that has any, and whose identity `is_wanted`.
pub(super) fn pages_of<T: Clone>(
    sheets: &SparseGrids<T>,
    is_wanted: impl Fn(u64) -> bool,
) -> BTreeMap<u64, Page<T>> {
    let mut pages = BTreeMap::new();
    for (identity, key) in sheets.keys().filter(|&(identity, _)| is_wanted(identity)) {
        copy_value(sheets, identity, key, &mut pages);
    }
    pages
}

fn copy_value<T: Clone>(
    sheets: &SparseGrids<T>,
    identity: u64,
    key: [i32; 2],
    pages: &mut BTreeMap<u64, Page<T>>,
) {
    let Some(sheet) = sheets.grid(identity) else { return };
    let empty = || Page { name: sheet.name.clone(), values: BTreeMap::new() };
    pages.entry(identity).or_insert_with(empty).values.insert(key, sheet.get(key).cloned());
}

pub(super) fn apply_copies<T: Shape>(
    all: BTreeMap<u64, ShapeRecord<T>>,
    shapes: &mut ShapeSet<T>,
    overlays: &mut Overlays,
    check: &mut Check,
) {
    let (mut changed, mut past_limits) = (0, 0);
    for (identity, ([left, authored], shape)) in all {
        changed += usize::from(left < authored && shapes.authored(identity) == 0);
        let counts = ShapeCounts { left: left as usize, authored: authored as usize };
        past_limits += shapes.set_record(identity, counts, shape, overlays);
    }
    let name = T::NAME;
    if past_limits > 0 {
        let cause = format!("{past_limits} are past a limit; they are kept, but do not show");
        check.warn(name, format!("`{name}`: {cause}"));
    }
    if changed > 0 {
        check.warn(name, format!("`{name}`: play had removed {changed} that the rules have since changed or dropped; any that they changed are back"));
    }
}

impl World {
    /// Returns the records of some zones, keep-outs and tiles of paint, for a delta.
    pub(crate) fn shaping_records(&self, keys: &BTreeSet<RecordKey>) -> Shaping {
        let mut all = Shaping::default();
        for key in keys {
            match *key {
                RecordKey::Zone(id) => all.zones.extend([(id, self.zones.record(id))]),
                RecordKey::KeepOut(id) => all.keep_outs.extend([(id, self.keep_outs.record(id))]),
                RecordKey::Paint(id, key) => {
                    copy_value(&self.overlays.paint, id, key, &mut all.paint);
                }
                _ => {}
            }
        }
        all
    }

    /// Undoes all paint and layer removals before a load. It also undoes the play on zones and
    /// keep-outs that the save has no record for. Those that it has a record for keep their ids.
    pub(crate) fn forget_shaping(&mut self, Shaping { zones, keep_outs, .. }: &Shaping) {
        self.zones.reset(|identity| zones.contains_key(identity), &mut self.overlays);
        self.keep_outs.reset(|identity| keep_outs.contains_key(identity), &mut self.overlays);
        self.overlays.paint = Default::default();
        self.stream.set_overlays(&self.overlays);
        for (identity, sheet) in self.overlays.removed.clone().iter() {
            let values = sheet.keys().into_iter().map(|key| (key, None)).collect();
            self.apply_removals(identity, Page { name: sheet.name.clone(), values });
        }
        self.preserved.hexagonal.clear();
        self.preserved.paint = Default::default();
    }

    fn warn_of_unmatched_shaping(&self, shaping: &Shaping, check: &mut Check) {
        let Shaping { keep_outs, cells, .. } = shaping;
        let rules = &self.rules;
        for (identity, Page { name, .. }) in cells {
            let cause = match rules.layer_index(name).map(|index| &rules.layers[index]) {
                Ok(layer) if cell_identity(rules.seed, layer) == *identity => continue,
                Ok(_) => "has another seed, pattern or spacing",
                Err(_) => "is gone",
            };
            let effect = "its removals are kept but remove nothing";
            check.warn("layers", format!("layer {name:?} {cause}, so {effect}"));
        }
        let named =
            keep_outs.values().flat_map(|(_, one)| one).flat_map(|keep_out| &keep_out.layers);
        for key in named.filter(|key| rules.layer_named(key).is_none()).collect::<BTreeSet<_>>() {
            check.warn("keep_outs", format!("layer {key:?} is gone, but keep-outs still name it"));
        }
    }

    fn apply_paint(
        &mut self,
        pages: BTreeMap<u64, Page<PaintTile>>,
        grids: &[Option<MaskGrid>],
        check: &mut Check,
    ) {
        self.drop_resampled_paint();
        let mut painted = Vec::new();
        for (at, (identity, Page { name, values })) in pages.into_iter().enumerate() {
            let own = self.rules.mask(&name).map(MaskGrid::of);
            let mut known = own.into_iter().chain(grids.get(at).copied().flatten());
            let grid = known.find(|grid| grid.belongs_to(&name, identity));
            self.preserved.paint.grids.extend(grid.map(|grid| (identity, grid)));
            painted.extend(values.values().any(Option::is_some).then(|| (identity, name.clone())));

            let paint = &mut self.overlays.paint;
            values.into_iter().for_each(|(key, tile)| paint.set(identity, &name, key, tile));
            self.stream.set_overlays(&self.overlays);
        }
        self.resample_paint();
        for (identity, name) in painted {
            let cause = match self.rules.mask(&name).map(Mask::identity) {
                Some(own) if own == identity => continue,
                Some(own) if self.preserved.paint.originals.get(&own) == Some(&identity) => {
                    "has another origin or spacing, so its paint is resampled to it"
                }
                Some(_) => "has another origin or spacing, so its paint is kept but does not show",
                None => "is gone, so its paint is kept but does not show",
            };
            check.warn("masks", format!("mask {name:?} {cause}"));
        }
    }

    /// Replaces the short form of a layer's key with the key, where the rules have that layer.
    fn expand_layer_keys(&self, pages: &mut BTreeMap<u64, Page<CellSet>>) {
        for Page { name, .. } in pages.values_mut().filter(|page| page.name.contains('~')) {
            let mut keys = self.rules.layers.iter().map(Layer::key);
            if let Some(key) = keys.find(|key| stands_for(name, key)) {
                *name = key.into();
            }
        }
    }

    pub(crate) fn apply_shaping(&mut self, mut shaping: Shaping, grids: &Grids, check: &mut Check) {
        self.expand_layer_keys(&mut shaping.cells);
        self.warn_of_unmatched_shaping(&shaping, check);
        let Shaping { zones, keep_outs, paint, cells } = shaping;
        if !zones.is_empty() || !keep_outs.is_empty() {
            apply_copies(zones, &mut self.zones, &mut self.overlays, check);
            apply_copies(keep_outs, &mut self.keep_outs, &mut self.overlays, check);
            self.stream.set_overlays(&self.overlays);
        }
        if !paint.is_empty() {
            self.apply_paint(paint, &grids.masks, check);
        }
        for (at, (identity, page)) in cells.into_iter().enumerate() {
            let named = self.rules.layer_named(&page.name);
            let own = named.filter(|own| cell_identity(self.rules.seed, own) == identity);
            let saved = grids.hexagonal.get(at).copied().flatten();
            let is_hex = own.map(Layer::has_hex_ids).or(saved);
            self.preserved.hexagonal.extend(is_hex.map(|is_hex| (identity, is_hex)));
            self.apply_removals(identity, page);
        }
    }

    fn apply_removals(&mut self, identity: u64, Page { name, values }: Page<CellSet>) {
        let removed = &mut self.overlays.removed;
        values.iter().for_each(|(&key, &cells)| removed.set(identity, &name, key, cells));
        self.stream.set_removals(&self.overlays, identity, values.into_keys(), self.clock.now());
    }
}
