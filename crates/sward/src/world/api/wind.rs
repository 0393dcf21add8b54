//! The calls that give access to the wind.

use crate::{Wind, World};

/// # Wind
impl World {
    /// The wind, if it was [enabled](WorldDef::wind). Each tick advances it.
    pub fn wind(&self) -> Option<&Wind> {
        self.wind.as_deref()
    }

    /// To give the wind commands. Its meshes and its seed follow the world's rules.
    pub fn wind_mut(&mut self) -> Option<&mut Wind> {
        self.wind.as_deref_mut()
    }
}
