//! C++'s `new` and `delete`, which meshoptimizer calls and bare WebAssembly lacks.

#![allow(unsafe_code, reason = "C++ calls these")]

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error};

/// The alignment that `new` promises. Each block starts with this many bytes, which have its size.
const HEADER: usize = 16;

fn layout_of(size: usize) -> Layout {
    Layout::from_size_align(size.saturating_add(HEADER), HEADER).expect("it fits in memory")
}

// SAFETY: nothing else in the module has this symbol, which is `operator new(size_t)`.
#[unsafe(export_name = "_Znwm")]
extern "C" fn new(size: usize) -> *mut u8 {
    // SAFETY: the layout's size is not zero, and the header lies within the block and is aligned.
    unsafe {
        let block = alloc(layout_of(size));
        if block.is_null() {
            handle_alloc_error(layout_of(size));
        }
        block.cast::<usize>().write(size);
        block.add(HEADER)
    }
}

// SAFETY: likewise, for `operator delete(void*)`.
#[unsafe(export_name = "_ZdlPv")]
unsafe extern "C" fn delete(memory: *mut u8) {
    if !memory.is_null() {
        // SAFETY: C++ passes only what `new` has returned, so the header is before it.
        unsafe {
            let block = memory.sub(HEADER);
            dealloc(block, layout_of(block.cast::<usize>().read()));
        }
    }
}
