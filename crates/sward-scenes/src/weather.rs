//! Seeded random winds. A golden digest depends on these, so they use no built-in profile.

use sward::*;

use crate::Random;

/// Gives a wind one command, dated at the given time.
pub type Order = Box<dyn Fn(&mut Wind, f64) -> Result<(), Error>>;

/// Meshes with profiles, a wind, and what happens to it in its first half minute.
pub struct Weather {
    /// Rules that have only meshes, each with a wind profile.
    pub rules: Rules,
    /// The wind at the start.
    pub def: WindDef,
    /// Sources and benders stay within 10 m of this point.
    pub center: [f64; 3],
    /// The commands, sorted by time.
    pub orders: Vec<(f64, Order)>,
}

impl Random {
    fn curve(&mut self, most: f64) -> Curve {
        match self.below(3) {
            0 => self.between(0.0, most).into(),
            1 => Curve::evenly(&[(); 4].map(|()| self.between(0.0, most))),
            _ => Curve::through(
                &[0.1, 0.6].map(|at| [at + self.between(0.0, 0.3), self.between(0.0, most)]),
            ),
        }
    }

    fn level(&mut self, level: &mut WindLevel, degrees: f64) {
        (level.enabled, level.independence) = (self.chance(0.9), self.between(0.0, 1.0));
        [level.bend, level.oscillation, level.speed, level.turbulence, level.flexibility] =
            [degrees, degrees / 2.0, 3.0, 1.0, 1.0].map(|most| self.curve(most));
    }

    pub(crate) fn timing(&mut self, response: &mut Response, gusts: &mut Gusts) {
        [response.strength, response.direction] =
            [(); 2].map(|()| self.between(-1.0, 8.0).max(0.0));
        (gusts.strength, gusts.hold) = (self.band(0.0, 0.9), self.band(0.0, 3.0));
        [gusts.rise, gusts.fall] = [(); 2].map(|()| self.between(0.5, 2.0));
        gusts.interval = self.between(7.0, 15.0);
    }

    /// A profile whose levels lean by up to some degrees.
    pub fn profile(&mut self, degrees: f64) -> WindProfile {
        let mut profile = WindProfile::default();
        for level in [&mut profile.shared, &mut profile.branch1, &mut profile.branch2] {
            self.level(level, degrees);
        }
        let ripple = &mut profile.ripple;
        [ripple.planar, ripple.directional, ripple.speed, ripple.flexibility] =
            [0.03, 0.03, 6.0, 1.0].map(|most| self.curve(most));
        (ripple.enabled, ripple.independence, ripple.shimmer) =
            (self.chance(0.9), self.between(0.0, 4.0), self.between(0.0, 20.0));
        [profile.height_start, profile.trample] = [0.5, 1.0].map(|most| self.between(0.0, most));
        profile.stretch_limits = [0.8, 0.3].map(|most| self.between(0.05, most));
        profile.tuned_height = self.pick(&[0.0, 2.0, 15.0]);
        self.timing(&mut profile.response, &mut profile.gusts);
        profile
    }

    /// A vector of length 1.
    pub fn unit<const N: usize>(&mut self) -> [f32; N] {
        let parts = [(); N].map(|()| self.between(0.01, 1.0) * self.pick(&[-1.0, 1.0]));
        let length = parts.iter().map(|part| part * part).sum::<f64>().sqrt();
        parts.map(|part| (part / length) as f32)
    }

    /// A point in a mesh's box, and any valid wind data. Both are often at their extremes.
    pub fn vertex(&mut self, [low, high]: [[f64; 3]; 2]) -> ([f32; 3], WindWeights) {
        let mut share = || self.between(-0.2, 1.4).clamp(0.0, 1.0);
        let position =
            [0, 1, 2].map(|axis| (low[axis] + (high[axis] - low[axis]) * share()) as f32);
        let [weight1, weight2, branch1_phase, branch2_phase, ripple] =
            [(); 5].map(|()| share() as f32);
        let [branch1, branch2] = [weight1, weight2].map(|weight| {
            let [x, y, z] = self.unit();
            [x, y, z, weight]
        });
        (position, WindWeights { branch1, branch2, branch1_phase, branch2_phase, ripple })
    }

    /// An instance near a point: upright or turned any way, and scaled evenly, unevenly or mirrored.
    pub fn instance(&mut self, center: [f64; 3]) -> Transform {
        let mut instance =
            Transform::new(0, self.around(center)).with_yaw(self.between(0.0, 360.0));
        instance.scale = [self.between(0.3, 3.0) as f32; 3];
        if self.chance(0.4) {
            instance.rotation = self.unit();
            instance.scale =
                [(); 3].map(|()| (self.between(0.6, 1.6) * self.pick(&[1.0, 1.0, -1.0])) as f32);
        }
        instance
    }

    fn around(&mut self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let [x, z] = self.near([x, z], 6.0);
        [x, y + self.between(-0.5, 0.5), z]
    }

    fn order(&mut self, mesh: String, center: [f64; 3], degrees: f64) -> Order {
        let (strength, key) = (self.between(-0.1, 1.1).clamp(0.0, 1.0), self.bits() % 3);
        let any = self.near([0.0; 2], 1.0);
        let direction = self.pick(&[[1.0, 0.0], [-1.0, 0.0], any, any]);
        let (position, radius, speed) =
            (self.around(center), self.between(1.0, 8.0), self.between(-10.0, 40.0));
        let sources = [
            WindSource::fan(position, self.unit().map(f64::from), 8.0, radius, speed),
            WindSource::downdraft(position, 10.0, radius, speed),
            WindSource::vortex(position, 6.0, radius, speed),
        ];
        let (source, profile) = (self.pick(&sources), self.profile(degrees));
        match self.below(16) {
            0 | 1 => Box::new(move |wind, at| wind.set_strength(at, strength)),
            2 | 3 => Box::new(move |wind, at| wind.set_direction(at, direction)),
            4 => Box::new(|wind, at| wind.preroll(at)),
            5 => Box::new(move |wind, at| wind.set_mesh_strength(at, &mesh, strength)),
            6 => Box::new(move |wind, at| wind.set_mesh_direction(at, &mesh, direction)),
            7 => Box::new(move |wind, at| wind.hand_back(at, &mesh)),
            8 => Box::new(move |wind, at| wind.set_profile(at, &mesh, profile.clone())),
            9 => Box::new(move |wind, at| wind.set_source(at, key, source)),
            10 => Box::new(move |wind, at| wind.remove_source(at, key)),
            11 => Box::new(move |wind, at| wind.blast(at, position, 2.0 * radius, speed)),
            12 => Box::new(move |wind, at| wind.remove_bender(at, key)),
            _ => Box::new(move |wind, at| {
                wind.set_bender(at, key, Bender::new(position, radius / 2.0))
            }),
        }
    }
}

impl Weather {
    /// Makes random weather whose profiles lean by up to `degrees`.
    pub fn random(seed: u64, degrees: f64) -> Self {
        let (random, mut rules) = (&mut Random(seed), Rules::new(seed));
        for (name, height) in [("tuft", 0.4), ("shrub", 2.0), ("tree", 18.0)] {
            let bounds = [[-0.3, -0.05, -0.4], [0.4, 0.95, 0.3]]
                .map(|corner| corner.map(|share| share * height));
            rules.meshes.push(Mesh::from_bounds(name, bounds));
        }
        rules.meshes.iter_mut().for_each(|mesh| mesh.wind = Some(random.profile(degrees).into()));
        let mut def = WindDef::default();
        (def.strength, def.direction, def.preroll) =
            (random.between(0.0, 1.0), random.near([0.0; 2], 1.0), random.chance(0.5));
        (def.fronts.size, def.fronts.strength) =
            (random.between(4.0, 40.0), random.between(0.0, 1.0));
        random.timing(&mut def.air_response, &mut def.air_gusts);
        let mut change = WindChange::at(random.between(0.0, 40.0));
        change.strength = Some(random.between(0.0, 1.0));
        def.changes.push(change);

        let far = random.pick(&[0.0, -3000.0, 1e6]);
        let center = [far, random.between(-100.0, 900.0), -0.7 * far];
        let mut at = 0.0;
        let order = |_| {
            at += random.between(-0.2, 1.0).max(0.0);
            let mesh = rules.meshes[random.below(3)].name.clone();
            (at, random.order(mesh, center, degrees))
        };
        let orders = (0..70).map(order).collect();
        Self { rules, def, center, orders }
    }

    /// Returns the wind at time 0, with no command given.
    pub fn start(&self) -> Wind {
        Wind::new(&self.rules, &self.def).unwrap()
    }

    /// Returns the wind at time 0, with every command scheduled.
    pub fn planned(&self) -> Wind {
        let mut wind = self.start();
        self.orders.iter().for_each(|(at, order)| order(&mut wind, *at).unwrap());
        wind
    }
}

/// Every byte that a renderer would upload.
pub fn uploads(frame: WindFrame<'_>) -> Vec<u8> {
    let mut bytes = frame.fronts().bytes().to_vec();
    frame
        .meshes()
        .for_each(|(_, state, give)| bytes.extend([state.bytes(), give.bytes()].concat()));
    frame.pushes([0.0; 3]).for_each(|push| bytes.extend(push.bytes()));
    bytes
}
