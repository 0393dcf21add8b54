//! Seeded random worlds. The golden digests depend on these, so only add to them, and never change
//! what a seed gives.

use sward::*;

/// A SplitMix64 generator. It is written here so that no update of a dependency can change it.
pub struct Random(pub u64);

impl Random {
    /// The next 64 bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ (x >> 31)
    }

    /// A number from `low` up to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * ((self.bits() >> 11) as f64 / (1u64 << 53) as f64)
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.between(0.0, 1.0) < probability
    }

    /// An index below `count`.
    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    /// One of some values.
    pub fn pick<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.below(values.len())]
    }

    /// A range whose ends lie in the lower and the upper third of `low` to `high`.
    pub(crate) fn band(&mut self, low: f64, high: f64) -> [f64; 2] {
        let third = (high - low) / 3.0;
        [self.between(low, low + third), self.between(high - third, high)]
    }

    /// A point within `reach` of a center along each axis.
    pub fn near(&mut self, center: [f64; 2], reach: f64) -> [f64; 2] {
        center.map(|at| at + self.between(-reach, reach))
    }

    /// Rough hills some 150 m across, with a few holes.
    pub fn ground(&mut self, center: [f64; 2]) -> Ground {
        let mut def = GroundDef::default();
        def.spacing = self.pick(&[[1.0, 1.0], [0.7, 1.9], [4.0, 3.0], [0.5, 0.6]]);
        def.origin = center.map(|at| at - 75.0);
        def.surface = self.pick(&[
            Surface::Triangles,
            Surface::TrianglesFlipped,
            Surface::TrianglesAlternating,
            Surface::Bilinear,
        ]);
        let [columns, rows] = def.spacing.map(|spacing| (150.0 / spacing) as u32 + 1);
        let wave = |t: f64| 4.0 * (t - t.floor()) * (1.0 - (t - t.floor()));
        let mut height = |at: u32| {
            let (x, z) = (
                f64::from(at % columns) * def.spacing[0],
                f64::from(at / columns) * def.spacing[1],
            );
            let hills = 12.0 * wave(x / 70.0) + 20.0 * wave((x + 2.0 * z) / 170.0) * wave(z / 90.0);
            (hills - 8.0 + self.between(0.0, 0.25) * def.spacing[0]) as f32
        };
        let heights: Vec<_> = (0..columns * rows).map(&mut height).collect();
        let mut ground = Ground::from_heights(def, columns, &heights).unwrap();
        for _ in 0..4 {
            let first = [columns, rows].map(|side| self.below(side as usize - 4) as i32);
            ground
                .edit()
                .load_holes(first, [1 + self.below(4) as u32, 1 + self.below(4) as u32])
                .unwrap();
        }
        ground
    }

    /// A mesh whose pivot is anywhere near its box.
    pub fn mesh(&mut self, name: &str) -> Mesh {
        let min = [(); 3].map(|()| self.between(-1.5, 0.3));
        let mut mesh = Mesh::from_bounds(name, [min, min.map(|low| low + self.between(0.1, 2.5))]);
        mesh.ground_points = self.pick(&[1, 4, 8]);
        mesh.sink = self.between(0.0, 0.4);
        mesh
    }

    /// A room, a concave room or a corridor.
    pub fn zone(&mut self, center: [f64; 2]) -> Zone {
        let at @ [x, z] = self.near(center, 50.0);
        let shape = match self.below(3) {
            0 => ZoneShape::Rect([x, z, x + self.between(5.0, 40.0), z + self.between(5.0, 40.0)]),
            1 => {
                let star = [[3, 0], [2, 2], [0, 3], [-2, 2], [-3, 0], [-2, -2], [0, -3], [2, -2]];
                let mut corners = star.map(|[dx, dz]| {
                    let reach = self.between(1.0, 9.0);
                    [x + f64::from(dx) * reach, z + f64::from(dz) * reach]
                });
                if self.chance(0.5) {
                    corners.reverse();
                }
                ZoneShape::Polygon(corners.into())
            }
            _ => {
                let points = (0..2 + self.below(3)).map(|_| self.near(at, 40.0)).collect();
                ZoneShape::Path(points, self.between(2.0, 14.0))
            }
        };
        Zone::new(shape).tagged(self.pick(&["crypt", "garden"]))
    }

    /// A layer of the meshes `a`, `b` and `c`, with a random half of its rules in use.
    pub fn layer(&mut self, name: &str) -> Layer {
        let mut layer = Layer::new(name, "a");
        layer.pattern = self.pick(&[Pattern::Hex, Pattern::Square]);
        layer.spacing = self.pick(&[0.9, 1.5, 2.0, 3.7, 7.3]);
        layer.radius = 10 + self.below(40) as u32;
        match self.below(3) {
            0 => {
                layer.meshes =
                    ["a", "b", "c"].map(|m| MeshChoice::by_weight(m, self.between(0.5, 5.0))).into()
            }
            1 => {
                let ranges = [("b", [0.1, 0.4]), ("c", [0.3, 0.6]), ("b", [0.75, 2.0])];
                layer.meshes = ranges.map(|(mesh, range)| MeshChoice::by_range(mesh, range)).into();
            }
            _ => {}
        }
        layer.density = self.pick(&[1.0, 1.0, 0.8, 0.3]);
        layer.jitter = self.pick(&[[0.0, 0.4], [0.2, 0.5], [0.0, 2.5], [0.3, 0.3]]);
        layer.scale = self.pick(&[[0.5, 2.0], [1.0, 1.0], [0.2, 3.3]]);
        (layer.rotate, layer.align) = (self.chance(0.8), self.chance(0.6));
        layer.max_tilt = self.pick(&[90.0, 25.0, 8.0]);
        layer.slope = self.chance(0.4).then(|| self.band(0.0, 50.0));
        layer.altitude = self.chance(0.4).then(|| self.band(-8.0, 24.0));
        layer.biome = self.chance(0.5).then(|| self.band(0.0, 1.0));
        if self.chance(0.5) {
            let kinds = [ZoneKind::Room, ZoneKind::Corridor, ZoneKind::Wall].map(Some);
            let kind = self.pick(&[kinds[0], kinds[1], kinds[2], kinds[2], None]);
            let mut band = |of| {
                (kind.is_none_or(|kind| kind == of) && self.chance(0.5))
                    .then(|| self.band(0.0, 1.0))
            };
            layer.zone.from_center = band(ZoneKind::Room);
            layer.zone.from_edge = band(ZoneKind::Corridor);
            layer.zone.kind = kind;
            layer.zone.tags.extend(self.chance(0.5).then(|| "crypt".to_owned()));
        }
        layer.collision = self.chance(0.5);
        layer.release = self.pick(&[Release::Pool, Release::Free]);
        layer
    }
}

/// A random level with three layers and six zones. Its center is at zero, near zero, or 1,000 km
/// out.
pub struct Scene {
    /// The rules.
    pub rules: Rules,
    /// The ground.
    pub ground: Ground,
    /// The middle of the ground.
    pub center: [f64; 2],
}

impl Scene {
    /// Makes a scene. The same seed always gives the same one.
    pub fn random(seed: u64) -> Self {
        let random = &mut Random(seed);
        let center = random.pick(&[[0.0, 0.0], [-61.3, 40.7], [1e6, -1e6]]);
        let mut rules = Rules::new(random.bits());
        rules.biome.size = random.pick(&[4.0, 30.0, 150.0]);
        rules.biome.octaves = random.pick(&[1, 2, 3, 8]);
        rules.meshes = ["a", "b", "c"].map(|name| random.mesh(name)).into();
        rules.layers = ["first", "second", "third"].map(|name| random.layer(name)).into();
        rules.zones = (0..6).map(|_| random.zone(center)).collect();
        let ground = match random.chance(0.15) {
            true => Ground::flat(GroundDef::default(), 3.25).unwrap(),
            false => random.ground(center),
        };
        Self { rules, ground, center }
    }

    /// A square around the center that reaches a little past the ground's edge.
    pub fn region(&self) -> Region {
        let [x, z] = self.center;
        Region::Rect([x - 80.0, z - 80.0, x + 80.0, z + 80.0])
    }

    /// What grows in a region.
    pub fn preview(&self, region: Region) -> Preview {
        Preview::new(&self.rules, &self.ground, region).unwrap()
    }
}

impl Random {
    /// Makes random overrides for some of a follow rule's keys.
    pub fn overrides(&mut self, may_regrow: bool) -> FollowOverrides {
        use FollowMode::{Clear, Follow, Regrow, Stay};
        let mut keys = FollowOverrides::default();
        let last = if may_regrow { Regrow } else { Follow };
        keys.mode =
            self.pick(&[None, None, Some(Stay), Some(Follow), Some(Clear), Some(last), Some(last)]);
        keys.slope_limit = self.pick(&[None, Some(20.0), Some(40.0)]);
        keys.align = self.pick(&[None, None, Some(true), Some(true), Some(false)]);
        keys.max_tilt = self.pick(&[None, None, Some(0.0), Some(12.0), Some(90.0)]);
        keys.clear_margin = self.pick(&[None, Some(0.0), Some(1.0)]);
        keys
    }

    /// Makes a transform with any yaw, a slight lean, and a separate scale for each axis.
    pub fn transform(&mut self, id: u64, [x, z]: [f64; 2]) -> Transform {
        let mut transform = Transform::new(id, [x, self.between(-5.0, 20.0), z]);
        let parts = [0.1, 1.0, 0.1, 1.0].map(|most| self.between(-most, most));
        let length = parts.iter().map(|part| part * part).sum::<f64>().sqrt();
        transform.rotation = parts.map(|part| (part / length) as f32);
        transform.scale = [(); 3].map(|()| self.between(0.5, 2.0) as f32);
        transform.custom = self.bits() as u32;
        transform
    }
}
