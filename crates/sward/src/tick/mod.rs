//! What a tick is made of: its time budget, its queue of work and its log of events.

pub(crate) mod agenda;
pub(crate) mod budget;
pub(crate) mod event_log;
pub(crate) mod revisions;
