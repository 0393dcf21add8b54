//! Finds the entities of a scene that carry the follow tag.

use bevy::prelude::*;
use sward::FOLLOW_TAG;

use crate::FollowGround;

fn is_tag_in(text: &str) -> bool {
    // Blender numbers copies, as in `crate sward.follow.001`.
    let is_tag = |word: &str| {
        word.strip_prefix(FOLLOW_TAG)
            .is_some_and(|rest| rest.chars().all(|c| c == '.' || c.is_ascii_digit()))
    };
    text.split(|c: char| c.is_whitespace() || ",;[]()".contains(c)).any(is_tag)
}

type NewlyNamed = (Changed<Name>, Without<FollowGround>);

pub(crate) fn find_named(mut commands: Commands, names: Query<(Entity, &Name), NewlyNamed>) {
    for (entity, _) in names.iter().filter(|(_, name)| is_tag_in(name)) {
        commands.entity(entity).try_insert_if_new(FollowGround::in_level());
    }
}

/// The tag as a key that is not false or 0, or among `tags`.
#[cfg(feature = "gltf")]
pub(crate) fn find_in_extras(
    mut commands: Commands,
    extras: Query<(Entity, &GltfExtras), Changed<GltfExtras>>,
) {
    use serde_json::Value;
    for (entity, extras) in extras.iter().filter(|(_, extras)| extras.value.contains(FOLLOW_TAG)) {
        let Ok(extras) = serde_json::from_str::<Value>(&extras.value) else { continue };
        let is_set = |value: &Value| *value != false && *value != 0.0 && !value.is_null();
        let tags =
            extras["tags"].as_array().map_or(std::slice::from_ref(&extras["tags"]), Vec::as_slice);
        if is_set(&extras[FOLLOW_TAG]) || tags.iter().filter_map(Value::as_str).any(is_tag_in) {
            commands.entity(entity).try_insert_if_new(FollowGround::in_level());
        }
    }
}
