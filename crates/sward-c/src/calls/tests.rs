//! Tests of the calls that a C program cannot set up. `tests/` has the rest.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use super::ticking::sward_world_tick;
use super::worlds::{sward_world_create, sward_world_destroy};
use crate::abi::{Definition, LAST_ERROR, SwardResult, initialize};
use crate::handles::change;
use crate::types::{SwardGroundDef, SwardRulesDef, SwardWorldDef};

fn defaults<T: Definition>() -> T {
    let mut def = MaybeUninit::<T>::uninit();
    // SAFETY: `def` has room for a `T`, and `initialize` writes all of it.
    unsafe {
        assert_eq!(initialize(def.as_mut_ptr(), size_of::<T>()), SwardResult::Ok);
        def.assume_init()
    }
}

#[test]
fn a_panic_is_an_error_and_its_world_can_only_be_destroyed() {
    let (def, rules, ground): (SwardWorldDef, SwardRulesDef, SwardGroundDef) =
        (defaults(), defaults(), defaults());
    let mut world = MaybeUninit::uninit();
    // SAFETY: the definitions are initialized, and success writes the world.
    let mut world = unsafe {
        assert_eq!(sward_world_create(&def, &rules, &ground, Some(&mut world)), SwardResult::Ok);
        world.assume_init()
    };
    assert_eq!(sward_world_tick(Some(&mut world), 0.0), SwardResult::Ok);
    assert_eq!(change(Some(&mut world), |_| panic!("on purpose")), SwardResult::ErrorInternal);
    LAST_ERROR.with_borrow(|last| assert_eq!(&**last as &CStr, c"a fault in Sward: on purpose"));
    assert_eq!(sward_world_tick(Some(&mut world), 0.0), SwardResult::ErrorInternal);
    sward_world_destroy(Some(world));
}
