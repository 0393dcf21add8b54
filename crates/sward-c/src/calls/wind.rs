//! The wind's commands.

use sward::{Bender, Wind, WindSource, WindSourceKind};

use crate::abi::{Outcome, SwardResult, Text, choice, definition, initialize, text};
use crate::handles::{SwardWorld, change, no_wind};
use crate::types::{SwardVec2, SwardVec3, SwardWindSourceDef, SwardWindSourceKind, profile_of};

fn command(world: Option<&mut SwardWorld>, work: impl FnOnce(&mut Wind) -> Outcome) -> SwardResult {
    change(world, |own| work(own.world.wind_mut().ok_or_else(no_wind)?))
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_wind_source_def_init(
    out: *mut SwardWindSourceDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: the header's rule for sizes.
    unsafe { initialize(out, out_size) }
}

/// Eases the wind to a strength from 0 to 1, which is 25 m/s. Every command of the wind holds from
/// the time `at`: pass that of the next tick for now, or a later one.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_wind_strength(
    world: Option<&mut SwardWorld>,
    at: f64,
    strength: f64,
) -> SwardResult {
    command(world, |wind| Ok(wind.set_strength(at, strength)?))
}

/// Turns the wind to blow toward a direction, the shorter way round.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_wind_direction(
    world: Option<&mut SwardWorld>,
    at: f64,
    direction: SwardVec2,
) -> SwardResult {
    command(world, |wind| Ok(wind.set_direction(at, direction.into())?))
}

/// Ends the wind's easing at once, as at the start of a level or after a cut.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_preroll_wind(world: Option<&mut SwardWorld>, at: f64) -> SwardResult {
    command(world, |wind| Ok(wind.preroll(at)?))
}

/// Gives one mesh a strength of its own.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_mesh_wind_strength(
    world: Option<&mut SwardWorld>,
    at: f64,
    mesh: Text,
    strength: f64,
) -> SwardResult {
    command(world, |wind| Ok(wind.set_mesh_strength(at, named!(text, mesh), strength)?))
}

/// Gives one mesh a direction of its own.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_mesh_wind_direction(
    world: Option<&mut SwardWorld>,
    at: f64,
    mesh: Text,
    direction: SwardVec2,
) -> SwardResult {
    command(world, |wind| Ok(wind.set_mesh_direction(at, named!(text, mesh), direction.into())?))
}

/// Eases one mesh back to the forest's strength and direction.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_hand_back_mesh_wind(
    world: Option<&mut SwardWorld>,
    at: f64,
    mesh: Text,
) -> SwardResult {
    command(world, |wind| Ok(wind.hand_back(at, named!(text, mesh))?))
}

/// Blends one mesh to another profile, which is given as in `SwardMeshDef.wind`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_wind_profile(
    world: Option<&mut SwardWorld>,
    at: f64,
    mesh: Text,
    profile: Text,
) -> SwardResult {
    command(world, |wind| {
        Ok(wind.set_profile(at, named!(text, mesh), profile_of(named!(text, profile))?)?)
    })
}

/// Starts a source under a key of the host's, or changes the one with that key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_set_wind_source(
    world: Option<&mut SwardWorld>,
    at: f64,
    key: u64,
    def: *const SwardWindSourceDef,
) -> SwardResult {
    command(world, |wind| {
        // SAFETY: the header's rule for definitions.
        let def = unsafe { named!(definition, def) };
        let mut source = WindSource::fan(
            def.position.into(),
            def.direction.into(),
            def.reach,
            def.radius,
            def.speed,
        );
        source.kind = match named!(choice, def.kind) {
            SwardWindSourceKind::Fan => WindSourceKind::Fan,
            SwardWindSourceKind::Downdraft => WindSourceKind::Downdraft,
            SwardWindSourceKind::Vortex => WindSourceKind::Vortex,
        };
        Ok(wind.set_source(at, key, source)?)
    })
}

/// Stops a source, over half a second. A key that has none by then is no error.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove_wind_source(
    world: Option<&mut SwardWorld>,
    at: f64,
    key: u64,
) -> SwardResult {
    command(world, |wind| Ok(wind.remove_source(at, key)?))
}

/// Sets off a blast: a ring that spreads at 60 m/s and throws plants outward, with a wind of about `speed`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_blast(
    world: Option<&mut SwardWorld>,
    at: f64,
    position: SwardVec3,
    radius: f64,
    speed: f64,
) -> SwardResult {
    command(world, |wind| Ok(wind.blast(at, position.into(), radius, speed)?))
}

/// Adds something that pushes plants aside, or moves the one with that key. Call it each frame, with
/// where its feet are. Plants take `recovery` seconds to be still again: 1.5 is usual.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_bender(
    world: Option<&mut SwardWorld>,
    at: f64,
    key: u64,
    position: SwardVec3,
    radius: f64,
    recovery: f64,
) -> SwardResult {
    command(world, |wind| {
        let mut bender = Bender::new(position.into(), radius);
        bender.recovery = recovery;
        Ok(wind.set_bender(at, key, bender)?)
    })
}

/// Removes a bender. Its trail springs back. A key that has none by then is no error.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove_bender(
    world: Option<&mut SwardWorld>,
    at: f64,
    key: u64,
) -> SwardResult {
    command(world, |wind| Ok(wind.remove_bender(at, key)?))
}
