//! The surfaces that layers grow on, and the lattice in space from which their plants get their ids.
//!
//! - A `posed` surface is a mesh with its place in the world. The `set` has all of them.
//! - The `lattice` gives each place and direction an id. `packing` is the 16 bytes of an instance,
//!   which its `frame` unpacks.
//! - `reaching` finds the chunks that a surface has in some volume.
//! - `covering` says whether a surface is over a point of the ground.
//!
//! `surface_kernel`, beside this folder, grows the chunks.

pub(crate) mod covering;
pub(crate) mod frame;
pub(crate) mod lattice;
pub(crate) mod noise;
pub(crate) mod packing;
pub(crate) mod posed;
pub(crate) mod reaching;
pub(crate) mod set;
