//! Reads saves and deltas of format 1, and converts them to the records of the current format.

use std::collections::{BTreeMap, BTreeSet};

use super::edits::grid_hash;
use super::groups::{GroupChange, are_valid};
use super::shaping::{Grids, Ids, Shaping};
use crate::base::Hash;
use crate::base::stored::{self, Format, stored_fields};
use crate::follow::BaseGround;
use crate::ground::EditPatch;
use crate::math::Rect;
use crate::wind::CommandLog;
use crate::world::{
    Delta, DeltaPosition, EditSheet, GroupHistory, GroupPlay, LevelHash, Mark, MarkKind, Origin,
    Planting, PutOn, Save, SheetGrid,
};
use crate::{Error, FollowOverrides, Ground, Transform, World};

pub(crate) const FIRST_SAVE: Format = Format { mark: *b"SwSv", version: 1, what: "save" };
pub(crate) const FIRST_DELTA: Format = Format { mark: *b"SwDl", version: 1, what: "delta" };

struct FirstSave {
    position: DeltaPosition,
    seconds: f64,
    rules_hash: u64,
    records: FirstRecords,
    wind: Option<Vec<u8>>,
}

struct FirstDelta {
    number: u64,
    chain: u32,
    records: FirstRecords,
    wind: CommandLog,
}

struct FirstRecords {
    grid_hash: u32,
    patches: Vec<EditPatch>,
    shaping: Shaping,
    /// For each group, the ids that are removed, and the ids that have been brought back.
    felled: BTreeMap<String, [Ids; 2]>,
    /// An entry is `None` for a group that has been removed.
    groups: BTreeMap<String, Option<FirstGroup>>,
}

struct FirstGroup {
    mesh: String,
    follow: FollowOverrides,
    collision: bool,
    /// Whether `planted` is the whole group, and not only what has changed.
    is_whole: bool,
    planted: Vec<(Transform, Option<BaseGround>)>,
    gone: Ids,
    /// A hash of the authored heights under `planted`, if they were loaded.
    authored_hash: Option<u32>,
}

stored_fields! {
    FirstSave { position, seconds, rules_hash, records, wind }
    FirstDelta { number, chain, records, wind }
    FirstRecords { grid_hash, patches, shaping, felled, groups }
    FirstGroup { mesh, follow, collision, is_whole, planted, gone, authored_hash }
}

impl FirstGroup {
    /// Whether the authored ground under it is known to have changed.
    fn has_lost_its_ground(&self, ground: &Ground) -> bool {
        let (ground, points) = (ground.unedited(), self.planted.iter().map(|one| one.0.on_plane()));
        let samples = ground.sample_all(points.clone());
        let heights = samples.map(|sample| sample.map_or(1 << 32, |on| on.height.to_bits().into()));
        let hash = heights.fold(Hash::new(), Hash::word).finish() as u32;
        self.authored_hash.is_some_and(|then| then != hash)
            && points.clone().all(|point| ground.is_loaded_in(&Rect::point(point)))
    }

    fn plantings(&self, ground: Option<&Ground>) -> impl Iterator<Item = Planting> {
        let is_lost = ground.is_some_and(|ground| self.has_lost_its_ground(ground));
        let unedited = if is_lost { PutOn::Lost } else { PutOn::NotLoaded };
        // If the instances' own heights give the same hash, each stood exactly on the authored
        // ground. That can be checked with no ground loaded.
        let own_height = |transform: &Transform| transform.position[1] as f32;
        let heights = self.planted.iter().map(|one| own_height(&one.0).to_bits().into());
        let were_on_it =
            self.authored_hash == Some(heights.fold(Hash::new(), Hash::word).finish() as u32);
        self.planted.iter().map(move |&(transform, base)| {
            let unedited =
                if were_on_it { PutOn::Authored(own_height(&transform)) } else { unedited };
            Planting { transform, put_on: base.map_or(unedited, PutOn::Edited) }
        })
    }

    fn apply(&self, play: &mut GroupPlay, ground: Option<&Ground>) {
        let Self { mesh, follow, collision, .. } = self;
        if self.is_whole {
            let (mesh, first) = (mesh.clone(), Some(Default::default()));
            let origin = Some(Origin { mesh, follow: *follow, collision: *collision, first });
            let removed = play.marks.iter().filter(|(_, kind)| **kind == MarkKind::Removed);
            let felled = removed
                .map(|(mark, _)| &mark.id)
                .chain(play.felled.keys())
                .map(|&id| (id, ()))
                .collect();
            *play = GroupPlay { origin, felled, is_merged: true, ..GroupPlay::default() };
        }
        let plantings = Vec::from_iter(self.plantings(ground));
        for id in self.gone.0.iter().copied().chain(plantings.iter().map(|one| one.transform.id)) {
            play.planted.remove(&id);
            if !play.is_merged {
                set_mark_by_id(play, id, Some(MarkKind::Uprooted));
            }
        }
        play.planted.extend(plantings.into_iter().map(|one| (one.transform.id, one)));
        ground.into_iter().for_each(|ground| play.note_ground(ground));
    }
}

/// Sets or clears the mark of the first instance with an id. An uprooted instance stays uprooted.
fn set_mark_by_id(play: &mut GroupPlay, id: u64, kind: Option<MarkKind>) {
    let by_id = Mark { id, place: None, neighbors: None };
    let known = play.marks.first_from(&by_id).filter(|(mark, _)| mark.id == id);
    let mark = match known {
        Some((_, MarkKind::Uprooted)) => return,
        Some(&(mark, _)) => mark,
        None => by_id,
    };
    play.marks.remove(&mark);
    play.marks.extend(kind.map(|kind| (mark, kind)));
}

impl FirstRecords {
    fn are_valid(&self) -> bool {
        let mut groups = self.groups.values().flatten();
        self.shaping.is_valid()
            && groups.all(|group| are_valid(&Vec::from_iter(group.plantings(None))))
    }

    /// Returns the new history of each name in the records. `before` gives a name's old history.
    fn histories(
        &self,
        before: impl Fn(&str) -> GroupHistory,
        ground: Option<&Ground>,
    ) -> BTreeMap<String, GroupHistory> {
        let history = |name: &String| {
            let mut history = before(name);
            let mut play = history.plays.pop().unwrap_or_default();
            match self.groups.get(name) {
                Some(Some(group)) => group.apply(&mut play, ground),
                Some(None) => (play, history.level_is_removed) = (GroupPlay::default(), true),
                None => {}
            }
            let lists = self.felled.get(name).into_iter().flatten().zip([true, false]);
            let changes = lists.flat_map(|(Ids(ids), it)| ids.iter().map(move |&id| (id, it)));
            for (id, removed) in changes {
                if !play.is_merged && !play.planted.contains_key(&id) {
                    set_mark_by_id(&mut play, id, removed.then_some(MarkKind::Removed));
                }
                play.set_felled(id, removed);
            }
            let planted = play.felled.keys().filter(|id| play.planted.contains_key(id));
            play.felled = planted.map(|&id| (id, ())).collect();
            history.plays.extend((play != GroupPlay::default()).then_some(play));
            (name.clone(), history)
        };
        let names = BTreeSet::from_iter(self.groups.keys().chain(self.felled.keys()));
        names.into_iter().map(history).collect()
    }
}

/// Reads a save of format 1. Given the ground that it is loaded onto, it can tell whether the
/// authored heights under the planted instances have changed.
fn read_first_save(bytes: &[u8], ground: Option<&Ground>) -> Result<Save, Error> {
    let FirstSave { position, seconds, rules_hash, records, wind } =
        stored::unseal(&FIRST_SAVE, bytes, |save: &FirstSave| save.records.are_valid())?;
    let mut groups = records.histories(|_| GroupHistory::default(), ground);
    groups.retain(|_, history| *history != GroupHistory::default());
    let FirstRecords { grid_hash, patches, shaping, .. } = records;
    let grid = SheetGrid::Hashed(grid_hash);
    let ground = Vec::from_iter((!patches.is_empty()).then_some(EditSheet { grid, patches }));
    let grids = Grids::default();
    Ok(Save {
        position,
        seconds,
        rules_hash,
        ground,
        shaping,
        grids,
        groups,
        wind,
        land: Default::default(),
    })
}

impl World {
    pub(crate) fn read_first_delta(&self, bytes: &[u8]) -> Result<Delta, Error> {
        let FirstDelta { number, chain, records, wind } =
            stored::unseal(&FIRST_DELTA, bytes, |delta: &FirstDelta| delta.records.are_valid())?;
        let histories = records.histories(|name| self.history_to_save(name), Some(&self.ground));
        let groups =
            histories.into_iter().map(|(name, all)| (name, GroupChange::Whole(all))).collect();
        let FirstRecords { grid_hash: hash, mut patches, shaping, .. } = records;
        // A patch of format 1 overwrites every sample, even those that it has no edit for.
        patches.iter_mut().for_each(EditPatch::reset_the_rest);
        // Format 1 identifies its level only by the grid, so the hashes match exactly if the grids
        // do.
        let mut level = LevelHash::of(self.rules.seed, &self.ground, None);
        level.frame ^= hash ^ grid_hash(&self.ground.def());
        let (grids, layers) = Default::default();
        Ok(Delta {
            number,
            chain,
            level,
            patches,
            shaping,
            grids,
            layers,
            groups,
            wind,
            land: Default::default(),
        })
    }

    /// Fills in the ground under instances that were planted over a hole, which format 1 did not
    /// store. As long as the hole is still cut, the ground that filling it would give is known.
    pub(crate) fn anchor_over_holes(&mut self) {
        let plays = self.histories.values_mut().flat_map(|history| &mut history.plays);
        for planting in plays.flat_map(|play| play.planted.values_mut()) {
            if planting.put_on == PutOn::Edited(BaseGround::NO_GROUND)
                && let Some(base) = BaseGround::current(&self.ground, planting.transform.on_plane())
                && base.is_over_a_hole()
            {
                planting.put_on = PutOn::Edited(base);
            }
        }
    }
}

/// Reads a save of any format. Pass the ground if the save is being loaded into a world, because
/// format 1 needs it.
pub(crate) fn read_save(bytes: &[u8], ground: Option<&Ground>) -> Result<Save, Error> {
    match FIRST_SAVE.opens(bytes) {
        true => read_first_save(bytes, ground),
        false => Save::read(bytes),
    }
}
