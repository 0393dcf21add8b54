//! Tests of the border that a C program cannot set up. `tests/` has the rest.

use super::result::SwardResult;
use super::sized::{Definition, Growing, definition, initialize};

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
    // SAFETY: the struct has 12 bytes, which is more than the 8 that it claims.
    unsafe {
        assert_eq!((initialize(&raw mut old, 8), old), (SwardResult::Ok, Grown([8, 1, 9])));
        old.0[1] = 5;
        assert_eq!(definition(&raw const old, "def").ok(), Some(Grown([8, 5, 2])));
    }
}
