//! Chooses each hit's mesh, and rejects the hits that a layer's rules do not keep.

use super::casting::Hit;
use super::strip::{CubeInputs, REJECTED, Strip, split, vector_at};
use crate::math::solid::{along, cross, dot};
use crate::math::{GROUP, GridCoord, Lanes, Rect, Scalar, degrees_of, vectorized};
use crate::scatter::biome::between;
use crate::scatter::plan::{
    MaskSource, Quantity, SurfaceFilter, drawn_scale, is_kept_by, times_mask,
};
use crate::scatter::surfaces::noise::SpaceNoise;
use crate::scatter::{MaskReader, Noise, Purpose};

/// Why a hit grows nothing.
#[derive(Clone, Copy)]
pub(crate) enum Finding<'a> {
    /// This variant and the next two have the hit's draw.
    NoMesh(i32),
    Density(i32),
    Quality(i32),
    OwnDistance,
    /// The filter, the value that it measured, and the fraction that it keeps at that value.
    Filtered(&'a SurfaceFilter, f32, f32),
    /// The surface is the mesh of a placed instance that is not shown.
    Hidden,
    Removed,
}

impl Strip {
    /// Chooses the meshes and applies the filters. Returns false if no hit is left.
    #[inline(always)]
    pub(super) fn filter<L: Lanes>(
        &mut self,
        lanes: L,
        inputs: CubeInputs<'_>,
        hits: &[Hit],
    ) -> bool {
        self.choose_meshes(lanes, inputs);
        for filter in &inputs.on.filters {
            if self.choices[..self.len].iter().fold(REJECTED, |all, choice| all & choice)
                == REJECTED
            {
                return false;
            }
            if inputs.meets_keep_outs || !matches!(filter.quantity, Quantity::KeepOuts) {
                self.measure(lanes, inputs, &filter.quantity, hits);
                self.thin(lanes, filter);
            }
        }
        true
    }

    /// Makes the same tests as [`filter`](Self::filter), and reports each one that each hit fails.
    pub(super) fn diagnose<'a>(
        &mut self,
        inputs: CubeInputs<'a>,
        hits: &[Hit],
        mut report: impl FnMut(usize, Finding<'a>),
    ) {
        let plan = inputs.plan;
        for at in 0..self.len {
            let [mesh, draw] =
                [Purpose::Mesh, Purpose::Density].map(|it| self.seed(Scalar, at).share(it).get());
            let findings = [
                plan.mesh_for(mesh).is_none().then_some(Finding::NoMesh(mesh)),
                (draw >= plan.full_density).then_some(Finding::Density(draw)),
                (plan.density..plan.full_density).contains(&draw).then_some(Finding::Quality(draw)),
            ];
            findings.into_iter().flatten().for_each(|finding| report(at, finding));
        }
        for filter in &inputs.on.filters {
            self.measure(Scalar, inputs, &filter.quantity, hits);
            for (at, &value) in self.values[..self.len].iter().enumerate() {
                let share = filter.share(Scalar.float(value));
                if !is_kept_by(self.seed(Scalar, at), filter.purpose, share).any() {
                    report(at, Finding::Filtered(filter, value, share.get()));
                }
            }
        }
    }

    #[inline(always)]
    fn choose_meshes<L: Lanes>(&mut self, lanes: L, CubeInputs { plan, .. }: CubeInputs<'_>) {
        for at in self.vectors::<L>() {
            let (seed, mut choice) = (self.seed(lanes, at), lanes.int(REJECTED));
            let draw = seed.share(Purpose::Mesh);
            for &(from, mesh) in &plan.mesh_changes {
                choice = draw
                    .less(lanes.int(from))
                    .pick_ints(choice, lanes.int(mesh.unwrap_or(REJECTED)));
            }
            let is_kept = seed.share(Purpose::Density).less(lanes.int(plan.density));
            is_kept.pick_ints(choice, lanes.int(REJECTED)).store(&mut self.choices, at);
        }
    }

    #[inline(always)]
    fn thin<L: Lanes>(&mut self, lanes: L, filter: &SurfaceFilter) {
        for at in self.vectors::<L>() {
            let share = filter.share(lanes.floats(&self.values, at));
            let is_kept = is_kept_by(self.seed(lanes, at), filter.purpose, share);
            let choice = is_kept.pick_ints(lanes.ints(&self.choices, at), lanes.int(REJECTED));
            choice.store(&mut self.choices, at);
            let habitat = (lanes.floats(&self.habitats, at) * share).max(lanes.float(1e-6));
            habitat.store(&mut self.habitats, at);
        }
    }

    /// Fills `values` with a quantity.
    #[inline(never)]
    pub(super) fn measure<L: Lanes>(
        &mut self,
        lanes: L,
        inputs: CubeInputs<'_>,
        quantity: &Quantity,
        hits: &[Hit],
    ) {
        match quantity {
            Quantity::Slope => vectorized!(lanes, self.measure_slopes(lanes)),
            Quantity::Altitude => self.values = self.altitudes,
            Quantity::Noise(noise) => self.read_noise(lanes, inputs, noise, hits),
            Quantity::Biome(of_planets) => {
                let Some((of_the_ground, _)) = &inputs.plan.biome else { return };
                self.read_biome(lanes, inputs, of_the_ground, hits);
                if inputs.has_planets {
                    let from_above = self.values;
                    self.read_noise(lanes, inputs, of_planets, hits);
                    let center =
                        |hit: &Hit| inputs.surfaces[hit.facet.surface as usize].rest.def.center;
                    let others = hits.iter().enumerate().filter(|(_, hit)| center(hit).is_none());
                    others.for_each(|(at, _)| self.values[at] = from_above[at]);
                }
            }
            Quantity::Masks(terms) => {
                self.values = [1.0; GROUP];
                for (source, factor) in terms {
                    let mut times = |read: &mut dyn FnMut(&Hit) -> f32| {
                        let all = self.values.iter_mut().zip(hits);
                        all.for_each(|(product, hit)| {
                            *product = times_mask(factor, *product, read(hit))
                        });
                    };
                    match source {
                        MaskSource::Channel(channel) => {
                            times(&mut |hit| color_at(inputs, hit, *channel))
                        }
                        MaskSource::Image(mask) => {
                            let mut reader = MaskReader::new(mask, &inputs.overlays.paint);
                            times(&mut |hit| reader.at(from_above(inputs, hit)));
                        }
                    }
                }
            }
            Quantity::KeepOuts => self.read_keep_outs(lanes, inputs, hits),
        }
    }

    #[inline(always)]
    fn measure_slopes<L: Lanes>(&mut self, lanes: L) {
        for at in self.vectors::<L>() {
            let (cos, _, sin) =
                split(vector_at(lanes, &self.normals, at), vector_at(lanes, &self.ups, at));
            let degrees = degrees_of(sin, cos.abs());
            cos.less(lanes.float(0.0))
                .pick(lanes.float(180.0) - degrees, degrees)
                .store(&mut self.values, at);
        }
    }

    fn read_noise<L: Lanes>(
        &mut self,
        lanes: L,
        inputs: CubeInputs<'_>,
        noise: &SpaceNoise,
        hits: &[Hit],
    ) {
        let [mut u, mut v, mut w] = [[0; GROUP]; 3];
        for (hit, at) in hits.iter().zip(0..GROUP) {
            [u[at], v[at], w[at]] = noise.locate(inputs.position(hit));
        }
        vectorized!(lanes, {
            for at in self.vectors::<L>() {
                noise
                    .at([lanes.ints(&u, at), lanes.ints(&v, at), lanes.ints(&w, at)])
                    .store(&mut self.values, at);
            }
        })
    }

    fn read_biome<L: Lanes>(
        &mut self,
        lanes: L,
        inputs: CubeInputs<'_>,
        noise: &Noise,
        hits: &[Hit],
    ) {
        let [mut quads, mut fractions] = [[[0; GROUP]; 2]; 2];
        for (at, point) in hits.iter().map(|hit| from_above(inputs, hit)).enumerate() {
            for axis in 0..2 {
                (quads[axis][at], fractions[axis][at]) = noise.axes[axis].locate(point[axis]);
            }
        }
        vectorized!(lanes, {
            for at in self.vectors::<L>() {
                let x = GridCoord::new(lanes.ints(&quads[0], at), lanes.ints(&fractions[0], at));
                let z = GridCoord::new(lanes.ints(&quads[1], at), lanes.ints(&fractions[1], at));
                between(noise.corners([x, z]), [x, z]).store(&mut self.values, at);
            }
        })
    }

    fn read_keep_outs<L: Lanes>(&mut self, lanes: L, inputs: CubeInputs<'_>, hits: &[Hit]) {
        let (plan, last) = (inputs.plan, hits.len() - 1);
        let all: [_; GROUP] = std::array::from_fn(|at| from_above(inputs, &hits[at.min(last)]));
        let points = [0, 1].map(|axis| all.map(|point| point[axis]));
        let crown = |at: usize| {
            let seed = self.seed(Scalar, at.min(last));
            let scale = drawn_scale(plan, seed.draw(Purpose::Pose).shift_unsigned(20)).get();
            plan.mesh_for(seed.share(Purpose::Mesh).get())
                .map_or(0.0, |it| it.crown * f64::from(scale))
        };
        let (crowns, mut values) = (|| std::array::from_fn(crown), [1.0; GROUP]);
        inputs.overlays.keep_outs.approach(
            lanes,
            plan,
            (&points, &Rect::around(all)),
            crowns,
            &mut values,
        );
        self.values = values;
    }
}

fn from_above(inputs: CubeInputs<'_>, hit: &Hit) -> [f64; 2] {
    let [x, _, z] = inputs.position(hit);
    [x, z]
}

/// Interpolates one channel of the vertex colors at a hit.
fn color_at(inputs: CubeInputs<'_>, hit: &Hit, channel: usize) -> f32 {
    let surface = &inputs.surfaces[hit.facet.surface as usize].rest;
    let mesh = &surface.def.triangles;
    let triangle = mesh.index().triangles[hit.facet.triangle as usize];
    let color = |index: u32| mesh.colors().get(index as usize).map_or(255, |color| color[channel]);
    let values = triangle.map(|index| f64::from(color(index)));
    if values[0] == values[1] && values[1] == values[2] {
        return (values[0] / 255.0) as f32;
    }
    let [a, b, c] =
        surface.corners(triangle).map(|corner| along(corner, inputs.position(hit), -1.0));
    let normal = cross(along(b, a, -1.0), along(c, a, -1.0));
    let weights = [cross(b, c), cross(c, a), cross(a, b)].map(|area| dot(area, normal).max(0.0));
    let total = weights.iter().sum::<f64>().max(1e-300);
    crate::math::flush_to_f32(dot(weights, values) / (255.0 * total))
}
