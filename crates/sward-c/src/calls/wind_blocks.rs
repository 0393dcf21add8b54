//! The wind as shaders and gameplay read it.

use std::mem::MaybeUninit;

use bytemuck::Zeroable;
use sward::shader::OriginBlock;
use sward::{Transform, WindFrame};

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

/// A mesh's blocks as of the last tick, or with `previous` as of the one before, for motion vectors.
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
        let wind = frame(own, previous)
            .and_then(blocks)
            .or_else(|| own.world.mesh(mesh).map(|_| SwardMeshWind::zeroed()));
        let wind = wind.ok_or_else(|| unknown_mesh(mesh))?;
        // SAFETY: the header's rule for sizes.
        unsafe { write_sized(out, out_size, &wind) }
    })
}

/// The gust fronts, likewise. They are the same for every mesh.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_fronts(
    world: Option<&SwardWorld>,
    previous: bool,
    out: Option<&mut MaybeUninit<SwardFrontsBlock>>,
) -> SwardResult {
    read(world, |own| {
        answer(out, || {
            Ok(bytemuck::cast(
                frame(own, previous).map(|frame| *frame.fronts()).unwrap_or_default(),
            ))
        })
    })
}

/// Writes as many of the sources' and the benders' blocks as there is room for, measured from
/// `origin`, and says how many there are in all.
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
        // SAFETY: the header's rule for arrays.
        let (room, origin) =
            (unsafe { named!(array_mut, pushes, pushes_count) }, named!(finite, origin));
        let all = frame(own, previous).into_iter().flat_map(|frame| frame.pushes(origin));
        answer(out, || Ok(fill_some(room, all.map(bytemuck::cast))))
    })
}

/// The block for an origin, which shaders need for placed instances and for an engine's own.
#[unsafe(no_mangle)]
pub extern "C" fn sward_make_origin_block(
    origin: SwardVec3,
    out: Option<&mut MaybeUninit<SwardOriginBlock>>,
) -> SwardResult {
    call(|| answer(out, || Ok(bytemuck::cast(OriginBlock::new(named!(finite, origin))))))
}

/// The air's velocity at a point, in meters a second, for sound, cloth or arrows.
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

/// Where a point of an instance's trunk is in the world, as the shader sways it: to perch a bird.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_sway_point(
    world: Option<&SwardWorld>,
    mesh: Text,
    instance: Option<&SwardTransform>,
    point: SwardVec3f,
    out: Option<&mut MaybeUninit<SwardVec3>>,
) -> SwardResult {
    read(world, |own| {
        let (instance, point) =
            (Transform::from(*named!(present, instance)), <[f32; 3]>::from(point));
        finite(point.map(f64::from), "point")?;
        let sway = frame(own, false).ok_or_else(no_wind)?.sway(named!(text, mesh), &instance)?;
        answer(out, || Ok(sway.point(point).into()))
    })
}
