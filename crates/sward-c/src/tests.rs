//! What a C program cannot provoke. `tests/` has the rest.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use crate::arguments::{Definition, Growing, definition, initialize};
use crate::border::{LAST_ERROR, change};
use crate::ground::SwardGroundDef;
use crate::library::SwardResult;
use crate::lifetime::{SwardWorldDef, sward_world_create, sward_world_destroy};
use crate::rules::SwardRulesDef;
use crate::ticking::sward_world_tick;

fn defaults<T: Definition>() -> T {
    let mut def = MaybeUninit::<T>::uninit();
    // SAFETY: there is room for one, and it is written whole.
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
    // SAFETY: the definitions are whole, and success writes the world.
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

#[test]
fn a_definition_that_has_grown_takes_an_older_programs_and_keeps_its_new_defaults() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Grown([u32; 3]);

    impl Growing for Grown {
        const FIRST_SIZE: usize = 8;
    }

    impl Definition for Grown {
        fn defaults() -> Self {
            Self([0, 1, 2])
        }
    }
    let mut old = Grown([9; 3]);
    // SAFETY: it has more than the 8 bytes that it claims.
    unsafe {
        assert_eq!((initialize(&raw mut old, 8), old), (SwardResult::Ok, Grown([8, 1, 9])));
        old.0[1] = 5;
        assert_eq!(definition(&raw const old, "def").ok(), Some(Grown([8, 5, 2])));
    }
}
