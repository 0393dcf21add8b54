//! The placed groups and rows that a layer avoids or grows near.

use std::sync::Arc;

use crate::base::Hash;
use crate::math::{Rect, Silhouette};
use crate::rules::MeshesByName;
use crate::scatter::rows::RowPlan;
use crate::scatter::stance::Stance;
use crate::{NeighborGroup, Rules, Solid};

enum Members {
    /// The group, the solid of its mesh, and how far that reaches.
    Placed(NeighborGroup, Solid, f64),
    Row(Box<RowPlan>),
}

/// The outlines of all the instances of a placed group or a row. They do not depend on the ground.
pub(crate) struct Outlines {
    members: Members,
    /// A hash of the meshes' solids.
    solids: u64,
}

impl Outlines {
    /// Returns `None` if the valid rules have no row and no neighbor group of that name.
    pub(super) fn named(rules: &Rules, meshes: &MeshesByName<'_>, name: &str) -> Option<Self> {
        if let Some(row) = rules.row(name) {
            let plan = Box::new(RowPlan::new(rules, meshes, row));
            let solids =
                plan.meshes.iter().fold(Hash::new(), |hash, (it, _)| it.solid().hash(hash));
            return Some(Self { members: Members::Row(plan), solids: solids.finish() });
        }
        let group = rules.neighbor_group(name)?;
        let mesh = meshes.get(group.mesh())?;
        let members = Members::Placed(group.clone(), mesh.solid(), Stance::of(mesh).reach(1.0));
        Some(Self { members, solids: mesh.solid().hash(Hash::new()).finish() })
    }

    fn hash(&self) -> u64 {
        let instances = match &self.members {
            Members::Placed(group, ..) => group.digest(),
            Members::Row(plan) => plan.hash().finish(),
        };
        Hash::new().word(self.solids).word(instances).finish()
    }

    /// Visits each outline that touches a rectangle, and perhaps a few more.
    pub(in crate::scatter) fn visit(&self, rect: &Rect, mut visit: impl FnMut(Silhouette)) {
        match &self.members {
            Members::Placed(group, solid, reach) => {
                group.visit(rect, *reach, |one, _| visit(Silhouette::of(&solid.placed(one))));
            }
            Members::Row(plan) => {
                plan.spots_near(*rect)
                    .for_each(|spot| visit(Silhouette::of(&plan.solid_of(&spot))));
            }
        }
    }

    /// A hash of the outlines that [`visit`](Self::visit) visits, or zero if there are none.
    pub(in crate::scatter) fn fingerprint(&self, rect: &Rect) -> u64 {
        let mut sum = 0u64;
        let mut add = |hash: u64| sum = sum.wrapping_add(hash);
        match &self.members {
            Members::Placed(group, _, reach) => group.visit(rect, *reach, |_, hash| add(hash)),
            Members::Row(plan) => {
                plan.visit_runs(rect, |track, run| add(plan.run_hash(track, run)))
            }
        }
        if sum == 0 { 0 } else { Hash::new().word(self.solids).word(sum).finish() }
    }
}

/// An entry of `avoid` or `near` that names a placed group or a row.
pub(crate) struct OtherGroup {
    pub(crate) name: String,
    pub(crate) outlines: Arc<Outlines>,
    /// The distance that the rule states, in meters.
    pub(crate) distance: f64,
    /// Whether the entry is one of `near`.
    pub(crate) attracts: bool,
}

impl OtherGroup {
    /// A hash of the entry without the outlines, so that moving one changes only the chunks near it.
    pub(super) fn rule_hash(&self) -> u64 {
        Hash::new().text(&self.name).numbers(&[self.distance]).finish()
    }

    pub(super) fn whole_hash(&self) -> u64 {
        Hash::new().text(&self.name).word(self.outlines.hash()).finish()
    }
}
