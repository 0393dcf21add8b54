//! Changes the keys of layers, of the wind and of the view.

use sward::keys::{KeyValue, Keyed};
use sward::{Layer, WindDef, WindProfile};
use toml_edit::Value;

use super::layer_paint::{twin_of, write_layer};
use crate::document::{rounded, write_keys};
use crate::{Error, Level};

/// Returns all the keys of something, before and after one of them is set.
fn with_key<T: Keyed + Clone>(
    old: &T,
    path: &str,
    value: KeyValue,
) -> Result<[KeyValue; 2], Error> {
    let mut new = old.clone();
    new.set(path, value)?;
    Ok([old.get("")?, new.get("")?])
}

/// # Keys
///
/// A `path` is a key's name or a dotted path, as for [`Keyed::set`]. Only the values that differ are
/// written into the world file's text. A value with which the file would not load is refused.
impl Level {
    /// Changes a key of the layer that has this key or name.
    ///
    /// A layer that is renamed keeps its old name as its `key`, so its plants stay. If it has been
    /// [painted in](Self::paint), its painted plants take the change too, unless the key is about
    /// where it grows.
    pub fn set_layer_key(&mut self, layer: &str, path: &str, value: KeyValue) -> Result<(), Error> {
        let (index, layers) = (self.layer_index(layer)?, &self.file.rules.layers);
        let (old, mut new) = (layers[index].clone(), layers[index].clone());
        new.set(path, value)?;
        if new.name != old.name && new.key == old.key {
            new.key = Some(old.key().to_owned());
        }
        new.view_distance.take_if(|_| new.radius != old.radius);
        let mut changes = vec![(index, old.clone(), new.clone())];
        if let Some(index) = self.twin_index(&old) {
            let mut twin = layers[index].clone();
            let [before, after] = [twin_of(&old, &twin.name)?, twin_of(&new, &twin.name)?];
            // Without its mask, the twin would grow everywhere.
            for key in Layer::keys().keys.iter().map(|key| key.name).filter(|&key| key != "mask") {
                if before.get(key)? != after.get(key)? {
                    twin.set(key, after.get(key)?)?;
                }
            }
            changes.push((index, layers[index].clone(), twin));
        }
        self.in_stroke(|level| {
            level.change_text(|mut root| {
                changes
                    .iter()
                    .for_each(|(index, old, new)| write_layer(&mut root, *index, old, new));
            })
        })
    }

    /// Changes a key of `[wind]`, which the level must have.
    pub fn set_wind_key(&mut self, path: &str, value: KeyValue) -> Result<(), Error> {
        let wind =
            self.file.wind.as_ref().ok_or_else(|| Error::refused("the level has no [wind]"))?;
        let [old, new] = with_key(wind, path, value)?;
        self.in_stroke(|level| {
            level.change_text(|mut root| {
                let mut table = root.child("wind").with_dotted_keys();
                if path == "strength" && old != new {
                    table.rename("speed", "strength");
                }
                write_keys(&mut table, WindDef::keys(), &old, &new);
            })
        })
    }

    /// Changes a key of the wind profile that has this name.
    pub fn set_profile_key(
        &mut self,
        name: &str,
        path: &str,
        value: KeyValue,
    ) -> Result<(), Error> {
        let profile = self.file.wind_profiles.get(name).filter(|_| self.file.wind.is_some());
        let unknown = || Error::Refused(format!("the level has no wind profile named {name:?}"));
        let [old, new] = with_key::<WindProfile>(profile.ok_or_else(unknown)?, path, value)?;
        self.in_stroke(|level| {
            level.change_text(|mut root| {
                let mut wind = root.child("wind");
                let mut profiles = wind.child("profiles");
                let mut table = profiles.child(name).with_dotted_keys();
                write_keys(&mut table, WindProfile::keys(), &old, &new);
            })
        })
    }

    /// Sets `[view]`: where the camera starts, the point that it looks at, and the sun.
    pub fn set_view(
        &mut self,
        camera: [f64; 3],
        look_at: [f64; 3],
        sun: [f64; 2],
    ) -> Result<(), Error> {
        self.in_stroke(|level| {
            level.change_text(|mut root| {
                let mut table = root.child("view");
                for (key, values) in [("camera", &camera[..]), ("look_at", &look_at), ("sun", &sun)]
                {
                    table.set(key, Value::from_iter(values.iter().map(|&value| rounded(value, 2))));
                }
            })
        })
    }
}
