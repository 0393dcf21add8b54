//! The parts that a tick is built from: a time budget, a work queue, an event log and change
//! counters.

pub(crate) mod agenda;
pub(crate) mod budget;
pub(crate) mod event_log;
pub(crate) mod revisions;

pub(crate) use agenda::{Agenda, WorkItem, WorkKind};
pub(crate) use budget::Budget;
pub(crate) use event_log::{Earlier, EventLog};
pub(crate) use revisions::Revisions;
