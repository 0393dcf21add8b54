//! Computes the color that a [`Tint`] gives an instance. `sward_tint` in the shader library does the
//! same, step for step.

use super::{Batch, Instance, MaskReader, PaintTile, SparseGrids};
use crate::base::Hash;
use crate::math::{Rect, linear_of, variation};
use crate::shader::TintBlock;
use crate::{Layer, Mask, Rules, Tint, TintBy, limits};

/// How the noise's two octaves are turned and scaled: the cells that one patch spans along the
/// octave's own first and second axis. Neither lines up with the world's axes, or with the other.
const OCTAVES: [[f64; 2]; 2] = [[1.2, 0.9], [1.1, -2.9]];

/// A layer's or a row's [`Tint`], ready to color its instances. Get one from
/// [`World::tinter`](crate::World::tinter), [`LayerPreview::tinter`](crate::LayerPreview::tinter)
/// or [`Part::tinter`](crate::draw::Part::tinter).
///
/// It is a snapshot, so it does not see later changes of the tint, or later paint on its mask. Its
/// colors are the same on every CPU.
///
/// ```
/// # use sward::*;
/// let (mut rules, mut lawn) = (Rules::new(7), Layer::new("lawn", "tuft"));
/// lawn.tint = Some(Tint::new([[255, 255, 255], [255, 205, 55]], TintBy::Altitude([0.0, 100.0])));
/// rules.meshes.push(Mesh::from_size("tuft", [0.3, 0.4, 0.3]));
/// rules.layers.push(lawn);
/// let world = World::new(rules, Ground::flat(Default::default(), 0.0)?, WorldDef::default())?;
///
/// let tinter = world.tinter("lawn").expect("the layer has a tint");
/// assert_eq!(tinter.color([4.0, 50.0, 9.0], 0.3), [255, 230, 155]);
/// # Ok::<(), sward::Error>(())
/// ```
#[derive(Clone)]
pub struct Tinter {
    tint: Tint,
    seed: u32,
    /// Only for [`TintBy::Mask`].
    mask: Option<(Mask, SparseGrids<PaintTile>)>,
    /// Whether the instances are on surfaces, and so store their place along the gradient.
    is_stored: bool,
}

/// The noise's coordinates at a world position: two for each octave, in cells.
fn noise_coordinates([x, _, z]: [f64; 3], size: f64) -> [f64; 4] {
    let ([[a, b], [c, d]], x, z) = (OCTAVES, x / size, z / size);
    [a * x + b * z, a * z - b * x, c * x + d * z, c * z - d * x]
}

/// Splits coordinates into the numbers of their cells, which wrap, and the rest.
fn cells_of(coordinates: [f64; 4]) -> ([u32; 4], [f32; 4]) {
    let cells = coordinates.map(|at| (at as i64).saturating_sub((at < at as i64 as f64).into()));
    (cells.map(|cell| cell as u32), [0, 1, 2, 3].map(|i| (coordinates[i] - cells[i] as f64) as f32))
}

fn eased(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}

fn between(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

fn value_noise(seed: u32, cell: [u32; 2], rest: [f32; 2]) -> f32 {
    const STEPS: [u32; 2] = [0x6e62_4eb7, 0x7383_ed49];
    let first =
        [0, 1].iter().fold(seed, |word, &i| word.wrapping_add(cell[i].wrapping_mul(STEPS[i])));
    let row = |word: u32| {
        between(variation(word), variation(word.wrapping_add(STEPS[0])), eased(rest[0]))
    };
    between(row(first), row(first.wrapping_add(STEPS[1])), eased(rest[1]))
}

/// One over the meters that the gradient spans. A range of no width is a step of a millimeter.
fn per_meter([from, to]: [f64; 2]) -> f64 {
    1.0 / (to - from).abs().max(0.001).copysign(to - from)
}

impl Tinter {
    /// The tint and the rules must be valid.
    pub(crate) fn new(tint: &Tint, rules: &Rules, paint: &SparseGrids<PaintTile>) -> Self {
        let mask = match &tint.by {
            TintBy::Mask(name) => rules.mask(name).map(|mask| (mask.clone(), paint.clone())),
            _ => None,
        };
        let seed = Hash::new().word(rules.seed).text("tint").finish() as u32;
        Self { tint: tint.clone(), seed, mask, is_stored: false }
    }

    pub(crate) fn of_layer(
        layer: &Layer,
        rules: &Rules,
        paint: &SparseGrids<PaintTile>,
    ) -> Option<Self> {
        let tinter = Self::new(layer.tint.as_ref()?, rules, paint);
        Some(if layer.on.is_empty() {
            tinter
        } else {
            Self { mask: None, is_stored: true, ..tinter }
        })
    }

    /// The sRGB color of an instance of one of its layer's batches.
    pub fn color_of(&self, batch: &Batch<'_>, instance: Instance) -> [u8; 3] {
        match batch.tint_byte(instance) {
            Some(byte) => self.color_at(byte),
            None => self.color(batch.position(instance), batch.variation(instance)),
        }
    }

    /// The color at a place along the gradient, from 0 to 255.
    pub(crate) fn color_at(&self, byte: u32) -> [u8; 3] {
        self.gradient(byte as f32 / 255.0)
    }

    /// The tint that it applies.
    pub fn tint(&self) -> &Tint {
        &self.tint
    }

    /// The sRGB color of an instance, from the world position of its pivot, in Sward's axes, and its
    /// variation. That is [`Placement::variation`](crate::Placement::variation) for a scattered
    /// instance, and [`Transform::variation`](crate::Transform::variation) for one of a row.
    ///
    /// On a surface, those two do not tell the color. Use [`color_of`](Self::color_of) there, or
    /// [`World::color_of`](crate::World::color_of).
    pub fn color(&self, position: [f64; 3], variation: f32) -> [u8; 3] {
        self.colors()(position, variation)
    }

    /// The same [color](Self::color) in linear light, which is the factor on a material's color.
    pub fn linear_color(&self, position: [f64; 3], variation: f32) -> [f32; 3] {
        linear_of(self.color(position, variation))
    }

    /// The constants from which `sward_tint` in the [shader library](crate::shader) computes the
    /// same colors. `origin` is the point that the shader measures positions from.
    ///
    /// For a layer on surfaces, the tint counts as one by a mask. Pass `sward_surface_share` as its value.
    pub fn shader_block(&self, origin: [f64; 3]) -> TintBlock {
        let mut block = TintBlock::new(&self.tint.colors, self.seed);
        match self.tint.by {
            _ if self.is_stored => block.by = 4,
            TintBy::Random => block.by = 1,
            TintBy::Noise(size) => {
                (block.by, block.per_meter) = (2, (1.0 / size) as f32);
                (block.cells, block.offsets) = cells_of(noise_coordinates(origin, size));
            }
            TintBy::Altitude(range) => {
                (block.by, block.per_meter) = (3, per_meter(range) as f32);
                block.offsets[0] = (origin[1] - range[0]) as f32;
            }
            TintBy::Mask(_) => block.by = 4,
        }
        block
    }

    /// Returns [`color`](Self::color) as a function that is faster for many instances.
    pub(crate) fn colors(&self) -> impl FnMut([f64; 3], f32) -> [u8; 3] {
        let mut mask = self.mask.as_ref().map(|(mask, paint)| MaskReader::new(mask, paint));
        move |position @ [x, y, z], own| {
            self.gradient(match self.tint.by {
                // Only the 16 bits that a transform's `custom` keeps. They are hashed again, because
                // they also choose the variant.
                TintBy::Random => variation(self.seed.wrapping_add((65_536.0 * own) as u32)),
                TintBy::Noise(size) => self.noise(position, size),
                TintBy::Altitude(range) => ((y - range[0]) * per_meter(range)) as f32,
                TintBy::Mask(_) => mask.as_mut().map_or(0.0, |mask| {
                    mask.at([x, z].map(|at| at.clamp(-limits::COORDINATE, limits::COORDINATE)))
                }),
            })
        }
    }

    fn noise(&self, position: [f64; 3], size: f64) -> f32 {
        let ([a, b, c, d], [u, v, s, t]) = cells_of(noise_coordinates(position, size));
        let sum = 0.7 * value_noise(self.seed, [a, b], [u, v])
            + 0.3 * value_noise(!self.seed, [c, d], [s, t]);
        // The sum crowds around its middle. This spreads it about evenly over the gradient.
        eased((1.5 * sum - 0.25).clamp(0.0, 1.0))
    }

    fn gradient(&self, share: f32) -> [u8; 3] {
        let (colors, last) = (&self.tint.colors, self.tint.colors.len() - 1);
        let place = if share > 0.0 { share.min(1.0) } else { 0.0 } * last as f32;
        let index = place as usize;
        let (from, to) = (colors[index], colors[last.min(index + 1)]);
        [0, 1, 2].map(|i| (between(from[i].into(), to[i].into(), place - index as f32) + 0.5) as u8)
    }

    /// Whether the two give the same colors, unless their masks have been painted differently.
    pub(crate) fn has_rules_of(&self, other: &Self) -> bool {
        let masks = [self, other].map(|own| own.mask.as_ref().map(|(mask, _)| mask));
        (&self.tint, self.seed, masks[0], self.is_stored)
            == (&other.tint, other.seed, masks[1], other.is_stored)
    }

    /// Whether the two were made from the very same paint, or need none.
    pub(crate) fn shares_paint_with(&self, other: &Self) -> bool {
        let both = self.mask.as_ref().zip(other.mask.as_ref());
        both.is_none_or(|((_, own), (_, other))| own.is_shared_with(other))
    }

    /// A hash of the paint that the colors in a rectangle depend on.
    pub(crate) fn paint_in(&self, rect: &Rect) -> u64 {
        self.mask.as_ref().map_or(0, |(mask, paint)| MaskReader::new(mask, paint).fingerprint(rect))
    }
}

impl std::fmt::Debug for Tinter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tinter").field("tint", &self.tint).finish_non_exhaustive()
    }
}
