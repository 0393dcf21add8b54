//! Finds nodes, and where they are.

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{Image, MeshInstance3D, Texture2D};
use godot::prelude::*;

/// A node and all under it that have a class, in the order of the tree.
pub(crate) fn all_under<T: Inherits<Node>>(node: &Gd<Node>) -> Vec<Gd<T>> {
    let mut found = Vec::from_iter(node.clone().try_cast().ok());
    found.extend(node.get_children().iter_shared().flat_map(|child| all_under(&child)));
    found
}

/// Whether a camera right at a mesh would see it, if `top` were visible. `top` itself always counts.
pub(crate) fn is_seen_up_close(node: &Gd<MeshInstance3D>, top: &Gd<Node3D>) -> bool {
    let above = |own: &Gd<Node3D>| own.get_parent()?.try_cast().ok();
    let mut chain = std::iter::successors(Some(node.clone().upcast()), above);
    let is_drawn = node.get_visibility_range_begin() == 0.0
        && node.get_cast_shadows_setting() != ShadowCastingSetting::SHADOWS_ONLY;
    node.instance_id() == top.instance_id()
        || is_drawn
            && chain.find(|own| own == top || !own.is_visible()).is_none_or(|own| own == *top)
}

/// A node's transform from `top`, or from its topmost parent if it is not under that.
fn from_above(node: &Gd<Node3D>, top: Option<&Gd<Node3D>>) -> (Transform3D, bool) {
    if Some(node) == top {
        return (Transform3D::IDENTITY, true);
    }
    let parent = node.get_parent().and_then(|parent| parent.try_cast().ok());
    let parent = parent.filter(|_| !node.is_set_as_top_level());
    let (above, is_under) =
        parent.map_or((Transform3D::IDENTITY, false), |it| from_above(&it, top));
    (above * node.get_transform(), is_under)
}

/// The global transform, also of a node that is not in the tree.
pub(crate) fn global_pose(node: &Gd<Node3D>) -> Transform3D {
    from_above(node, None).0
}

/// A node's transform in a world's space. For a node under the world it is exact, wherever that is.
pub(crate) fn pose_in(world: &Gd<Node3D>, node: &Gd<Node3D>) -> Transform3D {
    match from_above(node, Some(world)) {
        (pose, true) => pose,
        (pose, false) => pose.translated(-global_pose(world).origin),
    }
}

/// An uncompressed copy of an `Image`, or of a texture's pixels, without mipmaps.
pub(crate) fn pixels_of(source: &Gd<Resource>) -> Option<Gd<Image>> {
    let own = source.clone().try_cast::<Image>();
    let image = own.ok().or_else(|| source.clone().try_cast::<Texture2D>().ok()?.get_image())?;
    let mut image = image.duplicate_resource();
    if image.is_compressed() {
        image.decompress();
    }
    image.clear_mipmaps();
    (!image.is_empty() && !image.is_compressed()).then_some(image)
}
