//! The calls that control the wind, and the code that queues and applies their commands.

use std::sync::Arc;

use super::def::TIMES;
use super::forest_air::Drift;
use super::{
    Bender, Blast, Command, FULL_WIND_SPEED, Instant, Micros, Overrides, Plant, Target, Wind,
    WindSource, micros,
};
use crate::base::Check;
use crate::math::{flush_to_f32, turns_of};
use crate::{Error, WindProfile, limits};

/// Flushes a strength to zero if it is so small that products of it could be subnormal.
pub(super) fn flushed_strength(strength: f64) -> f64 {
    if flush_to_f32(strength) == 0.0 { 0.0 } else { strength }
}

/// # Commands
///
/// Each command has a time `at`, in seconds, from which it applies. Its effect shows from the first
/// [`advance`](Self::advance) that reaches that time, so you can schedule commands for the future.
/// While the wind's own time is below 0, a command for a time between then and 0 applies from 0.
///
/// A command may also be dated in the past, for example when it arrives over a network. The result
/// is then the same as if it had come on time. Where that is impossible, the command is refused:
///
/// - A change of strength, direction or profile must not be dated before the last such change.
/// - A command for a source or a bender must not be dated before the last command for its key. If
///   the key is not in use, it must not be dated before the last removal of any source or bender,
///   respectively.
impl Wind {
    /// Eases the whole forest's wind to a strength from 0 to 1.
    pub fn set_strength(&mut self, at: f64, strength: f64) -> Result<(), Error> {
        self.submit(at, Command::Strength(None, strength))
    }

    /// Like [`set_strength`](Self::set_strength), but takes the speed between gusts in meters a
    /// second. Any speed above [`FULL_WIND_SPEED`] gives full strength.
    pub fn set_speed(&mut self, at: f64, speed: f64) -> Result<(), Error> {
        let mut check = Check::default();
        check.numbers("speed", &[speed], [0.0, 1000.0]);
        check.finish()?;
        self.set_strength(at, (speed / FULL_WIND_SPEED).min(1.0))
    }

    /// Turns the whole forest's wind to blow toward the direction `[x, z]`. It turns the shorter
    /// way around, and an exact half turn goes from +X toward +Z.
    pub fn set_direction(&mut self, at: f64, direction: [f64; 2]) -> Result<(), Error> {
        self.submit(at, Command::Direction(None, direction))
    }

    /// Skips all easing: strengths, directions and profiles jump to their targets. Use it at the
    /// start of a level, or after a camera cut.
    pub fn preroll(&mut self, at: f64) -> Result<(), Error> {
        self.submit(at, Command::Preroll)
    }

    /// Overrides the wind's strength for one mesh.
    pub fn set_mesh_strength(&mut self, at: f64, mesh: &str, strength: f64) -> Result<(), Error> {
        self.submit(at, Command::Strength(Some(self.name_of(mesh)?), strength))
    }

    /// Overrides the wind's direction for one mesh.
    pub fn set_mesh_direction(
        &mut self,
        at: f64,
        mesh: &str,
        direction: [f64; 2],
    ) -> Result<(), Error> {
        self.submit(at, Command::Direction(Some(self.name_of(mesh)?), direction))
    }

    /// Removes one mesh's overrides, so that it eases back to the forest's strength and direction.
    pub fn hand_back(&mut self, at: f64, mesh: &str) -> Result<(), Error> {
        self.submit(at, Command::HandBack(self.name_of(mesh)?))
    }

    /// Blends one mesh to another profile, over half a second. The override lasts until the rules
    /// give that mesh a new profile.
    pub fn set_profile(
        &mut self,
        at: f64,
        mesh: &str,
        profile: impl Into<Arc<WindProfile>>,
    ) -> Result<(), Error> {
        self.submit(at, Command::Profile(self.name_of(mesh)?, profile.into()))
    }

    /// Starts a source, which fades in over half a second, or updates the source that has this key.
    /// You choose the keys. In an update a new speed eases in, and everything else changes at once.
    pub fn set_source(&mut self, at: f64, key: u64, source: WindSource) -> Result<(), Error> {
        self.submit(at, Command::Source(key, Some(source)))
    }

    /// Fades out the source that has this key at time `at`, over half a second. It does nothing if
    /// there is no such source.
    pub fn remove_source(&mut self, at: f64, key: u64) -> Result<(), Error> {
        self.submit(at, Command::Source(key, None))
    }

    /// Sets off a blast: a ring that spreads at 60 m/s, throws plants outward with a wind of about
    /// `speed`, and lets them swing back. It fades to nothing at `radius`, and needs no removing.
    pub fn blast(
        &mut self,
        at: f64,
        position: [f64; 3],
        radius: f64,
        speed: f64,
    ) -> Result<(), Error> {
        self.submit(at, Command::Blast(Blast { position, radius, speed }))
    }

    /// Adds a bender, or moves the bender that has this key. You choose the keys. A bender that
    /// moves faster than 60 m/s counts as teleported, and starts a new trail.
    pub fn set_bender(&mut self, at: f64, key: u64, bender: Bender) -> Result<(), Error> {
        self.submit(at, Command::Bender(key, Some(bender)))
    }

    /// Removes the bender that has this key at time `at`, if there is one. The plants on its trail
    /// spring back.
    pub fn remove_bender(&mut self, at: f64, key: u64) -> Result<(), Error> {
        self.submit(at, Command::Bender(key, None))
    }

    fn name_of(&self, mesh: &str) -> Result<Arc<str>, Error> {
        Ok(self.plants[self.index_of(mesh)?].name.clone())
    }

    fn submit(&mut self, seconds: f64, command: Command) -> Result<(), Error> {
        let waits_for_zero =
            (-limits::WIND_SECONDS..0.0).contains(&seconds) && micros(seconds) >= self.now;
        let seconds = if waits_for_zero { 0.0 } else { seconds };
        let mut check = Check::default();
        check.numbers("at", &[seconds], TIMES);
        command.check(&mut check);

        check.finish()?;
        let is_logged = self.unsent.is_some() && !matches!(command, Command::Bender(..));
        let copy = is_logged.then(|| command.clone());
        self.submit_valid(micros(seconds), command)?;
        if let (Some(unsent), Some(copy)) = (&mut self.unsent, copy) {
            unsent.0.push((micros(seconds), copy));
        }
        Ok(())
    }

    /// Applies a valid command, or queues it if it is dated in the future. Fails if it is dated too
    /// early, or if the queue is full.
    pub(super) fn submit_valid(&mut self, at: Micros, command: Command) -> Result<(), Error> {
        let mut check = Check::default();
        let earliest_time = match command {
            Command::Source(key, _) => self.sources.earliest_time(key),
            Command::Bender(key, _) => self.benders.earliest_time(key),
            Command::Blast(_) => 0,
            _ => self.steered,
        };
        let earliest = earliest_time.min(self.now);
        if at < earliest {
            let [seconds, earliest] = [at, earliest].map(|time| time as f64 / 1e6);
            let cause = format!("`at` is {seconds}, but the wind is decided up to {earliest} s");
            check.error("at", cause);
        } else if at <= self.now {
            self.apply(at, command);
        } else if check.count("commands", self.pending.len() + 1, limits::WIND_COMMANDS) {
            self.enqueue(at, command);
        }
        check.finish()
    }

    pub(super) fn enqueue(&mut self, at: Micros, command: Command) {
        let end = self.pending.partition_point(|(due, _)| *due <= at);
        // A paused game repeats the same commands every frame, for the time that is due next, so
        // those replace each other. Searching for repeats at other times too would make a frame's
        // cost quadratic in its commands.
        let depth = if self.next_due == Some(at) { usize::MAX } else { 0 };
        let earlier = self.pending.range_mut(..end).rev().take(depth);
        let mut same_time =
            earlier.take_while(|(due, earlier)| *due == at && earlier.replaces(earlier));
        match same_time.find(|(_, earlier)| command.replaces(earlier)) {
            Some((_, earlier)) => *earlier = command,
            None => self.pending.insert(end, (at, command)),
        }
    }

    pub(super) fn apply(&mut self, at: Micros, command: Command) {
        let (time, forest) = (Instant::at(at), self.air.track.target());
        if command.steers() {
            self.steered = at;
        }
        match command {
            Command::Strength(None, strength) => {
                self.steer(time, Target { strength: flushed_strength(strength), ..forest })
            }
            Command::Direction(None, direction) => {
                self.steer(time, Target { heading: turns_of(direction), ..forest })
            }
            Command::Strength(Some(mesh), strength) => {
                self.steer_one(time, &mesh, |own| own.strength = Some(flushed_strength(strength)));
            }
            Command::Direction(Some(mesh), direction) => {
                self.steer_one(time, &mesh, |own| own.heading = Some(turns_of(direction)));
            }
            Command::HandBack(mesh) => {
                self.steer_one(time, &mesh, |overrides| *overrides = Overrides::default())
            }
            Command::Preroll => {
                self.air.track.preroll(time.step, &Drift);
                self.plants.iter_mut().for_each(|plant| plant.preroll(time));
            }
            Command::Profile(mesh, profile) => {
                if let Some(plant) = self.plant_mut(&mesh) {
                    plant.retune(time, |plant| plant.adjustments.profile = Some(profile));
                }
            }
            Command::Source(key, source) => self.sources.set(at, key, source),
            Command::Blast(blast) => self.sources.blasts.push((at, blast)),
            Command::Bender(key, bender) => self.benders.set(at, key, bender),
        }
    }

    fn steer(&mut self, time: Instant, forest: Target) {
        self.air.track.set_target(time.step, forest, &Drift);
        self.plants.iter_mut().for_each(|plant| plant.steer(time, forest));
    }

    fn steer_one(&mut self, time: Instant, mesh: &str, change: impl FnOnce(&mut Overrides)) {
        let forest = self.air.track.target();
        if let Some(plant) = self.plant_mut(mesh) {
            change(&mut plant.adjustments.overrides);
            plant.steer(time, forest);
        }
    }

    /// Returns `None` if the mesh has been removed from the rules since the command was given.
    fn plant_mut(&mut self, mesh: &str) -> Option<&mut Plant> {
        self.find(mesh).map(|index| &mut self.plants[index])
    }
}
