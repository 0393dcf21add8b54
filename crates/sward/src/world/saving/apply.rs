//! Writes valid records into a world, and says what does not fit it.

use std::collections::{BTreeMap, BTreeSet};

use super::collect::{grid_hash, hash_under};
use super::records::{Copies, Edits, Group, Ids, Page, Patch, Records};
use crate::check::Check;
use crate::grid::Block;
use crate::scatter::stream::{Feature, Features};
use crate::scatter::{Site, cell_identity};
use crate::world::{PlacedId, World};
use crate::{FollowEvent, Owner, Placed, SampleEdit};

fn apply_copies<T: Feature>(
    all: BTreeMap<u64, Copies<T>>,
    (features, site): (&mut Features<T>, &mut Site),
    check: &mut Check,
) {
    let (mut changed, mut left_out) = (0, 0);
    for (identity, ([count, authored], feature)) in all {
        changed += usize::from(count < authored && features.authored(identity) == 0);
        features.set_copies(identity, count as usize, feature.as_ref(), site);
        if feature.is_some() {
            left_out += count as usize - features.copies(identity).0;
        }
    }
    let name = T::NAME;
    if left_out > 0 {
        check.warn(name, format!("`{name}`: {left_out} are past a limit, and left out"));
    }
    if changed > 0 {
        check.warn(name, format!("`{name}`: play had removed {changed} that the rules have since changed or dropped; any that they changed are back"));
    }
}

impl World {
    /// Takes back all play that some records will not overwrite.
    pub(super) fn forget_play(&mut self, records: &Records, check: &mut Check) {
        for tile in self.ground.edited_tiles() {
            let none = vec![SampleEdit::new(None, false); (tile.size[0] * tile.size[1]) as usize];
            _ = self.ground.edit().write_edits(tile.first, tile.size[0], &none);
        }
        self.stream.reshape(|live| {
            live.zones.reset(|identity| records.zones.contains_key(identity), &mut live.site);
            live.keep_outs
                .reset(|identity| records.keep_outs.contains_key(identity), &mut live.site);
            live.site.paint = Default::default();
        });
        for (identity, sheet) in self.stream.live.site.removed.clone().iter() {
            let standing = sheet.keys().into_iter().map(|key| (key, None)).collect();
            self.stream.set_removed((identity, &sheet.name), standing, self.clock.now());
        }
        let felled: Vec<_> =
            self.felled.iter().map(|(name, felled)| (name.clone(), felled.ids.clone())).collect();
        for (name, ids) in felled {
            self.set_placed_removed(&name, ids.into_iter().map(|id| (id, false)));
        }
        let is_gone = |placed: &Placed| placed.saved && !records.groups.contains_key(&placed.name);
        let gone: Vec<_> = self
            .placed
            .iter()
            .filter(|(_, placed)| is_gone(placed))
            .map(|(handle, _)| PlacedId(handle))
            .collect();
        for id in gone {
            // Before any play, it is more likely the level's own.
            if let Some(Placed { name, .. }) = self.placed.get(id.0).filter(|_| !self.has_begun) {
                let advice = "if it is part of the level, add it with `saved` off";
                check.warn(
                    "placed",
                    format!("placed group {name:?} is not in the save, and is removed; {advice}"),
                );
            }
            _ = self.remove_placed(id);
        }
    }

    pub(super) fn apply(&mut self, records: Records, check: &mut Check) {
        self.apply_ground(&records, check);
        let Records { zones, keep_outs, paint, cells, felled, groups, .. } = records;
        let rules = &self.stream.live.rules;
        for (_, page) in paint
            .iter()
            .filter(|(identity, _)| !rules.masks.iter().any(|mask| mask.identity() == **identity))
        {
            let cause = if rules.mask(&page.name).is_some() {
                "has another origin or spacing"
            } else {
                "is gone"
            };
            check.warn(
                "masks",
                format!("mask {:?} {cause}, so its paint is kept but does not show", page.name),
            );
        }
        for (_, page) in cells.iter().filter(|(identity, _)| {
            !rules.layers.iter().any(|layer| cell_identity(rules.seed, layer) == **identity)
        }) {
            let cause = if rules.layer_index(&page.name).is_ok() {
                "has another seed, pattern or spacing"
            } else {
                "is gone"
            };
            check.warn(
                "layers",
                format!(
                    "layer {:?} {cause}, so its removals are kept but remove nothing",
                    page.name
                ),
            );
        }
        let named = keep_outs
            .values()
            .filter_map(|(_, keep_out)| keep_out.as_ref())
            .flat_map(|keep_out| &keep_out.layers);
        for key in named.filter(|key| rules.layer_named(key).is_none()).collect::<BTreeSet<_>>() {
            check.warn("keep_outs", format!("layer {key:?} is gone, but keep-outs still name it"));
        }
        if !zones.is_empty() || !keep_outs.is_empty() || !paint.is_empty() {
            self.stream.reshape(|live| {
                apply_copies(zones, (&mut live.zones, &mut live.site), check);
                apply_copies(keep_outs, (&mut live.keep_outs, &mut live.site), check);
                for (identity, Page { name, values }) in paint {
                    values
                        .into_iter()
                        .for_each(|(key, tile)| live.site.paint.set((identity, &name), key, tile));
                }
            });
        }
        for (identity, Page { name, values }) in cells {
            self.stream.set_removed(
                (identity, &name),
                values.into_iter().collect(),
                self.clock.now(),
            );
        }
        for (name, group) in groups {
            if let Err(error) = self.apply_group(&name, group, check) {
                check.warn("placed", format!("the planted group {name:?} is left out: {error}"));
            }
        }
        for (name, [Ids(removed), Ids(back)]) in felled {
            if self.placed_named(&name).is_none() && !removed.is_empty() {
                check.warn(
                    "placed",
                    format!(
                        "there is no placed group {name:?}, so its removals are kept until there is"
                    ),
                );
            }
            let changes = removed
                .into_iter()
                .map(|id| (id, true))
                .chain(back.into_iter().map(|id| (id, false)));
            self.set_placed_removed(&name, changes);
        }
    }

    fn apply_ground(&mut self, Records { grid, patches, .. }: &Records, check: &mut Check) {
        if *grid != grid_hash(&self.ground) && !patches.is_empty() {
            return check.warn(
                "ground",
                "the ground has another origin or spacing, so its edits are left out",
            );
        }
        let (mut beyond, mut changed) = (0, Vec::new());
        for &Patch { first, columns, authored_hash, edits: Edits(ref edits) } in patches {
            let block = Block { first, size: [columns as usize, edits.len() / columns as usize] };
            if self.ground.edit().write_edits(first, columns, edits).is_err() {
                beyond += 1;
            } else if authored_hash
                .zip(self.ground.authored_hash(block))
                .is_some_and(|(then, now)| then != now)
            {
                changed.push(first);
            }
        }
        if beyond > 0 {
            check.warn(
                "ground",
                format!("{beyond} edited tiles reach beyond the ground, and are left out"),
            );
        }
        if let Some([column, row]) = changed.first() {
            let place =
                format!("{} edited tiles, the first at column {column}, row {row}", changed.len());
            check.warn(
                "ground",
                format!(
                    "the authored ground has changed under {place}; the edits keep their heights"
                ),
            );
        }
    }

    fn apply_group(
        &mut self,
        name: &str,
        group: Option<Group>,
        check: &mut Check,
    ) -> Result<(), crate::Error> {
        let known = self
            .placed_named(name)
            .filter(|id| self.placed.get(id.0).is_some_and(|placed| placed.saved));
        let Some(Group {
            mesh,
            follow,
            collision,
            is_whole,
            planted,
            gone: Ids(gone),
            authored_hash,
        }) = group
        else {
            return known.map_or(Ok(()), |id| self.remove_placed(id));
        };
        let empty = Placed { follow, collision, ..Placed::new(name, mesh, Vec::new()) };
        let id = match known {
            Some(id) if self.placed.get(id.0) == Some(&empty) => id,
            _ => {
                known.into_iter().try_for_each(|id| self.remove_placed(id))?;
                let id = self.add_placed(empty)?;
                self.follow.tell(FollowEvent::Replaced(Owner::Placed(id)));
                id
            }
        };
        if authored_hash
            .zip(hash_under(&self.ground, &planted))
            .is_some_and(|(then, now)| then != now)
        {
            check.warn("ground", format!("the authored ground has changed under the planted group {name:?}, which may float or be buried"));
        }
        let gone = if is_whole { self.planted(id).into_keys().collect() } else { gone };
        let mut changes: BTreeMap<_, _> = gone.into_iter().map(|id| (id, None)).collect();
        changes.extend(planted.into_iter().map(|planted| (planted.0.id, Some(planted))));
        self.replant(id, changes);
        Ok(())
    }
}
