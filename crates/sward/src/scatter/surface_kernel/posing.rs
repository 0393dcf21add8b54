//! Gives each hit its tilt, yaw, scale and tint, and packs it into an instance.

use super::casting::Hit;
use super::strip::{CubeInputs, Strip, split, vector_at};
use crate::math::{Floats, GROUP, Ints, Lanes, flush_to_f32, sin_cos};
use crate::scatter::plan::{MOST_FOOT_SLOPE, MOST_LOWERING, shrunk_level};
use crate::scatter::surfaces::packing::{AXIS_ROUNDING, SurfacePose};
use crate::scatter::{Instance, Purpose};

type Vector<L> = [Floats<L>; 3];

#[inline(always)]
fn blend<L: Lanes>(a: Vector<L>, of_a: Floats<L>, b: Vector<L>, of_b: Floats<L>) -> Vector<L> {
    [a[0] * of_a + b[0] * of_b, a[1] * of_a + b[1] * of_b, a[2] * of_a + b[2] * of_b]
}

/// Two unit vectors at right angles to a third and to each other (Duff and others, 2017).
#[inline(always)]
fn perpendiculars<L: Lanes>([x, y, z]: Vector<L>) -> [Vector<L>; 2] {
    let one = x.lanes().float(1.0);
    let sign = y.less(x.lanes().float(0.0)).pick(-one, one);
    let factor = -one / (sign + y);
    let mixed = x * z * factor;
    [[one + sign * x * x * factor, -sign * x, sign * mixed], [mixed, -z, sign + z * z * factor]]
}

/// Turns an axis in a random direction, by up to `most` 65,536ths of a turn.
#[inline(always)]
fn leaned<L: Lanes>(axis: Vector<L>, draw: Ints<L>, most: f32) -> Vector<L> {
    let ([first, second], (sin, cos)) = (perpendiculars(axis), sin_cos(draw));
    let direction = blend(first, cos, second, sin);
    let (sin, cos) = sin_cos((draw.shift_unsigned(16).to_float() * (most / 65_535.0)).round());
    blend(axis, cos, direction, sin)
}

/// Turns an axis back toward up, until the angle between them has at most this sine and cosine.
#[inline(always)]
fn limited<L: Lanes>(axis: Vector<L>, up: Vector<L>, [sin, cos]: [f32; 2]) -> Vector<L> {
    let (lanes, (own_cos, rest, own_sin)) = (up[0].lanes(), split(axis, up));
    let (zero, one) = (lanes.float(0.0), lanes.float(1.0));
    // Straight down has no direction of its own to lean in.
    let is_inverted = own_sin.less(lanes.float(1e-3));
    let of_rest = is_inverted.pick(zero, one / own_sin);
    let direction = blend(rest, of_rest, perpendiculars(up)[0], is_inverted.pick(one, zero));
    let most = blend(up, lanes.float(cos), direction, lanes.float(sin));
    let is_past = (own_cos * sin).less(own_sin * cos);
    [is_past.pick(most[0], axis[0]), is_past.pick(most[1], axis[1]), is_past.pick(most[2], axis[2])]
}

impl Strip {
    /// Packs every hit, whether or not it has been rejected.
    #[inline(always)]
    pub(super) fn pose<L: Lanes>(
        &mut self,
        lanes: L,
        inputs @ CubeInputs { plan, on, .. }: CubeInputs<'_>,
        hits: &[Hit],
        instances: &mut [Instance; GROUP],
    ) {
        let (layer, zero) = (&plan.layer, lanes.float(0.0));
        let lean = flush_to_f32((layer.lean - AXIS_ROUNDING).max(0.0) * 65_536.0 / 360.0);
        let (mut feet, has_feet) = ([0.0; GROUP], on.stances.iter().any(|it| it.foot > 0.0));
        for (foot, &choice) in feet.iter_mut().zip(&self.choices).filter(|_| has_feet) {
            *foot = on.stances.get(choice as usize).map_or(0.0, |stance| stance.foot);
        }
        if let Some((quantity, _)) = &on.tint {
            self.measure(lanes, inputs, quantity, hits);
        }

        for at in self.vectors::<L>() {
            let (seed, normal, up) = (
                self.seed(lanes, at),
                vector_at(lanes, &self.normals, at),
                vector_at(lanes, &self.ups, at),
            );
            let mut axis = if layer.align { normal } else { up };
            if lean > 0.0 {
                axis = leaned(axis, seed.draw(Purpose::Lean), lean);
            }
            if let Some(most) = on.max_tilt {
                axis = limited(axis, up, most);
            }

            let pose = seed.draw(Purpose::Pose);
            let mut scale = pose.shift_unsigned(20);
            if layer.edge_scale < 1.0 {
                scale = shrunk_level(plan, scale, lanes.floats(&self.habitats, at));
            }

            let mut steps = [
                lanes.ints(&self.steps[0], at),
                lanes.ints(&self.steps[1], at),
                lanes.ints(&self.steps[2], at),
            ];
            if has_feet {
                // Sink the mesh until its whole foot is behind the plane of the triangle.
                let (cos, _, sin) = split(normal, axis);
                let slope = (sin / cos.max(lanes.float(0.01))).min(lanes.float(MOST_FOOT_SLOPE));
                let foot = lanes.floats(&feet, at)
                    * (scale.to_float() * plan.scales.step + plan.scales.range[0]);
                let down =
                    zero.less(cos).pick((foot * slope).min(lanes.float(MOST_LOWERING)), zero);
                for (steps, part) in steps.iter_mut().zip(axis) {
                    *steps = *steps - (part * down).round();
                }
            }

            let tint = match &on.tint {
                Some((_, [from, to])) => {
                    let width = (to - from).abs().max(0.001).copysign(to - from);
                    let share = (lanes.floats(&self.values, at) - *from) / width;
                    (share.max(zero).min(lanes.float(1.0)) * 255.0).round()
                }
                None if layer.tint.is_some() => seed.draw(Purpose::Tint),
                None => lanes.int(0),
            };
            let (local, yaw) = (lanes.ints(&self.locals, at), pose & -i32::from(layer.rotate));
            let words = SurfacePose { local, steps, axis, yaw, scale, tint }.words();
            Ints::store_records(words, bytemuck::cast_slice_mut(instances), at);
        }
    }
}
