//! Finds the instance under the pointer.

use glam::DVec3;
use sward::{Found, Layers, World};

/// A ray from the camera.
#[derive(Clone, Copy)]
pub(super) struct Ray {
    pub(super) camera: DVec3,
    pub(super) way: DVec3,
    /// Where it meets the ground.
    pub(super) ground: Option<DVec3>,
}

impl Ray {
    fn reach(&self) -> f64 {
        self.ground.map_or(300.0, |at| at.distance(self.camera))
    }

    pub(super) fn first_hit<'a>(&self, world: &'a World, layers: &Layers) -> Option<Found<'a>> {
        world.cast_ray(self.camera.into(), self.way.into(), self.reach(), layers).ok()?
    }

    /// Prefers what has `collision`. A trunk is a thin thing to hit, so one that the ray passes within
    /// `slack` meters of will do. Failing that, it takes a plant on a surface, or the one that is
    /// nearest on the ground.
    pub(super) fn instance<'a>(&self, world: &'a World, slack: f64) -> Option<Found<'a>> {
        let beside = |step: usize| {
            let at = self.camera + self.way * step as f64;
            world.nearest(at.into(), slack, &Layers::Colliding).ok()?
        };
        let hit = self.first_hit(world, &Layers::Colliding);
        let solid = hit.or_else(|| (4..=self.reach() as usize).find_map(beside));
        let on_surface = || {
            let layers = world.rules().layers.into_iter().filter(|layer| !layer.on.is_empty());
            self.first_hit(world, &Layers::only(layers.map(|layer| layer.key().to_owned())))
        };
        solid
            .or_else(on_surface)
            .or_else(|| world.nearest(self.ground?.into(), 2.0, &Layers::All).ok()?)
    }
}
