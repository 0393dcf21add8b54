//! In a game, a surface that moves carries its plants.

use std::collections::HashMap;

use godot::prelude::*;
use sward::{SurfaceId, World};

use crate::base::numbers::{narrow, rotation_of, wide};
use crate::base::tree::pose_in;
use crate::base::{Result, is_in_editor};
use crate::level::Level;

/// For the node of each surface that has ever moved, its id and the pose that it has been given.
#[derive(Default)]
pub(super) struct Carriers(HashMap<InstanceId, Option<(SurfaceId, Transform3D)>>);

/// Several surfaces may have one name and one position. The rules have those in the scene's order.
fn id_of(world: &World, level: &Level, index: usize) -> Option<SurfaceId> {
    let (earlier, own) = (&level.draft.surfaces[..index], &level.draft.surfaces[index]);
    let is_alike =
        |name: &str, position| name == own.name && narrow(position) == narrow(own.position);
    let rank = earlier.iter().filter(|it| is_alike(&it.name, it.position)).count();
    let wanted =
        level.file.rules.surfaces.iter().filter(|it| is_alike(&it.name, it.position)).nth(rank)?;
    world.surfaces().find(|&(_, it)| it == wanted).map(|(id, _)| id)
}

impl Carriers {
    /// For a new level, whose surfaces may have other ids and be at rest again.
    pub(super) fn start_over(&mut self) {
        self.0.retain(|node, _| node.lookup_validity());
        self.0.values_mut().for_each(|known| *known = None);
    }

    pub(super) fn update(
        &mut self,
        world: &mut World,
        top: &Gd<Node3D>,
        level: Option<&Level>,
    ) -> Result {
        let Some(level) = level.filter(|_| !is_in_editor()) else { return Ok(()) };
        for (index, surface) in level.draft.surfaces.iter().enumerate() {
            let Ok(node) = Gd::<Node3D>::try_from_instance_id(surface.node) else { continue };
            let (pose, known) = (pose_in(top, &node), self.0.get(&surface.node).copied());
            let given = known.map_or(Some(surface.pose), |own| own.map(|(_, given)| given));
            if given != Some(pose)
                && let Some(id) =
                    known.flatten().map(|(id, _)| id).or_else(|| id_of(world, level, index))
            {
                self.0.insert(surface.node, Some((id, pose)));
                let turn = rotation_of(pose.basis * surface.pose.basis.inverse());
                world.move_surface(id, wide(pose.origin), turn)?;
            }
        }
        Ok(())
    }
}
