//! Saves and restores the whole state of a wind, as bytes.
//!
//! The order of the fields and the numbers of the variants below define the format. Changing either
//! needs a new version.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::easing::Eased;
use super::{
    Adjustments, Bender, Benders, Blast, Blend, Command, ForestAir, Keyframe, Micros, Overrides,
    Plant, PlantRecord, ProfileRow, STEP, Sources, Started, Target, TrackStep, Trail, Wind,
    WindSource, WindSourceKind, micros,
};
use crate::base::stored::{self, Format, Stored, stored_fields, stored_variants};
use crate::base::{Check, Hash};
use crate::{
    Curve, Error, Gusts, Problem, ProblemKind, Response, WindLevel, WindProfile, WindRipple, limits,
};

const FORMAT: Format = Format { mark: *b"SwWi", version: 1, what: "wind snapshot" };

struct Snapshot {
    now: Micros,
    steered: Micros,
    /// A hash of the seed and of the settings for the fronts and the air.
    forest_hash: u32,
    target: Target,
    air: TrackStep,
    plants: BTreeMap<Arc<str>, PlantRecord>,
    sources: Sources,
    benders: Benders,
    pending: VecDeque<(Micros, Command)>,
}

stored_fields! {
    Snapshot { now, steered, forest_hash, target, air, plants, sources, benders, pending }
    PlantRecord { mesh_hash, anchor, adjustments }
    Target { strength, heading }
    TrackStep { step, ends }
    Keyframe { strength, heading, phases }
    Eased { value, rate }
    Adjustments { overrides, profile, blend }
    Overrides { strength, heading }
    Blend { since, difference }
    Sources { blowing, stopping, last_removal, blasts }
    Started { source, since, changed, excess }
    WindSource { kind, position, direction, reach, radius, speed }
    Blast { position, radius, speed }
    Benders { present, left, last_removal }
    Trail { bender, since, moved, marks }
    Bender { position, radius, recovery }
    WindProfile { shared, branch1, branch2, ripple, height_start, stretch_limits, tuned_height, trample, response, gusts }
    WindLevel { enabled, bend, oscillation, speed, turbulence, flexibility, independence }
    WindRipple { enabled, planar, directional, speed, flexibility, independence, shimmer }
    Response { strength, direction }
    Gusts { interval, strength, hold, rise, fall }
    Curve { points }
}

stored_variants!(WindSourceKind { 0 => Fan, 1 => Downdraft, 2 => Vortex });
stored_variants!(Command {
    0 => Strength(mesh, strength),
    1 => Direction(mesh, direction),
    2 => Preroll,
    3 => HandBack(mesh),
    4 => Profile(mesh, profile),
    5 => Source(key, source),
    6 => Blast(blast),
    7 => Bender(key, bender)
});

impl Stored for ProfileRow {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.values().put(bytes);
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Stored::take(bytes).map(Self::from_values)
    }
}

fn hash_of(value: &impl Stored) -> u32 {
    let mut bytes = Vec::new();
    value.put(&mut bytes);
    Hash::new().bytes(&bytes).finish() as u32
}

fn forest_hash(ForestAir { seed, def, .. }: &ForestAir) -> u32 {
    hash_of(&((*seed, [def.fronts.size, def.fronts.strength]), (def.air_response, def.air_gusts)))
}

fn mesh_hash(plant: &Plant) -> u32 {
    hash_of(&(plant.authored.profile.clone(), (plant.authored.bounds, plant.authored.sink)))
}

impl Snapshot {
    /// Checks that every value is in range. A correct checksum does not prove that Sward wrote the
    /// bytes.
    fn is_possible(&self) -> bool {
        let is_time = |time: Micros| time.unsigned_abs() <= micros(limits::WIND_SECONDS) as u64;
        let is_target =
            |strength: f64, heading: f64| (0.0..=1.0).contains(&strength) && heading.abs() <= 0.5;
        let is_step = |step: &TrackStep| {
            let is_keyframe = |Keyframe { strength, heading, .. }: &Keyframe| {
                is_target(strength.value, heading.value)
                    && strength.rate.abs().max(heading.rate.abs()) <= 1.0
            };
            is_time(step.step.saturating_mul(STEP)) && step.ends.iter().all(is_keyframe)
        };
        let mut check = Check::default();
        let mut times = vec![self.now, self.steered];
        let mut is_possible =
            is_target(self.target.strength, self.target.heading) && is_step(&self.air);
        for PlantRecord { anchor, adjustments, .. } in self.plants.values() {
            let Adjustments { overrides, profile, blend } = adjustments;
            is_possible &= is_step(anchor)
                && is_target(overrides.strength.unwrap_or(0.0), overrides.heading.unwrap_or(0.0));
            let mut differences = blend.iter().flat_map(|blend| blend.difference.values());
            is_possible &= differences.all(|value| value.abs() < 1e7);
            profile.iter().for_each(|profile| profile.check("", &mut check));
            times.extend(blend.map(|blend| blend.since));
        }
        let Sources { blowing, stopping, blasts, .. } = &self.sources;
        let stopped = stopping.iter().map(|(_, started)| started);
        for Started { source, since, changed, excess } in blowing.values().chain(stopped) {
            source.check(&mut check);
            is_possible &= excess.abs() < 1e4;
            times.extend([*since, *changed]);
        }
        blasts.iter().for_each(|(_, blast)| blast.check(&mut check));
        times
            .extend(stopping.iter().map(|entry| entry.0).chain(blasts.iter().map(|entry| entry.0)));
        for trail in self.benders.present.values().chain(&self.benders.left) {
            trail.bender.check(&mut check);
            trail.marks.iter().for_each(|mark| _ = check.coordinates("mark", &mark.1));
            times.extend(trail.marks.iter().map(|mark| mark.0).chain([trail.since, trail.moved]));
        }
        self.pending.iter().for_each(|(_, command)| command.check(&mut check));
        times.extend(self.pending.iter().map(|entry| entry.0));
        is_possible &= self.pending.iter().is_sorted_by_key(|entry| entry.0);
        is_possible && times.into_iter().all(is_time) && check.finish().is_ok()
    }
}

/// # Snapshots
impl Wind {
    /// Saves the state of the wind, including the commands that are still waiting for their time.
    /// It takes about 250 bytes, and 155 more for each mesh. The bytes are the same on every
    /// machine.
    pub fn snapshot(&self) -> Vec<u8> {
        self.snapshot_with(self.benders.clone(), self.pending.clone())
    }

    /// A snapshot without the benders. Deltas do not carry benders, so a peer could never move or
    /// remove them.
    pub(crate) fn snapshot_for_peers(&self) -> Vec<u8> {
        let shared =
            self.pending.iter().filter(|(_, command)| !matches!(command, Command::Bender(..)));
        self.snapshot_with(Benders::default(), shared.cloned().collect())
    }

    fn snapshot_with(&self, benders: Benders, pending: VecDeque<(Micros, Command)>) -> Vec<u8> {
        let record = |plant: &Plant| {
            let (anchor, adjustments) = (plant.track.anchor(), plant.adjustments.clone());
            (plant.name.clone(), PlantRecord { mesh_hash: mesh_hash(plant), anchor, adjustments })
        };

        let snapshot = Snapshot {
            now: self.now,
            steered: self.steered,
            forest_hash: forest_hash(&self.air),
            target: self.air.track.target(),
            air: self.air.track.anchor(),
            plants: self.plants.iter().map(record).chain(self.absent.clone()).collect(),
            sources: self.sources.clone(),
            benders,
            pending,
        };
        stored::seal(&FORMAT, &snapshot)
    }

    /// Restores a [`snapshot`](Self::snapshot), including its time. Damaged bytes are refused.
    ///
    /// With the same rules and [`WindDef`](crate::WindDef), the wind continues bit for bit.
    /// Otherwise it restores what still applies, and returns a warning for each difference. The
    /// state of meshes that no longer exist is kept, in case they come back.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<Vec<Problem>, Error> {
        let mut check = Check::default();
        let mut snapshot = stored::unseal(&FORMAT, snapshot, Snapshot::is_possible)?;
        let mut warn = |key, cause: &str| check.warn_of(ProblemKind::WindDiffers, key, cause);
        if snapshot.forest_hash != forest_hash(&self.air) {
            warn("wind", "the snapshot is of another seed, or of other fronts or air");
        }
        self.air = ForestAir::resume(self.air.seed, &self.air.def, snapshot.target, snapshot.air);
        for plant in &mut self.plants {
            let (name, authored) = (plant.name.clone(), plant.authored.clone());
            let mut warn = |cause| warn("meshes", &format!("mesh {name:?} {cause}"));
            *plant = match snapshot.plants.remove(&name) {
                Some(PlantRecord { mesh_hash: hash, anchor, adjustments }) => {
                    if hash != mesh_hash(plant) {
                        warn("had another wind profile or size in the snapshot");
                    }
                    Plant::resume(name, authored, adjustments, snapshot.target, anchor)
                }
                None => {
                    warn("is not in the snapshot");
                    Plant::join(name, authored, &self.air)
                }
            };
        }
        for name in snapshot.plants.keys() {
            warn("meshes", &format!("mesh {name:?} is in the snapshot, but has no wind here"));
        }
        Snapshot {
            now: self.now,
            steered: self.steered,
            sources: self.sources,
            benders: self.benders,
            pending: self.pending,
            plants: self.absent,
            ..
        } = snapshot;
        self.start_frames();
        Ok(check.problems)
    }
}
