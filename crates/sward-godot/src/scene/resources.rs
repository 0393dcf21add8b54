//! Layers, masks, wind profiles and placed groups.

use godot::prelude::*;
use godot::register::info::PropertyHint;

use super::meshes::{choice_keys, resource};
use crate::keys::{Key, Kind, from_schema, grouped};

fn layer_keys() -> Vec<Key> {
    let mut keys = from_schema("layers", "meshes mask");
    keys.extend(choice_keys());
    keys.extend([
        Key::new("masks", Kind::Resources("SwardMask"), "Images or painted terrain textures, each of which multiplies the density."),
        Key::new("mask_ranges", Kind::Pairs, "For each of the `masks`, the values that count as 0 and as 1. A missing range is 0 to 1."),
        Key::new("masks_inverted", Kind::List, "For each of the `masks`, whether the layer grows where it is dark.")
            .hinted(PropertyHint::TYPE_STRING, "1:"),
    ]);
    let groups = [
        ("", "name enabled meshes mesh_weights spacing density view_distance"),
        ("Size and Rotation", "scale edge_scale rotate align max_tilt lean"),
        (
            "Where It Grows",
            "slope altitude biome aspect on masks mask_ranges masks_inverted avoid near clumps relief cliff_foot zone soft",
        ),
        ("Water", "depth from_water floats"),
        ("Drawing", "fade thins tint shadow"),
        ("Play", "collision follow"),
        ("Grid", "pattern jitter radius mesh_ranges key"),
    ];
    grouped(keys, &groups)
}

resource!(SwardLayer, layer_keys());

fn mask_keys() -> Vec<Key> {
    let mut keys = from_schema("masks", "");
    keys.extend([
        Key::new("name", Kind::Text, "The name by which scripts, saves and a layer's `tint_by_mask` know it. A mask that has only the name `vertex_red`, `vertex_green`, `vertex_blue` or `vertex_alpha` reads the vertex colors of a surface."),
        Key::new("image", Kind::Resource("Texture2D,Image"), "A picture whose black is 0 and whose white is 1. Its red is read, unless you choose a `channel`. Import a texture as lossless."),
        Key::new("terrain_texture", Kind::Integer, "The id of one of a Terrain3D's textures. The mask is 1 where that is painted.")
            .hinted(PropertyHint::RANGE, "0,31"),
    ]);
    grouped(
        keys,
        &[
            ("", "name image terrain_texture value file channel"),
            ("Placement", "origin spacing outside"),
        ],
    )
}

resource!(SwardMask, mask_keys());

fn profile_keys() -> Vec<Key> {
    let mut keys = from_schema("wind.profiles", "");
    // Whatever is not set comes from the `base`.
    keys.iter_mut().for_each(|key| key.default = None);
    let help = "The name by which a mesh's `wind` chooses it. The name of a built-in profile changes that profile.";
    keys.insert(0, Key::new("name", Kind::Text, help));
    keys
}

resource!(SwardWindProfile, profile_keys());
resource!(SwardPlacedGroup, from_schema("placed", ""));
