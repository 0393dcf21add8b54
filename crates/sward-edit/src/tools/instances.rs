//! Places, moves, turns, resizes and deletes single instances.

use glam::Quat;
use sward::{Anchor, FollowMode, Found, Layer, Placed, Transform, limits};
use toml_edit::Value;

use super::layer_paint::{MIDDLE_GRAY, gap};
use crate::document::{Spot, rounded};
use crate::error::{check_point, check_within};
use crate::formats::csv;
use crate::state::{Group, Splice};
use crate::{Error, Level};

/// The radius of the keep-out that deletes a scattered instance, as a share of its layer's spacing.
const DOT: f64 = 0.005;

/// One instance that the user has picked. Make it from what a query of the world has
/// [found](sward::Found). The calls that change the instance keep this up to date.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picked {
    /// Its layer's key, or the name of its placed group or its row.
    pub layer: String,
    /// The name of its mesh.
    pub mesh: String,
    /// Its id, and where it stands. After a call has moved it, only the world knows its exact height.
    pub transform: Transform,
}

impl From<Found<'_>> for Picked {
    fn from(found: Found<'_>) -> Self {
        Self {
            layer: found.layer.into(),
            mesh: found.mesh.name.clone(),
            transform: found.transform,
        }
    }
}

/// What a group must be like to take a new instance.
struct GroupKind<'a> {
    mesh: &'a str,
    /// `None` if either will do.
    collision: Option<bool>,
    /// Whether its instances keep their own heights, as on water.
    floats: bool,
}

/// # Single instances
///
/// A scattered instance is not listed anywhere. So deleting one adds a tiny keep-out for its layer
/// around its pivot, named `deleted`. Moving, turning or resizing one deletes it that way, and puts a
/// placed instance in its place. The instances of a row cannot be edited one by one.
impl Level {
    /// Stands a new instance of a mesh on the ground at `[x, z]`, turned by `yaw` degrees. It joins a
    /// group of that mesh that is `on_ground`, and starts one if there is none.
    pub fn place(
        &mut self,
        mesh: &str,
        at: [f64; 2],
        yaw: f64,
        scale: f64,
    ) -> Result<Picked, Error> {
        let [x, z] = self.spot_on_ground(at)?;
        check_within("the yaw", yaw, [-1e6, 1e6])?;
        check_within("the scale", scale, [0.001, limits::SCALE[1]])?;
        if self.file.rules.mesh(mesh).is_none() {
            return Err(Error::Refused(format!("the level has no mesh named {mesh:?}")));
        }
        let mut transform = Transform::new(0, [x, 0.0, z]).with_yaw(rounded(yaw, 2));
        transform.scale = [rounded(scale, 3) as f32; 3];
        let kind = GroupKind { mesh, collision: None, floats: false };
        self.in_stroke(|level| level.add_instance(&kind, transform, |_| {}))
    }

    /// Moves an instance to `[x, z]`. One that has its own height keeps its height above the ground,
    /// unless its group's follow mode is `stay`.
    pub fn move_instance(&mut self, picked: &mut Picked, to: [f64; 2]) -> Result<(), Error> {
        let [x, z] = self.spot_on_ground(to)?;
        let ground = self.ground().clone();
        let height = |x, z| Some(f64::from(ground.sample([x, z])?.height));
        self.transform_instance(picked, |def, transform| {
            let [old_x, y, old_z] = transform.position;
            let rise = height(x, z).zip(height(old_x, old_z)).map_or(0.0, |(new, old)| new - old);
            let follows = !def.on_ground && def.follow.mode != Some(FollowMode::Stay);
            transform.position = [x, if follows { rounded(y + rise, 4) } else { y }, z];
        })
    }

    /// Turns an instance about the vertical by some degrees, from +Z toward +X.
    pub fn turn_instance(&mut self, picked: &mut Picked, degrees: f64) -> Result<(), Error> {
        check_within("the turn", degrees, [-1e6, 1e6])?;
        self.transform_instance(picked, |_, transform| match csv::rough_yaw(transform) {
            Some(yaw) => *transform = transform.with_yaw(rounded(yaw + degrees, 2)),
            None => {
                let turn = Quat::from_array(transform.with_yaw(degrees).rotation);
                transform.rotation =
                    (turn * Quat::from_array(transform.rotation)).normalize().into();
            }
        })
    }

    /// Multiplies an instance's scale by a factor.
    pub fn resize_instance(&mut self, picked: &mut Picked, factor: f64) -> Result<(), Error> {
        check_within("the factor", factor, limits::SCALE)?;
        let resized = |scale: f32| rounded(f64::from(scale) * factor, 3);
        for scale in self.current(picked).unwrap_or(picked.transform).scale {
            check_within("the new scale", resized(scale).abs(), [0.001, limits::SCALE[1]])?;
        }
        self.transform_instance(picked, |_, transform| {
            transform.scale = transform.scale.map(|scale| resized(scale) as f32);
        })
    }

    /// Deletes an instance from the level.
    pub fn delete_instance(&mut self, picked: &Picked) -> Result<(), Error> {
        self.in_stroke(|level| match level.file.rules.layer_named(&picked.layer).cloned() {
            Some(layer) => {
                let dots = level.dots(&layer, picked);
                level.change_text(|mut root| dots(&mut root))
            }
            None => {
                let index = level.index_of(picked)?;
                level.prepare_for_csv(&picked.layer);
                level
                    .change_instance(&picked.layer, Splice { index, removes: true, inserts: None });
                Ok(())
            }
        })
    }

    /// Rounds a point to a millimeter, and checks that there is ground at it.
    fn spot_on_ground(&self, at: [f64; 2]) -> Result<[f64; 2], Error> {
        check_point(at)?;
        let [x, z] = at.map(|meters| rounded(meters, 3));
        let found = self.ground().sample([x, z]).map(|_| [x, z]);
        found.ok_or_else(|| Error::Refused(format!("there is no ground at {x}, {z}")))
    }

    /// A placed instance's index in its group.
    fn index_of(&self, Picked { layer, transform, .. }: &Picked) -> Result<usize, Error> {
        let Some(group) = self.active_groups().find(|group| group.def.name == *layer) else {
            return Err(match self.document.entry_named("rows", layer) {
                Some(_) => {
                    Error::Refused(format!("that is part of the row {layer:?}; edit its points"))
                }
                None => sward::Error::UnknownLayer(layer.clone()).into(),
            });
        };
        let index = group.transforms.iter().position(|other| other.id == transform.id);
        Ok(index.ok_or(sward::Error::StaleId)?)
    }

    fn current(&self, picked: &Picked) -> Option<Transform> {
        let index = self.index_of(picked).ok()?;
        Some(self.groups[&picked.layer].transforms[index])
    }

    fn transform_instance(
        &mut self,
        picked: &mut Picked,
        change: impl FnOnce(&Placed, &mut Transform),
    ) -> Result<(), Error> {
        self.in_stroke(|level| {
            if let Some(layer) = level.file.rules.layer_named(&picked.layer).cloned() {
                *picked = level.lift(&layer, picked)?;
            }
            let index = level.index_of(picked)?;
            level.prepare_for_csv(&picked.layer);
            let group = &level.groups[&picked.layer];
            let mut transform = group.transforms[index];
            change(&group.def, &mut transform);
            picked.transform = csv::as_it_reads_back(transform);
            if !csv::is_identical(&picked.transform, &group.transforms[index]) {
                let splice = Splice { index, removes: true, inserts: Some(picked.transform) };
                level.change_instance(&picked.layer, splice);
            }
            Ok(())
        })
    }

    /// Replaces a scattered instance by a placed one.
    fn lift(&mut self, layer: &Layer, picked: &Picked) -> Result<Picked, Error> {
        let mut transform = picked.transform;
        transform.position = transform.position.map(|meters| rounded(meters, 3));
        transform.position[1] *= f64::from(layer.floats);
        transform.scale = transform.scale.map(|scale| rounded(scale.into(), 3).max(0.001) as f32);
        transform =
            csv::rough_yaw(&transform).map_or(transform, |yaw| transform.with_yaw(rounded(yaw, 2)));
        let kind = GroupKind {
            mesh: &picked.mesh,
            collision: Some(layer.collision),
            floats: layer.floats,
        };
        self.add_instance(&kind, transform, self.dots(layer, picked))
    }

    /// Returns the change of the text that deletes a scattered instance.
    fn dots(&self, layer: &Layer, picked: &Picked) -> impl FnOnce(&mut Spot<'_>) + use<> {
        let [x, _, z] = picked.transform.position;
        let mut dots = vec![(layer.key().to_owned(), rounded(DOT * layer.spacing, 4).max(0.0002))];
        // Where the layer is painted in, its twin would fill the gap.
        let canvas = self
            .paint_mask_of(layer.key())
            .and_then(|mask| self.mask_near(mask, [x, z], gap(layer)));
        if let Some(twin) =
            self.twin_index(layer).filter(|_| canvas.is_some_and(|most| most > MIDDLE_GRAY + 0.005))
        {
            dots.push((self.file.rules.layers[twin].key().to_owned(), gap(layer)));
        }
        move |root| {
            for (layer, radius) in dots {
                let mut table = root.push("keep_out");
                table.set("name", "deleted");
                table.set("circle", Value::from_iter([rounded(x, 4), rounded(z, 4), radius]));
                table.set("layers", Value::from_iter([layer]));
            }
        }
    }

    /// The highest value of a mask within a square around a point.
    fn mask_near(&self, name: &str, [x, z]: [f64; 2], reach: f64) -> Option<f64> {
        let fresh = crate::state::Canvas::new(self.file.rules.mask(name)?.clone(), false, false);
        let canvas = self.canvases.get(name).unwrap_or(&fresh);
        canvas.highest_in([x - reach, z - reach, x + reach, z + reach])
    }

    /// Adds an instance with a new id to a group of some kind, and makes another change of the text.
    fn add_instance(
        &mut self,
        kind: &GroupKind<'_>,
        mut transform: Transform,
        also: impl FnOnce(&mut Spot<'_>),
    ) -> Result<Picked, Error> {
        let fits = |def: &&Placed| {
            let floats = !def.on_ground && def.follow.mode == Some(FollowMode::Stay);
            def.mesh == kind.mesh
                && kind.collision.is_none_or(|collision| collision == def.collision)
                && if kind.floats { floats } else { def.on_ground }
        };
        let found = self.file.placed.iter().find(fits).map(|def| def.name.clone());
        let new = found.is_none().then(|| self.open_group(kind));
        let name = found.or(new.as_ref().map(|def| def.name.clone())).unwrap_or_default();
        let file = self.unused_file(["", &name, "csv"], &[]);
        self.change_text(|mut root| {
            also(&mut root);
            let Some(def) = new else { return };
            let mut table = root.push("placed");
            [("name", def.name), ("mesh", def.mesh), ("file", file)]
                .into_iter()
                .for_each(|(key, text)| table.set(key, text));
            match def.on_ground {
                true => table.set("on_ground", true),
                false => table.child("follow").set("mode", "stay"),
            }
            if def.collision {
                table.set("collision", true);
            }
        })?;

        self.prepare_for_csv(&name);
        let Group { transforms, saved, .. } = &self.groups[&name];
        // The id of a deleted instance may be in a player's save, so it is not used again.
        let ids = || transforms.iter().chain(&**saved).map(|other| other.id);
        let first_free = || {
            let used = std::collections::BTreeSet::from_iter(ids());
            (0..).find(|id| !used.contains(id)).unwrap_or_default()
        };
        transform.id =
            ids().max().map_or(Some(0), |id| id.checked_add(1)).unwrap_or_else(first_free);
        let (index, transform) = (transforms.len(), csv::as_it_reads_back(transform));
        self.change_instance(&name, Splice { index, removes: false, inserts: Some(transform) });
        Ok(Picked { layer: name, mesh: kind.mesh.to_owned(), transform })
    }

    /// Makes an empty group, which the text does not list yet.
    fn open_group(&mut self, kind: &GroupKind<'_>) -> Placed {
        let layers = self.file.rules.layers.iter().filter(|layer| layer.collision);
        let is_solid =
            layers.flat_map(|layer| &layer.meshes).any(|choice| choice.mesh == kind.mesh);
        let name = self.unused_name(&format!("placed-{}", kind.mesh));
        let mut def = Placed::new(&name, kind.mesh, Vec::new());
        (def.saved, def.anchor, def.stable_ids) = (false, Anchor::UNEDITED, Some(true));
        (def.collision, def.on_ground) = (kind.collision.unwrap_or(is_solid), !kind.floats);
        def.follow.mode = kind.floats.then_some(FollowMode::Stay);
        // A group of this name may have been saved and then undone. Its file is still the group's.
        let group = self
            .groups
            .entry(name)
            .or_insert_with(|| Group { is_new: true, ..Group::new(def.clone()) });
        group.def = def.clone();
        def
    }

    /// Before a group is first changed, gives its instances the values that a CSV will give back.
    /// Only those from a glTF can have others.
    pub(super) fn prepare_for_csv(&mut self, name: &str) {
        let transforms = self.groups[name].transforms.iter().enumerate();
        let changes = transforms.filter_map(|(index, old)| {
            let new = Some(csv::as_it_reads_back(*old)).filter(|new| !csv::is_identical(new, old));
            new.map(|_| Splice { index, removes: true, inserts: new })
        });
        Vec::from_iter(changes).into_iter().for_each(|splice| self.change_instance(name, splice));
    }
}
