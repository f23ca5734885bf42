//! A thread's floating-point mode: how it rounds, and whether it flushes subnormal numbers to zero.

use std::arch::asm;

/// The control bits of `MXCSR` on x86-64, or `FPCR` on arm64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatMode(Bits);

#[cfg(target_arch = "x86_64")]
type Bits = u32;
#[cfg(target_arch = "aarch64")]
type Bits = u64;

impl FloatMode {
    /// The mode of this thread.
    #[cfg(target_arch = "x86_64")]
    pub fn current() -> Self {
        /// They record the exceptions that have occurred.
        const FLAGS: Bits = 0x3F;
        let mut bits: Bits = 0;
        // SAFETY: it stores the register in `bits`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut bits, options(nostack, preserves_flags)) };
        Self(bits & !FLAGS)
    }

    /// The mode of this thread.
    #[cfg(target_arch = "aarch64")]
    pub fn current() -> Self {
        let bits: Bits;
        // SAFETY: it only reads the register.
        unsafe { asm!("mrs {}, fpcr", out(reg) bits, options(nomem, nostack, preserves_flags)) };
        Self(bits)
    }

    /// Makes it the mode of this thread.
    pub fn adopt(self) {
        if self == Self::current() {
            return;
        }
        // SAFETY: the bits come from this register, on a thread that runs the same code under them.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            asm!("ldmxcsr [{}]", in(reg) &raw const self.0, options(nostack));
            #[cfg(target_arch = "aarch64")]
            asm!("msr fpcr, {}", in(reg) self.0, options(nostack));
        }
    }
}
