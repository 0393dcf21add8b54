//! Switches the thread to the default floating-point mode for the length of a call.
//!
//! Engines may flush subnormals to zero, change the rounding or unmask traps, but Rust code is
//! compiled for the default mode, and its results must be the same bits everywhere.

#[cfg(any(target_arch = "x86_64", target_arch = "x86"))]
mod register {
    use std::arch::asm;

    pub(super) const USUAL: u64 = 0x1f80;
    /// The sticky exception flags. They only record what has happened, and affect no result.
    pub(super) const FLAGS: u64 = 0x3f;

    pub(super) fn read() -> u64 {
        let mut word = 0u32;
        // SAFETY: it writes the four bytes of `word`, and nothing else.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut word, options(nostack)) };
        word.into()
    }

    pub(super) fn write(word: u64) {
        let word = word as u32;
        // SAFETY: the word is the default mode, or was read from this register.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const word, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub(super) const USUAL: u64 = 0;
    pub(super) const FLAGS: u64 = 0;

    pub(super) fn read() -> u64 {
        let word;
        // SAFETY: it only reads the thread's own control register.
        unsafe { asm!("mrs {}, fpcr", out(reg) word, options(nostack)) };
        word
    }

    pub(super) fn write(word: u64) {
        // SAFETY: the word is the default mode, or was read from this register.
        unsafe { asm!("msr fpcr, {}", in(reg) word, options(nostack)) };
    }
}

/// WebAssembly has only one mode.
#[cfg(not(any(target_arch = "x86_64", target_arch = "x86", target_arch = "aarch64")))]
mod register {
    pub(super) const USUAL: u64 = 0;
    pub(super) const FLAGS: u64 = 0;

    pub(super) fn read() -> u64 {
        USUAL
    }

    pub(super) fn write(_: u64) {}
}

/// Runs `work` in the default mode, and then restores the host's mode. `work` must not unwind.
pub(crate) fn usual<T>(work: impl FnOnce() -> T) -> T {
    // This is never inlined, so that the compiler cannot move arithmetic across the switch.
    #[inline(never)]
    fn apart<T>(work: impl FnOnce() -> T) -> T {
        std::hint::black_box(work)()
    }
    let hosts = Some(register::read()).filter(|word| word & !register::FLAGS != register::USUAL);
    hosts.inspect(|_| register::write(register::USUAL));
    let result = apart(work);
    hosts.inspect(|&word| register::write(word));
    result
}
