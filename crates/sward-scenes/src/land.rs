//! Seeded random waters, paths and rules that read the land. Golden digests depend on these.

use sward::*;

use crate::{Random, Scene};

/// The name of the shared path that a scene with land rules has. It always has four points.
const ROAD: &str = "road";

impl Random {
    /// A path of four points near a center.
    pub fn path(&mut self, center: [f64; 2]) -> Path {
        let mut path = Path::new([(); 4].map(|()| self.near(center, 60.0)));
        (path.smooth, path.closed) = (self.chance(0.5), self.chance(0.2));
        path
    }

    /// A sea, a lake or a river among the hills of [`ground`](Self::ground).
    pub fn water(&mut self, center: [f64; 2], may_fill_its_bed: bool) -> Water {
        match self.below(5) {
            0 => Water::sea(self.between(-6.0, 4.0)),
            1 | 2 => Water::lake(self.area(center), self.between(2.0, 20.0)),
            _ => {
                let own = Route::Own(self.path(center));
                let route = if self.chance(0.5) { own } else { Route::Named(ROAD.to_owned()) };
                let levels = Vec::from([(); 4].map(|()| self.between(0.0, 16.0)));
                let fills_its_bed = self.chance(0.4) && may_fill_its_bed;
                Water::river(
                    route,
                    self.pick(&[0.6, 5.0, 14.0]),
                    (!fills_its_bed).then_some(levels),
                )
            }
        }
    }

    /// Gives a layer a few of the rules that read the land and the water.
    pub fn read_the_land(&mut self, layer: &mut Layer) {
        let (some, all) = (0.3, f64::INFINITY);
        layer.depth = self.chance(0.2).then(|| self.pick(&[[0.0, 3.0], [1.0, all]]));
        layer.from_water = self
            .chance(0.4)
            .then(|| self.pick(&[[-6.0, 15.0], [0.0, 30.0], [4.0, all], [-all, 0.0]]));
        layer.floats = self.chance(some);
        layer.aspect = self.chance(some).then(|| self.pick(&[[200.0, 100.0], [20.0, 300.0]]));
        layer.relief = self
            .chance(some)
            .then(|| Relief::new(self.pick(&[[-all, 0.6], [-0.4, 9.0]]), self.between(3.0, 30.0)));
        layer.cliff_foot = self
            .chance(0.2)
            .then(|| CliffFoot::new(self.between(32.0, 42.0), self.between(8.0, 40.0)));
        [layer.aspect_radius, layer.slope_radius] =
            [(); 2].map(|()| self.pick(&[0.0, 0.0, 4.0, 11.0]));
        let soft = &mut layer.soft;
        [soft.depth, soft.from_water, soft.aspect, soft.relief, soft.cliff_foot] =
            [0.5, 3.0, 30.0, 0.3, 5.0].map(|width| self.pick(&[0.0, width]));
    }

    /// Changes the waters or the path of a scene with land rules, as a level editor would.
    pub(crate) fn change_the_land(&mut self, rules: &mut Rules, center: [f64; 2]) {
        let (water, layer) = (self.below(rules.waters.len()), self.below(rules.layers.len()));
        match self.below(4) {
            0 => _ = rules.paths.insert(ROAD.to_owned(), self.path(center)),
            1 => self.read_the_land(&mut rules.layers[layer]),
            _ => rules.waters[water] = self.water(center, false),
        }
    }

    /// Changes the waters or the path of a world with land rules, as a game would.
    pub(crate) fn play_on_the_land(
        &mut self,
        world: &mut World,
        center: [f64; 2],
    ) -> Result<(), Error> {
        // Ids differ between schedules, so the water is chosen by what it is.
        let first = world.waters().min_by_key(|(_, water)| format!("{water:?}")).map(|(id, _)| id);
        match (self.below(5), first) {
            (0, _) => world.set_path(ROAD, self.path(center)),
            (1, _) => {
                let mut keep_out =
                    KeepOut::new(Area::Along(ROAD.to_owned(), self.between(1.0, 5.0)));
                keep_out.whole = self.chance(0.5);
                world.add_keep_out(keep_out).map(drop)
            }
            (2, Some(id)) => world.remove_water(id).map(drop),
            (3, Some(id)) => world.set_water(id, self.water(center, true)),
            _ => world.add_water(self.water(center, true)).map(drop),
        }
    }
}

impl Scene {
    /// Adds waters, a road, whole keep-outs, a second mask, and rules that read the land. A river may only
    /// fill its bed if all the ground stays loaded.
    #[must_use]
    pub fn with_land_rules(mut self, seed: u64, may_fill_beds: bool) -> Self {
        let (random, Self { rules, center, .. }) = (&mut Random(seed ^ 0x1a2d), &mut self);
        rules.paths.insert(ROAD.to_owned(), random.path(*center));
        rules.waters = (0..3).map(|_| random.water(*center, may_fill_beds)).collect();
        rules.keep_outs.push(KeepOut::new(Area::Along(ROAD.to_owned(), 2.0)));
        rules.keep_outs.iter_mut().for_each(|keep_out| keep_out.whole = random.chance(0.5));
        let mut wet =
            Mask::from_values("wet", 5, &[(); 25].map(|()| random.between(0.0, 1.0) as f32))
                .unwrap();
        (wet.origin, wet.spacing) = (center.map(|at| at - 60.0), [30.0; 2]);
        rules.masks.push(wet);
        for layer in &mut rules.layers {
            random.read_the_land(layer);
            let mut factor = MaskFactor::new("wet");
            (factor.range, factor.invert) = random.pick(&[([0.0, 0.4], false), ([0.6, 1.0], true)]);
            layer.masks.extend(random.chance(0.3).then_some(factor));
        }
        self
    }
}
