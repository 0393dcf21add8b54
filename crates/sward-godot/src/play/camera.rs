//! The camera that a world is drawn for.

use godot::classes::camera_3d::{KeepAspect, ProjectionType};
use godot::classes::{Camera3D, EditorInterface, SubViewport, Window};
use godot::prelude::*;
use sward::draw::Camera;

use crate::base::is_in_editor;

pub(super) fn camera_of(node: &Gd<Node3D>) -> Option<Gd<Camera3D>> {
    match is_in_editor() {
        true => EditorInterface::singleton().get_editor_viewport_3d()?.get_camera_3d(),
        false => node.get_viewport()?.get_camera_3d(),
    }
}

pub(super) fn lens_of(camera: &Gd<Camera3D>, at: [f64; 3], bias: f64) -> Option<Camera> {
    let viewport = camera.get_viewport()?;
    let size = match viewport.try_cast::<Window>() {
        Ok(window) => window.get_size(),
        Err(other) => other.try_cast::<SubViewport>().ok()?.get_size(),
    };
    let pixels = bias
        * f64::from(
            if camera.get_keep_aspect_mode() == KeepAspect::HEIGHT { size.y } else { size.x }
                .max(1),
        );
    let mut lens = match camera.get_projection() {
        ProjectionType::ORTHOGONAL => {
            Camera::orthographic(at, pixels / f64::from(camera.get_size()))
        }
        _ => Camera::perspective(at, camera.get_fov().into(), pixels),
    };
    // The corners of the far plane are farther away than its middle.
    lens.max_distance = 2.0 * f64::from(camera.get_far());
    Some(lens)
}
