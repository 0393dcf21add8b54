//! Answers questions about the instances of rows and of groups on the ground, whether or not they
//! stand in the world yet.

use crate::math::Rect;
use crate::scatter::{NoFooting, Spot, Stance};
use crate::world::{HeightFrom, RunKey, RunOwner, followed};
use crate::{Anchor, Error, Followed, Layers, PlacedId, Region, Transform, World};

/// An instance that is not removed, with what it takes to stand it.
pub(crate) struct GroupSpot<'a> {
    pub(crate) group: PlacedId,
    pub(crate) spot: Spot,
    stance: &'a Stance,
}

fn is_in(region: Region, &Transform { position: [x, _, z], .. }: &Transform) -> bool {
    match region {
        Region::Rect([x0, z0, x1, z1]) => (x0..x1).contains(&x) && (z0..z1).contains(&z),
        Region::Around(_) => true,
    }
}

impl World {
    /// Finds an instance of a row or of a group on the ground, unless it is removed.
    pub(crate) fn spot_named(&self, name: &str, id: u64) -> Option<GroupSpot<'_>> {
        let Some(row) = self.rows.named(name) else {
            return self.spot_in_group(self.placed_named(name)?, id);
        };
        let spot = row.plan.spot(id).filter(|_| !self.felled_test(name)(id))?;
        Some(GroupSpot {
            group: row.groups[spot.mesh],
            spot,
            stance: &row.plan.meshes[spot.mesh].1,
        })
    }

    fn spot_in_group(&self, group: PlacedId, id: u64) -> Option<GroupSpot<'_>> {
        let (owned, state) =
            self.with_state(group).filter(|(it, _)| !it.marked.contains_key(&id))?;
        let stance = &owned.on_ground()?.stance;
        let given = owned.authored_one(state, id).or_else(|| owned.withheld.get(&id).copied())?;
        Some(GroupSpot { group, spot: Spot::at(given.transform), stance })
    }

    /// Lists the instances of a run that are not removed, if it is among `layers`.
    pub(crate) fn spots_of(&self, key: RunKey, layers: &Layers) -> Vec<GroupSpot<'_>> {
        let spots = || match key.owner {
            RunOwner::Row(handle) => {
                let row = self.rows.all.get(handle)?;
                let (plan, name) = (&row.plan, &row.plan.row.name);
                layers.includes(name, plan.row.collision).then_some(())?;
                let is_felled = self.felled_test(name);
                let spots = plan.spots_of(key.number).filter(|spot| !is_felled(spot.transform.id));
                Some(Vec::from_iter(spots.map(|spot| GroupSpot {
                    group: row.groups[spot.mesh],
                    spot,
                    stance: &plan.meshes[spot.mesh].1,
                })))
            }
            RunOwner::Placed(group) => {
                let owned = self.placed.get(group.0)?;
                layers.includes(&owned.def.name, owned.def.collision).then_some(())?;
                let ids = &owned.on_ground()?.runs.get(key.number as usize)?.ids;
                Some(ids.iter().filter_map(|&id| self.spot_in_group(group, id)).collect())
            }
        };
        spots().unwrap_or_default()
    }

    /// Fails if an instance is missing from its group only because it has not been stood there yet.
    pub(crate) fn check_stands(&self, one: &GroupSpot<'_>) -> Result<(), Error> {
        let GroupSpot { group, spot, stance } = one;
        if let Some((owned, state)) = self.with_state(*group)
            && let Some(slot) = state.slot_of(spot.transform.id)
            && owned.transforms[slot].on_plane() == spot.transform.on_plane()
        {
            return Ok(());
        }
        match spot.stand(stance, &self.ground) {
            Ok(_) => Err(Error::NotResident),
            Err(NoFooting::NotLoaded) => Err(Error::MissingGround),
            Err(NoFooting::NoGround) => Ok(()),
        }
    }

    /// Does the same for every instance that may touch a rectangle.
    pub(crate) fn check_all_stand(&self, rect: &Rect, layers: &Layers) -> Result<(), Error> {
        let spots = self.runs.unfinished_near(rect).flat_map(|key| self.spots_of(key, layers));
        let mut near = spots.filter(|one| one.spot.bounds(one.stance).touches(rect));
        near.try_for_each(|one| self.check_stands(&one))
    }

    /// Computes where any group's instances in a region stand, from scratch. It also says whether
    /// some are left out because their ground is not loaded.
    pub(crate) fn follow_afresh(
        &self,
        id: PlacedId,
        region: Region,
    ) -> Result<(Vec<Followed>, bool), Error> {
        let (rule, stood) =
            (self.follow_def(id).ok_or(Error::StaleId)?.rule, self.stand_afresh(id, region));
        let lacks_ground =
            stood.as_ref().is_some_and(|all| all.contains(&Err(NoFooting::NotLoaded)));
        let stood = stood.map(|all| (all.into_iter().flatten().collect(), Anchor::UNEDITED));
        let (transforms, anchor) = stood.or_else(|| self.standing_in(id)).ok_or(Error::StaleId)?;
        let inside = transforms.iter().filter(|one| is_in(region, one));
        Ok((followed(&rule, &self.followed_ground(), &anchor, inside), lacks_ground))
    }

    /// Stands a group's instances in a region from scratch, except the removed ones. It returns
    /// `None` if the group neither belongs to a row nor stands on the ground.
    pub(crate) fn stand_afresh(
        &self,
        id: PlacedId,
        region: Region,
    ) -> Option<Vec<Result<Transform, NoFooting>>> {
        let (owned, state) = self.with_state(id)?;
        Some(match &owned.height_from {
            HeightFrom::AsPut => return None,
            HeightFrom::OnGround(on_ground) => {
                let all = owned.first_instances(state).into_iter().map(|one| one.transform);
                let all =
                    all.filter(|one| is_in(region, one) && !owned.marked.contains_key(&one.id));
                all.map(|one| on_ground.stance.stand(&one, &self.ground)).collect()
            }
            HeightFrom::Row(plan) => {
                let rect = if let Region::Rect(_) = region { region.rect() } else { Rect::WORLD };
                let is_felled = self.felled_test(&plan.row.name);
                let spots = plan.spots_near(rect).filter(|Spot { mesh, transform, .. }| {
                    plan.meshes[*mesh].0.name == owned.def.mesh
                        && is_in(region, transform)
                        && !is_felled(transform.id)
                });
                spots.map(|spot| plan.stand(&spot, &self.ground)).collect()
            }
        })
    }
}
