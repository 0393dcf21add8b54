//! The controls for keys that have one number, a pair, a text or a list of texts.

use eframe::egui::{ComboBox, DragValue, Slider, SliderClamping, TextEdit, Ui};
use sward::Curve;
use sward::keys::{KeyInfo, KeyType, format_color, parse_color};

/// Rounds a slider's value, so that a file does not get its long tail of digits.
pub(super) fn tidy(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

fn suffix(key: &KeyInfo) -> String {
    let needs_space = key.unit.is_ascii() && !key.unit.is_empty();
    if needs_space { format!(" {}", key.unit) } else { key.unit.into() }
}

/// A number that can be dragged or typed. Returns whether it has changed.
fn drag(ui: &mut Ui, key: &KeyInfo, value: &mut f64, [least, most]: [f64; 2]) -> bool {
    let [start, end] = key.slider.unwrap_or([-20.0, 20.0]);
    // Dragging leads nowhere from an infinite end, but a number can be typed there.
    let drag = DragValue::new(value).speed((end - start) / 400.0).suffix(suffix(key));
    let has_changed = ui.add(drag.range(least..=most).clamp_existing_to_range(false)).changed();
    *value = if has_changed { tidy(*value) } else { *value };
    has_changed
}

fn limits(key: &KeyInfo) -> [f64; 2] {
    key.limits.unwrap_or([f64::NEG_INFINITY, f64::INFINITY])
}

/// Returns the new value if the user has changed it, as all of these do.
pub(super) fn number(ui: &mut Ui, key: &KeyInfo, value: f64) -> Option<f64> {
    let mut shown = value;
    let Some([low, high]) = key.slider else {
        drag(ui, key, &mut shown, limits(key));
        ui.label(key.name);
        return (shown != value).then_some(shown);
    };
    // A value may be past the slider's ends, whether it is from the file or typed.
    let slider = Slider::new(&mut shown, low..=high).clamping(SliderClamping::Never);
    let slider = slider
        .logarithmic(low > 0.0)
        .suffix(suffix(key))
        .text(key.name)
        .update_while_editing(false);
    let slider =
        if matches!(key.key_type, KeyType::Integer(_)) { slider.integer() } else { slider };
    Some(ui.add(slider).changed().then(|| tidy(shown))?).filter(|new| *new != value)
}

/// The next number starts as the opposite of the last, which makes an avenue of a row.
pub(super) fn numbers(ui: &mut Ui, key: &KeyInfo, old: &[f64]) -> Option<Vec<f64>> {
    let mut new = old.to_vec();
    ui.horizontal_wrapped(|ui| {
        new.iter_mut().for_each(|value| _ = drag(ui, key, value, limits(key)));
        if ui.small_button("+").clicked() {
            let opposite = old.last().map(|last| -last).filter(|next| !old.contains(next));
            new.push(opposite.unwrap_or(old.iter().copied().fold(0.0, f64::max) + 4.0));
        }
        if old.len() > 1 && ui.small_button("−").clicked() {
            new.pop();
        }
        ui.label(key.name);
    });
    (new != old).then_some(new)
}

pub(super) fn pair(ui: &mut Ui, key: &KeyInfo, old: [f64; 2]) -> Option<[f64; 2]> {
    let ([least, most], mut new) = (limits(key), old);
    let is_ordered = key.key_type == KeyType::Range;
    let allowed = if is_ordered { [[least, old[1]], [old[0], most]] } else { [[least, most]; 2] };
    new.iter_mut().zip(allowed).for_each(|(value, allowed)| _ = drag(ui, key, value, allowed));
    ui.label(key.name);
    (new != old).then_some(new)
}

/// One slider sets the curve's value at full strength, and scales the rest of it to match.
pub(super) fn curve(ui: &mut Ui, key: &KeyInfo, points: &[[f64; 2]]) -> Option<Vec<[f64; 2]>> {
    let old = Curve::through(points).at(1.0);
    let new = number(ui, key, old)?;
    let scaled = |&[strength, value]: &[f64; 2]| {
        [strength, tidy(if old > 0.0 { value * new / old } else { strength * new })]
    };
    Some(points.iter().map(scaled).collect())
}

/// The text counts as changed only when the user leaves the field.
pub(super) fn text(ui: &mut Ui, old: &str) -> Option<String> {
    let id = ui.next_auto_id().with("text");
    let mut typed =
        ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| old.to_owned());
    let response = ui.add(TextEdit::singleline(&mut typed).id(id).desired_width(130.0));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    (response.lost_focus() && typed != old).then_some(typed)
}

/// A field for each text, and an empty one for the next. Emptying a field removes its text.
pub(super) fn texts(ui: &mut Ui, key: &KeyInfo, old: &[String]) -> Option<Vec<String>> {
    let mut new = [old, &[String::new()]].concat();
    ui.vertical(|ui| {
        ui.label(key.name);
        new.iter_mut().for_each(|one| *one = text(ui, one).unwrap_or(one.clone()));
    });
    new.retain(|one| !one.is_empty());
    (new != old).then_some(new)
}

pub(super) fn colors(ui: &mut Ui, key: &KeyInfo, old: &[String]) -> Option<Vec<String>> {
    let mut new = old.to_vec();
    ui.horizontal_wrapped(|ui| {
        for text in &mut new {
            let mut color = parse_color(text).unwrap_or_default();
            if ui.color_edit_button_srgb(&mut color).changed() {
                *text = format_color(color);
            }
        }
        if ui.small_button("+").clicked() {
            new.extend(old.last().cloned());
        }
        if old.len() > 1 && ui.small_button("−").clicked() {
            new.pop();
        }
        ui.label(key.name);
    });
    (new != old).then_some(new)
}

/// A menu of names.
pub(super) fn menu<'a>(
    ui: &mut Ui,
    label: &str,
    old: &str,
    names: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let mut new = old.to_owned();
    ComboBox::from_label(label).selected_text(old).show_ui(ui, |ui| {
        names.for_each(|name| _ = ui.selectable_value(&mut new, name.to_owned(), name));
    });
    (new != old).then_some(new)
}

/// Shows a menu of names. If `chosen` is not among them, it becomes the first.
pub(super) fn choose<'a>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut String,
    names: impl Iterator<Item = &'a str> + Clone,
) {
    if !names.clone().any(|name| name == chosen) {
        *chosen = names.clone().next().unwrap_or_default().to_owned();
    }
    *chosen = menu(ui, label, chosen, names).unwrap_or(chosen.clone());
}
