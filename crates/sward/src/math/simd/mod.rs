//! Chooses the instruction set at run time. Each kernel is written once, generic over [`Lanes`].

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod avx;
mod lanes;
mod scalar;
#[cfg(test)]
mod tests;
mod twice;
// Unused on targets that have no vector back end.
#[allow(dead_code)]
mod wide;

pub(crate) use lanes::{Bools, Floats, Ints, Lanes, MAX_WIDTH, vectors};
pub(crate) use scalar::Scalar;
pub(crate) use twice::{MAX_UNROLLED, four_times, twice};

/// A SIMD instruction set that this CPU supports. All of them give exactly the same results, so the
/// choice only affects speed.
///
/// ```
/// use sward::Simd;
/// assert_eq!(Simd::available()[0].name(), "scalar");
/// println!("running on {}", Simd::best().name());
/// ```
#[derive(Clone, Copy)]
pub struct Simd(pub(crate) Backend);

#[derive(Clone, Copy)]
pub(crate) enum Backend {
    Scalar,
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Sse2(wide::Wide<fearless_simd::Sse2>),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Sse42(wide::Wide<fearless_simd::Sse4_2>),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(wide::Wide<fearless_simd::Avx2>),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx512(wide::Wide<fearless_simd::Avx512>),
    #[cfg(target_arch = "aarch64")]
    Neon(wide::Wide<fearless_simd::Neon>),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(wide::Wide<fearless_simd::WasmSimd128>),
}

/// Evaluates an expression with `$lanes` bound to the back end of a [`Simd`].
macro_rules! with_lanes {
    ($simd:expr, $lanes:ident => $body:expr) => {
        match $simd.0 {
            $crate::math::simd::Backend::Scalar => {
                let $lanes = $crate::math::simd::Scalar;
                $body
            }
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::math::simd::Backend::Sse2($lanes) => $body,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::math::simd::Backend::Sse42($lanes) => $body,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::math::simd::Backend::Avx2($lanes) => $body,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::math::simd::Backend::Avx512($lanes) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::math::simd::Backend::Neon($lanes) => $body,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::math::simd::Backend::Simd128($lanes) => $body,
        }
    };
}
pub(crate) use with_lanes;

/// Evaluates an expression as one function, compiled with the instructions of `$lanes`.
macro_rules! vectorized {
    ($lanes:expr, $body:expr) => {
        $lanes.run(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use vectorized;

impl Simd {
    /// No SIMD: plain arithmetic on one cell at a time.
    pub fn scalar() -> Self {
        Self(Backend::Scalar)
    }

    /// The widest instruction set that this CPU supports. This is the default.
    pub fn best() -> Self {
        Self::supported().last().unwrap_or(Self::scalar())
    }

    /// Replaces AVX-512 with AVX2. On Intel CPUs the AVX-512 units take time to power up, and a
    /// short burst of memory-bound work does not win that time back.
    pub(crate) fn for_short_bursts(self) -> Self {
        let narrower = Self::supported().find(|simd| simd.name() == "avx2");
        narrower.filter(|_| self.name() == "avx512").unwrap_or(self)
    }

    /// Every instruction set that this CPU supports, in order from scalar to the widest.
    pub fn available() -> Vec<Self> {
        Self::supported().collect()
    }

    fn supported() -> impl Iterator<Item = Self> {
        #[allow(unused_variables, reason = "some targets have no vector back end")]
        let level = fearless_simd::Level::new();
        let found = [
            Some(Backend::Scalar),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            level.as_sse2().map(wide::Wide).map(Backend::Sse2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            level.as_sse4_2().map(wide::Wide).map(Backend::Sse42),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            level.as_avx2().map(wide::Wide).map(Backend::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            level.as_avx512().map(wide::Wide).map(Backend::Avx512),
            #[cfg(target_arch = "aarch64")]
            level.as_neon().map(wide::Wide).map(Backend::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            level.as_wasm_simd128().map(wide::Wide).map(Backend::Simd128),
        ];
        found.into_iter().flatten().map(Self)
    }

    /// The name of the instruction set: `scalar`, `sse2`, `sse4.2`, `avx2`, `avx512`, `neon` or
    /// `simd128`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Backend::Scalar => "scalar",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Backend::Sse2(_) => "sse2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Backend::Sse42(_) => "sse4.2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Backend::Avx2(_) => "avx2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Backend::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Backend::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Backend::Simd128(_) => "simd128",
        }
    }
}

impl Default for Simd {
    fn default() -> Self {
        Self::best()
    }
}

impl std::fmt::Debug for Simd {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
