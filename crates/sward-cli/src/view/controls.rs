//! Generates a panel's controls from a table of keys.

use eframe::egui::{CollapsingHeader, ComboBox, DragValue, Slider, SliderClamping, Ui};
use sward::Curve;
use sward::keys::{KeyInfo, KeyTable, KeyType, KeyValue, Keyed};

const TOOLTIP_DELAY: f32 = 0.5;

/// A key's dotted path, and the value that the user has just given it.
pub(super) type Change = (String, KeyValue);

/// Rounds a slider's value, so that a file does not get its long tail of digits.
pub(super) fn tidy(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

/// Returns the new value if the user has moved the slider.
pub(super) fn slider(ui: &mut Ui, key: &KeyInfo, value: f64) -> Option<f64> {
    let (mut shown, [low, high]) = (value, key.slider?);
    // A file's value may be past the slider's ends, and stays there until the slider is moved.
    let slider = Slider::new(&mut shown, low..=high).clamping(SliderClamping::Edits);
    let slider = slider.logarithmic(low > 0.0).suffix(suffix(key)).text(key.name);
    let slider =
        if matches!(key.key_type, KeyType::Integer(_)) { slider.integer() } else { slider };
    Some(ui.add(slider).changed().then(|| tidy(shown))?).filter(|new| *new != value)
}

fn suffix(key: &KeyInfo) -> String {
    let needs_space = key.unit.is_ascii() && !key.unit.is_empty();
    if needs_space { format!(" {}", key.unit) } else { key.unit.into() }
}

fn range(ui: &mut Ui, key: &KeyInfo, old: [f64; 2]) -> Option<[f64; 2]> {
    let ([least, most], [start, end], mut new) = (key.limits?, key.slider?, old);
    ui.horizontal(|ui| {
        for (value, allowed) in new.iter_mut().zip([least..=old[1], old[0]..=most]) {
            let drag = DragValue::new(value).speed((end - start) / 400.0).suffix(suffix(key));
            if ui.add(drag.range(allowed).clamp_existing_to_range(false)).changed() {
                *value = tidy(*value);
            }
        }
        ui.label(key.name);
    });
    (new != old).then_some(new)
}

/// One slider sets the curve's value at full strength, and scales the rest of it to match.
fn curve(ui: &mut Ui, key: &KeyInfo, points: &[[f64; 2]]) -> Option<Vec<[f64; 2]>> {
    let old = Curve::through(points).at(1.0);
    let new = slider(ui, key, old)?;
    let scaled = |&[strength, value]: &[f64; 2]| {
        [strength, tidy(if old > 0.0 { value * new / old } else { strength * new })]
    };
    Some(points.iter().map(scaled).collect())
}

/// Returns the value that an optional key gets when it is switched on, or `None` if the viewer has
/// no control for its type.
fn starting_value(key: &KeyInfo) -> Option<KeyValue> {
    Some(match &key.key_type {
        KeyType::Bool => KeyValue::Bool(true),
        KeyType::Number => KeyValue::Number(key.slider?[1]),
        KeyType::Range => KeyValue::Pair(key.slider?),
        KeyType::Word(words) => KeyValue::Text(words.first()?.to_string()),
        KeyType::Table(table) => {
            let required = table.keys.iter().filter(|key| key.is_required);
            let entries = required.map(|key| Some((key.name.to_owned(), starting_value(key)?)));
            KeyValue::Table(entries.collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

/// Shows the control for a key that is not a table, and returns the new value if it has changed.
fn control(ui: &mut Ui, key: &KeyInfo, value: KeyValue) -> Option<KeyValue> {
    match (&key.key_type, value) {
        (_, KeyValue::Bool(mut is_on)) => {
            ui.checkbox(&mut is_on, key.name).changed().then_some(KeyValue::Bool(is_on))
        }
        (_, KeyValue::Number(number)) => slider(ui, key, number).map(KeyValue::Number),
        (_, KeyValue::Integer(number)) => {
            slider(ui, key, number as f64).map(|new| KeyValue::Integer(new as u64))
        }
        (_, KeyValue::Curve(points)) => curve(ui, key, &points).map(KeyValue::Curve),
        (KeyType::Range, KeyValue::Pair(ends)) => range(ui, key, ends).map(KeyValue::Pair),
        (KeyType::Word(words), KeyValue::Text(old)) => {
            let mut new = old.clone();
            choose(ui, key.name, &mut new, words.iter().copied());
            (new != old).then_some(KeyValue::Text(new))
        }
        _ => None,
    }
}

fn table(ui: &mut Ui, keys: &KeyTable, prefix: &str, owner: &impl Keyed) -> Option<Change> {
    let mut change = None;
    // Texts and lists get no control, since they are easier to edit in the file.
    let is_text =
        |key: &KeyInfo| matches!(key.key_type, KeyType::Text | KeyType::Texts | KeyType::List(_));
    for key in keys.keys.iter().filter(|key| !is_text(key)) {
        let path = format!("{prefix}{}", key.name);
        let value = owner.get(&path).expect("the path comes from the owner's own table");
        let mut is_set = value != KeyValue::Unset;
        let row = ui.push_id(key.name, |ui| {
            ui.horizontal_top(|ui| {
                if let Some(start) = starting_value(key).filter(|_| key.is_optional) {
                    let label = if is_set { "" } else { key.name };
                    if ui.checkbox(&mut is_set, label).changed() {
                        return Some((path, if is_set { start } else { KeyValue::Unset }));
                    }
                }
                match &key.key_type {
                    KeyType::Table(inner) if is_set => {
                        let body = |ui: &mut Ui| table(ui, inner, &format!("{path}."), owner);
                        let folder = |ui: &mut Ui| CollapsingHeader::new(key.name).show(ui, body);
                        ui.vertical(folder).inner.body_returned?
                    }
                    _ => Some((path, control(ui, key, value)?)),
                }
            })
            .inner
        });
        // The tooltip covers the next rows, so it waits until the pointer rests.
        let rests = ui.input(|input| {
            input.pointer.time_since_last_movement() > TOOLTIP_DELAY && !input.pointer.any_down()
        });
        if rests && row.response.contains_pointer() && !matches!(key.key_type, KeyType::Table(_)) {
            row.response.show_tooltip_text(&key.help);
        }
        change = change.or(row.inner);
    }
    change
}

/// Shows a control for each key, with its help as a tooltip.
pub(super) fn all_keys<T: Keyed>(ui: &mut Ui, owner: &T) -> Option<Change> {
    table(ui, T::keys(), "", owner)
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
    ComboBox::from_label(label).selected_text(chosen.clone()).show_ui(ui, |ui| {
        names.for_each(|name| _ = ui.selectable_value(chosen, name.to_owned(), name));
    });
}
