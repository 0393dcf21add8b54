//! The properties of a `SwardWorld`.

use godot::register::info::PropertyHint;

use super::meshes::MESHES;
use crate::keys::{Key, Kind, from_schema, grouped};

/// The sections that are resources or nodes, or that only Sward's own renderer reads.
const ELSEWHERE: &str = "format meshes layers surfaces zones keep_out rows water paths masks placed \
                         view ground_look wind.profiles wind.speed";

pub(crate) fn world_keys() -> Vec<Key> {
    let layers = |name, hint, help| Key::new(name, Kind::Integer, help).or(1).hinted(hint, "");
    let mut keys = vec![
        Key::new("terrain", Kind::Node("Node3D"), "What the plants stand on: a Terrain3D, a node with a HeightMapShape3D in it or under it, or else one with meshes. Without it, the ground is a `ground_image`, a `ground_heightmap` or a plain."),
        Key::new("layers", Kind::Resources("SwardLayer"), "The rules by which plants are scattered."),
        Key::new("world_file", Kind::Text, "A world file to use in place of this node's layers, shapes and paint. A `terrain` replaces its ground.")
            .hinted(PropertyHint::FILE, "*.toml"),
        Key::new("ground_image", Kind::Resource("Image,Texture2D"), "A heightmap whose red is the height. It is placed by `ground_origin`, `ground_spacing` and `ground_height`. Godot may import a 16-bit file with 8 bits, so name such a file in `ground_heightmap`."),
        Key::flag("wind_enabled", true, "Whether there is any wind. A server needs none."),
        Key::new("wind_profiles", Kind::Resources("SwardWindProfile"), "Profiles that meshes can choose by their names."),
        Key::new("meshes", MESHES, "Meshes that no layer or row has, for scripts and placed groups to plant."),
        Key::new("masks", Kind::Resources("SwardMask"), "Masks that no layer has among its `masks`, such as one for a tint."),
        Key::new("placed", Kind::Resources("SwardPlacedGroup"), "Groups of instances whose positions come from files."),
        Key::number("lod_bias", 1.0, "0.1,4,0.01,or_greater", "A factor on the distances at which plants turn into their coarser levels of detail."),
        Key::word("draw_ground", &["without a terrain", "always", "never"], "Whether the node draws the ground. A ground that has no `terrain` also gets colliders around the viewers, unless this is `never`."),
        Key::flag("draw_water", true, "Whether the node draws its seas, lakes and rivers."),
        Key::new("material_of_ground", Kind::Resource("Material"), "The material of the ground that the node draws. The UVs are X and Z in meters."),
        Key::new("material_of_water", Kind::Resource("Material"), "The material of the water. The UVs are X and Z in meters, and the X of UV2 is the depth."),
        layers("render_layers", PropertyHint::LAYERS_3D_RENDER, "The render layers of all that the node draws."),
        layers("collision_layer", PropertyHint::LAYERS_3D_PHYSICS, "The physics layers of the colliders."),
        Key::number("collider_range", 30.0, "0,200,0.1,or_greater,suffix:m", "Plants within this distance of the camera have colliders, in a scene with no SwardViewer."),
        Key::flag("blocks_navigation", true, "Whether a navigation mesh that is baked with this node among its sources avoids the plants with `collision`."),
        Key::flag("replicates", false, "Whether the multiplayer authority sends all play to the other peers, which then cannot dig, fell or plant by themselves."),
        Key::flag("makes_deltas", false, "Whether `take_delta` works, for networking of your own."),
        Key::new("edits", Kind::Table, "What has been painted, placed and removed by hand. Assign a deep copy from earlier to undo.").hidden(),
        Key::flag("is_set_up", false, "Whether the node has had its chance to take the preset.").hidden(),
    ];
    keys.extend(from_schema("", ELSEWHERE));
    for key in keys.iter_mut().filter(|key| key.path.len() == 2) {
        key.subgroup.clear();
    }
    let groups = [
        ("", "terrain layers seed quality world_file"),
        (
            "Wind",
            "wind_enabled wind_strength wind_direction wind_preroll wind_changes wind_profiles wind",
        ),
        ("Ground", "ground_image ground"),
        ("Biome", "biome"),
        ("Follow", "follow"),
        ("Drawing", "lod_bias draw material render_layers"),
        ("Physics", "collision_layer collider_range blocks_navigation"),
        ("Multiplayer", "replicates makes_deltas"),
    ];
    grouped(keys, &groups)
}
