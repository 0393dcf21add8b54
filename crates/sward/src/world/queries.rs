//! What stands in a sphere, in a box, along a ray, or nearest to a point.

use super::World;
use crate::base::check::Check;
use crate::math::rect::Rect;
use crate::math::solid::{along, dot};
use crate::stream::SearchArea;
use crate::{Batch, Error, Instance, Layers, Mesh, Solid, Transform, limits};
use crate::{Grower, GrownChunk, LayerPreview};

/// A ray is followed in pieces of this many cells.
const PIECE_CELLS: f64 = 8.0;

/// An instance that a query has found.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Found<'a> {
    /// Its layer's key, or its placed group's name. With the transform's id, this names it for good.
    pub layer: &'a str,
    /// Its mesh.
    pub mesh: &'a Mesh,
    /// Where it stands.
    pub transform: Transform,
    /// Its mesh's [`collider`](Mesh::collider), or else its box, in the world.
    pub solid: Solid,
    /// The meters to its solid from a sphere's center or a point, or along a ray. Otherwise 0.
    pub distance: f64,
}

impl<'a> Found<'a> {
    #[inline]
    fn new(layer: &'a str, mesh: &'a Mesh, transform: Transform) -> Self {
        Self { layer, mesh, transform, solid: mesh.solid().placed(&transform), distance: 0.0 }
    }

    #[inline]
    fn scattered(batch: Batch<'a>, instance: Instance) -> Self {
        Self::new(batch.layer().key(), batch.mesh(), batch.placement(instance).into())
    }

    /// Nearest first, and otherwise in an order that no path walked can change.
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        let name = |found: &Self| (found.layer, found.transform.id);
        self.distance.total_cmp(&other.distance).then_with(|| name(self).cmp(&name(other)))
    }
}

fn check_reach(point: (&str, [f64; 3]), (key, meters): (&str, f64)) -> Result<(), Error> {
    let mut check = Check::default();
    check.coordinates(point.0, &point.1);
    check.numbers(key, &[meters], [0.0, limits::QUERY_REACH]);
    check.finish()
}

/// # Queries
///
/// They test each shown instance's [solid](Found::solid), as of the last tick, but know of every
/// removal at once. `layers` may also name placed groups. Where the answer depends on a chunk that
/// is not resident it is [`Error::NotResident`], and on ground that is not loaded
/// [`Error::MissingGround`]: never a false empty.
impl World {
    /// The instances that touch a sphere, nearest first.
    ///
    /// ```
    /// # use sward::*;
    /// # let mut rules = Rules::new(7);
    /// # rules.meshes.push(Mesh::from_size("pine", [4.0, 12.0, 4.0]));
    /// # rules.layers.push(Layer::new("forest", "pine"));
    /// # let mut world = World::new(rules, Ground::flat(Default::default(), 0.0)?, WorldDef::default())?;
    /// assert_eq!(world.in_sphere([0.0; 3], 5.0, &Layers::All).unwrap_err(), Error::NotResident);
    /// world.add_viewer(Viewer::at([0.0; 3]))?;
    /// world.settle();
    /// let id = world.in_sphere([0.0; 3], 5.0, &Layers::All)?[0].transform.id;
    /// world.remove("forest", id)?;
    /// assert!(world.find("forest", id)?.is_none());
    /// # Ok::<(), sward::Error>(())
    /// ```
    pub fn in_sphere(
        &self,
        center: [f64; 3],
        radius: f64,
        layers: &Layers,
    ) -> Result<Vec<Found<'_>>, Error> {
        check_reach(("center", center), ("radius", radius))?;
        self.gather(SearchArea::around(center, radius), layers, |solid| {
            Some(solid.distance(center)).filter(|&meters| meters <= radius)
        })
    }

    /// The instances that touch the unturned box between a lowest and a highest corner.
    pub fn in_box(&self, corners: [[f64; 3]; 2], layers: &Layers) -> Result<Vec<Found<'_>>, Error> {
        let [low, high] = corners;
        let (middle, half) = (
            [0, 1, 2].map(|a| 0.5 * (low[a] + high[a])),
            [0, 1, 2].map(|a| 0.5 * (high[a] - low[a])),
        );
        half.into_iter()
            .try_for_each(|half| check_reach(("corners", middle), ("half the size", half)))?;
        // A line along its longer side, and a radius that takes in the corners.
        let side = half[0].min(half[2]);
        let ends = [-1.0, 1.0]
            .map(|way| [middle[0] + way * (half[0] - side), middle[2] + way * (half[2] - side)]);
        let (area, rect) =
            (SearchArea { ends, radius: side * std::f64::consts::SQRT_2 }, [middle, half]);
        self.gather(area, layers, |solid| solid.touches(rect[0], rect[1]).then_some(0.0))
    }

    /// The instance that is nearest to a point, if there is one within `reach` meters.
    pub fn nearest(
        &self,
        point: [f64; 3],
        reach: f64,
        layers: &Layers,
    ) -> Result<Option<Found<'_>>, Error> {
        check_reach(("point", point), ("reach", reach))?;
        let mut radius = reach.min(1.0);
        loop {
            let nearest = self.in_sphere(point, radius, layers)?.into_iter().next();
            if nearest.is_some() || radius == reach {
                return Ok(nearest);
            }
            radius = reach.min(1.5 * radius);
        }
    }

    /// The first instance that a ray meets within `reach` meters. The ground does not stop it.
    pub fn cast_ray(
        &self,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
        layers: &Layers,
    ) -> Result<Option<Found<'_>>, Error> {
        check_reach(("origin", origin), ("reach", reach))?;
        let (length, mut check) = (dot(direction, direction).sqrt(), Check::default());
        crate::wind::check_direction(&direction, &mut check);
        check.finish()?;
        let direction = direction.map(|part| part / length);
        let spacings = self.stream.recipes(layers).map(|(_, recipe)| recipe.plan.layer.spacing);
        let level = dot(direction, [direction[0], 0.0, direction[2]]).sqrt();
        let piece = PIECE_CELLS * spacings.fold(4.0, f64::min) / level;
        let mut from = 0.0;
        loop {
            let to = reach.min(from + piece);
            let ends =
                [from, to].map(|meters| along(origin, direction, meters)).map(|[x, _, z]| [x, z]);
            let met = |solid: &Solid| solid.entry(origin, direction).filter(|&meters| meters <= to);
            let first =
                self.gather(SearchArea { ends, radius: 0.0 }, layers, met)?.into_iter().next();
            if first.is_some() || to == reach {
                return Ok(first);
            }
            from = to;
        }
    }

    /// The instance with an id in a layer or a placed group, unless it does not grow, is hidden or
    /// was removed. A group is searched from end to end.
    pub fn find(&self, layer: &str, id: u64) -> Result<Option<Found<'_>>, Error> {
        if let Some(group) = self.placed_named(layer).and_then(|id| self.placed(id)) {
            let found = group.shown().iter().find(|transform| transform.id == id);
            return Ok(found.map(|&transform| Found::new(group.name(), group.mesh(), transform)));
        }
        self.rules.layer_index(layer)?;
        let Some((handle, recipe)) = self.stream.recipe_of(layer) else { return Ok(None) };
        let cell = recipe.plan.lattice.cell_of(id);
        let found = self
            .stream
            .in_cell(handle, recipe, cell)?
            .map(|(batch, instance)| Found::scattered(batch, instance));
        if found.is_none() {
            self.stream.check_loaded(
                &Rect::point(recipe.plan.pivot(cell)).padded(recipe.plan.foot_reach()),
            )?;
        }
        Ok(found)
    }

    /// Those that `measure` gives a distance for, in order.
    fn gather(
        &self,
        area: SearchArea,
        layers: &Layers,
        measure: impl Fn(&Solid) -> Option<f64>,
    ) -> Result<Vec<Found<'_>>, Error> {
        self.check_names(layers)?;
        let mut all = Vec::new();
        self.visit_near(&area, layers, true, &mut |found| {
            all.extend(measure(&found.solid).map(|distance| Found { distance, ..found }));
        })?;
        let reaches = self
            .stream
            .recipes(layers)
            .map(|(_, recipe)| recipe.plan.solid_reach + recipe.plan.foot_reach());
        if let Some(more) = reaches.reduce(f64::max) {
            self.stream.check_loaded(&area.bounds(more))?;
        }
        all.sort_unstable_by(Found::order);
        Ok(all)
    }

    /// Refuses a key that is no layer's and no placed group's.
    pub(super) fn check_names(&self, layers: &Layers) -> Result<(), Error> {
        let Layers::Only(keys) = layers else { return Ok(()) };
        let rules = &self.rules;
        keys.iter()
            .filter(|key| self.placed_named(key).is_none())
            .try_for_each(|key| rules.layer_index(key).map(drop))
    }

    /// Visits at least the shown instances whose solids reach into a swath.
    pub(super) fn visit_near<'a>(
        &'a self,
        area: &SearchArea,
        layers: &Layers,
        needs_all: bool,
        visit: &mut dyn FnMut(Found<'a>),
    ) -> Result<(), Error> {
        for (layer, recipe) in self.stream.recipes(layers) {
            self.stream.near(layer, recipe, area, needs_all, &mut |batch, instance| {
                visit(Found::scattered(batch, instance))
            })?;
        }
        for group in self.placed_among(layers).filter_map(|id| self.placed(id)) {
            let [across, up] = group.mesh().solid().reach();
            let rect = group.state.padded(area.bounds(0.0), (across * across + up * up).sqrt());
            group.state.visit_in(group.shown(), &rect, |&transform| {
                visit(Found::new(group.name(), group.mesh(), transform));
            });
        }
        Ok(())
    }
}

impl Grower {
    /// The same chunk as a running world holds it now, read and not grown. `None` if it is not
    /// resident there by the same rules. Its batches keep the bounds that they have in the world,
    /// and all its cells are counted.
    pub fn read<'a>(
        &'a mut self,
        world: &World,
        layer: &'a LayerPreview,
        index: u64,
    ) -> Option<GrownChunk<'a>> {
        self.copy(layer, index, |plan, key| world.stream.chunk(plan, key))
    }
}
