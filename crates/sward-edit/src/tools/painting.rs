//! Paints a mask.

use std::sync::Arc;

use crate::brush::Sweep;
use crate::error::check_within;
use crate::formats::gray_png;
use crate::limits::MASK_SIDE;
use crate::state::{Block, Canvas};
use crate::{Brush, Error, Level};

/// # Painting
impl Level {
    /// Paints a mask toward a value from 0 to 1, along the `line` from one `[x, z]` to another. That
    /// changes every layer that reads the mask. To change one layer, use [`paint`](Self::paint).
    ///
    /// Within one stroke the paint does not build up: a texel goes as far toward the value as the
    /// brush's greatest weight on it says. So the result does not depend on the frame rate.
    pub fn paint_mask(
        &mut self,
        mask: &str,
        value: f64,
        brush: Brush,
        line: [[f64; 2]; 2],
    ) -> Result<(), Error> {
        check_within("the value", value, [0.0, 1.0])?;
        self.open_canvas(mask)?;
        let Some((sweep, block)) = self.plan_paint(&self.canvases[mask], brush, line)? else {
            return Ok(());
        };
        self.in_stroke(|level| {
            let Self { stroke, canvases, revision, .. } = level;
            let Some((stroke, canvas)) = stroke.as_mut().zip(canvases.get_mut(mask)) else {
                return;
            };
            let before =
                stroke.step.paint.entry(mask.to_owned()).or_insert_with(|| canvas.tiles.clone());
            for (key, part) in sweep.tiles(block) {
                let (start, mut tile) = (canvas.tile(before, key), canvas.tile(&canvas.tiles, key));
                let texels = Arc::make_mut(&mut tile);
                for (at, weight) in part.points().map(|at| (at, sweep.weight(at))) {
                    let index = Block::of_tile(key).index(at);
                    let old = Canvas::value(start[index]);
                    let new = canvas.nearest(old + (value - old) * weight);
                    let gap = |texel| (Canvas::value(texel) - value).abs();
                    if weight > 0.0 && gap(new) < gap(texels[index]) {
                        texels[index] = new;
                    }
                }
                canvas.set_tile(key, tile);
            }
            *revision += 1;
        });
        Ok(())
    }

    /// Makes sure that one of the level's masks has a canvas.
    pub(super) fn open_canvas(&mut self, name: &str) -> Result<(), Error> {
        let mask =
            self.file.rules.mask(name).ok_or_else(|| sward::Error::UnknownMask(name.into()))?;
        if !self.canvases.contains_key(name) {
            let image = Self::image_name(&self.document, name);
            let header = image.and_then(|image| gray_png::header(&self.read(image)?));
            let entry = self.document.section("masks").and_then(|masks| masks.get(name));
            let is_stretched =
                image.is_some() && entry.and_then(|keys| keys.get("spacing")).is_none();
            let has_8_bits = header == Some((u8::MAX.into(), mask.size()));
            self.canvases
                .insert(name.to_owned(), Canvas::new(mask.clone(), has_8_bits, is_stretched));
        }
        Ok(())
    }

    /// Checks a brush, and finds the texels that it may change. Paint stays on the ground, unless the
    /// image reaches farther.
    pub(super) fn plan_paint(
        &self,
        canvas: &Canvas,
        brush: Brush,
        line: [[f64; 2]; 2],
    ) -> Result<Option<(Sweep, Block)>, Error> {
        let (mask, image) = (&canvas.base, Block::of_size(canvas.base.size()));
        let sweep = Sweep::new(brush, line, mask.origin, mask.spacing)?;
        let world = [-1.0, -1.0, 1.0, 1.0].map(|way| way * (sward::limits::COORDINATE - 1e4));
        let ground =
            Block::around(self.ground().extent().unwrap_or(world), mask.origin, mask.spacing);
        let grown = image.map_or(ground, |image| image.union(ground));
        let allowed = image.filter(|_| canvas.is_stretched).unwrap_or(grown);
        let Some(block) = sweep.block().intersection(&allowed) else { return Ok(None) };

        let painted = canvas.rough_bounds().and_then(|bounds| bounds.intersection(&allowed));
        let size = painted.map_or(block, |painted| painted.union(block)).size();
        if (0..2).any(|axis| size[axis] > MASK_SIDE.max(mask.size()[axis])) {
            let ([columns, rows], name) = (size, &mask.name);
            return Err(Error::Refused(format!(
                "the mask {name:?} would have {columns} by {rows} texels, but painting can grow a side \
                 only to {MASK_SIDE}; give it a wider `spacing`"
            )));
        }
        Ok(Some((sweep, block)))
    }
}
