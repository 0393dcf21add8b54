//! The calls that track everything in a level from one list.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::base::Check;
use crate::follow::{LevelSource, TransformSource};
use crate::{
    Anchor, Error, Follow, FollowEvent, FollowRule, GroupDef, Groups, LevelItem, LevelItemKind,
    Owner, Transform,
};

/// # Levels
impl Follow {
    /// Registers all of a level's foliage, and every item that has the [`FOLLOW_TAG`](crate::FOLLOW_TAG), as authored
    /// on the unedited ground. If `object` is given, it looks only at that object's items. Returns
    /// how many items are followed.
    ///
    /// You can scan a level again. An item that is as `Follow` left it keeps its authored position,
    /// and the anchor of one that has moved is [inferred](Anchor::INFERRED). An item that an
    /// earlier scan found and this one does not is untracked.
    ///
    /// All levels share one set of keys. An item belongs to the last scan that found its key.
    pub fn scan(
        &mut self,
        level: u64,
        object: Option<u64>,
        items: &[LevelItem<'_>],
        defaults: &FollowRule,
    ) -> Result<usize, Error> {
        let in_scope = |key: u64| object.is_none_or(|object| object == key);
        let (mut owners, mut valid) = (BTreeSet::new(), Vec::new());
        for (index, item) in items.iter().enumerate() {
            if in_scope(item.object) && item.is_followed() {
                let mut def = GroupDef {
                    rule: defaults.for_actor(&item.follow, item.mesh),
                    mesh_bounds: item.mesh.map_or([[0.0; 3]; 2], |mesh| mesh.bounds),
                    anchor: Anchor::UNEDITED,
                    moved_events: true,
                };
                let about = |e: Error| e.about(format!("items[{index}]"), format!("item {index}"));
                if !owners.insert(item.owner()) {
                    let cause = format!("an earlier item has the key {} too", item.key);
                    return Check::refuse("key", cause).map_err(about);
                }
                let summary = def.validate(transforms_of(item)).map_err(about)?;
                def.anchor = self.anchor_in_scan(item, &def.rule).map_err(about)?;
                valid.push((item, summary, def));
            }
        }

        let listed = LazyCell::new(|| BTreeMap::from_iter(items.iter().map(|i| (i.owner(), i))));
        for owner in self.found_in(level, object).into_iter().filter(|o| !owners.contains(o)) {
            self.untrack_either(owner, listed.get(&owner).map_or(&[], |item| transforms_of(item)));
        }
        for (item, summary, def) in &valid {
            let (owner, source) = (item.owner(), (level, item.object));
            let earlier = if let LevelItemKind::Actor(transform) = item.kind {
                let known = self.handle(owner).ok().and_then(|handle| self.actors.get_mut(handle));
                let is_unchanged = known.is_some_and(|actor| actor.restyle(&transform));
                let place = (!is_unchanged).then_some((transform, &def.anchor));
                self.put_actor(item.key, Some(&def.rule), place)
                    .and_then(|a| a.source.replace(source))
            } else {
                let group = self.put_group(owner, transforms_of(item), *summary, &def.anchor);
                group.define(def);
                group.source.replace(source)
            };
            if let Some(earlier) = earlier {
                self.found.remove(&(earlier, Some(owner)));
            }
            self.found.insert((source, Some(owner)));
        }
        Ok(valid.len())
    }

    fn anchor_in_scan(&self, item: &LevelItem<'_>, rule: &FollowRule) -> Result<Anchor, Error> {
        let Ok(handle) = self.handle(item.owner()) else { return Ok(Anchor::UNEDITED) };
        if let LevelItemKind::Actor(transform) = &item.kind
            && self.actors.get(handle).is_some_and(|actor| actor.is_unchanged(transform))
        {
            return Ok(Anchor::UNEDITED);
        }
        self.anchor_for(Some(item.owner()), transforms_of(item), &Anchor::INFERRED, rule.mode)
    }

    /// [Untracks](Self::untrack) everything that scans have found in a level, and returns the
    /// number of items. The hidden instances of the groups that you pass are restored first.
    pub fn drop_level(&mut self, level: u64, groups: &mut impl Groups) -> usize {
        let owners = self.found_in(level, None);
        for &owner in &owners {
            let transforms = groups.transforms_of(owner);
            self.untrack_either(owner, transforms.map_or(&[], |transforms| transforms));
        }
        owners.len()
    }

    fn found_in(&self, level: u64, object: Option<u64>) -> Vec<Owner> {
        let from_first = self.found.range(((level, object.unwrap_or(0)), None)..);
        let found = from_first
            .take_while(|(from, _)| from.0 == level && object.is_none_or(|key| key == from.1));
        found.filter_map(|&(_, owner)| owner).collect()
    }

    /// Finishes untracking a group or an actor, and queues its `Untracked` event.
    pub(super) fn forget(&mut self, owner: Owner, source: Option<LevelSource>) {
        if let Some(source) = source {
            self.found.remove(&(source, Some(owner)));
        }
        self.pending_events.push(FollowEvent::Untracked(owner));
        self.is_quiet = false;
    }

    fn untrack_either(&mut self, owner: Owner, transforms: &[Transform]) {
        let untracked = match owner {
            Owner::Actor(key) => self.untrack_actor(key),
            _ => self.drop_group(owner, transforms),
        };
        debug_assert!(untracked.is_ok());
    }
}

fn transforms_of<'a>(item: &'a LevelItem<'_>) -> &'a [Transform] {
    match &item.kind {
        LevelItemKind::Foliage(transforms) | LevelItemKind::Instances(transforms) => transforms,
        LevelItemKind::Actor(transform) => std::slice::from_ref(transform),
    }
}
