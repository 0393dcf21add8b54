//! The calls that compute what stands in a world from scratch.

use crate::base::Check;
use crate::math::{Box3, Rect};
use crate::scatter::Overlays;
use crate::{
    Error, Explanation, Followed, Grower, GrownChunk, LayerPreview, PlacedId, Preview, Region,
    Rules, World,
};

/// # Tools and debugging
///
/// These compute their answers from scratch, so they need no viewer and no resident chunk.
impl World {
    /// Computes what a set of rules would grow in a region, with this world's ground, paint and
    /// removals, and with the surfaces that you have added, changed or moved.
    pub fn preview(&self, rules: &Rules, region: Region) -> Result<Preview, Error> {
        rules.validate_on(&self.ground)?;
        let Overlays { paint, removed, .. } = self.overlays.clone();
        let surfaces = self.with_riders_settled(
            self.surfaces.with_level(&self.overlays.surfaces, &rules.surfaces),
        );
        let overlays = Overlays { paint, removed, surfaces, ..Overlays::of(rules, &self.ground) };
        Preview::with_overlays(rules, rules.quality, &self.followed_ground(), &overlays, region)
    }

    /// Computes where a placed group's instances will stand once the world is settled, leaving out
    /// the removed ones. It returns those in the rectangle, or all of them for a region around a
    /// point. For a row, or a group that is on the ground, it leaves out those whose ground is not
    /// loaded.
    pub fn preview_placed(&self, id: PlacedId, region: Region) -> Result<Vec<Followed>, Error> {
        Ok(self.follow_afresh(id, region)?.0)
    }

    /// Says why each layer does or does not grow in the cell nearest to `[x, z]`. The list is
    /// sorted by the layers' names.
    ///
    /// ```
    /// # use sward::*;
    /// let (mut rules, mut forest) = (Rules::new(7), Layer::new("forest", "pine"));
    /// forest.altitude = Some([0.0, 35.0]);
    /// rules.meshes.push(Mesh::from_size("pine", [4.0, 12.0, 4.0]));
    /// rules.layers.push(forest);
    /// let world = World::new(rules, Ground::flat(Default::default(), 41.2)?, WorldDef::default())?;
    /// assert_eq!(world.explain([5.0, 5.0])?[0].to_string(), "forest: altitude 41.2 m is outside 0 to 35");
    /// # Ok::<(), sward::Error>(())
    /// ```
    pub fn explain(&self, point: [f64; 2]) -> Result<Vec<Explanation>, Error> {
        Check::run(|check| check.coordinates("point", &point))?;
        Ok(self.explain_place(Box3::column(Rect::point(point))))
    }

    /// Does the same as [`explain`](Self::explain) for a point in space. For a layer on surfaces, it
    /// explains the nearest place at which an instance could stand, where `explain` takes the highest.
    pub fn explain_at(&self, position: [f64; 3]) -> Result<Vec<Explanation>, Error> {
        Check::run(|check| check.coordinates("position", &position))?;
        Ok(self.explain_place(Box3::point(position)))
    }

    fn explain_place(&self, place: Box3) -> Vec<Explanation> {
        Explanation::all(&self.rules, &self.followed_ground(), &self.settled_overlays(), place)
    }
}

impl Grower {
    /// Copies a chunk from a running world instead of growing it. Returns `None` if the world does
    /// not have that chunk resident under the same rules. The batches keep the bounds that they
    /// have in the world, and all of the chunk's cells are counted.
    pub fn read<'a>(
        &'a mut self,
        world: &World,
        layer: &'a LayerPreview,
        index: u64,
    ) -> Option<GrownChunk<'a>> {
        match layer.layer().on.is_empty() {
            true => self.copy(layer, index, |plan, key| world.stream.chunk(plan, key)),
            false => self.copy_on_surfaces(layer, index, |plan, key| {
                world.stream.on_surfaces.copy_of(plan, key)
            }),
        }
    }
}
