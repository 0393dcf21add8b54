//! Boxes and capsules: the shapes that queries test, and that colliders have.

use super::transform::Transform;
use crate::base::{Check, Hash};
use crate::limits;

type Point3 = [f64; 3];

/// A box or a capsule. As a mesh's [`collider`](crate::Mesh::collider) it is in the mesh's local
/// space. Everywhere else it is in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Solid {
    /// An oriented box.
    Box {
        /// The center of the box.
        center: [f64; 3],
        /// A unit quaternion: x, y, z, w. In a mesh's collider it must be the identity.
        rotation: [f32; 4],
        /// The distance from the center to the faces, along the box's own axes.
        half_size: [f64; 3],
    },
    /// All points within a radius of a line segment. If its two ends are equal, it is a sphere.
    Capsule {
        /// The ends of the segment, which are the centers of the two caps.
        ends: [[f64; 3]; 2],
        /// The radius in meters.
        radius: f64,
    },
}

const UNTURNED: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

#[inline]
fn each(part: impl Fn(usize) -> f64) -> Point3 {
    [part(0), part(1), part(2)]
}

#[inline]
fn minus(a: Point3, b: Point3) -> Point3 {
    each(|axis| a[axis] - b[axis])
}

#[inline]
pub(crate) fn along(from: Point3, way: Point3, by: f64) -> Point3 {
    each(|axis| from[axis] + way[axis] * by)
}

#[inline]
pub(crate) fn dot(a: Point3, b: Point3) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline]
pub(crate) fn cross(a: Point3, b: Point3) -> Point3 {
    each(|axis| a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3])
}

/// The X, Y and Z axes, rotated by a quaternion whose length is about 1.
#[inline]
pub(super) fn axes_of([x, y, z, w]: [f32; 4]) -> [Point3; 3] {
    let (x, y, z, w) = (f64::from(x), f64::from(y), f64::from(z), f64::from(w));
    let two = 2.0 / (x * x + y * y + z * z + w * w);
    [
        [1.0 - two * (y * y + z * z), two * (x * y + w * z), two * (x * z - w * y)],
        [two * (x * y - w * z), 1.0 - two * (x * x + z * z), two * (y * z + w * x)],
        [two * (x * z + w * y), two * (y * z - w * x), 1.0 - two * (x * x + y * y)],
    ]
}

/// Where a point of a mesh is from the pivot of an instance, in the world's axes.
pub(crate) fn offset_in(&Transform { rotation, scale, .. }: &Transform, point: Point3) -> Point3 {
    let ([x, y, z], scaled) =
        (axes_of(rotation), each(|axis| point[axis] * f64::from(scale[axis])));
    each(|axis| dot([x[axis], y[axis], z[axis]], scaled))
}

/// The distance from a point to an axis-aligned box that is centered on the origin.
#[inline]
fn box_gap(point: Point3, half_size: Point3) -> f64 {
    let gap = each(|axis| (point[axis].abs() - half_size[axis]).max(0.0));
    dot(gap, gap).sqrt()
}

/// The distance along a ray at which it enters a sphere. The ray must start outside the sphere, and
/// its direction must have length 1.
fn sphere_entry(to_center: Point3, direction: Point3, radius: f64) -> Option<f64> {
    let nearest = dot(to_center, direction);
    let off = along(to_center, direction, -nearest);
    let inside = radius * radius - dot(off, off);
    (inside >= 0.0 && nearest >= 0.0).then(|| (nearest - inside.sqrt()).max(0.0))
}

impl Solid {
    /// An axis-aligned box, from its minimum and its maximum corner.
    pub fn between([low, high]: [[f64; 3]; 2]) -> Self {
        let (center, half_size) =
            (each(|a| 0.5 * (low[a] + high[a])), each(|a| 0.5 * (high[a] - low[a])));
        Self::Box { center, rotation: UNTURNED, half_size }
    }

    /// An upright capsule for a tree's trunk. It has its full radius at the pivot, and its top is
    /// at `height`.
    pub fn trunk(radius: f64, height: f64) -> Self {
        Self::Capsule { ends: [[0.0; 3], [0.0, (height - radius).max(0.0), 0.0]], radius }
    }

    pub(crate) fn check(&self, check: &mut Check) {
        let (sizes, places) =
            ([0.0, limits::MESH_REACH], [-limits::MESH_REACH, limits::MESH_REACH]);
        match self {
            Self::Box { rotation, .. } if *rotation != UNTURNED => {
                check.error("collider", "its `collider` must be unturned")
            }
            Self::Box { center, half_size, .. } => {
                _ = check.numbers("collider.size", &half_size.map(|half| 2.0 * half), sizes)
                    && check.numbers("collider", center, places);
            }
            Self::Capsule { ends, radius } => {
                _ = check.numbers("collider.radius", &[*radius], sizes)
                    && check.numbers("collider", ends.as_flattened(), places);
            }
        }
    }

    pub(crate) fn hash(&self, hash: Hash) -> Hash {
        match self {
            Self::Box { center, rotation, half_size } => {
                hash.word(0).numbers(center).numbers(&rotation.map(f64::from)).numbers(half_size)
            }
            Self::Capsule { ends, radius } => {
                hash.word(1).numbers(ends.as_flattened()).numbers(&[*radius])
            }
        }
    }

    /// How far a mesh's solid extends from the pivot: horizontally, and vertically.
    pub(crate) fn reach(&self) -> [f64; 2] {
        let far = |[x, y, z]: Point3, more: f64| [(x * x + z * z).sqrt() + more, y.abs() + more];
        match *self {
            Self::Box { center, half_size, .. } => {
                far(each(|axis| center[axis].abs() + half_size[axis]), 0.0)
            }
            Self::Capsule { ends: [a, b], radius } => {
                [0, 1].map(|way| far(a, radius)[way].max(far(b, radius)[way]))
            }
        }
    }

    /// Transforms a mesh's solid into world space. A capsule's radius is multiplied by the greater
    /// of the X and Z scales.
    #[inline]
    pub(crate) fn placed(&self, &Transform { position, rotation, scale, .. }: &Transform) -> Self {
        let ([x, y, z], scale) = (axes_of(rotation), each(|axis| scale[axis].into()));
        let turned = |p: Point3, a: usize| {
            x[a] * p[0] * scale[0] + y[a] * p[1] * scale[1] + z[a] * p[2] * scale[2]
        };
        let place = |p: Point3| each(|a| position[a] + turned(p, a));
        match *self {
            Self::Box { center, half_size, .. } => {
                let half_size = each(|a| half_size[a] * scale[a].abs());
                Self::Box { center: place(center), rotation, half_size }
            }
            Self::Capsule { ends: [a, b], radius } => Self::Capsule {
                ends: [place(a), place(b)],
                radius: radius * scale[0].abs().max(scale[2].abs()),
            },
        }
    }

    /// The distance in meters from a point to the solid. It is 0 for a point inside.
    #[inline]
    pub fn distance(&self, point: [f64; 3]) -> f64 {
        match *self {
            Self::Box { center, rotation, half_size } => {
                let (axes, offset) = (axes_of(rotation), minus(point, center));
                box_gap(each(|axis| dot(axes[axis], offset)), half_size)
            }
            Self::Capsule { ends: [a, b], radius } => {
                let (line, offset) = (minus(b, a), minus(point, a));
                let share = (dot(offset, line) / dot(line, line).max(1e-30)).clamp(0.0, 1.0);
                let gap = along(offset, line, -share);
                (dot(gap, gap).sqrt() - radius).max(0.0)
            }
        }
    }

    /// Whether the solid touches an axis-aligned box, given by its center and its half size.
    pub(crate) fn touches(&self, middle: Point3, half: Point3) -> bool {
        match *self {
            // The separating axis test: two boxes are apart if they are apart along one of fifteen
            // axes (Gottschalk, 1996).
            Self::Box { center, rotation, half_size } => {
                let (own, world, offset) =
                    (axes_of(rotation), axes_of(UNTURNED), minus(center, middle));
                let extent = |axes: [Point3; 3], half: Point3, line| {
                    dot(each(|axis| dot(axes[axis], line).abs()), half)
                };
                let edges = own.into_iter().flat_map(|a| world.map(|b| cross(a, b)));
                let mut lines = world.into_iter().chain(own).chain(edges);
                let both = |line| extent(own, half_size, line) + extent(world, half, line);
                lines.all(|line| dot(offset, line).abs() <= both(line) + 1e-12)
            }
            // The distance to the box is a convex function along the segment, so a ternary search
            // finds its minimum.
            Self::Capsule { ends: [a, b], radius } => {
                let gap = |share: f64| box_gap(along(minus(a, middle), minus(b, a), share), half);
                let (length, mut span) = (dot(minus(b, a), minus(b, a)).sqrt(), [0.0, 1.0]);
                loop {
                    let thirds = [(2.0 * span[0] + span[1]) / 3.0, (span[0] + 2.0 * span[1]) / 3.0];
                    let ([first, second], doubt) = (thirds.map(gap), length * (span[1] - span[0]));
                    if first.min(second) <= radius || first - doubt > radius || doubt < 1e-7 {
                        return first.min(second) <= radius;
                    }
                    span = if first < second { [span[0], thirds[1]] } else { [thirds[0], span[1]] };
                }
            }
        }
    }

    /// The distance along a ray at which it first hits the solid, or 0 if it starts inside. The
    /// direction must have length 1.
    pub(crate) fn entry(&self, origin: Point3, direction: Point3) -> Option<f64> {
        match *self {
            _ if self.distance(origin) == 0.0 => Some(0.0),
            Self::Box { center, rotation, half_size } => {
                let (mut enter, mut leave) = (0.0f64, f64::INFINITY);
                for (axis, half) in axes_of(rotation).into_iter().zip(half_size) {
                    let (start, pace) = (dot(minus(origin, center), axis), dot(direction, axis));
                    if pace.abs() > 1e-30 {
                        let [a, b] = [(-half - start) / pace, (half - start) / pace];
                        (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
                    } else if start.abs() > half {
                        return None;
                    }
                }
                (enter <= leave).then_some(enter)
            }
            Self::Capsule { ends: [a, b], radius } => {
                // Looking along the capsule's axis, its side is a circle.
                let (line, to_a) = (minus(b, a), minus(a, origin));
                let across = |v: Point3| along(v, line, -dot(v, line) / dot(line, line).max(1e-30));
                let (way, pace) =
                    (across(direction), dot(across(direction), across(direction)).sqrt());
                let side = sphere_entry(across(to_a), each(|axis| way[axis] / pace), radius)
                    .map(|meters| meters / pace);
                let is_between = |meters: &f64| {
                    (0.0..=dot(line, line)).contains(&-dot(along(to_a, direction, -meters), line))
                };
                let caps = [a, b].map(|end| sphere_entry(minus(end, origin), direction, radius));
                let side = side.filter(|_| a != b).filter(is_between);
                caps.into_iter().chain([side]).flatten().reduce(f64::min)
            }
        }
    }
}
