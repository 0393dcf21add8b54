//! Warns about the placed groups in a save that do not fit the level.

use crate::base::Check;
use crate::{ProblemKind, Transform, World};

impl World {
    /// Warns about instances that a save of format 1 lacks. That format cannot tell an instance
    /// that a patch has added from one that play has uprooted.
    pub(super) fn warn_of_first_format(&self, name: &str, check: &mut Check) {
        let group = self.level_group(name);
        let merged = self.plays_of(name).iter().find(|play| play.is_merged);
        let (Some((_, owned)), Some(play)) = (group, merged) else { return };
        let differs = |own: &&Transform| {
            let saved = play.planted.get(&own.id);
            saved.is_none_or(|saved| saved.transform.on_plane() != own.on_plane())
        };
        if let count @ 1.. = owned.all_first().filter(differs).count()
            && owned.def.saved
            && owned.match_quality(play, &self.rules).is_some()
        {
            let message = format!(
                "placed group {name:?} has {count} instances that a save of version 1 lacks or has \
                 elsewhere; they are taken to be uprooted or moved by play"
            );
            check.warn_of(ProblemKind::PlacedDiffers, "placed", message);
        }
    }

    /// Warns about play under a group name that is kept for later saves, but does not show.
    pub(crate) fn warn_of_unmatched(&self, name: &str, check: &mut Check) {
        let group = self.placed_named(name).and_then(|id| self.placed.get(id.0));
        let mut warn = |message| check.warn_of(ProblemKind::PlacedDiffers, "placed", message);
        for (at, play) in self.plays_of(name).iter().enumerate() {
            if let Some(owned) = group.filter(|owned| owned.play == Some(at)) {
                let marks = play.marks.keys().filter(|mark| mark.place.is_some()).count();
                if let unfit @ 1.. = marks.saturating_sub(owned.marked.len()) {
                    warn(format!(
                        "placed group {name:?} lacks {unfit} of the instances that were removed; their removals are kept"
                    ));
                }
                if let own @ 1.. = play.first().map_or(0, <[_]>::len)
                    && owned.is_of_the_level()
                    && !play.began_with_any(owned.all_first())
                {
                    warn(format!(
                        "placed group {name:?} is now the level's; the {own} instances that it was added with are kept, but do not show"
                    ));
                }
                if let shadowed @ 1.. = owned.shadowed.len() {
                    warn(format!(
                        "placed group {name:?} now has the ids of {shadowed} instances that were planted in it; those are kept, but do not show"
                    ));
                }
            } else if let Some(origin) = play.origin.as_ref().filter(|_| play.makes_a_group()) {
                let cause = match origin.group(name).def(&self.rules) {
                    Ok(_) => "another group has its name".to_owned(),
                    Err(error) => error.to_string(),
                };
                warn(format!("the planted group {name:?} is kept, but does not show: {cause}"));
            } else if group.is_none() && !play.marks.is_empty() {
                warn(format!(
                    "there is no placed group {name:?}, so its removals are kept until there is"
                ));
            }
        }
    }
}
