//! A frame's keys and clicks, in the order in which they happened. A slow frame may hold a whole drag.

use eframe::egui::{Context, Event, Key, Modifiers, Order, PointerButton, Pos2, Rect};

const NUMBER_KEYS: [Key; 9] = {
    use Key::*;
    [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9]
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gesture {
    /// The left button has gone down on the picture.
    Press(Pos2, Modifiers),
    Point(Pos2),
    Release,
    Undo,
    Redo,
    Save,
    Quit,
    SwitchMode,
    Walk,
    /// A number key, counted from 0.
    Tool(usize),
    Finish,
    Cancel,
    Delete,
    /// By these degrees.
    Turn(f64),
}

fn of_key(key: Key, modifiers: Modifiers, is_typing: bool) -> Option<Gesture> {
    Some(match (modifiers.command, key) {
        (true, Key::S) => Gesture::Save,
        (true, Key::Q) => Gesture::Quit,
        _ if is_typing => return None,
        (true, Key::Z) if !modifiers.shift => Gesture::Undo,
        (true, Key::Z | Key::Y) => Gesture::Redo,
        (true, _) => return None,
        (_, Key::P) => Gesture::SwitchMode,
        (_, Key::F) => Gesture::Walk,
        (_, Key::R) => Gesture::Turn(if modifiers.shift { -15.0 } else { 15.0 }),
        (_, Key::Enter) => Gesture::Finish,
        (_, Key::Escape) => Gesture::Cancel,
        (_, Key::Delete | Key::Backspace) => Gesture::Delete,
        _ => Gesture::Tool(NUMBER_KEYS.iter().position(|&number| number == key)?),
    })
}

/// `picture` is where the world is shown.
pub(super) fn of_frame(context: &Context, picture: Rect) -> Vec<Gesture> {
    let is_typing = context.egui_wants_keyboard_input();
    // The sidebar's edge can be dragged from a little way into the picture.
    let is_on_picture = |at: Pos2| {
        let is_covered =
            context.layer_id_at(at).is_some_and(|layer| layer.order != Order::Background);
        picture.with_min_x(picture.min.x + 6.0).contains(at) && !is_covered
    };
    let gesture = |event: &Event| match *event {
        Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers } => {
            match pressed {
                true => is_on_picture(pos).then_some(Gesture::Press(pos, modifiers)),
                false => Some(Gesture::Release),
            }
        }
        Event::PointerMoved(pos) => Some(Gesture::Point(pos)),
        Event::Key { key, pressed: true, repeat, modifiers, .. } => {
            let may_repeat = |gesture: &Gesture| {
                matches!(gesture, Gesture::Undo | Gesture::Redo | Gesture::Turn(_))
            };
            of_key(key, modifiers, is_typing).filter(|gesture| !repeat || may_repeat(gesture))
        }
        _ => None,
    };
    context.input(|input| input.events.clone()).iter().filter_map(gesture).collect()
}
