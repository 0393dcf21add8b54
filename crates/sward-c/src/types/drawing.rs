//! The draw layer's settings, parts and changes.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use sward::draw::{Camera, Change, ColorFormat, DrawDef, Grouping, Layout, Lods, Part};
use sward::{Release, Simd};

use super::axes::{SwardAxes, axes_of};
use super::values::{SwardRange, SwardVec3};
use crate::abi::{Definition, Growing, Outcome, Text, array, choice, finite, intern, invalid};

/// The bytes of one instance in your buffers.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "only C constructs these values")]
#[repr(u32)]
pub enum SwardLayout {
    /// Sward's own bytes, which the shader library unpacks: a `SwardInstance` in a scattered part,
    /// or a `SwardTransform` in a placed one.
    Packed = 0,
    /// A 3x4 matrix: three rows of four floats, with the translation last in each row. It is 48
    /// bytes. Godot's `MultiMesh` and Vulkan's ray tracing use it.
    Matrix3x4 = 1,
    /// A 4x4 matrix: four columns of four floats, as in a `SwardMatrix`. It is 64 bytes. Unity,
    /// Unreal and three.js use it.
    Matrix4x4 = 2,
}

/// The bytes of one instance's color in your buffers. Alpha is always opaque.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "only C constructs these values")]
#[repr(u32)]
pub enum SwardColorFormat {
    /// Red, green, blue and alpha as one byte each, in sRGB. It is 4 bytes.
    Srgba8 = 0,
    /// Red, green and blue as floats, in linear light. It is 12 bytes. three.js uses it.
    LinearRgb = 1,
    /// Red, green, blue and alpha as floats, in linear light. It is 16 bytes. Godot, Unity and
    /// Unreal use it.
    LinearRgba = 2,
}

pub(crate) fn color_format_of(
    format: MaybeUninit<SwardColorFormat>,
    name: &str,
) -> Outcome<ColorFormat> {
    Ok(match choice(format, name)? {
        SwardColorFormat::Srgba8 => ColorFormat::Srgba8,
        SwardColorFormat::LinearRgb => ColorFormat::LinearRgb,
        SwardColorFormat::LinearRgba => ColorFormat::LinearRgba,
    })
}

/// How a draw set sorts instances into parts. Choose by what your engine can do in one draw call.
#[derive(Clone, Copy, CheckedBitPattern)]
#[allow(dead_code, reason = "only C constructs these values")]
#[repr(u32)]
pub enum SwardGrouping {
    /// For an engine that draws a whole buffer with one mesh. Each part has one variant and one
    /// LOD. Parts are small near the camera and large far from it, and are split and merged as it
    /// moves.
    ByDistance = 0,
    /// For an engine that can draw a range of a buffer. The parts do not depend on the camera, and
    /// `sward_draw_set_runs` gives each view the ranges to draw.
    Sorted = 1,
    /// For a renderer that culls instances and chooses their LODs on the GPU.
    Plain = 2,
}

/// The settings of a draw set.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardDrawDef {
    /// The size of this struct in bytes, which `sward_draw_def_init` sets.
    pub size: u32,
    /// The bytes that are written for each instance. Default: the 3x4 matrix.
    pub layout: MaybeUninit<SwardLayout>,
    /// The axes and the unit of the matrices, and of all positions and boxes that the draw set
    /// takes or returns. Packed instances are always in Sward's axes. Default: `SWARD_AXES_SWARD`.
    pub axes: MaybeUninit<SwardAxes>,
    /// How instances are sorted into parts. Default: `SWARD_GROUPING_BY_DISTANCE`.
    pub grouping: MaybeUninit<SwardGrouping>,
    /// About how many bytes of instances one `sward_draw_set_sync` takes from the world: 16 for each
    /// scattered instance and 64 for each placed one. Default: 512 KiB.
    pub budget: u64,
    /// Whether to use the CPU's SIMD instructions. Default: true.
    pub simd: bool,
}

impl Growing for SwardDrawDef {}

impl Definition for SwardDrawDef {
    fn defaults() -> Self {
        Self {
            size: 0,
            layout: MaybeUninit::new(SwardLayout::Matrix3x4),
            axes: MaybeUninit::new(SwardAxes::Sward),
            grouping: MaybeUninit::new(SwardGrouping::ByDistance),
            budget: DrawDef::default().budget as u64,
            simd: true,
        }
    }
}

impl SwardDrawDef {
    pub(crate) fn def(self) -> Outcome<DrawDef> {
        let mut def = DrawDef::default();
        def.layout = match choice(self.layout, "layout")? {
            SwardLayout::Packed => Layout::Packed,
            SwardLayout::Matrix3x4 => Layout::Matrix3x4,
            SwardLayout::Matrix4x4 => Layout::Matrix4x4,
        };
        def.grouping = match choice(self.grouping, "grouping")? {
            SwardGrouping::ByDistance => Grouping::ByDistance,
            SwardGrouping::Sorted => Grouping::Sorted,
            SwardGrouping::Plain => Grouping::Plain,
        };
        def.axes = axes_of(self.axes, "axes")?;
        def.budget = self.budget.try_into().unwrap_or(usize::MAX);
        def.simd = if self.simd { def.simd } else { Simd::scalar() };
        Ok(def)
    }
}

/// The levels of detail (LODs) and the variants that your engine has of one mesh.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardLodsDef {
    /// The size of this struct in bytes, which `sward_lods_def_init` sets.
    pub size: u32,
    /// For each LOD but the last, from the finest: the smallest radius on the screen, in pixels, at
    /// which it is drawn. The values 80 and 20 describe three LODs. Default: none, for one LOD.
    pub least_pixels: *const f32,
    /// The number of elements in `least_pixels`.
    pub least_pixels_count: usize,
    /// The mesh's radius in meters, at scale 1. Default: 0, for half the diagonal of its box.
    pub radius: f32,
    /// How many different models there are to choose from, up to 256. Default: 1.
    pub variants: u32,
    /// With `SWARD_GROUPING_SORTED`: how many neighbors are culled together and share a LOD. Use few
    /// for a detailed tree and many for grass. Default: 32.
    pub cluster_size: u32,
    /// Whether the last LOD is one draw for all variants, because its shader picks the variant.
    /// Runs at that LOD then have variant 0. Default: false.
    pub last_is_shared: bool,
    /// With `SWARD_GROUPING_BY_DISTANCE`: for each LOD, what drawing one instance costs, where a draw
    /// call costs 1. Default: none, for a rule that goes by the number of instances.
    pub costs: *const f32,
    pub costs_count: usize,
}

impl Growing for SwardLodsDef {}

impl Definition for SwardLodsDef {
    fn defaults() -> Self {
        let Lods { variants, cluster_size, last_is_shared, .. } = Lods::default();
        let (least_pixels, least_pixels_count) = (std::ptr::null(), 0);
        Self {
            size: 0,
            least_pixels,
            least_pixels_count,
            radius: 0.0,
            variants,
            cluster_size,
            last_is_shared,
            costs: std::ptr::null(),
            costs_count: 0,
        }
    }
}

impl SwardLodsDef {
    /// # Safety
    /// Each array must have as many elements as its count.
    pub(crate) unsafe fn lods(self) -> Outcome<Lods> {
        // SAFETY: this function's own requirement covers it.
        let least_pixels =
            unsafe { array(self.least_pixels, self.least_pixels_count, "least_pixels")? };
        let mut lods = Lods::new(least_pixels);
        (lods.radius, lods.variants) =
            (Some(self.radius).filter(|&radius| radius != 0.0), self.variants);
        // SAFETY: the same requirement covers it.
        lods.costs = unsafe { array(self.costs, self.costs_count, "costs")? }.to_vec();
        (lods.cluster_size, lods.last_is_shared) = (self.cluster_size, self.last_is_shared);
        Ok(lods)
    }
}

/// The view for which LODs are chosen. Leave the fields that you do not need at 0.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardCamera {
    /// Where the camera is, in the draw set's axes.
    pub position: SwardVec3,
    /// The vertical field of view in degrees, or 0 for an orthographic camera.
    pub field_of_view: f64,
    /// The height of the picture in pixels. Pass more to keep the finer LODs for longer.
    pub height: f64,
    /// One meter never counts as more pixels than this. An orthographic camera needs it, and it also
    /// suits a shadow map. 0 is no limit.
    pub max_pixels_per_meter: f64,
    /// Nothing is drawn beyond this many meters. 0 is no limit.
    pub max_distance: f64,
}

pub(crate) fn camera_of(camera: Option<&SwardCamera>, name: &str) -> Outcome<Camera> {
    let SwardCamera { position, field_of_view, height, max_pixels_per_meter, max_distance } =
        *crate::abi::present(camera, name)?;
    let position = finite(position, "camera.position")?;
    let is_perspective = field_of_view > 0.0 && field_of_view < 180.0 && height > 0.0;
    let is_orthographic = field_of_view == 0.0 && max_pixels_per_meter > 0.0;
    if !(is_perspective || is_orthographic) {
        return Err(invalid(format!(
            "`{name}` needs a `field_of_view` between 0 and 180 and a `height`, or else a `max_pixels_per_meter`"
        )));
    }
    let limit = |value: f64, key: &str| match value {
        0.0 => Ok(f64::INFINITY),
        0.0.. => Ok(value),
        _ => Err(invalid(format!("`{name}.{key}` is {value}, but must be 0 or more"))),
    };
    let mut camera = match is_perspective {
        true => Camera::perspective(position, field_of_view, height),
        false => Camera::orthographic(position, max_pixels_per_meter),
    };
    camera.max_pixels_per_meter = limit(max_pixels_per_meter, "max_pixels_per_meter")?;
    camera.max_distance = limit(max_distance, "max_distance")?;
    Ok(camera)
}

/// What a renderer must do to one of its buffers. Skip the kinds that you do not know.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum SwardChangeKind {
    /// Make a buffer with room for the part's `capacity`. The changes that fill it come next.
    Added = 0,
    /// Write the slots from `first` up to `end`, with `sward_draw_set_write`. If you keep colors,
    /// write theirs too, with `sward_draw_set_write_colors`.
    Dirty = 1,
    /// The part's count, bounds, LOD, fade, tint or shadow settings may have changed. Read them
    /// again.
    Updated = 2,
    /// Drop the part's buffer, or put it in a pool. Its number may be used for a new part at once.
    Removed = 3,
}

/// One change to the parts of a draw set.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardChange {
    /// What to do.
    pub kind: SwardChangeKind,
    /// The part's number. Numbers are small and are used again, so they suit an array of buffers.
    pub part: u32,
    /// The first dirty slot.
    pub first: u32,
    /// The slot after the last dirty one.
    pub end: u32,
}

pub(crate) fn draw_change(change: Change<'_>) -> Option<SwardChange> {
    let (kind, id, slots) = match change {
        Change::Added(part) => (SwardChangeKind::Added, part.id(), 0..0),
        Change::Dirty(part, slots) => (SwardChangeKind::Dirty, part.id(), slots),
        Change::Updated(part) => (SwardChangeKind::Updated, part.id(), 0..0),
        Change::Removed(id) => (SwardChangeKind::Removed, id, 0..0),
        _ => return None,
    };
    let (first, end) = (slots.start as u32, slots.end as u32);
    Some(SwardChange { kind, part: id.index() as u32, first, end })
}

/// One mesh's instances in one place, from one layer or one placed group. It becomes one instance
/// buffer in your engine. Positions are in the draw set's axes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardPart {
    /// Its layer's key, or its placed group's name.
    pub layer: Text,
    /// The name of the mesh to draw. It never changes.
    pub mesh: Text,
    /// How many instances to draw, from slot 0. It is at least 1.
    pub count: u32,
    /// How many instances its buffer must have room for. It never changes.
    pub capacity: u32,
    /// The number of bytes that are written for each instance.
    pub stride: u32,
    /// Which variant of the mesh to draw, with `SWARD_GROUPING_BY_DISTANCE`. It never changes.
    pub variant: u32,
    /// The LOD to draw, with `SWARD_GROUPING_BY_DISTANCE`. 0 is the finest. It is -1 while the whole
    /// part is too far away to be seen.
    pub lod: i32,
    /// An upper limit on the scale of its instances.
    pub max_scale: f32,
    /// A point in the middle of the part, which never changes. In a large world, write matrices from
    /// this origin and put your engine's object there.
    pub origin: SwardVec3,
    /// The minimum corner of a box in the world that holds every instance, in any wind.
    pub bounds_min: SwardVec3,
    /// The maximum corner of that box.
    pub bounds_max: SwardVec3,
    /// The distances from the camera at which instances start to fade, and have faded out, in
    /// meters. Both are infinite if they do not fade.
    pub fade: SwardRange,
    /// The distance from the camera beyond which it casts no shadow, in meters. Infinite if there
    /// is no limit.
    pub shadow_distance: f64,
    /// Whether to draw it into shadow maps.
    pub casts_shadow: bool,
    /// Whether it should cast screen-space contact shadows.
    pub casts_contact_shadow: bool,
    /// Whether it is from a placed group or a layer on surfaces, and not from a layer on the ground.
    pub is_placed: bool,
    /// Whether its layer wants the buffer pooled, and not destroyed, when the part is removed.
    pub pools: bool,
    /// Unused. It is always 0.
    pub reserved: u64,
    /// Whether its layer or row has a tint. When this becomes true, all its slots are dirty.
    pub is_tinted: bool,
    /// Whether it is from a layer on surfaces. In your shader, pass its wind through
    /// `sward_along_surface`.
    pub is_on_surfaces: bool,
}

impl Growing for SwardPart {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, reserved);
}

impl SwardPart {
    pub(crate) fn of(part: &Part<'_>) -> Self {
        let (shadow, [bounds_min, bounds_max]) = (part.shadow(), part.bounds().map(Into::into));
        Self {
            layer: intern(part.layer()),
            mesh: intern(&part.mesh().name),
            count: part.count() as u32,
            capacity: part.capacity() as u32,
            stride: part.stride() as u32,
            variant: part.variant(),
            lod: part.lod().map_or(-1, |lod| lod as i32),
            max_scale: part.extent().max_scale,
            origin: part.origin().into(),
            bounds_min,
            bounds_max,
            fade: part.fade().map_or([f64::INFINITY; 2], |fade| [fade.start, fade.end]).into(),
            shadow_distance: shadow.distance.unwrap_or(f64::INFINITY),
            casts_shadow: shadow.cast,
            casts_contact_shadow: shadow.contact,
            is_placed: part.is_placed(),
            pools: part.release() == Release::Pool,
            reserved: 0,
            is_tinted: part.tinter().is_some(),
            is_on_surfaces: part.is_on_surfaces(),
        }
    }
}

/// One side of a view frustum, in the draw set's axes. A point is inside if its dot product with
/// `normal`, plus `offset`, is 0 or more.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardPlane {
    /// The direction toward the inside.
    pub normal: SwardVec3,
    /// The plane's constant term.
    pub offset: f64,
}

impl SwardPlane {
    /// Whether some of a box is inside.
    pub(crate) fn admits(&self, [low, high]: [[f64; 3]; 2]) -> bool {
        let normal: [f64; 3] = self.normal.into();
        let farthest = |axis: usize| (normal[axis] * low[axis]).max(normal[axis] * high[axis]);
        farthest(0) + farthest(1) + farthest(2) + self.offset >= 0.0
    }
}

/// A range of a part's slots that is one draw call.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SwardRun {
    /// The first slot to draw.
    pub first: u32,
    /// The number of instances to draw.
    pub count: u32,
    /// Their LOD, where 0 is the finest.
    pub lod: u32,
    /// Their variant of the mesh.
    pub variant: u32,
}
