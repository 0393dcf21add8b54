//! Viewers and requested regions: those that keep chunks resident.

use std::ops::Range;
use std::sync::Arc;

use crate::base::check::Check;
use crate::base::slab::{Handle, Slab};
use crate::math::rect::Rect;
use crate::scatter::lattice::{CHUNK, ChunkKey, Footprint, Lattice};
use crate::scatter::plan::Plan;
use crate::scatter::recipe::Recipe;
use crate::stream::chunks::state::RefKind;
use crate::{Error, Layer, Region, limits};

/// Some of a world's layers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Layers {
    /// All, and any that are added later.
    #[default]
    All,
    /// Those that have `collision`: what a server needs.
    Colliding,
    /// Those with these keys.
    Only(Vec<String>),
}

impl Layers {
    /// The layers with these keys.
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

/// Something around which layers grow: a camera, a player on a server.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewer {
    /// In the world, in meters. Its height makes no difference to what grows.
    pub position: [f64; 3],
    /// The layers that grow around it. Default: all.
    pub layers: Layers,
    /// A factor on each layer's radius, which is then rounded to whole cells. Default: 1.
    pub radius_scale: f64,
    /// Every resident solid with `collision` within this many meters has a
    /// [collider](crate::World::collider_events), and none beyond one and a half times as far.
    /// Default: 0, for no colliders.
    pub collider_range: f64,
}

impl Viewer {
    /// A viewer of all layers, at their own radii.
    pub fn at(position: [f64; 3]) -> Self {
        Self { position, layers: Layers::All, radius_scale: 1.0, collider_range: 0.0 }
    }
}

/// What a watcher asks for.
pub(crate) struct Interest {
    pub(crate) region: Region,
    pub(crate) layers: Layers,
    pub(crate) radius_scale: f64,
}

/// The cells that a watcher wants of one layer, and the few more that it keeps once grown.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ChunkRange {
    wanted: Footprint,
    kept: Footprint,
    /// The cells that can have ground. Far layers reach many times as far, and need no chunks there.
    on_ground: Footprint,
}

/// An empty overlap is never reversed, so that it can be taken out of another range.
fn overlap(one: Range<i32>, other: Range<i32>) -> Range<i32> {
    let start = one.start.max(other.start);
    start..one.end.min(other.end).max(start)
}

impl ChunkRange {
    /// About the most chunks that it keeps, wherever it is.
    pub(super) fn chunk_count(&self) -> usize {
        let sides = self.kept.size().into_iter().zip(self.on_ground.size());
        sides.map(|(kept, on_ground)| kept.min(on_ground) as usize / CHUNK as usize + 2).product()
    }

    /// The columns of the chunks that it keeps.
    pub(crate) fn columns(&self) -> Range<i32> {
        overlap(self.kept.chunks_along(0), self.on_ground.chunks_along(0))
    }

    /// The rows of the chunks that it holds in a column.
    pub(crate) fn rows(&self, kind: RefKind, lattice: &Lattice, column: i32) -> Range<i32> {
        let cells = match kind {
            RefKind::Wanted => self.wanted,
            RefKind::Kept => self.kept,
        };
        overlap(cells.chunk_rows(lattice, column), self.on_ground.chunk_rows(lattice, column))
    }

    pub(crate) fn wanted_chunks(self, lattice: Lattice) -> impl Iterator<Item = ChunkKey> {
        self.columns().flat_map(move |column| {
            self.rows(RefKind::Wanted, &lattice, column).map(move |row| [column, row])
        })
    }
}

impl Interest {
    fn radius(&self, layer: &Layer) -> f64 {
        (f64::from(layer.radius) * self.radius_scale).round()
    }

    pub(crate) fn reach(&self, recipe: &Recipe) -> Option<ChunkRange> {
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

    /// A rectangle that holds every ground point of what it asks for.
    pub(crate) fn ground_rect(&self, plan: &Plan) -> Rect {
        let cells = match self.region {
            Region::Around(_) => {
                (self.radius(&plan.layer) + 1.0) * plan.layer.spacing + plan.jitter_reach()
            }
            Region::Rect(_) => 0.0,
        };
        self.region.rect().padded(cells + plan.foot_reach())
    }

    /// Checks that it asks for no more of any layer than the limits allow.
    pub(crate) fn check_size<'a>(
        &self,
        recipes: impl Iterator<Item = &'a Recipe>,
    ) -> Result<(), Error> {
        let mut check = Check::default();
        for recipe in recipes.filter(|recipe| self.layers.contains(&recipe.plan.layer)) {
            let layer = &recipe.plan.layer;
            let (key, what, cells, most) = match self.region {
                Region::Around(_) => {
                    ("radius_scale", "a viewer's radius", self.radius(layer), limits::RADIUS)
                }
                Region::Rect(_) => {
                    let on_ground = recipe.ground.clip(&self.region.rect());
                    let side = |axis: usize| {
                        on_ground.map_or(0.0, |rect| {
                            ((rect.max[axis] - rect.min[axis]) / recipe.plan.lattice.pitch(axis))
                                .round()
                        })
                    };
                    (
                        "region",
                        "a region's side",
                        side(0).max(side(1)),
                        limits::RESIDENT_REGION_CELLS,
                    )
                }
            };
            if cells > most.into() {
                let name = &layer.name;
                check.error(
                    key,
                    format!("layer {name:?}: {what} is {cells} cells, but the limit is {most}"),
                );
            }
        }
        check.finish()
    }
}

/// A watcher's standing with one layer.
pub(crate) struct WatchedLayer {
    pub(crate) handle: Handle,
    pub(crate) lattice: Lattice,
    /// False once the watcher or the layer has withdrawn.
    pub(crate) active: bool,
    /// The chunks that it holds, or will once the planner's current step is done.
    pub(crate) range: Option<ChunkRange>,
}

pub(crate) struct Watcher {
    /// `None` once removed. It stays until it has let go of its chunks.
    pub(crate) interest: Option<Interest>,
    pub(crate) watched: Vec<WatchedLayer>,
    /// Whether it waits in the planner's list.
    pub(crate) queued: bool,
    /// Its share of the room that was made for chunks.
    pub(crate) room: usize,
}

impl Watcher {
    /// Brings its covers in line with the layers. It never removes one, since the planner may be
    /// part of the way through them.
    pub(crate) fn match_layers(&mut self, recipes: &Slab<Arc<Recipe>>) {
        self.watched.iter_mut().for_each(|layer| layer.active = false);
        self.room = 0;
        let Some(interest) = &self.interest else { return };
        for (handle, recipe) in
            recipes.iter().filter(|(_, r)| interest.layers.contains(&r.plan.layer))
        {
            match self.watched.iter_mut().find(|layer| layer.handle == handle) {
                Some(layer) => layer.active = true,
                None => self.watched.push(WatchedLayer {
                    handle,
                    lattice: recipe.plan.lattice,
                    active: true,
                    range: None,
                }),
            }
            self.room += interest.reach(recipe).map_or(0, |reach| reach.chunk_count());
        }
    }
}
