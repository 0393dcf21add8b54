//! Spawns the stand-ins of the meshes that are in use, and replaces those whose model has changed.

use std::sync::Arc;

use bevy::camera::visibility::{NoFrustumCulling, RenderLayers};
use bevy::prelude::*;
use bevy::render::batching::NoAutomaticBatching;
use sward::{Batch, Event, FollowEvent, Owner, PlacedGroup};
use sward_plants::Model;
use sward_plants::drawing::Packed;

use super::material::PlantMaterial;
use super::models::SwardModels;
use super::stand_ins::{StandIn, StandIns, Style};
use crate::Sward;
use crate::world::{Serial, TickEvents};

const BOX_COLOR: [f32; 3] = [0.1, 0.2, 0.05];

pub(super) fn note_used_meshes(
    sward: Option<Res<Sward>>,
    events: Res<TickEvents>,
    mut stand_ins: ResMut<StandIns>,
    mut serial: Local<Option<Serial>>,
) {
    let is_new = Sward::is_other(sward.as_deref(), &mut serial);
    let (Some(sward), used) = (sward, &mut stand_ins.used_meshes) else { return };
    let scattered =
        |batch: Batch<'_>| (batch.mesh().name.as_str().into(), batch.surface().is_some());
    let placed = |group: PlacedGroup<'_>| (group.mesh().name.as_str().into(), true);
    if is_new {
        *used = sward.batches().map(|(_, batch)| scattered(batch)).collect();
        used.extend(sward.placed_groups().map(|(_, group)| placed(group)));
    }
    used.extend(events.batches.iter().filter_map(|event| match *event {
        Event::BatchAdded(id) => sward.batch(id).map(scattered),
        _ => None,
    }));
    used.extend(events.follow.iter().filter_map(|event| match *event {
        FollowEvent::Changed(Owner::Placed(id)) => sward.placed(id).map(placed),
        _ => None,
    }));
}

pub(super) fn spawn_stand_ins(
    mut commands: Commands,
    sward: Option<Res<Sward>>,
    models: Res<SwardModels>,
    mut stand_ins: ResMut<StandIns>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<PlantMaterial>>,
    mut layers: Query<&mut RenderLayers, With<MeshMaterial3d<PlantMaterial>>>,
) {
    let StandIns { used_meshes, by_mesh, triangle } = &mut *stand_ins;
    let bounds = |name: &str| Some(sward.as_ref()?.mesh(name)?.bounds);
    let is_outdated = |name: &Arc<str>, known: &mut StandIn| match (bounds(name), models.get(name))
    {
        (None, _) => true,
        (_, Some(model)) => !Arc::ptr_eq(model, &known.model),
        (bounds, None) => bounds != known.mesh_box,
    };
    let outdated: Vec<_> = by_mesh.extract_if(.., is_outdated).collect();
    for &entity in outdated.iter().flat_map(|(_, known)| known.entities.values()) {
        commands.entity(entity).try_despawn();
    }
    if models.is_changed() {
        layers
            .iter_mut()
            .for_each(|mut layers| _ = layers.set_if_neq(models.render_layers.clone()));
    }

    for (name, is_placed) in &*used_meshes {
        let Some(bounds) = bounds(name) else { continue };
        let known = by_mesh.entry(name.clone()).or_insert_with(|| {
            let plain = || {
                Model::from_box(bounds.map(|corner| corner.map(|meters| meters as f32)), BOX_COLOR)
            };
            let model = models.get(name).cloned();
            let mesh_box = model.is_none().then_some(bounds);
            StandIn {
                model: model.unwrap_or_else(|| Packed::new(&plain()).into()),
                mesh_box,
                entities: default(),
            }
        });
        for material in 0..known.model.materials.len() {
            let style = Style { is_placed: *is_placed, material };
            // A game that clears its scene may have despawned it.
            if known.entities.get(&style).is_some_and(|&entity| layers.contains(entity)) {
                continue;
            }
            let stand_in = (
                Name::new(format!("Sward: {name}")),
                Mesh3d(triangle.get_or_insert_with(|| meshes.add(Triangle3d::default())).clone()),
                MeshMaterial3d(materials.add(PlantMaterial {
                    model: known.model.clone(),
                    mesh: name.clone(),
                    style,
                })),
                (NoFrustumCulling, NoAutomaticBatching, models.render_layers.clone()),
            );
            known.entities.insert(style, commands.spawn(stand_in).id());
        }
    }
}
