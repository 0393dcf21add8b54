//! How something reacts to edits of its ground, and where those settings come from.

use crate::base::check::Check;
use crate::base::hash::Hash;
use crate::{Error, Layer, Mesh, limits};

/// What an edit of its ground does to an instance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FollowMode {
    /// Nothing.
    Stay,
    /// It keeps its height above the ground. It hides over a hole, or on a slope past the limit.
    #[default]
    Follow,
    /// It follows, and also hides where the ground has moved by more than the margin.
    Clear,
    /// For layers only: it is scattered anew on the current ground.
    Regrow,
}

/// How something follows the ground. [`Rules::follow`](crate::Rules::follow) holds the project's
/// defaults, from which the `for_` functions derive the others.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FollowRule {
    /// Default: follow.
    pub mode: FollowMode,
    /// The steepest edited ground that it stands on, in degrees. Default: 90.
    pub slope_limit: f64,
    /// Whether it turns with the ground's normal. It keeps its own yaw and lean. Default: false.
    pub align: bool,
    /// For `align`, a normal that leans more than this many degrees counts as leaning this much.
    /// Default: 90.
    pub max_tilt: f64,
    /// For [`FollowMode::Clear`]: the meters that the ground may rise or sink. Default: 0.25.
    pub clear_margin: f64,
}

impl Default for FollowRule {
    fn default() -> Self {
        let mode = FollowMode::Follow;
        Self { mode, slope_limit: 90.0, align: false, max_tilt: 90.0, clear_margin: 0.25 }
    }
}

/// The fields of a [`FollowRule`] that something sets for itself. The default sets none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FollowOverrides {
    /// See [`FollowRule::mode`].
    pub mode: Option<FollowMode>,
    /// See [`FollowRule::slope_limit`].
    pub slope_limit: Option<f64>,
    /// See [`FollowRule::align`].
    pub align: Option<bool>,
    /// See [`FollowRule::max_tilt`].
    pub max_tilt: Option<f64>,
    /// See [`FollowRule::clear_margin`].
    pub clear_margin: Option<f64>,
}

impl FollowRule {
    /// This rule, with the fields that `overrides` sets.
    #[must_use]
    pub fn with(&self, overrides: &FollowOverrides) -> Self {
        Self {
            mode: overrides.mode.unwrap_or(self.mode),
            slope_limit: overrides.slope_limit.unwrap_or(self.slope_limit),
            align: overrides.align.unwrap_or(self.align),
            max_tilt: overrides.max_tilt.unwrap_or(self.max_tilt),
            clear_margin: overrides.clear_margin.unwrap_or(self.clear_margin),
        }
    }

    /// The rule for a mesh in a layer. Over these defaults come the layer's steepest `slope`, and
    /// its `align` and `max_tilt` unless they are at their own defaults; then the layer's
    /// overrides; then the mesh's.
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
            slope_limit: layer.slope.map(|[_, steepest]| steepest),
            align: layer.align.then_some(true),
            max_tilt: Some(layer.max_tilt).filter(|&degrees| degrees < 90.0),
            ..FollowOverrides::default()
        };
        self.with(&from_scatter).for_mesh(&layer.follow, mesh)
    }

    /// The rule for a group of one mesh: these defaults, then the group's overrides, then the
    /// mesh's.
    #[must_use]
    pub fn for_mesh(&self, group: &FollowOverrides, mesh: &Mesh) -> Self {
        self.with(group).with(&mesh.follow)
    }

    /// The rule for an actor: these defaults, then its own overrides, then its mesh's.
    #[must_use]
    pub fn for_actor(&self, actor: &FollowOverrides, mesh: Option<&Mesh>) -> Self {
        mesh.map_or(self.with(actor), |mesh| self.for_mesh(actor, mesh))
    }

    pub(crate) fn check(&self, prefix: &str, check: &mut Check) {
        let [slope_limit, max_tilt, clear_margin] =
            [self.slope_limit, self.max_tilt, self.clear_margin].map(Some);
        let all = FollowOverrides { slope_limit, max_tilt, clear_margin, ..Default::default() };
        all.check(prefix, check);
    }

    /// Checks a rule for something that is not scattered.
    pub(crate) fn validate_for_placing(&self) -> Result<(), Error> {
        let mut check = Check::default();
        self.check("follow.", &mut check);
        self.check_not_regrow(&mut check);
        check.finish()
    }

    pub(crate) fn check_not_regrow(&self, check: &mut Check) {
        if self.mode == FollowMode::Regrow {
            let cause = "its `mode` comes out as \"regrow\", which is for layers only";
            check.error(
                "follow.mode",
                format!(
                    "{cause}; the mode of its mesh counts first, then its own, then the default"
                ),
            );
        }
    }

    pub(crate) fn hash(&self, hash: Hash) -> Hash {
        let Self { mode, slope_limit, align, max_tilt, clear_margin } = *self;
        hash.word(mode as u64).word(align.into()).numbers(&[slope_limit, max_tilt, clear_margin])
    }
}

impl FollowOverrides {
    pub(crate) fn check(&self, prefix: &str, check: &mut Check) {
        for (key, value, most) in [
            ("slope_limit", self.slope_limit, 90.0),
            ("max_tilt", self.max_tilt, 90.0),
            ("clear_margin", self.clear_margin, 2.0 * limits::HEIGHT),
        ] {
            if let Some(value) = value.filter(|value| !(0.0..=most).contains(value)) {
                check.numbers(&format!("{prefix}{key}"), &[value], [0.0, most]);
            }
        }
    }
}
