//! What a save holds, in numbers.

use std::collections::{BTreeMap, BTreeSet};

use super::records::Patch;
use crate::ground::TILE;

use super::Save;
use super::records::Copies;
use crate::Error;
use crate::scatter::Cells;

/// What a [save](crate::World::save) holds: for a menu, or a tool.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SaveSummary {
    /// The world's time.
    pub seconds: f64,
    /// How many samples of the ground have a new height, or are cut.
    pub edited_samples: u64,
    /// By layer or placed group, how many cells or instances are removed. A cell may have been empty.
    pub removed: BTreeMap<String, u64>,
    /// By group, how many instances were planted while running.
    pub planted: BTreeMap<String, u64>,
    /// How many zones differ from the rules'.
    pub zones: u64,
    /// How many keep-outs do.
    pub keep_outs: u64,
    /// The masks that have been painted.
    pub painted: Vec<String>,
    /// Whether it has the wind's snapshot.
    pub has_wind: bool,
}

fn differing<T>(features: &BTreeMap<u64, Copies<T>>) -> u64 {
    features.values().map(|([count, in_rules], _)| u64::from(count.abs_diff(*in_rules))).sum()
}

/// Neighboring tiles' patches both hold the samples on their border.
fn edited_samples(patches: &[Patch]) -> u64 {
    let (mut inner, mut on_borders) = (0, BTreeSet::new());
    for Patch { first, columns, edits, .. } in patches {
        for (at, edit) in (0i64..).zip(&edits.0) {
            let sample = [
                i64::from(first[0]) + at % i64::from(*columns),
                i64::from(first[1]) + at / i64::from(*columns),
            ];
            match edit.is_cut() || edit.new_height().is_some() {
                true if sample.iter().any(|index| index % i64::from(TILE) == 0) => {
                    _ = on_borders.insert(sample)
                }
                is_edited => inner += u64::from(is_edited),
            }
        }
    }
    inner + on_borders.len() as u64
}

impl SaveSummary {
    /// A damaged save is refused.
    pub fn of(save: &[u8]) -> Result<Self, Error> {
        let Save { seconds, records, wind, .. } = Save::unseal(save)?;

        let count =
            |cells: &Cells| (0..Cells::COUNT).filter(|&number| cells.has(number)).count() as u64;
        let cells = records
            .cells
            .values()
            .map(|page| (page.name.to_string(), page.values.values().flatten().map(count).sum()));
        let felled =
            records.felled.iter().map(|(name, [ids, _])| (name.clone(), ids.0.len() as u64));
        let planted = records
            .groups
            .iter()
            .filter_map(|(name, group)| Some((name.clone(), group.as_ref()?.planted.len() as u64)));
        Ok(Self {
            seconds,
            edited_samples: edited_samples(&records.patches),
            removed: cells.chain(felled).collect(),
            planted: planted.collect(),
            zones: differing(&records.zones),
            keep_outs: differing(&records.keep_outs),
            painted: records.paint.values().map(|page| page.name.to_string()).collect(),
            has_wind: wind.is_some(),
        })
    }
}
