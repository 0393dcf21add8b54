//! Groups of instances that someone put there, and that a world owns.

use std::collections::BTreeSet;
use std::ops::Range;

use super::World;
use super::saving::Key;
use crate::check::Check;
use crate::follow::Survey;
use crate::follow::verdict::Limits;
use crate::hash::Hash;
use crate::slab::Handle;
use crate::{
    Anchor, Digest, Error, FollowOverrides, FollowRule, Followed, Ground, GroupDef, GroupState,
    Layers, Mesh, Owner, Problem, Rules, Transform,
};

const NAME_IS_TAKEN: &str = "another group has this name";

/// Instances of one mesh that someone put there, such as painted foliage.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placed {
    /// What outputs and messages call it. No other group or layer may have this name.
    pub name: String,
    /// The name of one of the rules' meshes.
    pub mesh: String,
    /// Overrides the project's follow rule. The mesh's overrides come after these.
    pub follow: FollowOverrides,
    /// Where they were put. The mesh's `sink` and `ground_points` do not apply.
    pub transforms: Vec<Transform>,
    /// The ground that they were put on. Default: the unedited one.
    pub anchor: Anchor,
    /// Whether its instances have colliders. Default: false.
    pub collision: bool,
    /// Whether saves and deltas hold it, as they should what is planted during play. Default: true.
    /// A level's groups, which every machine adds for itself, are not: only their removals are.
    pub saved: bool,
}

/// Names a world's placed group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlacedId(pub(super) Handle);

impl Placed {
    /// A group on the unedited ground, with no overrides.
    pub fn new(
        name: impl Into<String>,
        mesh: impl Into<String>,
        transforms: Vec<Transform>,
    ) -> Self {
        let (name, mesh, (follow, anchor)) = (name.into(), mesh.into(), Default::default());
        Self { name, mesh, follow, transforms, anchor, collision: false, saved: true }
    }

    /// All that a world with these rules would refuse of some groups. With the ground it also
    /// warns of instances that have none under them.
    pub fn problems(groups: &[Self], rules: &Rules, ground: Option<&Ground>) -> Vec<Problem> {
        let (mut check, mut names) = (Check::default(), BTreeSet::new());
        for (index, group) in groups.iter().enumerate() {
            check.about(format!("placed[{index}]"), group.subject());
            if !names.insert(&group.name) {
                check.error("name", NAME_IS_TAKEN);
            }
            if let Err(Error::Invalid(mut problems)) = group.checked(rules) {
                for Problem { path, .. } in &mut problems {
                    *path = path.replacen("placed", &format!("placed[{index}]"), 1);
                }
                check.problems.extend(problems);
            } else if let Some(ground) = ground {
                let points = group.transforms.iter().map(Transform::on_plane);
                let (adrift, all) = (
                    ground.sample_all(points).filter(Option::is_none).count(),
                    group.transforms.len(),
                );
                if adrift > 0 {
                    let cause = "no ground under them, and will ignore edits";
                    check.warn(
                        "transforms",
                        format!("{adrift} of its {all} instances have {cause}"),
                    );
                }
            }
        }
        check.problems
    }

    fn checked(&self, rules: &Rules) -> Result<(GroupDef, Survey), Error> {
        let def = self.def(rules)?;
        let survey = self.anchor.check_with(&self.transforms);
        Ok((def, survey.map_err(|e| e.about("placed", self.subject()))?))
    }

    pub(super) fn check_is_saved(&self) -> Result<(), Error> {
        let mut check = Check::default();
        if !self.saved {
            check.about("placed", self.subject()).error(
                "saved",
                "it is not `saved`, so what is planted or uprooted in it would be lost",
            );
        }
        check.finish()
    }

    fn subject(&self) -> String {
        format!("placed group {:?}", self.name)
    }

    /// Checks all but its transforms.
    pub(super) fn def(&self, rules: &Rules) -> Result<GroupDef, Error> {
        let mut check = Check::default();
        check.about("placed", self.subject()).name("name", &self.name);
        if rules.layers.iter().any(|layer| [&layer.name, layer.key()].contains(&&*self.name)) {
            check.error("name", "a layer has this name or key");
        }
        self.follow.check("follow.", &mut check);
        let Some(mesh) = rules.mesh(&self.mesh) else {
            check.error("mesh", format!("no mesh is named {:?}", self.mesh));
            return Err(Error::Invalid(check.problems));
        };
        let def = GroupDef::for_mesh(&rules.follow, &self.follow, mesh);
        def.rule.check_not_regrow(&mut check);
        check.finish().map(|()| GroupDef { anchor: self.anchor.clone(), ..def })
    }

    /// Where each instance stands, computed from nothing, with no world. One on ground that is not
    /// loaded is as it was put.
    pub fn preview(&self, rules: &Rules, ground: &Ground) -> Result<Vec<Followed>, Error> {
        rules.validate()?;
        Ok(followed(&self.checked(rules)?.0.rule, ground, &self.anchor, self.transforms.iter()))
    }

    /// A digest of all that decides its instances, beside the ground. Add it to the
    /// [rules' own](Rules::inputs_digest), with wrapping.
    pub fn inputs_digest(&self, rules: &Rules) -> Result<u64, Error> {
        let mut digest = Digest::default();
        digest.add_placed(&self.name, &self.mesh, &self.transforms);
        let hash = self.anchor.to_bytes().into_iter().map(u64::from).fold(Hash::new(), Hash::word);
        Ok(self.checked(rules)?.0.rule.hash(hash.word(digest.to_bits())).finish())
    }
}

pub(super) fn followed<'a>(
    rule: &FollowRule,
    ground: &Ground,
    anchor: &Anchor,
    transforms: impl Iterator<Item = &'a Transform>,
) -> Vec<Followed> {
    let limits = Limits::of(rule);
    let follow = |transform: &Transform| {
        let followed = limits.apply_on(Some(ground), transform, anchor.footing(transform));
        followed.unwrap_or(Followed { transform: *transform, hidden: None })
    };
    transforms.map(follow).collect()
}

/// What the host draws of a world's placed group.
#[derive(Clone, Copy, Debug)]
pub struct PlacedGroup<'a> {
    name: &'a str,
    mesh: &'a Mesh,
    pub(super) state: GroupState<'a>,
}

impl<'a> PlacedGroup<'a> {
    /// Its name.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The mesh to draw.
    pub fn mesh(&self) -> &'a Mesh {
        self.mesh
    }

    /// The instances to draw.
    pub fn shown(&self) -> &'a [Transform] {
        &self.state.owned()[..self.state.shown()]
    }

    /// The instances that are hidden for now.
    pub fn hidden(&self) -> &'a [Transform] {
        &self.state.owned()[self.state.shown()..]
    }

    /// See [`GroupState::changed`]. The slots count through the shown instances, then the hidden.
    pub fn changed(&self, gap: usize) -> impl Iterator<Item = Range<usize>> + use<'a> {
        self.state.changed(gap)
    }

    /// See [`GroupState::authored`].
    pub fn authored(&self) -> (Vec<Transform>, Anchor) {
        self.state.authored(self.state.owned()).expect("only follow writes to a world's group")
    }

    /// See [`GroupState::bounds`].
    pub fn bounds(&self) -> [[f64; 3]; 2] {
        self.state.bounds()
    }
}

/// # Placed groups
///
/// They are followed everywhere, with or without a viewer, and told of in
/// [`follow_events`](Self::follow_events).
impl World {
    /// Takes over a group. Its instances that have been [removed](Self::remove) are left out.
    pub fn add_placed(&mut self, mut placed: Placed) -> Result<PlacedId, Error> {
        let (def, survey) = placed.checked(&self.stream.live.rules)?;
        if self.placed_named(&placed.name).is_some() {
            let mut check = Check::default();
            check.about("placed", placed.subject()).error("name", NAME_IS_TAKEN);
            check.finish()?;
        }
        let transforms = std::mem::take(&mut placed.transforms);
        let id = PlacedId(self.placed.insert(Placed { anchor: Anchor::UNEDITED, ..placed }));
        self.follow.put_placed(id, transforms, survey, &def);
        self.take_over(id);
        Ok(id)
    }

    /// Gives a group other instances. Those that are as the world has them now, shown or hidden,
    /// are untouched. Make `anchor` from just the others.
    pub fn refresh_placed(
        &mut self,
        id: PlacedId,
        transforms: Vec<Transform>,
        anchor: &Anchor,
    ) -> Result<(), Error> {
        let old = self.placed.get(id.0).ok_or(Error::StaleId)?;
        let new = Placed { transforms, anchor: anchor.clone(), ..old.clone() };
        let (def, survey) = new.checked(&self.stream.live.rules)?;
        self.follow.put_placed(id, new.transforms, survey, &def);
        self.take_over(id);
        Ok(())
    }

    /// Notes that the host has given a group all its instances, and sets the removed ones aside.
    fn take_over(&mut self, id: PlacedId) {
        let Some(placed) = self.placed.get(id.0) else { return };
        if placed.saved {
            self.ledger.note(Key::Group(placed.name.clone()));
        }
        if self.felled.contains_key(&placed.name) {
            self.replant(id, Default::default());
        }
    }

    /// Removes a group, with all its instances. Unless it is [saved](Placed::saved), their removals
    /// stay for when it is added again.
    pub fn remove_placed(&mut self, id: PlacedId) -> Result<(), Error> {
        let Placed { name, saved, .. } = self.placed.remove(id.0).ok_or(Error::StaleId)?;
        self.felled.entry(name.clone()).and_modify(|felled| felled.aside.clear());
        if saved {
            let ids = self.felled.remove(&name).into_iter().flat_map(|felled| felled.ids);
            ids.for_each(|id| self.ledger.note(Key::Felled(name.clone(), id)));
            self.ledger.note(Key::Group(name));
        }
        self.stream.solid_changes().add_everywhere();
        self.follow.drop_group(Owner::Placed(id), &[])
    }

    /// A placed group, or `None` if it has been removed.
    pub fn placed(&self, id: PlacedId) -> Option<PlacedGroup<'_>> {
        let Placed { name, mesh, .. } = self.placed.get(id.0)?;
        let state = self.follow.state_of(Owner::Placed(id))?;
        Some(PlacedGroup { name, mesh: self.stream.live.rules.mesh(mesh)?, state })
    }

    /// Every placed group, in no particular order.
    pub fn placed_groups(&self) -> impl Iterator<Item = (PlacedId, PlacedGroup<'_>)> {
        let ids = self.placed.iter().map(|(handle, _)| PlacedId(handle));
        ids.filter_map(|id| Some((id, self.placed(id)?)))
    }

    /// The placed group with a name.
    pub fn placed_named(&self, name: &str) -> Option<PlacedId> {
        self.placed
            .iter()
            .find(|(_, placed)| placed.name == name)
            .map(|(handle, _)| PlacedId(handle))
    }

    pub(super) fn placed_among(&self, layers: &Layers) -> impl Iterator<Item = PlacedId> {
        let chosen =
            self.placed.iter().filter(|(_, placed)| layers.holds(&placed.name, placed.collision));
        chosen.map(|(handle, _)| PlacedId(handle))
    }

    /// What each placed group would be under other rules.
    pub(super) fn placed_defs(&self, rules: &Rules) -> Result<Vec<(PlacedId, GroupDef)>, Error> {
        self.placed
            .iter()
            .map(|(handle, placed)| Ok((PlacedId(handle), placed.def(rules)?)))
            .collect()
    }
}
