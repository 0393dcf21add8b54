//! A frame's work.

use std::mem::MaybeUninit;

use crate::abi::{SwardResult, answer, invalid, write_sized};
use crate::handles::{SwardWorld, change, read};
use crate::types::{SwardStats, budget};

/// Does up to a budget's worth of work, advances the wind to the game's time, and never waits for a
/// worker. What stands where does not depend on `seconds`, so it may stand still in a pause.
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

/// Blocks until the world is settled, as behind a loading screen. This thread works too. Its events
/// may be read after it, and also come with the next tick's. Read the last tick's first.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_settle(world: Option<&mut SwardWorld>) -> SwardResult {
    change(world, |own| {
        own.world.settle();
        Ok(())
    })
}

/// Whether all that is asked for is resident, and every change is applied, as far as the ground is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_is_settled(
    world: Option<&SwardWorld>,
    out: Option<&mut MaybeUninit<bool>>,
) -> SwardResult {
    read(world, |own| answer(out, || Ok(own.world.is_settled())))
}

/// The time of the last tick, or that of a save loaded since.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_seconds(
    world: Option<&SwardWorld>,
    out: Option<&mut MaybeUninit<f64>>,
) -> SwardResult {
    read(world, |own| answer(out, || Ok(own.world.seconds())))
}

/// Changes the most time that a tick may take.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_budget(
    world: Option<&mut SwardWorld>,
    budget_ms: f64,
) -> SwardResult {
    change(world, |own| budget(budget_ms).map(|budget| own.world.set_budget(budget)))
}

/// Switches follow off, as an editor does before it saves, or on again. While it is off, everything
/// stands as it was authored.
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

/// What it holds, and what waits.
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
        };
        // SAFETY: the header's rule for sizes.
        unsafe { write_sized(out, out_size, &stats) }
    })
}
