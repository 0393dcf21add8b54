//! Gives the plants with colliders to a navigation mesh's bake. Godot marks those classes as
//! experimental, so they are called by name.

use godot::classes::Engine;
use godot::prelude::*;
use sward::{Layers, Region, Solid, World};

use crate::base::Result;
use crate::base::numbers::{Origin, basis_of, narrow};

/// Calls a node's `_add_to_bake` whenever a bake finds it among its sources.
pub(crate) struct Parser(Variant);

fn server() -> Option<Gd<Object>> {
    let engine = Engine::singleton();
    engine
        .has_singleton("NavigationServer3D")
        .then(|| engine.get_singleton("NavigationServer3D"))?
}

impl Parser {
    pub(crate) fn new(node: &Gd<Node3D>) -> Option<Self> {
        let (id, mut server) = (node.instance_id(), server()?);
        // Every node of the scene is offered to it.
        let callback = Callable::from_fn("sward_parser", move |arguments| {
            if let [mesh, data, node] = arguments
                && node.object_id() == Some(id)
            {
                node.call("_add_to_bake", &[(*mesh).clone(), (*data).clone()]);
            }
        });
        let parser = server.try_call("source_geometry_parser_create", &[]).ok()?;
        server.call("source_geometry_parser_set_callback", vslice![parser, callback]);
        Some(Self(parser))
    }

    /// The sides and the top of a prism for each solid in a rectangle, from Godot's origin.
    pub(super) fn faces(
        world: &mut World,
        origin: Origin,
        rect @ [x0, z0, x1, z1]: [f64; 4],
    ) -> Result<PackedVector3Array> {
        // The solid of a plant whose pivot is outside may reach in.
        let grown =
            Region::Rect([0, 1, 2, 3].map(|at| rect[at] + if at < 2 { -64.0 } else { 64.0 }));
        let (region, height) =
            (world.request_region(grown, Layers::Colliding)?, sward::limits::HEIGHT);
        let found = world.settle_region(region).and_then(|()| {
            let all = world.in_box([[x0, -height, z0], [x1, height, z1]], &Layers::Colliding)?;
            Ok(all.iter().flat_map(|own| prism(own.solid, origin)).collect())
        });
        world.release_region(region)?;
        Ok(found?)
    }
}

fn prism(solid: Solid, origin: Origin) -> Vec<Vector3> {
    let (sides, pose) = match solid {
        Solid::Capsule { ends, radius } => {
            let ([a, b], radius) = (ends.map(|end| origin.to_godot(end)), radius as f32);
            let up = (b - a).try_normalized().unwrap_or(Vector3::UP);
            let across = Vector3::from_array(
                glam::Vec3::from(up.to_array()).any_orthonormal_vector().into(),
            );
            (
                8,
                Transform3D::from_cols(
                    across * radius,
                    (b - a) / 2.0 + up * radius,
                    across.cross(up) * radius,
                    (a + b) / 2.0,
                ),
            )
        }
        Solid::Box { center, half_size, rotation } => (
            4,
            Transform3D::new(
                basis_of(rotation) * Basis::from_scale(narrow(half_size)),
                origin.to_godot(center),
            ),
        ),
        _ => return Vec::new(),
    };
    let step = std::f32::consts::TAU / sides as f32;
    let corner = |side: u32, y: f32| {
        let flat = Vector2::from_angle((side as f32 + 0.5) * step) / (step / 2.0).cos();
        pose * Vector3::new(flat.x, y, flat.y)
    };
    let side = |at: u32| {
        let [a, b, c, d] =
            [corner(at, -1.0), corner(at + 1, -1.0), corner(at + 1, 1.0), corner(at, 1.0)];
        [a, b, c, a, c, d, d, c, pose * Vector3::UP]
    };
    (0..sides).flat_map(side).collect()
}

impl Drop for Parser {
    fn drop(&mut self) {
        server().map(|mut server| server.call("free_rid", std::slice::from_ref(&self.0)));
    }
}
