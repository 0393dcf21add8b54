//! What a world keeps only so that it can write it to the next save.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::ground::EditPatch;
use crate::{Ground, GroundDef};

/// Saved data that does not fit this world as it is, or that only tools need.
#[derive(Clone, Default)]
pub(crate) struct Preserved {
    pub(crate) edits: Option<Arc<PreservedEdits>>,
    pub(crate) paint: PaintOrigins,
    /// The wind's snapshot from a loaded save, if this world has no wind.
    pub(crate) wind: Option<Arc<[u8]>>,
    /// Whether each layer's grid is hexagonal, by cell identity. A tool needs this to list the ids
    /// of a save's removals without a world.
    pub(crate) hexagonal: BTreeMap<u64, bool>,
}

/// Saved edits that were made on another grid, or that reach beyond this ground.
pub(crate) struct PreservedEdits {
    pub(crate) sheets: Vec<EditSheet>,
    /// The ground with only these edits on it. Any edit that differs from this was made after the
    /// load.
    pub(crate) shown: Ground,
}

/// All the edits that were made on one grid of samples.
#[derive(Clone)]
pub(crate) struct EditSheet {
    pub(crate) grid: SheetGrid,
    pub(crate) patches: Vec<EditPatch>,
}

#[derive(Clone, Copy)]
pub(crate) enum SheetGrid {
    Known(GroundDef),
    /// Format 1 stored only a hash of the grid.
    Hashed(u32),
}

/// Which grid each mask's paint was made on. Both maps are by the identity of a mask, which covers
/// its name and its grid.
#[derive(Clone, Default)]
pub(crate) struct PaintOrigins {
    pub(crate) grids: BTreeMap<u64, MaskGrid>,
    /// For paint that is a resampled copy, the identity of the original paint.
    pub(crate) originals: BTreeMap<u64, u64>,
}

/// The position and spacing of a mask's texels.
#[derive(Clone, Copy)]
pub(crate) struct MaskGrid {
    pub(crate) origin: [f64; 2],
    pub(crate) spacing: [f64; 2],
}
