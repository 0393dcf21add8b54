//! The handle of a snapshot for saving.

use std::sync::OnceLock;

use sward::SaveSnapshot;

/// Everything that play had changed in a world at one moment, from which any thread can make a save
/// while the game goes on. It never changes, and may outlive its world.
pub struct SwardSaveSnapshot {
    pub(crate) snapshot: SaveSnapshot,
    /// The save, once a call has asked for it.
    pub(crate) bytes: OnceLock<Vec<u8>>,
}

/// `sward.h` allows threads to share it, so it must be `Send` and `Sync`.
const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<SwardSaveSnapshot>();
};
