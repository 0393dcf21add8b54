//! Where entities are in this frame, before their transforms have propagated.

use bevy::prelude::*;

/// That of an entity's ancestors, as far up as they have transforms.
pub(crate) fn of_parent(
    entity: Entity,
    parents: &Query<&ChildOf>,
    local: impl Fn(Entity) -> Option<Transform>,
) -> GlobalTransform {
    let ancestors = parents.iter_ancestors(entity).map_while(local);
    ancestors.fold(GlobalTransform::IDENTITY, |below, above| GlobalTransform::from(above) * below)
}

pub(crate) fn position(
    entity: Entity,
    parents: &Query<&ChildOf>,
    transforms: &Query<&Transform>,
) -> [f64; 3] {
    let local = |entity| transforms.get(entity).ok().copied();
    let own = local(entity).unwrap_or_default().translation;
    of_parent(entity, parents, local).transform_point(own).as_dvec3().into()
}
