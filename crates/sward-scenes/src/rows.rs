//! Random rows, a village on the ground, and layers that keep their distance from both.

use sward::*;

use crate::{Random, Scene};

const ROWS: [&str; 3] = ["avenue", "fence", "hedge"];

impl Random {
    /// Makes a path around a point, which may cross itself and leave the ground.
    pub fn row_path(&mut self, center: [f64; 2]) -> Path {
        let count = 3 + self.below(4);
        let mut path = Path::new(Vec::from_iter((0..count).map(|_| self.near(center, 80.0))));
        (path.smooth, path.closed) = (self.chance(0.5), self.chance(0.3));
        path
    }

    /// Makes a row of the meshes of [`Scene::shaped`], on a path of its own or on the path "lane".
    pub fn row(&mut self, name: &str, center: [f64; 2]) -> Row {
        let route = match self.chance(0.5) {
            true => Route::Named("lane".to_owned()),
            false => Route::Own(self.row_path(center)),
        };
        let mut row = Row::new(name, "trees", route);
        let meshes = self.pick(&[&["trees"][..], &["bushes"], &["bushes", "trees"]]);
        row.meshes = meshes.iter().map(|mesh| MeshChoice::by_weight(*mesh, 1.0)).collect();
        (row.spacing, row.stretch) = (self.pick(&[Some(1.5), Some(4.0), None]), self.chance(0.4));
        row.offset = self.pick(&[&[0.0][..], &[-3.0, 3.0]]).to_vec();
        row.face = if !row.stretch && self.chance(0.5) { Face::Random } else { Face::Along };
        (row.jitter[1], row.scale) = (self.pick(&[0.0, 0.3]), self.pick(&[[1.0; 2], [0.6, 1.5]]));
        (row.density, row.collision) = (self.pick(&[1.0, 0.7]), self.chance(0.7));
        row.fade = self.pick(&[None, Some(Fade::new(300.0, 400.0))]);
        row.tint = self.chance(0.3).then(|| Tint::new([[9, 99, 9], [255; 3]], TintBy::Noise(9.0)));
        row.follow = self.overrides(false);
        row
    }

    /// Makes one random change to the rows or the village of a world of [`Scene::with_rows`].
    pub(crate) fn play_with_rows(
        &mut self,
        world: &mut World,
        center: [f64; 2],
    ) -> Result<(), Error> {
        let name = self.pick(&ROWS);
        match (self.below(8), world.row(name).cloned()) {
            (0, _) | (_, None) => world.set_row(self.row(name, center)),
            (1, _) => world.remove_row(name),
            (2 | 3, Some(mut row)) => {
                let mut lane = world.path("lane").unwrap().clone();
                let Path { points, .. } = match &mut row.route {
                    Route::Own(path) => path,
                    _ => &mut lane,
                };
                let index = self.below(points.len());
                points[index] = self.near(center, 80.0);
                world.set_path("lane", lane).and_then(|()| world.set_row(row))
            }
            (4, _) => world.remove("village", self.bits() % 30),
            _ => {
                let group = self.pick(world.row_groups(name));
                let all = world.preview_placed(group, Region::Around(center))?;
                let victim = all.get(self.below(all.len() + 1));
                victim.map_or(Ok(()), |one| world.remove(name, one.transform.id))
            }
        }
    }
}

impl Scene {
    /// A [shaped](Self::shaped) scene with two rows, whose layers avoid those and its
    /// [village](Self::village), or grow near them.
    pub fn with_rows(seed: u64) -> Self {
        let (mut scene, random) = (Self::shaped(seed), &mut Random(!seed));
        let (village, Self { rules, center, .. }) = (scene.village(), &mut scene);
        rules.meshes[0].set_foot(random.chance(0.5).then(|| Foot::new([0.1, 0.0, 0.0], 0.4)));
        rules.paths.insert("lane".to_owned(), random.row_path(*center));
        rules.rows = ROWS[..2].iter().map(|name| random.row(name, *center)).collect();
        let [trees, bushes, grass] = &mut rules.layers[..] else { unreachable!() };
        trees.avoid.push(Neighbor::new("village", random.between(1.0, 5.0)));
        bushes.near.push(Neighbor::new("fence", random.between(2.0, 9.0)));
        grass.avoid.extend(["village", "avenue"].map(|name| Neighbor::new(name, 0.0)));
        rules.set_neighbor_groups([&village]).unwrap();
        scene
    }

    /// A group of 30 instances that stand on the ground.
    pub fn village(&self) -> Placed {
        let random = &mut Random(2);
        let house = |id| {
            let place = random.near(self.center, 70.0);
            random.transform(id, place)
        };
        let mut village = Placed::new("village", "trees", (0..30).map(house).collect());
        (village.on_ground, village.saved, village.collision) = (true, false, true);
        village
    }
}
