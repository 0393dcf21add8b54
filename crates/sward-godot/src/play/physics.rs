//! Static bodies in Godot's physics server, for the plants near the viewers and for a ground that has no terrain.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::prelude::*;
use sward::{Collider, ColliderEvent, ColliderId, Ground, GroundChanges, Solid, Surface, World};

use crate::base::numbers::{Origin, basis_of, narrow};

/// The quads along a side of one of the ground's bodies.
const QUADS: i32 = 8;
/// The most of those in each direction from a viewer.
const MOST_TILES: f64 = 16.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Space {
    pub(super) rid: Rid,
    pub(super) origin: Origin,
    pub(super) layer: u32,
    /// What a hit names as its collider.
    pub(super) owner: InstanceId,
}

struct Body {
    rid: Rid,
    shape: Rid,
    basis: Basis,
    at: [f64; 3],
}

impl Body {
    fn new(shape: Rid, data: Variant, (basis, at): (Basis, [f64; 3]), space: &Space) -> Self {
        let mut server = PhysicsServer3D::singleton();
        let body = Self { rid: server.body_create(), shape, basis, at };
        server.shape_set_data(shape, &data);
        server.body_set_mode(body.rid, BodyMode::STATIC);
        server.body_add_shape(body.rid, shape);
        server.body_set_collision_mask(body.rid, 0);
        server.body_attach_object_instance_id(body.rid, space.owner.to_i64() as u64);
        body.move_to(space);
        body
    }

    fn of_solid(solid: Solid, space: &Space) -> Option<Self> {
        let mut server = PhysicsServer3D::singleton();
        match solid {
            Solid::Capsule { ends, radius } => {
                let [a, b] = ends.map(glam::DVec3::from);
                let turn = glam::Quat::from_rotation_arc(
                    glam::Vec3::Y,
                    (b - a).as_vec3().normalize_or(glam::Vec3::Y),
                );
                let data = vdict! { "radius" => radius, "height" => a.distance(b) + 2.0 * radius };
                Some(Self::new(
                    server.capsule_shape_create(),
                    data.to_variant(),
                    (basis_of(turn.into()), a.midpoint(b).into()),
                    space,
                ))
            }
            Solid::Box { center, half_size, rotation } => {
                let data = narrow(half_size.map(|own| own.max(0.005))).to_variant();
                Some(Self::new(
                    server.box_shape_create(),
                    data,
                    (basis_of(rotation), center),
                    space,
                ))
            }
            _ => None,
        }
    }

    fn of_ground(ground: &Ground, tile: [i32; 2], space: &Space) -> Option<Self> {
        let (def, first) = (ground.def(), tile.map(|own| own * QUADS));
        let last = [0, 1].map(|axis| {
            ground.size().map_or(QUADS, |size| QUADS.min(size[axis] as i32 - 1 - first[axis]))
        });
        let heights = ground
            .heights(first, [u32::try_from(last[0] + 1).ok()?, u32::try_from(last[1] + 1).ok()?])
            .ok()?;
        let corner = |x: i32, z: i32| {
            Vector3::new(
                x as f32 * def.spacing[0] as f32,
                heights[(z * (last[0] + 1) + x) as usize],
                z as f32 * def.spacing[1] as f32,
            )
        };
        let mut faces = Vec::new();
        for (x, z) in (0..last[1]).flat_map(|z| (0..last[0]).map(move |x| (x, z))) {
            let quad @ [a, b, c, d] =
                [corner(x, z), corner(x + 1, z), corner(x + 1, z + 1), corner(x, z + 1)];
            let is_flipped = def.surface == Surface::TrianglesFlipped
                || (def.surface == Surface::TrianglesAlternating && (x + z) % 2 == 1);
            if quad.iter().all(|own| own.is_finite()) {
                faces.extend(if is_flipped { [a, b, d, b, c, d] } else { [a, b, c, a, c, d] });
            }
        }
        let [x, z] =
            [0, 1].map(|axis| def.origin[axis] + f64::from(first[axis]) * def.spacing[axis]);
        let data = vdict! { "faces" => &PackedVector3Array::from(&faces[..]), "backface_collision" => true };
        let shape = (!faces.is_empty())
            .then(|| PhysicsServer3D::singleton().concave_polygon_shape_create())?;
        Some(Self::new(shape, data.to_variant(), (Basis::IDENTITY, [x, 0.0, z]), space))
    }

    fn move_to(&self, space: &Space) {
        let (mut server, pose) = (
            PhysicsServer3D::singleton(),
            Transform3D::new(self.basis, space.origin.to_godot(self.at)),
        );
        server.body_set_state(self.rid, BodyState::TRANSFORM, &pose.to_variant());
        server.body_set_collision_layer(self.rid, space.layer);
        server.body_set_space(self.rid, space.rid);
    }
}

impl Drop for Body {
    fn drop(&mut self) {
        [self.rid, self.shape]
            .into_iter()
            .for_each(|rid| PhysicsServer3D::singleton().free_rid(rid));
    }
}

#[derive(Default)]
pub(crate) struct Physics {
    space: Option<Space>,
    plants: HashMap<ColliderId, (Body, Collider)>,
    ground: BTreeMap<[i32; 2], Option<Body>>,
    /// The first and the last tile around each viewer.
    ranges: Vec<[[i32; 2]; 2]>,
}

impl Physics {
    pub(crate) fn collider_of(&self, body: Rid) -> Option<&Collider> {
        self.plants.values().find(|(own, _)| own.rid == body).map(|(_, collider)| collider)
    }

    pub(super) fn count(&self) -> usize {
        self.plants.len()
    }

    pub(super) fn update(&mut self, world: &World, space: &Space) {
        let add = |own: &Collider| Some((own.id, (Body::of_solid(own.solid, space)?, own.clone())));
        match self.space.replace(*space) {
            None => return self.plants.extend(world.colliders().filter_map(add)),
            Some(old) if old == *space => {}
            Some(_) => self
                .plants
                .values()
                .map(|own| &own.0)
                .chain(self.ground.values().flatten())
                .for_each(|body| body.move_to(space)),
        }
        for event in world.collider_events() {
            match event {
                ColliderEvent::Entered(collider) | ColliderEvent::Moved(collider) => {
                    self.plants.extend(add(collider))
                }
                ColliderEvent::Left(id) => _ = self.plants.remove(id),
                _ => {}
            }
        }
    }

    /// Each viewer is a position and a range in meters.
    pub(super) fn update_ground(
        &mut self,
        ground: &Ground,
        changes: Option<&GroundChanges>,
        viewers: &[([f64; 3], f64)],
        space: &Space,
    ) {
        let def = ground.def();
        let range = |&([x, _, z], meters): &([f64; 3], f64)| {
            [-1.0, 1.0].map(|way| {
                [(x, 0), (z, 1)].map(|(at, axis)| {
                    let side = def.spacing[axis] * f64::from(QUADS);
                    ((at - def.origin[axis]) / side + way * (meters / side).min(MOST_TILES)).floor()
                        as i32
                })
            })
        };
        let ranges = Vec::from_iter(viewers.iter().filter(|own| own.1 > 0.0).map(range));
        if ranges == self.ranges && changes.is_none() {
            return;
        }
        let tiles = |&[low, high]: &[[i32; 2]; 2]| {
            (low[1]..=high[1]).flat_map(move |z| (low[0]..=high[0]).map(move |x| [x, z]))
        };
        let wanted = BTreeSet::from_iter(ranges.iter().flat_map(tiles));
        let is_edited = |tile: &[i32; 2]| {
            let touches = |own: &sward::TileChange| {
                (0..2).all(|axis| {
                    (-(own.size[axis] as i32)..=QUADS)
                        .contains(&(own.first[axis] - tile[axis] * QUADS))
                })
            };
            changes.is_some_and(|changes| changes.fell_behind || changes.tiles.iter().any(touches))
        };
        self.ground.retain(|tile, _| wanted.contains(tile) && !is_edited(tile));
        wanted.into_iter().for_each(|tile| {
            _ = self.ground.entry(tile).or_insert_with(|| Body::of_ground(ground, tile, space))
        });
        self.ranges = ranges;
    }
}
