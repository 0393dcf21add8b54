//! A rectangle of a terrain's samples, in the form that all kinds of terrain are read into.

use godot::prelude::*;
use sward::{Ground, GroundDef};

use crate::base::Result;

/// The side of the squares in which two versions of a sheet are compared.
const BLOCK: usize = 32;

/// Godot's packed arrays are copied on write, so keeping an old version costs nothing until the terrain
/// changes, and one that has not changed still has the same address.
#[derive(Clone)]
pub(super) struct Sheet {
    /// The column and the row of its first sample, counted from the origin of its [`Sheets`].
    pub(super) first: [i32; 2],
    pub(super) size: [usize; 2],
    /// A float for each sample.
    pub(super) heights: PackedByteArray,
    /// Terrain3D's word of bits for each sample, or nothing.
    pub(super) control: PackedByteArray,
    /// The factor and the term that turn its floats into meters.
    pub(super) to_meters: [f32; 2],
}

#[derive(Clone, Default)]
pub(super) struct Sheets {
    pub(super) def: GroundDef,
    pub(super) all: Vec<Sheet>,
}

/// The first column and row of a part of a sheet, and the ones after its last.
pub(super) type Block = [[usize; 2]; 2];

fn word(bytes: &[u8], index: usize) -> u32 {
    bytes.as_chunks().0.get(index).map_or(0, |&word| u32::from_le_bytes(word))
}

impl Sheet {
    pub(super) fn new(size: [usize; 2], heights: PackedByteArray, to_meters: [f32; 2]) -> Self {
        Self { first: [0; 2], size, heights, control: PackedByteArray::new(), to_meters }
    }

    pub(super) fn whole(&self) -> Block {
        [[0; 2], self.size]
    }

    fn indices(&self, [start, end]: Block) -> impl Iterator<Item = usize> + use<> {
        let columns = self.size[0];
        (start[1]..end[1]).flat_map(move |row| row * columns + start[0]..row * columns + end[0])
    }

    /// In meters, with a NaN for a hole.
    pub(super) fn heights_in(&self, block: Block) -> Vec<f32> {
        let (heights, control, [factor, term]) =
            (self.heights.as_slice(), self.control.as_slice(), self.to_meters);
        let height = |index| match word(control, index) >> 2 & 1 {
            0 => f32::from_bits(word(heights, index)) * factor + term,
            _ => f32::NAN,
        };
        self.indices(block).map(height).collect()
    }

    /// How much of one of Terrain3D's textures is painted at each sample, as its base or its overlay.
    pub(super) fn shares_in(&self, block: Block, texture: u32) -> Vec<f32> {
        let control = self.control.as_slice();
        let share = |bits: u32| {
            let blend = (bits >> 14 & 255) as f32 / 255.0;
            f32::from(bits >> 27 == texture) * (1.0 - blend)
                + f32::from(bits >> 22 & 31 == texture) * blend
        };
        self.indices(block).map(|index| share(word(control, index)).min(1.0)).collect()
    }

    /// The blocks that differ from an earlier version of the same size.
    pub(super) fn changes_from(&self, old: &Self) -> Vec<Block> {
        let pairs = [(&self.heights, &old.heights), (&self.control, &old.control)];
        let pairs = pairs.map(|(new, old)| (new.as_slice(), old.as_slice()));
        let pairs =
            Vec::from_iter(pairs.into_iter().filter(|(new, old)| !std::ptr::eq(*new, *old)));
        let [columns, rows] = if pairs.is_empty() { [0; 2] } else { self.size };
        let starts =
            (0..rows).step_by(BLOCK).flat_map(|z| (0..columns).step_by(BLOCK).map(move |x| [x, z]));
        let differs = |&[start, end]: &Block| {
            let bytes = |row: usize| 4 * (row * columns + start[0])..4 * (row * columns + end[0]);
            (start[1]..end[1]).any(|row| {
                pairs.iter().any(|(new, old)| new.get(bytes(row)) != old.get(bytes(row)))
            })
        };
        starts
            .map(|[x, z]| [[x, z], [columns.min(x + BLOCK), rows.min(z + BLOCK)]])
            .filter(differs)
            .collect()
    }
}

impl Sheets {
    pub(super) fn one(def: GroundDef, sheet: Sheet) -> Self {
        Self { def, all: vec![sheet] }
    }

    /// The first sample of the box around all sheets, and its size.
    pub(super) fn span(&self) -> ([i32; 2], [u32; 2]) {
        let first = [0, 1].map(|axis| self.all.iter().map(|it| it.first[axis]).min().unwrap_or(0));
        let end =
            |axis: usize| self.all.iter().map(|it| it.first[axis] + it.size[axis] as i32).max();
        (first, [0, 1].map(|axis| (end(axis).unwrap_or(0) - first[axis]) as u32))
    }

    /// Where a sheet's sample is in the ground.
    pub(super) fn in_ground(&self, sheet: &Sheet, sample: [usize; 2]) -> [i32; 2] {
        let first = self.span().0;
        [0, 1].map(|axis| sheet.first[axis] - first[axis] + sample[axis] as i32)
    }

    pub(super) fn has_layout_of(&self, other: &Self) -> bool {
        let layout = |it: &Sheet| (it.first, it.size, it.to_meters);
        self.def == other.def && self.all.iter().map(layout).eq(other.all.iter().map(layout))
    }

    /// Whatever no sheet covers is a hole.
    pub(super) fn ground(&self) -> Result<Ground> {
        let ((first, size), mut def) = (self.span(), self.def);
        def.origin =
            [0, 1].map(|axis| def.origin[axis] + f64::from(first[axis]) * def.spacing[axis]);
        let mut ground = Ground::empty(def, size)?;
        if self.all.len() > 1 {
            ground.edit().load_holes([0; 2], size)?;
        }
        for sheet in &self.all {
            let (at, heights) = (self.in_ground(sheet, [0; 2]), sheet.heights_in(sheet.whole()));
            ground.edit().load_heights_and_holes(at, sheet.size[0] as u32, &heights)?;
        }
        Ok(ground)
    }
}
