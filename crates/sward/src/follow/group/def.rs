//! The settings with which a group is tracked.

use crate::base::check::Check;
use crate::math::transform::TransformSummary;
use crate::{Anchor, Error, FollowOverrides, FollowRule, Mesh, Transform, limits};

/// How a group is followed.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GroupDef {
    /// Its mode may not be `Regrow`.
    pub rule: FollowRule,
    /// The lowest and the highest corner of its mesh's box, in meters from the pivot. It counts
    /// only for the group's [bounds](GroupState::bounds). Default: no size.
    pub mesh_bounds: [[f64; 3]; 2],
    /// The ground that it was put on. Default: [`Anchor::INFERRED`].
    pub anchor: Anchor,
}

impl GroupDef {
    /// For instances of a mesh, with the [derived rule](FollowRule::for_mesh).
    pub fn for_mesh(defaults: &FollowRule, group: &FollowOverrides, mesh: &Mesh) -> Self {
        let rule = defaults.for_mesh(group, mesh);
        Self { rule, mesh_bounds: mesh.bounds, anchor: Anchor::INFERRED }
    }

    pub(crate) fn validate(&self, transforms: &[Transform]) -> Result<TransformSummary, Error> {
        self.rule.validate_for_placing()?;
        let (mut check, most) = (Check::default(), limits::MESH_REACH);
        check.numbers("mesh_bounds", self.mesh_bounds.as_flattened(), [-most, most]);
        check.finish()?;
        self.anchor.check_with(transforms)
    }
}
