//! A 64-bit hash that is the same on every machine, for keys and digests. Not cryptographic.
//!
//! The mixer's constants are SplitMix64's (Steele, Lea and Flood, 2014).

#[derive(Clone, Copy)]
pub(crate) struct Hash(u64);

impl Hash {
    pub(crate) fn new() -> Self {
        Self(0)
    }

    /// Mixes in one word. A word that equals the current state cancels it, so never mix in a hash
    /// that was built from the same beginning as this one.
    #[inline]
    pub(crate) fn word(self, word: u64) -> Self {
        let mut x = (self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(x ^ (x >> 31))
    }

    /// Mixes in floating-point numbers. Positive and negative zero give the same hash.
    pub(crate) fn numbers(self, numbers: &[f64]) -> Self {
        numbers.iter().fold(self, |hash, number| hash.word((number + 0.0).to_bits()))
    }

    pub(crate) fn range(self, range: Option<[f64; 2]>) -> Self {
        range.map_or(self.word(0), |range| self.word(1).numbers(&range))
    }

    pub(crate) fn text(self, text: &str) -> Self {
        self.bytes(text.as_bytes())
    }

    pub(crate) fn bytes(self, bytes: &[u8]) -> Self {
        bytes.iter().fold(self.word(bytes.len() as u64), |hash, &byte| hash.word(byte.into()))
    }

    /// Hashes a set: the order of its members makes no difference.
    pub(crate) fn unordered(self, members: impl IntoIterator<Item = u64>) -> Self {
        self.word(members.into_iter().fold(0, u64::wrapping_add))
    }

    pub(crate) fn tags(self, tags: &[String]) -> Self {
        self.unordered(tags.iter().map(|tag| Self::new().text(tag).finish()))
    }

    /// The hash as a random number from 0 up to, but not including, 1.
    pub(crate) fn share(self) -> f64 {
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    pub(crate) fn finish(self) -> u64 {
        self.0
    }
}
