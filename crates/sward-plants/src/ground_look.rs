//! Colors of one's own for the ground.

use std::sync::Arc;

use crate::Texture;

/// Images that color the ground, in place of the colors that a renderer would choose.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GroundLook {
    /// The `[x0, z0, x1, z1]` that the color map and the splat map cover. Their first row is at `z0`.
    pub rect: [f64; 4],
    /// The ground's color. Where a splat texture shows, it is a factor on that. Where its alpha is
    /// 0, it has no effect.
    pub color_map: Option<Arc<Texture>>,
    /// Its red, green, blue and alpha are the weights of the four `textures`. Without it, the first
    /// texture is everywhere.
    pub splat_map: Option<Arc<Texture>>,
    /// Up to four that repeat, each with the meters that it covers along X and Z.
    pub textures: Vec<(Arc<Texture>, f64)>,
}
