// What the plants take from Bevy. Sward's library, plants.wgsl and passes.wgsl follow.

#import bevy_pbr::mesh_view_bindings::view

#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_bindings::previous_view_uniforms
#else
#import bevy_pbr::{mesh_types, pbr_functions, pbr_types, mesh_view_bindings::lights}
#ifdef SCREEN_SPACE_AMBIENT_OCCLUSION
#import bevy_pbr::mesh_view_bindings::screen_space_ambient_occlusion_texture
#endif
#endif

