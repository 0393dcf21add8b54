//! The panels that change the world file's values: the wind, its profiles and the layers.

use std::sync::Arc;

use eframe::egui::{Slider, Ui};
use sward::WindDef;
use sward::keys::{KeyValue, Keyed};
use sward_edit::{Error, Level};

use super::controls::{Names, all_keys};
use super::fields::{choose, number, tidy};

/// Starts a stroke, so that one drag of a slider is one undo step.
fn dragging(level: &mut Level) -> &mut Level {
    level.begin_stroke();
    level
}

/// Only the strength and the direction are here, because a running wind can change no other key.
pub(super) fn wind(ui: &mut Ui, level: &mut Level) -> Result<(), Error> {
    let Some(WindDef { strength, direction, .. }) = level.settings().wind else {
        ui.label("The world has no [wind] section.");
        return Ok(());
    };
    if let Some(strength) =
        WindDef::keys().find("strength").and_then(|key| number(ui, key, strength))
    {
        dragging(level).set_wind_key("strength", KeyValue::Number(strength))?;
    }
    let mut degrees = direction[0].atan2(direction[1]).to_degrees().round().rem_euclid(360.0);
    let dial = Slider::new(&mut degrees, 0.0..=359.0).integer().suffix("°").text("direction");
    if ui.add(dial).changed() {
        let direction = [degrees.to_radians().sin(), degrees.to_radians().cos()].map(tidy);
        dragging(level).set_wind_key("direction", KeyValue::Pair(direction))?;
    }
    Ok(())
}

pub(super) fn profile(ui: &mut Ui, level: &mut Level, name: &mut String) -> Result<(), Error> {
    let file = level.settings();
    let owned = || file.rules.meshes.iter().filter_map(|mesh| mesh.wind.as_ref());
    let used = file
        .wind_profiles
        .iter()
        .filter(|(_, profile)| owned().any(|own| Arc::ptr_eq(own, profile)));
    choose(ui, "profile", name, used.map(|(name, _)| name.as_str()));
    let profile = file.wind_profiles.get(name).filter(|_| file.wind.is_some());
    match profile.and_then(|profile| all_keys(ui, &**profile, &Names::of(level, name))) {
        Some((key, value)) => dragging(level).set_profile_key(name, key, value),
        None => Ok(()),
    }
}

/// `name` follows the layer if it is renamed.
pub(super) fn layer(ui: &mut Ui, level: &mut Level, name: &mut String) -> Result<(), Error> {
    let layers = &level.settings().rules.layers;
    choose(ui, "layer", name, layers.iter().map(|layer| &*layer.name));
    let Some(index) = layers.iter().position(|layer| layer.name == *name) else { return Ok(()) };
    let change =
        ui.push_id(index, |ui| all_keys(ui, &layers[index], &Names::of(level, name))).inner;
    let (Some((key, value)), layer) = (change, layers[index].key().to_owned()) else {
        return Ok(());
    };
    dragging(level).set_layer_key(&layer, key, value)?;
    name.clone_from(&level.settings().rules.layers[index].name);
    Ok(())
}
