//! Meshes of the ground around the viewers, and of its water, which follow their changes.

use std::collections::BTreeMap;

use bevy::asset::RenderAssetUsages;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{NoAutoAabb, RenderLayers};
use bevy::ecs::entity::EntityHashMap;
use bevy::light::NotShadowCaster;
use bevy::math::DVec2;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPool};
use sward::{GroundCursor, WaterMap};
use sward_plants::drawing::{Key, Land, Quadtree};

use super::water::{self, WaterTile};
use crate::Sward;
use crate::viewers::Viewers;
use crate::world::Serial;

/// Draws the ground as [`TerrainTile`]s under this entity, and its water as [`WaterTile`]s. Leave its
/// transform as it is.
///
/// Near a viewer they are the very surface that plants stand on. Their UVs are the world's X and Z
/// in meters.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct SwardTerrain {
    /// Default: a plain dark green.
    pub material: Option<Handle<StandardMaterial>>,
    /// Whether to draw the seas, lakes and rivers. Default: true.
    pub draws_water: bool,
    /// Default: a glossy, blended material that shows the tiles' vertex colors.
    pub water_material: Option<Handle<StandardMaterial>>,
}

impl Default for SwardTerrain {
    fn default() -> Self {
        Self { material: None, draws_water: true, water_material: None }
    }
}

impl SwardTerrain {
    /// With the game's own material.
    pub fn new(material: Handle<StandardMaterial>) -> Self {
        Self { material: Some(material), ..default() }
    }
}

/// One square of a [`SwardTerrain`]. Tiles come and go as viewers move. Observe that it is added to
/// give it another kind of material.
#[derive(Component, Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TerrainTile {}

type Node = (Key, [bool; 4]);

#[derive(Default)]
pub(super) struct Terrains {
    serial: Option<Serial>,
    cursor: Option<GroundCursor>,
    quadtree: Quadtree,
    plain: Option<Handle<StandardMaterial>>,
    plain_water: Option<Handle<StandardMaterial>>,
    /// The revision of the water that the tiles were made for.
    water_revision: u64,
    tiles: EntityHashMap<BTreeMap<Node, NodeTiles>>,
}

/// The entities of one node. One that is all hole has neither.
#[derive(Default)]
struct NodeTiles {
    ground: Option<Entity>,
    water: Option<Entity>,
    has_current_water: bool,
}

struct NodeMeshes {
    ground: Mesh,
    bounds: Aabb,
    water: Option<Mesh>,
    transform: Transform,
}

fn meshes_of(land: &Land, water: Option<&WaterMap>, (key, is_coarser): Node) -> Option<NodeMeshes> {
    let (def, vertices) = (land.ground.def(), key.vertices(land));
    let indices = key.indices(&vertices, def.surface, is_coarser);
    let spacing = DVec2::from(def.spacing);
    let corner =
        (DVec2::from(def.origin) + DVec2::from(key.corners()[0].to_array()) * spacing).as_vec2();
    let stretch = spacing.as_vec2().extend(1.0).xzy();
    let mut positions =
        Vec::from_iter(vertices.iter().map(|vertex| Vec3::from(vertex.position) * stretch));
    let bounds = Aabb::enclosing(indices.iter().map(|&index| positions[usize::from(index)]))?;
    positions
        .iter_mut()
        .filter(|position| position.y.is_nan())
        .for_each(|position| position.y = 0.0);
    let normals = vertices
        .iter()
        .map(|vertex| Vec4::from(vertex.normal_openness.map(f32::from)).xyz().normalize());
    let uvs = Vec::from_iter(positions.iter().map(|position| corner + position.xz()));
    let water = water.and_then(|water| key.water(&land.ground, water, &vertices, &indices));
    let ground = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, Vec::from_iter(normals))
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_indices(Indices::U16(indices));
    let water = water.map(|mesh| water::mesh_of(mesh, corner, stretch));
    Some(NodeMeshes {
        ground,
        bounds,
        water,
        transform: Transform::from_xyz(corner.x, 0.0, corner.y),
    })
}

/// Tiles are made in the frame that needs them, so that the ground never lags behind the plants.
pub(super) fn update(
    mut commands: Commands,
    sward: Option<Res<Sward>>,
    viewers: Res<Viewers>,
    entities: Query<(Entity, Ref<SwardTerrain>, Option<&RenderLayers>)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut terrains: Local<Terrains>,
) {
    let Terrains { serial, cursor, quadtree, plain, plain_water, water_revision, tiles } =
        &mut *terrains;
    let sward = sward.as_deref().filter(|_| !entities.is_empty());
    let is_new = Sward::is_other(sward, serial);
    if is_new {
        *cursor = sward.map(|sward| sward.ground().cursor());
    }
    let changes = cursor.as_mut().and_then(GroundCursor::read);
    let is_edited = |key: Key| {
        changes.as_ref().is_some_and(|changes| {
            changes.fell_behind || changes.tiles.iter().any(|tile| key.is_reached_by(tile))
        })
    };
    if is_new || changes.as_ref().is_some_and(|changes| changes.fell_behind) {
        *quadtree = default();
    }
    changes.iter().flat_map(|changes| &changes.tiles).for_each(|tile| quadtree.forget(tile));
    let land = sward.map(|sward| Land::from(sward.ground().clone()));
    let cameras = Vec::from_iter(viewers.positions());
    let mut wanted = land.as_ref().map_or(Vec::new(), |land| quadtree.nodes_around(land, &cameras));
    wanted.sort_unstable();
    tiles.retain(|&terrain, tiles| {
        let is_kept =
            !is_new && entities.get(terrain).is_ok_and(|(_, settings, _)| !settings.is_changed());
        let gone = tiles.extract_if(.., |node, _| {
            !is_kept || is_edited(node.0) || wanted.binary_search(node).is_err()
        });
        gone.flat_map(|(_, own)| [own.ground, own.water])
            .flatten()
            .for_each(|tile| commands.entity(tile).try_despawn());
        is_kept
    });

    let Some((land, water)) = land.as_ref().zip(sward.map(|sward| sward.water_map())) else {
        return;
    };
    if std::mem::replace(water_revision, water.revision()) != water.revision() {
        for own in tiles.values_mut().flat_map(BTreeMap::values_mut) {
            own.has_current_water = false;
            own.water.take().into_iter().for_each(|tile| commands.entity(tile).try_despawn());
        }
    }
    for (terrain, settings, layers) in &entities {
        let tiles = tiles.entry(terrain).or_default();
        let water = Some(&water).filter(|_| settings.draws_water);
        let is_current =
            |node| tiles.get(node).is_some_and(|own: &NodeTiles| own.has_current_water);
        let made = ComputeTaskPool::get_or_init(TaskPool::default).scope(|scope| {
            for &node in wanted.iter().filter(|node| !is_current(*node)) {
                scope.spawn(async move { (node, meshes_of(land, water, node)) });
            }
        });
        let material = settings.material.as_ref().unwrap_or_else(|| {
            let base_color = Color::linear_rgb(0.07, 0.1, 0.025);
            plain.get_or_insert_with(|| {
                materials.add(StandardMaterial {
                    base_color,
                    perceptual_roughness: 1.0,
                    reflectance: 0.0,
                    ..default()
                })
            })
        });
        for (node, made) in made {
            let own = tiles.entry(node).or_default();
            own.has_current_water = true;
            let Some(NodeMeshes { ground, bounds, water, transform }) = made else { continue };
            let mut tile = |mesh, material: &Handle<StandardMaterial>| {
                let looks = (Mesh3d(meshes.add(mesh)), MeshMaterial3d(material.clone()));
                (looks, layers.cloned().unwrap_or_default(), transform, ChildOf(terrain))
            };
            own.ground.get_or_insert_with(|| {
                commands.spawn((TerrainTile {}, tile(ground, material), bounds, NoAutoAabb)).id()
            });
            own.water = water.map(|mesh| {
                let material = settings.water_material.as_ref().unwrap_or_else(|| {
                    plain_water.get_or_insert_with(|| materials.add(water::plain_material()))
                });
                commands.spawn((WaterTile {}, tile(mesh, material), NotShadowCaster)).id()
            });
        }
    }
}
