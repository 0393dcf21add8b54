//! What stands in a world, computed from nothing: previews, digests and explanations.

use crate::base::check::Check;
use crate::scatter::Overlays;
use crate::world::placed::followed;
use crate::{
    Error, Explanation, Followed, Grower, GrownChunk, LayerPreview, PlacedId, Preview, Region,
    Rules, Transform, World,
};

/// # Tools and debugging
///
/// These need no viewer, and touch no resident chunk.
impl World {
    /// What rules would place in a region of this world's ground, with its paint and its removals.
    pub fn preview(&self, rules: &Rules, region: Region) -> Result<Preview, Error> {
        rules.validate()?;
        let Overlays { paint, removed, .. } = self.overlays.clone();
        let overlays = Overlays { paint, removed, ..Overlays::of(rules) };
        Preview::with_overlays(rules, rules.quality, &self.followed_ground(), &overlays, region)
    }

    /// Where a placed group's instances stand once it is settled: those in a rectangle, or all for
    /// a region around a point. The removed ones are left out.
    pub fn preview_placed(&self, id: PlacedId, region: Region) -> Result<Vec<Followed>, Error> {
        let (owned, (transforms, anchor)) =
            self.placed.get(id.0).zip(self.standing_in(id)).ok_or(Error::StaleId)?;
        let is_inside = |&Transform { position: [x, _, z], .. }: &Transform| match region {
            Region::Rect([x0, z0, x1, z1]) => (x0..x1).contains(&x) && (z0..z1).contains(&z),
            Region::Around(_) => true,
        };
        let rule = owned.def.def(&self.rules)?.rule;
        Ok(followed(
            &rule,
            &self.followed_ground(),
            &anchor,
            transforms.iter().filter(|on| is_inside(on)),
        ))
    }

    /// Why each layer does or does not grow in the cell nearest an `[x, z]`, by the layers' names.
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
        let mut check = Check::default();
        check.coordinates("point", &point);
        check
            .finish()
            .map(|()| Explanation::all(&self.rules, &self.followed_ground(), &self.overlays, point))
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
