//! Translates between the names of placed groups and the short forms that deltas have for them.
//!
//! A client may get a group's removals before it adds that group. It then keeps them under the short
//! form, until it learns the name.

use std::borrow::Cow;

use super::groups::GroupChange;
use crate::World;
use crate::world::short_name;

/// The name under which a delta has a change. It is the whole name if the client may have to create
/// the group.
pub(crate) fn name_to_send(name: &str, change: &GroupChange) -> String {
    match change {
        GroupChange::Whole(history) if history.plays.iter().any(|play| play.origin.is_some()) => {
            name.to_owned()
        }
        _ => short_name(name).into_owned(),
    }
}

impl World {
    /// Remembers a group's name, and gives it any history that is stored under its short form.
    pub(crate) fn learn_group_name(&mut self, name: &str) {
        let Cow::Owned(short) = short_name(name) else { return };
        if !self.histories.contains_key(name)
            && let Some(history) = self.histories.remove(&short)
        {
            self.histories.insert(name.to_owned(), history);
        }
        // Forget unused names once there are enough of them to pay for the search.
        let Self { long_names, names, histories, stashed, rows, .. } = self;
        if long_names.len()
            > 2 * (names.len() + rows.by_name.len() + histories.len() + stashed.len())
        {
            long_names.retain(|_, name| {
                names.contains_key(name)
                    || rows.by_name.contains_key(name)
                    || histories.contains_key(name)
                    || stashed.contains_key(name)
            });
        }
        long_names.insert(short, name.to_owned());
    }

    /// Learns a name from a save or a delta, and returns the name that this world has for it.
    pub(crate) fn received_group_name(&mut self, name: String) -> String {
        let name = self.long_names.get(&name).cloned().unwrap_or(name);
        self.learn_group_name(&name);
        name
    }
}
