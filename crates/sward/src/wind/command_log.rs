//! Records the commands that a world sends in its deltas, and replays them on a peer.

use super::{Command, CommandLog, Micros, Wind, micros};
use crate::base::Check;
use crate::base::stored::Stored;
use crate::{Error, limits};

impl Stored for CommandLog {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.0.put(bytes);
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let (commands, mut check) = (Vec::<(Micros, Command)>::take(bytes)?, Check::default());
        commands.iter().for_each(|(_, command)| command.check(&mut check));
        let are_timely =
            commands.iter().all(|(at, _)| (0..=micros(limits::WIND_SECONDS)).contains(at));
        (are_timely && check.finish().is_ok()).then_some(Self(commands))
    }
}

impl Wind {
    pub(crate) fn start_command_log(&mut self) {
        self.unsent = Some(CommandLog::default());
    }

    pub(crate) fn logged_commands(&self) -> usize {
        self.unsent.as_ref().map_or(0, |commands| commands.0.len())
    }

    pub(crate) fn take_command_log(&mut self) -> CommandLog {
        self.unsent.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Submits another wind's commands, skipping the first `had`. Returns an error for each one
    /// that is refused.
    pub(crate) fn replay_commands(
        &mut self,
        CommandLog(commands): CommandLog,
        had: usize,
    ) -> Vec<Error> {
        let new = commands.into_iter().skip(had);
        new.filter_map(|(at, command)| self.submit_valid(at, command).err()).collect()
    }
}
