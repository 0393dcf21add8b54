//! The validator of `Follow`, which tests run after each step.

use std::collections::BTreeSet;

use super::group::source::TransformSource;
use super::group::tracking::GroupStage;
use super::task::Tracked;
use crate::math::SpatialIndex;
use crate::{Follow, GroupState, Groups, Owner};

impl Follow {
    /// Panics if its internal state is inconsistent, or disagrees with the transforms of a group in
    /// `groups`. This is for Sward's own tests: it is slow, and is no stable part of the API.
    #[doc(hidden)]
    pub fn check_invariants(&self, groups: &mut impl Groups) {
        assert_eq!(self.handles.len(), self.groups.len() + self.actors.len(), "a key is left over");
        let (mut index, mut found) = (SpatialIndex::default(), BTreeSet::new());
        for (handle, group) in self.groups.iter() {
            let owner = group.owner;
            assert_eq!(self.handle(owner), Ok(handle), "{owner:?} cannot be found by its key");
            index.insert(Tracked::Group(handle), &group.summary.area());
            found.extend(group.source.map(|source| (source, Some(owner))));
            assert!(
                !group.announced || self.announced.contains(&handle),
                "{owner:?} stays announced"
            );
            let is_listed = self.once_out_of_step.contains(&handle);
            assert!(is_listed || !group.is_out_of_step(), "{owner:?} is out of step unnoticed");
            if group.is_missing {
                assert!(self.missing.contains(&handle), "{owner:?} is never asked for again");
            } else if matches!(group.stage, GroupStage::Registering(_)) {
                assert!(self.oldest().is_some(), "{owner:?} never finishes its registration");
            }
            group.check_invariants();
            groups.transforms_of(owner).inspect(|all| GroupState(group).check_against(all));
        }
        for (handle, actor) in self.actors.iter() {
            let owner = Owner::Actor(actor.key);
            assert_eq!(self.handle(owner), Ok(handle), "{owner:?} cannot be found by its key");
            index.insert(Tracked::Actor(handle), &actor.area());
            found.extend(actor.source.map(|source| (source, Some(owner))));
            assert_eq!(
                actor.now.transform.on_plane(),
                actor.authored.on_plane(),
                "{owner:?} has drifted"
            );
        }
        assert!(self.index == index, "the spatial index differs from a rebuilt one");
        assert_eq!(self.found, found, "the list of what scans have found is wrong");
        assert!(!(self.is_quiet && self.has_queued_work()), "ticks skip the work that is queued");
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use crate::*;

    /// Checks a settled group with a raised and a hidden instance, damages it, and checks it again.
    fn check_after(damage: impl FnOnce(&mut Follow, &mut [Transform])) {
        let mut ground = Ground::flat(Default::default(), 0.0).unwrap();
        let mut follow = Follow::new(ground.cursor(), FollowDef::default());
        let row = (0..3).map(|id| Transform::new(id, [20.0 * id as f64, 0.0, 0.0]));
        let mut groups = vec![Vec::from_iter(row)];
        follow.track(0, &groups[0], &GroupDef::default()).unwrap();
        ground.edit().raise([0.0; 2], 5.0, 1.0).unwrap();
        ground.edit().hole([40.0, 0.0], 2.0).unwrap();
        follow.settle(&mut groups);
        catch_unwind(AssertUnwindSafe(|| follow.check_invariants(&mut groups)))
            .expect("it is valid at first");
        damage(&mut follow, &mut groups[0]);
        follow.check_invariants(&mut groups);
    }

    #[test]
    #[should_panic(expected = "slot 0 differs from its record")]
    fn a_transform_that_its_side_entry_does_not_describe_is_found() {
        check_after(|_, transforms| transforms[0].position[1] -= 0.5);
    }

    #[test]
    #[should_panic(expected = "wrong side of the shown count")]
    fn a_hidden_instance_among_the_shown_is_found() {
        check_after(|follow, _| follow.groups.values_mut().for_each(|group| group.shown += 1));
    }

    #[test]
    #[should_panic(expected = "spatial index differs")]
    fn a_group_missing_from_the_spatial_index_is_found() {
        check_after(|follow, _| follow.index = Default::default());
    }
}
