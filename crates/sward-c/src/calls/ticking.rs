//! Ticking and settling.

use std::mem::MaybeUninit;

use crate::abi::{SwardResult, answer, invalid, write_sized};
use crate::handles::{SwardWorld, change, read};
use crate::types::{SwardStats, budget};

/// Updates the world. Call it once per frame, and then read the events. It advances the wind,
/// streams chunks in and out, and applies edits. It stops when its time budget is used up, and
/// never waits for a worker thread.
///
/// `seconds` is the game's total time, from 0 to 1e10, and not the length of the frame. It does not
/// affect where instances stand, so you may pass the same time again while the game is paused.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_tick(world: Option<&mut SwardWorld>, seconds: f64) -> SwardResult {
    change(world, |own| {
        let most = sward::limits::WIND_SECONDS;
        if !(0.0..=most).contains(&seconds) {
            return Err(invalid(format!("`seconds` must be from 0 to {most}, not {seconds}")));
        }
        own.world.tick(seconds);
        Ok(())
    })
}

/// Blocks until every chunk that is needed is resident and every edit is applied, such as behind a
/// loading screen. The calling thread helps with the work.
///
/// This discards the last tick's events, so read those first. You can read the new events right
/// away. The next tick repeats them, unless you call `sward_world_clear_events`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_settle(world: Option<&mut SwardWorld>) -> SwardResult {
    change(world, |own| {
        own.world.settle();
        Ok(())
    })
}

/// Checks whether the world has caught up, without waiting.
/// `out` receives true if every chunk that is needed is resident and every edit is applied. Areas
/// whose ground is not loaded are left out.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_is_settled(
    world: Option<&SwardWorld>,
    out: Option<&mut MaybeUninit<bool>>,
) -> SwardResult {
    read(world, |own| answer(out, || Ok(own.world.is_settled())))
}

/// Gets the world's time. After you load a save, continue ticking from this time.
/// `out` receives the time of the last tick in seconds, or the time of a save that was loaded
/// since.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_seconds(
    world: Option<&SwardWorld>,
    out: Option<&mut MaybeUninit<f64>>,
) -> SwardResult {
    read(world, |own| answer(out, || Ok(own.world.seconds())))
}

/// Sets the time budget of later ticks, in milliseconds. It must be more than 0, and at most
/// 60,000.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_budget(
    world: Option<&mut SwardWorld>,
    budget_ms: f64,
) -> SwardResult {
    change(world, |own| budget(budget_ms).map(|budget| own.world.set_budget(budget)))
}

/// Turns following the ground on or off. It is on at first. While it is off, everything stands
/// where it was authored, whatever the edits. An editor turns it off before it saves a level.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_following(
    world: Option<&mut SwardWorld>,
    on: bool,
) -> SwardResult {
    change(world, |own| {
        own.world.set_following(on);
        Ok(())
    })
}

/// Gets the world's counts and timings, such as for a debug overlay.
/// `out` receives the statistics.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_stats(
    world: Option<&SwardWorld>,
    out: *mut SwardStats,
    out_size: usize,
) -> SwardResult {
    read(world, |own| {
        let stats = own.world.stats();
        let stats = SwardStats {
            instances: stats.instances as u64,
            hidden: stats.hidden as u64,
            batches: stats.batches as u64,
            pending_chunks: stats.pending_chunks as u64,
            queued_edits: stats.queued_edits as u64,
            bytes: (stats.resident_bytes + stats.pooled_bytes) as u64,
            oldest_work_ms: 1e3 * stats.oldest_work.as_secs_f64(),
            last_tick_ms: 1e3 * stats.last_tick.as_secs_f64(),
            field_bytes: stats.field_bytes as u64,
        };
        // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
        unsafe { write_sized(out, out_size, &stats) }
    })
}
