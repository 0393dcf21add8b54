//! The panels that change the world file's values: the wind, its profiles and the layers.

use std::sync::Arc;

use eframe::egui::{ComboBox, DragValue, Grid, Slider, Ui};
use sward::{Curve, Error, Layer, WindProfile};
use toml_edit::{Array, Value};

use super::session::Session;

/// Sliders leave long tails, which a file should not get.
fn tidy(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

fn list(values: impl IntoIterator<Item = f64>) -> Value {
    values.into_iter().map(tidy).collect::<Array>().into()
}

fn slider(ui: &mut Ui, label: &str, value: &mut f64, [low, high]: [f64; 2]) -> bool {
    let mut shown = *value;
    // A file's value may be past the slider's ends, and stays so until it is moved.
    let slider = Slider::new(&mut shown, low..=high).clamping(eframe::egui::SliderClamping::Edits);
    let has_changed =
        ui.add(slider.logarithmic(low > 0.0).text(label)).changed() && tidy(shown) != *value;
    if has_changed {
        *value = tidy(shown);
    }
    has_changed
}

pub(super) fn choose<'a>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut String,
    names: impl Iterator<Item = &'a String> + Clone,
) {
    if !names.clone().any(|name| name == chosen) {
        *chosen = names.clone().next().cloned().unwrap_or_default();
    }
    ComboBox::from_label(label).selected_text(chosen.clone()).show_ui(ui, |ui| {
        names.for_each(|name| _ = ui.selectable_value(chosen, name.clone(), name));
    });
}

pub(super) fn wind(
    ui: &mut Ui,
    Session { file, world, source, .. }: &mut Session,
) -> Result<(), Error> {
    let now = world.seconds();
    let Some((def, wind)) = file.wind.as_mut().zip(world.wind_mut()) else {
        ui.label("The world has no [wind] section.");
        return Ok(());
    };
    if slider(ui, "strength", &mut def.strength, [0.0, 1.0]) {
        wind.set_strength(now, def.strength)?;
        source.change(&["wind", "strength"], def.strength);
    }
    let mut degrees =
        def.direction[0].atan2(def.direction[1]).to_degrees().round().rem_euclid(360.0);
    if slider(ui, "direction", &mut degrees, [0.0, 359.0]) {
        def.direction = [degrees.to_radians().sin(), degrees.to_radians().cos()].map(tidy);
        wind.set_direction(now, def.direction)?;
        source.change(&["wind", "direction"], list(def.direction));
    }
    Ok(())
}

/// Each curve is scaled whole, by its value at full strength.
pub(super) fn profile(ui: &mut Ui, session: &mut Session, name: &mut String) -> Result<(), Error> {
    let Session { file, world, source, .. } = session;
    let is_used = |profile: &Arc<WindProfile>| {
        file.rules
            .meshes
            .iter()
            .any(|mesh| mesh.wind.as_ref().is_some_and(|own| Arc::ptr_eq(own, profile)))
    };
    choose(
        ui,
        "profile",
        name,
        file.wind_profiles.iter().filter(|(_, profile)| is_used(profile)).map(|(name, _)| name),
    );
    let Some(old) = file.wind_profiles.get(name).cloned().filter(|_| file.wind.is_some()) else {
        return Ok(());
    };
    let (mut new, mut changes) = (WindProfile::clone(&old), Vec::new());
    let WindProfile { shared, branch1, branch2, ripple, .. } = &mut new;
    let levels = [("shared", shared), ("branch1", branch1), ("branch2", branch2)]
        .into_iter()
        .filter(|(_, level)| level.enabled);
    let curves = levels.flat_map(|(name, level)| {
        [
            (name, "bend", &mut level.bend, 90.0),
            (name, "oscillation", &mut level.oscillation, 60.0),
            (name, "speed", &mut level.speed, 5.0),
        ]
    });
    for (level, key, curve, most) in curves.chain([
        ("ripple", "planar", &mut ripple.planar, 0.2),
        ("ripple", "directional", &mut ripple.directional, 0.2),
    ]) {
        let (was, mut full) = (curve.at(1.0), curve.at(1.0));
        if slider(ui, &format!("{level}.{key}"), &mut full, [0.0, most]) {
            let scaled = curve.points.iter().map(|&[strength, value]| {
                [strength, tidy(if was > 0.0 { value * full / was } else { strength * full })]
            });
            *curve = Curve::through(&Vec::from_iter(scaled));
            changes.push((
                vec![level, key],
                curve.points.iter().map(|&point| list(point)).collect::<Array>().into(),
            ));
        }
    }
    for (key, value, most) in
        [("height_start", &mut new.height_start, 0.99), ("trample", &mut new.trample, 1.0)]
    {
        if slider(ui, key, value, [0.0, most]) {
            changes.push((vec![key], Value::from(*value)));
        }
    }
    if !changes.is_empty() {
        new.validate()?;
        let new = Arc::new(new);
        for mesh in file
            .rules
            .meshes
            .iter_mut()
            .filter(|mesh| mesh.wind.as_ref().is_some_and(|own| Arc::ptr_eq(own, &old)))
        {
            mesh.wind = Some(new.clone());
            world.set_mesh(mesh.clone())?;
        }
        file.wind_profiles.insert(name.clone(), new);
        changes.into_iter().for_each(|(key, value)| {
            source.change(&[&["wind", "profiles", name], &key[..]].concat(), value)
        });
    }
    Ok(())
}

/// Says whether it has changed. `whole` stands for a range that the layer does not have.
fn range(
    ui: &mut Ui,
    key: &str,
    range: Option<[f64; 2]>,
    whole: [f64; 2],
    speed: f64,
) -> Option<[f64; 2]> {
    let old @ [mut low, mut high] = range.unwrap_or(whole);
    ui.label(key);
    let changes = [
        ui.add(
            DragValue::new(&mut low)
                .speed(speed)
                .range(whole[0]..=old[1])
                .clamp_existing_to_range(false),
        )
        .changed(),
        ui.add(
            DragValue::new(&mut high)
                .speed(speed)
                .range(old[0]..=whole[1])
                .clamp_existing_to_range(false),
        )
        .changed(),
    ];
    ui.end_row();
    changes.contains(&true).then(|| [low, high].map(tidy))
}

pub(super) fn layer(ui: &mut Ui, session: &mut Session, name: &str) -> Result<(), Error> {
    let Session { file, world, source, renderer, .. } = session;
    let Some(old) = file.rules.layers.iter_mut().find(|layer| layer.name == name) else {
        return Ok(());
    };
    let (mut new, mut changes) = (old.clone(), Vec::<(&str, Value)>::new());
    let Layer { enabled, align, density, spacing, lean, edge_scale, .. } = &mut new;
    for (key, value) in [("enabled", enabled), ("align", align)] {
        if ui.checkbox(value, key).changed() {
            changes.push((key, (*value).into()));
        }
    }
    for (key, value, ends) in [
        ("density", density, [0.0, 1.0]),
        ("spacing", spacing, [0.2, 50.0]),
        ("lean", lean, [0.0, 45.0]),
        ("edge_scale", edge_scale, [0.05, 1.0]),
    ] {
        if slider(ui, key, value, ends) {
            changes.push((key, (*value).into()));
        }
    }
    Grid::new("ranges").show(ui, |ui| {
        for (key, value, whole) in
            [("scale", &mut new.scale, [0.01, 100.0]), ("jitter", &mut new.jitter, [0.0, 8.0])]
        {
            if let Some(changed) = range(ui, key, Some(*value), whole, 0.01) {
                *value = changed;
                changes.push((key, list(changed)));
            }
        }
        for (key, value, whole, speed) in [
            ("slope", &mut new.slope, [0.0, 90.0], 0.2),
            ("altitude", &mut new.altitude, [-16_000.0, 16_000.0], 0.5),
            ("biome", &mut new.biome, [0.0, 1.0], 0.003),
        ] {
            if let Some(changed) = range(ui, key, *value, whole, speed) {
                *value = Some(changed);
                changes.push((key, list(changed)));
            }
        }
    });
    if !changes.is_empty() {
        world.set_layer(new.clone())?;
        *old = new;
        renderer.recolor_ground(None);
        changes.into_iter().for_each(|(key, value)| source.change(&["layers", name, key], value));
    }
    Ok(())
}
