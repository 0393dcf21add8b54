//! Keeps a surface in the world for each mesh that is one.

use std::collections::HashMap;

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sward::{MeshSurface, SurfaceId, Triangles};

use crate::meshes::triangles_of;
use crate::world::Serial;
use crate::{Sward, places};

/// Layers grow on this entity's [`Mesh3d`], and on those of its descendants, such as a glTF scene's.
///
/// What grows depends on the pose that a mesh has when it is first seen. After that, moving and
/// turning it carries the plants along. Changing its mesh or its scale changes only the plants where
/// the shape differs.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct SwardSurface {
    /// The name by which layers choose it, in their `on`.
    pub name: String,
    /// The shape, in place of any mesh. A server needs no mesh assets then. Default: none.
    pub triangles: Option<Triangles>,
    /// Whether up points away from the entity's origin. Default: false.
    pub is_planet: bool,
}

impl SwardSurface {
    /// For the entity's meshes.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), triangles: None, is_planet: false }
    }

    /// Has these triangles, in place of any mesh.
    pub fn with_triangles(self, triangles: Triangles) -> Self {
        Self { triangles: Some(triangles), ..self }
    }

    /// Makes up point away from the entity's origin.
    pub fn into_planet(self) -> Self {
        Self { is_planet: true, ..self }
    }
}

/// One mesh.
struct Known {
    id: Option<SurfaceId>,
    /// It is then tried again whenever it changes, in the pose that it has by then.
    is_refused: bool,
    /// It keeps its first pose in every later world.
    surface: MeshSurface,
    /// Where the origin of the entity with the [`SwardSurface`] was at that time.
    center: [f64; 3],
    /// The mesh that its triangles are from.
    mesh: Option<AssetId<Mesh>>,
    place: GlobalTransform,
    is_seen: bool,
}

#[derive(Resource, Default)]
pub(crate) struct Surfaces {
    serial: Option<Serial>,
    known: EntityHashMap<Known>,
}

#[derive(SystemParam)]
pub(crate) struct Scene<'w, 's> {
    roots: Query<'w, 's, (Entity, Ref<'static, SwardSurface>)>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    transforms: Query<'w, 's, &'static Transform>,
    meshes: Query<'w, 's, &'static Mesh3d>,
    edited: Query<'w, 's, (), AssetChanged<Mesh3d>>,
    assets: Option<Res<'w, Assets<Mesh>>>,
}

impl Scene<'_, '_> {
    fn place_of(&self, entity: Entity) -> GlobalTransform {
        let local = |entity| self.transforms.get(entity).ok().copied();
        places::of_parent(entity, &self.parents, local) * local(entity).unwrap_or_default()
    }

    /// The entities whose shapes belong to a root. One with a [`SwardSurface`] of its own does not.
    fn members(&self, root: Entity, settings: &SwardSurface) -> impl Iterator<Item = Entity> {
        let is_own = move |&entity: &Entity| {
            let mut above = [entity].into_iter().chain(self.parents.iter_ancestors(entity));
            above.find(|&one| self.roots.contains(one)) == Some(root)
        };
        let below = settings.triangles.is_none().then(|| self.children.iter_descendants(root));
        [root].into_iter().chain(below.into_iter().flatten().filter(is_own))
    }
}

impl Known {
    fn new(place: GlobalTransform, center: Vec3) -> Self {
        let mut surface = MeshSurface::new("", Triangles::default());
        (surface.position, surface.rotation) = pose_of(&place);
        surface.scale = place.scale().into();
        Self {
            id: None,
            is_refused: false,
            surface,
            center: center.as_dvec3().into(),
            mesh: None,
            place,
            is_seen: true,
        }
    }

    /// Adds or replaces it. One that is refused is not in the world.
    fn put(&mut self, sward: &mut Sward) -> Result<(), sward::Error> {
        match self.id {
            None => sward.add_surface(self.surface.clone()).map(|id| self.id = Some(id)),
            Some(id) => sward.set_surface(id, self.surface.clone()).inspect_err(|_| {
                _ = (sward.remove_surface(id), self.id.take());
            }),
        }
    }

    fn carry(&self, sward: &mut Sward) -> Result<(), sward::Error> {
        let (position, rotation) = pose_of(&self.place);
        self.id.map_or(Ok(()), |id| sward.move_surface(id, position, rotation))
    }
}

fn pose_of(place: &GlobalTransform) -> ([f64; 3], [f32; 4]) {
    (place.translation().as_dvec3().into(), place.rotation().normalize().into())
}

pub(crate) fn track(mut sward: If<ResMut<Sward>>, mut surfaces: ResMut<Surfaces>, scene: Scene) {
    let is_new_world = Sward::is_other(Some(&sward), &mut surfaces.serial);
    for known in surfaces.known.values_mut() {
        (known.is_seen, known.id) = (false, known.id.filter(|_| !is_new_world));
    }
    let mut shapes = HashMap::new();
    let members = scene.roots.iter().flat_map(|(root, settings)| {
        let members = Vec::from_iter(scene.members(root, &settings));
        members.into_iter().map(move |entity| (root, settings, entity))
    });
    for (root, settings, entity) in members {
        let handle = scene.meshes.get(entity).ok().filter(|_| settings.triangles.is_none());
        let mesh = handle.and_then(|it| Some((it.id(), scene.assets.as_ref()?.get(it)?)));
        // While a new mesh is loading, the old shape stays.
        let is_loading = handle.is_some() && surfaces.known.contains_key(&entity);
        if mesh.is_none() && settings.triangles.is_none() && !is_loading {
            continue;
        }
        let place = scene.place_of(entity);
        // Something that is scaled to nothing has no rotation.
        if place.affine().matrix3.determinant() == 0.0 {
            continue;
        }
        let new = || Known::new(place, scene.place_of(root).translation());
        let known = surfaces.known.entry(entity).or_insert_with(new);
        let has_moved = std::mem::replace(&mut known.place, place) != place;
        known.is_seen = true;

        let is_retried = known.is_refused && has_moved;
        if is_retried {
            (known.surface.position, known.surface.rotation) = pose_of(&place);
            known.center = scene.place_of(root).translation().as_dvec3().into();
        }
        // It may have come under another root.
        let is_renamed = (&known.surface.name, known.surface.center.is_some())
            != (&settings.name, settings.is_planet);
        let mut is_other = is_new_world || settings.is_changed() || is_retried || is_renamed;
        if let Some(triangles) = settings.triangles.as_ref().filter(|_| is_other) {
            (known.surface.triangles, known.mesh) = (triangles.clone(), None);
        } else if let Some((id, mesh)) = mesh
            && (known.mesh.replace(id) != Some(id) || scene.edited.contains(entity))
        {
            let shape = shapes.entry(id).or_insert_with(|| {
                let read = triangles_of(mesh);
                read.inspect_err(|cause| error!("the SwardSurface of {entity}: {cause}")).ok()
            });
            (known.surface.triangles, is_other) = (shape.clone().unwrap_or_default(), true);
        }
        // Turning an entity changes its scale by rounding, which must not move a plant.
        let (scale, old) = (place.scale(), Vec3::from(known.surface.scale));
        if !scale.abs_diff_eq(old, 1e-4 * old.length()) {
            (known.surface.scale, is_other) = (scale.into(), true);
        }
        let mut done = Ok(());
        if is_other {
            known.surface.name.clone_from(&settings.name);
            known.surface.center = settings.is_planet.then_some(known.center);
            done = known.put(&mut sward);
        }
        let has_left = || pose_of(&place) != (known.surface.position, known.surface.rotation);
        if has_moved || is_other && has_left() {
            done = done.and_then(|()| known.carry(&mut sward));
        }
        if let (Err(error), false) = (done, known.is_refused) {
            error!("the SwardSurface of {entity}: {error}");
        }
        known.is_refused = known.id.is_none();
    }
    for (_, gone) in surfaces.known.extract_if(|_, known| !known.is_seen) {
        // The game may have removed it by its id.
        _ = gone.id.map(|id| sward.remove_surface(id));
    }
}
