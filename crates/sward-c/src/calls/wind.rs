//! Controlling the wind.

use sward::{Bender, Wind, WindSource, WindSourceKind};

use crate::abi::{Outcome, SwardResult, Text, choice, definition, initialize, text};
use crate::handles::{SwardWorld, change, no_wind};
use crate::types::{SwardVec2, SwardVec3, SwardWindSourceDef, SwardWindSourceKind, profile_of};

fn command(world: Option<&mut SwardWorld>, work: impl FnOnce(&mut Wind) -> Outcome) -> SwardResult {
    change(world, |own| work(own.world.wind_mut().ok_or_else(no_wind)?))
}

/// `out` receives a `SwardWindSourceDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_wind_source_def_init(
    out: *mut SwardWindSourceDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// Eases the wind to a new strength, from 0 (calm) to 1 (25 m/s).
///
/// In this and every other wind command, `at` is the game time in seconds at which the command
/// takes effect. Pass the next tick's time for "now", or a later time to schedule it. A time before
/// the last command of its kind may be refused. Every wind command fails with `SWARD_ERROR_NO_WIND`
/// in a world with no wind.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_wind_strength(
    world: Option<&mut SwardWorld>,
    at: f64,
    strength: f64,
) -> SwardResult {
    command(world, |wind| Ok(wind.set_strength(at, strength)?))
}

/// Turns the wind, the shorter way around, to blow toward `direction`. That may have any length but
/// 0.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_wind_direction(
    world: Option<&mut SwardWorld>,
    at: f64,
    direction: SwardVec2,
) -> SwardResult {
    command(world, |wind| Ok(wind.set_direction(at, direction.into())?))
}

/// Skips the easing, so that the wind has its new strength and direction at once. Use it at the
/// start of a level, or after a camera cut.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_preroll_wind(world: Option<&mut SwardWorld>, at: f64) -> SwardResult {
    command(world, |wind| Ok(wind.preroll(at)?))
}

/// Overrides the wind's strength for one mesh, from 0 to 1, such as to shelter it. The mesh must
/// have a wind profile.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_mesh_wind_strength(
    world: Option<&mut SwardWorld>,
    at: f64,
    mesh: Text,
    strength: f64,
) -> SwardResult {
    command(world, |wind| Ok(wind.set_mesh_strength(at, named!(text, mesh), strength)?))
}

/// Overrides the wind's direction for one mesh, which must have a wind profile.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_mesh_wind_direction(
    world: Option<&mut SwardWorld>,
    at: f64,
    mesh: Text,
    direction: SwardVec2,
) -> SwardResult {
    command(world, |wind| Ok(wind.set_mesh_direction(at, named!(text, mesh), direction.into())?))
}

/// Ends a mesh's overrides, and eases it back to the strength and direction of the world's wind.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_hand_back_mesh_wind(
    world: Option<&mut SwardWorld>,
    at: f64,
    mesh: Text,
) -> SwardResult {
    command(world, |wind| Ok(wind.hand_back(at, named!(text, mesh))?))
}

/// Blends a mesh that has a wind profile to another one, over half a second. `profile` is a
/// built-in profile's name or a JSON object, as in `SwardMeshDef.wind`.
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

/// Starts a local wind source, over half a second. `key` is a number of your choice. If a source
/// already has that key, this moves and changes it instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_set_wind_source(
    world: Option<&mut SwardWorld>,
    at: f64,
    key: u64,
    def: *const SwardWindSourceDef,
) -> SwardResult {
    command(world, |wind| {
        // SAFETY: `sward.h` requires a definition to be as large as its `size`.
        let def = unsafe { named!(definition, def) };
        let (position, direction) = (def.position.into(), def.direction.into());
        let mut source = WindSource::fan(position, direction, def.reach, def.radius, def.speed);
        source.kind = match named!(choice, def.kind) {
            SwardWindSourceKind::Fan => WindSourceKind::Fan,
            SwardWindSourceKind::Downdraft => WindSourceKind::Downdraft,
            SwardWindSourceKind::Vortex => WindSourceKind::Vortex,
        };
        Ok(wind.set_source(at, key, source)?)
    })
}

/// Stops a local wind source, over half a second. It is not an error if no source has that key at
/// that time.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove_wind_source(
    world: Option<&mut SwardWorld>,
    at: f64,
    key: u64,
) -> SwardResult {
    command(world, |wind| Ok(wind.remove_source(at, key)?))
}

/// Sets off a blast, as from an explosion. A ring spreads from `position` at 60 m/s, and throws
/// plants outward with a wind of about `speed` meters per second. It fades to nothing at `radius`,
/// and ends by itself.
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

/// Adds or moves a bender: something that pushes plants aside, such as a character in grass. Call
/// it each frame with the position of its feet. `key` is a number of your choice.
///
/// It bends the plants within `radius` meters, and they are still again `recovery` seconds after it
/// has passed. A typical recovery is 1.5.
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

/// Removes a bender, and lets the plants on its trail spring back. It is not an error if no bender
/// has that key at that time.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove_bender(
    world: Option<&mut SwardWorld>,
    at: f64,
    key: u64,
) -> SwardResult {
    command(world, |wind| Ok(wind.remove_bender(at, key)?))
}
