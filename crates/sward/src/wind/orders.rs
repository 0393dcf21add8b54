//! The commands that a world sends on in its deltas.

use super::Wind;
use super::commands::Command;
use super::time::{Micros, micros};
use crate::base::check::Check;
use crate::base::stored::Stored;
use crate::{Error, limits};

/// Valid commands, in the order that they were given.
#[derive(Clone, Default)]
pub(crate) struct Orders(pub(super) Vec<(Micros, Command)>);

impl Orders {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Stored for Orders {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.0.put(bytes);
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let (orders, mut check) = (Vec::<(Micros, Command)>::take(bytes)?, Check::default());
        orders.iter().for_each(|(_, command)| command.check(&mut check));
        let are_timely =
            orders.iter().all(|(at, _)| (0..=micros(limits::WIND_SECONDS)).contains(at));
        (are_timely && check.finish().is_ok()).then_some(Self(orders))
    }
}

impl Wind {
    pub(crate) fn keep_orders(&mut self) {
        self.unsent = Some(Orders::default());
    }

    pub(crate) fn unsent_orders(&self) -> usize {
        self.unsent.as_ref().map_or(0, |orders| orders.0.len())
    }

    pub(crate) fn take_orders(&mut self) -> Orders {
        self.unsent.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Gives it another wind's commands, but for the first few, and says which it refused.
    pub(crate) fn follow_orders(&mut self, Orders(orders): Orders, had: usize) -> Vec<Error> {
        orders
            .into_iter()
            .skip(had)
            .filter_map(|(at, command)| self.give_valid(at, command).err())
            .collect()
    }
}
