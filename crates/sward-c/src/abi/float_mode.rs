//! The thread's floating-point mode. Engines flush subnormals, change the rounding or unmask traps,
//! and Rust's code is compiled for none of that.

#[cfg(any(target_arch = "x86_64", target_arch = "x86"))]
mod register {
    use std::arch::asm;

    pub(super) const USUAL: u64 = 0x1f80;
    /// What has happened so far, which changes no result.
    pub(super) const FLAGS: u64 = 0x3f;

    pub(super) fn read() -> u64 {
        let mut word = 0u32;
        // SAFETY: it writes the four bytes of `word`, and nothing else.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut word, options(nostack)) };
        word.into()
    }

    pub(super) fn write(word: u64) {
        let word = word as u32;
        // SAFETY: the word is the usual one, or was read from this register.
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
        // SAFETY: the word is the usual one, or was read from this register.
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

/// Does some work, which must not unwind, in the usual mode, and gives the host its own back.
pub(crate) fn usual<T>(work: impl FnOnce() -> T) -> T {
    // Out of line, so that no arithmetic is moved across the switch.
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
