//! Which follow settings win, when a layer, a group, an actor and a mesh each have their own.

use super::{FollowOverrides, FollowRule, Layer, Mesh};

impl FollowRule {
    /// Returns the rule for a mesh in a layer. Each of these overrides the one before:
    ///
    /// 1. This rule.
    /// 2. The layer's steepest `slope`, and its `align` and `max_tilt` unless they have their defaults.
    ///    A slope that is averaged over a radius does not count, and a layer that floats never aligns.
    /// 3. The layer's `follow`.
    /// 4. The mesh's `follow`.
    ///
    /// ```
    /// use sward::{FollowRule, Layer, Mesh};
    ///
    /// let (mut forest, mut pine) = (Layer::new("forest", "pine"), Mesh::from_size("pine", [4.0; 3]));
    /// forest.slope = Some([0.0, 35.0]);
    /// pine.follow.align = Some(true);
    /// let rule = FollowRule::default().for_layer(&forest, &pine);
    /// assert_eq!((rule.slope_limit, rule.align), (35.0, true));
    /// ```
    #[must_use]
    pub fn for_layer(&self, layer: &Layer, mesh: &Mesh) -> Self {
        let from_scatter = FollowOverrides {
            slope_limit: layer.point_slope().map(|[_, most]| most),
            align: if layer.floats { Some(false) } else { layer.align.then_some(true) },
            max_tilt: Some(layer.max_tilt).filter(|&degrees| degrees < 90.0),
            ..FollowOverrides::default()
        };
        self.with(&from_scatter).for_mesh(&layer.follow, mesh)
    }

    /// Returns the rule for a group of one mesh. The group's overrides apply first, and the mesh's
    /// win over them.
    #[must_use]
    pub fn for_mesh(&self, group: &FollowOverrides, mesh: &Mesh) -> Self {
        self.with(group).with(&mesh.follow)
    }

    /// Returns the rule for an actor. Its own overrides apply first, and its mesh's win over them.
    #[must_use]
    pub fn for_actor(&self, actor: &FollowOverrides, mesh: Option<&Mesh>) -> Self {
        mesh.map_or(self.with(actor), |mesh| self.for_mesh(actor, mesh))
    }
}
