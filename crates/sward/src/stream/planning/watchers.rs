//! A *watcher* is a viewer or a requested region. Either keeps a range of chunks resident.

use std::ops::Range;
use std::sync::Arc;

use super::leeway::Leeway;
use crate::base::{Check, Handle, Slab};
use crate::math::{Box3, Rect};
use crate::scatter::{CHUNK, ChunkKey, Footprint, Lattice, Plan, Recipe, Volume};
use crate::stream::RefKind;
use crate::{Error, Layer, Region, limits};

/// Selects some of a world's layers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Layers {
    /// All layers, including any that are added later.
    #[default]
    All,
    /// The layers that have `collision`, which is usually all that a server needs.
    Colliding,
    /// The layers with these keys.
    Only(Vec<String>),
}

impl Layers {
    /// Selects the layers with these keys.
    pub fn only(keys: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::Only(keys.into_iter().map(Into::into).collect())
    }

    pub(crate) fn contains(&self, layer: &Layer) -> bool {
        self.includes(layer.key(), layer.collision)
    }

    pub(crate) fn includes(&self, name: &str, collision: bool) -> bool {
        match self {
            Self::All => true,
            Self::Colliding => collision,
            Self::Only(keys) => keys.iter().any(|key| key == name),
        }
    }
}

/// A point that layers grow around, such as a camera, or a player on a server.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewer {
    /// Its position in the world, in meters. The height matters only to the layers on surfaces,
    /// which grow within a sphere around it.
    pub position: [f64; 3],
    /// The layers that grow around it. Default: all.
    pub layers: Layers,
    /// Multiplies each layer's radius. The result is rounded to whole cells. Default: 1.
    pub radius_scale: f64,
    /// Every resident solid with `collision` within this many meters gets a
    /// [collider](crate::World::collider_events), and none has one beyond 1.5 times that distance.
    /// Default: 0, which means no colliders.
    pub collider_range: f64,
}

impl Viewer {
    /// Makes a viewer that grows all layers, each out to its own radius.
    pub fn at(position: [f64; 3]) -> Self {
        Self { position, layers: Layers::All, radius_scale: 1.0, collider_range: 0.0 }
    }
}

/// The area and the layers that a watcher asks for.
pub(crate) struct Interest {
    pub(crate) region: Region,
    /// A viewer's Y. A region reaches all the way up and down.
    pub(crate) height: Option<f64>,
    pub(crate) layers: Layers,
    pub(crate) radius_scale: f64,
}

/// The cells of one layer that a watcher wants, and the slightly larger area that it keeps once
/// grown. The margin stops a viewer that moves to and fro from regrowing the same chunks.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ChunkRange {
    wanted: Footprint,
    kept: Footprint,
    /// The cells that can have ground. A layer with a large radius may reach far beyond the
    /// ground's edge, and needs no chunks there.
    on_ground: Footprint,
}

/// Intersects two ranges. An empty result never has its end before its start, so it can be
/// subtracted from another range.
fn overlap(one: Range<i32>, other: Range<i32>) -> Range<i32> {
    let start = one.start.max(other.start);
    start..one.end.min(other.end).max(start)
}

impl ChunkRange {
    /// Estimates the most chunks that it can keep, wherever the watcher is.
    pub(super) fn chunk_count(&self) -> usize {
        let sides = self.kept.size().into_iter().zip(self.on_ground.size());
        sides.map(|(kept, on_ground)| kept.min(on_ground) as usize / CHUNK as usize + 2).product()
    }

    /// Returns the columns of the chunks that it keeps.
    pub(crate) fn columns(&self) -> Range<i32> {
        overlap(self.kept.chunks_along(0), self.on_ground.chunks_along(0))
    }

    /// Returns the rows of the chunks that it wants, or keeps, in one column.
    pub(crate) fn rows(&self, kind: RefKind, lattice: &Lattice, column: i32) -> Range<i32> {
        let cells = match kind {
            RefKind::Wanted => self.wanted,
            RefKind::Kept => self.kept,
        };
        overlap(cells.chunk_rows(lattice, column), self.on_ground.chunk_rows(lattice, column))
    }

    /// Says whether another range certainly has the same chunks. A large range rarely does, so it
    /// is not checked.
    #[inline]
    pub(super) fn has_same_chunks(&self, other: &Self, lattice: &Lattice) -> bool {
        let columns = self.kept.chunks_along(0);
        let is_same_in = |column| {
            self.kept.chunk_rows(lattice, column) == other.kept.chunk_rows(lattice, column)
                && self.wanted.chunk_rows(lattice, column)
                    == other.wanted.chunk_rows(lattice, column)
        };
        columns == other.kept.chunks_along(0)
            && self.on_ground == other.on_ground
            && columns.len() <= 8
            && columns.into_iter().all(is_same_in)
    }

    /// Returns the same range around another cell. A rectangle stays where it is.
    fn moved_to(self, center: [i32; 2]) -> Self {
        let moved = |cells| match cells {
            Footprint::Disc { radius, .. } => Footprint::Disc { center, radius },
            Footprint::Block { .. } => cells,
        };
        Self { wanted: moved(self.wanted), kept: moved(self.kept), ..self }
    }

    pub(crate) fn wanted_chunks(self, lattice: Lattice) -> impl Iterator<Item = ChunkKey> {
        self.columns().flat_map(move |column| {
            self.rows(RefKind::Wanted, &lattice, column).map(move |row| [column, row])
        })
    }
}

impl Interest {
    fn radius(&self, layer: &Layer) -> f64 {
        (f64::from(layer.viewer_radius()) * self.radius_scale).round()
    }

    pub(crate) fn range(&self, recipe: &Recipe) -> Option<ChunkRange> {
        let radius = self.radius(&recipe.plan.layer) as i32;
        let wanted = self.region.footprint(recipe, radius)?;
        let kept = match wanted {
            Footprint::Disc { center, radius } => {
                Footprint::Disc { center, radius: radius + (radius / 32).max(CHUNK / 2) }
            }
            Footprint::Block { .. } => wanted,
        };
        Some(ChunkRange { wanted, kept, on_ground: recipe.cells_in(&Rect::WORLD)? })
    }

    /// Returns the volume in which it asks for the instances of a layer on surfaces.
    pub(crate) fn volume(&self, layer: &Layer) -> Volume {
        let rect = self.region.rect();
        let core = self.height.map_or(Box3::column(rect), |y| Box3::over(rect, [y; 2]));
        let radius = match self.region {
            Region::Around(_) => {
                f64::from(layer.radius_in_cells()) * self.radius_scale * layer.spacing
            }
            Region::Rect(_) => 0.0,
        };
        Volume { core, radius }
    }

    /// Returns a rectangle around the pivots of the instances that it asks for.
    pub(crate) fn pivot_rect(&self, plan: &Plan) -> Rect {
        let cells = match self.region {
            Region::Around(_) => {
                (self.radius(&plan.layer) + 1.0) * plan.layer.spacing + plan.jitter_reach()
            }
            Region::Rect(_) => 0.0,
        };
        self.region.rect().padded(cells)
    }

    /// Checks that it asks for no more of any layer than the limits allow.
    pub(crate) fn check_size<'a>(
        &self,
        recipes: impl Iterator<Item = &'a Recipe>,
        on_surfaces: impl Iterator<Item = &'a Arc<Plan>>,
    ) -> Result<(), Error> {
        let mut check = Check::default();
        let rect = self.region.rect();
        let on_the_ground = recipes.map(|recipe| (&recipe.plan, recipe.ground.clip(&rect)));
        let all = on_the_ground.chain(on_surfaces.map(|plan| (plan, Some(rect))));
        for (plan, on_ground) in all.filter(|(plan, _)| self.layers.contains(&plan.layer)) {
            let layer = &plan.layer;
            let (key, what, cells, most) = match self.region {
                Region::Around(_) => {
                    ("radius_scale", "a viewer's radius", self.radius(layer), limits::RADIUS)
                }
                Region::Rect(_) => {
                    let lattice = &plan.lattice;
                    let side =
                        |rect: Rect, i: usize| (rect.max[i] - rect.min[i]) / lattice.pitch(i);
                    let longest = on_ground.map_or(0.0, |on| side(on, 0).max(side(on, 1))).round();
                    ("region", "a region's side", longest, limits::RESIDENT_REGION_CELLS)
                }
            };
            if cells > most.into() {
                let name = &layer.name;
                let cause = format!("{what} is {cells} cells, but the limit is {most}");
                check.error(key, format!("layer {name:?}: {cause}"));
            }
        }
        check.finish()
    }
}

/// The references that one watcher has in one layer.
pub(crate) struct WatchedLayer {
    pub(crate) handle: Handle,
    pub(crate) lattice: Lattice,
    /// False once the watcher is removed, no longer asks for the layer, or the layer is gone.
    pub(crate) active: bool,
    /// The chunks that it references, or will once the planner's current range change is done.
    pub(crate) range: Option<ChunkRange>,
    /// Where the watcher was when its chunks last changed. It is `None` if it has no range.
    pub(super) position: Option<[f64; 2]>,
    /// Whether the range was made for the current interest and rules, so that a move only changes
    /// its center.
    is_matched: bool,
}

impl WatchedLayer {
    /// Returns the range that the layer must have now. The caller must store it.
    #[inline]
    pub(super) fn next_range(
        &mut self,
        interest: Option<&Interest>,
        recipes: &Slab<Arc<Recipe>>,
    ) -> Option<ChunkRange> {
        let interest = interest.filter(|_| self.active)?;
        match (interest.region, std::mem::replace(&mut self.is_matched, true), self.range) {
            (Region::Around(point), true, Some(range)) => {
                Some(range.moved_to(self.lattice.nearest_cell(point)))
            }
            _ => interest.range(recipes.get(self.handle)?),
        }
    }

    /// Returns the area in which a viewer keeps this range.
    #[inline]
    pub(super) fn leeway(&self) -> Leeway {
        match self.range.filter(|_| self.is_matched).map(|range| range.wanted) {
            Some(Footprint::Disc { center, .. }) => Leeway::in_cell(&self.lattice, center),
            _ => Leeway::NOWHERE,
        }
    }
}

#[derive(Default)]
pub(crate) struct Watcher {
    /// `None` once the watcher is removed. It stays in the table until it has dropped its
    /// references.
    pub(crate) interest: Option<Interest>,
    pub(crate) watched: Vec<WatchedLayer>,
    /// Whether it is in the planner's list of moved watchers.
    pub(crate) queued: bool,
    /// A move within this area needs no work from the planner.
    pub(crate) leeway: Leeway,
    /// How many chunks' worth of memory was reserved for it.
    pub(crate) room: usize,
}

impl Watcher {
    /// Updates its list of layers after a change of its interest or of the rules. It only
    /// deactivates entries and never removes one, because the planner may be partway through the
    /// list.
    pub(crate) fn match_layers(&mut self, recipes: &Slab<Arc<Recipe>>) {
        self.watched.iter_mut().for_each(|layer| (layer.active, layer.is_matched) = (false, false));
        self.room = 0;
        let Some(interest) = &self.interest else { return };
        let chosen = recipes.iter().filter(|(_, r)| interest.layers.contains(&r.plan.layer));
        for (handle, recipe) in chosen {
            let lattice = recipe.plan.lattice;
            let (range, position, is_matched) = (None, None, false);
            let new = WatchedLayer { handle, lattice, active: true, range, position, is_matched };
            match self.watched.iter_mut().find(|layer| layer.handle == handle) {
                Some(layer) => layer.active = true,
                None => self.watched.push(new),
            }
            self.room += interest.range(recipe).map_or(0, |range| range.chunk_count());
        }
    }
}
