//! The calls that add, replace, move and remove surfaces.

use crate::base::{Check, Handle};
use crate::math::Box3;
use crate::rules::{check_reach, check_surface};
use crate::world::surfaces::LevelChange;
use crate::{Error, MeshSurface, Rules, SurfaceId, Transform, Triangles, World, limits};

/// # Surfaces
///
/// Surfaces are your level's geometry, as the authored ground is. Saves and deltas do not contain them,
/// so each machine adds, digs and moves its own. They do contain the removals of the plants on them.
impl World {
    /// Adds a surface. Later ticks grow the layers that have its name in their `on`.
    ///
    /// ```
    /// # use sward::*;
    /// let (mut rules, mut moss) = (Rules::new(7), Layer::new("moss", "tuft"));
    /// (moss.on, moss.align) = (vec!["walls".into()], true);
    /// rules.meshes.push(Mesh::from_size("tuft", [0.3, 0.4, 0.3]));
    /// rules.layers.push(moss);
    /// let mut world = World::new(rules, Ground::none(), WorldDef::default())?;
    /// world.add_viewer(Viewer::at([0.0; 3]))?;
    ///
    /// let corners = [[0.0, 0.0, 0.0], [9.0, 0.0, 0.0], [9.0, 9.0, 0.0], [0.0, 9.0, 0.0]];
    /// world.add_surface(MeshSurface::new("walls", Triangles::new(&corners, &[0, 1, 2, 0, 2, 3])?))?;
    /// world.settle();
    /// assert!(world.stats().instances > 30);
    /// # Ok::<(), sward::Error>(())
    /// ```
    pub fn add_surface(&mut self, surface: MeshSurface) -> Result<SurfaceId, Error> {
        self.timed(|world| {
            world.check_surface(&surface, 1)?;
            let handle = world.surfaces.handles.insert(());
            world.put_surface(handle, Some(surface));
            Ok(SurfaceId(handle))
        })
    }

    /// Replaces a surface, as after a dig. Only the plants where the shape differs change.
    ///
    /// The old plants stay until a worker has grown the new ones. Their batches keep their ids. Each
    /// plant that goes gets a [`Hidden`](crate::FollowEvent::Hidden) event, and each that comes gets
    /// [`Restored`](crate::FollowEvent::Restored). If the surface has been
    /// [moved](Self::move_surface), the same motion applies on top of the new pose.
    pub fn set_surface(&mut self, id: SurfaceId, surface: MeshSurface) -> Result<(), Error> {
        self.timed(|world| {
            world.surface(id).ok_or(Error::StaleId)?;
            world.check_surface(&surface, 0).map(|()| world.put_surface(id.0, Some(surface)))
        })
    }

    /// Moves a whole surface to another position and rotation, as a ship moves. The next tick carries
    /// its plants along, and grows nothing again: the lattice and the filters go on using the pose that
    /// the surface was added with. It fails for a surface that moves with a [placed](MeshSurface::placed)
    /// instance.
    pub fn move_surface(
        &mut self,
        id: SurfaceId,
        position: [f64; 3],
        rotation: [f32; 4],
    ) -> Result<(), Error> {
        self.timed(|world| {
            if let Some((group, _)) = &world.surface(id).ok_or(Error::StaleId)?.placed {
                return Check::refuse(
                    "placed",
                    format!("the surface moves with an instance of {group:?}"),
                );
            }
            if let Some((key, cause)) =
                (Transform { rotation, ..Transform::new(0, position) }).fault()
            {
                return Check::refuse(key, format!("`{key}` {cause}"));
            }
            if world.overlays.surfaces.carry(id.0, Some((position, rotation))) {
                world.stream.set_surfaces(&world.overlays, &[id.0], &[]);
            }
            Ok(())
        })
    }

    /// Unloads a surface. The next tick removes its batches, with no event for each plant. To get those
    /// events, [replace](Self::set_surface) it with one that has no triangles.
    pub fn remove_surface(&mut self, id: SurfaceId) -> Result<(), Error> {
        self.surface(id).ok_or(Error::StaleId)?;
        self.timed(|world| world.put_surface(id.0, None));
        Ok(())
    }

    /// Returns a surface as it was added or last replaced, or `None` if it has been removed.
    pub fn surface(&self, id: SurfaceId) -> Option<&MeshSurface> {
        Some(&self.overlays.surfaces.get(id.0)?.rest.def)
    }

    /// Returns where to draw a surface's triangles now, or `None` if it has been removed.
    pub fn surface_transform(&self, id: SurfaceId) -> Option<Transform> {
        Some(self.overlays.surfaces.get(id.0)?.transform())
    }

    /// Returns the lowest and the highest corner of a box around where a surface is now, or `None` if it
    /// has been removed or has no triangles.
    pub fn surface_bounds(&self, id: SurfaceId) -> Option<[[f64; 3]; 2]> {
        let bounds = self.overlays.surfaces.get(id.0)?.bounds_now();
        (!bounds.is_empty()).then_some([bounds.min, bounds.max])
    }

    /// Lists the surfaces, both those of the rules and those that you have added.
    pub fn surfaces(&self) -> impl Iterator<Item = (SurfaceId, &MeshSurface)> {
        self.overlays.surfaces.iter().map(|surface| (SurfaceId(surface.handle), &surface.rest.def))
    }

    fn check_surface(&self, surface: &MeshSurface, more: usize) -> Result<(), Error> {
        let checked = Check::run(|check| {
            check.count("surfaces", self.overlays.surfaces.len() + more, limits::SURFACES);
            check_surface(surface, &self.rules.layers, check);
        });
        checked.map_err(|error| error.about("surface", format!("surface {:?}", surface.name)))
    }

    /// Adds or replaces a valid surface, or removes it for `None`.
    fn put_surface(&mut self, handle: Handle, surface: Option<MeshSurface>) {
        let old = self.overlays.surfaces.get(handle).cloned();
        old.iter().for_each(|old| self.surfaces.remove_rider(handle, &old.rest.def));
        match surface {
            Some(surface) => {
                self.surfaces.add_rider(handle, &surface);
                self.overlays.surfaces.set(handle, surface);
            }
            None => {
                _ = (self.overlays.surfaces.remove(handle), self.surfaces.handles.remove(handle))
            }
        }
        let both = old.iter().chain(self.overlays.surfaces.get(handle));
        let reshaped: Vec<(&str, Box3)> = both.map(|it| (it.name(), it.rest.bounds)).collect();
        self.stream.set_surfaces(&self.overlays, &[handle], &reshaped);
    }

    /// Checks that the ids of some layers reach the world's surfaces, except those that `gone` lists.
    pub(super) fn check_surfaces_fit(&self, rules: &Rules, gone: &[Handle]) -> Result<(), Error> {
        let is_new = |layer: &&crate::Layer| {
            let old = self.rules.layer_named(layer.key());
            !layer.on.is_empty()
                && old.is_none_or(|old| old.on != layer.on || old.spacing > layer.spacing)
        };
        let layers = Vec::from_iter(rules.layers.iter().filter(is_new).cloned());
        let gone = std::collections::BTreeSet::from_iter(gone);
        let all = self.overlays.surfaces.iter().take_while(|_| !layers.is_empty());
        all.filter(|it| !it.rest.bounds.is_empty() && !gone.contains(&it.handle)).try_for_each(
            |it| {
                let checked =
                    Check::run(|check| check_reach(it.name(), &it.rest.bounds, &layers, check));
                checked.map_err(|error| error.about("surface", format!("surface {:?}", it.name())))
            },
        )
    }

    /// Replaces the surfaces that came from the old rules with valid new ones.
    pub(super) fn set_level_surfaces(
        &mut self,
        new: Vec<MeshSurface>,
        LevelChange { kept, gone }: LevelChange,
    ) {
        gone.into_iter().for_each(|handle| self.put_surface(handle, None));
        let mut handle_of = |(surface, kept): (MeshSurface, Option<Handle>)| {
            let handle = kept.unwrap_or_else(|| self.surfaces.handles.insert(()));
            if kept.is_none() {
                self.put_surface(handle, Some(surface.clone()));
            }
            (surface, handle)
        };
        self.surfaces.of_level = new.into_iter().zip(kept).map(&mut handle_of).collect();
    }
}

/// Returns one surface with no triangles for each name in a list.
pub(super) fn names_only(surfaces: &[MeshSurface]) -> Vec<MeshSurface> {
    let names = std::collections::BTreeSet::from_iter(surfaces.iter().map(|surface| &surface.name));
    names.into_iter().map(|name| MeshSurface::new(name, Triangles::default())).collect()
}
