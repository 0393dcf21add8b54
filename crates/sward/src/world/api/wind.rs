//! The calls that give access to the wind.

use crate::{Wind, World};

/// # Wind
impl World {
    /// Gives read access to the wind, or returns `None` if it was not
    /// [enabled](crate::WorldDef::wind). Each tick advances it.
    pub fn wind(&self) -> Option<&Wind> {
        self.wind.as_deref()
    }

    /// Lets you change the weather, and add local sources and benders. The wind takes its meshes
    /// and its seed from the world's rules.
    pub fn wind_mut(&mut self) -> Option<&mut Wind> {
        self.wind.as_deref_mut()
    }
}
