//! The world's validator, which tests run after each step.

use std::collections::{BTreeMap, BTreeSet};

use super::colliders::table::{SolidKey, layer_hash};
use super::play::marks::MarkKind;
use super::play::owned_group::OwnedGroup;
use crate::math::SpatialIndex;
use crate::stream::SearchArea;
use crate::{Groups, Layers, Owner, PlacedId, Region, Transform, World};

impl World {
    /// Panics if the internal state of the streamer, the groups or the colliders is inconsistent.
    /// The host's groups are compared with their transforms if they are in `groups`. This is for
    /// Sward's own tests: it is slow, and is no stable part of the API.
    #[doc(hidden)]
    pub fn check_invariants(&self, groups: &mut impl Groups) {
        self.stream.check_invariants(&self.overlays);
        self.follow.check_invariants(groups);
        self.runs.check_invariants();
        let in_rows: usize = self.rows.all.iter().map(|(_, row)| row.groups.len()).sum();
        assert_eq!(
            self.names.len() + in_rows,
            self.placed.len(),
            "each placed group must have one name"
        );
        self.placed.iter().for_each(|(handle, group)| self.check_group(PlacedId(handle), group));
        let mut index = SpatialIndex::default();
        self.placed
            .iter()
            .for_each(|(handle, group)| index.insert(PlacedId(handle), &group.extent));
        assert!(self.placed_index == index, "the index of groups differs from a rebuilt one");
        self.check_colliders();
    }

    /// Checks that a placed group shows exactly what its play says, and that `Follow` tracks it.
    fn check_group(&self, id: PlacedId, group: &OwnedGroup) {
        let name = &group.def.name;
        let is_named = self.placed_named(name) == Some(id) || self.row_groups(name).contains(&id);
        assert!(is_named, "{name:?} cannot be found by its name");
        let state =
            self.follow.state_of(Owner::Placed(id)).expect("a placed group is not followed");
        state.check_against(&group.transforms);
        assert!(self.extent_of(id) == Some(group.extent), "{name:?} has outgrown its extent");

        let ids = BTreeSet::from_iter(group.transforms.iter().map(|transform| transform.id));
        assert_eq!(ids.len(), group.transforms.len(), "{name:?} has an id twice");
        assert!(group.standing.is_subset(&ids), "{name:?} lacks a planted instance");
        let is_waiting = |id: &&u64| group.on_ground().is_some() && !group.marked.contains_key(id);
        assert!(group.withheld.keys().filter(is_waiting).all(|id| !ids.contains(id)));
        if group.row().is_some() {
            assert!(self.felled_ids(name).is_disjoint(&ids), "{name:?} shows a removed instance");
        }
        if let Some(stood) = self.stand_afresh(id, Region::Around([0.0; 2]))
            && self.is_settled()
        {
            let by_id = |one: Transform| (one.id, one);
            let standing = state.authored(&group.transforms).into_iter().flat_map(|(all, _)| all);
            let stood = BTreeMap::from_iter(stood.into_iter().flatten().map(by_id));
            assert!(stood == standing.map(by_id).collect(), "{name:?} stands wrongly");
        }
        assert!(
            group.withheld.keys().filter(|id| !is_waiting(id)).eq(group.marked.keys()),
            "{name:?} withholds the wrong instances"
        );
        let none = Default::default();
        assert_eq!(self.play_of(group).is_some(), group.play.is_some(), "{name:?} lost its play");
        let play = self.play_of(group).unwrap_or(&none);
        for (id, (mark, kind)) in &group.marked {
            assert!(play.marks.get(mark) == Some(kind), "{name:?}: play has not marked {id}");
            let is_replaced = *kind == MarkKind::Uprooted && group.standing.contains(id);
            assert_eq!(ids.contains(id), is_replaced, "{name:?} shows {id}, which is removed");
        }
        let shown = play
            .planted
            .keys()
            .filter(|id| !play.felled.contains_key(id) && !group.shadowed.contains(id));
        assert!(shown.eq(&group.standing), "{name:?} does not show what play has planted");
    }

    /// Checks the colliders' reference counts and queue. In a settled world, it also compares each
    /// viewer's colliders with a new search.
    fn check_colliders(&self) {
        let colliders = &self.colliders;
        let queued = colliders.ranges.iter().filter(|(_, range)| range.is_queued);
        let mut queue = Vec::from_iter(&colliders.queue);
        queue.sort_unstable();
        let queued = BTreeSet::from_iter(queued.map(|(viewer, _)| viewer));
        assert!(queued.into_iter().eq(queue), "the collider queue is wrong");

        let (table, mut recount, mut index) =
            (&colliders.table, BTreeMap::new(), SpatialIndex::default());
        for (&viewer, range) in &colliders.ranges {
            assert!(
                range.solids.is_sorted_by(|a, b| a.0 < b.0),
                "a viewer's solids are not sorted"
            );
            let live = range.solids.iter().filter(|(_, handle)| table.all.get(*handle).is_some());
            live.for_each(|&(_, handle)| *recount.entry(handle).or_insert(0) += 1);
            range.watched.iter().for_each(|area| index.insert(viewer, area));
        }
        assert!(colliders.index == index, "the index of viewers differs from a rebuilt one");
        let counts = table.all.iter().map(|(handle, shared)| (handle, shared.viewers));
        assert!(recount == counts.collect(), "the colliders' reference counts are wrong");
        let solids = BTreeSet::from_iter(table.iter().map(|it| (&it.layer, it.instance)));
        let ids = BTreeSet::from_iter(table.iter().map(|collider| collider.id));
        assert_eq!([ids.len(), solids.len()], [recount.len(); 2], "a collider exists twice");

        for range in colliders.ranges.values().filter(|_| self.is_settled()) {
            let (area, mut count) = (SearchArea::around(range.position, 1.5 * range.meters), 0);
            _ = self.visit_near(&area, &Layers::Colliding, false, &mut |found| {
                let key = SolidKey::new(found.transform.id, layer_hash(found.layer));
                let distance = found.solid.distance(range.position);
                let own = range.solids.iter().find(|(own, _)| *own == key);
                if let Some(shared) = own.and_then(|&(_, handle)| table.all.get(handle)) {
                    assert!(shared.collider.solid == found.solid, "a collider is stale");
                    count += usize::from(distance <= area.radius);
                } else {
                    assert!(distance > range.meters, "a solid within range has no collider");
                }
            });
            let live = range.solids.iter().filter(|(_, handle)| table.all.get(*handle).is_some());
            assert_eq!(count, live.count(), "a collider has no solid within range");
        }
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use crate::*;

    /// Checks a settled world with colliders and a planted group, damages it, and checks it again.
    fn check_after(damage: impl FnOnce(&mut World)) {
        let mut rules = Rules::new(7);
        rules.meshes.push(Mesh::from_size("pine", [4.0, 12.0, 4.0]));
        rules.layers.push(Layer { radius: 20, collision: true, ..Layer::new("forest", "pine") });
        let def = WorldDef { workers: Workers::Inline, ..WorldDef::default() };
        let mut world =
            World::new(rules, Ground::flat(Default::default(), 0.0).unwrap(), def).unwrap();
        world.add_viewer(Viewer { collider_range: 9.0, ..Viewer::at([0.0; 3]) }).unwrap();
        let garden = world.add_placed(Placed::new("garden", "pine", Vec::new())).unwrap();
        world.plant(garden, &[Transform::new(1, [3.0, 0.0, 4.0])]).unwrap();
        world.settle();
        catch_unwind(AssertUnwindSafe(|| world.check_invariants(&mut ())))
            .expect("it is valid at first");
        damage(&mut world);
        world.check_invariants(&mut ());
    }

    #[test]
    #[should_panic(expected = "does not show what play has planted")]
    fn a_felled_planting_that_still_stands_is_found() {
        check_after(|world| {
            _ = world.histories.get_mut("garden").unwrap().plays[0].set_felled(1, true)
        });
    }

    #[test]
    #[should_panic(expected = "differs from its record")]
    fn a_placed_transform_that_has_left_its_record_is_found() {
        check_after(|world| {
            world.placed.values_mut().for_each(|group| group.transforms[0].position[0] += 1.0)
        });
    }

    #[test]
    #[should_panic(expected = "reference counts are wrong")]
    fn a_collider_with_a_reference_from_no_viewer_is_found() {
        check_after(|world| world.colliders.table.all.values_mut().next().unwrap().viewers += 1);
    }

    #[test]
    #[should_panic(expected = "has no collider")]
    fn a_viewer_that_moved_without_an_update_is_found() {
        check_after(|world| {
            world.colliders.ranges.values_mut().for_each(|range| range.position[0] += 9.0)
        });
    }
}
