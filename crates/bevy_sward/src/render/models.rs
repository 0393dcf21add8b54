//! What each mesh looks like, and the entities that stand in for its instances.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::camera::visibility::{NoFrustumCulling, RenderLayers};
use bevy::prelude::*;
use bevy::render::batching::NoAutomaticBatching;
use sward_io::WorldFile;
use sward_plants::drawing::Packed;
use sward_plants::{Invalid, Model};

use super::changes::Changes;
use super::material::{PlantMaterial, Style};
use crate::{Sward, SwardAsset};

pub(crate) type Models = BTreeMap<Arc<str>, Arc<Packed>>;

const BOX_COLOR: [f32; 3] = [0.1, 0.2, 0.05];

/// What the meshes look like. Those of a world file are here by themselves, and one with no model is
/// drawn as its box.
#[derive(Resource, Default)]
pub struct SwardModels {
    /// The layers of the cameras and lights that see the plants. Default: the first.
    pub render_layers: RenderLayers,
    of_the_file: Models,
    of_the_game: Models,
}

impl SwardModels {
    /// Gives a mesh a model, in place of any that the file has for it. Making its levels of detail
    /// and its impostor can take a second.
    pub fn set(&mut self, mesh: &str, model: &Model) -> Result<(), Invalid> {
        model.validate()?;
        self.of_the_game.insert(mesh.into(), Packed::new(model).into());
        Ok(())
    }

    pub(crate) fn take_from(&mut self, asset: &SwardAsset) {
        self.of_the_file = asset.models.clone();
    }

    fn get(&self, mesh: &str) -> Option<&Arc<Packed>> {
        self.of_the_game.get(mesh).or(self.of_the_file.get(mesh))
    }
}

/// Of all meshes, since the game may plant one that no layer grows.
pub(crate) fn models_of(file: &WorldFile) -> Result<Models, sward_io::Error> {
    let packed =
        |name: &str| Some(file.model(name)?.map(|model| (name.into(), Packed::new(&model).into())));
    file.rules.meshes.iter().filter_map(|mesh| packed(&mesh.name)).collect()
}

pub(super) struct StandIn {
    pub(super) model: Arc<Packed>,
    /// If the model is only that.
    mesh_box: Option<[[f64; 3]; 2]>,
    pub(super) entities: BTreeMap<Style, Entity>,
}

/// For each mesh that has had instances.
#[derive(Resource, Default)]
pub(super) struct StandIns {
    pub(super) by_mesh: BTreeMap<Arc<str>, StandIn>,
    triangle: Option<Handle<Mesh>>,
}

pub(super) fn spawn_stand_ins(
    mut commands: Commands,
    (sward, models, changes): (Option<Res<Sward>>, Res<SwardModels>, Res<Changes>),
    mut stand_ins: ResMut<StandIns>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<PlantMaterial>>),
    mut layers: Query<&mut RenderLayers, With<MeshMaterial3d<PlantMaterial>>>,
) {
    let StandIns { by_mesh, triangle } = &mut *stand_ins;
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

    for (name, is_placed) in &changes.used_meshes {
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
        for is_impostor in
            [false, true].into_iter().take(1 + usize::from(known.model.impostor.is_some()))
        {
            let style = Style { is_placed: *is_placed, is_impostor };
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
