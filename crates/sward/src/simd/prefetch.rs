//! A hint to the CPU's cache. It changes no result.

/// Starts to fetch an item that will be needed soon. The index may be out of bounds.
#[inline(always)]
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    // SAFETY: every x86-64 CPU has SSE, and a prefetch of any address neither faults nor writes.
    unsafe { _mm_prefetch(items.as_ptr().wrapping_add(index).cast(), _MM_HINT_T1) }
}

/// Stable Rust has no such hint for other CPUs.
#[inline(always)]
#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn prefetch<T>(_: &[T], _: usize) {}
