//! Where things are drawn, and one thing that is drawn there.

use godot::classes::RenderingServer;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::prelude::*;

use crate::base::numbers::Origin;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Stage {
    /// It is invalid while the world is hidden.
    pub(crate) scenario: Rid,
    pub(crate) origin: Origin,
    pub(crate) layers: u32,
}

/// An instance of the rendering server, at a point of Sward's space.
pub(super) struct Instance {
    rid: Rid,
    at: [f64; 3],
}

impl Instance {
    pub(super) fn new(base: Rid, at: [f64; 3], stage: &Stage) -> Self {
        let mut server = RenderingServer::singleton();
        let own = Self { rid: server.instance_create(), at };
        server.instance_set_base(own.rid, base);
        own.move_to(stage);
        own
    }

    pub(super) fn move_to(&self, stage: &Stage) {
        let mut server = RenderingServer::singleton();
        server.instance_set_scenario(self.rid, stage.scenario);
        server.instance_set_transform(self.rid, stage.origin.place(self.at));
        server.instance_set_layer_mask(self.rid, stage.layers);
    }

    pub(super) fn set_casts_shadows(&self, casts: bool) {
        let setting = if casts { ShadowCastingSetting::ON } else { ShadowCastingSetting::OFF };
        RenderingServer::singleton().instance_geometry_set_cast_shadows_setting(self.rid, setting);
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.rid);
    }
}
