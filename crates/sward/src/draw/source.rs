//! What all the parts of one layer's mesh, or of one placed group, have in common.

use std::sync::Arc;

use super::extent::{Extent, length};
use super::lods::{Camera, Lods};
use crate::scatter::RowPlan;
use crate::scatter::batch::Span;
use crate::scatter::lattice::ChunkKey;
use crate::scatter::plan::Plan;
use crate::{Batch, Fade, Layer, Mesh, Row, Shadow, World};

/// One mesh of one layer, with all that is needed to unpack its instances.
pub(super) struct LayerMesh {
    pub(super) plan: Arc<Plan>,
    span: Span,
}

impl LayerMesh {
    pub(super) fn new(plan: &Arc<Plan>, batch: &Batch<'_>) -> Self {
        Self { plan: plan.clone(), span: Span::empty(batch.span.mesh()) }
    }

    /// A batch with no instances of its own, which can unpack those of a chunk.
    #[inline]
    pub(super) fn unpacker(&self, chunk: ChunkKey) -> Batch<'_> {
        Batch::new(&self.plan, chunk, &self.span, &[])
    }
}

pub(super) enum Source {
    Layer(LayerMesh),
    /// With the index of a mesh in the plan.
    OnSurfaces {
        plan: Arc<Plan>,
        mesh: usize,
    },
    Group {
        name: String,
        mesh: Box<Mesh>,
        row: Option<Arc<RowPlan>>,
    },
}

/// A source of instances, and how they are drawn.
pub(super) struct Style {
    pub(super) source: Source,
    pub(super) lods: Lods,
    /// The radius by which LODs are chosen, in meters at scale 1.
    radius: f64,
    /// How far the wind can move a vertex, in meters at scale 1.
    pub(super) wind_bound: f32,
}

impl Source {
    /// Its layer's key, or its group's name.
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Layer(layer) => layer.plan.layer.key(),
            Self::OnSurfaces { plan, .. } => plan.layer.key(),
            Self::Group { name, .. } => name,
        }
    }

    pub(super) fn mesh(&self) -> &Mesh {
        match self {
            Self::Layer(layer) => layer.unpacker([0; 2]).mesh(),
            Self::OnSurfaces { plan, mesh } => &plan.meshes[*mesh].mesh,
            Self::Group { mesh, .. } => mesh,
        }
    }

    #[inline]
    fn plan(&self) -> Option<&Arc<Plan>> {
        match self {
            Self::Layer(LayerMesh { plan, .. }) | Self::OnSurfaces { plan, .. } => Some(plan),
            Self::Group { .. } => None,
        }
    }

    #[inline]
    pub(super) fn layer(&self) -> Option<&Layer> {
        self.plan().map(|plan| &plan.layer)
    }

    /// Whether a layer's mesh has other settings than an old source, and they are the world's newest.
    pub(super) fn is_newer_than(&self, old: &Self, world: &World) -> bool {
        let has_settings = |layer, mesh| layer == self.layer() && mesh == Some(self.mesh());
        self.plan().map(Arc::as_ptr) != old.plan().map(Arc::as_ptr)
            && !has_settings(old.layer(), Some(old.mesh()))
            && has_settings(world.layer(self.name()), world.mesh(&self.mesh().name))
    }

    #[inline]
    pub(super) fn row(&self) -> Option<&Row> {
        match self {
            Self::Layer(_) | Self::OnSurfaces { .. } => None,
            Self::Group { row, .. } => Some(&row.as_ref()?.row),
        }
    }

    #[inline]
    pub(super) fn fade(&self) -> Option<Fade> {
        self.layer().map_or_else(|| self.row()?.fade, |layer| layer.fade)
    }

    pub(super) fn shadow(&self) -> Shadow {
        let of_row = self.row().map(|row| row.shadow);
        self.layer().map(|layer| layer.shadow).or(of_row).unwrap_or_default()
    }

    /// The same as [`Self::Layer`], for code that only scattered parts reach.
    #[inline]
    pub(super) fn scattered(&self) -> &LayerMesh {
        match self {
            Self::Layer(layer) => layer,
            _ => unreachable!("only a layer on the ground has packed instances"),
        }
    }
}

impl Style {
    pub(super) fn new(source: Source, lods: Lods) -> Self {
        let mut style = Self { source, lods: Lods::default(), radius: 0.0, wind_bound: 0.0 };
        style.set_lods(lods);
        style
    }

    pub(super) fn set_lods(&mut self, lods: Lods) {
        let [low, high] = self.source.mesh().bounds;
        let half_diagonal = 0.5 * length([0, 1, 2].map(|axis| high[axis] - low[axis]));
        // A mesh with no size in the rules must not count as too small to see.
        let of_the_box = if half_diagonal > 0.0 { half_diagonal } else { 1.0 };
        (self.radius, self.lods) = (lods.radius.map_or(of_the_box, f64::from), lods);
    }

    /// How far from its pivot a vertex can be, in meters at scale 1, however it is turned and blown.
    pub(super) fn reach(&self) -> f64 {
        let [low, high] = self.source.mesh().bounds;
        let corner = length([0, 1, 2].map(|axis| low[axis].abs().max(high[axis].abs())));
        // A quaternion that is a little too long also scales.
        1.02 * (corner + f64::from(self.wind_bound))
    }

    /// The radius on the screen, in pixels, of the largest of some instances at a distance.
    #[inline]
    pub(super) fn pixels(&self, extent: &Extent, camera: &Camera, distance: f64) -> f64 {
        camera.pixels_per_meter(distance) * self.radius * f64::from(extent.max_scale)
    }

    /// The distance past which nothing is drawn.
    #[inline]
    pub(super) fn draw_distance(&self, camera: &Camera) -> f64 {
        self.source.fade().map_or(camera.max_distance, |fade| fade.end.min(camera.max_distance))
    }

    /// The LOD that the nearest and largest of some instances needs, or `None` if none can be seen.
    #[inline]
    pub(super) fn lod(
        &self,
        extent: &Extent,
        camera: &Camera,
        current: Option<u32>,
    ) -> Option<u32> {
        let distance = extent.nearest(camera.position);
        if distance > self.draw_distance(camera) {
            return None;
        }
        self.lods.choose(self.pixels(extent, camera, distance), current)
    }
}
