//! Plants one instance for a script, which knows nothing of groups and ids.

use crate::{Error, Placed, Transform, World};

/// Stands a mesh on the ground as a scattered one would stand: on its foot, or sunk. Returns its group's
/// name and its transform with a new id, or `None` if it cannot stand there.
pub fn plant_one(
    world: &mut World,
    mesh: &str,
    transform: Transform,
) -> Result<Option<(String, Transform)>, Error> {
    let (name, rules) = (format!("planted-{mesh}"), world.rules());
    let mut group = Placed::new(&name, mesh, vec![transform]);
    group.on_ground = true;
    let stood = group.preview(&rules, world.ground())?.into_iter().find(|own| own.hidden.is_none());
    let Some(mut transform) = stood.map(|own| own.transform) else { return Ok(None) };
    let mut uses = rules
        .layers
        .iter()
        .filter(|layer| layer.meshes.iter().any(|choice| choice.mesh == mesh))
        .peekable();
    (group.collision, group.on_ground, group.transforms) =
        (uses.peek().is_none() || uses.any(|layer| layer.collision), false, Vec::new());
    let id = world.placed_named(&name).map_or_else(|| world.add_placed(group), Ok)?;
    let known =
        world.placed(id).into_iter().flat_map(|group| group.shown().iter().chain(group.hidden()));
    let removed =
        world.removals().filter(|removal| removal.layer == name).map(|removal| removal.id);
    transform.id = known.map(|own| own.id).chain(removed).max().map_or(1, |last| last + 1);
    world.plant(id, &[transform])?;
    Ok(Some((name, transform)))
}
