//! Creates a wind, gives it its meshes, and advances it through time.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::control::flushed_strength;
use super::forest_air::Drift;
use super::{
    Authored, Command, ForestAir, Instant, Plant, Target, TrackStep, Wind, WindChange, WindDef,
    micros,
};
use crate::math::turns_of;
use crate::{Error, Rules, limits};

impl Wind {
    /// Creates the wind at time 0. It uses only the seed and the meshes of the rules.
    pub fn new(rules: &Rules, def: &WindDef) -> Result<Self, Error> {
        rules.validate()?;
        def.validate()?;
        let target =
            Target { strength: flushed_strength(def.strength), heading: turns_of(def.direction) };
        let mut air = ForestAir::resume(rules.seed, def, target, TrackStep::default());
        let steady = if def.preroll { target } else { Target { strength: 0.0, ..target } };
        air.track.begin(0, steady, [0; 4], &Drift);
        let mut wind = Self {
            now: 0,
            steered: 0,
            air,
            plants: Vec::new(),
            absent: BTreeMap::new(),
            sources: Default::default(),
            benders: Default::default(),
            pending: Default::default(),
            next_due: None,
            unsent: None,
            frame: Default::default(),
            previous: Default::default(),
        };
        wind.install(rules);

        let mut changes = def.changes.clone();
        changes.sort_by_key(|change| micros(change.at));
        for WindChange { at, strength, direction, preroll } in changes {
            let commands = [
                strength.map(|strength| Command::Strength(None, strength)),
                direction.map(|direction| Command::Direction(None, direction)),
                preroll.then_some(Command::Preroll),
            ];
            commands.into_iter().flatten().for_each(|command| wind.enqueue(micros(at), command));
        }
        wind.start_frames();
        Ok(wind)
    }

    /// Switches to the seed and the meshes of new rules. A mesh that is in both keeps moving, and
    /// blends to its new profile if that has changed. A new mesh starts from the wind as it was at
    /// the forest's last command.
    pub fn set_rules(&mut self, rules: &Rules) -> Result<(), Error> {
        rules.validate().map(|()| self.install(rules))
    }

    /// Like [`set_rules`](Self::set_rules), for rules that have already been validated.
    pub(crate) fn install(&mut self, rules: &Rules) {
        let (seed, time) = (rules.seed, Instant::at(self.now));
        if seed != self.air.seed {
            let ForestAir { track, def, .. } = &mut self.air;
            track.set_target(time.step, track.target(), &Drift);
            self.air = ForestAir::resume(seed, def, track.target(), track.anchor());
            self.steered = self.now;
        }
        let mut meshes: Vec<_> =
            rules.meshes.iter().filter_map(|mesh| Some((mesh, mesh.wind.clone()?))).collect();
        meshes.sort_by_key(|(mesh, _)| &mesh.name);

        let frames = [&mut self.frame.plants, &mut self.previous.plants].map(std::mem::take);
        let mut old = std::mem::take(&mut self.plants).into_iter().enumerate().peekable();
        for (mesh, profile) in meshes {
            while old.next_if(|(_, plant)| *plant.name < *mesh.name).is_some() {}
            let authored = Authored { seed, profile, bounds: mesh.bounds, sink: mesh.sink };
            let (plant, blocks) = match old.next_if(|(_, plant)| *plant.name == *mesh.name) {
                Some((index, mut plant)) => {
                    if plant.authored != authored {
                        plant.retune(time, |plant| plant.reauthor(authored));
                        self.steered = self.now;
                    }
                    (plant, frames.each_ref().map(|frame| frame[index]))
                }
                None => {
                    let name = Arc::from(&*mesh.name);
                    let mut plant = match self.absent.remove(&name) {
                        Some(record) => record.resume(name, authored, &self.air),
                        None => Plant::join(name, authored, &self.air),
                    };
                    let blocks = plant.blocks(time);
                    (plant, [blocks; 2])
                }
            };
            self.plants.push(plant);
            self.frame.plants.push(blocks[0]);
            self.previous.plants.push(blocks[1]);
        }
    }

    /// Moves the wind to an absolute time in seconds, which is rounded to a microsecond. Call it
    /// once a frame. The current frame becomes the previous frame. A jump of any length is cheap:
    /// it costs about as much as the easing that happens during it.
    ///
    /// A time that is not finite, or is past [the limit](limits::WIND_SECONDS), is treated as the
    /// previous time.
    ///
    /// Going back in time is exact as far back as the last command. Before that, plants keep moving
    /// with the strength and direction that the wind had at that command, and no command is undone
    /// or repeated. Blasts, sources and trails that have ended do not come back.
    pub fn advance(&mut self, seconds: f64) {
        scope!("sward::wind");
        if seconds.abs() <= limits::WIND_SECONDS {
            self.now = micros(seconds);
        }
        while let Some((at, command)) = self.pending.pop_front_if(|(at, _)| *at <= self.now) {
            self.apply(at, command);
        }
        self.next_due = self.pending.front().map(|(at, _)| *at);
        std::mem::swap(&mut self.frame, &mut self.previous);
        let (time, frame) = (Instant::at(self.now), &mut self.frame);
        (frame.velocity, frame.fronts) = self.air.read(time);
        for (blocks, plant) in frame.plants.iter_mut().zip(&mut self.plants) {
            *blocks = plant.blocks(time);
        }
        frame.pushes.clear();
        self.sources.read(self.now, &mut frame.pushes);
        self.benders.read(self.now, &mut frame.pushes);
    }

    /// Sets both the current and the previous frame to the current time.
    pub(super) fn start_frames(&mut self) {
        self.advance(f64::NAN);
        self.previous.clone_from(&self.frame);
    }
}
