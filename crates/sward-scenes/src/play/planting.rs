//! The steps that track, change and untrack groups and actors.

use sward::*;

use super::model::{Planted, PutOn};
use super::steps::Play;
use crate::mirror::transforms_of;

type New = (Vec<(Transform, PutOn)>, Anchor);

impl Play {
    pub(super) fn change_planting(&mut self) {
        let known = self.model.keys().nth(self.random.below(self.model.len() + 1)).copied();
        match (known, self.random.below(8)) {
            (Some(owner), 0) => self.untrack(owner),
            (Some(owner), 1..6) => self.refresh(owner),
            _ => self.track(),
        }
    }

    /// Makes instances on the unedited or the current ground, with an anchor that has been through
    /// its byte format.
    fn instances(&mut self, count: usize) -> New {
        let (spot, reach) =
            (self.random.near(self.center, 30.0), self.random.pick(&[0.0, 6.0, 55.0, 55.0]));
        let transforms = (0..count).map(|_| {
            self.next_id += self.random.pick(&[1, 1, 1 << 40]);
            let at = self.random.near(spot, reach);
            self.random.transform(self.next_id, at)
        });
        let transforms: Vec<_> = transforms.collect();
        let is_current = self.random.chance(0.4) && self.unloaded.is_empty();
        let ground = if is_current { self.world.ground() } else { &self.authored };
        let anchor = Anchor::on_current(ground, &transforms).unwrap();
        let on_ground = |t: Transform| (t, PutOn::at(ground, [t.position[0], t.position[2]]));
        (
            transforms.into_iter().map(on_ground).collect(),
            Anchor::from_bytes(&anchor.to_bytes()).unwrap(),
        )
    }

    fn track(&mut self) {
        let (kind, own) = (self.random.below(3), self.random.overrides(false));
        let count = if kind == 0 { 1 } else { self.random.pick(&[0, 5, 90, 700]) };
        let ((new, anchor), key) = (self.instances(count), self.random.bits());
        let transforms: Vec<_> = new.iter().map(|&(transform, _)| transform).collect();
        let mut def = GroupDef::for_mesh(&self.rules.follow, &own, &self.rules.meshes[0]);
        def.anchor = anchor;
        let owner = match kind {
            0 => {
                self.world
                    .follow_mut()
                    .track_actor(key, transforms[0], &def.rule, &def.anchor)
                    .unwrap();
                Owner::Actor(key)
            }
            1 => {
                self.world.follow_mut().track(key, &transforms, &def).unwrap();
                self.groups.insert(key, transforms.clone());
                Owner::Group(key)
            }
            _ => {
                let mut placed = Placed::new(key.to_string(), "a", transforms.clone());
                (placed.follow, placed.anchor) = (own, def.anchor);
                Owner::Placed(self.world.add_placed(placed).unwrap())
            }
        };
        self.mirror.host_wrote(owner, &transforms, |_| true);
        let instances = new.into_iter().map(|pair| (pair.0.id, pair)).collect();
        self.model.insert(owner, Planted { own, rule: (kind < 2).then_some(def.rule), instances });
    }

    /// Removes some instances, adds some, and moves one.
    fn refresh(&mut self, owner: Owner) {
        let is_actor = matches!(owner, Owner::Actor(_));
        let count = if is_actor { 1 } else { self.random.pick(&[0, 1, 40]) };
        let ((mut new, mut anchor), thinning) = (self.instances(count), self.random.pick(&[3, 50]));
        let new_rule = self.rules.follow.with(&self.random.overrides(false));
        let (is_new_rule, moves_one) =
            (self.random.chance(0.3), is_actor || self.random.chance(0.3));
        let planted = self.model.get_mut(&owner).unwrap();
        let mut all = transforms_of(owner, &self.world, &self.groups);

        let moved = planted.instances.keys().next().copied().filter(|_| moves_one && count > 0);
        if let Some(id) = moved {
            new.truncate(1);
            new[0].0.id = id;
            if anchor != Anchor::UNEDITED {
                anchor = Anchor::on_current(self.world.ground(), &[new[0].0]).unwrap();
            }
        }
        let stays = |id: u64| Some(id) != moved && (is_actor || !id.is_multiple_of(thinning));
        planted.instances.retain(|&id, _| stays(id));
        while let Some(slot) = all.iter().position(|transform| !stays(transform.id)) {
            _ = if self.schedule.chance(0.5) { all.swap_remove(slot) } else { all.remove(slot) };
        }
        all.extend(new.iter().map(|&(transform, _)| transform));
        planted.instances.extend(new.iter().map(|&pair| (pair.0.id, pair)));

        // A hidden actor stays hidden until the next tick.
        self.mirror.host_wrote(owner, &all, |id| !is_actor && new.iter().any(|(t, _)| t.id == id));
        match owner {
            Owner::Actor(key) => self.world.follow_mut().move_actor(key, all[0], &anchor),
            Owner::Placed(id) => self.world.refresh_placed(id, all, &anchor),
            Owner::Group(key) => {
                let all = self.groups.entry(key).insert_entry(all).into_mut();
                if is_new_rule {
                    let mut def = GroupDef::default();
                    (def.rule, def.anchor, planted.rule) = (new_rule, anchor, Some(new_rule));
                    self.world.follow_mut().register(key, all, &def)
                } else {
                    self.world.follow_mut().refresh(key, all, &anchor)
                }
            }
            _ => unreachable!(),
        }
        .unwrap();
    }

    fn untrack(&mut self, owner: Owner) {
        self.model.remove(&owner);
        let before = transforms_of(owner, &self.world, &self.groups);
        match owner {
            Owner::Actor(key) => self.world.follow_mut().untrack_actor(key),
            Owner::Placed(id) => self.world.remove_placed(id),
            Owner::Group(key) => self.world.follow_mut().untrack(key, &self.groups[&key]),
            _ => unreachable!(),
        }
        .unwrap();
        self.tick();
        if !matches!(owner, Owner::Placed(_)) {
            assert!(self.mirror.shown(owner) == before, "all is shown, and stands where it stood");
        }
    }
}
