//! What a world keeps from a loaded save only so that it can write it to the next save.

use std::collections::BTreeMap;

use crate::ground::EditPatch;
use crate::{Ground, GroundDef};

/// What a world holds only to save it again.
#[derive(Default)]
pub(crate) struct Preserved {
    pub(crate) edits: Option<PreservedEdits>,
    pub(crate) paint: PaintOrigins,
    /// The snapshot of a wind that this world lacks.
    pub(crate) wind: Option<Vec<u8>>,
    /// By the identity of a layer's cells, whether its grid is hexagonal, so that a tool can list
    /// their ids with no world.
    pub(crate) hexagonal: BTreeMap<u64, bool>,
}

/// The sheets that do not simply lie on the ground.
pub(crate) struct PreservedEdits {
    pub(crate) sheets: Vec<EditSheet>,
    /// The edits that they make on it. Whatever differs from those is later play.
    pub(crate) shown: Ground,
}

#[derive(Clone)]
pub(crate) struct EditSheet {
    pub(crate) grid: SheetGrid,
    pub(crate) patches: Vec<EditPatch>,
}

#[derive(Clone, Copy)]
pub(crate) enum SheetGrid {
    Known(GroundDef),
    /// Format 1 had only a [hash](grid_hash).
    Hashed(u32),
}

/// Each by the identity of a sheet of paint.
#[derive(Default)]
pub(crate) struct PaintOrigins {
    pub(crate) grids: BTreeMap<u64, MaskGrid>,
    /// For a resampled copy, its original.
    pub(crate) originals: BTreeMap<u64, u64>,
}

/// Where a mask's texels lie.
#[derive(Clone, Copy)]
pub(crate) struct MaskGrid {
    pub(crate) origin: [f64; 2],
    pub(crate) spacing: [f64; 2],
}
