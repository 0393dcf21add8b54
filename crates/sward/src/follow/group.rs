//! One followed group: its records, and the border between its shown and its hidden slots.

use std::ops::Range;

use super::area::{Area, point_at};
use super::changed_slots::ChangedSlots;
use super::leaf::{Entry, Leaf};
use super::registration::Registration;
use super::scan::Source;
use super::tree::Tree;
use super::verdict::Limits;
use super::{Anchor, FollowEvent, Owner, Reason};
use crate::FollowOverrides;
use crate::FollowRule;
use crate::Transform;
use crate::base::check::Check;
use crate::math::rect::Rect;
use crate::math::transform::Pose;
use crate::math::transform::TransformSummary;
use crate::tick::revisions::Revisions;
use crate::{Error, Mesh, limits};

/// How a group is followed.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GroupDef {
    /// Its mode may not be `Regrow`.
    pub rule: FollowRule,
    /// The lowest and the highest corner of its mesh's box, in meters from the pivot. It counts
    /// only for the group's [bounds](GroupState::bounds). Default: no size.
    pub mesh_bounds: [[f64; 3]; 2],
    /// The ground that it was put on. Default: [`Anchor::INFERRED`].
    pub anchor: Anchor,
}

impl GroupDef {
    /// For instances of a mesh, with the [derived rule](FollowRule::for_mesh).
    pub fn for_mesh(defaults: &FollowRule, group: &FollowOverrides, mesh: &Mesh) -> Self {
        let rule = defaults.for_mesh(group, mesh);
        Self { rule, mesh_bounds: mesh.bounds, anchor: Anchor::INFERRED }
    }

    pub(super) fn validate(&self, transforms: &[Transform]) -> Result<TransformSummary, Error> {
        self.rule.validate_for_placing()?;
        let (mut check, most) = (Check::default(), limits::MESH_REACH);
        check.numbers("mesh_bounds", self.mesh_bounds.as_flattened(), [-most, most]);
        check.finish()?;
        self.anchor.check_with(transforms)
    }
}

/// What a host needs to draw a group.
#[derive(Clone, Copy)]
pub struct GroupState<'a>(pub(super) &'a Group);

impl<'a> GroupState<'a> {
    /// How many instances are shown. They fill the first slots. Where the host has moved hidden ones
    /// among those, that holds again once the group is [registered](FollowEvent::Registered).
    pub fn shown(&self) -> usize {
        self.0.shown
    }

    /// The slots that the current list of events has written, in rising order. Two ranges with up
    /// to `gap` slots between them come as one, since each upload has a cost of its own.
    pub fn changed(&self, gap: usize) -> impl Iterator<Item = Range<usize>> + use<'a> {
        self.0.changed.ranges(gap)
    }

    /// The lowest and highest corner of a box in the world that holds every instance's mesh,
    /// however it is turned. It grows with edits, and shrinks only at a registration or refresh.
    pub fn bounds(&self) -> [[f64; 3]; 2] {
        let TransformSummary { pivots: [low, high], largest_scale, .. } = self.0.survey;
        // A quaternion that is a little too long also scales.
        let reach = 1.02 * self.0.mesh_reach * f64::from(largest_scale);
        [low.map(|meters| meters - reach), high.map(|meters| meters + reach)]
    }

    /// The group's transforms as they were authored, slot for slot, with an anchor for all of them:
    /// what to save, or to send to a late joiner. `None` if `transforms` are not as follow left them.
    pub fn authored(&self, transforms: &[Transform]) -> Option<(Vec<Transform>, Anchor)> {
        let mut authored = (transforms.len() == self.0.survey.len).then(|| transforms.to_vec())?;
        let mut anchored = Vec::new();
        for entry in self.0.kept_entries() {
            let transform = authored.get_mut(entry.record.slot())?;
            let kept =
                entry.kept.filter(|kept| kept.mark == transform.pose().mark(transform.id))?;
            transform.set_pose(kept.authored);
            anchored.extend(entry.anchor.map(|basis| (*transform, basis)));
        }
        Some((authored, Anchor::listing(anchored)))
    }

    /// Widens a rectangle by some meters at the group's largest scale.
    pub(crate) fn padded(&self, rect: Rect, meters: f64) -> Rect {
        rect.padded(1.001 * meters * f64::from(self.0.survey.largest_scale))
    }

    /// Visits each instance that has its pivot in a rectangle, and perhaps a few more. `first_slots`
    /// is all of the group's transforms, or only the shown ones.
    #[inline]
    pub(crate) fn visit_in(
        &self,
        first_slots: &'a [Transform],
        rect: &Rect,
        mut visit: impl FnMut(&'a Transform),
    ) {
        let (Group { tree, stage, survey, .. }, area) = (self.0, Area::around(rect));
        match stage {
            _ if area.intersection(&survey.area()).is_none() => {}
            Stage::Following => tree.within(0, area, &mut |slot| {
                first_slots.get(slot).into_iter().for_each(&mut visit)
            }),
            _ => first_slots
                .iter()
                .filter(|transform| area.holds(point_at(transform.on_plane())))
                .for_each(visit),
        }
    }
}

impl std::fmt::Debug for GroupState<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GroupState").field("shown", &self.shown()).finish_non_exhaustive()
    }
}

/// The host's transforms are not as they were left.
pub(super) struct OutOfStep;

pub(super) enum Stage {
    /// Some slots have no record yet, or the hidden ones are not yet behind the shown.
    Registering(Box<Registration>),
    Following,
    OutOfStep,
}

pub(super) struct Group {
    pub(super) owner: Owner,
    pub(super) source: Option<Source>,

    pub(super) limits: Limits,
    mesh_reach: f64,
    pub(super) survey: TransformSummary,
    pub(super) stage: Stage,
    pub(super) tree: Tree,
    /// The side entries of the slots that have no record yet, the last slot first.
    pub(super) loose: Vec<Entry>,
    /// Whether it has been registered since all its instances were last asked to be judged.
    pub(super) is_new: bool,
    /// Whether the last tick that needed its transforms was not lent them.
    pub(super) is_unlent: bool,
    pub(super) shown: usize,
    /// How many records are marked as hidden, and how many have a side entry.
    pub(super) hidden: usize,
    pub(super) kept: usize,
    pub(super) changed: ChangedSlots,
    /// For a world's group: changes to each block of slots, for the draw layer.
    pub(super) revisions: Revisions,
    /// Those that earlier blocking calls have changed, which the next tick gives again.
    pub(super) held_back: Option<Box<ChangedSlots>>,
    /// Whether the current list of events says that it has changed.
    pub(super) announced: bool,
}

impl TransformSummary {
    pub(super) fn area(&self) -> Area {
        let [min, max] = self.pivots.map(|[x, _, z]| [x, z]);
        Area::around(&Rect { min, max })
    }
}

impl Group {
    /// A group that has yet to be [restarted](Self::restart), with the side entries of any
    /// instances that it may know from before.
    pub(super) fn new(owner: Owner, survey: TransformSummary, loose: Vec<Entry>) -> Self {
        Self {
            owner,
            source: None,

            limits: Limits::of(&FollowRule::default()),
            mesh_reach: 0.0,
            survey,
            stage: Stage::OutOfStep,
            tree: Tree::new(survey.area()),
            loose,
            is_new: true,
            is_unlent: false,
            shown: survey.len,
            hidden: 0,
            kept: 0,
            changed: ChangedSlots::default(),
            revisions: Revisions::default(),
            held_back: None,
            announced: false,
        }
    }

    /// The entries of the instances that are moved, hidden or anchored.
    pub(super) fn kept_entries(&self) -> impl Iterator<Item = Entry> {
        self.tree.leaves.iter().flat_map(Leaf::kept_entries).chain(self.loose.iter().copied())
    }

    pub(super) fn define(&mut self, def: &GroupDef) {
        let [low, high] = def.mesh_bounds;
        let [x, y, z] = [0, 1, 2].map(|axis| low[axis].abs().max(high[axis].abs()));
        (self.limits, self.mesh_reach) = (Limits::of(&def.rule), (x * x + y * y + z * z).sqrt());
    }

    /// Hides or restores the instance of a record, across the border between the two kinds.
    pub(super) fn flip(
        &mut self,
        (leaf, index): (usize, usize),
        (last_pose, hide): (Pose, Option<Reason>),
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) -> Result<(), OutOfStep> {
        let (owner, slot) = (self.owner, self.tree.leaves[leaf].records[index].slot());
        let border = self.shown - usize::from(hide.is_some());
        let transform = transforms[slot];
        if slot != border {
            let other = self.tree.record_mut(&transforms[border], border).ok_or(OutOfStep)?;
            other.set(slot, hide.is_none());
        }
        self.tree.leaves[leaf].records[index].set(border, hide.is_some());
        match hide {
            Some(reason) => {
                let transform = transform.in_pose(last_pose);
                events.push(FollowEvent::Hidden { owner, slot: slot as u32, transform, reason });
                self.trade(border, slot, transforms, events);
                (self.shown, self.hidden) = (border, self.hidden + 1);
            }
            None => {
                self.trade(slot, border, transforms, events);
                let (slot, reason) = (border as u32, Reason::Fit);
                events.push(FollowEvent::Restored { owner, slot, transform, reason });
                self.changed.add(border);
                (self.shown, self.hidden) = (border + 1, self.hidden - 1);
            }
        }
        Ok(())
    }

    /// Moves a transform into the slot of a hidden one, and that into its own.
    pub(super) fn trade(
        &mut self,
        from: usize,
        to: usize,
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) {
        if from != to {
            let (owner, id) = (self.owner, transforms[from].id);
            events.push(FollowEvent::SlotChanged { owner, id, from: from as u32, to: to as u32 });
            transforms.swap(from, to);
            self.changed.add(from);
            self.changed.add(to);
        }
    }

    /// Tells of each hidden instance that it is shown again, where it is.
    pub(super) fn restore_all(&mut self, transforms: &[Transform], events: &mut Vec<FollowEvent>) {
        if self.hidden == 0 || transforms.is_empty() {
            return;
        }
        let (owner, reason) = (self.owner, Reason::Untracked);
        let mut slots = self.reconcile(transforms, &Anchor::UNEDITED).hidden_slots;
        slots.sort_unstable();
        events.extend(slots.into_iter().map(|slot| FollowEvent::Restored {
            owner,
            slot,
            transform: transforms[slot as usize],
            reason,
        }));
    }
}
