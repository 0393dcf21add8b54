//! What a renderer reads of one part.

use std::ops::Range;

use super::clusters::{Run, joined};
use super::def::{ColorFormat, DrawDef, Layout};
use super::extent::Extent;
use super::lods::Camera;
use super::matrices::MatrixWriter;
use super::source::{Source, Style};
use super::store::{PartId, StoredPart};
use crate::base::check::Check;
use crate::math::linear_of;
use crate::math::simd::{Lanes, vectorized, with_lanes};
use crate::shader::{BatchBlock, TintBlock};
use crate::{Error, Fade, Instance, Mesh, Release, Shadow, Tinter, Transform};

/// One mesh's instances in one place, from one layer or one placed group. It is never empty, and
/// its instances fill the slots from 0 up to [`count`](Self::count).
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub(super) id: PartId,
    pub(super) stored: &'a StoredPart,
    pub(super) style: &'a Style,
    pub(super) def: &'a DrawDef,
}

/// # What to draw
impl<'a> Part<'a> {
    /// Its id.
    pub fn id(&self) -> PartId {
        self.id
    }

    /// Its layer's key or its placed group's name, as [`World::remove`](crate::World::remove)
    /// takes it.
    pub fn layer(&self) -> &'a str {
        self.style.source.name()
    }

    /// Whether it is from a placed group or a layer on surfaces, and not from a layer on the ground.
    /// Sward's own bytes for its instances are then [`Transform`]s.
    pub fn is_placed(&self) -> bool {
        !matches!(self.style.source, Source::Layer(_))
    }

    /// Whether it is from a layer on surfaces. In your shader, pass its wind through `sward_along_surface`.
    /// Bits 16 to 23 of each transform's `custom` are its place along the tint's gradient.
    pub fn is_on_surfaces(&self) -> bool {
        matches!(self.style.source, Source::OnSurfaces { .. })
    }

    /// The mesh to draw. Its name never changes.
    pub fn mesh(&self) -> &'a Mesh {
        self.style.source.mesh()
    }

    /// Which of the mesh's [variants](super::Lods::variants) to draw. It never changes, and it is 0
    /// unless the grouping is [`ByDistance`](super::Grouping::ByDistance). It is also 0 for a part that
    /// has all variants, at a [shared](super::Lods::last_is_shared) last LOD.
    pub fn variant(&self) -> u32 {
        if self.stored.is_shared() { 0 } else { self.stored.variant }
    }

    /// The LOD to draw, where 0 is the finest. It is `None` while the whole part is too far away to
    /// be seen. It is always `Some(0)` unless the grouping is
    /// [`ByDistance`](super::Grouping::ByDistance).
    pub fn lod(&self) -> Option<u32> {
        self.stored.lod
    }

    /// How many instances to draw.
    pub fn count(&self) -> usize {
        self.stored.slots.len()
    }

    /// The distances over which its instances fade out, if they do.
    pub fn fade(&self) -> Option<Fade> {
        self.style.source.fade()
    }

    /// Its shadow settings.
    pub fn shadow(&self) -> Shadow {
        self.style.source.shadow()
    }

    /// Whether its layer wants the buffer pooled or destroyed when the part is removed.
    pub fn release(&self) -> Release {
        self.style.source.layer().map(|layer| layer.release).unwrap_or_default()
    }

    /// The instance in a slot, in the draw set's axes. Use it to get the id of an instance that the
    /// player has picked.
    pub fn transform(&self, slot: usize) -> Option<Transform> {
        Some(self.def.axes.apply(self.stored.slots.transform(&self.style.source, slot)?))
    }

    /// The [variation](crate::Placement::variation) of the instance in a slot.
    pub fn variation(&self, slot: usize) -> Option<f32> {
        (slot < self.count()).then(|| self.stored.slots.pivot(&self.style.source, slot).1)
    }
}

/// # Culling
impl<'a> Part<'a> {
    /// The lowest and the highest corner of a box in the world that holds every instance, in any
    /// wind.
    pub fn bounds(&self) -> [[f64; 3]; 2] {
        self.extent().padded(self.reach())
    }

    /// The box around its pivots, for a renderer that pads it by its own models and by each
    /// frame's wind. It does not shrink when instances are removed.
    pub fn extent(&self) -> Extent {
        self.stored.slots.extent.in_axes(self.def.axes)
    }

    /// How far from its pivot a vertex can be at scale 1, in any wind, in the draw set's unit.
    pub fn reach(&self) -> f64 {
        self.style.reach() * self.def.axes.units_per_meter()
    }

    /// The draw calls for one view, with [`Grouping::Sorted`](super::Grouping::Sorted). Each
    /// cluster of neighbors gets the LOD that its nearest instance needs. `is_visible` is your
    /// frustum test, for the whole part and then for each cluster.
    ///
    /// With another grouping, the whole part is one cluster.
    pub fn runs<F: FnMut(&Extent) -> bool>(
        &self,
        camera: &Camera,
        mut is_visible: F,
    ) -> impl Iterator<Item = Run> + use<'a, F> {
        let Self { stored, style, def, .. } = *self;
        let camera = camera.in_swards_axes(def.axes);
        let shared_lod = style.lods.last_is_shared.then_some(style.lods.least_pixels.len() as u32);
        let mut run = move |extent: &Extent, slots, variant| {
            let lod = style.lod(extent, &camera, None)?;
            let variant = if Some(lod) == shared_lod { 0 } else { variant };
            is_visible(&extent.in_axes(def.axes)).then_some(Run { slots, lod, variant })
        };
        let (whole, clusters) = match run(&stored.slots.extent, 0..self.count(), self.variant()) {
            Some(whole) if Some(whole.lod) != shared_lod && !stored.clusters.is_empty() => {
                (None, &stored.clusters[..])
            }
            whole => (whole, &[][..]),
        };
        let runs =
            clusters.iter().filter_map(move |one| run(&one.extent, one.slots.clone(), one.variant));
        whole.into_iter().chain(joined(runs))
    }
}

/// # Uploading
impl<'a> Part<'a> {
    /// How many instances its buffer must have room for. This never changes: a part that outgrows
    /// its buffer is removed and added again.
    pub fn capacity(&self) -> usize {
        self.stored.capacity
    }

    /// The bytes that [`write`](Self::write) writes for each instance.
    pub fn stride(&self) -> usize {
        match self.def.layout {
            Layout::Packed if self.is_placed() => size_of::<Transform>(),
            Layout::Packed => size_of::<Instance>(),
            Layout::Matrix3x4 => 48,
            Layout::Matrix4x4 => 64,
        }
    }

    /// A point in the middle of the part, which never changes. In a large world, write matrices from
    /// this origin and put the engine's object there, so that `f32` stays precise.
    pub fn origin(&self) -> [f64; 3] {
        self.def.axes.apply_to_point(self.stored.origin)
    }

    /// Writes the instances in some slots to the start of `out`, in the draw set's layout and axes.
    /// `origin` is subtracted from the positions in matrices. `out` needs no alignment.
    ///
    /// It fails, and writes nothing, if the slots are not all in use or `out` is too small.
    pub fn write(
        &self,
        slots: Range<usize>,
        origin: [f64; 3],
        out: &mut [u8],
    ) -> Result<(), Error> {
        let (Range { start, end }, stride) = (slots.clone(), self.stride());
        if start > end || end > self.count() || out.len() < slots.len() * stride {
            return self.refuse(slots, stride, out.len());
        }
        let (out, axes) = (&mut out[..slots.len() * stride], self.def.axes);
        let origin = axes.undo_for_point(origin);
        match self.def.layout {
            Layout::Packed => {
                out.copy_from_slice(&self.packed_bytes()[start * stride..end * stride])
            }
            Layout::Matrix3x4 => self.expand(MatrixWriter::<3> { axes, origin }, slots, out),
            Layout::Matrix4x4 => self.expand(MatrixWriter::<4> { axes, origin }, slots, out),
        }
        Ok(())
    }

    /// Sward's own bytes for all its instances. With [`Layout::Packed`] you can upload from here,
    /// and save the copy that [`write`](Self::write) makes.
    pub fn packed_bytes(&self) -> &'a [u8] {
        self.stored.slots.bytes()
    }

    /// With [`Layout::Packed`], the constants that the shader library needs to unpack a scattered
    /// part. Positions come out measured from `origin`, in Sward's axes. It is `None` for a placed
    /// part and for other layouts.
    pub fn shader_block(&self, origin: [f64; 3]) -> Option<BatchBlock> {
        let Source::Layer(layer) = &self.style.source else { return None };
        let block = || {
            let batch = layer.unpacker(self.stored.slots.chunk_of(0));
            batch.shader_block(self.def.axes.undo_for_point(origin))
        };
        (self.def.layout == Layout::Packed).then(block)
    }

    #[cold]
    fn refuse(&self, slots: Range<usize>, stride: usize, room: usize) -> Result<(), Error> {
        let (mut check, count) = (Check::default(), self.count());
        if slots.start > slots.end || slots.end > count {
            check.error("slots", format!("the slots are {slots:?}, but the part has 0..{count}"));
        } else {
            let needed = slots.len() * stride;
            check.error(
                "out",
                format!("the slots take {needed} bytes, but there is room for {room}"),
            );
        }
        check.finish()
    }

    fn expand<const ROWS: usize>(
        &self,
        writer: MatrixWriter<ROWS>,
        slots: Range<usize>,
        mut out: &mut [u8],
    ) {
        let (all, simd) = (&self.stored.slots, self.def.simd);
        let Source::Layer(layer) = &self.style.source else {
            let transforms = &all.transforms[slots];
            return with_lanes!(simd, lanes => vectorized!(lanes, writer.placed(lanes, transforms, out)));
        };
        for (chunk, instances) in all.by_chunk(slots) {
            let (own, rest) = out.split_at_mut(instances.len() * self.stride());
            let batch = layer.unpacker(chunk);
            with_lanes!(simd, lanes => vectorized!(lanes, writer.scattered(lanes, &batch, instances, own)));
            out = rest;
        }
    }
}

/// # Colors
impl<'a> Part<'a> {
    /// What colors its instances, or `None` if its layer or row has no tint. When a part gets a
    /// tinter, all its slots are dirty. After that, only those whose color changes are.
    pub fn tinter(&self) -> Option<&'a Tinter> {
        self.stored.tinter.as_deref()
    }

    /// Writes the colors of the instances in some slots to the start of `out`, which needs no
    /// alignment. With no tint they are white.
    ///
    /// It fails, and writes nothing, if the slots are not all in use or `out` is too small.
    pub fn write_colors(
        &self,
        slots: Range<usize>,
        format: ColorFormat,
        out: &mut [u8],
    ) -> Result<(), Error> {
        let stride = format.stride();
        if slots.start > slots.end || slots.end > self.count() || out.len() < slots.len() * stride {
            return self.refuse(slots, stride, out.len());
        }
        let colors = self.stored.slots.colors(&self.style.source, self.tinter(), slots);
        for (color @ [red, green, blue], out) in colors.zip(out.chunks_exact_mut(stride)) {
            if format == ColorFormat::Srgba8 {
                out.copy_from_slice(&[red, green, blue, 255]);
            } else {
                let [red, green, blue] = linear_of(color);
                out.copy_from_slice(&bytemuck::bytes_of(&[red, green, blue, 1.0])[..stride]);
            }
        }
        Ok(())
    }

    /// The constants from which the shader library computes the same colors, for positions that are
    /// measured from `origin`, as in [`shader_block`](Self::shader_block). With no tint, they give
    /// white.
    pub fn tint_block(&self, origin: [f64; 3]) -> TintBlock {
        let origin = self.def.axes.undo_for_point(origin);
        self.tinter().map(|tinter| tinter.shader_block(origin)).unwrap_or_default()
    }
}

impl std::fmt::Debug for Part<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Part")
            .field("id", &self.id)
            .field("layer", &self.layer())
            .field("mesh", &self.mesh().name)
            .field("count", &self.count())
            .finish_non_exhaustive()
    }
}
