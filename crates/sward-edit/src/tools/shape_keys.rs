//! The keys of a shape, apart from its points.

use sward::keys::{KeyInfo, KeyValue, Keyed};
use sward::{KeepOut, limits};

use super::shapes::in_table;
use crate::document::write_key;
use crate::{Error, Form, Level, ShapeId, ShapeKind};

fn keys_of<T: Keyed>(owner: Option<&T>) -> Vec<(KeyInfo, KeyValue)> {
    let keys = T::keys().keys.iter();
    keys.filter_map(|key| Some((key.clone(), owner?.get(key.name).ok()?))).collect()
}

/// Describes a number of meters that the core keeps in an enum, and so has no key for.
fn meters(name: &'static str, help: &str, [limits, slider]: [[f64; 2]; 2]) -> Option<KeyInfo> {
    let mut key = KeepOut::keys().find("feather")?.clone();
    (key.name, key.help, key.limits, key.slider) =
        (name, help.to_owned(), Some(limits), Some(slider));
    (key.default, key.is_required) = (KeyValue::Unset, true);
    Some(key)
}

/// # Shapes
impl Level {
    /// Describes each key of a shape apart from its points, and gives its value.
    pub fn shape_keys(&self, id: ShapeId) -> Result<Vec<(KeyInfo, KeyValue)>, Error> {
        let (shape, rules) = (self.shape(id)?, &self.file.rules);
        let mut keys = match id.kind {
            ShapeKind::Path => Vec::new(),
            ShapeKind::Row => keys_of(rules.rows.get(id.index)),
            ShapeKind::KeepOut => keys_of(rules.keep_outs.get(id.index)),
            ShapeKind::Water => keys_of(rules.waters.get(id.index)),
            ShapeKind::Zone => keys_of(rules.zones.get(id.index)),
        };
        let can_curve =
            shape.along.is_none() && !matches!(id.kind, ShapeKind::KeepOut | ShapeKind::Zone);
        match (shape.form, &shape.levels[..]) {
            (Form::Line { smooth, closed }, _) if can_curve => {
                let mut path = sward::Path::new([]);
                (path.smooth, path.closed) = (smooth, closed);
                keys.extend(keys_of(Some(&path)));
            }
            (Form::Line { .. }, _) => {}
            (_, &[level]) => {
                let [low, high] = self.ground().height_range().unwrap_or_default().map(f64::from);
                let ranges =
                    [[-limits::HEIGHT, limits::HEIGHT], [(low - 1.0).floor(), (high + 5.0).ceil()]];
                let key = meters("level", "The height of the water's surface.", ranges);
                keys.extend(key.zip(Some(KeyValue::Number(level))));
            }
            _ => {}
        }
        let key =
            meters("width", "The meters across it.", [[0.001, limits::COORDINATE], [0.5, 100.0]]);
        keys.extend(key.zip(shape.width.map(KeyValue::Number)));
        Ok(keys)
    }

    /// Changes one of the keys that [`shape_keys`](Self::shape_keys) lists.
    pub fn set_shape_key(&mut self, id: ShapeId, name: &str, value: KeyValue) -> Result<(), Error> {
        let found = self.shape_keys(id)?.into_iter().find(|(key, _)| key.name == name);
        let (key, old) =
            found.ok_or_else(|| Error::Refused(format!("the shape has no key `{name}`")))?;
        let shape = self.shape(id)?.clone();
        self.in_stroke(|level| {
            level.change_text(|mut root| {
                in_table(&mut root, &shape, |table| write_key(table, &key, &old, &value))
            })
        })
    }
}
