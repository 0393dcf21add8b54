//! The calls that ask what stands somewhere.

use crate::base::Check;
use crate::math::Rect;
use crate::math::solid::{along, dot};
use crate::stream::SearchArea;
use crate::{Collider, ColliderEvent, Error, Found, Layers, Solid, World, limits};

/// A ray is tested in pieces that are this many cells long, so that a near hit ends the search.
const PIECE_CELLS: f64 = 8.0;

fn check_reach(point_key: &str, point: [f64; 3], key: &str, meters: f64) -> Result<(), Error> {
    let mut check = Check::default();
    check.coordinates(point_key, &point);
    check.numbers(key, &[meters], [0.0, limits::QUERY_REACH]);
    check.finish()
}

/// # Queries and colliders
///
/// A query tests the [solid](Found::solid) of each shown instance, as of the last tick. A removal
/// counts at once, without a tick. `layers` may name placed groups as well as layers.
///
/// A query never reports "nothing there" when it does not know. It returns [`Error::NotResident`]
/// if the answer depends on a chunk that is not resident, or on a part of a row that no tick has
/// reached yet. It returns [`Error::MissingGround`] if it
/// depends on ground that is not loaded.
impl World {
    /// Finds the instances that touch a sphere, nearest first.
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
        check_reach("center", center, "radius", radius)?;
        self.gather(SearchArea::around(center, radius), layers, |solid| {
            Some(solid.distance(center)).filter(|&meters| meters <= radius)
        })
    }

    /// Finds the instances that touch an axis-aligned box, given as its lowest and highest corner.
    pub fn in_box(&self, corners: [[f64; 3]; 2], layers: &Layers) -> Result<Vec<Found<'_>>, Error> {
        let [low, high] = corners;
        let middle = [0, 1, 2].map(|axis| 0.5 * (low[axis] + high[axis]));
        let half = [0, 1, 2].map(|axis| 0.5 * (high[axis] - low[axis]));
        half.iter().try_for_each(|&half| check_reach("corners", middle, "half the size", half))?;
        // Search along the box's longer side, with a radius that reaches its corners.
        let side = half[0].min(half[2]);
        let ends = [-1.0, 1.0]
            .map(|way| [middle[0] + way * (half[0] - side), middle[2] + way * (half[2] - side)]);
        let area = SearchArea {
            ends,
            radius: side * std::f64::consts::SQRT_2,
            heights: [low[1], high[1]],
        };
        self.gather(area, layers, |solid| solid.touches(middle, half).then_some(0.0))
    }

    /// Finds the instance that is nearest to a point, if there is one within `reach` meters.
    pub fn nearest(
        &self,
        point: [f64; 3],
        reach: f64,
        layers: &Layers,
    ) -> Result<Option<Found<'_>>, Error> {
        check_reach("point", point, "reach", reach)?;
        let mut radius = reach.min(1.0);
        loop {
            let nearest = self.in_sphere(point, radius, layers)?.into_iter().next();
            if nearest.is_some() || radius == reach {
                return Ok(nearest);
            }
            radius = reach.min(1.5 * radius);
        }
    }

    /// Finds the first instance that a ray hits within `reach` meters. The ground does not stop the
    /// ray.
    pub fn cast_ray(
        &self,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
        layers: &Layers,
    ) -> Result<Option<Found<'_>>, Error> {
        check_reach("origin", origin, "reach", reach)?;
        Check::run(|check| crate::wind::check_direction(&direction, check))?;
        let length = dot(direction, direction).sqrt();
        let direction = direction.map(|part| part / length);
        let spacings = self.stream.recipes(layers).map(|(_, recipe)| recipe.plan.layer.spacing);
        let level = dot(direction, [direction[0], 0.0, direction[2]]).sqrt();
        let piece = PIECE_CELLS * spacings.fold(4.0, f64::min) / level;
        let on_surfaces = self.stream.on_surfaces.plans(layers).map(|(_, plan)| plan.layer.spacing);
        let piece = on_surfaces.fold(piece, |piece, spacing| piece.min(PIECE_CELLS * spacing));
        let mut from = 0.0;
        loop {
            let to = reach.min(from + piece);
            let [start, end] = [from, to].map(|meters| along(origin, direction, meters));
            let (ends, heights) = (
                [start, end].map(|[x, _, z]| [x, z]),
                [start[1].min(end[1]), start[1].max(end[1])],
            );
            let met = |solid: &Solid| solid.entry(origin, direction).filter(|&meters| meters <= to);
            let first = self
                .gather(SearchArea { ends, radius: 0.0, heights }, layers, met)?
                .into_iter()
                .next();
            if first.is_some() || to == reach {
                return Ok(first);
            }
            from = to;
        }
    }

    /// Finds an instance by its layer's key or its placed group's name, and its id. Returns `None`
    /// if it does not grow, is hidden or was removed.
    pub fn find(&self, layer: &str, id: u64) -> Result<Option<Found<'_>>, Error> {
        let spot = self.spot_named(layer, id);
        spot.iter().try_for_each(|one| self.check_stands(one))?;
        if spot.is_none() && self.rows.named(layer).is_some() {
            return Ok(None);
        }
        let group = spot.map(|one| one.group).or_else(|| self.placed_named(layer));
        if let Some(group) = group.and_then(|id| self.placed(id)) {
            let found = group.state.slot_of(id).and_then(|slot| group.shown().get(slot));
            return Ok(found.map(|&transform| Found::new(group.name(), group.mesh(), transform)));
        }
        if !self.rules.layers[self.rules.layer_index(layer)?].on.is_empty() {
            let found = if self.is_removed(layer, id)? {
                None
            } else {
                self.stream.on_surfaces.with_id(layer, id)?
            };
            return Ok(found.map(|(batch, instance)| Found::scattered(batch, instance)));
        }
        let Some((handle, recipe)) = self.stream.recipe_of(layer) else { return Ok(None) };
        let cell = recipe.plan.lattice.cell_of(id);
        let found = self.stream.in_cell(handle, recipe, cell)?;
        if found.is_none() {
            let foot = Rect::point(recipe.plan.pivot(cell)).padded(recipe.reach());
            self.stream.check_loaded(&foot)?;
        }
        Ok(found.map(|(batch, instance)| Found::scattered(batch, instance)))
    }

    /// Lists the colliders that entered a viewer's
    /// [`collider_range`](crate::Viewer::collider_range), moved or left in the last tick. The list
    /// lasts as long as that of [`events`](Self::events).
    pub fn collider_events(&self) -> &[ColliderEvent] {
        self.colliders.table.log.read()
    }

    /// Lists every collider that has entered and not left, in no particular order. Use it to
    /// rebuild your physics objects if you have missed some events.
    pub fn colliders(&self) -> impl Iterator<Item = &Collider> {
        self.colliders.table.iter()
    }
}
