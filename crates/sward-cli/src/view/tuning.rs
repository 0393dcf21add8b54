//! The panels that change the world file's values: the wind, its profiles and the layers.

use std::sync::Arc;

use eframe::egui::{Slider, Ui};
use sward::keys::{KeyValue, Keyed};
use sward::{Error, Mesh, WindDef, WindProfile};

use super::controls::{all_keys, choose, slider, tidy};
use super::session::Session;

/// Only the strength and the direction are here, because a running wind can change no other key.
pub(super) fn wind(
    ui: &mut Ui,
    Session { file, world, source, .. }: &mut Session,
) -> Result<(), Error> {
    let now = world.seconds();
    let Some((def, wind)) = file.wind.as_mut().zip(world.wind_mut()) else {
        ui.label("The world has no [wind] section.");
        return Ok(());
    };
    let key = WindDef::keys().find("strength");
    if let Some(strength) = key.and_then(|key| slider(ui, key, def.strength)) {
        def.strength = strength;
        wind.set_strength(now, strength)?;
        source.change(&["wind", "strength"], strength);
    }
    let mut degrees =
        def.direction[0].atan2(def.direction[1]).to_degrees().round().rem_euclid(360.0);
    let dial = Slider::new(&mut degrees, 0.0..=359.0).integer().suffix("°").text("direction");
    if ui.add(dial).changed() {
        def.direction = [degrees.to_radians().sin(), degrees.to_radians().cos()].map(tidy);
        wind.set_direction(now, def.direction)?;
        source.change_key(&["wind"], "direction", KeyValue::Pair(def.direction));
    }
    Ok(())
}

fn uses(mesh: &Mesh, profile: &Arc<WindProfile>) -> bool {
    mesh.wind.as_ref().is_some_and(|own| Arc::ptr_eq(own, profile))
}

pub(super) fn profile(ui: &mut Ui, session: &mut Session, name: &mut String) -> Result<(), Error> {
    let Session { file, world, source, .. } = session;
    let is_used = |profile| file.rules.meshes.iter().any(|mesh| uses(mesh, profile));
    let used = file.wind_profiles.iter().filter(|(_, profile)| is_used(profile));
    choose(ui, "profile", name, used.map(|(name, _)| name.as_str()));
    let Some(old) = file.wind_profiles.get(name).cloned().filter(|_| file.wind.is_some()) else {
        return Ok(());
    };
    let Some((path, value)) = all_keys(ui, &*old) else { return Ok(()) };
    let mut new = WindProfile::clone(&old);
    new.set(&path, value.clone())?;
    new.validate()?;
    let new = Arc::new(new);
    for mesh in file.rules.meshes.iter_mut().filter(|mesh| uses(mesh, &old)) {
        mesh.wind = Some(new.clone());
        world.set_mesh(mesh.clone())?;
    }
    file.wind_profiles.insert(name.clone(), new);
    source.change_key(&["wind", "profiles", name], &path, value);
    Ok(())
}

pub(super) fn layer(ui: &mut Ui, session: &mut Session, name: &str) -> Result<(), Error> {
    let Session { file, world, source, renderer, .. } = session;
    let Some(old) = file.rules.layers.iter_mut().find(|layer| layer.name == name) else {
        return Ok(());
    };
    let Some((path, value)) = all_keys(ui, old) else { return Ok(()) };
    let mut new = old.clone();
    new.set(&path, value.clone())?;
    world.set_layer(new.clone())?;
    *old = new;
    renderer.recolor_ground(None);
    source.change_key(&["layers", name], &path, value);
    Ok(())
}
