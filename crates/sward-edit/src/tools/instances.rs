//! Places, moves, turns, resizes and deletes single instances.

use glam::Quat;
use sward::{FollowMode, Placed, Transform, limits};

use super::groups::GroupKind;
use super::picked::Picked;
use crate::document::rounded;
use crate::error::{check_point, check_within};
use crate::formats::csv;
use crate::state::Splice;
use crate::{Error, Level};

/// # Single instances
///
/// A scattered instance is not listed anywhere. So deleting one adds a tiny keep-out for its layer
/// around its pivot, named `deleted`. Moving, turning or resizing one deletes it that way, and puts a
/// placed instance in its place. The instances of a row, and those on surfaces, cannot be edited one by
/// one.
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
                let dots = level.dots(&layer, picked)?;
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
}
