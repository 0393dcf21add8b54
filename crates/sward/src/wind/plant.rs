//! The wind of one mesh, which all its instances share.

use std::sync::Arc;

use super::{
    ForestAir, Instant, Micros, ProfileRow, ProfileTable, Target, Track, TrackStep, seconds,
};
use crate::WindProfile;
use crate::base::Hash;
use crate::shader::{GiveBlock, StateBlock};

/// A change of profile is blended in over this time.
const BLEND: Micros = 500_000;
/// A change of `independence` is blended in over this longer time. It multiplies a phase of many
/// turns, so a quick blend would make plants flicker.
const INDEPENDENCE_BLEND: Micros = 10_000_000;

/// The strength and heading that one mesh uses in place of the forest's.
#[derive(Clone, Copy, Default)]
pub(super) struct Overrides {
    pub(super) strength: Option<f64>,
    pub(super) heading: Option<f64>,
}

/// A change of profile that is being blended in. `difference` is the old values minus the new ones,
/// at the time of the change.
#[derive(Clone, Copy)]
pub(super) struct Blend {
    pub(super) since: Micros,
    pub(super) difference: ProfileRow,
}

/// Everything that commands have changed about one mesh.
#[derive(Clone, Default)]
pub(super) struct Adjustments {
    pub(super) overrides: Overrides,
    pub(super) profile: Option<Arc<WindProfile>>,
    pub(super) blend: Option<Blend>,
}

/// Everything in the rules that one mesh's wind depends on.
#[derive(Clone, PartialEq)]
pub(super) struct Authored {
    pub(super) seed: u64,
    pub(super) profile: Arc<WindProfile>,
    pub(super) bounds: [[f64; 3]; 2],
    pub(super) sink: f64,
}

/// The wind of one mesh.
#[derive(Clone)]
pub(super) struct Plant {
    pub(super) track: Track,
    pub(super) table: ProfileTable,
    pub(super) adjustments: Adjustments,
    pub(super) authored: Authored,
    pub(super) name: Arc<str>,
}

impl Overrides {
    fn over(self, forest: Target) -> Target {
        Target {
            strength: self.strength.unwrap_or(forest.strength),
            heading: self.heading.unwrap_or(forest.heading),
        }
    }
}

impl Plant {
    pub(super) fn resume(
        name: Arc<str>,
        authored: Authored,
        adjustments: Adjustments,
        forest: Target,
        anchor: TrackStep,
    ) -> Self {
        let profile = adjustments.profile.as_ref().unwrap_or(&authored.profile);
        let target = adjustments.overrides.over(forest);
        let track = Track::new(authored.seed, &profile.response, &profile.gusts, target, anchor);
        let table = ProfileTable::new(profile, authored.bounds, authored.sink);
        Self { track, table, adjustments, authored, name }
    }

    /// Adds a mesh to a running wind. It starts from the wind as it was at the forest's last
    /// command, so the result does not depend on when it is added.
    pub(super) fn join(name: Arc<str>, authored: Authored, air: &ForestAir) -> Self {
        let anchor @ TrackStep { step, ends: [found, _] } = air.track.anchor();
        let seed = Hash::new().word(authored.seed).text("phases");
        let mut plant =
            Self::resume(name, authored, Adjustments::default(), air.track.target(), anchor);
        let steady = Target { strength: found.strength.value, heading: found.heading.value };
        let phases = [0, 1, 2, 3].map(|level| seed.word(level).finish());
        plant.track.begin(step, steady, phases, &plant.table);
        plant
    }

    pub(super) fn profile(&self) -> &Arc<WindProfile> {
        self.adjustments.profile.as_ref().unwrap_or(&self.authored.profile)
    }

    /// Sets the target to the forest's wind, with this mesh's overrides applied.
    pub(super) fn steer(&mut self, time: Instant, forest: Target) {
        self.track.set_target(time.step, self.adjustments.overrides.over(forest), &self.table);
    }

    pub(super) fn preroll(&mut self, time: Instant) {
        self.track.preroll(time.step, &self.table);
        self.adjustments.blend = None;
    }

    /// Takes new values from the rules. A new profile there replaces one that a command has set.
    pub(super) fn reauthor(&mut self, authored: Authored) {
        if authored.profile != self.authored.profile {
            self.adjustments.profile = None;
        }
        self.authored = authored;
    }

    /// Applies a change of the profile or the rules. The phases continue, and all other values are
    /// blended.
    pub(super) fn retune(&mut self, time: Instant, change: impl FnOnce(&mut Self)) {
        let strength = self.track.read(time, &self.table).strength;
        let old = self.row(time.micros, strength);
        let target = self.track.target();
        self.track.set_target(time.step, target, &self.table);
        change(self);
        let (authored, adjustments) = (self.authored.clone(), self.adjustments.clone());
        *self = Self::resume(self.name.clone(), authored, adjustments, target, self.track.anchor());
        let new = self.table.row(self.track.read(time, &self.table).strength);
        self.adjustments.blend =
            Some(Blend { since: time.micros, difference: old.with(&new, |old, new| old - new) });
    }

    /// The blend that is in progress at `time`, if any.
    #[inline]
    fn blend(&self, time: Micros) -> Option<&Blend> {
        let blend = self.adjustments.blend.as_ref();
        blend.filter(|blend| (0..INDEPENDENCE_BLEND).contains(&(time - blend.since)))
    }

    fn row(&self, time: Micros, strength: f64) -> ProfileRow {
        let row = self.table.row(strength);
        let Some(Blend { since, difference }) = self.blend(time) else { return row };
        let [left, slowly] = [BLEND, INDEPENDENCE_BLEND]
            .map(|whole| (1.0 - seconds(time - since) / seconds(whole)).max(0.0) as f32);
        let blended = |left: f32| row.with(difference, |new, by| new + by * left).clamped();
        // The blend is fastest at its start, so that it keeps up with a slider that moves in every
        // frame.
        blended(left * left).with_independence_of(&blended(slowly))
    }

    #[inline(always)]
    pub(super) fn blocks(&mut self, time: Instant) -> (StateBlock, GiveBlock) {
        let reading = self.track.read(time, &self.table);
        // The two cases are separate so that the row is not copied in the usual one.
        match self.blend(time.micros) {
            None => self.table.row(reading.strength).blocks(&reading, self.table.bounds),
            Some(_) => self.row(time.micros, reading.strength).blocks(&reading, self.table.bounds),
        }
    }
}

/// What a snapshot stores for one mesh.
#[derive(Clone)]
pub(super) struct PlantRecord {
    /// A hash of the mesh's profile, bounds and sink in the rules.
    pub(super) mesh_hash: u32,
    pub(super) anchor: TrackStep,
    pub(super) adjustments: Adjustments,
}

impl PlantRecord {
    pub(super) fn resume(self, name: Arc<str>, authored: Authored, air: &ForestAir) -> Plant {
        Plant::resume(name, authored, self.adjustments, air.track.target(), self.anchor)
    }
}
