//! What the host draws: the instances of one mesh in one chunk of one layer.

use super::surfaces::frame::SurfaceFrame;
use super::surfaces::lattice::id_in;
use super::surfaces::packing::SurfaceInstance;
use super::{CHUNK, ChunkKey, Instance, MeshPlan, Plan};
use crate::math::{Box3, Floats, quaternion, variation};
use crate::shader::{BatchBlock, BatchPacking};
use crate::{Layer, Mesh, SurfaceId, Transform};
use std::ops::Range;

/// Where one mesh's instances are in their chunk's buffer. The shown instances come first, and then
/// the hidden ones.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    mesh: u16,
    start: u32,
    shown: u32,
    hidden: u32,
    /// The kernel only counts these. A resident chunk also stores them, after the hidden ones.
    removed: u32,
    bounds: [[f32; 3]; 2],
}

/// How many of a span's instances are in each state.
#[derive(Clone, Copy, Default)]
pub(crate) struct SpanCounts {
    pub(crate) shown: usize,
    pub(crate) hidden: usize,
    pub(crate) removed: usize,
}

impl Span {
    pub(crate) fn new(
        mesh: usize,
        start: usize,
        counts: SpanCounts,
        bounds: [[f32; 3]; 2],
    ) -> Self {
        let [shown, hidden, removed] =
            [counts.shown, counts.hidden, counts.removed].map(|count| count as u32);
        Self { mesh: mesh as u16, start: start as u32, shown, hidden, removed, bounds }
    }

    pub(crate) fn empty(mesh: usize) -> Self {
        Self::new(mesh, 0, SpanCounts::default(), [[0.0; 3]; 2])
    }

    pub(crate) fn of_mesh(spans: &[Self], mesh: usize) -> Option<&Self> {
        spans.iter().find(|span| span.mesh() == mesh)
    }

    pub(crate) fn moved_to(self, start: usize) -> Self {
        Self { start: start as u32, ..self }
    }

    /// The index of the mesh in the plan's `meshes`.
    pub(crate) fn mesh(&self) -> usize {
        self.mesh.into()
    }

    pub(crate) fn bounds(&self) -> [[f32; 3]; 2] {
        self.bounds
    }

    pub(crate) fn shown(&self) -> Range<usize> {
        self.start as usize..(self.start + self.shown) as usize
    }

    pub(crate) fn capacity(&self) -> usize {
        (self.shown + self.hidden + self.removed) as usize
    }

    pub(crate) fn whole(&self) -> Range<usize> {
        self.start as usize..(self.start + self.shown + self.hidden) as usize
    }
}

/// The instances of one mesh in one chunk of 32 by 32 cells. A batch only has nothing to show if
/// edits of the ground, a change of its surface or removals have taken all its instances away.
///
/// ```
/// # use sward::*;
/// # let mut rules = Rules::new(7);
/// # rules.meshes.push(Mesh::from_size("tuft", [0.3, 0.4, 0.3]));
/// # rules.layers.push(Layer::new("lawn", "tuft"));
/// # let ground = Ground::flat(GroundDef::default(), 0.0)?;
/// Preview::new(&rules, &ground, Region::Around([0.0, 0.0]))?.for_each_batch(|batch| {
///     // Upload these as they are, or expand them for an engine that wants matrices.
///     assert_eq!(batch.bytes().len(), 16 * batch.instances().len());
///     let matrix = batch.matrix(batch.instances()[0], [0.0; 3]);
///     assert_eq!(matrix[3][3], 1.0);
/// });
/// # Ok::<(), sward::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) key: ChunkKey,
    pub(crate) span: &'a Span,
    chunk: &'a [Instance],
    /// Only for a batch on a surface.
    pub(super) frame: Option<&'a SurfaceFrame>,
}

/// A scattered instance, unpacked into plain values.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// The instance's id, which is unique in its layer and never changes. The high 32 bits are the
    /// cell's first coordinate (i or q), and the low 32 bits are its second (j or r), both in two's
    /// complement. On a surface, it names a cell in space and a direction.
    pub id: u64,
    /// The world position of the pivot, in meters.
    pub position: [f64; 3],
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// The uniform scale.
    pub scale: f32,
    /// A random number from 0 up to 1. See [`Batch::variation`].
    pub variation: f32,
}

impl Placement {
    /// The coordinates of the instance's cell: (i, j) on a square grid, or axial (q, r) on a hex
    /// grid. On a surface, these are only the two halves of the id.
    pub fn cell(&self) -> [i32; 2] {
        [(self.id >> 32) as i32, self.id as i32]
    }
}

impl<'a> Batch<'a> {
    pub(crate) fn new(
        plan: &'a Plan,
        key: ChunkKey,
        span: &'a Span,
        chunk: &'a [Instance],
    ) -> Self {
        Self { plan, key, span, chunk, frame: None }
    }

    pub(super) fn on_surface(
        plan: &'a Plan,
        frame: &'a SurfaceFrame,
        span: &'a Span,
        chunk: &'a [Instance],
    ) -> Self {
        Self { plan, key: [frame.key[0], frame.key[2]], span, chunk, frame: Some(frame) }
    }

    /// The surface that its instances stand on, or `None` if they stand on the ground.
    ///
    /// On a surface, the 16 bytes of an instance have another layout, which only this batch's methods
    /// can unpack. Draw those instances through the [draw layer](crate::draw), or by their
    /// [matrices](Self::matrix).
    pub fn surface(&self) -> Option<SurfaceId> {
        self.frame.map(|frame| SurfaceId(frame.surface))
    }

    /// The batch's layer. It has the `fade`, `shadow`, `collision` and `release` settings for you
    /// to apply.
    pub fn layer(&self) -> &'a Layer {
        &self.plan.layer
    }

    /// The mesh to draw.
    pub fn mesh(&self) -> &'a Mesh {
        &self.mesh_plan().mesh
    }

    pub(super) fn mesh_plan(&self) -> &'a MeshPlan {
        &self.plan.meshes[self.span.mesh()]
    }

    /// The column and row of the batch's chunk. Together with the layer and the mesh, they identify
    /// what a batch on the ground contains. Several batches on surfaces can have the same.
    pub fn chunk(&self) -> [i32; 2] {
        self.key
    }

    /// The packed instances to draw. Their order depends on the edits and removals that the batch
    /// has gone through, so use [`id`](Self::id) to remember an instance.
    pub fn instances(&self) -> &'a [Instance] {
        &self.chunk[self.span.shown()]
    }

    /// The number of shown, hidden and removed instances together. It never changes unless the
    /// layer regrows on edited ground or the surface is replaced, so a buffer of this size does not
    /// have to grow.
    pub fn capacity(&self) -> usize {
        self.span.capacity()
    }

    /// The instances that the follow rule currently hides.
    pub fn hidden(&self) -> &'a [Instance] {
        &self.chunk[self.span.shown().end..self.span.whole().end]
    }

    /// The bytes of [`instances`](Self::instances), to copy into a GPU buffer. Shaders cannot unpack
    /// those of a batch on a [surface](Self::surface).
    pub fn bytes(&self) -> &'a [u8] {
        bytemuck::cast_slice(self.instances())
    }

    /// The world position that the packed instances and the [`bounds`](Self::bounds) are relative
    /// to.
    pub fn origin(&self) -> [f64; 3] {
        if let Some(frame) = self.frame {
            return frame.carried(self.plan.surface_plan().lattice.meters(frame.key, [0; 3]));
        }
        let [x, z] = [0, 1].map(|axis| self.plan.lattice.meters(self.key, axis, 0));
        [x, 0.0, z]
    }

    /// The meters in one step of a packed instance's X and of its Z. You need this to unpack
    /// instances in your own shader.
    pub fn step(&self) -> [f32; 2] {
        self.plan.lattice.step.map(|meters| meters as f32)
    }

    /// The scales that the lowest and the highest value of a packed instance's scale field stand
    /// for. You need this to unpack instances in your own shader.
    pub fn scale_range(&self) -> [f32; 2] {
        self.plan.scales.range
    }

    /// The constants that the [shader library](crate::shader) needs to unpack and fade this batch's
    /// instances. The unpacked positions are relative to `origin`. For a batch on a
    /// [surface](Self::surface) the block is all zeros, which draws nothing.
    pub fn shader_block(&self, origin: [f64; 3]) -> BatchBlock {
        if self.frame.is_some() {
            return bytemuck::Zeroable::zeroed();
        }
        let packing = BatchPacking {
            position: self.origin(),
            step: self.plan.lattice.step,
            lowest_scale: self.plan.scales.range[0],
            scale_step: self.plan.scales.step,
            variation: self.plan.seed.variation_base(self.key.map(|at| at * CHUNK)),
        };
        BatchBlock::new(packing, origin, self.layer().fade.map(|fade| [fade.start, fade.end]))
    }

    /// The minimum and maximum corner of the batch's bounding box, relative to its
    /// [`origin`](Self::origin). The box fits tightly around the rotated and scaled mesh bounds of
    /// every shown instance. It is all zeros if none is shown. On a surface, the box is looser.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        match self.frame {
            None => self.span.bounds,
            Some(_) if self.instances().is_empty() => [[0.0; 3]; 2],
            Some(_) => {
                let (Box3 { min, max }, origin) = (self.world_bounds(), self.origin());
                [min, max].map(|corner| [0, 1, 2].map(|at| (corner[at] - origin[at]) as f32))
            }
        }
    }

    /// A box around the meshes and the solids of a batch on a surface, including the removed ones.
    pub(crate) fn world_bounds(&self) -> Box3 {
        let Some(frame) = self.frame.filter(|_| !self.chunk.is_empty()) else {
            return Box3::NOTHING;
        };
        let on = self.plan.surface_plan();
        let [min, max] =
            self.span.bounds.map(|steps| on.lattice.meters(frame.key, steps.map(|at| at as i32)));
        let (at_rest, stance) = (Box3 { min, max }, &on.stances[self.span.mesh()]);
        let now = frame.motion.as_ref().map_or(at_rest, |it| it.forward.apply_to_box(&at_rest));
        now.padded(
            (stance.lift.abs() + stance.reach) * f64::from(self.scale_range()[1]) + on.lattice.step,
        )
    }

    /// The place of an instance on a surface along its layer's tint, from 0 to 255.
    pub(crate) fn tint_byte(&self, instance: Instance) -> Option<u32> {
        self.frame.map(|_| SurfaceInstance::of(instance).tint())
    }

    /// The position and the rotation of an instance on a surface.
    #[inline(never)]
    fn pose_on(&self, frame: &SurfaceFrame, instance: Instance) -> ([f64; 3], [f32; 4]) {
        let on = self.plan.surface_plan();
        let lift = on.stances[self.span.mesh()].lift * f64::from(self.scale(instance));
        frame.pose(&on.lattice, SurfaceInstance::of(instance), lift)
    }

    #[inline(always)]
    fn pose(&self, instance: Instance) -> ([f64; 3], [f32; 4]) {
        match self.frame {
            None => (self.position(instance), instance.unpack().0.rotation().map(Floats::get)),
            Some(frame) => self.pose_on(frame, instance),
        }
    }

    /// The layer's fade at a distance from the camera: 1 for fully visible, and 0 for faded out.
    pub fn fade_factor(&self, distance: f64) -> f32 {
        self.layer().fade.map_or(1.0, |fade| fade.factor(distance))
    }

    /// The [id](Placement::id) of an instance of this batch.
    #[inline]
    pub fn id(&self, instance: Instance) -> u64 {
        match self.frame {
            None => self.plan.lattice.id_of(self.cell(instance)),
            Some(frame) => id_in(frame.key, SurfaceInstance::of(instance).local()),
        }
    }

    /// An instance's column and row in the whole lattice.
    #[inline(always)]
    fn cell(&self, instance: Instance) -> [i32; 2] {
        let cell = instance.unpack().0.cell();
        [0, 1].map(|axis| self.key[axis] * CHUNK + cell[axis].get())
    }

    /// A random number from 0 up to 1 for an instance of this batch, for choosing a tint or a
    /// variant. It never changes, and the shader library computes the same number.
    #[inline]
    pub fn variation(&self, instance: Instance) -> f32 {
        match self.frame {
            None => variation(self.plan.seed.variation_base(self.cell(instance))),
            Some(_) => Transform::new(self.id(instance), [0.0; 3]).variation(),
        }
    }

    pub(crate) fn solid_reach(&self) -> f64 {
        self.mesh_plan().solid_reach
    }

    /// The world position of an instance of this batch.
    #[inline]
    pub fn position(&self, instance: Instance) -> [f64; 3] {
        if let Some(frame) = self.frame {
            return self.pose_on(frame, instance).0;
        }
        let (packed, y) = instance.unpack();
        let steps = packed.steps();
        let [x, z] = [0, 1].map(|axis| self.plan.lattice.meters(self.key, axis, steps[axis].get()));
        [x, y.into(), z]
    }

    /// The scale of an instance of this batch.
    #[inline]
    pub fn scale(&self, instance: Instance) -> f32 {
        instance.unpack().0.scale(self.plan.scales).get()
    }

    /// Unpacks an instance of this batch.
    #[inline]
    pub fn placement(&self, instance: Instance) -> Placement {
        let (position, rotation) = self.pose(instance);
        Placement {
            id: self.id(instance),
            position,
            // Adding zero turns -0 into 0.
            rotation: rotation.map(|part| part + 0.0),
            scale: self.scale(instance),
            variation: self.variation(instance),
        }
    }

    /// Unpacks all the shown instances.
    pub fn placements(&self) -> impl ExactSizeIterator<Item = Placement> + use<'a> {
        let batch = *self;
        self.instances().iter().map(move |&instance| batch.placement(instance))
    }

    /// An instance's transform as a column-major 4×4 matrix. `origin` is subtracted from the
    /// position before that is converted to `f32`, so in a large world pass a point near the
    /// camera.
    #[inline]
    pub fn matrix(&self, instance: Instance, origin: [f64; 3]) -> [[f32; 4]; 4] {
        let (position, rotation) = self.pose(instance);
        quaternion::matrix(position, rotation, [self.scale(instance); 3], origin)
    }
}

impl std::fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Batch")
            .field("layer", &self.layer().name)
            .field("mesh", &self.mesh().name)
            .field("chunk", &self.key)
            .field("instances", &self.instances().len())
            .finish_non_exhaustive()
    }
}

impl From<Placement> for Transform {
    fn from(Placement { id, position, rotation, scale, variation }: Placement) -> Self {
        Self { position, id, rotation, scale: [scale; 3], custom: (65_536.0 * variation) as u32 }
    }
}
