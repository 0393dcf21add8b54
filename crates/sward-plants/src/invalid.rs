//! The error for a model or a texture that cannot be used.

/// Why a model cannot be used.
#[derive(Clone, Debug, PartialEq)]
pub struct Invalid(pub(crate) String);

impl std::fmt::Display for Invalid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Invalid {}
