//! Writes valid records into a world, and says what does not fit it.

use std::collections::BTreeMap;

use super::collect::grid_hash;
use super::records::{Edits, Group, Ids, Page, Patch, Records};
use crate::check::Check;
use crate::grid::Block;
use crate::scatter::cell_identity;
use crate::world::{PlacedId, World};
use crate::{FollowEvent, Owner, Placed, SampleEdit};

impl World {
    /// Takes back all play that some records will not overwrite.
    pub(super) fn forget_play(&mut self, records: &Records) {
        for tile in self.ground.edited_tiles() {
            let none = vec![SampleEdit::new(None, false); (tile.size[0] * tile.size[1]) as usize];
            _ = self.ground.edit().write_edits(tile.first, tile.size[0], &none);
        }
        self.stream.reshape(|live| {
            live.zones.reset(&mut live.site);
            live.keep_outs.reset(&mut live.site);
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
        gone.into_iter().for_each(|id| _ = self.remove_placed(id));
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
        if !zones.is_empty() || !keep_outs.is_empty() || !paint.is_empty() {
            self.stream.reshape(|live| {
                for (identity, (count, zone)) in zones {
                    live.zones.set_copies(identity, count as usize, zone.as_ref(), &mut live.site);
                }
                for (identity, (count, keep_out)) in keep_outs {
                    live.keep_outs.set_copies(
                        identity,
                        count as usize,
                        keep_out.as_ref(),
                        &mut live.site,
                    );
                }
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
            if let Err(error) = self.apply_group(&name, group) {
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

    fn apply_group(&mut self, name: &str, group: Option<Group>) -> Result<(), crate::Error> {
        let known = self
            .placed_named(name)
            .filter(|id| self.placed.get(id.0).is_some_and(|placed| placed.saved));
        let Some(Group { mesh, follow, collision, is_whole, planted, gone: Ids(gone) }) = group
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
        let gone = if is_whole { self.planted(id).into_keys().collect() } else { gone };
        let mut changes: BTreeMap<_, _> = gone.into_iter().map(|id| (id, None)).collect();
        changes.extend(planted.into_iter().map(|planted| (planted.0.id, Some(planted))));
        self.replant(id, changes);
        Ok(())
    }
}
