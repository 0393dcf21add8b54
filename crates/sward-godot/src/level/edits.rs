//! What has been painted, placed and removed by hand, as a scene stores it.
//!
//! It is a `Dictionary` from a layer's or a mesh's resource to another `Dictionary`:
//!
//! | Key | Of | Value |
//! |---|---|---|
//! | `spacing` | A layer | The meters between the texels of its paint |
//! | `tiles` | A layer | From a tile's `Vector2i` to its 32 by 32 bytes: 0 is out, 255 is in, and 128 is not painted |
//! | `removed` | A layer | The X and the Z of each instance that has been removed |
//! | `placed` | A mesh | The id, X, Z, yaw and scale of each instance |

use std::collections::BTreeMap;

use godot::prelude::*;
use sward::{Mask, Transform};
use sward_edit::{Brush, Paint};

use crate::base::Result;
use crate::base::changes::{announce, fingerprint};

pub(crate) const PAINT_TILE: i32 = 32;
/// The fewest meters between texels.
pub(crate) const FINEST_PAINT: f64 = 0.5;
const TEXELS: usize = (PAINT_TILE * PAINT_TILE) as usize;
pub(super) const UNPAINTED: u8 = 128;
/// The most texels along a side of the box around a layer's paint.
const MOST_TEXELS: i32 = 8192;

/// The tiles of a layer's paint.
#[derive(Clone, Default)]
pub(crate) struct Tiles(pub(crate) BTreeMap<[i32; 2], PackedByteArray>);

impl Tiles {
    /// The tiles that differ from those of another version.
    pub(crate) fn changes_from(&self, old: &Self) -> Vec<[i32; 2]> {
        let differs = |key: &&[i32; 2]| match [self, old]
            .map(|own| own.0.get(*key).map(PackedArray::as_slice))
        {
            [Some(new), Some(old)] => !std::ptr::eq(new, old) && new != old,
            _ => true,
        };
        self.0
            .keys()
            .chain(old.0.keys().filter(|key| !self.0.contains_key(*key)))
            .filter(differs)
            .copied()
            .collect()
    }

    pub(crate) fn values(&self, key: [i32; 2]) -> Vec<f32> {
        let texels = self.0.get(&key).map_or(&[UNPAINTED; TEXELS][..], PackedArray::as_slice);
        texels.iter().map(|&texel| f32::from(texel) / 255.0).collect()
    }

    /// The first tile of the box around them, and its size in tiles.
    fn span(&self) -> [[i32; 2]; 2] {
        let ends = |axis: usize| self.0.keys().map(move |key| key[axis]);
        let first = [0, 1].map(|axis| ends(axis).min().unwrap_or(0));
        [
            first,
            [0, 1].map(|axis| {
                ends(axis).max().unwrap_or(0).saturating_sub(first[axis]).saturating_add(1)
            }),
        ]
    }

    fn check(&self, spacing: f64) -> Result {
        if !(FINEST_PAINT..=sward::limits::SPACING[1]).contains(&spacing) {
            return Err(format!("`edits` is damaged: no paint has a `spacing` of {spacing}").into());
        }
        match self.span()[1].iter().all(|&tiles| tiles <= MOST_TEXELS / PAINT_TILE) {
            true => Ok(()),
            false => Err(format!(
                "a layer's paint may reach over {} m at most",
                f64::from(MOST_TEXELS) * spacing
            )
            .into()),
        }
    }

    /// With its first tile.
    pub(super) fn to_mask(&self, name: &str, spacing: f64) -> Result<(Mask, [i32; 2])> {
        self.check(spacing)?;
        let ([first, size], side) = (self.span(), PAINT_TILE as usize);
        let (columns, gray) = (size[0] as usize * side, f32::from(UNPAINTED) / 255.0);
        let mut values = vec![gray; columns * size[1] as usize * side];
        for &key in self.0.keys() {
            let [x, z] = [0, 1].map(|axis| (key[axis] - first[axis]) as usize * side);
            let (lines, own) = (values.chunks_mut(columns).skip(z), self.values(key));
            lines
                .zip(own.chunks(side))
                .for_each(|(line, own)| line[x..][..side].copy_from_slice(own));
        }
        let mut mask = Mask::from_values(name, columns as u32, &values)?;
        mask.origin = first.map(|tile| f64::from(tile) * f64::from(PAINT_TILE) * spacing);
        (mask.spacing, mask.outside) = ([spacing; 2], f64::from(UNPAINTED) / 255.0);
        Ok((mask, first))
    }

    pub(super) fn is_painted_in_near(&self, at: [f64; 2], reach: f64, spacing: f64) -> bool {
        let [[x0, z0], [x1, z1]] = [-1.0, 1.0]
            .map(|way| at.map(|own| ((own + way * reach) / spacing + way).round() as i32));
        (z0..=z1).flat_map(|z| (x0..=x1).map(move |x| [x, z])).any(|texel| {
            let [x, z] = texel.map(|own| own.rem_euclid(PAINT_TILE));
            let tile = self.0.get(&texel.map(|own| own.div_euclid(PAINT_TILE)));
            tile.is_some_and(|tile| tile[(z * PAINT_TILE + x) as usize] > UNPAINTED)
        })
    }
}

/// A view of a world's `edits`, which changes them in place.
pub(crate) struct Edits(pub(crate) VarDictionary);

fn painted(old: u8, paint: Paint, weight: f64) -> u8 {
    let toward = |from: u8, to: u8| {
        (f64::from(from) + (f64::from(to) - f64::from(from)) * weight).round() as u8
    };
    match paint {
        Paint::In => old.max(toward(UNPAINTED, u8::MAX)),
        Paint::Out => old.min(toward(UNPAINTED, 0)),
        Paint::Erase => old.clamp(toward(0, UNPAINTED), toward(u8::MAX, UNPAINTED)),
    }
}

impl Edits {
    fn get<T: FromGodot>(&self, owner: &Gd<Resource>, key: &str) -> Option<T> {
        self.0.get(owner)?.try_to::<VarDictionary>().ok()?.get(key)?.try_to().ok()
    }

    fn set(&mut self, owner: &Gd<Resource>, key: &str, value: Variant) {
        let mut own = self
            .0
            .get(owner)
            .and_then(|own| own.try_to::<VarDictionary>().ok())
            .unwrap_or_default();
        own.set(key, &value);
        self.0.set(owner, &own);
        announce();
    }

    fn rows<const N: usize>(&self, owner: &Gd<Resource>, key: &str) -> Vec<[f64; N]> {
        self.get::<PackedFloat64Array>(owner, key)
            .unwrap_or_default()
            .as_slice()
            .as_chunks()
            .0
            .to_vec()
    }

    fn set_rows<const N: usize>(&mut self, owner: &Gd<Resource>, key: &str, rows: &[[f64; N]]) {
        self.set(owner, key, PackedFloat64Array::from(rows.as_flattened()).to_variant());
    }

    pub(super) fn owners(&self) -> Vec<Variant> {
        self.0.keys_shared().collect()
    }

    /// Hands the edits of a layer that has been replaced, as by Make Unique, to the one with its name.
    pub(super) fn follow_replacements(&mut self, layers: &[Variant]) {
        let layers =
            Vec::from_iter(layers.iter().filter_map(|own| own.try_to::<Gd<Resource>>().ok()));
        let owners = self.owners().into_iter().filter_map(|own| own.try_to::<Gd<Resource>>().ok());
        for old in owners.filter(|own| own.is_class("SwardLayer") && !layers.contains(own)) {
            let heir = layers
                .iter()
                .find(|own| own.get("name") == old.get("name") && !self.0.contains_key(*own));
            if let Some((heir, edits)) = heir.zip(self.0.get(&old)) {
                self.0.remove(&old);
                self.0.set(heir, &edits);
            }
        }
    }

    /// With the meters between its texels.
    pub(super) fn paint_of(&self, layer: &Gd<Resource>) -> Option<(Tiles, f64)> {
        let tile = |(key, bytes): (Variant, Variant)| {
            let bytes =
                bytes.try_to::<PackedByteArray>().ok().filter(|bytes| bytes.len() == TEXELS)?;
            Some((key.try_to::<Vector2i>().ok()?.to_array(), bytes))
        };
        let tiles = Tiles(
            self.get::<VarDictionary>(layer, "tiles")?.iter_shared().filter_map(tile).collect(),
        );
        Some((tiles, self.get(layer, "spacing")?))
    }

    pub(super) fn removed(&self, layer: &Gd<Resource>) -> Vec<[f64; 2]> {
        self.rows(layer, "removed")
    }

    pub(super) fn placed(&self, mesh: &Gd<Resource>) -> Vec<[f64; 5]> {
        self.rows(mesh, "placed")
    }

    pub(super) fn transform([id, x, z, yaw, scale]: [f64; 5]) -> Transform {
        Transform {
            scale: [scale as f32; 3],
            ..Transform::new(id as u64, [x, 0.0, z]).with_yaw(yaw)
        }
    }

    /// Paints along a line. Painting a place twice is the same as once, so the frame rate does not matter.
    /// A layer's first stroke makes its texels about `finest` meters wide.
    pub(crate) fn paint(
        &mut self,
        (layer, finest): (&Gd<Resource>, f64),
        paint: Paint,
        radius: f64,
        line: [[f64; 2]; 2],
    ) -> Result {
        let first = || (Tiles::default(), 2f64.powf(finest.log2().round()));
        let ((mut tiles, spacing), brush) =
            (self.paint_of(layer).unwrap_or_else(first), Brush::new(radius));
        let [from, to] = line.map(glam::DVec2::from);
        let most = sward_edit::limits::BRUSH_RADIUS;
        if !(radius > 0.0
            && radius <= most
            && from.distance(to) <= most
            && from.abs().max_element() < sward::limits::COORDINATE)
        {
            return Err(format!(
                "a brush's radius and the length of a stroke must be from 0 to {most} m"
            )
            .into());
        }
        tiles.check(spacing)?;
        let [low, high] = [from.min(to) - radius, from.max(to) + radius]
            .map(|end| (end / spacing / f64::from(PAINT_TILE)).floor().as_ivec2());
        for key in (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| [x, z])) {
            let mut tile = tiles.0.remove(&key).unwrap_or_else(|| [UNPAINTED; TEXELS].into());
            for (index, texel) in (0..).zip(tile.as_mut_slice()) {
                let at = (glam::IVec2::from(key) * PAINT_TILE
                    + glam::ivec2(index % PAINT_TILE, index / PAINT_TILE))
                .as_dvec2()
                    * spacing;
                let along = ((at - from).dot(to - from) / from.distance_squared(to).max(1e-12))
                    .clamp(0.0, 1.0);
                let weight = brush.weight(at.distance(from.lerp(to, along)));
                *texel = if weight > 0.0 { painted(*texel, paint, weight) } else { *texel };
            }
            tiles.0.extend(
                tile.as_slice().iter().any(|&texel| texel != UNPAINTED).then_some((key, tile)),
            );
        }
        tiles.check(spacing)?;
        let mut stored = VarDictionary::new();
        tiles.0.iter().for_each(|(&key, tile)| stored.set(Vector2i::from_array(key), tile));
        self.set(layer, "tiles", stored.to_variant());
        self.set(layer, "spacing", spacing.to_variant());
        Ok(())
    }

    pub(crate) fn remove_scattered(&mut self, layer: &Gd<Resource>, at: [f64; 2]) {
        let at = at.map(|meters| (meters * 1e4).round() / 1e4);
        self.set_rows(layer, "removed", &[self.removed(layer), vec![at]].concat());
    }

    pub(crate) fn place(&mut self, mesh: &Gd<Resource>, at: [f64; 2], yaw: f64, scale: f64) {
        let ([x, z, yaw, scale], mut all) =
            ([at[0], at[1], yaw, scale].map(|own| (own * 1e3).round() / 1e3), self.placed(mesh));
        // The id of one that is gone may be in a player's save, so a new id comes from the place.
        let first = (fingerprint([x, z].map(f64::to_bits)) >> 33) as u32;
        let id = (first..)
            .map(f64::from)
            .find(|id| all.iter().all(|other| other[0] != *id))
            .unwrap_or_default();
        all.push([id, x, z, yaw, scale]);
        self.set_rows(mesh, "placed", &all);
    }

    pub(crate) fn remove_placed(&mut self, mesh: &Gd<Resource>, id: u64) {
        let kept = Vec::from_iter(self.placed(mesh).into_iter().filter(|row| row[0] != id as f64));
        self.set_rows(mesh, "placed", &kept);
    }
}
