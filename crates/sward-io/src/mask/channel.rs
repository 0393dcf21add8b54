//! The channels of a color image.

/// One channel of a color image, such as a splat map. In a grayscale image, red, green and blue all
/// mean the gray value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// The first channel.
    Red,
    /// The second channel.
    Green,
    /// The third channel.
    Blue,
    /// The alpha channel. It is an error if the image has none.
    Alpha,
}
