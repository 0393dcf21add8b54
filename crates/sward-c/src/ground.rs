//! The ground: making it, reading it, and hearing of its changes.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::{Ground, GroundDef, Surface, TileChange};

use crate::abi::{
    Definition, Growing, Lending, Outcome, SwardResult, answer, array, array_mut, choice, fill,
    finite, initialize, invalid, write_sized,
};
use crate::lifetime::{SwardWorld, change, read};
use crate::values::{SwardSamples, SwardVec2, SwardVec3f};

/// How a quad of four samples is filled in. It must match what the engine draws, or grass floats.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "C makes them")]
#[repr(u32)]
pub enum SwardSurface {
    /// Split from its corner of lowest X and Z to the opposite one.
    Triangles = 0,
    /// Split along the other diagonal.
    TrianglesFlipped = 1,
    /// The first where its column and row add up to an even number, and the second elsewhere.
    TrianglesAlternating = 2,
    /// One curved patch.
    Bilinear = 3,
}

const SURFACES: [(SwardSurface, Surface); 4] = [
    (SwardSurface::Triangles, Surface::Triangles),
    (SwardSurface::TrianglesFlipped, Surface::TrianglesFlipped),
    (SwardSurface::TrianglesAlternating, Surface::TrianglesAlternating),
    (SwardSurface::Bilinear, Surface::Bilinear),
];

/// A heightfield, or an endless plain.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardGroundDef {
    pub size: u32,
    pub surface: MaybeUninit<SwardSurface>,
    /// Meters between samples. Default: 1.
    pub spacing: SwardVec2,
    /// Where the first sample is.
    pub origin: SwardVec2,
    /// Default: 0 for both, which is an endless plain.
    pub columns: u32,
    pub rows: u32,
    /// All of a heightfield, row after row. Default: none, to load it in parts later.
    pub heights: *const f32,
    pub heights_count: usize,
    /// The plain's.
    pub flat_height: f64,
}

impl Growing for SwardGroundDef {}

impl Definition for SwardGroundDef {
    fn defaults() -> Self {
        let GroundDef { spacing, origin, .. } = GroundDef::default();
        Self {
            size: 0,
            surface: MaybeUninit::new(SwardSurface::Triangles),
            spacing: spacing.into(),
            origin: origin.into(),
            columns: 0,
            rows: 0,
            heights: std::ptr::null(),
            heights_count: 0,
            flat_height: 0.0,
        }
    }
}

impl SwardGroundDef {
    /// # Safety
    /// Its heights must be as the header's rule for arrays has it.
    pub(crate) unsafe fn ground(&self) -> Outcome<Ground> {
        let (mut def, size @ [columns, rows]) = (GroundDef::default(), [self.columns, self.rows]);
        def.surface = SURFACES[choice(self.surface, "ground.surface")? as usize].1;
        (def.spacing, def.origin) = (self.spacing.into(), self.origin.into());
        // SAFETY: the caller's promise.
        Ok(match unsafe { array(self.heights, self.heights_count, "ground.heights")? } {
            [] if size == [0; 2] => Ground::flat(def, self.flat_height)?,
            _ if self.flat_height != 0.0 => {
                return Err(invalid(
                    "`ground.flat_height` is for a plain, which has no columns and rows",
                ));
            }
            [] => Ground::empty(def, size)?,
            heights => {
                SwardSamples { column: 0, row: 0, columns, rows }.check_count(heights.len())?;
                Ground::from_heights(def, columns, heights)?
            }
        })
    }
}

/// Where a world's samples lie, as in `SwardGroundDef`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardGround {
    pub spacing: SwardVec2,
    pub origin: SwardVec2,
    /// 0 for an endless plain.
    pub columns: u32,
    pub rows: u32,
    pub surface: SwardSurface,
    /// How many steps can be undone.
    pub undo_steps: u32,
    pub redo_steps: u32,
}

impl Growing for SwardGround {}

/// The ground at a point.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SwardGroundSample {
    pub height: f32,
    /// The surface's own, unsmoothed.
    pub normal: SwardVec3f,
    /// False over a hole, beyond the edge and where it is not loaded. The rest is then zero.
    pub exists: bool,
}

/// A part of the ground that has changed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardGroundChange {
    /// They lie within one tile of 64 by 64 quads.
    pub samples: SwardSamples,
    /// Whether authored ground was loaded or unloaded here. If not, there were only edits.
    pub was_loaded: bool,
    /// Whether too much has changed to list. Then this is the only one: read all the ground anew.
    pub is_everything: bool,
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_ground_def_init(
    out: *mut SwardGroundDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: the header's rule for sizes.
    unsafe { initialize(out, out_size) }
}

/// Where its samples lie.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_ground(
    world: Option<&SwardWorld>,
    out: *mut SwardGround,
    out_size: usize,
) -> SwardResult {
    read(world, |own| {
        let ground = own.world.ground();
        let (def, [columns, rows]) = (ground.def(), ground.size().unwrap_or_default());
        let surface =
            SURFACES.iter().find(|(_, known)| *known == def.surface).unwrap_or(&SURFACES[0]).0;
        let [undo_steps, redo_steps] = ground.undo_steps().map(|count| count as u32);
        let ground = SwardGround {
            spacing: def.spacing.into(),
            origin: def.origin.into(),
            columns,
            rows,
            surface,
            undo_steps,
            redo_steps,
        };
        // SAFETY: the header's rule for sizes.
        unsafe { write_sized(out, out_size, &ground) }
    })
}

/// The current ground at a point, exactly as plants stand on it.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_sample_ground(
    world: Option<&SwardWorld>,
    at: SwardVec2,
    out: Option<&mut MaybeUninit<SwardGroundSample>>,
) -> SwardResult {
    read(world, |own| {
        let sample = own.world.ground().sample(named!(finite, at));
        let sample = sample.map(|found| SwardGroundSample {
            height: found.height,
            normal: found.normal.into(),
            exists: true,
        });
        answer(out, || Ok(sample.unwrap_or_default()))
    })
}

/// The current heights of a rectangle, row after row. A hole, or a sample that is not loaded, is a NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_read_heights(
    world: Option<&SwardWorld>,
    samples: SwardSamples,
    heights: *mut MaybeUninit<f32>,
    heights_count: usize,
) -> SwardResult {
    read(world, |own| {
        samples.check_count(heights_count)?;
        // SAFETY: the header's rule for arrays.
        let room = unsafe { named!(array_mut, heights, heights_count) };
        fill(room, own.world.ground().heights(samples.first(), samples.size())?.into_iter())
            .map(drop)
    })
}

/// What has changed since the last such call, for a terrain or its physics to follow. The first call
/// gives all that has an edit. The list lasts until the next.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_take_ground_changes(
    world: Option<&mut SwardWorld>,
    out: Option<&mut MaybeUninit<*const SwardGroundChange>>,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    let change_of = |TileChange { first: [column, row], size: [columns, rows], loaded, .. }| {
        SwardGroundChange {
            samples: SwardSamples { column, row, columns, rows },
            was_loaded: loaded,
            is_everything: false,
        }
    };
    change(world, |own| {
        let (out, ground) = (Lending::to(out, out_count)?, own.world.ground());
        let (tiles, is_everything) = match &mut own.cursor {
            Some(cursor) => cursor
                .read()
                .map(|changes| (changes.tiles, changes.fell_behind))
                .unwrap_or_default(),
            None => {
                own.cursor = Some(ground.cursor());
                (ground.edited_tiles(), false)
            }
        };
        let everything =
            SwardGroundChange { samples: SwardSamples::default(), was_loaded: true, is_everything };
        own.ground_changes.clear();
        own.ground_changes
            .extend(tiles.into_iter().map(change_of).chain(is_everything.then_some(everything)));
        out.give(&own.ground_changes)
    })
}
