//! The calls that change a running world's zones, keep-outs and paint.

use crate::base::Check;
use crate::math::{Block, Rect};
use crate::rules::{FULL, check_texels, texel_of};
use crate::scatter::{AreaPiece, MaskReader, PAINT_TILE, PaintTile, UNPAINTED};
use crate::world::RecordKey;
use crate::{Error, KeepOut, KeepOutId, Mask, World, Zone, ZoneId, limits};

/// # Zones, keep-outs and paint
///
/// A change regrows only the chunks under it, and counts as play: saves and deltas store how the
/// zones and keep-outs differ from those in the rules. An id stays valid through a load, as long as
/// its zone or keep-out still exists.
///
/// Paint covers a mask's image. It stays at the same place in the world as long as the mask keeps
/// its name.
impl World {
    /// Lists every zone with its id.
    pub fn zones(&self) -> impl Iterator<Item = (ZoneId, &Zone)> {
        self.zones.iter().map(|(handle, zone)| (ZoneId(handle), zone))
    }

    /// Adds a room or a corridor.
    pub fn add_zone(&mut self, zone: Zone) -> Result<ZoneId, Error> {
        let (handle, identity) = self.zones.add(zone, &mut self.overlays)?;
        self.overlays_changed([RecordKey::Zone(identity)]);
        Ok(ZoneId(handle))
    }

    /// Changes a zone's shape and tags.
    pub fn set_zone(&mut self, id: ZoneId, zone: Zone) -> Result<(), Error> {
        let identities = self.zones.set(id.0, zone, &mut self.overlays)?;
        self.overlays_changed(identities.map(RecordKey::Zone));
        Ok(())
    }

    /// Removes a zone, and returns it.
    pub fn remove_zone(&mut self, id: ZoneId) -> Result<Zone, Error> {
        let (zone, identity) = self.zones.remove(id.0, &mut self.overlays)?;
        self.overlays_changed([RecordKey::Zone(identity)]);
        Ok(zone)
    }

    /// Lists every keep-out with its id.
    pub fn keep_outs(&self) -> impl Iterator<Item = (KeepOutId, &KeepOut)> {
        self.keep_outs.iter().map(|(handle, keep_out)| (KeepOutId(handle), keep_out))
    }

    /// Clears an area of some layers, or of all. The plants come back when you remove the keep-out.
    /// The world stores it with the keys of its layers, so it keeps working if they are renamed.
    pub fn add_keep_out(&mut self, mut keep_out: KeepOut) -> Result<KeepOutId, Error> {
        let rules = &self.rules;
        if let Some(name) = keep_out.layers.iter().find(|name| rules.layer_named(name).is_none()) {
            return Err(Error::UnknownLayer(name.clone()));
        }
        self.check_path_exists(keep_out.area.path_name())?;
        keep_out.layers = rules.keys_of(&keep_out.layers);
        let (handle, identity) = self.keep_outs.add(keep_out.clone(), &mut self.overlays)?;
        self.keep_out_changed(&keep_out, identity);
        Ok(KeepOutId(handle))
    }

    /// Removes a keep-out, and returns it.
    pub fn remove_keep_out(&mut self, id: KeepOutId) -> Result<KeepOut, Error> {
        let (keep_out, identity) = self.keep_outs.remove(id.0, &mut self.overlays)?;
        self.keep_out_changed(&keep_out, identity);
        Ok(keep_out)
    }

    fn keep_out_changed(&mut self, keep_out: &KeepOut, identity: u64) {
        let pieces = AreaPiece::all(&keep_out.area, &self.overlays.paths);
        let bounds = pieces.iter().map(AreaPiece::bounds).reduce(|all, one| all.union(&one));
        bounds.into_iter().for_each(|all| self.keep_outs_changed_in(all.padded(keep_out.feather)));
        self.delta_log.note(RecordKey::KeepOut(identity));
    }

    /// Paints a mask toward a value from 0 to 1, with a round brush at `[x, z]`. The brush has its
    /// full effect within half the radius, and fades out from there to the radius.
    pub fn paint(
        &mut self,
        mask: &str,
        at: [f64; 2],
        radius: f64,
        value: f64,
    ) -> Result<(), Error> {
        let (mask, mut check) = (self.mask(mask)?, Check::default());
        check.coordinates("at", &at);
        let widest = f64::from(limits::BRUSH_SAMPLES / 2) * mask.spacing[0].min(mask.spacing[1]);
        check.numbers("radius", &[radius], [1e-6, widest.min(limits::COORDINATE / 10.0)]);
        check.numbers("value", &[value], [0.0, 1.0]);
        check.finish()?;
        let axes = MaskReader::new(&mask, &self.overlays.paint).axes;
        let block = Block::under(&Rect::point(at).padded(radius), &axes, 0);
        self.repaint(&mask, block, |texel, old| {
            let [x, z] = [0, 1].map(|axis| {
                mask.origin[axis] + f64::from(texel[axis]) * mask.spacing[axis] - at[axis]
            });
            let inward = (2.0 - 2.0 * (x * x + z * z).sqrt() / radius).clamp(0.0, 1.0);
            let share = inward * inward * (3.0 - 2.0 * inward);
            let old = f64::from(old) / f64::from(FULL);
            texel_of(old + (value - old) * share)
        });
        Ok(())
    }

    /// Sets a rectangle of a mask's texels. `first` is the `[column, row]` of its first texel, and
    /// `values` has rows of `columns` values each.
    pub fn write_mask(
        &mut self,
        mask: &str,
        first: [i32; 2],
        columns: u32,
        values: &[f32],
    ) -> Result<(), Error> {
        let (mask, mut check) = (self.mask(mask)?, Check::default());
        let size = check_texels(columns, values, &mut check).map(|side| side as usize);
        check.numbers("first", &first.map(f64::from), [-2e9, 2e9]);
        check.finish()?;
        self.repaint(&mask, Block { first, size }, |[column, row], _| {
            let index = (row - first[1]) as usize * size[0] + (column - first[0]) as usize;
            texel_of(values[index].into())
        });
        Ok(())
    }

    /// Returns a mask's value at `[x, z]`, including its paint, exactly as layers read it.
    pub fn mask_at(&self, mask: &str, point: [f64; 2]) -> Result<f32, Error> {
        Check::run(|check| check.coordinates("point", &point))?;
        Ok(MaskReader::new(&self.mask(mask)?, &self.overlays.paint).at(point))
    }

    fn mask(&self, name: &str) -> Result<Mask, Error> {
        self.rules.mask(name).cloned().ok_or_else(|| Error::UnknownMask(name.to_owned()))
    }

    /// Replaces each texel of a block with `new(texel, old_value)`. A texel that ends up equal to
    /// the mask's image counts as not painted.
    fn repaint(&mut self, mask: &Mask, block: Block, new: impl Fn([i32; 2], u16) -> u16) {
        self.own_paint(mask);
        let (identity, mut changed) = (mask.identity(), Vec::new());
        for key in PaintTile::keys_over(block) {
            let old =
                self.overlays.paint.get(identity, key).map_or([UNPAINTED; _], |tile| tile.texels);
            let (part, mut texels) = (PaintTile::block(key).intersection(&block), old);
            for texel in (0..part.area()).map(|index| part.sample(index)) {
                let (slot, image) = (&mut texels[PaintTile::place(texel).1], mask.texel(texel));
                let value = new(texel, if *slot == UNPAINTED { image } else { *slot });
                *slot = if value == image { UNPAINTED } else { value };
            }
            if texels != old {
                self.overlays.paint.set(identity, &mask.name, key, PaintTile::new(texels));
                changed.push(RecordKey::Paint(identity, key));
            }
        }
        // A chunk depends on the whole of each tile that it reads a texel of.
        let corner = |texel: [i64; 2], more: i32| {
            [0, 1].map(|i| mask.origin[i] + (texel[i] + i64::from(more)) as f64 * mask.spacing[i])
        };
        let min = corner(block.first.map(i64::from), -PAINT_TILE - 1);
        let max = corner([block.end(0), block.end(1)], PAINT_TILE + 1);
        self.overlays_changed_in(Rect { min, max }, changed);
    }

    /// Passes a change of the zones, keep-outs or paint on to the streamer, and to the next delta.
    pub(crate) fn overlays_changed(&mut self, records: impl IntoIterator<Item = RecordKey>) {
        self.overlays_changed_in(Rect::WORLD, records);
    }

    fn overlays_changed_in(&mut self, area: Rect, records: impl IntoIterator<Item = RecordKey>) {
        self.stream.set_overlays_in(&self.overlays, area);
        records.into_iter().for_each(|key| self.delta_log.note(key));
    }
}
