//! The edit of a single sample.

use super::def::stored;

/// The edit of one ground sample: a new height, a cut hole, both or neither. An edit is independent
/// of the authored ground, so it can exist where that is not loaded.
#[derive(Clone, Copy, Debug)]
pub struct SampleEdit {
    /// The new height, or NaN if the sample has its authored height.
    pub(super) height: f32,
    /// Whether a hole is cut here. The sample keeps its height for when the hole is filled.
    pub(super) cut: bool,
}

impl SampleEdit {
    pub(super) const NONE: Self = Self { height: f32::NAN, cut: false };

    /// Creates an edit. Pass `None` as `height` to keep the authored height, and true as `cut` to
    /// cut a hole.
    pub fn new(height: Option<f32>, cut: bool) -> Self {
        // A NaN would mean "no new height". Infinity takes its place, so that writing the edit
        // fails.
        let height =
            height.map(|height| if height.is_nan() { f32::INFINITY } else { stored(height) });
        Self { height: height.unwrap_or(f32::NAN), cut }
    }

    /// The sample's new height, or `None` if it keeps its authored height.
    pub fn new_height(self) -> Option<f32> {
        Some(self.height).filter(|height| !height.is_nan())
    }

    /// Whether a hole is cut at the sample.
    pub fn is_cut(self) -> bool {
        self.cut
    }

    /// The sample's height, whether or not it is cut.
    pub(super) fn height(self, authored: f32) -> f32 {
        if self.height.is_nan() { authored } else { self.height }
    }

    pub(super) fn set_height(&mut self, height: f32, authored: f32) {
        self.height = if height == authored { f32::NAN } else { height };
    }

    pub(super) fn is_same_as(self, other: Self) -> bool {
        (self.new_height(), self.cut) == (other.new_height(), other.cut)
    }

    pub(crate) fn is_none(self) -> bool {
        self.height.is_nan() & !self.cut
    }
}
