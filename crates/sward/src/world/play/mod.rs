//! The data types in which a world keeps what play has changed. None of them knows about `World`.

pub(crate) mod delta_log;
pub(crate) mod group_history;
pub(crate) mod marks;
pub(crate) mod named;
pub(crate) mod on_ground;
pub(crate) mod owned_group;
pub(crate) mod owned_row;
pub(crate) mod preserved;
pub(crate) mod shapes;
pub(crate) mod short_names;
