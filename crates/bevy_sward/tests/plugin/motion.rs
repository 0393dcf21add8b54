//! Makes the prepass's motion vectors visible.

use bevy::asset::uuid_handle;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use crate::screen::Screen;

const SHADER: Handle<Shader> = uuid_handle!("0b7d9c54-31fe-4a7e-8c19-d2a6f4e05b73");
const SOURCE: &str = "
#import bevy_pbr::{forward_io::VertexOutput, prepass_utils::prepass_motion_vector}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let across = prepass_motion_vector(in.position, 0u).x;
    return vec4f(across, -across, 0.0, 1.0);
}";

/// Red for motion to the right and green to the left, as a share of the picture's width.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(crate) struct Motion {}

impl Material for Motion {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }
}

pub(crate) fn show_on_a_pane(screen: &mut Screen) {
    let world = screen.world_mut();
    let shader = Shader::from_wgsl(SOURCE, "motion.wgsl");
    world.resource_mut::<Assets<Shader>>().insert(&SHADER, shader).unwrap();
    let pane = (
        Mesh3d(world.add_asset(Rectangle::from_length(20.0))),
        MeshMaterial3d::<Motion>(world.add_asset(Motion {})),
        Transform::from_xyz(0.0, 0.0, 8.0),
    );
    world.spawn(pane);
}
