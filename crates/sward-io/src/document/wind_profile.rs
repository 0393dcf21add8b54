//! A wind profile's keys, which a world file and a glTF's extras share.

use serde_json::{Value, json};
use sward::{Curve, Gusts, Response, WindLevel, WindProfile};
use toml::de::DeValue;

use crate::document::{FromValue, Table};

impl FromValue for Curve {
    fn expected() -> String {
        "a number, a list of numbers from calm to full strength, or a list of [strength, value]"
            .to_owned()
    }

    fn schema() -> Value {
        json!({ "anyOf": [f64::schema(), Vec::<f64>::schema(), Vec::<[f64; 2]>::schema()] })
    }

    fn from_value(value: &DeValue<'_>) -> Option<Self> {
        let evenly = || Vec::from_value(value).map(|values| Self::evenly(&values));
        let through = || Vec::from_value(value).map(|points| Self::through(&points));
        f64::from_value(value).map(Self::from).or_else(evenly).or_else(through)
    }
}

/// Reads a profile over its `base`, or else over `start`. `None` if it has a value that Sward
/// refuses, which is reported.
pub(crate) fn read(table: &Table<'_>, start: WindProfile) -> Option<WindProfile> {
    let names: Vec<_> = WindProfile::BUILT_IN.iter().map(|&name| (name, name)).collect();
    let mut profile = table.word("base", &names).and_then(WindProfile::built_in).unwrap_or(start);
    table.read("height_start", &mut profile.height_start);
    table.read("tuned_height", &mut profile.tuned_height);
    table.read("trample", &mut profile.trample);
    if let Some(shared) = table.table("shared", "a profile's `shared`") {
        level(&shared, &mut profile.shared);
    }
    let branches = [("branch1", &mut profile.branch1), ("branch2", &mut profile.branch2)];
    for ((key, branch), stretch_limit) in branches.into_iter().zip(&mut profile.stretch_limits) {
        if let Some(table) = table.table(key, "a profile's branch level") {
            level(&table, branch);
            table.read("stretch_limit", stretch_limit);
        }
    }
    if let Some(table) = table.table("ripple", "a profile's `ripple`") {
        let ripple = &mut profile.ripple;
        table.read("enabled", &mut ripple.enabled);
        table.read("planar", &mut ripple.planar);
        table.read("directional", &mut ripple.directional);
        table.read("speed", &mut ripple.speed);
        table.read("flexibility", &mut ripple.flexibility);
        table.read("independence", &mut ripple.independence);
        table.read("shimmer", &mut ripple.shimmer);
    }
    response_and_gusts(table, &mut profile.response, &mut profile.gusts);
    table.accept(profile.validate(), "").map(|()| profile)
}

fn level(table: &Table<'_>, level: &mut WindLevel) {
    table.read("enabled", &mut level.enabled);
    table.read("bend", &mut level.bend);
    table.read("oscillation", &mut level.oscillation);
    table.read("speed", &mut level.speed);
    table.read("turbulence", &mut level.turbulence);
    table.read("flexibility", &mut level.flexibility);
    table.read("independence", &mut level.independence);
}

pub(crate) fn response_and_gusts(owner: &Table<'_>, response: &mut Response, gusts: &mut Gusts) {
    if let Some(table) = owner.table("response", "a `response`") {
        table.read("strength", &mut response.strength);
        table.read("direction", &mut response.direction);
    }
    if let Some(table) = owner.table("gusts", "a `gusts`") {
        table.read("interval", &mut gusts.interval);
        table.read("strength", &mut gusts.strength);
        table.read("hold", &mut gusts.hold);
        table.read("rise", &mut gusts.rise);
        table.read("fall", &mut gusts.fall);
    }
}

/// Every key, so that it needs no `base`.
pub(crate) fn to_json(profile: &WindProfile) -> Value {
    let WindProfile { ripple, response, gusts, .. } = profile;
    let level = |level: &WindLevel| {
        json!({
            "enabled": level.enabled,
            "bend": level.bend.points,
            "oscillation": level.oscillation.points,
            "speed": level.speed.points,
            "turbulence": level.turbulence.points,
            "flexibility": level.flexibility.points,
            "independence": level.independence,
        })
    };
    let mut keys = json!({
        "height_start": profile.height_start,
        "tuned_height": profile.tuned_height,
        "trample": profile.trample,
        "shared": level(&profile.shared),
        "branch1": level(&profile.branch1),
        "branch2": level(&profile.branch2),
        "ripple": {
            "enabled": ripple.enabled,
            "planar": ripple.planar.points,
            "directional": ripple.directional.points,
            "speed": ripple.speed.points,
            "flexibility": ripple.flexibility.points,
            "independence": ripple.independence,
            "shimmer": ripple.shimmer,
        },
        "response": { "strength": response.strength, "direction": response.direction },
        "gusts": {
            "interval": gusts.interval,
            "strength": gusts.strength,
            "hold": gusts.hold,
            "rise": gusts.rise,
            "fall": gusts.fall,
        },
    });
    for (branch, limit) in ["branch1", "branch2"].into_iter().zip(profile.stretch_limits) {
        keys[branch]["stretch_limit"] = limit.into();
    }
    keys
}
