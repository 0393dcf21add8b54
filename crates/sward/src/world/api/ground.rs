//! The calls that read and edit the ground, and control what follows it.

use crate::{Follow, FollowRule, Ground, GroundEditor, World};

/// # The ground, and following it
impl World {
    /// The ground.
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// Edits or loads the ground. The next ticks follow it.
    pub fn ground_mut(&mut self) -> GroundEditor<'_> {
        self.ground.edit()
    }

    /// What follows the placed groups, and any groups and actors of the host's.
    pub fn follow(&self) -> &Follow {
        &self.follow
    }

    /// To track the host's own groups and actors within the world's budget. Lend the groups through
    /// [`tick_with`](Self::tick_with).
    pub fn follow_mut(&mut self) -> &mut Follow {
        &mut self.follow
    }

    /// The project's [defaults](Rules::follow), from which an actor's rule is derived.
    pub fn follow_defaults(&self) -> &FollowRule {
        &self.rules.follow
    }

    /// Switches follow on or off. While it is off, as in an editor's world, everything stands as it
    /// was authored, whatever the edits.
    pub fn set_following(&mut self, on: bool) {
        match (self.follow.is_on(), on) {
            (false, true) => self.follow.switch_on(self.ground.cursor()),
            (true, false) => self.follow.switch_off(),
            _ => {}
        }
    }
}
