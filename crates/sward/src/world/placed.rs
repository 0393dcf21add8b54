//! A placed group as the host gives it, and as the host draws it.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::base::check::Check;
use crate::base::hash::Hash;
use crate::follow::infer;
use crate::follow::rule::RuleLimits;
use crate::math::transform::TransformSummary;
use crate::rules::keys::KeyStruct;
use crate::{
    Anchor, Digest, Error, FollowMode, FollowOverrides, FollowRule, Followed, Ground, GroupDef,
    GroupState, Mesh, NameKind, Problem, Rules, Transform,
};

pub(super) const NAME_IS_TAKEN: &str = "another group has this name";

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
    /// The ground that they were put on. Default: [`Anchor::INFERRED`]. Where that cannot tell, a
    /// group that is not saved is on the unedited ground.
    pub anchor: Anchor,
    /// Whether its instances have colliders. Default: false.
    pub collision: bool,
    /// Whether saves and deltas hold it, so that a world that lacks it gets it, and it can be planted
    /// in. Default: true. Of a group that every machine adds for itself, they need only the removals.
    pub saved: bool,
    /// Whether its ids stay with their instances when the level is patched. If they are only row
    /// numbers, a save knows a removed instance by its place first. Default: `None`, which takes ids
    /// that count up from 0 or from 1 for row numbers, and any others for stable.
    pub stable_ids: Option<bool>,
}

impl Placed {
    /// A saved group with no overrides.
    pub fn new(
        name: impl Into<String>,
        mesh: impl Into<String>,
        transforms: Vec<Transform>,
    ) -> Self {
        let (name, mesh, (follow, anchor)) = (name.into(), mesh.into(), Default::default());
        Self {
            name,
            mesh,
            follow,
            transforms,
            anchor,
            collision: false,
            saved: true,
            stable_ids: None,
        }
    }

    pub(super) fn without_instances(&self) -> Self {
        let Self { follow, collision, saved, .. } = *self;
        let empty = Self::new(&self.name, &self.mesh, Vec::new());
        Self { follow, collision, saved, anchor: Anchor::UNEDITED, ..empty }
    }

    /// A group that is not saved is a level's, unless its heights clearly say otherwise.
    pub(super) fn or_as_a_level(&self, anchor: Result<Anchor, Error>) -> Result<Anchor, Error> {
        match anchor {
            Err(_) if !self.saved && self.anchor == Anchor::INFERRED => Ok(Anchor::UNEDITED),
            _ => anchor.map_err(|error| error.about("placed", self.subject())),
        }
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

    pub(super) fn checked(&self, rules: &Rules) -> Result<(GroupDef, TransformSummary), Error> {
        let def = self.def(rules)?;
        let summary = self.anchor.check_with(&self.transforms);
        Ok((def, summary.map_err(|e| e.about("placed", self.subject()))?))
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

    pub(super) fn subject(&self) -> String {
        format!("placed group {:?}", self.name)
    }

    /// Checks all but its transforms.
    pub(super) fn def(&self, rules: &Rules) -> Result<GroupDef, Error> {
        let mut check = Check::default();
        check.about("placed", self.subject()).name("name", &self.name);
        if rules.layers.iter().any(|layer| [&layer.name, layer.key()].contains(&&*self.name)) {
            check.error("name", "a layer has this name or key");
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

    /// Where each instance stands, computed from nothing, with no world. One on ground that is not
    /// loaded is as it was put.
    pub fn preview(&self, rules: &Rules, ground: &Ground) -> Result<Vec<Followed>, Error> {
        rules.validate()?;
        let (rule, mut anchor) = (self.checked(rules)?.0.rule, self.anchor.clone());
        if anchor == Anchor::INFERRED && rule.mode != FollowMode::Stay {
            anchor = self.or_as_a_level(infer(ground, &self.transforms))?;
        }
        Ok(followed(&rule, ground, &anchor, self.transforms.iter()))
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

/// What the host draws of a world's placed group.
#[derive(Clone, Copy, Debug)]
pub struct PlacedGroup<'a> {
    pub(super) name: &'a str,
    pub(super) mesh: &'a Mesh,
    pub(crate) transforms: &'a [Transform],
    pub(crate) state: GroupState<'a>,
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
        &self.transforms[..self.state.shown()]
    }

    /// The instances that are hidden for now.
    pub fn hidden(&self) -> &'a [Transform] {
        &self.transforms[self.state.shown()..]
    }

    /// See [`GroupState::changed`]. The slots count through the shown instances, then the hidden.
    pub fn changed(&self, gap: usize) -> impl Iterator<Item = Range<usize>> + use<'a> {
        self.state.changed(gap)
    }

    /// See [`GroupState::authored`].
    pub fn authored(&self) -> (Vec<Transform>, Anchor) {
        self.state.authored(self.transforms).expect("only follow writes to a world's group")
    }

    /// See [`GroupState::bounds`].
    pub fn bounds(&self) -> [[f64; 3]; 2] {
        self.state.bounds()
    }
}
