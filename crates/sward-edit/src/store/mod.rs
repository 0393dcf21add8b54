//! Where a level's files are kept: on disk, in memory, or in a host's own storage.

mod disk;
mod interface;
mod memory;

pub(crate) use disk::Disk;
pub use interface::Store;
pub use memory::MemoryStore;
