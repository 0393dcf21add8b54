//! Creating and destroying worlds.

use std::mem::MaybeUninit;
use std::sync::Arc;

use sward::{Simd, Workers, World, WorldDef};

use crate::abi::{
    Outcome, SwardResult, answer, call, definition, dispose, initialize, invalid, present,
};
use crate::handles::{Returned, SwardWorld, SwardWorldFile};
use crate::types::{HostExecutor, SwardGroundDef, SwardRulesDef, SwardWorldDef, budget};

impl SwardWorldDef {
    fn start(
        self,
        make: impl FnOnce(WorldDef) -> Result<World, sward::Error>,
    ) -> Outcome<Box<SwardWorld>> {
        let own_budget = (self.budget_ms != 0.0).then(|| budget(self.budget_ms)).transpose()?;
        let mut def = WorldDef::default();
        def.makes_deltas = self.makes_deltas;
        def.simd = if self.simd { def.simd } else { Simd::scalar() };
        def.workers = match (self.spawn, self.threads) {
            (None, -1) => Workers::Auto,
            (None, count @ 0..) => Workers::Threads(count as usize),
            (Some(spawn), count @ (-1 | 1..)) => {
                Workers::Host(Arc::new(HostExecutor::new(spawn, self.spawn_context, count)))
            }
            (_, count) => {
                return Err(invalid(format!(
                    "`threads` is {count}, but must be -1, or a count that with `spawn` is not 0"
                )));
            }
        };
        let mut world = make(def)?;
        own_budget.inspect(|&budget| world.set_budget(budget));
        let returned = Returned::default();
        Ok(Box::new(SwardWorld { world, is_broken: false, cursor: None, returned }))
    }
}

/// `out` receives a `SwardWorldDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_def_init(
    out: *mut SwardWorldDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// Creates a world from a loaded world file, which you may destroy afterward. Nothing grows until
/// you add a viewer or request a region.
/// `out` receives the world. Free it with `sward_world_destroy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_from_file(
    def: *const SwardWorldDef,
    file: Option<&SwardWorldFile>,
    out: Option<&mut MaybeUninit<Box<SwardWorld>>>,
) -> SwardResult {
    call(|| {
        // SAFETY: `sward.h` requires a definition to be as large as its `size`.
        let def = unsafe { named!(definition, def) };
        let mut file = named!(present, file).file.clone();
        file.wind = file.wind.filter(|_| def.wind);
        answer(out, || def.start(|def| file.start(def)))
    })
}

/// Creates a world with no world file, and with no layers yet. Next, call `sward_world_set_mask`,
/// `sward_world_set_mesh` and `sward_world_set_layer`, and add each thing before anything that
/// refers to it.
/// `out` receives the world. Free it with `sward_world_destroy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_create(
    def: *const SwardWorldDef,
    rules: *const SwardRulesDef,
    ground: *const SwardGroundDef,
    out: Option<&mut MaybeUninit<Box<SwardWorld>>>,
) -> SwardResult {
    call(|| {
        // SAFETY: `sward.h` requires a definition to be as large as its `size`.
        let (def, rules, ground) = unsafe {
            (named!(definition, def), named!(definition, rules), named!(definition, ground))
        };
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let ground = unsafe { ground.ground()? };
        let (wind, rules) = (def.wind.then(|| rules.wind()), rules.rules()?);
        let make = |mut own: WorldDef| {
            own.wind = wind;
            World::new(rules, ground, own)
        };
        answer(out, || def.start(make))
    })
}

/// Stops a world's threads and frees it, along with the arrays and the text that it has returned.
/// Names stay valid, and tasks that are still in your job system are safe to run. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_destroy(world: Option<Box<SwardWorld>>) {
    dispose(world);
}
