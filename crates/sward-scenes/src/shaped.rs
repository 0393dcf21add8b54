//! Seeded random worlds that use every shaping rule. Golden digests depend on these.

use sward::*;

use crate::{Random, Scene};

impl Random {
    /// A circle, a rectangle, a concave polygon or a path near a point.
    pub fn area(&mut self, center: [f64; 2]) -> Area {
        let ([x, z], size) = (self.near(center, 45.0), self.between(2.0, 14.0));
        match self.below(4) {
            0 => Area::Circle([x, z], size),
            1 => Area::Rect([x, z, x + size, z + 0.6 * size]),
            2 => Area::Polygon(vec![
                [x, z],
                [x + size, z + 1.0],
                [x + 0.3 * size, z + 0.4 * size + 1.0],
                [x - 1.0, z + size],
            ]),
            _ => Area::Path(
                vec![[x, z], self.near([x, z], 25.0), self.near([x, z], 40.0)],
                size / 3.0,
            ),
        }
    }

    /// Makes a keep-out for all layers or for one, with or without a feather.
    pub fn keep_out(&mut self, center: [f64; 2], rules: &Rules) -> KeepOut {
        let mut keep_out = KeepOut::new(self.area(center));
        keep_out.feather = self.pick(&[0.0, 1.5, 6.0]);
        keep_out.layers.extend(
            self.chance(0.4).then(|| rules.layers[self.below(rules.layers.len())].name.clone()),
        );
        keep_out
    }
}

impl Scene {
    /// Trees that keep their distance, bushes near them, and grass that avoids both, on hills.
    pub fn shaped(seed: u64) -> Self {
        let (random, mut rules) = (&mut Random(seed), Rules::new(seed));
        let center = random.pick(&[[0.0, 0.0], [-2000.5, 777.0], [1e6, -3e6]]);
        let values: Vec<_> =
            (0..12 * 9).map(|_| random.between(-0.3, 1.8).clamp(0.0, 1.0) as f32).collect();
        let mut mask = Mask::from_values("soil", 12, &values).unwrap();
        (mask.origin, mask.spacing, mask.outside) = (center.map(|at| at - 40.0), [7.0, 9.5], 0.8);
        rules.masks.push(mask);

        for (name, size, spacing, radius) in
            [("trees", 6.0, 4.0, 14), ("bushes", 1.5, 2.0, 26), ("grass", 0.4, 0.9, 50)]
        {
            let (mut mesh, mut layer) =
                (Mesh::from_size(name, [0.5 * size, size, 0.4 * size]), Layer::new(name, name));
            mesh.ground_points = random.pick(&[1, 1, 4]);
            mesh.collider = random.chance(0.5).then(|| Solid::trunk(0.05 * size, size));
            (layer.spacing, layer.radius, layer.density) =
                (spacing, radius, random.pick(&[1.0, 0.8]));
            (layer.pattern, layer.jitter[1]) =
                (random.pick(&[Pattern::Hex, Pattern::Square]), random.pick(&[0.0, 0.4, 0.9]));
            (layer.align, layer.max_tilt, layer.lean) =
                (random.chance(0.4), random.pick(&[20.0, 90.0]), random.pick(&[0.0, 9.0]));
            (layer.collision, layer.thins) = (name != "grass", name == "grass");
            layer.mask = random.chance(0.6).then(|| "soil".to_owned());
            layer.clumps = random
                .chance(0.3)
                .then(|| Clumps::new(random.between(5.0, 40.0), random.between(0.4, 0.9)));
            layer.edge_scale = random.pick(&[1.0, 0.4]);
            if random.chance(0.5) {
                (layer.slope, layer.altitude, layer.biome) =
                    (Some([0.0, 50.0]), Some([-6.0, 19.0]), Some([0.1, 1.0]));
                [layer.soft.slope, layer.soft.altitude, layer.soft.biome] =
                    [15.0, 4.0, 0.2].map(|width| random.pick(&[0.0, width]));
            }
            layer.follow = random.overrides(name != "trees");
            rules.meshes.push(mesh);
            rules.layers.push(layer);
        }
        let [trees, bushes, grass] = &mut rules.layers[..] else { unreachable!() };
        trees.avoid.push(Neighbor::new("trees", random.between(3.0, 11.0)));
        trees.zone.kind = Some(ZoneKind::Wall);
        bushes
            .near
            .extend(random.chance(0.6).then(|| Neighbor::new("trees", random.between(3.0, 8.0))));
        grass.avoid =
            ["trees", "bushes"].map(|other| Neighbor::new(other, random.between(0.0, 2.0))).into();
        let tint = |by| Some(Tint::new([[250, 0, 0], [0, 250, 0], [0, 0, 250]], by));
        (trees.tint, bushes.tint) =
            (tint(TintBy::Altitude([-9.0, 20.0])), tint(TintBy::Noise(8.0)));
        grass.tint = tint(TintBy::Mask("soil".to_owned()));
        rules.keep_outs = (0..3).map(|_| random.keep_out(center, &rules)).collect();
        rules.quality = random.pick(&[1.0, 0.5]);
        Self { rules, ground: random.ground(center), center }
    }
}
