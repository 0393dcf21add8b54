//! The constants for one layer.

use std::sync::Arc;

use super::{Jitter, MeshPlan, OtherGroup, OwnDistance, SurfacePlan, Thinning};
use crate::math::{Ints, Lanes, Rect, Scalar};
use crate::scatter::surfaces::covering::AvoidedSurface;
use crate::scatter::{
    CHUNK, CellSeed, CellSet, ChunkKey, Footprint, Lattice, LayerSeed, Noise, Purpose, Scales,
};
use crate::{Ground, Layer};

/// A valid layer, compiled for one quality setting.
pub(crate) struct Plan {
    pub(crate) layer: Layer,
    /// For a layer on surfaces, what takes the place of the fields that are about the ground.
    pub(crate) on_surfaces: Option<Box<SurfacePlan>>,
    /// For a layer on surfaces, this only says under which cell the removal of an id is stored.
    pub(crate) lattice: Lattice,
    pub(crate) seed: LayerSeed,
    /// A cell is kept if its draw is below this.
    pub(crate) density: i32,
    /// The value that `density` has at full quality.
    pub(crate) full_density: i32,
    pub(crate) jitter: Jitter,
    pub(crate) own_distance: Option<OwnDistance>,
    /// The bands that read the land come first.
    pub(crate) thinnings: Vec<Thinning>,
    /// The band of depths in which the layer grows, unless any will do. Even a layer with no rule about
    /// water has one, for dry ground.
    pub(crate) depth: Option<Thinning>,
    /// How far from a pivot its own fields and those of its neighbors read the ground, in meters.
    pub(crate) field_reach: Option<f64>,
    /// How far from a pivot the layer reads the distance to the shore.
    pub(crate) shore_reach: Option<f64>,
    /// How far from a pivot a mesh that regrows reads the current ground through a field.
    pub(crate) regrowing_reach: Option<f64>,
    /// The compass direction at which the layer's `aspect` starts, if that is read at the pivot.
    pub(crate) aspect_from: Option<f32>,
    /// The farthest that a crown extends from its pivot, for whole keep-outs.
    pub(crate) crown_reach: f64,
    /// The layers that this one avoids or grows near. Its thinnings refer to them by index.
    pub(crate) neighbors: Vec<OtherLayer>,
    /// The placed groups and rows that it avoids or grows near.
    pub(crate) groups: Vec<OtherGroup>,
    /// A hash of all their outlines, and those of its neighbors, or zero if there are none. The
    /// placement hash leaves the outlines out, and a chunk's fingerprint has only those near it.
    pub(crate) outlines_hash: u64,
    /// The largest random lean, in tilt units.
    pub(crate) lean: f32,
    /// How far from a pivot the authored ground can matter through other layers, in meters.
    pub(super) neighbor_reach: f64,
    /// The farthest that any mesh's solid extends from its pivot horizontally.
    pub(crate) solid_reach: f64,
    /// The [`cell_identity`](super::cell_identity) under which the layer's removals are stored.
    pub(crate) cell_identity: u64,
    /// Half-open ranges of draws in the order in which they are tried, each with an index into
    /// `meshes`.
    pub(crate) choices: Vec<([i32; 2], i32)>,
    /// The draws at which the chosen mesh changes, in rising order and starting at 0, each with the
    /// index of the mesh from there on.
    pub(crate) mesh_changes: Vec<(i32, Option<i32>)>,
    /// Whether the density, the choices or the spacing stage leave some cells empty.
    pub(crate) leaves_gaps: bool,
    /// The layer's meshes, without duplicates.
    pub(crate) meshes: Vec<MeshPlan>,
    pub(crate) scales: Scales,
    pub(crate) biome: Option<(Noise, [f32; 2])>,
    pub(crate) altitude: [f32; 2],
    /// The slope filter, as a range for the squared length of the ground's gradient.
    pub(crate) steepness: [f32; 2],
    /// With `cliff_foot`, the greatest squared gradient that is no cliff.
    pub(crate) below_cliffs: f32,
    /// If instances align to the ground, the largest length of a tilt's X and Z, in tilt units.
    pub(crate) tilt_limit: Option<f32>,
    /// The farthest that a ground point gets from its pivot, in meters.
    pub(crate) ground_reach: f64,
    /// Two plans with the same value grow the same batches on unedited ground.
    pub(crate) placement_hash: u64,
    /// If this is equal too, the plans also respond to edits in the same way. It is zero if no
    /// follow rule is overridden.
    pub(crate) follow_hash: u64,
}

pub(super) fn jitter_reach(layer: &Layer, lattice: &Lattice) -> f64 {
    layer.jitter[1] * layer.spacing + 2.0 * lattice.step[1]
}

/// A layer that another one avoids or grows near.
pub(crate) struct OtherLayer {
    /// The plan at full quality, so that the quality setting never moves the first layer's plants.
    pub(crate) plan: Arc<Plan>,
    /// The distance that the rule states, in meters.
    pub(crate) distance: f64,
}

impl Plan {
    /// Whether the batches of two plans would be the same in every way that the host can see.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let same_meshes = self.meshes.iter().zip(&other.meshes).all(|(a, b)| a.mesh == b.mesh);
        (self.placement_hash, self.follow_hash) == (other.placement_hash, other.follow_hash)
            && self.outlines_hash == other.outlines_hash
            && self.tint_hash() == other.tint_hash()
            && self.layer == other.layer
            && same_meshes
            && self.has_neighbors_named_as(other)
    }

    /// On surfaces, each instance stores its place along the tint's gradient.
    fn tint_hash(&self) -> Option<u64> {
        self.on_surfaces.as_ref().map(|on| on.tint_hash)
    }

    /// The names of the other layers matter, because keep-outs can select layers by name.
    fn has_neighbors_named_as(&self, other: &Self) -> bool {
        self.neighbors.iter().zip(&other.neighbors).all(|(a, b)| {
            a.plan.layer.name == b.plan.layer.name && a.plan.has_neighbors_named_as(&b.plan)
        })
    }

    /// The same as `on_surfaces`, for code that only layers on surfaces reach.
    #[inline]
    pub(crate) fn surface_plan(&self) -> &SurfacePlan {
        self.on_surfaces.as_ref().expect("the layer grows on surfaces")
    }

    pub(crate) fn avoided_surfaces(&self) -> impl Iterator<Item = &AvoidedSurface> {
        self.thinnings.iter().filter_map(|thinning| match thinning {
            Thinning::AvoidSurface(avoided) => Some(avoided),
            _ => None,
        })
    }

    /// The farthest that a pivot gets from its cell's center, rounding included.
    pub(crate) fn jitter_reach(&self) -> f64 {
        jitter_reach(&self.layer, &self.lattice)
    }

    /// The farthest from a pivot that the ground can affect an instance, in meters, apart from
    /// through its fields. [`Recipe::reach`](crate::scatter::Recipe::reach) includes those.
    pub(crate) fn foot_reach(&self) -> f64 {
        (1.001 * self.ground_reach).max(self.neighbor_reach)
    }

    /// Whether the layer needs the shaping stage even where nothing thins it.
    pub(in crate::scatter) fn is_reshaped(&self) -> bool {
        self.layer.edge_scale < 1.0 || self.lean > 0.0
    }

    /// The mesh that a cell's draw chooses, if any does.
    pub(in crate::scatter) fn mesh_for(&self, draw: i32) -> Option<&MeshPlan> {
        let choice = self.choices.iter().find(|([start, end], _)| (*start..*end).contains(&draw));
        choice.map(|&(_, index)| &self.meshes[index as usize])
    }

    /// The seeds of cells whose columns and rows are relative to a chunk's first cell.
    #[inline(always)]
    pub(in crate::scatter) fn cell_seed<L: Lanes>(
        &self,
        key: ChunkKey,
        cell: [Ints<L>; 2],
    ) -> CellSeed<L> {
        self.seed.finish(self.seed.begin(self.lattice.axial(key, cell)))
    }

    /// The world X and Z at which the cell in a column and row has, or would have, its instance.
    pub(crate) fn pivot(&self, cell: [i32; 2]) -> [f64; 2] {
        let (key, cell) = (CellSet::place(cell).0, cell.map(|at| Scalar.int(at.rem_euclid(CHUNK))));
        let offset = self.jitter.steps(self.cell_seed(key, cell).draw(Purpose::Jitter));
        let [x, z] = self.jitter.around(cell, offset);
        [self.lattice.meters(key, 0, x.get()), self.lattice.meters(key, 1, z.get())]
    }

    /// The world X and Z that a removed cell stands for.
    pub(crate) fn place_of_removal(&self, cell: [i32; 2]) -> [f64; 2] {
        let in_space =
            self.on_surfaces.as_ref().map(|on| on.lattice.place_of(self.lattice.id_of(cell)));
        in_space.map_or_else(|| self.pivot(cell), |[x, _, z]| [x, z])
    }

    /// The cells whose pivots may lie in a rectangle, or `None` if the rectangle is off the ground.
    pub(crate) fn cells_in(&self, ground: &Ground, rect: &Rect) -> Option<Footprint> {
        Some(Footprint::under(&self.lattice, &ground.clip(rect)?.padded(self.jitter_reach())))
    }

    /// A rectangle that contains every pivot of a chunk.
    pub(crate) fn pivot_rect(&self, key: ChunkKey) -> Rect {
        self.lattice.chunk_rect(key).padded(self.jitter_reach())
    }
}
