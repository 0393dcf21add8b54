//! The methods that change play: digging, felling, planting and the wind.

use godot::classes::{MultiMesh, MultiMeshInstance3D, multi_mesh};
use godot::global::Error;
use godot::prelude::*;
use sward::{Area, Layers, Transform, World};

use super::world::SwardWorld;
use crate::base::Result;
use crate::base::numbers::Origin;
use crate::play::{describe, identify};

impl SwardWorld {
    fn play(&mut self, method: &str, work: impl FnOnce(&mut World, Origin) -> Result) -> Error {
        self.command(method, |game, _| {
            let origin = game.origin;
            work(game.world_to_play()?, origin)
        })
    }
}

fn circle(at: [f64; 2], radius: f64, layers: &PackedStringArray) -> (Area, Layers) {
    (
        Area::Circle(at, radius),
        if layers.is_empty() { Layers::All } else { crate::play::layers_of(layers) },
    )
}

#[godot_api(secondary)]
impl SwardWorld {
    #[func]
    fn dig(&mut self, position: Vector3, radius: f64, depth: f64) -> Error {
        self.play("dig", |world, origin| {
            Ok(world.ground_mut().raise(origin.to_plane(position), radius, -depth)?)
        })
    }

    #[func]
    fn flatten(&mut self, position: Vector3, radius: f64) -> Error {
        self.play("flatten", |world, origin| {
            Ok(world.ground_mut().flatten(
                origin.to_plane(position),
                radius,
                origin.to_sward(position)[1],
            )?)
        })
    }

    #[func]
    fn smooth(&mut self, position: Vector3, radius: f64) -> Error {
        self.play("smooth", |world, origin| {
            Ok(world.ground_mut().smooth(origin.to_plane(position), radius)?)
        })
    }

    #[func]
    fn cut_hole(&mut self, position: Vector3, radius: f64) -> Error {
        self.play("cut_hole", |world, origin| {
            Ok(world.ground_mut().hole(origin.to_plane(position), radius)?)
        })
    }

    #[func]
    fn fill_hole(&mut self, position: Vector3, radius: f64) -> Error {
        self.play("fill_hole", |world, origin| {
            Ok(world.ground_mut().fill(origin.to_plane(position), radius)?)
        })
    }

    #[func]
    fn fell(&mut self, instance: VarDictionary) -> Error {
        self.play("fell", |world, _| {
            identify(&instance).and_then(|(layer, id)| Ok(world.remove(&layer, id)?))
        })
    }

    #[func]
    fn bring_back(&mut self, instance: VarDictionary) -> Error {
        self.play("bring_back", |world, _| {
            identify(&instance).and_then(|(layer, id)| Ok(world.bring_back(&layer, id)?))
        })
    }

    #[func]
    fn fell_in_circle(
        &mut self,
        position: Vector3,
        radius: f64,
        #[opt(default = &PackedStringArray::new())] layers: PackedStringArray,
    ) -> Error {
        self.play("fell_in_circle", |world, origin| {
            let (area, layers) = circle(origin.to_plane(position), radius, &layers);
            Ok(world.remove_in(&area, &layers)?)
        })
    }

    #[func]
    fn bring_back_in_circle(
        &mut self,
        position: Vector3,
        radius: f64,
        #[opt(default = &PackedStringArray::new())] layers: PackedStringArray,
    ) -> Error {
        self.play("bring_back_in_circle", |world, origin| {
            let (area, layers) = circle(origin.to_plane(position), radius, &layers);
            Ok(world.bring_back_in(&area, &layers)?)
        })
    }

    #[func]
    fn plant(
        &mut self,
        mesh: String,
        position: Vector3,
        #[opt(default = 0.0)] yaw_degrees: f64,
        #[opt(default = 1.0)] scale: f32,
    ) -> VarDictionary {
        let planted = self.attempt("plant", |game, _| {
            let (origin, mut transform) = (
                game.origin,
                Transform::new(0, game.origin.to_sward(position)).with_yaw(yaw_degrees),
            );
            transform.scale = [scale; 3];
            let world = game.world_to_play()?;
            let (layer, transform) = sward::plugins::plant_one(world, &mesh, transform)?
                .ok_or("there is no ground there that it could stand on")?;
            Ok(describe(world, origin, [&layer, &mesh], &transform))
        });
        planted.unwrap_or_default()
    }

    #[func]
    fn paint_mask(&mut self, mask: String, position: Vector3, radius: f64, value: f64) -> Error {
        self.play("paint_mask", |world, origin| {
            Ok(world.paint(&mask, origin.to_plane(position), radius, value)?)
        })
    }

    #[func]
    fn set_wind(&mut self, strength: f64, direction: Vector2) -> Error {
        self.play("set_wind", |world, _| {
            let (now, wind) = (world.seconds(), world.wind_mut().ok_or("the world has no wind")?);
            wind.set_direction(now, direction.to_array().map(f64::from))?;
            Ok(wind.set_strength(now, strength)?)
        })
    }

    #[func]
    fn blast(&mut self, position: Vector3, radius: f64, speed: f64) -> Error {
        self.play("blast", |world, origin| {
            let (now, wind) = (world.seconds(), world.wind_mut().ok_or("the world has no wind")?);
            Ok(wind.blast(now, origin.to_sward(position), radius, speed)?)
        })
    }

    #[func]
    fn make_node(&mut self, instance: VarDictionary) -> Option<Gd<MultiMeshInstance3D>> {
        self.attempt("make_node", |game, _| {
            let field = |name: &str| instance.get(name).unwrap_or_default();
            let pose = field("transform").try_to::<Transform3D>().ok();
            let (pose, variation) = pose.zip(field("variation").try_to::<f32>().ok()).ok_or(
                "the instance needs a `transform` and a `variation`, as a query gives them",
            )?;
            let mesh = game
                .still_mesh(&field("mesh").to_string(), variation)
                .ok_or("the instance's `mesh` cannot be drawn")?;
            let (layer, id) = identify(&instance)?;
            let mut own = Transform::new(id, game.origin.to_sward(pose.origin));
            own.custom = (65_536.0 * variation) as u32;
            let [red, green, blue] = game.world()?.color_of(&layer, &own);
            let (mut one, mut node) = (MultiMesh::new_gd(), MultiMeshInstance3D::new_alloc());
            one.set_transform_format(multi_mesh::TransformFormat::TRANSFORM_3D);
            one.set_use_colors(true);
            one.set_mesh(&mesh);
            one.set_instance_count(1);
            one.set_instance_transform(0, Transform3D::IDENTITY);
            one.set_instance_color(
                0,
                Color::from_rgba8(red, green, blue, u8::MAX).srgb_to_linear(),
            );
            node.set_multimesh(&one);
            node.set_transform(pose);
            Ok(node)
        })
    }
}
