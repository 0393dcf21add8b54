//! `[wind]`, and the profiles that meshes name.

use std::collections::BTreeMap;
use std::sync::Arc;

use sward::{FULL_WIND_SPEED, WindChange, WindDef, WindProfile};

use crate::document::wind_profile;
use crate::document::{Table, nearest};

/// The built-in profiles and the file's own, by name.
pub(super) type Profiles = BTreeMap<String, Arc<WindProfile>>;

pub(super) fn read(root: &Table<'_>) -> (Option<WindDef>, Profiles) {
    let built_in = |&name: &&str| Some((name.to_owned(), WindProfile::built_in(name)?.into()));
    let mut profiles: Profiles = WindProfile::BUILT_IN.iter().filter_map(built_in).collect();
    let Some(table) = root.table("wind", "[wind]") else { return (None, profiles) };
    profiles.extend(table.named("profiles", "a wind profile", None, |name, table| {
        let start = WindProfile::built_in(name).unwrap_or_default();
        // A stand-in for a bad one spares its meshes a second error.
        let profile = table.and_then(|table| wind_profile::read(table, start));
        (name.to_owned(), profile.unwrap_or_default().into())
    }));

    let mut def = WindDef::default();
    def.strength = strength(&table).unwrap_or(def.strength);
    table.read("direction", &mut def.direction);
    table.read("preroll", &mut def.preroll);
    def.changes =
        table.list("changes", "a wind change", |_, table| change(table)).unwrap_or_default();
    if let Some(fronts) = table.table("fronts", "the wind's `fronts`") {
        fronts.read("size", &mut def.fronts.size);
        fronts.read("strength", &mut def.fronts.strength);
    }
    if let Some(air) = table.table("air", "the wind's `air`") {
        wind_profile::response_and_gusts(&air, &mut def.air_response, &mut def.air_gusts);
    }
    table.accept(def.validate(), "wind.");
    (Some(def), profiles)
}

/// From `strength`, or from `speed` in meters a second.
fn strength(table: &Table<'_>) -> Option<f64> {
    let Some(speed) = table.get::<f64>("speed") else { return table.get("strength") };
    table.refuse(&["strength"], "and `speed` say the same thing; keep one of them");
    if !(0.0..=FULL_WIND_SPEED).contains(&speed) {
        table.error(
            "speed",
            format!("`speed` is {speed}, but must be from 0 to {FULL_WIND_SPEED} m/s"),
        );
        return None;
    }
    Some(speed / FULL_WIND_SPEED)
}

fn change(table: Option<&Table<'_>>) -> WindChange {
    let Some(table) = table else { return WindChange::at(0.0) };
    let mut change = WindChange::at(table.require("at").unwrap_or(0.0));
    change.strength = strength(table);
    change.direction = table.get("direction");
    table.read("preroll", &mut change.preroll);
    if !["strength", "speed", "direction", "preroll"].into_iter().any(|key| table.has(key)) {
        table.error("", "a wind change needs `strength`, `speed`, `direction` or `preroll`");
    }
    change
}

/// The profile with a name, or why there is none.
pub(super) fn named(profiles: &Profiles, name: &str) -> Result<Arc<WindProfile>, String> {
    profiles.get(name).cloned().ok_or_else(|| {
        let hint = nearest(name, profiles.keys().map(String::as_str));
        let hint = hint.map_or(String::new(), |hint| format!("; did you mean {hint:?}?"));
        format!("no wind profile is named {name:?}{hint}")
    })
}

/// The profile that a mesh's `wind` names.
pub(super) fn of_mesh(mesh: &Table<'_>, profiles: &Profiles) -> Option<Arc<WindProfile>> {
    named(profiles, &mesh.get::<String>("wind")?).map_err(|cause| mesh.error("wind", cause)).ok()
}

/// A built-in profile, as the world may have changed it.
pub(super) fn as_in_the_world(
    profiles: &Profiles,
    profile: &WindProfile,
) -> Option<Arc<WindProfile>> {
    let is_it = |name: &&&str| WindProfile::built_in(name).as_ref() == Some(profile);
    profiles.get(*WindProfile::BUILT_IN.iter().find(is_it)?).cloned()
}
