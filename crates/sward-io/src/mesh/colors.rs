//! Which set of a mesh's vertex colors holds its wind data, and which tints it.

use std::collections::BTreeSet;

use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked;

use super::document::Document;
use super::primitive::Attributes;
use super::scene::{Shown, each_primitive, listed};
use crate::Channel;

/// Says which channels of a mesh's vertex colors have wind data. Colors that are used for this do
/// not tint the mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WindColors {
    /// The channel with the weight of branch 1, the boughs.
    pub branch1: Option<Channel>,
    /// The channel with the weight of branch 2, the twigs.
    pub branch2: Option<Channel>,
    /// The channel with the phase of both branch levels.
    pub phase: Option<Channel>,
    /// The channel with the weight of the leaves' ripple.
    pub ripple: Option<Channel>,
    /// The set of vertex colors to read, such as 1 for `COLOR_1`. By default it is the first that
    /// is not all white.
    pub set: Option<u32>,
}

impl WindColors {
    pub(crate) fn channels(&self) -> [Option<Channel>; 4] {
        [self.branch1, self.branch2, self.phase, self.ripple]
    }
}

/// What a mesh's sets of colors are for.
#[derive(Default)]
pub(super) struct ColorSets {
    /// The set that has the wind data.
    pub(super) wind: Option<u32>,
    /// A warning, if another set may have been meant.
    pub(super) doubt: Option<String>,
}

fn names(sets: &BTreeSet<u32>) -> String {
    listed(sets.iter().map(|set| format!("COLOR_{set}")))
}

/// The sets of colors that a mesh has, and those of them that are not all white. Blender writes a
/// white `COLOR_0` ahead of the colors that no material uses.
pub(super) fn painted_sets(
    document: &Document,
    shown: &[Shown],
) -> Result<[BTreeSet<u32>; 2], String> {
    let (mut present, mut painted) = (BTreeSet::new(), BTreeSet::new());
    let whiteness = |all: &Attributes<'_>| {
        let sets = all.primitive.attributes.keys().filter_map(|key| match key {
            Checked::Valid(Semantic::Colors(set)) => Some(*set),
            _ => None,
        });
        let is_white = |colors: Vec<[f32; 4]>| colors.iter().all(|color| *color == [1.0; 4]);
        sets.map(|set| Ok((set, all.colors(set)?.is_none_or(is_white)))).collect()
    };
    each_primitive(document, shown, whiteness, |sets, _| {
        present.extend(sets.iter().map(|&(set, _)| set));
        painted.extend(sets.iter().filter(|(_, is_white)| !is_white).map(|&(set, _)| set));
        Ok(())
    })?;
    Ok([present, painted])
}

impl ColorSets {
    pub(super) fn of(
        document: &Document,
        shown: &[Shown],
        colors: WindColors,
    ) -> Result<Self, String> {
        if colors.channels() == [None; 4] {
            return Ok(Self::default());
        }
        let [present, painted] = painted_sets(document, shown)?;
        let Some(&first) = painted.first().or(present.first()) else {
            return Err("`wind_colors` names channels, but it has no vertex colors".to_owned());
        };
        let set = colors.set.unwrap_or(first);
        if !present.contains(&set) {
            let present = names(&present);
            return Err(format!("`set` in `wind_colors` is {set}, but it has only {present}"));
        }
        let doubt = (colors.set.is_none() && painted.len() > 1).then(|| {
            format!(
                "has paint in {}, and its wind is read from COLOR_{set}; give `set` in `wind_colors` the number that is meant",
                names(&painted)
            )
        });
        Ok(Self { wind: Some(set), doubt })
    }

    /// Whether `COLOR_0` is a color, as glTF has it.
    pub(super) fn is_tinted(&self) -> bool {
        self.wind != Some(0)
    }
}
