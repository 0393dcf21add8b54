//! The methods that ask about plants, the ground and the wind.

use godot::prelude::*;
use sward::plugins::{baked_digest, ground_hit};
use sward::{Found, Region, World};

use super::world::SwardWorld;
use crate::base::Result;
use crate::base::numbers::{Origin, rect_of, wide};
use crate::play::{describe, identify, layers_of};

fn found(world: &World, origin: Origin, found: &Found<'_>) -> VarDictionary {
    let mut instance = describe(world, origin, [found.layer, &found.mesh.name], &found.transform);
    instance.set("distance", found.distance);
    instance
}

impl SwardWorld {
    fn ask<T>(
        &mut self,
        method: &str,
        work: impl FnOnce(&World, Origin) -> Result<T>,
    ) -> Option<T> {
        self.attempt(method, |game, _| {
            let origin = game.origin;
            work(game.world()?, origin)
        })
    }
}

#[godot_api(secondary)]
impl SwardWorld {
    #[func]
    fn cast_ray(
        &mut self,
        from: Vector3,
        to: Vector3,
        #[opt(default = &PackedStringArray::new())] layers: PackedStringArray,
    ) -> VarDictionary {
        let hit = self.ask("cast_ray", |world, origin| {
            let hit = world.cast_ray(
                origin.to_sward(from),
                wide(to - from),
                from.distance_to(to).into(),
                &layers_of(&layers),
            )?;
            Ok(hit.map(|own| found(world, origin, &own)))
        });
        hit.flatten().unwrap_or_default()
    }

    #[func]
    fn find_nearest(
        &mut self,
        position: Vector3,
        reach: f64,
        #[opt(default = &PackedStringArray::new())] layers: PackedStringArray,
    ) -> VarDictionary {
        let nearest = self.ask("find_nearest", |world, origin| {
            Ok(world
                .nearest(origin.to_sward(position), reach, &layers_of(&layers))?
                .map(|own| found(world, origin, &own)))
        });
        nearest.flatten().unwrap_or_default()
    }

    #[func]
    fn find_in_sphere(
        &mut self,
        center: Vector3,
        radius: f64,
        #[opt(default = &PackedStringArray::new())] layers: PackedStringArray,
    ) -> Array<VarDictionary> {
        let all = self.ask("find_in_sphere", |world, origin| {
            Ok(world
                .in_sphere(origin.to_sward(center), radius, &layers_of(&layers))?
                .iter()
                .map(|own| found(world, origin, own))
                .collect())
        });
        all.unwrap_or_default()
    }

    #[func]
    fn find_in_box(
        &mut self,
        bounds: Aabb,
        #[opt(default = &PackedStringArray::new())] layers: PackedStringArray,
    ) -> Array<VarDictionary> {
        let all = self.ask("find_in_box", |world, origin| {
            let corners = [bounds.position, bounds.end()].map(|corner| origin.to_sward(corner));
            Ok(world
                .in_box(corners, &layers_of(&layers))?
                .iter()
                .map(|own| found(world, origin, own))
                .collect())
        });
        all.unwrap_or_default()
    }

    #[func]
    fn get_instance_of_body(&mut self, body: Rid) -> VarDictionary {
        let Some(collider) = self.game.physics.collider_of(body).cloned() else {
            return VarDictionary::new();
        };
        let own = self.ask("get_instance_of_body", |world, origin| {
            Ok(world
                .find(&collider.layer, collider.instance)?
                .map(|own| found(world, origin, &own)))
        });
        own.flatten().unwrap_or_default()
    }

    #[func]
    fn get_height(&mut self, position: Vector3) -> f64 {
        let height = self.ask("get_height", |world, origin| {
            Ok(world
                .ground()
                .sample(origin.to_plane(position))
                .map(|own| f64::from(own.height) + origin.0[1]))
        });
        height.flatten().unwrap_or(f64::NAN)
    }

    #[func]
    fn cast_ray_at_ground(&mut self, from: Vector3, direction: Vector3) -> Variant {
        let hit = self.ask("cast_ray_at_ground", |world, origin| {
            let way = glam::DVec3::from(wide(direction))
                .try_normalize()
                .ok_or("the direction has no length")?;
            let from = origin.to_sward(from);
            Ok(ground_hit(world.ground(), from, way.into()).map(|meters| {
                origin.to_godot((glam::DVec3::from(from) + way * meters).into()).to_variant()
            }))
        });
        hit.flatten().unwrap_or_default()
    }

    #[func]
    fn get_wind(&mut self, position: Vector3) -> Vector3 {
        let wind = self.ask("get_wind", |world, origin| {
            Ok(world.wind().map(|wind| wind.wind_at(origin.to_sward(position))).transpose()?)
        });
        Vector3::from_array(wind.flatten().unwrap_or_default())
    }

    #[func]
    fn get_swayed_point(&mut self, instance: VarDictionary, point: Vector3) -> Vector3 {
        let swayed = self.ask("get_swayed_point", |world, origin| {
            let (layer, id) = identify(&instance)?;
            let own = world.find(&layer, id)?.ok_or("that instance does not stand")?;
            let Some(frame) = world
                .wind()
                .map(|wind| wind.frame())
                .filter(|frame| frame.state(&own.mesh.name).is_some())
            else {
                return Ok(origin.transform(&own.transform) * point);
            };
            let sway = match world.layer(&layer).is_some_and(|layer| !layer.on.is_empty()) {
                true => frame.sway_on_surface(&own.mesh.name, &own.transform)?,
                false => frame.sway(&own.mesh.name, &own.transform)?,
            };
            Ok(origin.to_godot(sway.point(point.to_array())))
        });
        swayed.unwrap_or_default()
    }

    #[func]
    fn explain(&mut self, position: Vector3) -> PackedStringArray {
        let all =
            self.ask("explain", |world, origin| Ok(world.explain_at(origin.to_sward(position))?));
        all.iter().flatten().map(|own| GString::from(&own.to_string())).collect()
    }

    #[func]
    fn get_digest(&mut self, area: Rect2, #[opt(default = false)] at_full_quality: bool) -> String {
        self.set_up();
        self.game.refresh(&self.node(), &self.values, usize::MAX);
        let digest = self.ask("get_digest", |world, _| {
            let region = Region::Rect(rect_of(area));
            Ok(if at_full_quality { world.digest(region) } else { baked_digest(world, region) }?)
        });
        digest.map(|digest| digest.to_string()).unwrap_or_default()
    }

    #[func]
    fn add_to_navigation(&mut self, mut source_geometry: Gd<Resource>, bounds: Aabb) {
        if let Some(faces) =
            self.attempt("add_to_navigation", |game, node| game.navigation_faces(node, bounds))
            && !faces.is_empty()
        {
            let added =
                source_geometry.try_call("add_faces", vslice![faces, Transform3D::IDENTITY]);
            self.conclude(
                "add_to_navigation",
                added.map_err(|_| "it needs a NavigationMeshSourceGeometryData3D".into()),
            );
        }
    }

    #[func]
    fn _add_to_bake(&mut self, mesh: Gd<Resource>, source_geometry: Gd<Resource>) {
        if self.values.flag("blocks_navigation") {
            let bounds = mesh.get("filter_baking_aabb").try_to::<Aabb>().unwrap_or_default();
            let offset =
                mesh.get("filter_baking_aabb_offset").try_to::<Vector3>().unwrap_or_default();
            // The bake's bounds are in the space of the region that is above this node.
            let mut above = std::iter::successors(self.node().get_parent_node_3d(), |node| {
                node.get_parent_node_3d()
            });
            let region = above
                .find(|node| node.is_class("NavigationRegion3D"))
                .map(|node| node.get_global_transform());
            self.add_to_navigation(
                source_geometry,
                region.unwrap_or_default() * Aabb::new(bounds.position + offset, bounds.size),
            );
        }
    }
}
