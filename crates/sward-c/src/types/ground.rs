//! The ground: its definition, its samples and its changes.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::{Ground, GroundDef, Surface};

use super::values::{SwardSamples, SwardVec2, SwardVec3f};
use crate::abi::{Definition, Growing, Outcome, array, choice, invalid};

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

pub(crate) const SURFACES: [(SwardSurface, Surface); 4] = [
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
