//! A placed group whose slow work has been done ahead, so that adding it takes almost no time.

use std::collections::BTreeMap;

use super::{LevelInstances, OnGround, PlacedRun, are_numbered};
use crate::base::Check;
use crate::follow::{Anchored, IndexedGroup};
use crate::math::TransformSummary;
use crate::{Anchor, Error, Placed, Transform};

/// A group of a level that has been checked, sorted and indexed, and is ready for
/// [`World::add_prepared`](crate::World::add_prepared).
///
/// Making one takes time in proportion to its size, but needs no world. So make it on the thread that
/// loads your level.
///
/// ```
/// # use sward::*;
/// # let mut rules = Rules::new(7);
/// # rules.meshes.push(Mesh::from_size("pine", [4.0, 12.0, 4.0]));
/// let mut world = World::new(rules, Ground::flat(Default::default(), 0.0)?, WorldDef::default())?;
/// let loader = std::thread::spawn(|| {
///     let row = (0..1000).map(|id| Transform::new(id, [5.0 * id as f64, 0.0, 0.0]));
///     let mut avenue = Placed::new("avenue", "pine", row.collect());
///     avenue.saved = false;
///     PreparedGroup::new(avenue)
/// });
/// let avenue = world.add_prepared(loader.join().unwrap()?)?;
/// assert_eq!(world.placed(avenue).unwrap().shown().len(), 1000);
/// # Ok::<(), sward::Error>(())
/// ```
pub struct PreparedGroup {
    /// Its definition, with no transforms and no anchor.
    pub(super) def: Placed,
    pub(super) indexed: IndexedGroup,
    /// The instances as they were given, if the group is saved.
    pub(super) given: Option<LevelInstances>,
    /// If the group is on the ground: its runs, and the instances that do not stand yet.
    pub(super) runs: Option<Vec<PlacedRun>>,
    pub(super) waiting: BTreeMap<u64, Anchored>,
}

impl PreparedGroup {
    /// Checks a group's transforms, and builds its indexes. Since the group is part of a level,
    /// [`Anchor::INFERRED`] counts as [`Anchor::UNEDITED`].
    ///
    /// A group that is [`on_ground`](Placed::on_ground) must not be [`saved`](Placed::saved). Its
    /// instances appear in the ticks after you add it.
    pub fn new(placed: Placed) -> Result<Self, Error> {
        let (summary, anchor) = (placed.checked_transforms()?, placed.anchor.or_unedited());
        match (placed.on_ground, placed.saved) {
            (false, _) => Ok(Self::of(placed, summary, anchor)),
            (true, false) => Self::on_ground(placed, |_| None),
            (true, true) => {
                let cause = "a `saved` group cannot be `on_ground` until it is in a world";
                Check::refuse(
                    "placed.saved",
                    format!("{}: {cause}; use `add_placed`", placed.subject()),
                )
            }
        }
    }

    /// Prepares a valid group that is on the ground and not saved. `stand` gives an instance its
    /// height, if that is known.
    pub(super) fn on_ground(
        mut placed: Placed,
        stand: impl Fn(&Transform) -> Option<Transform>,
    ) -> Result<Self, Error> {
        placed.stable_ids.get_or_insert_with(|| !are_numbered(&placed.transforms));
        let runs = Some(PlacedRun::all(&placed.transforms));
        let waiting = OnGround::stand_all(&mut placed.transforms, stand);
        let summary = TransformSummary::of(&placed.transforms)?;
        Ok(Self { runs, waiting, ..Self::of(placed, summary, Anchor::UNEDITED) })
    }

    /// Does the same for valid transforms, whose anchor has been worked out.
    pub(super) fn of(placed: Placed, summary: TransformSummary, anchor: Anchor) -> Self {
        let stable_ids = placed.stable_ids.or_else(|| Some(!are_numbered(&placed.transforms)));
        let def = Placed { stable_ids, ..placed.without_instances() };
        let indexed = IndexedGroup::new(&placed.transforms, summary, &anchor);
        let given = def.saved.then_some(LevelInstances { transforms: placed.transforms, anchor });
        Self { def, indexed, given, runs: None, waiting: BTreeMap::new() }
    }
}

impl std::fmt::Debug for PreparedGroup {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PreparedGroup").field("name", &self.def.name).finish_non_exhaustive()
    }
}
