//! Colors the ground's vertices: meadow, with earth and rock where it is steep, and roads and shores.

use glam::{DVec2, Vec3, vec3};
use sward::{Area, Rules, WaterMap};
use sward_plants::drawing::GroundVertex;

const MEADOW: [Vec3; 2] = [vec3(0.075, 0.13, 0.025), vec3(0.14, 0.17, 0.04)];
const EARTH: Vec3 = vec3(0.13, 0.09, 0.055);
const ROCK: Vec3 = vec3(0.19, 0.18, 0.17);
const ROAD: Vec3 = vec3(0.24, 0.18, 0.11);

/// A straight piece of a keep-out along a line, which clears every layer.
#[derive(Clone, Copy, PartialEq)]
struct Road {
    ends: [DVec2; 2],
    half_width: f64,
}

impl Road {
    /// It is negative on the road.
    fn gap(&self, point: DVec2) -> f64 {
        let ([start, end], offset) = (self.ends, point - self.ends[0]);
        let share = offset.dot(end - start) / (end - start).length_squared().max(1e-12);
        offset.distance((end - start) * share.clamp(0.0, 1.0)) - self.half_width
    }
}

#[derive(PartialEq)]
pub(super) struct Painter(Vec<Road>);

/// From 0 at one value to 1 at another.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// Value noise from 0 to 1.
fn patches(at: DVec2) -> f32 {
    let (cell, rest) = (at.floor().as_ivec2(), (at - at.floor()).as_vec2());
    let [a, b, c, d] = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, z]| {
        let word = (cell.x + x).wrapping_mul(0x6e62_4eb7) ^ (cell.y + z).wrapping_mul(0x7383_ed49);
        ((word ^ (word >> 15)).wrapping_mul(0x21f0_aaad) as u32 >> 8) as f32 / 16_777_216.0
    });
    let [near, far] = [a + (b - a) * rest.x, c + (d - c) * rest.x];
    near + (far - near) * rest.y
}

impl Painter {
    pub(super) fn new(rules: &Rules) -> Self {
        let mut roads = Vec::new();
        for keep_out in rules.keep_outs.iter().filter(|own| own.layers.is_empty()) {
            let (line, width) = match &keep_out.area {
                Area::Path(points, width) => (Some(points.clone()), width),
                Area::Along(name, width) => (rules.paths.get(name).map(|path| path.line()), width),
                _ => continue,
            };
            let piece = |ends: &[[f64; 2]]| Road {
                ends: [ends[0].into(), ends[1].into()],
                half_width: width / 2.0,
            };
            roads.extend(line.unwrap_or_default().windows(2).map(piece));
        }
        Self(roads)
    }

    /// `points` are in meters from the tile's `corner`, and about `quad` meters apart.
    pub(super) fn colors(
        &self,
        water: &WaterMap,
        corner: [f64; 2],
        quad: f64,
        points: &[[f32; 3]],
        vertices: &[GroundVertex],
    ) -> Vec<[f32; 3]> {
        let place = |&[x, _, z]: &[f32; 3]| [corner[0] + f64::from(x), corner[1] + f64::from(z)];
        let places = Vec::from_iter(points.iter().map(place));
        let [first, last] = [places[0], places[places.len() - 1]].map(DVec2::from);
        let is_near =
            |road: &&Road| road.gap(first.midpoint(last)) < first.distance(last) / 2.0 + quad;
        // From far away, a road is narrower than the gaps between vertices.
        let roads = Vec::from_iter(
            self.0.iter().filter(|road| quad < 8.0 * road.half_width).filter(is_near),
        );
        let levels = water.levels_at(&places);
        let color = |index: usize| {
            let (at, height) = (DVec2::from(places[index]), points[index][1]);
            let [_, upright, _, openness] =
                vertices[index].normal_openness.map(|own| f32::from(own) / 127.0);
            let broad = 0.6 * patches(at / 61.0) + 0.4 * patches(at / 13.0f64.max(2.0 * quad));
            let bare = ROCK.lerp(EARTH, ramp(0.6, 0.76, upright));
            let green = ramp(0.75, 0.85, upright + 0.06 * (broad - 0.5));
            let gap = roads.iter().map(|road| road.gap(at)).fold(f64::INFINITY, f64::min);
            let wet = levels[index].map_or(0.0, |level| ramp(0.6, -0.2, height - level as f32));
            let own = bare.lerp(MEADOW[0].lerp(MEADOW[1], broad), green).lerp(EARTH, wet);
            (own.lerp(ROAD, ramp(0.7, -0.3, (gap / quad) as f32)) * openness).into()
        };
        (0..points.len()).map(color).collect()
    }
}
