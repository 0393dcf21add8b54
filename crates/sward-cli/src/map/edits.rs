//! Where the ground is not as it was authored.

use sward::Ground;

use super::relief::heights;
use super::view::View;
use crate::canvas::{Color, blend};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Edit {
    Raised,
    Lowered,
    Cut,
}

impl Edit {
    pub(super) const ALL: [(Self, &str); 3] =
        [(Self::Raised, "raised"), (Self::Lowered, "lowered"), (Self::Cut, "cut")];

    pub(super) fn color(self) -> Color {
        match self {
            Self::Raised => [236, 140, 32],
            Self::Lowered => [48, 112, 220],
            Self::Cut => [12, 12, 16],
        }
    }
}

/// What has happened under each pixel. Empty if the ground has no edits.
pub(super) fn edits(ground: &Ground, view: &View) -> Vec<Option<Edit>> {
    if ground.edited_tiles().is_empty() {
        return Vec::new();
    }
    let edit = |(before, now): (f32, f32)| match (before.is_nan(), now.is_nan()) {
        (false, true) => Some(Edit::Cut),
        (true, false) => Some(Edit::Raised),
        _ if now > before => Some(Edit::Raised),
        _ => (now < before).then_some(Edit::Lowered),
    };
    heights(&ground.unedited(), view).zip(heights(ground, view)).map(edit).collect()
}

/// Tints the ground, before anything is drawn on it.
pub(super) fn tint(colors: &mut [Color], edits: &[Option<Edit>]) {
    for (color, edit) in colors.iter_mut().zip(edits) {
        *color = edit.map_or(*color, |edit| blend(*color, edit.color(), 0.4));
    }
}

/// Draws each edit's rim, over whatever grows there.
pub(super) fn outline(colors: &mut [Color], edits: &[Option<Edit>], width: usize) {
    for (index, edit) in edits.iter().enumerate().filter_map(|(at, edit)| Some((at, (*edit)?))) {
        let x = index % width;
        let neighbors = [1, 2].into_iter().flat_map(|by| {
            let beside = [(x >= by).then(|| index - by), (x + by < width).then_some(index + by)];
            beside.into_iter().chain([index.checked_sub(by * width), Some(index + by * width)])
        });
        if neighbors.filter_map(|at| edits.get(at?)).any(|other| *other != Some(edit)) {
            // Darker than any layer of a like color.
            colors[index] = blend(edit.color(), [0; 3], 0.4);
        }
    }
}
