//! A placed group as the host defines it, and as the host reads it for drawing.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use crate::base::{Check, Hash};
use crate::follow::infer;
use crate::follow::rule::RuleLimits;
use crate::math::TransformSummary;
use crate::rules::keys::KeyStruct;
use crate::scatter::{NoFooting, RowPlan, Stance};
use crate::{
    Anchor, Digest, Error, Fade, FollowMode, FollowOverrides, FollowRule, Followed, Ground,
    GroupDef, GroupState, Mesh, MeshSurface, NameKind, NeighborGroup, Problem, Row, Rules, Shadow,
    Tint, Transform, Triangles,
};

pub(super) const NAME_IS_TAKEN: &str = "another group has this name";

/// The definition of a placed group: instances of one mesh that someone positioned, such as painted
/// foliage. Pass it to [`World::add_placed`](crate::World::add_placed).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placed {
    /// Its name in calls, outputs and messages. No other group or layer may have this name.
    pub name: String,
    /// The name of one of the rules' meshes.
    pub mesh: String,
    /// Overrides the rules' default follow rule. The mesh's overrides are applied on top of these.
    pub follow: FollowOverrides,
    /// Where the instances were put. The mesh's `sink` and `ground_points` apply only with
    /// `on_ground`.
    pub transforms: Vec<Transform>,
    /// Whether the instances stand on the authored ground as scattered ones do. Their own heights
    /// and the `anchor` are then ignored, and one that has no ground under it is left out.
    ///
    /// In a group that is not [`saved`](Self::saved), each instance appears once its ground is
    /// loaded. A saved group gets its heights when you add it, so its ground must be loaded by then.
    /// Default: false.
    pub on_ground: bool,
    /// The ground that they were put on. Default: [`Anchor::INFERRED`]. If that is ambiguous and
    /// the group is not `saved`, it counts as put on the unedited ground.
    pub anchor: Anchor,
    /// Whether its instances have colliders. Default: false.
    pub collision: bool,
    /// Whether saves and deltas contain the group itself, so that a world that lacks it gets it.
    /// You can plant only in a saved group. Turn this off for a group that every machine adds for
    /// itself, and saves store only its removals. Default: true.
    pub saved: bool,
    /// Whether each instance keeps its id when the level is patched. If the ids are only row
    /// numbers, a save recognizes a removed instance by its position first. Default: `None`, which
    /// treats ids that count up from 0 or 1 as row numbers, and any others as stable.
    pub stable_ids: Option<bool>,
}

impl Placed {
    /// Defines a saved group with no overrides and no collision.
    pub fn new(
        name: impl Into<String>,
        mesh: impl Into<String>,
        transforms: Vec<Transform>,
    ) -> Self {
        let (name, mesh, (follow, anchor)) = (name.into(), mesh.into(), Default::default());
        let (on_ground, collision, saved, stable_ids) = (false, false, true, None);
        Self { name, mesh, follow, transforms, on_ground, anchor, collision, saved, stable_ids }
    }

    pub(super) fn without_instances(&self) -> Self {
        let Self { follow, on_ground, collision, saved, .. } = *self;
        let empty = Self::new(&self.name, &self.mesh, Vec::new());
        Self { follow, on_ground, collision, saved, anchor: Anchor::UNEDITED, ..empty }
    }

    /// Falls back to the unedited ground if the anchor of an unsaved group could not be inferred,
    /// since such a group is part of the level. Any other error gets the group's name.
    pub(super) fn or_as_a_level(&self, anchor: Result<Anchor, Error>) -> Result<Anchor, Error> {
        match anchor {
            Err(_) if !self.saved && self.anchor == Anchor::INFERRED => Ok(Anchor::UNEDITED),
            _ => anchor.map_err(|error| error.about("placed", self.subject())),
        }
    }

    /// Lists every problem for which a world with these rules would refuse the groups. If you pass
    /// the ground, it also warns about instances that have no ground under them.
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
                let (adrift, result) = match group.stood(rules, ground) {
                    Some(all) => {
                        (all.filter(|one| *one == Err(NoFooting::NoGround)).count(), "are left out")
                    }
                    None => (
                        ground.sample_all(points).filter(Option::is_none).count(),
                        "will ignore edits",
                    ),
                };
                let all = group.transforms.len();
                if adrift > 0 {
                    let cause = format!("no ground under them, and {result}");
                    let message = format!("{adrift} of its {all} instances have {cause}");
                    check.warn("transforms", message);
                }
            }
        }
        check.problems
    }

    /// Stands each valid instance, if the group is on the ground.
    fn stood(
        &self,
        rules: &Rules,
        ground: &Ground,
    ) -> Option<impl Iterator<Item = Result<Transform, NoFooting>>> {
        let stance = Stance::of(rules.mesh(&self.mesh).filter(|_| self.on_ground)?);
        Some(self.transforms.iter().map(move |one| stance.stand(one, ground)))
    }

    /// Turns a valid saved group that is on the ground into one that has heights of its own.
    pub(super) fn with_heights(self, rules: &Rules, ground: &Ground) -> Result<Self, Error> {
        let all = self.stood(rules, ground).into_iter().flatten();
        let transforms = all.filter(|one| *one != Err(NoFooting::NoGround));
        let transforms = transforms.collect::<Result<_, _>>().map_err(|_| Error::MissingGround)?;
        Ok(Self { transforms, on_ground: false, anchor: Anchor::UNEDITED, ..self })
    }

    /// Checks the whole definition, including the transforms and the anchor.
    pub(super) fn checked(&self, rules: &Rules) -> Result<(GroupDef, TransformSummary), Error> {
        Ok((self.def(rules)?, self.checked_transforms()?))
    }

    pub(super) fn checked_transforms(&self) -> Result<TransformSummary, Error> {
        self.anchor.check_with(&self.transforms).map_err(|e| e.about("placed", self.subject()))
    }

    pub(super) fn check_is_saved(&self) -> Result<(), Error> {
        let mut check = Check::default();
        if !self.saved {
            let cause = "it is not `saved`, so what is planted or uprooted in it would be lost";
            check.about("placed", self.subject()).error("saved", cause);
        }
        check.finish()
    }

    pub(super) fn as_neighbor(&self) -> Result<NeighborGroup, Error> {
        let group = NeighborGroup::new(&self.name, &self.mesh, &self.transforms);
        group.map_err(|error| error.about("placed", self.subject()))
    }

    pub(super) fn subject(&self) -> String {
        format!("placed group {:?}", self.name)
    }

    /// Checks everything but the transforms, and returns the settings that `Follow` needs.
    pub(super) fn def(&self, rules: &Rules) -> Result<GroupDef, Error> {
        let mut check = Check::default();
        check.about("placed", self.subject()).name("name", &self.name);
        if rules.layers.iter().any(|layer| [&layer.name, layer.key()].contains(&&*self.name)) {
            check.error("name", "a layer has this name or key");
        }
        if rules.row(&self.name).is_some() {
            check.error("name", "a row has this name");
        }
        self.follow.check_keys("follow.", &mut check);
        let Some(mesh) = rules.mesh(&self.mesh) else {
            check.unknown_name("mesh", NameKind::Mesh, &self.mesh);
            return Err(Error::Invalid(check.problems));
        };
        let def = GroupDef::for_mesh(&rules.follow, &self.follow, mesh);
        def.rule.check_not_regrow(&mut check);
        check.finish().map(|()| GroupDef { anchor: self.anchor.clone(), ..def })
    }

    /// Computes where each instance stands, from scratch and with no world. An instance on ground
    /// that is not loaded stays as it was put, or is left out if the group is `on_ground`.
    pub fn preview(&self, rules: &Rules, ground: &Ground) -> Result<Vec<Followed>, Error> {
        rules.validate()?;
        let (rule, mut anchor) = (self.checked(rules)?.0.rule, self.anchor.clone());
        if let Some(all) = self.stood(rules, ground) {
            let standing = Vec::from_iter(all.flatten());
            return Ok(followed(&rule, ground, &Anchor::UNEDITED, standing.iter()));
        } else if anchor == Anchor::INFERRED && rule.mode != FollowMode::Stay {
            anchor = self.or_as_a_level(infer(ground, &self.transforms))?;
        }
        Ok(followed(&rule, ground, &anchor, self.transforms.iter()))
    }

    /// Makes a [surface](MeshSurface) of each instance, for the rules' `surfaces`. `triangles` is the
    /// shape of the group's mesh. A world moves these surfaces with their instances.
    ///
    /// A group that is `on_ground` gets its heights from `ground`, which must be loaded.
    pub fn surfaces(
        &self,
        name: &str,
        triangles: &Triangles,
        rules: &Rules,
        ground: &Ground,
    ) -> Result<Vec<MeshSurface>, Error> {
        self.checked(rules)?;
        let stood = self.on_ground.then(|| self.clone().with_heights(rules, ground)).transpose()?;
        let surface = |one: &Transform| MeshSurface {
            placed: Some((self.name.clone(), one.id)),
            ..MeshSurface::new(name, triangles.clone()).at(one)
        };
        Ok(stood.as_ref().unwrap_or(self).transforms.iter().map(surface).collect())
    }

    /// Returns a hash of everything but the ground that decides where its instances stand. Combine
    /// it with [`Rules::inputs_digest`] by a wrapping addition.
    pub fn inputs_digest(&self, rules: &Rules) -> Result<u64, Error> {
        let mut digest = Digest::default();
        digest.add_placed(&self.name, &self.mesh, &self.transforms);
        let hash = self.anchor.to_bytes().into_iter().map(u64::from).fold(Hash::new(), Hash::word);
        let hash = self.checked(rules)?.0.rule.hash(hash.word(digest.to_bits()));
        let stance = rules.mesh(&self.mesh).filter(|_| self.on_ground).map(Stance::of);
        Ok(stance.map_or(hash, |stance| stance.hash(hash)).finish())
    }
}

impl Rules {
    /// Replaces the [neighbor groups](Self::neighbor_groups) with those of `placed` that a layer names
    /// in its `avoid` or `near`. Call it again after you change those lists, or move an instance.
    ///
    /// ```
    /// use sward::{Layer, Mesh, Neighbor, Placed, Rules, Transform};
    ///
    /// let village = Placed::new("village", "hut", vec![Transform::new(0, [8.0, 0.0, 3.0])]);
    /// let mut grass = Layer::new("grass", "tuft");
    /// grass.avoid.push(Neighbor::new("village", 0.0));
    ///
    /// let mut rules = Rules::new(7);
    /// rules.meshes = vec![Mesh::from_size("tuft", [0.3; 3]), Mesh::from_size("hut", [5.0; 3])];
    /// rules.layers.push(grass);
    /// rules.set_neighbor_groups([&village])?;
    /// rules.validate()?;
    /// # Ok::<(), sward::Error>(())
    /// ```
    pub fn set_neighbor_groups<'a>(
        &mut self,
        placed: impl IntoIterator<Item = &'a Placed>,
    ) -> Result<(), Error> {
        let entries = self.layers.iter().flat_map(|layer| layer.neighbors());
        let named = BTreeSet::from_iter(entries.map(|(_, _, entry)| &entry.layer));
        let groups = placed.into_iter().filter(|group| named.contains(&group.name));
        self.neighbor_groups = groups.map(Placed::as_neighbor).collect::<Result<_, _>>()?;
        Ok(())
    }
}

/// Applies the follow rule to each transform from scratch.
pub(crate) fn followed<'a>(
    rule: &FollowRule,
    ground: &Ground,
    anchor: &Anchor,
    transforms: impl Iterator<Item = &'a Transform>,
) -> Vec<Followed> {
    let limits = RuleLimits::of(rule);
    let follow = |transform: &Transform| {
        let followed = limits.apply_on(Some(ground), transform, anchor.base(transform));
        followed.unwrap_or(Followed { transform: *transform, hidden: None })
    };
    transforms.map(follow).collect()
}

/// A view of one of a world's placed groups, with what you need to draw it.
#[derive(Clone, Copy, Debug)]
pub struct PlacedGroup<'a> {
    pub(super) name: &'a str,
    pub(super) mesh: &'a Mesh,
    pub(crate) row: Option<&'a Arc<RowPlan>>,
    pub(crate) transforms: &'a [Transform],
    pub(crate) state: GroupState<'a>,
}

impl<'a> PlacedGroup<'a> {
    /// Its name. The groups of a row all have the row's name.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The mesh to draw.
    pub fn mesh(&self) -> &'a Mesh {
        self.mesh
    }

    /// The row that it belongs to, if it does.
    pub fn row(&self) -> Option<&'a Row> {
        Some(&self.row?.row)
    }

    /// The distances over which its instances fade out. Only a row's can.
    pub fn fade(&self) -> Option<Fade> {
        self.row()?.fade
    }

    /// Its shadow settings, which are the defaults unless it belongs to a row.
    pub fn shadow(&self) -> Shadow {
        self.row().map(|row| row.shadow).unwrap_or_default()
    }

    /// How its instances are colored. Only a row's can be.
    pub fn tint(&self) -> Option<&'a Tint> {
        self.row()?.tint.as_ref()
    }

    /// The instances to draw. Sward chooses their order, so that neighbors have nearby slots.
    pub fn shown(&self) -> &'a [Transform] {
        &self.transforms[..self.state.shown()]
    }

    /// The instances that the follow rule hides at the moment.
    pub fn hidden(&self) -> &'a [Transform] {
        &self.transforms[self.state.shown()..]
    }

    /// The dirty ranges, as in [`GroupState::changed`]. Slots count through the shown instances
    /// first, and then the hidden ones.
    pub fn changed(&self, gap: usize) -> impl Iterator<Item = Range<usize>> + use<'a> {
        self.state.changed(gap)
    }

    /// The transforms as they were put, with their anchor. See [`GroupState::authored`].
    pub fn authored(&self) -> (Vec<Transform>, Anchor) {
        self.state.authored(self.transforms).expect("only follow writes to a world's group")
    }

    /// How far from its pivot the solid of any of its instances may reach.
    pub(super) fn solid_reach(&self) -> f64 {
        let [across, up] = self.mesh.solid().reach();
        1.001 * (across * across + up * up).sqrt() * self.state.largest_scale()
    }

    /// A box around every instance, in world coordinates. See [`GroupState::bounds`].
    pub fn bounds(&self) -> [[f64; 3]; 2] {
        self.state.bounds()
    }
}
