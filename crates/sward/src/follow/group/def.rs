//! The settings with which a group is tracked.

use crate::base::Check;
use crate::math::TransformSummary;
use crate::{Anchor, Error, FollowOverrides, FollowRule, Mesh, Transform, limits};

/// The settings with which a group is followed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroupDef {
    /// The follow rule. Its mode may not be `Regrow`.
    pub rule: FollowRule,
    /// The lowest and the highest corner of its mesh's bounding box, in meters from the pivot. It
    /// affects only the group's [bounds](crate::GroupState::bounds). Default: all zero.
    pub mesh_bounds: [[f64; 3]; 2],
    /// The ground that its instances were put on. Default: [`Anchor::INFERRED`].
    pub anchor: Anchor,
    /// Whether each instance that moves gets a [`Moved`](crate::FollowEvent::Moved) event. Turn this
    /// off if you only upload the [dirty ranges](crate::GroupState::changed), and following is
    /// faster. The other events are not affected. Default: true.
    pub moved_events: bool,
}

impl Default for GroupDef {
    fn default() -> Self {
        let (rule, mesh_bounds, anchor) = Default::default();
        Self { rule, mesh_bounds, anchor, moved_events: true }
    }
}

impl GroupDef {
    /// Makes the settings for instances of a mesh, with the rule that [`FollowRule::for_mesh`]
    /// derives.
    pub fn for_mesh(defaults: &FollowRule, group: &FollowOverrides, mesh: &Mesh) -> Self {
        let rule = defaults.for_mesh(group, mesh);
        Self { rule, mesh_bounds: mesh.bounds, ..Self::default() }
    }

    pub(crate) fn validate(&self, transforms: &[Transform]) -> Result<TransformSummary, Error> {
        self.rule.validate_for_placing()?;
        let allowed = [-limits::MESH_REACH, limits::MESH_REACH];
        Check::run(|check| check.numbers("mesh_bounds", self.mesh_bounds.as_flattened(), allowed))?;
        self.anchor.check_with(transforms)
    }
}
