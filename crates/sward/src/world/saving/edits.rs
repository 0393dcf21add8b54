//! Saves and loads the ground's edits.
//!
//! A save has one *sheet* of edits for each grid that the player has edited on, oldest first. A
//! sheet that does not fit the ground is shown as well as possible, and is saved again unchanged.

use std::sync::Arc;

use crate::base::stored::{
    Stored, put_run, put_varint, stored_fields, stored_variants, take_runs, take_varint,
};
use crate::base::{Check, Hash};
use crate::ground::{EditPatch, PatchSample};
use crate::math::Block;
use crate::world::{EditSheet, PreservedEdits, SheetGrid};
use crate::{Ground, GroundDef, ProblemKind, SampleEdit, Surface, World, limits};

/// To find the grid of a save of format 1, origins up to this many samples away are tried.
const SHIFTS: i32 = 8192;

stored_fields! {
    EditSheet { grid, patches }
    GroundDef { spacing, origin, surface }
}

stored_variants!(SheetGrid { 0 => Known(def), 1 => Hashed(hash) });
stored_variants!(Surface { 0 => Triangles, 1 => TrianglesFlipped, 2 => TrianglesAlternating, 3 => Bilinear });

/// These bits make up a sample's kind. `RESET` and `RIM` exist only in format 2.
const NEW_HEIGHT: u8 = 1;
const CUT: u8 = 2;
const RESET: u8 = 4;
const RIM: u8 = 8;

fn kind_of(PatchSample { edit, rim }: PatchSample) -> u8 {
    let own = edit.map_or(0, |edit| match edit.is_none() {
        true => RESET,
        false => {
            (u8::from(edit.new_height().is_some()) * NEW_HEIGHT) | (u8::from(edit.is_cut()) * CUT)
        }
    });
    own | (u8::from(rim.is_some()) * RIM)
}

/// Makes a sample of a kind, and reads its height if that kind has one.
fn take_sample(kind: u8, bytes: &mut &[u8]) -> Option<PatchSample> {
    let height = match kind & (NEW_HEIGHT | RIM) {
        0 => None,
        NEW_HEIGHT | RIM => Some(f32::take(bytes).filter(|h| h.abs() <= limits::HEIGHT as f32)?),
        _ => return None,
    };
    let edit = SampleEdit::new(height.filter(|_| kind & NEW_HEIGHT != 0), kind & CUT != 0);
    let rim = height.filter(|_| kind & RIM != 0);
    (kind < 16).then_some(PatchSample { edit: (kind & !RIM != 0).then_some(edit), rim })
}

/// A patch is stored as its position, its samples' kinds in run-length encoding, and then the
/// heights of the samples that have one. The samples that it does not list are of kind 0.
impl Stored for EditPatch {
    fn put(&self, bytes: &mut Vec<u8>) {
        let Self { block, authored_hash, samples } = self;
        (block.first, (block.size[0] as u32, *authored_hash)).put(bytes);
        put_varint(block.area() as u64, bytes);
        let mut end = 0;
        for run in samples.chunk_by(|a, b| a.0 + 1 == b.0 && kind_of(a.1) == kind_of(b.1)) {
            let (start, first) = (usize::from(run[0].0), run[0].1);
            put_run(start - end, &0u8, bytes);
            put_run(run.len(), &kind_of(first), bytes);
            end = start + run.len();
        }
        put_run(block.area() - end, &0u8, bytes);
        let heights = samples.iter().filter_map(|(_, one)| one.new_height().or(one.rim));
        heights.for_each(|height| height.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let (first, (columns, authored_hash)): (_, (u32, _)) = Stored::take(bytes)?;
        let (columns, count) = (columns as usize, usize::try_from(take_varint(bytes)?).ok()?);
        let is_a_tile = (1..=Self::MOST_COLUMNS).contains(&columns)
            && count.is_multiple_of(columns)
            && (1..=Self::MOST_COLUMNS).contains(&(count / columns));
        let block = is_a_tile.then(|| Block { first, size: [columns, count / columns] })?;
        let runs = take_runs::<u8>(count, bytes)?.into_iter().filter(|(_, kind)| *kind != 0);
        let kinds = runs.flat_map(|(run, kind)| run.map(move |at| (at as u16, kind)));
        let samples = kinds.map(|(at, kind)| Some((at, take_sample(kind, bytes)?)));
        Some(Self { block, authored_hash, samples: samples.collect::<Option<_>>()? })
    }
}

pub(super) fn grid_hash(def: &GroundDef) -> u32 {
    Hash::new().numbers(&def.origin).numbers(&def.spacing).finish() as u32
}

/// Searches for the grid that has a hash, among those from which the current grid is commonly made:
/// by growing or cropping the map along one or both axes, or by doubling or halving its spacing
/// once or twice.
fn earlier_grid(hash: u32, now: GroundDef) -> Option<GroundDef> {
    let respaced = [1.0, 2.0, 0.5, 4.0, 0.25].into_iter().flat_map(|factor| {
        let spacing = now.spacing.map(|meters| factor * meters);
        [now.origin, [0.0; 2]].map(|origin| GroundDef { origin, spacing, ..now })
    });
    let shifts = (-SHIFTS..=SHIFTS).flat_map(|by| [[by, 0], [0, by], [by, by]]);
    let shifted = shifts.map(|by| GroundDef {
        origin: [0, 1].map(|axis| now.origin[axis] + f64::from(by[axis]) * now.spacing[axis]),
        ..now
    });
    respaced.chain(shifted).find(|def| grid_hash(def) == hash && Ground::flat(*def, 0.0).is_ok())
}

impl EditSheet {
    pub(crate) fn is_valid(&self) -> bool {
        !matches!(self.grid, SheetGrid::Known(def) if Ground::flat(def, 0.0).is_err())
    }

    fn has_grid_of(&self, ground: &Ground) -> bool {
        let own = ground.def();
        matches!(self.grid, SheetGrid::Known(def) if (def.origin, def.spacing) == (own.origin, own.spacing))
    }

    /// Applies the sheet on top of a ground's edits. Returns a warning if it does not fit exactly.
    fn show_on(&self, ground: &mut Ground) -> Option<String> {
        let tiles = self.patches.len();
        match self.grid {
            _ if self.has_grid_of(ground) => {
                self.patches.iter().for_each(|patch| ground.apply_patch(patch));
                let beyond = self.patches.iter().filter(|patch| !ground.holds(patch)).count();
                let cause = "edited tiles reach beyond the ground; what lies beyond is kept";
                (beyond > 0).then(|| format!("{beyond} {cause}"))
            }
            SheetGrid::Known(from) if ground.can_resample(&from) => {
                self.patches.iter().for_each(|patch| ground.apply_resampled_patch(patch, &from));
                Some(format!(
                    "the ground has another origin or spacing, so {tiles} edited tiles are resampled to it; the originals are kept"
                ))
            }
            _ => Some(format!(
                "the ground has another origin or spacing, to which {tiles} edited tiles cannot be resampled; they are kept, but do not show"
            )),
        }
    }
}

/// The sheets to save: the preserved ones, and on top of them the edits that were made since.
pub(super) fn edit_sheets(ground: &Ground, preserved: Option<&PreservedEdits>) -> Vec<EditSheet> {
    let (mut sheets, patches) = match preserved {
        Some(PreservedEdits { sheets, shown }) => (sheets.clone(), ground.patches_over(shown)),
        None => (Vec::new(), ground.patches_over(&ground.blank())),
    };
    let grid = SheetGrid::Known(ground.def());
    sheets.extend((!patches.is_empty()).then_some(EditSheet { grid, patches }));
    sheets
}

impl World {
    /// Replaces all the ground's edits with a save's.
    pub(crate) fn load_edits(&mut self, mut sheets: Vec<EditSheet>, check: &mut Check) {
        let ground = &mut self.ground;
        for sheet in &mut sheets {
            if let SheetGrid::Hashed(hash) = sheet.grid {
                sheet.grid = earlier_grid(hash, ground.def()).map_or(sheet.grid, SheetGrid::Known);
            }
            let own = if sheet.has_grid_of(ground) { &sheet.patches[..] } else { &[] };
            let changed = ground.on_other_heights(own);
            if let Some([column, row]) = changed.first().map(|patch| patch.block.first) {
                let first = format!("the first at column {column}, row {row}");
                let place = format!("{} edited tiles, {first}", changed.len());
                check.warn_of(ProblemKind::GroundDiffers, "ground", format!("the authored ground has changed under {place}; the edits keep their heights"));
            }
        }

        // Patches that fit become ordinary edits, unless a sheet that must be preserved lies on top
        // of them.
        let fits = |sheet: &EditSheet| {
            sheet.has_grid_of(ground) && sheet.patches.iter().all(|patch| ground.holds(patch))
        };
        let own = match &mut sheets[..] {
            all if all.iter().all(fits) => {
                sheets.drain(..).flat_map(|sheet| sheet.patches).collect()
            }
            [.., top] if top.has_grid_of(ground) => {
                top.patches.extract_if(.., |patch| ground.holds(patch)).collect()
            }
            _ => Vec::new(),
        };
        sheets.retain(|sheet| !sheet.patches.is_empty());

        let mut shown = ground.blank();
        for cause in sheets.iter().filter_map(|sheet| sheet.show_on(&mut shown)) {
            check.warn_of(ProblemKind::GroundDiffers, "ground", cause);
        }
        let mut loaded = ground.with_edits_of(&shown);
        own.iter().for_each(|patch| loaded.apply_patch(patch));
        ground.replace_edits(loaded);
        self.preserved.edits =
            (!sheets.is_empty()).then(|| Arc::new(PreservedEdits { sheets, shown }));
    }
}
