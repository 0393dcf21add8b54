//! Why something cannot be drawn.

use std::fmt;

/// Why something cannot be drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The machine has no graphics driver that will do.
    NoDriver,
    /// A view, a model or a setting is not valid.
    Invalid(String),
    /// It is past one of the device's limits, or the device has failed.
    Device(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDriver => f.write_str(
                "no Vulkan, Metal or Direct3D 12 driver was found. Install your GPU's. With no GPU, Mesa \
                 draws in software: on Debian or Ubuntu, `apt install mesa-vulkan-drivers libvulkan1`",
            ),
            Self::Invalid(cause) | Self::Device(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for Error {}
