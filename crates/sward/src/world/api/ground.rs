//! The calls that read and edit the ground, and control what follows it.

use crate::world::GROUND_EDIT;
use crate::{Follow, FollowRule, Ground, GroundEditor, World};

/// # The ground, and following it
impl World {
    /// Gives read access to the ground, with all edits so far.
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    /// Returns an editor with which to edit, load or unload the ground. The next ticks make the
    /// instances follow.
    pub fn ground_mut(&mut self) -> GroundEditor<'_> {
        self.spend(GROUND_EDIT);
        self.ground.edit()
    }

    /// Gives read access to the world's [`Follow`], which tracks the placed groups, and any groups
    /// and actors of your own.
    pub fn follow(&self) -> &Follow {
        &self.follow
    }

    /// Lets you track your own groups and actors within the world's budget. Pass the groups to
    /// [`tick_with`](Self::tick_with). Tick the world, and not this `Follow`: only the world can
    /// pass it the transforms of the placed groups.
    pub fn follow_mut(&mut self) -> &mut Follow {
        &mut self.follow
    }

    /// Returns the rules' [default follow rule](crate::Rules::follow), from which you derive an
    /// actor's rule.
    pub fn follow_defaults(&self) -> &FollowRule {
        &self.rules.follow
    }

    /// Switches following on or off. While it is off, everything stands as it was authored and
    /// ignores the edits, which is what a level editor wants.
    pub fn set_following(&mut self, on: bool) {
        match (self.follow.is_on(), on) {
            (false, true) => self.follow.switch_on(self.ground.cursor()),
            (true, false) => self.follow.switch_off(),
            _ => {}
        }
    }
}
