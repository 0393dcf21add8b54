//! `[wind]`, and the profiles that meshes name.

use std::collections::BTreeMap;
use std::sync::Arc;

use sward::keys::Keyed;
use sward::{FULL_WIND_SPEED, Mesh, WindChange, WindDef, WindProfile};

use crate::document::{FileKeys, Schema, Table, did_you_mean, file_keys, read_keys, wind_profile};

/// The built-in profiles and the file's own, by name.
pub(crate) type Profiles = BTreeMap<String, Arc<WindProfile>>;

file_keys! {
    struct SpeedKey {
        /// The wind's speed in meters a second, in place of `strength`. Full strength is 25.
        speed: f64,
    }
}

pub(crate) fn schema() -> Schema {
    let changes = Schema::of(WindChange::keys()).and(SpeedKey::schema()).list();
    Schema::of(WindDef::keys())
        .and(SpeedKey::schema())
        .with("changes", "Later changes of the weather, each at a time in seconds.", changes)
        .with(
            "profiles",
            "How each kind of plant moves, by name. A built-in profile's name changes that profile.",
            Schema::named(wind_profile::schema()),
        )
}

pub(crate) fn read(root: &Table<'_>) -> (Option<WindDef>, Profiles) {
    let built_in = |&name: &&str| Some((name.to_owned(), WindProfile::built_in(name)?.into()));
    let mut profiles: Profiles = WindProfile::BUILT_IN.iter().filter_map(built_in).collect();
    let Some(table) = root.table("wind", "[wind]") else { return (None, profiles) };
    profiles.extend(table.named("profiles", wind_profile::TITLE, None, |name, table| {
        let start = WindProfile::built_in(name).unwrap_or_default();
        // A broken profile gets a placeholder, so that its meshes report no second error.
        let profile = table.and_then(|table| wind_profile::read(table, start));
        (name.to_owned(), profile.unwrap_or_default().into())
    }));

    let mut def = WindDef::default();
    read_keys(&table, &mut def);
    def.strength = speed_as_strength(&table).unwrap_or(def.strength);
    def.changes = table.list("changes", &WindChange::keys().title, change).unwrap_or_default();
    table.accept(def.validate(), "wind.");
    (Some(def), profiles)
}

fn speed_as_strength(table: &Table<'_>) -> Option<f64> {
    let speed = SpeedKey::read(table).speed?;
    table.refuse(&["strength"], "and `speed` say the same thing; keep one of them");
    if !(0.0..=FULL_WIND_SPEED).contains(&speed) {
        let cause = format!("`speed` is {speed}, but must be from 0 to {FULL_WIND_SPEED} m/s");
        table.error("speed", cause);
        return None;
    }
    Some(speed / FULL_WIND_SPEED)
}

fn change(_: usize, table: Option<&Table<'_>>) -> WindChange {
    let mut change = WindChange::at(0.0);
    let Some(table) = table else { return change };
    read_keys(table, &mut change);
    change.strength = speed_as_strength(table).or(change.strength);
    if !["strength", "speed", "direction", "preroll"].into_iter().any(|key| table.has(key)) {
        table.error("", "a wind change needs `strength`, `speed`, `direction` or `preroll`");
    }
    change
}

/// Copies meshes. Each that has one of the `old` profiles gets the `new` one of the same name.
pub(crate) fn with_profiles(meshes: &[Mesh], old: &Profiles, new: &Profiles) -> Vec<Mesh> {
    let mut meshes = meshes.to_vec();
    for own in meshes.iter_mut().filter_map(|mesh| mesh.wind.as_mut()) {
        let name = old.iter().find(|(_, profile)| Arc::ptr_eq(profile, own)).map(|(name, _)| name);
        *own = name.and_then(|name| new.get(name)).unwrap_or(own).clone();
    }
    meshes
}

/// Finds a profile by name, or says that there is none.
pub(super) fn named(profiles: &Profiles, name: &str) -> Result<Arc<WindProfile>, String> {
    profiles.get(name).cloned().ok_or_else(|| {
        let hint = did_you_mean(name, profiles.keys().map(String::as_str));
        format!("no wind profile is named {name:?}{hint}")
    })
}

/// Returns the world's version of a built-in profile, which `[wind.profiles]` may have changed.
pub(super) fn as_in_the_world(
    profiles: &Profiles,
    profile: &WindProfile,
) -> Option<Arc<WindProfile>> {
    let is_it = |name: &&&str| WindProfile::built_in(name).as_ref() == Some(profile);
    profiles.get(*WindProfile::BUILT_IN.iter().find(is_it)?).cloned()
}
