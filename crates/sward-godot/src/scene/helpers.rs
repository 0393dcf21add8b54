//! The nodes that act on every world in their scene, from anywhere in the tree.

use godot::classes::notify::Node3DNotification as Notice;
use godot::prelude::*;

use super::nodes::{HELPERS, node};
use crate::base::changes::announce_helper;
use crate::keys::{Key, Values, from_schema};

fn notice(node: &mut Node3D, what: Notice) {
    if what == Notice::ENTER_TREE {
        node.add_to_group(HELPERS);
        announce_helper();
    }
}

fn is_shown(_: &Values, _: &str) -> bool {
    true
}

fn enabled() -> Key {
    Key::flag("enabled", true, "Whether it has any effect.")
}

fn meters(name: &str, default: f64, most: u32, help: &str) -> Key {
    Key::number(name, default, &format!("0,{most},0.01,or_greater,suffix:m"), help)
}

fn viewer_keys() -> Vec<Key> {
    vec![
        enabled(),
        meters("collider_range", 30.0, 200, "Plants within this distance of it have colliders."),
        Key::number(
            "radius_scale",
            1.0,
            "0.05,4,0.01",
            "A factor on how far each layer grows around it.",
        ),
        Key::flag(
            "only_colliding",
            false,
            "Whether only the layers with `collision` grow around it, as on a server.",
        ),
    ]
}

fn follower_keys() -> Vec<Key> {
    let mut keys = from_schema("layers.follow", "");
    keys.insert(0, enabled());
    keys
}

fn bender_keys() -> Vec<Key> {
    vec![
        enabled(),
        meters("radius", 0.8, 10, "How far from it plants are pushed aside."),
        Key::number(
            "recovery",
            sward::Bender::new([0.0; 3], 1.0).recovery,
            "0.1,30,0.01,suffix:s",
            "How long plants take to stand up again.",
        ),
    ]
}

fn source_keys() -> Vec<Key> {
    vec![
        enabled(),
        Key::word(
            "kind",
            &["fan", "downdraft", "vortex"],
            "A fan blows along the node's -Z. A downdraft blows down and outward, as under a rotor. A vortex whirls upward from the node.",
        ),
        Key::number("speed", 15.0, "0,50,0.1,suffix:m/s", "The speed of its air."),
        meters("radius", 4.0, 50, "How far from its axis it acts."),
        meters("reach", 12.0, 100, "The length of its axis."),
    ]
}

node!(SwardViewer: Node3D, INode3D, viewer_keys(), announce_helper, notice, is_shown);
node!(SwardFollower: Node3D, INode3D, follower_keys(), announce_helper, notice, is_shown);
node!(SwardBender: Node3D, INode3D, bender_keys(), announce_helper, notice, is_shown);
node!(SwardWindSource: Node3D, INode3D, source_keys(), announce_helper, notice, is_shown);
