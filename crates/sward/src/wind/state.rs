//! The state of a `Wind`.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::{Benders, Command, CommandLog, ForestAir, Micros, Plant, PlantRecord, Push, Sources};
use crate::shader::{FrontsBlock, GiveBlock, StateBlock};
use crate::{Error, WindProfile};

/// The wind of a forest: a state for each mesh that has a [`WindProfile`], gust fronts, local
/// sources and benders.
///
/// The wind depends only on the profiles, the seed, the timed commands and the time. It is the
/// same, bit for bit, at any frame rate and on any CPU. You can use it alone, or [as part of a
/// world](crate::WorldDef::wind).
///
/// ```
/// use sward::{Mesh, Rules, Wind, WindDef, WindProfile};
///
/// let mut pine = Mesh::from_size("pine", [4.0, 12.0, 4.0]);
/// pine.wind = Some(WindProfile::conifer().into());
/// let mut rules = Rules::new(7);
/// rules.meshes.push(pine);
///
/// let mut wind = Wind::new(&rules, &WindDef::default())?;
/// wind.set_speed(10.0, 20.0)?; // A gale, from the tenth second.
/// wind.advance(30.0);
///
/// let state = wind.frame().state("pine").unwrap();
/// assert!(state.strength >= 0.8);
/// assert_eq!(state.bytes().len(), 192);
/// assert!(wind.wind_at([5.0, 1.0, 5.0])?[0] > 5.0);
/// # Ok::<(), sward::Error>(())
/// ```
#[derive(Clone)]
pub struct Wind {
    pub(super) now: Micros,
    /// The time of the last command that [changed a track](Command::steers).
    pub(super) steered: Micros,
    pub(super) air: ForestAir,
    /// One entry for each mesh that has a profile, sorted by name.
    pub(super) plants: Vec<Plant>,
    /// Records from a restored snapshot for meshes that have no wind here, in case those meshes
    /// come back.
    pub(super) absent: BTreeMap<Arc<str>, PlantRecord>,
    pub(super) sources: Sources,
    pub(super) benders: Benders,
    /// Commands dated later than `now`, sorted by time and then by the order in which they were
    /// given.
    pub(super) pending: VecDeque<(Micros, Command)>,
    /// The time of the first pending command, as of the last `advance`.
    pub(super) next_due: Option<Micros>,
    /// The commands since the last delta, if the wind belongs to a world that makes deltas.
    pub(super) unsent: Option<CommandLog>,
    pub(super) frame: Frame,
    pub(super) previous: Frame,
}

/// Everything that one `advance` computes.
#[derive(Clone, Default)]
pub(super) struct Frame {
    /// The blocks of each mesh, in the same order as the wind's `plants`.
    pub(super) plants: Vec<(StateBlock, GiveBlock)>,
    /// The air's velocity without the fronts.
    pub(super) velocity: [f32; 3],
    pub(super) fronts: FrontsBlock,
    pub(super) pushes: Vec<Push>,
}

impl Wind {
    /// The time that the wind has advanced to, in seconds.
    pub fn seconds(&self) -> f64 {
        self.now as f64 / 1e6
    }

    /// The profile that a mesh currently uses, or `None` if it has none.
    pub fn profile(&self, mesh: &str) -> Option<&WindProfile> {
        self.find(mesh).map(|index| &**self.plants[index].profile())
    }

    pub(super) fn find(&self, mesh: &str) -> Option<usize> {
        self.plants.binary_search_by(|plant| (*plant.name).cmp(mesh)).ok()
    }

    pub(super) fn index_of(&self, mesh: &str) -> Result<usize, Error> {
        self.find(mesh).ok_or_else(|| Error::UnknownMesh(mesh.to_owned()))
    }
}

impl std::fmt::Debug for Wind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Wind")
            .field("seconds", &self.seconds())
            .field("meshes", &self.plants.len())
            .finish_non_exhaustive()
    }
}
