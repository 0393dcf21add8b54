//! Keeps a viewer in the world for each entity that is one.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use sward::{Layers, Viewer, ViewerId};

use crate::world::Serial;
use crate::{Sward, places};

/// Layers grow around this entity: a camera, or a player on a server.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct SwardViewer {
    /// The layers that grow around it. Default: all.
    pub layers: Layers,
    /// A factor on each layer's radius. Default: 1.
    pub radius_scale: f64,
    /// The meters within which solids have [colliders](crate::ColliderMessage). Default: 0, for none.
    pub collider_range: f64,
}

impl Default for SwardViewer {
    fn default() -> Self {
        let Viewer { layers, radius_scale, collider_range, .. } = Viewer::at([0.0; 3]);
        Self { layers, radius_scale, collider_range }
    }
}

impl SwardViewer {
    /// Grows only these layers.
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Grows each layer this many times as far.
    pub fn with_radius_scale(self, radius_scale: f64) -> Self {
        Self { radius_scale, ..self }
    }

    /// Has colliders within some meters.
    pub fn with_collider_range(self, collider_range: f64) -> Self {
        Self { collider_range, ..self }
    }

    fn at(&self, position: [f64; 3]) -> Viewer {
        let mut viewer = Viewer::at(position);
        (viewer.layers, viewer.radius_scale, viewer.collider_range) =
            (self.layers.clone(), self.radius_scale, self.collider_range);
        viewer
    }
}

#[derive(Default)]
struct Known {
    /// With where the world has it.
    viewer: Option<(ViewerId, [f64; 3])>,
    is_refused: bool,
}

#[derive(Resource, Default)]
pub(crate) struct Viewers {
    serial: Option<Serial>,
    known: EntityHashMap<Known>,
}

#[cfg(feature = "render")]
impl Viewers {
    pub(crate) fn positions(&self) -> impl Iterator<Item = [f64; 3]> {
        self.known.values().filter_map(|known| Some(known.viewer?.1))
    }
}

pub(crate) fn track(
    mut sward: If<ResMut<Sward>>,
    mut viewers: ResMut<Viewers>,
    entities: Query<(Entity, Ref<SwardViewer>)>,
    parents: Query<&ChildOf>,
    transforms: Query<&Transform>,
) {
    if Sward::is_other(Some(&sward), &mut viewers.serial) {
        viewers.known.clear();
    }
    for (_, gone) in viewers.known.extract_if(|&entity, _| !entities.contains(entity)) {
        // The game may have removed it by its id.
        _ = gone.viewer.map(|(id, _)| sward.remove_viewer(id));
    }
    for (entity, settings) in &entities {
        let position = places::position(entity, &parents, &transforms);
        let known = viewers.known.entry(entity).or_default();
        let id = match known.viewer {
            None => sward.add_viewer(settings.at(position)),
            Some((id, _)) if settings.is_changed() || known.is_refused => {
                sward.set_viewer(id, settings.at(position)).map(|()| id)
            }
            Some((id, was)) if was != position => sward.move_viewer(id, position).map(|()| id),
            Some(_) => continue,
        };
        match &id {
            Ok(id) => known.viewer = Some((*id, position)),
            Err(error) if !known.is_refused => error!("the SwardViewer of {entity}: {error}"),
            Err(_) => {}
        }
        known.is_refused = id.is_err();
    }
}
