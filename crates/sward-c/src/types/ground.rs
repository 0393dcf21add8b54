//! The ground: its definition, its samples and its changes.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::{Ground, GroundDef, Surface};

use super::values::{SwardSamples, SwardVec2, SwardVec3f};
use crate::abi::{Definition, Growing, Outcome, array, choice, invalid};

/// How the ground's surface is interpolated inside each quad of four samples. It must match how
/// your engine draws the terrain, or grass will float on slopes.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "only C constructs these values")]
#[repr(u32)]
pub enum SwardSurface {
    /// Two triangles, split from the corner with the lowest X and Z to the opposite corner.
    Triangles = 0,
    /// Two triangles, split along the other diagonal.
    TrianglesFlipped = 1,
    /// A checkerboard of both. A quad is flipped if the sum of its column and its row is odd.
    TrianglesAlternating = 2,
    /// One curved patch, interpolated bilinearly.
    Bilinear = 3,
}

pub(crate) const SURFACES: [(SwardSurface, Surface); 4] = [
    (SwardSurface::Triangles, Surface::Triangles),
    (SwardSurface::TrianglesFlipped, Surface::TrianglesFlipped),
    (SwardSurface::TrianglesAlternating, Surface::TrianglesAlternating),
    (SwardSurface::Bilinear, Surface::Bilinear),
];

/// The ground of a new world: a heightfield, or an endless flat plain.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardGroundDef {
    /// The size of this struct in bytes, which `sward_ground_def_init` sets.
    pub size: u32,
    /// How the surface is interpolated between samples. Default: `SWARD_SURFACE_TRIANGLES`.
    pub surface: MaybeUninit<SwardSurface>,
    /// The distance between samples along X and along Z, in meters. Default: 1.
    pub spacing: SwardVec2,
    /// The world position of the first sample, in meters. Default: (0, 0).
    pub origin: SwardVec2,
    /// The number of samples along X. Default: 0. If `rows` is 0 too, the ground is an endless
    /// plain.
    pub columns: u32,
    /// The number of samples along Z. Default: 0.
    pub rows: u32,
    /// All `columns * rows` heights in meters, one row after another. Default: none. A heightfield
    /// with no heights starts unloaded, and you stream it in with `sward_world_load_heights`.
    pub heights: *const f32,
    /// The number of elements in `heights`.
    pub heights_count: usize,
    /// The height of an endless plain, in meters. It must be 0 for a heightfield. Default: 0.
    pub flat_height: f64,
    /// Whether there is no ground at all, for a world in which everything grows on surfaces. The
    /// other fields are then ignored. Default: false.
    pub is_absent: bool,
}

impl Growing for SwardGroundDef {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, is_absent);
}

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
            is_absent: false,
        }
    }
}

impl SwardGroundDef {
    /// # Safety
    /// Unless it is null, `heights` must point to `heights_count` values.
    pub(crate) unsafe fn ground(&self) -> Outcome<Ground> {
        if self.is_absent {
            return Ok(Ground::none());
        }
        let (mut def, size @ [columns, rows]) = (GroundDef::default(), [self.columns, self.rows]);
        def.surface = SURFACES[choice(self.surface, "ground.surface")? as usize].1;
        (def.spacing, def.origin) = (self.spacing.into(), self.origin.into());
        // SAFETY: this function's own requirement covers it.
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

/// The layout of a world's ground, and the state of its undo history.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardGround {
    /// The distance between samples along X and along Z, in meters.
    pub spacing: SwardVec2,
    /// The world position of the first sample, in meters.
    pub origin: SwardVec2,
    /// The number of samples along X, or 0 for an endless plain.
    pub columns: u32,
    /// The number of samples along Z, or 0 for an endless plain.
    pub rows: u32,
    /// How the surface is interpolated between samples.
    pub surface: SwardSurface,
    /// The number of edits that can be undone.
    pub undo_steps: u32,
    /// The number of undone edits that can be redone.
    pub redo_steps: u32,
}

impl Growing for SwardGround {}

/// The ground's height and normal at a point.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SwardGroundSample {
    /// The height, in meters.
    pub height: f32,
    /// The unit normal of the surface at that point. It is not smoothed between triangles.
    pub normal: SwardVec3f,
    /// Whether there is ground. It is false over a hole, beyond the edge, and where the ground is
    /// not loaded. The other fields are then 0.
    pub exists: bool,
}

/// A rectangle of the ground that has changed. Read its new heights with
/// `sward_world_read_heights`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardGroundChange {
    /// The samples that changed. They lie within one tile of 64 by 64 quads.
    pub samples: SwardSamples,
    /// Whether authored ground was loaded or unloaded here. If it is false, there were only edits.
    pub was_loaded: bool,
    /// Whether too much has changed to list. If so, this is the only entry and `samples` is empty,
    /// and you should read all of the ground again.
    pub is_everything: bool,
}
