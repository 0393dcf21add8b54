//! Reading the wind, for shaders and gameplay.

use std::mem::MaybeUninit;

use bytemuck::Zeroable;
use sward::shader::OriginBlock;
use sward::{Sway, Transform, WindFrame};

use crate::abi::{
    SwardResult, Text, answer, array_mut, call, fill_some, finite, present, text, unknown_mesh,
    write_sized,
};
use crate::handles::{SwardWorld, no_wind, read};
use crate::types::{
    SwardFrontsBlock, SwardMeshWind, SwardOriginBlock, SwardPushBlock, SwardTransform, SwardVec3,
    SwardVec3f,
};

fn frame(own: &SwardWorld, previous: bool) -> Option<WindFrame<'_>> {
    own.world.wind().map(|wind| if previous { wind.previous_frame() } else { wind.frame() })
}

/// Gets a mesh's wind constants as of the last tick. Set `previous` to get those of the tick
/// before, for motion vectors.
/// `out` receives the constants.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_mesh_wind(
    world: Option<&SwardWorld>,
    mesh: Text,
    previous: bool,
    out: *mut SwardMeshWind,
    out_size: usize,
) -> SwardResult {
    read(world, |own| {
        let mesh = named!(text, mesh);
        let blocks = |frame: WindFrame<'_>| {
            Some(SwardMeshWind {
                state: bytemuck::cast(*frame.state(mesh)?),
                give: bytemuck::cast(*frame.give(mesh)?),
                bound: frame.bound(mesh),
                greatest_bound: frame.greatest_bound(mesh),
            })
        };
        let still = || own.world.mesh(mesh).map(|_| SwardMeshWind::zeroed());
        let wind = frame(own, previous).and_then(blocks).or_else(still);
        let wind = wind.ok_or_else(|| unknown_mesh(mesh))?;
        // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
        unsafe { write_sized(out, out_size, &wind) }
    })
}

/// Gets the gust fronts as of the last tick. They are the same for every mesh. Set `previous` to
/// get those of the tick before, for motion vectors.
/// `out` receives the block, which is all zero in a world with no wind.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_fronts(
    world: Option<&SwardWorld>,
    previous: bool,
    out: Option<&mut MaybeUninit<SwardFrontsBlock>>,
) -> SwardResult {
    read(world, |own| {
        let fronts = || frame(own, previous).map(|frame| *frame.fronts()).unwrap_or_default();
        answer(out, || Ok(bytemuck::cast(fronts())))
    })
}

/// Gets the blocks of the local wind sources and benders, with positions relative to `origin`. It
/// writes as many as fit into `pushes`. Set `previous` to get those of the tick before, for motion
/// vectors.
/// `out` receives the total number, which may be more than were written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_pushes(
    world: Option<&SwardWorld>,
    origin: SwardVec3,
    previous: bool,
    pushes: *mut MaybeUninit<SwardPushBlock>,
    pushes_count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    read(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let (room, origin) =
            (unsafe { named!(array_mut, pushes, pushes_count) }, named!(finite, origin));
        let all = frame(own, previous).into_iter().flat_map(|frame| frame.pushes(origin));
        answer(out, || Ok(fill_some(room, all.map(bytemuck::cast))))
    })
}

/// Makes the block for an origin, which is usually a point near the camera. Shaders need it for
/// placed instances, and for instances that your engine transforms itself.
/// `out` receives the block.
#[unsafe(no_mangle)]
pub extern "C" fn sward_make_origin_block(
    origin: SwardVec3,
    out: Option<&mut MaybeUninit<SwardOriginBlock>>,
) -> SwardResult {
    call(|| answer(out, || Ok(bytemuck::cast(OriginBlock::new(named!(finite, origin))))))
}

/// Gets the wind at a point, for sound, cloth or arrows. It includes gusts and local sources. The
/// world must have wind.
/// `out` receives the air's velocity, in meters per second.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_wind_at(
    world: Option<&SwardWorld>,
    position: SwardVec3,
    out: Option<&mut MaybeUninit<SwardVec3f>>,
) -> SwardResult {
    read(world, |own| {
        answer(out, || Ok(own.world.wind().ok_or_else(no_wind)?.wind_at(position.into())?.into()))
    })
}

/// Computes on the CPU where the shader sways a point of an instance's trunk, such as to perch a
/// bird on it. `point` is in the mesh's own space. The world must have wind, and the mesh a wind
/// profile.
/// `out` receives the point's position in the world.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_sway_point(
    world: Option<&SwardWorld>,
    mesh: Text,
    instance: Option<&SwardTransform>,
    point: SwardVec3f,
    out: Option<&mut MaybeUninit<SwardVec3>>,
) -> SwardResult {
    swayed(world, (mesh, instance), point, out, |frame, mesh, one| frame.sway(mesh, one))
}

/// Does the same as `sward_world_sway_point` for an instance of a layer that grows on surfaces, where
/// the wind blows across the instance's own axis.
/// `out` receives the point's position in the world.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_sway_point_on_surface(
    world: Option<&SwardWorld>,
    mesh: Text,
    instance: Option<&SwardTransform>,
    point: SwardVec3f,
    out: Option<&mut MaybeUninit<SwardVec3>>,
) -> SwardResult {
    swayed(world, (mesh, instance), point, out, |frame, mesh, one| frame.sway_on_surface(mesh, one))
}

fn swayed(
    world: Option<&SwardWorld>,
    (mesh, instance): (Text, Option<&SwardTransform>),
    point: SwardVec3f,
    out: Option<&mut MaybeUninit<SwardVec3>>,
    sway: fn(WindFrame<'_>, &str, &Transform) -> Result<Sway, sward::Error>,
) -> SwardResult {
    read(world, |own| {
        let (instance, point) =
            (Transform::from(*named!(present, instance)), <[f32; 3]>::from(point));
        finite(point.map(f64::from), "point")?;
        let sway = sway(frame(own, false).ok_or_else(no_wind)?, named!(text, mesh), &instance)?;
        answer(out, || Ok(sway.point(point).into()))
    })
}
